"""The fitted rows again, with their residuals, in coordinates that make XᵀX a multiple of I.

In those coordinates q, a row's leverage is just w·‖q‖²/W, and no later sum is ill-conditioned. The
change to them is made in floats where that is accurate, and otherwise in integers.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, compress
from math import hypot
from operator import mul
from typing import Any, NamedTuple

from ..arithmetic.integers import quotient, root
from ..arithmetic.ratio import Ratio
from ..data.cells import cut, require_paired
from ..data.features import Block
from ..data.samples import Source, one_column, read_column, read_weights
from ..design.tables import prepared
from ..errors import InputError
from ..fitting import Fit
from ..fitting.evaluator import Evaluator, tame_root
from ..fitting.line import Line
from ..fitting.precision import minimum
from ..fitting.submodels import Stepwise
from ..fitting.sums import is_weighted, total_squares, total_weight
from ..moments.exact import to_integers
from ..runtime import BLOCK_ROWS, dot
from .requirements import usable

# The parts of a coordinate or a residual may be this many times its size, which leaves 10 digits.
CANCELLATION = 1 << 18
# The rows are those fitted if their sums agree to this, in units of what each sum would be.
AGREEMENT = 1e-7
# A row whose leverage is this near to 1 decides its own fitted value.
ALONE = 1e-10


class Batch(NamedTuple):
    """Some rows of nonzero weight. Their residuals are over the sd of a row of average weight."""

    labels: Sequence[int]
    block: Block
    q: list[Sequence[float]]  # a column for each coordinate, whose weighted mean square is 1
    residuals: Sequence[float]
    weights: Sequence[float]  # scaled to a mean of 1
    groups: Sequence[Any]

    def leverage(self, n: int) -> list[float]:
        """Return each row's."""
        lengths = map(hypot, *self.q)
        return [w * length * length / n for w, length in zip(self.weights, lengths)]


