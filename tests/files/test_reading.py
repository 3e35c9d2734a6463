import csv
import io
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg_pure import DataWarning, LinearRegression, LinregError, read_csv


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / "table.csv"

    def read(text, target="y", *args, **options):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_csv(path, target, *args, **options)

    return read


cells = st.integers(-(10**20), 10**20) | st.floats(-1e30, 1e30) | st.integers(-99, 99)


@given(
    rows=st.lists(st.tuples(cells, cells, cells), max_size=6),
    delimiter=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    title=st.sampled_from(["", "Yield", "Trial 3, yield, by dose", "Year;2026", '"A ""b"""']),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    quirks=st.sets(st.sampled_from(["bom", "blank", "empty", "trail", "pad", "case", "long"])),
)
def test_every_dialect_reads_as_the_clean_file(
    read, rows, delimiter, decimal, end, title, quoting, quirks
):
    rows = [(0.5, 1.5, 2.5), *rows] * (400 if "long" in quirks else 1)
    names = ["DOSE", "Soil pH", "YIELD"] if "case" in quirks else ["dose", "soil ph", "yield"]
    table = [names] + [[repr(value).replace(".", decimal) for value in row] for row in rows]
    file = io.StringIO(newline="")
    file.write("\ufeff" * ("bom" in quirks) + (title and title + end * 2))
    writer = csv.writer(file, delimiter=delimiter, lineterminator=end, quoting=quoting)
    for row in table:
        row = [f" {cell}  " for cell in row] if "pad" in quirks else row
        writer.writerow(row + [""] * ("trail" in quirks))
        file.write(end * ("blank" in quirks) + (delimiter * 2 + end) * ("empty" in quirks))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        X, y = read(file.getvalue(), "yield")
    assert [str(w.message) for w in caught] == ["Left out 1 line above the header: line 1"] * bool(
        title
    )
    assert [name.lower() for name in X] == ["dose", "soil ph"]
    assert [tuple(map(float, row)) for row in zip(*X.values(), y)] == [
        tuple(map(float, row)) for row in rows
    ]


@pytest.mark.parametrize(
    "text, intercept",
    [("\ufeffdose,yield\r\n1,3\r\n2,5\r\n", 1), ("dose;yield\n0,5;2,25\n1,5;4,25\n", 1.25)],
)
def test_a_byte_order_mark_and_decimal_commas(read, text, intercept):
    model = LinearRegression().fit(*read(text, "yield"))
    assert (model.feature_names_in_, model.coef_, model.intercept_) == (["dose"], [2], intercept)


@pytest.mark.parametrize(
    "text, options, x",
    [
        ("x;y\n1,500;0,5", {}, 1.5),
        ("x;y\n1,500;2", {"decimal": ","}, 1.5),
        ('x,y\n"1,500",2', {"decimal": "."}, 1500),
        ('x,y\n"1,500","1,234.5"', {}, 1500),
        ("x;y\n1.500;1.234,5", {}, 1500),
        ("x;y\n1.500;0.25", {}, 1.5),
        ("x,y\n1.500,2", {}, 1.5),
        ("x\ty\n1.500\t2", {}, 1.5),
        ("x;y\n−1\u00a0234,5;2", {}, -1234.5),
        ("x;y\n1'234.5;2", {}, 1234.5),
        ("x,y\n1750000000000000001,2", {}, 1750000000000000001),
        ("x|y\n7|2", {"delimiter": "|"}, 7),
        ("x,y,,\n7,2,,a remark", {"features": ["x"]}, 7),
        ("x,y\n7,2".encode("utf-16"), {"encoding": "utf-16"}, 7),
    ],
)
def test_numbers_as_people_write_them(read, text, options, x):
    assert read(text, **options)[0] == {"x": [x]}


def test_gaps_and_text_columns_are_left_out_and_named(read):
    text = ',name,x,y\n0,"two\nlines",1,3\n1,b,NA,4\n\n2,c,2,#N/A\n3,,3,7\n4,1984,4\n'
    with pytest.warns(DataWarning) as caught:
        assert read(text) == ({"x": [1, 3]}, [3, 7])
    assert [str(warning.message) for warning in caught] == [
        "Left out 3 rows with a gap: lines 4, 6, 8",
        "Left out, as not numeric features: column 1 (no name), name",
    ]


def test_rows_of_totals_are_left_out_only_if_they_add_up(read):
    rows = ["firm,x,y", "Shell,1,3", "BP,2,5", "Subtotal,3,8", "Total,4,9", "Eni,5,1"]
    rows += ["Subtotal,9,10", "Grand total:,12,18"]
    with pytest.warns(DataWarning) as caught:
        assert read("\n".join(rows)) == ({"x": [1, 2, 4, 5]}, [3, 5, 9, 1])
    assert str(caught[0].message) == "Left out 3 rows of totals: lines 4, 7, 8"


