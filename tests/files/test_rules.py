"""Files as people save them: each is read rightly, or refused with a remedy that works."""

import json
import re
import shlex
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import close

from linreg_pure import DataWarning, InputError, LinearRegression, LinregError, read_csv, read_table
from linreg_pure.files.dataset import Dataset
from linreg_pure.files.dialect import Dialect
from linreg_pure.files.sheet import Sheet


@pytest.fixture
def fit(cli):
    def fit(text, flags="--target y"):
        Path("f.csv").write_text(text.replace(" / ", "\n") + "\n", encoding="utf-8")
        out = json.loads(cli("fit f.csv --json", *shlex.split(flags)))
        return [out["intercept"], *out["coefficients"].values()], out["skipped_lines"]

    return fit


@pytest.fixture
def column(tmp_path):
    def column(cells, **options):
        text = "k;v\n" + "".join(f"r;{cell}\n" for cell in cells)
        (tmp_path / "c.csv").write_text(text, encoding="utf-8")
        return read_table(tmp_path / "c.csv", **options)["v"]

    return column


STORES = "A,10,205 / B,20,190 / C,30,210 / D,40,195 / E,50,200"
LINE = "1,3 / 2,5 / 4,9"


@pytest.mark.parametrize(
    "text, line, left_out",
    [
        (f"store,ads,y / {STORES} / All,150,1000", [201.5, -0.05], [7]),
        (f"store,ads,y / {STORES} / Total,150,1000 / Average,30,200", [201.5, -0.05], [7, 8]),
        (f"x,y / {LINE} / All,17", [1, 2], [5]),
        ("x,y / 1,2 / 2,4 / 3,6", [0, 2], []),
        ("x,y / 0,0 / 1,2.5 / 2,3.5 / 3,6", [0.15, 1.9], []),
        ("g,x,y / a,1,2 / b,2,4 / a,4,8 / b,7,14", [0, 2], []),
        ("t,x,y / Min,1,3 / Median,2,5 / Max,4,9", [1, 2], []),
        ("t,x,y / min,1,3 / max,2,5 / min,4,9 / max,9,19", [1, 2], []),
        ("s,x,y / Good,1,3 / Poor,2,5 / Good,6,13 / Average,3.5,8 / Poor,4,9", [1, 2], []),
        (f"Operator,Bob / # by foo, v1, today / Range,0,100 / x,y / {LINE}", [1, 2], [1, 2, 3]),
        ("400,y / 01,3 / 02,5 / 11,23", [1, 2], []),
        ("x,y / 0,0 / -1,-2 / 3,6 / -2,-4", [0, 2], []),
        ("n,x,y / a,1,33.3 / b,2,33.3 / c,4,33.3 / All,7,100", [33.3, 0], [5]),
        (
            "area,pool,y / 100,TRUE,350 / 120,FALSE,290 / 90,TRUE,331 / 150,FALSE,352"
            " / 110,true,372 / 140,False,329",
            [43.5, 2.05, 102.5],
            [],
        ),
        *(
            (
                f"ads,y\n {s}-   ,10\n {s}-   ,12\n {s}1.00 ,30\n {s}2.00 ,33\n {s}3.00 ,35",
                [237 / 17, 285 / 34],
                [],
            )
            for s in ("$", "")
        ),
        ('"x","y" / "1",1,3 / "2",2,5 / "5",4,9', [1, 2], []),
        ("x,y / a,1,3 / b,2,5 / c,4,9", [1, 2], []),
        ("sep=| / x|y / 1|3 / 2|5", [1, 2], [1]),
        (f"Trial, / Year,2026 / Date,2026-01-02 /  / x,y / {LINE}", [1, 2], [1, 2, 3]),
        ("zip,x,y / 02134,1,3 / 90210,2,5 / 10001,4,9", [1, 2], []),
        ("d,x,y / 01/02/2024,1,3 / 01/03/2024,2,5", [1, 2], []),
        ("d;x;y / 10.2023;0,5;2 / 11.2023;1,5;4 / 01.2024;2;5", [1, 2], []),
        pytest.param(f'n,x,y / "{"a" * 200_000}",1,3 / b,2,5', [1, 2], [], id="a long cell"),
    ],
)
def test_it_is_read_rightly(fit, text, line, left_out):
    assert fit(text) == (close(line, 1e-15), left_out)


