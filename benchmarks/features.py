"""The other features and kinds of table, beside a peer or beside a plain fit of our own."""

import pickle
import subprocess
import sys
from functools import partial

from linreg_pure import LinearRegression, explain, plot, read_csv, textbook, train_test_split

from .data import KINDS, table, write_csv
from .targets import (
    SKLEARN,
    categories,
    fit,
    folds,
    influence,
    intervals,
    line,
    reading,
    robust,
    scikit_learn,
)
from .timing import ROOT, Race, process, unchecked


def plain_fit(X, y):
    return lambda: LinearRegression().fit(X, y)


def against_textbook(n, p, run):
    X, y = table(n, p, seed=run.seed)
    return Race(lambda: line(plain_fit(X, y)()), lambda: textbook.normal_equation(X, y))


def from_arrays(n, run):
    import numpy as np

    theirs, (X, y) = scikit_learn(), map(np.array, table(n, 10, seed=run.seed))
    return Race(plain_fit(X, y), lambda: theirs.fit(X, y), line)


def from_dicts(n, by_row, run):
    import pandas as pd

    rows, y = table(n, 10, seed=run.seed)
    X = [dict(zip("abcdefghij", row)) for row in rows]
    X, theirs = X if by_row else {key: [row[key] for row in X] for key in X[0]}, scikit_learn()
    return Race(plain_fit(X, y), lambda: theirs.fit(pd.DataFrame(X), y), line)


def weighted(n, run):
    theirs, (X, y) = scikit_learn(), table(n, 10, seed=run.seed)
    w = [1 + k % 7 / 3 for k in range(n)]
    return Race(lambda: LinearRegression().fit(X, y, w), lambda: theirs.fit(X, y, w), line)


def cubic(n, run):
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler

    X, y = table(n, 1, seed=run.seed)
    theirs = make_pipeline(StandardScaler(), PolynomialFeatures(3), scikit_learn())
    ours = LinearRegression(degree=3)
    return Race(lambda: ours.fit(X, y), lambda: theirs.fit(X, y), lambda m: m.predict(X[:9]))


def summarising(n, run):
    import statsmodels.api as sm

    X, y = table(n, 5, seed=run.seed)
    design = [[1.0, *row] for row in X]

    def ours():
        summary = plain_fit(X, y)().summary()
        return str(summary), summary.std_errors

    def theirs():
        result = sm.OLS(y, design).fit()
        return str(result.summary()), result.bse

    return Race(ours, theirs, lambda pair: pair[1])


def one_row(run):
    from sklearn.linear_model import SGDRegressor

    X, y = table(1, 3, seed=run.seed)
    ours, theirs = LinearRegression(), SGDRegressor(eta0=1e-9)
    return Race(lambda: ours.partial_fit(X, y), lambda: theirs.partial_fit(X, y), unchecked)


def saving(p, run):
    X, y = table(1000, p, seed=run.seed)
    theirs, ours = scikit_learn().fit(X, y), plain_fit(X, y)()
    return Race(
        lambda: LinearRegression.from_json(ours.to_json()),
        lambda: pickle.loads(pickle.dumps(theirs)),
        line,
    )


def splitting(n, run):
    from sklearn import model_selection

    X, y = table(n, 3, seed=run.seed)
    splits = train_test_split, model_selection.train_test_split
    return Race(*(partial(split, X, y, random_state=0) for split in splits))


def predict_command(n, run):
    import pandas  # noqa: F401

    data, saved, pickled, out = (
        run.folder / name for name in ("t.csv", "m.json", "m.pkl", "o.csv")
    )
    write_csv(data, n, 10, run.seed)
    X, y = read_csv(data, "y")
    saved.write_text(plain_fit(X, y)().to_json())
    pickled.write_bytes(pickle.dumps(scikit_learn().fit(list(zip(*X.values())), y)))
    job = f"""import pandas, pickle; {SKLEARN}
t = pandas.read_csv({str(data)!r})
t["prediction"] = pickle.load(open({str(pickled)!r}, "rb")).predict(t.values[:, :10])
t.to_csv({str(out)!r}, index=False)"""
    ours = process("-m", "linreg_pure", "predict", saved, data, "-o", f"{out}2")
    return Race(
        lambda: ours() or f"{out}2",
        lambda: process("-c", job)() or out,
        lambda path: read_csv(path, "prediction")[1],
    )


def start_up(run):
    job = "from linreg_pure import LinearRegression as L; L().fit([1, 2, 3], [3, 5, 8])"
    return Race(process("-c", job), process("-c", "pass"))


def variant(make, run, n=100_000, p=10):
    X, y = table(n, p, seed=run.seed)
    return Race(make(X, y), plain_fit(X, y), unchecked)


def with_weights(X, y):
    return partial(LinearRegression().fit, X, y, [1 + k % 7 / 3 for k in range(len(y))])


