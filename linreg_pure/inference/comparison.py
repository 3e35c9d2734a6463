"""The F test of a model against a smaller one, which is nested in it and has the same rows.

A model keeps no rows, so both conditions are judged by its sums.
"""

from __future__ import annotations

import math

from ..arithmetic.integers import quotient, split_all
from ..arithmetic.ratio import Ratio
from ..design import times
from ..errors import InputError
from ..fitting.cov_types import refuse_robust
from ..fitting.sums import total_weight
from ..moments import mirrored
from ..runtime import INFINITY, dot
from .anova import f_test
from .constant import has_constant
from .requirements import usable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..fitting import Fit

    Sums = list[list[int]]

# Sums made in floats agree to far better than this share of their size.
AGREEMENT = 1e-9
Y = -1  # its place in the sums


def compare(large: Fit, small: Fit) -> tuple[float, float]:
    """Return F and its p-value."""
    for fit in (large, small):
        refuse_robust(fit.options, "compare")
    c, other = usable(large, "tests"), usable(small, "tests")
    weight, s, t = total_weight(large), large.moments.sums, small.moments.sums
    miss = max(_gap(weight, total_weight(small), weight * weight), _miss(s, t, [(Y, Y)]))
    if large.moments.count != small.moments.count or miss > AGREEMENT:
        raise InputError("the two models were not fitted to the same rows, y and weights")
    if not _is_nested(large, small) or other.df_resid <= c.df_resid:
        raise InputError(
            "the other model is not a smaller one nested in this: it must have fewer terms, and"
            + " each must be among the terms of this one"
        )
    return f_test(other.residual_squares - c.residual_squares, other.df_resid - c.df_resid, c)


def _is_nested(large: Fit, small: Fit) -> bool:
    """Find each of the smaller model's columns in the larger, by its sums or by its formula."""
    if small.options.fit_intercept and not has_constant(large):
        return False
    s, t = large.moments.sums, small.moments.sums
    matched, places = [(Y, Y)], range(1, len(large.design.terms) + 1)
    for j in range(1, len(small.design.terms) + 1):
        twins = [i for i in places if _miss(s, t, [(Y, Y), (i, j)]) <= AGREEMENT]
        misses = [(_miss(s, t, matched + [(i, j)]), i) for i in twins]
        miss, twin = min(misses or [(INFINITY, 0)])  # of columns that are all but copies, the best
        if miss <= AGREEMENT:
            matched.append((twin, j))
        elif not (large.design.formula and small.design.formula):
            return False
        elif not (_is_margin(large.design, small.design, j - 1) or _is_by_level(large, small, j)):
            return False
    return True


def _is_margin(large: Any, small: Any, j: int) -> bool:
    """Say whether column j is a sum of the larger model's, as a level is of its cells."""

    def parts(design: Any) -> list[tuple[list[str], set[str]]]:
        e = design.encoding
        return [
            (sorted([e.numerics[k].text for k in a]), {e.categories[k].text for k in b})
            for a, b in e.parts
        ]

    def weights(design: Any, name: str) -> dict[Any, float]:
        c = [each.text for each in design.categories].index(name)
        totals, over = design.sums[1].tables[(c,), ()]
        return {level: quotient(n, over) for level, n in totals.items()}

    [(numerics, categories)] = [part for part, span in zip(parts(small), small.spans) if j in span]
    is_inside = any(numerics == a and categories <= b and b for a, b in parts(large))
    return is_inside and all(weights(large, name) == weights(small, name) for name in categories)


def _is_by_level(large: Any, small: Any, j: int) -> bool:
    """Say whether column j of the sums follows from a category's level, as x does from C(x)."""
    design, term = large.design, small.design.terms[j - 1]
    factors = [small.design.encoding.numerics[k] for k in term if k < small.design.numerics]
    names = list({name for factor in factors for name in factor.columns()})
    for c, category in enumerate(design.categories):
        is_of_it = category.kind == "C" and [category.parts[0].label()] == names
        has_own_term = ((), (c,)) in design.encoding.parts
        if is_of_it and has_own_term and not isinstance(design.levels[c][0], str):
            sums = _sums_by_level(large, c, factors)
            return _miss(sums, small.moments.sums, [(Y, Y), (1, j)]) <= AGREEMENT
    return False


def _sums_by_level(fit: Any, c: int, factors: list[Any]) -> Sums:
    """Return the sums for 1, x and y, where x is the product of the factors at each row's level."""
    from ..design.evaluation import Rows

    levels, tables = fit.design.levels[c], fit.design.sums[1].tables
    rows = Rows({factors[0].columns()[0]: levels}, range(len(levels)), "level")
    x, unit = [1] * len(levels), 1
    for factor in factors:
        values, shift = split_all(rows.values(factor, {}))
        x, unit = times(x, values), unit << shift
    (weights, w_over), (totals, y_over) = tables[(c,), ()], tables[(c,), (fit.design.numerics,)]
    # Everything is put over w_over·y_over·over·unit².
    over = fit.moments.over()
    w = [weights[(level,)] * y_over * over for level in levels]
    wy = [totals[(level,)] * w_over * over * unit for level in levels]
    total_x, total_y, xy = dot(w, x) * unit, sum(wy) * unit, dot(wy, x)
    yy = fit.moments.sums[Y][Y] * w_over * y_over * unit * unit
    return mirrored([[sum(w) * unit * unit], [total_x, dot(w, times(x, x))], [total_y, xy, yy]])


def _miss(s: Sums, t: Sums, pairs: list[tuple[int, int]]) -> float:
    """Return how far the last pair of columns differ: in mean, or in covariance with any pair."""
    i, j = pairs[-1]

    def covariance(sums: Sums, x: int, y: int) -> Ratio:
        return Ratio(sums[0][0] * sums[x][y] - sums[0][x] * sums[0][y], sums[0][0] ** 2)

    spread = covariance(s, i, i)
    miss = _gap(Ratio(s[0][i], s[0][0]), Ratio(t[0][j], t[0][0]), spread)
    for k, m in pairs if miss <= AGREEMENT else ():
        size = spread * covariance(s, k, k)
        miss = max(miss, _gap(covariance(s, i, k), covariance(t, j, m), size))
    return miss


def _gap(a: Ratio, b: Ratio, size_squared: Ratio) -> float:
    """Return |a - b| as a share of that size, or 1 if it is more."""
    square = (a - b) * (a - b)
    if size_squared <= square:
        return float(bool(square))
    return math.sqrt(float(square / size_squared))
