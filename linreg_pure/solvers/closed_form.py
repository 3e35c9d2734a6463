"""The slope of a line."""

from __future__ import annotations

from .problem import Problem, Solution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..runtime import Real


def closed_form(problem: Problem[Real]) -> Solution[Real]:
    """Return the slope Σ(xᵢ - x̄)(yᵢ - ȳ) / Σ(xᵢ - x̄)² of a problem with one feature."""
    sxx = problem.xtx[0][0]
    sxy = problem.xty[0]
    x_is_constant = problem.is_dependent(0, sxx, {})
    if x_is_constant:
        return Solution([problem.zero], [[problem.zero]], dropped=[0])
    slope = sxy / sxx
    inverse = problem.one / sxx
    return Solution([slope], [[inverse]], dropped=[])
