"""Between floats and Python's integers, which never round.

Every float is an integer over a power of two. So sums and products of floats can be kept
exactly, and rounded once at the very end.
"""

import math

from ..errors import OutOfRangeError
from ..runtime import FLOAT_BITS, FULL_PYTHON, MAX_EXPONENT, bit_length

# The smallest positive float is 2 to this power.
MIN_EXPONENT = 3 - MAX_EXPONENT - FLOAT_BITS


def split(number: float) -> "tuple[int, int]":
    """Return an integer n and a shift s ≥ 0 such that number = n / 2ˢ exactly."""
    if isinstance(number, int) or not number:
        return int(number), 0
    mantissa, exponent = math.frexp(number)
    n, shift = int(math.ldexp(mantissa, FLOAT_BITS)), FLOAT_BITS - exponent
    return (n, shift) if shift >= 0 else (n << -shift, 0)


def split_all(numbers: "list[float] | tuple[float, ...]") -> "tuple[list[int], int]":
    """Return integers and one shift s such that each number is its integer over 2ˢ."""
    pairs = [split(number) for number in numbers]
    shift = max([s for _, s in pairs])
    return [n << (shift - s) for n, s in pairs], shift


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
