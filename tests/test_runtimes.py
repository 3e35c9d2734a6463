"""One set of checks on every runtime with 64-bit floats. `.ci/run` installs them."""

import json
import math
import sys

import pytest
from boards import MICROPYTHON, TOOLS
from reference_data import DATA, NIST, nist
from strategies import make_table
from support import ROOT, close, missing, need, output, quiet_fit

from linreg_pure import LinearRegression

PORTABLE = ROOT / "tests" / "portable"


def encoded(value):
    if isinstance(value, list):
        return list(map(encoded, value))
    if isinstance(value, int):
        return value
    mantissa, exponent = math.frexp(value)
    return [hex(int(math.ldexp(mantissa, 53))), exponent - 53]


def conform(runtime, cases):
    script, path = PORTABLE / "conformance.py", f"{ROOT}:{ROOT / 'docs'}"
    env = {"PYTHONPATH": path, "MICROPYPATH": path}
    if runtime == "pyodide":
        env["NODE_PATH"] = str(TOOLS / "node_modules")
        if not (TOOLS / "node_modules" / "pyodide").exists():
            missing("Pyodide is not installed; .ci/run installs it")
        command = [need("node"), PORTABLE / "pyodide.js", ROOT]
    elif runtime == "micropython":
        command = [need(MICROPYTHON), "-X", "heapsize=8M"]
    else:
        command = [need(runtime), "-S"]
    return json.loads(output(*command, script, cases, env=env).splitlines()[-1])


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    problems = [(c.X, c.y, c.options) for c in map(nist, NIST)] if DATA.is_dir() else []
    for seed, kinds in enumerate([["huge", "ints"], ["tiny"], ["big ints", "mixed", "near copy"]]):
        problems.append((*make_table(kinds, 70, 0.1, seed), {}))
    X, y = make_table(["offset", "dummy"], 200, 1, 0)
    problems.append((X, y, {"ridge": 0.5, "degree": 2}))
    models = [quiet_fit(X, y, **options) for X, y, options in problems]
    models += [quiet_fit(X, y), quiet_fit(X, y, solver="gradient_descent")]
    fits = [{"X": encoded(X), "y": encoded(y), "options": options} for X, y, options in problems]
    path = tmp_path_factory.mktemp("cases") / "cases.json"
    path.write_text(json.dumps({"fits": fits, "saved": [model.to_json() for model in models]}))
    return path, conform(sys.executable, path)


CPYTHONS = [pytest.param(TOOLS / f"python{v}" / "bin" / "python", id=v) for v in ("3.9", "3.15")]


@pytest.mark.parametrize("runtime", ["micropython", "pypy3", "pyodide", *CPYTHONS])
def test_it_conforms_and_gives_the_same_bits(runtime, cases):
    path, here = cases
    there = conform(runtime, path)
    for ours, theirs in zip(here["fits"], there["fits"]):
        assert theirs["bits"] == ours["bits"]
        assert LinearRegression.from_json(theirs["saved"]).to_json() == ours["saved"]
    for ours, theirs in zip(here["reopened"], there["reopened"]):
        assert theirs["bits"] == ours["bits"]
        # Runtimes add the terms of a prediction differently, and those may cancel 8,000-fold.
        assert theirs["predicted"] == close(ours["predicted"], 1e-11)
        assert theirs["rmse"] == close(ours["rmse"], 1e-15)
    assert (len(there["fits"]), len(there["reopened"])) == (
        len(here["fits"]),
        len(here["reopened"]),
    )
