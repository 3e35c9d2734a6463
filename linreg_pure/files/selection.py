"""Choosing the columns of a sheet, and reading them together a chunk at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import Any

from ..data.typed import BOOL, DATE, NUMBER, TEXT
from ..design import MAX_TERMS
from ..design.evaluation import Rows, weights_expression
from ..design.expressions import CALENDAR, Expression
from ..design.formula import Formula
from ..design.tables import weights_of
from ..design.tokens import NAME
from ..errors import InputError, OptionError
from .column_reader import ColumnReader
from .dialect import flag, listed
from .parse_numbers import NumberStyle
from .sheet import Sheet
from .splitting import Chunk
from .values import is_gap, is_value

NUMERIC = (NUMBER, BOOL)


class TypedChunk:
    """The values of some rows, a list for each column. None stands for a gap or a bad cell."""

    def __init__(self, chunk: Chunk, columns: list[list[Any]], gaps: set[int]) -> None:
        self.chunk, self.columns, self.lines = chunk, columns, chunk.lines
        self.gaps = gaps  # the places in the chunk of the rows that have a None
        self.faults: dict[int, dict[int, str]] = {}  # by such a place, then by the column's

    def without(self, places: set[int]) -> tuple[list[list[Any]], Sequence[int]]:
        """Return the columns and the lines of the other rows."""
        if not places:
            return self.columns, self.lines
        kept = [True] * len(self.lines)
        for i in places:
            kept[i] = False
        return [list(compress(c, kept)) for c in self.columns], list(compress(self.lines, kept))


class Selection:
    """The columns that are used, by the names that they were asked for by."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.number_style = NumberStyle(sheet.dialect.decimal, sheet.delimiter, sheet.dialect.exact)
        self.used: dict[str, ColumnReader] = {}
        self.left_out: list[
            str
        ] = []  # those that `add_other_numeric` passed over, as notes name them
        self.passed_over: list[ColumnReader] = []

    def add(self, name: str, kind: str | None = None) -> ColumnReader:
        """Use the column of this name, as this type or else as whichever it has."""
        j = self.sheet.index(name)
        if any(column.place == j for column in self.used.values()):
            raise InputError(f"the column {self.sheet.names[j]!r} is asked for more than once")
        column = self.used[name] = ColumnReader(self.sheet, j, self.number_style, kind)
        return column

    def add_numbers(self, name: str) -> None:
        """Use a column that must hold numbers, or true and false."""
        column = self.add(name)
        if column.kind not in NUMERIC:
            del self.used[name]
            self.add(name, NUMBER)

    def separate(self, names: Any) -> list[str]:
        """Return a list of names, taking "a,b" as two unless a column is called that."""
        parted = ([n] if self.sheet.matches(n) else str(n).split(",") for n in listed(names))
        return [str(name).strip() for names in parted for name in names]

    def others(self, exclude: Any, weights: Expression | None = None) -> list[int]:
        """Return the places of the columns that are not used, excluded, or just the weights."""
        taken = {column.place for column in self.used.values()}
        taken.update(self.sheet.matches(weights.value) if weights and weights.kind == NAME else ())
        for name in self.separate(exclude):
            taken.update(self.sheet.matches(name) or [self.sheet.index(name)])
        return [j for j in range(len(self.sheet.names)) if j not in taken]

    def add_other_numeric(self, exclude: Any, weights: Expression | None = None) -> list[str]:
        """Use all the other columns of numbers or of true and false, and return their names."""
        names = []
        for j in self.others(exclude, weights):
            column = ColumnReader(self.sheet, j, self.number_style)
            if not column.name:  # most often the row numbers that pandas and R write
                self.left_out += [f"column {j + 1} (no name)"] if column.kind else []
            elif column.kind in NUMERIC:
                self.sheet.index(column.name)  # which refuses a name that two columns have
                self.used[column.name] = column
                names.append(column.name)
            else:
                self.left_out.append(column.name if column.kind else f"{column.name} (empty)")
                self.passed_over.append(column)
            if len(names) > MAX_TERMS:
                raise OptionError(
                    f"the file has more numeric columns than the limit of {MAX_TERMS}; choose"
                    f" some with {flag('features')}"
                )
        return names

    def parse_weights(self, text: str) -> Expression:
        """Return the weights' column, or their expression."""
        return weights_expression(text, list(filter(None, self.sheet.names)), self.sheet.matches)

    def add_all(self, expression: Expression | None) -> None:
        """Use the columns of an expression too, each as a type that suits what is done with it."""
        if expression is None:
            return
        inner = expression.parts[0] if expression.kind in ("C", "lower", *CALENDAR) else None
        if inner and inner.kind == NAME and inner.value not in self.used:
            column = self.add(inner.value)
            has_words = column.tally(self.sheet.first.columns[column.place])[TEXT]
            if expression.kind in ("C", "lower") and has_words:
                column.kind = TEXT
        elif expression.kind == NAME and expression.value not in self.used:
            if self.add(expression.value).kind not in (*NUMERIC, DATE):
                del self.used[expression.value]
                self.add(expression.value, NUMBER)
        for part in expression.parts:
            self.add_all(part)

    def add_formula(
        self, text: str, exclude: Any, weights: Expression | None
    ) -> tuple[list[str], str]:
        """Use a formula's columns. Return all that it speaks of, and the name of its left side."""
        names, sheet = self.sheet.names, self.sheet
        others = [names[j] for j in self.others(exclude, weights) if names[j]]
        spelt = {names[sheet.index(n)]: n for n in Formula(text, others, sheet.matches).mentioned}
        formula = Formula(text, [spelt.get(name, name) for name in others], sheet.matches)
        self.add_all(formula.response)
        for k in formula.used:
            if formula.factors[k].kind != NAME:
                self.add_all(formula.factors[k])
        for name in formula.columns:
            if name not in self.used:
                self.add(name)
        left = formula.response.label() if formula.response else ""
        return list(dict.fromkeys([*formula.known, *formula.mentioned])), left

    def weights(
        self, expression: Expression | None, table: dict[str, Any], lines: Sequence[int]
    ) -> Sequence[Any] | None:
        """Return the weights of some complete rows."""
        if not (expression and lines):
            return None
        columns = {name: table[name] for name in expression.columns()}
        return weights_of(Rows(columns, lines, "line", self.sheet.dialect.exact), expression)

    def chunks(self) -> Iterator[TypedChunk]:
        """Yield the values in each chunk."""
        watched = [column for column in self.passed_over if column.kind != DATE]
        tallies: dict[ColumnReader, Counter[str]] = {column: Counter() for column in watched}
        for k, chunk in enumerate(self.sheet.chunks()):
            for column in list(tallies):
                tallies[column] += column.tally(chunk.columns[column.place])
                if not k and _is_numeric(tallies[column]):
                    del tallies[column]  # it holds codes
            yield self._read(chunk)
        for column, tally in tallies.items():
            if _is_numeric(tally):
                raise InputError(
                    f"the column {column.name!r} begins empty or as text, but is mostly numbers;"
                    f" name the columns to use with {flag('features')}"
                )

    def _read(self, chunk: Chunk) -> TypedChunk:
        used = list(self.used.values())
        quick = [column.read_quickly(chunk.columns[column.place]) for column in used]
        slow = [k for k, values in enumerate(quick) if values is None]
        self.number_style.learn(
            [chunk.columns[used[k].place] for k in slow if used[k].kind == NUMBER]
        )
        typed = TypedChunk(chunk, [values or [] for values in quick], set())
        for k in slow:
            cells = chunk.columns[used[k].place]
            values, faults = used[k].read_quickly(cells), dict[int, str]()
            if values is None:
                values, faults = used[k].read(cells)
                typed.gaps.update([i for i, value in enumerate(values) if value is None])
            typed.columns[k] = values
            for i, fault in faults.items():
                typed.faults.setdefault(i, {})[k] = fault
        return typed

    def require_sound(self, typed: TypedChunk, excused: Iterable[int] = ()) -> None:
        """Raise the error for the first bad cell that is not in an excused row."""
        for i in sorted(typed.faults.keys() - set(excused)):
            raise self.error(typed, i, *min(typed.faults[i].items()))

    def error(self, typed: TypedChunk, i: int, k: int, fault: str = "") -> InputError:
        """Return the error for row i of used column k. With no `fault`, it is of another type."""
        column, line = list(self.used.values())[k], typed.lines[i]
        cell = typed.chunk.columns[column.place][i].strip()
        if not fault:
            fault = f"is not {'true or false' if column.kind == BOOL else f'a {column.kind}'}. "
            fault += self._advice(typed, i, column, cell)
        return InputError(f"line {line}, column {column.name!r}: {cell[:60]!r} {fault}")

    def _advice(self, typed: TypedChunk, i: int, column: ColumnReader, cell: str) -> str:
        line, cells = typed.lines[i], typed.chunk.columns
        typed_places = [c.place for c in self.used.values() if c.kind != TEXT]
        rows = range(len(typed.lines))

        def is_words(row: int) -> bool:
            filled = not any(is_gap(cells[j][row]) for j in typed_places)
            return filled and not any(is_value(each[row]) for each in cells)

        if column.judge(cells[column.place]) != column.kind and len(typed.faults) > 1:
            return f"The column is not one of {column.kind}s, or has a unit that must be removed"
        at_top = typed.chunk is self.sheet.first and all(map(typed.chunk.is_blank, rows[:i]))
        if at_top and is_words(i):
            return f"If that line holds units, give {flag('skip', line)}"
        for row in rows[i : i + 5]:
            if is_words(row) and len(cells) > 1 and row + 1 in rows:
                return (
                    f"Line {typed.lines[row]} looks like the header of a second table. To read only"
                    f" the first, give {flag('skip', f'{line}-')}"
                )
        follows_blank = i and typed.chunk.is_blank(i - 1)
        lines = f"{line} (or {line}- if another table begins there)" if follows_blank else line
        return (
            f"Correct it. If it means a missing value, give {flag('missing', repr(cell[:60]))};"
            f" if the line is not data, --skip {lines}; or leave the column out"
        )


def _is_numeric(tally: Counter[str]) -> bool:
    return 0 < sum(tally.values()) <= 2 * (tally[NUMBER] + tally[BOOL])
