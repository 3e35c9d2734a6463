"""Saying what is wrong with data. It is loaded only then, which spares a board's heap."""

from __future__ import annotations

from ..errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def not_a_number(cell: Any, where: str) -> InputError:
    """Return the error for a cell that is not a finite number, or for a column of categories."""
    shown = repr(cell)[:60]
    advice = "; convert it to a number first"
    if where.startswith("X"):
        advice += ', or give named columns to LinearRegression(formula="~ ."), which codes them'
    if getattr(cell, "reason", None):
        return InputError(cell.reason)
    if hasattr(cell, "levels"):
        fault = "holds categories" + advice
    elif isinstance(cell, (str, bytes)):
        fault = f"is the text {shown}" + advice
    elif type(cell).__name__ in ("date", "datetime", "Timestamp", "datetime64"):
        fault = f"is the date {cell}" + advice
    else:
        fault = f"is {shown}, not a finite number; fix it or leave that row out"
    return InputError(f"{where} {fault}")


def unmatched(found: int, learned: int) -> InputError:
    """Return the error for new rows whose columns cannot be matched to a model's."""
    if found == learned:
        return InputError(
            "this model was fitted on MicroPython from a dict, which kept no order, so give"
            + " columns by name; or fit from an OrderedDict"
        )
    hint = "; for a single row, write [[a, b, ...]]" if found == 1 else ""
    return InputError(f"X has {found} column(s), but the model has {learned}{hint}")
