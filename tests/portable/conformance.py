"""The checks that every runtime must pass: `conformance.py CASES.json`. It needs no pytest.

It asserts what can be known here, and prints as JSON what test_runtimes.py compares between
runtimes. Floats travel as a mantissa and an exponent, since MicroPython may misread their text.
"""

import json
import math
import sys

import linreg

import linreg_pure
from linreg_pure import LinearRegression, Matrix, mae, mse, r2_score, rmse, textbook
from linreg_pure.runtime import EPSILON, FULL_PYTHON

HEAD = [3443, 3993, 3640, 4208, 3832, 3876, 3497, 3466, 3095, 4424]
BRAIN = [1340, 1380, 1355, 1522, 1208, 1405, 1358, 1292, 1340, 1400]
LINE = [995.0803164624618, 0.09737943201620806]


def bits(value):
    mantissa, exponent = math.frexp(value)
    return [hex(int(math.ldexp(mantissa, 53))), exponent - 53]


def number(cell):
    return math.ldexp(int(cell[0], 16), cell[1]) if isinstance(cell, list) else cell


def near(found, expected, epsilons=1000):
    assert len(found) == len(expected)
    for a, b in zip(found, expected):
        assert abs(a - b) <= epsilons * EPSILON * abs(b), (found, expected)


def raises(error, words, action):
    try:
        action()
    except error as caught:
        assert words in str(caught), caught
    else:
        raise AssertionError("no error about " + words)


def line(model):
    return [model.intercept_] + model.coef_


def check_the_textbook():
    a = Matrix([[0, 2], [4, 1]])
    assert a.solve([4, 6]) == [1, 2] and a @ a.inverse() == Matrix.identity(2)
    assert (a.determinant(), a.rank(), str(2 * a.T - a)) == (-8, 2, "[ 0  6 ]\n[ 0  1 ]")
    raises(TypeError, "both sides", lambda: a + 1)
    assert a[:, 1] == [2, 1] and a[-1:, :] == Matrix([[4, 1]])
    singular = Matrix([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]])
    raises(linreg_pure.SingularMatrixError, "rank 2", singular.inverse)
    near(textbook.closed_form(HEAD, BRAIN), LINE)
    near(textbook.normal_equation(HEAD, BRAIN), LINE, 10_000)  # its condition number is 1e9
    Z, _, sds = textbook.standardize(HEAD)
    near(textbook.gradient_descent(Z, BRAIN, 1, 1)[0], [1360, LINE[1] * sds[0]])


def check_the_one_file():
    near(linreg.fit(HEAD, BRAIN), LINE)
    near(linreg.closed_form(HEAD, BRAIN), LINE)
    near(linreg.fit([1_750_000_000 + k for k in (0, 1, 5)], [1, 4, 16])[1:], [3])
    assert linreg.inverse([[0, 2], [4, 1]]) == [[-0.125, 0.25], [0.5, 0]]
    assert linreg.gradient_descent([-1, 1], [2, 6], 0.5, 2) == ([3, 1.5], [10, 2.5])
    h = linreg.predict([0, 0, 2, 2], [1, 1])
    assert (linreg.rmse([0, 0, 4, 4], h), linreg.r2_score([0, 0, 4, 4], h)) == (1, 0.75)
    dependent = [[x / 7, y / 3, x / 7 + y / 3] for x, y in zip(HEAD, BRAIN)]
    raises(ValueError, "dependent", lambda: linreg.fit(dependent, list(range(10))))
    raises(ValueError, "equal", lambda: linreg.fit(HEAD, BRAIN[1:]))


def check_the_solvers():
    for solver in ("closed_form", "normal_equation", "gradient_descent"):
        for times in (1, 300):
            near(line(LinearRegression(solver).fit(HEAD * times, BRAIN * times)), LINE)
    X = [[x, x + (k * k) % 7 * 40, k % 2 == 0] for k, x in enumerate(HEAD)]
    descent = LinearRegression("gradient_descent").fit(X, BRAIN)  # with the default tol
    near(descent.predict(X), LinearRegression().fit(X, BRAIN).predict(X))
    diverging = LinearRegression("gradient_descent", learning_rate=3)
    raises(linreg_pure.ConvergenceError, "diverged", lambda: diverging.fit(HEAD, BRAIN))


