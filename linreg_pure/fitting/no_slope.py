"""Saying why a model has no column left to fit."""

from ..arithmetic.ratio import Ratio
from ..errors import NotEnoughDataError
from ..runtime import EPSILON
from .sums import DATA_ROUNDING, ROUNDING_SHIFT, total_squares

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Fit


def no_slope(fit: "Fit") -> NotEnoughDataError:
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
