"""Combinations, means, scales and calibration. Known values are from R with car and emmeans."""

import json
import math
import pickle
from datetime import date, datetime
from fractions import Fraction

import pytest
from designs import unbalanced
from hypothesis import given
from hypothesis import strategies as st
from oracle import Exact, inner
from strategies import tables
from support import ROOT, close, need_module, python, quiet_fit

from linreg_pure import (
    DataWarning,
    InputError,
    LinearRegression,
    LinregError,
    ModelFileError,
    NotEnoughDataError,
    OptionError,
    cross_validate,
    rmse,
)
from linreg_pure.inference.distributions import t_tails
from linreg_pure.inference.studentized_range import StudentizedRange

T = {"x": [1, 2, 3, 4, 5, 6, 7, 9], "y": [2, 3, 7, 8, 9, 15, 13, 20]}
T.update(g=list("abababab"), h=list("ppqqrrss"), k=list("uuuvvwww"))


def fit(formula, X=T, w=None, **options):
    return quiet_fit(X, None, w, formula=formula, **options)


def known(expected):
    return pytest.approx(expected, rel=2e-4)  # they are given to four digits or more


def without(table, is_unwanted):
    rows = [row for row in zip(*table.values()) if not is_unwanted(dict(zip(table, row)))]
    return dict(zip(table, zip(*rows)))


def test_known_estimates_and_tests():
    found = fit("y ~ x + g").estimate("2*x + g[T.b]")
    figures = [*found.estimates, *found.std_errors, *found.conf_int[0]]
    assert figures == close([5.378342, 1.079578, 2.603198, 8.153486], 1e-6)
    assert fit("y ~ x + g").test("x = g[T.b]") == pytest.approx((0.9304, 0.379), abs=1e-4)
    assert fit("y ~ x + g", cov_type="HC3").test("x = 2", "g[T.b] = 0") == known((1.0249, 0.4236))
    assert fit("y ~ x + k", cov_type="HC3").anova().f_values == known([4.3119, 0.4023])
    assert fit("y ~ g * k").anova(3).sum_sq == pytest.approx([0.80, 177.79, 14.27], abs=0.005)


def test_known_means_and_pairs():
    means = fit("y ~ x + k").means("k")
    assert means.names == ["u", "v", "w"]
    assert means.estimates == close([9.311047, 8.752907, 10.520349], 1e-6)
    assert means.std_errors == close([1.900905, 1.183821, 1.945895], 1e-6)
    pairs = pickle.loads(pickle.dumps(means)).pairs()
    assert pairs.names == ["u - v", "u - w", "v - w"]
    assert [pairs.estimates[0], pairs.std_errors[0]] == close([0.5581395, 2.181589], 1e-6)
    assert pairs.p_values == known([0.9649, 0.9405, 0.7461])
    assert means.pairs(None).p_values[0] == close(t_tails(0.5581395 / 2.181589, 4), 1e-6)
    assert "Tukey" in str(pairs) and "<table>" in means._repr_html_()
    assert json.dumps(pairs.to_dict()) and "mislead" not in str(means)


@given(tables(rows=(9, 90)), st.lists(st.integers(-5, 5), min_size=5, max_size=5), st.booleans())
def test_a_combination_is_the_oracles(table, multipliers, weighted):
    X, y = table
    w = [1 + i % 3 for i in range(len(y))] if weighted else None
    model = quiet_fit(X, y, w)
    exact = Exact(X, y, w)
    if model.dropped_ or not any(multipliers[: len(exact.theta)]):
        return
    names = model.summary().names
    text = " + ".join(f"{c} * {name}" for c, name in zip(multipliers, names))
    variance = exact.variance() * inner(
        multipliers, [inner(row, multipliers) for row in exact.inverse]
    )
    [error] = model.estimate(text).std_errors
    assert abs(Fraction(error) ** 2 - variance) <= variance / 10**8


def test_a_joint_test_keeps_its_digits_where_the_coefficients_all_but_cancel():
    t = [1_750_000_000 + k for k in range(12)]
    y = [k * k % 7 for k in range(12)]
    cubic = quiet_fit(t, y, degree=3)
    assert cubic.test("x", "x^2", "x^3")[0] == close(cubic.summary().f_statistic, 1e-13)


