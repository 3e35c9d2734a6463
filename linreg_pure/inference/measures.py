"""How well a model fits, by R's conventions. A figure that is not defined is nan."""

from __future__ import annotations

import math

from ..arithmetic import Ratio
from ..errors import OutOfRangeError
from ..moments import LOG_BITS
from ..runtime import INFINITY, NAN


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
        return INFINITY
