"""The algorithms of `textbook` again, as functions of a `Problem`: they read sums, not rows."""

from __future__ import annotations

from .closed_form import closed_form
from .normal_equation import normal_equation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .problem import Problem, Solution


def direct_solver(name: str) -> Callable[[Problem], Solution]:
    """Return that solver, or for gradient descent the one that gives its error bounds."""
    return closed_form if name == "closed_form" else normal_equation
