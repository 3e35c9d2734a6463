"""Solving a fit: refusing one that has no answer, and otherwise running its solver."""

from __future__ import annotations

from ..errors import NotEnoughDataError, PrecisionError
from ..runtime import EPSILON
from .equations import DATA_ROUNDING, SINGLE_ROUNDING, Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Fit


def solve(fit: Fit) -> Outcome:
    """Return the solver's answer, or raise PrecisionError if the sums are too coarse for one."""
    design = fit.design
    options = fit.options
    design.check(fit.row_count, has_ridge=options.ridge > 0)
    if options.descends:
        design.refuse_absorbed("gradient_descent")
    options.require_size(design.term_count)
    options.require_rows(fit.row_count, design.term_count, design.has_intercept)
    # Whichever solver is to run, sums that were made in floats must pass the check.
    if fit.moments.summed_in_floats and (options.exact or not fit.least_squares().is_accurate()):
        raise PrecisionError(
            "some of these rows were summed in floats by fit(), and those sums are too coarse"
            + " for this result. Fit those rows again with exact=True, or with partial_fit"
        )
    if options.descends and design.terms:
        from .descent import descend_to_line, unvarying_terms

        unvarying = unvarying_terms(fit.equations)
        _require_a_slope(fit, unvarying)
        return descend_to_line(fit, unvarying)
    solution = fit.least_squares()
    _require_a_slope(fit, solution.dropped)
    return Outcome(solution.line(), solution.dropped)


def _require_a_slope(fit: Fit, unusable: list[int]) -> None:
    """Refuse a model in which every term is unusable, and say whether they are truly constant."""
    design = fit.design
    if not unusable or len(unusable) < len(design.terms):
        return
    names = design.term_names()
    if design.absorbed:
        raise NotEnoughDataError(
            f"the absorbed categories explain {', '.join(names)}, so there is no slope to fit."
            + " A term must vary within their levels"
        )
    rounding = SINGLE_ROUNDING if fit.moments.single else DATA_ROUNDING
    for place, name in enumerate(names, 1):
        if fit.equations.varies_beyond_last_bit(place):
            raise NotEnoughDataError(
                f"{name} varies too little for its size: floats are trusted to"
                + f" {rounding * EPSILON:.0e} of their value. Measure it from a nearer"
                + " starting point, or give it as ints in a smaller unit"
            )
    # The powers of a constant column need no mention of their own.
    first_powers = [name for name, term in zip(names, design.terms) if len(term) == 1]
    if first_powers:
        names = first_powers
    subject = names[0] if len(names) == 1 else "each of " + ", ".join(names)
    fault = "constant" if design.has_intercept else "always zero"
    raise NotEnoughDataError(f"{subject} is {fault}, so there is no slope to fit")