@pytest.mark.parametrize(
    "text",
    [
        "2*x",
        "x + x",
        "x*2",
        "-(-x) / 0.5",
        "(3*x - intercept) - (x - (Intercept))",
        "`x` * 2e0",
        "3*x = x",
    ],
)
def test_one_combination_may_be_spelt_in_many_ways(text):
    model = fit("y ~ x + g")
    assert model.estimate(text).estimates == [2 * model.coef_[0]]


def test_names_with_signs_in_them_are_read_whole():
    table = {
        "a": T["x"],
        "b": [1, 0, 0, 2, 5, 1, 1, 7],
        "a-b": [0, 0, 1, 4, 4, 0, 2, 1],
        "y": T["y"],
    }
    model = fit("y ~ . + log(a + 1) + a:b", table)
    a, b, a_b, log, product = model.coef_
    found = model.estimate("a - b", "a-b", "log(a+1)", "a:b").estimates
    assert found == close([a - b, a_b, log, product], 1e-14)


@pytest.mark.parametrize(
    "text, message",
    [
        ("g[T.B]", r"did you mean g\[T.b\]"),
        ("k", r"did you mean k\[T.v\], k\[T.w\]"),
        ("x * x", "only by a number"),
        ("1 / x", "only by a number"),
        ("x / 0", "by zero"),
        ("2x", r"write 2\*x"),
        ("x > 2", "only = can"),
        ("x - x = 1", "no coefficient is left"),
        ("x +", "expected a coefficient"),
        ("1e999999999 * x", "expected a coefficient"),
        ("(" * 999, "nesting"),
        (2, "short text"),
    ],
    ids=lambda text: str(text)[:20],
)
def test_a_bad_combination_is_named(text, message):
    with pytest.raises(LinregError, match=message):
        fit("y ~ x + g + k").estimate(text)


def test_hypotheses_that_repeat_count_once_and_those_that_clash_are_refused():
    for model in fit("y ~ x + g"), fit("y ~ x + g", cov_type="HC1"):
        repeated = model.test("x = 2", "3*x = 6", "g[T.b] = 0", "x + g[T.b] = 2")
        assert repeated == close(model.test("x = 2", "g[T.b] = 0"), 1e-12)
        with pytest.raises(OptionError, match="cannot all hold"):
            model.test("x = 2", "x = 3")


@pytest.mark.parametrize("offset", [0, 1e6])
def test_what_dropped_columns_leave_undetermined_is_nan(offset):
    table = dict(T, x=[offset + x / 7 for x in T["x"]], z=[0.3, 0.1, 0.4, 0.1, 0.5, 0.9, 0.2, 0.6])
    table["sum"] = [x + 2 * z for x, z in zip(table["x"], table["z"])]
    model = fit("y ~ x + z + sum + g", table)
    found = model.estimate("x", "sum", "x + sum", "z + 2*sum", "g[T.b]")
    x, z, _, g = model.coef_
    assert found.estimates == close([math.nan, math.nan, x, z, g], 1e-12)
    assert "No estimate of x, sum," in found.notes[0]
    with pytest.warns(DataWarning, match="No test of x = 0"):
        assert math.isnan(model.test("x = 0", "g[T.b] = 0")[1])


def test_an_empty_cell_leaves_only_the_averages_that_need_it_unknown():
    table = without(unbalanced(0), lambda row: (row["a"], row["b"]) == ("r", "v"))
    model = fit("y ~ a * b", table)
    means = model.means("a")
    assert list(map(math.isnan, means.estimates)) == [False, False, True]
    assert list(map(math.isnan, means.pairs().p_values)) == [False, True, True]
    assert "mislead" in str(means) and "mislead" not in str(model.means("a:b"))
    third = model.anova(3)
    assert list(map(math.isnan, third.f_values)) == [True, True, False]
    assert third.f_values[2] == close(
        model.anova(2).f_values[2], 1e-12
    ) and "No test of a, b" in str(third)


