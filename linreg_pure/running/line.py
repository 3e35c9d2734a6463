"""The sums of `plane` for one feature, as plain numbers: lists would take most of the time."""

from __future__ import annotations

from ..runtime import EPSILON, FLOAT_BITS, INFINITY

# Below this, a sum of squares that is fading away has begun to lose its digits.
FAINT = 1e-290 if FLOAT_BITS > 24 else 1e-28
# A float x that varies by less than this share of itself shows only its own rounding.
STILL = 4 * EPSILON


class Line:
    """The total weight, the means as offsets from the latest sample, and the centred sums."""

    is_line, width = True, 1

    def __init__(self) -> None:
        self.x = self.y = self.weight = self.mean_x = self.mean_y = 0.0
        self.xx = self.xy = self.yy = self.wear_x = self.wear_y = 0.0

    def add(self, x: float, y: float, keep: float) -> None:
        """Multiply the weights by `keep`, and add a sample; or raise OverflowError."""
        weight = self.weight * keep
        if weight:
            dx, dy = x - self.x - self.mean_x, y - self.y - self.mean_y
        else:
            dx, dy = x * 0.0, y * 0.0
        share = weight / (weight + 1)
        a, b = dx * share, dy * share
        xx, yy = self.xx * keep + a * dx, self.yy * keep + b * dy
        if not xx + yy < INFINITY:
            raise OverflowError
        self.xx, self.xy, self.yy = xx, self.xy * keep + a * dy, yy
        self.x, self.y, self.weight = x, y, weight + 1
        self.mean_x, self.mean_y = -a, -b

    def remove(self, x: float, y: float, limit: int) -> bool:
        """Take a sample out, and say whether the sums are now worn."""
        weight = self.weight = self.weight - 1
        dx, dy = x - self.x - self.mean_x, y - self.y - self.mean_y
        a, b = dx / weight, dy / weight
        self.wear_x += self.xx
        self.wear_y += self.yy
        self.xx -= (dx + a) * dx
        self.xy -= (dx + a) * dy
        self.yy -= (dy + b) * dy
        self.mean_x -= a
        self.mean_y -= b
        return self.is_worn(limit)

    def is_worn(self, limit: int) -> bool:
        """Say whether the sums that have been rounded add up to `limit` times the present ones."""
        return self.wear_x / limit > self.xx or self.wear_y / limit > self.yy

    def slopes(self) -> list[float] | None:
        """Return Σ(x - x̄)(y - ȳ) / Σ(x - x̄)², or None if x has not moved."""
        xx, rounding = self.xx, STILL * self.x if type(self.x) is float else 0
        return [self.xy / xx] if xx > FAINT + self.weight * rounding * rounding else None

    def state(self) -> tuple[list[float], list[float], list[float]]:
        """Return the origin, the means as offsets from it, and the sums with y."""
        return [self.x, self.y], [self.mean_x, self.mean_y], [self.xy, self.yy]


class LastingLine(Line):
    """`plane.Lasting` for one feature: the origin stays, and no addition's rounding is lost."""

    _lost = (0.0,) * 5

    def add(self, x: float, y: float, keep: float) -> None:
        """Add a sample, or raise OverflowError."""
        old = int(self.weight)  # an int, since a float stops counting
        x0, y0, n = self.x if old else x, self.y if old else y, old + 1
        dx, dy, share = x - x0 - self.mean_x, y - y0 - self.mean_y, old / n
        a, b, c, d, e = self._lost
        a, b, c = share * dx * dx - a, share * dx * dy - b, share * dy * dy - c
        d, e = dx / n - d, dy / n - e
        xx, xy, yy, mx, my = self.xx + a, self.xy + b, self.yy + c, self.mean_x + d, self.mean_y + e
        if not xx + yy < INFINITY:
            raise OverflowError
        a, b, c = xx - self.xx - a, xy - self.xy - b, yy - self.yy - c
        self._lost = a, b, c, mx - self.mean_x - d, my - self.mean_y - e
        self.xx, self.xy, self.yy = xx, xy, yy
        self.x, self.y, self.weight = x0, y0, n
        self.mean_x, self.mean_y = mx, my
