"""The three algorithms for least squares, as a course writes them. Start reading here.

X is m rows of p features, y holds the m targets, and θ (theta) the coefficients, intercept first.
The prediction for a row is h = θ₀ + θ₁x₁ + … + θₚxₚ, and the best θ is the one with the least cost,

    J(θ) = Σ(hᵢ - yᵢ)² / 2m.

The design matrix is X with a column of ones in front. In the formulas X stands for that matrix, so
that all the predictions are h = Xθ.

On Fractions these functions are exact, except the two that take square roots: `standardize` and
`standard_errors`. On floats they fail as the books warn, which docs/tutorial.md shows; for real
work use LinearRegression. A first reading can skip the calls that check the input (see checks.py),
and those to `record`, which show `explain` the steps.
"""

from __future__ import annotations

from ..matrix.core import multiply_vector, transpose
from ..matrix.elimination import ignore
from ..runtime import dot
from .checks import (
    checked_count,
    checked_rows,
    checked_theta,
    design_and_targets,
    only_feature,
    require_learning_rate,
    require_sd_in_range,
    require_spare_rows,
    require_spread,
    require_sums_in_range,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from ..matrix.core import UserNumber
    from ..matrix.elimination import Recorder

    Vector = list[UserNumber]


def closed_form(x: object, y: object, record: Recorder = ignore) -> tuple[UserNumber, UserNumber]:
    """Return the intercept and slope of the best line through the points (xᵢ, yᵢ).

        slope = Σ(xᵢ - x̄)(yᵢ - ȳ) / Σ(xᵢ - x̄)²        intercept = ȳ - slope·x̄

    >>> closed_form([0, 1, 2], [1, 4, 7])
    (1.0, 3.0)
    """
    design, y = design_and_targets(x, y)
    x = only_feature(design)
    require_spread(x, "x")

    x_mean = mean(x)
    y_mean = mean(y)
    dx = [xi - x_mean for xi in x]
    dy = [yi - y_mean for yi in y]
    sxy = dot(dx, dy)
    sxx = dot(dx, dx)
    require_sums_in_range(sxx, sxy)

    slope = sxy / sxx
    record("sums", x_mean, y_mean, dx, dy, sxy, sxx)
    intercept = y_mean - slope * x_mean
    return intercept, slope


def normal_equation(X: object, y: object, record: Recorder = ignore) -> Vector:
    """Return θ = (XᵀX)⁻¹Xᵀy, where the gradient of J is zero.

    >>> normal_equation([[0, 0], [1, 0], [0, 1], [1, 1]], [1, 3, 4, 6])
    [1.0, 2.0, 3.0]
    """
    X, y = design_and_targets(X, y)
    xtx = X.T @ X
    xty = X.T @ y
    record("products", X, xtx, xty)
    theta: Vector = xtx.inverse(record) @ xty
    return theta


def gradient_descent(
    X: object,
    y: object,
    learning_rate: UserNumber,
    steps: int,
    record: Recorder = ignore,
    *,
    start: object = None,
    batch_size: int | None = None,
) -> tuple[Vector, Vector]:
    """Walk downhill from `start` or θ = 0, and return the final θ and the cost before each step.

        θ ← θ - learning_rate·∇J        ∇J = Xᵀ(Xθ - y) / m

    With a `batch_size`, each step takes the gradient of only the next so many rows; a size of 1 is
    stochastic descent. The features are used at the scale given, so `standardize` them first.

    >>> gradient_descent([-1, 1], [2, 6], learning_rate=0.5, steps=3)
    ([3.5, 1.75], [10.0, 2.5, 0.625])
    """
    require_learning_rate(learning_rate)
    steps = checked_count(steps, "steps", least=0)
    design, targets = design_and_targets(X, y)
    m, parameters = design.shape
    size = m if batch_size is None else checked_count(batch_size, "batch_size", least=1)
    first_theta = [0] * parameters if start is None else checked_theta(start, parameters)

    rows = design.tolist()
    transposed_batches = [transpose(rows[i : i + size]) for i in range(0, m, size)]
    history = Costs()

    def cost_and_gradient(theta: Vector) -> tuple[UserNumber, Vector]:
        """Return J over all the rows, and ∇J over the batch whose turn it is."""
        errors = _errors(multiply_vector(rows, theta), targets)
        steps_taken = len(history)
        batch = steps_taken % len(transposed_batches)
        batch_errors = errors[batch * size : (batch + 1) * size]
        totals = multiply_vector(transposed_batches[batch], batch_errors)
        gradient = [total / len(batch_errors) for total in totals]
        return dot(errors, errors) / (2 * m), gradient

    for theta, J, gradient in descend(cost_and_gradient, first_theta, learning_rate):
        record("step", theta, J, gradient)
        if len(history) == steps:
            break
        history.append(J)
    history.final = J
    return theta, history


def descend(
    cost_and_gradient: Callable[[Vector], tuple[UserNumber, Vector]],
    theta: Vector,
    learning_rate: UserNumber,
) -> Iterator[tuple[Vector, UserNumber, Vector]]:
    """Yield θ, J(θ) and ∇J(θ) without end, stepping θ ← θ - learning_rate·∇J in between."""
    while True:
        J, gradient = cost_and_gradient(theta)
        yield theta, J, gradient
        theta = [t - learning_rate * g for t, g in zip(theta, gradient)]


class Costs(list):  # type: ignore[type-arg]  # MicroPython cannot subscript `list`
    """A list of the cost before each step of a descent."""

    final: UserNumber  # the cost after the last step, with which `plot.cost` ends its curve


def predict(X: object, theta: object) -> Vector:
    """Return h = θ₀ + θ₁x₁ + … + θₚxₚ for each row.

    >>> predict([0, 10], [1, 3])
    [1, 31]
    """
    rows = [[1] + row for row in checked_rows(X, "X")]
    theta = checked_theta(theta, len(rows[0]))
    return multiply_vector(rows, theta)


def cost(X: object, y: object, theta: object) -> UserNumber:
    """Return J(θ) = Σ(hᵢ - yᵢ)² / 2m.

    >>> cost([1, 2], [1, 2], [0, 0])
    1.25
    """
    X, y = design_and_targets(X, y)
    m, parameters = X.shape
    theta = checked_theta(theta, parameters)
    errors = _errors(X @ theta, y)
    return dot(errors, errors) / (2 * m)


def standard_errors(X: object, y: object) -> list[float]:
    """Return √(σ²·(XᵀX)⁻¹ⱼⱼ) for each θⱼ, where σ² = Σ(hᵢ - yᵢ)² / (m - p - 1).

    >>> [round(se, 4) for se in standard_errors([1, 2, 3], [1, 2, 2])]
    [0.6236, 0.2887]
    """
    X, y = design_and_targets(X, y)
    m, parameters = X.shape
    require_spare_rows(m, parameters)
    inverse = (X.T @ X).inverse()
    theta = inverse @ (X.T @ y)
    errors = _errors(X @ theta, y)
    variance = dot(errors, errors) / (m - parameters)
    return [float(variance * inverse[j, j]) ** 0.5 for j in range(parameters)]


def standardize(X: object) -> tuple[list[Vector], Vector, Vector]:
    """Return Z, the means and the standard deviations, where z = (x - mean) / sd in each column.

    The sd is the population's, √(Σ(xᵢ - x̄)² / m).

    >>> standardize([[1, 10], [3, 50]])
    ([[-1.0, -1.0], [1.0, 1.0]], [2.0, 30.0], [1.0, 20.0])
    """
    rows = checked_rows(X, "X")
    means = []
    sds = []
    for j, column in enumerate(zip(*rows)):
        require_spread(column, f"column {j}")
        x_mean = mean(column)
        deviations = [x - x_mean for x in column]
        sd = (dot(deviations, deviations) / len(rows)) ** 0.5
        require_sd_in_range(sd, f"column {j}")
        means.append(x_mean)
        sds.append(sd)
    Z = [[(x - x_mean) / sd for x, x_mean, sd in zip(row, means, sds)] for row in rows]
    return Z, means, sds


def mean(values: Sequence[UserNumber]) -> UserNumber:
    """Return Σxᵢ / m."""
    return sum(values) / len(values)


def _errors(h: Vector, y: Vector) -> Vector:
    """Return hᵢ - yᵢ for each row."""
    return [hi - yi for hi, yi in zip(h, y)]