def test_a_footer_is_refused_even_in_a_chunk_of_its_own(fit):
    rows = [f"r{k},{k},{2 * k + 1}" for k in range(1024)]
    with pytest.raises(SystemExit, match="--skip 1026-"):
        fit(" / ".join(["n,x,y", *rows, "Min,0,1", "Max,1023,2047"]))


def test_a_long_file_keeps_its_order(tmp_path):
    (tmp_path / "f.csv").write_text("x,y\n" + "".join(f"{k},{k % 7}\n" for k in range(1, 3000)))
    assert read_csv(tmp_path / "f.csv", "y")[0]["x"] == list(range(1, 3000))


@pytest.mark.parametrize(
    "text, target, remedy, line",
    [
        ("1,2 / 2,9 / 3,11 / 4,13", "2", "--no-header", [0, 3.5]),
        ("a,1,3 / b,2,5 / c,4,9", "3", "--no-header", [1, 2]),
        (f"x,y / s,deg C / {LINE}", "y", "--skip 2", [1, 2]),
        (f"x,y / {LINE} / 5,***", "y", "--missing '***'", [1, 2]),
        (f"x,y / {LINE} / Source: a survey", "y", "--skip 5", [1, 2]),
        (f"x,y / {LINE} /  / Yearly / x,y / 12,7 / 24,1", "y", "--skip 6-", [1, 2]),
        (f"x,y / {LINE} / year,sum / 12,7 / 24,1", "y", "--skip 5-", [1, 2]),
        (f"x,y / {' / '.join([LINE] * 33)} / x,y,note / 1,0,a / 2,0,b", "y", "--skip 101-", [1, 2]),
        (f"x,y / {LINE} /  / 2022,2023 / 10,3 / 20,4", "y", "--skip 6-", [1, 2]),
        (
            "s,x,y / Total,3,8 / a,1,3 / b,2,5 / Total,9,20 / c,4,9 / d,5,11",
            "y",
            "--skip 2 5",
            [1, 2],
        ),
        ("s,x,y / a,1,3 / b,2,5 / c,3, / All,6,15", "y", "--skip 5", [1, 2]),
        ("   x  y / 0  1  3 / 1  2  5", "y", "--delimiter whitespace", [1, 2]),
        ("x   ,y / -   ,0 / 1   ,3 / 2   ,5", "y", "--missing -", [1, 2]),
        ("x   y / 1 \t 3 / 2\t5 /   4    9", "y", "--delimiter whitespace", [1, 2]),
        ("x  y / 1  3 / 2  5", "y", "--delimiter whitespace", [1, 2]),
        ("x\t\ty / 1\t\t3 / 2000\t4001", "y", "--delimiter whitespace", [1, 2]),
        ("x,y / 1,3 / - ,0 / 2,5", "y", "--missing -", [1, 2]),
        ("n,x,y / a,1,3 / b,2,5 / Min,1,3 / Max,2,5 / Average,1.5,4", "y", "--skip 4-", [1, 2]),
        ("n,x,y / a,1,3 / b,2,5 / Total,3,4", "y", "--skip 4", [1, 2]),
        ("x,y / 200001,3 / 200002,5", "y", "--type x=number", [-399999, 2]),
        ("x,y / 200001,3 / 200002,5 / 200003,7", "y", "--date-format none", [-399999, 2]),
    ],
)
def test_following_a_refusals_remedy_gives_the_right_answer(fit, text, target, remedy, line):
    with pytest.raises(SystemExit, match=re.escape(remedy)):
        fit(text, f"--target {target}")
    assert fit(text, f"--target {target} {remedy}")[0] == line


@pytest.mark.parametrize(
    "text, flags, message",
    [
        ("x,y / 1,2,5 / 2,4,5 / 3,6,5", "", "unquoted"),
        ("n x y z / 1 3 9 / 2 5 1", "--delimiter whitespace", "3 cells and the header 4"),
        ("x,y / R$ 950,3 / R$ 1.250,5", "", "ambiguous"),
    ],
)
def test_cells_that_may_have_moved_or_changed_size_are_refused(fit, text, flags, message):
    with pytest.raises(SystemExit, match=message):
        fit(text, "--target y " + flags)


