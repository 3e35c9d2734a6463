"""How well a model fits, by R's conventions. A figure that is not defined is nan.

RSS and TSS are the residual and the total sum of squares.
"""

from __future__ import annotations

import math

from ..arithmetic.ratio import Ratio
from ..errors import OutOfRangeError
from ..moments import LOG_BITS
from ..runtime import INFINITY, NAN


def r_squared(rss: Ratio, tss: Ratio) -> float:
    """Return 1 - RSS/TSS."""
    return float(1 - rss / tss) if tss else NAN


def adjusted_r_squared(rss: Ratio, tss: Ratio, df_model: float, df_resid: float) -> float:
    """Return R² with each sum divided by its degrees of freedom."""
    return r_squared(rss / df_resid, tss / (df_model + df_resid)) if df_resid > 0 else NAN


def f_statistic(gain: Ratio, df_gain: float, rss: Ratio, df_resid: float) -> float:
    """Return the fall in RSS for each parameter added, in units of σ²."""
    return max(_or_infinity(gain / df_gain / (rss / df_resid)), 0.0) if rss else INFINITY


def inflation(diagonal: Ratio, squares: Ratio) -> float:
    """Return a term's VIF, 1/(1 - R²) on the other terms, which is (XᵀX)⁻¹ⱼⱼ times its own TSS."""
    return _or_infinity(diagonal * squares) if diagonal else NAN


def deviance(rss: Ratio, n: int, log_weight: int) -> float:
    """Return -2 log L = n·log(2πσ²) + n - Σ log w, at the likeliest σ², which is RSS/n."""
    sigma = (rss / n).sqrt()
    unweighted = n * (math.log(2 * math.pi) + 1 + 2 * math.log(sigma)) if sigma else -INFINITY
    return unweighted - float(Ratio(log_weight, 1 << LOG_BITS))


def _or_infinity(value: Ratio) -> float:
    try:
        return float(value)
    except OutOfRangeError:
        return INFINITY
