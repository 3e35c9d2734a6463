"""How far predictions ŷ are from the truth y. With weights, each sum and mean is weighted."""

from __future__ import annotations

import math

from .data.cells import require_paired
from .data.features import Block
from .data.samples import one_column, read_column, read_weights
from .errors import InputError, OutOfRangeError
from .runtime import EPSILON, INFINITY, NAN, distance, dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from .runtime import Column

# From here up, every float is a whole number, and not every int is a float.
LONG = 1 / EPSILON


def mse(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    """Return the mean squared error, Σ(yᵢ - ŷᵢ)² / m.

    >>> mse([1, 2, 3], [1, 2, 6])
    3.0
    """
    _, y, h, w = _checked(y_true, y_pred, sample_weight)
    return _finite(_mean(((a - b) * (a - b) for a, b in zip(y, h)), len(y), w))


def rmse(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    """Return the root mean squared error, which is in the units of y.

    >>> rmse([1, 2, 3, 4], [1, 2, 3, 10])
    3.0
    """
    _, y, h, w = _checked(y_true, y_pred, sample_weight)
    return _finite(_rms_gap(y, h, w))


def mae(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    """Return the mean absolute error, Σ|yᵢ - ŷᵢ| / m.

    >>> mae([1, 2, 3], [1, 2, 6])
    1.0
    """
    _, y, h, w = _checked(y_true, y_pred, sample_weight)
    return _finite(_mean((abs(a - b) for a, b in zip(y, h)), len(y), w))


def r2_score(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    """Return R² = 1 - Σ(yᵢ - ŷᵢ)² / Σ(yᵢ - ȳ)², the share of y's variance that is explained.

    A constant y has no variance to explain, and gives nan.

    >>> r2_score([0, 0, 4, 4], [1, 1, 3, 3])
    0.75
    """
    return _r_squared(*_checked(y_true, y_pred, sample_weight))


def score(y_true: Any, y_pred: Any, sample_weight: Any) -> float:
    """Return R², but for several equal y 1 if they are predicted exactly and 0 if not."""
    truth, y, h, w = _checked(y_true, y_pred, sample_weight)
    if len(y) > 1 and truth[0] == truth[-1] and min(truth) == max(truth):
        return float(not _rms_gap(y, h, w))
    return _r_squared(truth, y, h, w)


def _r_squared(truth: Column, y: Column, h: Column, w: Column | None) -> float:
    sd = _sd(truth, w)
    if sd / math.sqrt(EPSILON) <= abs(truth[0]):
        # So small a spread drowns in the rounding of ȳ. Measured from y₀ it does not.
        sd = _sd([a - truth[0] for a in truth], w)
    if sd == 0:
        return NAN
    unexplained = _rms_gap(y, h, w) / _finite(sd)
    return _finite(1 - unexplained * unexplained)


def _mean(values: Iterable[float], m: int, w: Column | None) -> float:
    try:
        mean: float = sum(values) / m if w is None else dot(w, list(values)) / sum(w)
    except OverflowError:
        return INFINITY
    return mean


def _sd(y: Column, w: Column | None) -> float:
    return _rms_gap(y, (_mean(y, len(y), w),) * len(y), w)


def _rms_gap(a: Column, b: Column, w: Column | None) -> float:
    """Return √mean((aᵢ - bᵢ)²), as a distance so that no square overflows."""
    try:
        if w is None:
            return distance(a, b) / math.sqrt(len(a))
        gaps = [math.sqrt(wi) * (ai - bi) for wi, ai, bi in zip(w, a, b)]
        return distance(gaps, [0] * len(a)) / math.sqrt(sum(w))
    except OverflowError:
        return INFINITY


def _checked(y_true: Any, y_pred: Any, w: Any) -> tuple[Column, Column, Column, Column | None]:
    """Return a column with y's spread, two whose differences are the errors, and the weights.

    Ordinarily those three are y, y and ŷ.
    """
    require_paired([("y_true", y_true), ("y_pred", y_pred), ("sample_weight", w)])
    y_true = one_column(y_true, "y_true")
    y_pred = one_column(y_pred, "y_pred", len(y_true), "y_true")
    if not len(y_true):
        raise InputError("y_true and y_pred are empty")
    block = Block([read_column(y_true, "y_true"), read_column(y_pred, "y_pred")])
    if w is not None:
        block = block.weighted(read_weights(one_column(w, "sample_weight", len(y_true), "y_true")))
        if not block.weights:
            raise InputError("every sample_weight is zero")
        shift = math.frexp(max(block.weights))[1]  # near 1, no product of theirs leaves the range
        w = [math.ldexp(weight, -shift) for weight in block.weights]
    y: Column = tuple(block.columns[0])  # or each `distance` would make its own copy
    h = block.columns[1]
    if abs(block.totals[0]) < LONG and abs(block.totals[1]) < LONG:
        return y, y, h, w
    # Meeting a float would round a long int. Floats that large are whole, so subtract as ints.
    y, h = [[int(v) if abs(v) >= LONG else v for v in column] for column in (y, h)]
    try:
        return [a - y[0] for a in y], [a - b for a, b in zip(y, h)], [0] * len(y), w
    except OverflowError:
        raise OutOfRangeError("an error is too large for a float; rescale y")


def _finite(result: float) -> float:
    if not math.isfinite(result):
        raise OutOfRangeError("the result is too large for a float; rescale y")
    return result
