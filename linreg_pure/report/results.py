"""The results of fitting a file, as text and as JSON."""

from __future__ import annotations

import json
import math
from typing import Any

from ..files.dataset import Dataset
from ..inference.layout import visible
from ..model import LinearRegression
from .equation import usable_equation


class Results:
    """A fitted model, the file that it came from, and its figures on any `test` rows."""

    def __init__(
        self, model: LinearRegression, data: Dataset, level: float, test: dict[str, Any] | None
    ) -> None:
        self.model, self.data, self.test = model, data, test
        self.summary = model.summary(level)

    def to_text(self) -> str:
        """Return the equation, the summary, and what was left out."""
        model, summary, test = self.model, self.summary, self.test
        label = "Weighted RMSE" if self.data.weights else "RMSE"
        lines = [*map(visible, self.data.column_notes())]
        lines += [""] * bool(lines) + [
            usable_equation(model.learned(), self.data.target),
            "",
            str(summary),
        ]
        lines.append(f"{label} {summary.rmse:.6g}")
        if model.solver == "gradient_descent":
            lines.append(f"Gradient descent took {model.n_iter_} steps")
        if test:
            lines.append(
                f"Test set: {test['n_rows']} row(s) (seed {test['seed']}),"
                f" R-squared {test['r_squared']:.6g}, {label} {test['rmse']:.6g}"
            )
        return "\n".join(lines + self.data.account.notes())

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
        }
        return json.dumps(_strict(results), indent=2)


def _strict(value: Any) -> Any:
    """Put null for nan and infinity, which JSON lacks."""
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
