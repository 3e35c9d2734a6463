"""Gradient descent, at a cost per step that does not depend on the number of rows."""

from __future__ import annotations

import math

from ..matrix.core import multiply_vector
from ..runtime import EPSILON, FLOAT_BITS, dot
from ..textbook import descend

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from .problem import Problem

    Vector = list[float]

# With a stable step the gradient never lengthens, so this much growth is divergence beyond doubt.
BLOW_UP = 1000
# 32-bit floats cannot resolve a gradient below their own rounding, whatever `tol` asks.
FINEST_TOL = 0 if FLOAT_BITS > 24 else 16 * EPSILON


class Descent:
    """Where a descent stopped, and how it got there."""

    def __init__(self, theta: Vector, costs: Vector, steepness: float, diverged: bool) -> None:
        self.theta = theta  # θ₀ - ȳ, and then the slopes
        self.costs = costs  # J before each step
        self.steepness = steepness  # ‖∇J‖ at the end
        self.diverged = diverged

    def is_within(self, tol: float) -> bool:
        """Say whether the gradient is flat to within `tol`."""
        return self.steepness <= max(tol, FINEST_TOL)


def gradient_descent(
    problem: Problem,
    mean_y: float,
    learning_rate: float | None,
    max_iter: int,
    tol: float | None,
) -> Descent:
    """Step downhill until ‖∇J‖ ≤ tol, for at most `max_iter` steps."""

    def cost_and_gradient(theta: Vector) -> tuple[float, Vector]:
        """Return J and ∇J = Xᵀ(Xθ - y)/m, computed as (XᵀXθ - Xᵀy)/m so that no row is read.

        On centred columns the intercept's error, θ₀ - ȳ, is independent of the slopes' errors.
        Keeping that difference in place of θ₀ spares it the rounding of a large ȳ.
        """
        miss, slopes = theta[0], theta[1:]
        gradient = [a - b for a, b in zip(multiply_vector(problem.xtx, slopes), problem.xty)]
        # The mean square is θᵀXᵀXθ - 2θᵀXᵀy + yᵀy, and the gradient holds most of that.
        squares = dot(slopes, gradient) - dot(slopes, problem.xty) + problem.yty
        return (miss * miss + max(squares, 0.0)) / 2, [miss] + gradient  # it can round below 0

    zeros = [0.0] * len(problem.xty)
    if learning_rate:
        path = descend(cost_and_gradient, [-mean_y] + zeros, learning_rate)  # from θ = 0
    else:
        # No eigenvalue exceeds the largest absolute row sum (Gershgorin), so this step is stable.
        # The intercept's row sums to 1.
        step = 1 / max(sum(map(abs, row)) for row in problem.xtx + [[1.0]])
        path = descend_with_momentum(cost_and_gradient, [0.0] + zeros, step)  # from θ₀ = ȳ

    costs: Vector = []
    for theta, cost, gradient in path:
        parts = _lengths(gradient)
        if not costs:
            first = previous = parts
        end = Descent(theta, costs, math.sqrt(dot(parts, parts)), _has_blown_up(parts, first))
        if end.diverged or tol is not None and end.is_within(tol):
            break
        if len(costs) == max_iter:  # a plain run may end before it has blown up
            end.diverged = bool(learning_rate) and _is_growing(parts, previous, first)
            break
        costs.append(cost)
        previous = parts
    return end


def _lengths(gradient: Vector) -> Vector:
    """Measure the intercept's part apart from the slopes', whose growth it could hide."""
    return [abs(gradient[0]), math.sqrt(dot(gradient[1:], gradient[1:]))]


def _has_blown_up(now: Vector, first: Vector) -> bool:
    return not (now[0] <= BLOW_UP * first[0] and now[1] <= BLOW_UP * first[1])  # or is nan


def _is_growing(now: Vector, previous: Vector, first: Vector) -> bool:
    """Say whether either part grew in the last step by more than rounding could explain."""
    return any(a > b + math.sqrt(EPSILON) * c for a, b, c in zip(now, previous, first))


def descend_with_momentum(
    cost_and_gradient: Callable[[Vector], tuple[float, Vector]], theta: Vector, step: float
) -> Iterator[tuple[Vector, float, Vector]]:
    """Yield what `textbook.descend` does, but carry on by a growing share of the last move.

    This is Nesterov's method. In a narrow valley it needs about the square root of the number of
    plain steps. The momentum starts again from nothing whenever the move has turned uphill.
    """
    last, run = theta, 0
    while True:
        cost, gradient = cost_and_gradient(theta)
        yield theta, cost, gradient
        landed = [t - step * g for t, g in zip(theta, gradient)]
        move = [new - old for new, old in zip(landed, last)]
        run = 0 if dot(gradient, move) > 0 else run + 1
        momentum = run / (run + 3)
        theta, last = [t + momentum * m for t, m in zip(landed, move)], landed
