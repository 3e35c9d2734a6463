"""ANOVA, calibration, robust errors and diagnostics: known answers, R's, and their definitions."""

import json
import math
import pickle
import random
import re
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import Exact, inner, sqrt
from promises import fit_and_oracle
from reference_data import nist
from strategies import tables, weights_for
from support import close, need_data, quiet_fit

from linreg_pure import InputError, LinearRegression, OptionError

T = {"x": [1, 2, 3, 4, 5, 6], "y": [2, 3, 7, 8, 9, 15], "g": list("ababab"), "h": list("ppqqrr")}
W, CLUSTERS = [4, 2, 1, 1, 1, 1], [0, 0, 1, 1, 2, 2]


def fit(formula, X=T, w=None, groups=None, **options):
    return LinearRegression(formula=formula, **options).fit(X, None, w, groups)


def test_anova_and_compare():
    model = LinearRegression.from_json(fit("y ~ x + g").to_json())
    assert model.anova(1).sum_sq == close([100.8, 7 / 60], 1e-15)
    assert model.anova().sum_sq == close([90.25, 7 / 60], 1e-15) and "residuals" in str(
        model.anova()
    )
    assert fit("y ~ x + h").compare(fit("y ~ x")) == close((0.024, 0.97656), 1e-5)
    a = fit("y ~ x * g").anova()
    assert a.names == ["x", "g", "x:g"] and a.sum_sq[:2] == model.anova().sum_sq
    assert fit("y ~ x * g").compare(fit("y ~ x:g"))[0] == close(
        fit("y ~ x * g").summary().t_values[2] ** 2, 1e-14
    )
    assert fit("y ~ 0 + h").compare(fit("y ~ 1"))[0] == close(
        fit("y ~ h").summary().f_statistic, 1e-14
    )
    assert fit("y ~ g + h", dict(T, y=[1, 1, 2, 2, 7, 7])).anova(1).sum_sq[0] == 0


@pytest.mark.parametrize(
    "smaller, message",
    [
        (lambda: fit("y ~ x", dict(T, y=[2, 3, 7, 8, 9, 16])), "same rows"),
        (lambda: fit("y ~ x", T, W), "same rows"),
        (lambda: fit("log(y) ~ x"), "same rows"),
        (lambda: fit("y ~ x", dict(T, x=[2, 1, 3, 4, 5, 6])), "nested"),
        (lambda: fit("y ~ g"), "nested"),
        (lambda: fit("y ~ x + h"), "nested"),
    ],
)
def test_compare_refuses_other_rows_and_other_terms(smaller, message):
    with pytest.raises(InputError, match=message):
        fit("y ~ x + h").compare(smaller())


DOSES = {"x": [1, 1, 2, 2, 4, 4, 7, 7], "y": [2, 3, 7, 8, 9, 15, 14, 16]}
DOSE_WEIGHTS = [1, 2, 1, 3, 1, 1, 2, 1]


@pytest.mark.parametrize(
    "curve, in_r",
    [
        ("y ~ x", (2.5304026453997, 0.19488857804677)),
        ("y ~ log(x)", (0.17397756783402, 0.84634975789534)),
        ("y ~ x + I(x^2)", (0.5372309327664, 0.50422113835411)),
    ],
)
def test_compare_tests_a_curves_lack_of_fit(curve, in_r):
    means = fit("y ~ C(x)", DOSES, DOSE_WEIGHTS)
    assert means.compare(fit(curve, DOSES, DOSE_WEIGHTS)) == close(in_r, 1e-12)
    swapped = [2, 1, 1, 2, 4, 4, 7, 7]  # with the same weighted totals
    for x in (swapped, [1, 1, 2, 2, 4, 4, 7, 8]):
        with pytest.raises(InputError, match="nested"):
            means.compare(fit(curve, dict(DOSES, x=x), DOSE_WEIGHTS))


@pytest.mark.parametrize("scale, offset", [(1, 1_700_000_000), (2.0**600, 0), (2.0**-600, 0)])
def test_lack_of_fit_is_judged_alike_at_any_scale_and_offset(scale, offset):
    table = {name: [v * scale + offset for v in cells] for name, cells in DOSES.items()}
    means = fit("y ~ C(x)", table, DOSE_WEIGHTS)
    assert means.compare(fit("y ~ x", table, DOSE_WEIGHTS))[0] == close(2.5304026453997, 1e-12)
    with pytest.raises(InputError, match="nested"):
        means.compare(fit("y ~ x", dict(table, x=table["x"][::-1]), DOSE_WEIGHTS))


