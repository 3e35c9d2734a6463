import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import inner, sqrt
from strategies import tables, weights_for
from support import close

from linreg_pure import InputError, OutOfRangeError, mae, mse, r2_score, rmse


@given(tables(max_features=1, rows=[9, 200]), st.booleans())
def test_the_metrics_equal_their_formulas(table, weighted):
    y = [row[0] for row in table[0]]
    h = y[1:2] + y[:-1]
    w = weights_for(len(y), 0) if weighted else None
    weights = [Fraction(v) for v in w or [1] * len(y)]

    def mean(values):
        return inner(weights, values) / sum(weights)

    errors = [Fraction(a) - Fraction(b) for a, b in zip(y, h)]
    squares = mean([e * e for e in errors])
    variance = mean([Fraction(a) ** 2 for a in y]) - mean(map(Fraction, y)) ** 2
    assert rmse(y, h, w) == close(float(sqrt(squares)), 1e-13)
    assert mae(y, h, w) == close(float(mean(map(abs, errors))), 1e-13)
    if variance:
        assert 1 - r2_score(y, h, w) == close(float(squares / variance), 1e-13)
    if 1e-300 < squares < 1e300:
        assert mse(y, h, w) == close(float(squares), 1e-13)


def test_one_row_and_constant_rows_have_no_r_squared():
    assert math.isnan(r2_score([6], [5.5])) and mse([6], [5.5]) == 0.25
    assert math.isnan(r2_score([0.1] * 3, [0.1, 0.2, 0.3]))
    assert math.isnan(r2_score([1, 1, 9], [1, 2, 3], [1, 1, 0]))


def test_a_column_shaped_y_is_not_broadcast():
    assert mse([2, 4, 9], [[2], [4], [9]]) == 0


def test_long_ints_keep_their_digits_wherever_they_stand():
    assert rmse([0, 2**60 + 1], [0, 2**60]) == close(math.sqrt(0.5), 1e-15)
    t = 17 * 10**17
    assert r2_score([t + 1, t + 2, t + 3], [float(t)] * 3) == close(-6, 1e-15)
    assert mse([0.0, t + 2], [0, t]) == 2


@pytest.mark.parametrize("weight", [1e308, 1e-300])
def test_only_the_ratios_of_the_weights_matter(weight):
    assert mse([0, 1e-20], [5e-21, 7.5e-21], [weight] * 2) == close(1.5625e-41, 1e-15)


@pytest.mark.parametrize("metric", [mse, rmse, mae, r2_score])
def test_bad_input_is_named(metric):
    for y, h, message in [
        ([2, 4, 9], [2, 4], "y_true has 3 rows, but y_pred has 2"),
        ([], [], "empty"),
        ([1, 2], [1, math.nan], "y_pred, row 1"),
    ]:
        with pytest.raises(InputError, match=message):
            metric(y, h)


@pytest.mark.parametrize("metric", [mse, rmse, mae, r2_score])
def test_a_result_too_large_for_a_float_raises(metric):
    with pytest.raises(OutOfRangeError):
        metric([0, 1], [10**400, 1])


def test_long_ints_keep_their_digits_even_if_their_total_cancels():
    assert mae([2**60 + 1, -(2**60) - 1], [2.0**60, -(2.0**60)]) == 1
