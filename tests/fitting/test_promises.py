"""The promises about accuracy, against the oracle."""

import math
import random
import sys
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import assume, given, reject
from hypothesis import strategies as st
from oracle import Exact, inner
from promises import SUBNORMAL, assert_predicts, assert_within_promise, fit_and_oracle
from strategies import HARSH, make_table, mild_tables, raw_tables, tables, weights_for
from support import close, quiet_fit, took_float_path

from linreg_pure import ConvergenceError, OutOfRangeError, PrecisionError
from linreg_pure.fitting import Fit
from linreg_pure.moments import Moments, Sums

seeds = st.integers(0, 2**32)
ridges = st.sampled_from([0, 0, 0, 1e-9, 0.5, 1e4])


@given(tables(), st.booleans())
def test_the_normal_equation_keeps_its_promise(table, intercept):
    assert_within_promise(*fit_and_oracle(*table, fit_intercept=intercept))


@given(tables(max_features=1), st.booleans())
def test_the_closed_form_keeps_its_promise(table, intercept):
    assert_within_promise(*fit_and_oracle(*table, solver="closed_form", fit_intercept=intercept))


@given(tables(), st.booleans(), ridges, seeds)
def test_weights_and_ridge_equal_their_formula(table, intercept, ridge, seed):
    w = weights_for(len(table[1]), seed)
    assert_within_promise(*fit_and_oracle(*table, w, fit_intercept=intercept, ridge=ridge))


@given(tables(rows=[9, 40, 1100]) | raw_tables(), st.booleans(), ridges)
def test_exact_is_the_nearest_float(table, intercept, ridge):
    model, oracle = fit_and_oracle(*table, exact=True, fit_intercept=intercept, ridge=ridge)
    assert oracle.kept(model.intercept_, model.coef_) == [float(t) for t in oracle.theta]


@given(tables(rows=[9, 64]) | raw_tables())
def test_a_small_fit_is_exact_unasked(table):
    model, oracle = fit_and_oracle(*table)
    assert oracle.kept(model.intercept_, model.coef_) == [float(t) for t in oracle.theta]


@pytest.mark.parametrize("low", [1.0, 1 + 2**-52, -7.1, 5e-324, 1e300])
def test_a_tie_rounds_to_even(low):
    high = math.nextafter(low, math.inf)
    X, y = [[0], [0], [3], [3], [3]], [low, high, 0, 1, 1]
    assert quiet_fit(X, y).intercept_ == float((Fraction(low) + Fraction(high)) / 2)


@given(tables(rows=[9, 70, 200]) | raw_tables(), st.booleans(), st.none() | seeds)
def test_standard_errors_hold_nine_digits(table, intercept, seed):
    w = seed and weights_for(len(table[1]), seed) or None
    model, oracle = fit_and_oracle(*table, w, fit_intercept=intercept)
    truths = oracle.std_errors()
    assume(max(truths) < 1e308)
    errors = model.summary().std_errors
    for found, truth in zip(oracle.kept(errors[0], errors[intercept:]), truths):
        assert abs(Fraction(found) - truth) <= truth / 10**9 + SUBNORMAL


@given(tables(max_features=2, rows=[14, 40]), st.integers(2, 5), st.booleans(), ridges, seeds)
def test_polynomials_are_exact_and_predict_accurately(table, degree, intercept, ridge, seed):
    X, y = table
    w = weights_for(len(y), seed) if seed % 2 else None
    model, oracle = fit_and_oracle(X, y, w, degree=degree, fit_intercept=intercept, ridge=ridge)
    assert oracle.kept(model.intercept_, model.coef_) == [float(t) for t in oracle.theta]
    assert_predicts(model, oracle, [row for i, row in enumerate(X) if not w or w[i]], 1e-9)


@given(tables(rows=[9, 70]), st.booleans())
def test_predictions_are_accurate(table, intercept):
    assert_predicts(*fit_and_oracle(*table, fit_intercept=intercept), table[0], 1e-9)


@given(tables([k for k in HARSH if k != "near copy"], rows=[20, 70, 1100]), st.booleans(), ridges)
def test_gradient_descent_keeps_its_promise(table, intercept, ridge):
    X, y = table
    try:
        fitted = fit_and_oracle(
            X, y, None, "gradient_descent", fit_intercept=intercept, ridge=ridge
        )
    except ConvergenceError:
        assert not intercept  # uncentred columns with large offsets are nearly parallel
        reject()
    oracle = fitted[1]
    assume(oracle.inverse)
    inflation = [
        row[j] * inner(c, c) for j, (row, c) in enumerate(zip(oracle.inverse, oracle.columns))
    ]
    assume(intercept or sum(inflation) < 1e10)  # the promise's condition on the eigenvalues
    assert_predicts(*fitted, X, 1e-8)


