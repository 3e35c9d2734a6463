"""The design of a formula with absorbed categories, as in y ~ x | g. This needs full Python.

Its features are the within parts of the terms, which `projection` defines, and its y is the within
part of y. What the levels explain of y becomes each row's offset. So to the rest of the package it
is a plain regression with no intercept.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial, reduce
from operator import add, sub
from typing import TYPE_CHECKING

from ..arithmetic import IntegerColumn, quotient
from ..data.cells import Block, NumberColumn
from ..design import Design, TermGroup
from ..errors import InputError, OutOfRangeError
from ..expressions.tokens import NAME
from ..moments import Moments, Sums, Y, times
from ..runtime import mul
from .levels import near_twins
from .projection import Effects, Projection

if TYPE_CHECKING:
    from ..observations import Observations
    from ..observations.in_memory import MemoryObservations
    from . import FormulaDesign

# A column's effects are taken from it in floats if that cancels no more than 8 bits: that is, if
# its raw sum of squares is at most this many times its within one.
MOST_CANCELLED = 1 << 16


class AbsorbedRows:
    """Some rows' levels: for each absorbed category, the `places` of those among its levels."""

    def __init__(self, projection: Projection, places: list[list[int]]) -> None:
        self._projection = projection
        self.places = places

    def leverages(self) -> list[float]:
        """Return what the levels add to each row's leverage, divided by its share of the weight."""
        return self._projection.leverages(self.places)

    def unlinked(self) -> list[int]:
        """Return the indices of the rows whose levels are known, but never linked."""
        return self._projection.unlinked(self.places)


class _WithinColumn(NumberColumn):
    """A within part in floats, which is worked out again in integers if those are asked for."""

    def __init__(self, cells: Sequence[float], in_integers: Callable[[], IntegerColumn]) -> None:
        super().__init__(cells, 0.0)
        self._in_integers = in_integers

    def as_integers(self) -> IntegerColumn:
        return self._in_integers()


