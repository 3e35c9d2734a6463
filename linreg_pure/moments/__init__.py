"""All that least squares needs to know about the rows, in a size that does not grow with them.

Write z for a row's constant, terms and target: z = (1, x₁, …, xₚ, y). With w for its weight, the
moments are the sums Σ w·zᵢ·zⱼ over the rows. They hold XᵀX, Xᵀy and yᵀy.

Two kernels make them: `float_kernel` quickly, and `exact_kernel` with no rounding at all.

A term is a product of features, and is written as their places: x₀²·x₁ is (0, 0, 1).
"""

from __future__ import annotations

from ..arithmetic import (
    MOST_FACTORS,
    Ratio,
    as_ratio,
    common_denominator,
    common_twos,
    gcd,
    moderate_root,
)
from ..matrix import mirrored
from ..runtime import mul

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from ..data.cells import Block, NumberColumn
    from ..runtime import Scalar, T
    from .level_totals import LevelTotals

    Term = tuple[int, ...]

# Places in z. The terms are 1 to p.
CONSTANT = 0
Y = -1
# Σ log w is kept as an integer in units of 2^-LOG_BITS, so that it too adds in any order.
LOG_BITS = 60


class Moments:
    """The matrix Σ w·z·zᵀ. Entry (i, j) is the integer sums[i][j], over divisor·2^exponent.

    The divisor is 1 unless there were Decimals or Fractions. Moments are never changed.
    """

    def __init__(
        self,
        count: int,
        sums: list[list[int]],
        exponent: int,
        unrounded: list[bool],
        log_weight: int = 0,
        noise: list[int] | None = None,
        divisor: int = 1,
        single: tuple[int, ...] = (),
    ) -> None:
        self.count = count  # of the rows of nonzero weight
        self.sums = sums
        self.exponent = exponent
        self.divisor = divisor
        self.denominator = divisor << exponent
        # For each feature, whether it has held no floats, and so no rounding.
        self.unrounded = unrounded
        self.single = single  # the features that have held 32-bit floats, and so more rounding
        self.log_weight = log_weight
        # None if the sums are exact. Otherwise a bound on the rounding in each term and in y, in
        # the units of the sums. `float_kernel` defines it. noise[j - 1] is for place j.
        self.noise = noise
        self.summed_in_floats = noise is not None

    # Reading them. The arguments i and j are places in z.

    @property
    def weight(self) -> Ratio:
        """W = Σ w, which without weights is the number of rows."""
        return Ratio(self.sums[CONSTANT][CONSTANT], self.denominator)

    def is_weighted(self) -> bool:
        """Say whether any weight differs from 1.

        If W = n, the weights' mean is 1. Their product is then 1 too only if they are all equal.
        """
        return bool(self.log_weight or self.weight - self.count)

    def mean(self, j: int) -> Ratio:
        """Return z̄ⱼ = Σ w·zⱼ / W."""
        return Ratio(self.sums[CONSTANT][j], self.sums[CONSTANT][CONSTANT])

    def mean_square(self, j: int) -> Ratio:
        """Return Σ w·zⱼ² / W."""
        return Ratio(max(self.sums[j][j], 0), self.sums[CONSTANT][CONSTANT])

    def term_sizes(self) -> list[float]:
        """Return the root mean square of the constant and of each term."""
        return list(map(moderate_root, map(self.mean_square, range(len(self.sums) - 1))))

    def covariance(self, i: int, j: int) -> Ratio:
        """Return Σ w·(zᵢ - z̄ᵢ)(zⱼ - z̄ⱼ) / W."""
        totals = self.sums[CONSTANT]
        weight = totals[CONSTANT]
        return Ratio(weight * self.sums[i][j] - totals[i] * totals[j], weight * weight)

    def squares(self, j: int) -> Ratio:
        """Return Σ w·zⱼ², or 0 if rounding in floats has left that below zero."""
        return Ratio(max(self.sums[j][j], 0), self.denominator)

    def centred_squares(self, j: int) -> Ratio:
        """Return Σ w·(zⱼ - z̄ⱼ)², or 0 if rounding in floats has left that below zero."""
        weight = self.sums[CONSTANT][CONSTANT]
        total = self.sums[CONSTANT][j]
        return Ratio(max(weight * self.sums[j][j] - total * total, 0), weight * self.denominator)

    def is_dummy(self, j: int) -> bool:
        """Say whether Σ w·zⱼ² = Σ w·zⱼ, as only a column of 0s and 1s is likely to have."""
        squares = self.sums[j][j]
        allowed = 0 if self.noise is None else squares >> 40  # far above any rounding in floats
        return abs(squares - self.sums[CONSTANT][j]) <= allowed

    # Making others

    def __add__(self, other: Moments) -> Moments:
        """Return the moments of both sets of rows together."""
        exponent = max(self.exponent, other.exponent)
        divisor = common_denominator(self.divisor, other.divisor, MOST_FACTORS)
        my_factor = (divisor // self.divisor) << (exponent - self.exponent)
        their_factor = (divisor // other.divisor) << (exponent - other.exponent)

        def add(mine: list[int], theirs: list[int]) -> list[int]:
            return [a * my_factor + b * their_factor for a, b in zip(mine, theirs)]

        lower = [add(row[: i + 1], other.sums[i]) for i, row in enumerate(self.sums)]
        noise = None
        if self.summed_in_floats or other.summed_in_floats:
            zeros = [0] * (len(lower) - 1)
            noise = add(self.noise or zeros, other.noise or zeros)
        count = self.count + other.count
        unrounded = [a and b for a, b in zip(self.unrounded, other.unrounded)]
        log_weight = self.log_weight + other.log_weight
        both = Moments(count, mirrored(lower), exponent, unrounded, log_weight, noise, divisor)
        return both.with_single(self.single + other.single)

    def reduced(self) -> Moments:
        """Return exact sums in lowest terms, which are the same however the rows were chunked."""
        if self.summed_in_floats:
            return self
        values = [value for row in self.sums for value in row]
        # The denominator is an odd number times a power of two. Each part is cancelled on its own.
        twos = common_twos([self.denominator])
        odd = self.denominator >> twos
        spare_twos = common_twos(values + [self.denominator])
        spare_odd = odd
        if odd > 1:
            for value in values:
                spare_odd = gcd(value, spare_odd)
        sums = [[(value >> spare_twos) // spare_odd for value in row] for row in self.sums]
        exponent = twos - spare_twos
        divisor = odd // spare_odd
        return Moments(
            self.count, sums, exponent, self.unrounded, self.log_weight, None, divisor, self.single
        )

    def about(self, terms: list[Term], centre: list[float]) -> Moments:
        """Return the moments that the rows would have had, with each feature x as x - centre."""
        if not any(centre):
            return self
        from .recentring import Substitution, on_both_sides

        substitution = Substitution(terms, centre)
        sums = on_both_sides(substitution.terms, self.sums)
        gain = 2 * substitution.gain
        noise = None if self.noise is None else [value << gain for value in self.noise]
        return self._with_sums(sums, self.exponent + gain, noise)

    def rescaled(self, factors: list[int]) -> Moments:
        """Return the moments that the rows would have had, with each zⱼ times factors[j]."""
        sums = []
        for row, a in zip(self.sums, factors):
            sums.append([value * a * b for value, b in zip(row, factors)])
        noise = None
        if self.noise is not None:
            noise = [value * a * a for value, a in zip(self.noise, factors[1:])]
        return self._with_sums(sums, self.exponent, noise)

    def of_places(self, places: list[int]) -> Moments:
        """Return the moments of a z that has just these of our places, taking them to be exact."""
        sums = [[self.sums[i][j] for j in places] for i in places]
        return self._with_sums(sums, self.exponent, None)

    def with_single(self, features: Sequence[int]) -> Moments:
        """Return the same moments, in which these features are known to have been 32-bit floats."""
        if not features:
            return self
        marked = self._with_sums(self.sums, self.exponent, self.noise)
        marked.single = tuple(sorted(set(features)))
        return marked

    def _with_sums(self, sums: list[list[int]], exponent: int, noise: list[int] | None) -> Moments:
        return Moments(
            self.count,
            sums,
            exponent,
            self.unrounded,
            self.log_weight,
            noise,
            self.divisor,
            self.single,
        )


class Extents:
    """Facts about the rows that no weighted sum can give.

    `limits` has the least and the greatest value of the feature, if a model has only one. A model
    with a category has `totals`: the plain sum of each numeric input, by its text.
    """

    def __init__(self, limits: list[Ratio], totals: dict[str, Ratio]) -> None:
        self.limits = limits
        self.totals = totals

    @staticmethod
    def of_features(features: list[NumberColumn]) -> Extents:
        """Return the extents of a model that has no category."""
        if len(features) != 1:
            return NO_EXTENTS
        cells = features[0].cells
        return Extents([as_ratio(min(cells)), as_ratio(max(cells))], {})

    def __add__(self, other: Extents) -> Extents:
        """Return the extents of both sets of rows together."""
        if self is NO_EXTENTS:
            return other
        limits = []
        if self.limits:
            least, greatest = self.limits
            other_least, other_greatest = other.limits
            limits.append(least if least <= other_least else other_least)
            limits.append(other_greatest if greatest <= other_greatest else greatest)
        totals = {
            text: (total + other.totals[text]).reduced() for text, total in self.totals.items()
        }
        return Extents(limits, totals)


# Those of no rows, and of a model that has none to keep.
NO_EXTENTS = Extents([], {})


class Sums:
    """All that a model keeps of its rows.

    That is the `moments` of its terms that have no category and, for a formula, the `level_totals`
    from which those of the other terms follow. The `extents` are None if some of the rows came in a
    saved format that lacked them.
    """

    def __init__(
        self,
        moments: Moments,
        level_totals: LevelTotals | None = None,
        extents: Extents | None = None,
    ) -> None:
        self.moments = moments
        self.level_totals = level_totals
        self.extents = extents

    def __add__(self, other: Sums) -> Sums:
        """Return the sums of both sets of rows together."""
        level_totals = None
        if self.level_totals is not None and other.level_totals is not None:
            level_totals = self.level_totals + other.level_totals
        extents = None
        if self.extents is not None and other.extents is not None:
            extents = self.extents + other.extents
        return Sums(self.moments + other.moments, level_totals, extents)


class Kernel:
    """A way to make moments: it is given the rows a block at a time."""

    def add(self, block: Block) -> None:
        """Take in more rows."""
        raise NotImplementedError

    def moments(self) -> Moments | None:
        """Return the moments of all the rows, or None if there were none."""
        raise NotImplementedError


def term_values(
    terms: list[Term], features: Sequence[T] | Mapping[int, T], multiply: Callable[[T, T], T]
) -> list[T]:
    """Return each term's product of features, given a way to multiply two. None is made twice.

    >>> term_values([(0,), (0, 0), (0, 0, 1)], [2, 5], mul)
    [2, 4, 20]
    """
    known: dict[Term, T] = {}  # the products of two or more, by the start of a term
    values = []
    for term in terms:
        product = features[term[0]]
        for length in range(2, len(term) + 1):
            start = term[:length]
            if start not in known:
                known[start] = multiply(product, features[start[-1]])
            product = known[start]
        values.append(product)
    return values


def times(a: Sequence[Scalar], b: Sequence[Scalar]) -> Sequence[Scalar]:
    """Multiply two columns, cell by cell."""
    return list(map(mul, a, b))
