"""The float kernel: the moments at the speed of C, with a bound on their rounding.

The quickest loop that the standard library has over two columns is `math.dist`, and

    a·b = (‖a‖² + ‖b‖² - ‖a - b‖²) / 2.

That is accurate only for columns of like size that sit near zero, so the others are shifted and
scaled first. Both are undone exactly afterwards. This module needs full Python.
"""

from itertools import chain
from math import dist, frexp, fsum, ldexp, log, sqrt
from operator import mul

from ..integers import split_all
from ..runtime import HAS_JIT
from . import LOG_BITS, Moments, mirrored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..inputs import Block
    from ..runtime import Column

# A copy of a column costs as much as four products, so it is made only where rounding calls for it:
FAR = 5  # a column is shifted if its mean is this many standard deviations from zero,
UNLIKE = 4  # and scaled if its length differs from the median column's by this factor.
# A centred a·b is off by at most ROUNDING·(2 + r)·2⁻⁵³·‖a‖‖b‖, where r ≥ 1 is the ratio of the
# lengths. The constant is measured, not proved: tests/test_moments.py holds the kernel to it.
ROUNDING = 6
# Lengths outside this range might overflow or underflow when squared and summed.
SHORTEST, LONGEST = 1e-100, 1e100
# An int above this might round on its way to a float, before the centre is taken from it.
LARGEST_CENTRE = 2.0**52
# Blocks are added up this many at a time, which keeps memory flat and rounding rare.
BATCH = 64


def float_moments(blocks: "Iterator[Block]") -> "Moments | None":
    """Return the moments of the rows, or None if there are none or floats cannot hold them."""
    first = next(blocks, None)
    if first is None:
        return None
    total, count, whole = None, 0, first.whole[:-1]
    batch: list[list[float]] = []
    try:
        centre = [_centre(column) for column in first.columns]
        for block in chain([first], blocks):
            if len(batch) == BATCH:
                total, batch, count = _add(total, batch, count, whole), [], 0
            batch.append(_of_block(block, centre))
            count += len(block.columns[0])
            whole = [a and b for a, b in zip(whole, block.whole)]
    except OverflowError:
        return None
    return _add(total, batch, count, whole).about([-c for c in centre])


def _centre(column: "Column") -> float:
    """Return a value to take from the column: about its mean, or 0 if it is near enough already."""
    sample = column[:: len(column) // 32 | 1]
    mean: float = sum(sample) / len(sample)
    if abs(mean) * sqrt(len(sample)) <= FAR * dist(sample, [mean] * len(sample)):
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


def _of_block(block: "Block", centre: "list[float]") -> "list[float]":
    """Return in one list the lower triangle of the sums, each column's noise, and Σ log w."""
    n = len(block.columns[0])
    columns, roots, log_weight = block.columns, None, 0.0
    if block.weights is not None:  # Σ w·a·b = Σ (√w·a)(√w·b)
        roots, log_weight = tuple(map(sqrt, block.weights)), fsum(map(log, block.weights))
        columns = [
            [(x - c) * r for x, r in zip(column, roots)] if c else tuple(map(mul, column, roots))
            for column, c in zip(columns, centre)
        ]
        centre = [0.0] * len(centre)
    products, squares, ratio = (_by_loop if HAS_JIT else _by_distance)(columns, centre, roots, n)
    return products + [ROUNDING * (2 + ratio) * square for square in squares[1:]] + [log_weight]


def _by_distance(
    columns: "list[Column]", centre: "list[float]", roots: "Column | None", n: int
) -> "tuple[list[float], list[float], float]":
    """Return the products, the squared lengths, and the worst ratio of two lengths."""
    zeros = (0.0,) * n
    columns = [tuple(column) for column in columns]
    lengths = [sqrt(n) if roots is None else dist(roots, zeros)]
    lengths += [dist(column, (c,) * n if c else zeros) for column, c in zip(columns, centre)]
    _require_range(lengths)

    typical = sorted([length for length in lengths[1:] if length] or lengths[:1])
    median = typical[len(typical) // 2]
    scale = _scale(median, lengths[0])
    scales = [scale]
    scaled = [(scale,) * n if roots is None else tuple([r * scale for r in roots])]
    for column, c, length in zip(columns, centre, lengths[1:]):
        scale = _scale(median, length)
        if c:
            column = [(x - c) * scale for x in column]
        elif length and not median / UNLIKE < length < median * UNLIKE:
            column = [x * scale for x in column]
        else:
            scale = 1.0
        scaled.append(tuple(column))
        scales.append(scale)

    sizes = list(map(mul, lengths, scales))
    squares = [length * length for length in lengths]
    if roots is None:
        squares[0] = n
    products = []
    for i, a in enumerate(scaled):
        aa = squares[i] * scales[i] * scales[i]
        for b, square, scale in zip(scaled[:i], squares, scales):
            gap = dist(a, b)
            product = (aa + square * scale * scale - gap * gap) / (2 * scale * scales[i])
            products.append(product if aa and square else 0.0)
        products.append(squares[i])
    return products, squares, max(sizes) / min(filter(None, sizes))


def _scale(target: float, length: float) -> float:
    """Return the power of two that brings `length` nearest to `target`."""
    return ldexp(0.5, frexp(sqrt(2) * target / length)[1]) if length else 1.0


def _by_loop(
    columns: "list[Column]", centre: "list[float]", roots: "Column | None", n: int
) -> "tuple[list[float], list[float], float]":
    """Return what `_by_distance` does. A JIT runs a plain loop faster than it calls `dist`."""
    shifted = [[1.0] * n if roots is None else list(roots)]
    shifted += [[x - c for x in column] for column, c in zip(columns, centre)]
    lower = [[_compensated_dot(a, b) for b in shifted[: i + 1]] for i, a in enumerate(shifted)]
    squares = [row[-1] for row in lower]
    _require_range([sqrt(s) or SHORTEST / 2 * any(a) for s, a in zip(squares, shifted)])
    return [product for row in lower for product in row], squares, 1.0


def _compensated_dot(a: "list[float]", b: "list[float]") -> float:
    """Return Σ aᵢ·bᵢ by Kahan's summation, which carries each addition's rounding into the next."""
    total = lost = 0.0
    for i in range(len(a)):
        term = a[i] * b[i] - lost
        new = total + term
        lost, total = (new - total) - term, new
    return total


def _require_range(lengths: "list[float]") -> None:
    for length in lengths:
        if length and not SHORTEST < length < LONGEST:
            raise OverflowError
