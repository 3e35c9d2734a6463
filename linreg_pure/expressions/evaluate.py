"""Working out an expression in every row of a table, as a number or as a category's level."""

from __future__ import annotations

import math

from ..data.cell_types import BOOL, DATE, DATES, DATETIME, NUMBER, TEXT, TIME_OF_DAY, TypedRows
from ..data.cells import NumberColumn, check_numbers, is_finite, plain_number
from ..errors import InputError, OptionError
from ..runtime import FULL_PYTHON, composed, mul, require_full_python
from . import CALENDAR, MATHS, Expression
from .tokens import COMPARISONS, NAME, NUMERAL, STRING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..data.cells import Cells
    from ..moments.level_totals import Level

# An int or a Fraction may not grow past the range of a 64-bit float.
LARGEST = 1 << 1024
# These powers leave an int or a Fraction exact, and not too long. Any other is taken in floats.
EXACT_POWERS = (0, 1, 2, 3, 4)


def _power(base: float, exponent: float) -> float:
    is_exact = float not in (type(base), type(exponent)) and exponent in EXACT_POWERS
    power: float = base**exponent if is_exact else math.pow(base, exponent)
    if abs(power) > LARGEST:
        raise OverflowError
    return power


def _log(x: float, base: float) -> float:
    """Return log(x, base). As in R, powers of 2 and of 10 come out whole."""
    if FULL_PYTHON and base in (2, 10):
        return math.log2(x) if base == 2 else math.log10(x)
    return math.log(x) / math.log(base)


# The functions in MATHS that are not here come from the `math` module.
OPERATIONS: dict[str, Callable[..., float]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": mul,
    "/": lambda a, b: a / b,
    "^": _power,
    "negative": lambda a: -a,
    "abs": abs,
    "<": lambda a, b: a < b,
    "<=": lambda a, b: a <= b,
    ">": lambda a, b: a > b,
    ">=": lambda a, b: a >= b,
    "==": lambda a, b: a == b,
    "!=": lambda a, b: a != b,
    "&": lambda a, b: bool(a and b),
    "|": lambda a, b: bool(a or b),
    "!": lambda a: not a,
}


