"""The reader's rule: a guess may lead to a refusal, and never to a different result."""

import contextlib
import gzip
import io
import json
import random
import re
import shlex
import sqlite3
import sys
from datetime import date, datetime, time, timedelta
from pathlib import Path

import pytest
from reference_data import DATA
from support import ROOT, close, need_data, run

from linreg_pure import DataWarning, InputError, LinearRegression, read_csv, read_table
from linreg_pure.files import sheet
from linreg_pure.files.date_style import DateStyle


def save(text):
    Path("f.csv").write_text(text.replace(" / ", "\n") + "\n", encoding="utf-8")


@pytest.fixture
def fit(cli):
    def fit(text, flags="--target y"):
        save(text)
        out = json.loads(cli("fit f.csv --json", *shlex.split(flags)))
        return [out["intercept"], *out["coefficients"].values()], out["skipped_lines"]

    return fit


@pytest.fixture(params=[1024, 1, 2, 3], ids="{} rows a chunk".format)
def any_chunks(request, monkeypatch):
    monkeypatch.setattr(sheet, "_chunk_rows", lambda width: request.param)


def column(cells, **options):
    text = "k;v\n" + "".join(f"r;{cell}\n" for cell in cells)
    return read_table(io.StringIO(text), **options)["v"]


def line_through(*rows):
    model = LinearRegression().fit(*zip(*rows))
    return close([model.intercept_, *model.coef_], 1e-12)


STORES = "A,10,205 / B,20,190 / C,30,210 / D,40,195 / E,50,200"
LINE = "1,3 / 2,5 / 4,9"
KNEES = "Partial knee,60,3 / Total knee,71,3 / Partial knee,65,2 / Total knee,80,6"
GROUPS = "s,x,y / a,1,10 / b,2,23 / c,4,31 / {} / a,5,47 / b,8,52 / c,9,60 / {}"


# Rows


@pytest.mark.parametrize(
    "text, line, left_out",
    [
        ("conc,y / 1,.101 / 2,.199 / 5,.502 / 8,.801", [0.0000833333, 0.1001667], []),
        (f"op,age,y / {KNEES} / Total knee,58,4", [-3.230866, 0.102258], []),
        ("op,x,y / Total hip,1,3 / Total knee,2,5 / Total elbow,4,9", [1, 2], []),
        ("r,x,y / good,1,3 / poor,2,5 / good,6,13 / Average,3,7 / Average,4,9", [1, 2], []),
        ("x,y / 0,0 / 5,10 / 10,20 / 15,30", [0, 2], []),
        (f"s,x,y / {STORES} / Total,30,1000", [201.5, -0.05], [7]),  # x is a mean
        (f"s,x,y / {STORES} / Total,150,1000 / Mean,30,200", [201.5, -0.05], [7, 8]),
        (
            "s,x,y / a,1,3 / b,2,5 / Subtotal,3,8 / c,4,9 / Subtotal,4,9 / Total,7,17",
            [1, 2],
            [4, 6, 7],
        ),
        ("x,y / 1,2 / 2,4 / 3,7 / x,y / 4,5 / 5,6 / 6,9", [1.6, 1.114286], [5]),
        ("x,y,z / 1,3,0 / 2,5,0 / 4,9,1 / 5,11,1 / oops,,1", [1, 2, 0], [6]),
        (GROUPS.format("Sub-total,7,64", "Sub-total,22,159"), [9.291803, 5.767213], [5, 9]),
        ("# rooms,# baths,y / 1,0,3 / 2,0,5 / 4,1,9 / 5,1,11", [1, 2, 0], []),
        ("x,y / 1,3 / 2,5 / 3, / x,y / 4,9", [1, 2], [4, 5]),  # a gap is no title
        ("x,y,x / 1,3,1 / 2,5,2 / 4,9,4", [1, 2], []),
        (f"# a note, of sorts / # another / x,y / {LINE}", [1, 2], [1, 2]),
        (f"# a note / # x,y / {LINE}", [1, 2], [1]),
        (f"# of rooms,y / {LINE}", [1, 2], []),
        ('x,y / "80,000",8 / "4,25,000",42.5 / "₹12,50,000",125', [0, 0.0001], []),
        ("x,y / 900 cc,9 / 1200 cc,12 / 0,0 / NA,1 / 1500 cc,15", [0, 0.01], [5]),
        ("x,y / 45000,5 / 000,9 / 28000,6 / 45000,5.5 / 28000,7", [8.924712, -8.303809e-5], []),
        (
            "y,x / 1.1923,1 / 1.2011,2 / 1.1987,4 / 1.2054,3 / 1.1950,7",
            [1.199142, -0.000188679],
            [],
        ),
    ],
)
@pytest.mark.parametrize("flags", ["--target y", "--formula 'y ~ .' --exclude"])
def test_what_is_certain_or_ordinary_is_read(fit, any_chunks, text, line, left_out, flags):
    first_name = text.partition(",")[0]
    if "--exclude" in flags:
        has_labels = first_name in ("op", "r", "s")
        flags = f"{flags} {first_name}" if has_labels else flags.removesuffix(" --exclude")
    assert fit(text, flags) == (pytest.approx(line, rel=1e-5, abs=1e-12), left_out)


