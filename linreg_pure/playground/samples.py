"""The tables that the playground starts from."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..errors import InputError
from .questions import LARGEST, MOST_POINTS

# Ten of the 237 rows in R. J. Gladstone (1905), Biometrika 4, 105-123: cm³ and grams.
HEAD_SIZE = [3443, 3993, 3640, 4208, 3832, 3876, 3497, 3466, 3095, 4424]
BRAIN_WEIGHT = [1340, 1380, 1355, 1522, 1208, 1405, 1358, 1292, 1340, 1400]

# F. J. Anscombe (1973), The American Statistician 27, 17-21.
ANSCOMBE_X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
ANSCOMBE = [
    (ANSCOMBE_X, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]),
    (ANSCOMBE_X, [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74]),
    (ANSCOMBE_X, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]),
    (
        [8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8],
        [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89],
    ),
]


class Sample(NamedTuple):
    """Some columns, as pairs of a name and its cells. The page plots the last on the first."""

    title: str
    note: str
    columns: Sequence[tuple[str, Sequence[object]]]


def built_in() -> list[Sample]:
    """Return Gladstone's rows and Anscombe's quartet."""
    heads = [("head size (cm³)", HEAD_SIZE), ("brain weight (g)", BRAIN_WEIGHT)]
    samples = [Sample("Gladstone's heads", "Ten rows from R. J. Gladstone (1905).", heads)]
    note = "F. J. Anscombe (1973) made four sets that share their line and their R²."
    for number, (x, y) in enumerate(ANSCOMBE, 1):
        samples.append(Sample(f"Anscombe {number}", note, [("x", x), ("y", y)]))
    return samples


def of_table(title: str, table: Mapping[str, Sequence[object]]) -> Sample:
    """Return a table's columns of numbers, and of a long table only some rows."""
    columns = [(name, cells) for name, cells in table.items() if _holds_numbers(cells)]
    if len(columns) < 2:
        raise InputError(
            f"the playground needs two columns of numbers, and {title} has {len(columns)}"
        )
    count = len(columns[0][1])
    note = "A row with a gap in either column is left out."
    if count > MOST_POINTS:
        rows = sorted(random.Random(0).sample(range(count), MOST_POINTS))
        columns = [(name, [cells[i] for i in rows]) for name, cells in columns]
        note = f"A random sample of {MOST_POINTS} of the {count:,} rows. {note}"
    return Sample(title, note, columns)


def _holds_numbers(cells: Sequence[object]) -> bool:
    known = [cell for cell in cells if cell is not None]
    numbers = [cell for cell in known if isinstance(cell, (int, float)) and type(cell) is not bool]
    return bool(known) and len(numbers) == len(known) and max(map(abs, numbers)) <= LARGEST