class Calculator:
    """Evaluates expressions on some rows.

    `types` are those that a model has learned for its columns, which fix whether a date counts days
    or seconds. With `exact`, arithmetic on ints, Decimals and Fractions is done in Fractions.
    """

    def __init__(self, rows: TypedRows, types: dict[str, str], exact: bool = False) -> None:
        self._rows = rows
        self._types = types
        self._exact = exact

    def numbers(self, expression: Expression) -> NumberColumn:
        """Return an expression's value in each row, or name a row where it has none."""
        values = self._values(expression, self._counts_seconds(expression))
        return self._checked(values, expression.label())

    def less(self, y: NumberColumn, offsets: NumberColumn, offset: Expression) -> NumberColumn:
        """Return y less the values of an offset."""
        pairs = zip(self._operand(y.cells, offset), self._operand(offsets.cells, offset))
        return self._checked([value - part for value, part in pairs], "y less its offset")

    def levels(self, expression: Expression) -> Sequence[Level]:
        """Return the level of each row, for an expression that is used as a category."""
        if expression.kind == "C":
            return self.levels(expression.parts[0])
        name = expression.columns()[0]
        cells = self._rows.columns[name]
        if expression.kind == "lower":
            return [composed(str(cell)).strip().lower() for cell in cells]
        if expression.kind != NAME:
            return self._values(expression, self._counts_seconds(expression))
        column_type = self._rows.type_of(name)
        if column_type in DATES:
            return [cell.isoformat().replace("T00:00:00", "") for cell in cells]
        if column_type == TEXT and any(composed(text) != text for text in set(cells)):
            return list(map(composed, cells))
        if column_type != NUMBER:
            return cells
        numbers: Cells = self._checked(cells, name).cells
        if self._exact:  # a level is only a name, so it is an int or a float even then
            numbers = list(map(plain_number, numbers))
        return numbers

    def _counts_seconds(self, expression: Expression) -> bool:
        """Say whether it has a column with times of day. Its dates must then count seconds too."""
        return DATETIME in [self._learned_type(name) for name in expression.columns()]

    def _learned_type(self, name: str) -> str:
        return self._types[name] if name in self._types else self._rows.type_of(name)

    def _values(self, expression: Expression, in_seconds: bool) -> Cells:
        """Return an expression's value in each row, unchecked."""
        kind = expression.kind
        if kind == NAME:
            return self._column(expression.value, in_seconds)
        if kind == NUMERAL:
            return [self._constant(expression.value)] * len(self._rows.labels)
        if kind in CALENDAR:
            return self._calendar(kind, expression.parts[0].value)
        if kind == "I":
            return self._values(expression.parts[0], in_seconds)
        if kind in COMPARISONS and any(map(self._is_text, expression.parts)):
            return self._apply(expression, self._compared_with_text(expression, in_seconds))
        if kind == STRING:
            raise InputError(f"{expression.text} is text, so it can only be compared with a column")
        if kind not in OPERATIONS and kind not in MATHS:
            raise InputError(f"{expression.text} is a category, so it cannot be used as a number")
        operands = []
        for part in expression.parts:
            operands.append(self._operand(self._values(part, in_seconds), part))
        return self._apply(expression, operands)

    def _is_text(self, part: Expression) -> bool:
        is_text_column = part.kind == NAME and self._rows.type_of(part.value) == TEXT
        return is_text_column or part.kind in (STRING, "lower")

    def _compared_with_text(self, comparison: Expression, in_seconds: bool) -> list[Cells]:
        """Return both sides of a comparison of two texts, or of dates with a date in quotes."""
        left, right = comparison.parts
        for side, other in [(left, right), (right, left)]:
            if side.kind == NAME:
                self._rows.refuse_if_unread(side.value)
                is_date = self._rows.type_of(side.value) in DATES
                if is_date and other.kind == STRING:
                    sides = self._dates_beside(side.value, other.value, in_seconds)
                    return sides if side is left else sides[::-1]
        if not (self._is_text(left) and self._is_text(right)):
            raise InputError(f"{comparison.text} compares text with a number")
        if comparison.kind not in ("==", "!="):
            raise InputError(f"{comparison.text}: text has no order, so compare it by == or !=")
        count = len(self._rows.labels)
        return [
            [composed(side.value)] * count if side.kind == STRING else self.levels(side)
            for side in (left, right)
        ]

    def _dates_beside(self, name: str, text: str, in_seconds: bool) -> list[Cells]:
        """Return a column of dates, and a date in quotes as often, counted in the same unit."""
        from .dates import count, from_text

        moment = from_text(text)
        is_clock = self._rows.type_of(name) == TIME_OF_DAY
        if moment is None or is_clock == hasattr(moment, "year"):
            example = "13:30" if is_clock else "2024-02-13"
            raise InputError(f'{name} cannot be compared with {text!r}; write it as "{example}"')
        unit = DATETIME if in_seconds else self._learned_type(name)
        return [self._column(name, in_seconds), [count(moment, unit)] * len(self._rows.labels)]

    def _apply(self, expression: Expression, operands: list[Cells]) -> Cells:
        """Apply the expression's own operation to each row's operands."""
        kind = expression.kind
        if kind not in OPERATIONS and not hasattr(math, kind):  # a small board has no log2 or log10
            substitute = f"I(log({expression.parts[0].text}) / log({kind[3:]}))"
            raise OptionError(f"this board's math has no {kind}; write {substitute}")
        function = OPERATIONS[kind] if kind in OPERATIONS else getattr(math, kind)
        if kind == "log" and len(operands) == 2:
            function = _log
        if kind == "/" and self._exact and expression.parts[1].columns():
            # Each row would have a denominator of its own, and their common one would be vast.
            operands = [list(map(float, column)) for column in operands]
        values = []
        try:
            for value in map(function, *operands):
                values.append(value)
        except (ValueError, ArithmeticError) as error:
            i = len(values)
            fault = "too large" if isinstance(error, OverflowError) else "undefined"
            pairs = zip(expression.parts, operands)
            causes = [f"{part.text} is {column[i]}" for part, column in pairs if part.columns()]
            if causes:
                fault += ", since " + " and ".join(causes)
            raise InputError(f"{self._rows.where(i)}: {expression.text} is {fault}")
        return values

    def _column(self, name: str, in_seconds: bool) -> Cells:
        """Return a column of numbers as it is, and one of dates as counts of days or seconds."""
        cells = self._rows.columns[name]
        column_type = self._rows.type_of(name)
        if column_type in DATES:
            from .dates import count

            unit = self._learned_type(name)
            if in_seconds and unit == DATE:
                unit = DATETIME
            return [count(cell, unit) for cell in cells]
        if column_type not in (NUMBER, BOOL):
            self._rows.refuse_if_unread(name)
            shown = repr(cells[0][:60])
            raise InputError(f"{self._rows.where(0)}: {name} is the text {shown}, not a number")
        return cells

    def _calendar(self, part: str, name: str) -> list[int]:
        """Return one part, such as the year, of each date in a column."""
        rows = with_text_as_dates(self._rows, name)
        from .dates import calendar_part

        column_type = rows.type_of(name)
        if column_type not in DATES or (column_type == TIME_OF_DAY and part != "hour"):
            raise InputError(f"{part}() needs dates, but {name!r} is of type {column_type}")
        return [calendar_part(cell, part) for cell in rows.columns[name]]

    def _constant(self, digits: str) -> object:
        if digits.isdigit():
            return int(digits)
        return _as_fractions([digits])[0] if self._exact else float(digits)

    def _operand(self, values: Cells, part: Expression) -> Cells:
        """Return values as ints and floats; or with `exact`, as Fractions and floats."""
        ready = {float} if self._exact and FULL_PYTHON else {int, float, bool}
        if set(map(type, values)) <= ready:
            return values
        numbers = self._checked(values, part.label()).cells
        return _as_fractions(numbers) if self._exact else numbers

    def _checked(self, values: Cells, name: str) -> NumberColumn:
        try:
            return check_numbers(values, name, self._rows.labels, self._exact)
        except InputError:
            for i, value in enumerate(values):
                if isinstance(value, str) or not is_finite(value):
                    where = self._rows.where(i)
                    raise InputError(f"{where}: {name} is {value!r}, not a finite number")
            raise


def _as_fractions(values: Cells) -> Cells:
    """Turn all but the floats into Fractions. A board has none, and makes do with floats."""
    if not FULL_PYTHON:
        return list(map(float, values))
    from fractions import Fraction

    return [value if type(value) is float else Fraction(value) for value in values]


def with_text_as_dates(rows: TypedRows, name: str) -> TypedRows:
    """Return the rows with one column as dates, if it is text that is all written in ISO's form."""
    require_full_python("a date")
    from .dates import from_text

    if rows.type_of(name) != TEXT:
        return rows
    rows.refuse_if_unread(name)
    dates = {text: from_text(text) for text in set(rows.columns[name])}
    if None in dates.values():
        return rows
    return rows.with_column(name, [dates[text] for text in rows.columns[name]])
