import csv
import json
import os
import re
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from strategies import make_table
from support import ROOT, TRIAL, close, need_data, peak_memory, run

from linreg_pure import LinearRegression, train_test_split
from linreg_pure.cli import main, terminal

COMMAND = [sys.executable, "-m", "linreg_pure"]


def write_table(path, X, y):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([["a", "b", "y"], *([*row, v] for row, v in zip(X, y))])


def test_the_demo_needs_nothing_installed():
    done = run(sys.executable, "-S", "-m", "linreg_pure", "demo", env={"PYTHONIOENCODING": "ascii"})
    assert done.stdout.count("y = 995.0803165 + 0.09737943202 * x  67.3103  0.2298") == 3


def test_gladstones_data(cli):
    columns = ["--target", "brain weight(grams)", "--features", "Head Size(cm^3)"]
    out = json.loads(cli("fit --json", need_data() / "brainhead.csv", *columns))
    found = [out["intercept"], *out["coefficients"].values(), out["r_squared"], out["rmse"]]
    expected = [325.5734210494427, 0.2634293394893993, 0.6393117199570001, 72.1206213783709]
    assert found == close(expected, 1e-11) and out["n_rows"] == 237
    for solver in ["", "--solver gradient_descent --learning-rate 1 --max-iter 20 --tol none"]:
        line = f"fit --json --test-size 0.33 --seed 42 {solver}"
        out = json.loads(cli(line, need_data() / "brainhead.csv", *columns))
        assert (out["n_rows"], out["test"]["n_rows"]) == (158, 79)
        found = [out["r_squared"], out["test"]["r_squared"], out["test"]["rmse"]]
        assert found == close([0.6236128413780265, 0.6692497355337241, 68.91317515113433], 1e-11)


def test_fit_reports_what_it_left_out(cli):
    out = cli("fit t.csv --target Yield")
    assert out.startswith("Left out, as not numeric features: plot\n\nyield = 1.5 + 1.8 * dose\n")
    assert "RMSE 0.447214" in out and "1 row with a gap: line 4" in out and ": plot" in out
    out = json.loads(cli("fit t.csv --target yield --json --degree 3"), parse_constant=pytest.fail)
    assert list(out["coefficients"]) == ["dose", "dose^2", "dose^3"]
    assert (out["n_rows"], out["n_skipped"], out["aic"]) == (4, 1, None)


@pytest.mark.parametrize("noise", [1, 0])  # the second needs the file read again
def test_a_long_file_and_a_pipe_agree_with_the_library(cli, noise):
    X, y = make_table(["offset", "ints"], 2500, noise, 0)
    write_table("long.csv", [["", 1], *X], [1, *y])
    expected = LinearRegression(exact=True).fit(X, y).coef_
    with open("long.csv") as file:
        piped = run(*COMMAND, "fit", "-", "--target", "y", "--json", input=file.read()).stdout
    for out in map(json.loads, [piped, cli("fit long.csv --target y --json --plot p.svg")]):
        assert list(out["coefficients"].values()) == close(expected, 1e-10)
        assert (out["n_rows"], out["skipped_lines"]) == (2500, [2])
    assert len(ElementTree.parse("p.svg").findall("{*}g")) == 2


def test_weights_and_options_reach_the_model(cli):
    write_table("w.csv", [[0, 1], [1, 2], [2, 1], [3, 0]], [1, 2, 5, 900])
    out = cli("fit w.csv --target y --weights b --ridge 0.5 --no-intercept --exact --save m.json")
    assert "Left out 1 row of zero weight: line 5" in out
    expected = LinearRegression(ridge=0.5, fit_intercept=False, exact=True)
    expected.fit({"a": [0, 1, 2]}, [1, 2, 5], [1, 2, 1])
    with open("m.json") as file:
        assert json.load(file) == {**json.loads(expected.to_json()), "weights": "b"}


