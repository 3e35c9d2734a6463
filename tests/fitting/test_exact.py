"""The exact layer: Decimals and Fractions, ties, zeros, and tables that were once slow."""

import math
import random
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import Exact
from promises import assert_predicts, fit_and_oracle
from reference_data import NIST, nist
from strategies import make_table
from support import close, need_data, quiet_fit, took_float_path

from linreg_pure import InputError, LinearRegression, NotEnoughDataError, textbook
from linreg_pure.moments import exact_kernel

CELLS = [
    st.decimals(-(10**6), 10**6, places=3),
    st.decimals(1, Decimal("1.000000000000000001"), places=25),
    st.fractions(-99, 99, max_denominator=30),
    st.integers(-9, 9) | st.integers(),
    st.integers(-9, 9) | st.fractions(-9, 9, max_denominator=9) | st.sampled_from([0.1, 2.5]),
]


@st.composite
def rational_tables(draw):
    n = draw(st.integers(6, 9))
    kinds = draw(st.lists(st.sampled_from(CELLS), min_size=2, max_size=4))
    *columns, y = [draw(st.lists(kind, min_size=n, max_size=n)) for kind in kinds]
    weight = st.fractions(Fraction(1, 7), 5, max_denominator=7) | st.just(Decimal("0.3"))
    return list(zip(*columns)), y, draw(st.none() | st.lists(weight, min_size=n, max_size=n))


@given(rational_tables(), st.booleans(), st.integers(1, 2))
def test_decimals_and_fractions_keep_every_digit(table, intercept, degree):
    model, oracle = fit_and_oracle(*table, exact=True, fit_intercept=intercept, degree=degree)
    assert oracle.kept(model.intercept_, model.coef_) == [float(t) for t in oracle.theta]
    assert_predicts(model, oracle, table[0], 1e-9)
    assume(oracle.df > 0)
    errors = model.summary().std_errors
    truths = list(map(float, oracle.std_errors()))
    assert oracle.kept(errors[0], errors[intercept:]) == close(truths, 1e-14)


@given(rational_tables())
def test_rational_rows_stream_and_save_as_one_fit(table):
    X, y, w = table
    whole, streamed = fit_and_oracle(*table, exact=True)[0], LinearRegression(exact=True)
    assume(not whole.dropped_)
    for i in reversed(range(len(y))):
        streamed.partial_fit([X[i]], [y[i]], w and [w[i]])
        streamed = LinearRegression.from_json(streamed.to_json()) if i == len(y) - 1 else streamed
    assert streamed.to_json() == whole.to_json()


def test_the_model_agrees_with_the_textbook_on_fractions():
    X = [[Fraction(1, k), Fraction(k * k, 7)] for k in range(1, 9)]
    y = [Fraction(k % 3, 11) for k in range(8)]
    model = quiet_fit(X, y, exact=True)
    assert [model.intercept_, *model.coef_] == list(map(float, textbook.normal_equation(X, y)))


@pytest.mark.parametrize("name", NIST)
def test_nist_as_typed_has_all_15_digits(name):
    need_data()
    case = nist(name, Decimal)
    found = LinearRegression(exact=True, **case.options).fit(case.X, case.y).summary().estimates
    for b, certified in zip(found, case.estimates):
        assert abs(Decimal(b) - certified) <= Decimal(10) ** (certified.adjusted() - 14)


@pytest.mark.parametrize(
    "x",
    [
        [Fraction(1, k) for k in range(1, 5000)],
        [Decimal("1e-401"), 1, 2],
        [Decimal("1e-999999999"), 1, 2],
        [Decimal("1e999999999"), 1, 2],
    ],
)
def test_a_huge_denominator_is_refused(x):
    with pytest.raises(InputError, match="1e400|too large or small"):
        quiet_fit(x, range(len(x)), exact=True)


def test_the_limits_edge_is_allowed_and_only_exact_has_one():
    assert quiet_fit([Decimal("1e-400"), 1, 2], [0, 1, 2], exact=True).coef_ == [1]
    x = [Fraction(1, k) for k in range(1, 5000)]
    assert quiet_fit(x, x).coef_ == [1]


