from strategies import make_table

from linreg_pure import LinearRegression, explain
from linreg_pure.matrix.singularity import PivotChooser


def test_a_small_fit_is_worked_in_fractions():
    text = explain([1, 2, 3], [1, 2, 2])
    for step in ["mean(y) = 5/3", "R1 = R1 / 3", "R2 = R2 - 6 * R1", "7/3", "theta1"]:
        assert step in text
    assert text.count("y = 0.666667 + 0.5 * x") == 2 and text.isascii() and repr(text) == text


def test_the_row_operations_are_those_that_the_matrix_module_does(monkeypatch):
    assert "Swap" not in explain([1, 2, 3], [1, 2, 2], "normal_equation")
    monkeypatch.setattr(PivotChooser, "choose", lambda *_: 1)
    assert "Swap R1 and R2" in explain([1, 2, 3], [1, 2, 2], "normal_equation")


def test_failures_are_explained():
    assert "singular" in explain([[1, 0], [1, 0], [0, 1], [0, 1]], [3, 5, 10, 12])
    assert "too large" in explain([1, 2, 3], [1, 2, 2], learning_rate=3, steps=2000)


def test_large_input_is_abridged():
    lines = explain(*make_table(["normal"] * 20, 2000, 1, 0), steps=50).splitlines()
    assert len(lines) < 200 and any("more row operations" in line for line in lines)


def test_a_very_long_table_is_sampled_and_says_so():
    X, y = make_table(["normal"] * 19, 6000, 1, 0)
    text = explain(X, y, "normal_equation")
    assert text.startswith("To keep this quick, the working uses one row in every 2, of 6,000.")
    assert f"y = {LinearRegression().fit(X, y).intercept_:.6g} " in text.splitlines()[-1]


def test_a_finished_descent_gives_the_line_in_the_callers_units():
    text = explain([1, 2, 3], [1, 2, 2], "gradient_descent", learning_rate=1, steps=1)
    assert text.count("y = 0.666667 + 0.5 * x") == 2
