import random
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import invertible, matrices
from support import close, need_module

from linreg_pure import InputError, Matrix, OutOfRangeError, SingularMatrixError

sizes = st.integers(1, 4)


def rescaled(rows, seed, reach=60):
    """Return D₁·A·D₂ in floats, for wild diagonal matrices, and their diagonals."""
    rng = random.Random(seed)
    left = [10 ** rng.uniform(-reach, reach) for _ in rows]
    right = [10 ** rng.uniform(-reach, reach) for _ in rows[0]]
    scaled = [[float(a) * r * c for a, c in zip(row, right)] for row, r in zip(rows, left)]
    return Matrix(scaled), left, right


@given(st.data(), sizes, sizes, sizes)
def test_the_transpose_of_a_product_reverses_it(data, m, n, p):
    a, b = data.draw(matrices(m, n)), data.draw(matrices(n, p))
    assert (a @ b).T == b.T @ a.T
    assert (a @ b).shape == (m, p)


@given(invertible())
def test_a_matrix_times_its_inverse_is_the_identity(a):
    assert a @ a.inverse() == a.inverse() @ a == Matrix.identity(a.shape[0])


@given(st.data(), sizes)
def test_determinants_multiply(data, n):
    a, b = data.draw(matrices(n, n)), data.draw(matrices(n, n))
    assert (a @ b).determinant() == a.determinant() * b.determinant()


@given(st.data(), invertible())
def test_solving_undoes_multiplying(data, a):
    x = data.draw(matrices(a.shape[0], 2))
    assert a.solve(a @ x) == x


@given(invertible(), st.integers())
def test_a_badly_scaled_matrix_inverts(a, seed):
    scaled, left, right = rescaled(a.tolist(), seed)
    inverse, exact = scaled.inverse(), a.inverse()
    for i, c in enumerate(right):
        for j, r in enumerate(left):
            # The entries are at most 1. Scaling can mislead the choice of pivot and cost digits.
            assert inverse[i, j] * c * r == pytest.approx(float(exact[i, j]), abs=1e-9)


@given(st.data(), st.integers(2, 6), st.integers(), st.sampled_from([0.3, 60]))
def test_rounding_does_not_hide_a_low_rank(data, n, seed, reach):
    k = data.draw(st.integers(1, n - 1))
    exact = data.draw(matrices(n, k)) @ data.draw(matrices(k, n))
    rounded = rescaled(exact.tolist(), seed, reach)[0]
    assert rounded.rank() == rounded.T.rank() == exact.rank() <= k
    assert rounded.determinant() == 0
    with pytest.raises(SingularMatrixError, match="singular"):
        rounded.inverse()


def test_rounding_that_is_passed_over_as_a_pivot_does_not_spread():
    rows = [[1, 1 / 30, 7 / 12, 1], [0, 1 / 20, 7 / 8, 0], [0, 1 / 5, 7 / 2, 0], [9, 0, 0, 9]]
    assert rescaled(rows, 196087)[0].T.rank() == 2
    rows = [[0, 0, 1, 1, 0], [0, 0, 1, 1, 1], [0] * 5, [0] * 5, [0, 0, 0, 0, 1]]
    assert rescaled(rows, 172)[0].T.rank() == 2


def test_rows_are_swapped_for_a_zero_pivot_and_for_a_tiny_one():
    assert Matrix([[0, 2], [3, 1]]).solve([4, 5]) == [1, 2]
    assert Matrix([[1e-20, 1], [1, 1]]).solve([1, 2]) == [1, 1]
    assert Matrix([[0, 2], [3, 1]]).determinant() == -6


def test_tiny_and_lopsided_matrices_are_not_singular():
    assert (Matrix.identity(3) * 1e-13).inverse()[1, 1] == close(1e13, 1e-15)
    assert Matrix([[1, 1e20, 0], [0, 1, 1e20], [0, 0, 1]]).inverse()[0, 2] == close(1e40, 1e-15)


def test_hilbert_matrices_invert_until_floats_run_out():
    def hilbert(n, one):
        return Matrix([[one / (i + j + 1) for j in range(n)] for i in range(n)])

    assert hilbert(9, 1.0).inverse()[0, 0] == close(81, 1e-4)  # its condition number is 5e11
    assert hilbert(15, 1.0).rank() < 15
    assert hilbert(15, Fraction(1)).inverse()[0, 0] == 225


def test_ints_among_fractions_stay_exact():
    assert Matrix([[3, 1], [1, Fraction(1, 2)]]).inverse().tolist() == [[1, -2], [-2, 6]]
    assert Matrix([[3]]).solve([Fraction(1)]) == [Fraction(1, 3)]


def test_decimals_are_judged_by_their_own_rounding():
    third = Decimal(1) / 3
    assert Matrix([[third, 1], [1, 3]]).rank() == 1


def test_arithmetic_and_printing():
    a = Matrix([[1, 2], [3, 4]])
    assert a + a == 2 * a == a * 2
    assert a - a == Matrix([[0, 0], [0, 0]])
    assert a @ [1, 1] == [3, 7]
    assert a[1, 0] == 3 and a != a.T and a != a.tolist()
    assert repr(a) == "Matrix([[1, 2], [3, 4]])"
    assert str(Matrix([[Fraction(1, 3), 20], [-4, 5]])) == "[ 1/3  20 ]\n[  -4   5 ]"


