"""Working out a formula's expressions on the complete rows of a table."""

from __future__ import annotations

import math

from ..data.cells import is_finite, native, numbers, plain_number
from ..data.named import Named, is_record
from ..data.typed import (
    BOOL,
    CLOCK,
    DATE,
    DATES,
    MOMENT,
    NUMBER,
    TEXT,
    column_kind,
    plain_kind,
    without_gaps,
)
from ..errors import InputError
from ..runtime import FULL_PYTHON, mul, require_full_python
from .expressions import CALENDAR, MATHS, Parser, column
from .tokens import NAME, NUMERAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from ..runtime import Column
    from .expressions import Expression

LARGEST = 1 << 1024
SMALL_POWERS = (0, 1, 2, 3, 4)  # which leave an int or a Fraction exact, and not too long


def _power(a: Any, b: Any) -> Any:
    is_exact = float not in (type(a), type(b)) and b in SMALL_POWERS
    power = a**b if is_exact else math.pow(a, b)
    if abs(power) > LARGEST:
        raise OverflowError
    return power


OPERATORS: dict[str, Callable[..., Any]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": mul,
    "/": lambda a, b: a / b,
    "^": _power,
    "negative": lambda a: -a,
    "abs": abs,
}


def named(X: Any, wanted: list[str] | None = None) -> Named:
    """Return X as a table with names, or say that it needs them."""
    X = native(X, "X")
    if not hasattr(X, "keys") and not len(X):
        X = {name: [] for name in wanted or ()}
    if not (hasattr(X, "keys") or is_record(X[0])):
        raise InputError("X needs named columns here: give a DataFrame, a dict or a list of dicts")
    return Named(X, wanted)


