"""Products of matrices that are plain lists of rows. Any kind of number will do."""

from __future__ import annotations

from ..runtime import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..runtime import Scalar

    # An entry of a `Matrix`, or a number given to `textbook`. It stays the kind of number that
    # the user chose (int, float, Fraction, Decimal...), so no closed list of types describes it.
    UserNumber = Any


def identity(n: int, one: Scalar = 1) -> list[list[Scalar]]:  # type: ignore[assignment]
    """Return the n × n matrix with `one` on its diagonal, and zeros of the same kind elsewhere."""
    zero = one - one
    return [[one if i == j else zero for j in range(n)] for i in range(n)]


def transpose(a: Sequence[Sequence[Scalar]]) -> list[list[Scalar]]:
    """Return Aᵀ, whose rows are the columns of A.

    >>> transpose([[1, 2, 3], [4, 5, 6]])
    [[1, 4], [2, 5], [3, 6]]
    """
    return [list(column) for column in zip(*a)]


def mirrored(lower: list[list[Scalar]]) -> list[list[Scalar]]:
    """Return the symmetric matrix that has this lower triangle, diagonal included.

    Row i goes on past the diagonal with the entries that are below the diagonal in column i.

    >>> mirrored([[1], [2, 3], [4, 5, 6]])
    [[1, 2, 4], [2, 3, 5], [4, 5, 6]]
    """
    return [row + [below[i] for below in lower[i + 1 :]] for i, row in enumerate(lower)]


def multiply_vector(a: Sequence[Sequence[Scalar]], x: Sequence[Scalar]) -> list[Scalar]:
    """Return Ax, whose entry i is Σₖ Aᵢₖ·xₖ."""
    return [dot(row, x) for row in a]


def multiply(a: Sequence[Sequence[Scalar]], b: Sequence[Sequence[Scalar]]) -> list[list[Scalar]]:
    """Return AB, whose entry (i, j) is row i of A times column j of B.

    >>> multiply([[1, 2], [3, 4]], [[0, 1], [1, 0]])
    [[2, 1], [4, 3]]
    """
    columns = transpose(b)
    return [[dot(row, column) for column in columns] for row in a]


def quadratic_form(a: Sequence[Sequence[Scalar]], x: Sequence[Scalar]) -> Scalar:
    """Return xᵀAx = Σᵢ Σⱼ xᵢ·Aᵢⱼ·xⱼ."""
    return dot(x, multiply_vector(a, x))