def test_ditto_marks_are_refused(fit):
    with pytest.raises(SystemExit, match="line 3 runs on to line 4.*ditto"):
        fit('site,x,y / north,0,1 / ",1,2 / ",2,4 / south,3,7 / ",4,9 / ",5,10')


def test_flags_that_list_things_may_be_repeated(fit):
    text = "a,b,c,y / 1,0,7,3 / 0,1,-200.0,11 / 1,1,1,13 / 2,1,4,15 / -9,1,1,0 / 1,1,1,?? / x"
    flags = "--target y --missing -9 --missing ?? --skip 8"
    assert fit(text, flags + " --features a --features b") == ([1, 2, 10], [6, 7, 8])
    assert fit(text, flags + " --exclude c")[0] == [1, 2, 10]
    assert fit(text, flags + " --missing -200 --features c")[1] == [3, 7, 8]
    with pytest.raises(SystemExit, match="2"):
        fit(text, flags + " --target a")


def test_names_and_marks_need_not_be_spelt_alike(fit):
    text = f"\ufeffgro\u0308ße,y / {LINE}"
    assert fit(text, "--target y --features größe --encoding utf-8")[0] == [1, 2]
    assert fit("country,2019,2020 / a,1,3 / b,2,5", "--target 2020")[0] == [1, 2]


def test_a_wide_file_is_refused_before_its_rows_are_read(fit):
    with pytest.raises(SystemExit, match="limit of 500"):
        fit(" / ".join(["y" + "".join(f",x{j}" for j in range(8000))] + ["1" + ",2" * 8000] * 99))


@pytest.mark.parametrize(
    "cells, values",
    [
        (["$1,200.50", "($35.00)", "-$2", "$-3", " $-   ", "7"], [1200.5, -35, -2, -3, 0, 7]),
        (["1.200,50 €", "(35,00)", "3€"], [1200.5, -35, 3]),
        (["12%", "-0.7 %", "0", "NA"], [0.12, -0.007, 0, None]),
        (["TRUE", "false", ""], [True, False, None]),
        (["02134", "90210"], ["02134", "90210"]),
        (["None", "low", "NA", "-", "#N/A"], ["None", "low", None, "-", None]),
        (["3", "6", "None"], [3, 6, None]),
        (["2024-01-02 3:04 PM", "2024-01-03"], [datetime(2024, 1, 2, 15, 4), datetime(2024, 1, 3)]),
        (["2024-01-02T03:04:05.5Z"], [datetime(2024, 1, 2, 3, 4, 5, 500000, timezone.utc)]),
        (["2024-01-02 03:04-01:30"], [datetime(2024, 1, 2, 4, 34, tzinfo=timezone.utc)]),
        (["12:00 am", "13:30"], [time(0), time(13, 30)]),
    ],
)
def test_a_column_has_one_type(column, cells, values):
    found = column(cells)
    assert found == values and list(map(type, found))[:1] == [type(values[0])]


def test_exact_keeps_formatted_digits(column):
    assert column(["0.1%", "7.5%"], exact=True) == [Decimal("0.001"), Decimal("0.075")]


DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%Y", "%Y%m%d"]
DAYS += ["%d %b %Y", "%B %d, %Y", "%d-%b-%y", "%A, %d %B %Y", "%d%b%Y"]
MONTHS = ["%Y-%m", "%m/%Y", "%m.%Y", "%Y%m", "%Y.%m", "%b %Y", "%B-%Y", "%Y-%b"]


@pytest.mark.parametrize("pattern", DAYS + MONTHS)
def test_every_spelling_of_a_date(column, pattern):
    days = [date(2023, 10, 1), date(2024, 1, 1), date(2024, 2, 13 if pattern in DAYS else 1)]
    assert column([day.strftime(pattern) for day in days]) == days


def test_a_cell_far_down_the_file_decides_the_order(column):
    moments = [datetime(2024, 2, 1) + timedelta(minutes=7 * k) for k in range(3000)]
    assert column([moment.strftime("%d/%m/%Y %H:%M") for moment in moments]) == moments


