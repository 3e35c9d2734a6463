"""From rows to a `Fit`. The one decision about precision is made here.

Sums are made in floats first. If their rounding could show in the answer, the rows are read
again in integers, and the same solver runs on `Fixed` numbers.
"""

from .equations import Equations
from .errors import NotEnoughDataError, PrecisionError
from .fit import Fit
from .moments.exact import exact_moments
from .powers import term_names
from .refinement import nearest_line, solve_in_fixed
from .runtime import FULL_PYTHON

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .inputs import Source
    from .moments import Moments
    from .options import Options

# A fit this small takes about a millisecond at most either way, so it is always exact. People
# check small fits by hand, and expect y = 2x + 1 to give 2.0 and 1.0.
SMALL_ROWS, SMALL_FEATURES = 64, 8
# In a table wider than this the products take most of the time, so a hasty pass saves little.
HASTY_FEATURES = 20


def fit_source(data: "Source", options: "Options") -> Fit:
    """Read the rows, again if floats turn out not to be enough, and solve."""
    options.check_width(data.width)
    if data.rows is not None:
        _require_rows(data.rows, data.width, options)
    # Powers are never rounded, and a microcontroller's floats are too short to be worth trying.
    exact = options.exact or options.degree > 1 or not FULL_PYTHON
    if data.rereadable and not exact and not _is_small(data.rows, data.width):
        fit = _fit_in_floats(data, options, hasty=data.width <= HASTY_FEATURES)
        if fit:
            return fit
    return solve(exact_moments(data.blocks(), options.degree), data.names, options)


def _fit_in_floats(data: "Source", options: "Options", hasty: bool) -> "Fit | None":
    from .in_floats import solve_in_floats
    from .moments.floats import CAREFUL_NOISE, float_moments

    moments = float_moments(data.blocks(), hasty)
    if moments is None or _is_small(moments.count, data.width):
        return None
    try:
        return solve(moments, data.names, options)
    except PrecisionError:
        noise = [CAREFUL_NOISE] * (data.width + 1)
        if hasty and solve_in_floats(Equations(moments, options), options, noise):
            return _fit_in_floats(data, options, hasty=False)  # only the haste was at fault
        return None


def solve(moments: "Moments | None", names: "list[str] | None", options: "Options") -> Fit:
    """Return the fit for these moments, or raise PrecisionError if they are too coarse for it."""
    if moments is None:
        raise NotEnoughDataError("there are no rows to fit; rows of zero weight do not count")
    _require_rows(moments.count, len(moments.whole), options)
    equations = Equations(moments, options)
    line = None
    if moments.noise:  # whichever solver is to run, sums made in floats must pass the check
        from .in_floats import trusted_line

        line = trusted_line(equations, options)

    if options.descends:
        from .descending import constant_columns, line_by_descent

        constant = constant_columns(equations)
        _require_columns(constant, equations, names, options)
        line, history, converged = line_by_descent(equations, options, constant)
        return Fit(moments, names, options, line, [], history, converged)

    if line is None:
        solution = solve_in_fixed(equations, options.solver)
        _require_columns(solution.dropped, equations, names, options)
        line = nearest_line(equations, solution)
        return Fit(moments, names, options, line, solution.dropped, [], True)
    return Fit(moments, names, options, line, [], [], True)


def _is_small(rows: "int | None", features: int) -> bool:
    return rows is not None and rows <= SMALL_ROWS and features <= SMALL_FEATURES


def _require_rows(rows: int, features: int, options: "Options") -> None:
    parameters = features * options.degree + options.fit_intercept
    if not rows:
        raise NotEnoughDataError("there are no rows to fit")
    if rows < parameters and not options.ridge:
        raise NotEnoughDataError(
            f"{rows} row(s) cannot determine {parameters} parameters; add rows, use fewer columns,"
            + " or set ridge above 0"
        )


def _require_columns(
    dropped: "list[int]", equations: Equations, names: "list[str] | None", options: "Options"
) -> None:
    if len(dropped) == equations.p:
        features = term_names(names, len(equations.moments.whole), 1)
        subject = features[0] if len(features) == 1 else "each of " + ", ".join(features)
        fault = "constant" if options.fit_intercept else "always zero"
        raise NotEnoughDataError(f"{subject} is {fault}, so there is no slope to fit")
