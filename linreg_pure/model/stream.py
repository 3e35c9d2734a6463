"""Holding a model's `Fit` while rows are added to it, one by one and from any thread.

Exact sums are the same however the rows are chunked, and a block costs little more to sum than one
row. So single rows wait here, until there is a block of them or the fit is read. A board, which has
no heap to spare, does without this.
"""

from __future__ import annotations

from _thread import RLock

from ..data.samples import Samples
from ..fitting import Fit
from ..moments.exact import exact_moments
from ..runtime import BLOCK_ROWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..fitting.options import Options

# Held while a model's sums change, so that no thread's rows are lost.
ADDING = RLock()
PLAIN = {float, int}


class Stream:
    """A base of `LinearRegression`."""

    _fit: Fit | None = None
    _waiting: Any = ()  # rows, each followed by its y and its weight

    @property
    def _state(self) -> Fit | None:
        if self._waiting:
            with ADDING:
                self._add_waiting()
        return self._fit

    @_state.setter
    def _state(self, fit: Fit | None) -> None:
        self._fit, self._waiting = fit, []

    def _add_waiting(self) -> None:
        rows, fit = self._waiting, self._fit
        if rows and fit:
            *X, y, weights = zip(*rows)
            data = Samples(dict(enumerate(X)), y, None if set(weights) == {1} else weights)
            moments = exact_moments(data.blocks(), fit.design)
            if moments:
                self._state = Fit(fit.design, fit.moments + moments, fit.options)

    def _takes_one(self, X: Any, y: Any, weights: Any, options: Options) -> bool:
        """Keep a lone row of plain numbers for later, and say whether that is what this was."""
        fit = self._fit
        if not fit or options is not fit.options:
            return False
        if options.cov_type or options.formula or fit.design.weights:
            return False
        weights = [1] if weights is None else weights
        are_lists = type(X) is type(y) is type(weights) is list
        if not (are_lists and len(X) == len(y) == len(weights) == 1):
            return False
        row, design = X[0], fit.design
        if type(row) is dict and len(row) == design.width:
            row = list(map(row.get, design.names or ()))
        elif not design.ordered:
            return False
        row = [*(row if type(row) in (list, tuple) else X), *y, *weights]
        try:
            is_sound = set(map(type, row)) <= PLAIN and sum(row) * 0 == 0 and row[-1] > 0
        except OverflowError:
            return False
        if not is_sound or len(row) != design.width + 2:
            return False
        with ADDING:
            self._waiting.append(row)
            if len(self._waiting) >= BLOCK_ROWS:
                self._add_waiting()
        return True