def test_a_nested_category_is_averaged_within_its_own_cells():
    table = unbalanced(1)
    cells = fit("y ~ 0 + sub", table).coef_
    model = fit("y ~ a / sub", table)
    expected = [(cells[k] + cells[k + 1]) / 2 for k in (0, 2, 4)]
    assert model.means("a").estimates == close(expected, 1e-12)
    assert model.means("a:sub").estimates == close(cells, 1e-12)


@pytest.mark.parametrize("kind", [2, 3])
@pytest.mark.parametrize("formula", ["y ~ 0 + g + {}", "y ~ g * {}", "y ~ x * {}"])
@pytest.mark.parametrize("cov_type", [None, "HC1"])
def test_an_anova_is_the_same_whatever_the_baseline(formula, kind, cov_type):
    table = dict(unbalanced(2), g=unbalanced(2)["b"])
    first, other = (
        fit(formula.format(k), table, cov_type=cov_type) for k in ("a", "C(a, ref='r')")
    )
    assert first.anova(kind).f_values == close(other.anova(kind).f_values, 1e-9)


def test_a_robust_sequential_anova_and_lack_of_fit_are_the_tests_of_their_coefficients():
    table = dict(unbalanced(3), n=[k % 4 for k in range(90)])
    model = fit("y ~ x + b", table, cov_type="HC3")
    assert model.anova(1).f_values[1] == close(model.test("b[T.v]")[0], 1e-12)
    levels = fit("y ~ C(n)", table, cov_type="HC3")
    straight = levels.test("C(n)[T.2] = 2*C(n)[T.1]", "C(n)[T.3] = 3*C(n)[T.1]")
    assert levels.compare(fit("y ~ n", table)) == close(straight, 1e-10)


def test_what_robust_errors_cannot_show_is_nan_with_a_note():
    clustered = LinearRegression(formula="y ~ x + k", cov_type="cluster").fit(T, groups="g")
    with pytest.warns(DataWarning, match="robust variance"):
        assert math.isnan(clustered.test("k[T.v]", "k[T.w]")[0])
    assert "No test of k" in str(clustered.anova())
    lone = fit("y ~ k", dict(T, k=list("uuuvvvvw")), cov_type="HC3").means("k")
    assert list(map(math.isnan, lone.std_errors)) == [False, False, True]


def test_means_are_the_same_streamed_merged_and_loaded():
    table = unbalanced(4)
    formula = "y ~ log(x) + z + a * b + offset(w)"
    whole = LinearRegression(formula=formula, exact=True).fit(table, None, "w")
    parts = [{name: cells[k::2] for name, cells in table.items()} for k in (0, 1)]
    first, second = (
        LinearRegression(formula=formula, exact=True).partial_fit(p, None, "w") for p in parts
    )
    merged = first.merge(second)
    assert merged.to_json() == whole.to_json()
    assert (
        LinearRegression.from_json(merged.to_json()).means("a").to_dict()
        == whole.means("a").to_dict()
    )
    damaged = json.loads(whole.to_json())
    damaged["extents"]["totals"][0][1] = "0x1"
    with pytest.raises(ModelFileError):
        LinearRegression.from_json(json.dumps(damaged))


def test_the_mean_and_the_range_of_dates_follow_them_into_seconds():
    days = [date(2024, 1, x) for x in T["x"][:4]] + [datetime(2024, 1, x, 6) for x in T["x"][4:]]
    for formula in ("y ~ d + g", "y ~ d"):
        streamed = LinearRegression(formula=formula)
        for part in (slice(4), slice(4, 8)):
            streamed.partial_fit({"d": days[part], "g": T["g"][part], "y": T["y"][part]})
        whole = fit(formula, dict(T, d=days))
        assert json.loads(streamed.to_json())["extents"] == json.loads(whole.to_json())["extents"]


def test_a_model_of_format_2_has_means_too():
    saved = json.loads((ROOT / "tests" / "model_v2.json").read_text())
    model = LinearRegression.from_json(saved["models"]["clustered"]["text"])
    table = saved["table"]
    assert "own weighted mean" in str(model.means("g"))
    row = {"x": inner(table["x"], table["w"]) / sum(table["w"]), "g": "a"}
    assert model.means("g").estimates[0] == close(model.predict([row])[0], 1e-12)


