"""`Matrix`: the plain functions of `matrix` as operators, with their input checked."""

from __future__ import annotations

from ..data import as_rows
from ..data.cells import bad_cell, is_finite
from ..data.sequences import as_list
from ..errors import InputError, OutOfRangeError, SingularMatrixError
from ..runtime import NAN
from . import gauss_jordan, identity, multiply, transpose
from .pivoting import PivotChooser, reduce_columns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from . import Rows, UserNumber


class Matrix:
    """An immutable matrix, built from its rows. Fractions stay exact.

    >>> a = Matrix([[2, 1], [4, 3]])
    >>> print(a.inverse())
    [ 1.5  -0.5 ]
    [  -2     1 ]
    >>> a @ a.inverse() == Matrix.identity(2)
    True
    """

    def __init__(self, rows: Iterable[Iterable[UserNumber]] | Matrix) -> None:
        self._rows = _checked_rows(rows)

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

    def tolist(self) -> list[list[UserNumber]]:
        """Return a copy of the rows."""
        return [list(row) for row in self._rows]

    def __getitem__(self, index: tuple[int | slice, int | slice]) -> Any:
        """Return a[i, j]. As in numpy, one slice gives a flat list, and two slices a Matrix.

        >>> a = Matrix([[1, 2], [3, 4], [5, 6]])
        >>> a[2, 0], a[:, 0], a[-1, :]
        (5, [1, 3, 5], [5, 6])
        >>> a[1:, ::-1]
        Matrix([[4, 3], [6, 5]])
        """
        if not isinstance(index, tuple) or len(index) != 2:
            raise TypeError("index a Matrix as a[i, j]; for its rows, use a.tolist()")
        i, j = index
        if type(i) is int and type(j) is int:  # the commonest case, in a fraction of the time
            try:
                return self._rows[i][j]
            except (IndexError, OverflowError):  # MicroPython raises the second for a long int
                pass  # `_positions` will say which index is out of range

        height, width = self.shape
        rows = _positions(i, height, "row")
        columns = _positions(j, width, "column")
        if isinstance(i, slice) and isinstance(j, slice):
            return self._submatrix(rows, columns)
        entries = [self._rows[r][c] for r in rows for c in columns]
        if isinstance(i, slice) or isinstance(j, slice):
            return entries
        return entries[0]

    def _submatrix(self, rows: range, columns: range) -> Matrix:
        """Return the matrix of the entries at which these rows and columns cross."""
        if len(rows) == 0 or len(columns) == 0:
            raise InputError(
                f"the slices select {len(rows)} row(s) and {len(columns)} column(s) of the shape"
                + f" {self.shape}, but a matrix needs at least one row and one column"
            )
        return Matrix([[self._rows[r][c] for c in columns] for r in rows])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Matrix) and self._rows == other._rows

    def __add__(self, other: Matrix) -> Matrix:
        _require_matrix(other, "+")
        if self.shape != other.shape:
            raise InputError(f"the shapes {self.shape} and {other.shape} must be the same")
        row_pairs = zip(self._rows, other._rows)
        return _result([[a + b for a, b in zip(left, right)] for left, right in row_pairs])

    def __neg__(self) -> Matrix:
        return self * -1

    def __sub__(self, other: Matrix) -> Matrix:
        _require_matrix(other, "-")
        return self + (-other)

    def __mul__(self, factor: UserNumber) -> Matrix:
        if isinstance(factor, Matrix):
            raise TypeError("* multiplies a Matrix by a number; for the matrix product, use @")
        if not is_finite(factor):
            raise bad_cell(factor, "the factor")
        return _result([[factor * entry for entry in row] for row in self._rows])

    __rmul__ = __mul__

    def __truediv__(self, divisor: UserNumber) -> Matrix:
        if isinstance(divisor, Matrix):
            raise TypeError("/ divides a Matrix by a number; for a matrix, use solve or inverse")
        if not is_finite(divisor):
            raise bad_cell(divisor, "the divisor")
        if divisor == 0:
            raise ZeroDivisionError("a Matrix cannot be divided by zero")
        return _result([[entry / divisor for entry in row] for row in self._rows])

    def __matmul__(self, other: Any) -> Any:
        """Return the product: (AB)ᵢⱼ = Σₖ Aᵢₖ·Bₖⱼ. A flat list is a column, and gives a list."""
        if not isinstance(other, Matrix):
            return _as_flat_list(self @ _as_column(other))
        if self.shape[1] != other.shape[0]:
            raise InputError(
                f"cannot multiply shapes {self.shape} and {other.shape}: the first needs as many"
                + " columns as the second has rows"
            )
        return _result(multiply(self._rows, other._rows))

    def solve(self, b: Any) -> Any:
        """Return the x for which Ax = b, by reducing [A | b] to [I | x].

        x is a Matrix if b is a Matrix, and a flat list if b is a flat list.

        >>> Matrix([[0, 2], [3, 1]]).solve([4, 5])
        [1.0, 2.0]
        """
        if not isinstance(b, Matrix):
            return _as_flat_list(self.solve(_as_column(b)))
        n = self._square_size()
        if b.shape[0] != n:
            raise InputError(f"the matrix has {n} rows but the right-hand side has {b.shape[0]}")
        # Checking them together makes the ints of both exact, if either A or b has Fractions.
        augmented = _checked_rows([left + right for left, right in zip(self._rows, b._rows)])
        if len(_reduce(augmented, n)) < n:
            raise self._singular()
        return _result([row[n:] for row in augmented])

    def inverse(self) -> Matrix:
        """Return A⁻¹, which is the X for which AX = I."""
        chooser = PivotChooser(self._rows, self._square_size())

        def careful_pivot(rows: Rows, c: int) -> int:
            best = chooser.choose(rows, c, c)
            if best is None:
                raise self._singular()
            return best

        try:
            return _result(gauss_jordan(self._rows, careful_pivot))
        except OverflowError:
            raise _too_long_to_divide()

    def _singular(self) -> SingularMatrixError:
        n = self._square_size()
        return SingularMatrixError(
            f"the {n} x {n} matrix is singular, with rank {self.rank()}: up to rounding, a column"
            + " is a combination of the others. Remove it, or use Fractions if it is only close"
        )

    def determinant(self) -> UserNumber:
        """Return the product of the pivots, or 0 if the matrix is singular up to rounding."""
        n = self._square_size()
        pivots = _reduce(self.tolist(), n)
        if len(pivots) == n:
            first_factor = 1
        else:
            first_factor = 0 * abs(self._rows[0][0])  # a zero of the entries' own kind
        product = _balanced_product(first_factor, pivots)
        checked = _result([[product + 0]])  # adding 0 turns -0.0 into 0.0
        return checked[0, 0]

    def rank(self) -> int:
        """Return the number of independent columns, which is also that of independent rows."""
        pivots = _reduce(self.tolist(), self.shape[1])
        return len(pivots)

    def _square_size(self) -> int:
        """Return the n of an n × n matrix, and refuse any other shape."""
        height, width = self.shape
        if height != width:
            raise InputError(f"this needs a square matrix, but the shape is {self.shape}")
        return height

    def __repr__(self) -> str:
        return f"Matrix({self._rows})"

    def __str__(self) -> str:
        texts = [[_entry_text(entry) for entry in row] for row in self._rows]
        widths = [max(map(len, column)) for column in zip(*texts)]
        lines = []
        for row in texts:
            aligned = [" " * (width - len(text)) + text for text, width in zip(row, widths)]
            lines.append("[ " + "  ".join(aligned) + " ]")
        return "\n".join(lines)