def test_a_gap_in_an_unused_column_costs_no_row(read):
    assert read("a,b,y\n1,,3\n2,5,4", features=["A"]) == ({"A": [1, 2]}, [3, 4])


MANY = "1,2\n" * 3000


@pytest.mark.parametrize(
    "text, message",
    [
        ("x,y\n1,2\noops,3\n4,5", "line 3, column 'x': 'oops' is not a number"),
        ("x,y\noops,3\n4,5", "line 2, column 'x': 'oops'"),
        pytest.param(f"x,y\n{MANY}1,oops", "line 3002, column 'y': 'oops'", id="late word"),
        ("x,y\n1,2\n1_0,3", "'1_0' is not a number"),
        ("x,y\n1,2\ninf,3", "'inf' is not a number"),
        ("x,y\n1,2\n1e999,3", "too large"),
        ("x;y\n1,500;2", "line 2, column 'x': '1,500' is ambiguous.*--decimal"),
        ('x,y\n"1,500",2.5', "'1,500' is ambiguous"),
        ("x;y\n1.500;2", "'1.500' is ambiguous"),
        ("x;y\n1.500;2,5", "'1.500' is ambiguous"),
        ("x;y\n1,5;2.5", "'1,5' does not fit: '2.5'"),
        ("x,y\n1,2\n1,500,3", "line 3 has '3' in cell 3"),
        ("x,y,\n1,2,\n1,500,3", "line 3 has '3' in cell 3"),
        ("x,y,note\n900,3,\n1,200,5,\n950,7,b", "line 3 has a cell too many; if 1,200"),
        ("1,3\n2,5\nx,y\n4,9\n5,12", "line 1 looks like data.*--skip"),
        ("n,x,y\na,1,3\nb,2,5\nTotal,3,4\n\n", "line 4 is labelled as a summary"),
        ("n,x,y\nSum:,3,8\na,1,3\nb,2,5", "line 2 is labelled as a total"),
        ("x\ty\n950\t3\n1.200\t5", "'1.200' is ambiguous"),
        ("x,y\n1,$3\n2,€5", "has € where others have \\$"),
        ("x,y\n1,3%\n2,5", "has no sign where others have %"),
        ("x|y\n1|3", "--delimiter"),
        ("x,y\n1,2\nu,v\n3,4", "line 3"),
        ('x,y,note\n1,2,"open\n3,4,b\n5,6,c', "line 2 is not valid CSV"),
        ("dose;crop\n0,5;2,5", "no column 'y'; the columns are 'dose', 'crop'"),
        ("A title\ndose,crop\n1,2", "the columns are 'dose', 'crop'"),
        ("1,2\n3,4", "--no-header"),
        ("x,x,y\n1,2,3", "2 columns are named 'x'"),
        ("name,y\na,1", "no numeric column.*name"),
        ("x,y\n1,\n,2", "every row has a gap"),
        ("x,y\n", "no rows"),
        ("\n", "empty"),
        ("größe,y\n1,2".encode("cp1252"), "not utf-8 text.*encoding"),
    ],
)
def test_what_cannot_be_read_safely_is_an_error(read, text, message):
    with pytest.raises(LinregError, match=message), warnings.catch_warnings():
        warnings.simplefilter("ignore", DataWarning)
        read(text)


def test_a_column_that_begins_empty_has_the_type_of_its_later_cells(read):
    with pytest.warns(DataWarning, match="3000 rows with a gap"):
        assert read(f"x,y,z\n{MANY}1,2,3") == ({"x": [1], "z": [3]}, [2])


def test_the_target_cannot_be_a_feature(read):
    with pytest.raises(LinregError, match="more than once"):
        read("x,y\n1,2", features=["x", "Y"])


def test_a_total_of_rounded_numbers_is_still_a_total(read):
    with pytest.warns(DataWarning):
        assert read("n,x,y\na,1,33.3\nb,2,33.3\nc,4,33.3\nTotal,7,100")[1] == [33.3] * 3


def test_a_title_that_names_the_target_is_not_the_header(read):
    with pytest.warns(DataWarning, match="above the header: line 1"):
        X, y = read("Trial 3, yield, by dose\n\ndose,ph,yield\n1,5,2\n2,7,4\n", "yield")
    assert (X, y) == ({"dose": [1, 2], "ph": [5, 7]}, [2, 4])
