"""Every library's containers, in every function that takes them, against plain lists."""

import array
import collections
import types

import pytest
from support import need_module

from linreg_pure import (
    InputError,
    LinearRegression,
    Matrix,
    explain,
    mae,
    plot,
    r2_score,
    textbook,
    train_test_split,
)

np, pd, pl, pa = map(need_module, ["numpy", "pandas", "polars", "pyarrow"])
pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")

X, Y, W = [[1, 2], [2, 1], [3, 5], [4, 3], [6, 3]], [9, 8, 22, 18, 23], [1, 2, 1, 3, 1]
COLUMNS = {"a": [a for a, _ in X], "b": [b for _, b in X]}

NAMED = {
    "namedtuples": lambda c: list(map(collections.namedtuple("Row", c), *c.values())),
    "a namedtuple of columns": lambda c: collections.namedtuple("Columns", c)(**c),
    "a mapping proxy": types.MappingProxyType,
    "a dict of Series": lambda c: dict(pd.DataFrame(c).items()),
    "pandas": pd.DataFrame,
    "pandas, nullable": lambda c: pd.DataFrame(c, dtype="Int64"),
    "pandas, on arrow": lambda c: pd.DataFrame(c, dtype="int64[pyarrow]"),
    "pandas tuples": lambda c: list(pd.DataFrame(c).itertuples(index=False)),
    "pandas rows": lambda c: [row for _, row in pd.DataFrame(c).iterrows()],
    "a structured array": lambda c: pd.DataFrame(c).to_records(index=False),
    "numpy records": lambda c: list(pd.DataFrame(c).to_records(index=False)),
    "polars": pl.DataFrame,
    "a pyarrow Table": pa.table,
    "a pyarrow batch": pa.record_batch,
}
UNNAMED = [np.array, np.matrix, np.ma.array, pd.DataFrame, collections.deque, Matrix]
UNNAMED += [lambda rows: np.array(rows, object), lambda rows: memoryview(np.array(rows))]
UNNAMED += [lambda rows: list(map(collections.deque, rows))]
FLAT = [np.array, pd.Series, pd.Index, pd.array, pl.Series, pa.array, collections.deque]
FLAT += [lambda v: np.matrix(v).T, lambda v: pa.chunked_array([v[:2], v[2:]]), pd.DataFrame]
FLAT += [lambda v: array.array("d", v), lambda v: dict(enumerate(v)).values(), pl.DataFrame]
FLAT += [lambda v: pa.table({"v": v}), lambda v: pd.Series(v, dtype="Sparse[int]")]


def results(X, y, w):
    model = LinearRegression().fit(X, y, w)
    parts = train_test_split(X, y, test_size=1, random_state=0)
    return [
        model.coef_,
        LinearRegression().partial_fit(X, y, w).coef_,
        model.score(X, y, w),
        model.predict_interval(X, sample_weight=w),
        LinearRegression().fit(parts[0], parts[2]).coef_,
        (r2_score(y, w, w), mae(w, y)),
        plot.residuals(model, X, y).points,
        textbook.normal_equation(X, y),
        explain(X, y, "normal_equation").count("R1"),
    ]


@pytest.mark.parametrize("form", NAMED.values(), ids=NAMED)
def test_a_table_with_names_is_read_by_name(form):
    assert results(form(COLUMNS), Y, W) == results(X, Y, W)
    model = LinearRegression().fit(form(COLUMNS), Y)
    assert model.feature_names_in_ == ["a", "b"]
    assert model.predict(form(dict(reversed(COLUMNS.items())))) == model.predict(X)


@pytest.mark.parametrize("form", UNNAMED)
def test_a_table_without_names_is_read_by_position(form):
    assert results(form(X), Y, W) == results(X, Y, W)


def test_one_row_of_a_frame_is_not_taken_for_a_column():
    frame = pd.DataFrame(COLUMNS)
    model = LinearRegression().fit(frame[["a"]], Y)
    assert model.predict([frame.iloc[0]]) == model.predict(frame["a"])[:1]
    with pytest.raises(InputError, match="one row of a frame"):
        model.predict(frame.iloc[0])


