"""Every table without gaps that ships with scikit-learn or statsmodels."""

from functools import partial

from linreg_pure import LinearRegression

from .targets import scikit_learn, with_formula
from .timing import Race

STATSMODELS = """anes96 cancer ccard committee copper cpunish engel fair longley modechoice randhie
    scotland spector stackloss star98 statecrime strikes""".split()
# These have no numeric target of their own, so the first column that could be one stands in.
FIRST_COLUMN = """china_smoking danish_data elnino grunfeld heart interest_inflation macrodata nile
    sunspots breast_cancer digits iris linnerud wine""".split()
NOT_TARGETS = ("year", "quarter", "pixel_0_0")


def load(name):
    """Return X as a list of rows, and y."""
    import statsmodels.api as sm
    from sklearn import datasets

    if name == "diabetes":
        X, y = datasets.load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    elif name in STATSMODELS:
        data = getattr(sm.datasets, name).load_pandas()
        X, y = data.exog, data.endog.to_numpy().reshape(len(data.exog), -1)[:, 0]
    else:
        if hasattr(sm.datasets, name):
            X = getattr(sm.datasets, name).load_pandas().data.select_dtypes("number")
        else:
            X = getattr(datasets, f"load_{name}")(as_frame=True).data
        y = X.pop(next(c for c in X if c.lower() not in NOT_TARGETS))
    return X.to_numpy(float).reshape(len(y), -1).tolist(), y.tolist()


def fit(name, run):
    theirs, (X, y) = scikit_learn(), load(name)
    theirs.set_params(tol=1e-14)  # or it discards directions that matter, and the answers differ
    return Race(
        lambda: LinearRegression().fit(X, y), lambda: theirs.fit(X, y), lambda m: m.predict(X)
    )


FITS = [
    (f"fit {name}", "scikit-learn", partial(fit, name))
    for name in [*STATSMODELS, "diabetes", *FIRST_COLUMN]
]


FORMULAS = {
    "anes96": "selfLR ~ C(PID) + age + C(educ) + income",
    "cancer": "cancer ~ population",
    "ccard": "AVGEXP ~ AGE + INCOME + I(INCOME ** 2) + C(OWNRENT)",
    "copper": "WORLDCONSUMPTION ~ COPPERPRICE + INCOMEINDEX + ALUMPRICE + TIME",
    "cpunish": "EXECUTIONS ~ INCOME + PERPOVERTY + C(SOUTH)",
    "engel": "foodexp ~ income + I(income ** 2)",
    "fair": "affairs ~ C(occupation) + C(religious) + age * yrs_married",
    "grunfeld": "invest ~ value + capital + firm",
    "longley": "TOTEMP ~ GNPDEFL + GNP + UNEMP + ARMED + POP + YEAR",
    "macrodata": "realcons ~ realdpi + C(quarter) + unemp",
    "modechoice": "invt ~ C(mode) * invc + hinc",
    "randhie": "mdvis ~ lncoins + C(idp) + lpi + disea",
    "stackloss": "STACKLOSS ~ AIRFLOW * WATERTEMP + ACIDCONC",
    "statecrime": "murder ~ urban + poverty + hs_grad + single",
}


def summarised(name, run):
    import statsmodels.api as sm

    return with_formula(getattr(sm.datasets, name).load_pandas().data, FORMULAS[name], True)


SUMMARIES = [(f"formula and summary, {n}", "statsmodels", partial(summarised, n)) for n in FORMULAS]
