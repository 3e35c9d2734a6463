"""Tables that reach the hard branches. fitting/test_promises.py checks that they do."""

import random
from fractions import Fraction

from hypothesis import strategies as st

from linreg_pure import Matrix

MILD = ["normal", "normal", "offset", "ints", "dummy", "sorted", "skewed", "mixed"]
HARSH = MILD + ["near copy", "near copy", "far offset", "big ints", "huge", "tiny", "outlier"]


def column(kind, n, rng, earlier):
    scale = 10 ** rng.uniform(-3, 3)
    normal = [rng.gauss(0, 1) for _ in range(n)]
    if kind == "near copy" and earlier and abs(earlier[-1][0]) < 1e9:
        size = max(map(abs, earlier[-1])) * 10 ** rng.uniform(-9, -1)
        return [x + size * z for x, z in zip(earlier[-1], normal)]
    if kind in ("offset", "far offset"):
        offset = 10 ** rng.uniform(0, 3 if kind == "offset" else 11)
        return [scale * (offset + z) for z in normal]
    if kind in ("ints", "big ints"):
        offset = rng.choice([0, 2000] if kind == "ints" else [1_750_000_000, 2**53, 10**30])
        return [offset + round(50 * z) for z in normal]
    if kind == "dummy":
        return rng.sample([0, 1] + [int(z > 0.5) for z in normal[2:]], n)
    if kind == "mixed":
        return [round(z * 9) if rng.random() < 0.5 else round(z * 9, 1) for z in normal]
    if kind == "sorted":
        return sorted(scale * z for z in normal)
    if kind == "skewed":
        return [scale * 5**z for z in normal]
    if kind == "outlier":
        normal[rng.randrange(n)] *= 1e6
    scale = {"huge": 1e170, "tiny": 1e-170}.get(kind, scale)
    return [scale * z for z in normal]


def make_table(kinds, n, noise, seed):
    """Return rows and a y that depends on them, plus that much noise."""
    rng = random.Random(seed)
    columns, y = [], [noise * rng.gauss(0, 1) for _ in range(n)]
    for kind in kinds:
        columns.append(column(kind, n, rng, columns))
        first = columns[-1][0]
        slope = rng.uniform(-3, 3) / (max(abs(x - first) for x in columns[-1]) or 1)
        y = [value + slope * (x - first) for value, x in zip(y, columns[-1])]
    # Keep y's scale within reach of the columns', or the true slopes would overflow.
    extreme = {"huge": 1e170, "tiny": 1e-170}
    scales = [extreme[kind] for kind in kinds if kind in extreme]
    scale = scales[0] if len(set(scales)) == 1 else 10 ** rng.uniform(-3, 3)
    offset = rng.choice([0, 0, 4, 1e3, 1e7])
    return [list(row) for row in zip(*columns)], [scale * (offset + value) for value in y]


@st.composite
def tables(draw, kinds=HARSH, max_features=4, rows=(2100, 9, 65, 90, 200)):
    return make_table(
        draw(st.lists(st.sampled_from(kinds), min_size=1, max_size=max_features)),
        draw(st.sampled_from(rows)),
        draw(st.sampled_from([1, 1, 1, 0.1, 0.01, 1e-4, 1e-7, 0] if kinds is HARSH else [1, 0.1])),
        draw(st.integers(0, 2**32)),
    )


def mild_tables(max_features=3, rows=(20, 70, 90)):
    return tables(MILD, max_features, rows)


@st.composite
def raw_tables(draw):
    """A few rows of whatever numbers hypothesis likes: zeros, ties, subnormals, long ints."""
    cells = st.one_of(st.integers(-3, 3), st.integers(), st.floats(-1e100, 1e100))
    p = draw(st.integers(1, 3))
    row = st.lists(cells, min_size=p + 1, max_size=p + 1)
    rows = draw(st.lists(row, min_size=p + 2, max_size=8))
    return [row[:-1] for row in rows], [row[-1] for row in rows]


def weights_for(n, seed):
    rng = random.Random(seed)
    return [rng.choice([0, 1, 2, 10 ** rng.uniform(-2, 2)]) if i > 7 else 0.5 for i in range(n)]


def matrices(rows, columns):
    entry = st.integers(-9, 9).map(Fraction)
    row = st.lists(entry, min_size=columns, max_size=columns)
    return st.lists(row, min_size=rows, max_size=rows).map(Matrix)


@st.composite
def invertible(draw):
    n = draw(st.integers(1, 5))
    rows = draw(matrices(n, n)).tolist()
    for i, row in enumerate(rows):
        row[i] = 1 + sum(map(abs, row))  # a dominant diagonal makes it invertible
    return Matrix(draw(st.permutations(rows)))  # shuffled, to force row swaps