@pytest.mark.parametrize(
    "cells, pattern, first",
    [
        (["01/02/2024", "01/03/2024"], "%d/%m/%Y", date(2024, 2, 1)),
        (["01/02/24 9:30"], "%m/%d/%y %H:%M", datetime(2024, 1, 2, 9, 30)),
        (["Jan-24"], "%b-%y", date(2024, 1, 1)),
    ],
)
def test_a_doubtful_date_is_refused_only_if_it_is_used(column, cells, pattern, first):
    with pytest.warns(DataWarning, match="left as text"):
        assert (found := column(cells)) == cells
    with pytest.raises(InputError, match=f"--date-format .*{pattern}"):
        LinearRegression().fit(found * 2, range(2 * len(cells)))
    assert column(cells, date_format=pattern)[0] == first


def test_a_file_that_changes_between_passes_is_refused(tmp_path):
    (path := tmp_path / "f.csv").write_text("x,y\n" + "1,2\n" * 3000)
    with Sheet(path, Dialect()) as sheet:
        data = Dataset(sheet, "y")
        data.read_all()
        for text in ("y,x\n" + "1,2\n" * 3000, "x,y\n" + "2,1\n" * 3000, "x,y\n" + "1,2\n" * 2048):
            path.write_text(text)
            with pytest.raises(InputError, match="changed"):
                data.read_all()


ODD = [
    "",
    ",,",
    "Title",
    "Year,2026",
    "n,x,y",
    "a,NA,1",
    "a,,",
    "Total,3,5",
    "s,m,kg",
    "1,2",
    "a,b",
]


@given(
    st.lists(st.sampled_from([None] * 12 + ODD + ['",1,2']), max_size=12),
    st.integers(0, 12),
    st.booleans(),
)
def test_every_line_is_the_header_or_used_or_named(tmp_path_factory, lines, at, is_long):
    lines = lines[:at] + ["n,x,y"] + [None] * (1020 * is_long) + lines[at:]
    lines = [f"r,{n},{n * n % 7}" if line is None else line for n, line in enumerate(lines, 1)]
    (path := tmp_path_factory.getbasetemp() / "lines.csv").write_text("\n".join(lines))
    try:
        with Sheet(path, Dialect()) as sheet:
            data = Dataset(sheet, "y", ["x"])
            [rows] = data.read_all().chunks(["x"], len(lines))
    except LinregError as error:
        assert re.search(r"lines? \d|no column|no rows|every row|empty", str(error))
        return
    written = [n for n, line in enumerate(lines, 1) if line.strip(",")]
    assert sorted([sheet.layout.end, *rows.labels, *data.account.lines()]) == written
    assert list(map(int, rows.features[0])) == [
        int(lines[n - 1].split(",")[1]) for n in rows.labels
    ]


def test_a_short_line_does_not_make_up_for_a_long_one(tmp_path):
    rows = ["1,2,3"] * 5 + ["4,5", "6,7,8,9"] + ["2,5,1"] * 5
    (tmp_path / "f.csv").write_text("\n".join(["a,b,y", *rows]))
    with pytest.raises(InputError, match="line 8 has '9' in cell 4"):
        read_table(tmp_path / "f.csv")


def test_a_long_list_of_lines_is_cut_short_and_counted(tmp_path):
    (tmp_path / "f.csv").write_text("x,y\n1,3\n2,5\n" + "3,\n" * 31)
    with pytest.warns(DataWarning, match=r"31 rows with a gap: lines 4, 5, .*, 33 and 1 more$"):
        read_csv(tmp_path / "f.csv", "y")


def test_a_first_cell_that_repeats_is_not_a_row_label(fit, cli):
    assert fit('x,y / "a",1,3 / "b",2,5 / "c",3,7') == ([1.0, 2.0], [])
    Path("f.csv").write_text('x,y\n"a",1,3\n"a",2,5\n"c",3,7\n')
    with pytest.raises(InputError, match="the header names only 2"):
        read_csv("f.csv", "y")


def test_an_empty_extra_cell_beside_a_decimal_comma_is_not_a_split_number(fit):
    assert fit("x;y / 1,0;3,0 / 2,000;5,0; / 3,0;7,0") == ([1.0, 2.0], [])


def test_a_rounded_total_of_tiny_numbers_is_judged_by_its_own_last_digit(fit):
    rows = "n,x,y / a,1,3.1e-7 / b,2,5.2e-7 / c,4,9.3e-7 / d,5,9.9e-7 / Total,12,"
    assert fit(rows + "2.76e-6")[1] == [6]
    with pytest.raises(SystemExit, match="is labelled as a total, but"):
        fit(rows + "2.79e-6")
