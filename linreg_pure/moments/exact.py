"""The exact kernel: scale each column to integers, and sum their products with no rounding."""

from __future__ import annotations

import math

from ..arithmetic.integers import scaled
from ..data.cells import Rationals
from ..runtime import bit_length, dot, mul, truncate
from . import LOG_BITS, MOST_FACTORS, Moments, common_divisor, mirrored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..data.features import Block
    from ..design import Design
    from ..runtime import Column

# Integers longer than this suggest that a few cells of an extreme size are lengthening the rest.
LONG_BITS = 200


class IntegerColumn:
    """A column of numbers, each values[i] / (divisor·2^shift), with |values[i]| < 2^bits."""

    def __init__(self, values: Column, shift: int, bits: int, divisor: int = 1) -> None:
        self.values = values
        self.shift = shift
        self.bits = bits
        self.divisor = divisor

    def __mul__(self, other: IntegerColumn) -> IntegerColumn:
        values, divisor = list(map(mul, self.values, other.values)), self.divisor * other.divisor
        return IntegerColumn(values, self.shift + other.shift, self.bits + other.bits, divisor)


def to_integers(cells: Column, whole: bool) -> IntegerColumn:
    """Return the column as integers over one denominator."""
    divisor = 1
    if type(cells) is Rationals:
        ratios = [cell.as_integer_ratio() for cell in cells]
        for d in {d for _, d in ratios}:
            divisor = common_divisor(divisor, d)
        cells = [n * (divisor // d) for n, d in ratios]
    elif not whole:
        return IntegerColumn(*scaled(cells))
    return IntegerColumn(cells, 0, bit_length(int(max(map(abs, cells)))), divisor)


def integer_columns(block: Block, places: Iterable[int] | None = None) -> list[IntegerColumn]:
    """Return a block's columns, or some of them. Each is converted only once."""
    places = range(len(block.columns)) if places is None else places
    for j in places:
        if j not in block.integers:
            block.integers[j] = to_integers(block.columns[j], block.whole[j])
    return [block.integers[j] for j in places]


def common_unit(columns: list[IntegerColumn]) -> tuple[int, int]:
    """Return a shift and a divisor over which all of these columns can be written."""
    divisor = 1
    for column in columns:
        divisor = common_divisor(divisor, column.divisor, MOST_FACTORS)
    return max([column.shift for column in columns]), divisor


def exact_moments(blocks: Iterable[Block], design: Design) -> Moments | None:
    """Return the moments of the rows, or None if there are none."""
    total, divisor = None, 1
    for block in blocks:
        columns = integer_columns(block)
        for column in columns:  # so as to refuse before a long sum is made
            divisor = common_divisor(divisor, column.divisor)
        parts = [block]
        if len(block.columns[0]) > 1 and max([column.bits for column in columns]) > LONG_BITS:
            from .extremes import extremes_apart

            parts = extremes_apart(block)
        for part in parts:
            columns = integer_columns(part)
            moments = _of_block(part, design.expand(columns, mul) + columns[-1:])
            total = moments if total is None else total + moments
    return total


def _of_block(block: Block, columns: list[IntegerColumn]) -> Moments:
    count, log_weight = len(block.columns[0]), 0
    w, weighted = IntegerColumn([count], 0, 0), columns
    if block.weights is not None:
        w, unit = to_integers(block.weights, False), math.ldexp(1.0, LOG_BITS)
        weighted = [w * column for column in columns]
        log_weight = sum([truncate(math.log(cell) * unit) for cell in block.weights])

    # Put every sum over the same denominator.
    top, divisor = common_unit(columns)
    ups = [top - column.shift for column in columns]
    lower = [[sum(w.values) << 2 * top]]
    for a, up, products in zip(weighted, ups, _products(weighted, columns, count)):
        lower.append([sum(a.values) << up + top] + [n << up + b for n, b in zip(products, ups)])
    if divisor > 1:
        times = [divisor] + [divisor // column.divisor for column in columns]
        lower = [[value * a * b for value, b in zip(row, times)] for row, a in zip(lower, times)]
    exponent, divisor = w.shift + 2 * top, w.divisor * divisor * divisor
    return Moments(count, mirrored(lower), exponent, block.whole[:-1], log_weight, None, divisor)


def _products(left: list[IntegerColumn], right: list[IntegerColumn], n: int) -> list[list[int]]:
    """Return Σ leftᵢ·rightⱼ for every j ≤ i.

    Each row's values are packed side by side into one long integer, since

        Σ a·(b + c·2ᴸ) = Σ a·b + (Σ a·c)·2ᴸ.

    One multiplication then serves a whole row, provided that each lane of L bits is wide enough
    to hold its sum and a sign.
    """
    room = max([column.bits for column in left]) + bit_length(n) + 1
    if n == 1 or room > LONG_BITS:  # then packing costs more than it saves
        return [[dot(a.values, b.values) for b in right[: i + 1]] for i, a in enumerate(left)]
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
