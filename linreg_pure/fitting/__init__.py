"""From moments to estimates and predictions. `Fit` holds it all; `precision` is the way in."""

from __future__ import annotations

from ..errors import DataWarning
from ..runtime import FULL_PYTHON, TidyHeap, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, TypeVar

    from ..design import Design
    from ..moments import Moments
    from .line import Line
    from .options import Options

    T = TypeVar("T")


class Outcome:
    """The line that a solver arrived at, and how."""

    def __init__(
        self,
        line: Line,
        dropped: list[int],
        cost_history: Sequence[float] = (),
        converged: bool = True,
    ) -> None:
        self.line = line
        self.estimates = line.rounded()  # the intercept, then the coefficients
        self.dropped = dropped
        self.cost_history = cost_history
        self.converged = converged


class Fit:
    """All that a model has learned. The rest is worked out from it once, when first asked for.

    New rows make a new Fit, so a call that fails changes none.
    """

    def __init__(self, design: Design, moments: Moments, options: Options) -> None:
        self.design = design
        self.moments = moments
        self.options = options
        self.solved: Outcome | None = None
        self.robust: Any = None  # a covariance from a second pass over the rows, if one was made
        self._derived: dict[Any, Any] = {}

    def outcome(self) -> Outcome:
        """Return the solver's answer, warning of any column that it dropped."""
        if self.solved is None:
            with TidyHeap("solve"):
                from .precision import solve

                outcome = solve(self)
            if outcome.dropped:
                warn(DataWarning(self.dropped_note(outcome.dropped)))
            self.solved = outcome
            self.lighten()
        return self.solved

    def derived(self, make: Callable[[Fit], T]) -> T:
        """Return make(self), which is kept for the next caller."""
        if make not in self._derived:
            made = make(self)
            self._derived[make] = made
        kept: T = self._derived[make]
        return kept

    def lighten(self) -> None:
        """On a board, where heap is dearer than time, forget what has been derived so far."""
        if not FULL_PYTHON:
            self._derived = {}

    def dropped_note(self, dropped: list[int]) -> str:
        """Return a sentence that names the dropped columns."""
        terms = self.design.term_names()
        names = ", ".join([terms[j] for j in dropped])
        return f"Dropped, as constant or a combination of earlier columns (coefficient 0): {names}"
