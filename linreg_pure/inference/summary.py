"""The table of estimates, tests and measures of fit, and the formula for each measure."""

from __future__ import annotations

import math

from ..arithmetic import Ratio
from ..errors import OutOfRangeError
from ..moments import LOG_BITS, Y
from ..runtime import FULL_PYTHON, INFINITY, NAN
from ..text_table import Printable, figure
from . import Covariance, covariance_of
from .distributions import f_tail, t_tails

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
        " cov_type cov gvif absorbed within_r_squared"
    )
    # Older pickles lack these.
    cov_type: str | None = None
    _df_tests: float = 0
    _fit: Fit | None = None  # kept until `cov` is read, which is slow for a wide model
    _shown_vifs: list[float | None] | None = None

    def __init__(self, fit: Fit, level: float) -> None:
        covariance = covariance_of(fit)
        critical = covariance.critical(level)
        self._fit = fit
        self.level = float(level)
        self.cov_type = fit.options.cov_type
        self.n = fit.row_count
        self.df_model = covariance.df_model
        self.df_resid = covariance.df_resid
        self._df_tests = covariance.df_tests

        self.centred = fit.design.has_intercept  # whether R² is measured from ȳ, and not from zero
        self.absorbed = dict(fit.design.absorbed)
        self.within_r_squared = NAN
        if not self.centred and not fit.options.ridge:
            from ..fitting.submodels import has_constant

            if has_constant(fit):
                self.centred = True
                self.df_model -= 1

        self._test_estimates(fit, covariance, critical)
        self._measure_fit(fit, covariance)
        self.notes = _notes(fit, covariance)
        self.gvif: dict[str, float] = {}
        if FULL_PYTHON and fit.design.has_categories() and not covariance.obstacle:
            self._generalise_vifs(fit)

    @property
    def cov(self) -> list[list[float]]:
        """The covariance of the estimates, as a list of rows."""
        fit = self._fit
        if fit is not None:
            self._cov = _covariance_rows(fit, self.std_errors)
            self._fit = None
        return self._cov

    def __getstate__(self) -> dict[str, object]:
        """Pickle the covariance in place of the fit, whose classes are free to change."""
        self.to_dict()
        return vars(self)

    def _generalise_vifs(self, fit: Fit) -> None:
        """Show one figure for each term of several columns, beside the first of them."""
        from .inflation import generalised_vifs

        shown: list[float | None] = list(self.vif)
        for name, (places, gvif) in generalised_vifs(fit, self.vif).items():
            self.gvif[name] = gvif
            for j in places:
                shown[j] = gvif if j == places[0] else None
        self._shown_vifs = shown

    @property
    def df_tests(self) -> float:
        """The degrees of freedom of the t and F tests. With G clusters, they are G - 1."""
        return self._df_tests or self.df_resid

    def _test_estimates(self, fit: Fit, covariance: Covariance, critical: float) -> None:
        outcome = fit.outcome()
        term_names = fit.design.term_names()
        first = 0 if fit.design.has_intercept else 1
        end = len(outcome.estimates)
        self.names = (["intercept"] + term_names)[first:]
        self.dropped = [term_names[j] for j in outcome.dropped]
        self.estimates = outcome.estimates[first:]
        self.std_errors = [covariance.standard_error(j) for j in range(first, end)]
        pairs = list(zip(self.estimates, self.std_errors))
        self.t_values = [theta / se if se else theta * INFINITY for theta, se in pairs]
        self.p_values = [t_tails(t, covariance.df_tests) for t in self.t_values]
        self.conf_int = [(theta - critical * se, theta + critical * se) for theta, se in pairs]
        self.vif = [
            variance_inflation(covariance.inverse_diagonal[j], fit.equations.spread(j))
            for j in range(1, end)
        ]

    def _measure_fit(self, fit: Fit, covariance: Covariance) -> None:
        moments = fit.moments
        rss = covariance.residual_squares
        tss = moments.centred_squares(Y) if self.centred else moments.squares(Y)
        self.residual_sd = covariance.sd
        self.rmse = (rss / moments.weight).sqrt()
        self.r_squared = r_squared(rss, tss)
        self.adj_r_squared = adjusted_r_squared(rss, tss, self.df_model, self.df_resid)
        if self.absorbed:
            self._count_levels_in(fit, rss)
        self.f_statistic = self.f_p_value = self.aic = self.bic = NAN
        if covariance.obstacle:
            return

        if tss and self.df_model:
            if fit.robust is None:
                self.f_statistic = f_statistic(tss - rss, self.df_model, rss, self.df_resid)
            else:
                self.f_statistic = fit.robust.wald
            self.f_p_value = f_tail(self.f_statistic, self.df_model, covariance.df_tests)
        misfit = deviance(rss, self.n, moments.log_weight)
        parameters = self.n - self.df_resid + 1  # σ counts as one
        self.aic = misfit + 2 * parameters
        self.bic = misfit + math.log(self.n) * parameters

    def _count_levels_in(self, fit: Fit, rss: Ratio) -> None:
        """Make R² that of the regression on dummies. F still tests the slopes alone."""
        tss = fit.sums.moments.centred_squares(Y)
        self.centred = True
        self.within_r_squared = self.r_squared
        self.r_squared = r_squared(rss, tss)
        self.adj_r_squared = adjusted_r_squared(rss, tss, self.n - 1 - self.df_resid, self.df_resid)

    def table(self) -> list[list[str]]:
        table = [["", "estimate", "std error", "t", "p"] + interval_titles(self.level) + ["VIF"]]
        first_term = len(self.names) - len(self.vif)  # 1 if there is an intercept
        vifs = [""] * first_term
        vifs += ["" if vif is None else figure(vif, 3) for vif in self._shown_vifs or self.vif]
        for j, name in enumerate(self.names):
            if j >= first_term and name in self.dropped:
                table.append([name, "0", "dropped", "", "", "", "", ""])
                continue
            low, high = self.conf_int[j]
            row = [name, figure(self.estimates[j]), figure(self.std_errors[j])]
            row += [figure(self.t_values[j], 4), figure(self.p_values[j], 3)]
            row += [figure(low), figure(high), vifs[j]]
            table.append(row)
        if all(map(math.isnan, self.std_errors)):
            return [row[:2] for row in table]
        return table

    def footer(self) -> list[str]:
        title = "R-squared" if self.centred else "R-squared (uncentred)"
        lines = [f"{self.n} rows, {title} {figure(self.r_squared)}"]
        if self.df_resid > 0:
            lines[0] += f", adjusted {figure(self.adj_r_squared)}"
            is_whole = isinstance(self.df_resid, int)
            df = str(self.df_resid) if is_whole else figure(self.df_resid) + " effective"
            lines.append(f"Residual sd {figure(self.residual_sd)} on {df} degrees of freedom")
        if getattr(self, "absorbed", None):  # which an older pickle lacks
            lines[0] += f", within {figure(self.within_r_squared)}"
        if not math.isnan(self.f_statistic):
            lines.append(
                f"F {figure(self.f_statistic)} on {self.df_model} and {self.df_tests} degrees of"
                + f" freedom, p {figure(self.f_p_value, 3)}"
            )
        if not math.isnan(self.aic):
            lines.append(f"AIC {figure(self.aic)}, BIC {figure(self.bic)}")
        return lines + self.notes


