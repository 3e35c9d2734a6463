"""Checking that a column is a sequence of finite numbers, and naming the cell that is not one."""

from __future__ import annotations

from ..errors import InputError
from ..runtime import BLOCK_ROWS, NAN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..runtime import Column

PLAIN = (float, int, bool)
LONGEST_DECIMAL = 4000


class Rationals(list):  # type: ignore[type-arg]  # MicroPython cannot subscript `list`
    """A column in which Decimals or Fractions have been kept as they are."""


def is_finite(cell: Any) -> bool:
    """Say whether this is a finite number of any kind: only then is zero times it zero."""
    try:
        return bool(cell * 0 == 0)
    except (TypeError, ValueError, ArithmeticError):
        return False


def plain_number(cell: Any) -> float | None:
    """Return the cell as Python's own int or float, or None if it is no finite real number."""
    if type(cell) in PLAIN:
        return (cell + 0) if cell * 0 == 0 else None
    if hasattr(cell, "dtype"):  # one of numpy's, whose times would turn into ints
        cell = None if getattr(cell.dtype, "kind", "") in ("m", "M") else cell.tolist()
    if not is_finite(cell) or isinstance(cell, complex):
        return None
    if isinstance(cell, float):
        return float(cell)
    try:
        if hasattr(cell, "adjusted") and cell.adjusted() > LONGEST_DECIMAL:
            return None  # a few characters can spell a Decimal that would fill the memory as an int
        number = int(cell) if cell == int(cell) else float(cell)
    except (TypeError, OverflowError):
        return None
    return number if is_finite(number) else None


def bad_cell(cell: object, where: str) -> InputError:
    """Return the error for a cell that is not a finite number."""
    from .complaints import not_a_number

    return not_a_number(cell, where)


def numbers(
    cells: Column, where: str, first_row: int = 0, exact: bool = False
) -> tuple[Column, float]:
    """Return a column as ints and floats, and its sum, which is an int if they all are.

    A bad cell or a foreign kind of number shows in the column's sum, so a clean column is never
    looked at cell by cell. With `exact`, Decimals and Fractions are not rounded.
    """
    if exact and not set(map(type, cells)) <= set(PLAIN):
        from .rationals import unrounded

        return unrounded(cells, where, first_row)
    try:
        total: Any = sum(cells) if type(cells[0]) in PLAIN else None
    except (TypeError, ValueError, ArithmeticError):
        total = None
    if type(total) in PLAIN and is_finite(total):
        return cells, total
    plain: Column = [plain_number(cell) for cell in cells]
    if None in plain:
        i = plain.index(None)
        raise bad_cell(cells[i], f"{where}, row {first_row + i}")
    try:
        return plain, sum(plain)
    except OverflowError:  # a float beside an int that is beyond any float
        return plain, NAN


def native(values: Any, name: str) -> Any:
    """Return something to cut blocks from or, if it has `keys`, a table of such things."""
    if type(values) in (list, tuple, range, dict):
        return values
    from .containers import converted

    return converted(values, name)


def sliceable(values: Any, name: str) -> Any:
    """Return a sequence to cut blocks from."""
    values = native(values, name)
    if hasattr(values, "keys"):
        raise InputError(f"{name} must be a sequence, such as a list, and not a table or a dict")
    if hasattr(values, "levels"):
        raise bad_cell(values, name)
    return values


def as_list(values: Any, name: str) -> list[Any]:
    """Return the items of a sequence as a new list."""
    values = sliceable(values, name)
    return values.tolist() if hasattr(values, "tolist") else list(values)


def cut(values: Any, start: int) -> Column:
    """Return one block of a `sliceable`."""
    block = values[start : start + BLOCK_ROWS]
    cells: Column = block if type(block) in (list, tuple) else as_list(block, "")
    return cells


def require_length(values: Any, rows: int, name: str, other: str) -> None:
    """Refuse a column that is not as long as the `other`."""
    if len(values) != rows:
        raise InputError(f"{other} has {rows} rows, but {name} has {len(values)}")


def is_row(item: Any) -> bool:
    """Say whether this is a sequence of cells, and not itself a cell."""
    if isinstance(item, (list, tuple)):
        return True
    if isinstance(item, (float, int, str, bytes, dict)):
        return False
    try:
        return len(item) >= 0
    except TypeError:
        return False


def require_paired(given: list[tuple[str, Any]]) -> None:
    """Refuse arguments, each with its name, whose rows are labelled in different orders."""
    for name, values in list(given):
        if isinstance(values, dict):
            given = given + [(f"{name} column '{key}'", column) for key, column in values.items()]
    if any(hasattr(values, "iloc") for _, values in given):
        from .containers import require_aligned

        require_aligned(given)
