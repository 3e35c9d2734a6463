"""The exact kernel: scale each column to integers, and sum their products with no rounding."""

import math

from ..arithmetic.integers import split_all
from ..runtime import FLOAT_BITS, MAX_EXPONENT, bit_length, mul, truncate
from . import LOG_BITS, Moments, mirrored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..data.features import Block
    from ..design import Design
    from ..runtime import Column


class IntegerColumn:
    """A column of numbers, each being values[i] / 2^shift with |values[i]| < 2^bits."""

    def __init__(self, values: "Column", shift: int, bits: int) -> None:
        self.values = values
        self.shift = shift
        self.bits = bits

    def __mul__(self, other: "IntegerColumn") -> "IntegerColumn":
        values = list(map(mul, self.values, other.values))
        return IntegerColumn(values, self.shift + other.shift, self.bits + other.bits)


def to_integers(cells: "Column", whole: bool) -> IntegerColumn:
    """Return the column as integers over one power of two."""
    low, high = min(cells), max(cells)
    largest = max(-low, high)
    if whole:
        return IntegerColumn(cells, 0, bit_length(int(largest)))
    if 0 < largest < 1 << FLOAT_BITS:  # so any int among the cells is also a float
        smallest = low if low > 0 else min(filter(None, map(abs, cells)))
        shift = FLOAT_BITS - math.frexp(smallest)[1]  # where the smallest cell's last bit is
        bits = shift + math.frexp(largest)[1]
        if max(shift, bits) < MAX_EXPONENT:
            scale = math.ldexp(1.0, shift)  # multiplying by a power of two is exact
            return IntegerColumn([truncate(cell * scale) for cell in cells], shift, bits)
    values, shift = split_all(list(cells))
    return IntegerColumn(values, shift, bit_length(max(map(abs, values))))


def integer_terms(block: "Block", design: "Design") -> "list[IntegerColumn]":
    """Return the values of each term, none of them rounded."""
    return design.expand(list(map(to_integers, block.columns[: design.width], block.whole)), mul)


def exact_moments(blocks: "Iterable[Block]", design: "Design") -> "Moments | None":
    """Return the moments of the rows, or None if there are none."""
    total = None
    for block in blocks:
        moments = _of_block(block, design)
        total = moments if total is None else total + moments
    return total


def _of_block(block: "Block", design: "Design") -> Moments:
    count, whole = len(block.columns[0]), block.whole[:-1]
    columns = integer_terms(block, design)
    columns.append(to_integers(block.columns[-1], block.whole[-1]))
    if block.weights is None:
        weighted, weight, weight_shift, log_weight = columns, count, 0, 0
    else:
        w = to_integers(block.weights, False)
        weighted, weight, weight_shift = [w * column for column in columns], sum(w.values), w.shift
        unit = math.ldexp(1.0, LOG_BITS)
        log_weight = sum([truncate(math.log(cell) * unit) for cell in block.weights])

    lower = [[weight]]
    for column, products in zip(weighted, _products(weighted, columns, count)):
        lower.append([sum(column.values)] + products)
    # Put every sum over the same power of two.
    top = max([column.shift for column in columns])
    ups = [top] + [top - column.shift for column in columns]
    sums = [[value << (a + b) for value, b in zip(row, ups)] for row, a in zip(lower, ups)]
    return Moments(count, mirrored(sums), weight_shift + 2 * top, whole, log_weight)


def _products(
    left: "list[IntegerColumn]", right: "list[IntegerColumn]", n: int
) -> "list[list[int]]":
    """Return Σ leftᵢ·rightⱼ for every j ≤ i.

    Each row's values are packed side by side into one long integer, since

        Σ a·(b + c·2ᴸ) = Σ a·b + (Σ a·c)·2ᴸ.

    One multiplication then serves a whole row, provided that each lane of L bits is wide enough
    to hold its sum and a sign.
    """
    room = max([column.bits for column in left]) + bit_length(n) + 1
    widths: list[int] = []
    packed = right[0].values
    result = []
    for a, b in zip(left, right):
        if widths:
            offset = sum(widths)
            packed = [row + (value << offset) for row, value in zip(packed, b.values)]
        widths.append(b.bits + room)
        total, lanes = sum(map(mul, a.values, packed)), []
        for width in widths:
            half = 1 << (width - 1)
            total += half  # lifts a negative lane above zero, so that it borrows nothing
            lanes.append((total & (2 * half - 1)) - half)
            total >>= width
        result.append(lanes)
    return result
