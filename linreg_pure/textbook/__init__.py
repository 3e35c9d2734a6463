"""The algorithms of `first_week` and `second_week`, with their input checked. Read those first.

These functions take any table that a model takes, name a bad cell, and invert by `Matrix`, which
chooses its pivots with more care. X has no column of ones; it is added here.

On Fractions they are exact, except those that take square roots. On floats they fail as the books
warn, which the tutorial shows; for real work use LinearRegression.
"""

from __future__ import annotations

from ..data import as_rows
from ..data.cells import is_finite
from ..data.sequences import require_paired
from ..errors import (
    InputError,
    NotEnoughDataError,
    OptionError,
    OutOfRangeError,
    SingularMatrixError,
)
from ..matrix import dot, transpose
from ..matrix.dense import Matrix
from . import first_week, second_week

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..matrix import Rows, UserNumber, Vector


def closed_form(x: object, y: object) -> tuple[UserNumber, UserNumber]:
    """Return the intercept and slope of the best line through the points (xᵢ, yᵢ).

        slope = Σ(xᵢ - x̄)(yᵢ - ȳ) / Σ(xᵢ - x̄)²        intercept = ȳ - slope·x̄

    >>> closed_form([0, 1, 2], [1, 4, 7])
    (1.0, 3.0)
    """
    rows, targets = _checked_table(x, y)
    if len(rows[0]) != 1:
        raise InputError(f"closed_form takes one feature, not {len(rows[0])}")
    [feature] = transpose(rows)
    _require_spread(feature, "x")
    intercept, slope = first_week.closed_form(feature, targets)
    if not is_finite(slope):
        raise InputError(
            "the products are out of a float's range; rescale, or use LinearRegression"
        )
    return intercept, slope


def normal_equation(X: object, y: object) -> Vector:
    """Return θ = (XᵀX)⁻¹Xᵀy, where the gradient of the cost is zero.

    >>> normal_equation([[0, 0], [1, 0], [0, 1], [1, 1]], [1, 3, 4, 6])
    [1.0, 2.0, 3.0]
    """
    rows, targets = _checked_table(X, y)
    _require_no_ones(rows)
    return _in_range(first_week.normal_equation(rows, targets, _careful_inverse))


def by_qr(X: object, y: object) -> Vector:
    """Return the same θ by factoring the design as QR, which loses half as many digits.

    >>> [round(t, 9) for t in by_qr([0, 1, 2], [1, 4, 7])]
    [1.0, 3.0]
    """
    rows, targets = _checked_table(X, y)
    _require_no_ones(rows)
    _in_range([dot(column, column) for column in transpose(rows)])
    try:
        return _in_range(second_week.by_qr(rows, targets))
    except OutOfRangeError:
        raise
    except ValueError as error:
        raise SingularMatrixError(str(error))


def ridge(X: object, y: object, penalty: UserNumber) -> Vector:
    """Return the θ with the least Σ(hᵢ - yᵢ)² + penalty·Σθⱼ², where the intercept is spared.

    >>> ridge([-1, 1], [0, 4], penalty=2)
    [2.0, 1.0]
    """
    if not (is_finite(penalty) and penalty >= 0):
        raise OptionError(f"penalty is {penalty!r}; it must be a number, 0 or more")
    rows, targets = _checked_table(X, y)
    _require_no_ones(rows)
    return _in_range(second_week.ridge(rows, targets, penalty, _careful_inverse))


def leverage(X: object) -> Vector:
    """Return each row's leverage: how far its prediction moves when its own y moves by 1.

    >>> [round(h, 3) for h in leverage([1, 2, 3])]
    [0.833, 0.333, 0.833]
    """
    rows = _checked_rows(X, "X")
    _require_no_ones(rows)
    return _in_range(second_week.leverage(rows, _careful_inverse))


