"""The diagnostics in plain words: a sentence for each real problem, and what to try."""

from __future__ import annotations

import math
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


def findings(d: Diagnostics, rows: SecondPass, curvature: Curvature) -> list[str]:
    """Return the sentences. What the fit's `cov_type` already allows for is not mentioned."""
    notes, n, cov_type = _influence(d, rows), rows.n, rows.fit.options.cov_type
    statistic, p = d.breusch_pagan
    if p < RARE and statistic > LEAST_SHARE * n and not cov_type:
        notes.append(
            f"The spread of the errors changes with the features (Breusch-Pagan p {p:.2g}), so the"
            " standard errors are unreliable. Try --cov-type HC3, weights, or the log of y"
        )
    correlation = 1 - d.durbin_watson / 2
    if correlation > max(RARE_Z / math.sqrt(n), LEAST_CORRELATION) and cov_type not in (
        "HAC",
        "cluster",
    ):
        notes.append(
            f"Each error follows the one before it (Durbin-Watson {d.durbin_watson:.2f}), so the"
            " standard errors are too small. If the rows are in time order, try --cov-type HAC;"
            " otherwise a term is missing"
        )
    p, name = curvature.strongest()
    if p < RARE:
        name = name and (name if rows.fit.design.formula and "(" in name else quoted(name))
        remedy = f"adding I({name}^2) to a formula" if name else "a product of two terms"
        notes.append(
            f"The residuals follow a curve in {name or 'the fitted values'} (p {p:.2g}), so the"
            + " model"
            f" has the wrong shape. Try {remedy}, or a log"
        )
    return notes


def _influence(d: Diagnostics, rows: SecondPass) -> list[str]:
    """Name a row that is both an outlier and moves the estimates by a standard error or more."""
    k, df, design = len(rows.lines), rows.covariance.df_resid, rows.fit.design
    for i in d.most_influential():
        if d.cooks_distance[i] * k >= 1 and t_tails(d.studentized[i], df - 1) * rows.n < RARE:
            return [
                f"One row moves the answer: {d.noun} {d.rows[i]} is {abs(d.studentized[i]):.3g}"
                + " sds off"
                f" the others' fit (Cook's distance {d.cooks_distance[i]:.2g}). Check it, and try"
                " the fit without it"
            ]
    # A level with one row is fitted by that row, as anyone would expect.
    if 1.0 in d.leverage and not (design.formula and design.encoding.categories):  # type: ignore[attr-defined]
        return [
            f"One row decides a coefficient by itself: {d.noun} {d.rows[d.leverage.index(1.0)]} has"
            " leverage 1. Check it, or add rows like it"
        ]
    return []
