"""Fitting to some of the rows, and scoring on the rest."""

from __future__ import annotations

from typing import Any

from ..design.tables import prepared
from ..metrics import r2_score, rmse
from ..model import LinearRegression
from .split import take, train_test_split


def hold_out(
    model: LinearRegression, X: Any, y: Any, weights: Any, test_size: float, seed: int
) -> dict[str, Any]:
    """Fit the model to the training rows, and return its figures on the test rows."""
    rows = range(len(next(iter(X.values()))))
    train, test = train_test_split(rows, test_size=test_size, random_state=seed)
    model.fit(*(take(each, train) for each in (X, y, weights)))
    X, y, weights, _ = prepared(
        model.learned().design, *(take(each, test) for each in (X, y, weights)), model.exact
    )  # type: ignore[call-arg]
    scored = y, model.predict(X), weights
    return {"n_rows": len(y), "seed": seed, "r_squared": r2_score(*scored), "rmse": rmse(*scored)}
