"""Gaps: finding the rows that a formula leaves out, and refusing a gap in a weight or a group."""

from __future__ import annotations

from ..data.cell_types import CleanColumn, TypedRows
from ..errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.cells import Cells, NumberColumn
    from ..expressions import Expression
    from . import Observations, RawRows


class CleanChunk:
    """A chunk whose features have been cleaned, parted into its `complete` rows and its `gaps`.

    The gaps are labels. In rows that are to be fitted, a gap in y or in the weights counts too.
    """

    def __init__(self, chunk: RawRows, observations: Observations) -> None:
        self._noun = observations.noun
        self._types: dict[str, str] = {}
        places: set[int] = set()
        for j, name in enumerate(chunk.names):
            column = CleanColumn(chunk.features[j])
            chunk.features[j] = column.cells
            places.update(column.gaps)
            if column.known_type is not None:
                self._types[name] = column.known_type
        if not observations.to_predict:
            for cells in _y_and_weights(chunk, observations.weights_expression):
                places.update(CleanColumn(cells).gaps)

        self.gaps = [chunk.labels[i] for i in sorted(places)]
        self.complete = chunk
        if places:
            self.complete = chunk.take([i for i in range(len(chunk.labels)) if i not in places])

    def typed(self, rows: RawRows) -> TypedRows:
        """Return the features of some of the complete rows."""
        return TypedRows(dict(zip(rows.names, rows.features)), rows.labels, self._noun, self._types)


def _y_and_weights(chunk: RawRows, weights: Expression | None) -> list[Cells]:
    columns = [cells for cells in (chunk.y, chunk.weights) if cells is not None]
    if weights is not None:
        columns += [chunk.named[name] for name in weights.columns()]
    return columns


def evaluate_weights(
    expression: Expression, chunk: RawRows, observations: Observations
) -> NumberColumn:
    """Return the value of named weights in each row."""
    from ..expressions.evaluate import Calculator

    purpose = f"weight, {observations.weights_name}"
    columns = {}
    for name in expression.columns():
        columns[name] = _filled(chunk.named[name], purpose, chunk, observations.noun)
    rows = TypedRows(columns, chunk.labels, observations.noun)
    return Calculator(rows, {}, observations.exact).numbers(expression)


def checked_groups(chunk: RawRows, observations: Observations) -> list[Cells]:
    """Return each column of groups."""
    columns = [_filled(cells, "group", chunk, observations.noun) for cells in chunk.groups]
    for name in observations.groups_names:
        columns.append(_filled(chunk.named[name], f"group, {name}", chunk, observations.noun))
    return columns


def _filled(cells: Cells, purpose: str, chunk: RawRows, noun: str) -> Cells:
    """Return a column of the chunk, cleaned, or refuse one that has a gap."""
    column = CleanColumn(cells)
    if column.gaps:
        label = chunk.labels[column.gaps[0]]
        raise InputError(f"{noun} {label} has a gap in place of its {purpose}")
    return column.cells