@given(mild_tables(), st.sampled_from(["normal_equation", "gradient_descent"]))
def test_residuals_are_orthogonal_to_the_columns(table, solver):
    X, y = table
    model, oracle = fit_and_oracle(X, y, solver=solver)
    assume(oracle.inverse)
    residuals = [Fraction(a) - Fraction(b) for a, b in zip(y, model.predict(X))]
    slack = Fraction(1, 10**8) * oracle.sd(oracle.y) + Fraction(max(map(abs, y))) / 2**51
    for column in oracle.columns:
        assert abs(inner(column, residuals)) <= slack * sum(map(abs, column))


@given(tables(rows=[14, 70, 1100]), seeds)
def test_row_order_is_irrelevant(table, seed):
    X, y = table
    order = random.Random(seed).sample(range(len(y)), len(y))
    shuffled = [X[i] for i in order], [y[i] for i in order]
    model, oracle = fit_and_oracle(X, y, exact=True)
    assert quiet_fit(*shuffled, exact=True).to_json() == model.to_json()
    assert_within_promise(quiet_fit(*shuffled), oracle)


@given(mild_tables(), st.integers(-400, 400))
def test_scaling_a_column_divides_its_coefficient(table, power):
    X, y = table
    before = fit_and_oracle(X, y, exact=True)[0]
    after = quiet_fit([[row[0] * 2.0**power] + row[1:] for row in X], y, exact=True)
    assert after.coef_ == [before.coef_[0] / 2.0**power] + before.coef_[1:]
    assert after.intercept_ == before.intercept_


@given(tables(["ints"], rows=[12, 70]), st.integers(-(10**25), 10**25))
def test_shifting_a_column_moves_only_the_intercept(table, shift):
    X, y = table
    before, oracle = fit_and_oracle(X, y, exact=True)
    after = quiet_fit([[row[0] + shift] + row[1:] for row in X], y, exact=True)
    assert after.coef_ == before.coef_
    assert after.intercept_ == float(oracle.theta[0] - shift * oracle.theta[1])


@given(mild_tables(), seeds, st.integers(1, 2))
def test_integer_weights_are_repeated_rows(table, seed, degree):
    X, y = table
    w = random.Random(seed).choices([0, 1, 1, 2, 5], k=len(y))
    weighted = fit_and_oracle(X, y, w, exact=True, degree=degree)[0]
    rows = [i for i, times in enumerate(w) for _ in range(times)]
    repeated = quiet_fit([X[i] for i in rows], [y[i] for i in rows], exact=True, degree=degree)
    assert (weighted.coef_, weighted.intercept_) == (repeated.coef_, repeated.intercept_)


@given(mild_tables(rows=[12, 70]), seeds)
def test_a_combination_is_dropped_and_nothing_else_is(table, seed):
    X, y = table
    assume(Exact(X, y).inverse)
    rng = random.Random(seed)
    parts = [rng.uniform(-3, 3) for _ in X[0]]
    combined = [273.15 + inner(parts, row) for row in X]
    size = max(abs(part * x) for row in X for part, x in zip(parts, row)) + 273
    disturbed = [value + 1e-11 * size * rng.gauss(0, 1) for value in combined]
    model = quiet_fit([[*row, value] for row, value in zip(X, combined)], y)
    assert model.dropped_ == [len(parts)]
    assert model.coef_ == [*quiet_fit(X, y, exact=True).coef_, 0.0]
    assert quiet_fit([[*row, value] for row, value in zip(X, disturbed)], y).dropped_ == []


def test_the_strategies_reach_both_kernels_and_the_fallback():
    seen = Counter()

    @given(tables())
    def count(table):
        if len(table[1]) > 64:
            seen[took_float_path(fit_and_oracle(*table)[0]), len(table[1]) > 2048] += 1

    count()
    assert len(seen) == 4


@pytest.mark.parametrize("seed", range(5))
def test_ordinary_tables_stay_on_the_float_path(seed):
    kinds = ["sorted"] + ["offset", "ints", "dummy", "skewed", "mixed"] * 2
    assert took_float_path(quiet_fit(*make_table(kinds, 3000, 0.1, seed)))


@pytest.mark.parametrize("power", range(2, 16))
def test_the_check_gives_way_in_time_as_two_columns_draw_together(power):
    X, y = make_table(["normal", "normal"], 100, 1, 0)
    size = max(abs(a) for a, _ in X) / max(abs(b) for _, b in X)
    X = [[a, a + b * size * 2.0**-power] for a, b in X]
    # y follows only the first column, so the coefficients are small and their bound is tight.
    sd, plane = max(y) - min(y), quiet_fit(X, y, exact=True).predict(X)
    y = [v - h + sd * a / max(max(X)) for v, h, (a, _) in zip(y, plane, X)]
    assert_within_promise(*fit_and_oracle(X, y))


