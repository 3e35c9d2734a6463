"""Intervals about a prediction.

The fitted mean at a row z of terms has variance σ²·h, where h = zᵀMz. Usually M = (XᵀX)⁻¹, and h is
then the row's leverage. A new y of weight w adds its own σ²/w. So an interval is the prediction
± t·σ·√(h + 1/w), with no 1/w if it is for the mean.
"""

from __future__ import annotations

from math import isfinite, sqrt

from ..arithmetic import Ratio, moderate_root, quotient
from ..errors import InputError, OptionError, OutOfRangeError
from ..fitting.equations import ScaledMatrix
from ..fitting.predict import CANCELLATION, Predictions, RowFunction
from ..matrix import dot, multiply_vector, quadratic_form, transpose
from ..moments.recentring import Substitution, on_both_sides
from ..runtime import BLOCK_ROWS, EPSILON, FULL_PYTHON, INFINITY, NAN, distance, hypot
from . import covariance_of, usable_covariance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..data.cells import Block
    from ..fitting import Fit
    from ..observations import Observations
    from .sparse_rows import SparseRows

    Interval = tuple[float, float]

# A robust error below this share of the usual one is a zero that has been rounded.
VANISHING = 1e-6


class Intervals:
    """A fit's intervals at one level: of the kind "prediction" for a new y, or "confidence"."""

    def __init__(self, fit: Fit, level: float, kind: str) -> None:
        if kind not in ("prediction", "confidence"):
            raise OptionError(f"kind is {kind!r}; it must be 'prediction' or 'confidence'")
        covariance = usable_covariance(fit, "intervals")
        if fit.robust is not None:
            fit.design.refuse_absorbed("an interval under robust errors")
        self._fit = fit
        self._reach = covariance.critical(level) * covariance.sd  # t·σ
        if fit.mean_errors_cache is None:
            fit.mean_errors_cache = MeanErrors(fit)
        self._mean_errors = fit.mean_errors_cache
        self.is_for_new_y = kind == "prediction"
        # Whether the new rows must come with weights. Otherwise any that they lack are 1.
        self.needs_weights = self.is_for_new_y and fit.moments.is_weighted()

    def of(self, observations: Observations) -> tuple[Predictions, list[Interval]]:
        """Return the predictions for the rows that have no gap, and their intervals."""
        predictions = Predictions()
        intervals = []
        for block in self._fit.design.encode(observations):
            intervals += self.add_block(block, predictions)
        predictions.gaps = observations.gaps + observations.unknown
        return predictions, intervals

    def add_block(self, block: Block, predictions: Predictions) -> list[Interval]:
        """Add one block of encoded rows to the predictions, and return its intervals."""
        if self.needs_weights and block.weights is None:
            raise InputError(
                "this model was fitted with weights, so the spread of a new y depends on its own"
                + " weight. Give that as sample_weight, or ask for kind='confidence'"
            )
        doubtful_before = len(predictions.doubtful)
        self._fit.predictor().add_block(block, predictions)
        centres = predictions.values[-block.count :]
        weights = [] if block.weights is None else block.weights.cells
        intervals = self._about(centres, self._mean_errors.of_block(block), weights)
        doubtful = set(predictions.doubtful[doubtful_before:])
        if doubtful:
            for i, label in enumerate(block.labels):
                if label in doubtful:
                    intervals[i] = (-INFINITY, INFINITY)
        return intervals

    def of_plain_rows(self, X: object) -> list[Interval] | None:
        """Return the same intervals quickly for a list of rows of numbers, and otherwise None."""
        usual = self._mean_errors.usual
        if self.needs_weights or self._fit.robust or not usual.takes_plain_rows:
            return None
        centres = self._fit.predictor().predict_plain_rows(X)
        if not (centres and isinstance(X, list)):
            return None
        rows = X if isinstance(X[0], (list, tuple)) else list(zip(X))
        return self._about(centres, usual.of_plain_rows(rows), [])

    def _about(
        self, centres: list[float], errors: list[float], weights: Sequence[float]
    ) -> list[Interval]:
        """Return the intervals about these predictions, given each row's √h and any weights."""
        if self.is_for_new_y:
            own_sds = [sqrt(1 / weight) for weight in weights] if weights else [1.0] * len(errors)
            errors = list(map(hypot, errors, own_sds))
        reach = self._reach
        widest = reach * max([0.0] + errors)  # `max` passes over a nan unless it comes first
        if not isfinite(widest + max(max(centres), -min(centres))):
            raise OutOfRangeError("an interval is too large for a float; rescale the data")
        return [(y - reach * error, y + reach * error) for y, error in zip(centres, errors)]


class MeanErrors:
    """√h for any row, by the fit's robust covariance if it has one."""

    def __init__(self, fit: Fit) -> None:
        self.usual = RootLeverage(fit, fit.least_squares().inverse())
        self._unit = (Ratio(1) / fit.moments.weight).sqrt()  # 1/√W
        has_levels = FULL_PYTHON and fit.design.has_categories()
        self._sparse = self.usual.sparse_rows(fit) if has_levels else None
        self.robust = None
        if fit.robust is not None:
            matrix = fit.robust.matrix
            factor = matrix.factor / covariance_of(fit).variance()
            self.robust = RootLeverage(fit, ScaledMatrix(matrix.integers, factor))

    def of_block(self, block: Block) -> list[float]:
        """Return each row's √h, or nan where a robust one is zero, which is no estimate at all."""
        unit = self._unit
        lengths = None if self._sparse is None else self._sparse.lengths(block)
        if lengths is None:
            [usual] = self.usual.values(block)
        else:
            usual = [unit * length for length in lengths]
        if block.absorbed is not None:
            return [hypot(own, unit * sqrt(h)) for own, h in zip(usual, block.absorbed.leverages())]
        if self.robust is None:
            return usual
        [robust] = self.robust.values(block)
        return [NAN if own < VANISHING * other else own for own, other in zip(robust, usual)]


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

    def sparse_rows(self, fit: Fit) -> SparseRows | None:
        """Return a way to get √W times its values from just the nonzero terms, if one suits."""
        from .sparse_rows import SparseRows, has_sparse_rows

        if self.origin is None or not has_sparse_rows(fit):
            return None
        scale = self._weight.sqrt()
        rows = [(-start,) + slopes for start, slopes in zip(self._point, self._slopes)]
        r = [[scale * entry for entry in row] for row in rows]
        sparse = SparseRows(fit.design, self.origin, r, self._sizes)
        return sparse if sparse.is_accurate() else None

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
        self._sizes = sizes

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
