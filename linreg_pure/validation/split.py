"""A train/test split that picks the same rows as scikit-learn's."""

from __future__ import annotations

import copy
import math
import random
from typing import Any

from ..data.cells import as_list, native, plain_number, require_paired
from ..design.tables import Lined, lined
from ..errors import InputError, NotEnoughDataError, OptionError
from ..matrix import Matrix


def train_test_split(
    *arrays: Any,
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
    tables = [indexable(array) for array in arrays]
    lengths = [n for table in tables for n in lengths_of(table)]
    if len(set(lengths)) != 1:
        raise InputError(f"a split needs one or more arrays of equal length; got lengths {lengths}")
    n = lengths[0]
    n_train, n_test = _sizes(n, train_size, test_size)
    if shuffle:
        order = permutation(n, random_state)
        train, test = order[n_test : n_test + n_train], order[:n_test]
    else:
        train, test = list(range(n_train)), list(range(n_train, n_train + n_test))
    return [take(table, rows) for table in tables for rows in (train, test)]


def _sizes(n: int, train_size: float | None, test_size: float | None) -> tuple[int, int]:
    def count(name: str, size: float | None, rounding: Any) -> int:
        number = plain_number(size)
        if number is None or number <= 0 or isinstance(number, float) and number >= 1:
            raise OptionError(f"{name} is {size!r}; give a share in (0, 1) or a number of rows")
        return number if isinstance(number, int) else int(rounding(number * n))

    if train_size is None:
        n_test = count("test_size", 0.25 if test_size is None else test_size, math.ceil)
        n_train = n - n_test
    else:
        n_train = count("train_size", train_size, math.floor)
        n_test = n - n_train if test_size is None else count("test_size", test_size, math.ceil)
    if isinstance(train_size, float) and isinstance(test_size, float) and n_train + n_test > n:
        n_test = math.ceil(round(test_size * n, 6))  # 0.55 * 100 is a hair above 55
    if min(n_train, n_test) < 1 or n_train + n_test > n:
        raise NotEnoughDataError(
            f"{n} row(s) cannot be split into {max(n_train, 0)} for training and"
            f" {max(n_test, 0)} for testing; each side needs at least one"
        )
    return n_train, n_test


def permutation(n: int, random_state: int | None) -> list[int]:
    """Return the order that numpy's `RandomState(random_state).permutation(n)` gives.

    Both draw from the Mersenne Twister. Python seeds it differently, so the state is set by hand.
    """
    generator = random.Random()
    if random_state is not None:
        seed = plain_number(random_state)
        if not isinstance(seed, int) or not 0 <= seed < 2**32:
            raise OptionError(f"random_state is {random_state!r}; give an int from 0 to 2**32 - 1")
        state = [seed]
        for i in range(1, 624):  # the Twister's init_genrand
            seed = (1812433253 * (seed ^ seed >> 30) + i) & 0xFFFFFFFF
            state.append(seed)
        generator.setstate((3, (*state, 624), None))

    order, draw = list(range(n)), generator.getrandbits
    for i in range(n - 1, 0, -1):  # Fisher-Yates, drawing again when j is out of range
        mask = (1 << i.bit_length()) - 1
        j = draw(32) & mask
        while j > i:
            j = draw(32) & mask
        order[i], order[j] = order[j], order[i]
    return order


def indexable(array: Any) -> Any:
    """Return a form that `take` can pick rows from."""
    if getattr(array, "shape", ()) or hasattr(array, "to_pylist"):
        return array
    known = native(array, "each array")
    if hasattr(known, "keys"):
        return {name: indexable(known[name]) for name in known.keys()}
    return array if isinstance(array, list) else as_list(known, "each array")


def lengths_of(table: Any) -> list[int]:
    """Return the length of an `indexable`, or of each of its columns."""
    if isinstance(table, dict):
        return [n for column in table.values() for n in lengths_of(column)]
    return [table.shape[0] if hasattr(table, "shape") else len(table)]


def take(table: Any, rows: list[int]) -> Any:
    """Return those rows, in the form that the table came in."""
    if table is None:
        return None
    if isinstance(table, dict):
        taken: Any = {name: take(column, rows) for name, column in table.items()}
        return lined(taken, [table.lines[i] for i in rows]) if isinstance(table, Lined) else taken
    if isinstance(table, (Matrix, memoryview)):
        taken = take(table.tolist(), rows)
        return Matrix(taken) if isinstance(table, Matrix) else taken
    if isinstance(table, (list, tuple)):
        taken = [table[i] for i in rows]
        if isinstance(table, tuple) or type(table) is list:
            return taken
        table = copy.copy(table)  # such as the y of `read_csv`, which knows its name
        table[:] = taken
        return table
    if hasattr(table, "to_pylist") or hasattr(table, "column_names"):  # pyarrow's
        return table.take(rows)
    return getattr(table, "iloc", table)[rows]
