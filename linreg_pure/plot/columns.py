"""A model's columns as a plot sees them, and the choice of which to draw it against."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

from ..data.cell_types import BOOL, DATES, NUMBER, TEXT, TypedRows
from ..data.cells import Block, check_numbers
from ..errors import InputError, OptionError
from ..expressions import Expression, column
from ..expressions.dates import count
from ..expressions.evaluate import Calculator
from ..expressions.tokens import NAME
from ..fitting import Fit
from ..formula import FormulaDesign
from ..formula.factors import conformed
from ..formula.levels import level_name
from ..observations.in_memory import MemoryObservations
from ..runtime import BLOCK_ROWS
from ..text_table import listing

if TYPE_CHECKING:
    from ..data.cells import Cells
    from ..moments.level_totals import Level

# More lines than this cannot be told apart. Unasked, there are fewer still.
MOST_GROUPS = 15
MOST_GROUPS_UNASKED = 8
# The same for the levels along the x axis.
MOST_LEVELS = 30
MOST_LEVELS_UNASKED = 16


class Column:
    """One column's `cells` in the rows that are plotted.

    Once it has been `split`, it has the names of its `levels`, an example cell of each, and each
    row's place among them.
    """

    def __init__(self, name: str, cells: Cells, column_type: str) -> None:
        self.name = name
        self.type = column_type
        if column_type == NUMBER:  # which turns Decimals into floats
            cells = check_numbers(cells, name, range(len(cells))).cells
        self.cells = cells
        self.is_categorical = False
        self.decides_a_category = False  # as d does in month(d)
        self.levels: list[str] = []
        self.examples: list[object] = []
        self.places: list[int] = []

    def split(self, category: Expression, order: Sequence[Level] = ()) -> None:
        """Find the levels that the rows have under this category, in any order that is given."""
        rows = TypedRows({self.name: self.cells}, range(len(self.cells)))
        own = Calculator(rows, {}).levels(category)
        examples = dict(zip(own, self.cells))
        ranks = {level: k for k, level in enumerate(order)}
        levels = sorted(examples, key=lambda level: (ranks.get(level, 0), level))
        places = {level: k for k, level in enumerate(levels)}
        spellings = dict(zip(order, order))  # the model may have 1.0 where a row has 1
        self.levels = [level_name(category, spellings.get(level, level)) for level in levels]
        self.examples = [examples[level] for level in levels]
        self.places = [places[level] for level in own]

    def typical(self) -> object:
        """Return the value at which to hold it: its mean, or the date that is nearest to that."""
        if self.is_categorical:
            return self.cells[0]  # any will do, since its levels are then averaged
        if self.type not in DATES:
            first = self.cells[0]
            return first + sum(cell - first for cell in self.cells) / len(self.cells)
        counts = [count(cell, self.type) for cell in self.cells]
        mean = sum(counts) / len(counts)
        return self.cells[min(range(len(counts)), key=lambda i: abs(counts[i] - mean))]


def columns_of(fit: Fit, rows: MemoryObservations, blocks: list[Block]) -> list[Column]:
    """Return the model's columns, given its complete rows and their encoded blocks."""
    design = fit.design
    if not isinstance(design, FormulaDesign):
        names = design.names or rows.names or design.column_names()
        features = zip(*[[each.cells for each in block.features] for block in blocks])
        return [Column(n, list(chain(*parts)), NUMBER) for n, parts in zip(names, features)]

    cells = raw_cells(design, rows)
    numerics = design.factors.numerics + ([design.offset] if design.offset else [])
    used_as_numbers = {name for numeric in numerics for name in numeric.columns()}
    columns = []
    for name in design.names:
        each = Column(name, cells[name], design.column_types[name])
        categories = zip(design.factors.categories, design.levels)
        own = [(category, levels) for category, levels in categories if name in category.columns()]
        bare = [pair for pair in own if pair[0].inside_c().kind in (NAME, "lower")]
        each.decides_a_category = bool(own)
        is_text = each.type in (TEXT, BOOL)
        each.is_categorical = is_text or (bool(bare) and name not in used_as_numbers)
        if each.is_categorical:
            each.split(*(bare[0] if bare else (column(name), [])))
        columns.append(each)
    return columns


def raw_cells(design: FormulaDesign, rows: MemoryObservations) -> dict[str, list[object]]:
    """Return the columns on a formula's right side, in the rows that have no gap."""
    cells: dict[str, list[object]] = {name: [] for name in design.names}
    for typed, _ in rows.typed_rows(design.names, BLOCK_ROWS):
        for name, values in conformed(typed, design.column_types).columns.items():
            cells[name] += values
    return cells


def choose(
    columns: list[Column], x_name: str | None, by_name: str | None
) -> tuple[Column | None, Column | None]:
    """Return the columns that were asked for, and any other that the model makes plain."""
    x = _named(columns, x_name)
    by = _named(columns, by_name)
    if x is not None and x is by:
        raise OptionError(f"{x_name} cannot be both the x axis and the groups")
    rest = [each for each in columns if each is not x and each is not by]
    numbers = [each for each in rest if not each.is_categorical]
    categories = [each for each in rest if each.is_categorical]
    are_few = all(len(each.levels) <= MOST_GROUPS_UNASKED for each in categories)

    if x is None and len(numbers) == 1 and (by or (len(categories) <= 1 and are_few)):
        x = numbers.pop()
    elif x is None and categories and not numbers:
        if by or len(categories[0].levels) <= MOST_LEVELS_UNASKED:
            x = categories.pop(0)
    if x is None:
        if by is not None:
            raise OptionError(f"say which column to draw against too: {_names(rest)}")
        return None, None
    is_plain = len(categories) == 1 or (categories and x.is_categorical)
    if by is None and is_plain and len(categories[0].levels) <= MOST_GROUPS_UNASKED:
        by = categories[0]

    if by is not None and not by.levels:
        by.split(column(by.name))
    for each, most in [(x, MOST_LEVELS), (by, MOST_GROUPS)]:
        if each is not None and len(each.levels) > most:
            raise OptionError(
                f"{each.name} has {len(each.levels)} values, and the picture has room for {most}"
            )
    return x, by


def _named(columns: list[Column], name: str | None) -> Column | None:
    if name is None:
        return None
    for each in columns:
        if each.name == name:
            return each
    raise InputError(f"the model has no column {name!r}; it has {_names(columns)}")


def _names(columns: list[Column]) -> str:
    return listing([each.name for each in columns])
