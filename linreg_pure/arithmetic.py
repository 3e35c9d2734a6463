"""Numbers that do not round, built on Python's integers.

Every float is an integer over a power of two, n / 2ˢ, and s is called its shift. So sums and
products of floats can be kept exactly, and rounded once at the very end.
"""

from __future__ import annotations

import math

from .errors import InputError, OutOfRangeError
from .runtime import FLOAT_BITS, FULL_PYTHON, MAX_EXPONENT, bit_length, mul, truncate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# The smallest positive float is 2 to this power.
MIN_EXPONENT = 3 - MAX_EXPONENT - FLOAT_BITS
# The common denominator of Decimals and Fractions may have this many digits, which is enough for
# any float that is written out to 17.
MOST_DIGITS = 400
# A sum multiplies at most this many cells: two terms of degree 20, and a weight.
MOST_FACTORS = 41
# Many Ratios are added to this many bits, since their exact denominators would multiply up.
SUM_BITS = 200
# Products of a few numbers between this and its reciprocal stay within a float's range.
HUGE = math.ldexp(1.0, MAX_EXPONENT // 4)


class Ratio:
    """The fraction n / d, with d > 0. It is light enough for a board, which has no `fractions`.

    It is not reduced to lowest terms unasked, so it suits a short formula and not a loop. Its only
    comparison is <=, and any other number must be on its right, except in 1 - ratio.

    >>> float(1 - Ratio(1, 3) / 2), Ratio(10**400, 4).sqrt()
    (0.8333333333333334, 5e+199)
    """

    def __init__(self, n: int, d: int = 1) -> None:
        if d < 0:
            n, d = -n, -d
        self.n = n
        self.d = d

    def __add__(self, other: Ratio | float) -> Ratio:
        n, d = _as_fraction(other)
        return Ratio(self.n * d + n * self.d, self.d * d)

    def __sub__(self, other: Ratio | float) -> Ratio:
        n, d = _as_fraction(other)
        return Ratio(self.n * d - n * self.d, self.d * d)

    def __rsub__(self, other: int) -> Ratio:
        return Ratio(other * self.d - self.n, self.d)

    def __mul__(self, other: Ratio | float) -> Ratio:
        n, d = _as_fraction(other)
        return Ratio(self.n * n, self.d * d)

    def __truediv__(self, other: Ratio | float) -> Ratio:
        n, d = _as_fraction(other)
        return Ratio(self.n * d, self.d * n)

    def __abs__(self) -> Ratio:
        return Ratio(abs(self.n), self.d)

    def __le__(self, other: Ratio | float) -> bool:
        n, d = _as_fraction(other)
        return self.n * d <= n * self.d

    def __bool__(self) -> bool:
        return self.n != 0

    def __float__(self) -> float:
        return quotient(self.n, self.d)

    def reduced(self) -> Ratio:
        """Return the same fraction in lowest terms."""
        common = gcd(self.n, self.d)
        return Ratio(self.n // common, self.d // common)

    def sqrt(self) -> float:
        """Return the square root, which can be in a float's range though the fraction is not."""
        # √(n/d) = √(n·4ˢ/d) / 2ˢ, with s large enough that the integer root has a float's digits.
        shift = max((bit_length(self.d) - bit_length(self.n)) // 2 + FLOAT_BITS + 2, 0)
        scaled = (self.n << (2 * shift)) // self.d
        return quotient(integer_root(scaled), 1 << shift)


def as_ratio(number: float) -> Ratio:
    """Return an int, a float, a Decimal or a Fraction as a Ratio."""
    return Ratio(*(number.as_integer_ratio() if FULL_PYTHON else _as_fraction(number)))


def _as_fraction(number: Ratio | float) -> tuple[int, int]:
    """Return the numerator and the denominator."""
    if isinstance(number, Ratio):
        return number.n, number.d
    n, shift = to_fixed_point(number)
    return n, 1 << shift


def total_of(parts: list[Ratio]) -> Ratio:
    """Return the sum, with at least SUM_BITS of even the smallest part."""
    leading_zeros = [bit_length(part.d) - bit_length(part.n) for part in parts if part]
    shift = max(leading_zeros + [0]) + SUM_BITS
    return Ratio(sum([(part.n << shift) // part.d for part in parts]), 1 << shift)


def moderate_root(square: Ratio) -> float:
    """Return the square root, or raise OutOfRangeError if it is too large or small to work with."""
    size = square.sqrt()
    if square and not 1 / HUGE < size < HUGE:
        raise OutOfRangeError
    return size


class IntegerColumn:
    """A column of numbers, each of which is values[i] / (divisor·2^shift), with no rounding.

    No value has more than `bits` binary digits. The divisor is 1 unless the numbers were Decimals
    or Fractions.
    """

    def __init__(self, values: Sequence[int], shift: int, bits: int, divisor: int = 1) -> None:
        self.values = values
        self.shift = shift
        self.bits = bits
        self.divisor = divisor

    def __mul__(self, other: IntegerColumn) -> IntegerColumn:
        """Multiply two columns, cell by cell."""
        values = list(map(mul, self.values, other.values))
        shift = self.shift + other.shift
        return IntegerColumn(values, shift, self.bits + other.bits, self.divisor * other.divisor)

    def denominator(self) -> int:
        """Return the number that every value is to be divided by."""
        return self.divisor << self.shift


def to_fixed_point(number: float) -> tuple[int, int]:
    """Return an integer n and a shift s ≥ 0 such that number = n / 2ˢ exactly."""
    if isinstance(number, int) or number == 0:
        return int(number), 0
    mantissa, exponent = math.frexp(number)
    n = int(math.ldexp(mantissa, FLOAT_BITS))
    shift = FLOAT_BITS - exponent
    if shift < 0:
        return n << -shift, 0
    return n, shift


def to_integer_column(numbers: Sequence[float]) -> IntegerColumn:
    """Return ints and floats as integers over one power of two."""
    low = min(numbers)
    largest = max(-low, max(numbers))
    all_fit_a_float = largest < 1 << FLOAT_BITS or int not in map(type, numbers)
    if largest and all_fit_a_float:
        # Multiplying by a power of two is exact, and far quicker than taking each number apart.
        smallest = low if low > 0 else min(map(abs, filter(None, numbers)))
        shift = max(FLOAT_BITS - math.frexp(smallest)[1], 0)  # reaches the smallest one's last bit
        bits = shift + math.frexp(largest)[1]
        if max(shift, bits) < MAX_EXPONENT:
            scale = math.ldexp(1.0, shift)
            return IntegerColumn([truncate(number * scale) for number in numbers], shift, bits)
    pairs = [to_fixed_point(number) for number in numbers]
    shift = max([own_shift for _, own_shift in pairs])
    values = [n << (shift - own_shift) for n, own_shift in pairs]
    return IntegerColumn(values, shift, bit_length(max(map(abs, values))))


def common_unit(columns: list[IntegerColumn]) -> tuple[int, int]:
    """Return a shift and a divisor over which all of these columns can be written."""
    divisor = 1
    for column in columns:
        divisor = common_denominator(divisor, column.divisor, MOST_FACTORS)
    return max([column.shift for column in columns]), divisor


def common_denominator(a: int, b: int, factors: int = 1) -> int:
    """Return the least common multiple of two denominators, or refuse one that is too long.

    The denominator of a product of several cells, its `factors`, may be as many times as long.
    """
    if a % b == 0:
        return a
    multiple = a // gcd(a, b) * b
    digits = MOST_DIGITS * factors
    if bit_length(multiple) > digits and multiple > 10**digits:  # the first test is the quick one
        raise InputError(
            f"with exact=True the numbers need a common denominator of at most 1e{MOST_DIGITS};"
            + " round them, or leave exact off"
        )
    return multiple


def common_twos(integers: Sequence[int]) -> int:
    """Return the largest k for which 2ᵏ divides all the integers. They must not all be zero."""
    bits = 0
    for n in integers:
        bits |= n
    lowest_bit = bits & -bits
    return bit_length(lowest_bit) - 1


def gcd(a: int, b: int) -> int:
    """Return the greatest common divisor, by Euclid's method, since a board's `math` lacks it."""
    while b:
        a, b = b, a % b
    return abs(a)


def quotient(n: int, d: int) -> float:
    """Return the float nearest to n / d, for d > 0. It is the same float on every runtime."""
    try:
        nearest = n / d if FULL_PYTHON else long_division(n, d)
    except OverflowError:
        digits = (bit_length(n) - bit_length(d)) * 30103 // 100000  # log₁₀ 2 = 0.30103
        raise OutOfRangeError(
            f"a result of about 1e{digits} is too large for a float; rescale the data"
        )
    return nearest + 0.0  # which turns -0.0 into 0.0


def long_division(n: int, d: int) -> float:
    """Return n / d for d > 0, rounded to the nearest float with ties to even.

    Full Python's `/` does just this. MicroPython's converts both to floats first.
    """
    # Find the size for which 2^(size - 1) ≤ |n|/d < 2^size.
    size = bit_length(n) - bit_length(d)
    if (abs(n) << max(-size, 0)) >= (d << max(size, 0)):
        size += 1

    # Divide in units of the float's last bit, which is worth 2^exponent.
    exponent = max(size - FLOAT_BITS, MIN_EXPONENT)
    divisor = d << max(exponent, 0)
    mantissa, remainder = divmod(abs(n) << max(-exponent, 0), divisor)
    is_tie = 2 * remainder == divisor
    if 2 * remainder > divisor or (is_tie and mantissa % 2 == 1):
        mantissa += 1
    if mantissa and bit_length(mantissa) + exponent > MAX_EXPONENT:
        raise OverflowError
    return math.ldexp(mantissa if n > 0 else -mantissa, exponent)


def integer_root(n: int) -> int:
    """Return √n as an integer, to a float's precision, however large n is."""
    shift = max(bit_length(n) // 2 - FLOAT_BITS, 0)
    leading_part = quotient(n, 1 << (2 * shift))
    return int(math.sqrt(leading_part)) << shift
