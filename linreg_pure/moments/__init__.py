"""All that least squares needs to know about the rows, in a size that does not grow with them.

Two kernels make these sums: `floats` quickly, and `exact` with no rounding at all.
"""

from ..runtime import bit_length

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..design import Term

# Σ log(weight) is kept as an integer in units of 2^-LOG_BITS, so that it too adds in any order.
LOG_BITS = 60


class Moments:
    """The sums Σ w·zᵢ·zⱼ over the rows, where z is the model's terms (1, x, …) followed by y.

    So sums[0][0] is the total weight, the rest of row 0 holds the column totals, and the other
    rows hold XᵀX, Xᵀy and yᵀy. Each is an integer, to be read over 2^exponent. Never mutated.
    """

    def __init__(
        self,
        count: int,
        sums: "list[list[int]]",
        exponent: int,
        whole: "list[bool]",
        log_weight: int = 0,
        noise: "list[int] | None" = None,
    ) -> None:
        # Cancel common factors of two, so that the same rows give the same integers however
        # they were chunked.
        bits = 1 << exponent
        for row in sums:
            for value in row:
                bits |= value
        spare = bit_length(bits & -bits) - 1
        self.sums = [[value >> spare for value in row] for row in sums] if spare else sums
        self.exponent = exponent - spare
        self.count = count  # rows of nonzero weight
        self.whole = whole  # for each feature, whether it has held only ints
        self.log_weight = log_weight
        # None if the sums are exact. Otherwise one entry for each column after the constant: a
        # centred sum of columns i and j is off by at most 2⁻⁵³·√(noiseᵢ·noiseⱼ).
        self.noise = noise and [-(-value >> spare) for value in noise]

    def __add__(self, other: "Moments") -> "Moments":
        """Return the moments of both sets of rows together."""
        exponent = max(self.exponent, other.exponent)
        up, other_up = exponent - self.exponent, exponent - other.exponent

        def add(mine: "list[int]", theirs: "list[int]") -> "list[int]":
            return [(a << up) + (b << other_up) for a, b in zip(mine, theirs)]

        none = [0] * (len(self.sums) - 1)
        return Moments(
            self.count + other.count,
            list(map(add, self.sums, other.sums)),
            exponent,
            [a and b for a, b in zip(self.whole, other.whole)],
            self.log_weight + other.log_weight,
            (self.noise or other.noise) and add(self.noise or none, other.noise or none),
        )

    def about(self, terms: "list[Term]", centre: "list[float]") -> "Moments":
        """Return the moments that the rows would have had, with `centre` taken from each."""
        if not any(centre):
            return self
        from ..design.recentring import Shift, on_both_sides

        shift = Shift(terms, centre)
        sums, gain = on_both_sides(shift.terms, self.sums), 2 * shift.gain
        noise = self.noise and [value << gain for value in self.noise]
        return Moments(self.count, sums, self.exponent + gain, self.whole, self.log_weight, noise)


def mirrored(lower: "list[list[int]]") -> "list[list[int]]":
    """Return the symmetric matrix that has this lower triangle."""
    return [row + [below[i] for below in lower[i + 1 :]] for i, row in enumerate(lower)]
