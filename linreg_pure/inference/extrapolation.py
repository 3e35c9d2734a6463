"""Noticing new rows that lie far outside the data, of which a model keeps only the moments."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ..arithmetic.ratio import Ratio
from ..errors import OutOfRangeError
from ..fitting import Fit
from ..fitting.sums import is_weighted, total_squares, total_weight

# A column is far out at this many sds, or sooner if no fitted row could have been so far.
FAR = 10


def far_rows(fit: Fit, X: dict[str, Any], weights: Sequence[float] | None) -> list[int]:
    """Return the rows in which some plain numeric column is far from its mean."""
    design, far, start = fit.design, set[int](), 0
    for block in design.features(X).blocks() if design.numerics else ():
        end = start + len(block.columns[0])
        for i, (j, *others) in enumerate(design.terms, 1):
            if not others and j < design.numerics:
                rows = far_values(fit, i, block.columns[j], weights and weights[start:end])
                far.update(start + row for row in rows)
        start = end
    return sorted(far)


def far_values(
    fit: Fit, i: int, values: Sequence[float], weights: Sequence[float] | None
) -> list[int]:
    """Return the places of the values that are far from the mean of term i, counted from 1.

    A row of weight w lies within √(TSS/w) of the mean, so under weights only that bound is used.
    """
    sums = fit.moments.sums
    is_dummy = sums[i][i] == sums[0][i]  # as only a column of 0s and 1s is likely to have
    if is_dummy or not values or is_weighted(fit) and not weights:
        return []
    with suppress(OutOfRangeError, OverflowError):
        mean, squares = float(Ratio(sums[0][i], sums[0][0])), total_squares(fit, i, True)
        reach = squares.sqrt()
        if weights:
            gaps = [abs(x - mean) * math.sqrt(w) for x, w in zip(values, weights)]
            return [row for row, gap in enumerate(gaps) if gap > reach > 0]
        reach = min(reach, FAR * (squares / total_weight(fit)).sqrt())
        if not mean - reach <= min(values) <= max(values) <= mean + reach:
            return [row for row, x in enumerate(values) if abs(x - mean) > reach > 0]
    return []
