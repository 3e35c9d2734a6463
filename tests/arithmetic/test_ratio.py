import operator
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import sqrt

from linreg_pure.arithmetic.ratio import Ratio

wide = st.builds(int.__lshift__, st.integers(1, 2**60), st.integers(0, 1200))


@pytest.mark.parametrize("op", [operator.add, operator.sub, operator.mul, operator.truediv])
@given(a=st.fractions(), b=st.fractions().filter(bool), k=st.integers().filter(bool))
def test_it_is_the_arithmetic_of_fractions(op, a, b, k):
    x, y = Ratio(*a.as_integer_ratio()), Ratio(*b.as_integer_ratio())
    for found, truth in [(op(x, y), op(a, b)), (op(x, k), op(a, k)), (k - x, k - a)]:
        assert Fraction(found.n, found.d) == truth and float(found) == float(truth)
        assert (bool(found), found <= y) == (bool(truth), truth <= b)


@given(wide, wide)
def test_a_root_is_in_range_where_its_square_is_not(n, d):
    truth = sqrt(Fraction(n, d))
    assert abs(Fraction(Ratio(n, d).sqrt()) - truth) <= truth / 2**51
