"""Models of some of a fit's terms. Their moments are part of the fit's own, so no row is read."""

from __future__ import annotations

from ..moments import CONSTANT
from .refined_solution import Direction, RefinedSolution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..arithmetic import Ratio
    from . import Fit


def directions_of(fit: Fit) -> list[Direction]:
    """Return the orthogonal directions of the fit's own columns, taking its sums to be exact."""
    solution = fit.least_squares()
    if not isinstance(solution, RefinedSolution):
        solution = RefinedSolution(fit.equations)
    return solution.directions()


def gains(fit: Fit, order: Iterable[int]) -> dict[int, Ratio]:
    """Add these terms one by one, and return the fall in RSS for each that is not dropped.

    The terms are given, and the result is keyed, by their places in the design. -1 is a constant.
    """
    terms = list(order)
    solution = RefinedSolution(fit.equations.of_places([j + 1 for j in terms]))
    directions = [each for each in solution.directions() if each.place != CONSTANT]
    return {terms[each.place - 1]: each.gain() for each in directions}


def has_constant(fit: Fit) -> bool:
    """Say whether there is an intercept, or the terms can add up to a column of ones."""
    if fit.design.has_intercept:
        return True
    if fit.design.absorbed:  # the levels have taken it out of every term
        return False
    if fit.moments.summed_in_floats:
        return fit.least_squares().may_span_constant()
    # They can if a column of ones, placed after them, is dropped.
    term_count = len(fit.design.terms)
    places = list(range(1, term_count + 1)) + [CONSTANT]
    return term_count in RefinedSolution(fit.equations.of_places(places)).dropped
