"""Weights, groups and left-out rows stay with their own rows, on every route."""

import json
import math
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from support import close

from linreg_pure import DataWarning, InputError, LinearRegression, html_report, plot, r2_score

X = [1, 2, 3, 4, 5, 6]
Y = [2, 3, 7, 8, 9, 15]
W = [1, 2, 1, 4, 1, 3]


def write(**columns):
    rows = [",".join(map(str, row)) for row in zip(*columns.values())]
    Path("f.csv").write_text("\n".join([",".join(columns), *rows, ""]))


@pytest.mark.parametrize("weights", [W, [1, 0, 1, 1, 2, 1]])
def test_cv_changes_no_clustered_error(cli, weights):
    write(x=X, y=Y, c="aabbcc", w=weights)
    line = "fit f.csv --formula y~x --groups c --weights w --json"
    expected = LinearRegression(cov_type="cluster").fit(X, Y, weights, list("aabbcc")).summary()
    for flags in ("", " --cv 2"):
        assert json.loads(cli(line + flags))["std_errors"] == close(expected.std_errors, 1e-12)


def test_held_back_rows_take_their_clusters_with_them(cli):
    write(x=X, y=Y, c="aabbcc")
    found = json.loads(cli("fit f.csv --formula y~x --groups c --test-size 1 --no-shuffle --json"))
    expected = LinearRegression(cov_type="cluster").fit(X[:5], Y[:5], groups=list("aabbc"))
    assert found["std_errors"] == close(expected.summary().std_errors, 1e-12)


def test_a_last_chunk_of_zero_weight_is_only_left_out(cli):
    write(x=range(1025), y=[k * k % 17 for k in range(1025)], w=[1] * 1024 + [0])
    found = json.loads(cli("fit f.csv --formula y~x --weights w --json"))
    assert (found["n_rows"], found["skipped_lines"]) == (1024, [1026])


@pytest.mark.parametrize("formula", [None, "~ x"])
def test_named_weights_hold_for_every_later_call(formula):
    first, second = {"x": X[:3], "w": W[:3]}, {"x": X[3:], "w": W[3:]}
    model = LinearRegression(formula=formula).partial_fit(first, Y[:3], "w")
    whole = LinearRegression().fit(X, Y, W)
    assert model.partial_fit(second, Y[3:]).coef_ == whole.coef_
    assert model.score({"x": X, "w": W}, Y) == close(whole.score(X, Y, W), 1e-14)


@pytest.mark.parametrize("formula", [None, "~ x"])
def test_weights_given_as_numbers_stand_in_for_one_call(formula):
    model = LinearRegression(formula=formula).partial_fit({"x": X[:2], "w": W[:2]}, Y[:2], "w")
    model.partial_fit({"x": X[2:4], "w": [9, 9]}, Y[2:4], W[2:4])
    model.partial_fit([{"x": x, "w": w} for x, w in zip(X[4:], W[4:])], Y[4:])
    assert model.coef_ == LinearRegression().fit(X, Y, W).coef_


def test_rows_that_lack_the_named_weights_are_refused_with_a_way_on():
    model = LinearRegression().fit({"x": X, "w": W}, Y, "w")
    for call in (model.score, model.partial_fit):
        with pytest.raises(InputError, match="fitted with weights, w.*ones, for none"):
            call({"x": X}, Y)
    unweighted = LinearRegression().fit(X, Y, W).score(X, Y)
    assert model.score({"x": X}, Y, [1] * 6) == close(unweighted, 1e-15)
    assert plot.residuals(model, {"x": X}, Y).y.label == "actual - predicted"


def test_a_gap_in_a_group_matters_only_in_a_row_that_counts():
    model, groups = LinearRegression(cov_type="cluster"), ["a", None, "b", "b", "c", "c"]
    assert model.fit(X, Y, [1, 0, 1, 1, 1, 1], groups).summary().df_tests == 2
    with pytest.raises(InputError, match="row 1 has a gap in place of its group"):
        model.fit(X, Y, groups=groups)


