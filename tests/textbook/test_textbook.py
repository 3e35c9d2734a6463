from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import Exact
from strategies import mild_tables
from support import BRAIN, HEAD, close, quiet_fit

from linreg_pure import InputError, NotEnoughDataError, SingularMatrixError, plot, textbook


def in_fractions(table):
    X, y = table
    assume(Exact(X, y).inverse)
    return [[Fraction(x) for x in row] for row in X], [Fraction(v) for v in y]


@given(mild_tables())
def test_on_fractions_the_normal_equation_is_the_analytic_answer(table):
    X, y = in_fractions(table)
    assert textbook.normal_equation(X, y) == Exact(X, y).theta


@given(mild_tables(max_features=1))
def test_on_fractions_the_closed_form_is_the_analytic_answer(table):
    X, y = in_fractions(table)
    assert list(textbook.closed_form(X, y)) == Exact(X, y).theta


@given(mild_tables())
def test_the_two_doors_agree(table):
    theta = textbook.normal_equation(*in_fractions(table))
    model = quiet_fit(*table, exact=True)
    assert [model.intercept_, *model.coef_] == [float(t) for t in theta]


@given(mild_tables(), st.integers(1, 25))
def test_the_two_doors_descend_step_by_step(table, steps):
    X, y = table
    Z, means, sds = textbook.standardize(X)
    theta, history = textbook.gradient_descent(Z, y, 0.3, steps)
    model = quiet_fit(X, y, solver="gradient_descent", learning_rate=0.3, max_iter=steps, tol=None)
    assert model.n_iter_ == len(history) == steps
    # The textbook's rounding is relative to the size of y, offset included.
    assert model.cost_history_ == pytest.approx(history, abs=1e-12 * history[0])
    fitted = [theta[0] + sum(t * z for t, z in zip(theta[1:], row)) for row in Z]
    assert model.predict(X) == pytest.approx(fitted, abs=1e-11 * max(map(abs, y)))


@given(mild_tables(rows=[12]))
def test_the_first_weeks_descent_is_one_whose_batch_is_every_row(table):
    plain = textbook.gradient_descent(*table, 1e-7, 4)
    batched = textbook.gradient_descent(*table, 1e-7, 4, batch_size=12)
    assert plain == batched and plain[1].final == batched[1].final


@given(mild_tables(rows=[12]))
def test_a_small_enough_step_never_raises_the_cost(table):
    X, y = in_fractions(table)
    trace = 1 + sum(x * x for row in X for x in row) / len(y)  # no eigenvalue exceeds it
    history = textbook.gradient_descent(X, y, Fraction(1, int(trace) + 1), 6)[1]
    assert history == sorted(history, reverse=True)


def test_the_worked_example():
    expected = close([995.0803164624618, 0.09737943201620806], 1e-12)
    assert list(textbook.closed_form(HEAD, BRAIN)) == expected
    assert textbook.normal_equation(HEAD, BRAIN) == expected
    Z, [mean], [sd] = textbook.standardize(HEAD)
    (level, slope), _ = textbook.gradient_descent(Z, BRAIN, learning_rate=1, steps=1)
    assert [level - slope * mean / sd, slope / sd] == expected


def test_fractions_in_y_alone_are_enough_to_be_exact():
    assert textbook.closed_form([0, 1, 3], [Fraction(0), 0, 1]) == (
        Fraction(-1, 7),
        Fraction(5, 14),
    )


def test_it_fails_as_the_books_warn():
    with pytest.raises(SingularMatrixError):
        textbook.normal_equation([[1, 0], [1, 0], [0, 1], [0, 1]], [3, 5, 10, 12])
    with pytest.raises(NotEnoughDataError, match="x is constant"):
        textbook.closed_form([0.1, 0.1, 0.1], [1, 2, 4])
    with pytest.raises(NotEnoughDataError, match="column 1 is constant"):
        textbook.standardize([[1, 5], [2, 5]])
    history = textbook.gradient_descent(HEAD, BRAIN, 0.1, 5)[1]
    assert history == sorted(history)


@pytest.mark.parametrize(
    "x, y, message",
    [
        ([1, 2, 3], [1, 2], "3 rows"),
        ([1, None], [1, 2], "X: row 1"),
        ([1, 2], [1, "2"], "y: row 1"),
        ([[1, 2], [3, 5]], [1, 2], "one feature"),
        ([1e170, 2e170], [1, 2], "range"),
    ],
)
def test_bad_input_is_named(x, y, message):
    with pytest.raises(InputError, match=message):
        textbook.closed_form(x, y)


def test_it_takes_named_columns_as_the_model_does():
    X, y = {"a": [1, 0, 1, 2, 5], "b": [0, 1, 1, 1, 2]}, [3, 11, 13, 15, 30]
    model, theta = quiet_fit(X, y), textbook.normal_equation(X, y)
    assert textbook.predict(X, theta) == close(model.predict(X), 1e-12)
    assert textbook.standard_errors(X, y) == close(model.summary().std_errors, 1e-12)
    assert textbook.cost(X, y, theta) == close(model.summary().rmse ** 2 / 2, 1e-12)
    with pytest.raises(InputError, match="needs 3"):
        textbook.predict(X, [1, 2])