def exactly(X, y):
    return partial(LinearRegression(exact=True).fit, X, y)


def dummy_trap(X, y):
    trapped = [row[:25] + [int(i % 25 == k) for k in range(25)] for i, row in enumerate(X)]
    return plain_fit(trapped, y)


def plotting(X, y):
    model = plain_fit(X, y)()
    return lambda: plot.fit(model, X, y).to_svg()


def widening(run):
    large, small = (table(10_000, p, seed=run.seed) for p in (50, 5))
    return Race(plain_fit(*large), plain_fit(*small), unchecked)


def tenfold(job, n, run):
    large, small = (job(*table(rows, 3, seed=run.seed)) for rows in (10 * n, n))
    return Race(large, small, unchecked)


def tenfold_command(words, run):
    def command(n):
        write_csv(run.folder / f"{n}.csv", n, 3, run.seed)
        options = words.replace("FOLDER", str(run.folder)).split()
        line = [sys.executable, "-m", "linreg_pure", options[0], run.folder / f"{n}.csv"]
        return partial(
            subprocess.run, line + options[1:], cwd=ROOT, check=True, capture_output=True
        )

    return Race(command(100_000), command(10_000), unchecked)


def small_and_large(work, peer, race, *more):
    return [(work.format(f"{n:,}"), peer, partial(race, n, *more)) for n in (200, 100_000)]


SK, PANDAS = "scikit-learn", "pandas + scikit-learn"
TABLES = [(f"fit 100,000 x 10, {k}", SK, partial(fit, 100_000, 10, kind=k)) for k in KINDS[1:]]
TABLES += [(f"fit 10,000 x {p}", SK, partial(fit, 10_000, p)) for p in (1, 5, 10, 20, 50, 100)]
FEATURES = [
    *small_and_large("fit {} x 10", "textbook", against_textbook, 10),
    *small_and_large("fit {} x 10 from numpy arrays", SK, from_arrays),
    *small_and_large("fit {} x 10 from a dict of columns", PANDAS, from_dicts, False),
    *small_and_large("fit {} x 10 from a list of dicts", PANDAS, from_dicts, True),
    *small_and_large("fit {} x 10 with weights", SK, weighted),
    *small_and_large("fit a cubic to {}", SK, cubic),
    *small_and_large("fit and print the summary, {} x 5", "statsmodels", summarising),
    ("intervals, 200 x 5", "statsmodels", partial(intervals, 200)),
    ("10-fold cross-validation, 200 x 5", SK, partial(folds, 200)),
    ("fit with HC3, 200 x 5", "statsmodels", partial(robust, 200)),
    ("diagnose, 200 x 5", "statsmodels", partial(influence, 200)),
    *small_and_large("split {} x 3", SK, splitting),
    ("read_csv, 200 x 10", "pandas", partial(reading, 200)),
    *small_and_large("predict command, {} x 10", PANDAS, predict_command),
    *(
        (
            f"formula, 100,000 rows, {f}, {k} levels",
            "statsmodels",
            partial(categories, "y ~ " + f, k),
        )
        for f, k in [("a * g + b + h", 50), ("a + g * h", 50), ("a + b + c + g + h", 200)]
    ),
    ("partial_fit one row of 3", "SGDRegressor", one_row),
    *((f"save and load, {p} columns", "pickled scikit-learn", partial(saving, p)) for p in (3, 50)),
]
COSTS = [
    ("start, import and a small fit", "starting Python", start_up),
    ("exact=True, 100,000 x 10", "a plain fit", partial(variant, exactly)),
    ("weights, 100,000 x 10", "a plain fit", partial(variant, with_weights)),
    ("dummy trap, 2,000 x 50", "a plain fit", partial(variant, dummy_trap, n=2000, p=50)),
    ("plot 200 points", "a plain fit", partial(variant, plotting, n=200, p=1)),
    ("plot 1,000,000 points", "a plain fit", partial(variant, plotting, n=10**6, p=1)),
    ("fit 10,000 x 50", "a tenth of the columns", widening),
]
TENTH = "a tenth of the rows"
GROWTH = [
    (f"{work}, {10 * n:,} x 3", TENTH, 12, partial(tenfold, job, n))
    for work, n, job in [
        ("fit", 100_000, plain_fit),
        ("explain", 10_000, lambda X, y: partial(explain, X, y)),
        ("diagnose", 10_000, lambda X, y: partial(plain_fit(X, y)().diagnose, X, y)),
        ("HC3", 10_000, lambda X, y: partial(LinearRegression(cov_type="HC3").fit, X, y)),
    ]
] + [
    (f"`{words}`, 100,000 x 3", TENTH, 12, partial(tenfold_command, words))
    for words in [
        "explain --target y",
        "fit --formula y~x0*x1+x2",
        "fit --target y --cv 10",
        "fit --target y --report FOLDER/report.html",
    ]
]
