from math import prod
from operator import mul

from hypothesis import given
from hypothesis import strategies as st
from oracle import inner

from linreg_pure.design import ColumnDesign
from linreg_pure.moments import term_values
from linreg_pure.moments.recentring import Substitution

pairs = st.lists(st.integers(-99, 99), min_size=2, max_size=2)
TERMS = [(0,), (1,), (0, 0), (0, 1), (0, 0, 1), (0, 0, 0)]


def test_a_power_is_never_named_as_a_column_is():
    assert ColumnDesign(["a", "a^2"], 2, 2).term_names() == ["a", "(a^2)", "a^2", "a^2^2"]


def test_the_terms_are_the_powers_of_each_column_in_turn():
    assert term_values(ColumnDesign(None, 2, 3).terms, [2, 5], mul) == [2, 4, 8, 5, 25, 125]


@given(pairs, pairs, st.lists(st.integers(-9, 9), min_size=7, max_size=7))
def test_recentring_moves_the_terms_and_leaves_the_curve(x, centre, theta):
    def values(point):
        return [1] + [prod(point[j] for j in term) for term in TERMS]

    shift, t = Substitution(TERMS, centre), [a - c for a, c in zip(x, centre)]
    assert shift.terms(values(x)) == values(t)
    assert inner(shift.coefficients(theta), values(t)) == inner(theta, values(x))
