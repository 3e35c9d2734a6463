"""tests/portable/running.py has the long runs, the spikes and the idling, for every runtime."""

import math

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import Exact, sqrt
from strategies import mild_tables
from support import ROOT, close, python

from linreg_pure import (
    InputError,
    NotEnoughDataError,
    NotFittedError,
    OptionError,
    RunningRegression,
)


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
    from linreg_pure.running.line import Line

    model, calls, add = RunningRegression(window=100), [], Line.add
    monkeypatch.setattr(Line, "add", lambda *arguments: calls.append(k) or add(*arguments))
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
    assert loaded == {"errors", "runtime", "running", "matrix"}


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
