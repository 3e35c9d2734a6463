"""The fitted rows again, with their residuals, in coordinates that make XᵀX a multiple of I.

Each coordinate q is what the earlier columns leave unexplained of one column, scaled to a weighted
mean square of 1. With the weights scaled to a mean of 1, XᵀX becomes n·I. So a row's leverage is
just w·‖q‖²/n, and no later sum is ill-conditioned. This needs full Python.

A batch holds a vector u for each row. That is q itself, or for many levels the terms, as explained
in `sparse_rows`. `SecondPass` turns sums of u into sums of q.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import add
from typing import TYPE_CHECKING, NamedTuple

from ..arithmetic import Ratio, integer_root, moderate_root, quotient
from ..data.cells import Block
from ..errors import InputError, OutOfRangeError
from ..fitting import Fit
from ..fitting.equations import ExactLine
from ..fitting.predict import RowFunction
from ..fitting.submodels import directions_of
from ..matrix import dot, mirrored, multiply_vector, transpose
from ..moments import Y, times
from ..observations import Observations
from . import usable_covariance
from .row_vectors import DenseVectors, FloatMatrix, RowVectors

if TYPE_CHECKING:
    from .sparse_rows import SparseRows

# In a sum Σ cⱼzⱼ, the parts |cⱼzⱼ| may be this many times the result, which leaves 10 digits.
LARGEST_PARTS = 1 << 18
# The rows are those fitted if their sums agree with the fit's to this share of n.
AGREEMENT = 1e-7
# A row whose leverage is above this decides its own fitted value.
FULL_LEVERAGE = 1 - 1e-10


class Batch(NamedTuple):
    """Some of the fitted rows."""

    block: Block
    vectors: RowVectors
    residuals: list[float]  # in units of `SecondPass.unit`
    weights: list[float]  # scaled to a mean of 1

    def weighted(self, column: Sequence[float]) -> Sequence[float]:
        """Return a value for each row, times its weight."""
        return column if self.block.weights is None else times(self.weights, column)

    def leverages(self, n: int) -> list[float]:
        """Return each row's leverage, h = w·‖q‖²/n, where the fit has n rows in all."""
        squares = self.vectors.squared_lengths()
        if self.block.absorbed is not None:
            squares = list(map(add, squares, self.block.absorbed.leverages()))
        return [w * square / n for w, square in zip(self.weights, squares)]


