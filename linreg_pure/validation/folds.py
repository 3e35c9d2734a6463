"""Cross-validation at about the cost of one fit: each fold is summed once.

The training sums are those of the other folds added up, and a fold's errors follow from its own.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate

from ..arithmetic import Ratio
from ..data.cells import plain_number
from ..design import Plan
from ..errors import InputError, NotEnoughDataError, OptionError, PrecisionError
from ..fitting import Fit
from ..fitting.options import Options
from ..fitting.pipeline import SMALL_ROWS, plan_for, summed
from ..inference.scales import Inverse
from ..inference.summary import r_squared
from ..model import LinearRegression, warn_of
from ..moments import Y
from ..observations.in_memory import MemoryObservations
from ..runtime import NAN
from ..text_table import Printable, figure
from .scoring import Score, original_units, score_rows
from .split import permutation

# `Moments.noise` bounds the rounding of sums made in floats: a sum of squares of y is off by about
# 1e-16 of y's noise. So one that is this many times smaller than that noise keeps under 10 digits.
NOISE_RATIO = 10**6


class CrossValidation(Printable):
    """The RMSE and the R² of each fold, as predicted from the others."""

    FIELDS = "rmse r_squared notes original_rmse"
    _original_name = ""  # of y, if the left side is its log or its root

    def __init__(self, inverse: Inverse | None) -> None:
        self.rmse: list[float] = []
        self.r_squared: list[float] = []
        self.notes: list[str] = []
        self.original_rmse: list[float] | None = None if inverse is None else []
        if inverse is not None:
            self._original_name = inverse.name

    def add(self, score: Score) -> None:
        """Take in the next fold's figures."""
        self.rmse.append(score.rmse)
        self.r_squared.append(score.r_squared)
        if self.original_rmse is not None and score.original_rmse is not None:
            self.original_rmse.append(score.original_rmse)

    def table(self) -> list[list[str]]:
        columns = {"RMSE": self.rmse, "R-squared": self.r_squared}
        if self._original_name:
            columns[f"RMSE of {self._original_name}"] = self.original_rmse or []
        table = [["fold", *columns]]
        for number, figures in enumerate(zip(*columns.values()), 1):
            table.append([str(number), *map(figure, figures)])
        table.append(["mean", *[figure(_mean_of_known(values)) for values in columns.values()]])
        return table

    def footer(self) -> list[str]:
        return self.notes


def _mean_of_known(values: list[float]) -> float:
    known = [value for value in values if not math.isnan(value)]
    return sum(known) / len(known) if known else NAN


def cross_validate(
    model: LinearRegression,
    X: object,
    y: object = None,
    sample_weight: object = None,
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
    observations = _observe(model, X, y, sample_weight, options.exact)
    try:
        result, dropped_notes = score_folds(observations, options, folds, shuffle, random_state)
    except NotEnoughDataError:  # for which the rows left out may be to blame
        warn_of(observations.gap_notes())
        raise
    warn_of(observations.gap_notes() + dropped_notes + result.notes)
    return result


def _observe(
    model: LinearRegression, X: object, y: object, weights: object, exact: bool
) -> MemoryObservations:
    """Return the rows. A fitted model keeps its named weights, and a clustered one its features."""
    if not model.__sklearn_is_fitted__():
        return MemoryObservations(X, y, weights, exact=exact)
    fit = model.learned()
    observations = MemoryObservations(
        X, y, weights, exact=exact, usual_weights=fit.design.weights_name
    )
    # The model does not know the name of its column of groups, only that it was no feature.
    if fit.options.cov_type == "cluster" and fit.design.names is not None and observations.names:
        return observations.with_features(fit.design.names)
    return observations


def score_folds(
    observations: MemoryObservations, options: Options, count: int, shuffle: bool, seed: int | None
) -> tuple[CrossValidation, list[str]]:
    """Return the scores of so many folds, and sentences that name any terms that a fit dropped."""
    plan = plan_for(observations, options)
    complete = plan.rows_for_folds(observations)
    folds = [
        complete.take(places) for places in _share_out(complete.row_count, count, shuffle, seed)
    ]
    if not options.exact and complete.row_count > SMALL_ROWS * len(folds):
        try:
            return _scored(plan, folds, options, in_floats=True)
        except PrecisionError:
            pass
    return _scored(plan, folds, options, in_floats=False)


def _share_out(rows: int, folds: object, shuffle: bool, seed: int | None) -> list[Sequence[int]]:
    """Return the rows of each fold, in rising order. The first folds take the spare rows."""
    count = plain_number(folds)
    if not isinstance(count, int) or count < 2:
        raise OptionError(f"folds is {folds!r}; it must be a whole number, 2 or more")
    if count > rows:
        raise NotEnoughDataError(f"{rows} row(s) cannot be divided into {count} folds")
    size, spare = divmod(rows, count)
    sizes = [size + 1] * spare + [size] * (count - spare)
    ends = list(accumulate(sizes, initial=0))
    if not shuffle:
        return [range(start, end) for start, end in zip(ends, ends[1:])]
    order = permutation(rows, seed)
    return [sorted(order[start:end]) for start, end in zip(ends, ends[1:])]


def _summed(plan: Plan, fold: MemoryObservations, options: Options, in_floats: bool) -> Fit:
    fit = summed(plan, fold, options, in_floats)
    if fit is None:
        raise NotEnoughDataError("a fold has only rows of zero weight")
    return fit


def _scored(
    plan: Plan, folds: list[MemoryObservations], options: Options, in_floats: bool
) -> tuple[CrossValidation, list[str]]:
    fits = [_summed(plan, fold, options, in_floats) for fold in folds]
    inverse = original_units(fits[0])
    result = CrossValidation(inverse)
    dropped_notes = []
    for number, (rows, fold, others) in enumerate(zip(folds, fits, _all_but_each(fits)), 1):
        has_own_levels = set(fold.design.feature_names()) - set(others.design.feature_names())
        has_offsets = fold.design.offset is not None or fold.design.absorbed
        if has_own_levels or has_offsets or inverse is not None:
            result.add(score_rows(others, rows))  # since the fold's sums cannot give these
            result.notes += rows.unknown_notes(f"In fold {number}, did not score")
        else:
            result.add(_score(others, fold))
        dropped_notes += others.dropped_notes()
    return result, list(dict.fromkeys(dropped_notes))


def _all_but_each(folds: list[Fit]) -> list[Fit]:
    """Return, for each fold, the fit of all the others: those before it, and those after it."""
    before = list(accumulate(folds[:-1], Fit.merged))  # before[k] has folds 0 to k
    after = list(accumulate(reversed(folds[1:]), Fit.merged))[::-1]  # after[k] has those after k
    return [after[0], *map(Fit.merged, before, after[1:]), before[-1]]


def _score(training: Fit, fold: Fit) -> Score:
    """Return the RMSE and the R² of the training rows' line on a fold."""
    moments = training.design.moments_of(fold.sums)  # since the fold may have fewer levels
    rss = training.outcome().line.residual_squares(moments)
    tss = moments.centred_squares(Y)
    if moments.noise is not None:
        least = Ratio(moments.noise[Y], moments.denominator * NOISE_RATIO)
        if rss <= least or tss <= least:
            raise PrecisionError("these squares are too small beside their rounding in floats")
    return Score(moments.count, r_squared(rss, tss), (rss / moments.weight).sqrt(), None)
