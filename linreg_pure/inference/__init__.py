"""Standard errors, tests, intervals and diagnostics: all functions of a `Fit`.

RSS is the residual sum of squares Σ w·(y - ŷ)², and TSS the total sum of squares Σ w·(y - ȳ)².
σ² is the variance of a row of weight 1, and df a number of degrees of freedom. e is a row's
residual y - ŷ, z its constant and terms, and h its leverage.

`fitting` defines a term, a place, the moments and a block.

This file has what the others share: the covariance of the estimates θ, usually σ²·(XᵀX)⁻¹.
"""

from __future__ import annotations

from ..arithmetic import Ratio
from ..data.cells import plain_number
from ..errors import NotEnoughDataError, OptionError
from ..runtime import NAN
from .distributions import t_critical

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fitting import Fit
    from ..fitting.equations import ScaledMatrix


# A descent stopped by a loose `tol` has arrived if it is within 1/1000 of a standard error.
NEAR_ENOUGH = 1000


class Covariance:
    """What the summary, the tests and the intervals share.

    If the usual formulas do not apply to the fit, `obstacle` says why, and the errors are nan.
    """

    def __init__(self, fit: Fit) -> None:
        outcome = fit.outcome()
        self._robust = fit.robust
        self._latest_critical = (NAN, NAN)  # a level, and its t
        self.df_model = _df_model(fit)
        constants = 1 if fit.design.has_intercept else fit.equations.absorbed_rank
        self.df_resid = fit.row_count - self.df_model - constants
        # The degrees of freedom of the t and F tests. With G clusters, they are G - 1.
        self.df_tests = self.df_resid if fit.robust is None else fit.robust.df

        self.obstacle = _why_not_least_squares(fit, self.df_resid)
        if self.obstacle:
            self.residual_squares = outcome.line.residual_squares(fit.moments)
            self.inverse_diagonal = [Ratio(0)] * len(outcome.estimates)
        else:
            self.residual_squares = fit.least_squares().residual_squares()
            self.inverse_diagonal = fit.least_squares().inverse_diagonal()  # of (XᵀX)⁻¹
            if self.df_resid <= 0:
                self.obstacle = "there are as many parameters as rows, so none shows the noise"
        self.sd = self.variance().sqrt() if self.df_resid > 0 else NAN

    def variance(self) -> Ratio:
        """Return the estimate of σ², RSS/df."""
        return self.residual_squares / self.df_resid

    def standard_error(self, j: int) -> float:
        """Return that of θⱼ, where θ₀ is the intercept. The usual one is √(σ²·(XᵀX)⁻¹ⱼⱼ)."""
        if self.obstacle or not self.inverse_diagonal[j]:
            return NAN
        if self._robust is not None:
            return self._robust.standard_error(j)
        return self.usual_standard_error(j)

    def usual_standard_error(self, j: int) -> float:
        """Return √(σ²·(XᵀX)⁻¹ⱼⱼ), even if the fit has a robust covariance."""
        return (self.variance() * self.inverse_diagonal[j]).sqrt()

    def critical(self, level: float) -> float:
        """Return how many standard errors reach from the middle of an interval to its end."""
        level = checked_level(level)
        if self.obstacle:
            return NAN
        latest_level, t = self._latest_critical
        if level != latest_level:
            t = t_critical(level, self.df_tests)
            self._latest_critical = (level, t)
        return t


def _df_model(fit: Fit) -> float:
    """Return the number of terms that are kept or, with ridge, the effective number.

    That is the trace of the hat matrix, XᵀX(XᵀX + ridge·I)⁻¹ = I - ridge·(XᵀX + ridge·I)⁻¹.
    """
    term_count = len(fit.design.terms)
    solution = fit.least_squares()
    if not fit.options.ridge:
        return term_count - len(solution.dropped)
    shrinkages = [float(entry * fit.options.ridge) for entry in solution.inverse_diagonal()[1:]]
    return max(term_count - sum(shrinkages), 0.0)


def _why_not_least_squares(fit: Fit, df_resid: float) -> str:
    """Say how the fitted line differs from that of ordinary least squares, or return ""."""
    outcome = fit.outcome()
    if fit.options.ridge:
        return "ridge biases the estimates on purpose, so the usual formulas fail"
    if fit.least_squares().dropped != outcome.dropped:
        return "some columns are constant or dependent; normal_equation drops them"
    if not outcome.converged:
        # The excess over the least RSS, in units of σ², is the squared distance in standard errors.
        least = fit.least_squares().residual_squares()
        excess = outcome.line.residual_squares(fit.moments) - least
        if not excess * max(df_resid, 1) * (NEAR_ENOUGH * NEAR_ENOUGH) <= least:
            return "gradient descent stopped before it reached the minimum"
    return ""


class RobustCovariance:
    """A covariance of θ, with the constant first, that `sandwich` has made from the rows.

    `df` is for its tests, and `wald` is its F for the whole model. `undefined` has the places in θ
    of the estimates whose errors it cannot give.
    """

    def __init__(
        self, matrix: ScaledMatrix, df: int, wald: float, undefined: list[int], notes: list[str]
    ) -> None:
        self.matrix = matrix
        self.df = df
        self.wald = wald
        self.undefined = undefined
        self.notes = notes

    def standard_error(self, j: int) -> float:
        """Return that of θⱼ."""
        if j in self.undefined:
            return NAN
        return (self.matrix.factor * max(self.matrix.integers[j][j], 0)).sqrt()


class Wald:
    """An F test that some combinations of θ are all zero. A figure that is undefined is nan.

    `df` of them are independent, and the RSS would rise by the `gain` if they were zero. That is
    None if the rows do not determine them. They `contradict` each other if no θ could make them all
    zero.
    """

    def __init__(
        self, df: int, gain: Ratio | None, f: float, p: float, contradict: bool = False
    ) -> None:
        self.df = df
        self.gain = gain
        self.f = f
        self.p = p
        self.contradict = contradict


def covariance_of(fit: Fit) -> Covariance:
    """Return the fit's covariance, which is worked out only once."""
    if fit.covariance_cache is None:
        fit.covariance_cache = Covariance(fit)
    return fit.covariance_cache


def usable_covariance(fit: Fit, wanted: str) -> Covariance:
    """Return the fit's covariance, or say why it cannot give what is `wanted`, such as tests."""
    covariance = covariance_of(fit)
    if covariance.obstacle:
        error = NotEnoughDataError if covariance.df_resid <= 0 else OptionError
        raise error(f"this fit has no {wanted}: {covariance.obstacle}")
    return covariance


def checked_level(level: object) -> float:
    """Return a confidence level as a plain float, or raise."""
    number = plain_number(level)
    if number is None or not 0 < number < 1:
        raise OptionError(f"level is {level!r}; it must be between 0 and 1, such as 0.95")
    return number
