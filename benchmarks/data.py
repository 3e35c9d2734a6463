"""Seeded tables like those that people have: columns of different means and scales, and noise."""

import csv
import random
from functools import lru_cache

KINDS = ["floats", "integers", "dummies", "sorted", "offsets", "near-perfect", "perfect"]


@lru_cache(maxsize=3)
def table(n, p, kind="floats", seed=0):
    """Return X as a list of rows, and y."""
    rng = random.Random(f"{n} {p} {kind} {seed}")
    scales = [10 ** rng.uniform(1 if kind == "integers" else -1, 3) for _ in range(p)]
    # From nearly centred to 100 sds away, as a temperature in kelvin is; a fifth are negative.
    away = [rng.choice([-1, 1, 1, 1, 1]) * 10 ** rng.uniform(-1, 2) for _ in scales]
    means = [s * (1e6 if kind == "offsets" else k) for s, k in zip(scales, away)]
    slopes = [rng.uniform(-2, 2) / s for s in scales]
    noise = {"near-perfect": 0.05, "perfect": 0}.get(kind, 1)
    X = [[rng.gauss(m, s) for m, s in zip(means, scales)] for _ in range(n)]
    if kind == "integers":
        X = [[round(x) for x in row] for row in X]
    if kind == "dummies":
        X = [[int(x > m) if j % 2 else x for j, (x, m) in enumerate(zip(row, means))] for row in X]
    if kind == "sorted":
        X = [[x + 0.0 for x in row] for row in sorted(X)]  # made afresh, as if read in that order
    y = [5 + sum(b * x for b, x in zip(slopes, row)) + noise * rng.gauss(0, 1) for row in X]
    return X, y


def write_csv(path, n, p, seed=0):
    """Write a table to seven digits. Beyond 100,000 rows it repeats."""
    X, y = table(min(n, 100_000), p, seed=seed)
    rows = [[f"{value:.7g}" for value in (*row, target)] for row, target in zip(X, y)]
    with open(path, "w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([f"x{j}" for j in range(p)] + ["y"])
        for _ in range(n // len(rows)):
            writer.writerows(rows)


def with_categories(n, levels, seed=0):
    """Return named columns: a, b and c of numbers, g of so many levels, h of four, and y."""
    rng, (X, y) = random.Random(seed), table(n, 3, seed=seed)
    g, h = (rng.choices(range(k), k=n) for k in (levels, 4))
    y = [value + (i % 7 + j) / 3 for value, i, j in zip(y, g, h)]
    columns = dict(zip("abc", map(list, zip(*X))))
    return {**columns, "g": [f"g{i}" for i in g], "h": [f"h{j}" for j in h], "y": y}
