"""A user's argument as a sequence that rows can be picked from. Its cells are not checked here."""

from __future__ import annotations

from ..errors import InputError
from .cells import Categorical, bad_cell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .cells import Cells


def recognised(values: object, name: str) -> Any:
    """Return an argument as a sequence, a `Categorical`, or a table, which has `keys`.

    A sequence is a list, a tuple, a range or a plain numpy array. `name` is for any error.
    """
    if type(values) in (list, tuple, range, dict):
        return values
    from .containers import converted

    return converted(values, name)


def as_sequence(values: object, name: str) -> Cells:
    """Return an argument as a sequence, or refuse a table or a column of categories."""
    sequence: Cells = recognised(values, name)
    if hasattr(sequence, "keys"):
        raise InputError(f"{name} must be a sequence, such as a list, and not a table or a dict")
    if isinstance(sequence, Categorical):
        raise bad_cell(sequence, name)
    return sequence


def as_list(values: object, name: str) -> list[Any]:
    """Return the items of an argument as a new list."""
    sequence = as_sequence(values, name)
    return list(sequence.tolist() if hasattr(sequence, "tolist") else sequence)


def as_column(values: object, name: str) -> Cells:
    """Return a sequence, or the only column of a table. `flattened` finishes the job."""
    column = recognised(values, name)
    if hasattr(column, "keys"):
        keys = list(column.keys())
        if len(keys) != 1:
            raise InputError(f"{name} must be one column, but it has {len(keys)}")
        column = column[keys[0]]
    return as_sequence(column, name)


def flattened(cells: Cells, name: str, rows: Sequence[int]) -> Cells:
    """Return [1, 2] for [[1], [2]], and cells that are not in rows as they are."""
    if not is_row(cells[0]):
        return cells
    for cell, row in zip(cells, rows):
        if not is_row(cell) or len(cell) != 1:
            raise InputError(f"{name} must be one column, but row {row} is {cell!r}")
    return [list(cell)[0] for cell in cells]


def pick(sequence: Any, places: Sequence[int]) -> Cells:
    """Return the items at some places, as a list or a tuple. A range must have no step."""
    if type(places) is range:
        items = sequence[places[0] : places[-1] + 1]
    elif hasattr(sequence, "ndim"):  # numpy's
        items = sequence[places]
    else:
        return [sequence[i] for i in places]
    if isinstance(items, (list, tuple)):
        return items
    return list(items.tolist() if hasattr(items, "tolist") else items)


def is_row(item: Any) -> bool:
    """Say whether this is a sequence of cells, and not itself a cell."""
    if isinstance(item, (list, tuple)):
        return True
    if isinstance(item, (float, int, str, bytes, dict)):
        return False
    try:
        len(item)
    except TypeError:
        return False
    return True


def require_length(column: Cells, name: str, length: int, other: str) -> None:
    """Refuse a column unless it has the `length` of the argument that is called `other`."""
    if len(column) != length:
        raise InputError(f"{other} has {length} rows, but {name} has {len(column)}")


def require_paired(arguments: list[tuple[str, object]]) -> None:
    """Refuse arguments, each after its name, whose rows pandas labels in different orders."""
    labelled = [(name, values) for name, values in arguments if hasattr(values, "iloc")]
    for name, values in arguments:
        if isinstance(values, dict):
            for key, column in values.items():
                if hasattr(column, "iloc"):
                    labelled.append((f"{name} column '{key}'", column))
    if len(labelled) > 1:
        from .containers import require_aligned

        require_aligned(labelled)
