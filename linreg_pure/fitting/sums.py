"""The means and sums of squares that can be read straight off a fit's moments."""

from ..arithmetic.integers import quotient
from ..arithmetic.ratio import Ratio
from ..matrix.core import quadratic_form
from ..runtime import EPSILON

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Fit
    from .line import Line


def total_weight(fit: "Fit") -> Ratio:
    """Return W = Σ w, which without weights is the number of rows."""
    return Ratio(fit.moments.sums[0][0], 1 << fit.moments.exponent)


def total_squares(fit: "Fit") -> Ratio:
    """Return TSS = Σ w·(y - ȳ)², or without an intercept Σ w·y²."""
    sums = fit.moments.sums
    weight, total = sums[0][0], sums[0][-1] if fit.options.fit_intercept else 0
    return Ratio(max(weight * sums[-1][-1] - total * total, 0), weight << fit.moments.exponent)


def residual_squares(fit: "Fit", line: "Line") -> Ratio:
    """Return RSS = Σ w·(h - y)² = θᵀXᵀXθ - 2θᵀXᵀy + yᵀy."""
    squares = quadratic_form(fit.moments.sums, line.numerators + [-line.denominator])
    return Ratio(max(squares, 0), line.denominator**2 << fit.moments.exponent)


def centre_of(fit: "Fit") -> "list[float]":
    """Return each column's mean as a float, or as an int where that loses nothing useful.

    Taking an int from an int is exact however long they are, as with a timestamp.
    """
    weight, *totals = fit.moments.sums[0]
    means = [quotient(n, weight) for n, term in zip(totals, fit.design.terms) if len(term) == 1]
    return [
        round(mean) if whole or abs(mean) * EPSILON >= 1 else mean
        for mean, whole in zip(means, fit.moments.whole)
    ]
