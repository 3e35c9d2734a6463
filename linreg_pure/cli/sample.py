"""The pictures of a file's fit, drawn from a sample of its rows so that memory stays flat."""

from __future__ import annotations

import random
from itertools import repeat

from ..data.cell_types import DATES
from ..files.dataset import Dataset
from ..fitting import Fit
from ..fitting.descent import cost_history
from ..observations import RawRows
from ..observations.in_memory import MemoryObservations
from ..plot import Figure, cost
from ..plot.fitted import FittedRows

# More points than this take long to draw, and make no clearer a picture.
MOST_ROWS = 20_000


class Sample:
    """All the rows of a stream, or a uniform sample if they are many (Vitter's algorithm R)."""

    def __init__(self) -> None:
        self._start([])

    def _start(self, names: list[str]) -> None:
        self._names = names
        self._rows: list[tuple[object, ...]] = []  # each one's y, its weight, and its features
        self._seen = 0
        self._generator = random.Random(0)

    def add(self, rows: RawRows, rows_before: int) -> None:
        """Offer more rows. If none came before, the stream has started again."""
        if rows_before == 0:
            self._start(rows.names)
        nothing = repeat(None, len(rows.labels))
        y = repeat(None) if rows.y is None else rows.y
        weights = nothing if rows.weights is None else rows.weights
        for row in zip(y, weights, *rows.features):
            self._seen += 1
            if self._seen <= MOST_ROWS:
                self._rows.append(row)
                continue
            place = int(self._generator.random() * self._seen)
            if place < MOST_ROWS:
                self._rows[place] = row

    def add_rows_ahead(self, fit: Fit, data: Dataset) -> None:
        """Add the rows that have a date but no y, through which a forecast's line runs on."""
        if fit.design.response and set(fit.design.column_types.values()).intersection(DATES):
            weight = None if self._rows[0][1] is None else 1
            self._rows += [(None, weight, *row) for row in data.rows_with_gaps(self._names)]

    def figures(
        self, fit: Fit, target: str, level: float, x: str | None, by: str | None
    ) -> list[Figure]:
        """Return the pictures of the fit, of its residuals and of any descent."""
        y, weights, *features = zip(*self._rows)
        observations = MemoryObservations(
            dict(zip(self._names, features)),
            None if y[0] is None else y,
            None if weights[0] is None else weights,
            exact=fit.options.exact,
        )
        rows = FittedRows(fit, observations, target)
        figures = [rows.fit_figure(level, "confidence", x, by), rows.residual_figure()]
        if self._seen > MOST_ROWS:
            for figure in figures:
                figure.title += f" (a sample of {MOST_ROWS:,} rows)"
        if fit.outcome().cost_history:
            figures.append(cost(cost_history(fit)))
        return figures
