"""Choosing the columns of a sheet, and reading them together a chunk at a time.

A column's *place* is its position in the sheet, and `k` is its position among the used columns.
A `row` is a position in one chunk. All three count from 0, and a `line` of the file counts from 1.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple, cast

from ..data.cell_types import BOOL, DATE, NUMBER, TEXT
from ..design import MAX_TERMS
from ..errors import InputError, OptionError
from ..expressions import CALENDAR, Expression, parse_weights
from ..expressions.tokens import COMPARISONS, NAME, NUMERAL
from .bad_cell import WRONG_TYPE
from .column_reader import ColumnReader, ColumnValues
from .column_types import split_suffix
from .column_watch import ColumnWatch
from .dialect import flag, listed, type_flag
from .parse_numbers import NumberStyle
from .sheet import Sheet
from .splitting import SHOWN_CHARACTERS, Chunk
from .values import Value, is_gap, is_value

if TYPE_CHECKING:
    from ..formula.terms import Formula

# The types that a model can use as they are, with true as 1 and false as 0.
NUMERIC = (NUMBER, BOOL)
# The functions of a formula that take a column of categories.
CATEGORY_FUNCTIONS = ("C", "lower")
# A second table may begin with a title, so its header is sought in this many rows from a bad cell.
SECOND_HEADER_ROWS = 5


class KeptRows(NamedTuple):
    """Some rows that are to be used."""

    columns: list[list[Value]]  # the values of each used column
    lines: Sequence[int]  # the line of each row


class FormulaNames(NamedTuple):
    """The names that a formula involves."""

    columns: list[str]  # those that it mentions, and those that any "." stands for
    left_side: str  # as it is written, or "" if the formula has none


class TypedChunk:
    """A chunk of text, with the values of its used columns. None is a gap or a bad cell."""

    def __init__(self, chunk: Chunk) -> None:
        self.chunk = chunk
        self.lines = chunk.lines
        self.columns: list[list[Value]] = []
        self.gaps: set[int] = set()  # the rows that have a None
        self.faults: dict[int, dict[int, str]] = {}  # faults[row][k] is what is wrong with a cell

    def add_plain_column(self, values: Sequence[Value]) -> None:
        """Add the next used column, which is known to have no gaps or faults."""
        self.columns.append(list(values))

    def add_column(self, column: ColumnValues) -> None:
        """Add the next used column, and record its gaps and faults."""
        k = len(self.columns)
        self.columns.append(column.values)
        self.gaps.update([row for row, value in enumerate(column.values) if value is None])
        for row, fault in column.faults.items():
            self.faults.setdefault(row, {})[k] = fault

    def numbers(self, k: int, start: int, stop: int) -> list[float]:
        """Return the numbers in a column of type NUMBER, from row `start` up to `stop`, less gaps.

        Under `exact` there are Decimals in place of floats. The two never mix, so they add alike.
        """
        values = self.columns[k][start:stop]
        if self.gaps:
            values = [value for value in values if value is not None]
        return cast("list[float]", values)

    def faulty_rows(self, excused: Iterable[int]) -> list[int]:
        """Return the rows that have a bad cell, in order, other than the excused rows."""
        return sorted(self.faults.keys() - set(excused))

    def without(self, rows: set[int]) -> KeptRows:
        """Return all the rows but these."""
        if not rows:
            return KeptRows(self.columns, self.lines)
        is_kept = [True] * len(self.lines)
        for row in rows:
            is_kept[row] = False
        columns = [list(compress(values, is_kept)) for values in self.columns]
        return KeptRows(columns, list(compress(self.lines, is_kept)))


class Selection:
    """The columns of a sheet that are used. `used` has each by the name that was asked for."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        dialect = sheet.dialect
        sample = sheet.first.columns
        self.number_style = NumberStyle(dialect.decimal, sheet.delimiter, dialect.exact, sample)
        self._used_places: set[int] = set()
        self._has_looked_ahead = False  # for a cell that shows the decimal mark
        self.used: dict[str, ColumnReader] = {}
        self.passed_over: list[ColumnReader] = []  # named columns that `add_other_numeric` refused
        self.left_out: list[str] = []  # what a note calls those, and any that have no name

    def add(self, name: str, kind: str | None = None) -> ColumnReader:
        """Use the column of this name, as this type or else as whichever type it has."""
        place = self.sheet.index(name)
        if place in self._used_places:
            raise InputError(f"the column {self.sheet.names[place]!r} is asked for more than once")
        column = ColumnReader(self.sheet, place, self.number_style, kind)
        self.used[name] = column
        self._used_places.add(place)
        return column

    def add_numbers(self, name: str) -> None:
        """Use a column that must hold numbers, or true and false."""
        self._add_as_numbers_unless(name, NUMERIC)

    def _add_as_numbers_unless(self, name: str, kinds: Sequence[str]) -> None:
        """Use a column as its own type if that is one of `kinds`, and otherwise as numbers."""
        column = self.add(name)
        if column.kind not in kinds and column.is_typed:
            raise InputError(
                f"the column {name!r} must hold numbers, but was typed as {column.kind}"
            )
        if column.kind not in kinds:
            self.used[name] = ColumnReader(self.sheet, column.place, self.number_style, NUMBER)

    def separate(self, given: object) -> list[str]:
        """Return one name or several as a list, taking "a,b" as two unless a column is so named."""
        names = []
        for text in map(str, listed(given)):
            if self.sheet.matches(text):
                names.append(text)
            else:
                names.extend(text.split(","))
        return [name.strip() for name in names]

    def others(self, exclude: object, weights: Expression | None = None) -> list[int]:
        """Return the places of the columns that are not used, excluded, or just the weights."""
        taken = self._used_places | set(self.sheet.copies)
        if weights is not None and weights.kind == NAME:
            taken.update(self.sheet.matches(weights.value))
        for name in self.separate(exclude):
            places = self.sheet.matches(name)  # all of them, if several columns share the name
            if not places:
                raise self.sheet.unknown_name_error(name)
            taken.update(places)
        return [place for place in range(len(self.sheet.names)) if place not in taken]

    def add_other_numeric(self, exclude: object, weights: Expression | None = None) -> list[str]:
        """Use all the `others` that hold numbers or true and false, and return their names."""
        names = []
        for place in self.others(exclude, weights):
            column = ColumnReader(self.sheet, place, self.number_style)
            if column.name and column.kind in NUMERIC:
                self.sheet.index(column.name)  # which refuses a name that two columns have
                self.used[column.name] = column
                self._used_places.add(place)
                names.append(column.name)
            else:
                self._pass_over(column)
            if len(names) > MAX_TERMS:
                raise OptionError(
                    f"the file has more numeric columns than the limit of {MAX_TERMS}; choose"
                    f" some with {flag('features')}"
                )
        return names

    def _pass_over(self, column: ColumnReader) -> None:
        """Record that a column is not used, unless it has neither a name nor any cells."""
        is_empty = column.kind is None
        if column.name:
            self.passed_over.append(column)
            self.left_out.append(f"{column.name} (empty)" if is_empty else column.name)
        elif not is_empty:  # most often the row numbers that pandas and R write
            self.left_out.append(f"column {column.place + 1} (no name)")

    def parse_weights(self, text: str) -> Expression:
        """Parse weights that are given as a column's name, or as an expression such as 1/x."""
        names = [name for name in self.sheet.names if name]
        return parse_weights(text, names, self.sheet.matches)

    def add_all(self, expression: Expression | None) -> None:
        """Use the columns of an expression too, each as a type that suits what is done with it."""
        if expression is None:
            return
        if self._is_unused_column(expression):
            self._add_as_numbers_unless(expression.value, (*NUMERIC, DATE))
        elif expression.kind in CATEGORY_FUNCTIONS and self._is_unused_column(expression.parts[0]):
            self.add(expression.parts[0].value).use_as_levels()
        elif expression.kind in CALENDAR and self._is_unused_column(expression.parts[0]):
            self.add(expression.parts[0].value).may_pass_midnight = True  # as hour(t) may
        elif expression.kind in COMPARISONS and NUMERAL not in [x.kind for x in expression.parts]:
            for side in filter(self._is_unused_column, expression.parts):
                self.add(side.value)  # as its own type, which may be text
        for part in expression.parts:
            self.add_all(part)

    def _is_unused_column(self, expression: Expression) -> bool:
        """Say whether an expression is just the name of a column that is not used yet."""
        return expression.kind == NAME and expression.value not in self.used

    def add_formula(self, text: str, exclude: object, weights: Expression | None) -> FormulaNames:
        """Use the columns of a formula, in which "." stands for the `others`.

        A column inside a function or on the left side is read as the type that suits that use.
        """
        formula = self._parse_formula(text, exclude, weights)
        self.add_all(formula.response)
        self.add_all(formula.offset)
        for position in formula.used:
            factor = formula.factors[position]
            if factor.kind != NAME:
                self.add_all(factor)
        for category in formula.absorbed:
            if self._is_unused_column(category):
                self.add(category.value).use_as_levels()
            self.add_all(category)
        for name in formula.columns:
            if name not in self.used:  # a column that stands only by itself keeps its own type
                self.add(name)
        columns = list(dict.fromkeys([*formula.known, *formula.mentioned]))
        left_side = "" if formula.response is None else formula.response.label()
        return FormulaNames(columns, left_side)

    def _parse_formula(self, text: str, exclude: object, weights: Expression | None) -> Formula:
        """Parse a formula twice, first to learn how it spells the header's names.

        Otherwise "Y ~ ." would take the header's "y" for one more column to put on the right.
        """
        from ..formula.terms import Formula  # which a file with no formula need not load

        sheet = self.sheet
        names = [sheet.names[place] for place in self.others(exclude, weights)]
        names = [name for name in names if name]
        mentioned = Formula(text, names, sheet.matches).mentioned
        spelling = {sheet.names[sheet.index(name)]: name for name in mentioned}
        return Formula(text, [spelling.get(name, name) for name in names], sheet.matches)

    def number_columns(self) -> list[int]:
        """Return k for each used column of type NUMBER. An empty column may join them later."""
        return [k for k, column in enumerate(self.used.values()) if column.kind == NUMBER]

    def chunks(self) -> Iterator[TypedChunk]:
        """Yield each chunk with its values."""
        watch = ColumnWatch(self)
        for chunk in self.sheet.chunks():
            yield watch.read(chunk)
        watch.finish()

    def habits(self) -> list[object]:
        """Return all that has been learned of how the cells are written, to notice any change."""
        columns = [column.habits() for column in self.used.values()]
        return [self.number_style.habits(), self._has_looked_ahead, *columns]

    def refuse_column(self, name: str, message: str) -> None:
        """Raise the error for a fault of a whole column."""
        raise InputError(message)

    def notes(self) -> list[str]:
        """Return sentences that say how any units, dates and times were read."""
        return [note for column in self.used.values() if (note := column.note())]

    def read(self, chunk: Chunk) -> TypedChunk:
        """Read the plain columns, learn the decimal mark from the rest, and then read those."""
        used = list(self.used.values())
        plain_values = [column.read_quickly(chunk.columns[column.place]) for column in used]
        unread = [column for column, values in zip(used, plain_values) if values is None]
        self._learn_marks([column for column in unread if column.kind == NUMBER], chunk)
        typed = TypedChunk(chunk)
        for column, values in zip(used, plain_values):
            cells = chunk.columns[column.place]
            if values is None:
                values = column.read_quickly(cells)  # 0,5 is plain once the mark is known
            if values is None:
                typed.add_column(column.read(cells))
            else:
                typed.add_plain_column(values)
        return typed

    def _learn_marks(self, columns: list[ColumnReader], chunk: Chunk) -> None:
        """Learn the decimal mark from these columns of numbers, and if need be from later rows."""
        numerals = {each: each.without_suffix(chunk.columns[each.place]) for each in columns}
        self._learn_from(numerals)
        if not self._has_looked_ahead and self.number_style.leaves_doubt(list(numerals.values())):
            self._has_looked_ahead = True
            ahead = {}
            for column in self.used.values():
                if column.kind == NUMBER:
                    ahead[column] = column.without_suffix(list(self.sheet.census(column.place)))
            self._learn_from(ahead)

    def _learn_from(self, numerals: dict[ColumnReader, Sequence[str]]) -> None:
        """Show the number style some cells of each column, from which any unit has been taken."""
        plain = [cells for column, cells in numerals.items() if not column.suffix]
        in_units = [cells for column, cells in numerals.items() if column.suffix]
        self.number_style.learn(plain, in_units)

    def require_sound(self, typed: TypedChunk, excused: Iterable[int] = ()) -> None:
        """Raise the error for the first bad cell that is not in an excused row."""
        rows = typed.faulty_rows(excused)
        if rows:
            row = rows[0]
            k = min(typed.faults[row])
            raise self.error(typed, row, k, typed.faults[row][k])

    def error(self, typed: TypedChunk, row: int, k: int, fault: str) -> InputError:
        """Return the error for a bad cell, with its line, its column, its text and its fault."""
        column = list(self.used.values())[k]
        shown = typed.chunk.columns[column.place][row].strip()[:SHOWN_CHARACTERS]
        if fault == WRONG_TYPE:
            expected = "true or false" if column.kind == BOOL else f"a {column.kind}"
            fault = f"is not {expected}. {self._advice(typed, row, column, shown)}"
        return InputError(f"line {typed.lines[row]}, column {column.name!r}: {shown!r} {fault}")

    def _advice(self, typed: TypedChunk, row: int, column: ColumnReader, shown: str) -> str:
        """Return what to do about a cell of the wrong type, as the rows around it suggest."""
        chunk = typed.chunk
        line = chunk.lines[row]
        if column.kind == NUMBER and not column.is_typed and split_suffix(shown, needs_space=False):
            counts = Counter(chunk.columns[column.place])
            if column.judge.only_suffix(counts, needs_space=False):
                return f"If it ends in a unit, give {type_flag(column.name, NUMBER)}"
        own_kind = column.judge.of(Counter(chunk.columns[column.place])).kind
        if len(typed.faults) > 1 and own_kind != column.kind:
            return f"The column is not one of {column.kind}s, or has units that must be made one"
        is_top_row = chunk is self.sheet.first and all(map(chunk.is_blank, range(row)))
        if is_top_row and self._is_row_of_words(chunk, row):
            return f"If that line holds units, give {flag('skip', line)}"
        header_line = self._second_header_line(chunk, row)
        if header_line is not None:
            return (
                f"Line {header_line} looks like the header of a second table. To read only"
                f" the first, give {flag('skip', f'{line}-')}"
            )
        to_skip = str(line)
        if row > 0 and chunk.is_blank(row - 1):
            to_skip += f" (or {line}- if another table begins there)"
        return (
            f"Correct it. If it means a missing value, give {flag('missing', repr(shown))};"
            f" if the line is not data, --skip {to_skip}; if the column holds categories,"
            f" {type_flag(column.name, TEXT)}; or leave the column out"
        )

    def _second_header_line(self, chunk: Chunk, start: int) -> int | None:
        """Return the line of a row of words at or just below row `start`, if more rows follow."""
        if len(chunk.columns) == 1:  # then any bad cell would be a row of words
            return None
        last_row = len(chunk.lines) - 1
        for row in range(start, min(start + SECOND_HEADER_ROWS, last_row)):
            if self._is_row_of_words(chunk, row):
                return chunk.lines[row]
        return None

    def _is_row_of_words(self, chunk: Chunk, row: int) -> bool:
        """Say whether a row has no values, and has words in every used column that is not text."""
        places = [column.place for column in self.used.values() if column.kind != TEXT]
        if any(is_gap(chunk.columns[place][row]) for place in places):
            return False
        return not any(is_value(cells[row]) for cells in chunk.columns)
