"""Pictures of gradient descent: its path across the cost's contours, and its cost at each step."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from .. import textbook
from ..data.cells import is_finite
from ..data.sequences import as_list, is_row
from ..errors import InputError, OptionError
from ..model import LinearRegression
from .figure import Figure, Series

# Enough contours to show the shape of the bowl, and few enough not to hide the path.
CONTOURS = 7
# An ellipse that is drawn as this many straight pieces looks smooth.
PIECES = 120
# A diverging path is cut off once it is this many times as far from the minimum as its start.
FARTHEST = 3
# A path that starts at the minimum is scaled by how far it strays within this many steps.
EARLY_STEPS = 8
# More steps than this cannot be told apart as dots.
MOST_DOTS = 60
# Costs that differ by more than this factor need a log scale, or the small ones would look like 0.
LOG_SCALE_RATIO = 100

NO_POINTS: Series = ((), ())


def descent(
    X: object,
    y: object,
    learning_rate: float,
    steps: int = 50,
    *,
    start: object = None,
    batch_size: int | None = None,
    momentum: float = 0,
) -> Figure:
    """Plot the path of `textbook.gradient_descent` on one feature, over the contours of the cost.

    Each contour is an ellipse about the minimum, and is a circle only if x is standardised.
    """
    X = _rereadable(X)
    y = _rereadable(y)
    run = textbook.DescentRun(X, y, learning_rate, steps, start, batch_size, momentum)
    bowl = _CostBowl(X, y)
    path: list[Sequence[float]] = list(run.path())
    radii = [bowl.radius(theta) for theta in path]
    start_radius = _start_radius(radii)
    # However near they start, stable steps on batches wander about as far as the data's own noise.
    usual_radius = start_radius if batch_size is None else max(start_radius, bowl.noise)
    # Momentum can carry a stable path uphill for a while, and the more so the nearer it is to 1.
    shown = _count_within(radii, FARTHEST * usual_radius / math.sqrt(1 - momentum))
    outer_radius = max(start_radius, *radii[:shown])

    title = f"Gradient descent at a rate of {float(learning_rate):g}"
    if momentum:
        title += f" with momentum {float(momentum):g}"
    if shown < len(path):
        title += f" diverges, leaving the picture at step {shown}"
    else:
        title += f", {len(path) - 1} steps"
    return _path_figure(title, path[:shown], bowl, outer_radius)


class _CostBowl:
    """The cost J of a line θ₀ + θ₁x, as a surface over the plane of (θ₀, θ₁).

    Let a and b be the best intercept and slope, and x̄ and sd the mean and standard deviation of x.
    Then J(θ) - J(a, b) = (u² + v²) / 2, where

        u = θ₀ - a + x̄·(θ₁ - b)
        v = sd·(θ₁ - b).

    So a contour of J is a circle in (u, v), and its "radius" is √(u² + v²).
    """

    def __init__(self, X: object, y: object) -> None:
        _, means, sds = textbook.standardize(X)
        if len(means) != 1:
            raise InputError(f"the contours can be drawn for one feature, not {len(means)}")
        self.mean = float(means[0])
        self.sd = float(sds[0])
        intercept, slope = textbook.closed_form(X, y)
        self.best_intercept = float(intercept)
        self.best_slope = float(slope)
        self.noise = math.sqrt(2 * textbook.cost(X, y, [intercept, slope]))  # the residuals' RMS

    def radius(self, theta: Sequence[float]) -> float:
        """Return the radius of the contour through θ."""
        intercept, slope = theta
        slope_error = slope - self.best_slope
        u = intercept - self.best_intercept + self.mean * slope_error
        v = self.sd * slope_error
        return math.hypot(u, v)

    def contour(self, radius: float) -> Series:
        """Return points around a contour, where θ₁ = b + v/sd and θ₀ = a + u - x̄·v/sd."""
        intercepts = []
        slopes = []
        for k in range(PIECES + 1):
            angle = 2 * math.pi * k / PIECES
            u = radius * math.cos(angle)
            v = radius * math.sin(angle)
            slope_error = v / self.sd
            intercepts.append(self.best_intercept + u - self.mean * slope_error)
            slopes.append(self.best_slope + slope_error)
        return intercepts, slopes


def _start_radius(radii: list[float]) -> float:
    """Return the first radius of a path, or a stand-in to scale the picture by if that is 0."""
    if radii[0] != 0:
        return radii[0]
    early_radius = max(radii[: EARLY_STEPS + 1])  # batches can move θ even from the minimum
    return early_radius if early_radius != 0 else 1.0


def _count_within(radii: list[float], limit: float) -> int:
    """Return how many radii come before the first that is over the limit, or is NaN."""
    for k, radius in enumerate(radii):
        if not radius <= limit:
            return k
    return len(radii)


def _path_figure(
    title: str, path: list[Sequence[float]], bowl: _CostBowl, outer_radius: float
) -> Figure:
    """Return the figure of a path of θs, over evenly spaced contours out to `outer_radius`."""
    intercepts = [float(intercept) for intercept, _ in path]
    slopes = [float(slope) for _, slope in path]
    dot_intercepts = [bowl.best_intercept, *intercepts[:MOST_DOTS]]
    dot_slopes = [bowl.best_slope, *slopes[:MOST_DOTS]]
    contours = [bowl.contour(outer_radius * k / CONTOURS) for k in range(1, CONTOURS + 1)]
    labels = [
        (intercepts[0], slopes[0], "start"),
        (bowl.best_intercept, bowl.best_slope, "minimum"),
    ]
    return Figure(
        title,
        "theta0 (intercept)",
        "theta1 (slope)",
        points=(dot_intercepts, dot_slopes),
        line=(intercepts, slopes),
        curves=contours,
        labels=labels,
    )


def _rereadable(values: Any) -> object:
    """Return an iterator's items as a list, and anything else as it is."""
    return list(values) if hasattr(values, "__next__") else values