class SecondPass(RowFunction):
    """Turns the rows into batches. Its functions are the coordinates, and last the residual.

    `wanted` says what it is for, in the error for a fit that has no usable covariance.
    """

    def __init__(self, fit: Fit, wanted: str) -> None:
        self.fit = fit
        self.covariance = usable_covariance(fit, wanted)
        self.n = fit.row_count
        weight = fit.moments.weight
        self._mean_weight = float(weight / self.n)

        # The unit of the residuals is the sd of a row of average weight. A perfect fit has none.
        self.is_perfect = not self.covariance.residual_squares
        if self.is_perfect:
            squares = fit.equations.spread(Y) or weight
        else:
            squares = self.covariance.variance() * self.n
        self.unit = _root(squares / weight)

        self.coordinates: list[ExactLine] = []  # each q, as a function of the terms
        self.effects: list[float] = []  # the fit's coefficient on each q, in that unit
        for direction in directions_of(fit):
            size = _root(direction.squares / weight)
            self.coordinates.append(ExactLine([c * size.d for c in direction.coefficients], size.n))
            self.effects.append(float(direction.with_y / weight / size / self.unit))
        self.rank = len(self.coordinates)  # the parameters that were not dropped
        line = fit.least_squares().line()
        numerators = [c * self.unit.d for c in line.numerators]
        self._line_in_units = ExactLine(numerators, line.denominator * self.unit.n)
        self._terms = fit.design.terms
        self._sparse = self._sparse_rows() if fit.design.has_categories() else None
        self.size = self.rank if self._sparse is None else len(self._terms) + 1  # of u
        if self._sparse is None:
            super().__init__(fit, try_zero=True, try_centre=fit.design.has_intercept)

    def _sparse_rows(self) -> SparseRows | None:
        """Return the way to read just each row's nonzero terms, if that is quicker and accurate."""
        from .sparse_rows import SparseRows, has_sparse_rows

        fit = self.fit
        design = fit.design
        if not has_sparse_rows(fit):
            return None
        try:
            origin = fit.centre() if design.has_intercept else [0.0] * design.width
            sizes = fit.moments.about(self._terms, origin).term_sizes()
            if not self._prepare_floats(origin, sizes):
                return None
        except OutOfRangeError:
            return None
        sparse = SparseRows(design, origin, self._rounded_lines[:-1], sizes)
        return sparse if sparse.is_accurate() else None

    def as_coordinates(self, totals: Sequence[float]) -> list[float]:
        """Turn a sum of some rows' u into that of their q."""
        return list(totals) if self._sparse is None else multiply_vector(self._sparse.r, totals)

    def products_of_coordinates(self, lower: FloatMatrix) -> FloatMatrix:
        """Turn the lower triangle of a sum of u·uᵀ into the whole of that of q·qᵀ."""
        if self._sparse is None:
            return mirrored(lower)
        return self._sparse.products_of_coordinates(lower)

    def on_vectors(self, b: Sequence[float]) -> list[float]:
        """Return the coefficients on u that give the same values as these do on q."""
        return list(b) if self._sparse is None else multiply_vector(transpose(self._sparse.r), b)

    def coordinates_of(self, batch: Batch, rows: Sequence[int]) -> FloatMatrix:
        """Return q for some of a batch's rows."""
        entries = batch.vectors.entries([1.0] * batch.block.count) if rows else []
        result = []
        for i in rows:
            u = [0.0] * self.size
            for places, values in entries:
                u[places[i]] += values[i]
            result.append(self.as_coordinates(u))
        return result

    def _prepare_floats(self, origin: list[float], sizes: list[float]) -> bool:
        lines = [*self.coordinates, self._line_in_units]
        self._rounded_lines = [line.about(self._terms, origin).rounded() for line in lines]
        parts = [dot(list(map(abs, line)), sizes) for line in self._rounded_lines]
        y_size = moderate_root(self.fit.moments.mean_square(Y))
        parts.append(y_size * moderate_root(Ratio(1) / self.unit / self.unit))
        return max(parts) <= LARGEST_PARTS

    def _in_floats(self, terms: list[Sequence[float]], block: Block) -> list[list[float]] | None:
        if block.y.has_ratios:
            return None
        rows = list(zip(*terms))
        columns = []
        for intercept, *slopes in self._rounded_lines:
            # Each coordinate uses only the terms up to its own, so the first two need no `dot`.
            if any(slopes[1:]):
                columns.append([intercept + dot(row, slopes) for row in rows])
            else:
                columns.append([intercept + slopes[0] * x for x in terms[0]])
        unit = float(self.unit)
        fitted = columns.pop()
        return [*columns, [y / unit - y_hat for y, y_hat in zip(block.y.cells, fitted)]]

    def _in_integers(
        self, rows: list[tuple[int, ...]], denominator: int, block: Block
    ) -> list[list[float]]:
        columns = []
        for q in self.coordinates:
            columns.append(
                [quotient(dot(z, q.numerators), q.denominator * denominator) for z in rows]
            )
        # Each residual is y/unit - ŷ, a difference of two fractions.
        y = block.y.as_integers()
        y_denominator = y.denominator() * self.unit.n
        fitted_denominator = self._line_in_units.denominator * denominator
        residuals = []
        for value, z in zip(y.values, rows):
            fitted = dot(z, self._line_in_units.numerators)
            difference = value * self.unit.d * fitted_denominator - fitted * y_denominator
            residuals.append(quotient(difference, fitted_denominator * y_denominator))
        return [*columns, residuals]

    def _encoded(
        self, observations: Observations
    ) -> Iterator[tuple[Block, RowVectors, list[float]]]:
        """Yield each block, with its rows' vectors and residuals."""
        if self._sparse is None:
            for block in self.fit.design.encode(observations):
                *coordinates, residuals = self.values(block)
                yield block, DenseVectors(coordinates), residuals
            return
        unit = float(self.unit)
        for block, vectors in self._sparse.encode(observations):
            pairs = zip(block.y.cells, vectors.times(self._rounded_lines[-1]))
            yield block, vectors, [y / unit - y_hat for y, y_hat in pairs]

    def batches(self, observations: Observations) -> Iterator[Batch]:
        """Yield the rows, and refuse them at the end if they are not those that were fitted."""
        count = 0
        sums = [0.0] * (2 * self.size + 1)
        for block, vectors, residuals in self._encoded(observations):
            if block.weights is None:
                weights = [1.0] * block.count
            else:
                weights = [float(weight) / self._mean_weight for weight in block.weights.cells]
            batch = Batch(block, vectors, residuals, weights)
            count += block.count
            sums = [total + more for total, more in zip(sums, _telltale_sums(batch))]
            yield batch._replace(residuals=[0.0] * block.count) if self.is_perfect else batch

        sizes = [1.0] * self.size if self._sparse is None else self._sparse.sizes
        residual_squares = 0 if self.is_perfect else self.covariance.df_resid
        squares = [size * size for size in sizes]
        expected = [residual_squares] + [self.n * square for square in squares] + [0] * self.size
        triples = zip(sums, expected, [1.0, *squares, *sizes])
        agree = all(abs(a - b) <= AGREEMENT * self.n * size for a, b, size in triples)
        if count != self.n or not agree:
            has_weights = self.fit.moments.is_weighted() or observations.has_weights
            hint = ", with the same weights" if has_weights else ""
            raise InputError(
                f"these {count} rows are not the {self.n} that the model was fitted to{hint}"
            )


def _telltale_sums(batch: Batch) -> list[float]:
    """Return Σ w·e², each Σ w·u², and each Σ w·e·u, which are known for the fitted rows."""
    weighted = batch.weighted(batch.residuals)
    squares = batch.vectors.squares(batch.weights)
    return [dot(weighted, batch.residuals), *squares, *batch.vectors.totals(weighted)]


def _root(square: Ratio) -> Ratio:
    """Return the square root to a float's precision, however large or small it is."""
    return Ratio(integer_root(square.n << 128), integer_root(square.d << 128))
