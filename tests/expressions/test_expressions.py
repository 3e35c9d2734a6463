from datetime import date, datetime
from fractions import Fraction

import pytest

from linreg_pure.data.cell_types import TypedRows
from linreg_pure.expressions import Parser, parse_weights
from linreg_pure.expressions.evaluate import Calculator

COLUMNS = {"a": [2], "b": [3], "d": [date(1970, 1, 3)], "t": [datetime(1970, 1, 3, 1)]}


def value(text, exact=False):
    expression = Parser(text, list(COLUMNS)).entire_text()
    [result] = Calculator(TypedRows(COLUMNS, [0]), {}, exact).numbers(expression).cells
    return result


@pytest.mark.parametrize(
    "text, expected",
    [("-a^2", -4), ("a^b^a", 512), ("a - b - a", -3), ("b / a * a", 3), ("a + b * a", 8)],
)
def test_operators_bind_as_in_algebra(text, expected):
    assert value(text) == expected


def test_a_date_counts_days_alone_and_seconds_beside_a_time():
    assert (value("d"), value("t - d"), value("hour(t) + year(d)")) == (2, 3600, 1971)


def test_exact_arithmetic_is_in_fractions():
    assert value("a / 3 + 0.1", exact=True) == Fraction(23, 30)


def test_weights_are_first_tried_as_a_columns_name():
    assert parse_weights("1/a", ["a", "1/a"]).columns() == ["1/a"]
    assert parse_weights("1/a", ["a"]).columns() == ["a"]
