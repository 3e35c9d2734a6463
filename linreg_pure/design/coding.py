"""The design of a formula: which levels get a column, as R decides it, and what each is called."""

from __future__ import annotations

from ..data.typed import CLOCK, DATE, DATES
from ..errors import OptionError
from . import MAX_TERMS, Design
from .expressions import CALENDAR
from .tokens import NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .encoding import Encoding
    from .expressions import Expression

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def contrasts(encoding: Encoding, intercept: bool) -> list[list[bool]]:
    """Say, for each factor of each term, whether its baseline is left out.

    It is if an earlier term, or the intercept, holds the rest of the term, since the baseline's
    column would then follow from the others. With no intercept, the first category acts as one.
    """
    terms, result = encoding.formula.terms, []
    for i, term in enumerate(terms):
        flags = []
        for k in term:
            rest = set(term) - {k}
            covered = not rest or any(rest <= set(earlier) for earlier in terms[:i])
            if k in encoding.category_places and not intercept:
                covered, intercept = False, True
            flags.append(covered)
        result.append(flags)
    return result


def require_few(encoding: Encoding, counts: list[int]) -> int:
    """Return how many columns these numbers of levels make, unless that is past the limit."""
    width = 0
    for term, flags in zip(encoding.formula.terms, contrasts(encoding, True) if counts else ()):
        columns = 1
        for k, flag in zip(term, flags):
            place = encoding.category_places.get(k)
            columns *= 1 if place is None else counts[place] - flag
        width += columns
    if width > MAX_TERMS:
        name = encoding.categories[counts.index(max(counts))].text
        raise OptionError(
            f"{name} has {max(counts)} levels or more, which takes the model past the limit of"
            + f" {MAX_TERMS} columns. If it holds IDs, leave it out"
        )
    return width


class Coded(Design):
    """Its columns are the encoding's numerics, and then a 0 or 1 for every level of each category.

    Those are made only to predict. A fit gets their sums from group totals, kept in `sums`.
    """

    sums: Any

    def __init__(self, encoding: Encoding, found: list[set[Any]], intercept: bool) -> None:
        formula = self.formula = encoding.formula
        super().__init__(formula.columns, 0)
        self.encoding, self.response = encoding, formula.response
        self.categories, self.numerics = encoding.categories, len(encoding.numerics)
        self.levels = list(map(self._ordered, self.categories, found))
        self.cells: list[tuple[int, Any]] = []  # the category and the level of each 0 or 1 column
        for place, levels in enumerate(self.levels):
            self.cells += [(place, level) for level in levels]
        self.width = self.numerics + len(self.cells)
        self._names: list[str] = []
        self.spans: list[range] = []  # the places of each of the formula's terms
        self._baselines: set[int] = set()
        for i, flags in enumerate(contrasts(encoding, intercept)):
            start = len(self.terms)
            self._add_term(formula.terms[i], encoding.parts[i][0], flags)
            self.spans.append(range(start, len(self.terms)))
        self.is_linear = False

    def _ordered(self, factor: Expression, found: set[Any]) -> list[Any]:
        """Return a category's levels, with the baseline first."""
        inner = factor.parts[0] if factor.kind == "C" else factor
        order = self.encoding.orders.get(inner.value, []) if inner.kind == NAME else []
        levels = [level for level in order if level in found]
        levels += sorted([level for level in found if level not in levels])
        if factor.kind == "C" and factor.value:
            asked = [level for level in levels if is_baseline(factor, level)]
            levels = asked + [level for level in levels if level not in asked]
        return levels

    def _add_term(self, term: tuple[int, ...], product: tuple[int, ...], flags: list[bool]) -> None:
        columns: list[tuple[tuple[int, ...], list[str]]] = [(product, [])]
        for k, flag in zip(term, flags):
            factor, place = self.formula.factors[k], self.encoding.category_places.get(k)
            choices: list[tuple[tuple[int, ...], str]] = [((), factor.label())]
            if place is not None:
                first = self.numerics + sum(map(len, self.levels[:place]))
                mark = factor.label() + ("[T." if flag else "[")
                levels = list(enumerate(self.levels[place]))[flag:]
                choices = [((first + n,), f"{mark}{level_name(factor, x)}]") for n, x in levels]
                self._baselines.update([place] * flag)
            columns = [(a + b, names + [name]) for b, name in choices for a, names in columns]
        self.terms += [tuple(sorted(factors)) for factors, _ in columns]
        order = [term.index(k) for k in self.formula.written.get(term, term)]
        self._names += [":".join([names[i] for i in order]) for _, names in columns]

    def column_names(self) -> list[str]:
        """Return a name for each numeric, and for each level."""
        names = []
        for each in self.encoding.numerics:
            is_whole = each.height == 1 or each.text.startswith(each.kind)  # a column or a call
            names.append(each.label() if is_whole else f"({each.text})")
        for c, level in self.cells:
            names.append(f"{self.categories[c].label()}[{level_name(self.categories[c], level)}]")
        return names

    def term_names(self) -> list[str]:
        """Return statsmodels' name for each term."""
        return list(self._names)

    def can_shift(self, j: int) -> bool:
        """Say whether the model has every lower term that recentring column j brings in."""
        present = set(self.terms + [()])
        lower = [t[: t.index(j)] + t[t.index(j) + 1 :] for t in self.terms if j in t]
        distinct = len(present) > len(self.terms)
        return j < self.numerics and distinct and present.issuperset(lower)

    def features(self, X: Any, exact: bool = False) -> Any:
        """Return new rows as this design's columns."""
        from .expansion import Expanded

        return Expanded(self, X, exact)

    def notes(self) -> list[str]:
        """Return sentences that name each baseline, and the unit of each date."""
        categories, notes = self.categories, []
        baselines = [
            f"{categories[c].label()} = {level_name(categories[c], self.levels[c][0])}"
            for c in sorted(self._baselines)
        ]
        if baselines:
            notes.append("Baseline" + "s" * (len(baselines) > 1) + ": " + ", ".join(baselines))
        for name in self.formula.columns:
            kind = self.encoding.kinds[name]
            if kind in DATES and any(_counts(each, name) for each in self.encoding.numerics):
                unit = "day" if kind == DATE else "second"
                origin = "midnight" if kind == CLOCK else "1970-01-01"
                notes.append(f"The effect of {name} is per {unit}, counted from {origin}")
        return notes


def level_name(factor: Expression, level: Any) -> str:
    """Return a level as it is shown."""
    inner = factor.parts[0] if factor.kind == "C" else factor
    return WEEKDAYS[level] if inner.kind == "weekday" else str(level)


def is_baseline(factor: Expression, level: Any) -> bool:
    """Say whether this is the level that C(..., ref=) asks for."""
    name = level_name(factor, level)
    if isinstance(level, str):
        return factor.value == name
    return name.lower() in (factor.value.lower(), factor.value + ".0")


def _counts(expression: Expression, name: str) -> bool:
    """Say whether the expression uses a column's count of days or seconds."""
    if expression.kind == NAME or expression.kind in CALENDAR:
        return expression.kind == NAME and expression.value == name
    return any(_counts(part, name) for part in expression.parts)
