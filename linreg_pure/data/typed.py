"""The columns of a named table, each of one type, with the gaps found."""

from __future__ import annotations

from ..errors import InputError
from ..runtime import FULL_PYTHON
from .cells import is_finite, plain_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..runtime import Column

NUMBER, BOOL, TEXT = "number", "true/false", "text"
DATE, MOMENT, CLOCK = "date", "date and time", "time"
DATES = (DATE, MOMENT, CLOCK)


def plain_kind(cells: Column) -> str | None:
    """Return the type of a column of Python's own numbers or text, if it has no gap."""
    types = set(map(type, cells))
    if types == {str}:
        return TEXT if all(cells) else None
    try:
        is_plain = types <= {int, float, bool} and is_finite(sum(cells))
    except OverflowError:
        return None
    return None if not is_plain else BOOL if types == {bool} else NUMBER


def without_gaps(cells: Column) -> tuple[Column, list[int]]:
    """Return the cells with None for every kind of gap, and the places of the gaps."""
    cells = list(map(_plain, cells))
    return cells, [i for i, cell in enumerate(cells) if cell is None]


def _plain(cell: Any) -> Any:
    if hasattr(cell, "dtype") and not cell.ndim:  # one of numpy's
        if cell.dtype.kind == "M" and "ns" in str(cell.dtype):  # whose `item` would be an int
            cell = cell.astype("datetime64[us]")
        cell = cell if cell.dtype.kind == "m" else cell.item()
    try:
        return None if cell != cell or isinstance(cell, str) and not cell else cell
    except (TypeError, ArithmeticError):  # pandas' NA, or a signalling NaN
        return None


def kind_of(cell: Any) -> str | None:
    """Return the type of a cell that is not a gap, or None if a model can make nothing of it."""
    if isinstance(cell, str):
        return TEXT
    if FULL_PYTHON and hasattr(cell, "isoformat"):
        if hasattr(cell, "toordinal"):
            return MOMENT if hasattr(cell, "hour") else DATE
        return CLOCK if hasattr(cell, "hour") else None
    return BOOL if type(cell) is bool else None if plain_number(cell) is None else NUMBER


def column_kind(cells: Column, name: str, where: Callable[[int], str]) -> str:
    """Return the one type of a column with no gaps, or name a cell that is of another."""
    kinds = {}
    for kind in set(map(type, cells)):
        cell = cells[0] if type(cells[0]) is kind else next(c for c in cells if type(c) is kind)
        kinds[NUMBER if kind is float else kind_of(cell)] = True
    for wide, narrow in ((NUMBER, BOOL), (MOMENT, DATE)):
        if wide in kinds:
            kinds.pop(narrow, None)
    if len(kinds) == 1 and None not in kinds:
        return str(list(kinds)[0])
    found = list(map(kind_of, cells))
    usual = max([kind for kind in kinds if kind] or [NUMBER], key=found.count)
    i = found.index(None) if None in found else [kind == usual for kind in found].index(False)
    raise InputError(
        f"{where(i)}, column {name!r}: {repr(cells[i])[:60]} does not belong in a column of type"
        + f" {usual}. Correct it, or make it None to leave the row out"
    )
