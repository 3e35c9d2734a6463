"""All that least squares needs to know about the rows, in a size that does not grow with them.

Two kernels make these sums: `floats` quickly, and `exact` with no rounding at all.
"""

from __future__ import annotations

from ..arithmetic.integers import gcd, twos_in
from ..errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..design import Term
    from ..runtime import Rows

# Σ log(weight) is kept as an integer in units of 2^-LOG_BITS, so that it too adds in any order.
LOG_BITS = 60
# The common denominator of Decimals and Fractions may have this many digits, which is enough for
# any float written out to 17. The sums of a model's highest powers have 41 times as many.
MOST_DIGITS, MOST_FACTORS = 400, 41


class Moments:
    """The sums Σ w·zᵢ·zⱼ over the rows, where z is the model's terms (1, x, …) followed by y.

    So sums[0][0] is the total weight, the rest of row 0 holds the column totals, and the other
    rows hold XᵀX, Xᵀy and yᵀy. Each is an integer, to be read over divisor·2^exponent. The
    divisor is 1 unless there were Decimals or Fractions. Never mutated.
    """

    def __init__(
        self,
        count: int,
        sums: list[list[int]],
        exponent: int,
        whole: list[bool],
        log_weight: int = 0,
        noise: list[int] | None = None,
        divisor: int = 1,
    ) -> None:
        self.count = count  # rows of nonzero weight
        self.sums = sums
        self.exponent, self.divisor = exponent, divisor
        self.whole = whole  # for each feature, whether it has held no floats, and so no rounding
        self.log_weight = log_weight
        # None if the sums are exact. Otherwise an entry for each column after the constant, in the
        # same units, which bounds their rounding as `floats` describes.
        self.noise = noise

    def over(self) -> int:
        """Return the denominator of the sums."""
        return self.divisor << self.exponent

    def __add__(self, other: Moments) -> Moments:
        """Return the moments of both sets of rows together."""
        exponent = max(self.exponent, other.exponent)
        divisor = common_divisor(self.divisor, other.divisor, MOST_FACTORS)
        up, other_up = exponent - self.exponent, exponent - other.exponent
        times, other_times = divisor // self.divisor, divisor // other.divisor

        def add(mine: list[int], theirs: list[int]) -> list[int]:
            return [(a * times << up) + (b * other_times << other_up) for a, b in zip(mine, theirs)]

        none = [0] * (len(self.sums) - 1)
        return Moments(
            self.count + other.count,
            mirrored([add(row[: i + 1], other.sums[i]) for i, row in enumerate(self.sums)]),
            exponent,
            [a and b for a, b in zip(self.whole, other.whole)],
            self.log_weight + other.log_weight,
            (self.noise or other.noise) and add(self.noise or none, other.noise or none),
            divisor,
        )

    def reduced(self) -> Moments:
        """Return exact sums in lowest terms, which are the same however the rows were chunked."""
        if self.noise:
            return self
        twos = twos_in([self.divisor])
        common = odd = self.divisor >> twos
        values = [value for row in self.sums for value in row]
        for value in values if odd > 1 else ():
            common = gcd(value, common)
        spare = twos_in(values + [self.over()])
        sums = [[(value >> spare) // common for value in row] for row in self.sums]
        exponent = self.exponent + twos - spare
        return Moments(self.count, sums, exponent, self.whole, self.log_weight, None, odd // common)

    def about(self, terms: list[Term], centre: list[float]) -> Moments:
        """Return the moments that the rows would have had, with `centre` taken from each."""
        if not any(centre):
            return self
        from ..design.recentring import Shift, on_both_sides

        shift = Shift(terms, centre)
        sums, gain = on_both_sides(shift.terms, self.sums), 2 * shift.gain
        noise = self.noise and [value << gain for value in self.noise]
        exponent = self.exponent + gain
        return Moments(self.count, sums, exponent, self.whole, self.log_weight, noise, self.divisor)


def common_divisor(a: int, b: int, factors: int = 1) -> int:
    """Return the least common multiple of two denominators, unless it is past the limit."""
    if not a % b:
        return a
    multiple = a // gcd(a, b) * b
    if multiple >> MOST_DIGITS * factors and multiple > 10 ** (MOST_DIGITS * factors):
        raise InputError(
            f"with exact=True the numbers need a common denominator of at most 1e{MOST_DIGITS};"
            + " round them, or leave exact off"
        )
    return multiple


def mirrored(lower: Rows) -> Rows:
    """Return the symmetric matrix that has this lower triangle."""
    return [row + [below[i] for below in lower[i + 1 :]] for i, row in enumerate(lower)]