@pytest.mark.parametrize(
    "text, doubtful",
    [
        (f"s,x,y / World,150,1000 / {STORES}", [2]),
        (f"s,x,y / {STORES} / ,150,1000", [7]),
        (f"s,x,y / {STORES} / All stores,30,1000", [7]),
        (f"s,x,y / {STORES} / Total,150,900", [7]),
        (f"s,x,y / Average,30,200 / {STORES}", [2]),
        (f"x,y / {LINE} / 7,17", [5]),
        (f"x,y / 7,17 / {LINE}", [2]),
        ("s,x,y / a,0,1 / b,1,3 / c,2,5 / Alle,3,9", [5]),
        ("s,x,y / kg,1,3 / kg,2,5 / kg,4,9 / kg,7,17", [5]),
        ("s,x,y / a,1.25,2.5 / b,2.5,5 / c,3.5,7 / d,4,8 / e,11.2,22.6", [6]),
        ("s,x,y / a,1,3 / b,2,5 / Total,3,8", [4]),
        ("s,x,y / a,1,3 / b,2,5 / Subtotal,3,8 / c,4,9 / d,6,14", [4]),
        ("s,x,y / a,1,3 / b,2,5 / c,4,9 / May total,4,17 / d,6,14", [5]),
        ("s,x,y / a,1,3 / b,2,5 / c,6,13 / Average,3,7 / d,4,10", [5]),
        ("s,x,y / Total,3,8 / a,1,3 / b,2,5 / Total,9,20 / c,4,9 / d,5,11", [2, 5]),
        (f"s,x,y / {STORES} / Min,10,190 / Max,50,210 / Range,40,20", [7, 8, 9]),
        (GROUPS.format("Region total,7,64", "Region total,22,159"), [5, 9]),
        (GROUPS.format("Average,2.33,21.33", "Average,7.33,53"), [5, 9]),
        (GROUPS.format("Subtotal,7,64", "Subtotal,30,100") + " / d,3,20", [5, 9]),
        (GROUPS.format("Total,8,66", "Total,24,165"), [5, 9]),
    ],
)
def test_a_doubtful_row_is_refused_and_each_remedy_gives_its_own_answer(
    fit, any_chunks, text, doubtful
):
    with pytest.raises(SystemExit) as refusal:
        fit(text)
    skip, keep = re.search(r"(--skip [\d -]+) \(.*(--keep .*)", str(refusal.value)).groups()
    rows = [list(map(float, row.split(",")[-2:])) for row in text.split(" / ")[1:]]
    others = [row for line, row in enumerate(rows, 2) if line not in doubtful]
    assert fit(text, f"--target y {skip}") == (line_through(*others), doubtful)
    assert fit(text, f"--target y {keep}") == (line_through(*rows), [])


def test_statistics_below_a_total_are_not_taken_on_trust(fit):
    text = f"s,x,y / {STORES} / All,150,1000 / Count,5,5"
    with pytest.raises(SystemExit, match="--skip 8-"):
        fit(text)
    assert fit(text, "--target y --skip 8-") == ([201.5, -0.05], [7, 8])


