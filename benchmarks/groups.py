"""Many groups: absorbed categories, sparse rows, and one fit for each group."""

import csv
import random
from functools import partial

from linreg_pure import LinearRegression, fit_by

from .timing import Race, process, unchecked

SLOPES = ["a", "b", "c"]
ABSORBED = "y ~ a + b + c | g"


def panel(n, levels, seed):
    """Return three features and y, each of which differs by level, in rows of no order."""
    generator = random.Random(seed)
    effects = [generator.gauss(0, 1) for _ in range(levels)]
    g = [k % levels for k in range(n)]
    generator.shuffle(g)
    table = {name: [effects[k] + generator.gauss(0, 1) for k in g] for name in SLOPES}
    rows = zip(g, *table.values())
    table["y"] = [effects[k] + a - 2 * b + c / 2 + generator.gauss(0, 1) for k, a, b, c in rows]
    return {**table, "g": g}


def write_panel(path, table):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([list(table), *zip(*table.values())])
    return path


def clustered(table):
    model = LinearRegression(formula=ABSORBED, cov_type="cluster").fit(table, groups="g")
    return model.summary().std_errors


def against_dummies(run):
    import statsmodels.formula.api as smf

    table = panel(30_000, 200, run.seed)
    return Race(
        lambda: LinearRegression(formula=ABSORBED).fit(table).summary().std_errors,
        lambda: smf.ols("y ~ a + b + c + C(g)", table).fit().bse[SLOPES],
    )


def against_pyfixest(run):
    import pandas as pd
    import pyfixest

    table = panel(100_000, 10_000, run.seed)
    return Race(
        lambda: clustered(table),
        lambda: pyfixest.feols(ABSORBED, pd.DataFrame(table), vcov={"CRV1": "g"}).se(),
    )


def as_a_process(run):
    import pyfixest  # noqa: F401

    path = write_panel(run.folder / "panel.csv", panel(100_000, 10_000, run.seed))
    ours = ["-m", "linreg_pure", "fit", path, "--formula", ABSORBED, "--groups", "g", "--json"]
    fit = f"pyfixest.feols({ABSORBED!r}, pandas.read_csv({str(path)!r}), vcov={{'CRV1': 'g'}})"
    theirs = ["-c", f"import pandas, pyfixest; print({fit}.se().tolist())"]
    return Race(
        process(*ours),
        process(*theirs),
        lambda out: out["std_errors"] if isinstance(out, dict) else out,
    )


def by_group(run):
    import pandas as pd
    import statsmodels.formula.api as smf

    table = panel(30_000, 200, run.seed)
    X = {name: table[name] for name in [*SLOPES, "g"]}
    return Race(
        lambda: fit_by(LinearRegression(), X, table["y"], by="g").std_errors,
        lambda: [
            smf.ols("y ~ a + b + c", rows).fit().bse for _, rows in pd.DataFrame(table).groupby("g")
        ],
    )


def second_pass(is_diagnosis, run):
    table = panel(2400, 150, run.seed)
    table["k"] = [i % 240 for i in range(2400)]
    plain = LinearRegression(formula="y ~ a + b + C(g)")
    robust = LinearRegression(formula=plain.formula, cov_type="cluster")

    def job():
        return (
            plain.fit(table).diagnose(table)
            if is_diagnosis
            else robust.fit(table, groups="k").summary()
        )

    return Race(job, lambda: plain.fit(table).summary(), unchecked)


def intervals(run):
    table = panel(40_000, 100, run.seed)
    model = LinearRegression(formula="y ~ a + C(g)").fit(table)
    return Race(partial(model.predict_interval, table), partial(model.predict, table), unchecked)


def many_factors(run):
    generator = random.Random(run.seed)
    table = {f"f{j}": generator.choices("abc", k=1000) for j in range(40)}
    fit = partial(LinearRegression(formula="~ .").fit, table, panel(1000, 1, run.seed)["y"])
    return Race(lambda: fit().anova(), fit, unchecked)


def row_by_row(run):
    def job(levels):
        table = panel(10 * levels, levels, run.seed)
        model = LinearRegression(formula="y ~ a + C(g)")
        for row in zip(*table.values()):
            model.partial_fit([dict(zip(table, row))])
        return model.coef_

    return Race(partial(job, 120), partial(job, 30), unchecked)


def streamed(table):
    model = LinearRegression(formula=ABSORBED)
    for start in range(0, len(table["y"]), 500):
        model.partial_fit({name: cells[start : start + 500] for name, cells in table.items()})
    return model.coef_


def tenfold(job, run):
    large, small = panel(300_000, 100_000, run.seed), panel(30_000, 10_000, run.seed)
    return Race(partial(job, large), partial(job, small), unchecked)


GROUPS = [
    ("200 absorbed levels, 30,000 x 3", "statsmodels", 40, 150, against_dummies),
    ("10,000 absorbed levels, 100,000 x 3, clustered", "pyfixest", 0.2, 1, against_pyfixest),
    ("the same from a file, as a whole process", "pyfixest", 2, 4, as_a_process),
    ("200 fits by group, 30,000 x 3", "a loop of statsmodels", 8, 20, by_group),
]
MORE_LEVELS = [
    ("clustered errors, 150 levels", "the fit and summary", 3, partial(second_pass, False)),
    ("diagnose, 150 levels", "the fit and summary", 3, partial(second_pass, True)),
    ("intervals, 100 levels", "the predictions", 3, intervals),
    ("anova of 40 factors", "the fit", 3, many_factors),
    ("row by row, 120 levels", "30 levels, and a quarter of the rows", 6, row_by_row),
    ("100,000 absorbed levels, clustered", "a tenth of them", 12, partial(tenfold, clustered)),
    ("100,000 absorbed levels, streamed", "a tenth of them", 12, partial(tenfold, streamed)),
]
