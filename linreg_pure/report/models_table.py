"""Several models side by side, as a paper shows them: in Markdown, LaTeX or CSV."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping

from ..errors import InputError
from ..files.rewriting import csv_table
from ..fitting import Fit
from ..inference.summary import Summary
from ..model import LinearRegression
from ..text_table import Printable, figure, visible

DIGITS = 4
LONGEST_WHOLE = 1e9
# An estimate gets a star for each of these that its p-value is below.
STAR_LEVELS = (0.05, 0.01, 0.001)
# The rows below the coefficients, and the summary's field for each.
MEASURES = {
    "rows": "n",
    "R-squared": "r_squared",
    "adjusted R-squared": "adj_r_squared",
    "residual sd": "residual_sd",
}
MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|&~$#!@^]")
LATEX_SIGNS = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **{sign: "{" + sign + "}" for sign in "[]*-"},  # which could join a \\ or each other
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
}


def side_by_side(
    models: Iterable[LinearRegression] | Mapping[str, LinearRegression],
) -> ModelsTable:
    """Return a table with a column for each model. The keys of a dict are the columns' titles."""
    if isinstance(models, LinearRegression):
        models = [models]
    if not isinstance(models, Mapping):
        models = {f"({number})": model for number, model in enumerate(models, 1)}
    if not models or not all(isinstance(model, LinearRegression) for model in models.values()):
        raise InputError("side_by_side needs a list or a dict of one or more LinearRegressions")
    return ModelsTable([(str(title), model.solved()) for title, model in models.items()])


class ModelsTable(Printable):
    """`estimates`, `std_errors` and `p_values` have a list for each of the `titles`.

    Each list follows `names`, and has None where that model has no such coefficient.
    """

    FIELDS = "titles targets names estimates std_errors p_values measures errors"

    def __init__(self, fits: list[tuple[str, Fit]]) -> None:
        self.titles = [title for title, _ in fits]
        responses = [fit.design.response for _, fit in fits]
        self.targets = ["y" if each is None else each.label() for each in responses]
        summaries = [Summary(fit, 0.95) for _, fit in fits]
        self.names = list(dict.fromkeys(name for each in summaries for name in each.names))
        for each in summaries:
            if len(set(each.names)) < len(each.names):
                raise InputError("a model has two coefficients of one name; rename that column")
        self.estimates = [self._by_name(each, each.estimates) for each in summaries]
        self.std_errors = [self._by_name(each, each.std_errors) for each in summaries]
        self.p_values = [self._by_name(each, each.p_values) for each in summaries]
        self.measures: dict[str, list[float]] = {
            title: [getattr(each, field) for each in summaries] for title, field in MEASURES.items()
        }
        self.errors = [each.cov_type or "usual" for each in summaries]

    def _by_name(self, summary: Summary, values: list[float]) -> list[float | None]:
        known = {n: value for n, value in zip(summary.names, values) if n not in summary.dropped}
        return [known.get(name) for name in self.names]

    def _heads(self) -> list[list[str]]:
        return [["", *self.titles], ["target", *self.targets]]

    def _coefficient_rows(self) -> list[list[str]]:
        """Return each estimate with its stars, and below it its standard error in brackets."""
        rows = []
        for j, name in enumerate(self.names):
            above = [name]
            below = [""]
            for values, errors, p_values in zip(self.estimates, self.std_errors, self.p_values):
                value, error, p = values[j], errors[j], p_values[j]
                stars = "" if p is None else "*" * sum(p < level for level in STAR_LEVELS)
                above.append("" if value is None else _short(value) + stars)
                has_error = error is not None and not math.isnan(error)
                below.append(f"({_short(error or 0.0)})" if has_error else "")
            rows += [above, below]
        return rows

    def _measure_rows(self) -> list[list[str]]:
        rows = []
        for title, values in self.measures.items():
            rows.append([title, *(str(v) if title == "rows" else _short(v) for v in values)])
        if set(self.errors) != {"usual"}:
            rows.append(["standard errors", *self.errors])
        return rows

    def table(self) -> list[list[str]]:
        return self._heads() + self._coefficient_rows() + self._measure_rows()

    def footer(self) -> list[str]:
        stars = [f"{'*' * count} p < {level}" for count, level in enumerate(STAR_LEVELS, 1)]
        return ["Standard errors are in brackets. " + ", ".join(stars)]

    def to_markdown(self) -> str:
        """Return it as a pipe table, followed by its note."""
        head, *body = [list(map(_as_markdown, row)) for row in self.table()]
        rule = [":--"] + ["--:"] * len(self.titles)
        lines = ["| " + " | ".join(row) + " |" for row in [head, rule, *body]]
        return "\n".join([*lines, "", *map(_as_markdown, self.footer())]) + "\n"

    def to_latex(self) -> str:
        """Return it as a `tabular` that needs no package."""
        heads = [list(map(_as_latex, row)) for row in self._heads()]
        lines = [rf"\begin{{tabular}}{{l{'r' * len(self.titles)}}}", r"\hline"]
        for rows in (heads, *map(_in_latex, [self._coefficient_rows(), self._measure_rows()])):
            lines += [" & ".join(row) + r" \\" for row in rows] + [r"\hline"]
        stars = [f"$^{{{'*' * k}}}p<{level}$" for k, level in enumerate(STAR_LEVELS, 1)]
        note = "Standard errors are in brackets. " + ", ".join(stars)
        lines.append(rf"\multicolumn{{{len(self.titles) + 1}}}{{l}}{{\footnotesize {note}}}")
        return "\n".join([*lines, r"\end{tabular}"]) + "\n"

    def to_csv(self) -> str:
        """Return it for a spreadsheet: three columns a model, with every digit and no brackets."""
        kinds = ["estimate", "std error", "p"]
        rows = [["", *(f"{title} {kind}" for title in self.titles for kind in kinds)]]
        rows.append(["target", *(cell for target in self.targets for cell in (target, "", ""))])
        for j, name in enumerate(self.names):
            lists = zip(self.estimates, self.std_errors, self.p_values)
            rows.append([name, *(_in_full(values[j]) for three in lists for values in three)])
        for title, values in self.measures.items():
            rows.append([title, *(cell for value in values for cell in (_in_full(value), "", ""))])
        rows.append(["standard errors", *(cell for kind in self.errors for cell in ("", kind, ""))])
        return csv_table(rows)


def _short(value: float) -> str:
    """Return a number to a few digits. One in the thousands or millions needs no exponent."""
    is_large = 10**DIGITS - 1 < abs(value) < LONGEST_WHOLE
    return f"{value:.0f}" if is_large else figure(value, DIGITS)


def _in_full(value: float | None) -> str:
    return "" if value is None or math.isnan(value) else repr(value)


def _as_markdown(text: str) -> str:
    return MARKDOWN_SIGNS.sub(r"\\\g<0>", visible(text))


def _as_latex(text: str) -> str:
    return "".join(LATEX_SIGNS.get(character, character) for character in visible(text))


def _in_latex(rows: list[list[str]]) -> list[list[str]]:
    """Return rows whose first cell is a name, and whose others are our own figures, as maths."""

    def as_maths(cell: str) -> str:
        if not re.search(r"\d\)?\**$", cell) or cell.startswith("HC"):
            return cell
        cell = re.sub(r"e\+?(-?)0*(\d+)", r"\\times10^{\1\2}", cell)
        return "$" + re.sub(r"\*+", r"{}^{\g<0>}", cell) + "$"

    return [[_as_latex(name), *map(as_maths, cells)] for name, *cells in rows]
