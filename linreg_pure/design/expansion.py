"""New rows as the columns of a formula's design, with a 0 or 1 for each level."""

from __future__ import annotations

from ..data.features import Block
from ..errors import InputError
from ..runtime import BLOCK_ROWS
from .levels import listed
from .tables import table_rows, warn_of_gaps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .coding import Coded


class Expanded:
    """It serves as `Features` does, for the rows that have no gap. Those are the `kept` ones."""

    def __init__(self, design: Coded, X: Any, exact: bool) -> None:
        rows = table_rows(X, design.formula.columns, exact)
        self._design, self.rows = design, len(rows.labels)
        self.all_rows = self.rows + len(rows.gaps)
        self.kept = rows.labels if rows.gaps else None
        self._numerics, categories = design.encoding.read(rows) if self.rows else ([], [])
        self._places = []  # for each category, the column in which each row has its 1
        for c, levels in enumerate(categories):
            places = {level: j for j, (owner, level) in enumerate(design.cells) if owner == c}
            self._places.append(list(map(places.get, levels)))
            if None in self._places[c]:
                i, factor = self._places[c].index(None), design.categories[c]
                raise InputError(
                    f"{rows.where(i)}: {factor.label()} is {repr(levels[i])[:60]}, which the fit"
                    + f" never saw; {listed(factor, design.levels[c])}"
                )
        warn_of_gaps(rows.gaps, "Predicted nan for")

    def blocks(self) -> Iterator[Block]:
        """Yield the rows a block at a time."""
        for start in range(0, self.rows, BLOCK_ROWS):
            end = min(start + BLOCK_ROWS, self.rows)
            cells = [[0] * (end - start) for _ in self._design.cells]
            for places in self._places:
                for i, j in enumerate(places[start:end]):
                    cells[j or 0][i] = 1
            # Of a column's sum, only the type matters here.
            numerics = [(_part(column, start, end), total) for column, total in self._numerics]
            yield Block(numerics + [(column, 0) for column in cells] or [([0] * (end - start), 0)])

    def spread(self, values: list[Any], filler: Any) -> list[Any]:
        """Return the kept rows' values, with the filler in the places of the others."""
        result = [filler] * self.all_rows
        for i, value in zip(self.kept or (), values):
            result[i] = value
        return result


def _part(column: Any, start: int, end: int) -> Any:
    return type(column)(column[start:end])  # so that `Rationals` stay so
