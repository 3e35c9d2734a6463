"""Running sums for one feature. `sums` has the method, and defines the terms.

`plane` would give the same fit, but with one feature its lists would take most of the time.
"""

from __future__ import annotations

from ..runtime import INFINITY
from .sums import FAINTEST_SQUARES, ROUNDING_SHARE, RunningSums


class LineSums(RunningSums):
    """The sums for one feature, from which samples can fade or be removed.

    The origin is the latest sample.
    """

    _FORMAT_2_NAMES = {"x": "origin_x", "y": "origin_y", "mean_x": "offset_x", "mean_y": "offset_y"}

    def __init__(self) -> None:
        self.weight = 0.0
        self.origin_x = 0.0
        self.origin_y = 0.0
        self.offset_x = 0.0  # x̄ - origin_x
        self.offset_y = 0.0  # ȳ - origin_y
        self.xx = 0.0  # Σ w·(x - x̄)²
        self.xy = 0.0  # Σ w·(x - x̄)(y - ȳ)
        self.yy = 0.0  # Σ w·(y - ȳ)²
        self.wear_x = 0.0
        self.wear_y = 0.0

    def add(self, x: float, y: float, keep: float) -> None:  # type: ignore[override]
        """Multiply the weights by `keep`, and add d·dᵀ·W/(W + 1); or raise OverflowError."""
        weight = self.weight * keep
        if weight:
            dx = x - self.origin_x - self.offset_x
            dy = y - self.origin_y - self.offset_y
        else:  # the first sample is its own mean, so d is 0, or nan if the sample is not finite
            dx = x * 0.0
            dy = y * 0.0
        share = weight / (weight + 1)
        new_dx = dx * share  # x less the new x̄
        new_dy = dy * share
        xx = self.xx * keep + new_dx * dx
        yy = self.yy * keep + new_dy * dy
        if not xx + yy < INFINITY:  # nan fails this test too
            raise OverflowError

        self.xx = xx
        self.xy = self.xy * keep + new_dx * dy
        self.yy = yy
        self.weight = weight + 1
        self.origin_x = x
        self.origin_y = y
        self.offset_x = -new_dx
        self.offset_y = -new_dy

    def remove(self, x: float, y: float) -> None:  # type: ignore[override]
        """Subtract d·dᵀ·W/(W - 1), which is (d + d/(W - 1))·dᵀ."""
        weight = self.weight - 1
        dx = x - self.origin_x - self.offset_x
        dy = y - self.origin_y - self.offset_y
        shift_x = dx / weight  # how far x̄ falls
        shift_y = dy / weight
        self.wear_x += self.xx
        self.wear_y += self.yy
        self.xx -= (dx + shift_x) * dx
        self.xy -= (dx + shift_x) * dy
        self.yy -= (dy + shift_y) * dy
        self.weight = weight
        self.offset_x -= shift_x
        self.offset_y -= shift_y

    def is_worn(self, limit: int) -> bool:
        return self.wear_x / limit > self.xx or self.wear_y / limit > self.yy

    def slopes(self) -> list[float] | None:
        """Return the one slope, xy / xx, or None if x has varied by no more than its rounding."""
        x = self.origin_x
        rounding = ROUNDING_SHARE * x if type(x) is float else 0  # an int is exact
        if self.xx > FAINTEST_SQUARES + self.weight * rounding * rounding:
            return [self.xy / self.xx]
        return None

    def origin(self) -> list[float]:
        return [self.origin_x, self.origin_y]

    def mean_offsets(self) -> list[float]:
        return [self.offset_x, self.offset_y]

    def products_with_y(self) -> list[float]:
        return [self.xy, self.yy]


class CompensatedLineSums(LineSums):
    """The sums for one feature of all the samples so far.

    Each sum's rounding error is carried into its next addition.

    Sums that never forget grow until a sample adds less than their last bit. So each addition's
    excess, the amount by which rounding made it overshoot, is taken off the next (Kahan's method):

        step = term - excess        new = old + step        excess = (new - old) - step

    The origin is the first sample.
    """

    def __init__(self) -> None:
        super().__init__()
        self.weight = 0  # an int, since adding 1 to a large float does nothing
        self.excess_xx = 0.0
        self.excess_xy = 0.0
        self.excess_yy = 0.0
        self.excess_x = 0.0  # of offset_x
        self.excess_y = 0.0  # of offset_y

    def add(self, x: float, y: float, keep: float) -> None:  # type: ignore[override]
        """Add d·dᵀ·W/(W + 1), or raise OverflowError. Nothing fades here, so `keep` is always 1."""
        if self.weight:
            origin_x = self.origin_x
            origin_y = self.origin_y
        else:
            origin_x = x
            origin_y = y
        dx = x - origin_x - self.offset_x
        dy = y - origin_y - self.offset_y
        count = self.weight + 1
        share = self.weight / count

        step_xx = share * dx * dx - self.excess_xx
        step_xy = share * dx * dy - self.excess_xy
        step_yy = share * dy * dy - self.excess_yy
        step_x = dx / count - self.excess_x
        step_y = dy / count - self.excess_y

        xx = self.xx + step_xx
        xy = self.xy + step_xy
        yy = self.yy + step_yy
        offset_x = self.offset_x + step_x
        offset_y = self.offset_y + step_y
        if not xx + yy < INFINITY:  # nan fails this test too
            raise OverflowError

        self.excess_xx = (xx - self.xx) - step_xx
        self.excess_xy = (xy - self.xy) - step_xy
        self.excess_yy = (yy - self.yy) - step_yy
        self.excess_x = (offset_x - self.offset_x) - step_x
        self.excess_y = (offset_y - self.offset_y) - step_y

        self.xx = xx
        self.xy = xy
        self.yy = yy
        self.weight = count
        self.origin_x = origin_x
        self.origin_y = origin_y
        self.offset_x = offset_x
        self.offset_y = offset_y

    def __setstate__(self, state: dict[str, object]) -> None:
        """Restore the attributes. Saved format 2 has the excesses in one tuple, `_lost`."""
        state = dict(state)
        excesses = state.pop("_lost", None)
        if isinstance(excesses, tuple):
            names = ["excess_xx", "excess_xy", "excess_yy", "excess_x", "excess_y"]
            state.update(zip(names, excesses))
        super().__setstate__(state)


# Pickles in this library's saved format 2 ask for the classes by these names.
Line = LineSums
LastingLine = CompensatedLineSums
