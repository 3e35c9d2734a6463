"""The residual variance σ² and the matrix (XᵀX)⁻¹, whose product is the covariance of θ."""

from ..arithmetic.ratio import Ratio
from ..data.cells import plain_number
from ..errors import OptionError
from ..fitting.equations import Equations
from ..fitting.precision import least_squares
from ..fitting.refinement import refinements
from ..fitting.sums import residual_squares, total_weight
from ..matrix.core import multiply_vector, transpose
from ..runtime import NAN, dot
from .distributions import t_critical

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fitting import Fit

# A relative error of 2 to minus this power cannot show in a float.
NEGLIGIBLE_BITS = 64
# A descent stopped by a loose `tol` has arrived if it is within 1/1000 of a standard error.
NEAR_ENOUGH = 1000


class Covariance:
    """What the summary and the intervals share."""

    def __init__(self, fit: "Fit") -> None:
        outcome, terms = fit.outcome(), len(fit.design.terms)
        self.obstacle = ""  # why there are no standard errors, if there are none
        self.vif = [NAN] * terms
        self.inverse: list[list[int]] = []  # (XᵀX)⁻¹ with the constant first, over `self.over`
        self.over = 1
        self.residual_squares = residual_squares(fit, outcome.line)
        self._critical = (NAN, NAN)

        dropped = outcome.dropped if fit.options.ridge else fit.derived(least_squares).dropped
        self.df_model = terms - len(dropped)
        self.df_resid = fit.moments.count - self.df_model - fit.options.fit_intercept
        if fit.options.ridge:
            self.obstacle = "ridge biases the estimates on purpose, so the usual formulas fail"
        elif dropped != outcome.dropped:
            self.obstacle = "some columns are constant or dependent; normal_equation drops them"
        else:
            self._measure(fit)
        self.sd = (self.residual_squares / self.df_resid).sqrt() if self.df_resid > 0 else NAN
        fit.lighten()

    def _measure(self, fit: "Fit") -> None:
        least = _least_residual_squares(fit)
        # The excess over the least sum, in units of σ², is the squared distance in standard errors.
        excess = (self.residual_squares - least) * max(self.df_resid, 1)
        if not (fit.outcome().converged or excess * NEAR_ENOUGH**2 <= least):
            self.obstacle = "gradient descent stopped before it reached the least-squares answer"
            return
        self.residual_squares = least
        self._invert(fit)
        if self.df_resid <= 0:
            self.obstacle = "there are as many parameters as rows, so none shows the noise"

    def _invert(self, fit: "Fit") -> None:
        """Rebuild (XᵀX)⁻¹ from C, the inverse for the centred columns, and their means x̄:

        [ 1/W + x̄ᵀCx̄   -x̄ᵀC ]
        [     -Cx̄        C  ]
        """
        equations = fit.derived(Equations)
        c, shift = equations.inverse(fit.derived(least_squares).inverse)
        # Rounding leaves C slightly lopsided, which a large x̄ would magnify. Take (C + Cᵀ)/2.
        c, shift = [[a + b for a, b in zip(*pair)] for pair in zip(c, transpose(c))], shift + 1
        w, totals, up = equations.weight, equations.totals[:-1], equations.exponent
        cm = multiply_vector(c, totals)
        corner = dot(cm, totals) + (fit.options.fit_intercept << shift)
        rows = [[corner] + [-w * value for value in cm]]
        rows += [[-w * first] + [w * w * value for value in row] for first, row in zip(cm, c)]
        self.inverse, self.over = [[value << up for value in row] for row in rows], w << shift
        for j, row in enumerate(c):
            if row[j]:
                self.vif[j] = float(Ratio(row[j] * equations.matrix[j][j], 1 << shift))

    def standard_error(self, j: int) -> float:
        """Return √(σ²·(XᵀX)⁻¹ⱼⱼ) for estimate j, where 0 is the intercept."""
        if self.obstacle or not self.inverse[j][j]:
            return NAN
        return (self.residual_squares / self.df_resid * Ratio(self.inverse[j][j], self.over)).sqrt()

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


def _least_residual_squares(fit: "Fit") -> Ratio:
    """Return the least possible residual sum of squares.

    An error in a line adds at most (Σ errorⱼ·sdⱼ)² to its mean square. So refine the line until
    that is negligible beside the mean square itself. If it never is, the fit is perfect.
    """
    equations = fit.derived(Equations)
    for line, bounds in refinements(equations, fit.derived(least_squares)):
        squares = residual_squares(fit, line)
        reach = Ratio(dot(bounds[1:], equations.scales[:-1]), line.denominator * equations.weight)
        if reach * reach * total_weight(fit) * (1 << NEGLIGIBLE_BITS) <= squares:
            return squares
    return Ratio(0)
