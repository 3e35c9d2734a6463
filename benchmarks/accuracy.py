"""`python -m benchmarks.accuracy` prints the correct digits on NIST's reference problems."""

import warnings

import numpy as np
import statsmodels.api as sm
from sklearn import linear_model

from linreg_pure import LinearRegression
from tests.reference_data import NIST, digits, nist


def row(name):
    case = nist(name)
    intercept, degree = case.options["fit_intercept"], case.options["degree"]
    ours = LinearRegression(**case.options).fit(case.X, case.y).summary()
    powers = np.array([[x**k for x in row for k in range(1, degree + 1)] for row in case.X])
    sk = linear_model.LinearRegression(fit_intercept=intercept).fit(powers, case.y)
    ols = sm.OLS(case.y, sm.add_constant(powers) if intercept else powers).fit()
    scores = [
        digits(ours.estimates, case.estimates),
        digits([sk.intercept_] * intercept + list(sk.coef_), case.estimates),
        digits(ols.params, case.estimates),
        digits(ours.std_errors, case.std_errors),
        digits(ols.bse, case.std_errors),
        digits([ours.residual_sd], [case.residual_sd]),
        digits([ours.r_squared], [case.r_squared]),
    ]
    return [name] + [f"{score:.1f}" for score in scores]


warnings.simplefilter("ignore")  # the peers warn of the conditioning
HEAD = ["set", "coefficients", "scikit-learn's", "statsmodels'", "std errors", "statsmodels'"]
HEAD += ["residual sd", "R²"]
for cells in [HEAD, ["---"] * len(HEAD), *map(row, NIST)]:
    print(f"| {' | '.join(cells)} |")
