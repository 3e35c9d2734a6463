"""Checking a column for `exact=True`, which keeps every digit of a Decimal or a Fraction."""

from __future__ import annotations

from ..errors import InputError
from .cells import LONGEST_DECIMAL, Rationals, bad_cell, is_finite, numbers, plain_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..runtime import Column


def unrounded(cells: Column, where: str, first_row: int) -> tuple[Column, float]:
    """Do as `numbers` does. In place of the sum is a zero, an int if no cell is a float."""
    kept, has_float, has_ratio = Rationals(), False, False
    for i, cell in enumerate(cells):
        if hasattr(cell, "tolist") or isinstance(cell, (int, float)) or not is_finite(cell):
            cell = plain_number(cell)
            has_float = has_float or isinstance(cell, float)
        elif hasattr(cell, "adjusted") and cell and abs(cell.adjusted()) > LONGEST_DECIMAL:
            raise InputError(f"{where}, row {first_row + i} is too large or small to keep exactly")
        elif hasattr(cell, "as_integer_ratio"):
            has_ratio = True
        else:
            cell = plain_number(cell)
        if cell is None:
            raise bad_cell(cells[i], f"{where}, row {first_row + i}")
        kept.append(cell)
    return (kept, 0.0 if has_float else 0) if has_ratio else numbers(list(kept), where)
