"""`--test-size`: holding some rows back from the fit, and scoring on them."""

from __future__ import annotations

from typing import NamedTuple

from ..fitting import Fit
from ..metrics import r2_score, rmse
from ..observations.in_memory import MemoryObservations
from ..validation.split import train_test_split


class HeldBackScore(NamedTuple):
    """How well a fit predicts the rows that it never saw. With no seed, those were the last."""

    n_rows: int
    seed: int | None
    r_squared: float
    rmse: float

    def to_dict(self) -> dict[str, object]:
        """Return the figures by name."""
        return dict(zip(self._fields, self))


def split(
    observations: MemoryObservations, test_size: float, seed: int | None
) -> tuple[MemoryObservations, MemoryObservations]:
    """Return the rows to fit, in the order of the file, and the rows to hold back."""
    places = range(observations.row_count)
    shuffle = seed is not None
    train, test = train_test_split(places, test_size=test_size, random_state=seed, shuffle=shuffle)
    return observations.take(sorted(train)), observations.take(test)


def score(fit: Fit, held_back: MemoryObservations, seed: int | None) -> HeldBackScore:
    """Return the fit's figures on the rows that were held back."""
    predictions = fit.predictor().predict(held_back)
    predictions.require_rows("test on")
    actual = predictions.actual
    weights = predictions.weights or None
    return HeldBackScore(
        len(actual),
        seed,
        r2_score(actual, predictions.values, weights),
        rmse(actual, predictions.values, weights),
    )
