"""The float kernel: the moments at the speed of C, with a proved bound on their rounding.

Sums of products lose digits on a column that is far from zero, so such a column is shifted
first, and the shift is undone exactly at the end. This module needs full Python.

The bound, in units of u = 2⁻⁵³ and to first order. Let a be a column after shifting and weighting,
η the relative error in each of its cells, and W the total weight.

1. `products` gets a·b to within √(PₐP_b)·‖a‖‖b‖, where P ≥ 1. Adding up the blocks costs 1 more,
   and the cells ηₐ + η_b. That is at most kₐ·k_b, where k = (√(P + 1) + η/√2)·‖a‖.
2. A total is rounded twice, so it is within (2 + η)·‖a‖√W ≤ k·√(2W). So is W, which is then
   within 2W. In other words the constant is a column like the rest, whose k is √(2W).
3. The sums are used about some centre: the mean, that of a larger table, or zero. If that lies d
   from the shift, the column becomes a - d, whose k is kₐ + |d|·√(2W). By the triangle inequality
   |d|·√W ≤ ‖a‖ + s, where s is the column's length about that centre.

So a sum about any centre is within eₐ·e_b, where e = √noise + √2·s and √noise = k + √2·‖a‖. By
Cauchy-Schwarz, the noises of several blocks add.
"""

from __future__ import annotations

from itertools import chain
from math import dist, fsum, ldexp, log, sqrt

from ..arithmetic.integers import split_all
from . import LOG_BITS, Moments, mirrored
from .products import FAR, products, require_range, weighted_total

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..data.features import Block
    from ..runtime import Column

# Up to here every int is a float. A centre is kept below half of it, so that a longer int is at
# most twice its own distance from the centre, and its rounding counts as 2 in η.
LONG = 2.0**53
# Weighting rounds √w and a product, and then both again on the way to a total.
WEIGHTING = 4
# Blocks are added up this many at a time, which keeps memory flat and rounding rare.
BATCH = 64


def float_moments(blocks: Iterator[Block]) -> Moments | None:
    """Return the moments of the rows, or None if there are none or floats cannot hold them."""
    first = next(blocks, None)
    if first is None:
        return None
    total, count, whole = None, 0, first.whole[:-1]
    batch: list[list[float]] = []
    try:
        far = 0 if first.weights else FAR / len(first.columns)  # weighting copies them anyway
        centre = [_centre(column, far) for column in first.columns]
        for block in chain([first], blocks):
            if len(batch) == BATCH:
                total, batch, count = _add(total, batch, count, whole), [], 0
            batch.append(_of_block(block, centre))
            count += len(block.columns[0])
            whole = [a and b for a, b in zip(whole, block.whole)]
    except OverflowError:
        return None
    columns: list[tuple[int, ...]] = [(j,) for j in range(len(centre))]
    return _add(total, batch, count, whole).about(columns, [-c for c in centre])


def _centre(column: Column, far: float) -> float:
    """Return a value to take from the column: about its mean, or 0 if it is near enough already."""
    sample = column[:: len(column) // 32 | 1]  # an odd stride, or alternating rows would mislead
    mean: float = sum(sample) / len(sample)
    if abs(mean) * sqrt(len(sample)) <= max(far, 2) * dist(sample, [mean] * len(sample)):
        return 0.0
    if not abs(mean) < LONG / 2:
        raise OverflowError
    return mean


def _add(total: Moments | None, batch: list[list[float]], n: int, whole: list[bool]) -> Moments:
    """Add the figures from `_of_block` to a running total."""
    *figures, log_weight = batch[0] if len(batch) == 1 else map(fsum, zip(*batch))
    integers, exponent = split_all(figures)
    size = len(whole) + 2
    sums = mirrored([integers[i * (i + 1) // 2 : (i + 1) * (i + 2) // 2] for i in range(size)])
    noise = integers[1 - size :]
    moments = Moments(n, sums, exponent, whole, int(ldexp(log_weight, LOG_BITS)), noise)
    return moments if total is None else total + moments


def _of_block(block: Block, centre: list[float]) -> list[float]:
    """Return in one list the lower triangle of the sums, each column's noise, and Σ log w."""
    weights, pairs = block.weights, list(zip(block.columns, centre))
    sums: list[float | None] = [None] * len(pairs)
    if weights is None:
        weight, log_weight, least = float(len(block.columns[0])), 0.0, 1.0
        sums = [None if c else total for c, total in zip(centre, block.totals)]
        lower = products([[x - c for x in a] if c else a for a, c in pairs], sums)
    else:  # Σ w·a·b = Σ (√w·a)(√w·b), and the totals are the products with √w itself
        roots, weight, log_weight = list(map(sqrt, weights)), fsum(weights), fsum(map(log, weights))
        require_range([sqrt(weight)])
        if weight >= LONG and int in map(type, weights):
            raise OverflowError
        columns: list[Column] = [[(x - c) * r for x, r in zip(a, roots)] for a, c in pairs]
        lower, least = products(columns, sums), min(roots)
        for column_sums, a in zip(lower, columns):
            column_sums.total = weighted_total(a, roots)

    figures, noise = [weight], []
    for column_sums, c in zip(lower, centre):
        square = column_sums.products[-1]
        may_be_long = sqrt(square) / least + abs(c) >= LONG
        eta = bool(c) + 2 * may_be_long + WEIGHTING * (weights is not None)
        noise.append((sqrt(column_sums.roundings + 1) + (eta + 2) / sqrt(2)) ** 2 * square)
        figures.append(column_sums.total)
        figures += column_sums.products
    return [*figures, *noise, log_weight]
