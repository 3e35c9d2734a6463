"""Columns of checked numbers, the blocks of rows in which they travel, and naming a bad cell."""

from __future__ import annotations

from ..arithmetic import IntegerColumn, common_denominator, to_integer_column
from ..errors import InputError
from ..runtime import NAN, bit_length

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable, Sequence
    from typing import Any, Protocol

    # A column as the user gave it, whose cells may be anything.
    Cells = Sequence[Any]

    class AbsorbedRows(Protocol):
        """What `formula.absorbed` knows of some rows' levels."""

        places: list[list[int]]

        def leverages(self) -> list[float]: ...

        def unlinked(self) -> list[int]: ...


PLAIN_TYPES = (float, int, bool)
# A few characters can spell a Decimal that would fill the memory as an int. This limits its digits.
LONGEST_DECIMAL = 4000


class Categorical:
    """A column that its library marks as categorical, with its `levels` in their own order."""

    def __init__(self, cells: Cells, levels: Cells) -> None:
        self.cells = cells
        self.levels = levels


class NumberColumn:
    """A column whose cells are known to be finite numbers.

    They are ints and floats, unless it `has_ratios`: Decimals or Fractions that are kept unrounded.
    `total` is their sum, which checking them has found anyway. Its type shows whether the column
    `is_unrounded`, with no float in it. So ratios, whose sum is slow, pass 0 or 0.0 in its place.
    """

    def __init__(self, cells: Sequence[float], total: float, has_ratios: bool = False) -> None:
        self.cells = cells
        self.total = total
        self.has_ratios = has_ratios
        # Only a float may have been rounded before we got it.
        self.is_unrounded = type(total) is int
        self._integers: IntegerColumn | None = None

    def take(self, places: Sequence[int]) -> NumberColumn:
        """Return the cells at these places, of which there must be some."""
        return check_numbers([self.cells[i] for i in places], "", places, self.has_ratios)

    def as_integers(self) -> IntegerColumn:
        """Return the cells as integers over one denominator. They are converted only once."""
        if self._integers is None:
            if self.has_ratios:
                self._integers = _ratios_as_integers(self.cells)
            elif self.is_unrounded:
                self._integers = _as_they_are(self.cells, 1)
            else:
                self._integers = to_integer_column(self.cells)
        return self._integers


