"""The table of estimates, tests and measures of fit."""

import math

from ..errors import OutOfRangeError
from ..integers import quotient, root_of_quotient
from ..moments import LOG_BITS
from ..runtime import INFINITY, NAN
from .distributions import f_tail, t_tails
from .report import as_html, as_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .uncertainty import Uncertainty

FIELDS = (
    "names estimates std_errors t_values p_values conf_int level n df_model df_resid r_squared"
    " adj_r_squared centred residual_sd rmse f_statistic f_p_value aic bic vif dropped notes"
)


class Summary:
    """Inference for one fit, by R's conventions. A figure that is not defined is nan.

    The lists have the intercept first, if there is one, except that `vif` follows `coef_`.
    """

    def __init__(self, u: "Uncertainty", level: float) -> None:
        fit, critical = u.fit, u.critical(level)
        self.level = float(level)
        self.centred = fit.options.fit_intercept  # whether R² is measured from ȳ, or from zero
        self.n, self.df_model, self.df_resid = fit.moments.count, u.df_model, u.df_resid
        self.vif = list(u.vif)
        self._test_estimates(u, critical)
        self._measure_fit(u)

        terms = fit.terms()
        self.dropped = [terms[j] for j in fit.dropped]
        self.notes = [fit.dropped_note()] if fit.dropped else []
        if u.obstacle:
            self.notes.append(f"No standard errors or tests: {u.obstacle}.")
        elif not u.residual_squares[0]:
            self.notes.append("The fit is perfect: every residual is zero.")

    def _test_estimates(self, u: "Uncertainty", critical: float) -> None:
        first = 0 if self.centred else 1
        self.names = (["intercept"] + u.fit.terms())[first:]
        self.estimates = u.fit.estimates[first:]
        self.std_errors = [u.standard_error(j) for j in range(first, len(u.fit.estimates))]
        pairs = list(zip(self.estimates, self.std_errors))
        self.t_values = [b / se if se else b * INFINITY for b, se in pairs]
        self.p_values = [t_tails(t, self.df_resid) for t in self.t_values]
        self.conf_int = [(b - critical * se, b + critical * se) for b, se in pairs]

    def _measure_fit(self, u: "Uncertainty") -> None:
        moments, n = u.fit.moments, self.n
        squares, over = u.residual_squares
        total, total_over = moments.total_squares(self.centred)
        rss, tss = squares * total_over, total * over  # now over the same denominator

        self.residual_sd = u.sd
        self.rmse = root_of_quotient(squares << moments.exponent, over * moments.sums[0][0])
        self.r_squared = quotient(tss - rss, tss) if tss else NAN
        self.adj_r_squared = self.f_statistic = self.f_p_value = self.aic = self.bic = NAN
        if tss and self.df_resid > 0:
            base = tss * self.df_resid
            self.adj_r_squared = quotient(base - rss * (n - self.centred), base)
        if u.obstacle:
            return

        if tss:
            self.f_statistic = _ratio(max(tss - rss, 0) * self.df_resid, rss * self.df_model)
            self.f_p_value = f_tail(self.f_statistic, self.df_model, self.df_resid)
        sigma = root_of_quotient(squares, over * n)  # the likeliest σ, which divides by n
        deviance = n * (math.log(2 * math.pi) + 1 + 2 * math.log(sigma)) if sigma else -INFINITY
        deviance -= quotient(moments.log_weight, 1 << LOG_BITS)
        parameters = n - self.df_resid + 1  # σ counts as one
        self.aic, self.bic = deviance + 2 * parameters, deviance + math.log(n) * parameters

    def to_dict(self) -> "dict[str, Any]":
        """Return every field by name."""
        return {name: getattr(self, name) for name in FIELDS.split()}

    def __repr__(self) -> str:
        return as_text(self)

    __str__ = __repr__

    def _repr_html_(self) -> str:
        return as_html(self)


def _ratio(n: int, d: int) -> float:
    try:
        return quotient(n, d) if d else INFINITY
    except OutOfRangeError:
        return INFINITY
