"""The reader's numerical limits, each with a case just inside it and a case just outside."""

import warnings
from datetime import date

import pytest

from linreg_pure import InputError, read_csv, read_table

LABEL = "Total sales"
NO_LABEL = "World"


@pytest.mark.parametrize("digits, year", [("00", 2000), ("49", 2049), ("50", 1950), ("99", 1999)])
def test_two_digit_years_run_from_1950_to_2049(tmp_path, digits, year):
    path = tmp_path / "f.csv"
    path.write_text(f"day,y\n13/02/{digits},1\n")
    assert read_table(path)["day"] == [date(year, 2, 13)]


@pytest.fixture
def adds_up(tmp_path):
    def adds_up(label, shown, true_sum, rows):
        """Say whether a last row that shows one number is seen to be the total of those above."""
        ys = [1] * (rows - 1) + [true_sum - (rows - 1)]
        lines = ["name,x,y", *(f"r{k},1,{y}" for k, y in enumerate(ys)), f"{label},{rows},{shown}"]
        path = tmp_path / "f.csv"
        path.write_text("\n".join(lines))
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                _, y = read_csv(path, "y", ["x"])
        except InputError as error:  # a label that does not add up, or a sum that has no label
            return "is the sum of the other rows" in str(error)
        assert len(y) + len(caught) == rows + 1  # the row is either used or named
        assert (len(y) == rows) == (label == LABEL)
        return len(y) == rows

    return adds_up


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    "label, shown, rows, inside, outside",
    [
        # The square-root rule allows only 2 here.
        pytest.param(LABEL, 200_000, 4, 1000, 1001, id="a label always allows 1 in 200"),
        pytest.param(NO_LABEL, 10**15, 4, 1000, 1001, id="any total may be off by 1 in 10^12"),
        # The square-root rule would allow 10, 10 and 1 here.
        pytest.param(LABEL, 200, 100, 4, 4.01, id="a label never allows more than 1 in 50"),
        pytest.param(NO_LABEL, 800, 100, 4, 4.01, id="whole numbers never more than 1 in 200"),
        pytest.param(NO_LABEL, 12.5, 100, 0.25, 0.251, id="decimals never more than 1 in 50"),
        # These lie between the two relative limits.
        pytest.param(LABEL, 300, 9, 3, 3.01, id="9 whole numbers may be off by 3"),
        pytest.param(LABEL, 300, 25, 5, 5.01, id="25 whole numbers may be off by 5"),
        pytest.param(LABEL, 30.5, 9, 0.299, 0.301, id="9 tenths may be off by 0.3"),
        pytest.param(NO_LABEL, 5000, 16, 4, 4.01, id="16 unlabelled numbers may be off by 4"),
    ],
)
def test_how_far_a_total_may_be_off(adds_up, label, shown, rows, inside, outside, sign):
    assert adds_up(label, shown, shown + sign * inside, rows)
    assert not adds_up(label, shown, shown + sign * outside, rows)
