"""The races that have a target: the ratio that must be reached, and the one aimed for."""

from functools import partial

from linreg_pure import (
    LinearRegression,
    Matrix,
    RunningRegression,
    cross_validate,
    r2_score,
    read_csv,
)

from .data import table, with_categories, write_csv
from .timing import Race, peak_megabytes, process

SKLEARN = "from sklearn.linear_model import LinearRegression"


def line(model):
    return [model.intercept_, model.coef_]


def scikit_learn():
    from sklearn.linear_model import LinearRegression

    return LinearRegression()


def fit(n, p, run, kind="floats"):
    theirs, (X, y) = scikit_learn(), table(n, p, kind, run.seed)
    return Race(lambda: LinearRegression().fit(X, y), lambda: theirs.fit(X, y), line)


def with_formula(frame, formula, printed):
    import statsmodels.formula.api as smf

    def ours():
        model = LinearRegression(formula=formula).fit(frame)
        return model, printed and str(model.summary())

    def theirs():
        result = smf.ols(formula, frame).fit()
        return result, printed and str(result.summary())

    return Race(ours, theirs, lambda pair: pair[0].predict(frame[:200]))


def categories(formula, levels, run):
    import pandas as pd

    return with_formula(pd.DataFrame(with_categories(100_000, levels, run.seed)), formula, False)


def folds(n, run):
    from sklearn.model_selection import cross_val_score

    X, y = table(n, 5, seed=run.seed)
    return Race(
        lambda: cross_validate(LinearRegression(), X, y, folds=10).r_squared,
        lambda: cross_val_score(scikit_learn(), X, y, cv=10),
    )


def robust(n, run):
    import statsmodels.api as sm

    X, y = table(n, 5, seed=run.seed)
    design, ours = [[1.0, *row] for row in X], LinearRegression(cov_type="HC3")
    return Race(
        lambda: ours.fit(X, y).summary().std_errors,
        lambda: sm.OLS(y, design).fit(cov_type="HC3").bse,
    )


def influence(n, run):
    import statsmodels.api as sm

    X, y = table(n, 5, seed=run.seed)
    ours, theirs = LinearRegression().fit(X, y), sm.OLS(y, [[1.0, *row] for row in X]).fit()
    return Race(
        lambda: ours.diagnose(X, y).studentized,
        lambda: theirs.get_influence().summary_frame().student_resid,
    )


def running(p, run):
    import numpy as np
    from padasip.filters import FilterRLS

    X, y = table(2000, p, seed=run.seed)
    rows, arrays = [row[0] for row in X] if p == 1 else X, [np.array([*row, 1.0]) for row in X]

    def ours():
        model = RunningRegression(forget=0.99)
        for k, x in enumerate(rows):
            model.add(x, y[k])
            slopes = k > p and model.coef_
        return slopes

    def theirs():
        model = FilterRLS(p + 1, mu=0.99, w="zeros")
        for k, x in enumerate(arrays):
            model.adapt(y[k], x)
            slopes = k > p and model.w
        return slopes[:p]

    return Race(ours, theirs)


def whole_process(run):
    scikit_learn()
    X, y = table(237, 1, seed=run.seed)
    job = f"; print([float(b) for b in LinearRegression().fit({X}, {y}).coef_])"
    ours = "from linreg_pure import LinearRegression"
    return Race(process("-c", ours + job), process("-c", SKLEARN + job))


def fit_matrixa(run):
    import matrixa

    X, y = table(10_000, 10, seed=run.seed)

    def theirs():
        design = matrixa.Matrix([[1.0, *row] for row in X])
        transposed = design.transpose()
        xty = transposed @ matrixa.Matrix([[v] for v in y])
        return ((transposed @ design).inverse() @ xty).flatten()

    return Race(lambda: line(LinearRegression().fit(X, y)), theirs)


def fit_flat(run):
    from statistics import linear_regression  # new in Python 3.10

    X, y = table(100_000, 1, seed=run.seed)
    x = [row[0] for row in X]
    return Race(lambda: line(LinearRegression().fit(x, y)), lambda: linear_regression(x, y)[::-1])


def descent(run):
    import numpy as np

    X, y = table(100_000, 10, seed=run.seed)
    ours = LinearRegression("gradient_descent", learning_rate=0.1, max_iter=1000, tol=None)

    def theirs():
        A, b = np.array(X), np.array(y)
        sds = A.std(axis=0)
        Z = np.column_stack([np.ones(len(b)), (A - A.mean(axis=0)) / sds])
        theta, costs = np.zeros(11), []
        for _ in range(1000):
            errors = Z @ theta - b
            costs.append(errors @ errors / (2 * len(b)))
            theta -= 0.1 * (Z.T @ errors) / len(b)
        return theta[1:] / sds

    return Race(lambda: ours.fit(X, y).coef_, theirs)


