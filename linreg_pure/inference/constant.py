"""Finding out whether a model with no intercept has a constant hidden among its terms."""

from __future__ import annotations

from ..fitting import Fit
from ..fitting.precision import minimum
from ..fitting.refinement import Refined
from ..fitting.submodels import of_terms


def has_constant(fit: Fit) -> bool:
    """Say whether there is an intercept, or a column of ones after the terms would be dropped."""
    if fit.options.fit_intercept:
        return True
    if fit.moments.noise:
        return bool(fit.derived(minimum).may_span_constant())  # type: ignore[union-attr]
    p = len(fit.design.terms)
    return p in Refined(of_terms(fit, list(range(p)) + [-1])).dropped
