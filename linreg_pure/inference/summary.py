"""The table of estimates, tests and measures of fit."""

from __future__ import annotations

import math

from ..fitting.sums import total_squares, total_weight
from ..runtime import INFINITY, NAN
from .covariance import Covariance
from .distributions import f_tail, t_tails
from .layout import Printable, footer_of, table_of
from .measures import adjusted_r_squared, deviance, f_statistic, inflation, r_squared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fitting import Fit


class Summary(Printable):
    """Inference for one fit, by R's conventions. A figure that is not defined is nan.

    The lists have the intercept first, if there is one, except that `vif` follows `coef_`.
    """

    FIELDS = (
        "names estimates std_errors t_values p_values conf_int level n df_model df_resid r_squared"
        " adj_r_squared centred residual_sd rmse f_statistic f_p_value aic bic vif dropped notes"
        " cov_type"
    )
    cov_type: str | None = None
    _df_tests = 0

    def __init__(self, fit: Fit, level: float) -> None:
        c = fit.derived(Covariance)
        critical = c.critical(level)
        self.level = float(level)
        self.n, self.df_model, self.df_resid = fit.moments.count, c.df_model, c.df_resid
        self.centred = fit.options.fit_intercept  # whether R² is measured from ȳ, or from zero
        if not (self.centred or fit.options.ridge):
            from .constant import has_constant

            self.centred = has_constant(fit)
            self.df_model -= self.centred
        self.cov_type, self._df_tests = fit.options.cov_type, fit.robust.df if fit.robust else 0
        places = range(1, len(fit.design.terms) + 1)
        self.vif = [inflation(c.diagonal[j], total_squares(fit, j)) for j in places]
        self._test_estimates(fit, c, critical)
        self._measure_fit(fit, c)

        terms, dropped = fit.design.term_names(), fit.outcome().dropped
        self.dropped = [terms[j] for j in dropped]
        self.notes = fit.design.notes()
        self.notes += [fit.dropped_note(dropped)] if dropped else []
        self.notes += fit.robust.notes if fit.robust else []
        if c.obstacle:
            self.notes.append(f"No standard errors or tests: {c.obstacle}.")
        elif not c.residual_squares:
            self.notes.append("The fit is perfect: every residual is zero.")

    @property
    def df_tests(self) -> float:
        """The degrees of freedom of the t and F tests. With G clusters, they are G - 1."""
        return self._df_tests or self.df_resid

    def _test_estimates(self, fit: Fit, c: Covariance, critical: float) -> None:
        first, estimates = 0 if fit.options.fit_intercept else 1, fit.outcome().estimates
        self.names = (["intercept"] + fit.design.term_names())[first:]
        self.estimates = estimates[first:]
        self.std_errors = [c.standard_error(j) for j in range(first, len(estimates))]
        pairs = list(zip(self.estimates, self.std_errors))
        self.t_values = [b / se if se else b * INFINITY for b, se in pairs]
        self.p_values = [t_tails(t, self.df_tests) for t in self.t_values]
        self.conf_int = [(b - critical * se, b + critical * se) for b, se in pairs]

    def _measure_fit(self, fit: Fit, c: Covariance) -> None:
        rss, tss, n = c.residual_squares, total_squares(fit, -1, self.centred), self.n
        self.residual_sd = c.sd
        self.rmse = (rss / total_weight(fit)).sqrt()
        self.r_squared = r_squared(rss, tss)
        self.adj_r_squared = adjusted_r_squared(rss, tss, self.df_model, self.df_resid)
        self.f_statistic = self.f_p_value = self.aic = self.bic = NAN
        if c.obstacle:
            return

        if tss and self.df_model:
            usual = f_statistic(tss - rss, self.df_model, rss, self.df_resid)
            self.f_statistic = fit.robust.f if fit.robust else usual
            self.f_p_value = f_tail(self.f_statistic, self.df_model, self.df_tests)
        misfit = deviance(rss, n, fit.moments.log_weight)
        parameters = n - self.df_resid + 1  # σ counts as one
        self.aic, self.bic = misfit + 2 * parameters, misfit + math.log(n) * parameters

    def layout(self) -> tuple[list[list[str]], list[str]]:
        """Return the table of estimates, and the lines that follow it."""
        return table_of(self), footer_of(self)
