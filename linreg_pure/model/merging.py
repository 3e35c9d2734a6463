"""Joining two models as if one had seen the rows of both."""

from __future__ import annotations

from ..design import Design
from ..errors import InputError, OptionError
from ..fitting import Fit
from ..fitting.cov_types import refuse_robust
from ..fitting.options import NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fitting.options import Options


def require_addable(options: Options, earlier: Options) -> None:
    """Refuse to add rows to sums that were made for other terms."""
    for each in (options, earlier):
        refuse_robust(each, "partial_fit")
    for name in ("degree", "formula"):
        if options.to_dict()[name] != earlier.to_dict()[name]:
            raise OptionError(f"earlier rows were summed at {name} {getattr(earlier, name)}")


def merged(fits: list[Fit], options: list[Options]) -> Fit | None:
    """Return the sum of up to two fits, if they and their models' `options` are all alike."""
    refuse_robust(options[0], "merge")
    for name in NAMES:
        for found in options + [fit.options for fit in fits]:
            a, b = options[0].to_dict()[name], found.to_dict()[name]
            if a != b:
                raise OptionError(f"cannot merge a model of {name}={a!r} with one of {b!r}")
    if len(fits) < 2:
        return fits[0] if fits else None
    return added(fits[0], fits[1], options[0])


def added(first: Fit, second: Fit, options: Options) -> Fit:
    """Return the fit for the rows of both."""
    if options.formula:
        from ..fitting.formulas import joined

        return joined(first.design, second.design, options)
    a, b = [fit.design.names or fit.design.width for fit in (first, second)]
    if a != b:
        raise InputError(f"cannot merge a model of the columns {a} with one of {b}")
    design = first.design
    if design.weights != second.design.weights:  # so a new row's are not known
        design = Design(design.names, design.width, options.degree, design.ordered)
    return Fit(design, first.moments + second.moments, options)
