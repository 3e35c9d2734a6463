"""Products of matrices that are plain lists of rows. Any kind of number will do."""

from __future__ import annotations

from ..runtime import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..runtime import Column, Number, Rows


def identity(n: int, one: Number = 1) -> Rows:
    """Return the n × n matrix with ones on its diagonal and zeros elsewhere."""
    zero = one - one
    return [[one if i == j else zero for j in range(n)] for i in range(n)]


def transpose(a: Sequence[Column]) -> Rows:
    """Return Aᵀ, whose rows are the columns of A.

    >>> transpose([[1, 2, 3], [4, 5, 6]])
    [[1, 4], [2, 5], [3, 6]]
    """
    return [list(column) for column in zip(*a)]


def multiply_vector(a: Sequence[Column], x: Column) -> list[Number]:
    """Return Ax, whose entry i is Σₖ Aᵢₖ·xₖ."""
    return [dot(row, x) for row in a]


def multiply(a: Sequence[Column], b: Sequence[Column]) -> Rows:
    """Return AB, whose entry (i, j) is row i of A times column j of B.

    >>> multiply([[1, 2], [3, 4]], [[0, 1], [1, 0]])
    [[2, 1], [4, 3]]
    """
    columns = transpose(b)
    return [[dot(row, column) for column in columns] for row in a]


def quadratic_form(a: Sequence[Column], x: Column) -> Number:
    """Return xᵀAx."""
    return dot(x, multiply_vector(a, x))