class Rows:
    """Some rows of a table, less those with a gap in one of the `columns`.

    `labels` are their numbers in the table or, if `noun` says so, their lines in a file.
    """

    def __init__(
        self, columns: dict[Any, Column], labels: Sequence[int], noun: str, exact: bool = False
    ) -> None:
        self.columns, self.labels, self._noun, self._exact = {}, labels, noun, exact
        self.kinds: dict[str, str] = {}
        self._in_seconds = False
        gaps: set[int] = set()
        for name, cells in columns.items():
            kind = plain_kind(cells)
            if kind:
                self.columns[name], self.kinds[name] = cells, kind
            else:
                self.columns[name], more = without_gaps(cells)
                gaps.update(more)
        self.gaps = [labels[i] for i in sorted(gaps)]
        if gaps:
            self.keep([i for i in range(len(labels)) if i not in gaps])

    def keep(self, places: list[int]) -> None:
        """Leave out all the other rows."""
        self.labels, self.kinds = [self.labels[i] for i in places], {}
        self.columns = {name: [cells[i] for i in places] for name, cells in self.columns.items()}

    def where(self, i: int) -> str:
        """Name a row."""
        return f"{self._noun} {self.labels[i]}"

    def kind(self, name: str) -> str:
        """Return a column's type."""
        if name not in self.kinds:
            self.kinds[name] = column_kind(self.columns[name], name, self.where)
        return self.kinds[name]

    def read_as_dates(self, name: str) -> None:
        """Turn a column of text into dates, if it is written in ISO's form."""
        require_full_python("a date")
        from .dates import from_text

        if self.kind(name) == TEXT:
            self.refuse_unread(name)
            dates = {text: from_text(text) for text in set(self.columns[name])}
            if None not in dates.values():
                self.columns[name] = [dates[text] for text in self.columns[name]]
                del self.kinds[name]

    def checked(self, expression: Expression, units: dict[str, str]) -> tuple[Column, float]:
        """Return an expression's values and their sum, as `numbers` does."""
        # Days cannot be taken from seconds, so beside a time, a date counts seconds too.
        self._in_seconds = MOMENT in [units.get(c) or self.kind(c) for c in expression.columns()]
        return self.as_numbers(self.values(expression, units), expression.label())

    def as_numbers(self, values: Column, name: str) -> tuple[Column, float]:
        """Check some values, one for each row."""
        try:
            return numbers(values, name, 0, self._exact)
        except InputError:
            for i, value in enumerate(values):
                if isinstance(value, str) or not is_finite(value):
                    raise InputError(f"{self.where(i)}: {name} is {value!r}, not a finite number")
            raise

    def values(self, expression: Expression, units: dict[str, str]) -> Column:
        """Return an expression's value in each row. `units` keeps each column's first type."""
        kind, parts = expression.kind, expression.parts
        if kind == NAME:
            return self._numbers(expression.value, units)
        if kind == NUMERAL:
            return [self._constant(expression.value)] * len(self.labels)
        if kind in CALENDAR:
            return self._calendar(kind, parts[0].value)
        if kind == "I":
            return self.values(parts[0], units)
        if kind not in OPERATORS and kind not in MATHS:
            raise InputError(f"{expression.text} is a category, so it cannot be used as a number")
        function = OPERATORS.get(kind) or getattr(math, kind)
        arguments = [self._operands(self.values(part, units), part) for part in parts]
        if kind == "/" and self._exact and parts[1].columns():  # or no denominator would be common
            arguments = [list(map(float, each)) for each in arguments]
        values: list[Any] = []
        try:
            for value in map(function, *arguments):
                values.append(value)
        except (ValueError, ArithmeticError) as error:
            fault = "too large" if isinstance(error, OverflowError) else "undefined"
            i = len(values)
            given = [f"{p.text} is {a[i]}" for p, a in zip(parts, arguments) if p.columns()]
            fault += ", since " + " and ".join(given) if given else ""
            raise InputError(f"{self.where(i)}: {expression.text} is {fault}")
        return values

    def levels(self, expression: Expression, units: dict[str, str]) -> Column:
        """Return the category of each row."""
        if expression.kind == "C":
            return self.levels(expression.parts[0], units)
        name = expression.columns()[0]
        if expression.kind == "lower":
            return [str(cell).strip().lower() for cell in self.columns[name]]
        if expression.kind != NAME:
            return self.values(expression, units)
        if self.kind(name) in DATES:
            return [cell.isoformat().replace("T00:00:00", "") for cell in self.columns[name]]
        if self.kind(name) != NUMBER:
            return self.columns[name]
        # A level is only a name, so it is an int or a float even with `exact`.
        cells = self.as_numbers(self.columns[name], name)[0]
        return list(map(plain_number, cells)) if self._exact else cells

    def _numbers(self, name: str, units: dict[str, str]) -> Column:
        kind, cells = self.kind(name), self.columns[name]
        if kind in DATES:
            from .dates import count

            unit = units.setdefault(name, kind)
            unit = MOMENT if self._in_seconds and unit == DATE else unit
            return [count(cell, unit) for cell in cells]
        if kind not in (NUMBER, BOOL):
            self.refuse_unread(name)
            raise InputError(f"{self.where(0)}: {name} is the text {cells[0][:60]!r}, not a number")
        return cells

    def _calendar(self, part_name: str, name: str) -> Column:
        self.read_as_dates(name)
        from .dates import part

        kind = self.kind(name)
        if kind not in DATES or kind == CLOCK and part_name != "hour":
            raise InputError(f"{part_name}() needs dates, but {name!r} is of type {kind}")
        return [part(cell, part_name) for cell in self.columns[name]]

    def _constant(self, digits: str) -> Any:
        return int(digits) if digits.isdigit() else self._real()(digits)

    def _operands(self, values: Column, part: Expression) -> Column:
        """Return plain numbers; or with `exact`, Fractions for Decimals, which would round."""
        real = self._real()
        if set(map(type, values)) <= ({int, float, bool} if real is float else {float}):
            return values
        values = self.as_numbers(values, part.label())[0]
        return [v if type(v) is float else real(v) for v in values] if self._exact else values

    def _real(self) -> Any:
        if not (self._exact and FULL_PYTHON):
            return float
        from fractions import Fraction

        return Fraction

    def refuse_unread(self, name: str) -> None:
        """Raise the reason why `read_table` left a column as text, if it did."""
        if getattr(self.columns[name][0], "reason", None):
            raise InputError(self.columns[name][0].reason)


def weights_expression(text: str, known: list[str], has: Any = None) -> Expression:
    """Parse weights that are given as a column's name, however odd, or as an expression."""
    is_name = text in known or has and has(text)
    return column(text) if is_name else Parser(text, known, has).whole()
