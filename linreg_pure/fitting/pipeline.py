"""The one way from rows to a `Fit`: observations → plan → design and sums → fit.

A large fit whose rows can be read twice is first summed in floats. If the rounding could show in
the answer, that attempt raises PrecisionError, and the rows are summed again in integers. Any other
fit is summed in integers at once. From integers the answer is the true one, correctly rounded.
"""

from __future__ import annotations

from ..design import ColumnDesign, Design, Plan
from ..errors import NotEnoughDataError, OptionError, PrecisionError
from ..observations.in_memory import MemoryObservations
from ..runtime import FULL_PYTHON
from . import Fit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from ..observations import Observations
    from .options import Options

    class Summer(Protocol):
        """A function like `summed`."""

        def __call__(
            self, plan: Plan, observations: Observations, options: Options, in_floats: bool
        ) -> Fit | None: ...


# A fit with no more than these is as quick in integers as in floats, so it is always exact. People
# check small fits by hand, and expect y = 2x + 1 to give 2.0 and 1.0.
SMALL_ROWS = 64
SMALL_TERMS = 8


def fit_observations(
    observations: Observations, options: Options, summer: Summer | None = None
) -> Fit:
    """Return the solved fit of these rows. A `summer` stands in for `summed`."""
    summer = summer or summed
    options.require_groups_if_clustered(observations.has_groups)
    if observations.row_count == 0:
        raise NotEnoughDataError("there are no rows to fit")
    plan = plan_for(observations, options)
    rows = observations.row_count
    is_small = rows is not None and rows <= SMALL_ROWS
    if rows is not None and isinstance(plan, Design):  # its terms are known before any row is read
        options.require_rows(rows, plan.term_count, plan.has_intercept)
        is_small = _is_small(rows, plan)

    # A board's floats are too short to be worth trying.
    if FULL_PYTHON and observations.can_reread and not (options.exact or is_small):
        try:
            fit = summer(plan, observations, options, in_floats=True)
            if fit is not None and not _is_small(fit.row_count, fit.design):
                fit.outcome()
                return fit
        except PrecisionError:
            pass

    fit = summer(plan, observations, options, in_floats=False)
    if fit is None:
        raise NotEnoughDataError("there are no rows to fit; rows of zero weight do not count")
    fit.outcome()
    return fit


def _is_small(rows: int, design: Design) -> bool:
    return rows <= SMALL_ROWS and len(design.terms) <= SMALL_TERMS


def plan_for(observations: Observations, options: Options) -> Plan:
    """Return the plan for these columns: a formula's if the options have one."""
    if options.formula:
        from ..formula import FormulaPlan, parse_for

        return FormulaPlan(parse_for(options.formula, observations), options.fit_intercept, {})
    options.require_size(observations.width * options.degree)
    return ColumnDesign(
        observations.names,
        observations.width,
        options.degree,
        options.fit_intercept,
        observations.is_ordered,
        observations.weights_name,
    )


def summed(plan: Plan, observations: Observations, options: Options, in_floats: bool) -> Fit | None:
    """Return the unsolved fit of these rows, or None if none of them counts."""
    result = plan.summarise(observations, in_floats)
    if result is None:
        return None
    design, sums = result
    if in_floats and not design.terms:
        raise PrecisionError("the check on floats needs a term")
    return Fit(design, sums, options)


def observe_more(
    design: Design, X: object, y: object, weights: object, exact: bool
) -> MemoryObservations:
    """Return rows with their y, for a later call on a model. Its named weights hold for them."""
    return MemoryObservations(
        X, y, weights, exact=exact, features=design.names, usual_weights=design.weights_name
    )


def observe_new(
    fit: Fit, X: object, weights: object = None, needs_weights: bool = False, unknown: str = "raise"
) -> MemoryObservations:
    """Return rows for a model to predict. Its named weights hold for them if it `needs_weights`."""
    if unknown not in ("raise", "nan"):
        raise OptionError(f"unknown is {unknown!r}; it must be 'raise' or 'nan'")
    observations = MemoryObservations(
        X,
        weights=weights,
        exact=fit.options.exact,
        to_predict=True,
        features=fit.design.names,
        usual_weights=fit.design.weights_name if needs_weights else None,
    )
    observations.skips_unknown = unknown == "nan"
    return observations