def test_the_covariance_has_the_errors_on_its_diagonal_and_survives_a_pickle():
    summary = pickle.loads(pickle.dumps(fit("y ~ 0 + x + I(2*x) + g").summary()))
    assert [row[j] ** 0.5 for j, row in enumerate(summary.cov)] == close(summary.std_errors, 1e-15)
    assert b"fitting" not in pickle.dumps(summary)


@pytest.mark.parametrize("df", [1, 4, 30, 1e9])
def test_the_studentized_range_of_two_is_a_t(df):
    for q in (0.01, 1, 4, 12, 30):
        assert StudentizedRange(2, df).tail(q) == close(t_tails(q / math.sqrt(2), df), 1e-9)


def test_the_studentized_range_is_scipys_to_six_digits():
    theirs = need_module("scipy.stats").studentized_range
    for k, df, q in [(3, 2, 9), (3, 10, 3.9), (7, 40, 6), (30, 5, 4), (100, 900, 7), (100, 1, 50)]:
        assert StudentizedRange(k, df).tail(q) == close(theirs.sf(q, k, df), 1e-7)
    assert StudentizedRange(3, 10).critical(0.95) == close(3.87677675, 1e-8)


def test_known_scales():
    model = fit("log(y) ~ x")
    found = [model.predict({"x": [8]}, scale=scale)[0] for scale in ("median", "mean")]
    assert found == close([19.59214, 20.43191], 1e-6)
    for scale in ("median", "mean"):
        assert model.predict_interval({"x": [8]}, scale=scale) == [
            close((8.588282, 44.69483), 1e-6)
        ]
        [(low, high)] = model.predict_interval({"x": [8]}, kind="confidence", scale=scale)
        assert math.sqrt(low * high) == close(model.predict({"x": [8]}, scale=scale)[0], 1e-14)


@pytest.mark.parametrize("left", ["log2(y)", "log10(y)", "log(y, 3)", "log(y / 100)"])
def test_every_base_and_unit_gives_the_same_mean(left):
    expected = fit("log(y) ~ x").predict(T, scale="mean")
    assert fit(left + " ~ x").predict(T, scale="mean") == close(expected, 1e-13)


def test_other_left_sides_are_undone_or_refused():
    root = fit("sqrt(y) ~ x")
    expected = [h * h + root.summary().residual_sd ** 2 for h in root.predict(T)]
    assert root.predict(T, scale="mean") == close(expected, 1e-15)
    assert root.predict_interval({"x": [-3]}, scale="median")[0][0] == 0
    shifted = fit("log(30 - y) ~ x")
    expected = [30 - math.exp(h) for h in shifted.predict(T)]
    assert shifted.predict(T, scale="median") == close(expected, 1e-15)
    assert all(low < high for low, high in shifted.predict_interval(T, scale="median"))
    assert fit("y ~ x").predict(T, scale="mean") == fit("y ~ x").predict(T)
    for left in ("1 / y", "log(log(y))"):
        with pytest.raises(OptionError, match="undoes a left side"):
            fit(left + " ~ x").predict(T, scale="median")


def test_a_weighted_rows_mean_follows_its_own_weight():
    model = fit("log(y) ~ x", T, "1/x")
    variance = model.summary().residual_sd ** 2
    expected = [math.exp(h + variance * x / 2) for h, x in zip(model.predict(T), T["x"])]
    assert model.predict(T, scale="mean") == close(expected, 1e-14)
    with pytest.raises(InputError, match="own weight"):
        fit("log(y) ~ x", T, T["x"]).predict(T, scale="mean")


def test_held_out_error_is_given_in_the_units_of_y_too():
    first, second = (
        {name: cells[part] for name, cells in T.items()} for part in (slice(4), slice(4, 8))
    )
    expected = rmse(first["y"], fit("log(y) ~ x", second).predict(first, scale="median"))
    found = cross_validate(LinearRegression(formula="log(y) ~ x"), T, folds=2)
    assert found.original_rmse[0] == close(expected, 1e-14) and "RMSE of y" in str(found)