def gradient_descent(
    X: object,
    y: object,
    learning_rate: UserNumber,
    steps: int,
    *,
    start: object = None,
    batch_size: int | None = None,
    momentum: UserNumber = 0,
) -> tuple[Vector, Vector]:
    """Walk downhill from `start` or θ = 0, and return the final θ and the cost before each step.

        θ ← θ - learning_rate·∇J        ∇J = Xᵀ(Xθ - y) / m

    With a `batch_size`, each step takes the gradient of only the next so many rows; a size of 1 is
    stochastic descent. A `momentum` adds that share of the last step to each. The features are used
    at the scale given, so `standardize` them first.

    >>> gradient_descent([-1, 1], [2, 6], learning_rate=0.5, steps=3)
    ([3.5, 1.75], [10.0, 2.5, 0.625])
    """
    run = DescentRun(X, y, learning_rate, steps, start, batch_size, momentum)
    if start is None and batch_size is None and momentum == 0:
        theta, costs = first_week.gradient_descent(run.X, run.y, learning_rate, run.steps)
        history = Costs(costs)
        history.final = run.cost(theta)
        return theta, history
    history = Costs()
    for theta in run.path():
        history.append(run.cost(theta))
    history.final = history.pop()
    return theta, history


class DescentRun:
    """The arguments of `gradient_descent`, checked. The plots and `explain` follow its `path`."""

    def __init__(
        self,
        X: object,
        y: object,
        learning_rate: UserNumber,
        steps: int,
        start: object = None,
        batch_size: int | None = None,
        momentum: UserNumber = 0,
    ) -> None:
        if not (is_finite(learning_rate) and learning_rate > 0):
            raise OptionError(f"learning_rate is {learning_rate!r}; it must be a number above 0")
        if not (is_finite(momentum) and 0 <= momentum < 1):
            raise OptionError(f"momentum is {momentum!r}; it must be at least 0, and below 1")
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.steps = _checked_count(steps, "steps", least=0)
        self.X, self.y = _checked_table(X, y)
        _require_no_ones(self.X)
        self.batch_size = len(self.y)
        if batch_size is not None:
            self.batch_size = _checked_count(batch_size, "batch_size", least=1)
        self.start = [0] * (len(self.X[0]) + 1) if start is None else _checked_theta(start, self.X)

    def path(self) -> Iterator[Vector]:
        """Yield θ as it starts, and after each step."""
        return second_week.descent_path(
            self.X,
            self.y,
            self.learning_rate,
            self.steps,
            self.start,
            self.batch_size,
            self.momentum,
        )

    def cost(self, theta: Vector) -> UserNumber:
        """Return J(θ) over all the rows."""
        return first_week.cost(self.X, self.y, theta)


class Costs(list):  # type: ignore[type-arg]  # MicroPython cannot subscript `list`
    """A list of the cost before each step of a descent."""

    final: UserNumber  # the cost after the last step, with which `plot.cost` ends its curve


def predict(X: object, theta: object) -> Vector:
    """Return h = θ₀ + θ₁x₁ + … + θₚxₚ for each row.

    >>> predict([0, 10], [1, 3])
    [1, 31]
    """
    rows = _checked_rows(X, "X")
    return first_week.predict(rows, _checked_theta(theta, rows))


def cost(X: object, y: object, theta: object) -> UserNumber:
    """Return J(θ) = Σ(hᵢ - yᵢ)² / 2m.

    >>> cost([1, 2], [1, 2], [0, 0])
    1.25
    """
    rows, targets = _checked_table(X, y)
    return first_week.cost(rows, targets, _checked_theta(theta, rows))


def gradient(X: object, y: object, theta: object) -> Vector:
    """Return ∇J, the derivative of the cost by each coefficient, the intercept first.

    >>> gradient([1, 2], [1, 2], [0, 0])
    [-1.5, -2.5]
    """
    rows, targets = _checked_table(X, y)
    return first_week.gradient(rows, targets, _checked_theta(theta, rows))


