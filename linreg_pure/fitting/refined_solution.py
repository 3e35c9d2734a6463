"""The correctly rounded solution of exact normal equations Aθ = b, by iterative refinement.

Fractions would grow too long, so A is inverted only approximately, in integers of a fixed length.
But the residual r = b - Aθ can be computed exactly, and adding A⁻¹r to θ then removes all but a
sliver of its error. That is repeated until each coefficient's nearest float is certain.

Here the constant, if there is one, is a column like the rest. To invert A, row and column j are
divided by 2^hⱼ, where hⱼ is half the length of Aⱼⱼ in bits. No entry is then above 1. Call that the
scaled matrix.
"""

from __future__ import annotations

from ..arithmetic import Ratio, common_twos, quotient, to_fixed_point, to_integer_column
from ..errors import OutOfRangeError, PrecisionError
from ..matrix import dot, mirrored, multiply_vector
from ..matrix.integer_ldl import IntegerInverse
from ..moments import CONSTANT, Y
from ..runtime import FLOAT_BITS, MAX_EXPONENT, bit_length
from .equations import EPSILON_SQUARED_BITS, ExactLine, LeastSquares, ScaledMatrix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .equations import Equations

# The inverse is first tried with this many bits. CPython keeps an int in pieces of 30.
FIRST_BITS = 150
# It is kept if this many bits survive the ill-conditioning. Otherwise the bits are doubled.
SOUND_BITS = 90
# Adding up MAX_TERMS² roundings spoils fewer bits than this. A pivot that has no more is a zero.
GUARD_BITS = 24
# A relative error of 2 to minus this power cannot show in a float.
NEGLIGIBLE_BITS = 64
# A result within 2 to minus this power of zero, or of a tie between two floats, is treated as
# exactly that. It bounds the work, and is over twice the span from the largest float to the
# smallest.
LAST_BIT = 4400
# Where the next float after the largest would be.
BEYOND_FLOATS = 1 << MAX_EXPONENT


class Approximation:
    """A guess at θ: the integers `theta`, over 2^shift. Its `residual` b - Aθ is over the same.

    No entry of the scaled residual has more than `residual_bits` bits.
    """

    def __init__(
        self, theta: list[int], shift: int, residual: list[int], residual_bits: int
    ) -> None:
        self.theta = theta
        self.shift = shift
        self.residual = residual
        self.residual_bits = residual_bits


