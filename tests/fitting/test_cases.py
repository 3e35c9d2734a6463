"""Known answers, most of them to faults that users of other libraries have reported."""

import math
from decimal import Decimal
from fractions import Fraction

import pytest
from reference_data import NIST, digits, nist
from support import BRAIN, HEAD, SOLVERS, close, need_data, took_float_path

from linreg_pure import (
    ConvergenceError,
    DataWarning,
    InputError,
    LinearRegression,
    NotEnoughDataError,
    r2_score,
    rmse,
    textbook,
    train_test_split,
)

# Repeating the rows leaves the answer alone but takes the fit to the float kernel.
repeated = pytest.mark.parametrize("times", [1, 25, 700])
every_solver = pytest.mark.parametrize("solver", SOLVERS)


@repeated
@every_solver
@pytest.mark.parametrize(
    "x, y, intercept, slope",
    [
        (HEAD, BRAIN, 995.0803164624618, 0.09737943201620806),
        ([1750000000.0 + k for k in range(5)], [10, 13, 16, 19, 22], -5249999990, 3),
        ([1e170 * k for k in (1, 2, 3, 4)], [1e170 * k for k in (3, 5, 7, 9)], 1e170, 2),
        ([1e-170 * k for k in (1, 2, 3, 4)], [1e-170 * k for k in (3, 5, 7, 9)], 1e-170, 2),
        ([1, 2, 3], [0.1, 0.1, 0.1], 0.1, 0),
        ([Decimal("0.5"), Decimal("1.5"), Decimal("2.5")], [Decimal(2), Fraction(4), 6], 1, 2),
        ([1000, 2000, 3000, 4000], [250, 450, 650, 850], 50, 0.2),
    ],
)
def test_known_lines(x, y, intercept, slope, solver, times):
    model = LinearRegression(solver).fit(x * times, y * times)
    assert [model.intercept_, *model.coef_] == close([intercept, slope], 1e-11)


def test_the_worked_example_is_exact_and_its_repeats_take_the_float_path():
    model = LinearRegression().fit(HEAD, BRAIN)
    assert (model.intercept_, model.coef_) == (995.0803164624618, [0.09737943201620806])
    assert took_float_path(LinearRegression().fit(HEAD * 20, BRAIN * 20))


@repeated
def test_the_dummy_trap(times):
    X, y = [[1, 0], [1, 0], [0, 1], [0, 1]] * times, [3, 5, 10, 12] * times
    with pytest.warns(DataWarning, match="x1") as caught:
        model = LinearRegression().fit(X, y)
    assert caught[0].filename == __file__
    assert (model.dropped_, model.intercept_, model.coef_) == ([1], 11, [-7, 0])
    shared = LinearRegression("gradient_descent").fit(X, y)
    assert shared.dropped_ == [] and shared.coef_ == close([-3.5, 3.5], 1e-11)


@repeated
def test_celsius_beside_kelvin(times):
    X = [[0.1, 273.25], [7.3, 280.45], [12.9, 286.05], [21.7, 294.85], [30.2, 303.35]]
    with pytest.warns(DataWarning):
        model = LinearRegression().fit(X * times, [2, 3, 5, 6, 9] * times)
    assert model.coef_ == [0.22782785070490938, 0]


@repeated
@every_solver
@pytest.mark.parametrize("x", [[0.1, 0.1, 0.1], [0.3, 0.1 + 0.2, 0.3], [0, 0, 0], [1e170] * 3])
def test_constant_x(x, solver, times):
    with pytest.raises(NotEnoughDataError, match="x is constant"):
        LinearRegression(solver).fit(x * times, [1, 2, 4] * times)


def test_too_few_rows():
    X, y = [[1, 2, 3], [4, 6, 5]], [1, 2]
    with pytest.raises(NotEnoughDataError, match="2 row.*4 parameters.*ridge"):
        LinearRegression().fit(X, y)
    assert LinearRegression(ridge=1e-300).fit(X, y).predict(X) == close(y, 1e-15)


@repeated
def test_constant_y_has_no_r_squared(times):
    x, y = [1, 2, 3] * times, [0.1] * 3 * times
    model = LinearRegression().fit(x, y)
    assert math.isnan(r2_score(y, model.predict(x))) and math.isnan(model.summary().r_squared)
    assert (model.score(x, y), model.score(x, [0.2] * len(x))) == (1, 0)  # as in scikit-learn


@repeated
@every_solver
def test_r_squared_with_no_intercept(solver, times):
    x, y = [1, 2, 3] * times, [11, 10, 12] * times
    model = LinearRegression(solver, fit_intercept=False).fit(x, y)
    found = [*model.coef_, model.intercept_, model.score(x, y), model.summary().r_squared]
    assert found == close([67 / 14, 0, -593 / 28, 4489 / 5110], 1e-11)
    assert "uncentred" in str(model.summary())