def standard_errors(X: object, y: object) -> list[float]:
    """Return √(σ²·(XᵀX)⁻¹ⱼⱼ) for each θⱼ, where σ² = Σ(hᵢ - yᵢ)² / (m - p - 1).

    >>> [round(se, 4) for se in standard_errors([1, 2, 3], [1, 2, 2])]
    [0.6236, 0.2887]
    """
    rows, targets = _checked_table(X, y)
    _require_no_ones(rows)
    m = len(rows)
    parameters = len(rows[0]) + 1
    if m <= parameters:
        raise NotEnoughDataError(f"{m} row(s) show no noise about a fit of {parameters} parameters")
    return _in_range(second_week.standard_errors(rows, targets, _careful_inverse))


def standardize(X: object) -> tuple[Rows, Vector, Vector]:
    """Return Z, the means and the standard deviations, where z = (x - mean) / sd in each column.

    The sd is the population's, √(Σ(xᵢ - x̄)² / m).

    >>> standardize([[1, 10], [3, 50]])
    ([[-1.0, -1.0], [1.0, 1.0]], [2.0, 30.0], [1.0, 20.0])
    """
    rows = _checked_rows(X, "X")
    if len(rows[0]) > 1:
        _require_no_ones(rows)
    for j, column in enumerate(transpose(rows)):
        _require_spread(column, f"column {j}")
    return second_week.standardize(rows)


# The checks


def _checked_table(X: object, y: object) -> tuple[Rows, Vector]:
    """Return X as rows and y as a flat list. Fractions in either make the ints of both exact."""
    require_paired([("X", X), ("y", y)])
    x_rows = _checked_rows(X, "X")
    y_rows = _checked_rows(y, "y")
    if len(x_rows) != len(y_rows) or len(y_rows[0]) != 1:
        raise InputError(f"X has {len(x_rows)} rows, so y must be as many numbers, in one column")
    table = Matrix([x_row + y_row for x_row, y_row in zip(x_rows, y_rows)]).tolist()
    return [row[:-1] for row in table], [row[-1] for row in table]


def _checked_rows(values: object, name: str) -> Rows:
    """Return the argument called `name` as rows of finite numbers. A flat sequence is a column."""
    rows = as_rows(values, name)
    is_flat = not any(isinstance(item, (list, tuple)) for item in rows)
    if is_flat:
        rows = [[item] for item in rows]
    try:
        return Matrix(rows).tolist()
    except InputError as error:
        raise InputError(f"{name}: {error}")


def _checked_theta(values: object, rows: Rows) -> Vector:
    """Return θ as a flat list of finite numbers, one for each column and one for the intercept."""
    theta = [entry for row in _checked_rows(values, "theta") for entry in row]
    size = len(rows[0]) + 1
    if len(theta) != size:
        _require_no_ones(rows)  # which is the likeliest cause
        raise InputError(f"theta has {len(theta)} value(s), but needs {size}, the intercept first")
    return theta


def _checked_count(value: UserNumber, name: str, least: int) -> int:
    """Return the option called `name` as an int, which must be `least` or more."""
    if not (is_finite(value) and value >= least and value == int(value)):
        raise OptionError(f"{name} is {value!r}; it must be a whole number, {least} or more")
    return int(value)


def _require_no_ones(rows: Rows) -> None:
    """Refuse a column of ones, which many books have in X."""
    try:
        first_week.with_ones(rows)
    except ValueError as error:
        raise InputError(str(error))


def _require_spread(column: Vector, name: str) -> None:
    """Refuse a constant column, or one whose Σ(x - x̄)² overflows, or underflows to 0.

    That sum cannot show the first: rounding in x̄ can leave it above 0.
    """
    if min(column) == max(column):
        raise NotEnoughDataError(f"{name} is constant at {column[0]}; it needs two distinct values")
    deviations = first_week.deviations(column)
    variance = dot(deviations, deviations) / len(column)
    if variance == 0 or not is_finite(variance):
        raise InputError(f"the squares of {name} are out of a float's range; rescale it")


def _careful_inverse(rows: Rows) -> Rows:
    return Matrix(list(map(_in_range, rows))).inverse().tolist()


def _in_range(results: Vector) -> Vector:
    """Return numbers that were worked out from finite ones, or refuse if any has overflowed."""
    if not all(map(is_finite, results)):
        raise OutOfRangeError("the result is too large for a float; rescale, or use Fractions")
    return results
