import shutil
from decimal import Decimal
from pathlib import Path

import pytest
from boards import BOARD, run_in_heap
from strategies import make_table
from support import missing, output, quiet_fit

from linreg_pure import OptionError

TIMES = [1_750_000_000 + 61 * k for k in range(60)]
CURVE = [20 + (k - 25) ** 2 / 300 + k % 3 / 50 for k in range(60)]
X3, Y3 = make_table(["offset", "ints", "normal"], 40, 1, 3)
NAMES = ["*/ int", '"""\nimport os', "größe"]
CASES = [
    ([[t] for t in TIMES], CURVE, {"degree": 2}),
    (X3, Y3, {"fit_intercept": False}),
    ([dict(zip(NAMES, row)) for row in X3], Y3, {"degree": 3}),
    ([dict(zip("abc", row)) for row in X3], Y3, {"formula": "~ a:b + I(c^2) + I(a * c)"}),
    ([[a, 2 * a] for a, *_ in X3], Y3, {}),
]


def cells(row):
    return ", ".join(map(repr, row.values() if isinstance(row, dict) else row))


def in_c(source, X, folder, *flags):
    shutil.which("gcc") or missing("gcc is not installed; .ci/run installs it")
    calls = "".join(f'printf("%.17g ", predict({cells(row)}));' for row in X)
    (folder / "m.c").write_text(
        f"#include <stdio.h>\n{''.join(flags)}{source}int main(void) {{{calls} return 0;}}\n"
    )
    output("gcc", "-std=c99", "-Wall", "-Wextra", "-Werror", "m.c", "-o", "m", cwd=folder)
    return list(map(float, output(folder / "m").split()))


@pytest.mark.parametrize("X, y, options", CASES)
def test_the_source_predicts_as_the_model_does(X, y, options, tmp_path):
    model = quiet_fit(X, y, **options)
    expected, names = pytest.approx(model.predict(X), rel=1e-11), {"__builtins__": {}}
    exec(model.to_source("python"), names)
    assert [eval(f"predict({cells(row)})", names) for row in X] == expected
    assert in_c(model.to_source("c"), X, tmp_path) == expected


def test_a_quadratic_in_unix_time_survives_32_bit_floats(tmp_path):
    model, X = quiet_fit(TIMES, CURVE, degree=2), [[t] for t in TIMES]
    expected = pytest.approx(model.predict(X), rel=1e-6)
    assert in_c(model.to_source("c"), X, tmp_path, "#define double float\n") == expected
    BOARD.exists() or missing("MicroPython is not built; .ci/run builds it")
    (tmp_path / "m.py").write_text(model.to_source("python") + f"print(*map(predict, {TIMES}))")
    assert list(map(float, run_in_heap(tmp_path, "m.py", 32, BOARD).stdout.split())) == expected


def test_other_terms_are_refused_by_name():
    X = {"x": [1, 2, 3, 4, 5], "g": list("ababa")}
    with pytest.raises(OptionError, match=r"not g, log\(x\)"):
        quiet_fit(X, [1, 2, 4, 3, 9], formula="~ log(x) + g").to_source("c")
    for language, name in [("c", "int"), ("python", "f(): pass #"), ("rust", "f")]:
        with pytest.raises(OptionError):
            quiet_fit(TIMES, CURVE).to_source(language, name)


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
    assert "long long" in quiet_fit(TIMES, decimals, exact=True).to_source("c")
    assert "long long" in quiet_fit(TIMES, CURVE, CURVE, exact=True).to_source("c")
