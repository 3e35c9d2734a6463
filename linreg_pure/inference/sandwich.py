"""Robust standard errors, which do not assume equal spread, or independent rows.

The covariance is the sandwich (XᵀX)⁻¹·M·(XᵀX)⁻¹. A row's score is w·e·z: its weight times its
residual times its terms. The "meat" M sums the products of the scores, and each `cov_type` has its
own way of doing that. Here z is replaced by the coordinates q of `second_pass`, for which XᵀX is
n·I. So their coefficients have the covariance M/n², and the "bread" only has to turn those into θ.

HC stands for heteroskedasticity-consistent: the spread may differ from row to row. HAC adds
autocorrelation: neighbouring rows may be correlated. With "cluster", any rows of one group may be.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, chain
from operator import sub

from ..arithmetic import Ratio, quotient, to_integer_column
from ..errors import NotEnoughDataError, OptionError
from ..fitting import Fit
from ..fitting.equations import ScaledMatrix
from ..fitting.submodels import has_constant
from ..matrix import dot, identity, mirrored, multiply, multiply_vector, transpose
from ..moments import CONSTANT, Y
from ..observations import Observations
from ..runtime import NAN, bit_length
from ..text_table import listing, plural
from . import RobustCovariance
from .combinations import wald_statistic
from .row_vectors import ClusterTotals, FloatMatrix, add_column_products, zero_triangle
from .second_pass import FULL_LEVERAGE, Batch, SecondPass

Scores = Sequence[Sequence[float]]  # a column for each coordinate

# The bread's coefficients are cut to this many bits beyond what the sizes of their terms need.
SPARE_BITS = 80
# A variance below this share of the others, or of the usual one, is a zero that has been rounded.
VANISHING = 1e-13
# A row moves an estimate unless the cosine between their coordinates is below 1/UNRELATED.
UNRELATED = 10**8
# HC2 and HC3 divide each residual by 1 - h to this power, since a row pulls the fit toward itself.
LEVERAGE_POWERS = {"HC2": 0.5, "HC3": 1.0}


class Meat:
    """M, with the small-sample `factor` that it is to be multiplied by and the `df` of its tests.

    `lone_rows` has the coordinates of any rows of leverage 1 that it had to make up a residual for.
    """

    is_two_way = False  # whether it is clustered by two columns

    def __init__(
        self, matrix: FloatMatrix, factor: float, df: int, title: str, lone_rows: Scores = ()
    ) -> None:
        self.matrix = matrix
        self.factor = factor
        self.df = df
        self.title = title
        self.lone_rows = lone_rows


def with_robust_errors(fit: Fit, observations: Observations) -> Fit:
    """Read the fitted rows again, and return the fit with the covariance of its `cov_type`."""
    second_pass = SecondPass(fit, "robust standard errors")
    if second_pass.is_perfect:  # every kind of error is then zero, whatever the groups or the lags
        return fit
    batches = second_pass.batches(observations)
    df_resid = int(second_pass.covariance.df_resid)
    if fit.options.cov_type == "cluster":
        meat = _clustered(batches, second_pass, df_resid)
    elif fit.options.cov_type == "HAC":
        meat = _newey_west(batches, second_pass, df_resid, fit.options.max_lags)
    else:
        meat = _row_by_row(batches, second_pass, df_resid, str(fit.options.cov_type))
    return fit.with_robust(_sandwich(second_pass, meat))


# The meat


def _row_by_row(
    batches: Iterable[Batch], second_pass: SecondPass, df_resid: int, cov_type: str
) -> Meat:
    """HC0 to HC3: sum each row's score times itself."""
    lone_rows: list[Sequence[float]] = []
    lower = zero_triangle(second_pass.size)
    for batch in batches:
        residuals = batch.residuals
        if cov_type in LEVERAGE_POWERS:
            residuals, lone = _inflated(batch, second_pass.n, LEVERAGE_POWERS[cov_type])
            lone_rows += second_pass.coordinates_of(batch, lone)
        batch.vectors.add_products(batch.weighted(residuals), lower)
    factor = second_pass.n / df_resid if cov_type == "HC1" else 1.0
    matrix = second_pass.products_of_coordinates(lower)
    return Meat(matrix, factor, df_resid, f"robust ({cov_type})", lone_rows)


def _inflated(batch: Batch, n: int, power: float) -> tuple[list[float], list[int]]:
    """Return each e/(1 - h)^power, and the indices of the rows for which that is 0/0.

    Those get their assumed sd, 1/√w. A row that only its absorbed levels fit so well is not one of
    them, since it moves no slope.
    """
    leverages = batch.leverages(n)
    residuals = []
    for e, h, w in zip(batch.residuals, leverages, batch.weights):
        residuals.append(1 / math.sqrt(w) if h > FULL_LEVERAGE else e / (1 - h) ** power)
    lone = [i for i, h in enumerate(leverages) if h > FULL_LEVERAGE]
    if lone and batch.block.absorbed is not None:
        own = batch.vectors.squared_lengths()
        lone = [i for i in lone if batch.weights[i] * own[i] / n > 1 - FULL_LEVERAGE]
    return residuals, lone


