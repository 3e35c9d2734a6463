"""Reading a quadratic backwards, on the branch that its standards cover. This needs full Python."""

from __future__ import annotations

import math
from collections.abc import Callable

from ..arithmetic import Ratio
from ..errors import NotEnoughDataError
from ..fitting import Fit
from ..matrix import quadratic_form
from ..moments.recentring import Substitution, on_both_sides
from ..runtime import INFINITY, NAN
from . import usable_covariance

# The places in θ of the line's and the square's coefficients are found from these terms.
LINEAR = (0,)
SQUARE = (0, 0)
# An end is sought in steps that double, at most so many times, and then by halving.
MOST_DOUBLINGS = 100
HALVINGS = 60


class Parabola:
    """The curve y = a + b·t + c·t², where t = x - centre, and the centre is amid the standards."""

    def __init__(self, fit: Fit, level: float) -> None:
        covariance = usable_covariance(fit, "intervals")
        self._reach = covariance.critical(level) * covariance.sd
        moments = fit.sums.moments
        if fit.sums.extents is None:  # the standards reached at least about this far
            sd = moments.covariance(1, 1).sqrt()
            low, high = moments.mean(1) - sd, moments.mean(1) + sd
        else:
            low, high = fit.sums.extents.limits
        self._centre = float((low + high) / 2)
        self._half_range = float((high - low) / 2)

        # In a model through the origin the constant has the coefficient 0, which still holds.
        terms = fit.design.terms
        order = [0, terms.index(LINEAR) + 1, terms.index(SQUARE) + 1]
        self._line = fit.outcome().line.about(terms, [self._centre])
        self._b, self._c = (float(self._line.coefficient(j)) for j in order[1:])
        substitution = Substitution(terms, [self._centre])
        inverse = fit.least_squares().inverse()
        integers = on_both_sides(substitution.coefficients, inverse.integers)
        factor = inverse.factor / (1 << (2 * substitution.gain))
        self._inverse = [[float(factor * integers[i][j]) for j in order] for i in order]

    def invert(
        self, y: float, reciprocal_weight: Callable[[float], float]
    ) -> tuple[float, float, float]:
        """Return x, and the ends of the stretch about it whose prediction intervals hold y.

        An end is infinite if that stretch runs to the curve's turn. All are nan if the curve never
        reaches y.
        """
        rise = float(Ratio(0) + y - self._line.coefficient(0))
        t = self._root(rise)
        if math.isnan(t):
            return NAN, NAN, NAN

        def holds(t: float) -> bool:
            leverage = quadratic_form(self._inverse, [1.0, t, t * t])
            variance = max(leverage, 0.0) + reciprocal_weight(self._centre + t)
            return abs(t * (self._b + self._c * t) - rise) <= self._reach * math.sqrt(variance)

        low, high = (self._centre + self._end(t, side, holds) for side in (-1, 1))
        return self._centre + t, low, high

    def _root(self, rise: float) -> float:
        """Return the t at which b·t + c·t² = rise, on the centre's side of the turn."""
        b, c = self._b, self._c
        if not (b or c):
            raise NotEnoughDataError("the curve is flat, so no x stands out for any y")
        discriminant = b * b + 4 * c * rise
        if discriminant < 0:
            return NAN
        q = b + math.copysign(math.sqrt(discriminant), b)  # a sum in which nothing cancels
        near = 2 * rise / q if q else 0.0
        far = -q / (2 * c) if c else INFINITY
        if abs(far) <= self._half_range:
            raise NotEnoughDataError(
                f"the curve turns among the standards, and gives that y both at"
                f" {self._centre + near:.6g} and at {self._centre + far:.6g}. Fit only those"
                " on one side of the turn"
            )
        return near

    def _end(self, t: float, side: int, holds: Callable[[float], bool]) -> float:
        """Return how far to one side of t the intervals go on holding the reading."""
        turn = -self._b / (2 * self._c) if self._c else side * INFINITY
        room = (turn - t) * side if (turn - t) * side >= 0 else INFINITY
        inside = 0.0
        outside = min(self._half_range * 2.0**-40, room)
        for _ in range(MOST_DOUBLINGS):
            if not holds(t + side * outside):
                break
            if outside == room:
                return side * INFINITY
            inside = outside
            outside = min(2 * outside, room)
        else:
            return side * INFINITY
        for _ in range(HALVINGS):
            middle = (inside + outside) / 2
            if holds(t + side * middle):
                inside = middle
            else:
                outside = middle
        return t + side * inside
