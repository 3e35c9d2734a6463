"""Reading a calibration backwards: the x that gives a y, with its interval."""

from __future__ import annotations

import math

from ..arithmetic import Ratio
from ..data.cells import bad_cell, plain_number
from ..errors import InputError, LinregError, NotEnoughDataError, OptionError
from ..runtime import EPSILON, INFINITY, hypot, require_full_python
from . import usable_covariance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..fitting import Fit

# The place of x in the moments.
X = 1
# Where the weight depends on x, each end is worked out again with its own, at most so many times.
MOST_ROUNDS = 1000
# An end that has gone this many times farther from zero than x, or than its spread, is not coming
# back.
RUNAWAY = 1e30
# A result within this many epsilons of the standards' range is not outside it.
ROUNDINGS = 16


class Calibration:
    """A fitted line or quadratic in one feature, ready to be read backwards at one level."""

    def __init__(self, fit: Fit, level: float) -> None:
        design = fit.design
        design.refuse_absorbed("inverse_predict")
        is_curved = sorted(design.terms) == [(0,), (0, 0)]
        if not (design.terms == [(0,)] or is_curved) or design.width > 1 or design.offset:
            raise OptionError(
                "inverse prediction needs a straight line or a quadratic in one x, with no offset"
            )
        fit.options.refuse_robust("inverse_predict")
        usable_covariance(fit, "intervals")
        self._fit = fit
        self._level = level
        self._parabola = None
        if is_curved:
            require_full_python("inverting a quadratic")
            if fit.outcome().dropped:
                raise NotEnoughDataError("the standards have too few values of x for a quadratic")
            from .curved_calibration import Parabola

            self._parabola = Parabola(fit, level)

    def invert(self, y: object, replicates: object, weight: object) -> tuple[float, float, float]:
        """Return x, and the lowest and the highest x whose prediction interval holds y.

        y is the mean of some readings of this weight. All are nan if the curve never reaches it.
        """
        reading = plain_number(y)
        if reading is None:
            raise bad_cell(y, "y")
        m = plain_number(replicates)
        if m is None or m < 1 or m % 1:
            raise OptionError(f"replicates is {replicates!r}; it must be a whole number, 1 or more")
        of_one = _reciprocal_weight(self._fit, reading, weight)

        def reciprocal_weight(x: float) -> float:
            return of_one(x) / m

        if self._parabola is not None:
            return self._parabola.invert(reading, reciprocal_weight)
        return _on_line(self._fit, reading, self._level, reciprocal_weight)

    def standards(self) -> list[float]:
        """Return the least and the greatest x that were fitted, unless they were not saved."""
        extents = self._fit.sums.extents
        return [] if extents is None else list(map(float, extents.limits))

    def is_outside(self, x: float) -> bool:
        """Say whether x is known to lie beyond the standards, by more than rounding."""
        standards = self.standards()
        if not standards:
            return False
        low, high = standards
        slack = ROUNDINGS * EPSILON * (high - low)
        return x < low - slack or x > high + slack

    def notes(self, x: float) -> list[str]:
        """Return a sentence if x is beyond the standards, or if there is no x."""
        if math.isnan(x):
            return ["The curve never reaches that y, so there is no x"]
        if not self.is_outside(x):
            return []
        low, high = self.standards()
        return [f"{x:.6g} is outside the standards, which run from {low:.6g} to {high:.6g}"]


def _on_line(
    fit: Fit, reading: float, level: float, reciprocal_weight: Callable[[float], float]
) -> tuple[float, float, float]:
    """Return x and Fieller's interval, on a straight line.

    The reading has the weight w. Let b be the slope, W the fit's total weight, and
    Sxx = Σ w·(xᵢ - x̄)². With d = x - x̄, r = tσ/|b| and g = r²/Sxx, the ends are

        x + (g·d ± r·√(d²/Sxx + (1 - g)(1/w + 1/W))) / (1 - g).

    If g ≥ 1 the slope may be zero, and they are infinite. With no intercept, x̄ and 1/W are 0.
    """
    covariance = usable_covariance(fit, "intervals")
    line = fit.outcome().line
    slope = line.coefficient(X)
    if not slope:
        raise NotEnoughDataError("the line is flat, so no x stands out for any y")

    exact_x = (Ratio(0) + reading - line.coefficient(0)) / slope
    x = float(exact_x)
    has_intercept = fit.design.has_intercept
    d = float(exact_x - fit.moments.mean(X)) if has_intercept else x
    variance_of_mean = float(Ratio(1) / fit.moments.weight) if has_intercept else 0.0
    root_sxx = fit.equations.spread(X).sqrt()
    r = covariance.critical(level) * (covariance.variance() / (slope * slope)).sqrt()
    if not r < root_sxx:
        return x, -INFINITY, INFINITY
    g = (r / root_sxx) ** 2

    def end(side: int) -> float:
        """Return the end on side -1 or 1. Its w may depend on it, so repeat till it settles."""
        found = x
        for _ in range(MOST_ROUNDS):
            previous = found
            variance = reciprocal_weight(previous) + variance_of_mean
            half_width = r * hypot(d / root_sxx, math.sqrt((1 - g) * variance))
            found = x + (g * d + side * half_width) / (1 - g)
            if not abs(found) / RUNAWAY <= root_sxx + abs(x):
                break
            if abs(found - previous) <= 4 * EPSILON * (half_width + abs(found)):
                return found
        return side * INFINITY

    return x, end(-1), end(1)


def _reciprocal_weight(fit: Fit, y: float, weight: object) -> Callable[[float], float]:
    """Return a reading's 1/w as a function of its x."""
    if weight is None and fit.moments.is_weighted():
        return _reciprocal_of_named_weight(fit, y)
    given = 1 if weight is None else plain_number(weight)
    if given is None or given <= 0:
        raise InputError(f"sample_weight is {weight!r}; it must be a number above 0")
    return lambda _: 1 / given


def _reciprocal_of_named_weight(fit: Fit, y: float) -> Callable[[float], float]:
    """Return 1/w by the expression that the fit was weighted by, which may use only x and y."""
    from ..data.cell_types import TypedRows
    from ..expressions import parse_weights
    from ..expressions.evaluate import Calculator

    names = list(fit.design.feature_names())
    if fit.design.response:
        names.append(fit.design.response.label())
    try:
        expression = parse_weights(fit.design.weights_name or "", names)
    except LinregError:
        raise InputError(
            "this model was fitted with weights, so give the reading's own as sample_weight; or fit"
            + ' with weights that follow from x or y, such as "1/x^2"'
        )

    def reciprocal(x: float) -> float:
        row = TypedRows(dict(zip(names, [[x], [y]])), [0])
        try:
            [weight] = Calculator(row, {}).numbers(expression).cells
        except InputError:  # as 1/x² is undefined at zero, where the spread vanishes
            return 0.0
        return 1 / weight if weight > 0 else 0.0

    return reciprocal
