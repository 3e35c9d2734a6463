"""The estimator's habits: options, errors, streaming and merging."""

import math
import random
import sys
import threading
import tracemalloc
import warnings
from functools import reduce

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st
from oracle import Exact
from promises import assert_within_promise
from strategies import make_table, mild_tables, tables, weights_for
from support import close, quiet_fit, took_float_path

from linreg_pure import (
    DataWarning,
    InputError,
    LinearRegression,
    LinregError,
    NotEnoughDataError,
    NotFittedError,
    OptionError,
    PrecisionError,
)

ROWS, Y = [[1, 0], [0, 1], [1, 1], [2, 1]], [3, 11, 13, 15]


@pytest.mark.parametrize(
    "options",
    [
        {"solver": "qr"},
        {"solver": "closed_form"},
        {"solver": "gradient_descent", "exact": True},
        {"solver": "gradient_descent", "learning_rate": 0},
        {"learning_rate": 0.1},
        {"fit_intercept": "no"},
        {"degree": 0},
        {"degree": 1.5},
        {"degree": 21},
        {"ridge": -1},
        {"ridge": math.nan},
        {"max_iter": 0},
        {"tol": -1},
    ],
)
def test_bad_options_are_stored_unchanged_and_refused_by_fit(options):
    model = LinearRegression(**options)
    assert all(model.get_params()[name] is value for name, value in options.items())
    with pytest.raises(OptionError):
        model.fit(ROWS, Y)


def test_too_many_columns_are_refused_before_any_is_read():
    for method in (LinearRegression().fit, LinearRegression().partial_fit):
        with pytest.raises(OptionError, match="501 columns, and the limit is 500"):
            method([[None] * 501] * 600, [0] * 600)


def test_an_unfitted_model_says_so():
    model = LinearRegression()
    assert not hasattr(model, "coef_")
    with pytest.raises(NotFittedError, match="call fit"):
        model.predict([1])
    assert issubclass(NotFittedError, LinregError) and issubclass(LinregError, ValueError)


def test_nothing_to_fit():
    for arguments in [([], []), ([1, 2], [1, 2], [0, 0])]:
        with pytest.raises(NotEnoughDataError, match="no rows"):
            LinearRegression().fit(*arguments)


def test_results_are_copies_and_options_wait_for_the_next_fit():
    model = LinearRegression().fit([1, 2, 3], [1, 4, 9])
    model.coef_[0] = 0
    assert model.set_params(degree=2).predict([2]) == close([14 / 3], 1e-15)
    assert model.fit([1, 2, 3], [1, 4, 9]).coef_ == [0, 1]
    assert repr(model) == "LinearRegression(degree=2)"


def test_a_warning_made_an_error_leaves_the_model_as_it_was():
    model = LinearRegression().fit(ROWS, Y)
    with pytest.raises(DataWarning):
        model.fit([[1, 1], [2, 2], [3, 3]], [1, 2, 4])
    assert model.coef_ == [2, 10]


@given(tables(rows=[14, 70]), st.integers(), st.integers(1, 2), st.sampled_from([0, 0.5]))
def test_any_chunking_in_any_order_equals_one_fit(table, seed, degree, ridge):
    X, y = table
    w, options = weights_for(len(y), seed), {"degree": degree, "ridge": ridge}
    try:
        whole = quiet_fit(X, y, w, exact=True, **options)
    except LinregError:
        reject()
    rng = random.Random(seed)
    cuts = [0, *sorted(rng.choices(range(len(y)), k=4)), len(y)]
    chunks = rng.sample([(X[a:b], y[a:b], w[a:b]) for a, b in zip(cuts, cuts[1:])], 5)
    streamed = LinearRegression(**options)
    for chunk in chunks:
        streamed.partial_fit(*chunk)
    parts = [LinearRegression(**options).partial_fit(*chunk) for chunk in chunks]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DataWarning)
        for model in (streamed, reduce(LinearRegression.merge, parts)):
            assert (model.intercept_, model.coef_) == (whole.intercept_, whole.coef_)
            assert model.predict(X) == whole.predict(X)
            assert repr(model.summary().to_dict()) == repr(whole.summary().to_dict())


@given(mild_tables(rows=[200]))
def test_sums_made_in_floats_can_be_added_to_and_merged(table):
    X, y = table
    first, second = quiet_fit(X[::2], y[::2]), quiet_fit(X[1::2], y[1::2])
    for model in (first.merge(second), first.partial_fit(X[1::2], y[1::2])):
        try:
            assert_within_promise(model, Exact(X, y))
        except PrecisionError:
            reject()


