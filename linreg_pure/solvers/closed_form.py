"""The slope of a line."""

from __future__ import annotations

from .problem import Problem, Solution


def closed_form(problem: Problem) -> Solution:
    """Return the slope Σ(xᵢ - x̄)(yᵢ - ȳ) / Σ(xᵢ - x̄)² of a problem with one feature."""
    sxx, sxy = problem.xtx[0][0], problem.xty[0]
    if problem.is_dependent(0, sxx, {}):  # x is constant
        return Solution([problem.zero], [[problem.zero]], dropped=[0])
    return Solution([sxy / sxx], [[problem.one / sxx]], dropped=[])
