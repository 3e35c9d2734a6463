"""Answers from R 4.5.3, with car 3.1.5, emmeans 2.0.4 and sandwich, on `designs.unbalanced`.

V is `vcov`, `vcovHC` or `vcovCL`, and each of these is given it:

    anova2, anova3    the F of `Anova`; for type 3, under `contr.sum`
    means, errors     `emmeans(model, "a")`
    pairs, tukey...   its `pairs`: their errors, Tukey's p and lower ends, and Holm's p
    test, compare     the F of `linearHypothesis`
    cov, gvif         the second row of V, and `vif`
"""

import json
import re
from pathlib import Path

import pytest
from designs import unbalanced
from support import close

from linreg_pure import LinearRegression

CASES = json.loads(Path(__file__).with_name("in_r.json").read_text())
# R printed 11 digits. Its studentized range is good to about 1e-8, and its quantile to 1e-4.
DIGITS = 1e-8


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['formula']} {case['cov_type']}")
def test_it_agrees_with_r(case):
    table = unbalanced(case["seed"])
    weights = "w" if case["weighted"] else None
    groups = "id" if case["cov_type"] == "cluster" else None
    formula = case["formula"]
    model = LinearRegression(formula=formula, cov_type=case["cov_type"]).fit(
        table, None, weights, groups
    )
    summary = model.summary()
    has_intercept = summary.names[0] == "intercept"

    first = 0 if has_intercept else 1  # with none, car's test of a depends on the baseline of c
    assert model.anova(2).f_values[first:] == close(case["anova2"][first:], DIGITS)
    assert model.anova(3).f_values == close(case["anova3"], DIGITS)
    assert summary.cov[1] == pytest.approx(case["cov"], rel=DIGITS, abs=1e-12)

    means = model.means("a")
    pairs = means.pairs()
    assert (means.estimates, means.std_errors) == (
        close(case["means"], DIGITS),
        close(case["errors"], DIGITS),
    )
    assert pairs.std_errors == close(case["pairs"], DIGITS)
    assert pairs.p_values == pytest.approx(case["tukey"], abs=1e-7)
    assert [low for low, _ in pairs.conf_int] == pytest.approx(case["lows"], abs=1e-4)
    assert means.pairs("holm").p_values == close(case["holm"], 1e-7)

    _, second, third, *_, last = [*summary.names[:3], summary.names[-1]]
    assert model.test(f"2*{second} - {last} = 1", third)[0] == close(case["test"][0], DIGITS)
    if has_intercept:
        offset = "".join(re.findall(r" \+ offset.*", formula))
        smaller = LinearRegression(formula=formula.split("~")[0] + "~ a" + offset)
        assert model.compare(smaller.fit(table, None, weights))[0] == close(
            case["compare"][0], DIGITS
        )
    if has_intercept and not case["cov_type"]:
        vifs = dict(zip(summary.names[1:], summary.vif))
        single = {re.sub(r"\[.*?\]", "", name): vif for name, vif in vifs.items()}
        found = [{**single, **summary.gvif}[name] for name in model.anova().names]
        assert found == close(case["gvif"], DIGITS)
