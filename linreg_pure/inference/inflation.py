"""The generalised VIF of a term of several columns, such as a category. This needs full Python.

It is Fox and Monette's: how much the other terms swell the volume of the term's confidence region,
squared. With S for the terms' centred sums of products and C = S⁻¹, that is det(S)·det(C) over just
the term's rows and columns. Unlike each column's own VIF, it is the same whatever the baseline.
"""

from __future__ import annotations

import math

from ..arithmetic import quotient
from ..fitting import Fit
from ..matrix import dot
from ..moments import CONSTANT
from ..runtime import INFINITY

# The largest log of a float.
LARGEST_LOG = 709


def generalised_vifs(fit: Fit, vifs: list[float]) -> dict[str, tuple[list[int], float]]:
    """Return, by name, the kept columns and the GVIF of each term that has several."""
    dropped = set(fit.outcome().dropped)
    kept = [j for j in range(len(vifs)) if j not in dropped]
    results = {}
    inverse = None
    for group in fit.design.term_groups():
        own = [j for j in group.places if j not in dropped]
        if len(own) < 2:
            continue
        # The other terms together have the same GVIF, and may be fewer.
        others = sorted(set(kept).difference(own))
        block = min(own, others, key=len)
        if len(block) < 2:
            results[group.name] = own, vifs[block[0]] if block else 1.0
            continue
        inverse = inverse or fit.least_squares().inverse().integers
        places = [j + 1 for j in block]
        log = sum(math.log(vifs[j]) for j in block)
        log += _log_determinant(_centred_sums(fit, places))
        log += _log_determinant([[inverse[i][j] for j in places] for i in places])
        results[group.name] = own, math.exp(log) if log < LARGEST_LOG else INFINITY
    return results


def _centred_sums(fit: Fit, places: list[int]) -> list[list[int]]:
    sums = fit.moments.sums
    weight = sums[CONSTANT][CONSTANT]
    totals = sums[CONSTANT] if fit.design.has_intercept else [0] * len(sums)
    return [[weight * sums[i][j] - totals[i] * totals[j] for j in places] for i in places]


def _log_determinant(matrix: list[list[int]]) -> float:
    """Return that of a covariance's correlations, by Cholesky's method; or nan if it is lost."""
    sds = [math.isqrt(row[j] << 128) for j, row in enumerate(matrix)]
    factor: list[list[float]] = []  # its rows, each stopping short of the diagonal
    diagonal: list[float] = []
    for row, sd in zip(matrix, sds):
        new: list[float] = []
        for value, other_sd, earlier, pivot in zip(row, sds, factor, diagonal):
            new.append((quotient(value << 128, sd * other_sd) - dot(new, earlier)) / pivot)
        square = 1 - dot(new, new)
        if square < 1e-12:
            return math.nan
        factor.append(new)
        diagonal.append(math.sqrt(square))
    return 2 * sum(map(math.log, diagonal))
