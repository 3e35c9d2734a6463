"""One fit for each level of a column. This needs full Python."""

from __future__ import annotations

from ..data.sequences import require_length, require_paired
from ..errors import InputError
from ..fitting.options import checked_options
from ..model import LinearRegression, warn_of
from ..observations.groups import plain_column
from ..observations.in_memory import MemoryObservations
from .results import GroupFits
from .sorter import Sorter


def fit_by(
    model: LinearRegression,
    X: object,
    y: object = None,
    sample_weight: object = None,
    *,
    by: object,
    groups: object = None,
) -> GroupFits:
    """Fit a copy of the model to each level of `by`, which is a column or a column's name.

    >>> fits = fit_by(LinearRegression(), [1, 2, 1, 2], [1, 3, 5, 4], by=["a", "a", "b", "b"])
    >>> fits["a"].coef_, fits["b"].coef_
    ([2.0], [-1.0])
    """
    if not isinstance(model, LinearRegression):
        raise InputError(f"fit_by needs a LinearRegression, not {model!r:.60}")
    options = checked_options(model.get_params())
    observations = MemoryObservations(X, y, sample_weight, groups, exact=options.exact)
    if isinstance(by, str):
        observations.require_names()
        features = [name for name in observations.names or [] if name != by]
        observations = observations.with_features(features)
        sorter = Sorter(observations, options, by)
        categorical = observations.categorical(by) if by in observations.all_names else None
    else:
        require_paired([("X", X), ("y", y), ("by", by)])
        levels = plain_column(by, "by")
        require_length(levels, "by", observations.row_count, "X")
        sorter = Sorter(observations, options, levels)
        categorical = None
    groups_found = sorter.groups([] if categorical is None else categorical.levels)
    warn_of(observations.gap_notes())
    return GroupFits(by if isinstance(by, str) else "group", groups_found)
