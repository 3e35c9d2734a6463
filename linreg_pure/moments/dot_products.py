"""The inner loops of the float kernel: each column's total, and its dot products with the others.

There are three routines, and `products` is the quickest of them on this Python. Each takes

    columns         columns of ints and floats, all of one length
    known_totals    for each column, what the built-in `sum` made of it, or None if not known

and returns a `ColumnSums` for each column. Each raises OverflowError on numbers too extreme for
floats. Errors are counted in roundings: one rounding is a relative error of at most 2⁻⁵³. A
column's "length" is its Euclidean norm, ‖a‖ = √(a·a).
"""

from __future__ import annotations

import math
import sys
from math import dist, frexp, fsum, ldexp, sqrt
from operator import mul

from ..matrix import dot
from ..runtime import HAS_JIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Lengths outside this range might underflow or overflow when squared and summed.
SHORTEST = 1e-100
LONGEST = 1e100
# The square of any length in that range is lost in the rounding of this number.
SWAMP = 1e300

# `math.sumprod` carries extra digits, and rounds only its result.
SUMPROD_ROUNDINGS = 1
# Kahan's summation has two roundings, and the products that it sums have one.
LOOP_ROUNDINGS = 3
# The roundings in the square of a `dist`. From 3.10, CPython keeps 100 bits and rounds the root
# once. 3.9 divides by the largest cell (2), squares (1), sums (1), roots (2) and multiplies (2).
DIST_ROUNDINGS = 2 if sys.version_info >= (3, 10) else 8
# Lengths within this ratio of each other are "alike", and `by_distance` need not scale them.
ALIKE_RATIO = 4


class ColumnSums:
    """The sums for one column, a.

    total       Σaᵢ, rounded once
    products    a·b for each earlier column b, and last a·a
    roundings   the Pₐ of the bound: a·b is off by at most 2⁻⁵³·√(Pₐ·P_b)·‖a‖‖b‖
    """

    __slots__ = ("total", "products", "roundings")

    def __init__(self, total: float, products: list[float], roundings: float) -> None:
        self.total = total
        self.products = products
        self.roundings = roundings


def by_sumprod(
    columns: Sequence[Sequence[float]], known_totals: Sequence[float | None]
) -> list[ColumnSums]:
    """Use `math.sumprod` and `sum`, which from 3.12 carry extra digits and round only once.

    Either may drop those digits at an int among floats, so a mixed column is first made all floats.
    """
    earlier: list[Sequence[float]] = []
    results = []
    for a, total in zip(columns, known_totals):
        if type(total) is float:  # so the column has a float, and may have ints too
            square = _square_if_unmixed(a)
            if square == 0:
                a = list(map(float, a))
                total = sum(a)
                square = dot(a, a)
        else:
            square = dot(a, a)
        if total is None:
            total = sum(a)
        dots = [float(dot(a, b)) for b in earlier]
        dots.append(float(square))
        results.append(ColumnSums(float(total), dots, SUMPROD_ROUNDINGS))
        earlier.append(a)
    _require_squares_in_range(results, columns)
    return results


def _square_if_unmixed(a: Sequence[float]) -> float:
    """Return a·a, or 0 if an int in the column has made `sumprod` drop its extra digits.

    This computes a·a + SWAMP - SWAMP, in which a·a survives only if the extra digits do. That is
    quicker than looking at the type of each cell.
    """
    if type(a[0]) is not float:
        return 0.0
    square: float = dot([*a, SWAMP, SWAMP], [*a, 1.0, -1.0])
    return square


def by_loop(
    columns: Sequence[Sequence[float]], known_totals: Sequence[float | None]
) -> list[ColumnSums]:
    """Use a plain loop, which a JIT runs faster than it can call C."""
    done: list[list[float]] = []
    results = []
    for column in columns:
        a = [x + 0.0 for x in column]  # all floats, which a JIT can hold unboxed
        done.append(a)
        total = fsum(a)
        dots = [_compensated_dot(a, b) for b in done]
        results.append(ColumnSums(total, dots, LOOP_ROUNDINGS))
    _require_squares_in_range(results, columns)
    return results


def _compensated_dot(a: Sequence[float], b: Sequence[float]) -> float:
    """Return Σaᵢ·bᵢ by Kahan's summation, which carries each addition's rounding into the next."""
    total = 0.0
    excess = 0.0  # how much more the last addition added than it should have
    for i in range(len(a)):
        term = a[i] * b[i] - excess
        new_total = total + term
        excess = (new_total - total) - term
        total = new_total
    return total


