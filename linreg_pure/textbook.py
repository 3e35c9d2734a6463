"""The three algorithms for least squares, as a course writes them. Start reading here.

X is m rows of features, y holds the m targets, and θ (theta) the coefficients, intercept first.
The prediction for a row is h = θ₀ + θ₁x₁ + … + θₚxₚ, and the best θ is the one with the least

    J(θ) = Σ(hᵢ - yᵢ)² / 2m.

On Fractions these functions are exact. On floats they fail as the books warn, which
docs/tutorial.md shows; for real work use LinearRegression. The `record` calls do nothing unless
`explain` is listening.
"""

from __future__ import annotations

from .data.cells import is_finite, require_paired
from .data.rows import as_rows
from .errors import InputError, NotEnoughDataError, OptionError
from .matrix import Matrix
from .matrix.core import multiply_vector, transpose
from .matrix.elimination import ignore
from .runtime import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from .matrix.elimination import Recorder
    from .runtime import Column, Number, Rows

    Vector = list[Number]


def closed_form(x: Any, y: Any, record: Recorder = ignore) -> tuple[Number, Number]:
    """Return the intercept and slope of the best line through the points (xᵢ, yᵢ).

        slope = Σ(xᵢ - x̄)(yᵢ - ȳ) / Σ(xᵢ - x̄)²        intercept = ȳ - slope·x̄

    >>> closed_form([0, 1, 2], [1, 4, 7])
    (1.0, 3.0)
    """
    X, y = _design(x, y)
    if X.shape[1] != 2:
        raise InputError(f"closed_form takes one feature, not {X.shape[1] - 1}")
    x = X.T.tolist()[1]
    _require_spread(x, "x")

    x_mean, y_mean = mean(x), mean(y)
    dx = [xi - x_mean for xi in x]
    dy = [yi - y_mean for yi in y]
    sxy, sxx = dot(dx, dy), dot(dx, dx)
    if not (sxx and is_finite(sxx) and is_finite(sxy)):
        raise InputError("the squares are out of a float's range; rescale, or use LinearRegression")
    slope = sxy / sxx
    record("sums", x_mean, y_mean, dx, dy, sxy, sxx)
    return y_mean - slope * x_mean, slope


def normal_equation(X: Any, y: Any, record: Recorder = ignore) -> Vector:
    """Return θ = (XᵀX)⁻¹Xᵀy, where the gradient of J is zero.

    >>> normal_equation([[0, 0], [1, 0], [0, 1], [1, 1]], [1, 3, 4, 6])
    [1.0, 2.0, 3.0]
    """
    X, y = _design(X, y)
    xtx, xty = X.T @ X, X.T @ y
    record("products", X, xtx, xty)
    theta: Vector = xtx.inverse(record) @ xty
    return theta


def gradient_descent(
    X: Any,
    y: Any,
    learning_rate: Number,
    steps: int,
    record: Recorder = ignore,
    *,
    start: Any = None,
    batch_size: int | None = None,
) -> tuple[Vector, Vector]:
    """Walk downhill from `start` or θ = 0, and return the final θ and the cost before each step.

        ∇J = Xᵀ(Xθ - y) / m

    With a `batch_size`, each step takes the gradient of only the next so many rows; a size of 1 is
    stochastic descent. The features are used at the scale given, so `standardize` them first.

    >>> gradient_descent([-1, 1], [2, 6], learning_rate=0.5, steps=3)
    ([3.5, 1.75], [10.0, 2.5, 0.625])
    """
    if not (is_finite(learning_rate) and learning_rate > 0):
        raise OptionError(f"learning_rate is {learning_rate!r}; it must be a number above 0")
    _require_count("steps", steps, 0)
    X, y = _design(X, y)
    rows, m = X.tolist(), len(y)
    size = m if batch_size is None else _require_count("batch_size", batch_size, 1)
    batches = [(i, transpose(rows[i : i + size])) for i in range(0, m, size)]
    history = Costs()

    def cost_and_gradient(theta: Vector) -> tuple[Number, Vector]:
        errors = _errors(multiply_vector(rows, theta), y)
        i, columns = batches[len(history) % len(batches)]
        batch = errors[i : i + size]
        gradient = [total / len(batch) for total in multiply_vector(columns, batch)]
        return dot(errors, errors) / (2 * m), gradient

    first = [0] * X.shape[1] if start is None else _theta(start, X.shape[1])
    for theta, J, gradient in descend(cost_and_gradient, first, learning_rate):
        record("step", theta, J, gradient)
        if len(history) == steps:
            break
        history.append(J)
    history.final = J
    return theta, history


class Costs(list):  # type: ignore[type-arg]  # MicroPython cannot subscript `list`
    """The cost before each step. The `final` one, after the last, is for `plot.cost`."""

    final: Number


