"""One set of checks on every runtime. `.ci/run` installs them."""

import functools
import http.server
import json
import math
import os
import re
import shutil
import sys
import threading

import pytest
from boards import BOARD, BOARD_FILES, MICROPYTHON, TOOLS, install, run_in_heap
from reference_data import DATA, NIST, nist
from strategies import make_table
from support import ROOT, close, missing, output, quiet_fit

from linreg_pure import LinearRegression, __version__

PORTABLE = ROOT / "tests" / "portable"
FULL_PYTHON_ONLY = (
    r"cli/|files/|plot/|report/|validation/|__main__|data/unread|expressions/dates"
    r"|moments/(float_kernel|dot_products)|formula/date_units|model/(export|scikit_learn)"
    r"|inference/(second_pass|sandwich|diagnostics|curvature|findings|extrapolation)"
)


def need(program):
    return shutil.which(program) or missing(f"{program} is not installed; .ci/run installs it")


def encoded(value):
    if isinstance(value, list):
        return list(map(encoded, value))
    if isinstance(value, int):
        return value
    mantissa, exponent = math.frexp(value)
    return [hex(int(math.ldexp(mantissa, 53))), exponent - 53]


def conform(runtime, cases):
    script, env = PORTABLE / "conformance.py", {"PYTHONPATH": str(ROOT), "MICROPYPATH": str(ROOT)}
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


def test_it_conforms_with_a_boards_32_bit_pointers_and_floats(tmp_path):
    (tmp_path / "none.json").write_text('{"fits": [], "saved": []}')
    script, env = PORTABLE / "conformance.py", {"MICROPYPATH": str(ROOT)}
    assert "fits" in output(
        need(BOARD), "-X", "heapsize=4M", script, tmp_path / "none.json", env=env
    )


@pytest.mark.parametrize("program", [BOARD, MICROPYTHON], ids=["32-bit", "64-bit"])
def test_a_running_fit_keeps_its_promises_for_a_million_samples(program):
    samples = 10**6 if os.environ.get("LINREG_REQUIRE_ALL") else 50_000
    command = need(program), "-X", "heapsize=16M", PORTABLE / "running.py", samples
    assert output(*command, env={"MICROPYPATH": str(ROOT)}) == "passed\n"


def documented_heaps(form, bits):
    """Return the KB that the docs give for each job, with the 20 that they tell users to spare."""
    page = (ROOT / "docs" / "environments.md").read_text(encoding="utf-8")
    row = re.search(rf"^\| `{form}`, {bits}-bit \|(.*)", page, re.M)[1]
    _size, *heaps = map(int, re.findall(r"\d+", row))
    return [heap + 20 for heap in heaps]


@pytest.mark.parametrize("form", [".mpy", ".py"])
@pytest.mark.parametrize("bits, program", [(32, BOARD), (64, MICROPYTHON)], ids=["32", "64"])
def test_each_job_runs_in_the_heap_that_the_docs_advise(tmp_path, form, bits, program):
    need(program)
    install(tmp_path, compiled=form == ".mpy")
    slope, stream, predict, summary, save = documented_heaps(form, bits)

    def printed(script, kilobytes):
        return run_in_heap(tmp_path, PORTABLE / script, kilobytes, program).stdout

    assert printed("slope.py", slope) == "Slope 0.5\n"
    assert printed("stream.py", stream).startswith("10000 rows")
    assert printed("stream.py", predict) == "10000 rows\n[0.5, 2.0, -3.0] 5037\n"
    assert "AIC" in printed("summary.py", summary)
    for kilobytes in range(
        save, save + 66, 2
    ):  # fragmentation can fail one size and spare the next
        assert "Loaded" in printed("summary.py", kilobytes), kilobytes


def test_bytecode_on_a_32_bit_board_runs_in_the_heaps_that_0_2_0_advised(tmp_path):
    need(BOARD)
    install(tmp_path, compiled=True)
    jobs = [("slope.py", 48, "Slope"), ("stream.py", 88, "rows"), ("stream.py", 112, "5037")]
    jobs += [("summary.py", 140, "AIC"), ("summary.py", 144, "Loaded")]
    for script, kilobytes, sign in jobs:
        assert sign in run_in_heap(tmp_path, PORTABLE / script, kilobytes, BOARD).stdout


@pytest.mark.parametrize("example", ["calibrate", "tank"])
def test_the_examples_run_on_micropython_under_another_package(tmp_path, example):
    need(MICROPYTHON)
    page = (ROOT / "docs" / "environments.md").read_text(encoding="utf-8")
    code, printed = re.search(
        rf"```python\n(# {example}.*?)```.*?```text\n(.*?)```", page, re.S
    ).groups()
    install(tmp_path / "vendor", compiled=True)
    (tmp_path / "vendor" / "__init__.py").touch()
    (tmp_path / "main.py").write_text(code.replace("from linreg_pure", "from vendor.linreg_pure"))
    done = run_in_heap(tmp_path, "main.py", documented_heaps(".mpy", 64)[-1])
    assert done.stdout == printed, done.stderr
    assert run_in_heap(tmp_path, "main.py", 128, need(BOARD)).stdout == printed


def test_a_board_keeps_its_own_threshold_for_collecting():
    job = "m = LinearRegression().fit([1, 2, 4], [1, 3, 4]); m.summary(); m.to_json()"
    script = f"import gc; gc.threshold(8192); from linreg_pure import LinearRegression; {job}"
    command = need(MICROPYTHON), "-c", script + "; print(gc.threshold())"
    assert output(*command, env={"MICROPYPATH": str(ROOT)}) == "8192\n"


def test_package_json_is_in_step_with_the_files():
    files = sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("linreg_pure/**/*.py"))
    wanted = [name for name in files if not re.match(f"linreg_pure/({FULL_PYTHON_ONLY})", name)]
    expected = {"version": __version__, "urls": [[name, name] for name in wanted]}
    assert json.loads((ROOT / "package.json").read_text()) == expected


def test_mip_installs_it(tmp_path):
    need(MICROPYTHON)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=ROOT)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/package.json"
        output(MICROPYTHON, "-m", "mip", "install", "--target", tmp_path, url, cwd=tmp_path)
        server.shutdown()
    assert all((tmp_path / name).exists() for name in BOARD_FILES)  # mip exits 0 even if it fails
    assert "100 rows" in run_in_heap(tmp_path, PORTABLE / "summary.py", 256).stdout
