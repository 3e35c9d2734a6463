"""`read_table` on awkward columns, each beside the same table with a column of ints."""

import random
from datetime import datetime, timedelta
from functools import partial

from linreg_pure import read_table

from .timing import Race, unchecked

ROWS = 100_000
START = datetime(2024, 1, 1)


def written(path, names, rows):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in [names, *rows]))
    return partial(read_table, path)


def beside_ints(cell, run):
    rng = random.Random(run.seed)
    numbers = [(round(rng.random(), 4), round(rng.gauss(9, 1), 3)) for _ in range(ROWS)]
    awkward = [(cell(k), *row) for k, row in enumerate(numbers)]
    plain = [(60 * k, *row) for k, row in enumerate(numbers)]
    files = {"awkward.csv": awkward, "plain.csv": plain}
    return Race(
        *(written(run.folder / name, "txy", rows) for name, rows in files.items()), unchecked
    )


def moments(pattern):
    return lambda k: (START + timedelta(minutes=7 * k)).strftime(pattern)


def widening(run):
    rng = random.Random(run.seed)

    def table(width):
        rows = [[round(rng.random(), 3) for _ in range(width)] for _ in range(50)]
        return written(run.folder / f"{width}.csv", [f"x{j}" for j in range(width)], rows)

    return Race(table(6000), table(600), unchecked)


LEVELS = ["Total knee", "Partial knee", "Total hip"]
COLUMNS = [
    ("ISO times", 3, moments("%Y-%m-%d %H:%M:%S")),
    ("day-first times", 6, moments("%d/%m/%Y %H:%M")),
    ('levels that contain "total"', 3, lambda k: LEVELS[k % 3]),
    ('names that contain "total"', 3, lambda k: f"total {k}"),
]
READER = [
    *(
        (f"read_table, {name}", "ints", most, partial(beside_ints, cell))
        for name, most, cell in COLUMNS
    ),
    ("read_table, 6,000 columns", "600 columns", 12, widening),
]
