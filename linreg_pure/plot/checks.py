"""Pictures of a fit's diagnostics.

A row's studentized residual is its residual divided by an estimate of that residual's standard
deviation. Its leverage is the weight that its own y has in its fitted value.
"""

from __future__ import annotations

import math
from statistics import NormalDist

from ..errors import NotEnoughDataError
from ..inference.diagnostics import Diagnostics
from .figure import Figure

# The number of influential rows that are named. More labels would crowd one another.
LABELLED_ROWS = 3
# Up to this size, R's `ppoints` spaces a sample's quantiles by a different rule.
SMALL_SAMPLE = 10
RESIDUAL = "studentized residual"


def qq_of(diagnostics: Diagnostics) -> Figure:
    """Plot the sorted studentized residuals against where a normal sample's would fall."""
    residuals = sorted(diagnostics.studentized[i] for i in _rows_with_residuals(diagnostics))
    quantiles = _normal_quantiles(len(residuals))
    ends = [quantiles[0], quantiles[-1]]
    return Figure(
        "Normal Q-Q", "normal quantile", RESIDUAL, points=(quantiles, residuals), line=(ends, ends)
    )


def _normal_quantiles(n: int) -> list[float]:
    """Return about where n sorted draws from the standard normal distribution Φ would fall.

    As in R, draw k is put at Φ⁻¹((k - a) / (n + 1 - 2a)), for k from 1 to n.
    """
    a = 3 / 8 if n <= SMALL_SAMPLE else 1 / 2
    normal = NormalDist()
    return [normal.inv_cdf((k - a) / (n + 1 - 2 * a)) for k in range(1, n + 1)]


def influence_of(diagnostics: Diagnostics) -> Figure:
    """Plot the studentized residuals against leverage, and name the rows that move the fit most."""
    shown = _rows_with_residuals(diagnostics)
    leverages = [diagnostics.leverage[i] for i in shown]
    residuals = [diagnostics.studentized[i] for i in shown]
    zero_line = ([0, max(leverages)], [0, 0])
    return Figure(
        "Influence",
        "leverage",
        RESIDUAL,
        points=(leverages, residuals),
        line=zero_line,
        labels=_influential_labels(diagnostics),
    )


def _influential_labels(diagnostics: Diagnostics) -> list[tuple[float, float, str]]:
    """Return (leverage, residual, name) for the most influential rows that can be plotted."""
    labels = []
    for i in diagnostics.most_influential():
        residual = diagnostics.studentized[i]
        if math.isfinite(residual):
            name = f"{diagnostics.noun} {diagnostics.rows[i]}"
            labels.append((diagnostics.leverage[i], residual, name))
    return labels[:LABELLED_ROWS]


def _rows_with_residuals(diagnostics: Diagnostics) -> list[int]:
    """Return the indices of the rows whose studentized residual is finite. There must be some."""
    indices = [i for i, residual in enumerate(diagnostics.studentized) if math.isfinite(residual)]
    if not indices:
        raise NotEnoughDataError(f"no row has a {RESIDUAL}: the fit is perfect or too small")
    return indices
