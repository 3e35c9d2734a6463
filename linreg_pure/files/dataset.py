"""A sheet as training data: its complete rows, and an account of the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ..data.features import Block
from ..data.samples import Samples, Source
from ..errors import NotEnoughDataError
from .columns import Columns
from .sheet import Sheet
from .skipped import Skipped, Totals

Part = tuple[dict[str, list[float]], list[float], "list[float] | None"]


class Target(list[float]):
    """A list that knows its column's name, so that a plot can label its axis."""

    name = "y"


class Dataset(Source):
    """X, y and the weights from a sheet, streamed in flat memory."""

    def __init__(
        self,
        sheet: Sheet,
        target: str,
        features: Sequence[str] | None,
        weights: str | None,
        decimal: str | None,
        exact: bool = False,
    ) -> None:
        self.target = sheet.names[sheet.index(target)]
        if not any(cell.strip() for row in sheet.first.rows for cell in row):
            raise NotEnoughDataError("the file has no rows below its header")
        self.weighted = weights is not None
        others = [target] if weights is None else [target, weights]
        self.columns = Columns(sheet, features, others, decimal, exact)
        self._exact = exact
        self.names = self.columns.names
        self.width, self.rereadable = len(self.columns.names), sheet.rereadable
        self.with_gaps = self.of_totals = self.weightless = Skipped()
        # Each is shown every part that is read, with the number of complete rows before it.
        self.observers: list[Callable[[Part, int], None]] = []

    def parts(self) -> Iterator[Part]:
        """Yield the complete rows as X, y and weights, a chunk at a time."""
        self.with_gaps, self.of_totals, self.weightless = Skipped(), Skipped(), Skipped()
        done = 0
        unused = [j for j in range(len(self.columns.sheet.names)) if j not in self.columns.places]
        totals = Totals(unused)
        for chunk, columns, gaps in self.columns.chunks():
            if self.weighted and min(columns[-1]) < 0:
                row, j = columns[-1].index(min(columns[-1])), self.columns.places[-1]
                raise self.columns.error(chunk, row, j, "is negative, which a weight cannot be")
            sums = totals.find(chunk, columns[self.width], gaps)
            self.with_gaps.add(chunk, gaps - sums)
            self.of_totals.add(chunk, sums)
            if self.weighted and not all(columns[-1]):
                zeros = {i for i, weight in enumerate(columns[-1]) if not weight}
                self.weightless.add(chunk, zeros - gaps - sums)
            for i in sorted(gaps | sums, reverse=True):
                for column in columns:
                    del column[i]
            X, y = dict(zip(self.columns.names, columns)), columns[self.width]
            part = X, y, columns[-1] if self.weighted else None
            for observe in self.observers:
                observe(part, done)
            done += len(y)
            yield part
        totals.finish()
        if not done:
            names = ", ".join(repr(self.columns.sheet.names[j]) for j in self.columns.with_gaps)
            raise NotEnoughDataError(f"every row has a gap; the columns with gaps are {names}")

    def blocks(self) -> Iterator[Block]:
        """Yield the same rows for the kernels."""
        for part in self.parts():
            yield from Samples(*part, None, self._exact).blocks()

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
        """Return sentences that name the rows and the columns that were left out."""
        notes = self.with_gaps.notes("with a gap") + self.of_totals.notes("of totals")
        notes += self.weightless.notes("of zero weight")
        if self.columns.left_out:
            notes.append("Left out, as not numeric features: " + ", ".join(self.columns.left_out))
        return notes