def check_timestamps():
    times = [1_750_000_001 + 3 * k for k in range(80)]
    y = [10 + 6 * k for k in range(80)]
    for options in ({}, {"degree": 2}, {"solver": "gradient_descent"}):
        model = LinearRegression(**options).fit(times, y)
        near(model.predict([1_750_000_002, 1_750_000_300]), [12, 608])


def check_streaming():
    a, b = LinearRegression(), LinearRegression()
    for k, x in enumerate(HEAD):
        (a if k % 3 else b).partial_fit([{"x": x}], [BRAIN[k]])
    assert line(a.merge(b)) == line(LinearRegression().fit(HEAD, BRAIN))


def check_columns_are_never_mixed_up():
    X = {"temp": [1, 0, 1, 2, 5], "hum": [0, 1, 1, 1, 3], "press": [4, 1, 7, 2, 2]}
    fitted = LinearRegression().fit(X, [401, 110, 711, 212, 235])
    model = LinearRegression.from_json(fitted.to_json())
    assert model.predict([{"hum": 0, "press": 4, "temp": 1}]) == [401]
    if FULL_PYTHON:
        assert model.predict([[1, 0, 4]]) == [401]
    else:  # its dicts keep no order
        raises(linreg_pure.InputError, "by name", lambda: model.predict([[1, 0, 4]]))
        raises(linreg_pure.InputError, "by name", lambda: model.partial_fit([[1, 0, 4]], [1]))
        assert "explain" not in linreg_pure.__all__


def check_formulas():
    X = {"x": [1, 2, 3, 4, 5, 6], "y": [2, 3, 7, 8, 9, 15], "g": list("ababab")}
    model = LinearRegression.from_json(LinearRegression(formula="y ~ x * g").fit(X).to_json())
    near(line(model), [0.75, 1.75, -49 / 12, 1.25])
    near(model.predict([{"x": 2, "g": "b"}]), [8 / 3])
    assert "Baseline: g = a" in str(model.summary()) and model.partial_fit(X).n_samples_ == 12
    logs = LinearRegression(formula="log(y) ~ log(x) + C(g, ref='b')").fit(X, None, "1/x^2")
    low, high = logs.predict_interval({"x": [3], "g": ["a"]})[0]
    assert low < math.log(7) < high and logs.score(X) > 0.9
    raises(linreg_pure.InputError, "never saw", lambda: model.predict({"x": [1], "g": ["z"]}))
    raises(  # a board's stack may run out before the limit is reached, and says so alike
        linreg_pure.OptionError, "nesting", lambda: LinearRegression(formula="y~" + "(" * 99).fit(X)
    )


def check_the_metrics():
    y, h = [0, 0, 4, 4], [1.0, 1.0, 3.0, 3.0]
    assert [metric(y, h) for metric in (mse, rmse, mae, r2_score)] == [1, 1, 1, 0.75]
    assert math.isnan(r2_score([0.1] * 3, [1, 2, 3]))


def check_inference():
    model = LinearRegression().fit(HEAD, BRAIN, [1, 2, 0, 0.5, 3, 1, 0, 2, 1, 4])
    s = model.summary()
    found = s.p_values + [s.aic, s.conf_int[1][1], s.f_p_value]
    in_r = [0.01348563875406, 0.2325484797933, 98.54275316762, 0.2692949701788, 0.2325484797933]
    near(found, in_r, 10_000)  # R's figures are to 13 digits
    low, high = model.predict_interval([0], kind="confidence")[0]
    near([low, high], s.conf_int[0])
    near(model.anova().f_values, [s.f_statistic])
    near(
        model.inverse_predict(1300, sample_weight=1)[:1], [(1300 - s.estimates[0]) / s.estimates[1]]
    )
    assert "8 rows, R-squared 0.22708" in str(s)


