import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from boards import BOARD, run_in_heap
from strategies import make_table
from support import missing, need, output, quiet_fit, run

from linreg_pure import DataWarning, OptionError, OutOfRangeError

TIMES = [1_750_000_000 + 61 * k for k in range(60)]
CURVE = [20 + (k - 25) ** 2 / 300 + k % 3 / 50 for k in range(60)]
X3, Y3 = make_table(["offset", "ints", "normal"], 40, 1, 3)
NAMES = ["*/ int", '"""\nimport os', "größe"]
OHMS = [{"R": r} for r in (32650, 19900, 12490, 10000, 8057, 5327, 3603, 2488)]
KELVIN = [273.15 + celsius for celsius in (0, 10, 20, 25, 30, 40, 50, 60)]
PAIRS = [{"a": 1 + k * 7 % 19, "b": 1 + k % 5} for k in range(60)]
CASES = [
    ([[t] for t in TIMES], CURVE, {"degree": 2}),
    (X3, Y3, {"fit_intercept": False}),
    ([dict(zip(NAMES, row)) for row in X3], Y3, {"degree": 3}),
    ([dict(zip("abc", row)) for row in X3], Y3, {"formula": "~ a:b + I(c^2) + I(a * c)"}),
    ([[a, 2 * a] for a, *_ in X3], Y3, {}),
    (OHMS, KELVIN, {"formula": "~ log(R) + I(log(R)^3)"}),
    (PAIRS, CURVE, {"formula": "~ I(a / b) + sqrt(a):cos(pi * b / 7) + I(a^-0.5) + abs(-(a - 9))"}),
    (PAIRS, CURVE, {"formula": "~ log2(a) + log10(b + 1) + exp(-b / 2) + sin(a) + I(1 / 2 * b)"}),
    (PAIRS, CURVE, {"formula": "~ I(a - (b - 2) / (a * b)) + I(2^-b^0.5) + I(-(-a) / -b)"}),
]


def cells(row):
    return ", ".join(map(repr, row.values() if isinstance(row, dict) else row))


def in_c(source, X, folder, compiler="gcc"):
    """Compile the source strictly, and call it on each row."""
    (folder / "m.c").write_text(source)
    strict = ["-Wall", "-Wextra", "-Wconversion", "-Wdouble-promotion", "-Werror", "-pedantic"]
    standard = "-std=c99" if compiler == "gcc" else "-std=c++17"
    output(need(compiler), standard, *strict, "-c", "m.c", cwd=folder)
    calls = "".join(f'printf("%.17g ", predict({cells(row)}));' for row in X)
    main = f'#include <stdio.h>\n#include "m.c"\nint main(void) {{{calls} return 0;}}\n'
    (folder / "main.c").write_text(main)
    output(compiler, standard, "main.c", "-o", "m", "-lm", cwd=folder)
    return list(map(float, output(folder / "m").split()))


@pytest.mark.parametrize("X, y, options", CASES)
def test_the_source_predicts_as_the_model_does(X, y, options, tmp_path):
    model = quiet_fit(X, y, **options)
    expected, names = pytest.approx(model.predict(X), rel=1e-11), {}
    exec(model.to_source("python"), names)
    assert [eval(f"predict({cells(row)})", names) for row in X] == expected
    assert in_c(model.to_source("c"), X, tmp_path) == expected


@pytest.mark.parametrize("X, y, options", [CASES[0], *CASES[5:]])
@pytest.mark.parametrize("compiler", ["gcc", "g++"])
def test_in_floats_no_double_is_left(X, y, options, compiler, tmp_path):
    model = quiet_fit(X, y, **options)
    source = model.to_source("c", precision="float")
    assert "double" not in source  # and the compiler refuses any promotion to one
    assert in_c(source, X, tmp_path, compiler) == pytest.approx(model.predict(X), rel=1e-6)


@pytest.mark.parametrize("start, precision", [(5_000_000, "float"), (1_750_000_000, "double")])
def test_an_argument_keeps_its_fraction_though_the_rows_had_none(start, precision, tmp_path):
    model = quiet_fit([start + k for k in range(9)], [2 * k for k in range(9)])
    assert in_c(model.to_source("c", precision=precision), [[start + 2.5]], tmp_path) == [5]


def test_ints_too_long_for_a_double_keep_their_units(tmp_path):
    model = quiet_fit([10**18 + k for k in range(9)], [2 * k for k in range(9)])
    assert in_c(model.to_source("c"), [[10**18 + 3]], tmp_path) == [6]


