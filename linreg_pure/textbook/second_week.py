"""What a course adds next, on plain lists. The symbols are those of `first_week`."""

from __future__ import annotations

from ..matrix import dot, inverse, is_lost, multiply, multiply_vector, transpose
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


def leverage(X: Rows, invert: Inverter = inverse) -> Vector:
    """Return the diagonal of the hat matrix D(DᵀD)⁻¹Dᵀ: how much of its own y each row predicts."""
    D = with_ones(X)
    B = invert(multiply(transpose(D), D))
    return [dot(row, multiply_vector(B, row)) for row in D]


def ridge(X: Rows, y: Vector, penalty: UserNumber, invert: Inverter = inverse) -> Vector:
    """Return θ = (DᵀD + λI)⁻¹Dᵀy for the penalty λ, which spares the intercept."""
    D = with_ones(X)
    Dt = transpose(D)
    A = multiply(Dt, D)
    for j in range(1, len(A)):
        A[j][j] += penalty
    return multiply_vector(invert(A), multiply_vector(Dt, y))


def take_out(Q: Rows, column: Vector) -> tuple[Vector, Vector]:
    """Return how much of each unit vector in Q the column has, and what is left of it then."""
    amounts = []
    for q in Q:
        amount = dot(q, column)
        column = [c - amount * entry for c, entry in zip(column, q)]
        amounts.append(amount)
    return amounts, column


def gram_schmidt(D: Rows) -> tuple[Rows, Rows]:
    """Return the columns of Q, and the rows of R, for which D = QR.

    Q's columns have length 1 and are perpendicular to each other. R is zero below its diagonal.
    """
    columns = transpose(D)
    Q: Rows = []
    Rt = []
    for column in columns:
        amounts, rest = take_out(Q, column)
        length = dot(rest, rest) ** 0.5
        if is_lost(length, dot(column, column) ** 0.5):
            raise ValueError("the columns are dependent, but for rounding")
        Q.append([entry / length for entry in rest])
        Rt.append(amounts + [length] + [0] * (len(columns) - len(Q)))
    return Q, transpose(Rt)


def by_qr(X: Rows, y: Vector) -> Vector:
    """Return the θ for which Rθ = Qᵀy, solving from the last equation up. DᵀD is never formed."""
    Q, R = gram_schmidt(with_ones(X))
    Qty, _ = take_out(Q, y)
    theta: Vector = [0] * len(R)
    for j in reversed(range(len(R))):
        theta[j] = (Qty[j] - dot(R[j], theta)) / R[j][j]
    return theta


def descent_path(
    X: Rows,
    y: Vector,
    learning_rate: UserNumber,
    steps: int,
    theta: Vector,
    batch_size: int,
    momentum: UserNumber = 0,
) -> Iterator[Vector]:
    """Yield θ as it starts, and after each step of a descent on batches, with momentum β.

        v ← β·v + ∇J        θ ← θ - learning_rate·v

    Each step takes the gradient of only the next `batch_size` rows, and after the last row the
    batches begin again.

    >>> list(descent_path([[1], [3]], [2, 4], 0.5, 2, [0, 0], batch_size=1))
    [[0, 0], [1.0, 1.0], [1.0, 1.0]]
    """
    firsts = range(0, len(y), batch_size)
    velocity: Vector = [0] * len(theta)
    yield theta
    for step in range(steps):
        first = firsts[step % len(firsts)]
        last = first + batch_size
        slope = gradient(X[first:last], y[first:last], theta)
        velocity = [momentum * v + g for v, g in zip(velocity, slope)]
        theta = [t - learning_rate * v for t, v in zip(theta, velocity)]
        yield theta
