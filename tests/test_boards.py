"""The package on builds of MicroPython that stand in for boards. `.ci/run` builds them."""

import functools
import http.server
import json
import os
import re
import shutil
import textwrap
import threading

import pytest
from boards import BOARD, BOARDS, FILES, LISTS, MICROPYTHON, TOOLS, flash_kb, install, run_in_heap
from support import ROOT, need, output

from linreg_pure import LinearRegression, __version__

PORTABLE = ROOT / "tests" / "portable"
PAGE = (ROOT / "docs" / "environments.md").read_text(encoding="utf-8")
FULL_PYTHON_ONLY = (
    r"cli/|files/|plot/|report/|validation/|__main__|data/unread|expressions/dates"
    r"|moments/(float_kernel|dot_products)|formula/date_units|running/(line|plane)"
    r"|model/(export|languages|scikit_learn)"
    r"|inference/(second_pass|sandwich|diagnostics|curvature|findings|extrapolation|inflation)"
    r"|inference/(combinations|hypotheses|estimates|term_tests|averaging|means|studentized_range)"
    r"|inference/(scales|curved_calibration|row_vectors|sparse_rows)"
    r"|formula/(absorbed|projection)|fitting/within|observations/groups|grouped/|playground/"
)
ONLY_FOR_FORMULAS = r"formula/|expressions/|moments/level_totals|data/cell_types|observations/gaps"
FOR_LIVE_FITS = r"(__init__|errors|runtime|matrix/__init__|running/__init__|running/sums)\.py"
every_board = pytest.mark.parametrize("board", BOARDS)


def expected_lists():
    def matches(pattern, name):
        return re.match(f"linreg_pure/({pattern})", name)

    files = sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("linreg_pure/**/*.py"))
    everything = [name for name in files if not matches(FULL_PYTHON_ONLY, name)]
    return {
        "live": [name for name in everything if matches(FOR_LIVE_FITS, name)],
        "fits": [name for name in everything if not matches(ONLY_FOR_FORMULAS, name)],
        "everything": everything,
    }


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Return the folder that has an install, as bytecode unless it is to be source."""

    @functools.cache
    def folder(which="everything", compiled=True):
        need(MICROPYTHON)
        return install(tmp_path_factory.mktemp(which), compiled, which)

    return folder


def run_code(folder, code, board="pico", calls_deep=0):
    if calls_deep:
        code = "def call_1():\n" + textwrap.indent(code, "    ") + "\n"
        code += "".join(f"def call_{k + 1}():\n    call_{k}()\n" for k in range(1, calls_deep))
        code += f"call_{calls_deep}()"
    (folder / "main.py").write_text(code)
    done = run_in_heap(folder, "main.py", 1024, need(BOARDS[board]))
    return done.stdout + done.stderr


@pytest.mark.parametrize("which", LISTS)
def test_each_list_is_in_step_with_the_files(which):
    to_root = "../" * (len(LISTS[which].relative_to(ROOT).parts) - 1)
    urls = [[name, to_root + name] for name in expected_lists()[which]]
    assert json.loads(LISTS[which].read_text()) == {"version": __version__, "urls": urls}


def test_the_installs_are_small(installed):
    assert len(FILES["live"]) <= 6 and len(FILES["everything"]) <= 65
    assert flash_kb(installed("fits")) <= 300


@pytest.mark.parametrize("which", LISTS)
def test_mip_installs_it(tmp_path, which):
    need(MICROPYTHON)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=ROOT)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/{LISTS[which].relative_to(ROOT)}"
        output(MICROPYTHON, "-m", "mip", "install", "--target", tmp_path, url, cwd=tmp_path)
        server.shutdown()
    assert all((tmp_path / name).exists() for name in FILES[which])  # mip exits 0 even if it fails
    assert run_in_heap(tmp_path, PORTABLE / "slope.py", 256).stdout == "Slope 0.5\n"


@every_board
def test_it_conforms(board, installed):
    folder = installed()
    (folder / "none.json").write_text('{"fits": [], "saved": []}')
    shutil.copy(ROOT / "docs" / "linreg.py", folder)
    done = run_in_heap(folder, PORTABLE / "conformance.py", 4096, need(BOARDS[board]), "none.json")
    assert "fits" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize("board, bits", [("pico", 24), ("esp8266", 22), ("circuitpython", 22)])
def test_it_measures_the_floats(board, bits, installed):
    code = "from linreg_pure.runtime import *; print(FLOAT_BITS, MAX_EXPONENT, FULL_PYTHON)"
    assert run_code(installed("live"), code, board) == f"{bits} 128 False\n"


@pytest.mark.parametrize("program", [BOARD, BOARDS["esp8266"], MICROPYTHON], ids=["32", "30", "64"])
def test_a_running_fit_keeps_its_promises_for_a_million_samples(program):
    samples = 10**6 if os.environ.get("LINREG_REQUIRE_ALL") else 50_000
    done = run_in_heap(ROOT, PORTABLE / "running.py", 16_000, need(program), str(samples))
    assert done.stdout == "passed\n", done.stdout + done.stderr


def table_by_board():
    """Yield each row's build, install, flash, script and heap."""
    scripts = {"slope": "slope.py", "calibration": "calibration.py", "summary": "summary.py"}
    scripts["formula"] = "formula.py"
    build = None
    for board, which, flash, job, heap in re.findall(
        r"^\| ([^|]*) ?\| (\w+) \| (\d+) KB \| ([^|]+) \| (\d+) KB \|", PAGE, re.M
    ):
        build = next((name for name in BOARDS if name in board.lower()), build)
        [script] = [script for word, script in scripts.items() if word in job]
        yield build, which, int(flash), script, int(heap)


