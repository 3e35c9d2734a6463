"""The sums that involve a category, kept as totals by level, so no column of 0s and 1s is made.

A category is a factor whose values are levels, such as north and south. A cell is one level of each
of some categories. The moments need the sums of products of features within each cell.
"""

from __future__ import annotations

from ..arithmetic import IntegerColumn, gcd
from ..runtime import FULL_PYTHON, mul
from . import term_values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Union

    from ..data.cells import Block
    from . import Sums, Term

    Level = Union[str, float]  # noqa: UP007
    Cell = tuple[Level, ...]
    Categories = tuple[int, ...]  # their places among a formula's categories, in rising order

if FULL_PYTHON:
    from collections import Counter
    from operator import itemgetter


class CellTotals:
    """One sum in each cell that has rows: the integer totals[cell], over the denominator."""

    def __init__(self, totals: dict[Cell, int], denominator: int) -> None:
        self.totals = totals
        self.denominator = denominator

    def add(self, other: CellTotals) -> None:
        """Add the totals of other rows, in place."""
        if self.denominator % other.denominator:
            factor = other.denominator // gcd(self.denominator, other.denominator)
            self.totals = {cell: total * factor for cell, total in self.totals.items()}
            self.denominator *= factor
        factor = self.denominator // other.denominator
        for cell, total in other.totals.items():
            self.totals[cell] = self.totals.get(cell, 0) + total * factor

    def pooled(self, kept: list[int]) -> CellTotals:
        """Return the totals by only some of the categories, given their places in a cell."""
        totals: dict[Cell, int] = {}
        for cell, total in self.totals.items():
            wider_cell = tuple([cell[k] for k in kept])
            totals[wider_cell] = totals.get(wider_cell, 0) + total
        return CellTotals(totals, self.denominator)


class LevelTotals:
    """`tables[categories, product]` has Σ w·product in each cell of those categories.

    A product lists places of features, among which y comes last. The empty product is 1. Every
    level is kept, so levels may arrive in any order, and a baseline is chosen only in order to
    solve.
    """

    def __init__(self, tables: dict[tuple[Categories, Term], CellTotals]) -> None:
        self.tables = tables

    def add(self, other: LevelTotals) -> None:
        """Add the totals of other rows, in place."""
        for key, table in other.tables.items():
            if key in self.tables:
                self.tables[key].add(table)
            else:
                self.tables[key] = CellTotals(dict(table.totals), table.denominator)

    def __add__(self, other: LevelTotals) -> LevelTotals:
        both = LevelTotals({})
        both.add(self)
        both.add(other)
        return both

    def cells(self, categories: Categories) -> list[Cell]:
        """Return the cells of these categories that have rows."""
        for (own, _), table in self.tables.items():
            if own == categories:
                return list(table.totals)
        raise KeyError(categories)

    def common_denominator(self, other: int) -> int:
        """Return the least common multiple of another denominator and every table's."""
        for table in self.tables.values():
            other *= table.denominator // gcd(other, table.denominator)
        return other


def sum_by_level(
    block: Block, levels: list[Sequence[Level]], needed: dict[Categories, set[Term]]
) -> LevelTotals:
    """Return the `needed` products of one block, given each row's level of each category."""
    columns = _weighted_products(block, {term for terms in needed.values() for term in terms})
    tables: dict[tuple[Categories, Term], CellTotals] = {}
    for categories, products in needed.items():
        level_columns = [levels[c] for c in categories]
        if FULL_PYTHON and products == {()} and block.weights is None:  # counting is quicker
            tables[categories, ()] = CellTotals(dict(Counter(zip(*level_columns))), 1)
            continue
        members = _rows_by_cell(level_columns)
        for product in products:
            if product in columns:
                column = columns[product]
                totals = {cell: _total(column.values, rows) for cell, rows in members.items()}
                tables[categories, product] = CellTotals(totals, column.denominator())
            else:  # the empty product, with no weights
                counts = {cell: len(rows) for cell, rows in members.items()}
                tables[categories, product] = CellTotals(counts, 1)
    return LevelTotals(tables)


def _weighted_products(block: Block, products: set[Term]) -> dict[Term, IntegerColumn]:
    """Return w·product in each row. Without weights, the empty product is left out."""
    terms = sorted([product for product in products if product])
    columns = block.features + [block.y]
    used = {j: columns[j].as_integers() for term in terms for j in term}
    values = dict(zip(terms, term_values(terms, used, mul)))
    if block.weights is None:
        return values
    weights = block.weights.as_integers()
    weighted = {term: weights * column for term, column in values.items()}
    weighted[()] = weights
    return weighted


def _rows_by_cell(level_columns: list[Sequence[Level]]) -> dict[Cell, list[int]]:
    """Return the places of the rows in each cell that has any."""
    if len(level_columns) == 1:  # a bare level is quicker to look up than a tuple
        by_level: dict[Level, list[int]] = {level: [] for level in set(level_columns[0])}
        for i, level in enumerate(level_columns[0]):
            by_level[level].append(i)
        return {(level,): rows for level, rows in by_level.items()}
    cells = list(zip(*level_columns))
    by_cell: dict[Cell, list[int]] = {cell: [] for cell in set(cells)}
    for i, cell in enumerate(cells):
        by_cell[cell].append(i)
    return by_cell


def _total(values: Sequence[int], places: list[int]) -> int:
    if FULL_PYTHON and len(places) > 1:  # given one place, `itemgetter` would make no tuple
        return sum(itemgetter(*places)(values))
    return sum([values[i] for i in places])


def totals_of(sums: Sums) -> LevelTotals:
    """Return the totals by level, which a formula's sums always have."""
    assert sums.level_totals is not None
    return sums.level_totals