class AbsorbedDesign(Design):
    """`shown` is the design of the terms alone. Unlike other designs, it depends on the sums."""

    def __init__(self, shown: FormulaDesign, sums: Sums) -> None:
        self.shown = shown
        self._sums = sums
        self.names = shown.names
        self.column_types = shown.column_types
        self.response = shown.response
        self.offset = shown.offset
        self.weights_name = shown.weights_name
        self.plain_terms = shown.plain_terms
        self.numeric_count = shown.numeric_count
        self.term_count = shown.term_count
        self.has_intercept = False
        self.width = len(shown.terms)
        self.terms = [(j,) for j in range(self.width)]
        categories = shown.factors.categories
        self.absorbed = {
            categories[c].label(): len(shown.levels[c]) for c in shown.factors.absorbed
        }
        self._effects: dict[int, tuple[Effects, list[list[float]] | None]] = {}

    @cached_property
    def projection(self) -> Projection:
        """The sums with the categories taken out."""
        return Projection(self.shown, self._sums)

    # From rows to sums

    def summarise(self, observations: Observations, in_floats: bool) -> tuple[Design, Sums] | None:
        return self.shown.summarise(observations, in_floats)

    def rows_for_folds(self, observations: MemoryObservations) -> MemoryObservations:
        return self.shown.rows_for_folds(observations)

    def with_intercept(self, wanted: bool) -> Design:
        return self  # the levels stand for one in any case

    def merged(self, sums: Sums, other: Design, other_sums: Sums) -> tuple[Design, Sums]:
        assert isinstance(other, AbsorbedDesign)
        return self.shown.merged(sums, other.shown, other_sums)

    def may_wait_for(self, other: Design) -> bool:
        assert isinstance(other, AbsorbedDesign)
        mine = self.names, self.column_types, self.weights_name, self.shown.factors.orders
        return mine == (
            other.names,
            other.column_types,
            other.weights_name,
            other.shown.factors.orders,
        )

    def moments_of(self, sums: Sums) -> Moments:
        return self.projection.within

    def check(self, rows: int, has_ridge: bool) -> None:
        self.shown.check(rows, has_ridge)
        factors = self.shown.factors
        for c in factors.absorbed:
            category = factors.categories[c]
            levels = self.shown.levels[c]
            is_vouched_for = category.kind != NAME or category.value in factors.orders
            if not is_vouched_for and isinstance(levels[0], str):
                doubt = near_twins(category.text, list(map(str, levels)))
                if doubt:
                    raise InputError(doubt)

    def to_document(self, sums: Sums) -> dict[str, object]:
        return self.shown.to_document(sums)

    def encode(self, observations: Observations) -> Iterator[Block]:
        shown = self.shown
        for block, levels in shown.encode_levels(observations):
            places = []
            for c in shown.factors.absorbed:
                places.append(list(map(shown.level_places[c].__getitem__, levels[c])))
            features = block.features + shown.zeros_and_ones(block.count, levels)
            terms = []
            for j, term in enumerate(shown.terms):
                terms.append(self._within([features[k] for k in term], j, places))
            y = self._within([block.y], Y, places) if block.y.cells else block.y
            encoded = block.with_columns(terms, y)
            encoded.offsets = block.plus_offsets(self._explained(Y, places))
            encoded.absorbed = AbsorbedRows(self.projection, places)
            yield encoded

    def _effects_of(self, j: int) -> tuple[Effects, list[list[float]] | None]:
        """Return the effects of term j or of y, and the same in floats if those will do."""
        if j not in self._effects:
            projection = self.projection
            effects = projection.effects(j)
            place = Y if j == Y else j + 1
            largest = projection.within.squares(place) * MOST_CANCELLED
            try:
                rounded = effects.rounded() if projection.raw.squares(place) <= largest else None
            except OutOfRangeError:
                rounded = None
            self._effects[j] = effects, rounded
        return self._effects[j]

    def _explained(self, j: int, places: list[list[int]]) -> list[float]:
        """Return what each row's levels explain of term j or of y."""
        effects, rounded = self._effects_of(j)
        if rounded is None:
            return _as_floats(effects.of_rows(places))
        total = list(map(rounded[0].__getitem__, places[0]))
        for own, rows in zip(rounded[1:], places[1:]):
            total = list(map(add, total, map(own.__getitem__, rows)))
        return total

    def _within(self, factors: list[NumberColumn], j: int, places: list[list[int]]) -> NumberColumn:
        """Return the within part of term j or of y, which is the product of these columns."""
        effects, rounded = self._effects_of(j)
        in_integers = cache(partial(_less_effects, factors, effects, places))
        if rounded is None or any(column.has_ratios for column in factors):
            return _WithinColumn(_as_floats(in_integers()), in_integers)
        raw = reduce(times, [x.cells for x in factors])
        return _WithinColumn(list(map(sub, raw, self._explained(j, places))), in_integers)

    # Describing it

    def feature_names(self) -> list[str]:
        return self.shown.term_names()

    def term_names(self) -> list[str]:
        return self.shown.term_names()

    def term_groups(self) -> list[TermGroup]:
        groups = self.shown.term_groups()
        # No category stands in for the constant here, as the first does with no intercept.
        return [TermGroup(group.name, group.places, group.factors) for group in groups]

    def has_categories(self) -> bool:
        return True

    def can_shift(self, j: int) -> bool:
        return False

    def notes(self) -> list[str]:
        counts = [f"{name} ({count:,} levels)" for name, count in self.absorbed.items()]
        return ["Absorbed: " + ", ".join(counts), *self.shown.notes()]


def _less_effects(
    factors: list[NumberColumn], effects: Effects, places: list[list[int]]
) -> IntegerColumn:
    """Return the product of some columns, less their rows' effects, in integers."""
    raw: IntegerColumn = reduce(mul, [x.as_integers() for x in factors])
    denominator = raw.denominator()
    pairs = zip(raw.values, effects.of_rows(places).values)
    values = [(value << effects.shift) // denominator - effect for value, effect in pairs]
    return IntegerColumn(values, effects.shift, max(map(abs, values)).bit_length())


def _as_floats(column: IntegerColumn) -> list[float]:
    denominator = column.denominator()
    return [quotient(value, denominator) for value in column.values]
