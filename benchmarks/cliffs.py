"""Awkward tables, each beside a plain one of the same shape. None may take 5 times as long."""

import random
from functools import partial

from linreg_pure import LinearRegression

from .timing import Race, unchecked


def gaussian(n, p, seed):
    rng = random.Random(f"{n} {p} {seed}")
    X = [[rng.gauss(0, 1) for _ in range(p)] for _ in range(n)]
    return X, [sum(row) + rng.gauss(0, 1) for row in X]


def beside(plain, awkward, **options):
    fit = LinearRegression(**options).fit
    return Race(partial(fit, *awkward), partial(fit, *plain), unchecked)


def near_square(n, p, run):
    return beside(gaussian(4 * p, p, run.seed), gaussian(n, p, run.seed))


def duplicate(n, p, run):
    X, y = gaussian(n, p, run.seed)
    return beside((X, y), ([row[:-1] + row[:1] for row in X], y))


def tiny_cell(n, p, degree, run):
    X, y = gaussian(n, p, run.seed)
    return beside((X, y), ([[1e-300, *X[0][1:]], *X[1:]], y), degree=degree, exact=True)


def tie(n, p, run):
    """The first coefficient is the mean of two neighbouring floats."""
    X, y = gaussian(n - 2, p - 1, run.seed)
    X = [[1.0] + [0.0] * (p - 1)] * 2 + [[0.0, *row] for row in X]
    tables = [(X, [1.0, second, *y]) for second in (1.5, 1 + 2**-52)]
    return beside(*tables, exact=True, fit_intercept=False)


def summary(n, p, run):
    fit = partial(LinearRegression().fit, *gaussian(n, p, run.seed))
    return Race(lambda: fit().summary(), fit, unchecked)


PLAIN = "a plain table"
CLIFFS = [
    *(
        (f"{n} x {p}", "4 rows a column", 5, partial(near_square, n, p))
        for n, p in [(360, 300), (600, 500)]
    ),
    *(
        (f"a duplicate column, {n:,} x {p}", PLAIN, 5, partial(duplicate, n, p))
        for n, p in [(100, 10), (100_000, 10), (2000, 50), (1000, 200), (1500, 500)]
    ),
    ("a tiny cell, 300 x 2 at degree 20", PLAIN, 5, partial(tiny_cell, 300, 2, 20)),
    ("a tiny cell, 10,000 x 3", PLAIN, 5, partial(tiny_cell, 10_000, 3, 1)),
    *(
        (f"a tie, {n} x {p}", PLAIN, 5, partial(tie, n, p))
        for n, p in [(8, 3), (32, 7), (100, 30), (400, 200)]
    ),
    ("a summary as well, 1,200 x 300", "the fit alone", 1.2, partial(summary, 1200, 300)),
]
