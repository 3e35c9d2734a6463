"""Saying why a model cannot be fitted. It is loaded only then, which spares a board's heap."""

from __future__ import annotations

from ..arithmetic.ratio import Ratio
from ..design import MAX_TERMS
from ..errors import NotEnoughDataError, OptionError, PrecisionError
from ..runtime import EPSILON
from .sums import DATA_ROUNDING, ROUNDING_SHIFT, total_squares

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Fit
    from .options import Options


def too_wide(options: Options, features: int) -> OptionError:
    """Return the error for more columns than the solver or the limit allows."""
    if options.solver == "closed_form":
        return OptionError(
            f"closed_form fits one feature at degree 1, not {features} at degree {options.degree};"
            + " use the normal_equation solver"
        )
    advice = "" if options.formula else "If X has one row per feature, transpose it. "
    return OptionError(
        f"the model would have {features * options.degree} columns, and the limit is {MAX_TERMS}."
        + f" {advice}If it is truly so wide, use numpy"
    )


def too_few_rows(rows: int, parameters: int) -> NotEnoughDataError:
    """Return the error for fewer rows than parameters."""
    if not rows:
        return NotEnoughDataError("there are no rows to fit")
    return NotEnoughDataError(
        f"{rows} row(s) cannot determine {parameters} parameters; add rows, use fewer columns,"
        + " or set ridge above 0"
    )


def too_coarse() -> PrecisionError:
    """Return the error for sums that fail the check, when their rows are gone."""
    return PrecisionError(
        "some of these rows were summed in floats by fit(), and those sums are too coarse"
        + " for this result. Fit those rows again with exact=True, or with partial_fit"
    )


def no_slope(fit: Fit) -> NotEnoughDataError:
    """Return the error, telling a constant column from one that varies in its last few bits."""
    for j, name in enumerate(fit.design.term_names()):
        last_bit = Ratio(fit.moments.sums[j + 1][j + 1], fit.moments.over() << ROUNDING_SHIFT)
        if not total_squares(fit, j + 1) <= last_bit:
            return NotEnoughDataError(
                f"{name} varies too little for its size: floats are trusted to"
                + f" {DATA_ROUNDING * EPSILON:.0e} of their value. Measure it from a nearer"
                + " starting point, or give it as ints in a smaller unit"
            )
    features = fit.design.term_names() if fit.design.formula else fit.design.column_names()
    subject = features[0] if len(features) == 1 else "each of " + ", ".join(features)
    fault = "constant" if fit.options.fit_intercept else "always zero"
    return NotEnoughDataError(f"{subject} is {fault}, so there is no slope to fit")
