"""The inner loop of the float kernel, in whichever way is quickest on this Python.

`products` takes the columns, and what `sum` made of each if that is known. It returns a list for
each column: its total, rounded once, then its products with the earlier columns and with itself.
With that comes the column's P: a·b is off by at most 2⁻⁵³·√(PₐP_b)·‖a‖‖b‖. It raises
OverflowError on numbers too extreme for floats.
"""

from __future__ import annotations

import math
import sys
from math import dist, frexp, fsum, ldexp, sqrt
from operator import mul

from ..runtime import HAS_JIT, dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..runtime import Column

    Sums = list[float | None]
    Products = list[tuple[list[float], float]]

# Lengths outside this range might overflow or underflow when squared and summed.
SHORTEST, LONGEST = 1e-100, 1e100
# Any square in that range is lost in the rounding of this.
SWAMP = 1e300
# The roundings in the square of a `dist`. From 3.10, CPython keeps 100 bits and rounds the root
# once. 3.9 divides by the largest cell (2), squares (1), sums (1), roots (2) and multiplies (2).
DIST_ROUNDINGS = 2 if sys.version_info >= (3, 10) else 8
# `by_distance` leaves alone the columns whose lengths are within this ratio of each other.
ALIKE = 4


def by_sumprod(columns: list[Column], sums: Sums) -> Products:
    """Use `math.sumprod` and `sum`, which from 3.12 carry extra digits and round only once.

    Either may stop doing so at an int among floats, so a mixed column is first made all floats.
    """
    unmixed: list[Column] = []
    lower = []
    for a, total in zip(columns, sums):
        square = _square_of_floats(a) if type(total) is float else dot(a, a)
        if type(total) is float and not square:
            a, total = list(map(float, a)), None
            square = dot(a, a)
        row = [sum(a) if total is None else total, *[dot(a, b) for b in unmixed], square]
        unmixed.append(a)
        lower.append(list(map(float, row)))
    return _in_range(lower, columns, 1)


def _square_of_floats(a: Column) -> float:
    """Return a·a, or 0 if an int has cost it the extra digits. That is quicker than looking.

    Only a sum that still has those digits survives having a huge number added and taken away.
    """
    return type(a[0]) is float and dot([*a, SWAMP, SWAMP], [*a, 1.0, -1.0])


def by_loop(columns: list[Column], sums: Sums) -> Products:
    """Use a plain loop, which a JIT runs faster than it can call C. It has three roundings."""
    floats: list[Column] = [[x + 0.0 for x in a] for a in columns]
    lower = [
        [fsum(a), *[_compensated_dot(a, b) for b in floats[: i + 1]]] for i, a in enumerate(floats)
    ]
    return _in_range(lower, columns, 3)


def _compensated_dot(a: Column, b: Column) -> float:
    """Return Σ aᵢ·bᵢ by Kahan's summation, which carries each addition's rounding into the next."""
    total = lost = 0.0
    for i in range(len(a)):
        term = a[i] * b[i] - lost
        new = total + term
        lost, total = (new - total) - term, new
    return total


def _in_range(lower: list[list[float]], columns: list[Column], p: float) -> Products:
    # A square that has underflowed to zero must not pass for a column of zeros.
    require_range([sqrt(row[-1]) or any(a) * SHORTEST for row, a in zip(lower, columns)])
    return [(row, p) for row in lower]


def by_distance(columns: list[Column], sums: Sums) -> Products:
    """Use `math.dist`, the one accurate loop over two columns in CPython before 3.12:

        a·b = (‖a‖² + ‖b‖² - ‖a - b‖²) / 2.

    With D roundings in a distance's square, ‖a‖² has D + 1 and ‖a - b‖² has D + 3, and the latter
    is at most 2(‖a‖² + ‖b‖²). With the two additions, a·b is off by at most

        (3D/2 + 4)·(‖a‖² + ‖b‖²) + ‖a‖‖b‖.

    That is small only for columns of like length, so they are scaled to match by powers of two. If
    a is then l times the typical length and μ = l² + 1/l², ‖a‖² + ‖b‖² ≤ √(μₐμ_b)·‖a‖‖b‖.
    """
    zeros, tuples = (0.0,) * len(columns[0]), [tuple(a) for a in columns]
    lengths = [dist(a, zeros) for a in tuples]
    require_range(lengths)
    low, high = _commonest(sorted(filter(None, lengths)))
    typical = sqrt(low * high)
    done: list[tuple[Column, float, float]] = []  # each scaled column, its square, and 1/scale
    result = []
    for a, length, total in zip(tuples, lengths, sums):
        scale, total = 1.0, float(total) if type(total) is int else fsum(a)
        if length and not low <= length <= high:
            scale = ldexp(0.5, frexp(sqrt(2) * typical / length)[1])
            a = tuple([x * scale for x in a])
        aa, undo = length * length * scale * scale, 1 / scale if length else 0.0
        row = [(aa + bb - (d := dist(a, b)) * d) * undo * other / 2 for b, bb, other in done]
        mu = aa / (low * high) + low * high / aa if aa else 2
        result.append(([total, *row, length * length], (1.5 * DIST_ROUNDINGS + 4) * mu + 1))
        done.append((a, aa, undo))
    return result


def _commonest(lengths: list[float]) -> tuple[float, float]:
    """Return the least and greatest of the largest group of sorted lengths that are alike."""
    groups = [[x for x in lengths[i:] if x <= ALIKE * low] for i, low in enumerate(lengths)]
    best = max(groups, key=len, default=[1.0])
    return best[0], best[-1]


def weighted_total(a: Column, roots: Column) -> float:
    """Return Σ aᵢ·rootsᵢ, with at most one rounding of each product and one of the sum."""
    return float(dot(a, roots)) if products is by_sumprod else fsum(map(mul, a, roots))


def require_range(lengths: list[float]) -> None:
    """Raise OverflowError unless each length is zero, or safe to square."""
    for length in lengths:
        if length and not SHORTEST < length < LONGEST:
            raise OverflowError


products = by_loop if HAS_JIT else by_sumprod if hasattr(math, "sumprod") else by_distance
# Shifting a column costs as much as two products, so it matters less as a table widens. One is
# shifted if its mean is farther from zero than this many sds, divided by the number of columns.
FAR = 64 if products is by_sumprod else 24