def test_float_sums_that_have_become_too_coarse_ask_for_exact():
    X, y = make_table(["normal", "normal"], 100, 1, 0)
    far = [[1e12, 1e12]], [0]
    model = LinearRegression().fit(X, y)
    assert took_float_path(model)
    with pytest.raises(PrecisionError, match="exact=True"):
        model.partial_fit(*far).predict(X)
    exact = LinearRegression(exact=True).fit(X, y).partial_fit(*far)
    assert_within_promise(exact, Exact(X + far[0], y + far[1]))


def test_streaming_complains_only_when_a_result_is_read():
    model = LinearRegression().partial_fit(ROWS[:1], Y[:1])
    assert model.n_samples_ == 1
    with pytest.raises(NotEnoughDataError):
        model.predict(ROWS)
    assert model.partial_fit(ROWS[1:], Y[1:]).coef_ == [2, 10]


def test_streaming_matches_columns_by_name_and_refuses_others():
    model = LinearRegression().partial_fit({"a": [1, 0], "b": [0, 1]}, Y[:2])
    assert model.partial_fit({"b": [1, 1], "a": [1, 2]}, Y[2:]).coef_ == [2, 10]
    with pytest.raises(InputError, match="earlier rows did not"):
        model.partial_fit({"a": [1], "b": [1], "c": [1]}, [1])
    with pytest.raises(OptionError, match="degree 1"):
        model.set_params(degree=2).partial_fit(ROWS, Y)


def test_merging_needs_like_models_and_changes_neither():
    model = LinearRegression().fit(ROWS, Y)
    assert model.merge(model).n_samples_ == 8 and model.n_samples_ == 4
    with pytest.raises(OptionError, match="ridge"):
        model.merge(LinearRegression(ridge=1).fit(ROWS, Y))
    for X in ([1, 2, 3, 5], dict(zip("ab", zip(*ROWS)))):
        with pytest.raises(InputError, match="columns"):
            model.merge(LinearRegression().fit(X, Y))


@pytest.mark.parametrize("exact", [False, True])
def test_memory_does_not_grow_with_the_rows(exact):
    def peak(times):
        X, y = (part * times for part in make_table(["normal", "offset"], 3000, 1, 0))
        LinearRegression(exact=exact).fit(X[:99], y[:99])  # so that imports are not counted
        tracemalloc.start()
        LinearRegression(exact=exact).fit(X, y)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(10) < 1.2 * peak(1)


@pytest.mark.parametrize("order", [1, -1])
def test_a_column_that_has_held_a_float_is_trusted_only_as_a_float(order):
    chunks = [([[1, 3], [2, 6]], [1, 3]), ([[0.1, 0.3], [0.7, 2.1]], [2, 5])][::order]
    first, second = (LinearRegression().partial_fit(*chunk) for chunk in chunks)
    with pytest.warns(DataWarning):
        assert first.merge(second).dropped_ == [1]


def test_a_merge_keeps_the_noise_of_either_side():
    floats = LinearRegression().fit(*make_table(["normal", "normal"], 100, 1, 0))
    far = LinearRegression().partial_fit([[1e12, 1e12]], [0])
    for merged in (floats.merge(far), far.merge(floats)):
        with pytest.raises(PrecisionError):
            merged.predict(ROWS)


def test_the_score_uses_the_weights():
    model = LinearRegression().fit([0, 1], [0, 1])
    assert model.score([0, 1, 2], [0, 1, 9], [1, 1, 0]) == 1


def test_threads_lose_no_rows():
    model, interval = LinearRegression(), sys.getswitchinterval()

    def feed():
        for k in range(2000):
            model.partial_fit([k], [2 * k])

    threads = [threading.Thread(target=feed) for _ in range(4)]
    sys.setswitchinterval(1e-5)
    try:
        for action in (threading.Thread.start, threading.Thread.join):
            list(map(action, threads))
    finally:
        sys.setswitchinterval(interval)
    assert model.n_samples_ == 8000


@given(tables(rows=[14]), st.booleans(), st.booleans())
def test_single_rows_give_the_same_bits_as_one_chunk(table, weighted, named):
    X, y = table
    X = [dict(zip("abcd", row)) for row in X] if named else X
    w, model = weights_for(len(y), 1) if weighted else None, LinearRegression(degree=2)
    for i in range(len(y)):
        model.partial_fit([X[i]], [y[i]], w and [w[i]])
    whole = LinearRegression(degree=2).partial_fit(X, y, w)
    assert vars(model.learned().moments.reduced()) == vars(whole.learned().moments.reduced())
    with pytest.raises(InputError):
        model.partial_fit([X[0]], [math.nan])
