"""Checking what the functions of `textbook` are given, and putting it into the shapes they use."""

from __future__ import annotations

from ..data import as_rows
from ..data.cells import is_finite
from ..data.sequences import require_paired
from ..errors import InputError, NotEnoughDataError, OptionError
from ..matrix import Matrix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..matrix.core import UserNumber


def design_and_targets(X: object, y: object) -> tuple[Matrix, list[UserNumber]]:
    """Return the design matrix, and y as a flat list.

    The design matrix is X with a column of ones in front, which makes the intercept a coefficient
    like the others.

    >>> design_and_targets([5, 7], [2, 3])
    (Matrix([[1, 5], [1, 7]]), [2, 3])
    """
    require_paired([("X", X), ("y", y)])
    x_rows = checked_rows(X, "X")
    y_rows = checked_rows(y, "y")
    if len(x_rows) != len(y_rows) or len(y_rows[0]) != 1:
        raise InputError(f"X has {len(x_rows)} rows, so y must be as many numbers, in one column")
    # In one Matrix, Fractions in either X or y make the ints of both exact.
    table = Matrix([[1] + x_row + y_row for x_row, y_row in zip(x_rows, y_rows)]).tolist()
    design = Matrix([row[:-1] for row in table])
    targets = [row[-1] for row in table]
    return design, targets


def checked_rows(values: object, name: str) -> list[list[UserNumber]]:
    """Return the argument called `name` as rows of finite numbers. A flat sequence is a column."""
    rows = as_rows(values, name)
    is_flat = not any(isinstance(item, (list, tuple)) for item in rows)
    if is_flat:
        rows = [[item] for item in rows]
    try:
        return Matrix(rows).tolist()
    except InputError as error:
        raise InputError(f"{name}: {error}")


def checked_theta(values: object, size: int) -> list[UserNumber]:
    """Return θ as a flat list of `size` finite numbers."""
    theta = [entry for row in checked_rows(values, "theta") for entry in row]
    if len(theta) != size:
        raise InputError(f"theta has {len(theta)} value(s), but needs {size}, the intercept first")
    return theta


def checked_count(value: UserNumber, name: str, least: int) -> int:
    """Return the option called `name` as an int, which must be `least` or more."""
    if not (is_finite(value) and value >= least and value == int(value)):
        raise OptionError(f"{name} is {value!r}; it must be a whole number, {least} or more")
    return int(value)


def require_learning_rate(learning_rate: UserNumber) -> None:
    """Refuse a learning rate that is not a finite number above 0."""
    if not (is_finite(learning_rate) and learning_rate > 0):
        raise OptionError(f"learning_rate is {learning_rate!r}; it must be a number above 0")


def only_feature(design: Matrix) -> list[UserNumber]:
    """Return the column x of the design matrix [1 | x], and refuse a design with more features."""
    features = design.shape[1] - 1
    if features != 1:
        raise InputError(f"closed_form takes one feature, not {features}")
    x: list[UserNumber] = design[:, 1]
    return x


def require_spread(column: Sequence[UserNumber], name: str) -> None:
    """Refuse a constant column.

    Testing Σ(x - x̄)² = 0 would not do: rounding in x̄ can leave that sum above 0.
    """
    if min(column) == max(column):
        raise NotEnoughDataError(f"{name} is constant at {column[0]}; it needs two distinct values")


def require_sums_in_range(sxx: UserNumber, sxy: UserNumber) -> None:
    """Refuse the sums of a slope if either overflowed, or if Σ(x - x̄)² underflowed to 0."""
    if sxx == 0 or not is_finite(sxx) or not is_finite(sxy):
        raise InputError("the squares are out of a float's range; rescale, or use LinearRegression")


def require_sd_in_range(sd: UserNumber, name: str) -> None:
    """Refuse a column's standard deviation if its squares overflowed, or underflowed to 0."""
    if sd == 0 or not is_finite(sd):
        raise InputError(f"the squares of {name} are out of a float's range; rescale it")


def require_spare_rows(m: int, parameters: int) -> None:
    """Refuse to estimate the noise from m rows that the fit could pass through exactly."""
    if m <= parameters:
        raise NotEnoughDataError(f"{m} row(s) show no noise about a fit of {parameters} parameters")
