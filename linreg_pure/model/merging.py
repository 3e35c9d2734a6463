"""Joining two models as if one had seen the rows of both."""

from ..errors import InputError, OptionError
from ..fitting import Fit
from ..fitting.options import NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fitting.options import Options


def merged(fits: "list[Fit]", options: "list[Options]") -> "Fit | None":
    """Return the sum of up to two fits, if they and their models' `options` are all alike."""
    for name in NAMES:
        for found in options + [fit.options for fit in fits]:
            a, b = getattr(options[0], name), getattr(found, name)
            if a != b:
                raise OptionError(f"cannot merge a model of {name}={a!r} with one of {b!r}")
    if len(fits) < 2:
        return fits[0] if fits else None
    a, b = [fit.design.names or fit.design.width for fit in fits]
    if a != b:
        raise InputError(f"cannot merge a model of the columns {a} with one of {b}")
    return Fit(fits[0].design, fits[0].moments + fits[1].moments, options[0])
