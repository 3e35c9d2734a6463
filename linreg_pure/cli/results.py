"""The results of fitting a file: as text, as JSON and as a page."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..files.dataset import Dataset
from ..fitting import Fit
from ..inference.summary import Summary
from ..report.equation import usable_equation
from ..report.questions import Answers
from ..report.strict_json import strict_json
from ..text_table import Printable, visible

if TYPE_CHECKING:
    from ..inference.diagnostics import Diagnostics
    from ..plot import Figure
    from .holdout import HeldBackScore


class Results:
    """A fit, the file that it came from, and whatever else has been asked for about it."""

    def __init__(self, fit: Fit, data: Dataset, args: Namespace) -> None:
        self.fit = fit
        self.data = data
        self.summary = Summary(fit, args.level)
        self.test: HeldBackScore | None = None
        asked = args.estimate or (), args.hypothesis or (), args.means or ()
        self._answers = Answers(fit, args.level, args.anova, *asked)
        self._source = "standard input" if args.file == "-" else os.path.basename(args.file)
        self.cross_validation: Printable | None = None
        self.checks: Diagnostics | None = None
        self._rmse_title = "Weighted RMSE" if data.has_weights else "RMSE"

    def _tables(self) -> dict[str, Printable]:
        """Return the tables besides the summary, by their headings."""
        if self.cross_validation is None:
            return self._answers.tables
        return {**self._answers.tables, "Cross-validation": self.cross_validation}

    def _describe_test(self, test: HeldBackScore) -> list[str]:
        which = "the last" if test.seed is None else f"seed {test.seed}"
        text = (
            f"Test set: {test.n_rows} row(s) ({which}),"
            f" R-squared {test.r_squared:.6g}, {self._rmse_title} {test.rmse:.6g}"
        )
        if test.original_rmse is not None:
            text += f"; {self._rmse_title} of {test.original_name} is {test.original_rmse:.6g}"
        return [text, *test.notes]

    def to_text(self) -> str:
        """Return the equation, the summary, and what was left out."""
        options = self.fit.options
        takes_formula = options.degree == 1 and options.solver != "closed_form"
        lines = [visible(note) for note in self.data.column_notes(suggest=takes_formula)]
        if lines:
            lines.append("")
        equation = usable_equation(self.fit, self.data.y_name)
        lines += [equation or visible(f"Regression of {self.data.y_name}"), "", str(self.summary)]
        lines.append(f"{self._rmse_title} {self.summary.rmse:.6g}")
        if self.fit.options.descends:
            lines.append(f"Gradient descent took {len(self.fit.outcome().cost_history)} steps")
        if self.test is not None:
            lines += map(visible, self._describe_test(self.test))
        lines += self.data.account.notes()
        lines += map(visible, self.data.selection.notes())
        for heading, table in self._tables().items():
            lines += ["", visible(heading), str(table)]
        if self.checks is not None and self.checks.notes:
            lines += ["", *map(visible, self.checks.notes)]
        return "\n".join(lines)

    def to_json(self) -> str:
        """Return the same for a program. docs/command-line.md lists the keys."""
        outcome = self.fit.outcome()
        intercept, *slopes = outcome.estimates
        results = {
            "target": self.data.y_name,
            "intercept": intercept,
            "coefficients": dict(zip(self.fit.design.term_names(), slopes)),
            "n_rows": self.fit.row_count,
            **self.data.left_out_document(),
            "n_iter": len(outcome.cost_history),
            **self.summary.to_dict(),
            "test": None if self.test is None else self.test.to_dict(),
            **self._answers.document,
            "cv": None if self.cross_validation is None else self.cross_validation.to_dict(),
            "findings": None if self.checks is None else self.checks.notes,
        }
        return strict_json(results)

    def to_html(self, figures: Sequence[Figure]) -> str:
        """Return the results as a page, with these pictures."""
        from ..report.page import Contents, page

        left_out = self.data.column_notes(suggest=False) + self.data.account.notes()
        left_out += self.data.selection.notes()
        if self.test is not None:
            figures_line, *notes = self._describe_test(self.test)
            left_out += ["Held back from the fit. " + figures_line, *notes]
        contents = Contents(
            fit=self.fit,
            source=self._source,
            target=self.data.y_name,
            summary=self.summary,
            checks=self.checks,
            figures=figures,
            tables=self._tables(),
            left_out=left_out,
            if_none_left_out="Nothing.",
        )
        return page(contents)