class SecondPass(Evaluator):
    """Turns the rows into batches, and refuses them at the end if they are not those fitted."""

    def __init__(self, fit: Fit, wanted: str) -> None:
        self.fit, self.covariance = fit, usable(fit, wanted)
        self.n, weight, rss = fit.moments.count, total_weight(fit), self.covariance.residual_squares
        self.is_perfect = not rss
        variance = rss * self.n / self.covariance.df_resid if rss else total_squares(fit) or weight
        self.unit = _root(variance / weight)  # of the residuals
        self._mean_weight = float(weight / self.n)
        self.lines, self.effects = [], []  # each coordinate, and y's coefficient on it in that unit
        for own, square, product in Stepwise(fit).directions().values():
            size = _root(square / weight)
            self.lines.append(Line([c * size.d for c in own], size.n))
            self.effects.append(float(product / weight / size / self.unit))
        line = fit.derived(minimum).line()
        numerators = [c * self.unit.d for c in line.numerators]
        self._line = Line(numerators, line.denominator * self.unit.n)
        self._y: Any = ()
        centred = fit.options.fit_intercept
        super().__init__(fit, from_zero=True, from_centre=centred)

    def _rounds_well(self, fit: Fit, centre: list[float], sizes: list[float]) -> bool:
        lines = [*self.lines, self._line]
        self._floats = [line.about(fit.design.terms, centre).rounded() for line in lines]
        sums = fit.moments.sums
        y = tame_root(Ratio(sums[-1][-1], sums[0][0])) * tame_root(Ratio(1) / self.unit / self.unit)
        return max([y] + [dot(list(map(abs, row)), sizes) for row in self._floats]) <= CANCELLATION

    def _of_floats(self, terms: list[Sequence[Any]]) -> list[float] | None:
        if not set(map(type, self._y)) <= {int, float, bool}:
            return None
        rows, columns = list(zip(*terms)), []
        for level, *slopes in self._floats:
            # Each coordinate uses only the terms up to its own, so the first two need no `dot`.
            if any(slopes[1:]):
                columns.append([level + dot(row, slopes) for row in rows])
            else:
                columns.append([level + slopes[0] * t for t in terms[0]])
        unit = float(self.unit)
        columns[-1] = [y / unit - h for y, h in zip(self._y, columns[-1])]
        return list(chain.from_iterable(columns))

    def _of_integers(self, rows: list[Sequence[Any]], over: int) -> list[float]:
        values = []
        for q in self.lines:
            values += [quotient(dot(z, q.numerators), q.denominator * over) for z in rows]
        y, line = to_integers(self._y, False), self._line
        y_over, h_over = (y.divisor << y.shift) * self.unit.n, line.denominator * over
        for v, z in zip(y.values, rows):
            residual = v * self.unit.d * h_over - dot(z, line.numerators) * y_over
            values.append(quotient(residual, h_over * y_over))
        return values

    def batches(self, X: Any, y: Any, weights: Any, groups: Any = None) -> Iterator[Batch]:
        """Yield the rows, from memory or from a file."""
        count, sums = 0, [0.0] * (2 * len(self.lines) + 1)
        for part in X.parts() if isinstance(X, Source) else [(X, y, weights, None, groups)]:
            for labels, block, members in _blocks(self.fit, *part):
                self._y, m = block.columns[-1], len(labels)
                values = self._in_floats(block) or self._in_integers(block)
                *q, e = [values[start : start + m] for start in range(0, len(values), m)]
                w = [float(v) / self._mean_weight for v in block.weights or ()] or [1.0] * m
                we = list(map(mul, w, e)) if block.weights else e
                squares = [dot(list(map(mul, w, c)) if block.weights else c, c) for c in q]
                more = [dot(we, e), *squares, *(dot(we, c) for c in q)]
                count, sums = count + m, [a + b for a, b in zip(sums, more)]
                yield Batch(labels, block, list(q), [0.0] * m if self.is_perfect else e, w, members)
        k = len(self.lines)
        expected = [0 if self.is_perfect else self.covariance.df_resid] + [self.n] * k + [0] * k
        agree = all(abs(a - b) <= AGREEMENT * self.n for a, b in zip(sums, expected))
        if count != self.n or not agree:
            hint = ", with the same weights" if is_weighted(self.fit) or weights is not None else ""
            raise InputError(
                f"these {count} rows are not the {self.n} that the model was fitted to{hint}"
            )


def _root(square: Ratio) -> Ratio:
    """Return the square root to a float's precision, however large or small it is."""
    return Ratio(root(square.n << 128), root(square.d << 128))


def _blocks(
    fit: Fit, X: Any, y: Any, weights: Any, lines: Any, groups: Any
) -> Iterator[tuple[Sequence[int], Block, Sequence[Any]]]:
    """Yield the labels, the design's columns with y, and the groups, of the rows that count."""
    if lines is not None and not lines:
        return
    require_paired([("X", X), ("y", y), ("sample_weight", weights), ("groups", groups)])
    design, exact = fit.design, fit.options.exact
    if weights is None and is_weighted(fit):
        weights = design.weights
    X, y, weights, kept = prepared(design, X, y, weights, exact)
    features = design.features(X, exact)
    labels = kept or lines or range(features.rows)
    y = one_column(y, "y", features.rows)
    weights = None if weights is None else one_column(weights, "sample_weight", features.rows)
    if groups is not None and kept:
        by_label = dict(zip(lines or range(len(groups)), groups))
        groups = [by_label[label] for label in kept]
    for start, block in zip(range(0, features.rows, BLOCK_ROWS), features.blocks()):
        target = read_column(cut(y, start), "y", start, exact)
        block = Block([*zip(block.columns, block.totals), target])
        own, members = cut(labels, start), cut(groups or [], start)
        if weights is not None:
            w = read_weights(cut(weights, start), start, exact)
            block = block.weighted(w)
            own, members = list(compress(own, w)), list(compress(members, w))
        if own:
            yield own, block, members