def _clustered(batches: Iterable[Batch], second_pass: SecondPass, df_resid: int) -> Meat:
    """Sum each cluster's total score times itself.

    For two columns of groups, a and b, Cameron, Gelbach and Miller's sum is M(a) + M(b) - M(a:b).
    """
    totals: list[ClusterTotals] = []
    nesting = _Nesting(second_pass.fit)
    for batch in batches:
        columns = list(batch.block.groups)
        nesting.add(batch)
        if len(columns) == 2:
            columns.append(list(zip(*columns)))
        totals = totals or [ClusterTotals(second_pass.size) for _ in columns]
        scores = batch.vectors.entries(batch.weighted(batch.residuals))
        for own, groups in zip(totals, columns):
            own.add(groups, scores)

    counts = [own.count() for own in totals]
    if min(counts) < 2:
        raise NotEnoughDataError("clustered standard errors need two or more groups")
    lower = zero_triangle(second_pass.size)
    for own, count, sign in zip(totals, counts, [1, 1, -1]):
        factor = sign * count / (count - 1)
        for row, more in zip(lower, own.products()):
            row[:] = [total + factor * value for total, value in zip(row, more)]
    factor = (second_pass.n - 1) / (df_resid + nesting.uncounted())
    title = f"clustered in {' and in '.join(map(str, counts[:2]))} groups"
    meat = Meat(second_pass.products_of_coordinates(lower), factor, min(counts) - 1, title)
    meat.is_two_way = len(counts) > 1
    return meat


class _Nesting:
    """Finds the absorbed categories that are nested in the clusters: no level is in two of them."""

    def __init__(self, fit: Fit) -> None:
        self._level_counts = list(fit.design.absorbed.values())
        self._rank = fit.equations.absorbed_rank
        # Each level's cluster, by category and column of groups; or None once a level has two.
        self._clusters: dict[tuple[int, int], dict[int, Hashable] | None] = {}

    def add(self, batch: Batch) -> None:
        """Take in more rows."""
        absorbed = batch.block.absorbed
        for c, levels in enumerate([] if absorbed is None else absorbed.places):
            for k, groups in enumerate(batch.block.groups):
                known = self._clusters.setdefault((c, k), {})
                if known is not None and list(map(known.setdefault, levels, groups)) != list(
                    groups
                ):
                    self._clusters[c, k] = None

    def uncounted(self) -> int:
        """Return how many parameters the nested categories have, beyond a constant."""
        nested = {c for (c, _), known in self._clusters.items() if known is not None}
        others = [count - 1 for c, count in enumerate(self._level_counts) if c not in nested]
        return max(self._rank - 1 - sum(others), 0) if nested else 0


def _newey_west(
    batches: Iterable[Batch], second_pass: SecondPass, df_resid: int, lags: int | None
) -> Meat:
    """Sum the products of scores l rows apart too, with Bartlett's weights 1 - l/(lags + 1).

    Those follow from the sums of each lags + 1 scores in a row: two rows l apart are together in
    lags + 1 - l of those sums.
    """
    if lags is None:
        lags = int(4 * (second_pass.n / 100) ** (2 / 9))  # Newey and West's rule
    if lags >= second_pass.n:
        raise OptionError(f"max_lags is {lags}, but there are only {second_pass.n} rows")
    lower = zero_triangle(second_pass.size)
    for columns in _moving_sums(batches, lags, second_pass.size):
        add_column_products(columns, lower)
    matrix = second_pass.products_of_coordinates(lower)
    title = f"HAC (Newey-West) with {lags} {plural('lag', lags)}"
    return Meat(matrix, 1 / (lags + 1), df_resid, title)


def _moving_sums(batches: Iterable[Batch], lags: int, width: int) -> Iterator[Scores]:
    """Yield the sums of each lags + 1 scores in a row, with zeros beyond both ends of the table."""
    zeros: Scores = [[0.0] * lags] * width
    recent = zeros
    parts = (batch.vectors.columns(batch.weighted(batch.residuals), width) for batch in batches)
    for scores in chain(parts, [zeros]):
        columns = [[*old, *new] for old, new in zip(recent, scores)]
        recent = [column[len(column) - lags :] for column in columns]
        running_totals = [list(accumulate(column, initial=0.0)) for column in columns]
        yield [list(map(sub, totals[lags + 1 :], totals)) for totals in running_totals]


# The sandwich


