"""A sheet as training data: its complete rows, and an account of the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ..errors import NotEnoughDataError
from ..inputs import Block, Table
from .columns import Columns
from .sheet import Sheet

# Every row that is left out is counted, but only so many line numbers are kept, and shown.
LINES_KEPT, LINES_SHOWN = 1000, 30

Part = tuple[dict[str, list[float]], list[float], "list[float] | None"]


class Target(list[float]):
    """A list that knows its column's name, so that a plot can label its axis."""

    name = "y"


class Dataset:
    """X, y and the weights from a sheet, as a `Source` that streams in flat memory."""

    rows: int | None = None

    def __init__(
        self,
        sheet: Sheet,
        target: str,
        features: Sequence[str] | None,
        weights: str | None,
        decimal: str | None,
    ) -> None:
        self.target = sheet.names[sheet.index(target)]
        if not any(cell.strip() for row in sheet.first.rows for cell in row):
            raise NotEnoughDataError("the file has no rows below its header")
        self._weighted = weights is not None
        others = [target] if weights is None else [target, weights]
        self.columns = Columns(sheet, features, others, decimal)
        self.names: list[str] | None = self.columns.names
        self.width, self.rereadable = len(self.columns.names), sheet.rereadable
        self.n_skipped = 0
        self.skipped_lines: list[int] = []
        # Each is shown every part that is read, with the number of complete rows before it.
        self.observers: list[Callable[[Part, int], None]] = []

    def parts(self) -> Iterator[Part]:
        """Yield the complete rows as X, y and weights, a chunk at a time."""
        self.n_skipped, self.skipped_lines, done = 0, [], 0
        for chunk, columns, gaps in self.columns.chunks():
            if self._weighted and min(columns[-1]) < 0:
                row, j = columns[-1].index(min(columns[-1])), self.columns.places[-1]
                raise self.columns.error(chunk, row, j, "is negative, which a weight cannot be")
            if gaps:
                lines = [chunk.lines[i] for i in sorted(gaps) if "".join(chunk.rows[i]).strip()]
                self.n_skipped += len(lines)
                self.skipped_lines += lines[: LINES_KEPT - len(self.skipped_lines)]
                for i in sorted(gaps, reverse=True):
                    for column in columns:
                        del column[i]
            X, y = dict(zip(self.columns.names, columns)), columns[self.width]
            part = X, y, columns[-1] if self._weighted else None
            for observe in self.observers:
                observe(part, done)
            done += len(y)
            yield part
        if not done:
            raise NotEnoughDataError("every row has a gap in a column that is used")

    def blocks(self) -> Iterator[Block]:
        """Yield the same rows for the kernels."""
        for part in self.parts():
            yield from Table(*part).blocks()

    def read(self) -> Part:
        """Return all the complete rows at once."""
        X: dict[str, list[float]] = {name: [] for name in self.columns.names}
        y, weights = Target(), []
        y.name = self.target
        for more_X, more_y, more_weights in self.parts():
            for name, column in X.items():
                column += more_X[name]
            y += more_y
            weights += more_weights or []
        return X, y, weights or None

    def notes(self) -> list[str]:
        """Return a sentence for the rows, and one for the columns, that were left out."""
        notes = []
        if self.n_skipped:
            lines = ", ".join(map(str, self.skipped_lines[:LINES_SHOWN]))
            if self.n_skipped > LINES_SHOWN:
                lines += f" and {self.n_skipped - LINES_SHOWN} more"
            rows = "row with a gap: line" if self.n_skipped == 1 else "rows with gaps: lines"
            notes.append(f"Left out {self.n_skipped} {rows} {lines}")
        if self.columns.left_out:
            notes.append("Left out, as not numeric features: " + ", ".join(self.columns.left_out))
        return notes