def test_an_unknown_level_spoils_only_its_own_row():
    model = fit("y ~ x + g + offset(x)")
    rows = {"x": [1, 2, None, 4], "g": ["a", "z", "a", "b"]}
    with pytest.warns(DataWarning) as caught:
        found = model.predict(rows, unknown="nan")
        ends = model.predict_interval(rows, unknown="nan")
    first, last = model.predict({"x": [1, 4], "g": ["a", "b"]})
    assert found == close([first, math.nan, math.nan, last], 0)
    assert [math.isnan(low) for low, _ in ends] == [False, True, True, False]
    assert "g is 'z'" in str(caught[1].message) and caught[1].message.rows == [1]


STANDARDS = [1, 2, 5, 10, 20, 50, 100]
SIGNALS = [0.021, 0.039, 0.101, 0.194, 0.383, 0.874, 1.502]


@pytest.mark.parametrize("weights", [None, "1/x"])
@pytest.mark.parametrize("start, sign", [(0, 1), (0, -1), (10**6, 1)])
def test_a_quadratic_is_inverted_where_its_band_meets_the_reading(weights, start, sign):
    table = {"x": [start + x for x in STANDARDS], "y": [sign * y for y in SIGNALS]}
    model = fit("y ~ I(x^2) + x", table, weights)
    x, low, high = model.inverse_predict(sign * 0.6)
    assert low < x < high and model.predict({"x": [x]}) == close([sign * 0.6], 1e-9)
    ends = model.predict_interval({"x": [low, high]})
    assert [ends[0][sign > 0], ends[1][sign < 0]] == close([sign * 0.6] * 2, 1e-8)


def test_a_quadratic_that_misses_the_reading_or_turns_among_its_standards():
    with pytest.warns(DataWarning, match="never reaches"):
        assert math.isnan(quiet_fit(STANDARDS, SIGNALS, degree=2).inverse_predict(9)[0])
    hump = quiet_fit([0, 1, 2, 3, 4, 5, 6], [0, 7.1, 11.9, 15, 16.1, 15, 12], degree=2)
    assert hump.inverse_predict(7)[0] == pytest.approx(1, abs=0.02)
    with pytest.raises(NotEnoughDataError, match="both at"):
        hump.inverse_predict(14)


def test_a_result_outside_the_standards_is_always_named():
    model = LinearRegression()
    for x, y in [(10, 10.2), (1000, 999.9), (1, 1.1), (100, 99.8)]:
        model.partial_fit([x], [y])
    model = LinearRegression.from_json(model.to_json())
    for y in (1334, 1001, 0.5):
        with pytest.warns(DataWarning, match="outside the standards, which run from 1 to 1000"):
            model.inverse_predict(y)
    for y in model.predict([1, 500, 1000]):  # which warn of nothing
        model.inverse_predict(y)


@pytest.mark.parametrize("left, weights", [("log(y)", "w"), ("y", None)])
def test_findings_do_not_advise_what_has_been_done(left, weights):
    x = [1 + k / 20 for k in range(200)]
    noise = [(-1) ** (k * k // 3) * v * v / 200 for k, v in enumerate(x)]
    table = {"x": x, "y": [math.exp(e) if weights else e for e in noise], "w": [2] * 200}
    [note] = [n for n in fit(left + " ~ x", table, weights).diagnose(table).notes if "spread" in n]
    assert ("log of y" in note, "other weights" in note) == (not weights, bool(weights))


def test_a_plain_fit_loads_none_of_this():
    script = """import sys, linreg_pure
model = linreg_pure.LinearRegression().fit([1, 2, 3], [1, 2, 4])
str(model.summary()), model.predict([1]), model.predict_interval([1])
print(*sys.modules)"""
    loaded = {name.rpartition(".")[2] for name in python("-c", script).split()}
    assert not loaded & {
        "combinations",
        "estimates",
        "means",
        "scales",
        "inflation",
        "models_table",
    }