def test_the_table_by_board_holds(installed):
    rows = list(table_by_board())
    assert {build for build, *_ in rows} == set(BOARDS)
    for build, which, flash, script, heap in rows:
        assert flash_kb(installed(which)) == flash
        advised = heap + (8 if which == "live" else 20)
        for kilobytes in range(advised, advised + 40, 4):  # a heap fragments differently by size
            done = run_in_heap(installed(which), PORTABLE / script, kilobytes, need(BOARDS[build]))
            assert done.returncode == 0, (build, script, kilobytes)


def examples():
    found = re.findall(r"```python\n(# \w+\.py.*?)```.*?```text\n(.*?)```", PAGE, re.S)
    return [*found, ((PORTABLE / "formula.py").read_text(), "Predicted 25\n")]


@every_board
@pytest.mark.parametrize("compiled", [True, False], ids=[".mpy", ".py"])
def test_the_examples_run_from_ten_calls_deep(board, compiled, installed):
    assert len(examples()) == 3
    for code, printed in examples():
        assert run_code(installed(compiled=compiled), code, board, calls_deep=10) == printed


@pytest.mark.parametrize(
    "job",
    [
        "m = LinearRegression().fit(X, y); str(m.summary()), m.predict_interval(X), m.anova()",
        "m = LinearRegression('gradient_descent').fit(X, y); m.cost_history_, m.score(X, y)",
        "m = LinearRegression(formula='~ log(x) + I(log(x)^3)').fit(X, y, '1/x^2'); m.summary();"
        " LinearRegression.from_json(m.to_json()).predict(X)",
    ],
)
def test_other_jobs_run_from_ten_calls_deep(job, installed):
    code = "from linreg_pure import LinearRegression\n"
    code += "X, y = {'x': [1, 2, 3, 5, 8], 'z': [0, 1, 0, 1, 7]}, [3, 5, 7, 1, 2]\n"
    assert run_code(installed(), f"{code}{job}\nprint('done')", calls_deep=10) == "done\n"


def refusal(folder, statement, board="pico"):
    """Return the name of the error that a statement raises, and its message."""
    code = f"""import linreg_pure
X = {{"x": [1, 2, 3, 5], "y": [3, 5, 7, 1]}}
try:
    {statement}
except Exception as error:
    print(type(error).__name__, error)"""
    return run_code(folder, code, board)


@pytest.mark.parametrize("board", ["pico", "circuitpython"])
@pytest.mark.parametrize(
    "right", ["abs(" * 17 + "x" + ")" * 17, "I(x" + " + x" * 45 + ")"], ids=["calls", "sums"]
)
def test_nesting_that_the_stack_cannot_hold_gets_our_own_error(board, right, installed):
    found = refusal(installed(), f"linreg_pure.LinearRegression(formula='y~{right}').fit(X)", board)
    assert found.startswith("OptionError this board's stack ran out")


def test_a_function_that_a_board_lacks_is_refused_with_advice_that_works(installed):
    def fit(term):
        statement = f"print(linreg_pure.LinearRegression(formula='y ~ {term}').fit(X).coef_)"
        return refusal(installed(), statement, "esp8266")

    assert fit("log10(x)").startswith("OptionError this board's math has no log10")
    assert json.loads(fit(fit("log10(x)").split("write ")[1].strip())) == pytest.approx(
        LinearRegression(formula="y ~ log10(x)").fit({"x": [1, 2, 3, 5], "y": [3, 5, 7, 1]}).coef_,
        1e-4,
    )


@pytest.mark.parametrize(
    "which, statement",
    [
        ("live", "linreg_pure.LinearRegression"),
        ("fits", "linreg_pure.LinearRegression(formula='y ~ x').fit(X)"),
        ("fits", "linreg_pure.LinearRegression().fit(X, X['y'], 'x')"),
    ],
)
def test_what_is_not_installed_says_so(which, statement, installed):
    assert "ImportError this needs a fuller install" in refusal(installed(which), statement)


def test_the_live_install_fits_several_features(installed):
    code = """from linreg_pure import RunningRegression
model = RunningRegression(window=5)
for k in range(9):
    model.add([k, k * k], 3 * k - k * k)
print([round(slope) for slope in model.coef_])"""
    assert run_code(installed("live"), code, "esp8266") == "[3, -1]\n"


def test_it_runs_under_another_package(tmp_path):
    need(MICROPYTHON)
    install(tmp_path / "vendor", compiled=True)
    (tmp_path / "vendor" / "__init__.py").touch()
    for code, printed in examples():
        assert run_code(tmp_path, code.replace("from linreg", "from vendor.linreg")) == printed


def test_it_freezes_into_firmware_by_the_line_in_the_docs(tmp_path, installed):
    need(BOARD)
    [line] = re.findall(r"^package\(.*", PAGE, re.M)
    source = installed(compiled=False)
    (tmp_path / "manifest.py").write_text(line.replace("/path/to/lib", str(source)))
    output("bash", ".ci/build-boards", TOOLS / "boards", "frozen", tmp_path / "manifest.py")
    heap = int(re.search(r"frozen, the formula needs (\d+) KB", PAGE)[1])
    program = TOOLS / "boards" / "frozen" / "micropython"
    done = run_in_heap(tmp_path, PORTABLE / "formula.py", heap + 20, program)
    assert done.stdout == "Predicted 25\n", done.stdout + done.stderr


def test_a_board_keeps_its_own_threshold_for_collecting(installed):
    code = """import gc
gc.threshold(8192)
from linreg_pure import LinearRegression
model = LinearRegression().fit([1, 2, 4], [1, 3, 4])
model.summary(), model.to_json()
print(gc.threshold())"""
    assert run_code(installed(), code) == "8192\n"
