"""Holding a model's `Fit` while rows are added to it, one by one and from any thread."""

from __future__ import annotations

from ..errors import OptionError
from ..fitting import Fit
from ..fitting.pipeline import observe_more, plan_for, summed
from ..observations.in_memory import MemoryObservations
from ..runtime import BLOCK_ROWS, FULL_PYTHON, NAN, RLock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..design import Design
    from ..fitting.options import Options

# Held while a model's sums change, so that no thread's rows are lost.
ADDING = RLock()
PLAIN_NUMBERS = {float, int}


class Stream:
    """The fit of the rows so far, if there are any.

    Exact sums are the same however the rows are chunked, and a block costs little more to sum than
    one row. So single rows wait here, until there is a block of them or the fit is read. On a
    board, which has no heap to spare, none waits.

    Merging costs as much as there are absorbed levels, however few rows are added. So fits of
    those wait too, until they have as many rows as there are levels.
    """

    def __init__(self, fit: Fit | None) -> None:
        self._fit = fit
        self._waiting: list[list[float]] = []  # each row's features, then its y and its weight
        self._later: list[Fit] = []
        self._later_rows = 0

    def current(self) -> Fit | None:
        """Return the fit of every row that has been added."""
        if self._waiting:
            self._sum_waiting()
        if self._later:
            self._merge_later()
        return self._fit

    def observe(
        self, X: object, y: object, weights: object, options: Options
    ) -> MemoryObservations:
        """Return more rows, to be read as the earlier ones were."""
        if self._fit is None:
            return MemoryObservations(X, y, weights, exact=options.exact)
        return observe_more(self._fit.design, X, y, weights, options.exact)

    def summed(self, observations: MemoryObservations, options: Options) -> Fit | None:
        """Return the unsolved fit of just these rows, ready to add; or None if no row counts."""
        options.refuse_robust("partial_fit")
        earlier = self._fit
        if earlier is not None and options is not earlier.options:
            _require_same_terms(earlier.options, options)
        if observations.is_empty():
            return None
        if earlier is None:
            plan = plan_for(observations, options)
        else:
            plan = earlier.design.with_intercept(options.fit_intercept)
        return summed(plan, observations, options, in_floats=False)

    def add(self, more: Fit) -> None:
        """Add the sums of more rows."""
        with ADDING:
            fit = self._fit
            if fit is not None and fit.design.may_wait_for(more.design):
                self._later.append(more)
                self._later_rows += more.row_count
                if self._later_rows >= sum(fit.design.absorbed.values()):
                    self._merge_later()
            else:
                fit = self.current()
                self._fit = more if fit is None else fit.merged(more)

    def _merge_later(self) -> None:
        from ..moments.level_totals import sum_of

        with ADDING:
            if self._fit is not None and self._later:
                last = self._later[-1]
                sums = sum_of([fit.sums for fit in self._later])
                self._fit = self._fit.merged(Fit(last.design, sums, last.options))
                self._later = []
                self._later_rows = 0

    def hold_row(self, X: object, y: object, weights: object, options: Options) -> bool:
        """Keep the arguments for later if they are one row of plain numbers, and say if so.

        `checked_options` returns the very same object for the same options, so `is` compares them.
        """
        fit = self._fit
        if not FULL_PYTHON or fit is None or options is not fit.options or options.cov_type:
            return False
        if options.formula or fit.design.weights_name is not None:  # these need a row's names
            return False
        row = _lone_row(X, y, [1] if weights is None else weights, fit.design)
        if row is None:
            return False
        with ADDING:
            self._waiting.append(row)
            if len(self._waiting) >= BLOCK_ROWS:
                self._sum_waiting()
        return True

    def _sum_waiting(self) -> None:
        with ADDING:
            fit = self._fit
            if fit is None or not self._waiting:  # another thread may have summed them meanwhile
                return
            *features, y, weights = zip(*self._waiting)
            names = fit.design.feature_names()
            is_weighted = set(weights) != {1}
            rows = MemoryObservations(
                dict(zip(names, features)), y, weights if is_weighted else None
            )
            more = summed(fit.design, rows, fit.options, in_floats=False)
            if more is not None:
                self._fit = fit.merged(more)
            self._waiting = []


def _require_same_terms(earlier: Options, later: Options) -> None:
    """Refuse to add rows to sums that were made for other terms, or to robust errors."""
    earlier.refuse_robust("partial_fit")
    if later.degree != earlier.degree:
        raise OptionError(f"earlier rows were summed at degree {earlier.degree}")
    if later.formula != earlier.formula:
        raise OptionError(f"earlier rows were summed at formula {earlier.formula}")


def _lone_row(X: object, y: object, weights: object, design: Design) -> list[float] | None:
    """Return the features, y and weight of lists that hold one sound row, and otherwise None."""
    if not (type(X) is list and type(y) is list and type(weights) is list):
        return None
    if not len(X) == len(y) == len(weights) == 1:
        return None
    first = X[0]
    if type(first) is dict and len(first) == design.width:
        features = [first.get(name, NAN) for name in design.names or ()]
    elif not design.is_ordered:
        return None
    else:
        features = list(first) if type(first) in (list, tuple) else X
    row: list[float] = features + y + weights
    if len(row) != design.width + 2 or not set(map(type, row)) <= PLAIN_NUMBERS:
        return None
    try:
        is_finite = sum(row) * 0 == 0
    except OverflowError:
        return None
    return row if is_finite and row[-1] > 0 else None
