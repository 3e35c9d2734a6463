import math
from decimal import Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import sqrt
from promises import fit_and_oracle
from strategies import make_table, tables
from support import BRAIN, HEAD, close, quiet_fit

from linreg_pure import DataWarning, InputError, LinearRegression, NotEnoughDataError, OptionError
from linreg_pure.inference.distributions import f_tail, t_critical, t_tails


def f_tail_by_finite_sum(f, d1, d2):
    """For even d1, P(F > f) = xᵃ·Σ (a)ₖ·(1 - x)ᵏ/k! over k < d1/2, with a = d2/2."""
    with localcontext() as context:
        context.prec, context.Emin = 60, -(10**15)
        a, x = Decimal(d2) / 2, d2 / (d2 + d1 * Decimal(f))
        total, term = 0, x**a
        for k in range(d1 // 2):
            total, term = total + term, term * (a + k) * (1 - x) / (k + 1)
        return float(total)


@pytest.mark.parametrize("d1", [2, 4, 10, 500])
@pytest.mark.parametrize("d2", [1, 2, 7, 23, 24, 1000, 10**6 + 1, 10**9])
def test_the_f_tail(d1, d2):
    for f in [1e-9, 0.01, 0.5, 0.99, 1, 1.01, 1.3, 2, 3.5, 10, 90, 460, 1e5, 1e20, 1e200]:
        truth = f_tail_by_finite_sum(f, d1, d2)
        if truth > 1e-300:
            assert f_tail(f, d1, d2) == close(truth, 1e-11)


@pytest.mark.parametrize("t", [1e-12, 0.3, 1, 2.5, 40, 1e9, 1e100, 6e199])
def test_the_t_tails_where_there_is_a_formula(t):
    assert t_tails(-t, 1) == close(2 / math.pi * math.atan(1 / t), 1e-11)
    root = math.hypot(t, math.sqrt(2))
    assert t_tails(t, 2) == close(2 / root / (root + t), 1e-11)


@pytest.mark.parametrize("t", [0.1, 1, 1.01, 2, 8, 30])
def test_the_t_tails_near_the_normal_limit(t):
    df = 1e9  # the first correction is in 1/df, and the next, t⁸/32df², is below 3e-8
    first_order = math.exp(-t * t / 2) / math.sqrt(2 * math.pi) * (t**3 + t) / (2 * df)
    truth = math.erfc(t / math.sqrt(2)) + first_order
    assert t_tails(t, df) == close(truth, 1e-11 + t**8 / (16 * df**2))


@pytest.mark.parametrize("df", [1, 2, 5, 100, 10**9])
@pytest.mark.parametrize("level", [1e-9, 0.2, 0.5, 0.95, 0.999, 1 - 1e-15])
def test_the_critical_value_inverts_the_tails(level, df):
    assert t_tails(t_critical(level, df), df) == close(1 - level, 1e-11)


@given(tables(max_features=2, rows=[14, 70]), st.integers(1, 3), st.booleans())
def test_intervals_equal_their_formula(table, degree, intercept):
    X, y = table
    model, oracle = fit_and_oracle(X, y, degree=degree, fit_intercept=intercept)
    assume(oracle.df > 0)
    t, variance = Fraction(t_critical(0.9, oracle.df)), oracle.variance()
    for kind, own in [("confidence", 0), ("prediction", Fraction(1, 4))]:
        found = model.predict_interval(X[:5], 0.9, kind, [4] * 5)
        for row, (low, high) in zip(X, found):
            half = t * sqrt(variance * (oracle.leverage(row) + own))
            rounding = Fraction(abs(high) + abs(low)) / 2**51  # the ends are themselves floats
            assert abs(Fraction(high) - Fraction(low) - 2 * half) <= 4 * half / 10**9 + rounding


@pytest.mark.parametrize("seed", range(10))
def test_a_large_offset_does_not_disturb_the_intervals(seed):
    X, y = make_table(["normal", "ints", "normal"], 70, 1, seed)
    far = [[a, b + 10**14, c] for a, b, c in X]
    widths = [
        [high - low for low, high in quiet_fit(rows, y).predict_interval(rows, kind="confidence")]
        for rows in (X, far)
    ]
    assert widths[1] == pytest.approx(widths[0], rel=2e-9, abs=1e-15 * max(map(abs, y)))


@pytest.mark.parametrize("offset", [0, 50, 10**9])
def test_intervals_are_accurate_even_along_a_feature_that_y_ignores(offset):
    X, y = make_table(["normal"] * 3, 70, 1, 0)
    X = [[*row, offset + k / 7] for row in X for k in (-1, 1)]  # whose slope is 0
    model, oracle = fit_and_oracle(X, [value for value in y for _ in "ab"])
    t = Fraction(t_critical(0.95, oracle.df))
    halves = [float(t * sqrt(oracle.variance() * oracle.leverage(row))) for row in X[:9]]
    found = model.predict_interval(X[:9], kind="confidence")
    assert [(high - low) / 2 for low, high in found] == close(halves, 1e-10)


def test_a_line_through_the_origin_is_certain_there():
    model = LinearRegression(fit_intercept=False).fit([-7.3, -5, 4, 13.1], [9, 7, 8, 6])
    assert model.predict_interval([0], kind="confidence") == [(0, 0)]


def test_weights_aic_and_bic_are_rs():
    """The figures are those that R prints for lm(y ~ x, weights = w) on these rows."""
    w = [1, 2, 0, 0.5, 3, 1, 0, 2, 1, 4]
    s = LinearRegression().fit(HEAD, BRAIN, w).summary()
    assert (s.n, s.df_resid) == (8, 6)
    found = [*s.estimates, *s.std_errors, *s.p_values, s.residual_sd, s.r_squared]
    found += [s.adj_r_squared, s.f_statistic, s.aic, s.bic, *s.conf_int[1]]
    in_r = [968.9637119811, 0.09472392060948, 280.1375252747, 0.07134341577838]
    in_r += [0.01348563875406, 0.2325484797933, 110.7696633555, 0.2270864429286]
    in_r += [0.09826751675005, 1.762834465906, 98.54275316762, 98.78107779266]
    in_r += [-0.07984712895981, 0.2692949701788]
    assert found == close(in_r, 1e-10)


def test_the_variance_inflation_factor():
    X = [[1, 1], [2, 3], [3, 2], [4, 4]]  # their correlation is 0.8
    assert quiet_fit(X, [1, 0, 2, 5]).summary().vif == close([1 / 0.36] * 2, 1e-15)


@pytest.mark.parametrize("times", [1, 30])
def test_a_perfect_fit(times):
    model = LinearRegression().fit([3, 6, 9] * times, [2, 3, 4] * times)
    s = model.summary()
    assert (s.std_errors, s.p_values, s.r_squared, s.f_statistic) == ([0, 0], [0, 0], 1, math.inf)
    assert "perfect" in str(s) and model.predict_interval([3]) == [(2, 2)]


def test_no_degrees_of_freedom():
    model = LinearRegression().fit([1, 2], [3, 5])
    s = model.summary()
    assert s.estimates == [1, 2] and s.df_resid == 0 and all(map(math.isnan, s.std_errors))
    assert "as many parameters as rows" in str(s)
    with pytest.raises(NotEnoughDataError):
        model.predict_interval([1])


@pytest.mark.parametrize(
    "X, options, reason",
    [
        (HEAD, {"ridge": 1e5}, "ridge"),
        (HEAD, {"learning_rate": 0.1, "max_iter": 5, "tol": None}, "stopped before"),
        ([[x, 2 * x] for x in HEAD], {"max_iter": 99}, "constant or dependent"),
        ([[x, x + k % 3] for k, x in enumerate(HEAD)], {"max_iter": 99, "tol": 0.01}, "stopped"),
    ],
)
def test_some_fits_give_only_estimates_and_say_why(X, options, reason):
    solver = "gradient_descent" if "max_iter" in options else "normal_equation"
    model = LinearRegression(solver, **options).fit(X, BRAIN)
    s = model.summary()
    assert s.r_squared == close(model.score(X, BRAIN), 1e-12)
    assert all(map(math.isnan, [*s.p_values, s.aic])) and reason in str(s)
    with pytest.raises(OptionError, match=reason):
        model.predict_interval(X)


def test_a_finished_descent_has_the_full_summary():
    direct, descent = (
        quiet_fit(HEAD, BRAIN, solver=s) for s in ["closed_form", "gradient_descent"]
    )
    loose = quiet_fit(HEAD, BRAIN, solver="gradient_descent", learning_rate=0.5, tol=1e-8)
    assert loose.summary().std_errors == direct.summary().std_errors
    assert descent.summary().p_values == close(direct.summary().p_values, 1e-11)


def test_the_table_shows_significant_digits_and_names_dropped_columns():
    X = {"<b>": [1e7, 2e7, 3e7, 4e7], "twin": [1, 2, 3, 4]}
    s = quiet_fit(X, [3.1, 5.9, 8.9, 12.1]).summary(0.9)
    assert "3e-07" in str(s) and "95%" in str(s) and "twin" in str(s).splitlines()[-1]
    assert s.dropped == s.to_dict()["dropped"] == ["twin"]
    assert "&lt;b&gt;" in s._repr_html_() and "<b>" not in s._repr_html_()


def test_bad_arguments():
    model = LinearRegression().fit(HEAD, BRAIN)
    with pytest.raises(OptionError, match="level is 95"):
        model.summary(95)
    with pytest.raises(OptionError, match="kind"):
        model.predict_interval([1], kind="mean")
    with pytest.raises(InputError, match="row 0 is 0"):
        model.predict_interval([1], sample_weight=[0])


def test_adjusted_r_squared_without_an_intercept_is_rs():
    s = quiet_fit([1, 2, 3], [11, 10, 12], fit_intercept=False).summary()
    assert s.adj_r_squared == close(1 - (1 - 4489 / 5110) * 3 / 2, 1e-15)


def test_each_level_gets_its_own_interval():
    model = quiet_fit(HEAD, BRAIN)
    model.summary(0.5)
    assert model.summary(0.9).conf_int == quiet_fit(HEAD, BRAIN).summary(0.9).conf_int


def test_a_weighted_fit_needs_the_new_rows_weight():
    conc, area = [1, 2, 5, 10, 100], [110, 205, 520, 980, 10400]
    model = LinearRegression().fit(conc, area, [c**-2 for c in conc])
    assert model.predict_interval([100], sample_weight=[1e-4])[0] == close(
        (8860.526, 11312.566), 1e-7
    )
    with pytest.raises(InputError, match="fitted with weights"):
        model.predict_interval([100])
    assert quiet_fit(conc, area, [1] * 5).predict_interval([1]) == quiet_fit(
        conc, area
    ).predict_interval([1])


@pytest.mark.parametrize("times", [1, 30])
@pytest.mark.parametrize("rows", [([1, 0], [0, 1]), ([0.1, 0.9], [0.7, 0.3]), ([7, 0], [7, 1])])
def test_a_constant_among_the_columns_counts_as_an_intercept(rows, times):
    X, y = ([rows[0]] * 3 + [rows[1]] * 3) * times, [101, 99, 100.5, 100, 101.5, 99.5] * times
    found, usual = quiet_fit(X, y, fit_intercept=False).summary(), quiet_fit(X, y).summary()
    for field in ("r_squared", "adj_r_squared", "f_p_value", "df_model"):
        assert getattr(found, field) == close(getattr(usual, field), 1e-11)
    assert times > 1 or [found.r_squared, found.f_p_value] == close([0.0095238, 0.854], 1e-3)
    assert found.names == ["x0", "x1"] and "uncentred" not in str(found)


@pytest.mark.parametrize("offset", [0, 1.75e9])
def test_a_row_that_breaks_a_dependence_is_named_and_unbounded(offset):
    X = [[offset + a, 2 * a] for a in (1, 2, 4, 7)]
    model = quiet_fit(X, [1, 3, 4, 9])
    model.predict(X + [[offset + 3, 6]])  # any warning would be an error
    with pytest.warns(DataWarning, match="X row 1: .*x1"):
        kept, broken = model.predict_interval([[offset + 3, 6], [offset + 3, 600]])
    assert broken == (-math.inf, math.inf) and all(map(math.isfinite, kept))


def test_ridge_counts_effective_degrees_of_freedom():
    s = quiet_fit([-1, 0, 1, 0], [1, 2, 4, 3], ridge=6).summary()  # Σx² / (Σx² + 6)
    assert (s.df_model, s.df_resid) == (0.25, 2.75) and "2.75 effective degrees" in str(s)
