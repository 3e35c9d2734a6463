"""What a course adds next, on plain lists. The symbols are those of `first_week`."""

from __future__ import annotations

from ..matrix import dot, inverse, multiply, transpose
from .first_week import deviations, gradient, mean, normal_equation, predict, subtract, with_ones

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ..matrix import Rows, UserNumber, Vector

    Inverter = Callable[[Rows], Rows]


def standardize(X: Rows) -> tuple[Rows, Vector, Vector]:
    """Return Z, the means and the standard deviations, where z = (x - mean) / sd in each column."""
    z_columns = []
    means = []
    sds = []
    for column in transpose(X):
        dx = deviations(column)
        sd = (dot(dx, dx) / len(dx)) ** 0.5
        z_columns.append([d / sd for d in dx])
        means.append(mean(column))
        sds.append(sd)
    return transpose(z_columns), means, sds


def standard_errors(X: Rows, y: Vector, invert: Inverter = inverse) -> list[float]:
    """Return √(σ²·(DᵀD)⁻¹ⱼⱼ) for each θⱼ, where σ² = Σ(hᵢ - yᵢ)² / (m - p - 1)."""
    D = with_ones(X)
    theta = normal_equation(X, y, invert)
    errors = subtract(predict(X, theta), y)
    variance = dot(errors, errors) / (len(y) - len(theta))
    B = invert(multiply(transpose(D), D))
    return [float(variance * B[j][j]) ** 0.5 for j in range(len(theta))]


def descent_path(
    X: Rows, y: Vector, learning_rate: UserNumber, steps: int, theta: Vector, batch_size: int
) -> Iterator[Vector]:
    """Yield θ as it starts, and after each step of a descent on batches.

    Each step takes the gradient of only the next `batch_size` rows, and after the last row the
    batches begin again.

    >>> list(descent_path([[1], [3]], [2, 4], 0.5, 2, [0, 0], batch_size=1))
    [[0, 0], [1.0, 1.0], [1.0, 1.0]]
    """
    firsts = range(0, len(y), batch_size)
    yield theta
    for step in range(steps):
        first = firsts[step % len(firsts)]
        last = first + batch_size
        slope = gradient(X[first:last], y[first:last], theta)
        theta = [t - learning_rate * g for t, g in zip(theta, slope)]
        yield theta