@pytest.mark.parametrize("power", range(1, 9))
def test_the_check_gives_way_in_time_as_the_fit_nears_perfection(power):
    model, oracle = fit_and_oracle(*make_table(["normal", "normal"], 100, 10.0**-power, 0))
    assert model.summary().std_errors == close(list(map(float, oracle.std_errors())), 1e-9)


def test_a_nearly_perfect_fit_off_centre_stays_on_the_float_path():
    X, y = make_table(["normal"] * 3, 500, 0.005, 0)
    X = [[x + 70 * max(map(abs, column)) / 3 for x, column in zip(row, zip(*X))] for row in X]
    model, oracle = fit_and_oracle(X, y)
    assert model.score(X, y) > 0.9995
    assert took_float_path(model) or sys.version_info < (
        3,
        10,
    )  # whose `dist` rounds 4 times as much
    assert_within_promise(model, oracle)


def test_long_ints_that_differ_only_in_their_last_digits_are_both_kept():
    start = [10**18 * k for k in (1, 5, 2, 8, 3)]
    length = [3, 1, 4, 1, 5]
    model = quiet_fit([[s, s + d] for s, d in zip(start, length)], [2 * d + 1 for d in length])
    assert (model.coef_, model.intercept_) == ([-2, 2], 1)


@pytest.mark.parametrize("p, factor", [(6, 10**6), (40, 10)])
def test_ill_conditioning_that_compounds_costs_no_column(p, factor):
    X = [[(j == i) - factor * (j == i + 1) for j in range(p)] for i in range(p + 1)]
    model = quiet_fit(X, [1] * p + [0])
    assert model.dropped_ == [] and model.predict(X) == pytest.approx([1] * p + [0], abs=1e-15)


def test_high_powers_of_years_are_kept():
    years = [1990.0 + k for k in range(30)]
    model = quiet_fit(years, [(k * k) % 7 for k in range(30)], degree=8)
    assert model.dropped_ == []


def test_a_power_that_is_another_column_is_dropped_and_its_square_is_not():
    x = [100 + k for k in range(12)]
    X, y = [[v, v * v] for v in x], [(k * k) % 5 for k in range(12)]
    model, oracle = quiet_fit(X, y, degree=2), Exact(X, y, degree=2, dropped=[2])
    assert model.dropped_ == [2]
    assert oracle.kept(model.intercept_, model.coef_) == [float(t) for t in oracle.theta]


@pytest.mark.parametrize("solver", ["normal_equation", "gradient_descent"])
def test_a_cubic_on_an_hour_of_unix_times_predicts_accurately(solver):
    X = [[1_750_000_000.0 + 36 * k] for k in range(100)]
    y = [(k - 40) ** 3 / 1000 + k % 3 for k in range(100)]
    assert_predicts(quiet_fit(X, y, degree=3, solver=solver), Exact(X, y, degree=3), X, 1e-9)


def test_a_result_too_large_for_a_float_raises():
    with pytest.raises(OutOfRangeError, match="1e3[34]"):
        quiet_fit([1e-170, 2e-170], [1e170, 2e170])
    with pytest.raises(OutOfRangeError):
        quiet_fit([1, 2], [1e300, 2e300]).predict([1e10])


def test_ints_beyond_any_float_keep_their_digits():
    x = [10**400 + k for k in range(70)]
    model = quiet_fit(x, x)
    assert (model.coef_, model.intercept_) == ([1], 0)
    assert quiet_fit(x, [3.0] * 70, fit_intercept=False).predict(x[:1]) == close([3.0], 1e-15)


def test_the_check_refuses_noise_that_could_spoil_only_the_coefficients():
    """An error of 1e-10 in Σxy is too much for 11 digits of slope, but not for 9 of its error."""
    fit = quiet_fit([-1, 1] * 2, [-1, 1, 1, 3]).learned()
    moments = fit.moments

    def slope_with(share):
        noise = [round(4 * share * 2**53) << moments.exponent] * 2  # Σx² is 4
        blurred = Moments(4, moments.sums, moments.exponent, moments.unrounded, 0, noise)
        return Fit(fit.design, Sums(blurred), fit.options).outcome().estimates[1]

    assert slope_with(1e-12) == close(1, 1e-15)
    with pytest.raises(PrecisionError):
        slope_with(1e-10)
