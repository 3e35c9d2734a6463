"""The forms that `groups` may take: one column or two, given or named. This needs full Python."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..data import as_table
from ..data.cells import Categorical
from ..data.sequences import as_sequence, recognised, require_length
from ..errors import InputError

if TYPE_CHECKING:
    from ..data.cells import Cells


def group_names(groups: object, row_count: int, columns: list[str]) -> list[str]:
    """Return the columns of X that `groups` names, or none if it holds the groups themselves."""
    if isinstance(groups, str):
        return [groups]
    if not isinstance(groups, (list, tuple)) or not 0 < len(groups) < max(row_count, 3):
        return []
    is_text = all(isinstance(each, str) for each in groups)
    if is_text and (set(groups) <= set(columns) or len(groups) <= 2 < row_count):
        require_one_or_two(len(groups))
        return list(dict.fromkeys(groups))
    return []


def group_columns(groups: Any, row_count: int) -> list[Cells]:
    """Return one column, or those of a table or of a pair. A tuple in a column is one label."""
    values = recognised(groups, "groups")
    if not isinstance(values, Categorical) and _is_table(values):
        table = as_table(groups, "groups")
        require_one_or_two(table.width)
        names = table.names or []
        columns = table.columns(names, range(table.count_rows(names)))
    elif isinstance(groups, (list, tuple)) and len(groups) == 2 and row_count != 2:
        is_pair = all(hasattr(each, "__len__") and len(each) == row_count for each in groups)
        columns = list(map(plain_column, groups if is_pair else [groups]))
    else:
        columns = [plain_column(groups)]
    for column in columns:
        require_length(column, "groups", row_count, "X")
    return columns


def _is_table(values: Any) -> bool:
    if hasattr(values, "keys") or getattr(values, "ndim", 1) == 2:
        return True
    return isinstance(values, list) and len(values) > 2 and isinstance(values[0], list)


def plain_column(values: object, name: str = "groups") -> Cells:
    """Return the cells of a sequence or of a categorical column."""
    column = recognised(values, name)
    return as_sequence(column.cells if isinstance(column, Categorical) else column, name)


def require_one_or_two(count: int) -> None:
    """Refuse any other number of columns of groups."""
    if count not in (1, 2):
        raise InputError(f"groups has {count} columns; errors may be clustered by one or by two")
