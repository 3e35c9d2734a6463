"""The residual variance σ² and the matrix (XᵀX)⁻¹, whose product is the covariance of θ."""

from ..cells import plain_number
from ..equations import Equations
from ..errors import OptionError
from ..integers import quotient, root_of_quotient
from ..refinement import refinements, solve_in_fixed
from ..runtime import NAN, dot
from ..solvers import direct_solver
from .distributions import t_critical

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..fit import Fit
    from ..problem import Solution

# A relative error of 2 to minus this power cannot show in a float.
NEGLIGIBLE_BITS = 64
# A descent stopped by a loose `tol` has arrived if it is within 1/1000 of a standard error.
NEAR_ENOUGH = 1000


class Uncertainty:
    """What the summary and the intervals share. Sums are pairs: a numerator and a denominator."""

    def __init__(self, fit: "Fit") -> None:
        self.fit = fit
        options, terms = fit.options, len(fit.estimates) - 1
        self.df_model = terms - len(fit.dropped)
        self.obstacle = ""  # why there are no standard errors, if there are none
        self.vif = [NAN] * terms
        self.inverse: list[list[int]] = []  # (XᵀX)⁻¹ with the constant first, over `self.over`
        self.over = 1
        self.residual_squares = fit.line.residual_squares(fit.moments)
        self.leverage: Any = None  # kept here by `intervals`, once it has needed it
        self._critical = (NAN, NAN)

        self.df_resid = fit.moments.count - self.df_model - options.fit_intercept
        if options.ridge:
            self.obstacle = "ridge biases the estimates on purpose, so the usual formulas fail"
        else:
            self._solve()
        squares, over = self.residual_squares
        self.sd = root_of_quotient(squares, over * self.df_resid) if self.df_resid > 0 else NAN

    def _solve(self) -> None:
        """Find the least-squares answer afresh, and use it if the fit is indeed that answer."""
        fit = self.fit
        equations, solver = Equations(fit.moments, fit.options), fit.options.solver
        if fit.moments.noise:
            solution = direct_solver(solver)(equations.problem())
        else:
            solution = solve_in_fixed(equations, solver)
        shared = len(solution.dropped) - len(fit.dropped)
        self.df_model, self.df_resid = self.df_model - shared, self.df_resid + shared
        (own, own_over), (least, over) = self.residual_squares, _least_squares(equations, solution)
        # The excess over the least sum, in units of σ², is the squared distance in standard errors.
        excess = (own * over - least * own_over) * max(self.df_resid, 1)

        if solution.dropped != fit.dropped:
            self.obstacle = "some columns are constant or dependent; normal_equation drops them"
        elif not fit.converged and excess * NEAR_ENOUGH**2 > least * own_over:
            self.obstacle = "gradient descent stopped before it reached the least-squares answer"
        else:
            self.residual_squares = least, over
            self._invert(equations, solution)
            if self.df_resid <= 0:
                self.obstacle = "there are as many parameters as rows, so none shows the noise"

    def _invert(self, equations: Equations, solution: "Solution") -> None:
        """Rebuild (XᵀX)⁻¹ from C, the inverse for the centred columns, and their means x̄:

        [ 1/W + x̄ᵀCx̄   -x̄ᵀC ]
        [     -Cx̄        C  ]
        """
        c, shift = equations.inverse(solution.inverse)
        # Rounding leaves C slightly lopsided, which a large x̄ would magnify. Take (C + Cᵀ)/2.
        c, shift = [[a + b for a, b in zip(*pair)] for pair in zip(c, zip(*c))], shift + 1
        w, totals, up = equations.weight, equations.totals[:-1], equations.exponent
        cm = [dot(row, totals) for row in c]
        corner = dot(cm, totals) + (self.fit.options.fit_intercept << shift)
        rows = [[corner] + [-w * value for value in cm]]
        rows += [[-w * first] + [w * w * value for value in row] for first, row in zip(cm, c)]
        self.inverse, self.over = [[value << up for value in row] for row in rows], w << shift
        for j, row in enumerate(c):
            if row[j]:
                self.vif[j] = quotient(row[j] * equations.matrix[j][j], 1 << shift)

    def standard_error(self, j: int) -> float:
        """Return σ·√(XᵀX)⁻¹ⱼⱼ for estimate j, where 0 is the intercept."""
        if self.obstacle or not self.inverse[j][j]:
            return NAN
        squares, over = self.residual_squares
        return root_of_quotient(squares * self.inverse[j][j], over * self.df_resid * self.over)

    def critical(self, level: float) -> float:
        """Return how many standard errors reach from the middle of an interval to its end."""
        number, (last_level, t) = checked_level(level), self._critical
        if number != last_level and not self.obstacle:
            t = t_critical(number, self.df_resid)
            self._critical = number, t
        return t


def checked_level(level: float) -> float:
    """Return a confidence level as a plain float, or raise."""
    number = plain_number(level)
    if number is None or not 0 < number < 1:
        raise OptionError(f"level is {level!r}; it must be between 0 and 1, such as 0.95")
    return number


def _least_squares(equations: Equations, solution: "Solution") -> "tuple[int, int]":
    """Return the least possible residual sum of squares.

    An error in a line adds at most (Σ errorⱼ·sdⱼ)² to its mean square. So refine the line until
    that is negligible beside the mean square itself. If it never is, the fit is perfect.
    """
    for line, bounds in refinements(equations, solution):
        squares, over = line.residual_squares(equations.moments)
        reach = dot(bounds[1:], equations.scales[:-1])
        excess = reach * reach * equations.moments.sums[0][0]
        if excess << NEGLIGIBLE_BITS <= squares * equations.weight**2:
            return squares, over
    return 0, 1
