"""What every kind of running sums provides, and the method that they share (Welford's).

Write a sample as z = (x₁, …, xₚ, y). The sums hold the total weight W, the weighted means z̄, and
the centred sums of products S = Σ w·(z - z̄)(z - z̄)ᵀ. A new sample lies d = z - z̄ from the means:

    adding it        S ← S + d·dᵀ·W/(W + 1)        z̄ ← z̄ + d/(W + 1)        W ← W + 1
    removing it      S ← S - d·dᵀ·W/(W - 1)        z̄ ← z̄ - d/(W - 1)        W ← W - 1

The means are kept as offsets from one of the samples, called the origin. So nothing large is ever
rounded, and integer timestamps keep their digits.

Removing a sample does not remove the rounding that it caused. A column's wear measures that
rounding: it is the total of the column's sum of squares as it stood before each removal.
"""

from __future__ import annotations

from ..runtime import EPSILON, FLOAT_BITS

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