def interval_titles(level: float) -> list[str]:
    """Return the heads of the columns for an interval's ends, such as 2.5% and 97.5%."""
    tail = 50 * (1 - level)
    return [f"{tail:.6g}%", f"{100 - tail:.6g}%"]


def _covariance_rows(fit: Fit, errors: list[float]) -> list[list[float]]:
    """Return σ²·(XᵀX)⁻¹ or the robust covariance, with nan wherever a standard error is nan."""
    rows = [[NAN] * len(errors) for _ in errors]
    known = [j for j, error in enumerate(errors) if not math.isnan(error)]
    if not known:
        return rows
    matrix = fit.least_squares().inverse() if fit.robust is None else fit.robust.matrix
    factor = matrix.factor * covariance_of(fit).variance() if fit.robust is None else matrix.factor
    first = 0 if fit.design.has_intercept else 1
    for i in known:
        integers = matrix.integers[first + i]
        for j in known:
            rows[i][j] = _float_or_infinity(factor * integers[first + j])
    return rows


def _notes(fit: Fit, covariance: Covariance) -> list[str]:
    """Return the sentences below the table."""
    notes = fit.design.notes() + fit.dropped_notes()
    if fit.robust is not None:
        notes += fit.robust.notes
    if covariance.obstacle:
        notes.append(f"No standard errors or tests: {covariance.obstacle}.")
    elif not covariance.residual_squares:
        notes.append("The fit is perfect: every residual is zero.")
    return notes


def r_squared(rss: Ratio, tss: Ratio) -> float:
    """Return 1 - RSS/TSS."""
    return float(1 - rss / tss) if tss else NAN


def adjusted_r_squared(rss: Ratio, tss: Ratio, df_model: float, df_resid: float) -> float:
    """Return R² with each sum divided by its degrees of freedom."""
    if df_resid <= 0:
        return NAN
    return r_squared(rss / df_resid, tss / (df_model + df_resid))


def f_statistic(gain: Ratio, df_gain: float, rss: Ratio, df_resid: float) -> float:
    """Return F = (gain/df_gain) / (RSS/df_resid), where some terms lowered the RSS by `gain`."""
    if not rss:
        return INFINITY
    return max(_float_or_infinity((gain / df_gain) / (rss / df_resid)), 0.0)


def variance_inflation(inverse_entry: Ratio, spread: Ratio) -> float:
    """Return a term's VIF, 1/(1 - R²) on the other terms, which is (XᵀX)⁻¹ⱼⱼ times its own TSS."""
    return _float_or_infinity(inverse_entry * spread) if inverse_entry else NAN


def deviance(rss: Ratio, n: int, log_weight: int) -> float:
    """Return -2·log(likelihood) = n·log(2πσ²) + n - Σ log w, at the likeliest σ², which is RSS/n.

    `log_weight` is Σ log w as the moments hold it.
    """
    sigma = (rss / n).sqrt()
    if sigma == 0:
        return -INFINITY
    unweighted = n * (math.log(2 * math.pi) + 1 + 2 * math.log(sigma))
    return unweighted - float(Ratio(log_weight, 1 << LOG_BITS))


def _float_or_infinity(value: Ratio) -> float:
    try:
        return float(value)
    except OutOfRangeError:
        return -INFINITY if value <= 0 else INFINITY
