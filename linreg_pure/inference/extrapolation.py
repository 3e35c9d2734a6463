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
    """Return the rows in which some plain numeric column is far from its mean.

    A row of weight w lies within √(TSS/w) of the mean, so under weights only that bound is used.
    """
    design: Any = fit.design
    sums, weight, far = fit.moments.sums, total_weight(fit), set[int]()
    if is_weighted(fit) and not weights:
        return []
    numerics = len(design.encoding.numerics) if design.formula else design.width
    start = 0
    for block in design.features(X).blocks() if numerics else ():
        for i, (j, *others) in enumerate(design.terms, 1):
            if not others and j < numerics and sums[i][i] != sums[0][i]:  # it is not of 0s and 1s
                with suppress(OutOfRangeError, OverflowError):
                    mean, squares = (
                        float(Ratio(sums[0][i], sums[0][0])),
                        total_squares(fit, i, True),
                    )
                    reach = (
                        squares.sqrt()
                        if weights
                        else min(squares.sqrt(), FAR * (squares / weight).sqrt())
                    )
                    column = block.columns[j]
                    if weights or not mean - reach <= min(column) <= max(column) <= mean + reach:
                        for row, x in enumerate(column, start):
                            if (
                                abs(x - mean) * math.sqrt(weights[row] if weights else 1)
                                > reach
                                > 0
                            ):
                                far.add(row)
        start += len(block.columns[0])
    return sorted(far)
