import operator
import struct
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from oracle import sqrt

from linreg_pure import arithmetic
from linreg_pure.arithmetic import Ratio, long_division, to_fixed_point

wide = st.builds(int.__lshift__, st.integers(1, 2**60), st.integers(0, 1200))


@given(st.floats(allow_nan=False, allow_infinity=False) | st.integers())
def test_fixed_point_loses_nothing(number):
    n, shift = to_fixed_point(number)
    assert Fraction(n, 2**shift) == number


@given(wide, wide, st.sampled_from([1, -1, 0]))
@example(2**53 + 1, 1, 1)  # ties, either way
@example(2**53 + 3, 1, 1)
@example(3, 2**1075, 1)  # and among the subnormals
@example(2**1024 - 2**970, 1, 1)  # the first number to round to infinity
def test_long_division_rounds_as_python_does(n, d, sign):
    try:
        expected = sign * n / d
    except OverflowError:
        with pytest.raises(OverflowError):
            long_division(sign * n, d)
    else:
        assert long_division(sign * n, d) == expected


@given(st.floats(-3e38, 3e38))
@example(1 + 2**-24)  # a tie
@example(3 * 2.0**-150)  # and one among the subnormals
def test_long_division_rounds_to_a_boards_32_bit_floats(number):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"FLOAT_BITS": 24, "MAX_EXPONENT": 128, "MIN_EXPONENT": -149}.items():
            patch.setattr(arithmetic, name, value)
        found = long_division(*number.as_integer_ratio())
    assert (found,) == struct.unpack("f", struct.pack("f", number))


@pytest.mark.parametrize("op", [operator.add, operator.sub, operator.mul, operator.truediv])
@given(a=st.fractions(), b=st.fractions().filter(bool), k=st.integers().filter(bool))
def test_a_ratio_has_the_arithmetic_of_fractions(op, a, b, k):
    x, y = Ratio(*a.as_integer_ratio()), Ratio(*b.as_integer_ratio())
    for found, truth in [(op(x, y), op(a, b)), (op(x, k), op(a, k)), (k - x, k - a)]:
        assert Fraction(found.n, found.d) == truth and float(found) == float(truth)
        assert (bool(found), found <= y) == (bool(truth), truth <= b)


@given(wide, wide)
def test_a_root_is_in_range_where_its_square_is_not(n, d):
    truth = sqrt(Fraction(n, d))
    assert abs(Fraction(Ratio(n, d).sqrt()) - truth) <= truth / 2**51
