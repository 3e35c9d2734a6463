import math
import sys

import pytest
from strategies import make_table
from support import SOLVERS, close, python, quiet_fit

from linreg_pure import ConvergenceError, DataWarning, LinearRegression


def functions_called(action):
    called = []
    sys.setprofile(lambda frame, event, _: event == "call" and called.append(frame.f_code.co_name))
    try:
        action()
    finally:
        sys.setprofile(None)
    return called


@pytest.mark.parametrize("rows", [9, 200])
@pytest.mark.parametrize("solver", SOLVERS)
def test_the_chosen_solver_runs_once_and_on_the_matrix_module(solver, rows):
    table = make_table(["normal"], rows, 1, 0)

    def work():
        model = quiet_fit(*table, solver=solver)
        model.summary(), model.predict_interval([1])

    called = functions_called(work)
    assert called.count(solver) == 1 and "multiply_vector" in called
    assert called.count("eliminate") == (solver != "closed_form")


@pytest.mark.parametrize("offset", [0, 1000])
def test_descent_does_not_take_rounding_for_data(offset):
    x = [offset + 0.1, offset + 0.3] * 2
    model = quiet_fit(x, [1, 2, 1, 2], solver="gradient_descent", degree=2)
    with pytest.warns(DataWarning, match="cannot tell"):  # two values of x do not fix a parabola
        assert model.predict([offset + 0.2]) == close([1.5], 1e-8)
    assert model.predict(x) == close([1, 2, 1, 2], 1e-8)
    X = [[1, 0.3], [2, 0.1 + 0.2], [3, 0.3], [4, 0.3]]
    assert quiet_fit(X, [1, 3, 3, 4], solver="gradient_descent").coef_ == close([0.9, 0], 1e-11)


def test_a_falling_intercept_does_not_hide_diverging_slopes():
    options = {"solver": "gradient_descent", "learning_rate": 1.9, "tol": None, "max_iter": 5}
    with pytest.raises(ConvergenceError, match="diverged"):
        quiet_fit([[1, 1], [2, 2.1], [3, 3], [4, 4.2]], [1001, 1003, 1002, 1005], **options)


def test_momentum_takes_about_the_root_of_the_number_of_plain_steps():
    X, y = [[k, k + k % 3] for k in range(30)], [k % 7 for k in range(30)]
    plain = quiet_fit(X, y, solver="gradient_descent", learning_rate=0.5)
    assert quiet_fit(X, y, solver="gradient_descent").n_iter_ < 5 * math.sqrt(plain.n_iter_)


def test_the_classic_settings_are_told_of_tol():
    with pytest.raises(ConvergenceError, match="tol=None"):
        quiet_fit(
            [1, 2, 3], [1, 2, 2], solver="gradient_descent", learning_rate=0.01, max_iter=1500
        )


def test_a_rate_that_only_oscillates_is_called_too_large():
    with pytest.raises(ConvergenceError, match="not falling, so learning_rate 2(.0)? is too large"):
        LinearRegression("gradient_descent", learning_rate=2).fit([1, 2, 3], [1, 2, 3])


def test_the_direct_solvers_load_nothing_that_they_do_not_use():
    script = "from linreg_pure.solvers import Problem, Solution, direct_solver"
    loaded = python("-S", "-c", script + "; import sys; print(*sys.modules)").split()
    unwanted = {"typing", "gradient_descent", "textbook", "dense", "pivoting", "data"}
    assert unwanted.isdisjoint(name.split(".")[-1] for name in loaded)
