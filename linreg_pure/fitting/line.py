"""A fitted line, plane or polynomial, held exactly."""

from __future__ import annotations

from ..arithmetic.integers import quotient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..design import Term


class Line:
    """The intercept and the coefficients, as integers over one denominator.

    Rounding them to floats would do for printing, but not for predicting: a cubic in Unix time
    is a small difference between enormous terms.
    """

    def __init__(self, numerators: list[int], denominator: int) -> None:
        self.numerators = numerators
        self.denominator = denominator

    def rounded(self) -> list[float]:
        """Return the intercept and the coefficients as the nearest floats."""
        return [quotient(n, self.denominator) for n in self.numerators]

    def about(self, terms: list[Term], centre: list[float]) -> Line:
        """Return the same curve as a function of x - centre."""
        if not any(centre):
            return self
        from ..design.recentring import Shift

        shift = Shift(terms, centre)
        return Line(shift.coefficients(self.numerators), self.denominator << shift.gain)