def by_distance(
    columns: Sequence[Sequence[float]], known_totals: Sequence[float | None]
) -> list[ColumnSums]:
    """Use `math.dist`, the one accurate loop over two columns in CPython before 3.12:

        a·b = (‖a‖² + ‖b‖² - ‖a - b‖²) / 2.

    The error of that is small only for columns of like length, as `_distance_roundings` shows. So
    a column of unusual length is first scaled by a power of two, which is exact.
    """
    origin = (0.0,) * len(columns[0])
    points = [tuple(a) for a in columns]  # or `dist` would copy each into a tuple at every call
    lengths = [dist(a, origin) for a in points]
    require_range(lengths)
    low, high = _commonest_range(lengths)
    typical_square = low * high

    earlier: list[_ScaledColumn] = []
    results = []
    for cells, length, known_total in zip(points, lengths, known_totals):
        # The built-in `sum` is exact on ints, but on floats it rounds at every addition.
        total = float(known_total) if type(known_total) is int else fsum(cells)
        if length == 0 or low <= length <= high:
            scale = 1.0
        else:
            scale = _nearest_power_of_two(sqrt(typical_square), length)
        a = _ScaledColumn(cells, length, scale)
        dots = a.dots_with(earlier)
        dots.append(length * length)
        results.append(ColumnSums(total, dots, _distance_roundings(a.square, typical_square)))
        earlier.append(a)
    return results


class _ScaledColumn:
    """A column times a power of two.

    cells       the scaled cells
    square      the square of their length
    unscale     1/scale; or 0 for a column of zeros, so that its products are exactly 0
    """

    __slots__ = ("cells", "square", "unscale")

    def __init__(self, cells: tuple[float, ...], length: float, scale: float) -> None:
        self.cells = cells if scale == 1 else tuple([x * scale for x in cells])
        self.square = length * length * scale * scale
        self.unscale = 1 / scale if length != 0 else 0.0

    def dots_with(self, others: list[_ScaledColumn]) -> list[float]:
        """Return this column's dot product with each of the others, as it was before scaling."""
        dots = []
        for other in others:
            distance = dist(self.cells, other.cells)
            twice_scaled_dot = self.square + other.square - distance * distance
            dots.append(twice_scaled_dot * self.unscale * other.unscale / 2)
        return dots


def _commonest_range(lengths: list[float]) -> tuple[float, float]:
    """Return the least and the greatest of the largest group of nonzero lengths that are alike."""
    ascending = sorted(filter(None, lengths))
    largest_group: list[float] = []
    for i, low in enumerate(ascending):
        group = [length for length in ascending[i:] if length <= ALIKE_RATIO * low]
        if len(group) > len(largest_group):
            largest_group = group
    if not largest_group:  # every column is zero, so any range will do
        return 1.0, 1.0
    return largest_group[0], largest_group[-1]


def _nearest_power_of_two(numerator: float, denominator: float) -> float:
    """Return the power of two that is within a factor of √2 of numerator / denominator."""
    _, exponent = frexp(sqrt(2) * numerator / denominator)  # 2^(exponent - 1) ≤ that < 2^exponent
    return ldexp(0.5, exponent)


def _distance_roundings(square: float, typical_square: float) -> float:
    """Return the P of a column in `by_distance`, given the square of its scaled length.

    With D roundings in a distance's square, ‖a‖² has D + 1 and ‖a - b‖² has D + 3, and the latter
    is at most 2(‖a‖² + ‖b‖²). With the two additions, a·b is off by at most

        (3D/2 + 4)·(‖a‖² + ‖b‖²) + ‖a‖‖b‖.

    If a is l times the typical length, let μₐ = l² + 1/l². Then ‖a‖² + ‖b‖² ≤ √(μₐ·μ_b)·‖a‖‖b‖,
    so the bound holds with P = (3D/2 + 4)·μ + 1.
    """
    if square == 0:
        mu = 2.0  # the least that μ can be, since the products of a column of zeros are exact
    else:
        mu = square / typical_square + typical_square / square
    return (1.5 * DIST_ROUNDINGS + 4) * mu + 1


def weighted_total(a: Sequence[float], roots: Sequence[float]) -> float:
    """Return Σaᵢ·rootsᵢ, with at most one rounding of each product and one of the sum."""
    if products is by_sumprod:
        return float(dot(a, roots))
    return fsum(map(mul, a, roots))


def require_range(lengths: Sequence[float]) -> None:
    """Raise OverflowError unless each length is zero, or safe to square."""
    for length in lengths:
        if length != 0 and not SHORTEST < length < LONGEST:
            raise OverflowError


def _require_squares_in_range(
    results: list[ColumnSums], columns: Sequence[Sequence[float]]
) -> None:
    """Raise OverflowError unless each column is all zeros, or has a length that is in range."""
    lengths = []
    for sums, a in zip(results, columns):
        square = sums.products[-1]
        if square == 0 and any(a):  # an underflow must not pass for a column of zeros
            raise OverflowError
        lengths.append(sqrt(square))
    require_range(lengths)


if HAS_JIT:
    products = by_loop
elif hasattr(math, "sumprod"):
    products = by_sumprod
else:
    products = by_distance

# A column is shifted towards zero if its mean is more than FAR / (the number of columns) standard
# deviations away. Shifting costs as much as two products, so it matters less as a table widens.
# `by_sumprod` has the fewest roundings, so it can afford to leave a column farthest out.
FAR = 64 if products is by_sumprod else 24
