"""A train/test split that picks the same rows as scikit-learn's."""

from __future__ import annotations

import copy
import math
import random
from collections.abc import Callable
from typing import Any

from ..data.cells import plain_number
from ..data.sequences import as_list, recognised, require_paired
from ..errors import InputError, NotEnoughDataError, OptionError
from ..matrix.dense import Matrix

# The share of the rows that is for testing, unless a size is given.
USUAL_TEST_SHARE = 0.25
# The Mersenne Twister has a state of this many 32-bit words, which it seeds with this multiplier.
STATE_WORDS = 624
SEED_MULTIPLIER = 1812433253


def train_test_split(
    *arrays: object,
    test_size: float | None = None,
    train_size: float | None = None,
    random_state: int | None = None,
    shuffle: bool = True,
) -> list[Any]:
    """Return the training part and the test part of each array in turn.

    A size is a share between 0 and 1, or a number of rows. By default a quarter is for testing.

    >>> train_test_split(list(range(10)), test_size=0.33, random_state=42)
    [[7, 2, 9, 4, 3, 6], [8, 1, 5, 0]]
    """
    require_paired([(f"array {k}", array) for k, array in enumerate(arrays)])
    tables = [_indexable(array) for array in arrays]
    lengths = [length for table in tables for length in _lengths(table)]
    if len(set(lengths)) != 1:
        raise InputError(f"a split needs one or more arrays of equal length; got lengths {lengths}")
    n = lengths[0]
    n_train, n_test = _sizes(n, train_size, test_size)
    if shuffle:
        order = permutation(n, random_state)
        test = order[:n_test]
        train = order[n_test : n_test + n_train]
    else:
        train = list(range(n_train))
        test = list(range(n_train, n_train + n_test))
    return [_take(table, rows) for table in tables for rows in (train, test)]


def _sizes(n: int, train_size: float | None, test_size: float | None) -> tuple[int, int]:
    """Return how many of the n rows are for training, and how many for testing."""
    if train_size is None:
        size = USUAL_TEST_SHARE if test_size is None else test_size
        n_test = _row_count("test_size", size, n, math.ceil)
        n_train = n - n_test
    elif test_size is None:
        n_train = _row_count("train_size", train_size, n, math.floor)
        n_test = n - n_train
    else:
        n_train = _row_count("train_size", train_size, n, math.floor)
        n_test = _row_count("test_size", test_size, n, math.ceil)
        if isinstance(train_size, float) and isinstance(test_size, float) and n_train + n_test > n:
            n_test = math.ceil(round(test_size * n, 6))  # 0.55 * 100 is a hair above 55
    if min(n_train, n_test) < 1 or n_train + n_test > n:
        cause = "each side needs at least one" if min(n_train, n_test) < 1 else "that is too many"
        raise NotEnoughDataError(
            f"{n} row(s) cannot be split into {max(n_train, 0)} for training and"
            f" {max(n_test, 0)} for testing; {cause}"
        )
    return n_train, n_test


def _row_count(name: str, size: float, n: int, rounding: Callable[[float], int]) -> int:
    """Return an int as it is, and a float as that share of the n rows."""
    number = plain_number(size)
    if number is None or number <= 0 or (isinstance(number, float) and number >= 1):
        raise OptionError(f"{name} is {size!r}; give a share in (0, 1) or a number of rows")
    return number if isinstance(number, int) else rounding(number * n)


def permutation(n: int, random_state: int | None) -> list[int]:
    """Return the order that numpy's `RandomState(random_state).permutation(n)` gives."""
    draw = _generator(random_state).getrandbits
    order = list(range(n))
    for i in range(n - 1, 0, -1):  # Fisher and Yates's shuffle: swap each with one at or before it
        mask = (1 << i.bit_length()) - 1
        j = draw(32) & mask
        while j > i:
            j = draw(32) & mask
        order[i], order[j] = order[j], order[i]
    return order


def _generator(random_state: int | None) -> random.Random:
    """Return a Mersenne Twister whose state is set as numpy would seed it, unlike Python."""
    generator = random.Random()
    if random_state is None:
        return generator
    word = plain_number(random_state)
    if not isinstance(word, int) or not 0 <= word < 2**32:
        raise OptionError(f"random_state is {random_state!r}; give an int from 0 to 2**32 - 1")
    state = [word]
    for i in range(1, STATE_WORDS):
        word = (SEED_MULTIPLIER * (word ^ (word >> 30)) + i) & 0xFFFFFFFF  # its low 32 bits
        state.append(word)
    version, position, spare_gaussian = 3, STATE_WORDS, None
    generator.setstate((version, (*state, position), spare_gaussian))
    return generator


def _indexable(array: object) -> object:
    """Return a form that `_take` can pick rows from: a library's own, a list, or a dict."""
    if getattr(array, "shape", ()) or hasattr(array, "to_pylist"):
        return array
    values = recognised(array, "each array")
    if hasattr(values, "keys"):
        return {name: _indexable(values[name]) for name in values.keys()}
    return array if isinstance(array, list) else as_list(values, "each array")


def _lengths(table: Any) -> list[int]:
    """Return the length of an `_indexable`, or of each of its columns."""
    if isinstance(table, dict):
        return [length for column in table.values() for length in _lengths(column)]
    return [table.shape[0] if hasattr(table, "shape") else len(table)]


def _take(table: Any, rows: list[int]) -> object:
    """Return those rows, in the form that the table came in."""
    if isinstance(table, dict):
        return {name: _take(column, rows) for name, column in table.items()}
    if isinstance(table, Matrix):
        all_rows = table.tolist()
        return Matrix([all_rows[i] for i in rows])
    if isinstance(table, memoryview):
        return _take(table.tolist(), rows)
    if type(table) is list:
        return [table[i] for i in rows]
    if isinstance(table, list):  # such as the y of `read_csv`, which keeps its name
        part = copy.copy(table)
        part[:] = [table[i] for i in rows]
        return part
    if hasattr(table, "to_pylist") or hasattr(table, "column_names"):  # pyarrow's
        return table.take(rows)
    return getattr(table, "iloc", table)[rows]
