"""y ~ x | a + b gives what the regression on dummies gives."""

import json
import pickle
import random
import warnings
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import Exact
from support import close, need_module

from linreg_pure import (
    DataWarning,
    InputError,
    LinearRegression,
    NotEnoughDataError,
    OptionError,
    cross_validate,
    explain,
    html_report,
    plot,
)

pytestmark = pytest.mark.filterwarnings("ignore:Dropped", "ignore:In fold")


def panel(seed, n=70, people=12, spread=1.0):
    r = random.Random(seed)
    effects = [spread * r.gauss(0, 1) for _ in range(people)]
    person = [k % people if k < 2 * people else r.randrange(people) for k in range(n)]
    year = [2001 + k // people if k < 2 * people else r.randrange(2001, 2005) for k in range(n)]
    x = [effects[p] + r.gauss(0, 1) for p in person]
    z = [r.randrange(9) for _ in person]
    y = [
        3 * effects[p] + a - b / 2 + t % 3 + r.gauss(0, 1) for p, t, a, b in zip(person, year, x, z)
    ]
    table = {"person": person, "year": year, "x": x, "z": z, "y": y}
    table["w"] = [r.uniform(0.2, 3) for _ in y]
    table["g"] = [r.choice("abc") for _ in y]
    table["firm"] = [r.randrange(9) for _ in y]
    return table


def fitted(formula, table, weights=None, groups=None, **options):
    return LinearRegression(formula=formula, **options).fit(table, None, weights, groups)


def pair(table, terms="x + z", absorbed="person + year", *arguments, **options):
    dummies = " + ".join(f"C({name})" for name in absorbed.split(" + "))
    ours = fitted(f"y ~ {terms} | {absorbed}", table, *arguments, **options)
    return ours, fitted(f"y ~ {dummies} + {terms}", table, *arguments, **options)


def of_slopes(summary, field, names):
    return [getattr(summary, field)[summary.names.index(name)] for name in names]


@given(st.integers(0, 10**6), st.booleans(), st.booleans(), st.sampled_from([1.0, 1e6, 1e11]))
def test_the_slopes_are_the_exact_ones_correctly_rounded(seed, is_weighted, is_two_way, spread):
    t = panel(seed, n=18, people=4, spread=spread)
    years = sorted(set(t["year"]))[1:] if is_two_way else []
    rows = zip(t["x"], t["z"], t["person"], t["year"])
    X = [[x, z, *(p == k for k in (1, 2, 3)), *(d == k for k in years)] for x, z, p, d in rows]
    w = t["w"] if is_weighted else None
    exact = Exact(X, t["y"], w)
    model = fitted("y ~ x + z | person" + " + year" * is_two_way, t, w)
    assert model.coef_ == list(map(float, exact.theta[1:3]))
    assert model.summary().df_resid == exact.df
    assert model.summary().std_errors == close(list(map(float, exact.std_errors()[1:3])), 1e-13)
    assert model.predict(t) == pytest.approx(
        [float(exact.predict(row)) for row in X], abs=1e-14 * spread + 1e-13
    )


@pytest.mark.parametrize("spread", [1.0, 1e6])
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("cov_type", [None, "HC0", "HC1", "HC2", "HC3", "HAC", "cluster"])
@pytest.mark.parametrize("terms", ["x + z", "z * g + I(z^2) + x"])
def test_it_is_the_regression_on_dummies(terms, cov_type, weights, spread):
    t = panel(1, spread=spread)
    groups = "firm" if cov_type == "cluster" else None
    ours, theirs = pair(t, terms, "person + year", weights, groups, cov_type=cov_type)
    mine, other = ours.summary(), theirs.summary()
    for field in ("estimates", "std_errors", "p_values"):
        assert getattr(mine, field) == close(of_slopes(other, field, mine.names), 1e-8)
    for field in ("df_resid", "r_squared", "adj_r_squared", "residual_sd", "aic", "bic"):
        assert getattr(mine, field) == close(getattr(other, field), 1e-9)
    assert ours.estimate("x - 2*z").std_errors == close(theirs.estimate("x - 2*z").std_errors, 1e-8)
    assert ours.test("x = 1", "z = 0") == close(theirs.test("x = 1", "z = 0"), 1e-6)
    for kind in (1, 2, 3):
        assert ours.anova(kind).f_values == close(theirs.anova(kind).f_values[2:], 1e-7)


@pytest.mark.parametrize("absorbed", ["person", "year + person", "firm + person + year"])
def test_diagnostics_and_intervals_count_the_levels(absorbed):
    t = panel(2)
    ours, theirs = pair(t, "x + z", absorbed, "w")
    mine, other = ours.diagnose(t), theirs.diagnose(t)
    for field in ("fitted", "residuals", "leverage", "studentized", "cooks_distance", "loo_rmse"):
        assert getattr(mine, field) == close(getattr(other, field), 1e-8)
    new = {**t, "year": t["year"][::-1]}
    for a, b in zip(ours.predict_interval(new), theirs.predict_interval(new)):
        assert a == close(b, 1e-10)
    assert cross_validate(ours, t, folds=7).rmse == close(
        cross_validate(theirs, t, folds=7).rmse, 1e-9
    )


def test_only_the_slopes_are_shown():
    t = panel(3)
    model = fitted(
        "y ~ . | person + year", {name: t[name] for name in ("y", "x", "person", "year")}
    )
    summary = model.summary()
    assert (summary.names, summary.absorbed) == (["x"], {"person": 12, "year": 4})
    rss = [fitted(f"y ~ C(person) + C(year){more}", t).anova().sum_sq_resid for more in ("", "+ x")]
    assert summary.within_r_squared == close(1 - rss[1] / rss[0], 1e-12)
    assert "Absorbed: person (12 levels), year (4 levels)" in str(summary)
    assert "intercept" not in str(summary) and ", within 0." in str(summary)
    assert "effect of person" in html_report(model, t)


def test_separate_sets_and_nested_categories_take_fewer_parameters():
    t = panel(4, n=90)
    t["year"] = [year + 50 * (person % 3) for year, person in zip(t["year"], t["person"])]
    t["town"] = [person // 4 for person in t["person"]]
    ours, theirs = pair(t, "x", "person + year + town", "w")
    assert ours.summary().df_resid == theirs.summary().df_resid == 90 - 1 - (12 + 12 - 3)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert ours.predict(t) == close(theirs.predict(t), 1e-11)
    rows = [{"x": 0, "person": 0, "town": 0, "year": year} for year in (2001, 2051)]
    with pytest.warns(DataWarning, match="X row 1: .*no chain of fitted rows"):
        ours.predict(rows)


@pytest.mark.parametrize("unit", [1, 0.1])
def test_a_column_that_the_categories_explain_is_dropped_and_named(unit):
    t = panel(5)
    t["age"] = [(year - 1950 - 3 * person) * unit for year, person in zip(t["year"], t["person"])]
    t["sum"] = [x + 1e6 * age for x, age in zip(t["x"], t["age"])]
    with pytest.warns(DataWarning, match=r"explained by the absorbed .*: age, sum$"):
        model = fitted("y ~ age + x + sum | person + year", t, "w", cov_type="HC3")
    plain = fitted("y ~ x | person + year", t, "w", cov_type="HC3")
    assert model.coef_ == [0, plain.coef_[0], 0]
    assert model.summary().std_errors[1] == close(plain.summary().std_errors[0], 1e-10)
    assert model.anova(1).df == [0, 1, 0] and "No estimate of x" in str(model.estimate("x"))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        model.predict(t)
    with pytest.warns(DataWarning, match="cannot tell what to predict"):
        model.predict({**t, "age": t["z"]})
    assert "No estimate of age" in str(model.estimate("age"))
    with pytest.raises(NotEnoughDataError, match="categories explain age"):
        fitted("y ~ age | person + year", t)


def test_a_tiny_difference_within_huge_ints_is_kept():
    t = panel(6)
    t["big"] = [10**40 * person + z for person, z in zip(t["person"], t["z"])]
    big, small = (fitted(f"y ~ {x} | person + year", t, "w", cov_type="HC1") for x in ("big", "z"))
    assert big.coef_ == small.coef_
    assert big.summary().std_errors == close(small.summary().std_errors, 1e-12)


def test_a_perfect_fit_and_a_nearly_perfect_one():
    t = panel(7)
    t["y"] = [2 * z + 7 * person + year for z, person, year in zip(t["z"], t["person"], t["year"])]
    model = fitted("y ~ x + z | person + year", t, "w", cov_type="HC1")
    assert model.coef_ == [0, 2] and model.summary().std_errors == [0, 0]
    explained = {**t, "y": [y - 2 * z for y, z in zip(t["y"], t["z"])]}
    assert "within nan" in str(fitted("y ~ x | person + year", explained, "w").summary())
    t["y"] = [y / 10 + x for y, x in zip(t["y"], t["x"])]
    ours, theirs = (each.summary() for each in pair(t, cov_type="HC1"))
    assert ours.std_errors == close(theirs.std_errors[-2:], 1e-8)


def test_a_row_alone_in_its_level_is_kept_and_spoils_no_error():
    t = panel(8)
    more = {name: [*cells, 99 if name == "person" else cells[0]] for name, cells in t.items()}
    alone, without = (
        fitted("y ~ x + z | person + year", each, cov_type="HC3") for each in (more, t)
    )
    assert alone.n_samples_ == 71
    assert alone.summary().std_errors == close(without.summary().std_errors, 1e-10)
    assert alone.summary().f_statistic == close(without.summary().f_statistic, 1e-10)


def test_streams_merges_and_saved_models_agree_with_one_fit():
    t = panel(9)
    t["person"] = [f"p{person}" for person in t["person"]]
    whole = fitted("y ~ x + g | person + year", t, "w")
    stream = LinearRegression(formula=whole.formula)
    for start in range(0, 60, 3):
        stream.partial_fit({name: cells[start : start + 3] for name, cells in t.items()}, None, "w")
    with pytest.raises(InputError, match="person"):
        stream.partial_fit({**t, "person": t["x"]})
    rest = LinearRegression(formula=whole.formula)
    merged = stream.merge(
        rest.partial_fit({name: cells[60:] for name, cells in t.items()}, None, "w")
    )
    for model in (
        merged,
        LinearRegression.from_json(merged.to_json()),
        pickle.loads(pickle.dumps(whole)),
    ):
        assert (model.coef_, model.predict(t)) == (whole.coef_, whole.predict(t))
        assert str(model.summary()) == str(whole.summary())
    with pytest.raises(InputError, match="person is 'new', which the fit never saw"):
        whole.predict([{"x": 1, "g": "a", "person": "new", "year": 2001}])


def test_ridge_offsets_and_fractions():
    t = panel(10)
    t["less"] = [y - z for y, z in zip(t["y"], t["z"])]
    offset, less = fitted("y ~ x + offset(z) | person", t), fitted("less ~ x | person", t)
    assert offset.predict(t) == close([h + z for h, z in zip(less.predict(t), t["z"])], 1e-12)
    thirds = {"x": [Fraction(k * k, 3) for k in range(6)], "y": [1, 2, 4, 3, 9, 9], "p": [0, 1] * 3}
    ours, theirs = pair(thirds, "x", "p", exact=True, cov_type="HC2")
    assert ours.summary().std_errors == close(theirs.summary().std_errors[-1:], 1e-12)
    within = {"x": [0, 2, 10, 12], "y": [0, 2, 5, 9], "p": [0, 0, 1, 1]}
    assert fitted("y ~ x | p", within, ridge=2).coef_ == [6 / (4 + 2)]


@pytest.mark.parametrize(
    "call",
    [
        lambda m, t: m.means("g"),
        lambda m, t: m.inverse_predict(1),
        lambda m, t: m.to_source("c"),
        lambda m, t: plot.fit(m, t, x="x"),
        lambda m, t: explain(t, formula=m.formula),
        lambda m, t: m.set_params(solver="gradient_descent").fit(t),
        lambda m, t: m.set_params(cov_type="HC1").fit(t).predict_interval(t),
        lambda m, t: m.compare(fitted("y ~ x | year", t)),
    ],
)
def test_what_cannot_work_is_refused_by_name(call):
    t = panel(11)
    with pytest.raises(OptionError, match="absorb"):
        call(fitted("y ~ x + g | person", t), t)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ 1 | a", "no term before"),
        ("y ~ x | a:b", "join them in one column"),
        ("y ~ x | y", "both sides"),
        ("y ~ x + (1 | a)", r"no random effects.*y ~ x \| g"),
        ("y ~ x + C(a)", r"write y ~ x \| C\(a\)"),
        ("y ~ x | a + b", "only the largest .* a has 900, b has 600"),
        ("y ~ x | name", "has both 'Ann' and 'ann'"),
    ],
)
def test_a_formula_that_cannot_be_absorbed_says_why(formula, message):
    t = {"a": [k % 900 for k in range(1800)], "b": [k % 600 for k in range(1800)]}
    t.update(x=list(range(1800)), y=t["b"], name=["Ann", "ann"] * 900)
    with pytest.raises(ValueError, match=message):
        fitted(formula, t)


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("groups", [None, "person", "firm", "town", ["person", "firm"]])
def test_it_agrees_with_pyfixest(groups, weights):
    pyfixest, pd = need_module("pyfixest"), need_module("pandas")
    t = panel(12, n=600, people=60)
    t["town"] = [person // 6 for person in t["person"]]
    formula = "y ~ x + z | person + year"
    names = " + ".join(groups) if isinstance(groups, list) else groups
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        theirs = pyfixest.feols(
            formula,
            pd.DataFrame(t),
            vcov={"CRV1": names} if groups else "hetero",
            weights=weights,
            ssc=pyfixest.ssc(G_df="conventional"),
        )
    ours = fitted(formula, t, weights, groups, cov_type="cluster" if groups else "HC1").summary()
    assert ours.estimates == close(theirs.coef().tolist(), 1e-7)
    assert ours.std_errors == close(theirs.se().tolist(), 1e-6)
    assert ours.p_values == close(theirs.pvalue().tolist(), 1e-4) or max(ours.p_values) < 1e-6


def test_on_the_command_line(cli, tmp_path):
    t = panel(13)
    t["person"] = [f"{person:03}" for person in t["person"]]
    lines = [",".join(map(str, row)) for row in [list(t), *zip(*t.values())]]
    (tmp_path / "p.csv").write_text("\n".join(lines))
    formula = "y ~ x + z | person + year"
    model = fitted(formula, t, None, ["person", "firm"], cov_type="cluster")
    line = "fit p.csv --groups person firm --save m.json --report r.html --formula"
    assert " * z + effect of person + effect of year\n" in cli(line, formula)
    result = json.loads(cli(line, formula, "--json"))
    assert result["std_errors"] == close(model.summary().std_errors, 1e-12)
    assert result["absorbed"] == {"person": 12, "year": 4}
    predicted = [float(row.split(",")[-1]) for row in cli("predict m.json p.csv").split()[1:]]
    assert predicted == close(model.predict(t), 1e-12)


def test_a_tiny_column_that_the_categories_explain_is_dropped():
    t = panel(14)
    t["age"] = [Fraction(year - 3 * person, 10**90) for year, person in zip(t["year"], t["person"])]
    assert fitted("y ~ x + age | person + year", t, "w", exact=True).dropped_ == [1]


def test_a_stream_keeps_named_weights_that_came_in_any_chunk():
    t = panel(15)
    t["person"] = list(range(35)) * 2
    model = LinearRegression(formula="y ~ x | person").partial_fit(t)
    model.partial_fit({name: cells[:2] for name, cells in t.items()}, None, "w")
    with pytest.raises(InputError, match="fitted with weights, w"):
        model.partial_fit({name: t[name] for name in ("x", "y", "person")})
