"""Noticing new rows that lie far outside the data, of which a model keeps only the moments."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..data.cells import Block
from ..errors import OutOfRangeError
from ..fitting import Fit

# A value is far out at this many sds from the mean, or sooner if no fitted row could have been
# there.
FAR = 10


def far_rows(fit: Fit, block: Block) -> set[int]:
    """Return the labels of the encoded rows in which some numeric term is far from its mean."""
    weights = None if block.weights is None else block.weights.cells
    far: set[int] = set()
    if fit.design.absorbed:  # its features are not the user's columns
        return far
    for place, term in enumerate(fit.design.terms, 1):
        if len(term) == 1 and term[0] < fit.design.numeric_count:
            values = block.features[term[0]].cells
            far.update(block.labels[i] for i in far_values(fit, place, values, weights))
    return far


def far_values(
    fit: Fit, place: int, values: Sequence[float], weights: Sequence[float] | None
) -> list[int]:
    """Return the indices of the values that are far from the mean of this place in the moments.

    With S = Σ w·(x - x̄)², a fitted row of weight w lies within √(S/w) of the mean. Under weights,
    only that bound is used.
    """
    moments = fit.moments
    lacks_weights = moments.is_weighted() and not weights
    if moments.is_dummy(place) or not values or lacks_weights:
        return []
    try:
        mean = float(moments.mean(place))
        squares = moments.centred_squares(place)
        reach = squares.sqrt()
        if reach == 0:
            return []
        if weights:
            distances = [abs(float(x) - mean) * math.sqrt(w) for x, w in zip(values, weights)]
            return [i for i, distance in enumerate(distances) if distance > reach]
        reach = min(reach, FAR * (squares / moments.weight).sqrt())
        if mean - reach <= min(values) and max(values) <= mean + reach:  # the usual case, quickly
            return []
        return [i for i, x in enumerate(values) if abs(float(x) - mean) > reach]
    except (OutOfRangeError, OverflowError):  # numbers beyond a float's range
        return []
