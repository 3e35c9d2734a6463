"""Pictures of gradient descent: its path across the cost's contours, and its cost at each step."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from .. import textbook
from ..data.cells import as_list, is_finite, is_row
from ..errors import InputError, OptionError
from ..model import LinearRegression
from .figure import Figure, Series

CONTOURS, PIECES = 7, 120
# A diverging path is cut off once it is this many times as far from the minimum as its start.
FARTHEST = 3
# Steps are marked with dots if there are no more than this.
MOST_DOTS = 60


def descent(
    X: Any,
    y: Any,
    learning_rate: float,
    steps: int = 50,
    *,
    start: Any = None,
    batch_size: int | None = None,
) -> Figure:
    """Plot the path of `textbook.gradient_descent` on one feature, over the contours of the cost.

    With (a, b) the best line, J - J(a, b) = ((θ₀ - a + x̄(θ₁ - b))² + sd²(θ₁ - b)²) / 2. So each
    contour is an ellipse, which is a circle only if x is standardised.
    """
    X, y = _kept(X), _kept(y)
    _, means, sds = textbook.standardize(X)
    if len(means) != 1:
        raise InputError(f"the contours can be drawn for one feature, not {len(means)}")
    mean, sd, (a, b) = float(means[0]), float(sds[0]), map(float, textbook.closed_form(X, y))
    path: list[list[Any]] = []
    options = {"start": start, "batch_size": batch_size}
    textbook.gradient_descent(
        X, y, learning_rate, steps, lambda _, theta, *rest: path.append(theta), **options
    )
    radii = [math.hypot(t0 - a + mean * (t1 - b), sd * (t1 - b)) for t0, t1 in path]
    reach = radii[0] or max(radii[:9]) or 1.0
    end = next((k for k, r in enumerate(radii) if not r <= FARTHEST * reach), len(path))
    reach = max(reach, *radii[:end])

    def contour(r: float) -> Series:
        angles = [2 * math.pi * k / PIECES for k in range(PIECES + 1)]
        moves = [(r * math.cos(angle), r * math.sin(angle) / sd) for angle in angles]
        return [a + across - mean * up for across, up in moves], [b + up for _, up in moves]

    line = [float(t[0]) for t in path[:end]], [float(t[1]) for t in path[:end]]
    title = f"Gradient descent at a rate of {float(learning_rate):g}"
    if end < len(path):
        title += f" diverges, leaving the picture at step {end}"
    else:
        title += f", {len(path) - 1} steps"
    dots = [a, *line[0][:MOST_DOTS]], [b, *line[1][:MOST_DOTS]]
    curves = [contour(reach * (k + 1) / CONTOURS) for k in range(CONTOURS)]
    labels = [(line[0][0], line[1][0], "start"), (a, b, "minimum")]
    axes = "theta0 (intercept)", "theta1 (slope)"
    return Figure(title, *axes, dots, line, curves=curves, labels=labels)


def cost(history: Any) -> Figure:
    """Plot the cost at each step, given a model or its history; or several, in a dict or a list."""
    if not isinstance(history, (Mapping, LinearRegression)):
        items = as_list(history, "the history")
        if list(map(type, items)) == [list, textbook.Costs] and isinstance(history, tuple):
            history = items[1]  # the pair of θ and the costs, as gradient_descent returned it
        elif items and all(is_row(item) or isinstance(item, LinearRegression) for item in items):
            history = {f"run {k + 1}": item for k, item in enumerate(items)}
        elif not isinstance(history, list):
            history = items
    runs = list(map(_costs, history.values() if isinstance(history, Mapping) else [history]))
    values = [value for _, costs in runs for value in costs]
    if not (runs and all(steps for steps, _ in runs)):
        raise OptionError("there is no cost history to plot; only gradient descent has one")
    least = min([value for value in values if value > 0], default=0)
    log = 0 < 100 * least < max(values)
    if log:  # on which a cost of 0 is drawn as the least of the others
        runs = [(steps, [math.log10(max(J, least)) for J in costs]) for steps, costs in runs]
    names = "Gradient descent", "step", "cost J (log scale)" if log else "cost J"
    if isinstance(history, Mapping):
        legend = list(map(str, history))
        return Figure(*names, ([], []), ([], []), log=log, curves=runs, legend=legend)
    return Figure(*names, runs[0] if len(runs[0][0]) <= MOST_DOTS else ([], []), runs[0], log=log)


def _costs(run: Any) -> tuple[list[int], list[float]]:
    """Return the steps whose cost is finite, and those costs, down to the final one."""
    history = run.cost_history_ if isinstance(run, LinearRegression) else run
    costs = as_list(history, "each history")
    costs += [history.final] if hasattr(history, "final") else []
    if not all(is_finite(value) or isinstance(value, float) for value in costs):
        raise InputError("a history is a list of costs, as gradient_descent returns after theta")
    steps = [k for k, value in enumerate(costs) if is_finite(value)]
    return steps, [float(costs[k]) for k in steps]


def _kept(values: Any) -> Any:
    return list(values) if hasattr(values, "__next__") else values
