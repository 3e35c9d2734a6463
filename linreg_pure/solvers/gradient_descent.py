"""Gradient descent, at a cost per step that does not depend on the number of rows.

J is the cost, half the mean squared error, and ∇J is its gradient. The first entry of `theta` is
the intercept's error θ₀ - ȳ, and the others are the slopes. Keeping that difference in place of θ₀
spares it the rounding of a large ȳ. On centred columns it descends independently of the slopes.
"""

from __future__ import annotations

import math

from ..matrix import dot, multiply_vector
from ..runtime import EPSILON, FLOAT_BITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from . import Problem

    Vector = list[float]

# Plain stable steps never lengthen the gradient. Momentum can, briefly, so this limit is generous.
BLOW_UP = 1000
# 32-bit floats, with their 24 bits, cannot resolve a gradient below their own rounding, whatever
# `tol` asks.
FINEST_TOL = 0 if FLOAT_BITS > 24 else 16 * EPSILON
# Growth by more than this share of the first gradient, half a float's digits, is not rounding.
CLEAR_GROWTH = math.sqrt(EPSILON)
# The momentum after k steps is k / (k + 3), the usual schedule for Nesterov's method.
MOMENTUM_DELAY = 3


class Descent:
    """Where a descent stopped, and how it got there."""

    def __init__(self, theta: Vector, costs: Vector, steepness: float, diverged: bool) -> None:
        self.theta = theta  # θ₀ - ȳ, and then the slopes
        self.costs = costs  # J before each step
        self.steepness = steepness  # ‖∇J‖ at the end
        self.diverged = diverged

    def is_within(self, tol: float) -> bool:
        """Say whether the descent ended with ‖∇J‖ ≤ tol."""
        return _is_flat(self.steepness, tol)


def gradient_descent(
    problem: Problem[float],
    mean_y_in_sds: float,
    learning_rate: float | None,
    max_iter: int,
    tol: float | None,
) -> Descent:
    """Step downhill until ‖∇J‖ ≤ tol or the descent diverges, for at most `max_iter` steps.

    With a `learning_rate`, this is the textbook's descent from θ = 0. Without one, it starts from
    θ₀ = ȳ, takes a step that is sure to be stable, and uses momentum. Both work on standardised
    columns, so θ and `tol` are in sds of y, and the costs are shares of its variance.
    """

    def cost_and_gradient(theta: Vector) -> tuple[float, Vector]:
        """Return J and ∇J from the problem's sums. With b for the slopes,

        ∇J = (θ₀ - ȳ, g), where g = xtx·b - xty
        2J = (θ₀ - ȳ)² + bᵀ·xtx·b - 2·bᵀ·xty + yty = (θ₀ - ȳ)² + bᵀg - bᵀ·xty + yty
        """
        intercept_error = theta[0]
        slopes = theta[1:]
        products = multiply_vector(problem.xtx, slopes)
        g = [product - target for product, target in zip(products, problem.xty)]
        mean_square = dot(slopes, g) - dot(slopes, problem.xty) + problem.yty
        mean_square = max(mean_square, 0.0)  # rounding can take it below 0
        cost = (intercept_error * intercept_error + mean_square) / 2
        return cost, [intercept_error] + g

    zero_slopes = [0.0] * len(problem.xty)
    if learning_rate:
        path = descend(cost_and_gradient, [-mean_y_in_sds] + zero_slopes, learning_rate)
    else:
        path = descend_with_momentum(cost_and_gradient, [0.0] + zero_slopes, _stable_step(problem))

    theta, cost, gradient = next(path)
    first = _GradientLengths(gradient)
    previous = first
    current = first
    costs: Vector = []
    while True:
        steepness = current.total()
        diverged = current.has_blown_up(first)
        has_converged = tol is not None and _is_flat(steepness, tol)
        if diverged or has_converged:
            break
        if len(costs) == max_iter:
            if learning_rate:  # an unstable rate may run out of steps before it blows up
                diverged = current.has_grown(previous, first)
            break
        costs.append(cost)
        theta, cost, gradient = next(path)
        previous = current
        current = _GradientLengths(gradient)
    return Descent(theta, costs, steepness, diverged)


def descend(
    cost_and_gradient: Callable[[Vector], tuple[float, Vector]], theta: Vector, step: float
) -> Iterator[tuple[Vector, float, Vector]]:
    """Yield θ, J(θ) and ∇J(θ) without end, stepping θ ← θ - step·∇J in between."""
    while True:
        cost, gradient = cost_and_gradient(theta)
        yield theta, cost, gradient
        theta = [t - step * g for t, g in zip(theta, gradient)]


def descend_with_momentum(
    cost_and_gradient: Callable[[Vector], tuple[float, Vector]], theta: Vector, step: float
) -> Iterator[tuple[Vector, float, Vector]]:
    """Do as `descend` does, but by Nesterov's method.

        landing = θ - step·∇J        θ ← landing + momentum·(landing - the previous landing)

    In a narrow valley this needs about the square root of the number of plain steps. The momentum
    grows from 0 towards 1, and starts again from 0 whenever the move has turned uphill.
    """
    previous_landing = theta
    downhill_steps = 0
    while True:
        cost, gradient = cost_and_gradient(theta)
        yield theta, cost, gradient
        landing = [t - step * g for t, g in zip(theta, gradient)]
        move = [new - old for new, old in zip(landing, previous_landing)]
        is_uphill = dot(gradient, move) > 0
        downhill_steps = 0 if is_uphill else downhill_steps + 1
        momentum = downhill_steps / (downhill_steps + MOMENTUM_DELAY)
        theta = [t + momentum * change for t, change in zip(landing, move)]
        previous_landing = landing


def _stable_step(problem: Problem[float]) -> float:
    """Return a step of at most 1/λ, where λ is the largest eigenvalue of J's second derivatives.

    Those are xtx for the slopes, and 1 for the intercept. By Gershgorin's theorem, no eigenvalue
    exceeds the largest sum of the absolute values in a row.
    """
    intercept_row = [1.0]
    row_sums = [sum(map(abs, row)) for row in problem.xtx + [intercept_row]]
    return 1 / max(row_sums)


def _is_flat(steepness: float, tol: float) -> bool:
    """Say whether a gradient of this length is within `tol` of 0, or as near as floats allow."""
    return steepness <= max(tol, FINEST_TOL)


class _GradientLengths:
    """The lengths of the intercept's part of ∇J and of the slopes' part.

    They are watched apart, since the shrinking of one part could hide the growth of the other.
    """

    def __init__(self, gradient: Vector) -> None:
        slopes_part = gradient[1:]
        self.intercept = abs(gradient[0])
        self.slopes = math.sqrt(dot(slopes_part, slopes_part))

    def total(self) -> float:
        """Return ‖∇J‖."""
        parts = [self.intercept, self.slopes]
        return math.sqrt(dot(parts, parts))

    def has_blown_up(self, first: _GradientLengths) -> bool:
        """Say whether either part is nan, or over BLOW_UP times as long as it was at first."""
        intercept_is_bounded = self.intercept <= BLOW_UP * first.intercept
        slopes_are_bounded = self.slopes <= BLOW_UP * first.slopes
        return not (intercept_is_bounded and slopes_are_bounded)

    def has_grown(self, previous: _GradientLengths, first: _GradientLengths) -> bool:
        """Say whether either part grew in the last step by more than rounding could explain."""
        intercept_grew = self.intercept > previous.intercept + CLEAR_GROWTH * first.intercept
        slopes_grew = self.slopes > previous.slopes + CLEAR_GROWTH * first.slopes
        return intercept_grew or slopes_grew
