"""Taking absorbed categories out of the moments. This needs full Python.

By the Frisch-Waugh-Lovell theorem, the slopes of a regression that has a dummy for every level are
those of y on the terms, once each of these has had its own regression on the dummies taken away.
What is left of a column is its *within* part. That is done to the sums, in two steps.

1. The largest category's dummies are orthogonal, so a regression on them is each level's mean. With
   w for a level's weight and s for its totals, the sums of products S become S - Σ s·sᵀ/w.
2. The other categories' dummies are columns in step 1, and are then eliminated as usual.

Both steps work in integers, with bits to spare for whatever the subtractions cancel.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from ..arithmetic import IntegerColumn, common_twos, quotient
from ..design import MAX_TERMS
from ..errors import OptionError
from ..matrix import dot, mirrored
from ..matrix.integer_ldl import IntegerInverse
from ..moments import CONSTANT, Moments, Sums
from ..moments.level_totals import LevelTotals, totals_of
from ..runtime import mul
from ..text_table import listing
from .factors import Factors
from .model_columns import ModelColumn, column_moments

if TYPE_CHECKING:
    from . import FormulaDesign

# The arithmetic has this many bits more than the longest of the sums.
SPARE_BITS = 192
# The last so many of them may be rounding, which an ill-connected set of levels magnifies.
ROUNDING_BITS = 80
# A dummy follows from the others if its pivot has no more bits than this.
GUARD_BITS = 32


def require_few_dummies(factors: Factors, totals: LevelTotals, term_count: int = 0) -> None:
    """Refuse absorbed categories which, but for the largest, make too many columns."""
    counts = sorted((len(totals.cells((c,))), c) for c in factors.absorbed)
    if sum(count - 1 for count, _ in counts[:-1]) + term_count > MAX_TERMS:
        sizes = [f"{factors.categories[c].label()} has {count}" for count, c in reversed(counts)]
        raise OptionError(
            "only the largest absorbed category may have any number of levels. The others share"
            f" the limit of {MAX_TERMS} columns with the terms, and so far {listing(sizes)}"
        )


class LevelSums(NamedTuple):
    """A column's totals in the largest category's levels. Times `factor`, they are as in `raw`."""

    levels: Sequence[int]  # the places of those that it has a total for, if not all
    totals: list[int]
    factor: int


class Effects(NamedTuple):
    """A column's regression on the dummies, as a coefficient for each level of each category."""

    by_category: list[list[int]]
    shift: int  # each is an integer over 2 to this power

    def of_rows(self, places: list[list[int]]) -> IntegerColumn:
        """Return the fitted value of each row, given the places of its levels."""
        parts = [map(own.__getitem__, rows) for own, rows in zip(self.by_category, places)]
        return IntegerColumn(list(map(sum, zip(*parts))), self.shift, 0)

    def rounded(self) -> list[list[float]]:
        """Return the coefficients as floats."""
        unit = 1 << self.shift
        return [[quotient(n, unit) for n in own] for own in self.by_category]