def test_a_slope_for_each_group_does_not_follow_from_the_levels_of_x():
    table = dict(DOSES, g=list("abababab"))
    with pytest.raises(InputError, match="nested"):
        fit("y ~ C(x)", table).compare(fit("y ~ x:g", table))


@given(st.integers(0, 10**6))
def test_compare_tells_apart_columns_that_are_all_but_copies(seed):
    rng = random.Random(seed)
    a = [rng.gauss(0, 1) for _ in range(50)]
    X = [[v, v + rng.gauss(0, 5e-9), *(rng.gauss(0, 1) for _ in range(4))] for v in a]
    y = [v + rng.gauss(0, 1) for v in a]
    model = quiet_fit(X, y)
    f, _ = model.compare(quiet_fit([row[1:] for row in X], y))
    assert f == close(model.anova().f_values[0], 1e-9)


@given(tables(rows=[14, 200]))
def test_each_term_gains_what_a_refit_without_it_loses(table):
    X, y = table
    model, oracle = fit_and_oracle(X, y)
    assume(not model.dropped_ and 1e-280 < oracle.variance() < 1e280)

    def rss(dropped):
        smaller = Exact(X, y, dropped=dropped)
        return smaller.variance() * smaller.df

    p, slack = len(X[0]), float(rss([])) * 1e-8
    assert model.anova().sum_sq == pytest.approx(
        [float(rss([j]) - rss([])) for j in range(p)], rel=1e-8, abs=slack
    )
    steps = [float(rss(range(j, p)) - rss(range(j + 1, p))) for j in range(p)]
    assert model.anova(1).sum_sq == pytest.approx(steps, rel=1e-8, abs=slack)
    if p > 1:
        f, _ = model.compare(quiet_fit([row[1:] for row in X], y))
        assert f == pytest.approx(model.anova().f_values[0], rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("name", ["AtmWtAgt", "SiRstvt", *(f"SmLs0{k}t" for k in range(1, 10))])
def test_nists_anova_sets_have_all_15_digits(name):
    lines = (need_data() / "nist-anova" / f"{name}.dat").read_text().splitlines()
    certified = Decimal(next(line for line in lines if line.startswith("Between")).split()[-1])
    rows = [{"g": j, "y": Decimal(v)} for line in lines[60:] for j, v in enumerate(line.split())]
    for kind in (1, 2):
        [f] = fit("y ~ C(g)", rows, exact=True).anova(kind).f_values
        assert abs(Decimal(f) - certified) <= Decimal(10) ** (certified.adjusted() - 14)


def test_inverse_prediction():
    assert fit("y ~ x").inverse_predict(8) == close((3.777778, 1.832372, 5.831490), 1e-6)
    assert fit("y ~ x", dict(T, y=[4, 1, 6, 3, 8, 5])).inverse_predict(5)[1:] == (
        -math.inf,
        math.inf,
    )
    with pytest.raises(OptionError, match="straight line"):
        fit("y ~ x + g").inverse_predict(8)
    with pytest.raises(InputError, match="fitted with weights"):
        fit("y ~ x", T, W).inverse_predict(8)


@pytest.mark.parametrize("weights", [None, "1/x^2", "1/x"])
@pytest.mark.parametrize("formula", ["y ~ x", "y ~ 0 + x"])
@pytest.mark.parametrize("slope", [100, -100])
def test_the_ends_are_where_the_prediction_band_meets_y(formula, weights, slope):
    x = [1, 2, 5, 10, 20, 50]
    model = fit(
        formula, {"x": x, "y": [slope * v * (1 + k % 3 / 40) for k, v in enumerate(x)]}, weights
    )
    found = model.inverse_predict(7 * slope, 0.9)
    bands = model.predict_interval({"x": found}, 0.9)
    met = [sum(bands[0]) / 2, bands[1][slope > 0], bands[2][slope < 0]]
    assert met == close([7 * slope] * 3, 1e-12)
    _, low, high = model.inverse_predict(7 * slope, 0.9, replicates=4)
    assert found[1] < low < high < found[2]


def test_known_diagnostics():
    d = fit("y ~ x").diagnose(T)
    found = [d.leverage[-1], d.studentized[-1], d.cooks_distance[-1], d.durbin_watson, d.loo_rmse]
    assert found == close([0.523810, 2.545875, 1.503906, 2.507813, 2.015018], 1e-6)
    assert d.rows == list(range(6)) and "Cook" in str(d) and "<table>" in d._repr_html_()
    d = fit("y ~ x", T, W).diagnose(T, None, W)
    assert [d.cooks_distance[0], d.studentized[-1]] == close([1.327189, 2.402499], 1e-6)


def test_under_weights_the_figures_are_rs():
    """From R's hatvalues, rstudent, cooks.distance and anova, and its package sandwich."""
    model = fit("y ~ x + g", T, W)
    d = model.diagnose(T, None, W)
    assert d.leverage == close(
        [0.826666666667, 0.68, 0.206666666667, 0.26, 0.526666666667, 0.5], 1e-10
    )
    assert d.studentized == close(
        [
            0.861288675078,
            -1.03116486115,
            0.343427195002,
            -0.222599554801,
            -3.72967217667,
            2.33873832861,
        ],
        1e-10,
    )
    assert d.cooks_distance == close(
        [
            1.29034890839,
            0.737607758621,
            0.0145067453064,
            0.0084943778272,
            0.972808769309,
            0.732251521298,
        ],
        1e-10,
    )
    assert [*model.anova(1).sum_sq, model.anova(1).sum_sq_resid] == close(
        [162.106578947, 0.133421052632, 9.86], 1e-10
    )
    for cov_type, errors in [
        ("HC0", [0.560336692435, 0.326297532936, 0.911946216738]),
        ("HC1", [0.792435749937, 0.461454396447, 1.28968670787]),
        ("HC2", [1.04282792123, 0.488902051341, 1.43549280405]),
        ("HC3", [2.1760043898, 0.763807098593, 2.35743072361]),
        ("cluster", [0.458693894541, 0.103115469257, 1.78282669439]),
        ("HAC", [0.403404445522, 0.193341976818, 1.05015595032]),
    ]:
        more = {"cluster": {"groups": CLUSTERS}, "HAC": {"max_lags": 2}}.get(cov_type, {})
        assert fit("y ~ x + g", T, W, cov_type=cov_type, **more).summary().std_errors == close(
            errors, 1e-10
        )


def assert_equals_refits(model, oracle, X, y, w, rows, **options):
    d, sigma2 = model.diagnose(X, y, w), oracle.variance()
    for i in rows:
        k, weight = d.rows.index(i), oracle.w[i]
        others = Exact(
            X, y, oracle.w[:i] + [0] + oracle.w[i + 1 :], dropped=model.dropped_, **options
        )
        h = weight * oracle.leverage(X[i])
        assert d.leverage[k] == pytest.approx(float(h), abs=1e-9)
        if (
            h < 0.999 and others.variance() > sigma2 / 1000
        ):  # beyond that, 1 - h magnifies the rounding
            miss = Fraction(y[i]) - others.predict(X[i])
            t = miss / sqrt(others.variance() * (1 / weight + others.leverage(X[i])))
            moved = [(others.predict(row) - oracle.predict(row)) ** 2 for row in X]
            cook = inner(oracle.w, moved) / len(oracle.theta) / sigma2
            assert [d.studentized[k], d.cooks_distance[k]] == pytest.approx(
                [float(t), float(cook)], rel=1e-6, abs=1e-8
            )


@given(tables(max_features=3, rows=[14, 70]), st.booleans(), st.booleans())
def test_studentized_residuals_and_cooks_distance_equal_a_refit(table, weighted, intercept):
    w = weights_for(len(table[1]), 0) if weighted else None
    model, oracle = fit_and_oracle(*table, w, fit_intercept=intercept)
    assume(oracle.variance() and max(map(abs, table[1])) < 1e300)
    assert_equals_refits(model, oracle, *table, w, [0, 5], fit_intercept=intercept)


def test_the_second_pass_is_accurate_on_nists_hardest():
    need_data()
    case = nist("Filip")
    model, oracle = fit_and_oracle(case.X, case.y, **case.options)
    assert_equals_refits(model, oracle, case.X, case.y, None, [0, 40], **case.options)
    pulls = [
        [
            inner(row, oracle.terms(x)) * (Fraction(y) - oracle.predict(x))
            for x, y in zip(case.X, case.y)
        ]
        for row in oracle.inverse
    ]
    found = quiet_fit(case.X, case.y, cov_type="HC0", **case.options).summary().std_errors
    assert found == close([float(sqrt(inner(each, each))) for each in pulls], 1e-10)


def test_known_robust_errors():
    assert fit("y ~ x", T, [1] * 5 + [0], cov_type="HC1").summary().std_errors[1] == close(
        0.197484, 1e-5
    )
    s = fit("y ~ x + last", dict(T, last=[0] * 5 + [1]), cov_type="HC3").summary()
    assert s.std_errors[1:] == close([0.329192, math.nan], 1e-5) and "leverage 1" in str(s)
    model = fit("y ~ . - g - h", dict(T, c=CLUSTERS), groups="c", cov_type="cluster")
    for each in (
        model,
        LinearRegression.from_json(model.to_json()),
        pickle.loads(pickle.dumps(model)),
    ):
        s = each.summary()
        assert [s.std_errors[1], s.p_values[1], s.f_p_value] == close(
            [0.121611, 0.002558, 0.002558], 2e-4
        )
        assert each.predict_interval({"x": [0]}, kind="confidence")[0] == close(
            s.conf_int[0], 1e-12
        )
    assert "clustered in 3 groups" in str(s) and json.loads(model.to_json())["options"]["cov_type"]


@pytest.mark.parametrize("cov_type", ["HC1", "HC3", "HAC"])
def test_robust_f_is_the_same_wherever_the_constant_is(cov_type):
    plain, hidden = (fit(f, T, W, cov_type=cov_type).summary() for f in ("y~x+g", "y~0+x+g"))
    assert plain.f_statistic > 0
    assert (hidden.f_statistic, hidden.f_p_value) == close(
        (plain.f_statistic, plain.f_p_value), 1e-11
    )


def test_what_cannot_honour_cov_type_refuses():
    robust = fit("y ~ x", cov_type="HC3")
    for action in [
        lambda: robust.partial_fit(T),
        lambda: robust.merge(robust),
        lambda: fit("y ~ x + g").compare(robust),
        lambda: robust.inverse_predict(8),
        lambda: fit("y ~ x", cov_type="cluster"),
        lambda: fit("y ~ x", groups=CLUSTERS),
        lambda: fit("y ~ x", cov_type="HC3", ridge=1),
        lambda: fit("y ~ x", cov_type="hc9"),
    ]:
        with pytest.raises(OptionError, match="cov_type"):
            action()


@pytest.mark.parametrize(
    "X, w",
    [
        (dict(T, y=[2, 3, 7, 8, 9, 15.01]), None),
        (dict(T, x=T["x"][::-1]), None),
        (T, W),
        ({"x": [1, 2], "y": [2, 3]}, None),
    ],
)
def test_diagnose_refuses_rows_that_were_not_fitted(X, w):
    with pytest.raises(InputError, match="not the 6 that the model was fitted to"):
        fit("y ~ x").diagnose(X, None, w)


def notes(n, seed, make):
    rng = random.Random(seed)
    X = [[rng.uniform(1, 10), rng.gauss(0, 1)] for _ in range(n)]
    y = [make(k, a, rng.gauss(0, 1)) + b for k, (a, b) in enumerate(X)]
    return quiet_fit(X, y).diagnose(X, y).notes


@pytest.mark.parametrize("n", [10, 40, 300])
def test_well_behaved_data_gets_no_finding_95_times_in_100(n):
    assert sum(not notes(n, seed, lambda k, x, e: x + e) for seed in range(200)) >= 190


@pytest.mark.parametrize(
    "make, finding",
    [
        (lambda k, x, e: x + e + 60 * (k == 7), "One row moves the answer: row 7"),
        (
            lambda k, x, e: 999 if k in (8, 9, 21) else x + e,
            "A few rows move the answer: rows 8, 9, 21",
        ),
        (lambda k, x, e: x + x * e, 'spread.*cov_type="HC3"'),
        (lambda k, x, e: x + e + 2 * math.sin(k / 9), 'follows the one before.*cov_type="HAC"'),
        (lambda k, x, e: x * x / 4 + e, r"curve in x0.*I\(x0\^2\)"),
    ],
)
def test_each_problem_gets_its_sentence(make, finding):
    [note] = notes(150, 1, make)
    assert re.search(finding, note)
