"""The exact solution for a model of one term, whose solver can run on `Ratio`s as it stands."""

from __future__ import annotations

from ..arithmetic import Ratio
from ..solvers import Problem, direct_solver
from .equations import (
    EPSILON_SQUARED_BITS,
    CentredEquations,
    Equations,
    ExactLine,
    LeastSquares,
    ScaledMatrix,
)


class OneTermSolution(LeastSquares):
    """Nothing here is rounded, so nothing needs standardising or refining."""

    def __init__(self, equations: Equations, solver: str) -> None:
        centred = CentredEquations(equations)
        [xx], [xy, yy] = centred.matrix
        rounding = []
        for _, _, product in equations.rounding_products(centred.moments):
            rounding.append((0, Ratio(centred.unit * product, 1 << EPSILON_SQUARED_BITS)))
        problem = Problem([[Ratio(xx)]], [Ratio(xy)], Ratio(yy), [rounding], Ratio(1))
        self._equations = centred
        self._solution = direct_solver(solver)(problem)
        self.dropped = self._solution.dropped

    def line(self) -> ExactLine:
        [slope] = self._solution.theta
        return self._equations.line([slope.n], slope.d)

    def residual_squares(self) -> Ratio:
        return self.line().residual_squares(self._equations.moments)

    def inverse(self) -> ScaledMatrix:
        [[reciprocal]] = self._solution.inverse
        return self._equations.full_inverse([[reciprocal.n]], reciprocal.d)
