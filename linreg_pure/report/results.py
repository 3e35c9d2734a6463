"""The results of fitting a file, as text and as JSON."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ..errors import OutOfRangeError
from ..files.dataset import SHORT, Dataset
from ..inference.covariance import Covariance
from ..inference.layout import Printable, visible
from ..model import LinearRegression
from .equation import usable_equation

if TYPE_CHECKING:
    from ..inference.diagnostics import Diagnostics
    from ..plot import Figure

TITLES = {"anova": "Analysis of variance", "cv": "Cross-validation"}


class Results:
    """A fitted model, the file that it came from, and its figures on any `test` rows."""

    def __init__(
        self, model: LinearRegression, data: Dataset, level: float, test: dict[str, Any] | None
    ) -> None:
        self.model, self.data, self.test = model, data, test
        self.summary = model.summary(level)
        self.tables: dict[str, Printable] = {}  # any of the TITLES
        self._rmse = "Weighted RMSE" if data.weights else "RMSE"
        self.checks: Diagnostics | None = None

    def check(self, however_long: bool) -> None:
        """Diagnose the fit, if it can be and the file is short. It must be of all the rows."""
        model = self.model
        if not (self.test or model.learned().derived(Covariance).obstacle):
            if however_long or model.n_samples_ <= SHORT and self.data.can_repeat():
                with suppress(OutOfRangeError, OverflowError):  # numbers beyond a float's range
                    self.checks = model.diagnose(self.data)

    def to_html(self, figures: Sequence[Figure]) -> str:
        """Return the results as a page, with these pictures."""
        from .page import page

        left_out = self.data.column_notes(suggest=False) + self.data.account.notes()
        if self.test:
            left_out.append("Held back from the fit. " + self._tested(self.test))
        more = [(TITLES[key], table) for key, table in self.tables.items()]
        target = self.data.target
        return page(self.model, target, self.summary, self.checks, figures, left_out, more)

    def to_text(self) -> str:
        """Return the equation, the summary, and what was left out."""
        model, summary, test = self.model, self.summary, self.test
        lines = [*map(visible, self.data.column_notes())]
        lines += [""] * bool(lines)
        lines += [usable_equation(model.learned(), self.data.target), "", str(summary)]
        lines.append(f"{self._rmse} {summary.rmse:.6g}")
        if model.solver == "gradient_descent":
            lines.append(f"Gradient descent took {model.n_iter_} steps")
        if test:
            lines.append(self._tested(test))
        lines += self.data.account.notes()
        for key, table in self.tables.items():
            lines += ["", TITLES[key], str(table)]
        if self.checks and self.checks.notes:
            lines += ["", *map(visible, self.checks.notes)]
        return "\n".join(lines)

    def _tested(self, test: dict[str, Any]) -> str:
        which = "the last" if test["seed"] is None else f"seed {test['seed']}"
        return (
            f"Test set: {test['n_rows']} row(s) ({which}),"
            f" R-squared {test['r_squared']:.6g}, {self._rmse} {test['rmse']:.6g}"
        )

    def to_json(self) -> str:
        """Return the same for a program. docs/command-line.md lists the keys."""
        model, summary, data = self.model, self.summary, self.data
        results = {
            "target": data.target,
            "intercept": model.intercept_,
            "coefficients": dict(zip(model.learned().design.term_names(), model.coef_)),
            "n_rows": model.n_samples_,
            "n_skipped": data.account.count(),
            "skipped_lines": data.account.lines(),
            "skipped_columns": data.columns.left_out,
            "n_iter": model.n_iter_,
            **summary.to_dict(),
            "test": self.test,
            **{key: self.tables[key].to_dict() if key in self.tables else None for key in TITLES},
            "findings": self.checks.notes if self.checks else None,
        }
        return json.dumps(_strict(results), indent=2)


def _strict(value: Any) -> Any:
    """Put null for nan and infinity, which JSON lacks."""
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
