"""Adjusted means of a category's levels, and their differences. This needs full Python.

As in R's emmeans, a level's mean is the prediction for it with each number at its mean, averaged
with equal weight over the levels of the other categories.
"""

from __future__ import annotations

import itertools
import math
from fractions import Fraction

from ..arithmetic import Ratio
from ..data.cell_types import TypedRows
from ..errors import InputError, OptionError
from ..expressions import Expression
from ..expressions.evaluate import Calculator
from ..fitting import Fit
from ..formula import FormulaDesign
from ..formula.levels import level_name
from ..moments import CONSTANT
from ..text_table import listing
from .averaging import Averaging
from .combinations import Combination, Estimator
from .distributions import t_critical
from .estimates import Estimates
from .studentized_range import StudentizedRange

ADJUSTMENTS = ("tukey", "holm", None)
# There are 4,950 pairs of this many means, which take about a second.
MOST_PAIRED = 100
MOST_MEANS = 1000


class Means(Estimates):
    """The adjusted mean of each level, or of each cell of several categories."""

    def __init__(self, fit: Fit, name: str, level: float) -> None:
        design = fit.design
        design.refuse_absorbed("means")
        if not isinstance(design, FormulaDesign) or not design.levels:
            raise OptionError("means needs a formula with a category, such as y ~ x + g")
        targets = _find_categories(design, name)
        if math.prod(len(design.levels[c]) for c in targets) > MOST_MEANS**2:
            raise OptionError(f"{name} has more cells than the limit of {MOST_MEANS:,}")
        averaging = Averaging(design)
        every_cell = itertools.product(*[design.levels[c] for c in targets])
        cells = list(filter(averaging.exists, (dict(zip(targets, cell)) for cell in every_cell)))
        if len(cells) > MOST_MEANS:
            raise OptionError(f"{name} has more cells than the limit of {MOST_MEANS:,}")

        typical = _TypicalValues(fit, design)
        categories = design.factors.categories
        names = [":".join(level_name(categories[c], cell[c]) for c in targets) for cell in cells]
        self._combinations = [typical.prediction(averaging.shares(cell)) for cell in cells]
        self._estimator = Estimator(fit, "standard errors")
        super().__init__(names, self._combinations, self._estimator, level)
        self._cautions = _interaction_notes(design, targets, averaging) + typical.notes
        if design.response is not None and design.response.parts:
            self._cautions.append(f"These are on the scale of {design.response.text}")
        self.notes = _adjustment_notes(design, targets) + self._cautions + self.notes

    def table(self) -> list[list[str]]:
        """Leave out t and p, since whether a mean is zero is seldom the question."""
        table = [row[:3] + row[5:] for row in super().table()]
        table[0][1] = "mean"
        return table

    def pairs(self, adjust: str | None = "tukey") -> Pairs:
        """Return each mean less each later one, with p-values that allow for making them all."""
        if adjust not in ADJUSTMENTS:
            raise OptionError(f"adjust is {adjust!r}; it must be 'tukey', 'holm' or None")
        count = len(self.names)
        if not 2 <= count <= MOST_PAIRED:
            raise OptionError(f"pairs needs from 2 to {MOST_PAIRED} means, and there are {count}")
        places = list(itertools.combinations(range(count), 2))
        names = [f"{self.names[i]} - {self.names[k]}" for i, k in places]
        differences = [self._combinations[i] - self._combinations[k] for i, k in places]
        pairs = Pairs(names, differences, self._estimator, self.level, adjust, count)
        pairs.notes += self._cautions
        return pairs


class Pairs(Estimates):
    """The differences among `count` means. Any adjustment holds for the intervals too."""

    FIELDS = Estimates.FIELDS + " adjust"

    def __init__(
        self,
        names: list[str],
        differences: list[Combination],
        estimator: Estimator,
        level: float,
        adjust: str | None,
        count: int,
    ) -> None:
        self.adjust = adjust
        self._range = StudentizedRange(count, estimator.df)
        super().__init__(names, differences, estimator, level)
        if adjust == "tukey":
            self.notes.append(
                f"p-values and intervals are adjusted by Tukey's method, for {count} means"
            )
        elif adjust == "holm":
            self.notes.append(
                "p-values are adjusted by Holm's method, and intervals by Bonferroni's"
            )

    def _p_values(self) -> list[float]:
        if self.adjust == "tukey":
            return [self._range.tail(abs(t) * math.sqrt(2)) for t in self.t_values]
        p_values = super()._p_values()
        return _holm(p_values) if self.adjust == "holm" else p_values

    def _critical(self) -> float:
        if self.adjust == "tukey":
            return self._range.critical(self.level) / math.sqrt(2)
        if self.adjust is None:
            return super()._critical()
        tests = max(sum(not math.isnan(t) for t in self.t_values), 1)
        return t_critical(1 - (1 - self.level) / tests, self.df)


