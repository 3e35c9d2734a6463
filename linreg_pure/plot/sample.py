"""The pictures of a stream's fit, drawn from a sample so that memory stays flat."""

from __future__ import annotations

import random
from itertools import repeat
from typing import Any

from ..files.dataset import Part
from ..model import LinearRegression
from . import Figure, cost, fit, residuals

MOST_ROWS = 20_000


class Sample:
    """All the rows of a stream, or a uniform sample if they are many (Vitter's algorithm R)."""

    def add(self, part: Part, done: int) -> None:
        """Offer more rows, `done` having come before. The stream may start again."""
        X, y, weights, _, _ = part
        if not done:
            self._rows: list[tuple[Any, ...]] = []
            self._names = list(X)
            self._seen, self._random = 0, random.Random(0).random
        for i, row in enumerate(zip(y or repeat(None), weights or repeat(None), *X.values())):
            if weights and not weights[i]:
                continue
            self._seen += 1
            if self._seen <= MOST_ROWS:
                self._rows.append(row)
            elif (place := int(self._random() * self._seen)) < MOST_ROWS:
                self._rows[place] = row

    def figures(self, model: LinearRegression, target: str, level: float) -> list[Figure]:
        """Return the pictures of the fit, of its residuals and of any descent."""
        columns = list(map(list, zip(*self._rows)))
        y, w = (None if column[0] is None else column for column in columns[:2])
        X = dict(zip(self._names, columns[2:]))
        figures = [
            fit(model, X, y, level=level, target=target),
            residuals(model, X, y, w, target=target),
        ]
        if self._seen > MOST_ROWS:
            for figure in figures:
                figure.title += f" (a sample of {MOST_ROWS:,} rows)"
        if model.n_iter_:
            figures.append(cost(model))
        return figures
