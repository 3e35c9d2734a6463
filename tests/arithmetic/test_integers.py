import struct
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from linreg_pure.arithmetic import integers
from linreg_pure.arithmetic.integers import long_division, split

wide = st.builds(int.__lshift__, st.integers(1, 2**60), st.integers(0, 1200))


@given(st.floats(allow_nan=False, allow_infinity=False) | st.integers())
def test_split_loses_nothing(number):
    n, shift = split(number)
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
            patch.setattr(integers, name, value)
        found = long_division(*number.as_integer_ratio())
    assert (found,) == struct.unpack("f", struct.pack("f", number))
