"""The F test of a model against a smaller one, which is nested in it and has the same rows.

Nested means that each of the smaller model's terms is a combination of the larger one's. A model
keeps no rows, so both conditions are judged by the moments: the same column of the same rows must
have the same mean, and the same covariance with y and with each other column.
"""

from __future__ import annotations

import math

from ..errors import InputError
from ..fitting.submodels import has_constant
from ..moments import Y
from .anova import f_test
from .covariance import usable_covariance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..arithmetic import Ratio
    from ..fitting import Fit
    from ..moments import Moments

    # A column's place in the first of two moments, and the place of its match in the second.
    Pair = tuple[int, int]

# Sums made in floats agree to far better than this share of their size.
AGREEMENT = 1e-9


def compare(large: Fit, small: Fit) -> tuple[float, float]:
    """Return F and its p-value."""
    large.options.refuse_robust("compare")
    small.options.refuse_robust("compare")
    of_large = usable_covariance(large, "tests")
    of_small = usable_covariance(small, "tests")
    if not _have_same_y(large.moments, small.moments):
        raise InputError("the two models were not fitted to the same rows, y and weights")
    extra_df = of_small.df_resid - of_large.df_resid
    if extra_df <= 0 or not _is_nested(large, small):
        raise InputError(
            "the other model is not a smaller one nested in this: it must have fewer terms, each"
            + " must be among the terms of this one, and their rows must be the same"
        )
    return f_test(of_small.residual_squares - of_large.residual_squares, extra_df, of_large)


def _have_same_y(first: Moments, second: Moments) -> bool:
    return (
        first.count == second.count
        and _difference(first.weight, second.weight, first.weight * first.weight) <= AGREEMENT
        and _mismatch(first, second, (Y, Y), []) <= AGREEMENT
    )


def _is_nested(large: Fit, small: Fit) -> bool:
    """Find each of the smaller model's terms in the larger: as a twin, or else by the designs."""
    if small.design.has_intercept and not has_constant(large):
        return False
    twins = _find_twins(large.moments, small.moments)
    if len(twins) == len(small.design.terms):
        return True
    expected = large.design.moments_of_smaller(small.design, twins, large.sums)
    if expected is None:
        return False
    matched = [(Y, Y)]
    for place in range(1, len(small.design.terms) + 1):
        if _mismatch(expected, small.moments, (place, place), matched) > AGREEMENT:
            return False
        matched.append((place, place))
    return True


def _find_twins(large: Moments, small: Moments) -> dict[int, int]:
    """Pair each term of the smaller model with one of the larger that has the same sums, if any.

    The result has their places in the designs, which are one less than in the moments.
    """
    twins = {}
    matched = [(Y, Y)]
    for j in range(1, len(small.sums) - 1):
        candidates = []
        for i in range(1, len(large.sums) - 1):
            mismatch = _mismatch(large, small, (i, j), matched)
            if mismatch <= AGREEMENT:
                candidates.append((mismatch, i))
        if candidates:
            _, best = min(candidates)  # there are several if some terms are all but copies
            matched.append((best, j))
            twins[j - 1] = best - 1
    return twins


def _mismatch(first: Moments, second: Moments, pair: Pair, matched: list[Pair]) -> float:
    """Return how far a pair of columns differ: in mean, variance, or covariance with those matched.

    It stops looking once they plainly differ.
    """
    i, j = pair
    variance = first.covariance(i, i)
    worst = _difference(first.mean(i), second.mean(j), variance)
    for k, m in [pair] + matched:
        if worst > AGREEMENT:
            break
        size_squared = variance * first.covariance(k, k)
        worst = max(
            worst, _difference(first.covariance(i, k), second.covariance(j, m), size_squared)
        )
    return worst


def _difference(a: Ratio, b: Ratio, size_squared: Ratio) -> float:
    """Return |a - b| as a share of that size, or 1 if it is more."""
    square = (a - b) * (a - b)
    if not square:
        return 0.0
    if size_squared <= square:
        return 1.0
    return math.sqrt(float(square / size_squared))
