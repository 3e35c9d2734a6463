"""One fit for each group."""

import csv
import json
import math
import pickle
import random

import pytest
from support import close, peak_memory

from linreg_pure import DataWarning, InputError, LinearRegression, OptionError, fit_by
from linreg_pure.grouped import sorter


def stores(n=400):
    r = random.Random(2)
    t = {"store": [r.choice([10, 2, 7]) for _ in range(n)], "x": [r.gauss(0, 1) for _ in range(n)]}
    t["y"] = [store * x + r.gauss(0, 1) for store, x in zip(t["store"], t["x"])]
    t["w"] = [r.choice([0, 1, 2.5]) for _ in range(n)]
    t["g"] = [r.choice("ab" if store == 2 else "abc") for store in t["store"]]
    return t


def rows_of(t, store):
    return {name: [c for c, s in zip(cells, t["store"]) if s == store] for name, cells in t.items()}


def write(path, t):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([list(t), *zip(*t.values())])


@pytest.mark.parametrize("held", [0, 10**6])
@pytest.mark.parametrize("cov_type", [None, "HC3"])
@pytest.mark.parametrize("formula", ["y ~ x + g", "y ~ x | g"])
def test_each_fit_is_that_of_its_own_rows(formula, cov_type, held, monkeypatch):
    monkeypatch.setattr(sorter, "MOST_HELD_CELLS", held)
    monkeypatch.setattr(sorter, "CHUNK_ROWS", 50)
    t = stores()
    model = LinearRegression(formula=formula, cov_type=cov_type)
    fits = fit_by(model, t, sample_weight="w", by="store")
    assert list(fits) == fits.levels == [2, 7, 10] and not model.__sklearn_is_fitted__()
    for k, store in enumerate(fits):
        own = model.fit(rows_of(t, store), None, "w").summary()
        assert fits[store].summary().std_errors == close(own.std_errors, 1e-9)
        assert (fits.n[k], fits.r_squared[k]) == (own.n, close(own.r_squared, 1e-9))
        shown = {name: b for name, b in zip(fits.names, fits.estimates[k]) if not math.isnan(b)}
        assert shown == close(dict(zip(own.names, own.estimates)), 1e-9)


def test_the_column_of_groups_is_no_feature_and_may_be_given_apart():
    t = stores()
    named = fit_by(LinearRegression(), {"store": t["store"], "x": t["x"]}, t["y"], by="store")
    apart = fit_by(LinearRegression(), t["x"], t["y"], by=t["store"])
    assert named.names == ["intercept", "x"] and named.estimates == apart.estimates
    assert str(pickle.loads(pickle.dumps(named))) == str(named)
    with pytest.raises(InputError, match="by"):
        fit_by(LinearRegression(), t["x"], t["y"], by=[1, 2])
    with pytest.raises(InputError, match="shop"):
        fit_by(LinearRegression(formula="y ~ x"), t, by="shop")


def test_a_group_that_fails_keeps_its_row_and_stops_nothing():
    t = {"k": ["a", "a", "a", "=b", "c", "c", "d", "d", None], "x": [1, 2, 4, 1, 3, 3, 1, -1, 5]}
    t["y"] = [1, 2, 3, 4, 5, 6, 7, 8, 9]
    with pytest.warns(DataWarning, match="Left out 1 row with a gap: row 8"):
        fits = fit_by(LinearRegression(formula="y ~ log2(x)"), t, by="k")
    assert (list(fits), fits["a"].coef_, fits.n) == (["a"], [1.0], [1, 3, 2, 2])
    assert "1 row(s) cannot" in fits.failed["=b"] and "constant" in fits.failed["c"]
    assert "row 7" in fits.failed["d"] and "k c: log2(x) is constant" in str(fits)
    assert "c" not in fits
    rows = list(csv.reader(fits.to_csv().splitlines()))
    assert rows[1] == ["'=b", "1", "", "", "", "", "", fits.failed["=b"]]
    assert json.loads(fits.to_json())["estimates"][:2] == [[None, None], [1, 1]]


def test_on_the_command_line(cli, tmp_path):
    t = stores()
    t["x"][3] = None
    write(tmp_path / "s.csv", t)
    text = cli("fit s.csv --target y --weights w --by store --save all.csv")
    assert "Left out 1 row with a gap: line 5" in text and "of zero weight" in text
    with pytest.warns(DataWarning):
        fits = fit_by(LinearRegression(formula="y ~ x"), t, None, "w", by="store")
    assert str(fits) in text and (tmp_path / "all.csv").read_text().startswith("store,rows,inter")
    result = json.loads(cli("fit s.csv --formula y~x --weights w --by store --json"))
    assert result["levels"] == [2, 7, 10] and result["n_skipped"] == 400 - sum(fits.n)
    for flags, message in [("--cv 3", "--cv is for one fit"), ("--save a.txt", "end in .csv")]:
        with pytest.raises(SystemExit, match=message):
            cli("fit s.csv --target y --by store " + flags)
    with pytest.raises(SystemExit, match="no level of x could be fitted"):
        cli("fit s.csv --target y --by x")


def test_a_mistake_in_the_options_is_not_put_down_to_the_groups():
    with pytest.raises(OptionError, match="groups"):
        fit_by(LinearRegression(formula="y ~ x", cov_type="cluster"), stores(), by="store")


def test_the_command_line_does_not_hold_the_rows(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(sorter, "MOST_HELD_CELLS", 1000)
    peaks = []
    for n in (10_000, 40_000):
        write(tmp_path / "s.csv", stores(n))
        peaks.append(peak_memory(lambda: cli("fit s.csv --target y --features x --by store")))
    assert peaks[1] < 1.3 * peaks[0]


def test_an_accent_is_one_level_in_either_form_and_a_dropped_term_is_blank():
    levels = ["é", "e\u0301"] * 2
    fits = fit_by(LinearRegression(), [[1, 5], [2, 5], [3, 5], [4, 5]], [1, 3, 2, 5], by=levels)
    assert (fits.levels, fits.n) == (["é"], [4])
    assert math.isnan(fits.estimates[0][2]) and "Dropped" in str(fits)