def cost(history: object) -> Figure:
    """Plot the cost at each step, given a model or its history; or several, in a dict or a list."""
    given = _one_or_named_runs(history)
    runs = given.values() if isinstance(given, Mapping) else [given]
    curves = [_cost_curve(run) for run in runs]
    if not curves or not all(steps for steps, _ in curves):
        raise OptionError("there is no cost history to plot; only gradient descent has one")

    all_costs = [J for _, costs in curves for J in costs]
    least_positive = min([J for J in all_costs if J > 0], default=0)
    log = least_positive > 0 and max(all_costs) > LOG_SCALE_RATIO * least_positive
    if log:
        curves = [_on_log_scale(curve, least_positive) for curve in curves]

    title = "Gradient descent"
    y_label = "cost J (log scale)" if log else "cost J"
    if isinstance(given, Mapping):
        legend = [str(name) for name in given]
        return Figure(
            title, "step", y_label, NO_POINTS, NO_POINTS, log=log, curves=curves, legend=legend
        )
    line = curves[0]
    steps, _ = line
    dots = line if len(steps) <= MOST_DOTS else NO_POINTS
    return Figure(title, "step", y_label, dots, line, log=log)


def _one_or_named_runs(history: object) -> object:
    """Return the argument of `cost` as either one run or a mapping from names to runs.

    A run is a model that was fitted by gradient descent, or a sequence of costs.
    """
    if isinstance(history, (Mapping, LinearRegression)):
        return history
    items = as_list(history, "the history")
    item_types = [type(item) for item in items]
    if isinstance(history, tuple) and item_types == [list, textbook.Costs]:
        _, costs = items  # the pair of θ and the costs, as gradient_descent returned it
        return costs
    if items and all(is_row(item) or isinstance(item, LinearRegression) for item in items):
        return {f"run {number}": run for number, run in enumerate(items, 1)}
    if isinstance(history, list):
        return history  # and not its copy, which would lack the `final` cost of textbook.Costs
    return items


def _cost_curve(run: object) -> Series:
    """Return the steps of a run whose cost is finite, and those costs, down to the final one."""
    history = run.cost_history_ if isinstance(run, LinearRegression) else run
    costs = as_list(history, "each history")
    if hasattr(history, "final"):
        costs.append(history.final)
    if not all(is_finite(J) or isinstance(J, float) for J in costs):
        raise InputError("a history is a list of costs, as gradient_descent returns after theta")
    steps = [k for k, J in enumerate(costs) if is_finite(J)]
    return steps, [float(costs[k]) for k in steps]


def _on_log_scale(curve: Series, floor: float) -> Series:
    """Return a curve with log₁₀ of its costs. A cost of 0 has no log, so it is drawn at `floor`."""
    steps, costs = curve
    return steps, [math.log10(max(J, floor)) for J in costs]
