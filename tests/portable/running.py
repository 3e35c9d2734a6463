"""`running.py SAMPLES`: the promises of RunningRegression, in this runtime's own floats."""

import gc
import sys

from linreg_pure import InputError, LinearRegression, NotEnoughDataError, RunningRegression
from linreg_pure.arithmetic import quotient
from linreg_pure.runtime import EPSILON

SAMPLES, START = int(sys.argv[1]), 1_750_000_000


def sample(k, width):
    """A drifting sensor, in quarters so that every kind of float holds it, at integer times."""
    others = [k * 7919 % 101 / 4, 900 + k * k % 37 / 4][: width - 1]
    return [START + 3 * k + k % 2] + others, (k % 5000 + k * 31 % 17) / 4 + sum(others)


def check(model, exact, rows, memory):
    """docs/environments.md gives the bound: 20·ε·N, in units of sd(y)/sd(x)."""
    columns = list(zip(*[x + [y] for x, y in rows]))
    *sds, sd_y = [
        (sum([(v - c[0]) ** 2.0 for v in c]) / len(c) - (sum([v - c[0] for v in c]) / len(c)) ** 2)
        ** 0.5
        for c in columns
    ]
    bound = 20 * EPSILON * memory * sd_y
    for found, truth, sd in zip(model.coef_, exact.coef_, sds):
        assert abs(found - truth) * sd <= bound, (found, truth, memory)
    x, y = rows[-1]
    line = exact.learned().outcome().line  # whose own `predict` is promised to only 1e-9
    parts = zip(line.numerators, [1] + x)
    truth = quotient(sum([n * int(4 * v) for n, v in parts]), 4 * line.denominator)
    assert abs(model.predict_one(x) - truth) <= 3 * bound + 2 * EPSILON * y


def check_a_long_run(width, n):
    models = [RunningRegression(), RunningRegression(window=50), RunningRegression(forget=63 / 64)]
    total, block = LinearRegression(), []
    for k in range(n):
        x, y = sample(k, width)
        for model in models:
            model.add(x if width > 1 else x[0], y)
        block.append((x, y))
        if len(block) == 500:
            total.partial_fit(*zip(*block))
            block = []
    last = [sample(k, width) for k in range(n - 2500, n)]
    check(models[0], total, [sample(k, width) for k in range(0, n, n // 997)], 1)
    check(models[1], LinearRegression().fit(*zip(*last[-50:])), last[-50:], 50)
    X, y = zip(*last)
    check(
        models[2],
        LinearRegression().fit(X, y, [(63 / 64) ** (2499 - k) for k in range(2500)]),
        last[-200:],
        64,
    )
    assert [model.n_samples_ for model in models] == [n, 50, n]


def slope(model):
    try:
        return model.coef_[0]
    except NotEnoughDataError:
        return None


def check_spikes_idling_and_bad_samples(width):
    calls = []

    def add(model, x, y):
        calls[:] = [sum(calls) + 1]
        model.add([x, calls[0] ** 2 % 5][:width], y)

    model = RunningRegression(window=2 + width)
    for k, x in enumerate([1, 2, 1e12, 4, 5, 6, 7, 8, 9]):
        add(model, x, 2 * x + 1)
        assert k < width + 1 or width > 1 and k < 6 or abs(slope(model) - 2) < 100 * EPSILON
    before = model.coef_, model.n_samples_
    for x, y in [(float("nan"), 1), (1, float("inf")), ("3", 1), (1, None), (10**400, 1)]:
        try:
            add(model, x, y)
        except InputError:
            assert (model.coef_, model.n_samples_) == before
        else:
            raise AssertionError((x, y))
    for model in (RunningRegression(forget=0.9), RunningRegression(window=9)):
        for x in [1, 2] + [3] * 10_000:
            add(model, x, 2 * x + 1)
            assert slope(model) is None or abs(slope(model) - 2) < 1000 * EPSILON
        add(model, 5, 11)
        assert abs(slope(model) - 2) < 1000 * EPSILON


def check_timestamps():
    for model in (RunningRegression(), RunningRegression(window=5), RunningRegression(forget=0.5)):
        for k in range(20):
            model.add(START + k, 0.5 * k)
        assert abs(model.predict_one(START + 21) - 10.5) < 1e-4
        assert abs(model.x_at(20) - (START + 40)) < 1e-4


def check_memory_is_fixed():
    model, sizes = RunningRegression(window=50), []
    for k in range(4000):
        model.add(START + k, k % 7 / 2)
        if k % 1000 == 999:
            gc.collect()
            sizes.append(gc.mem_alloc())
    assert max(sizes) - min(sizes) < 1500


for width in (1, 3):
    check_a_long_run(width, SAMPLES // (1 if width == 1 else 10))
for width in (1, 2):
    check_spikes_idling_and_bad_samples(width)
check_timestamps()
if hasattr(gc, "mem_alloc"):
    check_memory_is_fixed()
print("passed")
