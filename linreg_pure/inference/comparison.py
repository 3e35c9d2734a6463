"""The F test of a model against a smaller one, which is nested in it and has the same rows."""

from ..arithmetic.ratio import Ratio
from ..errors import InputError
from ..fitting.cov_types import refuse_robust
from ..fitting.sums import total_weight
from .anova import f_test
from .constant import spans_constant
from .requirements import usable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..fitting import Fit

# Sums made in floats agree to far better than one part in this.
AGREEMENT = 10**9


def compare(large: "Fit", small: "Fit") -> "tuple[float, float]":
    """Return F and its p-value."""
    for fit in (large, small):
        refuse_robust(fit.options, "compare")
    c, other = usable(large, "tests"), usable(small, "tests")
    weights = total_weight(large), total_weight(small)
    same = large.moments.count == small.moments.count and _near(
        weights[0], weights[1], weights[0] * weights[0]
    )
    if not (same and _agree(large, small, [(-1, -1)])):
        raise InputError("the two models were not fitted to the same rows, y and weights")
    if not _is_nested(large, small) or other.df_resid <= c.df_resid:
        raise InputError(
            "the other model is not a smaller one nested in this: it must have fewer terms, and"
            + " each must be among the terms of this one"
        )
    return f_test(other.residual_squares - c.residual_squares, other.df_resid - c.df_resid, c)


def _is_nested(large: "Fit", small: "Fit") -> bool:
    """Find each of the smaller model's columns in the larger, by its sums or by its formula."""
    has_constant = large.options.fit_intercept or spans_constant(large)
    if small.options.fit_intercept and not has_constant:
        return False
    matched = [(-1, -1)]
    for j in range(1, len(small.design.terms) + 1):
        places = range(1, len(large.design.terms) + 1)
        twins = [i for i in places if _agree(large, small, [(-1, -1), (i, j)])]
        twins = [i for i in twins if _agree(large, small, matched + [(i, j)])]
        if twins:
            matched.append((twins[0], j))
        elif not _is_margin(large.design, small.design, j - 1):
            return False
    return True


def _is_margin(large: "Any", small: "Any", j: int) -> bool:
    """Say whether column j is a sum of the larger model's, as a level is of its cells."""
    if not (large.formula and small.formula):
        return False

    def parts(design: "Any") -> "list[tuple[list[str], set[str]]]":
        e = design.encoding
        return [
            (sorted([e.numerics[k].text for k in a]), {e.categories[k].text for k in b})
            for a, b in e.parts
        ]

    def totals(design: "Any", name: str) -> "Any":
        c = [each.text for each in design.encoding.categories].index(name)
        values, over = design.sums[1].tables[(c,), ()]
        return {level: float(Ratio(n, over)) for level, n in values.items()}

    [(numerics, categories)] = [part for part, span in zip(parts(small), small.spans) if j in span]
    is_inside = any(numerics == a and categories <= b and b for a, b in parts(large))
    return is_inside and all(totals(large, name) == totals(small, name) for name in categories)


def _agree(a: "Fit", b: "Fit", pairs: "list[tuple[int, int]]") -> bool:
    """Say whether the last pair of columns agree in mean, and in covariance with each pair."""
    (i, j), (s, t) = pairs[-1], (a.moments.sums, b.moments.sums)

    def covariance(sums: "list[list[int]]", x: int, y: int) -> Ratio:
        return Ratio(sums[0][0] * sums[x][y] - sums[0][x] * sums[0][y], sums[0][0] ** 2)

    spread = covariance(s, i, i)
    return _near(Ratio(s[0][i], s[0][0]), Ratio(t[0][j], t[0][0]), spread) and all(
        _near(covariance(s, i, k), covariance(t, j, m), spread * covariance(s, k, k))
        for k, m in pairs
    )


def _near(a: Ratio, b: Ratio, scale_squared: Ratio) -> bool:
    return (a - b) * (a - b) * AGREEMENT**2 <= scale_squared
