"""The diagnostics in plain words: a sentence for each real problem, and what to try.

What the fit's `cov_type` already allows for is not mentioned, and does not set off another finding.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from heapq import nlargest, nsmallest
from typing import TYPE_CHECKING, NamedTuple

from ..matrix import dot
from .distributions import t_tails

if TYPE_CHECKING:
    from ..expressions import Expression
    from ..observations import Observations
    from .curvature import Curvature
    from .diagnostics import Diagnostics
    from .second_pass import SecondPass

# Each of the four tests gives a false alarm this often, so sound data passes 98 times in 100.
RARE = 0.005
# The normal deviate that is exceeded that rarely.
RARE_Z = 2.576
# In a long table a slight effect is certain, and harmless. So report neighbouring errors only if
# their correlation is at least this,
LEAST_CORRELATION = 0.1
# and changing spread only if it explains this share of the variance of the squared residuals.
LEAST_EXPLAINED = 0.005
# Report outliers that leave the estimates alone only if they hold this share of the RSS.
LEAST_SHARE = 0.25
# At most this many rows, and a tenth of all, are tried as outliers.
MOST_OUTLIERS = 10
# Where the spread may change, an outlier must also stand out among this many rows like it.
NEIGHBOURS = 20


class Outliers(NamedTuple):
    """Some rows, by their places in the diagnostics, and their share of the RSS."""

    places: list[int]
    share: float


def findings(
    checks: Diagnostics, second_pass: SecondPass, curvature: Curvature, observations: Observations
) -> list[str]:
    """Return the sentences."""
    outliers = _find_outliers(checks, second_pass)
    notes = [_outlier_finding(checks, second_pass, outliers)]
    if not notes[0]:
        notes.append(_lone_row_finding(checks, second_pass, observations))
    if outliers.share <= 1 / 2:  # or the other tests would only be measuring those rows
        notes.append(_spread_finding(checks, second_pass))
        notes.append(_sequence_finding(checks, second_pass))
        notes.append(_curve_finding(checks, second_pass, curvature, observations))
    return [note for note in notes if note]


def _find_outliers(checks: Diagnostics, second_pass: SecondPass) -> Outliers:
    """Return the rows that are too far off to be chance.

    One outlier can hide another, so each is judged without the worse ones, as in Rosner's test.
    """
    df = second_pass.covariance.df_resid
    t = checks.studentized
    known = [i for i in range(second_pass.n) if not math.isnan(t[i])]
    tried = min(max(second_pass.n // 10, 1), MOST_OUTLIERS, int(df) - 1)
    worst = nlargest(tried, known, key=lambda i: abs(t[i]))
    outliers = Outliers([], 0.0)
    share_left = 1.0
    for count, i in enumerate(worst, 1):
        own_share = 1 - (df - 1) / (df - 1 + t[i] * t[i])  # of the RSS, which goes with this row
        share_left = max(share_left - own_share, 1e-30)
        p = t_tails(math.sqrt(own_share / share_left * (df - count)), df - count)
        # These rows were picked as the worst of many, so allow for the tests that this amounts to.
        # The power of n is capped at 3: a full count of the ways would hide a group of real ones.
        test_count = second_pass.n ** min(count, 3) * count
        if p * test_count < RARE:
            outliers = Outliers(worst[:count], 1 - share_left)
    if second_pass.fit.options.cov_type and outliers.places:
        others = [i for i in known if i not in outliers.places]
        if not any(_stands_out_nearby(checks, i, others) for i in outliers.places):
            return Outliers([], 0.0)
    return outliers


def _stands_out_nearby(checks: Diagnostics, i: int, others: list[int]) -> bool:
    """Say whether row i is an outlier beside the rows nearest in fitted value, and in leverage."""
    t = checks.studentized
    for measure in (checks.fitted, checks.leverage):
        distances = {k: abs(measure[k] - measure[i]) for k in others}
        nearest = nsmallest(NEIGHBOURS, others, key=distances.__getitem__)
        local_sd = math.sqrt(sum(t[k] * t[k] for k in nearest) / len(nearest))
        if local_sd and t_tails(t[i] / local_sd, len(nearest)) * len(t) >= RARE:
            return False
    return True


# Each of the functions below returns a sentence, or "" if it has nothing to report.


def _outlier_finding(checks: Diagnostics, second_pass: SecondPass, outliers: Outliers) -> str:
    """Name outliers that move the estimates by a standard error, or swell all the errors."""
    squared_move = sum(checks.cooks_distance[i] for i in outliers.places) * second_pass.rank
    if not (squared_move >= 1 or outliers.share > LEAST_SHARE):
        return ""
    verb, effect = ("move", "the answer") if squared_move >= 1 else ("swell", "the standard errors")
    if len(outliers.places) > 1:
        labels = ", ".join(str(checks.rows[i]) for i in sorted(outliers.places))
        return (
            f"A few rows {verb} {effect}: {checks.noun}s {labels} are far off the others' fit."
            " Check them, and try the fit without them"
        )
    [i] = outliers.places
    t = abs(checks.studentized[i])
    size = f"{t:.3g} sds" if math.isfinite(t) else "the only one"
    return (
        f"One row {verb}s {effect}: {checks.noun} {checks.rows[i]} is {size} off the others' fit"
        f" (Cook's distance {checks.cooks_distance[i]:.2g}). Check it, and try the fit without it"
    )


def _lone_row_finding(
    checks: Diagnostics, second_pass: SecondPass, observations: Observations
) -> str:
    """Name a row of leverage 1, unless it is just alone in a level, or in columns of 0s and 1s."""
    if 1.0 not in checks.leverage or second_pass.fit.design.has_categories():
        return ""
    lone = {label for label, h in zip(checks.rows, checks.leverage) if h == 1}
    for batch in second_pass.batches(observations):
        rows = [i for i, label in enumerate(batch.block.labels) if label in lone]
        for i, q in zip(rows, second_pass.coordinates_of(batch, rows)):
            label = batch.block.labels[i]
            if not _moves_only_dummies(q, second_pass):
                return (
                    f"One row decides a coefficient by itself: {checks.noun} {label} has leverage"
                    " 1. Check it, or add rows like it"
                )
    return ""


def _moves_only_dummies(q: Sequence[float], second_pass: SecondPass) -> bool:
    """Say whether the y of a row at coordinates q affects no slope but those of 0/1 columns.

    Raising that y adds to the fitted line a multiple of Σ qₖ·(coordinate k, as a line).
    """
    fit = second_pass.fit
    negligible = 1e-12 * dot(q, q)  # beside the mean square of that line, ‖q‖²
    for place in range(1, len(fit.design.terms) + 1):
        if not fit.moments.is_dummy(place):
            lines = zip(second_pass.coordinates, q)
            sd = fit.equations.sd(place)
            move = sum(float(line.coefficient(place) * sd) * q_k for line, q_k in lines)
            if move * move > negligible:
                return False
    return True


def _spread_finding(checks: Diagnostics, second_pass: SecondPass) -> str:
    statistic, p = checks.breusch_pagan
    if second_pass.fit.options.cov_type or not (
        p < RARE and statistic > LEAST_EXPLAINED * second_pass.n
    ):
        return ""
    fit = second_pass.fit
    remedies = [_cov_option(checks, "HC3")]
    remedies.append("other weights" if fit.moments.is_weighted() else "weights")
    if not _has_log(fit.design.response):
        remedies.append("the log of y")
    return (
        f"The spread of the errors changes with the features (Breusch-Pagan p {p:.2g}), so the"
        f" standard errors are unreliable. Try {_either(remedies)}"
    )


def _sequence_finding(checks: Diagnostics, second_pass: SecondPass) -> str:
    least = max(RARE_Z / math.sqrt(second_pass.n), LEAST_CORRELATION)
    if second_pass.fit.options.cov_type in ("HAC", "cluster") or not _correlation(checks) > least:
        return ""
    return (
        f"Each error follows the one before it (Durbin-Watson {checks.durbin_watson:.2f}), so the"
        " standard errors are too small. If the rows are in time order, try"
        f" {_cov_option(checks, 'HAC')}; otherwise a term is missing"
    )


def _curve_finding(
    checks: Diagnostics, second_pass: SecondPass, curvature: Curvature, observations: Observations
) -> str:
    design = second_pass.fit.design
    suspects = [curve for curve in curvature.curves() if curve.p < RARE]
    for curve in sorted(suspects, key=lambda curve: curve.p):
        p = curvature.robust_p(curve, observations) if second_pass.fit.options.cov_type else curve.p
        if p >= RARE:
            continue
        if curve.feature is None:
            subject = "the fitted values"
            remedies = ["a product of two terms" if design.width > 1 else "a higher power"]
            if not _has_log(design.response):
                remedies.append("the log of y")
        else:
            subject = design.spelling(curve.feature)
            remedies = [f"adding I({subject}^2) to a formula"]
            feature = design.numerics()[curve.feature]
            if not _has_log(feature) and feature.text not in design.categories_and_dates():
                remedies.append("its log")
        verdict = "may have" if _correlation(checks) > 1 / 2 else "has"  # a drift can mimic a curve
        return (
            f"The residuals follow a curve in {subject} (p {p:.2g}), so the model {verdict} the"
            f" wrong shape. Try {_either(remedies)}"
        )
    return ""


def _correlation(checks: Diagnostics) -> float:
    """Return about the correlation of each error with the one before it."""
    return 1 - checks.durbin_watson / 2


def _has_log(expression: Expression | None) -> bool:
    if expression is None:
        return False
    return expression.kind.startswith("log") or any(map(_has_log, expression.parts))


def _either(remedies: list[str]) -> str:
    return ", ".join(remedies[:-1]) + ", or " + remedies[-1] if remedies[1:] else remedies[0]


def _cov_option(checks: Diagnostics, cov_type: str) -> str:
    """Spell the option as the user would: on the command line, if the rows are a file's."""
    return f"--cov-type {cov_type}" if checks.noun == "line" else f'cov_type="{cov_type}"'


def without_options(finding: str) -> str:
    """Return a finding for a reader who did not run the program, and has no use for its options."""
    return re.sub(r'(?:--cov-type |cov_type=")(\w+)"?', r"\1 standard errors", finding)
