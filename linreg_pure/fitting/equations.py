"""The normal equations XᵀXθ = Xᵀy, and the exact forms that their solution takes.

`Equations` has them as they stand in the moments, and `CentredEquations` after centring.
`LeastSquares` is the interface of every way to solve them.
"""

from __future__ import annotations

from ..arithmetic import Ratio, quotient, to_fixed_point
from ..matrix import dot, multiply_vector, quadratic_form
from ..moments import CONSTANT, Y
from ..runtime import EPSILON, FLOAT_BITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..moments import Moments, Term


# A float in the data is trusted to this many epsilons: 1e-14, which allows for a few operations
# on it, or for a spreadsheet's 15 digits. Any other number is trusted entirely.
DATA_ROUNDING = 45
# A 32-bit float, which has 24 bits, is trusted to 4 of its own epsilons: 5e-7.
SINGLE_ROUNDING = max(4 << max(FLOAT_BITS - 24, 0), DATA_ROUNDING)
# Shifting an integer down by this many bits multiplies it by ε².
EPSILON_SQUARED_BITS = 2 * FLOAT_BITS - 2


class ExactLine:
    """A line, plane or polynomial, whose intercept and coefficients are exact fractions.

    Rounding them to floats would do for printing, but not for predicting: a cubic in Unix time
    is a small difference between enormous terms.
    """

    def __init__(self, numerators: list[int], denominator: int) -> None:
        self.numerators = numerators
        self.denominator = denominator

    def coefficient(self, j: int) -> Ratio:
        """Return θⱼ, where θ₀ is the intercept."""
        return Ratio(self.numerators[j], self.denominator)

    def rounded(self) -> list[float]:
        """Return the intercept and the coefficients as the nearest floats."""
        return [quotient(n, self.denominator) for n in self.numerators]

    def residual_squares(self, moments: Moments) -> Ratio:
        """Return RSS = Σ w·(ŷ - y)² = vᵀMv, where M is the moments and v = (θ, -1)."""
        squares = quadratic_form(moments.sums, self.numerators + [-self.denominator])
        return Ratio(max(squares, 0), self.denominator * self.denominator * moments.denominator)

    def about(self, terms: list[Term], centre: list[float]) -> ExactLine:
        """Return the same curve as a function of x - centre."""
        if not any(centre):
            return self
        from ..moments.recentring import Substitution

        substitution = Substitution(terms, centre)
        numerators = substitution.coefficients(self.numerators)
        return ExactLine(numerators, self.denominator << substitution.gain)


class ScaledMatrix:
    """A symmetric matrix, held exactly: entry (i, j) is integers[i][j] times the factor."""

    def __init__(self, integers: list[list[int]], factor: Ratio) -> None:
        self.integers = integers
        self.factor = factor

    def diagonal(self) -> list[Ratio]:
        """Return the entries on the diagonal."""
        return [self.factor * row[j] for j, row in enumerate(self.integers)]


class LeastSquares:
    """The solution of the normal equations, however it was found.

    It is a `FloatSolution`, a `OneTermSolution`, or a `RefinedSolution` such as `WithinSolution`.
    """

    dropped: list[int]  # the indices, from 0, of the terms that earlier ones explain

    def line(self) -> ExactLine:
        """Return the line with the least RSS."""
        raise NotImplementedError

    def residual_squares(self) -> Ratio:
        """Return that least RSS."""
        raise NotImplementedError

    def inverse(self) -> ScaledMatrix:
        """Return (XᵀX)⁻¹, with the constant first. What is dropped or absent has zeros."""
        raise NotImplementedError

    def inverse_diagonal(self) -> list[Ratio]:
        """Return the diagonal of `inverse`."""
        return self.inverse().diagonal()

    def is_accurate(self) -> bool:
        """Say whether the answer keeps the promises in docs/accuracy.md, as an exact one does."""
        return True

    def may_span_constant(self) -> bool:
        """For a model with no intercept, say whether its terms might combine to a column of ones.

        True means only that it takes exact sums to tell.
        """
        return True


class Outcome:
    """The line that a model's solver arrived at, and how."""

    def __init__(
        self,
        line: ExactLine,
        dropped: list[int],
        cost_history: Sequence[float] = (),
        converged: bool = True,
    ) -> None:
        self.line = line
        self.estimates = line.rounded()  # the intercept, then the coefficients
        self.dropped = dropped
        self.cost_history = cost_history
        self.converged = converged  # whether it reached DEFAULT_TOL, whatever `tol` it was given


