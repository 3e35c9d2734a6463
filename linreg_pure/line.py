"""A fitted line, plane or polynomial, held exactly."""

from .integers import quotient
from .powers import Shift
from .runtime import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .moments import Moments


class Line:
    """The intercept and the coefficients, as integers over one denominator.

    Rounding them to floats would do for printing, but not for predicting: a cubic in Unix time
    is a small difference between enormous terms.
    """

    def __init__(self, numerators: "list[int]", denominator: int) -> None:
        self.numerators = numerators
        self.denominator = denominator

    def rounded(self) -> "list[float]":
        """Return the intercept and the coefficients as the nearest floats."""
        return [quotient(n, self.denominator) for n in self.numerators]

    def about(self, centre: "list[float]", degree: int) -> "Line":
        """Return the same curve as a function of x - centre."""
        shift = Shift(centre, degree)
        return Line(shift.coefficients(self.numerators), self.denominator << shift.gain)

    def residual_squares(self, moments: "Moments") -> "tuple[int, int]":
        """Return Σ w·(h - y)² = θᵀXᵀXθ - 2θᵀXᵀy + yᵀy, as a numerator and a denominator."""
        v = self.numerators + [-self.denominator]
        squares = dot(v, [dot(row, v) for row in moments.sums])
        return max(squares, 0), self.denominator**2 << moments.exponent
