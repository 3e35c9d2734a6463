"""Fitting to some of the rows, and scoring on the rest."""

from __future__ import annotations

from typing import Any

from ..metrics import r2_score, rmse
from ..model import LinearRegression
from .split import train_test_split


def hold_out(
    model: LinearRegression, X: Any, y: Any, weights: Any, test_size: float, seed: int
) -> dict[str, Any]:
    """Fit the model to the training rows, and return its figures on the test rows."""
    arrays = [X, y, weights] if weights else [X, y]
    parts = train_test_split(*arrays, test_size=test_size, random_state=seed)
    model.fit(*parts[0::2])
    X_test, y_test, *weights_test = parts[1::2]
    scored = y_test, model.predict(X_test), *weights_test
    return {
        "n_rows": len(y_test),
        "seed": seed,
        "r_squared": r2_score(*scored),
        "rmse": rmse(*scored),
    }
