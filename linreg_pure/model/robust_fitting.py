"""A fit with `cov_type`, which reads the rows a second time. This needs full Python."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from typing import Any

from ..data.cells import as_list, native, require_length, require_paired
from ..data.samples import Source
from ..data.typed import plain_kind, without_gaps
from ..design.evaluation import named
from ..design.formula import Formula
from ..design.tables import table_rows
from ..errors import DataWarning, InputError, OptionError
from ..fitting import Fit
from ..fitting.options import Options
from ..inference.sandwich import sandwich


def fit_robustly(
    fit_once: Callable[[Any, Any, Any, Options], Fit],
    X: Any,
    y: Any,
    weights: Any,
    groups: Any,
    options: Options,
) -> Fit:
    """Return the solved fit, with its robust covariance."""
    has_groups = groups is not None or isinstance(X, Source) and X.groups is not None
    if has_groups != (options.cov_type == "cluster"):
        raise OptionError("groups (--groups) and cov_type='cluster' (--cov-type) go together")
    require_paired([("X", X), ("y", y), ("groups", groups)])
    X, y, weights = (list(each) if isinstance(each, Iterator) else each for each in (X, y, weights))
    if isinstance(groups, str):
        X, groups = _take_out(X, groups, options)
    elif groups is not None:
        cells = native(groups, "groups")
        cells = cells if isinstance(cells, list) else as_list(cells, "groups")
        groups, gaps = (cells, []) if plain_kind(cells) else without_gaps(cells)
        if gaps:
            raise InputError(f"groups, row {gaps[0]} is a gap; every row needs a group")
        require_length(groups, _count(X), "groups", "X")
    once = fit_once(X, y, weights, options)
    fit = Fit(once.design, once.moments, once.options)  # whose covariance is yet to be derived
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DataWarning)  # the first pass has given them
        fit.solved, fit.robust = once.solved, sandwich(once, X, y, weights, groups)
    return fit


def _take_out(X: Any, name: str, options: Options) -> tuple[Any, Any]:
    """Return X less the column of groups, unless the formula names it too; and that column."""
    rows, table = table_rows(X, [name], False), named(X)
    if rows.gaps:
        raise InputError(f"row {rows.gaps[0]} has a gap in place of its group, {name}")
    is_term = options.formula and name in Formula(options.formula, table.names).mentioned
    return X if is_term else table.without(name), rows.columns[name]


def _count(X: Any) -> int:
    X = native(X, "X")
    return named(X, []).rows if hasattr(X, "keys") else len(X)