def check_bad_input():
    fit = LinearRegression().fit
    for cell in (None, "3", float("nan"), float("inf"), [3]):
        raises(linreg_pure.InputError, "row 2", lambda cell=cell: fit([1, 2, cell], [1, 2, 3]))
    raises(linreg_pure.InputError, "row 1", lambda: fit([[1, 2], [3], [4, 5]], [1, 2, 3]))
    raises(linreg_pure.InputError, "row 1", lambda: fit([1, 2], [1, 2]).predict([[1], ["a"]]))
    raises(linreg_pure.NotEnoughDataError, "constant", lambda: fit([0.1] * 3, [1, 2, 4]))
    raises(linreg_pure.OutOfRangeError, "too large", lambda: fit([1, 2], [0, 10**400]))
    raises(linreg_pure.NotFittedError, "fit", lambda: LinearRegression().coef_)
    text = fit(HEAD, BRAIN).to_json()
    for cut in (0, 50, len(text) - 1):
        load = LinearRegression.from_json
        raises(linreg_pure.ModelFileError, "", lambda cut=cut, load=load: load(text[:cut]))


def check_what_needs_full_python():
    if not FULL_PYTHON:
        for name in ("read_csv", "cross_validate", "train_test_split", "plot", "explain"):
            raises(ImportError, "needs full Python", lambda name=name: getattr(linreg_pure, name))
        return

    import contextlib
    import importlib
    import io
    import pickle
    import pkgutil
    import tempfile

    from linreg_pure.cli import main

    for module in pkgutil.walk_packages(linreg_pure.__path__, "linreg_pure."):
        importlib.import_module(module.name)
    split = linreg_pure.train_test_split(range(10), test_size=0.33, random_state=42)
    assert split[1] == [8, 1, 5, 0]
    assert "R1 = R1 / 10" in linreg_pure.explain(HEAD, BRAIN)
    with tempfile.TemporaryDirectory() as folder:
        path, saved, picture = (f"{folder}/{name}" for name in ("t.csv", "m.json", "p.svg"))
        with open(path, "w") as file:
            file.write("x;y\n" + "".join(f"{x},0;{y}\n" for x, y in zip(HEAD, BRAIN)) * 300)
        model = LinearRegression().fit(*linreg_pure.read_csv(path, "y"))
        near(line(pickle.loads(pickle.dumps(model))), LINE)
        with contextlib.redirect_stdout(io.StringIO()) as out:
            main(["fit", path, "--target", "y", "--save", saved, "--plot", picture])
            main(["predict", saved, path, "--interval"])
        assert "y = 995.08032 + 0.097379432 * x" in out.getvalue()
        assert "3443,0;1340;1330,3577" in out.getvalue()


def exact_fit(case):
    X, y = [[number(cell) for cell in row] for row in case["X"]], list(map(number, case["y"]))
    model = LinearRegression(exact=True, **case["options"]).fit(X, y)
    summary = model.summary()
    figures = line(model) + summary.std_errors + [summary.residual_sd, summary.r_squared]
    return {"bits": [bits(v) for v in figures if not math.isnan(v)], "saved": model.to_json()}


def reopened(text):
    model = LinearRegression.from_json(text)
    found = list(map(bits, line(model)))
    rows = [[k + j for j in range(model.n_features_in_)] for k in (1, 2)]
    return {"bits": found, "predicted": model.predict(rows), "rmse": model.summary().rmse}


def main():
    checks = [check for name, check in sorted(globals().items()) if name.startswith("check_")]
    for check in checks:
        check()
    with open(sys.argv[1]) as file:
        cases = json.load(file)
    results = {"fits": list(map(exact_fit, cases["fits"]))}
    results["reopened"] = list(map(reopened, cases["saved"]))
    print(json.dumps(results))


main()
