"""Robust errors where they vanish, findings under them, and which models count as nested."""

import math
import random

import pytest
from support import close

from linreg_pure import InputError, LinearRegression, NotEnoughDataError

pytestmark = pytest.mark.filterwarnings("ignore::linreg_pure.errors.DataWarning")
X = [1, 2, 3, 4, 5, 6]
Y = [2, 3, 7, 8, 9, 15]


def fit(formula, table, weights=None, groups=None, **options):
    return LinearRegression(formula=formula, **options).fit(table, None, weights, groups)


def table_of(n, seed=0):
    rng = random.Random(seed)
    table = {"x": [rng.uniform(1, 9) for _ in range(n)], "z": [rng.random() for _ in range(n)]}
    table.update(g=list("abc") * (n // 3), h=[rng.choice("uv") for _ in range(n)])
    table.update(k=[rng.randint(1, 4) for _ in range(n)], w=[rng.random() for _ in range(n)])
    table["y"] = [x + rng.gauss(0, 1) for x in table["x"]]
    return table


# Variances that vanish


@pytest.mark.parametrize(
    "table", [{"c": list("aabbcc"), "y": Y}, dict(table_of(3000), c=list("abc") * 1000)]
)
def test_a_term_for_each_cluster_has_no_clustered_error(table):
    model = fit("y ~ c", table, groups="c", cov_type="cluster")
    for each in (model, LinearRegression.from_json(model.to_json())):
        summary = each.summary()
        undefined = [*summary.std_errors, *summary.p_values, summary.f_statistic]
        undefined += each.predict_interval({"c": ["b"]}, kind="confidence")[0]
        assert all(map(math.isnan, undefined))
        assert "No standard error for intercept, c[T.b], c[T.c]" in summary.notes[-1]


@pytest.mark.parametrize("cov_type", ["HC0", "HC1", "HAC"])
def test_a_baseline_of_one_row_has_no_robust_error_but_its_contrasts_do(cov_type):
    model = fit("y ~ g", {"g": list("abbbcc"), "y": Y}, cov_type=cov_type)
    summary = model.summary()
    assert math.isnan(summary.std_errors[0]) and min(summary.std_errors[1:]) > 0.5
    assert math.isfinite(summary.f_statistic) and "only one row" in summary.notes[-1]
    alone, other = model.predict_interval({"g": ["a", "b"]}, kind="confidence")
    assert math.isnan(alone[0]) and other[0] < 6 < other[1]


def test_rows_with_equal_y_leave_no_robust_error_either():
    summary = fit("y ~ 0 + g", {"g": list("aabbcc"), "y": [4, 4, *Y[2:]]}, cov_type="HC3").summary()
    assert math.isnan(summary.std_errors[0]) and summary.std_errors[1:] == close(
        [0.5**0.5, 18**0.5], 1e-12
    )


def test_a_small_robust_error_is_not_taken_for_zero():
    table = {"g": list("aabbcc"), "y": [4.00001, 3.99999, *Y[2:]]}
    assert fit("y ~ g", table, cov_type="HC0").summary().std_errors[0] == close(1e-5 / 2**0.5, 1e-4)


@pytest.mark.parametrize("cov_type", ["HC0", "HC3", "HAC", "cluster"])
def test_ordinary_tables_keep_every_robust_error(cov_type):
    for seed in range(30):
        table, groups = table_of(60, seed), [i // 5 for i in range(60)]
        groups = groups if cov_type == "cluster" else None
        model = fit("y ~ x * h + z + g", table, "w", groups, cov_type=cov_type)
        summary = model.summary()
        ends = [low for low, _ in model.predict_interval(table, kind="confidence")]
        assert all(map(math.isfinite, [*summary.std_errors, summary.f_statistic, *ends]))


@pytest.mark.parametrize("n, lags", [(10, 2), (99, 3), (100, 4), (272, 4), (273, 5), (3000, 8)])
def test_the_default_lags_are_newey_and_wests(n, lags):
    model = LinearRegression(cov_type="HAC").fit(range(n), [k * k % 11 for k in range(n)])
    assert f"with {lags} lags" in model.summary().notes[0]


# Findings


def clustered(rng, bend=0.0):
    levels = [(rng.gauss(0, 1), rng.gauss(0, 1)) for _ in range(50)]
    x = [level for level, _ in levels for _ in range(8)]
    y = [x + bend * x * x + shock + rng.gauss(0, 1) for x, shock in levels for _ in range(8)]
    return x, y, "cluster", [i // 8 for i in range(400)]


def fanned(rng, bend=0.0):
    x = [rng.gauss(0, 1) for _ in range(200)]
    return x, [v + bend * v * v + rng.gauss(0, 0.2 + abs(v)) for v in x], "HC3", None


def drifting(rng, bend=0.0):
    x, y, error = [k / 50 - 2 for k in range(200)], [], 0
    for v in x:
        error = 0.6 * error + rng.gauss(0, 1)
        y.append(v + bend * v * v + error)
    return x, y, "HAC", None


def rare(ones):
    def make(rng):
        X = [[int(i < ones), rng.gauss(0, 1)] for i in range(100)]
        return X, [a + b + rng.gauss(0, 1) for a, b in X], None, None

    return make


def findings(X, y, cov_type, groups):
    return LinearRegression(cov_type=cov_type).fit(X, y, groups=groups).diagnose(X, y).notes


@pytest.mark.parametrize("make", [clustered, fanned, drifting, rare(1), rare(2), rare(5)])
def test_sound_data_gets_a_finding_at_most_5_times_in_100(make):
    assert sum(bool(findings(*make(random.Random(seed)))) for seed in range(200)) <= 10


@pytest.mark.parametrize("make", [clustered, fanned, drifting])
def test_a_real_curve_and_a_real_outlier_are_still_found(make):
    X, y, *robust = make(random.Random(1), bend=1.5)
    assert "follow a curve in x" in findings(X, y, *robust)[-1]
    X, y, *robust = make(random.Random(1))
    y[7] += 40
    assert "row 7 is" in findings(X, y, *robust)[0]


def test_a_row_that_decides_a_slope_by_itself_is_named():
    assert "row 5 has leverage 1" in findings([2, 2, 2, 2, 2, 9], Y, None, None)[0]


@pytest.mark.parametrize("cov_type", [None, "HC0", "HC3", "HAC"])
def test_hc3_is_advised_only_for_a_fit_that_is_not_robust(cov_type):
    rng = random.Random(0)
    x = [rng.uniform(1, 9) for _ in range(400)]
    notes = findings(x, [v + rng.gauss(0, v) for v in x], cov_type, None)
    assert any("HC3" in note for note in notes) == (cov_type is None)


# Nested models

NESTED = [
    ("y ~ x * g", "y ~ x"),
    ("y ~ g + x:g", "y ~ x"),
    ("y ~ x + g", "y ~ C(g, ref='b')"),
    ("y ~ x * C(g, ref='c')", "y ~ x + g"),
    ("y ~ 0 + g:h", "y ~ g + h"),
    ("y ~ 0 + g + x", "y ~ x"),
    ("y ~ C(k) * h", "y ~ k * h + log(k)"),
    ("y ~ x * g * h", "y ~ x:h + C(g, ref='b')"),
]


@pytest.mark.parametrize("n", [45, 300])  # summed exactly, and in floats
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("large, small", NESTED)
def test_a_nested_model_is_compared_however_it_is_coded(large, small, weights, n):
    table = table_of(n)
    models = fit(large, table, weights), fit(small, table, weights)
    (rss, df), (small_rss, small_df) = [
        (each.anova().sum_sq_resid, each.anova().df_resid) for each in models
    ]
    expected = (small_rss - rss) / (small_df - df) / (rss / df)
    assert models[0].compare(models[1])[0] == close(expected, 1e-8)


@pytest.mark.parametrize("large, small", NESTED)
def test_the_same_formula_on_other_rows_is_refused(large, small):
    table = table_of(45)
    for name in fit(small, table).feature_names_in_:
        shuffled = dict(table, **{name: random.Random(1).sample(table[name], 45)})
        with pytest.raises(InputError, match="rows must be the same"):
            fit(large, table).compare(fit(small, shuffled))


@pytest.mark.parametrize(
    "large, small",
    [
        ("y ~ 0 + x + z + k", "y ~ x"),  # the smaller one alone has an intercept
        ("y ~ x:z + x:g", "y ~ x"),  # x:g has no column for the baseline of g
        ("y ~ x + g", "y ~ h"),
        ("y ~ C(k) + h + z", "y ~ k:h"),
    ],
)
def test_a_model_that_is_not_nested_is_refused(large, small):
    table = table_of(45)
    with pytest.raises(InputError, match="nested"):
        fit(large, table).compare(fit(small, table))


def test_a_fit_with_no_spare_row_has_nothing_to_compare():
    with pytest.raises(NotEnoughDataError, match="no tests"):
        LinearRegression(degree=5).fit(X, Y).compare(LinearRegression().fit(X, Y))


# Findings and intervals at their edges


@pytest.mark.parametrize("lone, is_named", [(2.5, True), (1, False)])
def test_a_row_of_leverage_1_is_excused_only_by_its_own_0_or_1(lone, is_named):
    rows = [[i, lone * (i == 3), i % 2] for i in range(20)]
    y = [2 * i + (i * 7 % 5) / 3 for i in range(20)]
    notes = LinearRegression().fit(rows, y).diagnose(rows, y).notes
    assert any("row 3 has leverage 1" in note for note in notes) == is_named


def test_a_row_that_is_alone_in_the_baseline_of_hand_made_dummies_is_excused():
    rows = [[i, int(0 < i < 10), int(i >= 10)] for i in range(20)]
    y = [2 * i + (i * 7 % 5) / 3 for i in range(20)]
    checks = LinearRegression().fit(rows, y).diagnose(rows, y)
    assert checks.leverage[0] == 1 and not any("leverage" in note for note in checks.notes)


def test_an_outlier_that_leaves_the_estimates_alone_is_not_said_to_move_them():
    rng = random.Random(1)
    x = list(range(100))
    y = [i + rng.gauss(0, 1) + 9 * (i == 50) for i in x]
    [note] = LinearRegression().fit(x, y).diagnose(x, y).notes
    assert note.startswith("One row swells the standard errors: row 50")


@pytest.mark.parametrize("y", [1e32, 1e200])
def test_a_far_reading_has_finite_ends_in_proportion_to_it(y):
    model = LinearRegression().fit(X, Y)
    assert [x / y for x in model.inverse_predict(y)] == close(
        [x / 1e20 for x in model.inverse_predict(1e20)], 1e-12
    )


def test_a_vanishing_slope_has_infinite_ends():
    model = LinearRegression().fit([1, 2, 3], [1e-170, 1, 2e-170])
    assert model.inverse_predict(1)[1:] == (-math.inf, math.inf)
