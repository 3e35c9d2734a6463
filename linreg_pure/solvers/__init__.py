"""The algorithms of `textbook` again, as `LinearRegression` runs them.

Each is a function of a `Problem`, which holds sums over the rows, so no solver reads a row.
`closed_form` and `normal_equation` are direct: they reach a `Solution` in a fixed number of steps.
`gradient_descent` approaches the answer, and its module is loaded only by a fit that asks for it.
"""

from __future__ import annotations

from .closed_form import closed_form
from .normal_equation import normal_equation
from .problem import Problem as Problem
from .problem import Solution as Solution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..runtime import Real


def direct_solver(name: str) -> Callable[[Problem[Real]], Solution[Real]]:
    """Return the direct solver for a model whose `solver` option is `name`.

    Gradient descent gets `normal_equation`, since standard errors need (XᵀX)⁻¹.
    """
    if name == "closed_form":
        return closed_form
    return normal_equation