def _require_matrix(other: object, operator: str) -> None:
    if not isinstance(other, Matrix):
        raise TypeError(f"{operator} needs a Matrix on both sides, not {type(other).__name__}")


def _positions(index: Any, size: int, axis: str) -> range:
    """Return the positions that an int or a slice selects from `size` rows or columns."""
    if isinstance(index, slice):
        return range(size)[index]
    is_integer = isinstance(index, int) or hasattr(index, "__index__")  # numpy's have that method
    if not is_integer or isinstance(index, bool):  # numpy would take a bool for a mask
        raise TypeError(f"a {axis} index must be an int or a slice, not {type(index).__name__}")
    if not isinstance(index, int):
        index = index.__index__()
    if not -size <= index < size:
        raise IndexError(f"{axis} {index} is out of range: the matrix has {size} {axis}(s)")
    position = index % size  # a negative index counts from the end
    return range(position, position + 1)


def _reduce(rows: list[list[UserNumber]], width: int) -> list[UserNumber]:
    """Run `reduce_columns` and return its pivots, with an overflow as this package's own error."""
    try:
        return reduce_columns(rows, width)
    except OverflowError:
        raise _too_long_to_divide()


def _too_long_to_divide() -> OutOfRangeError:
    return OutOfRangeError("an int is too large to divide as a float; use Fractions")


