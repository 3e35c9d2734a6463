"""docs/linreg.py: the core in one file."""

import ast
import doctest
import random
import sys
from fractions import Fraction

import join_linreg
import linreg
import pytest
from hypothesis import assume, given
from oracle import Exact
from reference_data import nist
from strategies import MILD, invertible, mild_tables, tables
from support import ROOT, close, need_data, run

TEXT = (ROOT / "docs" / "linreg.py").read_text("ascii")


def in_fractions(table):
    X, y = table
    assume(Exact(X, y).inverse)
    return [[Fraction(x) for x in row] for row in X], [Fraction(v) for v in y]


def test_it_is_current():
    assert TEXT == join_linreg.joined(), "run python3 docs/join_linreg.py"


def test_it_is_small_and_imports_nothing():
    nodes = list(ast.walk(ast.parse(TEXT)))
    assert len(TEXT) <= 10_000 and "__import__" not in TEXT
    assert not [node for node in nodes if isinstance(node, (ast.Import, ast.ImportFrom))]


def test_its_examples_hold():
    failed, tried = doctest.testmod(linreg)
    assert tried and not failed
    assert linreg.fit([[0, 0], [1, 0], [0, 1], [1, 1]], [1, 3, 4, 6]) == [1, 2, 3]


def test_it_can_be_pasted_into_a_console():
    typed = TEXT + "\nprint(predict([10], fit([1, 2, 3], [3, 5, 7])))\n"
    done = run(sys.executable, "-i", "-q", "-S", input=typed)
    assert done.stdout.endswith("[21.0]\n") and "Error" not in done.stderr


@given(mild_tables(rows=[12, 30]))
def test_on_fractions_every_route_is_the_analytic_answer(table):
    X, y = in_fractions(table)
    exact = Exact(X, y)
    theta = linreg.fit(X, y)
    assert theta == exact.theta == linreg.normal_equation(X, y)
    assert linreg.predict(X, theta) == [exact.predict(row) for row in X]
    assert not any(linreg.gradient(X, y, theta))
    rss = exact.variance() * exact.df
    assert linreg.cost(X, y, theta) == rss / (2 * len(y))
    h = linreg.predict(X, theta)
    assert linreg.rmse(y, h) == close(float(rss / len(y)) ** 0.5, 1e-15)
    y_mean = sum(y) / len(y)
    assert linreg.r2_score(y, h) == 1 - rss / sum((v - y_mean) ** 2 for v in y)
    first = [row[0] for row in X]
    assert list(linreg.closed_form(first, y)) == Exact([[x] for x in first], y).theta


@given(tables(MILD + ["far offset", "big ints", "huge", "tiny"], rows=(9, 65, 200)))
def test_in_floats_fit_keeps_the_librarys_own_bounds(table):
    X, y = table
    exact = Exact(X, y)
    assume(exact.inverse and max(map(abs, exact.theta)) < 1e300 and len(set(y)) > 1)
    assume(all(not t or abs(t) > 1e-300 for t in exact.theta))
    for found, truth, bound in zip(linreg.fit(X, y), exact.theta, exact.bounds()):
        assert abs(Fraction(found) - truth) <= bound


@pytest.mark.parametrize("name, digits", [("Norris", 11), ("Longley", 11), ("Wampler1", 8)])
def test_fit_on_nists_problems(name, digits):
    need_data()
    case = nist(name)
    degree = case.options.get("degree", 1)
    X = [[x**k for x in row for k in range(1, degree + 1)] for row in case.X]
    assert linreg.fit(X, case.y) == close(list(map(float, Exact(X, case.y).theta)), 10**-digits)


@given(invertible())
def test_the_inverse_of_fractions_is_exact(matrix):
    A = matrix.tolist()
    assert linreg.multiply(A, linreg.inverse(A)) == linreg.identity(len(A))


def test_the_inverse_takes_the_largest_pivot_and_minds_no_scale():
    assert linreg.multiply_vector(linreg.inverse([[1e-20, 1], [1, 1]]), [1, 2]) == [1, 1]
    assert linreg.inverse([[1, 1], [0, 1e-30]])[1] == close([0, 1e30], 1e-15)


@given(mild_tables(rows=[12]))
def test_descent_follows_the_gradient_and_records_the_cost(table):
    X, y = in_fractions(table)
    rate = Fraction(1, 1000)
    before, history = linreg.gradient_descent(X, y, rate, 1)
    after, longer = linreg.gradient_descent(X, y, rate, 2)
    assert longer == [*history, linreg.cost(X, y, before)]
    assert history == [sum(v * v for v in y) / (2 * len(y))]
    for j in range(len(before)):  # for a quadratic, the central difference is exact
        up, down = ([t + h * (k == j) for k, t in enumerate(before)] for h in (1, -1))
        slope = (linreg.cost(X, y, up) - linreg.cost(X, y, down)) / 2
        assert after[j] == before[j] - rate * slope


@pytest.mark.parametrize("rows", [5, 40, 3000])
@pytest.mark.parametrize("offset", [0, 1e6])
def test_dependent_columns_are_refused_however_they_round(rows, offset):
    for seed in range(20):
        rng = random.Random(seed)
        pairs = [(offset + rng.gauss(0, 1), rng.random()) for _ in range(rows)]
        y = [rng.random() for _ in pairs]
        dummies = [[k % 3 == level for level in range(3)] for k in range(rows)]
        for X in ([[a, b, a / 3 + 0.7 * b] for a, b in pairs], dummies):
            with pytest.raises(ValueError, match="dependent"):
                linreg.fit(X, y)


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: linreg.fit([1, 2, 3], [1, 2]), "equal"),
        (lambda: linreg.fit([1, 2], [1, 2, 3]), "equal"),
        (lambda: linreg.fit([[1, 2], [3], [4, 5], [1, 1]], [1, 2, 3, 4]), "equal"),
        (lambda: linreg.fit([], []), "more rows"),
        (lambda: linreg.fit([5, 5, 5], [1, 2, 3]), "dependent"),
        (lambda: linreg.fit([0.3, 0.1 + 0.2, 0.3], [1, 2, 3]), "constant"),
        (lambda: linreg.fit([1, 2, 3], [1, float("nan"), 3]), "finite"),
        (lambda: linreg.predict([[1, 2]], [1, 2]), "equal"),
        (lambda: linreg.cost([1, 2], [1], [0, 0]), "equal"),
        (lambda: linreg.multiply([[1, 2]], [[1, 2]]), "equal"),
        (lambda: linreg.inverse([[1, 2, 3], [4, 5, 6]]), "square"),
        (lambda: linreg.inverse([[1, 2, 3], [4, 5, 6], [7, 8, 9]]), "singular"),
        (lambda: linreg.closed_form([0.1] * 3, [1, 2, 4]), "constant"),
        (lambda: linreg.r2_score([0.1] * 3, [1, 2, 4]), "constant"),
    ],
)
def test_bad_input_is_a_value_error(call, words):
    with pytest.raises(ValueError, match=words):
        call()