class Equations:
    """A least-squares problem: the moments of some terms, and how they are to be fitted."""

    # These two are for `within`: the parameters that absorbed categories have taken, and whether
    # the terms may have more rounding than their sizes suggest.
    absorbed_rank = 0
    has_coarse_terms = False

    def __init__(
        self, moments: Moments, terms: list[Term], has_intercept: bool, ridge: float
    ) -> None:
        self.moments = moments
        self.terms = terms
        self.has_intercept = has_intercept
        self.ridge = ridge

    def of_places(self, places: list[int]) -> Equations:
        """Return the equations whose terms are these places in our moments, in this order."""
        terms = [() if place == CONSTANT else self.terms[place - 1] for place in places]
        moments = self.moments.of_places([CONSTANT] + places + [Y])
        return Equations(moments, terms, self.has_intercept, self.ridge)

    def term_sizes(self) -> list[float]:
        """Return the sizes of the constant and the terms, by which their rounding is judged."""
        return self.moments.term_sizes()

    def spread(self, j: int) -> Ratio:
        """Return Σ w·(zⱼ - z̄ⱼ)², or without an intercept Σ w·zⱼ², for place j in the moments."""
        return self.moments.centred_squares(j) if self.has_intercept else self.moments.squares(j)

    def sd(self, j: int) -> float:
        """Return √(spread / W): the sd of zⱼ, or without an intercept its root mean square."""
        return (self.spread(j) / self.moments.weight).sqrt()

    def origin_near_mean(self, j: int, feature: int) -> float:
        """Return the mean of zⱼ, the term that is this feature alone, or an int that is near it.

        A feature that has held no floats gets the int, if that is within two sds. Taking an int
        from an int is exact however long they are, as with a timestamp.
        """
        mean = float(self.moments.mean(j))
        nearest = round(mean)
        has_no_fraction = abs(mean) * EPSILON >= 1
        miss = nearest - mean
        is_near = Ratio(1, 4) * (miss * miss) <= self.moments.covariance(j, j)
        return nearest if has_no_fraction or (self.moments.unrounded[feature] and is_near) else mean

    def rounding_products(self, moments: Moments) -> list[tuple[int, int, int]]:
        """Return (i, j, r), where r·ε² is Σ w·eᵢ·eⱼ and eᵢ is the data's own rounding in term i.

        r is in the units of these moments, which are ours or ours reduced. An error of δ·x in x is
        one of a·δ·xᵃ in xᵃ. So the errors in xᵃ and xᵇ have products that sum to a·b·δ²·Σ w·xᵃxᵇ,
        and those in different features are unrelated.
        """
        if self.ridge:  # it tells any terms apart, so their rounding does not matter
            return []
        powers_by_feature: dict[int, list[tuple[int, int]]] = {}  # each term that has it, and a
        for i, term in enumerate(self.terms):
            for feature in set(term):
                if not moments.unrounded[feature]:
                    powers_by_feature.setdefault(feature, []).append((i, term.count(feature)))
        products = []
        for feature, powers in powers_by_feature.items():
            rounding = SINGLE_ROUNDING if feature in moments.single else DATA_ROUNDING
            for i, a in powers:
                for j, b in powers:
                    size = a * b * rounding * rounding
                    products.append((i, j, size * moments.sums[i + 1][j + 1]))
        return products

    def varies_beyond_last_bit(self, j: int) -> bool:
        """Say whether the spread of zⱼ is more than ε² of its size."""
        last_bit = self.moments.squares(j) / (1 << EPSILON_SQUARED_BITS)
        return not self.spread(j) <= last_bit


class CentredEquations:
    """The equations of the terms less their means, which have no intercept left to solve for.

    With W the total weight, matrix[i][j] = W·Σw·zᵢzⱼ - Σw·zᵢ·Σw·zⱼ, which is W² times a covariance.
    Its rows are the terms and then y, and only its lower triangle is kept. Without an intercept
    nothing is centred: the `totals` Σw·zᵢ count as zero.

    Everything is an integer, so centring cancels no digits and no square overflows. The moments'
    integers are first shifted up by at least `padding` bits.
    """

    def __init__(self, equations: Equations, padding: int = 0) -> None:
        self.moments = equations.moments.reduced()
        self.has_intercept = equations.has_intercept
        sums = self.moments.sums
        ridge, ridge_shift = to_fixed_point(equations.ridge)
        self.shift = max(padding, ridge_shift)
        self._denominator = self.moments.denominator << self.shift
        self.weight = sums[CONSTANT][CONSTANT] << self.shift
        if self.has_intercept:
            self.totals = [total << self.shift for total in sums[CONSTANT][1:]]
        else:
            self.totals = [0] * (len(sums) - 1)

        unit = self.weight << self.shift
        self.unit = unit  # multiplies one of the moments' integers into the units of `matrix`
        self.matrix = []
        for i, a in enumerate(self.totals, 1):
            row = sums[i][1 : i + 1]
            self.matrix.append([unit * value - a * b for value, b in zip(row, self.totals)])

        # Ridge adds its strength to the diagonal of XᵀX. Centring has spared the intercept.
        self.penalty = (self.weight * self._denominator * ridge) >> ridge_shift
        for j in range(len(equations.terms)):
            self.matrix[j][j] += self.penalty

    def line(self, slopes: list[int], denominator: int, lift: int = 0) -> ExactLine:
        """Return the line through the means whose slopes are these over this denominator.

        A `lift` raises it by lift / (W·denominator).
        """
        intercept = self.totals[Y] * denominator - dot(self.totals[:Y], slopes) + lift
        numerators = [intercept] + [self.weight * slope for slope in slopes]
        return ExactLine(numerators, self.weight * denominator)

    def full_inverse(self, c: list[list[int]], denominator: int) -> ScaledMatrix:
        """Return (XᵀX)⁻¹, given the inverse of the terms' `matrix` as integers over a denominator.

        With C the inverse for the centred terms, and x̄ their means, that is

            [ 1/W + x̄ᵀCx̄   -x̄ᵀC ]
            [     -Cx̄        C  ]
        """
        w = self.weight
        totals = self.totals[:Y]
        c_totals = multiply_vector(c, totals)
        corner = dot(c_totals, totals) + (denominator if self.has_intercept else 0)
        edge = [-w * value for value in c_totals]
        rows = [[corner] + edge]
        w_squared = w * w
        for first, row in zip(edge, c):
            rows.append([first] + [w_squared * value for value in row])
        return ScaledMatrix(rows, Ratio(self._denominator, w * denominator))
