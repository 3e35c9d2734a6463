"""What solving gives: the `LeastSquares` interface, and the exact forms that its answers take."""

from __future__ import annotations

from ..arithmetic import Ratio, quotient
from ..matrix.core import quadratic_form

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..moments import Moments
    from ..moments.terms import Term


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

    There are three kinds: `FloatSolution`, `OneTermSolution` and `RefinedSolution`.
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
