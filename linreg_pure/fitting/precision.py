"""From rows to a `Fit`. The one decision about precision is made here.

Sums are made in floats first. If their rounding could show in the answer, the rows are read
again in integers, and the same solver runs on `Fixed` numbers.
"""

from ..errors import NotEnoughDataError, PrecisionError
from ..moments.exact import exact_moments
from ..runtime import FULL_PYTHON
from ..solvers import direct_solver
from . import Fit, Outcome
from .equations import Equations
from .refinement import nearest_line, solve_in_fixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.samples import Source
    from ..design import Design
    from ..solvers.problem import Solution
    from .options import Options

# A fit this small takes about a millisecond at most either way, so it is always exact. People
# check small fits by hand, and expect y = 2x + 1 to give 2.0 and 1.0.
SMALL_ROWS, SMALL_FEATURES = 64, 8
# In a table wider than this the products take most of the time, so a hasty pass saves little.
HASTY_FEATURES = 20


def fit_source(data: "Source", design: "Design", options: "Options") -> Fit:
    """Read the rows, again if floats turn out not to be enough, and solve."""
    if data.rows is not None:
        _require_rows(data.rows, design, options)
    # Powers are never rounded, and a microcontroller's floats are too short to be worth trying.
    exact = options.exact or not design.is_linear or not FULL_PYTHON
    fit = None
    if data.rereadable and not exact and not _is_small(data.rows, data.width):
        fit = _fit_in_floats(data, design, options, hasty=data.width <= HASTY_FEATURES)
    if fit is None:
        moments = exact_moments(data.blocks(), design)
        if moments is None:
            raise NotEnoughDataError("there are no rows to fit; rows of zero weight do not count")
        fit = Fit(design, moments, options)
    fit.outcome()
    return fit


def _fit_in_floats(
    data: "Source", design: "Design", options: "Options", hasty: bool
) -> "Fit | None":
    from ..moments.floats import CAREFUL_NOISE, float_moments
    from .float_check import keeps_promises

    moments = float_moments(data.blocks(), hasty)
    if moments is None or _is_small(moments.count, data.width):
        return None
    fit = Fit(design, moments, options)
    try:
        fit.outcome()
    except PrecisionError:
        noise = [CAREFUL_NOISE] * (data.width + 1)
        if hasty and keeps_promises(fit.derived(Equations), fit.derived(least_squares), noise):
            return _fit_in_floats(data, design, options, hasty=False)  # only haste was at fault
        return None
    return fit


def least_squares(fit: Fit) -> "Solution":
    """Solve the normal equations, in the arithmetic that their sums call for."""
    equations = fit.derived(Equations)
    if fit.moments.noise:
        return direct_solver(fit.options.solver)(equations.problem())
    return solve_in_fixed(equations, fit.options.solver)


def solve(fit: Fit) -> Outcome:
    """Run the fit's solver, or raise PrecisionError if its sums are too coarse for the answer."""
    _require_rows(fit.moments.count, fit.design, fit.options)
    equations = fit.derived(Equations)
    if fit.moments.noise:  # whichever solver is to run, sums made in floats must pass the check
        _require_precision(fit, equations)
    if fit.options.descends:
        from .convergence import constant_columns, converge

        constant = constant_columns(equations)
        _require_columns(constant, fit)
        return converge(fit, constant)

    solution = fit.derived(least_squares)
    _require_columns(solution.dropped, fit)
    if fit.moments.noise:
        return Outcome(equations.unstandardised(solution.theta), [])
    return Outcome(nearest_line(equations, solution), solution.dropped)


def _require_precision(fit: Fit, equations: Equations) -> None:
    from .float_check import keeps_promises, standardised_noise

    solution = fit.derived(least_squares)
    if fit.options.exact or not keeps_promises(equations, solution, standardised_noise(equations)):
        raise PrecisionError(
            "some of these rows were summed in floats by fit(), and those sums are too coarse"
            + " for this result. Fit those rows again with exact=True, or with partial_fit"
        )


def _is_small(rows: "int | None", features: int) -> bool:
    return rows is not None and rows <= SMALL_ROWS and features <= SMALL_FEATURES


def _require_rows(rows: int, design: "Design", options: "Options") -> None:
    parameters = len(design.terms) + options.fit_intercept
    if not rows:
        raise NotEnoughDataError("there are no rows to fit")
    if rows < parameters and not options.ridge:
        raise NotEnoughDataError(
            f"{rows} row(s) cannot determine {parameters} parameters; add rows, use fewer columns,"
            + " or set ridge above 0"
        )


def _require_columns(dropped: "list[int]", fit: Fit) -> None:
    if len(dropped) == len(fit.design.terms):
        features = fit.design.column_names()
        subject = features[0] if len(features) == 1 else "each of " + ", ".join(features)
        fault = "constant" if fit.options.fit_intercept else "always zero"
        raise NotEnoughDataError(f"{subject} is {fault}, so there is no slope to fit")