def test_keep_overrules_even_a_certain_total(cli):
    save(f"s,x,y / {STORES} / Total,150,1000")
    assert read_table("f.csv", keep=7)["s"][-1] == "Total"


def test_a_second_table_with_a_title_may_be_pooled_or_left(fit, any_chunks):
    text = "g,x,y / a,1,3 / a,2,5 /  / South,, / g,x,y / b,4,10"
    with pytest.raises(SystemExit, match=r"pool the tables, give --skip 5 .*first, --skip 5-"):
        fit(text)
    assert fit(text, "--target y --skip 5") == (line_through((1, 3), (2, 5), (4, 10)), [5, 6])
    assert fit(text, "--target y --skip 5-")[0] == [1, 2]


def test_a_header_of_years_may_be_kept_as_data(fit, any_chunks):
    text = f"x,y / {LINE} /  / 2022,2023 / 10,3"
    with pytest.raises(SystemExit, match="--skip 6- .*--keep 6"):
        fit(text)
    assert fit(text, "--target y --keep 6")[1] == []


def ordinary_table(rng):
    n = rng.choice([4, 5, 6, 8, 12, 30])
    labels = rng.choice(
        [
            ["Poor", "Average", "Good"],
            ["Total knee", "Partial knee", "Total hip"],
            ["All", "Some", "None of them"],
            ["all terrain", "small", "tall"],
            ["Mean", "Kind"],
            None,
        ]
    )
    x = rng.choice(
        [
            [rng.randint(1, 5) for _ in range(n)],
            [rng.randint(60, 70) for _ in range(n)],
            [0, 10, 20, 30, 40, 100, 200, 400][:n],
            [1, 2, 5, 8, 16, 32][:n],
            [round(rng.uniform(1.19, 1.21), 4) for _ in range(n)],
        ]
    )
    y = rng.choice(
        [[round(v / 10 + rng.gauss(0, 0.02), 3) for v in x], rng.choices(range(9), k=len(x))]
    )
    table = {"x": x, "y": y}
    if labels:  # each is there at least twice
        table["label"] = rng.sample((labels[: len(x) // 2] * 15)[: len(x)], len(x))
    return table


def test_ordinary_tables_never_lose_a_row_or_change_a_type():
    rng = random.Random(0)
    refused = 0
    for _ in range(2000):
        table = ordinary_table(rng)
        lines = [table, *zip(*table.values())]
        try:
            assert (
                read_table(io.StringIO("".join(",".join(map(str, r)) + "\n" for r in lines)))
                == table
            )
        except InputError:
            refused += 1
    assert refused <= 20  # 1 in 100, where most tables are tiny and of small whole numbers


# Columns


def test_a_level_called_none_is_a_level_however_late_the_others_come():
    assert column(["None"] * 1024 + ["low"]) == ["None"] * 1024 + ["low"]


def test_what_begins_as_codes_or_months_but_goes_on_as_numbers_is_numbers():
    for first in ("010", "011", "012"), ("200001", "200002", "200003"):
        cells = [*first * 400, "2500000"]
        assert column(cells) == list(map(int, cells))
        text = "z,x,y\n" + "".join(f"{z},{k % 7},{k % 5}\n" for k, z in enumerate(cells))
        done = run(sys.executable, "-m", "linreg_pure", "fit", "-", "--target", "y", input=text)
        assert "--type z=number" in done.stderr


def test_pm_is_no_unit():
    assert column(["12 PM", "1 PM"]) == ["12 PM", "1 PM"]


def test_a_pipe_that_turns_out_to_have_such_a_level_is_refused():
    text = "g,y\n" + "None,1\n" * 1024 + "low,2\nlow,4\n"
    command = sys.executable, "-m", "linreg_pure", "fit", "-", "--formula", "y ~ g"
    assert "--type g=text" in run(*command, input=text, cwd=ROOT).stderr
    assert "1026 rows" in run(*command, "--type", "g=text", input=text, cwd=ROOT).stdout


@pytest.mark.parametrize(
    "cells, as_numbers",
    [
        (["02134", "10001", "94110"], [2134, 10001, 94110]),
        (["4WD", "2WD", "6WD"], [4, 2, 6]),
        (["199.65K", "0.5K", "7K"], [199.65, 0.5, 7]),
    ],
)
def test_codes_and_bare_suffixes_need_to_be_told_apart(fit, cells, as_numbers):
    y = [1, 2, 4, 2, 3, 7]
    text = " / ".join(["v,y", *(f"{cell},{value}" for cell, value in zip(cells * 2, y))])
    with pytest.raises(SystemExit, match=r"C\(v\).*--type v=number"):
        fit(text, "--formula y~v")
    assert fit(text, "--formula y~v --type v=number")[0] == line_through(*zip(as_numbers * 2, y))
    by_level = fit(text, "--formula y~C(v)")[0]
    assert fit(text, "--formula y~v --type v=text")[0] == by_level and len(by_level) == 3
    assert fit(text, "--formula y~v --type v=text --cv 2 --no-shuffle")[0] == by_level
    model = LinearRegression(formula="y ~ v").fit(read_table("f.csv", types={"v": "text"}))
    assert [model.intercept_, *model.coef_] == by_level


def test_several_units_are_refused_and_one_is_named(fit, cli):
    with pytest.raises(SystemExit, match=r"numbers with units.*C\(v\)"):
        fit("v,y / 1 kg,1 / 500 g,2 / 1 kg,2 / 500 g,4", "--formula y~v")
    with pytest.raises(SystemExit, match="units that must be made one"):
        fit("v,y / 1 kg,1 / 500 g,2 / 1 kg,2 / 500 g,4", "--formula y~v --type v=number")
    with pytest.warns(DataWarning, match="Read v as numbers, in cc"):
        assert column(["900 cc", "1200 cc"]) == [900, 1200]


@pytest.mark.parametrize(
    "levels",
    [
        ["1st", "2nd", "3rd"],
        ["A+", "A-", "A"],
        ["Group 1", "Group 2"],
        ["A1", "B2"],
        ["0-9", "10-19"],
    ],
)
def test_levels_that_merely_have_digits_are_levels(fit, levels):
    text = " / ".join(["v,y", *(f"{level},{k % 5}" for k, level in enumerate(levels * 3))])
    assert len(fit(text, "--formula y~v")[0]) == len(levels)


@pytest.mark.parametrize("twin", ["far north.", "far  north", "ｆａｒ north", "far\tnorth"])
def test_a_level_that_is_all_but_another_is_refused(fit, twin):
    with pytest.raises(SystemExit, match="has both .*Spell them alike"):
        fit(f"g,y / far north,1 / {twin},2 / south,4 / south,5 / south,9", "--formula y~g")


def test_codes_that_were_learned_are_predicted_from_a_file_with_no_leading_zero(cli):
    save("zip,y / 02134,1 / 10001,2 / 94110,4 / 02134,1 / 10001,2 / 94110,4")
    model = LinearRegression(formula="y ~ C(zip)").fit(read_table("f.csv"))
    assert model.predict(read_table(io.StringIO("zip\n10001\n94110\n"))) == [2, 4]


def test_a_month_that_may_be_a_number_is_refused(fit):
    text = "x,y / 10.2023,1 / 11.2023,32"
    with pytest.raises(SystemExit, match="--type x=number .*or the same with date"):
        fit(text)
    assert fit(text, "--target y --type x=number")[0][1] == close(31, 1e-12)
    assert fit(text, "--formula y~x --type x=date")[0][1] == 1
    assert column(["10.2023", "01.2024"]) == [date(2023, 10, 1), date(2024, 1, 1)]


@pytest.mark.parametrize(
    "text",
    ['x,y,other / "109.748",1,"0,81%" / "110.748",2,"1%"']
    + [
        f"x,y / {form.format('109.748')},1 / {form.format('110.748')},2"
        for form in ("{} ₫", "R$ {}", "{} kr.", "{} SEK")
    ],
)
def test_a_point_that_may_part_thousands_is_refused(fit, text):
    with pytest.raises(SystemExit, match="--decimal"):
        fit(text, "--formula y~x")
    assert fit(text, "--formula y~x --decimal ,")[0][1] == 0.001
    assert fit(text, "--formula y~x --decimal .")[0][1] == close(1, 1e-12)


def test_levels_that_are_one_number_in_two_spellings_are_refused(fit):
    text = "v,y / 1.1,1 / 1.10,3 / 2,8 / 1.1,1 / 1.10,3 / 2,8"
    with pytest.raises(SystemExit, match="same number as '1.1'.*--type v=text"):
        fit(text, "--formula y~C(v)")
    assert fit(text, "--formula y~C(v) --type v=text")[0] == [1, 2, 7]
    assert fit(text, "--formula y~C(v) --type v=number")[0] == [2, 6]


def test_an_accent_in_either_form_is_one_level(fit):
    cells = ["caf\u00e9", "cafe\u0301", "tea", "tea"]
    assert column(cells) == ["caf\u00e9"] * 2 + ["tea"] * 2
    model = LinearRegression(formula="y ~ g").fit({"g": cells, "y": [1, 3, 5, 7]})
    assert (model.coef_, model.predict({"g": cells[:2]})) == ([4], [2, 2])


def test_the_hint_leaves_out_what_a_formula_would_refuse(cli):
    rows = [
        f"{k},{k * k % 7},{'ab'[k % 2]},{k % 2 + 2}WD,0{k % 2}134,01/0{k % 9 + 1}/2024"
        for k in range(12)
    ]
    save(" / ".join(["x,y,g,drive,zip,day", *rows]))
    formula = re.search("--formula (.*)", cli("fit f.csv --target y"))[1]
    assert formula == "'y ~ x + g'" and "12 rows" in cli("fit f.csv --formula", formula[1:-1])

    assert "--formula" not in cli("fit f.csv --target y --degree 2")
    save("x,y,g,h / 1,3,a,u / 2,5,a,v / 3,8,b,u / 4,9,b,v")
    assert "--formula 'y ~ x + g'" in cli("fit f.csv --target y")  # four rows leave no room for h


@pytest.mark.parametrize(
    "flags, message",
    [("--features x g --degree 2", "--degree needs"), ("--groups g --ridge 1", "no --groups")],
)
def test_a_message_speaks_of_the_flags_that_were_given(fit, flags, message):
    with pytest.raises(SystemExit, match=message):
        fit("x,y,g / 1,3,a / 2,5,a / 3,8,b / 4,9,b", "--target y " + flags)


# Dates and times


@pytest.mark.parametrize(
    "cells, values",
    [
        (
            ["13/02/24", "14/02/24", "01/03/24"],
            [date(2024, 2, 13), date(2024, 2, 14), date(2024, 3, 1)],
        ),
        (["98/02/13", "99/12/01"], [date(1998, 2, 13), date(1999, 12, 1)]),
        (["13/02/55"], [date(1955, 2, 13)]),
        (["06:00-14:00", "14:00-22:00"], ["06:00-14:00", "14:00-22:00"]),
        (["2000-Q1", "Q4 2001"], [date(2000, 1, 1), date(2001, 10, 1)]),
        (["2024-02-13 24:00"], [datetime(2024, 2, 14)]),
        (
            ["13/02/2024 24:00", "14/02/2024 1:00"],
            [datetime(2024, 2, 14), datetime(2024, 2, 14, 1)],
        ),
        (["Feb 13, 2024 at 1:05 PM"], [datetime(2024, 2, 13, 13, 5)]),
        (["23:10", "01:00", "00:30", "12:00"], [time(23, 10), time(1), time(0, 30), time(12)]),
    ],
)
def test_dates_that_are_read(any_chunks, cells, values):
    assert column(cells) == values


@pytest.mark.parametrize(
    "cells, remedy, options, first",
    [
        (
            ["24/02/13", "24/02/14", "24/03/01"],
            "'%y/%m/%d'",
            {"date_format": "%y/%m/%d"},
            date(2024, 2, 13),
        ),
        (
            ["24/02/13", "24/02/14", "24/03/01"],
            "'%d/%m/%y'",
            {"date_format": "%d/%m/%y"},
            date(2013, 2, 24),
        ),
        (
            ["13/02/55", "13/02/45"],
            "span over 80.*'%d/%m/%y'",
            {"date_format": "%d/%m/%y"},
            date(1955, 2, 13),
        ),
        (["13-Feb-55", "13-Feb-45"], "'%d-%b-%y'", {"date_format": "%d-%b-%y"}, date(1955, 2, 13)),
        (
            ["23:58", "23:59", "00:00", "00:01"],
            "midnight.*--type v=date",
            {"types": {"v": "date"}},
            time(23, 58),
        ),
        (["4:05", "8:20", "26:10"], "--date-format %M:%S", {"date_format": "%M:%S"}, 245),
    ],
)
def test_dates_that_are_refused_until_a_remedy_is_followed(
    any_chunks, cells, remedy, options, first
):
    with pytest.warns(DataWarning, match="left as text.*" + remedy):
        assert column(cells) == cells
    assert column(cells, **options)[0] == first


def test_the_hour_of_a_clock_that_passes_midnight_is_in_no_doubt(fit):
    assert fit("t,y / 23:58,1 / 23:59,1 / 00:00,3 / 00:01,3", "--formula y~hour(t)")[0] == [3, -2]


def test_reading_a_file_twice_is_not_passing_midnight(fit):
    rows = [(1, 1), (6, 3), (12, 2), (18, 6), (23, 5)]  # the findings read them a second time
    text = " / ".join(["t,y", *(f"{hour:02}:00,{y}" for hour, y in rows)])
    assert fit(text, "--formula y~t")[0] == line_through(*((3600 * hour, y) for hour, y in rows))


def test_durations_are_seconds():
    assert column(["75:30", "0:01.5"], date_format="%M:%S") == [4530, 1.5]
    assert column(["26:10"], date_format="%H:%M", types={"v": "number"}) == [94200]


@pytest.mark.parametrize("clock, cell", [("%T", "09:30:15"), ("%R", "09:30")])
def test_shorthands_keep_the_time(clock, cell):
    [value] = column([f"01/02/2024 {cell}"], date_format=f"%d/%m/%Y {clock}")
    assert value == datetime.fromisoformat(f"2024-02-01 {cell}")


def test_the_output_says_how_a_date_was_read_and_what_it_counts(cli):
    save("t,d,x / 4:05,13/02/2024,1 / 8:20,15/02/2024,2 / 9:00,18/02/2024,4")
    printed = cli("fit f.csv --formula t~x")
    assert (
        "t counts seconds from midnight" in printed
        and "4:05 is 04:05:00. If it is minutes" in printed
    )
    printed = cli("fit f.csv --formula d~x")
    assert "d counts days from 1970-01-01" in printed and "13/02/2024 is 2024-02-13" in printed


@pytest.mark.parametrize(
    "pattern",
    ["%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S.%fZ", "%Y-%m-%d %H:%M:%S+05:30", "%H:%M:%S"]
    + ["%d/%m/%Y %H:%M", "%m/%d/%y %H:%M:%S", "%d-%b-%Y %H:%M"],
)
def test_the_fast_path_gives_the_values_of_the_plain_one(pattern):
    start = datetime(2024, 2, 10)
    cells = [(start + timedelta(seconds=4001.25 * k)).strftime(pattern) for k in range(200)]
    style = DateStyle(None)
    style.learn(cells)
    assert style.read_plain(cells) == list(map(style.read, cells))


# Forms of file


@pytest.mark.parametrize(
    "comments, flags",
    [
        ("# Tank log / # do not edit", "--target 2 --no-header"),
        ("# Tank log / # t level", "--target level"),
    ],
)
def test_comments_above_aligned_columns(fit, comments, flags):
    text = f"{comments} / 1 2.1 / 2 3.9 / 3 6.2 / 4 8.0"
    assert fit(text, f"{flags} --delimiter whitespace")[0] == close([0.05, 2], 1e-12)


def test_rows_and_names_that_begin_with_a_hash_are_no_comments(fit):
    assert fit("#1,1,3 / #2,2,5 / a,4,9", "--target 3 --no-header") == ([1, 2], [])
    assert fit("#,x,y / #1,1,3 / #2,2,5 / a,4,9") == ([1, 2], [])
    assert fit(f"# rooms,y / {LINE}", "--target y --features '# rooms'") == ([1, 2], [])


def test_a_remark_after_aligned_columns_costs_no_row(fit):
    text = "x y / 1 3 / 2 5 / 3 7 / 4 9 Provisional / 5 11 Provisional"
    with pytest.raises(SystemExit, match="--delimiter whitespace"):
        fit(text)
    assert fit(text, "--target y --delimiter whitespace") == ([1, 2], [])
    with pytest.raises(SystemExit, match="header names only 3"):
        fit("x y city / 1 3 Rome / 2 5 New York / 3 7 Oslo", "--target y --delimiter whitespace")


def test_a_copy_of_a_column_must_stay_one(fit, any_chunks):
    with pytest.raises(SystemExit, match="2 columns are named 'x'"):
        fit("x,y,x / 1,3,1 / 2,5,2 / 4,9,4 / 5,11,6")


def test_gzip_and_open_files_are_read(cli):
    data = "\ufeffx,y\r\n1,3\r\n2,5\r\n".encode()
    Path("f.csv.gz").write_bytes(gzip.compress(data))
    for source in ("f.csv.gz", io.BytesIO(data), io.StringIO(data.decode())):
        assert read_csv(source, "y") == ({"x": [1, 2]}, [3, 5])
    Path("f.csv.gz").write_bytes(gzip.compress(data)[:-9])
    with pytest.raises(InputError, match="cut short"):
        read_table("f.csv.gz")


def test_other_formats_are_refused_as_what_they_are(cli):
    Path("f.jsonl").write_text('{"x": 1, "y": "a"}\n' * 3)
    Path("f.xlsx").write_bytes(b"PK\3\4\x14\0\xff\xfe")
    with contextlib.closing(sqlite3.connect("f.db")) as database:
        database.execute("create table t (x)")
    for name, kind in [("f.jsonl", "JSON"), ("f.xlsx", "a workbook"), ("f.db", "a database")]:
        with pytest.raises(InputError, match=f"the file is {kind}, not CSV"):
            read_table(name)


def test_an_output_that_is_standard_output_is_appended_to(cli):
    save("x,y / 1,3 / 2,5")
    cli("fit f.csv --target y --save m.json")
    Path("log").write_text("earlier\n")
    line = '"$0" -m linreg_pure predict m.json f.csv -o /dev/stdout >> log'
    run("sh", "-c", line, sys.executable, env={"PYTHONPATH": str(ROOT)}, cwd=".")
    assert Path("log").read_text() == "earlier\nx,y,prediction\n1,3,3.0\n2,5,5.0\n"


@pytest.mark.parametrize(
    "name, formula, remedy, rows, term, slope",
    [
        (
            "algeria.csv",
            "FWI ~ Temperature + RH + Ws + Classes",
            "--skip 124",
            244,
            "Temperature",
            0.304058,
        ),
        (
            "antarctica.txt",
            "mass.gt ~ year.fraction",
            "--delimiter whitespace",
            159,
            "year.fraction",
            -124.276787,
        ),
        ("cars.csv", "selling_price ~ year + km_driven + engine", "", 296, "engine", 1164.781424),
        ("gold.csv", "`Change %` ~ Vol.", "--type Vol.=number", 477, "Vol.", -8.053225e-7),
        ("ibov.csv", "Último ~ Data", "--decimal ,", 21, "Data", -240.183638),
        (
            "quikr.csv",
            "Price ~ year + fuel_type",
            "--missing 'Ask For Price'",
            546,
            "year",
            30666.145772,
        ),
    ],
)
def test_real_files_give_their_answers_by_following_the_messages(
    cli, name, formula, remedy, rows, term, slope
):
    need_data()
    arguments = [str(DATA / "files" / name), "--formula", formula, "--json"]
    if remedy:
        with pytest.raises(SystemExit, match=re.escape(remedy.removesuffix(" ,"))):
            cli("fit", *arguments)
    out = json.loads(cli("fit", *arguments, *shlex.split(remedy)))
    assert (out["n_rows"], out["coefficients"][term]) == (rows, close(slope, 1e-6))
