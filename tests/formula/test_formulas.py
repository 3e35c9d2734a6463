"""Formulas against R's answers, known cases, and the oracle on columns that are built by hand."""

import json
import math
import pickle
import random
import re
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import Exact
from promises import assert_within_promise
from support import close, quiet_fit, took_float_path

from linreg_pure import (
    DataWarning,
    InputError,
    LinearRegression,
    LinregError,
    ModelFileError,
    NotEnoughDataError,
    OptionError,
    explain,
    plot,
    r2_score,
)

T = {"x": [1, 2, 3, 4, 5, 6], "y": [2, 3, 7, 8, 9, 15], "g": list("ababab"), "h": list("ppqqrr")}
# The names, estimates and standard errors that R's `lm` gives on `table_for_r`.
IN_R = json.loads((Path(__file__).parent / "in_r.json").read_text())


def fit(formula, X=T, *more, **options):
    return LinearRegression(formula=formula, **options).fit(X, *more)


def line(model):
    return [model.intercept_, *model.coef_]


def table_for_r():
    return [
        {"x": i * 7 % 11 + 1, "z": i * 5 % 13 + 1, "y": (i * i * 3 + i) % 17 + 1, "g": "bac"[i % 3]}
        | {"h": "pq"[i // 3 % 2], "k": "uv"[i // 6 % 2], "t": i // 5 % 2 == 0, "n": i % 4}
        for i in range(48)
    ]


@pytest.mark.parametrize("formula", IN_R)
def test_the_coding_is_rs(formula):
    names, estimates, errors = IN_R[formula]
    s = quiet_fit(table_for_r(), None, formula=formula).summary()

    def bare(name):
        return sorted(re.sub(r"\[T\.|[][()'\" ]", "", name).lower().split(":"))

    assert list(map(bare, s.names)) == list(map(bare, names))
    assert s.estimates == pytest.approx([b or 0 for b in estimates], rel=1e-10, abs=1e-12)
    assert s.std_errors == close([math.nan if e is None else e for e in errors], 1e-10)


@pytest.mark.parametrize("solver", ["normal_equation", "gradient_descent"])
@pytest.mark.parametrize(
    "formula, expected",
    [
        ("y ~ x * g", [0.75, 1.75, -4.083333, 1.25]),
        ("y ~ x:g", [-0.820513, 2.153846, 2.461538]),
        ("y ~ 0 + g + h", [0, 1.166667, 3.833333, 5, 9.5]),
        ("log(y) ~ log(x)", [0.581910, 1.099050]),
        ("y ~ 1", [7.333333]),
    ],
)
def test_known_answers(formula, expected, solver):
    model = fit(formula, solver=solver)
    assert line(model) == close(expected, 1e-6)
    assert model.score(T) == pytest.approx(model.summary().r_squared, abs=1e-12)
    assert len(model.predict_interval(T)) == 6 and "o" in str(plot.fit(model, T))


NUMERIC = {"x": lambda r: r["x"], "t": lambda r: r["t"], "I(x^2)": lambda r: Fraction(r["x"]) ** 2}
NUMERIC["log(z)"] = lambda r: math.log(r["z"])
terms = st.lists(st.sampled_from([*NUMERIC, "g", "h", "b"]), min_size=1, max_size=3, unique=True)
formulas = st.builds(
    lambda start, terms: start + " + ".join(map(":".join, terms)),
    st.sampled_from(["y ~ ", "y ~ 0 + ", "y ~ x * g + "]),
    st.lists(terms, min_size=1, max_size=3),
)


def random_rows(n, seed):
    rng = random.Random(seed)
    return [
        {"x": rng.gauss(3, 1), "t": 1_750_000_000 + rng.randrange(9999), "z": rng.uniform(1, 9)}
        | {"g": rng.choice("aabc"), "h": rng.choice("pq"), "b": rng.random() < 0.5}
        | {"y": rng.gauss(0, 1), "w": rng.choice([0, 1, 2, 0.3])}
        for _ in range(n)
    ]


def built_by_name(names, row):
    """Work out each term from its name alone."""

    def factor(text):
        level = re.fullmatch(r"(\w)\[(?:T\.)?(\w+)\]", text)
        return str(row[level[1]]) == level[2] if level else Fraction(NUMERIC[text](row))

    return [math.prod(map(factor, name.split(":"))) for name in names]


@given(
    formulas,
    st.sampled_from([60, 150]),
    st.integers(0, 999),
    st.sampled_from([None, "w"]),
    st.sampled_from([0, 0.5]),
)
def test_a_formula_equals_the_oracle_on_its_columns(formula, n, seed, weights, ridge):
    rows = random_rows(n, seed)
    model = quiet_fit(rows, None, weights, formula=formula, ridge=ridge)
    intercept = "0 +" not in formula
    X = [built_by_name(model.summary().names[intercept:], row) for row in rows]
    y, w = [row["y"] for row in rows], weights and [row["w"] for row in rows]
    oracle = Exact(X, y, w, intercept, ridge=ridge, dropped=model.dropped_)
    assert_within_promise(model, oracle)
    used = [i for i in range(n) if not w or w[i]][:9]
    expected = [float(oracle.predict(X[i])) for i in used]
    assert model.predict([rows[i] for i in used]) == pytest.approx(expected, abs=1e-9)
    if not ridge:
        errors = model.summary().std_errors
        truths = list(map(float, oracle.std_errors()))
        assert oracle.kept(errors[0], errors[intercept:]) == close(truths, 1e-9)


@given(formulas, st.integers(0, 999), st.sampled_from([None, "w"]))
@pytest.mark.filterwarnings("ignore::linreg_pure.errors.DataWarning")
def test_levels_may_first_appear_in_any_chunk(formula, seed, weights):
    rows = sorted(random_rows(60, seed), key=lambda row: (row["g"], row["h"]))
    whole = fit(formula, rows, None, weights, exact=True)
    chunks = random.Random(seed).sample([rows[:1], rows[1:9], rows[9:40], rows[40:], []], 5)
    streamed = LinearRegression(formula=formula, exact=True)
    for chunk in chunks:
        streamed = pickle.loads(
            pickle.dumps(streamed.partial_fit(chunk, None, weights if chunk else None))
        )
    parts = [
        LinearRegression(formula=formula, exact=True).partial_fit(c, None, weights)
        for c in chunks
        if c
    ]
    for model in (streamed, reduce(LinearRegression.merge, parts)):
        assert model.to_json() == whole.to_json()
    loaded = LinearRegression.from_json(whole.to_json())
    assert loaded.predict(rows) == whole.predict(rows) and str(loaded.summary()) == str(
        whole.summary()
    )


def test_a_long_table_with_categories_is_summed_in_floats_and_in_batches():
    rows = sorted(random_rows(9000, 0), key=lambda row: row["g"])
    model, exact = (fit("y ~ x + z + g + h", rows, exact=e) for e in (False, True))
    assert took_float_path(model) and line(model) == pytest.approx(line(exact), abs=1e-12)


def test_names_baselines_and_raw_rows():
    X = dict(T, **{"head size": T["x"]})
    model = fit('y ~ `head size` * C(g, ref="b") + I(x**2)', X)
    assert model.summary().names[1:] == [
        "head size",
        'C(g, ref="b")[T.a]',
        "I(x ** 2)",
        'head size:C(g, ref="b")[T.a]',
    ]
    assert 'Baseline: C(g, ref="b") = b' in str(model.summary())
    assert (model.feature_names_in_, model.n_features_in_) == (["head size", "g", "x"], 3)


def test_y_may_be_passed_as_usual():
    assert line(fit("~ x + g", T, T["y"])) == line(fit("y ~ x + g"))
    assert line(fit("y ~ x", solver="closed_form", fit_intercept=False)) == line(fit("y ~ 0 + x"))
    assert "y = 0.75 + 1.75 * x - 4.08333 * g[T.b] + 1.25 * x:g[T.b]" in explain(
        T, formula="y ~ x * g"
    )


def test_rows_with_gaps_are_left_out_and_named():
    X = {"x": T["x"] + [None, 1.0, 2], "y": T["y"] + [1, math.nan, 2], "g": T["g"] + ["z", "z", ""]}
    with pytest.warns(DataWarning, match="3 rows with a gap: rows 6, 7, 8"):
        model = fit("y ~ x + g", X)
    assert line(model) == line(fit("y ~ x + g"))  # z has no complete row, so it is no level
    with pytest.warns(DataWarning, match="nan for 1 row with a gap: row 0"):
        found = model.predict({"x": [None, 1], "g": ["a", "a"]})
    assert math.isnan(found[0]) and found[1:] == model.predict(T)[:1]


def test_dates_count_days_and_times_count_seconds():
    days = [date(2024, 2, 28), date(2024, 3, 1), date(2024, 3, 4)]
    model = fit("y ~ d", {"d": days, "y": [1, 3, 6]})
    assert line(model) == [-19780, 1] and "per day" in str(model.summary())
    assert (
        model.predict({"d": ["2024-03-05"]}) == model.predict({"d": [datetime(2024, 3, 5)]}) == [7]
    )
    east = timezone(timedelta(hours=1))
    model = fit(
        "y ~ d", {"d": [datetime(1970, 1, 1, 1, k, tzinfo=east) for k in (0, 1)], "y": [5, 65]}
    )
    assert line(model) == [5, 1] and "per second" in str(model.summary())
    X = {"d": [date(2023, 1, 2) + timedelta(100 * k) for k in range(8)], "y": range(8)}
    assert fit("y ~ weekday(d)", X).summary().names[1:3] == [
        "weekday(d)[T.Tue]",
        "weekday(d)[T.Wed]",
    ]
    assert fit("y ~ year(d)", X).summary().names[1:] == ["year(d)"]


def test_weights_may_be_an_expression_that_the_model_remembers():
    X = {"conc": [1, 2, 5, 10, 100], "area": [110, 205, 520, 980, 10400]}
    plain = LinearRegression().fit({"conc": X["conc"]}, X["area"], "1/conc^2")
    for model in (
        plain,
        LinearRegression.from_json(fit("area ~ .", X, None, "1/conc^2").to_json()),
    ):
        assert model.predict_interval({"conc": [100]})[0] == close((8860.526, 11312.566), 1e-7)
    named = LinearRegression().fit({"x": T["x"], "w": T["y"]}, T["y"], "w")
    assert named.feature_names_in_ == ["x"] and line(named) == line(
        quiet_fit(T["x"], T["y"], T["y"])
    )


def test_exact_keeps_decimals_through_arithmetic():
    X = {
        "x": list(map(Decimal, ["0.1", "0.2", "0.7"])),
        "y": list(map(Decimal, ["0.33", "0.63", "2.13"])),
    }
    assert line(fit("y ~ I(x / 3 + 0.1)", X, exact=True)) == [-0.87, 9]


@pytest.mark.parametrize(
    "formula, message, at",
    [
        ("y ~ x^2", r"I\(x\^2\)", "^2"),
        ("y ~ x * + g", "expected a column", "+ g"),
        ("y ~ x + (g", r"expected '\)'", ""),
        ("y ~ hgt + x", "did you mean height", "hgt"),
        ("y ~ factor(x, levels=2)", "only a baseline", "levels"),
        ("y ~ x / 2", r"inside I\(\)", "2"),
        ("y ~ x^2", r"as in I\(x\^2\)", "^"),
        ("y ~ (x)^2", r"inside I\(\)", "^"),
        ("y ~ x > 2", r"as in I\(x > 2\)", ">"),
        ("y ~ I(1 < x < 5)", "join two comparisons", "< 5"),
        ("y ~ I(g %in% 2)", 'g == "a"', "%"),
        ("y ~ poly(x)", r"poly\(x, k\)", "poly"),
        ("y ~ log(poly(x, 2))", "must be a term", "poly"),
        ("y ~ g:offset(x)", "only be added", "offset"),
        ("y ~ g - offset(x)", "only be added", "offset"),
        ("y ~ offset(x) * g", "only be added", "offset"),
        ("y ~ ns(x, 3)", "no splines", "ns"),
        ("y ~ scale(x)", "own mean and sd", "scale"),
        ("y ~ lg(x)", "did you mean log", "lg"),
        ("y ~ x g", "backticks", "g"),
        ("y = x", "expected '~'", "="),
        ("y ~ 2 * x", r"inside I\(\)", "2"),
        ("y ~ `x", "never closed", "`"),
        ("y ~ __import__('os')", "no function", "__"),
        ("y ~ " + "(" * 5000, "nesting", "("),
        ("y ~ I(" + "-" * 5000, "nesting", "-"),
        ("y ~ I(x" + " + x" * 999, "in a row", "+"),
        ("y ~ " + " * ".join(f"I(x + {k})" for k in range(40)), "limit of 500", "*"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_points_at_its_place(formula, message, at):
    with pytest.raises(LinregError, match=message) as caught:
        fit(formula, dict(T, height=T["x"]))
    _, shown, caret = str(caught.value).split("\n")
    assert shown[len(caret) - 1 :].startswith(at)


@pytest.mark.parametrize(
    "formula, change, error, message",
    [
        ("log(y) ~ x", {"y": [2, 3, 0, 8, 9, 15]}, InputError, "row 2: log.y. is undefined"),
        ("y ~ g", {"g": ["North", "north", "South"] * 2}, InputError, r"lower\(g\).*C\(g\)"),
        ("y ~ x", {"x": [1, 2, "3o", 4, 5, 6]}, InputError, "row 2, column 'x': '3o'"),
        ("y ~ x", {"x": list("12o345")}, InputError, "numbers or dates as text, apart from 'o'"),
        ("y ~ x", {"x": [1, 2, math.inf, 4, 5, 6]}, InputError, "row 2: x is inf"),
        ("y ~ x + g", {"g": list("abcdef")}, NotEnoughDataError, "g has 6 levels.*IDs"),
        ("y ~ g", {"g": ["a"] * 6}, NotEnoughDataError, "only one level"),
        ("y ~ C(g, ref='z')", {}, NotEnoughDataError, "levels are 'a', 'b'"),
        ("y ~ log(g)", {}, InputError, "g is the text 'a'"),
        ("y ~ month(x)", {}, InputError, "needs dates"),
        ("y ~ x + y", {}, OptionError, "both sides"),
        ("~ x", {}, InputError, "pass y"),
        ("y ~ I((x^20)^20)", {}, OptionError, "at most 20"),
        pytest.param("y ~ x" + " " * 20_000, {}, OptionError, "limit is 20000", id="long"),
    ],
)
def test_what_cannot_be_fitted_is_named(formula, change, error, message):
    with pytest.raises(error, match=message):
        fit(formula, dict(T, **change))


def test_other_refusals():
    with pytest.raises(InputError, match="g is 'z'.*levels are 'a', 'b'"):
        fit("y ~ g").predict({"g": ["a", "z"]})
    with pytest.raises(OptionError, match=r"I\(x\^2\)"):
        fit("y ~ x", degree=2)
    with pytest.raises(InputError, match="formula"):
        LinearRegression().fit({"g": T["g"]}, T["y"])
    with pytest.raises(OptionError, match="id has 4096 levels or more.*IDs"):
        fit("y ~ id", {"id": [f"k{k}" for k in range(10**5)], "y": range(10**5)})
    with pytest.raises(InputError, match="model has that column as text"):
        fit("y ~ g").partial_fit({"g": [1], "y": [1]})
    twins = dict(T, g=["North", "north ", "South"] * 2)
    assert (len(fit("y ~ lower(g)", twins).coef_), len(fit("y ~ C(g)", twins).coef_)) == (1, 2)


def test_a_damaged_group_total_is_refused():
    document = json.loads(fit("y ~ x + g").to_json())
    document["encoding"]["groups"][0][3][0][-1] = "0x4"
    with pytest.raises(ModelFileError):
        LinearRegression.from_json(json.dumps(document))


def test_a_date_has_one_unit_in_an_expression_and_across_chunks():
    start, end = (
        [date(2024, 1, k) for k in (1, 5, 9)],
        [datetime(2024, 1, 10, k) for k in (0, 6, 12)],
    )
    assert line(
        fit(
            "y ~ I(end - start)",
            {"start": start, "end": end, "y": [9 * 86400, 5.25 * 86400, 1.5 * 86400]},
        )
    ) == [0, 1]
    first = fit("t ~ x", {"t": start, "x": [0, 4, 8]})
    later = {"t": end, "x": [9, 9.25, 9.5]}
    assert first.score(later) == 1  # a model of days predicts fractions of a day
    assert LinearRegression.from_json(first.to_json()).partial_fit(later).coef_ == [86400]


def test_small_powers_of_ints_stay_exact_inside_arithmetic():
    X = {"x": [1_700_000_000 + k for k in range(6)], "y": [1, 3, 2, 5, 4, 7]}
    assert 2 * fit("y ~ x + I(2 * x^2)", X).coef_[1] == fit("y ~ x + I(x^2)", X).coef_[1]
    with pytest.raises(InputError, match="too large"):
        fit("y ~ I(1 + ((((x^4)^4)^4)^4)^4)", X)


def test_models_that_were_weighted_differently_forget_how():
    a, b = (fit("y ~ x", T, None, weights) for weights in ("x", "1/x"))
    c, d = (LinearRegression().fit({"x": T["x"]}, T["y"], weights) for weights in ("1/x", "2/x"))
    for model in (a.merge(b), c.merge(d), c.partial_fit({"x": [1]}, [1], "3/x")):
        with pytest.raises(InputError, match="fitted with weights"):
            model.predict_interval(T)


def test_odd_columns():
    doses = {"k": [Decimal("0.1"), Decimal("0.2")] * 3, "y": T["y"]}
    assert LinearRegression.from_json(fit("y ~ C(k)", doses, exact=True).to_json()).predict(
        {"k": [0.1]}
    ) == [6]
    for cells in (["13/01/2024", "14/01/2024"], ["$10", "$1,200"]):
        with pytest.raises(InputError, match="numbers or dates as text"):
            fit("y ~ k", {"k": cells * 3, "y": T["y"]})
    X = {"x": [-3, -2, -1, 1, 2, 3], "y": T["y"]}
    assert plot.fit(fit("y ~ I(1/x)", X), X).title == "Predicted against actual"


@pytest.mark.parametrize("solver", ["normal_equation", "gradient_descent"])
def test_no_solver_predicts_for_an_empty_cell_in_silence(solver):
    table = {"a": list("ppqqpp"), "b": list("uuuuvv"), "y": [1, 2, 4, 5, 8, 9]}
    model = quiet_fit(table, None, solver=solver, formula="y ~ a * b")
    assert model.predict({"a": ["q"], "b": ["u"]}) == close([4.5], 1e-9)
    with pytest.warns(DataWarning, match="X row 1: the fit cannot tell"):
        model.predict({"a": ["p", "q"], "b": ["v", "v"]})


@pytest.mark.parametrize("length", [3, 9])
def test_an_unused_column_of_another_length_loses_no_row(length):
    table = {"note": [1] * length, "x": [1, 2, 3, 4, 5], "y": [1, 3, 2, 5, 4]}
    with pytest.raises(InputError, match=f"both {length} and 5 rows"):
        LinearRegression(formula="y ~ x").fit(table)


def test_a_model_of_nothing_is_refused():
    with pytest.raises(OptionError, match="no terms"):
        LinearRegression(formula="y ~ 1", fit_intercept=False).fit({"y": [1, 2]})


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_ids_are_refused_before_any_group_is_summed(method, monkeypatch):
    monkeypatch.setattr("linreg_pure.formula.LevelTotals.add_rows", None)
    table = {"g": [f"k{i}" for i in range(600)], "y": range(600)}
    with pytest.raises(OptionError, match="600 levels"):
        getattr(LinearRegression(formula="y ~ g", exact=True), method)(table)


def test_poly_is_its_raw_powers_and_counts_as_one_factor():
    table = table_for_r()

    def names(formula):
        return quiet_fit(table, None, formula=formula).summary().names[1:]

    assert line(fit("y ~ poly(x, 3)", table)) == line(fit("y ~ x + I(x^2) + I(x^3)", table))
    assert names("y~poly(log(x), degree=2, raw=TRUE)") == ["log(x)", "I(log(x)^2)"]
    assert names("y ~ poly(x + 1, 2)") == ["I(x + 1)", "I((x + 1)^2)"]
    assert names("y ~ (poly(x, 2) + z)^2") == ["x", "I(x^2)", "z", "x:z", "I(x^2):z"]
    assert names("y\u223c(. - g - h - k - t)^2") == ["x", "z", "n", "x:z", "x:n", "z:n"]
    assert fit("y ~ .^2", {"y": T["y"], "a": T["x"], "g": T["g"]}).summary().names[-1] == "a:g[T.b]"


def test_an_offset_is_added_to_every_prediction_and_fitted_value():
    table = dict(T, z=[0.5, 0.25, 2, 1, 0, 3])
    model = LinearRegression.from_json(fit("y ~ x + offset(2 * z)", table).to_json())
    plain = fit("I(y - 2 * z) ~ x", table)
    expected = [h + 2 * z for h, z in zip(plain.predict(table), table["z"])]
    assert model.predict(table) == close(expected, 1e-15) == model.diagnose(table).fitted
    assert [sum(ends) / 2 for ends in model.predict_interval(table)] == close(expected, 1e-14)
    assert model.score(table) == close(r2_score(T["y"], expected), 1e-14)
    names = {}
    exec(model.to_source("python"), names)
    assert names["predict"](3, 2) == close(expected[2], 1e-14)


def test_text_and_dates_can_be_compared_and_quarters_are_levels():
    days = [date(2024, month, 1) for month in (1, 3, 4, 6, 7, 12)]
    table = dict(T, d=days)
    assert line(fit('y ~ I(d >= "2024-06-01")', table)) == line(fit("y ~ I(x > 3)"))
    assert line(fit('y ~ I("2024-06-01" > d)', table)) == line(fit("y ~ I(x <= 3)"))
    assert line(fit("y ~ quarter(d)", table)) == [2.5, 5, 6.5, 12.5]
    for formula, message in [
        ('y ~ I(g == "z")', "False in every row"),
        ("y ~ I(g == 1)", "text with a number"),
        ('y ~ I(g < "b")', "no order"),
        ('y ~ I(d < "June")', "2024-02-13"),
    ]:
        with pytest.raises(LinregError, match=message):
            fit(formula, table)