def predict(n, run):
    theirs, (X, y) = scikit_learn(), table(100_000, 10, seed=run.seed)
    ours, rows = LinearRegression().fit(X, y), X[:n]
    theirs.fit(X, y)
    return Race(lambda: ours.predict(rows), lambda: theirs.predict(rows))


def r_squared(run):
    from sklearn import metrics

    X, y = table(100_000, 1, seed=run.seed)
    h = LinearRegression().fit(X, y).predict(X)
    return Race(lambda: r2_score(y, h), lambda: metrics.r2_score(y, h))


def multiply(run):
    import matrixa

    rows = table(100, 100, seed=run.seed)[0]
    a, b = Matrix(rows), matrixa.Matrix(rows)
    return Race(lambda: a @ a, lambda: b @ b, lambda m: getattr(m, "flatten", lambda: m)())


def invert(run):
    import larzmatrix

    rows = table(100, 100, seed=run.seed)[0]
    a, b = Matrix(rows), larzmatrix.Matrix(rows)
    return Race(a.inverse, b.inverse, lambda m: getattr(m, "rows", m))


def intervals(n, run):
    import statsmodels.api as sm

    X, y = table(n, 5, seed=run.seed)
    design = [[1.0, *row] for row in X]
    ours, theirs = LinearRegression().fit(X, y), sm.OLS(y, design).fit()
    return Race(
        lambda: ours.predict_interval(X), lambda: theirs.get_prediction(design).conf_int(obs=True)
    )


def reading(n, run):
    import pandas as pd

    path = run.folder / "table.csv"
    write_csv(path, n, 10, run.seed)
    return Race(lambda: read_csv(path, "y")[1], lambda: pd.read_csv(path)["y"])


def command_line(n, run):
    import pandas  # noqa: F401

    path = run.folder / "table.csv"
    write_csv(path, n, 10, run.seed)
    ours = ["-m", "linreg_pure", "fit", path, "--target", "y", "--json"]
    job = "y = X.pop('y'); print(LinearRegression().fit(X, y).coef_.tolist())"
    theirs = ["-c", f"import pandas; {SKLEARN}; X = pandas.read_csv({str(path)!r}); {job}"]
    ours_peak, their_peak = peak_megabytes(*ours), peak_megabytes(*theirs)
    run.notes.append(
        f"CSV of {n:,} x 10: at most {ours_peak:.0f} MB a process, against {their_peak:.0f}"
    )

    def read(out):
        return list(out["coefficients"].values()) if isinstance(out, dict) else out

    return Race(process(*ours), process(*theirs), read)


# The work, the peer, must, aim, and the function that sets up the race.
TARGETS = [
    (
        "formula, 100,000 rows, 50 and 4 levels",
        "statsmodels",
        5,
        12,
        partial(categories, "y ~ a + b + c + g + h", 50),
    ),
    ("10-fold cross-validation, 100,000 x 5", "scikit-learn", 5, 10, partial(folds, 100_000)),
    ("fit with HC3, 100,000 x 5", "statsmodels", 0.25, 0.5, partial(robust, 100_000)),
    ("diagnose, 2,000 x 5", "statsmodels", 50, 200, partial(influence, 2000)),
    ("add and read the slope, 1 feature", "padasip", 4, 8, partial(running, 1)),
    ("add and read the slope, 3 features", "padasip", 1.3, 2, partial(running, 3)),
    ("start, import and fit 237 x 1", "scikit-learn", 40, 80, whole_process),
    ("fit 237 x 1", "scikit-learn", 4, 8, partial(fit, 237, 1)),
    ("fit 1,000 x 5", "scikit-learn", 1.1, 2, partial(fit, 1000, 5)),
    ("fit 100,000 x 3", "scikit-learn", 1.2, 2, partial(fit, 100_000, 3)),
    ("fit 100,000 x 10", "scikit-learn", 0.7, 1, partial(fit, 100_000, 10)),
    ("fit 10,000 x 10", "matrixa", 8, 16, fit_matrixa),
    ("fit 100,000 x 1, flat x", "statistics", 1, 2, fit_flat),
    ("1,000 descent steps on 100,000 x 10", "a numpy loop", 3, 6, descent),
    ("predict one row of 10", "scikit-learn", 10, 30, partial(predict, 1)),
    ("predict 100,000 x 10", "scikit-learn", 1, 2, partial(predict, 100_000)),
    ("R-squared of 100,000", "scikit-learn", 1, 2, r_squared),
    ("multiply 100 x 100", "matrixa", 3, 5, multiply),
    ("invert 100 x 100", "larzmatrix", 2, 3, invert),
    ("intervals, 100,000 x 5", "statsmodels", 0.35, 0.6, partial(intervals, 100_000)),
    ("read_csv, 100,000 x 10", "pandas", 0.25, 0.5, partial(reading, 100_000)),
    ("command line, 100,000 x 10", "pandas + scikit-learn", 4, 8, partial(command_line, 10**5)),
    (
        "command line, 1,000,000 x 10",
        "pandas + scikit-learn",
        1.1,
        2,
        partial(command_line, 10**6),
    ),
]
