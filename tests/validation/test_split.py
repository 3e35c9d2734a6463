import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg_pure import (
    InputError,
    Matrix,
    NotEnoughDataError,
    OptionError,
    read_csv,
    train_test_split,
)


def test_it_picks_scikit_learns_rows():
    parts = train_test_split(range(10), test_size=0.33, random_state=42)
    assert parts == [[7, 2, 9, 4, 3, 6], [8, 1, 5, 0]]


@given(st.integers(2, 99), st.none() | st.integers(0, 2**32 - 1))
def test_every_row_goes_to_one_side_and_the_arrays_stay_in_step(n, seed):
    x = list(range(n))
    train, test, named, _, matrix, _ = train_test_split(
        x, {"x": x}, Matrix([[v] for v in x]), random_state=seed
    )
    assert sorted(train + test) == x and len(test) == -(-n // 4)
    assert named == {"x": train} and matrix.T.tolist() == [train]


def test_without_shuffling_the_last_rows_are_for_testing():
    assert train_test_split([1, 2, 3, 4], test_size=1, shuffle=False) == [[1, 2, 3], [4]]


def test_bad_arguments():
    with pytest.raises(NotEnoughDataError, match="each side needs at least one"):
        train_test_split([1], test_size=0.2)
    with pytest.raises(InputError, match="equal length"):
        train_test_split([1, 2], [1, 2, 3])
    for options in [{"test_size": 1.5}, {"test_size": 0}, {"random_state": -1}]:
        with pytest.raises(OptionError):
            train_test_split([1, 2, 3], **options)


def test_a_training_share_rounds_down():
    assert len(train_test_split(range(10), train_size=0.55)[0]) == 5


def test_shares_that_add_up_to_one_are_not_refused_for_rounding():
    assert list(map(len, train_test_split(range(100), train_size=0.45, test_size=0.55))) == [45, 55]


def test_y_keeps_its_name(tmp_path):
    (tmp_path / "t.csv").write_text("x,crop\n1,2\n2,5\n4,6\n")
    assert [part.name for part in train_test_split(read_csv(tmp_path / "t.csv", "crop")[1])] == [
        "crop"
    ] * 2