def _balanced_product(first: UserNumber, factors: list[UserNumber]) -> UserNumber:
    """Return first × Π factors, in an order that keeps the product near 1 for as long as it can.

    Then no partial product overflows or underflows, unless the whole product does.
    """
    remaining = sorted(factors, key=abs)
    product = first
    while remaining:
        if abs(product) > 1:
            product *= remaining.pop(0)  # the smallest
        else:
            product *= remaining.pop()  # the largest
    return product


def _entry_text(entry: UserNumber) -> str:
    """Return a float to six significant digits, or any other number in full."""
    if type(entry) is float:
        return f"{entry + 0:.6g}"  # adding 0 turns -0.0 into 0.0
    return str(entry)


def _as_column(values: Iterable[UserNumber]) -> Matrix:
    """Return a flat sequence as a matrix of one column."""
    return Matrix([[value] for value in as_list(values, "the vector")])


def _as_flat_list(column: Matrix) -> list[UserNumber]:
    """Return the entries of a matrix of one column."""
    return [row[0] for row in column.tolist()]


def _result(rows: list[list[UserNumber]]) -> Matrix:
    """Return computed rows as a Matrix. The operands were finite, so a bad entry is an overflow."""
    try:
        return Matrix(rows)
    except InputError:
        raise OutOfRangeError("the result is too large for a float; rescale, or use Fractions")


def _checked_rows(rows: object) -> list[list[UserNumber]]:
    """Return a copy of a rectangle of finite numbers, or refuse anything else.

    One int divided by another is a float, so in the copy any ints among Fractions are Fractions.
    """
    table = [as_list(row, "each row") for row in as_rows(rows, "the rows of a matrix")]
    if not table or not table[0]:
        raise InputError("a matrix needs at least one row and one column")
    width = len(table[0])
    for i, row in enumerate(table):
        if len(row) != width:
            raise InputError(f"row {i} has {len(row)} values, but row 0 has {width}")
    zero = _common_zero(table)
    if hasattr(zero, "item"):  # some entries are numpy's, whose ints would overflow in silence
        table = [[_from_numpy(entry) for entry in row] for row in table]
        zero = _common_zero(table)
    if type(zero) in (int, float):
        return table
    return [[entry + zero for entry in row] for row in table]


def _from_numpy(entry: UserNumber) -> UserNumber:
    return entry.item() if hasattr(entry, "item") else entry


def _common_zero(table: list[list[UserNumber]]) -> UserNumber:
    """Return 0 as the kind of number that arithmetic on these entries gives, or refuse a bad one.

    That is 0 times their sum. A bad entry spoils it, so good rows are not searched one by one.
    """
    zero: UserNumber = 0
    for i, row in enumerate(table):
        try:
            zero += sum(row) * 0
        except TypeError:
            _require_finite_entries(row, i)
            raise InputError(f"row {i} has a kind of number that cannot be added to the others")
        except ArithmeticError:
            zero = NAN
        if not is_finite(zero):
            _require_finite_entries(row, i)
            zero = 0.0  # the entries are good, and only their sum overflowed
    return zero


def _require_finite_entries(row: list[UserNumber], i: int) -> None:
    """Refuse the first entry of row i that is not a finite number."""
    for j, entry in enumerate(row):
        if not is_finite(entry):
            raise bad_cell(entry, f"row {i}, column {j}")
