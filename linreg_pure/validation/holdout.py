"""Fitting to some of the rows, and scoring on the rest."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..design.tables import prepared
from ..metrics import r2_score, rmse
from ..model import LinearRegression
from .split import take, train_test_split


def hold_out(
    model: LinearRegression, data: Sequence[Any], test_size: float, seed: int | None
) -> dict[str, Any]:
    """Fit the model to the training rows, and return its figures on the test rows.

    `data` is X as a dict, y, the weights and the groups. With no seed, the last rows are the test.
    """
    rows = range(len(next(iter(data[0].values()))))
    shuffle = seed is not None
    train, test = train_test_split(rows, test_size=test_size, random_state=seed, shuffle=shuffle)
    model.fit(*(take(each, sorted(train)) for each in data))
    X, y, weights = (take(each, test) for each in data[:3])
    X, y, weights, _ = prepared(model.learned().design, X, y, weights, model.exact)
    scored = y, model.predict(X), weights
    return {"n_rows": len(y), "seed": seed, "r_squared": r2_score(*scored), "rmse": rmse(*scored)}