def _holm(p_values: list[float]) -> list[float]:
    """Multiply the smallest of n p-values by n, the next by n - 1 and so on, keeping the order."""
    known = sorted((p, i) for i, p in enumerate(p_values) if not math.isnan(p))
    adjusted = list(p_values)
    largest = 0.0
    for rank, (p, i) in enumerate(known):
        largest = max(largest, p * (len(known) - rank))
        adjusted[i] = min(largest, 1.0)
    return adjusted


class _TypicalValues:
    """Each numeric, and any offset, at the means of its inputs."""

    def __init__(self, fit: Fit, design: FormulaDesign) -> None:
        self._design = design
        self.notes: list[str] = []
        numerics = design.factors.numerics
        extents = fit.sums.extents
        self._offset = Fraction(0)
        if extents is None:
            moments = fit.sums.moments
            self._values = [_fraction(moments.mean(j + 1)) for j in range(len(numerics))]
            if numerics and (moments.is_weighted() or any(each.parts for each in numerics)):
                self.notes.append(
                    "This model was saved without its columns' means, so each term is held at its"
                    " own weighted mean"
                )
            return
        self._means = {text: _fraction(t) / fit.row_count for text, t in extents.totals.items()}
        self._values = list(map(self._value_of, numerics))
        if design.offset is not None:
            self._offset = self._value_of(design.offset)

    def _value_of(self, numeric: Expression) -> Fraction:
        if numeric.text in self._means:
            return self._means[numeric.text]
        inputs = self._design.factors.inputs_of(numeric)
        row = TypedRows({each.value: [self._means[each.text]] for each in inputs}, [0])
        try:
            [value] = Calculator(row, {}, exact=True).numbers(numeric).cells
        except InputError:
            raise InputError(f"{numeric.text} is undefined at the mean, so there are no means")
        return Fraction(value)

    def prediction(self, shares: list[Fraction]) -> Combination:
        """Return the prediction at these values, given the share of each column's levels."""
        multipliers = {CONSTANT: Fraction(self._design.has_intercept)}
        for place, (column, share) in enumerate(zip(self._design.columns, shares), 1):
            if share:
                multipliers[place] = share * math.prod(self._values[j] for j in column.product)
        return Combination(multipliers, self._offset)


def _fraction(ratio: Ratio) -> Fraction:
    return Fraction(ratio.n, ratio.d)


def _find_categories(design: FormulaDesign, name: object) -> list[int]:
    """Return the places of the categories that a name such as "g" or "a:b" asks for.

    A category may be named as the formula has it, or by its column if no other has that.
    """
    categories = design.factors.categories

    def places_of(text: str) -> list[int]:
        spelt = text.replace(" ", "")
        exact = [c for c, each in enumerate(categories) if text == each.label()]
        close = [c for c, each in enumerate(categories) if spelt == each.text.replace(" ", "")]
        return exact or close or [c for c, each in enumerate(categories) if text in each.columns()]

    if not isinstance(name, str):
        raise OptionError(f'means needs the name of a category, such as "g" or "a:b", not {name!r}')
    targets = []
    for text in [name] if places_of(name) else name.split(":"):
        found = places_of(text.strip())
        if len(found) != 1:
            choices = listing([each.label() for each in categories])
            raise InputError(f"{text[:60]!r} is not one of the model's categories: {choices}")
        targets += found
    return list(dict.fromkeys(targets))


def _adjustment_notes(design: FormulaDesign, targets: list[int]) -> list[str]:
    """Return sentences that say what the means were adjusted for."""
    factors = design.factors
    notes = []
    if factors.inputs():
        notes.append("Held at the mean: " + listing([each.label() for each in factors.inputs()]))
    others = [each.label() for c, each in enumerate(factors.categories) if c not in targets]
    if others:
        notes.append("Averaged with equal weight over the levels of " + listing(others))
    return notes


def _interaction_notes(
    design: FormulaDesign, targets: list[int], averaging: Averaging
) -> list[str]:
    """Return a sentence if the differences between these levels depend on something else."""
    categories = design.factors.categories
    terms = []
    partners: list[int] = []
    for part, group in zip(design.factors.parts, design.term_groups()):
        others = [c for c in part.categories if c not in targets and not averaging.is_nested(c)]
        if set(part.categories) & set(targets) and (others or part.product):
            terms.append(group.name)
            partners += others
    if not terms:
        return []
    note = f"These averages may mislead, since the model has the interaction {listing(terms)}"
    if partners:
        cells = ":".join(categories[c].label() for c in dict.fromkeys(targets + partners))
        note += f". The means of {cells} show each cell"
    return [note]
