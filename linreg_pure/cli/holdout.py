"""`--test-size`: holding some rows back from the fit, and scoring on them."""

from __future__ import annotations

from typing import NamedTuple

from ..fitting import Fit
from ..observations.in_memory import MemoryObservations
from ..validation.scoring import original_units, score_rows
from ..validation.split import train_test_split


class HeldBackScore(NamedTuple):
    """How well a fit predicts the rows that it never saw. With no seed, those were the last."""

    n_rows: int
    seed: int | None
    r_squared: float
    rmse: float
    original_name: str | None  # that of y, if the left side is its log or its root
    original_rmse: float | None
    notes: list[str]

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
    return observations.take(sorted(train)), observations.take(sorted(test))


def score(fit: Fit, held_back: MemoryObservations, seed: int | None) -> HeldBackScore:
    """Return the fit's figures on the rows that were held back."""
    n_rows, r_squared, rmse, original_rmse = score_rows(fit, held_back)
    notes = held_back.unknown_notes("Did not score")
    inverse = original_units(fit)
    name = None if inverse is None else inverse.name
    return HeldBackScore(n_rows, seed, r_squared, rmse, name, original_rmse, notes)