def _ratios_as_integers(cells: Sequence[float]) -> IntegerColumn:
    ratios = [cell.as_integer_ratio() for cell in cells]
    divisor = 1
    for denominator in {d for _, d in ratios}:
        divisor = common_denominator(divisor, denominator)
    return _as_they_are([n * (divisor // d) for n, d in ratios], divisor)


def _as_they_are(integers: Cells, divisor: int) -> IntegerColumn:
    return IntegerColumn(integers, 0, bit_length(int(max(map(abs, integers)))), divisor)


def check_numbers(
    cells: Cells, name: str, rows: Sequence[int], exact: bool = False
) -> NumberColumn:
    """Return the cells as numbers, or raise an error that has the column's name and a cell's row.

    A bad cell or a foreign kind of number shows in the column's sum, so a clean column is never
    looked at cell by cell. With `exact`, Decimals and Fractions are not rounded.
    """
    if exact and not set(map(type, cells)) <= set(PLAIN_TYPES):
        return _check_unrounded(cells, name, rows)
    if type(cells[0]) in PLAIN_TYPES:
        try:
            total = sum(cells)
            if type(total) in PLAIN_TYPES and total * 0 == 0:
                return NumberColumn(cells, total)
        except (TypeError, ValueError, ArithmeticError):
            pass
    numbers = []
    for i, number in enumerate(map(plain_number, cells)):
        if number is None:
            raise bad_cell(cells[i], f"{name}, row {rows[i]}")
        numbers.append(number)
    try:
        return NumberColumn(numbers, sum(numbers))
    except OverflowError:  # a float beside an int that is beyond any float
        return NumberColumn(numbers, NAN)


def _check_unrounded(cells: Cells, name: str, rows: Sequence[int]) -> NumberColumn:
    """Do as `check_numbers` does, but keep Decimals and Fractions as they are."""
    numbers = []
    for cell, row in zip(cells, rows):
        number = cell if _is_ratio(cell) else plain_number(cell)
        if number is None:
            raise bad_cell(cell, f"{name}, row {row}")
        if hasattr(cell, "adjusted") and cell and abs(cell.adjusted()) > LONGEST_DECIMAL:
            raise InputError(f"{name}, row {row} is too large or small to keep exactly")
        numbers.append(number)
    types = set(map(type, numbers))
    if types <= set(PLAIN_TYPES):
        return check_numbers(numbers, name, rows)
    return NumberColumn(numbers, 0.0 if float in types else 0, has_ratios=True)


def _is_ratio(cell: object) -> bool:
    """Say whether the cell is a finite Decimal or Fraction."""
    if isinstance(cell, (int, float)) or hasattr(cell, "tolist"):  # the latter is one of numpy's
        return False
    return hasattr(cell, "as_integer_ratio") and is_finite(cell)


def is_finite(cell: Any) -> bool:
    """Say whether this is a finite number of any kind: only then is zero times it zero."""
    try:
        return bool(cell * 0 == 0)
    except (TypeError, ValueError, ArithmeticError):
        return False


def plain_number(cell: Any) -> float | None:
    """Return the cell as Python's own int or float, or None if it is no finite real number."""
    if type(cell) in PLAIN_TYPES:
        number: float = cell + 0  # which turns a bool into an int
        return number if number * 0 == 0 else None
    if hasattr(cell, "dtype"):  # one of numpy's
        if getattr(cell.dtype, "kind", "") in ("m", "M"):  # a time, which would turn into an int
            return None
        cell = cell.tolist()
    if not is_finite(cell):
        return None
    if isinstance(cell, float):
        return float(cell)
    try:
        if hasattr(cell, "adjusted") and cell.adjusted() > LONGEST_DECIMAL:
            return None
        number = int(cell) if cell == int(cell) else float(cell)
    except (TypeError, OverflowError):  # a complex number raises the first
        return None
    return number if is_finite(number) else None


def bad_cell(cell: object, where: str) -> InputError:
    """Return the error for a cell that is not a finite number, or for a column of categories."""
    reason = getattr(cell, "reason", None)  # why `read_table` left it as text, if it did
    if reason:
        return InputError(reason)
    shown = repr(cell)[:60]
    advice = "convert it to a number first"
    if where.startswith("X"):
        advice += ', or give named columns to LinearRegression(formula="~ ."), which codes them'
    if isinstance(cell, Categorical):
        return InputError(f"{where} holds categories; {advice}")
    if isinstance(cell, (str, bytes)):
        return InputError(f"{where} is the text {shown}; {advice}")
    if type(cell).__name__ in ("date", "datetime", "Timestamp", "datetime64"):
        return InputError(f"{where} is the date {cell}; {advice}")
    return InputError(f"{where} is {shown}, not a finite number; fix it or leave that row out")


def check_weights(weights: NumberColumn, name: str, rows: Sequence[int], noun: str = "row") -> None:
    """Refuse a weight that is below zero."""
    least = min(weights.cells)
    if least < 0:
        row = rows[list(weights.cells).index(least)]
        raise InputError(f"{name}, {noun} {row} is {least}; a weight cannot be negative")


# Stands for y in rows that are to be predicted.
NO_TARGET = NumberColumn([], 0)


class Block:
    """Some rows, as columns of numbers.

    A row's label is its number in the user's table, or its line in a file. Any weights are all
    above zero. `groups` has one or two columns of clusters, for clustered errors. Any `offsets`
    of a formula have been taken from y.
    """

    offsets: Sequence[float] = ()
    levels: Sequence[Cells] = ()  # each row's level of each category, beside their 0s and 1s
    absorbed: AbsorbedRows | None = None

    def __init__(
        self,
        labels: Sequence[int],
        features: list[NumberColumn],
        y: NumberColumn = NO_TARGET,
        weights: NumberColumn | None = None,
        groups: Sequence[Sequence[Hashable]] = (),
    ) -> None:
        self.labels = labels
        self.features = features
        self.y = y
        self.weights = weights
        self.groups = groups
        self.count = len(labels)

    def with_columns(self, features: list[NumberColumn], y: NumberColumn) -> Block:
        """Return the same rows, with these for their features and their y."""
        block = Block(self.labels, features, y, self.weights, self.groups)
        block.offsets = self.offsets
        return block

    def take(self, places: Sequence[int]) -> Block:
        """Return the rows at these places, of which there must be some. They lose their groups."""
        labels = [self.labels[i] for i in places]
        features = [column.take(places) for column in self.features]
        y = self.y.take(places) if self.y.cells else self.y
        weights = None if self.weights is None else self.weights.take(places)
        block = Block(labels, features, y, weights)
        if self.offsets:
            block.offsets = [self.offsets[i] for i in places]
        return block

    def plus_offsets(self, values: Sequence[float]) -> Sequence[float]:
        """Return a value of y for each row, with any offset put back."""
        if not self.offsets:
            return values
        return [float(value) + offset for value, offset in zip(values, self.offsets)]
