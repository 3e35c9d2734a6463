"""The sums behind a running fit, which are kept by Welford's method.

Write a sample as z = (x₁, …, xₚ, y). The sums hold the total weight W, the weighted means z̄, and
the centred sums of products S = Σ w·(z - z̄)(z - z̄)ᵀ. A new sample lies d = z - z̄ from the means:

    adding it        S ← S + d·dᵀ·W/(W + 1)        z̄ ← z̄ + d/(W + 1)        W ← W + 1
    removing it      S ← S - d·dᵀ·W/(W - 1)        z̄ ← z̄ - d/(W - 1)        W ← W - 1

The means are kept as offsets from one of the samples, called the origin. So nothing large is ever
rounded, and integer timestamps keep their digits.

Removing a sample does not remove the rounding that it caused. A column's wear measures that
rounding: it is the total of the column's sum of squares as it stood before each removal.

`LineSums` is for one feature, and `PlaneSums` for several. The second would give the same fit with
one feature, but its lists would take most of the time.
"""

from __future__ import annotations

from ..runtime import EPSILON, FLOAT_BITS, INFINITY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Union

    # A sample's x: a number for `LineSums`, and a list for `PlaneSums`. Each class accepts only its
    # own form, which is why their methods tell the checker to ignore the narrower `override`.
    Features = Union[float, list[float]]

# Below this, a sum of squares that is fading away is near to underflow, and about to lose digits.
# The second value is for 32-bit floats, which have 24 bits.
FAINTEST_SQUARES = 1e-290 if FLOAT_BITS > 24 else 1e-28
# A float x that varies by less than this share of itself shows only its own rounding.
ROUNDING_SHARE = 4 * EPSILON

# A column is dependent if the earlier columns leave less than this share of its sum of squares
# unexplained. Rounding in the running sums can leave that much by itself.
DEPENDENT_SHARE = 500 * EPSILON


class RunningSums:
    """The interface through which `RunningRegression` uses `LineSums` and `PlaneSums`."""

    weight: float  # W

    def add(self, x: Features, y: float, keep: float) -> None:
        """Multiply the weights so far by `keep`, and add a sample of weight 1.

        If a sum would not be finite, raise OverflowError and change nothing.
        """
        raise NotImplementedError

    def remove(self, x: Features, y: float) -> None:
        """Take out a sample of weight 1 that was added earlier."""
        raise NotImplementedError

    def is_worn(self, limit: int) -> bool:
        """Say whether any column's wear is more than `limit` times its present sum of squares."""
        raise NotImplementedError

    def slopes(self) -> list[float] | None:
        """Return the least-squares slopes, or None if the samples do not decide them."""
        raise NotImplementedError

    def origin(self) -> list[float]:
        """Return the sample from which the means are measured, with y last."""
        raise NotImplementedError

    def mean_offsets(self) -> list[float]:
        """Return z̄ less the origin, with y last."""
        raise NotImplementedError

    def products_with_y(self) -> list[float]:
        """Return the last row of S: Σ w·(xⱼ - x̄ⱼ)(y - ȳ) for each j, and then Σ w·(y - ȳ)²."""
        raise NotImplementedError

    # Pickles in saved format 2 have other names for some attributes. A subclass maps each to its
    # own.
    _FORMAT_2_NAMES: dict[str, str] = {}

    def __setstate__(self, state: dict[str, object]) -> None:
        """Restore the attributes from a pickle of any format."""
        for name, value in state.items():
            setattr(self, self._FORMAT_2_NAMES.get(name, name), value)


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


def _place(i: int, j: int) -> int:
    """Return the position of entry (i, j) in a symmetric matrix's lower triangle, read by rows."""
    if j > i:
        i, j = j, i
    entries_in_earlier_rows = i * (i + 1) // 2
    return entries_in_earlier_rows + j


