"""The sums that involve a category, kept as totals by level, so no column of 0s and 1s is made.

A category is a factor whose values are levels, such as north and south. A cell is one level of each
of some categories. The moments need the sums of products of features within each cell.
"""

from __future__ import annotations

from ..arithmetic import IntegerColumn, gcd
from ..runtime import FULL_PYTHON, mul
from . import Sums, term_values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Union

    from ..data.cells import Block, Cells
    from . import Term

    Level = Union[str, float]  # noqa: UP007
    Cell = tuple[Level, ...]
    Categories = tuple[int, ...]  # their places among a formula's categories, in rising order

if FULL_PYTHON:
    from collections import Counter
    from operator import itemgetter

# Cells with no more rows than this in a block, on average, take them one by one.
FEW_ROWS = 6


class CellTotals:
    """One sum in each cell that has rows: the integer totals[cell], over the denominator."""

    def __init__(self, totals: dict[Cell, int], denominator: int) -> None:
        self.totals = totals
        self.denominator = denominator

    def add(self, amounts: Iterable[tuple[Cell, int]], denominator: int) -> None:
        """Add more amounts, each to its cell, in place. They are integers over this denominator."""
        if self.denominator % denominator:
            factor = denominator // gcd(self.denominator, denominator)
            self.totals = {cell: total * factor for cell, total in self.totals.items()}
            self.denominator *= factor
        factor = self.denominator // denominator
        totals = self.totals
        for cell, amount in amounts:
            totals[cell] = totals.get(cell, 0) + amount * factor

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
                self.tables[key].add(table.totals.items(), table.denominator)
            else:
                self.tables[key] = CellTotals(dict(table.totals), table.denominator)

    def __add__(self, other: LevelTotals) -> LevelTotals:
        both = LevelTotals({})
        both.add(self)
        both.add(other)
        return both

    def add_rows(
        self, block: Block, levels: list[Sequence[Level]], needed: dict[Categories, set[Term]]
    ) -> None:
        """Add the `needed` products of a block, given each row's level of each category."""
        columns = _weighted_products(block, {term for terms in needed.values() for term in terms})
        for categories, products in needed.items():
            rows = _RowsByCell([levels[c] for c in categories], len(products))
            for product in products:
                column = columns.get(product)  # which is None for 1, if there are no weights
                table = self.tables.setdefault((categories, product), CellTotals({}, 1))
                if column is None:
                    table.add(rows.counts(), 1)
                else:
                    table.add(rows.amounts(column.values), column.denominator())

    def cells(self, categories: Categories) -> dict[Cell, int]:
        """Return a dict whose keys are the cells of these categories that have rows."""
        for (own, _), table in self.tables.items():
            if own == categories:
                return table.totals
        raise KeyError(categories)

    def common_denominator(self, other: int) -> int:
        """Return the least common multiple of another denominator and every table's."""
        for table in self.tables.values():
            other *= table.denominator // gcd(other, table.denominator)
        return other


class _RowsByCell:
    """The rows of a block, whose columns are to be totalled by cell.

    Gathering each cell's rows first is quicker, unless the cells have few rows or few columns.
    """

    def __init__(self, level_columns: list[Sequence[Level]], column_count: int) -> None:
        self._cells: list[Cell] = []
        self._members: dict[Cell, list[int]] = {}
        if column_count > 1:
            self._members = _rows_by_cell(level_columns)
        if not self._members:
            self._cells = list(zip(*level_columns))

    def counts(self) -> Iterable[tuple[Cell, int]]:
        """Return pairs of a cell and a number of its rows. A cell may come more than once."""
        if self._members:
            return zip(self._members, map(len, self._members.values()))
        return Counter(self._cells).items() if FULL_PYTHON else self.amounts([1] * len(self._cells))

    def amounts(self, values: Sequence[int]) -> Iterable[tuple[Cell, int]]:
        """Return pairs of a cell and a sum of its values, likewise."""
        if self._members:
            return zip(self._members, [_total(values, rows) for rows in self._members.values()])
        return zip(self._cells, values)


def count_cells(level_columns: list[Sequence[Level]]) -> int:
    """Return how many cells some rows fall in."""
    return len(set(level_columns[0]) if len(level_columns) == 1 else set(zip(*level_columns)))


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
    """Return the places of the rows in each cell that has any, unless they have few each."""
    is_one_category = len(level_columns) == 1  # a bare level is quicker to look up than a tuple
    keys: Cells = level_columns[0] if is_one_category else list(zip(*level_columns))
    distinct = set(keys)
    if len(distinct) * FEW_ROWS >= len(keys):
        return {}
    members: dict[Cell, list[int]] = {key: [] for key in distinct}
    for i, key in enumerate(keys):
        members[key].append(i)
    if is_one_category:
        return {(key,): members[key] for key in distinct}
    return members


def _total(values: Sequence[int], places: list[int]) -> int:
    if FULL_PYTHON and len(places) > 1:  # given one place, `itemgetter` would make no tuple
        return sum(itemgetter(*places)(values))
    return sum([values[i] for i in places])


def totals_of(sums: Sums) -> LevelTotals:
    """Return the totals by level, which a formula's sums always have."""
    assert sums.level_totals is not None
    return sums.level_totals


def sum_of(parts: list[Sums]) -> Sums:
    """Return the sums of many sets of rows together, copying their totals by level only once."""
    totals = LevelTotals({})
    plain = None
    for part in parts:
        totals.add(totals_of(part))
        plain = Sums(part.moments, None, part.extents) if plain is None else plain + part
    assert plain is not None
    return Sums(plain.moments, totals, plain.extents)
