"""tests/portable/running.py has the long runs, the spikes and the idling, for every runtime."""

import copy
import math
import pickle
from decimal import Decimal
from fractions import Fraction

import pytest
from boards import MICROPYTHON
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import Exact, sqrt
from strategies import mild_tables
from support import ROOT, close, missing, output, python

from linreg_pure import (
    InputError,
    NotEnoughDataError,
    NotFittedError,
    OptionError,
    RunningRegression,
)
from linreg_pure.design import MAX_TERMS
from linreg_pure.running import MAX_FEATURES, MAX_WINDOW

every_memory = pytest.mark.parametrize("options", [{}, {"window": 5}, {"forget": 0.9}], ids=str)
# 10**5000 has too many digits for Python to print, and the Decimal too many to hold as an int.
HUGE = [10**400, -(10**400), 10**5000, Fraction(10**5000, 3), Decimal("1e999999999")]
every_huge_number = pytest.mark.parametrize("huge", HUGE, ids=range(len(HUGE)))


def trained(options, width):
    model = RunningRegression(**options)
    for k in range(8):
        model.add([k, k * k % 5][:width], 2 * k + k % 3 / 7)
    return model


@given(mild_tables(rows=[200]), st.sampled_from([{}, {"window": 30}, {"forget": 0.95}]))
def test_it_equals_an_exact_fit_of_the_same_window_or_weights(table, options):
    (X, y), model = table, RunningRegression(**options)
    for row, value in zip(X, y):
        model.add(row, value)
    w = [
        options.get("forget", 1) ** k * (k < options.get("window", 200)) for k in range(199, -1, -1)
    ]
    oracle = Exact(X, y, w)
    assume(oracle.inverse)
    for found, truth, bound in zip([model.intercept_, *model.coef_], oracle.theta, oracle.bounds()):
        assert abs(found - truth) <= bound
    df = sum(w) - len(oracle.theta) * sum(v * v for v in w) / sum(w)
    assert model.residual_sd == close(
        float(sqrt(oracle.variance() * oracle.df)) / math.sqrt(df), 1e-8
    )


def test_the_portable_checks_pass_here():
    assert (
        python(ROOT / "tests/portable/running.py", 50_000, env={"PYTHONPATH": str(ROOT)})
        == "passed\n"
    )


def test_only_a_spike_makes_one_call_sum_the_window_again(monkeypatch):
    from linreg_pure.running.sums import LineSums

    model, calls, add = RunningRegression(window=100), [], LineSums.add
    monkeypatch.setattr(LineSums, "add", lambda *arguments: calls.append(k) or add(*arguments))
    for k in range(3000):
        model.add(k, k * k % 7)
    assert max(map(calls.count, set(calls))) == 2


def test_it_loads_none_of_the_exact_machinery():
    script = "import sys, linreg_pure as p; p.RunningRegression(9).add([1, 2], 3)"
    script += "; print(*sys.modules)"
    loaded = {
        name.split(".")[1]
        for name in python("-c", script).split()
        if name.startswith("linreg_pure.")
    }
    assert loaded == {"errors", "runtime", "running"}


def test_mistakes():
    for options in [{"window": 1}, {"window": 2.5}, {"forget": 0}, {"window": 5, "forget": 0.9}]:
        with pytest.raises(OptionError):
            RunningRegression(**options)
    model = RunningRegression()
    with pytest.raises(InputError):
        model.add([1, math.nan], 1)
    with pytest.raises(NotFittedError):
        model.predict_one(1)
    for x in (0.3, 0.1 + 0.2):
        model.add(x, 1e9 * x)
    with pytest.raises(NotEnoughDataError):
        model.predict_one(1)
    with pytest.raises(InputError, match="2 value"):
        model.add([1, 2], 3)


def test_one_feature_loads_at_most_six_files():
    script = "import sys, linreg_pure as p; p.RunningRegression(9).add(1, 3); print(*sys.modules)"
    assert (
        len([name for name in python("-c", script).split() if name.startswith("linreg_pure")]) <= 6
    )


@pytest.mark.parametrize("window", [MAX_WINDOW + 1, 10**12, 10**5000], ids=range(3))
def test_a_window_has_a_limit(window):
    with pytest.raises(OptionError, match="limit of 100,000,000"):
        RunningRegression(window=window)


def test_a_board_that_lacks_the_memory_says_so():
    if not MICROPYTHON.exists():
        missing("MicroPython is not installed; .ci/run installs it")
    script = """
from linreg_pure import LinregError, RunningRegression
for action in (lambda: RunningRegression(10**6), lambda: RunningRegression().add([1] * 500, 1)):
    try:
        action()
    except LinregError as error:
        print(type(error).__name__, "fit in memory" in str(error))
"""
    printed = output(
        MICROPYTHON, "-X", "heapsize=256K", "-c", script, env={"MICROPYPATH": str(ROOT)}
    )
    assert printed == "OptionError True\nInputError True\n"


@pytest.mark.parametrize(
    "x", [[1.0] * 501, [1.0] * 5000, range(10**12), range(10**30)], ids=range(4)
)
def test_the_features_have_the_limit_of_other_models(x):
    assert MAX_FEATURES == MAX_TERMS
    model = RunningRegression()
    with pytest.raises(InputError, match="limit .. 500 features"):
        model.add(x, 1)
    model.add([1.0] * 500, 1)
    with pytest.raises(InputError):
        trained({}, 2).predict_one(x)


@every_memory
@every_huge_number
@pytest.mark.parametrize("width", [1, 2])
def test_a_number_beyond_floats_is_refused_and_changes_nothing(options, width, huge):
    model = trained(options, width)
    x = huge if width == 1 else [1, huge]
    for each in (RunningRegression(**options), model):
        before = pickle.dumps(each)
        with pytest.raises(InputError, match=r"x is beyond .* 1\.8e\+308"):
            each.add(x, 1)
        with pytest.raises(InputError, match=r"y is beyond .* 1\.8e\+308"):
            each.add(1 if width == 1 else [1, 1], huge)
        assert pickle.dumps(each) == before
    with pytest.raises(InputError, match="x is beyond"):
        model.predict_one(x)
    if width == 1:
        with pytest.raises(InputError, match="y is beyond"):
            model.x_at(huge)


@every_huge_number
def test_a_huge_forget_is_refused(huge):
    with pytest.raises(OptionError if type(huge) is int else InputError, match="forget"):
        RunningRegression(forget=huge)


def test_ints_at_the_ends_of_the_range_work_until_they_are_too_far_apart():
    model, far = RunningRegression(), 10**308
    for k in range(3):
        model.add(far + k, far + 2 * k)
    assert model.predict_one(far + 5) == far + 10
    for method in (model.predict_one, model.x_at):
        with pytest.raises(InputError, match="too large for a float"):
            method(-far)


@every_memory
@pytest.mark.parametrize("width", [1, 2])
def test_a_copy_goes_on_exactly_as_the_original(options, width):
    model = trained(options, width)
    models = [model, pickle.loads(pickle.dumps(model)), copy.deepcopy(model)]
    for each in models:
        each.add([9.1, 3][:width], 17.3)
    assert len({(each.intercept_, each.residual_sd) for each in models}) == 1


def test_sums_of_format_2_get_the_present_attributes():
    for case in pickle.loads((ROOT / "tests/model_v2.pickle").read_bytes())["running"]:
        model = case["model"]
        if model.n_samples_:
            assert vars(model._sums).keys() == vars(model._empty_sums(model._width)).keys()
