"""From rows to a solved `Fit`. Every decision about precision is made here.

Sums are made in floats first. If their rounding could show in the answer, the rows are read
again in integers, and the answer is then the true one, correctly rounded.
"""

from __future__ import annotations

from ..errors import NotEnoughDataError, PrecisionError
from ..moments.exact import exact_moments
from ..runtime import FULL_PYTHON
from . import Fit, Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..data.samples import Source
    from ..design import Design
    from .float_check import Checked
    from .one_term import OneTerm
    from .options import Options
    from .refinement import Refined

    # Each has `dropped`, `line()`, `residual_squares()`, `inverse()` and `diagonal()`.
    Minimum = Checked | OneTerm | Refined

# A fit this small is as quick in integers as in floats, so it is always exact. People check small
# fits by hand, and expect y = 2x + 1 to give 2.0 and 1.0.
SMALL_ROWS, SMALL_FEATURES = 64, 8


def fit_source(data: Source, design: Design, options: Options) -> Fit:
    """Return the solved fit of plain columns."""
    if data.rows is not None:
        _require_rows(data.rows, design, options)

    def summed(kernel: Any = None) -> Fit | None:
        moments = kernel(data.blocks()) if kernel else exact_moments(data.blocks(), design)
        return Fit(design, moments, options) if moments else None

    # Powers are never rounded.
    in_floats = design.is_linear and data.rereadable and not _is_small(data.rows, data.width)
    return fit_rows(summed, options, in_floats)


def fit_rows(summed: Callable[..., Fit | None], options: Options, in_floats: bool) -> Fit:
    """Have the rows summed, again if floats turn out not to be enough, and solve."""
    if in_floats and FULL_PYTHON and not options.exact:  # a board's floats are too short to try
        from ..moments.floats import float_moments

        fit = summed(float_moments)
        if fit and fit.design.terms and not _is_small(fit.moments.count, len(fit.design.terms)):
            try:
                return _solved(fit)
            except PrecisionError:
                pass
    fit = summed()
    if fit is None:
        raise NotEnoughDataError("there are no rows to fit; rows of zero weight do not count")
    return _solved(fit)


def _solved(fit: Fit) -> Fit:
    fit.outcome()
    return fit


def minimum(fit: Fit) -> Minimum:
    """Solve the normal equations, in the arithmetic that their sums call for."""
    if fit.moments.noise:
        from .float_check import Checked

        return Checked(fit)
    if len(fit.design.terms) == 1:
        from .one_term import OneTerm

        return OneTerm(fit)
    from .refinement import Refined

    return Refined(fit)


def solve(fit: Fit) -> Outcome:
    """Run the fit's solver, or raise PrecisionError if its sums are too coarse for the answer."""
    design: Any = fit.design
    if design.formula:
        from ..design.levels import require_sound_levels

        rows = fit.moments.count
        require_sound_levels(design, rows, rows > len(design.terms) or bool(fit.options.ridge))
        fit.options.check_width(len(design.terms))
    _require_rows(fit.moments.count, design, fit.options)
    # Whichever solver is to run, sums made in floats must pass the check.
    least: Any = fit.derived(minimum) if fit.moments.noise else None
    if least and (fit.options.exact or not least.keeps_promises()):
        from .refusals import too_coarse

        raise too_coarse()
    if fit.options.descends and design.terms:
        from .convergence import constant_columns, converge
        from .standardising import Standardised

        equations = Standardised(fit)
        constant = constant_columns(equations)
        _require_columns(constant, fit)
        return converge(fit, equations, constant)

    least = fit.derived(minimum)
    _require_columns(least.dropped, fit)
    return Outcome(least.line(), least.dropped)


def _is_small(rows: int | None, features: int) -> bool:
    return rows is not None and rows <= SMALL_ROWS and features <= SMALL_FEATURES


def _require_rows(rows: int, design: Design, options: Options) -> None:
    parameters = len(design.terms) + options.fit_intercept
    if not rows or rows < parameters and not options.ridge:
        from .refusals import too_few_rows

        raise too_few_rows(rows, parameters)


def _require_columns(dropped: list[int], fit: Fit) -> None:
    if dropped and len(dropped) == len(fit.design.terms):
        from .refusals import no_slope

        raise no_slope(fit)
