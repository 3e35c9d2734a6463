from strategies import make_table

from linreg_pure import LinearRegression, Matrix, explain
from linreg_pure.matrix.pivoting import PivotChooser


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
    assert text.startswith("To keep this quick, the working uses a sample: 5,007 of 6,000 rows.")
    assert f"y = {LinearRegression().fit(X, y).intercept_:.6g} " in text.splitlines()[-1]


def test_a_finished_descent_gives_the_line_in_the_callers_units():
    text = explain([1, 2, 3], [1, 2, 2], "gradient_descent", learning_rate=1, steps=1)
    assert text.count("y = 0.666667 + 0.5 * x") == 2


def test_a_step_by_hand_can_be_checked():
    text = explain([1, 2, 3], [1, 2, 3], "gradient_descent", 0.1, 1, standardize=False)
    assert "y = 0.2 + 0.466667 * x" in text and "Standardise" not in text


def test_any_matrix_is_reduced():
    assert explain(Matrix([[2, 1], [4, 3]])).split("inverse:")[1].split() == [
        "3/2",
        "-1/2",
        "-2",
        "1",
    ]
    assert "rank is 1; it is singular" in explain(Matrix([[1, 2], [2, 4]]))
    assert explain(Matrix([[2, 1, 5], [1, 1, 3]])).split("form:")[1].split() == list("102011")


def test_r_squared_and_the_standard_errors_are_worked():
    text = explain([1, 2, 3], [1, 2, 2], "normal_equation")
    assert "R^2 = 1 - (1/6) / (2/3) = 3/4" in text and text.split()[-1] == "0.288675"


def test_rounding_dust_is_not_shown():
    assert "e-1" not in explain([1, 2, 3], [0.1, 0.2, 0.3], "gradient_descent", learning_rate=1)
    assert "1e-20 * x" in explain([1e20, 2e20, 3e20], [1, 2, 3], "gradient_descent")


def test_a_long_and_narrow_table_is_sampled_too():
    x = list(range(50_000))
    assert "a sample: 20,003 of 50,000 rows" in explain(x, [k % 7 for k in x], "closed_form")


def test_a_sample_leaves_no_column_constant():
    rows = range(30_000)
    for x in ([i % 2 for i in rows], [int(i == 12_346) for i in rows]):
        assert "slope     =" in explain(x, [i % 7 for i in rows], "closed_form")