class RefinedSolution(LeastSquares):
    """The solution for exact sums, with any number of terms."""

    def __init__(self, equations: Equations) -> None:
        self._equations = equations
        self._moments = equations.moments.reduced()
        self._first = 0 if equations.has_intercept else 1  # the place in the moments of A's row 0

        # A, b and yᵀy are integers over this denominator, which has room for ridge's fraction.
        ridge, ridge_shift = to_fixed_point(equations.ridge)
        self._denominator = self._moments.denominator << ridge_shift
        *rows, y_row = self._moments.sums[self._first :]
        self._a = [[value << ridge_shift for value in row[self._first : Y]] for row in rows]
        self._b = [value << ridge_shift for value in y_row[self._first : Y]]
        self._yy = y_row[Y] << ridge_shift
        for j in range(1 - self._first, len(rows)):  # ridge spares the intercept
            self._a[j][j] += ridge * self._moments.denominator
        self._halves = [(bit_length(row[j]) + 1) // 2 for j, row in enumerate(self._a)]  # the hⱼ

        self._known_denominator_bits: int | None = None
        self._bits = self._first_bits()
        while True:
            try:
                self._inverse = self._invert()
                break
            except PrecisionError:
                self._bits *= 2
        pivots = enumerate(self._inverse.pivots, self._first)
        self.dropped = [place - 1 for place, pivot in pivots if pivot == 0]

    # Inverting

    def _first_bits(self) -> int:
        """Return how many bits to start with.

        A term with no floats in it may differ from the others in its very last digit, so the
        inverse needs as many more bits as that term's sum of squares has.
        """
        sums = self._moments.sums
        longest = 0
        for j, term in enumerate(self._equations.terms, 1):
            if all(self._moments.unrounded[feature] for feature in term):
                zeros = common_twos([sums[j][j], sums[j][CONSTANT], sums[CONSTANT][CONSTANT]])
                longest = max(longest, bit_length(sums[j][j]) - zeros)
        return FIRST_BITS + longest

    def _invert(self) -> IntegerInverse:
        """Return the scaled matrix's inverse, or raise PrecisionError if it needs more bits."""
        lower = []
        for i, (row, h_i) in enumerate(zip(self._a, self._halves)):
            pairs = zip(row[: i + 1], self._halves)
            lower.append([(value << self._bits) >> (h_i + h_j) for value, h_j in pairs])
        self._trace = 0  # of the inverse, rounded up; `_is_dependent` adds to it
        self._scaled_rounding: list[tuple[int, int, int]] | None = None
        inverse = IntegerInverse(lower, self._bits, self._is_dependent)
        # The true inverse stretches no vector by more than its trace, or by twice the trace of
        # this one. A vector is at most n times as long as its largest entry.
        self._stretch_bits = bit_length(2 * len(lower) * self._trace)
        return inverse

    def _is_dependent(self, pivot: int, v: list[int]) -> bool:
        """Say whether a column is, but for rounding, a combination of the earlier ones.

        v has the coefficients of the column less its regression on those, and the pivot is the
        square of what that leaves. Both are integers over 2^bits. The pivot is compared with what
        rounding would leave: that of the elimination, and that of the data.

        A column that is kept adds to `_trace`, or raises PrecisionError if it needs more bits.
        """
        bits = self._bits
        size = dot(v, v)  # over 4^bits
        leftover = pivot << (2 * bits)  # over 8^bits, as is the noise
        noise = size << GUARD_BITS
        # The data's rounding is about ε²·size, and is slow to work out. So that is skipped for a
        # pivot that is larger by a wide margin: half the bits of a float.
        margin_bits = FLOAT_BITS // 2
        may_be_data_rounding = (pivot << bits) < (size >> (EPSILON_SQUARED_BITS - margin_bits))
        if may_be_data_rounding or self._moments.single or self._equations.has_coarse_terms:
            noise += self._data_rounding(v)
        if leftover <= noise and not self._equations.ridge:  # ridge tells any columns apart
            return True
        if leftover <= size << SOUND_BITS:
            raise PrecisionError
        self._trace += (size << bits) // leftover + 1
        return False

    def _data_rounding(self, v: list[int]) -> int:
        """Return vᵀRv, where R has the scaled sums of products of the data's own rounding."""
        if self._scaled_rounding is None:
            self._scaled_rounding = []
            for term_i, term_j, product in self._equations.rounding_products(self._moments):
                i = term_i + 1 - self._first
                j = term_j + 1 - self._first
                scaled = (product << self._bits) >> (self._halves[i] + self._halves[j])
                self._scaled_rounding.append((i, j, scaled))
        parts = [r * v[i] * v[j] for i, j, r in self._scaled_rounding if max(i, j) < len(v)]
        return sum(parts) >> EPSILON_SQUARED_BITS

    # Refining

    def _guess(self, theta: list[int], shift: int, residual: list[int]) -> Approximation:
        """Return this guess, having measured its residual in the columns that are kept."""
        lengths = [-LAST_BIT - max(self._halves)]  # for a residual of zero
        for r, h, pivot in zip(residual, self._halves, self._inverse.pivots):
            if r and pivot:
                lengths.append(bit_length(r) - h)
        return Approximation(theta, shift, residual, max(lengths))

    def _first_guess(self) -> Approximation:
        """Return θ = 0."""
        return self._guess([0] * len(self._b), 0, self._b)

    def _improved(self, guess: Approximation) -> Approximation:
        """Return θ + A⁻¹r, with enough more bits to hold the leading ones of that correction."""
        # With H = diag(2^-hⱼ), A⁻¹ is H·(the scaled inverse)·H. Each H is applied by shifting, and
        # `top` is taken off before the inverse and put back after it, to keep the integers short.
        top = max(self._halves)
        gain = max(self._bits + top - guess.residual_bits, 0)  # the bits to add to θ and to r
        scaled = []
        for r, h, pivot in zip(guess.residual, self._halves, self._inverse.pivots):
            scaled.append((r << gain) >> (top + h) if pivot else 0)
        step = [value << (top - h) for value, h in zip(self._inverse.times(scaled), self._halves)]
        theta = [(t << gain) + change for t, change in zip(guess.theta, step)]
        moved = multiply_vector(self._a, step)
        residual = [(r << gain) - change for r, change in zip(guess.residual, moved)]
        return self._guess(theta, guess.shift + gain, residual)

    def _denominator_bits(self) -> int:
        """Return a g for which every true result is a fraction whose denominator is below 2ᵍ.

        By Cramer's rule that is the determinant, which is at most the product of the diagonal.
        Twos that a whole equation shares do not count.
        """
        if self._known_denominator_bits is not None:
            return self._known_denominator_bits
        bits = 0
        for j, (row, b) in enumerate(zip(self._a, self._b)):
            if row[j]:
                bits += bit_length(row[j]) - common_twos(row + [b])
        self._known_denominator_bits = min(bits, LAST_BIT)
        return self._known_denominator_bits

    def line(self) -> ExactLine:
        """Return a line whose coefficients round to the same floats as the true solution's."""
        # Terms may cancel in a prediction, so each must be good to a sliver of y's spread too.
        squares = self._moments.centred_squares(Y) * self._moments.denominator
        spread_bits = bit_length(squares.n // squares.d) // 2
        guess = self._first_guess()
        while True:
            guess = self._improved(guess)
            error_bits = guess.residual_bits + self._stretch_bits
            if error_bits - guess.shift <= spread_bits - NEGLIGIBLE_BITS:
                numerators = self._settled(guess, error_bits)
                if numerators is not None:
                    return ExactLine([0] * self._first + numerators, 1 << guess.shift)

    def _settled(self, guess: Approximation, error_bits: int) -> list[int] | None:
        """Return the numerators if the nearest float to every coefficient is certain, or else None.

        Numerator j is off by less than 2^(error_bits - hⱼ). Its float is certain if both ends of
        that interval round to the same one.
        """
        denominator = 1 << guess.shift
        numerators = []
        for n, h, pivot in zip(guess.theta, self._halves, self._inverse.pivots):
            error = 1 << max(error_bits - h, 0) if pivot else 0
            low = _nearest_float(n - error, denominator)
            high = _nearest_float(n + error, denominator)
            if low != high:
                # The interval holds zero, or the tie between two floats: call that m/2ᵏ. Any other
                # true result is at least 2^-(g + k) from it. So if the interval is narrower than
                # that, m/2ᵏ is the answer, and a tie then rounds to even.
                m, k = _midpoint(low, high) if error < abs(n) else (0, 0)
                if (error << (self._denominator_bits() + k + 1)) >= denominator:
                    return None
                n = (m << guess.shift) >> k
            numerators.append(n if abs(n) > error else 0)
        return numerators

    def residual_squares(self) -> Ratio:
        """Return the least RSS. That of a guess is yᵀy - θᵀb - θᵀr, which exceeds it by rᵀA⁻¹r."""
        true_bits = self._denominator_bits()
        guess = self._first_guess()
        while True:
            shift = guess.shift
            unexplained = (self._yy << shift) - dot(guess.theta, self._b)
            squares = (unexplained << shift) - dot(guess.theta, guess.residual)  # over 4^shift
            if (squares << true_bits) < (1 << (2 * shift)):  # below any true result but zero
                return Ratio(0)
            excess_bits = 2 * guess.residual_bits + self._stretch_bits
            if excess_bits + NEGLIGIBLE_BITS < bit_length(squares):
                return Ratio(squares, self._denominator << (2 * shift))
            guess = self._improved(guess)

    # Undoing the scaling

    def inverse_diagonal(self) -> list[Ratio]:
        diagonal = [Ratio(0)] * self._first
        for value, h in zip(self._inverse.diagonal(), self._halves):
            diagonal.append(Ratio(value * self._denominator, 1 << (self._bits + 2 * h)))
        return diagonal

    def inverse(self) -> ScaledMatrix:
        top = max(self._halves)
        shifts = [top - h for h in self._halves]
        rows = []
        for row, a in zip(mirrored(self._inverse.lower_triangle()), shifts):
            rows.append([value << (a + b) for value, b in zip(row, shifts)])
        if not self._equations.has_intercept:
            rows = [[0] * (len(rows) + 1)] + [[0] + row for row in rows]
        return ScaledMatrix(rows, Ratio(self._denominator, 1 << (self._bits + 2 * top)))

    def directions(self) -> list[Direction]:
        """Return what the earlier columns leave of each one that is kept, the constant included."""
        top = max(self._halves)
        directions = []
        for j, (v, pivot) in enumerate(zip(self._inverse.rows, self._inverse.pivots)):
            if pivot == 0:
                continue
            coefficients = [value << (top - h) for value, h in zip(v, self._halves)]
            square = pivot << (self._bits + 2 * top)
            product = dot(coefficients, self._b[: j + 1])
            # By Cauchy-Schwarz the product with y is at most ‖y‖·‖v‖. One that is below that by all
            # the bits that can be trusted is a true zero. Elimination spoils some, and then the
            # sum.
            largest_square = (self._yy * dot(v, v)) << (2 * top)
            trusted_bits = self._bits - 2 * GUARD_BITS
            if (product * product) << (2 * trusted_bits) <= largest_square:
                product = 0
            padded = [0] * self._first + coefficients + [0] * (len(self._b) - j - 1)
            unit = Ratio(1, self._denominator)
            directions.append(Direction(j + self._first, padded, unit * square, unit * product))
        return directions


class Direction:
    """The part q of one column that the earlier columns do not explain, at an arbitrary scale.

    `place` is that column's in the moments. q is the sum of the constant and the terms, times the
    `coefficients`. The directions of different columns are orthogonal.
    """

    def __init__(self, place: int, coefficients: list[int], squares: Ratio, with_y: Ratio) -> None:
        self.place = place
        self.coefficients = coefficients
        self.squares = squares  # Σ w·q²
        self.with_y = with_y  # Σ w·q·y

    def gain(self) -> Ratio:
        """Return the fall in RSS when the column is added to those before it."""
        return self.with_y * self.with_y / self.squares


def _nearest_float(n: int, d: int) -> float:
    try:
        return quotient(n, d)
    except OutOfRangeError:  # a later, narrower interval may be back in range
        return BEYOND_FLOATS if n > 0 else -BEYOND_FLOATS


def _midpoint(low: float, high: float) -> tuple[int, int]:
    """Return m and k for which (low + high)/2 = m/2ᵏ."""
    ends = to_integer_column([low, high])
    return sum(ends.values), ends.shift + 1
