"""Containers whose cells could be misread: databases, masks, Arrow's types and 32-bit floats."""

import json
import math
import sqlite3
from datetime import datetime

import pytest
from support import close, need_module

from linreg_pure import DataWarning, LinearRegression


def fit(table, formula="y ~ x"):
    return LinearRegression(formula=formula).fit(table)


@pytest.fixture
def database():
    connection = sqlite3.connect(":memory:")
    connection.execute("create table t (a, b, y)")
    connection.executemany("insert into t values (?, ?, ?)", [(1, 7, 3), (2, 0, 5), (4, 1, 9)])
    yield connection
    connection.close()


@pytest.mark.parametrize("factory", [None, sqlite3.Row])
def test_a_cursor_is_a_table(database, factory):
    database.row_factory = factory
    assert fit(database.execute("select a as x, y from t")).coef_ == [2]


def test_a_row_tells_its_names_apart_by_letter_case(database):
    database.row_factory = sqlite3.Row
    rows = database.execute("select b as X, a as x, y from t").fetchall()
    assert fit(rows).coef_ == [2]


def test_sqlalchemys_results_and_rows():
    sqlalchemy = need_module("sqlalchemy")
    query = sqlalchemy.text("select 1 as x, 3 as y union select 2, 5 union select 4, 9")
    engine = sqlalchemy.create_engine("sqlite://")
    with engine.connect() as connection:
        for form in (
            lambda r: r,
            lambda r: r.all(),
            lambda r: r.mappings(),
            lambda r: r.mappings().all(),
        ):
            assert fit(form(connection.execute(query))).coef_ == [2]
    engine.dispose()


@pytest.mark.parametrize("at", [0, 2])
def test_a_key_that_a_record_lacks_is_a_gap(at):
    rows = [{"x": 1, "y": 3}, {"x": 2, "y": 5}]
    rows.insert(at, {"y": 7})
    with pytest.warns(DataWarning, match=f"gap: row {at}"):
        assert fit(rows).coef_ == [2]


def test_a_masked_cell_is_a_gap():
    masked = need_module("numpy").ma.masked
    with pytest.warns(DataWarning, match="gap: row 1"):
        assert fit({"x": [1, masked, 2], "y": [3, 8, 5]}).coef_ == [2]


def test_arrow_columns_in_a_frame():
    pandas, pyarrow = need_module("pandas"), need_module("pyarrow")

    def frame(x, y):
        return pyarrow.table({"x": x, "y": y}).to_pandas(types_mapper=pandas.ArrowDtype)

    codes = pyarrow.array([1, 2, 5, 1, 2, 5]).dictionary_encode()
    assert fit(frame(codes, [1, 2, 3, 1, 2, 3])).summary().names[1:] == ["x[T.2]", "x[T.5]"]
    days = [datetime(2024, 1, 1), None, datetime(2024, 1, 3)]
    with pytest.warns(DataWarning, match="gap: row 1"):
        assert fit(frame(days, [1, 9, 5])).coef_ == [2]


def short_floats(n):
    numpy = need_module("numpy")
    rng = numpy.random.default_rng(0)
    a, b = rng.normal(50, 9, (2, n)).astype("float32")
    return {"a": a, "b": b, "c": a + b}, (2 * a - b + rng.normal(size=n)).tolist()


FORMS = {
    "dict": lambda columns: columns,
    "array": lambda columns: need_module("numpy").column_stack(list(columns.values())),
    "pandas": lambda columns: need_module("pandas").DataFrame(columns),
    "polars": lambda columns: need_module("polars").DataFrame(columns),
    "pyarrow": lambda columns: need_module("pyarrow").table(columns),
}


@pytest.mark.parametrize("n", [30, 3000])
@pytest.mark.parametrize("form", FORMS)
def test_a_column_of_32_bit_floats_is_trusted_only_to_its_own_digits(form, n):
    columns, y = short_floats(n)
    X = FORMS[form](columns)
    truth = LinearRegression().fit({name: columns[name].tolist() for name in "ab"}, y)
    for formula in [None] if form == "array" else [None, "~ a + b + c"]:
        with pytest.warns(DataWarning, match="Dropped"):
            model = LinearRegression(formula=formula).fit(X, y)
        assert model.coef_ == close([*truth.coef_, 0], 1e-10)
        assert model.predict(X) == close(truth.predict(columns), 1e-9)  # and gives no warning
        text = model.to_json()
        saved = LinearRegression.from_json(text)
        assert json.loads(text)["version"] == 3 and math.isnan(saved.summary().std_errors[3])
        with pytest.warns(DataWarning, match="Dropped"):
            assert saved.partial_fit(X, y).dropped_ == [2]


def test_ordinary_32_bit_columns_are_all_kept():
    numpy = need_module("numpy")
    columns, y = short_floats(200)
    columns["c"] += numpy.random.default_rng(1).normal(0, 0.001, 200).astype("float32")
    assert LinearRegression().fit(columns, y).dropped_ == []
    years = numpy.arange(2000, 2020, dtype="float32")
    assert LinearRegression(degree=3).fit(years, y[:20]).dropped_ == []
