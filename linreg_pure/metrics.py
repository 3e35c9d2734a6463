"""How far predictions ŷ are from the truth y. With weights, each sum and mean is weighted."""

import math

from .errors import InputError, OutOfRangeError
from .inputs import one_column, read_column, read_weights
from .runtime import EPSILON, INFINITY, NAN, distance, dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from .runtime import Column


def mse(y_true: "Any", y_pred: "Any", sample_weight: "Any" = None) -> float:
    """Return the mean squared error, Σ(yᵢ - ŷᵢ)² / m.

    >>> mse([1, 2, 3], [1, 2, 6])
    3.0
    """
    y, h, w = _checked(y_true, y_pred, sample_weight)
    return _finite(_mean(((a - b) * (a - b) for a, b in zip(y, h)), len(y), w))


def rmse(y_true: "Any", y_pred: "Any", sample_weight: "Any" = None) -> float:
    """Return the root mean squared error, which is in the units of y.

    >>> rmse([1, 2, 3, 4], [1, 2, 3, 10])
    3.0
    """
    return _finite(_rms_gap(*_checked(y_true, y_pred, sample_weight)))


def mae(y_true: "Any", y_pred: "Any", sample_weight: "Any" = None) -> float:
    """Return the mean absolute error, Σ|yᵢ - ŷᵢ| / m.

    >>> mae([1, 2, 3], [1, 2, 6])
    1.0
    """
    y, h, w = _checked(y_true, y_pred, sample_weight)
    return _finite(_mean((abs(a - b) for a, b in zip(y, h)), len(y), w))


def r2_score(y_true: "Any", y_pred: "Any", sample_weight: "Any" = None) -> float:
    """Return R² = 1 - Σ(yᵢ - ŷᵢ)² / Σ(yᵢ - ȳ)², the share of y's variance that is explained.

    A constant y has no variance to explain, and gives nan.

    >>> r2_score([0, 0, 4, 4], [1, 1, 3, 3])
    0.75
    """
    y, h, w = _checked(y_true, y_pred, sample_weight)
    sd = _sd(y, w)
    if sd == INFINITY or sd / math.sqrt(EPSILON) <= abs(y[0]):
        # So small a spread drowns in the rounding of ȳ. Measured from y₀ it does not.
        sd = _sd([a - y[0] for a in y], w)
    if sd == 0:
        return NAN
    unexplained = _rms_gap(y, h, w) / _finite(sd)
    return _finite(1 - unexplained * unexplained)


def _mean(values: "Iterable[float]", m: int, w: "Column | None") -> float:
    try:
        mean: float = sum(values) / m if w is None else dot(w, list(values)) / sum(w)
    except OverflowError:
        return INFINITY
    return mean


def _sd(y: "Column", w: "Column | None") -> float:
    return _rms_gap(y, (_mean(y, len(y), w),) * len(y), w)


def _rms_gap(a: "Column", b: "Column", w: "Column | None") -> float:
    """Return √mean((aᵢ - bᵢ)²), as a distance so that no square overflows."""
    try:
        if w is None and float in (type(a[0]), type(b[0])):  # `distance` would round long ints
            return distance(a, b) / math.sqrt(len(a))
        w = w or [1] * len(a)
        gaps = [math.sqrt(wi) * (ai - bi) for wi, ai, bi in zip(w, a, b)]
        return distance(gaps, [0] * len(a)) / math.sqrt(sum(w))
    except OverflowError:
        return INFINITY


def _checked(y_true: "Any", y_pred: "Any", w: "Any") -> "tuple[Column, Column, Column | None]":
    y_true = one_column(y_true, "y_true")
    y_pred = one_column(y_pred, "y_pred", len(y_true), "y_true")
    if not len(y_true):
        raise InputError("y_true and y_pred are empty")
    y, h = read_column(y_true, "y_true")[0], read_column(y_pred, "y_pred")[0]
    if w is None:
        return y, h, None
    w = read_weights(one_column(w, "sample_weight", len(y), "y_true"))
    kept = [i for i, weight in enumerate(w) if weight]  # a zero weight is a missing row
    if not kept:
        raise InputError("every sample_weight is zero")
    return [y[i] for i in kept], [h[i] for i in kept], [w[i] for i in kept]


def _finite(result: float) -> float:
    if not math.isfinite(result):
        raise OutOfRangeError("the result is too large for a float; rescale y")
    return result