def test_fit_streams_in_flat_memory(cli):
    def peak(times):
        write_table("long.csv", *(part * times for part in make_table(["normal"] * 2, 4000, 1, 0)))
        return peak_memory(lambda: cli("fit long.csv --target y"))

    assert peak(8) < 1.2 * peak(1)


def test_predict_keeps_rows_dialect_and_text(cli, tmp_path):
    (tmp_path / "m.json").write_text(LinearRegression().fit({"dose": [0, 1]}, [1, 3]).to_json())
    (tmp_path / "new.csv").write_text("note;Dose;prediction\n=1+1;0,5;-2%\n-;NA;\nb;2;-x\n")
    assert cli("predict m.json new.csv").splitlines() == [
        "note;Dose;prediction;new_prediction",
        "'=1+1;0,5;-2%;2,0",
        "-;NA;;",
        "b;2;'-x;5,0",
    ]


def test_predict_with_intervals(cli, tmp_path):
    cli("fit t.csv --target yield --save m.json")
    cli("predict m.json t.csv --interval confidence --level 0.9 -o out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    model = LinearRegression.from_json((tmp_path / "m.json").read_text())
    [expected] = model.predict_interval([1], 0.9, "confidence")
    assert (float(rows[0]["lower"]), float(rows[0]["upper"])) == expected
    assert [row["plot"] for row in rows] == list("abcde") and rows[2]["upper"] == ""


def test_explain(cli):
    assert "y = 995.08 + 0.0973794 * x" in cli("explain")
    assert "yield = 1.5 + 1.8 * dose" in cli("explain t.csv --target yield --solver closed-form")


@pytest.mark.parametrize(
    "line, message",
    [
        ("fit absent.csv --target y", "absent.csv: No such file"),
        ("fit . --target y", "directory"),
        ("fit t.csv", "--target"),
        ("fit t.csv --target crop", "'plot', 'dose', 'yield'"),
        ("fit t.csv --target plot", "line 2, column 'plot'"),
        ("fit t.csv --target yield --degree 9", "ridge above 0\nLeft out 1 row with a gap"),
        ("fit t.csv --target yield --save other.csv", "as JSON"),
        ("fit t.csv --target yield --level 95", "level"),
        ("fit t.csv --target yield --encoding klingon", "klingon"),
        ("fit t.csv --target yield --save ./t.csv", "overwrite the input"),
        ("fit t.csv --target yield --save link.svg", "overwrite the input"),
        ("fit t.csv --target yield --plot link.svg", "overwrite the input"),
        ("fit t.csv --target yield --save a.svg --plot a.svg", "another output"),
        ("fit t.csv --target yield --save absent/m.json", "absent/m.json"),
        ("predict t.csv t.csv", "t.csv: this is not the text of a JSON"),
        ("predict m.json t.csv -o t.csv", "overwrite the input"),
        ("explain t.csv", "--target"),
    ],
)
def test_a_mistake_gets_a_line_or_two(cli, tmp_path, line, message):
    (tmp_path / "link.svg").symlink_to("t.csv")
    done = run(*COMMAND, *line.split(), cwd=tmp_path, env={"PYTHONPATH": str(ROOT)})
    assert done.returncode in (1, 2) and not done.stdout
    assert message in done.stderr and len(done.stderr.splitlines()) <= 2
    assert (tmp_path / "t.csv").read_text() == TRIAL


def test_a_failed_save_leaves_the_old_file_whole(cli, tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "m.json").write_text("old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(SystemExit, match="m.json: No space"):
        cli("fit t.csv --target yield --save m.json")
    assert (tmp_path / "m.json").read_text() == "old"
    assert sorted(os.listdir()) == ["m.json", "t.csv"]


def test_an_ascii_terminal():
    arguments, text = ["fit", "-", "--target", "y"], "größe,y\n1,2\n2,4\n"
    done = run(*COMMAND, *arguments, input=text, env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and r"gr\xf6\xdfe" in done.stdout


@pytest.mark.skipif(os.name != "posix", reason="it needs POSIX pipes and signals")
@pytest.mark.parametrize("code", [141, 130])
def test_a_closed_pipe_and_ctrl_c_end_it_quietly(cli, tmp_path, code):
    cli("fit t.csv --target yield --save m.json")
    (tmp_path / "long.csv").write_text("dose\n" + "1.5\n" * 200_000)
    with subprocess.Popen(
        [*COMMAND, "predict", tmp_path / "m.json", tmp_path / "long.csv"],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline() == b"dose,prediction\n"
        if code == 130:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", code)


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_shows_only_on_a_terminal(monkeypatch, capsys, is_terminal):
    monkeypatch.setattr(terminal, "PATIENCE", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    with terminal.progress() as show:
        show(2048)
    assert ("2,048 rows read" in capsys.readouterr().err) == is_terminal


def test_the_plot_of_a_long_file_draws_rows_from_all_of_it(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("linreg_pure.cli.sample.MOST_ROWS", 200)
    (tmp_path / "long.csv").write_text("x,y\n" + "".join(f"{k},{k % 7}\n" for k in range(5000)))
    out = cli("fit long.csv --target y --plot -")
    assert "a sample of 200 rows" in out and re.search(
        r"\n +0 +1000 +2000 +3000 +4000 +5000\n", out
    )


def test_exact_uses_the_digits_as_typed(cli, tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n0.1,0.33\n0.2,0.63\n0.7,2.13\n")
    out = json.loads(cli("fit d.csv --target y --exact --json --plot p.svg"))
    assert (out["intercept"], out["coefficients"], out["rmse"]) == (0.03, {"x": 3.0}, 0)
    assert "Test set" in cli("fit d.csv --target y --exact --test-size 1")


def test_the_test_rows_are_scored_with_their_weights(cli):
    rows, y = [[k, 1 + k % 3] for k in range(12)], [k * k % 7 for k in range(12)]
    write_table("w.csv", rows, y)
    out = json.loads(cli("fit w.csv --target y --weights b --test-size 4 --json"))
    x, x_test, y, y_test, w, w_test = train_test_split(
        range(12), y, [b for _, b in rows], test_size=4, random_state=0
    )
    assert out["test"]["r_squared"] == LinearRegression().fit(x, y, w).score(x_test, y_test, w_test)


def test_the_printed_equation_can_be_used_on_timestamps(cli, tmp_path):
    rows = "".join(f"{1_750_000_000 + 7 * k},{k}\n" for k in range(9))
    (tmp_path / "u.csv").write_text("t,y\n" + rows)
    equation = cli("fit u.csv --target y").splitlines()[0]
    assert eval(equation[4:].replace("^", "**"), {"t": 1_750_000_021}) == close(3, 1e-6)


def test_predict_gives_each_row_its_own_weight(cli, tmp_path):
    cli("fit t.csv --target yield --save m.json")
    (tmp_path / "new.csv").write_text("dose,w\n2,4\n")
    model = LinearRegression.from_json((tmp_path / "m.json").read_text())
    [(low, high)] = model.predict_interval([2], sample_weight=[4])
    assert cli("predict m.json new.csv --interval --weights w").endswith(f"{low},{high}\n")


def test_the_plot_shows_each_fitted_row_once(cli):
    rows = [[k, k % 2] for k in range(200)]  # a perfect fit, so the file is read twice
    write_table("w.csv", rows, [3 * k for k in range(200)])
    cli("fit w.csv --target y --weights b --plot p.svg")
    assert ElementTree.parse("p.svg").find(".//*[@stroke-linecap]").get("d").count("M") == 100


@pytest.mark.skipif(os.name != "posix", reason="it needs POSIX permissions")
def test_saving_over_a_private_file_keeps_it_private(cli, tmp_path):
    (tmp_path / "m.json").touch(0o600)
    cli("fit t.csv --target yield --save m.json")
    assert (tmp_path / "m.json").stat().st_mode & 0o777 == 0o600


def test_predict_takes_the_top_line_for_the_header(cli, tmp_path):
    (tmp_path / "m.json").write_text(LinearRegression().fit({"USA": [0, 1]}, [1, 3]).to_json())
    (tmp_path / "new.csv").write_text("name,origin\na,USA\nb,Japan\n")
    with pytest.raises(SystemExit, match="the columns are 'name', 'origin'"):
        cli("predict m.json new.csv")


def test_predict_keeps_a_byte_order_mark_and_a_carriage_return(cli, tmp_path):
    cli("fit t.csv --target yield --save m.json")
    (tmp_path / "new.csv").write_bytes(b'\xef\xbb\xbfTitle\nn,dose\n"a\r=1+1",5\nb,1\n')
    cli("predict m.json new.csv -o out.csv --skip 5")
    assert (
        tmp_path / "out.csv"
    ).read_bytes() == b'\xef\xbb\xbfn,dose,prediction\n"a\r=1+1",5,10.5\n'


def test_predict_finds_the_weights_by_itself(cli, tmp_path):
    rows = zip([1, 2, 5, 10, 100], [110, 205, 520, 980, 10400])
    (tmp_path / "c.csv").write_text("x,w,y\n" + "".join(f"{x},{x**-2},{y}\n" for x, y in rows))
    cli("fit c.csv --target y --weights w --save m.json")
    ends = cli("predict m.json c.csv --interval").split(",")[-2:]
    assert list(map(float, ends)) == close([8860.526, 11312.566], 1e-7)
    (tmp_path / "new.csv").write_text("x\n100\n")
    with pytest.raises(SystemExit, match="--weights"):
        cli("predict m.json new.csv --interval")


def test_predict_names_a_line_that_breaks_a_dependence(cli, tmp_path):
    write_table("d.csv", [[1, 2], [2, 4], [4, 8]], [1, 3, 4])
    cli("fit d.csv --target y --save m.json")
    write_table("new.csv", [[3, 6], [3, 600]], [0, 0])
    done = run(*COMMAND, "predict", tmp_path / "m.json", tmp_path / "new.csv", "--interval")
    assert "predict for line 3:" in done.stderr and done.stdout.endswith(",-inf,inf\n")


def test_a_cubic_in_unix_time_is_printed_about_its_centre(cli, tmp_path):
    times, y = [1_750_000_000 + 36 * k for k in range(99)], [(k - 40) ** 3 / 999 for k in range(99)]
    (tmp_path / "u.csv").write_text("t,y\n" + "".join(f"{t},{v}\n" for t, v in zip(times, y)))
    equation = cli("fit u.csv --target y --degree 3").splitlines()[0]
    assert eval(equation[4:].replace("^", "**"), {"t": times[70]}) == close(y[70], 1e-7)


@pytest.mark.parametrize("command", ["fit", "explain"])
def test_an_escape_code_in_a_name_is_shown_as_text(cli, tmp_path, command):
    (tmp_path / "e.csv").write_text("\x1b[2Jx,\x1b[2Jn,y\n1,a,2\n2,b,5\n4,c,6\n")
    out = cli(f"{command} e.csv --target y")
    assert "\x1b" not in out and r"\x1b[2Jx" in out


def test_a_read_only_file_and_a_folder_are_not_written(cli, tmp_path):
    (tmp_path / "m.json").touch(0o444)
    for name, message in [("m.json", "Permission"), ("newdir/", "directory")]:
        with pytest.raises(SystemExit, match=message):
            cli(f"fit t.csv --target yield --save {name}")
    assert sorted(os.listdir()) == ["m.json", "t.csv"] and not (tmp_path / "m.json").read_text()


@pytest.mark.skipif(os.name != "posix", reason="it needs POSIX signals")
def test_termination_leaves_no_draft_and_a_closed_output_gets_a_message(cli, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: os.kill(os.getpid(), signal.SIGTERM))
    with pytest.raises(SystemExit, match="143"):
        cli("fit t.csv --target yield --save m.json")
    assert os.listdir() == ["t.csv"]
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="output is closed"):
        patch.setattr(sys, "stdout", None)
        main(["demo"])