def test_rows_of_float32_are_read_as_floats():
    assert results(list(np.array(X, "f4")), Y, W) == results(np.array(X, float).tolist(), Y, W)


@pytest.mark.parametrize("form", FLAT)
def test_a_column_in_any_form(form):
    assert results(X, form(Y), form(W)) == results(X, Y, W)
    assert results(form(W), Y, W) == results(W, Y, W)


DAYS = np.arange(5).astype("datetime64[D]").astype("datetime64[ns]")


@pytest.mark.parametrize(
    "column",
    [
        pd.Series(Y, dtype="category"),
        pd.Categorical(Y),
        pa.array(Y).dictionary_encode(),
        DAYS,
        list(DAYS),
        pd.Series(DAYS),
        pl.Series(DAYS),
        pa.array(DAYS),
        DAYS - DAYS[0],
        list(DAYS - DAYS[0]),
        np.ma.array(Y, mask=[0, 1, 0, 0, 0]),
        pl.Series([1, None, 3, 4, 5]),
        np.matrix(Y),
        np.array(Y)[:, None, None],
        bytearray(Y),
        frozenset(range(5)),
        dict(enumerate(Y)).keys(),
        pl.LazyFrame({"a": Y}),
        pd.Series(Y).groupby(W),
        np.array(5),
    ],
)
def test_what_is_not_a_column_of_numbers_is_refused(column):
    for arguments in [(column, Y), ({"a": column}, Y), (X, column), (X, Y, column)]:
        with pytest.raises(InputError):
            LinearRegression().fit(*arguments)
    with pytest.raises(InputError):
        r2_score(Y, column)


def test_pandas_indexes_in_different_orders_are_refused():
    frame, y = pd.DataFrame(COLUMNS), pd.Series(Y)
    model, mixed = LinearRegression().fit(frame, y), y.sort_values()
    for action in [
        lambda: model.fit(frame, mixed),
        lambda: model.fit(frame, y, mixed),
        lambda: model.fit({"a": frame.a, "b": mixed}, Y),
        lambda: model.fit(frame[1:], y.drop(2)),
        lambda: model.score(frame, mixed),
        lambda: model.fit(frame, {"y": mixed}),
        lambda: train_test_split({"a": frame.a, "b": mixed}),
        lambda: model.predict_interval(frame, sample_weight=mixed),
        lambda: r2_score(y, mixed),
        lambda: train_test_split(frame, mixed),
        lambda: plot.residuals(model, frame, mixed),
        lambda: textbook.normal_equation(frame, mixed),
    ]:
        with pytest.raises(InputError, match="different orders"):
            action()
    assert model.fit(frame, y.set_axis(range(10, 15))).coef_ == model.fit(frame, y).coef_


def test_integer_labels_are_not_names():
    model = LinearRegression().fit(pd.DataFrame(X), Y)
    with pytest.raises(InputError, match="not text"):
        model.predict(pd.DataFrame([[1, 2, 3]]))


def test_weights_are_routed_or_refused():
    sklearn = need_module("sklearn")
    from sklearn.pipeline import make_pipeline

    with sklearn.config_context(enable_metadata_routing=True):
        with pytest.raises(sklearn.exceptions.UnsetMetadataPassedError):
            make_pipeline(LinearRegression()).fit(X, Y, sample_weight=W)
        asking = sklearn.clone(LinearRegression().set_fit_request(sample_weight=True))
        pipeline = make_pipeline(asking).fit(X, Y, sample_weight=W)
    assert pipeline[0].coef_ == LinearRegression().fit(X, Y, W).coef_


def test_binned_columns_are_categories_in_their_own_order():
    frame = pd.DataFrame({"k": pd.cut(Y, [5, 10, 30]), "y": Y})
    assert LinearRegression(formula="y ~ k").fit(frame).summary().names[1:] == ["k[T.(10, 30]]"]
    chunks = [{"k": pd.Categorical(list(c), list(c)), "y": W[: len(c)]} for c in ("cb", "cba")]
    model = LinearRegression(formula="y ~ k").partial_fit(chunks[0]).partial_fit(chunks[1])
    assert "Baseline: k = c" in str(model.summary())
