"""Cross-validation at about the cost of one fit: each fold is summed once.

The training moments are the sum of the other folds', and a fold's errors follow from its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate
from typing import Any

from ..data.cells import plain_number, require_paired
from ..data.samples import Samples
from ..design import Design
from ..design.formula import Formula
from ..design.tables import Table, without_weights
from ..errors import DataWarning, InputError, NotEnoughDataError, OptionError, PrecisionError
from ..fitting import Fit
from ..fitting.formulas import FormulaRows
from ..fitting.options import Options
from ..fitting.precision import SMALL_ROWS
from ..fitting.sums import residual_squares, total_squares, total_weight
from ..inference.layout import Printable, figure
from ..inference.measures import r_squared
from ..model import LinearRegression
from ..model.merging import added
from ..moments.exact import exact_moments
from ..moments.floats import float_moments
from ..moments.selection import selected
from ..runtime import NAN, warn
from .split import indexable, permutation, take


class CrossValidation(Printable):
    """The RMSE and the R² of each fold, as predicted from the others."""

    FIELDS = "rmse r_squared notes"

    def __init__(self, scores: list[tuple[float, float]], notes: list[str]) -> None:
        self.rmse, self.r_squared = [a for a, _ in scores], [b for _, b in scores]
        self.notes = notes

    def layout(self) -> tuple[list[list[str]], list[str]]:
        """Return a row for each fold, and one for their means."""
        table, scores = [["fold", "RMSE", "R-squared"]], (self.rmse, self.r_squared)
        table += [[str(k), *map(figure, pair)] for k, pair in enumerate(zip(*scores), 1)]
        table.append(["mean", *(figure(sum(each) / len(each)) for each in scores)])
        return table, self.notes


def cross_validate(
    model: LinearRegression,
    X: Any,
    y: Any = None,
    sample_weight: Any = None,
    *,
    folds: int = 5,
    shuffle: bool = False,
    random_state: int | None = None,
) -> CrossValidation:
    """Score the model's options on scikit-learn's `KFold` folds. The model itself is not changed.

    >>> cross_validate(LinearRegression(), [1, 2, 3, 4], [1, 2, 4, 6], folds=2).rmse
    [0.7071067811865476, 1.5811388300841898]
    """
    if not isinstance(model, LinearRegression):
        raise InputError(f"cross_validate needs a LinearRegression, not {model!r:.60}")
    if random_state is not None and not shuffle:
        raise OptionError("random_state has no effect unless shuffle=True")
    options = Options({**model.get_params(), "cov_type": None, "max_lags": None})
    is_fitted = hasattr(model, "n_samples_")
    if sample_weight is None and is_fitted:
        sample_weight = model.learned().design.weights  # a column or an expression, if it had one
    require_paired([("X", X), ("y", y), ("sample_weight", sample_weight)])
    given = [v if v is None or isinstance(v, str) else indexable(v) for v in (X, y, sample_weight)]
    clustered = model.feature_names_in_ if is_fitted and model.cov_type == "cluster" else None
    rows, design = _usable_rows(given, options, clustered)
    parts = [
        [v if isinstance(v, str) else take(v, [rows[i] for i in fold]) for v in given]
        for fold in _folds(len(rows), folds, shuffle, random_state)
    ]
    try:
        if not options.exact and len(rows) > SMALL_ROWS * len(parts):
            with suppress(PrecisionError):
                return _scored([_summed(part, design, options, True) for part in parts], options)
        return _scored([_summed(part, design, options, False) for part in parts], options)
    except InputError:
        LinearRegression(**options.to_dict()).fit(*given)  # which names a bad cell by its own row
        raise


def _usable_rows(
    given: list[Any], options: Options, clustered: list[str] | None
) -> tuple[Sequence[int], Design | None]:
    """Return the rows to divide into folds, and the design if there is no formula.

    `clustered` are the features of a fit with groups, whose column must not join them here.
    """
    if options.formula:
        X, y, weights = given
        table = Table(dict(X) if isinstance(X, dict) else X, y, weights, options.exact)
        formula = Formula(options.formula, table.names, table.all_names.count)
        if clustered and formula.has_dot and (extra := set(formula.columns) - set(clustered)):
            raise InputError(
                f"the formula's . would take in {sorted(extra)}, which the fit did not use;"
                " subtract it, or name the terms"
            )
        return table.complete(formula)[3], None
    if isinstance(given[2], str):
        given[0], given[2] = without_weights(given[0], given[2], options.exact)
    data = Samples(given[0], given[1], given[2])
    options.check_width(data.width)
    return range(data.features.rows), Design(data.names, data.width, options.degree)


def _folds(n: int, folds: int, shuffle: bool, random_state: int | None) -> list[Sequence[int]]:
    k = plain_number(folds)
    if not isinstance(k, int) or k < 2:
        raise OptionError(f"folds is {folds!r}; it must be a whole number, 2 or more")
    if k > n:
        raise NotEnoughDataError(f"{n} row(s) cannot be divided into {k} folds")
    order = permutation(n, random_state) if shuffle else range(n)
    ends = list(accumulate([n // k + (i < n % k) for i in range(k)], initial=0))
    return [sorted(order[start:end]) for start, end in zip(ends, ends[1:])]


def _summed(part: list[Any], design: Design | None, options: Options, in_floats: bool) -> Fit:
    X, y, weights = part
    if design is None:
        fit = FormulaRows(X, y, weights, options).summed(float_moments if in_floats else None)
    else:
        blocks = Samples(X, y, weights, design.names, options.exact).blocks()
        in_floats = in_floats and design.is_linear
        moments = float_moments(blocks) if in_floats else exact_moments(blocks, design)
        fit = Fit(design, moments, options) if moments else None
    if fit:
        return fit
    raise PrecisionError if in_floats else NotEnoughDataError("a fold has only rows of zero weight")


def _scored(fits: list[Fit], options: Options) -> CrossValidation:
    join = partial(added, options=options)
    before, after = list(accumulate(fits[:-1], join)), list(accumulate(fits[:0:-1], join))[::-1]
    trains = [after[0], *map(join, before, after[1:]), before[-1]]
    scores, notes = [], []
    for k, (fold, train) in enumerate(zip(fits, trains)):
        unseen = _unseen(fold.design, train.design)
        if unseen:
            notes.append(f"Fold {k + 1} has no score, since only it has {unseen}")
        scores.append((NAN, NAN) if unseen else _score(train, fold))
    for note in notes:
        warn(DataWarning(note))
    return CrossValidation(scores, notes)


def _unseen(fold: Any, train: Any) -> str:
    names = train.column_names()
    return ", ".join([name for name in fold.column_names() if name not in names][:5])


def _score(train: Fit, fold: Any) -> tuple[float, float]:
    design: Any = train.design
    line = train.outcome().line
    if design.formula:  # its levels may be fewer than the training rows'
        fold = Fit(design, selected(design, *fold.design.sums), train.options)
    rss, tss = residual_squares(fold.moments, line), total_squares(fold, -1, True)
    noise = fold.moments.noise
    if noise and any(squares * fold.moments.over() * 10**6 <= noise[-1] for squares in (rss, tss)):
        raise PrecisionError  # that leaves fewer than 10 digits
    return (rss / total_weight(fold)).sqrt(), r_squared(rss, tss)
