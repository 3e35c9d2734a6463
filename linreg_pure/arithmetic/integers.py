"""Between floats and Python's integers, which never round.

Every float is an integer over a power of two. So sums and products of floats can be kept
exactly, and rounded once at the very end.
"""

from __future__ import annotations

import math

from ..errors import OutOfRangeError
from ..runtime import FLOAT_BITS, FULL_PYTHON, MAX_EXPONENT, bit_length, truncate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# The smallest positive float is 2 to this power.
MIN_EXPONENT = 3 - MAX_EXPONENT - FLOAT_BITS


def split(number: float) -> tuple[int, int]:
    """Return an integer n and a shift s ≥ 0 such that number = n / 2ˢ exactly."""
    if isinstance(number, int) or not number:
        return int(number), 0
    mantissa, exponent = math.frexp(number)
    n, shift = int(math.ldexp(mantissa, FLOAT_BITS)), FLOAT_BITS - exponent
    return (n, shift) if shift >= 0 else (n << -shift, 0)


def split_all(numbers: Sequence[float]) -> tuple[list[int], int]:
    """Return integers and one shift s such that each number is its integer over 2ˢ."""
    return scaled(numbers)[:2]


def scaled(numbers: Sequence[float]) -> tuple[list[int], int, int]:
    """Return what `split_all` does, and how many bits the longest integer may have."""
    low, high = min(numbers), max(numbers)
    largest = max(-low, high)
    if largest and (largest < 1 << FLOAT_BITS or int not in map(type, numbers)):  # all are floats
        smallest = low if low > 0 else min(map(abs, filter(None, numbers)))
        shift = max(FLOAT_BITS - math.frexp(smallest)[1], 0)  # where its last bit is
        bits = shift + math.frexp(largest)[1]
        if max(shift, bits) < MAX_EXPONENT:
            scale = math.ldexp(1.0, shift)  # multiplying by a power of two is exact
            return [truncate(number * scale) for number in numbers], shift, bits
    pairs = [split(number) for number in numbers]
    shift = max([s for _, s in pairs])
    integers = [n << (shift - s) for n, s in pairs]
    return integers, shift, bit_length(max(map(abs, integers)))


def twos_in(integers: list[int]) -> int:
    """Return the largest k for which 2ᵏ divides them all. They must not all be zero."""
    bits = 0
    for n in integers:
        bits |= n
    return bit_length(bits & -bits) - 1


def gcd(a: int, b: int) -> int:
    """Return the greatest common divisor, by Euclid's method, since a board's `math` lacks it."""
    while b:
        a, b = b, a % b
    return abs(a)


def long_division(n: int, d: int) -> float:
    """Return n / d for d > 0, rounded to the nearest float with ties to even.

    Full Python's `/` does just this. MicroPython's converts both to floats first.
    """
    size = bit_length(n) - bit_length(d)  # n / d lies between 2^(size - 1) and 2^(size + 1)
    if abs(n) << max(-size, 0) >= d << max(size, 0):
        size += 1
    exponent = max(size - FLOAT_BITS, MIN_EXPONENT)  # that of the float's last bit
    d <<= max(exponent, 0)
    mantissa, rest = divmod(abs(n) << max(-exponent, 0), d)
    if 2 * rest > d or 2 * rest == d and mantissa & 1:
        mantissa += 1
    if mantissa and bit_length(mantissa) + exponent > MAX_EXPONENT:
        raise OverflowError
    return math.ldexp(mantissa if n > 0 else -mantissa, exponent)


def quotient(n: int, d: int) -> float:
    """Return the float nearest to n / d, for d > 0. It is the same float on every runtime."""
    try:
        return (n / d if FULL_PYTHON else long_division(n, d)) + 0.0  # never -0.0
    except OverflowError:
        digits = (bit_length(n) - bit_length(d)) * 30103 // 100000
        raise OutOfRangeError(
            f"a result of about 1e{digits} is too large for a float; rescale the data"
        )


def root(n: int) -> int:
    """Return √n to a float's precision, however large n is."""
    shift = max(bit_length(n) // 2 - FLOAT_BITS, 0)
    return int(math.sqrt(quotient(n, 1 << 2 * shift))) << shift
