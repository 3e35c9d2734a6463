"""Scoring a fit on rows that it never saw, one by one."""

from __future__ import annotations

from typing import NamedTuple

from ..fitting import Fit
from ..inference.scales import Inverse, inverse_of
from ..metrics import r2_score, rmse
from ..observations.in_memory import MemoryObservations
from ..runtime import NAN


class Score(NamedTuple):
    """The figures for the rows that could be predicted. With no such row they are nan."""

    n_rows: int
    r_squared: float
    rmse: float
    original_rmse: float | None  # in the units of y, if the left side is its log or its root


def original_units(fit: Fit) -> Inverse | None:
    """Return the way back to the units of y, if the fit's left side is its log or its root."""
    inverse = inverse_of(fit)
    return inverse if inverse is not None and inverse.is_curved() else None


def score_rows(fit: Fit, rows: MemoryObservations) -> Score:
    """Score the rows. They keep account of any that have a level which the fit never saw."""
    rows.skips_unknown = True
    predictions = fit.predictor().predict(rows)
    inverse = original_units(fit)
    if rows.unknown and not predictions.labels:
        return Score(0, NAN, NAN, None if inverse is None else NAN)
    predictions.require_rows("test on")
    actual = predictions.actual
    predicted = predictions.values
    weights = predictions.weights or None
    original = None
    if inverse is not None:
        original = rmse(inverse.undo(actual), inverse.undo(predicted), weights)
    r_squared = r2_score(actual, predicted, weights)
    return Score(len(actual), r_squared, rmse(actual, predicted, weights), original)