def test_too_few_rows_comes_with_the_names_of_those_left_out():
    with pytest.warns(DataWarning, match="rows 0, 2"), pytest.raises(ValueError, match="1 row"):
        LinearRegression(formula="y ~ x").fit({"x": [None, 2, 3], "y": [1, 2, math.nan]})


@pytest.mark.parametrize("formula", [None, "~ x"])
@pytest.mark.parametrize("weights", [[1, 0, 1, 1, 1, 1], [2, 0, 1, 3, 1, 1]])
def test_a_report_names_the_weights_and_the_rows_that_they_leave_out(formula, weights):
    table = {"x": X, "w": weights}
    page = html_report(LinearRegression(formula=formula).fit(table, Y, "w"), table, Y)
    assert "Weights</dt><dd>w<" in page and "Left out 1 row of zero weight: row 1" in page


def test_a_report_passes_over_a_level_that_only_a_row_of_zero_weight_has():
    table, weights = {"x": X, "g": list("abzaba"), "y": Y}, [1, 2, 0, 1, 1, 1]
    model = LinearRegression(formula="y ~ x + g").fit(table, None, weights)
    page = html_report(model, table, None, weights)
    assert "given as numbers" in page and "zero weight: row 2" in page


def test_a_report_speaks_only_of_the_rows_that_it_was_given():
    page = html_report(LinearRegression().fit(X, Y), X, Y)
    assert "None of the 6 rows that this report was given" in page and "Nothing" not in page
    assert "weighted" not in page


@pytest.mark.parametrize("scale", [Fraction(10**350), Fraction(1, 10**350), Decimal("1e-350")])
def test_exact_weights_may_be_beyond_a_floats_range(scale):
    x, y, weights = [1, 2, 3, 4], [2, 3, 7, 8], [1, 2, 3, 4]
    scaled = LinearRegression(exact=True).fit(x, y, [w * scale for w in weights])
    assert scaled.coef_ == LinearRegression().fit(x, y, weights).coef_


def test_a_record_with_one_name_too_few_is_shown_beside_the_first():
    rows = [{"a": 1, "w": 1}, {"a": 2}, {"a": 4, "w": 1}]
    with pytest.raises(InputError, match=r"row 1 has the columns \['a'\], not \['a', 'w'\]"):
        LinearRegression().fit(rows, [1, 2, 3], "w")


def test_a_column_of_groups_is_not_a_feature():
    table = {"x": X, "g": [1, 1, 2, 2, 3, 3]}
    model = LinearRegression(cov_type="cluster").fit(table, Y, groups="g")
    assert model.coef_ == LinearRegression().fit(X, Y).coef_


def test_a_bad_y_is_refused_even_in_a_row_of_zero_weight():
    with pytest.raises(InputError, match="y, row 1 is the text"):
        LinearRegression().fit([1, 2, 3], [2, "three", 7], [1, 0, 1])


@pytest.mark.parametrize("argument", ["y", "sample_weight"])
def test_under_a_formula_a_gap_apart_from_x_leaves_its_row_out(argument):
    given = {"y": Y, "sample_weight": W}
    given[argument] = [None, *given[argument][1:]]
    with pytest.warns(DataWarning, match="gap: row 0"):
        model = LinearRegression(formula="~ x").fit({"x": X}, **given)
    assert model.coef_ == LinearRegression().fit(X[1:], Y[1:], W[1:]).coef_


def test_a_merge_of_two_named_weights_imposes_neither_on_later_rows():
    by_u = LinearRegression().fit({"x": X, "u": W}, Y, "u")
    by_v = LinearRegression().fit({"x": X, "v": W}, Y, "v")
    both = by_u.merge(by_v)
    assert both.score({"x": X}, Y) == r2_score(Y, both.predict(X))
