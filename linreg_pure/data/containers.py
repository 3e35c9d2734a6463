"""Recognising every container other than a list, a tuple, a range and a dict; or refusing it.

Each library's are known by their type, since what they have in common behaves differently.
"""

from __future__ import annotations

from ..errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Iterating over these gives something other than their values, or gives them in no set order.
UNORDERED = (str, bytes, bytearray, set, frozenset)


class Frame:
    """A table whose columns are fetched by place, and only if they are wanted."""

    def __init__(self, labels: Any, column: Callable[[int], Any], rows: int = 0) -> None:
        self._labels, self._column = list(labels), column
        self.known_rows = rows  # without fetching a column, which may be slow

    def keys(self) -> list[Any]:
        """Return the columns' labels."""
        return self._labels

    def __getitem__(self, label: Any) -> Any:
        return self._column(self._labels.index(label))


class Categories(list):  # type: ignore[type-arg]  # MicroPython cannot subscript `list`
    """A column that its library marks as categorical, with the order of its `levels`."""

    levels: list[Any]


def converted(values: Any, name: str) -> Any:
    """Return a list, a plain numpy array of numbers, `Categories`, or a table with `keys`."""
    kind = type(values)
    if isinstance(values, tuple) and hasattr(values, "_fields"):  # a namedtuple
        return Frame(values._fields, values.__getitem__)
    libraries = [str(base.__module__).split(".")[0] for base in getattr(kind, "__mro__", ())]
    for library, convert in LIBRARIES.items():
        if library in libraries:
            values = convert(values, name)
            break
    else:
        if isinstance(values, (Frame, Categories, list, tuple)):
            return values
        if hasattr(values, "keys") and not hasattr(values, "shape"):
            return values
        if hasattr(values, "toarray"):
            raise InputError(f"{name} is sparse; make it dense with .toarray()")
        if hasattr(values, "tolist"):  # a Matrix, an array.array, a memoryview, a tensor
            values = values.tolist()
        elif hasattr(values, "shape") or hasattr(values, "columns"):
            values = None  # some library's table, which may iterate over anything
        elif not isinstance(values, UNORDERED) and kind.__name__ not in ("dict_keys", "dict_items"):
            values = _items(values)
    if not (isinstance(values, (list, Frame)) or hasattr(values, "flat")):
        raise InputError(f"{name} must be a sequence, such as a list; its type is {kind.__name__}")
    return values


def _items(values: Any) -> list[Any] | None:
    try:
        items = iter(values)
    except TypeError:
        return None
    return list(items)


def _numpy(array: Any, name: str) -> Any:
    names = getattr(getattr(array, "dtype", None), "names", None)
    if names and array.ndim <= 1:  # records, or one of them
        return Frame(names, lambda j: array[names[j]])
    if not getattr(array, "ndim", 0) or names:
        return None if hasattr(array, "dtype") else _items(array)
    if array.ndim > 2:
        raise InputError(f"{name} has {array.ndim} dimensions, but at most 2 are allowed")
    if array.dtype.kind == "M":
        return _days_if_midnight(array.astype("datetime64[us]").tolist())
    if array.dtype.kind == "m":
        return array.astype("timedelta64[us]").tolist()
    return array.tolist() if hasattr(array, "mask") else array.__array__()  # not an np.matrix


def _pandas(values: Any, name: str) -> Any:
    if hasattr(values, "itertuples"):
        labels = values.columns.tolist()
        return Frame(labels, lambda j: values[labels[j]], len(values))
    if not hasattr(values, "tolist"):
        return None
    dtype = values.dtype
    if hasattr(dtype, "categories"):
        return _categories(values.tolist(), dtype.categories.tolist())
    is_nullable_or_sparse = hasattr(dtype, "na_value") or hasattr(dtype, "subtype")
    if dtype.kind in "biuf" and not is_nullable_or_sparse:
        return values.to_numpy()
    if dtype.name.startswith("period"):
        values = values.to_timestamp() if hasattr(values, "freq") else values.dt.to_timestamp()
    return _days_if_midnight(values.tolist()) if values.dtype.kind == "M" else values.tolist()


def _polars(values: Any, name: str) -> Any:
    if hasattr(values, "collect"):
        raise InputError(f"{name} is lazy; call .collect() on it first")
    if hasattr(values, "get_columns"):
        return Frame(values.columns, values.to_series)
    if not hasattr(values, "to_list"):
        return None
    if type(values.dtype).__name__ == "Enum":
        return _categories(values.to_list(), values.dtype.categories.to_list())
    return _days_if_midnight(values.to_list())


def _pyarrow(values: Any, name: str) -> Any:
    if hasattr(values, "column_names"):
        return Frame(values.column_names, values.column)
    if not hasattr(values, "to_pylist"):
        return None
    if hasattr(values.type, "index_type"):  # a dictionary array
        first = values.chunks[:1] if hasattr(values, "chunks") else [values]
        order = [level for chunk in first for level in chunk.dictionary.to_pylist()]
        return _categories(values.to_pylist(), order if values.type.ordered else [])
    return _days_if_midnight(values.to_pylist())


LIBRARIES = {"numpy": _numpy, "pandas": _pandas, "polars": _polars, "pyarrow": _pyarrow}


def _categories(cells: list[Any], levels: list[Any]) -> Categories:
    if any(not isinstance(x, (str, int, float)) and not hasattr(x, "isoformat") for x in levels):
        cells = [str(cell) if cell in levels else None for cell in cells]  # such as intervals
        levels = list(map(str, levels))
    column = Categories(cells)
    column.levels = levels
    return column


def _days_if_midnight(cells: list[Any]) -> list[Any]:
    """Return timestamps as dates if none has a time of day, since that is how frames hold dates."""
    for cell in cells:
        if cell is not None and cell == cell:
            if not hasattr(cell, "timetz") or cell.tzinfo or str(cell.time()) != "00:00:00":
                return cells
    return [cell.date() if cell is not None and cell == cell else None for cell in cells]


def require_aligned(given: list[tuple[str, Any]]) -> None:
    """Refuse pandas objects whose labels say that their rows, paired by position, do not match."""
    indexed = [(name, each.index) for name, each in given if hasattr(each, "iloc")]
    for name, index in indexed[1:]:
        first_name, first = indexed[0]
        if len(index) != len(first) or index.equals(first):
            continue
        a, b = set(first), set(index)
        # An index that only counts from 0 says nothing, unless the other is a shuffle of it.
        counts = any(list(each) == list(range(len(each))) for each in (first, index))
        if a == b or a & b and not counts:
            raise InputError(
                f"the pandas indexes of {first_name} and {name} are in different orders. Match them"
                + " by label with .loc[...], or by position with .to_numpy()"
            )
