"""Tables whose columns have names: a frame, a dict of columns, or a sequence of records."""

from __future__ import annotations

from ..errors import InputError
from ..runtime import FULL_PYTHON, keeps_order
from .cells import Categorical
from .sequences import pick, recognised, require_length, require_paired
from .tables import Table, is_record, is_single

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .cells import Cells


class NamedTable(Table):
    """A table whose columns have names: the keys of a mapping, as text."""

    names: list[str]

    def __init__(self, mapping: Any) -> None:
        self._all_keys = list(mapping.keys())
        names = [str(key) for key in self._all_keys]
        self._keys = dict(zip(names, self._all_keys))
        self.is_ordered = keeps_order(mapping) or len(names) < 2
        self.names = names if self.is_ordered else sorted(names)
        self.width = len(names)

    def _require_columns(self, wanted: list[str]) -> None:
        has_repeats = len(self._keys) < self.width
        for name in wanted:
            if name not in self._keys:
                raise InputError(f"X has no column '{name}'; it has {self.names}")
            if has_repeats and self.names.count(name) > 1:
                raise InputError(f"X has more than one column named '{name}'; rename them")
        wants_only_some = 0 < len(wanted) < self.width
        if wants_only_some and not any(isinstance(key, str) for key in self._all_keys):
            raise InputError(
                f"X has the columns {self._all_keys}, but the model has {wanted}. Labels that are"
                + " not text are no names to choose columns by, so give just the model's"
            )


class TableOfColumns(NamedTable):
    """A dict of columns, or a frame. A column is converted only once, and only if it is wanted."""

    def __init__(self, mapping: Any) -> None:
        super().__init__(mapping)
        self._mapping = mapping
        self._fetched: dict[str, Cells] = {}
        self._singles: set[str] = set()  # of those fetched
        self._categoricals: dict[str, Categorical] = {}

    def count_rows(self, wanted: list[str]) -> int:
        self._require_columns(wanted)
        if not wanted:
            known: int = getattr(self._mapping, "known_rows", 0)
            if known or not self.names:
                return known
            return len(self._column(str(self._all_keys[0])))
        count = len(self._column(wanted[0]))
        for name in wanted:
            require_length(self._column(name), f"X column '{name}'", count, "the first column")
        if isinstance(self._mapping, dict):
            require_paired([("X", {name: self._mapping[self._keys[name]] for name in wanted})])
        return count

    def columns(self, wanted: list[str], places: Sequence[int]) -> list[Cells]:
        return [pick(self._column(name), places) for name in wanted]

    def categorical(self, name: str) -> Categorical | None:
        self._column(name)
        return self._categoricals.get(name)

    def single_columns(self, wanted: list[str]) -> list[int]:
        return [j for j, name in enumerate(wanted) if name in self._singles]

    def _column(self, name: str) -> Cells:
        if name not in self._fetched:
            given = self._mapping[self._keys[name]]
            if is_single(given):
                self._singles.add(name)
            column = recognised(given, f"X column '{name}'")
            if hasattr(column, "keys"):
                raise InputError(f"X column '{name}' must be a sequence, such as a list")
            if isinstance(column, Categorical):
                self._categoricals[name] = column
                column = column.cells
            self._fetched[name] = column
        return self._fetched[name]


class TableOfRecords(NamedTable):
    """A sequence of records: rows that know the names of their cells, as a dict does."""

    def __init__(self, records: Cells) -> None:
        first = _as_dict(records[0])
        if FULL_PYTHON and type(records[0]) is dict and len(records) > 1:
            # The first may lack a key that later ones have. Then its names are all that any has.
            dicts = records if set(map(type, records)) == {dict} else ()
            if dicts and max(map(len, dicts)) > len(first):
                first = {key: None for record in dicts for key in record}
        super().__init__(first)
        self._records = records
        self._must_be_even = False

    def count_rows(self, wanted: list[str]) -> int:
        self._require_columns(wanted)
        return len(self._records)

    def require_even_rows(self) -> None:
        self._must_be_even = True  # `columns` sees to it, so that the records are read only once

    def columns(self, wanted: list[str], places: Sequence[int]) -> list[Cells]:
        records = pick(self._records, places)
        if set(map(type, records)) != {dict}:
            records = list(map(_as_dict, records))
        keys = [self._keys[name] for name in wanted]
        if not self._must_be_even and all(records):  # a key that a record lacks is a gap
            return [[record.get(key) for record in records] for key in keys]
        if set(map(len, records)) == {self.width}:
            try:
                return [[record[key] for record in records] for key in keys]
            except LookupError:
                pass
        i = [self._has_keys(record, keys) for record in records].index(False)
        expected = self.names if self._must_be_even else wanted
        raise InputError(f"X row {places[i]} has the columns {list(records[i])}, not {expected}")

    def _has_keys(self, record: dict[object, object], keys: Cells) -> bool:
        if self._must_be_even and len(record) != self.width:
            return False
        return all(key in record for key in keys)


def _as_dict(row: object) -> dict[object, object]:
    """Return a record as a dict, which is empty for a row that has no names."""
    if type(row) is dict:
        return row
    if isinstance(row, dict) and not FULL_PYTHON:  # a copy of an OrderedDict would lose its order
        return row
    if not is_record(row):
        return {}
    is_database_row = type(row).__name__ == "Row"  # whose keys may not be as a mapping's are
    mapping: Any = row if hasattr(row, "keys") and not is_database_row else recognised(row, "a row")
    return {key: mapping[key] for key in mapping.keys()}
