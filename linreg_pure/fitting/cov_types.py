"""The options for robust standard errors, checked."""

from __future__ import annotations

from ..data.cells import plain_number
from ..errors import OptionError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .options import Options

COV_TYPES = ("HC0", "HC1", "HC2", "HC3", "cluster", "HAC")


def checked_lags(options: Options) -> int | None:
    """Return `max_lags` as an int, if it and `cov_type` make sense."""
    lags = plain_number(options.max_lags)
    if options.max_lags is not None and options.cov_type != "HAC":
        raise OptionError("max_lags is for cov_type='HAC'")
    if options.cov_type not in COV_TYPES:
        known = ", ".join(COV_TYPES)
        raise OptionError(f"cov_type is {options.cov_type!r}; it must be one of {known}")
    if options.max_lags is not None and (lags is None or lags < 0 or lags % 1):
        raise OptionError(f"max_lags is {options.max_lags!r}; it must be a whole number, 0 or more")
    if options.ridge:
        raise OptionError("a ridge fit has no standard errors, so it takes no cov_type")
    return None if lags is None else int(lags)


def refuse_robust(options: Options, action: str) -> None:
    """Refuse what has only the sums to work from, and so cannot honour `cov_type`."""
    if options.cov_type:
        raise OptionError(
            f"{action} works from sums alone, and cov_type={options.cov_type!r} needs the rows;"
            + " use a model with no cov_type"
        )
