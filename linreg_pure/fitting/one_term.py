"""The exact minimum for a model of one term, whose solver can run on `Ratio`s as it stands."""

from __future__ import annotations

from ..arithmetic.ratio import Ratio
from ..solvers import direct_solver
from ..solvers.problem import Problem
from .equations import Equations, diagonal_of
from .sums import ROUNDING_SHIFT, residual_squares, rounding_products

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Fit
    from .line import Line


class OneTerm:
    """Nothing here is rounded, so nothing needs standardising or refining."""

    def __init__(self, fit: Fit) -> None:
        self._equations = Equations(fit)
        unit, ((xx,), (xy, yy)) = self._equations.unit, self._equations.matrix
        products = rounding_products(fit, self._equations.moments.sums)
        rounding = [(0, Ratio(unit * product, 1 << ROUNDING_SHIFT)) for _, _, product in products]
        problem = Problem([[Ratio(xx)]], [Ratio(xy)], Ratio(yy), [rounding], Ratio(1))
        self._solution = direct_solver(fit.options.solver)(problem)
        self.dropped = self._solution.dropped

    def line(self) -> Line:
        """Return the least-squares line."""
        [slope] = self._solution.theta
        return self._equations.line([slope.n], slope.d)

    def residual_squares(self) -> Ratio:
        """Return the least possible RSS."""
        return residual_squares(self._equations.moments, self.line())

    def diagonal(self) -> list[Ratio]:
        """Return the diagonal of `inverse`."""
        return diagonal_of(*self.inverse())

    def inverse(self) -> tuple[list[list[int]], Ratio]:
        """Return (XᵀX)⁻¹, with the constant first, as integers and their common factor."""
        [[c]] = self._solution.inverse
        return self._equations.inverse([[c.n]], c.d)