def _sandwich(second_pass: SecondPass, meat: Meat) -> RobustCovariance:
    n = second_pass.n
    middle = [[meat.factor * value / n / n for value in row] for row in meat.matrix]
    size = len(middle)
    # The usual variance of each coordinate's coefficient is 1/n.
    least_variance = VANISHING * max(sum(middle[k][k] for k in range(size)), 1 / n)

    bread, bread_shift = _bread(second_pass)
    column = to_integer_column(list(chain.from_iterable(middle)))
    middle_integers = [column.values[start : start + size] for start in range(0, size**2, size)]
    integers = _on_both_sides(bread, middle_integers)
    factor = second_pass.unit * second_pass.unit / (column.denominator() << (2 * bread_shift))

    notes = [f"Standard errors and tests are {meat.title}"]
    undefined = {j for q in meat.lone_rows for j in _estimates_moved_by(q, bread)}
    if meat.lone_rows:
        notes.append(
            f"{len(meat.lone_rows)} row(s) have leverage 1, so the errors that rest on them are"
            " undefined"
        )
    vanishing = []
    for j, b in enumerate(bread):
        if any(b) and Ratio(integers[j][j], dot(b, b) * column.denominator()) <= least_variance:
            vanishing.append(j)
    if vanishing:
        notes.append(_vanishing_note(second_pass.fit, vanishing, meat.is_two_way))
    wald = NAN if meat.lone_rows else _wald(second_pass, middle, least_variance)
    matrix = ScaledMatrix(integers, factor)
    return RobustCovariance(matrix, meat.df, wald, sorted(undefined.union(vanishing)), notes)


def _on_both_sides(bread: list[list[int]], middle: list[Sequence[int]]) -> list[list[int]]:
    """Return B·M·Bᵀ. B is triangular, so each of its rows is used from its first nonzero entry."""
    starts = [next((k for k, value in enumerate(row) if value), len(row)) for row in bread]
    tails = [row[start:] for row, start in zip(bread, starts)]
    half = [[dot(tail, row[start:]) for row in middle] for tail, start in zip(tails, starts)]
    lower = []
    for i, (tail, start) in enumerate(zip(tails, starts)):
        lower.append([dot(tail, row[start:]) for row in half[: i + 1]])
    return mirrored(lower)


def _vanishing_note(fit: Fit, places: list[int], has_two_columns: bool) -> str:
    names = ["intercept", *fit.design.term_names()]
    if fit.options.cov_type == "cluster":
        cause = (
            "the residuals behind it cancel within each cluster, as when a cluster has its own term"
        )
        if has_two_columns:
            cause += ", or because the sum for two columns of groups has fallen below zero"
    else:
        cause = "the rows behind it have no residual, as when a level has only one row"
    return (
        f"No standard error for {listing([names[j] for j in places])}: the robust variance comes"
        f" out as zero, because {cause}"
    )


def _bread(second_pass: SecondPass) -> tuple[list[list[int]], int]:
    """Return the matrix from coefficients on the coordinates to θ, as integers and a shift.

    Its columns are the coordinates' own coefficients on the terms. Those of the largest term are
    the smallest, so the shift is enough to leave even them SPARE_BITS.
    """
    sums = second_pass.fit.moments.sums
    longest_square = max(bit_length(row[j]) for j, row in enumerate(sums[:Y]))
    shift = (longest_square - bit_length(sums[CONSTANT][CONSTANT])) // 2 + SPARE_BITS
    columns = [
        [(c << shift) // q.denominator for c in q.numerators] for q in second_pass.coordinates
    ]
    return transpose(columns), shift


def _estimates_moved_by(q: Sequence[float], bread: list[list[int]]) -> list[int]:
    """Return the places in θ of the estimates that change with the y of a row at coordinates q."""
    point = to_integer_column(q).values
    size = dot(point, point)
    return [j for j, b in enumerate(bread) if (dot(b, point) * UNRELATED) ** 2 > dot(b, b) * size]


def _wald(second_pass: SecondPass, covariance: FloatMatrix, least_variance: float) -> float:
    """Return F for the fit being no better than a constant, or without one no better than zero.

    That is bᵀV⁻¹b/k, for k effects b of covariance V. It is nan if some combination of them has no
    variance, as when there are too few clusters.
    """
    if second_pass.fit.design.has_intercept:  # the constant is then the first coordinate
        effects = second_pass.effects[1:]
        v = [row[1:] for row in covariance[1:]]
    else:
        combinations = _beyond_constant(second_pass)
        effects = multiply_vector(combinations, second_pass.effects)
        v = multiply(multiply(combinations, covariance), transpose(combinations)) if effects else []
    return wald_statistic(effects, v, least_variance) / len(effects) if effects else NAN


def _beyond_constant(second_pass: SecondPass) -> FloatMatrix:
    """Return combinations of the coefficients that are all zero just when the fit is a constant.

    For a constant, each coordinate's coefficient is in proportion to that coordinate's mean. So
    each is compared with the one whose mean is largest. If the model has no constant, all are
    tested.
    """
    combinations = identity(second_pass.rank)
    if not has_constant(second_pass.fit):
        return combinations
    totals = second_pass.fit.moments.sums[CONSTANT][:Y]
    means = []
    for q in second_pass.coordinates:
        means.append(quotient(dot(q.numerators, totals), q.denominator * totals[CONSTANT]))
    largest = means.index(max(means, key=abs))
    for combination, mean in zip(combinations, means):
        combination[largest] = -mean / means[largest]
    del combinations[largest]
    return combinations
