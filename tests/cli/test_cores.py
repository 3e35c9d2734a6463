"""A long file that is summed a stretch at a time gives what a plain reading gives."""

import concurrent.futures
import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import ROOT, close, python

from linreg_pure.cli import cores
from linreg_pure.files import stretches

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def rows(count=5000):
    r = random.Random(1)
    table = [["name", "g", "x", "w", "y"]]
    for k in range(count):
        x = round(r.gauss(50, 9), 2)
        table.append([f"né{k % 50}", k % 7, x, r.choice([0, 1, 2, 3]), round(x + r.gauss(0, 9), 2)])
    return table


def change(row, column, value):
    def edit(table):
        table[row][column] = value

    return edit


def gaps(table):
    for row in table[2::3]:
        row[2] = ""


def quoted_rows(table):
    for row in table[1500:]:
        row[0] = '"a\n\n\n\nb"'


def total(label):
    return lambda table: table.append(
        [label, *(round(sum(row[k] for row in table[1:]), 2) for k in range(1, 5))]
    )


def late_numbers(table):
    for row in table[1100:4500]:
        row[0] = 12


def mixed_spellings(table):
    table[2000][1] = "1.1"
    table[3000][1] = "1.10"


def mixed_units(table):
    table[2000][2] = "$5"
    table[3000][2] = "€5"


EDITS = {
    "plain": lambda table: None,
    "gaps": gaps,
    "a blank line": lambda table: table.insert(3000, []),
    "a header again": lambda table: table.insert(3000, table[0]),
    "a title": lambda table: table.insert(0, ["Results"]),
    "quoted line ends": quoted_rows,
    "an open quote": change(3000, 0, '"a'),
    "a bad cell": change(3000, 2, "oops"),
    "a negative weight": change(3000, 3, -1),
    "a late level": change(3000, 1, 99),
    "a ragged row": lambda table: table[3000].append(5),
    "a total": total("Total"),
    "a total with no label": total(""),
    "a total above blank lines": lambda table: (total("")(table), table.extend([[]] * 20_000)),
    "a total in the middle": lambda t: t.insert(
        3000, ["Total", *(round(sum(r[k] for r in t[1:3000]), 2) for k in range(1, 5))]
    ),
    "late numbers": late_numbers,
    "two spellings": mixed_spellings,
    "two currencies": mixed_units,
}


def write(path, table, end="\n", encoding="utf-8"):
    path.write_bytes("".join(",".join(map(str, row)) + end for row in table).encode(encoding))


@pytest.fixture
def outcome(cli, monkeypatch):
    """Return the JSON or the refusal, and how many stretches were leapt over."""
    monkeypatch.setattr(stretches, "STRETCH_BYTES", 8000)
    monkeypatch.setattr(cores, "usable_cores", lambda: 3)
    monkeypatch.setattr("linreg_pure.cli.fit.SHORT", 0)  # as for a long file: no second reading
    take = stretches.LeapingSieve.take
    taken = []
    monkeypatch.setattr(stretches.LeapingSieve, "take", lambda *a: taken.append(1) or take(*a))

    def outcome(flags, fewest=6):
        monkeypatch.setattr(stretches, "FEWEST_STRETCHES", fewest)
        taken.clear()
        try:
            return json.loads(cli("fit long.csv --json " + flags)), len(taken)
        except SystemExit as refusal:
            return str(refusal), len(taken)

    return outcome


@pytest.mark.parametrize(
    "flags", ["--target y --weights w", "--formula y~x+C(g) --exact", "--formula y~x|g --groups g"]
)
@pytest.mark.parametrize("edit", EDITS)
def test_any_number_of_cores_gives_what_one_reading_does(edit, flags, outcome, tmp_path):
    table = rows()
    EDITS[edit](table)
    write(tmp_path / "long.csv", table)
    one, leaps = outcome(flags + " --jobs 1")
    assert outcome(flags) == (one, leaps) and leaps >= (8 if edit in ("plain", "gaps") else 1)
    whole, _ = outcome(flags, fewest=10**6)
    if isinstance(whole, str) or "--target" not in flags:
        assert one == whole
    else:
        assert one["estimates"] + one["std_errors"] == close(
            whole["estimates"] + whole["std_errors"], 1e-9
        )
        for key in ("n_rows", "n_skipped", "skipped_lines", "conversions"):
            assert one[key] == whole[key]


