"""The x that gives a y on a straight line, with Fieller's interval."""

from __future__ import annotations

import math

from ..arithmetic.ratio import Ratio
from ..data.cells import bad_cell, plain_number
from ..errors import InputError, LinregError, NotEnoughDataError, OptionError
from ..fitting.cov_types import refuse_robust
from ..fitting.sums import is_weighted, total_squares, total_weight
from ..runtime import EPSILON, INFINITY
from .requirements import usable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..fitting import Fit

# Where the weight depends on x, each end is worked out again with its own, at most so many times.
MOST_ROUNDS = 1000
# An end that has gone this many times x's spread from zero is not coming back.
RUNAWAY = 1e30


def inverse_prediction(
    fit: Fit, y: Any, level: float, replicates: Any, weight: Any
) -> tuple[float, float, float]:
    """Return x, and the ends of the x whose prediction interval holds y.

    With d = (y - ȳ)/b, r = tσ/|b| and g = r²/Sxx, those are

        x̄ + (d ± r·√(d²/Sxx + (1 - g)(1/mw + 1/W))) / (1 - g),

    for the mean of m readings of weight w. If g ≥ 1 the slope may be zero, and they are infinite.
    """
    if fit.design.terms != [(0,)] or fit.design.categories:
        raise OptionError("inverse prediction needs a straight line: one numeric term, at degree 1")
    refuse_robust(fit.options, "inverse_predict")
    reading, m = plain_number(y), plain_number(replicates)
    if reading is None:
        raise bad_cell(y, "y")
    if m is None or m < 1 or m % 1:
        raise OptionError(f"replicates is {replicates!r}; it must be a whole number, 1 or more")
    c, line, sums = usable(fit, "intervals"), fit.outcome().line, fit.moments.sums
    if not line.numerators[1]:
        raise NotEnoughDataError("the line is flat, so no x stands out for any y")
    slope, centred = Ratio(line.numerators[1], line.denominator), fit.options.fit_intercept
    x = (Ratio(-line.numerators[0], line.denominator) + reading) / slope
    spread = total_squares(fit, 1).sqrt()
    d = float(x - Ratio(sums[0][1] * centred, sums[0][0]))
    r = c.critical(level) * (c.residual_squares / c.df_resid / (slope * slope)).sqrt()
    g, of_mean = (r / spread) ** 2, float(Ratio(centred) / total_weight(fit))
    variance = _variance(fit, reading, weight)

    def end(side: int) -> float:
        found = float(x)
        for _ in range(MOST_ROUNDS if g < 1 else 0):
            own = variance(found) / m
            half = r * math.sqrt((d / spread) ** 2 + (1 - g) * (own + of_mean))
            last, found = found, float(x) + (g * d + side * half) / (1 - g)
            if abs(found) > RUNAWAY * spread:
                break
            if abs(found - last) <= 4 * EPSILON * (half + abs(found)):
                return found
        return side * INFINITY

    return float(x), end(-1), end(1)


def _variance(fit: Fit, y: float, weight: Any) -> Callable[[float], float]:
    """Return a reading's 1/w as a function of its x."""
    if weight is not None or not is_weighted(fit):
        given = 1 if weight is None else plain_number(weight)
        if given is None or given <= 0:
            raise InputError(f"sample_weight is {weight!r}; it must be a number above 0")
        return lambda _: 1 / given
    from ..design.evaluation import Rows, weights_expression

    design = fit.design
    known = design.term_names() + ([design.response.label()] if design.response else [])
    try:
        expression = weights_expression(design.weights or "", known)
    except LinregError:
        raise InputError(
            "this model was fitted with weights, so give the reading's own as sample_weight; or fit"
            + ' with weights that follow from x or y, such as "1/x^2"'
        )

    def variance(x: float) -> float:
        try:
            w = Rows(dict(zip(known, ([x], [y]))), [0], "row").values(expression, {})[0]
        except InputError:  # as 1/x² is at zero, where the spread vanishes
            return 0.0
        return float(1 / w) if w > 0 else 0.0

    return variance
