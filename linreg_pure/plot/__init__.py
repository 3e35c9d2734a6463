"""Pictures of a fit. Each is a `Figure`, which prints as text and shows as SVG in a notebook."""

from __future__ import annotations

from fractions import Fraction

from .. import textbook
from ..data.cells import is_finite
from ..data.sequences import as_list, is_row
from ..errors import InputError
from ..fitting import Fit
from ..matrix import identity
from ..model import LinearRegression, warn_of_predictions
from ..observations.in_memory import MemoryObservations
from .figure import Figure
from .fitted import FittedRows
from .learning import cost, descent

__all__ = ["Figure", "cost", "descent", "fit", "influence", "qq", "residuals"]


def fit(
    model: object,
    X: object,
    y: object = None,
    *,
    level: float = 0.95,
    kind: str = "confidence",
    target: str | None = None,
    x: str | None = None,
    by: str | None = None,
) -> Figure:
    """Plot the data and the fit against the column `x`, with a line for each level of `by`.

    Both are chosen unasked where the model makes them plain, and otherwise the plot is of predicted
    on actual. `target` names y, if y has no `name` of its own. The model may be a θ from
    `textbook`.
    """
    return _fitted_rows(model, X, y, None, target).fit_figure(level, kind, x, by)


def residuals(
    model: object,
    X: object,
    y: object = None,
    sample_weight: object = None,
    *,
    target: str | None = None,
) -> Figure:
    """Plot y - ŷ, times √w, against ŷ. A bend or a fan says that the model is the wrong shape."""
    return _fitted_rows(model, X, y, sample_weight, target).residual_figure()


def qq(
    model: LinearRegression, X: object, y: object = None, sample_weight: object = None
) -> Figure:
    """Plot the fitted rows' residuals against normal ones. Heavy tails bend away at the ends."""
    from .checks import qq_of

    return qq_of(model.diagnose(X, y, sample_weight))


def influence(
    model: LinearRegression, X: object, y: object = None, sample_weight: object = None
) -> Figure:
    """Plot the fitted rows' residuals against leverage. One far out in both moves the fit."""
    from .checks import influence_of

    return influence_of(model.diagnose(X, y, sample_weight))


def _fitted_rows(
    model: object, X: object, y: object, weights: object, target: str | None
) -> FittedRows:
    """Predict the rows.

    If the model's weights came from columns of X, and this X has those columns, the rows are
    weighted in the same way. Otherwise they have only the `weights` that are given.
    """
    if isinstance(model, LinearRegression):
        fitted = model.solved()
        observations = MemoryObservations(
            X,
            y,
            weights,
            exact=fitted.options.exact,
            features=fitted.design.names,
            usual_weights=fitted.design.weights_name,
            may_lack_weights=True,
        )
    else:
        observations = MemoryObservations(X, y, weights)
        fitted = _fit_from_theta(model, observations)
    rows = FittedRows(fitted, observations, target)
    if observations.gaps or fitted.predictor().dependences is not None or fitted.design.absorbed:
        warn_of_predictions(fitted, observations, rows.predictions)
    return rows


def _fit_from_theta(theta: object, observations: MemoryObservations) -> Fit:
    """Return a θ as the `Fit` that the plots need. It has no residuals, and so no band.

    θ predicts a y at the origin and at each unit vector. An exact fit of those gives θ back.
    """
    if not is_row(theta):
        raise InputError(f"expected a LinearRegression or a theta, not {type(theta).__name__}")
    width = observations.width
    points = [[0] * width, *identity(width)]
    exact_theta = [Fraction(t) if is_finite(t) else t for t in as_list(theta, "theta")]
    heights = textbook.predict(points, exact_theta)
    table = dict(zip(observations.names, zip(*points))) if observations.names else points
    return LinearRegression(exact=True).fit(table, heights).solved()
