"""A second pass over just the nonzero terms, and errors that are clustered two ways."""

import random

import pytest
from support import close, need_module

from linreg_pure import InputError, LinearRegression
from linreg_pure.inference import sparse_rows
from linreg_pure.inference.second_pass import SecondPass


def table(start=0):
    r = random.Random(1)
    t = {"g": [f"g{k % 25}" for k in range(400)], "h": [r.choice("abc") for _ in range(400)]}
    t["x"] = [start + r.gauss(0, 1) for _ in range(400)]
    t["y"] = [(x - start) ** 2 + r.gauss(0, 1 + (h == "a")) for x, h in zip(t["x"], t["h"])]
    t["w"] = [r.uniform(0.5, 2) for _ in range(400)]
    t["a"] = [r.randrange(90) for _ in range(400)]
    t["b"] = [r.randrange(30) for _ in range(400)]
    return t


@pytest.mark.filterwarnings("ignore:Dropped")
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("cov_type", ["HC0", "HC3", "HAC", "cluster"])
@pytest.mark.parametrize(("formula", "start"), [("y ~ x * g + h", 1e9), ("y ~ 0 + g * h + x", 0)])
def test_sparse_rows_give_what_full_ones_do(formula, start, cov_type, weights, monkeypatch):
    t = table(start)

    def results(is_sparse):
        model = LinearRegression(formula=formula, cov_type=cov_type)
        model.fit(t, None, weights, "a" if cov_type == "cluster" else None)
        assert (SecondPass(model.solved(), "")._sparse is not None) == is_sparse
        summary, checks = model.summary(), model.diagnose(t)
        figures = [
            *summary.std_errors,
            summary.f_statistic,
            *checks.leverage,
            *checks.breusch_pagan,
        ]
        return figures, summary.notes + checks.notes

    figures, notes = results(True)
    monkeypatch.setattr(sparse_rows, "has_sparse_rows", lambda fit: False)
    assert (close(figures, 1e-9), notes) == results(False)


@pytest.mark.parametrize("formula", ["y ~ x * g + h", "y ~ 0 + g + x"])
def test_sparse_intervals_are_the_exact_ones(formula):
    t = table(3)
    new = {**t, "x": [x * 7 for x in t["x"]]}
    quick, exact = (
        LinearRegression(formula=formula, exact=e).fit(t, None, "w") for e in (False, True)
    )
    widths = [
        [high - low for low, high in m.predict_interval(new, kind="confidence")]
        for m in (quick, exact)
    ]
    assert widths[0] == close(widths[1], 1e-10) and quick.solved().mean_errors_cache._sparse


def test_sparse_rows_give_way_where_they_would_lose_digits():
    t = table()
    t["near"] = [x + 1e-4 * w for x, w in zip(t["x"], t["w"])]
    model = LinearRegression(formula="y ~ x + near + g").fit(t)
    assert SecondPass(model.solved(), "")._sparse is None


def test_sparse_rows_must_be_those_that_were_fitted():
    t = table()
    model = LinearRegression(formula="y ~ x + g").fit(t)
    with pytest.raises(InputError, match="not the 400"):
        model.diagnose({**t, "g": sorted(t["g"])})


def errors(t, groups):
    model = LinearRegression(formula="y ~ x + h", cov_type="cluster")
    return model.fit(t, groups=groups).summary()


def test_two_columns_of_groups_in_any_form():
    t = table()
    pairs = list(zip(t["a"], t["b"]))  # as tuples, they are one column
    a, b, both = (errors(t, groups).std_errors for groups in ("a", "b", pairs))
    expected = [(i * i + j * j - k * k) ** 0.5 for i, j, k in zip(a, b, both)]
    columns = {"a": t["a"], "b": t["b"]}
    for groups in (["a", "b"], ("b", "a"), columns, [t["a"], t["b"]], list(map(list, pairs))):
        summary = errors(t, groups)
        assert summary.std_errors == close(expected, 1e-12) and summary.df_tests == 29
    with pytest.raises(InputError, match="groups has 3 columns"):
        errors(t, ["a", "b", "g"])


def test_two_columns_of_groups_as_in_statsmodels():
    smf, pd = need_module("statsmodels.formula.api"), need_module("pandas")
    frame = pd.DataFrame(table())
    groups = frame[["a", "b"]]
    theirs = smf.ols("y ~ x + h", frame).fit(cov_type="cluster", cov_kwds={"groups": groups.values})
    for form in (groups, groups.values):
        ours = errors(frame, form)
        assert ours.std_errors[1] == close(theirs.bse["x"], 1e-10)


@pytest.mark.parametrize("terms", ["x + h", "x + g", "0 + x + w"])
@pytest.mark.parametrize("weights", [None, "w"])
def test_breusch_pagan_is_n_times_the_r_squared_of_the_squares(terms, weights):
    t = table(3)
    checks = LinearRegression(formula="y ~ " + terms).fit(t, None, weights).diagnose(t)
    t["s"] = [e * e * (w if weights else 1) for e, w in zip(checks.residuals, t["w"])]
    squares = LinearRegression(formula="s ~ " + terms.removeprefix("0 +")).fit(t)
    assert checks.breusch_pagan[0] == close(400 * squares.summary().r_squared, 1e-9)
