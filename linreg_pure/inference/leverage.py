"""The standard error of the fitted mean at a new row z of terms.

In units of σ, it is √h, where h = zᵀMz. Usually M = (XᵀX)⁻¹, and h is then the row's leverage.
"""

from __future__ import annotations

from math import sqrt

from ..arithmetic import Ratio, quotient
from ..fitting.least_squares import ScaledMatrix
from ..fitting.row_function import CANCELLATION, RowFunction, moderate_root
from ..matrix.core import multiply_vector, quadratic_form, transpose
from ..moments.recentring import Substitution, on_both_sides
from ..runtime import BLOCK_ROWS, EPSILON, NAN, distance, dot
from .covariance import covariance_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..data.blocks import Block
    from ..fitting import Fit

# A robust error below this share of the usual one is a zero that has been rounded.
VANISHING = 1e-6


class MeanErrors:
    """√h for any row, by the fit's robust covariance if it has one."""

    def __init__(self, fit: Fit) -> None:
        self.usual = RootLeverage(fit, fit.least_squares().inverse())
        self.robust = None
        if fit.robust is not None:
            matrix = fit.robust.matrix
            factor = matrix.factor / covariance_of(fit).variance()
            self.robust = RootLeverage(fit, ScaledMatrix(matrix.integers, factor))

    def of_block(self, block: Block) -> list[float]:
        """Return each row's √h, or nan where a robust one is zero, which is no estimate at all."""
        [usual] = self.usual.values(block)
        if self.robust is None:
            return usual
        [robust] = self.robust.values(block)
        return [NAN if own < VANISHING * other else own for own, other in zip(robust, usual)]


def mean_errors_of(fit: Fit) -> MeanErrors:
    """Return the fit's `MeanErrors`, which are prepared only once."""
    if fit.mean_errors_cache is None:
        fit.mean_errors_cache = MeanErrors(fit)
    return fit.mean_errors_cache


class RootLeverage(RowFunction):
    """√(zᵀMz). In floats M is factored as RᵀR, and the result is then the length of Rz.

    z is 1 and then the terms. So with r₀ for R's first column and S for the rest, ‖Rz‖ is the
    distance from S·terms to the point -r₀. `_slopes` holds S, and `_point` holds -r₀.
    """

    def __init__(self, fit: Fit, matrix: ScaledMatrix) -> None:
        self._matrix = matrix
        self._weight = fit.moments.weight
        self._is_linear = fit.design.is_linear
        self.takes_plain_rows = False  # whether Rz is accurate even if z is not centred first
        # Leverage is least at the means, or without an intercept at zero, where it vanishes.
        has_intercept = fit.design.has_intercept
        super().__init__(fit, try_zero=not has_intercept, try_centre=has_intercept)
        if self.takes_plain_rows:
            self.origin = [0.0] * fit.design.width

    def _prepare_floats(self, origin: list[float], sizes: list[float]) -> bool:
        substitution = Substitution(self._terms, origin)
        integers = on_both_sides(substitution.coefficients, self._matrix.integers)
        factor = self._matrix.factor / (1 << (2 * substitution.gain))

        # Column j of R has the length √Mⱼⱼ. If the columns' contributions to Rz far exceed a
        # typical result, digits cancel and floats will not do.
        lengths = [moderate_root(factor * max(row[j], 0)) for j, row in enumerate(integers)]
        parts = dot(lengths, sizes)
        typical = len(integers) * moderate_root(Ratio(1) / self._weight)
        r = _cholesky([[quotient(n * factor.n, factor.d) for n in row] for row in integers])
        if r is None or parts * parts > CANCELLATION * typical * typical:
            return False
        self._slopes = [tuple(row[1:]) for row in r]
        self._point = [-row[0] for row in r]

        # If the origin is not far from zero, moving the point by it spares centring every row.
        if self._is_linear:
            origin_parts = len(integers) * dot(lengths[1:], list(map(abs, origin)))
            self.takes_plain_rows = origin_parts <= CANCELLATION * typical
        if self.takes_plain_rows:
            moves = multiply_vector(self._slopes, origin)
            self._point = [start + move for start, move in zip(self._point, moves)]
        return True

    def of_plain_rows(self, X: Sequence[Sequence[float]]) -> list[float]:
        """Return the values for a list of sound rows. This needs `takes_plain_rows`."""
        roots = []
        for start in range(0, len(X), BLOCK_ROWS):
            roots += self._lengths(X[start : start + BLOCK_ROWS])
        return roots

    def _in_floats(self, terms: list[Sequence[float]], block: Block) -> list[list[float]]:
        return [self._lengths(list(zip(*terms)))]

    def _lengths(self, rows: Sequence[Sequence[float]]) -> list[float]:
        """Return ‖S·terms + r₀‖ for each row of terms. `map` keeps the loops in C."""
        count = len(rows)
        first_coordinates = [0.0] * count  # R is lower triangular, so its first row has no slopes
        others = [map(dot, rows, [slopes] * count) for slopes in self._slopes[1:]]
        images = zip(first_coordinates, *others)
        return list(map(distance, images, [tuple(self._point)] * count))

    def _in_integers(
        self, rows: list[tuple[int, ...]], denominator: int, block: Block
    ) -> list[list[float]]:
        factor = self._matrix.factor / (denominator * denominator)
        return [[(factor * max(quadratic_form(self._matrix.integers, z), 0)).sqrt() for z in rows]]


def _cholesky(m: list[list[float]]) -> list[list[float]] | None:
    """Return the lower triangular R with RᵀR = M, or None if rounding has spoilt M.

    The diagonal is raised by a few roundings, so that an M which is only semidefinite has one too.
    """
    n = len(m)
    columns = [[0.0] * n for _ in range(n)]
    for i in reversed(range(n)):
        if m[i][i] == 0:  # as for a dropped term, whose row of R is all zeros
            continue
        square = m[i][i] * (1 + 2 * n * EPSILON) - dot(columns[i], columns[i])
        if square <= 0:
            return None
        pivot = sqrt(square)
        for j in range(i):
            columns[j][i] = (m[i][j] - dot(columns[i], columns[j])) / pivot
        columns[i][i] = pivot
    return transpose(columns)
