"""Pictures of a fit. Each is a `Figure`, which prints as text and shows as SVG in a notebook."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import compress
from typing import Any

from .. import textbook
from ..data.cells import is_finite, is_row, native, require_paired
from ..data.features import Features
from ..data.samples import one_column, read_column, read_weights
from ..data.typed import NUMBER
from ..design.tables import prepared, weights_in
from ..errors import DataWarning, InputError, LinregError
from ..fitting.sums import is_weighted
from ..inference.covariance import Covariance
from ..matrix.core import identity
from ..model import LinearRegression
from ..runtime import EPSILON
from .figure import Figure
from .learning import cost, descent

__all__ = ["Figure", "cost", "descent", "fit", "influence", "qq", "residuals"]

# A curve is drawn as this many straight pieces.
PIECES = 120


def fit(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    level: float = 0.95,
    kind: str = "confidence",
    target: str | None = None,
) -> Figure:
    """Plot the data with the fitted line and its band; with several features, predicted on actual.

    `target` names y, if y has no `name` of its own. The model may be a θ from `textbook`.
    """
    model = _as_model(model, X)
    learned, (X, actual, name, _) = model.learned(), _outcomes(model, X, y, target)
    x, x_name = _only_feature(learned.design, X)
    if x is not None:
        with suppress(InputError):  # a formula may be undefined between the points, as 1/x is
            return _curve(model, x, actual, (x_name, name), level, kind)
    ends = [min(actual), max(actual)]
    labels = f"actual {name}", f"predicted {name}"
    return Figure("Predicted against actual", *labels, (actual, model.predict(X)), (ends, ends))


def _curve(
    model: LinearRegression,
    x: list[float],
    y: Sequence[float],
    names: tuple[str, str],
    level: float,
    kind: str,
) -> Figure:
    learned = model.learned()
    low, high = min(x), max(x)
    grid = [low + (high - low) * k / PIECES for k in range(PIECES + 1)]
    if max(-low, high) * EPSILON > 1 and isinstance(high - low, int):  # too long to be floats
        grid = [low + (high - low) * k // PIECES for k in range(PIECES + 1)]
    title, band = "Data and fit", []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DataWarning)  # a dropped power leaves the curve in doubt
        rows = {names[0]: grid} if learned.design.names else grid
        curve = model.predict(rows)
        needs_weights = kind == "prediction" and is_weighted(learned)
        if not (needs_weights or learned.derived(Covariance).obstacle):
            band = model.predict_interval(rows, level, kind)
    band = band if all(high < math.inf for _, high in band) else []
    if band:
        title += f", with its {100 * level:g}% {kind} band"
    return Figure(title, *names, (x, y), (grid, curve), band)


def residuals(
    model: Any,
    X: Any,
    y: Any = None,
    sample_weight: Any = None,
    *,
    target: str | None = None,
) -> Figure:
    """Plot y - ŷ, times √w, against ŷ. A bend or a fan says that the model is the wrong shape."""
    model = _as_model(model, X)
    source = model.learned().design.weights
    if sample_weight is None and source:
        with suppress(LinregError):  # X may lack their column
            sample_weight = weights_in(X, source)
    X, actual, name, weights = _outcomes(model, X, y, target, sample_weight)
    predicted, label = model.predict(X), "actual - predicted"
    errors = [a - h for a, h in zip(actual, predicted)]
    if weights:
        errors = [math.sqrt(w) * e for w, e in zip(weights, errors) if w]
        predicted, label = list(compress(predicted, weights)), "weighted residual"
    zero = [min(predicted), max(predicted)], [0, 0]
    return Figure("Residuals", f"predicted {name}", label, (predicted, errors), zero)


def qq(model: LinearRegression, X: Any, y: Any = None, sample_weight: Any = None) -> Figure:
    """Plot the fitted rows' residuals against normal ones. Heavy tails bend away at the ends."""
    from .checks import qq_of

    return qq_of(model.diagnose(X, y, sample_weight))


def influence(model: LinearRegression, X: Any, y: Any = None, sample_weight: Any = None) -> Figure:
    """Plot the fitted rows' residuals against leverage. One far out in both moves the fit."""
    from .checks import influence_of

    return influence_of(model.diagnose(X, y, sample_weight))


def _as_model(model: Any, X: Any) -> LinearRegression:
    """Return the model, or for a θ one that passes exactly through its line, and so has no band."""
    if isinstance(model, LinearRegression):
        return model
    if not is_row(model):
        raise InputError(f"expected a LinearRegression or a theta, not {type(model).__name__}")
    features = Features(X)
    points = [[0] * features.width, *identity(features.width)]
    heights = textbook.predict(points, [Fraction(t) if is_finite(t) else t for t in model])
    table = dict(zip(features.names, zip(*points))) if features.names else points
    return LinearRegression(exact=True).fit(table, heights)


def _outcomes(
    model: LinearRegression, X: Any, y: Any, name: str | None, weights: Any = None
) -> tuple[Any, Sequence[float], str, Sequence[float] | None]:
    """Return the complete rows, their y, its name, and their weights."""
    require_paired([("X", X), ("y", y), ("sample_weight", weights)])
    design = model.learned().design
    left = design.response
    name = name or left and left.label() or getattr(y, "name", "") or "y"
    X = X if design.formula else native(X, "X")  # an iterator is read more than once
    X, y, weights, _ = prepared(design, X, y, weights, False)
    rows = design.features(X).rows
    if not rows:
        raise InputError("there are no rows to plot")
    weights = None if weights is None else read_weights(one_column(weights, "sample_weight", rows))
    return X, read_column(one_column(y, "y", rows), "y")[0], str(name), weights


def _only_feature(design: Any, X: Any) -> tuple[list[float] | None, str]:
    """Return the model's one numeric column and its name, if it has just one."""
    if design.formula:
        encoding = design.encoding
        if encoding.categories or [encoding.kinds[name] for name in design.names] != [NUMBER]:
            return None, ""
        features = Features(X, design.names)
    else:
        features = design.features(X)
    if features.width > 1:
        return None, ""
    x = [value for block in features.blocks() for value in block.columns[0]]
    return x, (design.names or features.names or ["x"])[0]
