"""Recognising every container other than a list, a tuple, a range and a dict; or refusing it.

Each library's containers are known by their type. Going by their methods would not do, since
methods of the same name behave differently from one library to the next.
"""

from __future__ import annotations

from ..errors import InputError
from .cells import Categorical

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .cells import Cells

# Iterating over these gives something other than their values, or gives them in no set order.
NOT_SEQUENCES = (str, bytes, bytearray, set, frozenset)


class Frame:
    """A library's table, seen as a dict whose columns are fetched only if they are wanted."""

    def __init__(self, labels: Cells, column_at: Callable[[int], object], rows: int = 0) -> None:
        self._labels = list(labels)
        self._column_at = column_at
        self.known_rows = rows  # their number, if it can be had without fetching a column

    def keys(self) -> Cells:
        """Return the columns' labels."""
        return self._labels

    def __getitem__(self, label: object) -> object:
        return self._column_at(self._labels.index(label))


def converted(values: object, name: str) -> object:
    """Return a list, a tuple, a plain numpy array, a `Categorical`, or a table with `keys`."""
    if hasattr(values, "_fields") and hasattr(values, "__getitem__"):  # such as a namedtuple
        return Frame(values._fields, values.__getitem__)
    if getattr(values, "is_categorical", False) is True and isinstance(values, list):
        return Categorical(values, [])
    kind = type(values)
    libraries = [str(base.__module__).split(".")[0] for base in getattr(kind, "__mro__", ())]
    converters = [convert for library, convert in CONVERTERS.items() if library in libraries]
    convert = converters[0] if converters else _from_unknown_library
    result = convert(values, name)
    if result is None:
        raise InputError(f"{name} must be a sequence, such as a list; its type is {kind.__name__}")
    return result


# Each converter returns None for an object that is no sequence and no table.


def _from_unknown_library(values: Any, name: str) -> object:
    if isinstance(values, (Frame, Categorical, list, tuple)):
        return values
    if hasattr(values, "fetchall"):
        return _from_cursor(values, name)
    if hasattr(values, "keys") and not hasattr(values, "shape"):  # a mapping
        return values
    if hasattr(values, "toarray"):
        raise InputError(f"{name} is sparse; make it dense with .toarray()")
    if hasattr(values, "tolist"):  # a Matrix, an array.array, a memoryview, a tensor
        items = values.tolist()
        return items if isinstance(items, list) else None
    if hasattr(values, "shape") or hasattr(values, "columns"):
        return None  # some library's table, which may iterate over anything
    if isinstance(values, NOT_SEQUENCES) or type(values).__name__ in ("dict_keys", "dict_items"):
        return None
    return _items_of(values)


def _from_cursor(cursor: Any, name: str) -> Frame:
    """Return the rest of a database query's rows, which fetching uses up."""
    if hasattr(cursor, "keys"):  # SQLAlchemy's result
        labels = list(cursor.keys())
    elif cursor.description:
        labels = [column[0] for column in cursor.description]
    else:
        raise InputError(f"{name} is a cursor that has run no query")
    rows = cursor.fetchall()
    from collections.abc import Mapping  # which a board, having no databases, never reaches

    if rows and isinstance(rows[0], Mapping):
        return Frame(labels, lambda j: [row[labels[j]] for row in rows], len(rows))
    return Frame(labels, lambda j: [row[j] for row in rows], len(rows))


def _from_sqlite(values: Any, name: str) -> object:
    if hasattr(values, "keys"):  # a Row, whose own lookup by name ignores letter case
        return Frame(values.keys(), values.__getitem__)
    return _from_unknown_library(values, name)


def _items_of(values: Any) -> Cells | None:
    try:
        items = iter(values)
    except TypeError:
        return None
    return list(items)


def _from_numpy(array: Any, name: str) -> object:
    if not hasattr(array, "dtype"):  # such as the iterator `array.flat`
        return _items_of(array)
    fields = array.dtype.names
    if fields and array.ndim <= 1:  # records, or one record
        return Frame(fields, lambda j: array[fields[j]])
    if fields or array.ndim == 0:
        return None
    if array.ndim > 2:
        raise InputError(f"{name} has {array.ndim} dimensions, but at most 2 are allowed")
    if array.dtype.kind == "M":
        return _dates_if_midnight(array.astype("datetime64[us]").tolist())
    if array.dtype.kind == "m":
        return array.astype("timedelta64[us]").tolist()
    if hasattr(array, "mask"):
        return array.tolist()  # which has None for each masked cell
    return array.__array__()  # which turns an np.matrix into a plain array