@repeated
@every_solver
def test_a_zero_weight_is_a_missing_row(solver, times):
    x, y, w = [0, 1, 2, 3] * times, [1, 2, 5, 900] * times, [1, 2, 1, 0] * times
    model = LinearRegression(solver).fit(x, y, w)
    assert [model.intercept_, *model.coef_] == close([0.5, 2], 1e-11)
    assert model.summary().df_resid == 3 * times - 2


@repeated
def test_columns_are_matched_by_name(times):
    X = {"a": [1, 0, 1, 2] * times, "b": [0, 1, 1, 1] * times}
    model = LinearRegression().fit(X, [3, 11, 13, 15] * times)
    assert model.predict({"b": [5], "a": [1]}) == model.predict([{"b": 5, "a": 1}]) == [53]


@repeated
@every_solver
@pytest.mark.parametrize("gap", [math.nan, None, math.inf, "3"])
def test_a_bad_cell_is_named(gap, solver, times):
    x = [1, 2, 3, 4] * (times - 1) + [1, 2, gap, 4]
    with pytest.raises(InputError, match=f"X column 0, row {len(x) - 2} is .*{gap}"):
        LinearRegression(solver).fit(x, [1, 2, 3, 5] * times)


def test_numbers_as_text():
    with pytest.raises(InputError, match="y, row 0 is the text '-1.5'"):
        LinearRegression().fit([1, 2, 3], ["-1.5", "0.5", "2.5"])


@repeated
@pytest.mark.parametrize(
    "options, message",
    [
        ({"learning_rate": 3}, "diverged"),
        ({"learning_rate": 1e300}, "diverged"),
        ({"learning_rate": 2.05, "max_iter": 3, "tol": None}, "diverged"),
        ({"learning_rate": 1e-8, "max_iter": 1000}, "not converged after 1000"),
    ],
)
def test_a_failed_descent_raises_with_its_history(options, message, times):
    x, y = [1000, 2000, 3000, 4000] * times, [250, 450, 650, 850] * times
    with pytest.raises(ConvergenceError, match=message) as caught:
        LinearRegression("gradient_descent", **options).fit(x, y)
    history = caught.value.cost_history
    assert history[0] == close(176250, 1e-11) and all(map(math.isfinite, history))


@pytest.fixture
def brainhead():
    rows = [line.split(",") for line in (need_data() / "brainhead.csv").read_text().split("\n")]
    return [[int(row[j]) for row in rows[1:] if len(row) == 4] for j in (2, 3)]


@every_solver
def test_all_of_gladstones_data(brainhead, solver):
    x, y = brainhead
    model = LinearRegression(solver).fit(x, y)
    found = [model.intercept_, *model.coef_, model.score(x, y), rmse(y, model.predict(x))]
    expected = [325.5734210494427, 0.2634293394893993, 0.6393117199570001, 72.1206213783709]
    assert found == close(expected, 1e-11)


@pytest.mark.parametrize(
    "options", [{}, {"solver": "gradient_descent", "learning_rate": 1, "max_iter": 20, "tol": None}]
)
def test_gladstones_data_split(brainhead, options):
    x, x_test, y, y_test = train_test_split(*brainhead, test_size=0.33, random_state=42)
    model = LinearRegression(**options).fit(x, y)
    assert (len(x), len(x_test)) == (158, 79)
    found = [model.score(x, y), model.score(x_test, y_test), rmse(y_test, model.predict(x_test))]
    assert found == close([0.6236128413780265, 0.6692497355337241, 68.91317515113433], 1e-11)


def test_standardising_the_test_rows_by_their_own_mean_gives_other_figures(brainhead):
    x, x_test, y, y_test = train_test_split(*brainhead, test_size=0.33, random_state=42)
    (a, b), _ = textbook.gradient_descent(textbook.standardize(x)[0], y, 1, 20)
    h = [a + b * z for [z] in textbook.standardize(x_test)[0]]
    found = [r2_score(y_test, h), rmse(y_test, h)]
    assert found == close([0.672757755764332, 68.54674574377383], 1e-11)


@pytest.mark.parametrize("name", NIST)
def test_nist_certified_values(name):
    need_data()
    case = nist(name)
    summary = LinearRegression(**case.options).fit(case.X, case.y).summary()
    assert digits(summary.estimates, case.estimates) >= 13
    assert digits(summary.std_errors, case.std_errors) >= 11
    assert (
        digits([summary.residual_sd, summary.r_squared], [case.residual_sd, case.r_squared]) >= 11
    )