def test_long_arguments_are_not_divided_as_integers(tmp_path):
    X = [{"a": t, "b": t + 10**8 + k * k * 10**4} for k, t in enumerate(TIMES)]
    model = quiet_fit(X, CURVE, formula="~ a + b + sin(30 * a / b)")
    source = model.to_source("c", precision="float")
    assert "(float)x_a" in source
    assert in_c(source, X, tmp_path) == pytest.approx(model.predict(X), rel=1e-3)


@pytest.mark.parametrize("formula", ["~ time", "~ I(time - 1750000000)"])
def test_it_says_when_timestamps_held_as_floats_will_not_survive(formula, cli):
    model = quiet_fit({"time": [t + 0.5 for t in TIMES]}, CURVE, formula=formula)
    with pytest.warns(DataWarning, match="time.* survive 32-bit floats"):
        assert "32-bit" in model.to_source("c", precision="float")
    assert "32-bit" in model.to_source("python") and "#error" in model.to_source("c")
    Path("m.json").write_text(model.to_json())
    command = sys.executable, "-m", "linreg_pure", "export", Path("m.json").resolve()
    assert "32-bit" in run(*command, "--to", "c", "--precision", "float").stderr


def test_ordinary_columns_get_no_such_warning():
    pressures = [1013.25 + k / 10 for k in range(60)]
    for x in (pressures, [1990 + k for k in range(60)], TIMES):
        assert "32-bit" not in quiet_fit(x, CURVE).to_source("c", precision="float")


def test_a_number_that_no_float_holds_is_refused():
    with pytest.raises(OutOfRangeError, match="32-bit float cannot hold"):
        quiet_fit([1, 2, 3], [1e50, 2e50, 4e50]).to_source("c", precision="float")


def test_a_name_on_the_left_cannot_end_the_comment(tmp_path):
    model = quiet_fit(
        {'a*/ """\\': [1, 2, 4], "x": [1, 2, 3]}, None, formula='log(`a*/ """\\`) ~ x'
    )
    assert "Predicts log(a)." in model.to_source("python")
    assert in_c(model.to_source("c"), [[1]], tmp_path) == pytest.approx([0], abs=1e-15)


def test_python_of_a_quadratic_in_unix_time_survives_32_bit_floats(tmp_path):
    model, X = quiet_fit(TIMES, CURVE, degree=2), [[t] for t in TIMES]
    expected = pytest.approx(model.predict(X), rel=1e-6)
    BOARD.exists() or missing("MicroPython is not built; .ci/run builds it")
    (tmp_path / "m.py").write_text(model.to_source("python") + f"print(*map(predict, {TIMES}))")
    assert list(map(float, run_in_heap(tmp_path, "m.py", 32, BOARD).stdout.split())) == expected


def test_other_terms_are_refused_by_name():
    X = {"x": [1, 2, 3, 4, 5], "g": list("ababa")}
    X["d"] = [date(2024, 1, k * k) for k in range(1, 6)]
    with pytest.raises(OptionError, match="not g, d$"):
        quiet_fit(X, [1, 2, 4, 3, 9], formula="~ log(x) + g + d").to_source("c")
    reserved = ["int", "new", "template", "not", "a__b", "log", "sqrtf", "y1", "f(){}"]
    for language, name in [("python", "f(): pass #"), ("python", "math"), ("rust", "f")] + [
        ("c", name) for name in reserved
    ]:
        with pytest.raises(OptionError):
            quiet_fit(TIMES, CURVE).to_source(language, name)
    for language, precision in [("c", "half"), ("python", "float")]:
        with pytest.raises(OptionError, match="precision"):
            quiet_fit(TIMES, CURVE).to_source(language, precision=precision)


def test_the_command(cli):
    cli("fit t.csv --target yield --save m.json")
    cli("export m.json --to c --name crop -o m.c")
    assert "double crop(double x_dose)" in Path("m.c").read_text()
    assert cli("export m.json --to python").startswith("def predict(x_dose):")


@pytest.mark.parametrize("start", ["0.41", "5000000.25"])
def test_exact_decimals_are_not_taken_for_ints(start):
    x = [Decimal(start) + Decimal(k) / 1000 for k in range(9)]
    y = [k * k % 7 for k in range(9)]
    exact = quiet_fit(x, y, exact=True, degree=2).to_source("c")
    in_floats = quiet_fit(list(map(float, x)), y, degree=2).to_source("c")
    assert exact.splitlines()[:4] == in_floats.splitlines()[:4] and "long" not in exact


def test_exact_ints_still_are_beside_decimals_or_weights():
    decimals = [Decimal(str(y)) for y in CURVE]
    for model in quiet_fit(TIMES, decimals, exact=True), quiet_fit(TIMES, CURVE, CURVE, exact=True):
        assert "long long" in model.to_source("c", precision="float")