def _from_pandas(values: Any, name: str) -> object:
    if hasattr(values, "itertuples"):  # a DataFrame
        labels = values.columns.tolist()
        return Frame(labels, lambda j: values[labels[j]], len(values))
    if not hasattr(values, "tolist"):
        return None
    dtype = values.dtype
    if hasattr(dtype, "categories"):
        return _categorical(values.tolist(), dtype.categories.tolist())
    if hasattr(dtype, "pyarrow_dtype"):
        return _from_pyarrow(values.array.__arrow_array__(), name)
    is_nullable_or_sparse = hasattr(dtype, "na_value") or hasattr(dtype, "subtype")
    if dtype.kind in "biuf" and not is_nullable_or_sparse:  # bools, ints or floats
        return values.to_numpy()
    if dtype.name.startswith("period"):
        periods = values if hasattr(values, "freq") else values.dt  # an Index, or else a Series
        values = periods.to_timestamp()
    if values.dtype.kind == "M":
        return _dates_if_midnight(values.tolist())
    return values.tolist()


def _from_polars(values: Any, name: str) -> object:
    if hasattr(values, "collect"):
        raise InputError(f"{name} is lazy; call .collect() on it first")
    if hasattr(values, "get_columns"):  # a DataFrame
        return Frame(values.columns, values.to_series, len(values))
    if not hasattr(values, "to_list"):
        return None
    if type(values.dtype).__name__ == "Enum":
        return _categorical(values.to_list(), values.dtype.categories.to_list())
    return _dates_if_midnight(values.to_list())


def _from_pyarrow(values: Any, name: str) -> object:
    if hasattr(values, "column_names"):  # a Table
        return Frame(values.column_names, values.column, len(values))
    if not hasattr(values, "to_pylist"):
        return None
    if not hasattr(values.type, "index_type"):
        return _dates_if_midnight(values.to_pylist())
    # This is a dictionary array, whose levels have an order only if it says so.
    pieces = values.chunks if hasattr(values, "chunks") else [values]
    levels = pieces[0].dictionary.to_pylist() if pieces and values.type.ordered else []
    return _categorical(values.to_pylist(), levels)


CONVERTERS = {
    "numpy": _from_numpy,
    "pandas": _from_pandas,
    "polars": _from_polars,
    "pyarrow": _from_pyarrow,
    "sqlite3": _from_sqlite,
}


def _categorical(cells: Cells, levels: Cells) -> Categorical:
    """Return the column, as text if its levels are not text, numbers or dates: intervals, say."""
    if all(isinstance(x, (str, int, float)) or hasattr(x, "isoformat") for x in levels):
        return Categorical(cells, levels)
    texts = [str(cell) if cell in levels else None for cell in cells]
    return Categorical(texts, list(map(str, levels)))


def _dates_if_midnight(cells: Cells) -> Cells:
    """Return timestamps as dates if none has a time of day, since that is how frames hold dates."""
    if all(_is_midnight(cell) for cell in cells if _is_present(cell)):
        return [cell.date() if _is_present(cell) else None for cell in cells]
    return cells


def _is_present(cell: object) -> bool:
    return cell is not None and cell == cell  # a NaN or a NaT differs from itself


def _is_midnight(cell: Any) -> bool:
    return hasattr(cell, "timetz") and not cell.tzinfo and str(cell.time()) == "00:00:00"


def require_aligned(labelled: list[tuple[str, Any]]) -> None:
    """Refuse pandas objects, each after its name, whose indexes say that their rows do not match.

    Rows are paired by position. That is a mistake if the same labels come in another order.
    """
    first_name, first = labelled[0][0], labelled[0][1].index
    for name, values in labelled[1:]:
        index = values.index
        if len(index) != len(first) or index.equals(first):
            continue
        # An index that only counts from 0 says nothing, unless the other is a shuffle of it.
        counting = list(range(len(first)))
        one_only_counts = list(first) == counting or list(index) == counting
        is_shuffle = set(first) == set(index)
        overlaps = not set(first).isdisjoint(index)
        if is_shuffle or (overlaps and not one_only_counts):
            raise InputError(
                f"the pandas indexes of {first_name} and {name} are in different orders. Match them"
                + " by label with .loc[...], or by position with .to_numpy()"
            )
