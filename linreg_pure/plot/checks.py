"""Pictures of a fit's diagnostics."""

from __future__ import annotations

import math
from statistics import NormalDist

from ..errors import NotEnoughDataError
from ..inference.diagnostics import Diagnostics
from .figure import Figure

# So many of the most influential rows are named.
LABELLED = 3
RESIDUAL = "studentized residual"


def qq_of(d: Diagnostics) -> Figure:
    """Plot the sorted studentized residuals against where a normal sample's would fall."""
    found = sorted(d.studentized[i] for i in _defined(d))
    n = len(found)
    a = 3 / 8 if n <= 10 else 1 / 2  # as R's ppoints
    normal = list(map(NormalDist().inv_cdf, [(k + 1 - a) / (n + 1 - 2 * a) for k in range(n)]))
    ends = [normal[0], normal[-1]]
    return Figure("Normal Q-Q", "normal quantile", RESIDUAL, (normal, found), (ends, ends))


def influence_of(d: Diagnostics) -> Figure:
    """Plot the studentized residuals against leverage, and name the rows that move the fit most."""
    shown = _defined(d)
    h, t = [d.leverage[i] for i in shown], [d.studentized[i] for i in shown]
    top = [i for i in d.most_influential() if math.isfinite(d.studentized[i])][:LABELLED]
    labels = [(d.leverage[i], d.studentized[i], f"{d.noun} {d.rows[i]}") for i in top]
    return Figure("Influence", "leverage", RESIDUAL, (h, t), ([0, max(h)], [0, 0]), labels=labels)


def _defined(d: Diagnostics) -> list[int]:
    places = [i for i, t in enumerate(d.studentized) if math.isfinite(t)]
    if not places:
        raise NotEnoughDataError(f"no row has a {RESIDUAL}: the fit is perfect or too small")
    return places
