"""The float kernel: the moments at the speed of C, with a bound on their rounding.

Sums of products lose digits on a column that is far from zero, so such a column is shifted
first, and the shift is undone exactly at the end. This module needs full Python.
"""

from itertools import chain
from math import dist, fsum, ldexp, log, sqrt

from ..arithmetic.integers import split_all
from ..runtime import HAS_JIT
from . import LOG_BITS, Moments, mirrored
from .products import by_distance, by_loop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..data.features import Block
    from ..runtime import Column

# Copying a column costs as much as four products. So a hasty pass shifts one only if its mean is
# this many sds from zero, and scales one only if it is outside this ratio of lengths.
FAR, ALIKE = 8, 64
# A centred a·b is off by at most ROUNDING·2⁻⁵³·‖a‖‖b‖·√((2 + mₐ)(2 + m_b)), where m is the
# mismatch. The constant is measured, not proved: the tests hold the kernel to it.
ROUNDING = 6
# A careful pass leaves a mismatch of about 1.6, so this is then a standardised column's noise.
CAREFUL_NOISE = ROUNDING * (2 + 1.6)
# An int above this might round on its way to a float, before the centre is taken from it.
LARGEST_CENTRE = 2.0**52
# Blocks are added up this many at a time, which keeps memory flat and rounding rare.
BATCH = 64


def float_moments(blocks: "Iterator[Block]", hasty: bool) -> "Moments | None":
    """Return the moments of the rows, or None if there are none or floats cannot hold them."""
    first = next(blocks, None)
    if first is None:
        return None
    total, count, whole = None, 0, first.whole[:-1]
    batch: list[list[float]] = []
    try:
        centre = [_centre(column, FAR if hasty else 0) for column in first.columns]
        for block in chain([first], blocks):
            if len(batch) == BATCH:
                total, batch, count = _add(total, batch, count, whole), [], 0
            batch.append(_of_block(block, centre, ALIKE if hasty else 1))
            count += len(block.columns[0])
            whole = [a and b for a, b in zip(whole, block.whole)]
    except OverflowError:
        return None
    columns: list[tuple[int, ...]] = [(j,) for j in range(len(centre))]
    return _add(total, batch, count, whole).about(columns, [-c for c in centre])


def _centre(column: "Column", far: float) -> float:
    """Return a value to take from the column: about its mean, or 0 if it is near enough already."""
    sample = column[:: len(column) // 32 | 1]  # an odd stride, or alternating rows would mislead
    mean: float = sum(sample) / len(sample)
    if abs(mean) * sqrt(len(sample)) <= far * dist(sample, [mean] * len(sample)):
        return 0.0
    if not abs(mean) < LARGEST_CENTRE:
        raise OverflowError
    return mean


def _add(
    total: "Moments | None", batch: "list[list[float]]", n: int, whole: "list[bool]"
) -> Moments:
    """Add the figures from `_of_block` to a running total."""
    *figures, log_weight = batch[0] if len(batch) == 1 else map(fsum, zip(*batch))
    integers, exponent = split_all(figures)
    size = len(whole) + 2
    sums = mirrored([integers[i * (i + 1) // 2 : (i + 1) * (i + 2) // 2] for i in range(size)])
    noise = integers[1 - size :]
    moments = Moments(n, sums, exponent, whole, int(ldexp(log_weight, LOG_BITS)), noise)
    return moments if total is None else total + moments


def _of_block(block: "Block", centre: "list[float]", alike: float) -> "list[float]":
    """Return in one list the lower triangle of the sums, each column's noise, and Σ log w."""
    columns, weights = block.columns, block.weights
    if weights is None:
        roots, weight, log_weight = None, float(len(columns[0])), 0.0
    else:  # Σ w·a·b = Σ (√w·a)(√w·b)
        roots, weight, log_weight = (
            tuple(map(sqrt, weights)),
            fsum(weights),
            fsum(map(log, weights)),
        )
    if HAS_JIT:
        lower, mismatches = by_loop(block, centre, roots)
    else:
        lower, mismatches = by_distance(block, centre, roots, weight, alike)
    noise = [ROUNDING * (2 + m) * row[-1] for m, row in zip(mismatches, lower)]
    return [weight, *chain.from_iterable(lower), *noise, log_weight]
