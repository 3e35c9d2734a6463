import array
import math

import pytest

from linreg_pure import InputError, LinearRegression, Matrix

ROWS, Y = [[1, 0], [0, 1], [1, 1], [2, 1]], [3, 11, 13, 15]


@pytest.mark.parametrize("times", [1, 600])
@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        iter,
        Matrix,
        lambda rows: [tuple(row) for row in rows],
        lambda rows: [array.array("d", row) for row in rows],
        lambda rows: [[a, bool(b)] for a, b in rows],
        lambda rows: [{"a": a, "b": b} for a, b in rows],
        lambda rows: dict(zip("ab", zip(*rows))),
    ],
)
def test_every_form_of_x_gives_the_same_fit(form, times):
    model = LinearRegression().fit(form(ROWS * times), [[v] for v in Y * times])
    assert (model.intercept_, model.coef_) == (1, [2, 10])
    assert (model.n_samples_, model.n_features_in_) == (4 * times, 2)
    assert model.predict(form(ROWS * times)) == Y * times


def test_a_flat_x_is_one_feature():
    assert LinearRegression().fit(range(2000), range(1, 4001, 2)).predict([5, 6]) == [11, 13]


def test_names_are_kept_and_extra_columns_are_ignored_in_predicting():
    model = LinearRegression().fit([{"a": a, "b": b} for a, b in ROWS], Y)
    assert model.feature_names_in_ == ["a", "b"]
    assert model.predict([{"id": "k", "b": 0, "a": 2}]) == model.predict([[2, 0]]) == [5]
    assert model.predict([]) == []
    with pytest.raises(InputError, match="no column 'b'"):
        model.predict({"a": [1], "c": [2]})


@pytest.mark.parametrize(
    "X, y, w, message",
    [
        ([[1, 2], [3], [5, 6]], [1, 2, 3], None, r"X row 1 is \[3\], but row 0 has 2"),
        ([[1], [3, 4], [5]], [1, 2, 3], None, "X row 1"),
        ([[1], 3, [5]], [1, 2, 3], None, "X row 1 is 3"),
        ([1, [3], 5], [1, 2, 3], None, "row 1"),
        ([1, 2, 3], [1, 2], None, "X has 3 rows, but y has 2"),
        ([1, 2, 3], [[1, 1], [2, 2], [3, 3]], None, "y must be one column"),
        ([1, 2, 3], [1, 2, 3], [1, -1, 1], "row 1 is -1"),
        ([1, 2, 3], [1, 2, 3], [1, math.nan, 1], "sample_weight, row 1"),
        ([1, 2, 3], [1, 2, 3], [1, 1], "sample_weight has 2"),
        ([1, 2, None], [1, 2, 3], [1, 1, 0], "row 2 is None"),
        ([1, 2, 3j], [1, 2, 3], None, "row 2 is 3j"),
        ([math.inf, -math.inf, 1], [1, 2, 3], None, "row 0 is inf"),
        ({"a": [1, 2, 3], "b": [1, 2]}, [1, 2, 3], None, "column 'b' has 2"),
        ({"a": [1, "x", 3]}, [1, 2, 3], None, "X column 'a', row 1 is the text 'x'"),
        ({"a": 1}, [1], None, "must be a sequence"),
        ([{"a": 1}, {"b": 2}], [1, 2], None, "X row 1 has the columns"),
        ([{"a": 1}, {"a": 2, "b": 2}] * 2, [1, 2] * 2, None, "X row 0 has the columns"),
        ([[], []], [1, 2], None, "no columns"),
        ({1, 2, 3}, [1, 2, 3], None, "must be a sequence"),
        ("123", [1, 2, 3], None, "must be a sequence"),
        ([1, 2, 3], None, None, "y must be a sequence"),
    ],
)
def test_bad_input_is_named_and_leaves_the_model_as_it_was(X, y, w, message):
    model = LinearRegression().fit(ROWS, Y)
    before = model.to_json()
    with pytest.raises(InputError, match=message):
        model.fit(X, y, w)
    with pytest.raises(InputError):
        model.partial_fit(X, y, w)
    assert model.to_json() == before


@pytest.mark.parametrize(
    "X, message",
    [
        ([1, 2], r"for a single row, write \[\["),
        ([[1, 2, 3]], "3 column"),
        ([[1, 2], [1]], "X row 1"),
        ([[1, 2], [1, 2, 3]], "X row 1"),
        ([[1, 2], [1, math.nan]], "column 1, row 1"),
        ([[1, 2], ["1", 2]], "column 0, row 1"),
        ([[1, 2], {0: 5, 1: 6}], "X row 1"),
    ],
)
def test_bad_rows_to_predict_are_named(X, message):
    with pytest.raises(InputError, match=message):
        LinearRegression().fit(ROWS, Y).predict(X)
