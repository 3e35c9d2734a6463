"""Models of some of a fit's terms. Their moments are part of the fit's own, so no row is read."""

from __future__ import annotations

from ..moments import CONSTANT, Y
from .equations import Equations
from .refined_solution import Direction, RefinedSolution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..arithmetic import Ratio
    from . import Fit


def equations_of(fit: Fit, places: list[int]) -> Equations:
    """Return the equations whose terms are these places in the fit's moments, in this order."""
    terms = [() if place == CONSTANT else fit.design.terms[place - 1] for place in places]
    moments = fit.moments.of_places([CONSTANT] + places + [Y])
    return Equations(moments, terms, fit.design.has_intercept, fit.options.ridge)


def directions_of(fit: Fit) -> list[Direction]:
    """Return the orthogonal directions of the fit's own columns, taking its sums to be exact."""
    return RefinedSolution(fit.equations).directions()


def gains(fit: Fit, order: Iterable[int]) -> dict[int, Ratio]:
    """Add these terms one by one, and return the fall in RSS for each that is not dropped.

    The terms are given, and the result is keyed, by their places in the design. -1 is a constant.
    """
    terms = list(order)
    solution = RefinedSolution(equations_of(fit, [j + 1 for j in terms]))
    directions = [each for each in solution.directions() if each.place != CONSTANT]
    return {terms[each.place - 1]: each.gain() for each in directions}


def has_constant(fit: Fit) -> bool:
    """Say whether there is an intercept, or the terms can add up to a column of ones."""
    if fit.design.has_intercept:
        return True
    if fit.moments.summed_in_floats:
        return fit.least_squares().may_span_constant()
    # They can if a column of ones, placed after them, is dropped.
    term_count = len(fit.design.terms)
    places = list(range(1, term_count + 1)) + [CONSTANT]
    return term_count in RefinedSolution(equations_of(fit, places)).dropped
