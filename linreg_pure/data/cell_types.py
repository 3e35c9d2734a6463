"""The types that a formula's columns can have, and finding each column's type and its gaps."""

from __future__ import annotations

from ..errors import InputError
from ..runtime import FULL_PYTHON
from .cells import is_finite, plain_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .cells import Cells

# Messages and saved models show these words.
NUMBER = "number"
BOOL = "true/false"
TEXT = "text"
DATE = "date"
DATETIME = "date and time"
TIME_OF_DAY = "time"

DATES = (DATE, DATETIME, TIME_OF_DAY)
# A column may mix two types if one is a special case of the other. It then has the wider type.
WIDER = {BOOL: NUMBER, DATE: DATETIME}


class TypedRows:
    """Some rows with no gap, as named columns that each have one type.

    A row's label is its number in the user's table or, if `noun` says so, its line in a file.
    `types` are those that are known already. The others are found when they are asked for.
    """

    def __init__(
        self,
        columns: dict[str, Cells],
        labels: Sequence[int],
        noun: str = "row",
        types: dict[str, str] | None = None,
    ) -> None:
        self.columns = columns
        self.labels = labels
        self.noun = noun
        self._types = dict(types or {})

    def where(self, i: int) -> str:
        """Name the row at place i, as a message does."""
        return f"{self.noun} {self.labels[i]}"

    def with_column(self, name: str, cells: Cells) -> TypedRows:
        """Return the same rows, with other cells in one column."""
        columns = dict(self.columns)
        columns[name] = cells
        types = {other: kind for other, kind in self._types.items() if other != name}
        return TypedRows(columns, self.labels, self.noun, types)

    def type_of(self, name: str) -> str:
        """Return a column's type, or name a cell that is not of the type that the others have."""
        if name not in self._types:
            cells = self.columns[name]
            # Cells of one Python class have one type, so one example of each class is enough.
            examples = [_first_of_class(cells, each) for each in set(map(type, cells))]
            found = {NUMBER if type(cell) is float else type_of_cell(cell) for cell in examples}
            absorbed = {narrow for narrow, wide in WIDER.items() if wide in found}
            widest = [kind for kind in found if kind is not None and kind not in absorbed]
            if len(widest) != 1 or None in found:
                raise self._stray_cell(name, widest)
            self._types[name] = widest[0]
        return self._types[name]

    def _stray_cell(self, name: str, candidates: list[str]) -> InputError:
        """Return the error for a cell of no type, or else the first not of the commonest type."""
        cells = self.columns[name]
        types = list(map(type_of_cell, cells))
        usual = max(sorted(candidates) or [NUMBER], key=types.count)
        if None in types:
            i = types.index(None)
        else:
            i = [kind == usual for kind in types].index(False)
        return InputError(
            f"{self.where(i)}, column {name!r}: {repr(cells[i])[:60]} does not belong in a column"
            + f" of type {usual}. Correct it, or make it None to leave the row out"
        )

    def refuse_if_unread(self, name: str) -> None:
        """Refuse a column that `read_table` could not read as numbers or dates, with its reason."""
        reason = getattr(self.columns[name][0], "reason", None)
        if reason:
            raise InputError(reason)


def _first_of_class(cells: Cells, wanted: type) -> object:
    return next(cell for cell in cells if type(cell) is wanted)


def type_of_cell(cell: object) -> str | None:
    """Return the type of a cell that is not a gap, or None if a model can make nothing of it."""
    if isinstance(cell, str):
        return TEXT
    if type(cell) is bool:
        return BOOL
    if FULL_PYTHON and hasattr(cell, "isoformat"):
        has_time = hasattr(cell, "hour")
        if hasattr(cell, "toordinal"):
            return DATETIME if has_time else DATE
        return TIME_OF_DAY if has_time else None
    return None if plain_number(cell) is None else NUMBER


class CleanColumn:
    """A column's `cells` as Python's own objects, with None for every kind of gap.

    `gaps` are the places of those. `known_type` is the column's type if that showed on the way.
    """

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.gaps: list[int] = []
        self.known_type = _type_if_clean(cells)
        if self.known_type is None:
            self.cells = list(map(_cleaned, cells))
            self.gaps = [i for i, cell in enumerate(self.cells) if cell is None]


def _type_if_clean(cells: Cells) -> str | None:
    """Return the type of a column of Python's own numbers or text with no gap, and else None."""
    classes = set(map(type, cells))
    if classes == {str}:
        return TEXT if all(cells) else None
    if classes == {bool}:
        return BOOL
    try:
        return NUMBER if classes <= {int, float, bool} and is_finite(sum(cells)) else None
    except OverflowError:
        return None


def _cleaned(cell: Any) -> object:
    """Return None for every kind of gap, a numpy cell as Python's own, and any other as it is."""
    if hasattr(cell, "dtype") and cell.ndim == 0:
        if getattr(cell, "mask", False):
            return None
        if cell.dtype.kind == "M" and "ns" in str(cell.dtype):  # whose `item` would be an int
            cell = cell.astype("datetime64[us]")
        if cell.dtype.kind != "m":  # a duration has no type here, and must not pass for an int
            cell = cell.item()
    try:
        is_gap = bool(cell != cell) or (isinstance(cell, str) and cell == "")
    except (TypeError, ArithmeticError):  # pandas' NA, or a signalling NaN
        is_gap = True
    return None if is_gap else cell