def test_batches_are_taken_in_order_and_a_step_is_one_batch():
    x, y, rate = [1, 2, 3], [Fraction(v) for v in (1, 2, 2)], Fraction(1, 10)
    theta, costs = [1, -1], []
    for rows in [slice(0, 2), slice(2, 3), slice(0, 2)]:
        costs.append(textbook.cost(x, y, theta))
        theta = textbook.gradient_descent(x[rows], y[rows], rate, 1, start=theta)[0]
    assert textbook.gradient_descent(x, y, rate, 3, start=[1, -1], batch_size=2) == (theta, costs)


@given(mild_tables(), st.integers(0, 50))
def test_on_fractions_ridge_and_leverage_are_the_analytic_ones(table, tenths):
    X, y = in_fractions(table)
    penalty = Fraction(tenths, 10)
    assert textbook.ridge(X, y, penalty) == Exact(X, y, ridge=penalty).theta
    assert textbook.leverage(X) == list(map(Exact(X, y).leverage, X))


@given(mild_tables(), st.integers(-5, 5))
def test_the_gradient_is_the_slope_of_the_cost(table, start):
    X, y = in_fractions(table)
    theta = [Fraction(start + j, 3) for j in range(len(X[0]) + 1)]

    def cost(j, move):
        return textbook.cost(X, y, [t + move * (k == j) for k, t in enumerate(theta)])

    slopes = [(cost(j, 1) - cost(j, -1)) / 2 for j in range(len(theta))]  # exact, on a quadratic
    assert textbook.gradient(X, y, theta) == slopes
    assert not any(textbook.gradient(X, y, Exact(X, y).theta))


@given(mild_tables())
def test_qr_gives_the_analytic_answer(table):
    exact = Exact(*in_fractions(table))
    for found, true, bound in zip(textbook.by_qr(*table), exact.theta, exact.bounds()):
        assert abs(Fraction(found) - true) <= 100 * bound


def test_qr_keeps_digits_that_the_normal_equation_loses():
    x, y = [1234567.89 + k for k in range(5)], [10, 13, 16, 19, 22]
    assert (
        abs(textbook.by_qr(x, y)[1] - 3) < 1e-9 < 1e-5 < abs(textbook.normal_equation(x, y)[1] - 3)
    )
    with pytest.raises(SingularMatrixError, match="dependent"):
        textbook.by_qr([[0.1, 0.3], [0.2, 0.6], [0.7, 2.1]], [1, 2, 4])
    with pytest.raises(SingularMatrixError):
        textbook.by_qr([[1, 5]], [2])


@given(mild_tables(rows=(20,)), st.integers(0, 9))
def test_momentum_repeats_a_share_of_the_last_step(table, tenths):
    X, y = in_fractions(table)
    rate, momentum = Fraction(1, 7), Fraction(tenths, 10)
    a, b, c = (textbook.gradient_descent(X, y, rate, k, momentum=momentum)[0] for k in (1, 2, 3))
    slope = textbook.gradient(X, y, b)
    assert c == [now - rate * g + momentum * (now - was) for was, now, g in zip(a, b, slope)]


@pytest.mark.parametrize(
    "call",
    [
        lambda X, y: textbook.gradient_descent(X, y, 0.1, 5),
        lambda X, y: textbook.gradient_descent(X, y, 0.1, 5, batch_size=2),
        textbook.normal_equation,
        textbook.by_qr,
        textbook.standard_errors,
        lambda X, y: textbook.ridge(X, y, 1),
        lambda X, y: textbook.leverage(X),
        lambda X, y: textbook.standardize(X),
        lambda X, y: textbook.gradient(X, y, [0, 0]),
        lambda X, y: textbook.cost(X, y, [0, 0]),
    ],
)
def test_a_column_of_ones_is_refused_with_the_reason(call):
    with pytest.raises(InputError, match="column of ones.*we add it ourselves"):
        call([[1, 1], [1.0, 2], [1, 4], [1, 7]], [1, 2, 3, 5])


def test_ones_that_are_only_some_rows_of_a_column_are_welcome():
    assert textbook.predict([1, 1], [2, 3]) == [5, 5]
    assert textbook.gradient([1, 1], [5, 5], [2, 3]) == [0, 0]
    assert textbook.gradient_descent([1, 1, 0], [2, 2, 0], 0.5, 1, batch_size=2)[0] == [1, 1]


def test_options_of_the_second_week_are_checked():
    with pytest.raises(ValueError, match="momentum is 1"):
        textbook.gradient_descent([1, 2], [1, 2], 0.1, 5, momentum=1)
    with pytest.raises(ValueError, match="penalty is -1"):
        textbook.ridge([1, 2], [1, 2], -1)


def test_the_picture_of_a_descent_follows_its_momentum():
    figure = plot.descent([-1, 0, 2], [1, 2, 6], 0.1, 5, momentum=0.5)
    theta, _ = textbook.gradient_descent([-1, 0, 2], [1, 2, 6], 0.1, 5, momentum=0.5)
    assert figure.line[-1] == (figure.x.place(theta[0]), figure.y.place(theta[1]))
