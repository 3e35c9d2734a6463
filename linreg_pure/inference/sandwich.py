"""Standard errors that do not assume equal spread, or independent rows.

The covariance is (XᵀX)⁻¹·M·(XᵀX)⁻¹. The "meat" M sums the products of the scores w·e·z, and each
`cov_type` has its own way of doing that. Here z is replaced by q, for which XᵀX is n·I.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from operator import add, mul, sub
from typing import Any

from ..arithmetic.integers import quotient, split_all
from ..errors import NotEnoughDataError, OptionError, SingularMatrixError
from ..fitting import Fit
from ..matrix import Matrix
from ..matrix.core import identity, multiply, multiply_vector, transpose
from ..moments import mirrored
from ..runtime import NAN, bit_length, dot
from .constant import has_constant
from .robust import Robust
from .second_pass import ALONE, Batch, SecondPass

Scores = list[Sequence[float]]  # a column for each coordinate
# Each coordinate's coefficients are cut to this many bits beyond what its terms' sizes need.
SPARE_BITS = 80


def sandwich(fit: Fit, X: Any, y: Any, weights: Any, groups: Any) -> Robust | None:
    """Return the robust covariance, or None for a perfect fit, whose errors are all zero."""
    rows, kind = SecondPass(fit, "robust standard errors"), fit.options.cov_type
    if rows.is_perfect:
        return None
    n, df, batches = rows.n, int(rows.covariance.df_resid), rows.batches(X, y, weights, groups)
    alone: list[Sequence[float]] = []
    if kind == "cluster":
        totals = _by_cluster(batches)
        if len(totals) < 2:
            raise NotEnoughDataError("clustered standard errors need two or more groups")
        factor, df = len(totals) / (len(totals) - 1) * (n - 1) / df, len(totals) - 1
        meat, note = _products([list(zip(*totals))]), f"clustered in {len(totals)} groups"
    elif kind == "HAC":
        lags = fit.options.max_lags
        lags = int(4 * (n / 100) ** (2 / 9)) if lags is None else lags
        if lags >= n:
            raise OptionError(f"max_lags is {lags}, but there are only {n} rows")
        factor, note = 1 / (lags + 1), f"HAC (Newey-West) with {lags} lag{'s' * (lags != 1)}"
        meat = _products(_moving_sums(batches, lags, len(rows.lines)))
    else:
        power = {"HC2": 0.5, "HC3": 1.0}.get(kind, 0.0)
        factor, note = n / df if kind == "HC1" else 1.0, f"robust ({kind})"
        meat = _products(_inflated(batch, power, n, alone) for batch in batches)
    spread = [[factor * value / n / n for value in row] for row in meat]

    bread, over = _over_one_denominator(rows)
    values, shift = split_all(list(chain.from_iterable(spread)))
    middle = [values[i : i + len(spread)] for i in range(0, len(values), len(spread))]
    matrix = multiply(multiply(bread, middle), transpose(bread))
    notes = [f"Standard errors and tests are {note}"]
    undefined = sorted({j for q in alone for j in _moved_by(q, bread)})
    if alone:
        notes.append(
            f"{len(alone)} row(s) have leverage 1, so the errors that rest on them are undefined"
        )
    f = NAN if alone else _wald(rows, spread, df)
    return Robust(matrix, rows.unit * rows.unit / (over * over << shift), df, f, undefined, notes)


def _scores(batch: Batch, residuals: Sequence[float] | None = None) -> Scores:
    weighted = list(map(mul, batch.weights, residuals or batch.residuals))
    return [list(map(mul, weighted, column)) for column in batch.q]


def _inflated(batch: Batch, power: float, n: int, alone: list[Sequence[float]]) -> Scores:
    """Divide each residual by (1 - h)^power. A row with h = 1 has none, so its sd stands in."""
    if not power:
        return _scores(batch)
    h = batch.leverage(n)
    residuals = [e / (abs(1 - each) or 1) ** power for e, each in zip(batch.residuals, h)]
    for i in range(len(h) if max(h) > 1 - ALONE else 0):
        if h[i] > 1 - ALONE:
            alone.append([column[i] for column in batch.q])
            residuals[i] = 1 / math.sqrt(batch.weights[i])
    return _scores(batch, residuals)


def _by_cluster(batches: Iterable[Batch]) -> list[Sequence[float]]:
    totals: dict[Any, Sequence[float]] = {}
    for batch in batches:
        for group, score in zip(batch.groups, zip(*_scores(batch))):
            totals[group] = list(map(add, totals[group], score)) if group in totals else score
    return list(totals.values())


def _moving_sums(batches: Iterable[Batch], lags: int, k: int) -> Iterator[Scores]:
    """Yield the sums of each lags + 1 scores in a row, with zeros beyond both ends.

    Two rows l apart share lags + 1 - l of those sums, so their products have Bartlett's weights.
    """
    zeros: Scores = [[0.0] * lags] * k
    recent = zeros
    for scores in chain(map(_scores, batches), [zeros]):
        columns = [[*old, *new] for old, new in zip(recent, scores)]
        recent = [column[len(column) - lags :] for column in columns]
        running = [list(accumulate(column, initial=0.0)) for column in columns]
        yield [list(map(sub, each[lags + 1 :], each)) for each in running]


def _products(parts: Iterable[Sequence[Sequence[float]]]) -> list[list[float]]:
    lower: list[list[float]] = []
    for columns in parts:
        more = [multiply_vector(columns[: i + 1], column) for i, column in enumerate(columns)]
        lower = [list(map(add, a, b)) for a, b in zip(lower, more)] if lower else more
    return mirrored(lower)


def _over_one_denominator(rows: SecondPass) -> tuple[list[list[int]], int]:
    """Return the matrix that turns coefficients on the coordinates into θ, over a power of two."""
    sums = rows.fit.moments.sums
    longest = max(bit_length(row[j]) for j, row in enumerate(sums[:-1])) - bit_length(sums[0][0])
    shift = longest // 2 + SPARE_BITS
    columns = [[(c << shift) // q.denominator for c in q.numerators] for q in rows.lines]
    return transpose(columns), 1 << shift


def _moved_by(q: Sequence[float], bread: list[list[int]]) -> list[int]:
    """Return the estimates that change with the y of a row that has these coordinates."""
    point = split_all(q)[0]
    size = dot(point, point)
    return [j for j, b in enumerate(bread) if dot(b, point) ** 2 * 10**16 > dot(b, b) * size]


def _wald(rows: SecondPass, spread: list[list[float]], df: int) -> float:
    """Return F for the fit being no better than a constant, or without one no better than zero."""
    contrasts = _beyond_constant(rows)
    effects = multiply_vector(contrasts, rows.effects)
    if not effects or rows.fit.options.cov_type == "cluster" and df < len(effects):
        return NAN
    try:
        solved = Matrix(multiply(multiply(contrasts, spread), transpose(contrasts))).solve(effects)
    except SingularMatrixError:
        return NAN
    return max(float(dot(effects, solved)) / len(effects), 0.0)


def _beyond_constant(rows: SecondPass) -> list[list[float]]:
    """Return combinations of the coordinates that leave out any constant that the model has."""
    fit, contrasts = rows.fit, identity(len(rows.lines), 1.0)
    if not has_constant(fit):
        return contrasts
    totals = fit.moments.sums[0][:-1]
    means = [quotient(dot(q.numerators, totals), q.denominator * totals[0]) for q in rows.lines]
    k = means.index(max(means, key=abs))
    for contrast, mean in zip(contrasts, means):
        contrast[k] = -mean / means[k]
    return contrasts[:k] + contrasts[k + 1 :]