@pytest.mark.parametrize(
    ("end", "encoding", "flags", "leaps"),
    [
        ("\r\n", "utf-8-sig", "", True),
        ("\n", "cp1252", "--encoding cp1252 --skip 3", True),
        ("\n", "utf-8", "--skip 4000", False),
        ("\r", "utf-8", "", False),
        ("\n", "utf-16", "--encoding utf-16", False),
    ],
)
def test_ways_of_saving_it(end, encoding, flags, leaps, outcome, tmp_path):
    write(tmp_path / "long.csv", rows(), end, encoding)
    result, count = outcome("--target y --exact " + flags)
    assert (result, 0) == outcome("--target y --exact " + flags, fewest=10**6) and bool(
        count
    ) == leaps


def test_a_clock_that_passes_midnight_is_still_noticed(outcome, tmp_path):
    minutes = [1200 + k // 10 for k in range(4000)]
    table = [[f"{m // 60 % 24:02}:{m % 60:02}:00", k % 9 / 7] for k, m in enumerate(minutes)]
    write(tmp_path / "long.csv", [["t", "y"], *table])
    assert "line 2402, column 't': the clock has passed" in outcome("--formula y~t")[0]


def test_a_row_is_still_judged_by_the_one_above_it(outcome, tmp_path, monkeypatch):
    monkeypatch.setattr(stretches, "STRETCH_BYTES", 39)  # so that stretches end on many lines
    for line in range(1040, 1046):
        table = [["x", "y"], *([k % 90 + 10, k % 7 + 100] for k in range(1100))]
        table[line:line] = [[""], [2020, 2021]]
        write(tmp_path / "long.csv", table)
        assert "header of a second table" in outcome("--target y")[0]


def test_more_gaps_than_are_named_are_all_counted(outcome, tmp_path):
    table = [[k % 9 / 2, "" if k % 4 else k % 7 / 2] for k in range(20_000)]
    write(tmp_path / "long.csv", [["x", "y"], *table])
    result, leaps = outcome("--target y")
    assert result["n_skipped"] == 15_000 and leaps > 6


def test_a_host_with_no_processes_uses_one_core(outcome, tmp_path, monkeypatch):
    write(tmp_path / "long.csv", rows())
    expected = outcome("--target y")

    def refuse(*arguments, **options):
        raise OSError(38, "Function not implemented")

    monkeypatch.setattr(concurrent.futures, "ProcessPoolExecutor", refuse)
    assert outcome("--target y") == expected
    assert "must be 1 or more" in outcome("--target y --jobs 0")[0]


def test_a_file_that_changes_meanwhile_is_refused(outcome, tmp_path, monkeypatch):
    write(tmp_path / "long.csv", rows())
    monkeypatch.setattr(
        stretches.LeapingSieve, "finish", lambda _: write(tmp_path / "long.csv", rows(9))
    )
    assert "the file changed" in outcome("--target y")[0]


@pytest.fixture(scope="module")
def long_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("cores") / "long.csv"
    header, *table = rows(1000)
    write(path, [header, *table * 700])
    return path


def program(method):
    start = f"import multiprocessing; multiprocessing.set_start_method({method!r})"
    two_cores = "from linreg_pure.cli import cores, main; cores.usable_cores = lambda: 2"
    return ["-c", f"{start}; {two_cores}; main()"]


def test_it_works_under_spawn(long_file):
    command = [*program("spawn"), "fit", long_file, "--target", "y"]
    assert python(*command) == python(*command, "--jobs", "1")


def children(pid):
    return list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the workers in /proc")
@pytest.mark.parametrize("event", ["Ctrl-C", "terminated", "killed", "a worker dies"])
def test_no_process_and_no_partial_fit_is_left(event, long_file, tmp_path):
    saved = tmp_path / "m.json"
    command = [sys.executable, *program("fork"), "fit", long_file, "--target=y", "--save", saved]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, text=True, start_new_session=True, **pipes) as process:
        while len(workers := children(process.pid)) < 2:
            assert process.poll() is None
            time.sleep(0.002)
        if event == "Ctrl-C":
            os.killpg(process.pid, signal.SIGINT)
        elif event == "a worker dies":
            os.kill(workers[0], signal.SIGKILL)
        else:
            process.send_signal(signal.SIGTERM if event == "terminated" else signal.SIGKILL)
        out, errors = process.communicate(timeout=60)
    codes = {"Ctrl-C": 130, "terminated": 143, "killed": -9, "a worker dies": 0}
    assert (process.returncode, errors) == (codes[event], "")
    deadline = time.monotonic() + 10
    while any(map(is_running, workers)):
        assert time.monotonic() < deadline
    if event == "a worker dies":
        assert "700000 rows" in out
    else:
        assert out == "" and list(tmp_path.iterdir()) == []
