"""The exact kernel: scale each column to integers, and sum their products with no rounding."""

from __future__ import annotations

import math

from ..arithmetic import IntegerColumn, common_denominator, common_unit
from ..matrix import dot, mirrored
from ..runtime import bit_length, mul, truncate
from . import LOG_BITS, Kernel, Moments, term_values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..data.cells import Block
    from . import Term

# Integers longer than this suggest that a few cells of an extreme size are lengthening the rest.
LONG_BITS = 200
# A cell is extreme if it is this many times smaller or larger than its column's median.
EXTREME = 1 << 40


class ExactKernel(Kernel):
    """Makes the moments of these terms."""

    def __init__(self, terms: list[Term]) -> None:
        self._terms = terms
        self._total: Moments | None = None
        self._divisor = 1  # the common denominator of the cells so far

    def add(self, block: Block) -> None:
        longest = 0
        for column in block.features + [block.y]:
            integers = column.as_integers()
            longest = max(longest, integers.bits)
            # This refuses too long a denominator before a long sum is made.
            self._divisor = common_denominator(self._divisor, integers.divisor)
        parts = _extremes_apart(block) if longest > LONG_BITS else [block]
        for part in parts:
            moments = _moments_of(part, self._terms)
            self._total = moments if self._total is None else self._total + moments

    def moments(self) -> Moments | None:
        return self._total


def _extremes_apart(block: Block) -> list[Block]:
    """Return a block of the ordinary rows and one of those with an extreme cell, unless empty."""
    extreme: set[int] = set()
    for column in block.features + [block.y]:
        sizes = [abs(cell) for cell in column.cells]
        nonzero = sorted(filter(None, sizes))
        if nonzero:
            median = nonzero[len(nonzero) // 2]
            for i, size in enumerate(sizes):
                if size and (size * EXTREME < median or size > median * EXTREME):
                    extreme.add(i)
    ordinary = [i for i in range(block.count) if i not in extreme]
    return [block.take(places) for places in (ordinary, sorted(extreme)) if places]


def _moments_of(block: Block, terms: list[Term]) -> Moments:
    features = [column.as_integers() for column in block.features]
    columns = term_values(terms, features, mul) + [block.y.as_integers()]
    if block.weights is None:
        weights = IntegerColumn([block.count], 0, 0)  # only their total is needed
        weighted = columns
        log_weight = 0
    else:
        weights = block.weights.as_integers()
        weighted = [weights * column for column in columns]
        unit = math.ldexp(1.0, LOG_BITS)
        log_weight = sum([truncate(log * unit) for log in _logs(block.weights.cells)])

    # Each column has its own denominator. A factor and a shift bring each to the common one. The
    # shift is kept apart, since multiplying by a long power of two is slow.
    shift, divisor = common_unit(columns)
    scales = [(divisor // column.divisor, shift - column.shift) for column in columns]
    lower = [[(sum(weights.values) * divisor * divisor) << (2 * shift)]]
    all_products = _products(weighted, columns, block.count)
    for column, (a, a_shift), products in zip(weighted, scales, all_products):
        row = [(sum(column.values) * a * divisor) << (a_shift + shift)]
        for product, (b, b_shift) in zip(products, scales):
            row.append((product * a * b) << (a_shift + b_shift))
        lower.append(row)

    exponent = weights.shift + 2 * shift
    divisor = weights.divisor * divisor * divisor
    unrounded = [column.is_unrounded for column in block.features]
    return Moments(block.count, mirrored(lower), exponent, unrounded, log_weight, None, divisor)


def _logs(weights: Sequence[float]) -> list[float]:
    """Return the log of each weight, even of a Decimal or a Fraction beyond a float's range."""
    try:
        logs = list(map(math.log, weights))
        if math.isfinite(sum(logs)):
            return logs
    except (OverflowError, ValueError):
        pass
    ratios = [weight.as_integer_ratio() for weight in weights]
    return [math.log(n) - math.log(d) for n, d in ratios]


def _products(left: list[IntegerColumn], right: list[IntegerColumn], rows: int) -> list[list[int]]:
    """Return Σ leftᵢ·rightⱼ over the rows, for every j ≤ i.

    Each row's values on the right are packed side by side into one long integer, since

        Σ a·(b + c·2ᴸ) = Σ a·b + (Σ a·c)·2ᴸ.

    One multiplication then serves a whole row, provided that each lane of L bits is wide enough
    to hold its sum and a sign.
    """
    # A lane needs these bits besides those of its own column: the left factor's, the sum's, a sign.
    room = max([column.bits for column in left]) + bit_length(rows) + 1
    if rows == 1 or room > LONG_BITS:  # then packing costs more than it saves
        return [[dot(a.values, b.values) for b in right[: i + 1]] for i, a in enumerate(left)]
    lane_widths: list[int] = []
    packed = right[0].values
    lower = []
    for a, b in zip(left, right):
        if lane_widths:
            offset = sum(lane_widths)
            packed = [row + (value << offset) for row, value in zip(packed, b.values)]
        lane_widths.append(b.bits + room)
        lower.append(_unpacked(sum(map(mul, a.values, packed)), lane_widths))
    return lower


def _unpacked(packed: int, lane_widths: list[int]) -> list[int]:
    """Return the signed number in each lane, from the lowest up."""
    lanes = []
    for width in lane_widths:
        half = 1 << (width - 1)
        packed += half  # lifts a negative lane above zero, so that it borrows nothing from the next
        lanes.append((packed & (2 * half - 1)) - half)
        packed >>= width
    return lanes