def descend(
    cost_and_gradient: Callable[[Vector], tuple[Number, Vector]],
    theta: Vector,
    learning_rate: Number,
) -> Iterator[tuple[Vector, Number, Vector]]:
    """Yield θ, J(θ) and ∇J(θ) without end, stepping θ ← θ - learning_rate·∇J in between."""
    while True:
        cost, gradient = cost_and_gradient(theta)
        yield theta, cost, gradient
        theta = [t - learning_rate * g for t, g in zip(theta, gradient)]


def predict(X: Any, theta: Any) -> Vector:
    """Return h = θ₀ + θ₁x₁ + … + θₚxₚ for each row.

    >>> predict([0, 10], [1, 3])
    [1, 31]
    """
    rows = [[1] + row for row in _rows(X)]
    return multiply_vector(rows, _theta(theta, len(rows[0])))


def cost(X: Any, y: Any, theta: Any) -> Number:
    """Return J(θ) = Σ(hᵢ - yᵢ)² / 2m.

    >>> cost([1, 2], [1, 2], [0, 0])
    1.25
    """
    X, y = _design(X, y)
    errors = _errors(X @ _theta(theta, X.shape[1]), y)
    return dot(errors, errors) / (2 * len(y))


def standard_errors(X: Any, y: Any) -> list[float]:
    """Return √(σ²·(XᵀX)⁻¹ⱼⱼ) for each θⱼ, where σ² = Σ(hᵢ - yᵢ)² / (m - p - 1).

    >>> [round(se, 4) for se in standard_errors([1, 2, 3], [1, 2, 2])]
    [0.6236, 0.2887]
    """
    X, y = _design(X, y)
    m, parameters = X.shape
    if m <= parameters:
        raise NotEnoughDataError(f"{m} row(s) show no noise about a fit of {parameters} parameters")
    inverse = (X.T @ X).inverse()
    theta = inverse @ (X.T @ y)
    errors = _errors(X @ theta, y)
    variance = dot(errors, errors) / (m - parameters)
    return [float(variance * inverse[j, j]) ** 0.5 for j in range(parameters)]


def standardize(X: Any) -> tuple[Rows, Vector, Vector]:
    """Return Z, the means and the standard deviations, where z = (x - mean) / sd in each column.

    The sd is the population's, √(Σ(xᵢ - x̄)² / m).

    >>> standardize([[1, 10], [3, 50]])
    ([[-1.0, -1.0], [1.0, 1.0]], [2.0, 30.0], [1.0, 20.0])
    """
    rows = _rows(X)
    means, sds = [], []
    for j, column in enumerate(zip(*rows)):
        _require_spread(column, f"column {j}")
        means.append(mean(column))
        deviations = [x - means[j] for x in column]
        sds.append((dot(deviations, deviations) / len(rows)) ** 0.5)
        if not (sds[j] and is_finite(sds[j])):
            raise InputError(f"the squares of column {j} are out of a float's range; rescale it")
    return [[(x - mu) / sd for x, mu, sd in zip(row, means, sds)] for row in rows], means, sds


def mean(values: Column) -> Number:
    """Return Σxᵢ / m."""
    return sum(values) / len(values)


def _errors(h: Vector, y: Vector) -> Vector:
    return [hi - yi for hi, yi in zip(h, y)]


def _design(X: Any, y: Any) -> tuple[Matrix, Vector]:
    """Return X behind a column of ones, which makes the intercept a coefficient like the rest."""
    require_paired([("X", X), ("y", y)])
    rows, targets = _rows(X), _rows(y, "y")
    if len(rows) != len(targets) or len(targets[0]) != 1:
        raise InputError(f"X has {len(rows)} rows, so y must be as many numbers, in one column")
    # In one Matrix, Fractions in either X or y make the ints of both exact.
    table = Matrix([[1] + row + target for row, target in zip(rows, targets)]).tolist()
    return Matrix([row[:-1] for row in table]), [row[-1] for row in table]


def _rows(values: Any, name: str = "X") -> Rows:
    """Return checked rows. A flat sequence is one column."""
    items = as_rows(values, name)
    flat = all(not isinstance(item, (list, tuple)) for item in items)
    try:
        return Matrix([[item] for item in items] if flat else items).tolist()
    except InputError as error:
        raise InputError(f"{name}: {error}")


def _theta(values: Any, size: int) -> Vector:
    theta = [cell for row in _rows(values, "theta") for cell in row]
    if len(theta) != size:
        raise InputError(f"theta has {len(theta)} value(s), but needs {size}, the intercept first")
    return theta


def _require_count(name: str, value: Any, least: int) -> int:
    if not (is_finite(value) and value >= least and value == int(value)):
        raise OptionError(f"{name} is {value!r}; it must be a whole number, {least} or more")
    return int(value)


def _require_spread(column: Column, name: str) -> None:
    # Not `Σ(x - x̄)² == 0`: rounding in the mean can leave that above 0 for a constant column.
    if min(column) == max(column):
        raise NotEnoughDataError(f"{name} is constant at {column[0]}; it needs two distinct values")
