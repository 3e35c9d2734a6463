"""`Matrix`: the plain functions as operators, with checks. Fractions stay exact."""

from __future__ import annotations

from ..data.cells import as_list, bad_cell, is_finite
from ..data.rows import as_rows
from ..errors import InputError, OutOfRangeError, SingularMatrixError
from .core import identity, multiply, transpose
from .elimination import gauss_jordan, ignore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ..runtime import Number, Rows
    from .elimination import Recorder


class Matrix:
    """An immutable matrix, built from its rows.

    >>> a = Matrix([[2, 1], [4, 3]])
    >>> print(a.inverse())
    [ 1.5  -0.5 ]
    [  -2     1 ]
    >>> a @ a.inverse() == Matrix.identity(2)
    True
    """

    def __init__(self, rows: Iterable[Iterable[Number]] | Matrix) -> None:
        self._rows = _checked(rows)

    @staticmethod
    def identity(n: int) -> Matrix:
        """Return the n × n matrix with ones on its diagonal and zeros elsewhere."""
        return Matrix(identity(n))

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and the number of columns."""
        return len(self._rows), len(self._rows[0])

    @property
    def T(self) -> Matrix:
        """The transpose: (Aᵀ)ᵢⱼ = Aⱼᵢ."""
        return Matrix(transpose(self._rows))

    def tolist(self) -> Rows:
        """Return a copy of the rows."""
        return [list(row) for row in self._rows]

    def __getitem__(self, index: tuple[int, int]) -> Number:
        if not isinstance(index, tuple):
            raise TypeError("index a Matrix as a[i, j]; for its rows, use a.tolist()")
        i, j = index
        return self._rows[i][j]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Matrix) and self._rows == other._rows

    def __add__(self, other: Matrix) -> Matrix:
        if not isinstance(other, Matrix):
            return NotImplemented
        if self.shape != other.shape:
            raise InputError(f"the shapes {self.shape} and {other.shape} must be the same")
        return _result([[a + b for a, b in zip(*pair)] for pair in zip(self._rows, other._rows)])

    def __neg__(self) -> Matrix:
        return self * -1

    def __sub__(self, other: Matrix) -> Matrix:
        return self + -other if isinstance(other, Matrix) else NotImplemented

    def __mul__(self, factor: Number) -> Matrix:
        if isinstance(factor, Matrix):
            raise TypeError("* multiplies a Matrix by a number; for the matrix product, use @")
        if not is_finite(factor):
            raise bad_cell(factor, "the factor")
        return _result([[factor * a for a in row] for row in self._rows])

    __rmul__ = __mul__

    def __matmul__(self, other: Any) -> Any:
        """Return the product: (AB)ᵢⱼ = Σₖ Aᵢₖ·Bₖⱼ. A flat list is a column, and gives a list."""
        if not isinstance(other, Matrix):
            return _flat(self @ _column(other))
        if self.shape[1] != other.shape[0]:
            raise InputError(
                f"cannot multiply shapes {self.shape} and {other.shape}: the first needs as many"
                + " columns as the second has rows"
            )
        return _result(multiply(self._rows, other._rows))

    def solve(self, b: Any, record: Recorder = ignore) -> Any:
        """Return the x for which Ax = b, by reducing [A | b] to [I | x]. A list gives a list.

        >>> Matrix([[0, 2], [3, 1]]).solve([4, 5])
        [1.0, 2.0]
        """
        if not isinstance(b, Matrix):
            return _flat(self.solve(_column(b), record))
        n = self._side()
        if b.shape[0] != n:
            raise InputError(f"the matrix has {n} rows but the right-hand side has {b.shape[0]}")
        rows = _checked([left + right for left, right in zip(self._rows, b._rows)])
        record("augment", rows)
        rank = len(_reduce(rows, n, record))
        if rank < n:
            raise SingularMatrixError(
                f"the {n} x {n} matrix is singular, with rank {rank}: up to rounding, a column is"
                + " a combination of the others. Remove it, or use Fractions if it is only close"
            )
        return _result([row[n:] for row in rows])

    def inverse(self, record: Recorder = ignore) -> Matrix:
        """Return A⁻¹, which is the X for which AX = I."""
        inverse: Matrix = self.solve(Matrix.identity(self._side()), record)
        return inverse

    def determinant(self) -> Number:
        """Return the product of the pivots, or 0 if the matrix is singular up to rounding."""
        pivots = sorted(_reduce(self.tolist(), self._side()), key=abs)
        product = 1 if len(pivots) == self._side() else 0 * abs(self[0, 0])
        while pivots:  # large and small by turns, so that nothing overflows on the way
            product *= pivots.pop(0 if abs(product) > 1 else -1)
        return _result([[product + 0]])[0, 0]  # adding 0 turns -0.0 into 0.0

    def rank(self) -> int:
        """Return the number of independent columns, which is also that of independent rows."""
        return len(_reduce(self.tolist(), self.shape[1]))

    def _side(self) -> int:
        if self.shape[0] != self.shape[1]:
            raise InputError(f"this needs a square matrix, but the shape is {self.shape}")
        return self.shape[0]

    def __repr__(self) -> str:
        return f"Matrix({self._rows})"

    def __str__(self) -> str:
        text = [[f"{a + 0:.6g}" if type(a) is float else str(a) for a in row] for row in self._rows]
        widths = [max(map(len, column)) for column in zip(*text)]
        lines = ["  ".join(" " * (w - len(a)) + a for a, w in zip(row, widths)) for row in text]
        return "\n".join(f"[ {line} ]" for line in lines)


def _reduce(rows: Rows, width: int, record: Recorder = ignore) -> list[Number]:
    try:
        return gauss_jordan(rows, width, record)
    except OverflowError:
        raise OutOfRangeError("an int is too large to divide as a float; use Fractions")


def _column(values: Iterable[Number]) -> Matrix:
    return Matrix([[value] for value in as_list(values, "the vector")])


def _flat(column: Matrix) -> list[Number]:
    return [row[0] for row in column.tolist()]


def _result(rows: Rows) -> Matrix:
    """Wrap computed rows. Their inputs were finite, so a bad cell can only be an overflow."""
    try:
        return Matrix(rows)
    except InputError:
        raise OutOfRangeError("the result is too large for a float; rescale, or use Fractions")


def _checked(rows: Any) -> Rows:
    """Return a copy of the rows, having checked that they are a rectangle of finite numbers."""
    table = [as_list(row, "each row") for row in as_rows(rows, "the rows of a matrix")]
    if not table or not table[0]:
        raise InputError("a matrix needs at least one row and one column")
    zero: Number = 0
    for i, row in enumerate(table):
        if len(row) != len(table[0]):
            raise InputError(f"row {i} has {len(row)} values, but row 0 has {len(table[0])}")
        try:
            zero += sum(row) * 0  # a bad cell spoils the sum
        except (TypeError, ArithmeticError):
            zero = None
        if not is_finite(zero):
            for j, cell in enumerate(row):
                if not is_finite(cell):
                    raise bad_cell(cell, f"row {i}, column {j}")
            zero = 0.0
    if type(zero) in (int, float):
        return table
    # One int divided by another is a float, so the ints among Fractions become Fractions too.
    return [[cell + zero for cell in row] for row in table]
