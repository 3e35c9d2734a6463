import json
import shlex
from pathlib import Path

import pytest
from support import peak_memory

from linreg_pure import LinearRegression, read_table
from linreg_pure.cli import main

HOMES = """id,area,district,sold,price
h1,80,north,13/01/2024,"$210,000"
h2,95,south,02/02/2024,"$199,000"
h3,120,north,20/02/2024,"$305,000"
h4,60,south,05/03/2024,"$131,500"
h5,,south,09/03/2024,"$150,000"
h6,150,north,28/03/2024,"$392,000"
h7,110,south,11/04/2024,"$240,000"
h8,70,north,30/04/2024,"$188,000"
h9,135,south,15/05/2024,"$287,000"
"""
FORMULA = "log(price) ~ area * district + sold"


@pytest.fixture
def run(cli):
    Path("h.csv").write_text(HOMES)
    return lambda line: cli("", *shlex.split(line))


@pytest.mark.filterwarnings("ignore::linreg_pure.errors.DataWarning")
def test_from_a_raw_file_to_a_saved_model_and_back(run):
    out = run(f"fit h.csv --formula '{FORMULA}' --save m.json --plot p.svg")
    assert out.startswith("log(price) = ") and "gap: line 6" in out
    assert "Baseline: district = north" in out and "sold is per day" in out
    table = read_table("h.csv")
    expected = LinearRegression(formula=FORMULA).fit(table)
    head, first, *rest = run("predict m.json h.csv --interval").splitlines()
    assert head.endswith(",prediction of log(price),lower,upper") and rest[3].endswith(",,,")
    found = list(map(float, first.split(",")[-3:]))
    assert found == [expected.predict(table)[0], *expected.predict_interval(table)[0]]
    Path("new.csv").write_text("area,district,sold\n1,north,2024-01-01\n1,east,2024-01-01\n")
    assert run("predict m.json new.csv").endswith("1,east,2024-01-01,\n")


def test_the_suggested_formula_can_be_pasted(run):
    flag = run("fit h.csv --target price").splitlines()[1].partition("--target with ")[2]
    assert flag == "--formula 'price ~ area + district + sold'"
    same = ["--target price --features area district sold", "--formula 'Price ~ . - id'"]
    same += ["--target price --formula '~ .' --exclude id"]
    fits = [json.loads(run(f"fit h.csv --json {flags}"))["coefficients"] for flags in [flag, *same]]
    assert list(fits[0]) == ["area", "district[T.south]", "sold"] and fits == fits[:1] * 4


def test_the_other_commands_and_flags_take_a_formula(run):
    assert "district[T.south]" in run("explain h.csv --formula 'price ~ district'")
    assert "Test set: 2" in run("fit h.csv --formula 'log(price) ~ . - id - sold' --test-size 2")
    run("fit h.csv --formula 'price ~ area' --weights '1/area^2' --exact --save m.json")
    assert "upper" in run("predict m.json h.csv --interval")


@pytest.mark.parametrize(
    "text, formula, message",
    [
        ("x,y\n1,2\n2,0\n3,5", "log(y) ~ x", "line 3: log"),
        ("x,y\n3,1\n6,2\n2o,4\n1,1", "y ~ x", "line 4, column 'x': '2o' is not a number"),
        ("d,y\n01/02/2024,1\n01/03/2024,2\n01/04/2024,4", "y ~ d", "--date-format"),
        ("area,y\n1,2\n2,3", "y ~ arae", "did you mean area"),
    ],
)
def test_a_mistake_names_its_line(run, text, formula, message):
    Path("f.csv").write_text(text)
    with pytest.raises(SystemExit, match=message):
        run(f"fit f.csv --formula '{formula}'")


def test_none_is_a_level_among_text_and_a_gap_among_numbers(run):
    Path("f.csv").write_text("g,x,y\nNone,3,1\nlow,6,2\nNone,2,4\nlow,None,3\nhigh,1,7\nhigh,5,9")
    fits = [json.loads(run(f"fit f.csv --json --formula 'y ~ {x}'")) for x in "gx"]
    assert [(out["n_rows"], len(out["names"])) for out in fits] == [(6, 3), (5, 2)]


def test_months_that_look_like_numbers_are_dates(run):
    slopes = []
    for pattern in ("{1:02}.{0}", "{0}{1:02}", "{0}-{1:02}-01"):
        months = [(2023, 10), (2023, 11), (2023, 12), (2024, 1), (2024, 2), (2024, 3)]
        rows = zip(months, [100, 111, 119, 131, 140, 149])
        Path("f.csv").write_text("m,y\n" + "".join(f"{pattern.format(*m)},{y}\n" for m, y in rows))
        slopes.append(json.loads(run("fit f.csv --json --target y --features m"))["estimates"][1])
    by_day = LinearRegression().fit([0, 31, 61, 92, 123, 152], [100, 111, 119, 131, 140, 149])
    assert slopes == by_day.coef_ * 3


def test_a_formula_streams_in_flat_memory(run):
    def peak(rows):
        text = "".join(f"{k % 97 / 7},g{k % 13},{k % 11}\n" for k in range(rows))
        Path("long.csv").write_text("x,g,y\n" + text)
        return peak_memory(lambda: run("fit long.csv --formula 'y ~ x * g'"))

    assert peak(48_000) < 1.2 * peak(8000)


@pytest.mark.parametrize(
    "options, x",
    [
        (["--formula", "log(area) ~ log(conc)"], 1.603),
        (["--target", "area", "--weights", "1/area^2"], 4.9786),
    ],
)
def test_inverse_takes_raw_readings(options, x, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = "conc,area 1,10.4 2,19.1 5,52 10,97 20,208 50,489 100,1030"
    (tmp_path / "cal.csv").write_text(rows.replace(" ", "\n"))
    (tmp_path / "new.csv").write_text("id,area\na,50\n")
    main(["fit", "cal.csv", "--save", "m.json", *options])
    main(["predict", "m.json", "new.csv", "--inverse"])
    _, _, found, low, high = capsys.readouterr().out.splitlines()[-1].split(",")
    assert float(low) < float(found) == pytest.approx(x, abs=0.001) and float(high) > x


def test_inverse_names_readings_beyond_the_calibration(cli, capsys):
    Path("new.csv").write_text("yield\n6\n60\n")
    cli("fit t.csv --target yield --save m.json")
    main(["predict", "m.json", "new.csv", "--inverse"])
    assert "Outside the standards, which run from 1 to 4: line 3" in capsys.readouterr().err


def test_under_weights_a_row_is_far_out_for_its_own_weight(cli, capsys):
    Path("w.csv").write_text("x,y,w\n1,2,1\n2,3,2\n3,7,1\n4,8,2\n")
    Path("new.csv").write_text("x,w\n9,1\n9,0.01\n")
    cli("fit w.csv --target y --weights w --save m.json")
    main(["predict", "m.json", "new.csv", "--interval"])
    assert "Far outside the data that was fitted: line 2." in capsys.readouterr().err


def test_findings_name_flags(cli):
    Path("fan.csv").write_text("x,y\n" + "".join(f"{k},{k * (-1) ** k}\n" for k in range(60)))
    assert "Try --cov-type HC3" in cli("fit fan.csv --target y")


def test_the_report_has_the_test_set(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("x,y\n" + "".join(f"{k},{k * k % 7}\n" for k in range(20)))
    main(["fit", "t.csv", "--target", "y", "--test-size", "5", "--report", "r.html"])
    assert "Test set: 5 row(s)" in (tmp_path / "r.html").read_text()
