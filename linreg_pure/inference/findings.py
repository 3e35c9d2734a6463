"""The diagnostics in plain words: a sentence for each real problem, and what to try."""

from __future__ import annotations

import math
from heapq import nlargest
from typing import TYPE_CHECKING

from ..design.tokens import quoted
from .distributions import t_tails

if TYPE_CHECKING:
    from .curvature import Curvature
    from .diagnostics import Diagnostics
    from .second_pass import SecondPass

# Each of the four tests cries wolf this often, so well-behaved data passes 98 times in 100.
RARE = 0.005
# The normal deviate that is exceeded that rarely.
RARE_Z = 2.576
# In a long table a slight effect is certain, and harmless. These are the least worth a word: a
# correlation between neighbouring errors, and a share of the variance of their squares.
LEAST_CORRELATION, LEAST_SHARE = 0.1, 0.005
# Outliers are worth one if they make up this share of the residual squares. So many are sought.
LEAST_SWELLING, MOST_OUTLIERS = 0.25, 10


def findings(d: Diagnostics, rows: SecondPass, curvature: Curvature) -> list[str]:
    """Return the sentences. What the fit's `cov_type` already allows for is not mentioned."""
    n, cov_type, (outliers, share) = rows.n, rows.fit.options.cov_type, _outliers(d, rows)
    notes = _influence(d, rows, outliers, share)
    if share > 1 / 2:  # the other tests would only be measuring those rows
        return notes
    statistic, p = d.breusch_pagan
    option = "--cov-type {}" if d.noun == "line" else 'cov_type="{}"'  # as the caller spells it
    if p < RARE and statistic > LEAST_SHARE * n and not cov_type:
        notes.append(
            f"The spread of the errors changes with the features (Breusch-Pagan p {p:.2g}), so the"
            f" standard errors are unreliable. Try {option.format('HC3')}, weights, or the log of y"
        )
    correlation = 1 - d.durbin_watson / 2
    is_allowed_for = cov_type in ("HAC", "cluster")
    if correlation > max(RARE_Z / math.sqrt(n), LEAST_CORRELATION) and not is_allowed_for:
        notes.append(
            f"Each error follows the one before it (Durbin-Watson {d.durbin_watson:.2f}), so the"
            " standard errors are too small. If the rows are in time order, try"
            f" {option.format('HAC')}; otherwise a term is missing"
        )
    p, name = curvature.strongest()
    if p < RARE:
        name = name and (name if rows.fit.design.formula and "(" in name else quoted(name))
        remedy = f"adding I({name}^2) to a formula" if name else "a product of two terms"
        verdict = "may have" if correlation > 1 / 2 else "has"  # a slow drift can mimic a curve
        notes.append(
            f"The residuals follow a curve in {name or 'the fitted values'} (p {p:.2g}), so the"
            f" model {verdict} the wrong shape. Try {remedy}, or a log"
        )
    return notes


def _outliers(d: Diagnostics, rows: SecondPass) -> tuple[list[int], float]:
    """Return the places of the outliers, and their share of the residual squares.

    One outlier can hide another, so each is judged without the worse ones, as in Rosner's test.
    """
    df, t = rows.covariance.df_resid, d.studentized
    known = [i for i in range(rows.n) if t[i] == t[i]]
    worst = nlargest(min(max(rows.n // 10, 1), MOST_OUTLIERS), known, key=lambda i: abs(t[i]))
    found, left = (0, 0.0), 1.0
    for count, i in enumerate(worst[: int(df) - 1], 1):
        own = 1 - (df - 1) / (df - 1 + t[i] * t[i])  # how much of them would go with this row
        left = max(left - own, 1e-30)
        p = t_tails(math.sqrt(own / left * (df - count)), df - count)
        if p * rows.n ** min(count, 3) * count < RARE:  # allowing for the ways to pick the rows
            found = count, 1 - left
    return worst[: found[0]], found[1]


def _influence(d: Diagnostics, rows: SecondPass, outliers: list[int], share: float) -> list[str]:
    """Name outliers that move the estimates by a standard error, or swell all of those."""
    k, design = len(rows.lines), rows.fit.design
    if sum(d.cooks_distance[i] for i in outliers) * k >= 1 or share > LEAST_SWELLING:
        if len(outliers) > 1:
            labels = ", ".join(str(d.rows[i]) for i in sorted(outliers))
            return [
                f"A few rows move the answer: {d.noun}s {labels} are far off the others' fit."
                " Check them, and try the fit without them"
            ]
        [i] = outliers
        t = abs(d.studentized[i])
        size = f"{t:.3g} sds" if math.isfinite(t) else "the only one"
        return [
            f"One row moves the answer: {d.noun} {d.rows[i]} is {size} off the others' fit (Cook's"
            f" distance {d.cooks_distance[i]:.2g}). Check it, and try the fit without it"
        ]
    # A level with one row is fitted by that row, as anyone would expect.
    if 1.0 in d.leverage and not design.categories:
        return [
            f"One row decides a coefficient by itself: {d.noun} {d.rows[d.leverage.index(1.0)]} has"
            " leverage 1. Check it, or add rows like it"
        ]
    return []