class PlaneSums(RunningSums):
    """The sums for `width` features, from which samples can fade or be removed.

    The origin is the latest sample. S is symmetric, so only its lower triangle is kept.
    """

    _FORMAT_2_NAMES = {
        "origin": "_origin",
        "mean": "_offsets",
        "wear": "_wear",
        "sums": "_triangle",
        "_lost": "_excesses",
    }

    def __init__(self, width: int) -> None:
        size = width + 1  # y is the last column
        self.width = width
        self.weight = 0.0
        self._origin = [0.0] * size
        self._offsets = [0.0] * size  # z̄ less the origin
        self._wear = [0.0] * size
        self._pairs = [(i, j) for i in range(size) for j in range(i + 1)]
        self._triangle = [0.0] * len(self._pairs)  # Sᵢⱼ for each (i, j) of `_pairs`
        # These two hold indices into the triangle: of the diagonal of S, and of [XᵀX | Xᵀy] by
        # rows.
        self._diagonal = [_place(i, i) for i in range(size)]
        self._places = [[_place(i, j) for j in range(size)] for i in range(width)]

    def _deviations(self, z: list[float]) -> list[float]:
        """Return d = z - z̄. The first sample is its own mean."""
        origin = self._origin if self.weight else z
        return [value - start - offset for value, start, offset in zip(z, origin, self._offsets)]

    def add(self, x: list[float], y: float, keep: float) -> None:  # type: ignore[override]
        """Multiply the weights by `keep`, and add d·dᵀ·W/(W + 1); or raise OverflowError."""
        z = x + [y]
        d = self._deviations(z)
        weight = self.weight * keep
        share = weight / (weight + 1)
        entries = zip(self._triangle, self._pairs)
        triangle = [total * keep + share * d[i] * d[j] for total, (i, j) in entries]
        if not sum(triangle) < INFINITY:  # nan fails this test too
            raise OverflowError

        self._triangle = triangle
        self.weight = weight + 1
        self._origin = z
        self._offsets = [-share * deviation for deviation in d]

    def remove(self, x: list[float], y: float) -> None:  # type: ignore[override]
        """Subtract d·dᵀ·W/(W - 1)."""
        d = self._deviations(x + [y])
        weight = self.weight - 1
        factor = self.weight / weight
        self._wear = [wear + self._triangle[k] for wear, k in zip(self._wear, self._diagonal)]
        entries = zip(self._triangle, self._pairs)
        self._triangle = [total - factor * d[i] * d[j] for total, (i, j) in entries]
        self.weight = weight
        self._offsets = [offset - deviation / weight for offset, deviation in zip(self._offsets, d)]

    def is_worn(self, limit: int) -> bool:
        for wear, k in zip(self._wear, self._diagonal):
            if wear / limit > self._triangle[k]:
                return True
        return False

    def slopes(self) -> list[float] | None:
        """Reduce the centred [XᵀX | Xᵀy] to [I | θ], or return None if a pivot is only rounding."""
        from ..matrix import eliminate  # which a small board loads only for several features

        triangle = self._triangle
        rows = [[triangle[k] for k in places] for places in self._places]
        for j in range(self.width):
            x = self._origin[j]
            rounding = ROUNDING_SHARE * x if type(x) is float else 0  # an int is exact
            noise_of_sums = DEPENDENT_SHARE * triangle[self._diagonal[j]]
            noise_of_samples = self.weight * rounding * rounding
            if rows[j][j] <= noise_of_sums + noise_of_samples + FAINTEST_SQUARES:
                return None
            eliminate(rows, j, j)
        return [row[-1] for row in rows]

    def origin(self) -> list[float]:
        return self._origin

    def mean_offsets(self) -> list[float]:
        return self._offsets

    def products_with_y(self) -> list[float]:
        return self._triangle[-(self.width + 1) :]


class CompensatedPlaneSums(PlaneSums):
    """The sums for `width` features of all the samples so far.

    Each sum's rounding error is carried into its next addition.

    The origin is the first sample. `CompensatedLineSums` explains the excesses.
    """

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.weight = 0  # an int, since adding 1 to a large float does nothing
        self._excesses = [0.0] * len(self._triangle + self._offsets)

    def add(self, x: list[float], y: float, keep: float) -> None:  # type: ignore[override]
        """Add d·dᵀ·W/(W + 1), or raise OverflowError. Nothing fades here, so `keep` is always 1."""
        z = x + [y]
        d = self._deviations(z)
        count = self.weight + 1
        share = self.weight / count

        # The triangle and the offsets are summed alike, so they go through as one list.
        old = self._triangle + self._offsets
        terms = [share * d[i] * d[j] for i, j in self._pairs]
        terms += [deviation / count for deviation in d]
        steps = [term - excess for term, excess in zip(terms, self._excesses)]
        new = [total + step for total, step in zip(old, steps)]
        if not sum(new) < INFINITY:  # nan fails this test too
            raise OverflowError

        self._excesses = [(after - before) - step for after, before, step in zip(new, old, steps)]
        triangle_size = len(self._triangle)
        self._triangle = new[:triangle_size]
        self._offsets = new[triangle_size:]
        if not self.weight:
            self._origin = z
        self.weight = count
