"""The residual variance σ² and the matrix (XᵀX)⁻¹, whose product is the covariance of θ."""

from __future__ import annotations

from ..arithmetic.ratio import Ratio
from ..data.cells import plain_number
from ..errors import OptionError
from ..fitting.precision import minimum
from ..fitting.sums import residual_squares
from ..runtime import NAN
from .distributions import t_critical

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fitting import Fit

# A descent stopped by a loose `tol` has arrived if it is within 1/1000 of a standard error.
NEAR_ENOUGH = 1000


class Covariance:
    """What the summary and the intervals share."""

    def __init__(self, fit: Fit) -> None:
        outcome, terms = fit.outcome(), len(fit.design.terms)
        self.obstacle = ""  # why there are no standard errors, if there are none
        self.diagonal = [Ratio(0)] * (terms + 1)  # of (XᵀX)⁻¹, with the constant first
        self._critical, self._robust = (NAN, NAN), fit.robust

        dropped = outcome.dropped if fit.options.ridge else fit.derived(minimum).dropped
        self.df_model: float = terms - len(dropped)
        if fit.options.ridge:  # the trace of the hat matrix, XᵀX(XᵀX + ridge·I)⁻¹
            shrinkage = [float(c * fit.options.ridge) for c in fit.derived(minimum).diagonal()[1:]]
            self.df_model = max(terms - sum(shrinkage), 0.0)
        self.df_resid = fit.moments.count - self.df_model - fit.options.fit_intercept
        if fit.options.ridge:
            self.obstacle = "ridge biases the estimates on purpose, so the usual formulas fail"
        elif dropped != outcome.dropped:
            self.obstacle = "some columns are constant or dependent; normal_equation drops them"
        else:
            self._measure(fit)
        if not any(self.diagonal):
            self.residual_squares = residual_squares(fit.moments, outcome.line)
        self.sd = (self.residual_squares / self.df_resid).sqrt() if self.df_resid > 0 else NAN
        fit.lighten()

    def _measure(self, fit: Fit) -> None:
        least = self.residual_squares = fit.derived(minimum).residual_squares()
        if not fit.outcome().converged:
            # The excess over the least RSS, in units of σ², is the squared distance in std errors.
            excess = residual_squares(fit.moments, fit.outcome().line) - least
            if not excess * max(self.df_resid, 1) * NEAR_ENOUGH**2 <= least:
                self.obstacle = "gradient descent stopped before it reached the minimum"
                return
        self.diagonal = fit.derived(minimum).diagonal()
        if self.df_resid <= 0:
            self.obstacle = "there are as many parameters as rows, so none shows the noise"

    def standard_error(self, j: int) -> float:
        """Return √(σ²·(XᵀX)⁻¹ⱼⱼ) for estimate j, where 0 is the intercept."""
        if self.obstacle or not self.diagonal[j]:
            return NAN
        if self._robust:
            return float(self._robust.standard_error(j))
        return (self.residual_squares / self.df_resid * self.diagonal[j]).sqrt()

    def critical(self, level: float) -> float:
        """Return how many standard errors reach from the middle of an interval to its end."""
        number, (last_level, t) = checked_level(level), self._critical
        if number != last_level and not self.obstacle:
            t = t_critical(number, self._robust.df if self._robust else self.df_resid)
            self._critical = number, t
        return t


def checked_level(level: float) -> float:
    """Return a confidence level as a plain float, or raise."""
    number = plain_number(level)
    if number is None or not 0 < number < 1:
        raise OptionError(f"level is {level!r}; it must be between 0 and 1, such as 0.95")
    return number
