"""How far predictions ŷ are from the truth y. With weights, each sum and mean is weighted."""

from __future__ import annotations

import math

from .data.cells import NumberColumn, check_numbers, check_weights
from .data.sequences import as_column, flattened, require_length, require_paired
from .errors import InputError, OutOfRangeError
from .matrix import dot
from .runtime import EPSILON, INFINITY, NAN, distance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from .data.cells import Cells

# From here up, every float is a whole number, and not every int is a float.
LONG = 1 / EPSILON


def mse(y_true: object, y_pred: object, sample_weight: object = None) -> float:
    """Return the mean squared error, Σ(yᵢ - ŷᵢ)² / m.

    >>> mse([1, 2, 3], [1, 2, 6])
    3.0
    """
    pairs = _Pairs(y_true, y_pred, sample_weight)
    return _finite(pairs.mean((y - h) * (y - h) for y, h in zip(pairs.actual, pairs.predicted)))


def rmse(y_true: object, y_pred: object, sample_weight: object = None) -> float:
    """Return the root mean squared error, which is in the units of y.

    >>> rmse([1, 2, 3, 4], [1, 2, 3, 10])
    3.0
    """
    return _finite(_Pairs(y_true, y_pred, sample_weight).rmse())


def mae(y_true: object, y_pred: object, sample_weight: object = None) -> float:
    """Return the mean absolute error, Σ|yᵢ - ŷᵢ| / m.

    >>> mae([1, 2, 3], [1, 2, 6])
    1.0
    """
    pairs = _Pairs(y_true, y_pred, sample_weight)
    return _finite(pairs.mean(abs(y - h) for y, h in zip(pairs.actual, pairs.predicted)))


def r2_score(y_true: object, y_pred: object, sample_weight: object = None) -> float:
    """Return R² = 1 - Σ(yᵢ - ŷᵢ)² / Σ(yᵢ - ȳ)², the share of y's variance that is explained.

    A constant y has no variance to explain, and gives nan.

    >>> r2_score([0, 0, 4, 4], [1, 1, 3, 3])
    0.75
    """
    return _Pairs(y_true, y_pred, sample_weight).r_squared()


def score(y_true: object, y_pred: object, sample_weight: object) -> float:
    """Return R² as scikit-learn does: for a constant y, 1 if it is predicted exactly, or else 0."""
    pairs = _Pairs(y_true, y_pred, sample_weight)
    y = pairs.y
    is_constant = len(y) > 1 and y[0] == y[-1] and min(y) == max(y)  # the middle test is quick
    if is_constant:
        return 1.0 if pairs.rmse() == 0 else 0.0
    return pairs.r_squared()


class _Pairs:
    """The checked truths and predictions, less those of zero weight.

    Each error is actual[i] - predicted[i], and the spread of the truth is that of `y`. Ordinarily
    `y` and `actual` are both the truth. For numbers too long for floats, `_subtract_as_ints` puts
    the errors themselves in `actual`, and zeros in `predicted`.
    """

    def __init__(self, y_true: object, y_pred: object, sample_weight: object) -> None:
        require_paired([("y_true", y_true), ("y_pred", y_pred), ("sample_weight", sample_weight)])
        true_cells = as_column(y_true, "y_true")
        predicted_cells = as_column(y_pred, "y_pred")
        count = len(true_cells)
        require_length(predicted_cells, "y_pred", count, "y_true")
        if count == 0:
            raise InputError("y_true and y_pred are empty")
        truths = _checked(true_cells, "y_true")
        predictions = _checked(predicted_cells, "y_pred")

        self._weights: list[float] | None = None
        if sample_weight is not None:
            weights = _checked_weights(sample_weight, count)
            kept = [i for i, weight in enumerate(weights) if weight]
            if len(kept) < count:
                truths = truths.take(kept)
                predictions = predictions.take(kept)
            shift = math.frexp(max(weights))[1]  # scaled to about 1, no product leaves the range
            self._weights = [math.ldexp(weight, -shift) for weight in weights if weight]

        self.y: Sequence[float] = tuple(truths.cells)  # or each `distance` would make its own copy
        self.actual: Sequence[float] = self.y
        self.predicted = predictions.cells
        if _may_have_long_int(truths) or _may_have_long_int(predictions):
            self._subtract_as_ints()

    def _subtract_as_ints(self) -> None:
        """Take the errors now, and measure y from its first value.

        A long int would be rounded on meeting a float. Floats that large are whole numbers, so
        both can be ints, which subtract exactly.
        """
        y = [int(value) if abs(value) >= LONG else value for value in self.y]
        predicted = [int(value) if abs(value) >= LONG else value for value in self.predicted]
        try:
            self.y = [value - y[0] for value in y]
            self.actual = [value - h for value, h in zip(y, predicted)]
        except OverflowError:
            raise OutOfRangeError("an error is too large for a float; rescale y")
        self.predicted = [0] * len(y)

    def r_squared(self) -> float:
        """Return 1 - (RMSE / sd(y))²."""
        sd = self._sd(self.y)
        if sd / math.sqrt(EPSILON) <= abs(self.y[0]):
            # So small a spread drowns in the rounding of ȳ. Measured from y₀ it does not.
            sd = self._sd([value - self.y[0] for value in self.y])
        if sd == 0:
            return NAN
        unexplained = self.rmse() / _finite(sd)
        return _finite(1 - unexplained * unexplained)

    def rmse(self) -> float:
        """Return the root mean square of the errors."""
        return self._root_mean_square(self.actual, self.predicted)

    def mean(self, values: Iterable[float]) -> float:
        """Return the weighted mean of a value for each row, or infinity if it overflows."""
        try:
            if self._weights is None:
                return sum(values) / len(self.y)
            return dot(self._weights, list(values)) / sum(self._weights)
        except OverflowError:
            return INFINITY

    def _sd(self, values: Sequence[float]) -> float:
        return self._root_mean_square(values, (self.mean(values),) * len(values))

    def _root_mean_square(self, a: Sequence[float], b: Sequence[float]) -> float:
        """Return √mean((aᵢ - bᵢ)²), as a distance so that no square overflows."""
        try:
            if self._weights is None:
                return distance(a, b) / math.sqrt(len(a))
            gaps = [math.sqrt(w) * (ai - bi) for w, ai, bi in zip(self._weights, a, b)]
            return distance(gaps, [0] * len(a)) / math.sqrt(sum(self._weights))
        except OverflowError:
            return INFINITY


def _may_have_long_int(column: NumberColumn) -> bool:
    """Say whether the column's total, or in a column of ints any cell, is too long for a float."""
    if not abs(column.total) < LONG:
        return True
    return column.is_unrounded and max(map(abs, column.cells)) >= LONG  # a total may cancel


def _checked(cells: Cells, name: str) -> NumberColumn:
    if hasattr(cells, "tolist"):
        cells = cells.tolist()
    rows = range(len(cells))
    return check_numbers(flattened(cells, name, rows), name, rows)


def _checked_weights(sample_weight: object, count: int) -> Sequence[float]:
    cells = as_column(sample_weight, "sample_weight")
    require_length(cells, "sample_weight", count, "y_true")
    weights = _checked(cells, "sample_weight")
    check_weights(weights, "sample_weight", range(count))
    if not any(weights.cells):
        raise InputError("every sample_weight is zero")
    return weights.cells


def _finite(result: float) -> float:
    if not math.isfinite(result):
        raise OutOfRangeError("the result is too large for a float; rescale y")
    return result