class Projection:
    """The `within` moments of a design's terms and y, and the `raw` ones that they came from.

    `rank` counts the parameters that the categories take. A within sum is good to 2^-sound_bits of
    the raw one. Columns are counted from 0: first the other categories' dummies, then the terms,
    and last y.
    """

    def __init__(self, design: FormulaDesign, sums: Sums) -> None:
        self._design = design
        self._tables = totals_of(sums).tables
        factors = design.factors
        require_few_dummies(factors, totals_of(sums), design.term_count)
        self._largest = max(factors.absorbed, key=lambda c: len(design.levels[c]))
        dummies = []
        for c in factors.absorbed:
            if c != self._largest:
                dummies += [ModelColumn("", (), {c: level}) for level in design.levels[c][1:]]
        self._dummies = dummies
        unrounded = sums.moments.unrounded + [True] * (design.width - design.numeric_count)
        columns = dummies + design.columns
        every = column_moments(columns, factors, sums.moments, totals_of(sums), unrounded)
        self.raw = every.of_places([CONSTANT, *range(len(dummies) + 1, len(every.sums))])

        longest = max(row[j].bit_length() for j, row in enumerate(every.reduced().sums))
        self._bits = longest + SPARE_BITS
        self.sound_bits = self._bits - ROUNDING_BITS
        self._denominator = every.denominator
        self._weights = self._dense_sums(())
        self._level_sums = self._sums_of([*columns, ModelColumn("y", factors.y_product, {})])
        matrix, self._scale = self._less_level_means(every)
        self._extra_bits = longest // 2  # for a column that is tiny beside the dummies
        self._top = max(every.sums[CONSTANT][CONSTANT] * self._scale, 1).bit_length()
        self._inverse = self._invert_dummies(matrix)
        self.rank = len(self._weights.totals) + sum(map(bool, self._inverse.pivots))
        self._slopes = [self._slopes_on_dummies(row) for row in matrix[len(dummies) :]]
        self.within = self._less_dummies(matrix)

    # Step 1

    def _dense_sums(self, product: tuple[int, ...]) -> LevelSums:
        table = self._tables[(self._largest,), product]
        totals = list(map(table.totals.__getitem__, zip(self._design.levels[self._largest])))
        return LevelSums(range(len(totals)), totals, self._denominator // table.denominator)

    def _sums_of(self, columns: list[ModelColumn]) -> list[LevelSums]:
        """Return each column's totals by level, reading each table of totals just once."""
        level_places = self._design.level_places[self._largest]
        results = []
        # The columns that have levels, by their table's key and then by their cell.
        waiting: dict[tuple[tuple[int, ...], tuple[int, ...]], dict[object, LevelSums]] = {}
        for column in columns:
            if column.is_empty:
                results.append(LevelSums([], [], 1))
            elif not column.levels:
                results.append(self._dense_sums(column.product))
            else:
                key = tuple(sorted([*column.levels, self._largest])), column.product
                cell = tuple(level for _, level in sorted(column.levels.items()))
                new = LevelSums([], [], self._denominator // self._tables[key].denominator)
                results.append(waiting.setdefault(key, {}).setdefault(cell, new))
        for key, by_cell in waiting.items():
            k = key[0].index(self._largest)
            for cell, total in self._tables[key].totals.items():
                own = by_cell.get(cell[:k] + cell[k + 1 :])
                if own is not None and isinstance(own.levels, list):
                    own.levels.append(level_places[cell[k]])
                    own.totals.append(total)
        return results

    def _less_level_means(self, every: Moments) -> tuple[list[list[int]], int]:
        """Return S - Σ s·sᵀ/w for all the columns, times a scale that makes it whole."""
        reciprocals, unit = _reciprocals(self._weights.totals, self._bits)
        products = _weighted_products(self._level_sums, reciprocals)
        scale = unit * self._weights.factor
        lower = []
        for i, (own, row) in enumerate(zip(self._level_sums, products), 1):
            triples = zip(every.sums[i][1:], row, self._level_sums)
            lower.append([s * scale - p * own.factor * other.factor for s, p, other in triples])
        return mirrored(lower), scale

    # Step 2

    def _invert_dummies(self, matrix: list[list[int]]) -> IntegerInverse:
        bits = self._bits
        rows = enumerate(matrix[: len(self._dummies)])
        lower = [[(value << bits) >> self._top for value in row[: i + 1]] for i, row in rows]

        def is_dependent(pivot: int, v: list[int]) -> bool:
            return pivot << (2 * bits) <= dot(v, v) << GUARD_BITS

        return IntegerInverse(lower, bits, is_dependent)

    def _slopes_on_dummies(self, row: list[int]) -> list[int]:
        """Return a column's coefficients on the dummies, over 2^(bits + extra bits)."""
        shift = self._bits + self._extra_bits
        products = row[: len(self._dummies)]
        return self._inverse.times([(value << shift) >> self._top for value in products])

    def _less_dummies(self, matrix: list[list[int]]) -> Moments:
        """Return the within moments. Every column's mean is then zero."""
        count = len(self._dummies)
        shift = self._bits + self._extra_bits if count else 0
        weight = (self.raw.sums[CONSTANT][CONSTANT] * self._scale) << shift
        lower = [[weight]]
        for i, row in enumerate(matrix[count:], 1):
            pairs = zip(row[count : count + i], self._slopes)
            lower.append([0] + [(s << shift) - dot(row[:count], slopes) for s, slopes in pairs])
        denominator = (self._denominator * self._scale) << shift
        twos = common_twos([denominator])
        raw = self.raw
        unrounded = [False] * len(self._design.terms)
        divisor = denominator >> twos
        return Moments(raw.count, mirrored(lower), twos, unrounded, raw.log_weight, None, divisor)

    # What the rows need

    def effects(self, j: int) -> Effects:
        """Return the regression on the dummies of term j, or of y if j is -1."""
        own = self._level_sums[len(self._dummies) :][j]
        return self._effects(own, self._slopes[j])

    def _effects(self, own: LevelSums, slopes: list[int]) -> Effects:
        """Give each of the largest category's levels the mean of what the other dummies leave."""
        shift = self._bits + self._extra_bits
        leftovers = [0] * len(self._weights.totals)
        for g, total in zip(own.levels, own.totals):
            leftovers[g] = (total * own.factor) << shift
        design = self._design
        by_category = {c: [0] * len(design.levels[c]) for c in design.factors.absorbed}
        for dummy, sums, slope in zip(self._dummies, self._level_sums, slopes):
            [(c, level)] = dummy.levels.items()
            by_category[c][design.level_places[c][level]] = slope
            scaled = slope * sums.factor
            for g, total in zip(sums.levels, sums.totals):
                leftovers[g] -= total * scaled
        factor = self._weights.factor
        pairs = zip(leftovers, self._weights.totals)
        by_category[self._largest] = [total // (weight * factor) for total, weight in pairs]
        return Effects(list(by_category.values()), shift)

    @cached_property
    def _idle_effects(self) -> Effects | None:
        """Effects that add up to zero in every fitted row, if there are any but the trivial ones.

        There are where the levels fall into separate sets. A random mixture stands for them all.
        """
        generator = Random(0)
        slopes = [0] * len(self._dummies)
        for v, pivot in zip(self._inverse.rows, self._inverse.pivots):
            if not pivot:
                share = generator.randrange(1, 1 << 32) << self._extra_bits
                slopes[: len(v)] = [total + share * entry for total, entry in zip(slopes, v)]
        return self._effects(LevelSums([], [], 1), slopes) if any(slopes) else None

    def unlinked(self, places: list[list[int]]) -> list[int]:
        """Return the indices of the rows whose levels no chain of fitted rows links together."""
        idle = self._idle_effects
        if idle is None:
            return []
        least = 1 << (idle.shift - GUARD_BITS)
        return [i for i, total in enumerate(idle.of_rows(places).values) if abs(total) > least]

    @cached_property
    def _dummy_inverse(self) -> list[list[float]]:
        """The inverse for the other categories' dummies after step 1, times the total weight."""
        weight = self.raw.sums[CONSTANT][CONSTANT] * self._scale
        unit = 1 << (self._bits + self._top)
        lower = self._inverse.lower_triangle()
        return mirrored([[quotient(value * weight, unit) for value in row] for row in lower])

    @cached_property
    def _level_shares(self) -> list[tuple[list[int], list[float], float]]:
        """For each of the largest category's levels: its dummies, their means m, and W/w + mᵀCm."""
        weights = self._weights
        dummies: list[list[int]] = [[] for _ in weights.totals]
        means: list[list[float]] = [[] for _ in weights.totals]
        for j, sums in enumerate(self._level_sums[: len(self._dummies)]):
            for g, total in zip(sums.levels, sums.totals):
                dummies[g].append(j)
                means[g].append(total * sums.factor / (weights.totals[g] * weights.factor))
        c = self._dummy_inverse
        total_weight = sum(weights.totals)
        shares = []
        for own, m, weight in zip(dummies, means, weights.totals):
            square = dot(m, [dot(m, [c[j][k] for k in own]) for j in own])
            shares.append((own, m, total_weight / weight + square))
        return shares

    def leverages(self, places: list[list[int]]) -> list[float]:
        """Return the leverage that each row's levels would give it, were its weight the total, W.

        That is W/w + (d - m)ᵀC(d - m), where d is the row's dummies and m their means in its level
        of the largest category, whose weight is w.
        """
        design = self._design
        dummy_columns = []  # each row's dummy for each of the other categories, or None
        start = -1  # since a baseline has none
        for c, own in zip(design.factors.absorbed, places):
            if c != self._largest:
                dummy_columns.append([start + k if k else None for k in own])
                start += len(design.levels[c]) - 1
        inverse = self._dummy_inverse
        shares = self._level_shares
        results = []
        for g, *row in zip(places[self._largest - design.factors.absorbed[0]], *dummy_columns):
            dummies, means, leverage = shares[g]
            ones = [j for j in row if j is not None]
            for j in ones:
                entry = inverse[j].__getitem__
                leverage += sum(map(entry, ones)) - 2 * dot(means, list(map(entry, dummies)))
            results.append(leverage)
        return results


def _reciprocals(weights: list[int], bits: int) -> tuple[list[int], int]:
    """Return each 1/w as an integer over a unit: exactly if that is short, or else to so many bits.

    Counts of rows are mostly small, and then their least common multiple is.
    """
    unit = 1
    for weight in set(weights):
        unit = math.lcm(unit, weight)
        if unit.bit_length() > bits:
            unit = 1 << (bits + max(weights).bit_length())
            break
    return [unit // weight for weight in weights], unit


def _weighted_products(columns: list[LevelSums], multipliers: list[int]) -> list[list[int]]:
    """Return the lower triangle of Σ m·s·sᵀ over the levels, skipping totals that are absent."""
    lower = [[0] * (i + 1) for i in range(len(columns))]
    dense = [i for i, column in enumerate(columns) if isinstance(column.levels, range)]
    for i in dense:
        scaled = list(map(mul, columns[i].totals, multipliers))
        for j, other in enumerate(columns):
            if j not in dense:
                product = dot([scaled[g] for g in other.levels], other.totals)
                lower[max(i, j)][min(i, j)] = product
            elif j <= i:
                lower[i][j] = dot(scaled, other.totals)

    earlier: dict[int, list[tuple[int, int]]] = {}  # by level: the other columns, and their totals
    for i, column in enumerate(columns):
        if i not in dense:
            row = lower[i]
            for g, total in zip(column.levels, column.totals):
                entries = earlier.setdefault(g, [])
                entries.append((i, total))
                scaled_total = total * multipliers[g]
                for j, other_total in entries:
                    row[j] += scaled_total * other_total
    return lower