@pytest.mark.parametrize("p", [1, 2, 5, 40])
@given(low=st.floats(-1e30, 1e30), seed=st.integers(0, 99))
def test_a_tie_rounds_to_even_however_wide_the_table(p, low, seed):
    rng, high = random.Random(seed), math.nextafter(low, math.inf)
    rest = [[rng.gauss(0, 1) for _ in range(p)] for _ in range(p)]
    model = quiet_fit([[0] * p] * 2 + rest, [low, high] + [rng.random() for _ in rest], exact=True)
    assert model.intercept_ == float((Fraction(low) + Fraction(high)) / 2)


@pytest.mark.parametrize("nudge", [1e-300, -1e-300])
def test_a_hair_from_a_tie_is_not_one(nudge):
    X, y = [[0, 0]] * 4 + [[3, 1], [1, 7]], [4, 2.0**-51, nudge, 0, 1, 1]
    assert quiet_fit(X, y).intercept_ == float(Exact(X, y).theta[0]) == 1 + 2**-52 * (nudge > 0)


def test_zeros_and_perfect_fits_are_exact_in_a_wide_table():
    X = [[3 * x for x in row] for row in make_table(["ints"] * 30, 50, 1, 0)[0]]
    model = quiet_fit(X, [row[4] // 3 for row in X])
    assert model.coef_ == [1 / 3 * (j == 4) for j in range(30)] and model.intercept_ == 0
    assert model.summary().residual_sd == 0


def test_a_tiny_cell_lengthens_only_its_own_row(monkeypatch):
    X, y = make_table(["normal"] * 2, 50, 1, 0)
    X[7][0], seen, products = 1e-300, [], exact_kernel._products
    monkeypatch.setattr(
        exact_kernel, "_products", lambda a, b, n: seen.append(n) or products(a, b, n)
    )
    model, oracle = fit_and_oracle(X, y, degree=2)
    assert seen == [49, 1] and [model.intercept_, *model.coef_] == list(map(float, oracle.theta))


def test_a_column_of_zeros_is_dropped_without_a_second_pass():
    X, y = make_table(["normal"] * 2, 200, 1, 0)
    model = quiet_fit([[a, 0, b] for a, b in X], y)
    assert took_float_path(model) and model.dropped_ == [1]
    found = model.summary().std_errors
    assert found[:2] + found[3:] == close(quiet_fit(X, y).summary().std_errors, 1e-9)


def test_a_spreadsheets_15_digits_count_as_rounding():
    x = [k / 7 + 1 for k in range(9)]
    assert quiet_fit([[v, float(f"{v / 1.8:.15g}")] for v in x], range(9)).dropped_ == [1]


def test_a_column_that_barely_varies_is_not_called_constant():
    with pytest.raises(NotEnoughDataError, match="^x varies too little for its size.*ints"):
        quiet_fit([1e15 + k / 2 for k in range(9)], range(9))


def test_without_an_intercept_the_origin_predicts_zero():
    X = [[1.7e9 + k, 1.7e9 + k * k % 7] for k in range(70)]
    assert quiet_fit(X, [a - b for a, b in X], fit_intercept=False).predict([[0, 0]]) == [0]


@pytest.mark.parametrize("power", range(1, 12))
def test_predictions_hold_100_sds_out_across_correlated_columns(power):
    rng = random.Random(power)
    X = [[(a := rng.gauss(0, 1)), a + rng.gauss(0, 1) * 2.0**-power] for _ in range(300)]
    model, oracle = fit_and_oracle(X, [a + rng.gauss(0, 1) for a, _ in X])
    assert_predicts(model, oracle, [[90, -90], [-90, 90], [90, 90]], 1e-9)


def test_a_polynomial_is_accurate_at_a_distant_root():
    X = [[k / 8] for k in range(-9, 10)]
    y = [x**5 * (x - 60.1) for [x] in X]
    assert_predicts(*fit_and_oracle(X, y, degree=6), [[60.1]], 1e-9)


def test_a_curve_in_narrow_decimals_is_centred_among_them():
    x = [Decimal("0.41") + Decimal(k) / 10**6 for k in range(9)]
    model = LinearRegression(exact=True, degree=2).fit(x, [k * k % 7 for k in range(9)])
    assert model.solved().centre() == [0.410004]
