import math
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import mild_tables, weights_for
from support import quiet_fit

from linreg_pure import (
    DataWarning,
    InputError,
    LinearRegression,
    NotEnoughDataError,
    cross_validate,
    r2_score,
    rmse,
)


@given(mild_tables(rows=[60, 400]), st.sampled_from([{}, {"degree": 2, "ridge": 1}]), st.booleans())
@pytest.mark.filterwarnings("ignore::linreg_pure.errors.DataWarning")
def test_each_fold_scores_as_a_refit_does(table, options, weighted):
    (X, y), size = table, len(table[1]) // 4
    w = weights_for(len(y), 0) if weighted else [1] * len(y)
    found = cross_validate(LinearRegression(**options), X, y, w if weighted else None, folds=4)
    for k in range(4):
        a, b = k * size, (k + 1) * size
        model = quiet_fit(*(v[:a] + v[b:] for v in (X, y, w)), exact=True, **options)
        scored = y[a:b], model.predict(X[a:b]), w[a:b]
        expected = [rmse(*scored), 1 - r2_score(*scored)]  # whose predictions are rounded
        assert [found.rmse[k], 1 - found.r_squared[k]] == pytest.approx(expected, rel=1e-6)


def test_a_fold_with_a_level_of_its_own_is_scored_on_its_other_rows():
    X = {"g": list("abababac"), "y": [1, 2, 2, 4, 1, 3, 2, 9]}
    with pytest.warns(DataWarning, match=r"fold 4, did not score .*g is 'c'.: row 7"):
        found = cross_validate(LinearRegression(formula="y ~ g"), X, folds=4)
    assert found.rmse[3] == pytest.approx(2 / 3) and found.rmse[0] == pytest.approx(
        math.sqrt((4 / 9 + 2.25) / 2)
    )
    assert "mean" in str(found) and found.to_dict()["rmse"] == found.rmse


def test_a_bad_cell_is_named_by_its_own_row():
    with pytest.raises(InputError, match="row 7"):
        cross_validate(LinearRegression(), [*range(7), None], range(8), folds=2)


def test_a_named_weight_of_the_fit_is_kept():
    table = {"x": [1, 2, 5, 10, 20, 50], "y": [10.4, 19.1, 52, 97, 208, 489]}
    model = LinearRegression(formula="y ~ x")
    weighted = cross_validate(model, table, sample_weight="1/x^2", folds=3).rmse
    assert cross_validate(model, table, folds=3).rmse != weighted
    assert cross_validate(model.fit(table, sample_weight="1/x^2"), table, folds=3).rmse == weighted


def test_the_first_folds_take_the_spare_rows():
    x, y = [1, 2, 3, 4, 5], [1, 3, 2, 6, 4]
    first = rmse(y[:3], LinearRegression().fit(x[3:], y[3:]).predict(x[:3]))
    assert cross_validate(LinearRegression(), x, y, folds=2).rmse[0] == pytest.approx(first)


@pytest.mark.parametrize("formula", [None, "~ ."])
def test_a_column_of_groups_does_not_become_a_feature(formula):
    x, y = {"x": [1, 2, 5, 10, 20, 50]}, [10, 19, 52, 97, 208, 489]
    table = dict(x, g=[1, 2, 3] * 2)
    model = LinearRegression(formula=formula, cov_type="cluster").fit(table, y, groups="g")
    expected = cross_validate(LinearRegression(), x, y, folds=3).rmse
    assert cross_validate(model, table, y, folds=3).rmse == expected


def test_a_fitted_model_with_no_groups_takes_every_column_that_it_is_given():
    X, y = {"x": [1, 2, 5, 10, 20, 50], "z": [1, 2, 3] * 2}, [10, 19, 52, 97, 208, 489]
    model = LinearRegression().fit({"x": X["x"]}, y)
    expected = cross_validate(LinearRegression(), X, y, folds=3).rmse
    assert cross_validate(model, X, y, folds=3).rmse == expected


def test_a_folds_r_squared_is_centred_even_with_no_intercept():
    x, y = [1, 2, 3, 4, 5, 6], [12, 13, 17, 18, 19, 25]
    predicted = LinearRegression(fit_intercept=False).fit(x[3:], y[3:]).predict(x[:3])
    found = cross_validate(LinearRegression(fit_intercept=False), x, y, folds=2)
    assert found.r_squared[0] == pytest.approx(r2_score(y[:3], predicted))


def test_a_long_table_may_be_scored_on_its_mean_alone():
    y = [k * k % 7 + 0.5 for k in range(400)]
    found = cross_validate(LinearRegression(formula="y ~ 1"), {"y": y}, folds=2)
    assert found.rmse[0] == pytest.approx(rmse(y[:200], [sum(y[200:]) / 200] * 200))


def test_every_fold_counts_a_date_in_the_unit_of_the_whole_table():
    times = [datetime(2024, 1, day, 0 if day < 6 else 12) for day in (1, 2, 4, 5, 7, 8)]
    mixed, y = [time if time.hour else time.date() for time in times], [2, 3, 7, 8, 9, 15]
    model = LinearRegression(formula="~ t")
    found, expected = (cross_validate(model, {"t": t}, y, folds=3) for t in (mixed, times))
    assert found.rmse == expected.rmse


def test_the_gaps_are_named_if_too_few_rows_are_left():
    table = {"x": [1, None, None, 4], "y": [1, 2, 3, 5]}
    with pytest.warns(DataWarning, match="rows 1, 2"), pytest.raises(NotEnoughDataError):
        cross_validate(LinearRegression(formula="y ~ x"), table, folds=3)