def test_a_matrix_shares_nothing_with_its_caller():
    rows = [[2, 1], [1, 2]]
    a = Matrix(rows)
    rows[0][0] = a.tolist()[0][1] = 9
    a.inverse(), a.determinant()
    assert a.tolist() == [[2, 1], [1, 2]]


@pytest.mark.parametrize(
    "action, message",
    [
        (lambda: Matrix([]), "at least one row"),
        (lambda: Matrix([1, 2]), "each row must be a sequence"),
        (lambda: Matrix([[1, 2], [3]]), "row 1 has 1 values, but row 0 has 2"),
        (lambda: Matrix([[1, "2"]]), "row 0, column 1 is the text '2'"),
        (lambda: Matrix([[1], [float("nan")]]), "row 1, column 0 is nan"),
        (lambda: Matrix([[1, 2]]) @ Matrix([[1, 2]]), r"\(1, 2\) and \(1, 2\)"),
        (lambda: Matrix([[1, 2]]) + Matrix([[1]]), "must be the same"),
        (lambda: Matrix([[1, 2]]).inverse(), "square"),
        (lambda: Matrix([[1]]).solve([1, 2]), "right-hand side has 2"),
    ],
)
def test_bad_input_is_named(action, message):
    with pytest.raises(InputError, match=message):
        action()


@pytest.mark.parametrize("sign", [1, -1])
def test_a_determinant_in_range_is_found_whatever_the_order_of_its_factors(sign):
    diagonal = [10.0 ** (200 * sign * k) for k in (1, 1, -1, -1)]
    a = Matrix([[d * (i == j) for j in range(4)] for i, d in enumerate(diagonal)])
    assert a.determinant() == close(1, 1e-15)


def test_overflow_raises():
    with pytest.raises(OutOfRangeError):
        Matrix([[1, 10**400], [0, 1]]).rank()
    with pytest.raises(OutOfRangeError):
        Matrix([[1e200]]) @ Matrix([[1e200]])


TALL = Matrix([[1, 2], [3, 4], [5, 6]])
bounds = st.none() | st.integers(-5, 5)
slices = st.builds(slice, bounds, bounds, st.sampled_from([None, 1, 2, -1, -2]))


def test_a_slice_of_rows_gives_a_column():
    assert TALL[:, 0] == [1, 3, 5]


@given(st.integers(-3, 2) | slices, st.integers(-2, 1) | slices)
def test_indexes_mean_what_numpys_do(i, j):
    expected = need_module("numpy").array(TALL.tolist())[i, j]
    if expected.ndim < 2:
        assert TALL[i, j] == expected.tolist()
    elif expected.size:
        assert TALL[i, j] == Matrix(expected.tolist())
    else:
        with pytest.raises(InputError, match="the slices select"):
            TALL[i, j]


def test_numpys_ints_are_indexes():
    one = need_module("numpy").int64(1)
    assert (TALL[one, one], TALL[one:, one]) == (4, [4, 6])


def test_a_slice_shares_nothing_with_its_matrix():
    a = Matrix([[1, 2], [3, 4]])
    a[:, 0][0] = a[0, :][0] = 9
    assert a.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    "index, error, message",
    [
        ((3, 0), IndexError, "row 3 is out of range: the matrix has 3 row"),
        ((0, -3), IndexError, "column -3 is out of range: the matrix has 2 column"),
        ((slice(0), 2), IndexError, "column 2 is out of range"),
        ((0.0, 0), TypeError, "row index must be an int or a slice, not float"),
        ((0, [0, 1]), TypeError, "column index must be an int or a slice, not list"),
        ((True, 0), TypeError, "not bool"),
        ((slice(0.5), 0), TypeError, "slice indices must be integers"),
        (0, TypeError, r"as a\[i, j\]"),
        (slice(None), TypeError, r"as a\[i, j\]"),
        ((0, 0, 0), TypeError, r"as a\[i, j\]"),
    ],
)
def test_a_bad_index_is_named(index, error, message):
    with pytest.raises(error, match=message):
        TALL[index]


def test_kinds_of_number_that_cannot_be_added_are_refused():
    with pytest.raises(InputError, match="row 1 has a kind of number that cannot be added"):
        Matrix([[Fraction(1), 2], [Decimal(3), 4]])


def test_numpys_ints_become_pythons_and_so_do_not_overflow():
    big = need_module("numpy").int64(2**40)
    assert (Matrix([[big, 1]]) @ Matrix([[big], [1]])).tolist() == [[2**80 + 1]]


def test_dividing_by_a_number():
    assert Matrix([[1, 3]]) / 2 == Matrix([[0.5, 1.5]])
    assert (Matrix([[1, 2]]) / Fraction(3)).tolist() == [[Fraction(1, 3), Fraction(2, 3)]]
    for divisor, error in [(0, ZeroDivisionError), (Matrix([[1]]), TypeError), ("2", ValueError)]:
        with pytest.raises(error):
            Matrix([[1]]) / divisor
