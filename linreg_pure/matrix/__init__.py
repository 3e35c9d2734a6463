"""Matrices as plain lists of rows: the transpose, the product and the inverse.

Any kind of number will do, and on Fractions nothing is rounded. The other files in this folder can
wait for a second reading:

    dense         the class `Matrix`, which adds operators and checks to these functions
    pivoting      a more careful choice of pivots, which also finds a matrix's rank
    integer_ldl   the inverse of XᵀX in long integers, for when floats are too short
"""

from __future__ import annotations

from ..runtime import quick_dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any

    from ..runtime import Real, Scalar, T

    # An entry of a `Matrix`, or a number given to `textbook`. It stays the kind of number that
    # the user chose (int, float, Fraction, Decimal...), so no closed list of types describes it.
    UserNumber = Any
    Vector = list[UserNumber]
    Rows = list[Vector]

# ---- Matrices ----


def pairs(a: Sequence[T], b: Sequence[T]) -> Iterator[tuple[T, T]]:
    """Pair off the entries of two lists, which must be of one length."""
    if len(a) != len(b):
        raise ValueError("the lengths must be equal, but are " + str([len(a), len(b)]))
    return zip(a, b)


def dot(a: Sequence[Scalar], b: Sequence[Scalar]) -> Scalar:
    """Return a[0]*b[0] + a[1]*b[1] + ..."""
    return sum(x * y for x, y in pairs(a, b))  # type: ignore[return-value, misc]


def transpose(A: Sequence[Sequence[Scalar]]) -> list[list[Scalar]]:
    """Return A', whose rows are the columns of A."""
    if len(set(map(len, A))) > 1:
        raise ValueError("the lengths of the rows must be equal")
    return [list(column) for column in zip(*A)]


def multiply_vector(A: Sequence[Sequence[Scalar]], x: Sequence[Scalar]) -> list[Scalar]:
    """Return Ax, whose entry i is row i of A dotted with x."""
    return [dot(row, x) for row in A]


def multiply(A: Sequence[Sequence[Scalar]], B: Sequence[Sequence[Scalar]]) -> list[list[Scalar]]:
    """Return AB, whose entry (i, j) is row i of A dotted with column j of B.

    >>> multiply([[1, 2], [3, 4]], [[0, 1], [1, 0]])
    [[2, 1], [4, 3]]
    """
    columns = transpose(B)
    return [[dot(row, column) for column in columns] for row in A]


def identity(n: int) -> Rows:
    """Return I, the n by n matrix with ones on its diagonal and zeros elsewhere."""
    return [[1 if i == j else 0 for j in range(n)] for i in range(n)]


def eliminate(rows: list[list[Real]], r: int, c: int) -> None:
    """Turn column c into a 1 in row r and a 0 in every other row, in place.

    Row r is divided by rows[r][c], the "pivot". Every other row then loses a multiple of row r.
    """
    pivot_row = rows[r]
    pivot = pivot_row[c]
    columns = [k for k, entry in enumerate(pivot_row) if entry]  # a zero changes nothing
    for k in columns:
        pivot_row[k] = pivot_row[k] / pivot
    for i, row in enumerate(rows):
        factor = row[c]
        if factor and i != r:
            for k in columns:
                row[k] = row[k] - factor * pivot_row[k]


def largest_pivot(rows: Rows, c: int) -> int:
    """Return the row, from c down, with the largest entry in column c. This is partial pivoting.

    Dividing by a smaller entry would magnify the rounding in its row.
    """
    best = max(range(c, len(rows)), key=lambda i: abs(rows[i][c]))
    if rows[best][c] == 0:
        raise ValueError("the matrix is singular: its columns are dependent")
    return best


def gauss_jordan(A: Rows, choose_pivot: Callable[[Rows, int], int]) -> Rows:
    """Reduce [A | I] to [I | B] by operations on its rows, and return B. Then BA = I."""
    n = len(A)
    rows = [list(row) + unit_row for row, unit_row in zip(A, identity(n))]
    for c in range(n):
        r = choose_pivot(rows, c)
        rows[c], rows[r] = rows[r], rows[c]
        eliminate(rows, c, c)
    return [row[n:] for row in rows]


def is_lost(small: UserNumber, large: UserNumber) -> bool:
    """Say whether `small` is mere rounding beside `large`. Among Fractions, only 0 is."""
    margin = 16  # for a few roundings on the way
    return not margin * large + small > margin * large


def inverse(A: Rows, roundings: int = 1) -> Rows:
    """Return the inverse of A, whose entries may each have been rounded so many times.

    >>> inverse([[2, 1], [4, 3]])
    [[1.5, -0.5], [-2.0, 1.0]]
    """
    if len(transpose(A)) != len(A):
        raise ValueError("only a square matrix has an inverse")
    B = gauss_jordan(A, largest_pivot)
    # Rounding can turn a pivot of 0 into 1e-16, which makes B huge and meaningless. The products
    # that add up to each 1 on the diagonal of BA are then so large that the 1 is lost among them.
    for row, column in zip(B, transpose(A)):
        size = sum(abs(b * a) for b, a in zip(row, column))
        if is_lost(1, roundings * size):
            raise ValueError("the matrix is singular: its columns are dependent, but for rounding")
    return B


# ---- The rest is not in docs/linreg.py ----

if quick_dot is not None and not TYPE_CHECKING:
    dot = quick_dot  # noqa: F811


def mirrored(lower: list[list[Scalar]]) -> list[list[Scalar]]:
    """Return the symmetric matrix that has this lower triangle, diagonal included.

    Row i goes on past the diagonal with the entries that are below the diagonal in column i.

    >>> mirrored([[1], [2, 3], [4, 5, 6]])
    [[1, 2, 4], [2, 3, 5], [4, 5, 6]]
    """
    return [row + [below[i] for below in lower[i + 1 :]] for i, row in enumerate(lower)]


def quadratic_form(A: Sequence[Sequence[Scalar]], x: Sequence[Scalar]) -> Scalar:
    """Return xᵀAx = Σᵢ Σⱼ xᵢ·Aᵢⱼ·xⱼ."""
    return dot(x, multiply_vector(A, x))


def __getattr__(name: str) -> object:
    """Load `Matrix` when it is asked for here, as a pickle in saved format 1 does."""
    if name != "Matrix":
        raise AttributeError(name)
    from .. import Matrix

    return Matrix
