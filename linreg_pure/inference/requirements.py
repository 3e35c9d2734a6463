"""Refusing inference on a fit to which the usual formulas do not apply."""

from __future__ import annotations

from ..errors import NotEnoughDataError, OptionError
from .covariance import Covariance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fitting import Fit


def usable(fit: Fit, wanted: str) -> Covariance:
    """Return the fit's covariance, or say why it has none of what is wanted."""
    c = fit.derived(Covariance)
    if c.obstacle:
        error = NotEnoughDataError if c.df_resid <= 0 else OptionError
        raise error(f"this fit has no {wanted}: {c.obstacle}")
    return c
