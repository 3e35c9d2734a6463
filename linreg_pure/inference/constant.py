"""Finding out whether a model with no intercept has a constant hidden among its terms."""

from ..design import Design
from ..fitting import Fit
from ..fitting.refinement import Refined
from ..moments import Moments


def spans_constant(fit: Fit) -> bool:
    """Say whether a column of ones, put after the other terms, would be dropped."""
    old, places = fit.moments, list(range(1, len(fit.design.terms) + 1)) + [0]
    if old.noise:
        from ..fitting.precision import minimum

        return bool(fit.derived(minimum).may_span_constant())  # type: ignore[union-attr]
    order = [0] + places + [-1]
    sums = [[old.sums[i][j] for j in order] for i in order]
    design = Design(None, 0)
    design.terms = fit.design.terms + [()]
    moments = Moments(old.count, sums, old.exponent, old.whole, 0, None, old.divisor)
    return len(places) - 1 in Refined(Fit(design, moments, fit.options)).dropped
