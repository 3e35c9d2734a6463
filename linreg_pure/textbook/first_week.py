"""Least squares as a course first teaches it, on plain lists. Start reading here, after `matrix`.

X is m rows of p features, y holds the m targets, and theta the p + 1 coefficients, intercept first.
docs/linreg.py is this file and `matrix` joined, for reading in one sitting or for pasting.
"""

from __future__ import annotations

from ..matrix import dot, inverse, is_lost, multiply, multiply_vector, pairs, transpose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..matrix import Rows, UserNumber, Vector

# ---- A line, and how well it fits ----


def mean(values: Vector) -> UserNumber:
    """Return sum(values) / m."""
    return sum(values) / len(values)


def subtract(a: Vector, b: Vector) -> Vector:
    """Return a - b, entry by entry."""
    return [x - y for x, y in pairs(a, b)]


def deviations(values: Vector) -> Vector:
    """Return each value less the mean."""
    centre = mean(values)
    return [value - centre for value in values]


def as_rows(X: Vector) -> Rows:
    """Return X as rows. A flat list is one feature."""
    is_flat = len(X) > 0 and not isinstance(X[0], (list, tuple))
    return [[x] for x in X] if is_flat else X


def predict(X: Rows, theta: Vector) -> Vector:
    """Return h = theta[0] + theta[1]*x1 + ... + theta[p]*xp for each row."""
    slopes = theta[1:]
    return [theta[0] + dot(row, slopes) for row in as_rows(X)]


def cost(X: Rows, y: Vector, theta: Vector) -> UserNumber:
    """Return J = sum((h - y)^2) / 2m. The best theta is the one with the least J."""
    errors = subtract(predict(X, theta), y)
    return dot(errors, errors) / (2 * len(y))


def rmse(y: Vector, h: Vector) -> UserNumber:
    """Return the root mean squared error, sqrt(sum((h - y)^2) / m)."""
    errors = subtract(h, y)
    return (dot(errors, errors) / len(y)) ** 0.5


def r2_score(y: Vector, h: Vector) -> UserNumber:
    """Return R^2 = 1 - sum((h - y)^2) / sum((y - mean(y))^2), the share of y that h explains."""
    errors = subtract(h, y)
    if min(y) == max(y):
        raise ValueError("y is constant, so there is nothing to explain")
    dy = deviations(y)
    return 1 - dot(errors, errors) / dot(dy, dy)


# ---- Three ways to find the best line ----


def closed_form(x: Vector, y: Vector) -> tuple[UserNumber, UserNumber]:
    """Return the intercept and the slope for one feature.

    >>> closed_form([0, 1, 2], [1, 4, 7])
    (1.0, 3.0)
    """
    if min(x) == max(x):
        raise ValueError("x is constant, so there is no slope")
    dx = deviations(x)
    dy = deviations(y)
    slope = dot(dx, dy) / dot(dx, dx)
    intercept = mean(y) - slope * mean(x)
    return intercept, slope


def with_ones(X: Rows) -> Rows:
    """Return the design matrix D: X with a column of ones in front, so that h = D theta."""
    rows = as_rows(X)
    if len(rows) > 1 and [1] * len(rows) in transpose(rows):
        raise ValueError("X has a column of ones; leave it out, since we add it ourselves")
    one = rows[0][0] * 0 + 1  # of the same kind as X, so that Fractions stay exact
    return [[one] + list(row) for row in rows]


def normal_equation(X: Rows, y: Vector, invert: Callable[[Rows], Rows] = inverse) -> Vector:
    """Return theta = inverse(D'D) D'y, at which the gradient of J is zero.

    >>> normal_equation([[0, 0], [1, 0], [0, 1], [1, 1]], [1, 3, 4, 6])
    [1.0, 2.0, 3.0]
    """
    D = with_ones(X)
    Dt = transpose(D)
    return multiply_vector(invert(multiply(Dt, D)), multiply_vector(Dt, y))


def gradient(X: Rows, y: Vector, theta: Vector) -> Vector:
    """Return the derivative of J by each coefficient, D'(h - y) / m."""
    errors = subtract(predict(X, theta), y)
    by_slopes = [dot(column, errors) / len(y) for column in transpose(as_rows(X))]
    return [mean(errors)] + by_slopes  # the intercept's column is all ones


def gradient_descent(
    X: Rows, y: Vector, learning_rate: UserNumber, steps: int
) -> tuple[Vector, Vector]:
    """Walk downhill from theta = 0. Return the last theta, and the cost before each step.

    >>> gradient_descent([-1, 1], [2, 6], learning_rate=0.5, steps=3)
    ([3.5, 1.75], [10.0, 2.5, 0.625])
    """
    theta: Vector = [0] * len(with_ones(X)[0])
    history = []
    for _ in range(steps):
        history.append(cost(X, y, theta))
        slope = gradient(X, y, theta)
        theta = [t - learning_rate * g for t, g in zip(theta, slope)]
    return theta, history


# ---- For real work ----


def rescale(column: Vector) -> tuple[Vector, UserNumber, UserNumber]:
    """Return z = (x - centre) / scale, which lies between -1 and 1, with its centre and scale."""
    if not all(x * 0 == 0 for x in column):
        raise ValueError("X and y must hold only finite numbers")
    centre = sorted(column)[len(column) // 2]  # the median: unlike the mean, it is never rounded
    scale = max(abs(x - centre) for x in column) or 1
    return [(x - centre) / scale for x in column], centre, scale


def fit(X: Rows, y: Vector) -> Vector:
    """Return the best theta, by the normal equation on centred and scaled columns.

    Without that step, a column that is far from zero, such as a year, loses digits in D'D.

    >>> fit([2020, 2021, 2022], [3, 5, 7])
    [-4037.0, 2.0]
    """
    columns = transpose(as_rows(X))
    if len(y) <= len(columns) or not columns:
        raise ValueError("a fit needs a feature, and more rows than features")
    z_columns, centres, scales = zip(*map(rescale, columns))
    if any(is_lost(scale, abs(centre)) for centre, scale in zip(centres, scales)):
        raise ValueError("a column is constant, but for rounding")
    Z = transpose(z_columns)
    v, y_centre, y_scale = rescale(y)

    def invert(A: Rows) -> Rows:
        return inverse(A, roundings=len(y))  # since each entry of D'D adds up m products

    theta = normal_equation(Z, v, invert)
    # Fitting the errors would give all zeros, but for rounding. Taking that away regains digits.
    errors = subtract(predict(Z, theta), v)
    theta = subtract(theta, normal_equation(Z, errors, invert))
    slopes = [t * y_scale / scale for t, scale in zip(theta[1:], scales)]
    intercept = y_centre + theta[0] * y_scale - dot(slopes, centres)
    return [intercept] + slopes
