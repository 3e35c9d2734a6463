"""Run by `footprint` on MicroPython: the cost of adding a sample and reading a slope."""

import gc
import time

from linreg_pure import RunningRegression


class FiveSums:
    def __init__(self):
        self.n = self.x = self.y = self.xx = self.xy = 0.0

    def add(self, x, y):
        self.n += 1
        self.x += x
        self.y += y
        self.xx += x * x
        self.xy += x * y

    @property
    def coef_(self):
        return (self.n * self.xy - self.x * self.y) / (self.n * self.xx - self.x * self.x)


def measure(model):
    """Return the mean and the slowest time in microseconds, and the bytes of garbage."""
    samples = [(float(k), 1e9 if k == 700 else k * k % 7 / 2) for k in range(1100)]
    for x, y in samples[:100]:
        model.add(x, y)
    samples, slowest = samples[100:], 0
    gc.collect()
    gc.disable()
    heap, start = gc.mem_alloc(), time.ticks_us()
    for x, y in samples[:500]:
        model.add(x, y)
        model.coef_  # noqa: B018
    mean, garbage = time.ticks_diff(time.ticks_us(), start) / 500, (gc.mem_alloc() - heap) // 500
    for x, y in samples[500:]:
        start = time.ticks_us()
        model.add(x, y)
        slowest = max(slowest, time.ticks_diff(time.ticks_us(), start))
    gc.enable()
    return mean, slowest, garbage


bare = min(measure(FiveSums()) for _ in range(9))[0]
print("| model | mean | slowest, as a spike leaves | garbage | five bare sums over ours |")
print("|---|---|---|---|---|")
for name, options in [
    ("forget=0.99", {"forget": 0.99}),
    ("window=50", {"window": 50}),
    ("all", {}),
]:
    mean, slowest, garbage = map(
        min, zip(*[measure(RunningRegression(**options)) for _ in range(9)])
    )
    print(f"| {name} | {mean:.1f} us | {slowest} us | {garbage} bytes | {bare / mean:.2f} |")
