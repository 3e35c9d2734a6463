"""Intervals about a prediction.

The fitted mean at a row has variance σ²·h, where `leverage` gives h. A new y of weight w adds its
own σ²/w. So an interval is the prediction ± t·σ·√(h + 1/w), with no 1/w if it is for the mean.
"""

from __future__ import annotations

from math import isfinite, sqrt

from ..errors import InputError, OptionError, OutOfRangeError
from ..fitting.predict import Predictions
from ..runtime import INFINITY, hypot
from .covariance import usable_covariance
from .leverage import mean_errors_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..data.blocks import Block
    from ..fitting import Fit
    from ..observations import Observations

    Interval = tuple[float, float]


class Intervals:
    """A fit's intervals at one level: of the kind "prediction" for a new y, or "confidence"."""

    def __init__(self, fit: Fit, level: float, kind: str) -> None:
        if kind not in ("prediction", "confidence"):
            raise OptionError(f"kind is {kind!r}; it must be 'prediction' or 'confidence'")
        covariance = usable_covariance(fit, "intervals")
        self._fit = fit
        self._reach = covariance.critical(level) * covariance.sd  # t·σ
        self._mean_errors = mean_errors_of(fit)
        self.is_for_new_y = kind == "prediction"
        # Whether the new rows must come with weights. Otherwise any that they lack are 1.
        self.needs_weights = self.is_for_new_y and fit.moments.is_weighted()

    def of(self, observations: Observations) -> tuple[Predictions, list[Interval]]:
        """Return the predictions for the rows that have no gap, and their intervals."""
        predictions = Predictions()
        intervals = []
        for block in self._fit.design.encode(observations):
            intervals += self.add_block(block, predictions)
        predictions.gaps = observations.gaps
        return predictions, intervals

    def add_block(self, block: Block, predictions: Predictions) -> list[Interval]:
        """Add one block of encoded rows to the predictions, and return its intervals."""
        if self.needs_weights and block.weights is None:
            raise InputError(
                "this model was fitted with weights, so the spread of a new y depends on its own"
                + " weight. Give that as sample_weight, or ask for kind='confidence'"
            )
        doubtful_before = len(predictions.doubtful)
        self._fit.predictor().add_block(block, predictions)
        centres = predictions.values[-block.count :]
        weights = [] if block.weights is None else block.weights.cells
        intervals = self._about(centres, self._mean_errors.of_block(block), weights)
        doubtful = set(predictions.doubtful[doubtful_before:])
        if doubtful:
            for i, label in enumerate(block.labels):
                if label in doubtful:
                    intervals[i] = (-INFINITY, INFINITY)
        return intervals

    def of_plain_rows(self, X: object) -> list[Interval] | None:
        """Return the same intervals quickly for a list of rows of numbers, and otherwise None."""
        usual = self._mean_errors.usual
        if self.needs_weights or self._fit.robust or not usual.takes_plain_rows:
            return None
        centres = self._fit.predictor().predict_plain_rows(X)
        if not (centres and isinstance(X, list)):
            return None
        rows = X if isinstance(X[0], (list, tuple)) else list(zip(X))
        return self._about(centres, usual.of_plain_rows(rows), [])

    def _about(
        self, centres: list[float], errors: list[float], weights: Sequence[float]
    ) -> list[Interval]:
        """Return the intervals about these predictions, given each row's √h and any weights."""
        if self.is_for_new_y:
            own_sds = [sqrt(1 / weight) for weight in weights] if weights else [1.0] * len(errors)
            errors = list(map(hypot, errors, own_sds))
        reach = self._reach
        widest = reach * max([0.0] + errors)  # `max` passes over a nan unless it comes first
        if not isfinite(widest + max(max(centres), -min(centres))):
            raise OutOfRangeError("an interval is too large for a float; rescale the data")
        return [(y - reach * error, y + reach * error) for y, error in zip(centres, errors)]
