"""What a solver is given and what it hands back."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Generic

    from ..runtime import Real
else:
    # Boards have no `typing`. With these stand-ins, the base class `Generic[Real]` is `object`.
    Real = None
    Generic = {Real: object}


class Problem(Generic[Real]):
    """Least squares on standardised columns: find the θ for which xtx·θ = xty.

    Each column, y included, has been centred and divided by its standard deviation. Centring takes
    the intercept out of the problem. Over m rows,

        xtx = XᵀX/m, the correlation matrix        xty = Xᵀy/m        yty = yᵀy/m

    Weights, ridge and powers are already folded in, so no solver knows of them. (Ridge is added to
    the variance before scaling, so the diagonal of xtx is still 1.)

    The numbers are floats, or else exact `Ratio`s; `one` is the 1 of that kind of number. Ratios
    need no scaling, so they are just the centred sums times any common factor, and no entry is 1.

    `rounding` is a sparse matrix R, in which Rⱼₖ estimates the mean product of the rounding errors
    in columns j and k of the data. Row j lists pairs (k, Rⱼₖ), and pairs with the same k add up.
    """

    def __init__(
        self,
        xtx: list[list[Real]],
        xty: list[Real],
        yty: Real,
        rounding: list[list[tuple[int, Real]]],
        one: Real,
    ) -> None:
        self.xtx: list[list[Real]] = xtx
        self.xty: list[Real] = xty
        self.yty: Real = yty
        self._rounding: list[list[tuple[int, Real]]] = rounding
        self.one: Real = one
        self.zero: Real = one - one

    def is_dependent(self, j: int, leftover: Real, parts: dict[int, Real]) -> bool:
        """Say whether column j is, but for rounding, the sum of parts[k] times each column k.

        That sum less column j is Xv, where vₖ = parts[k] and vⱼ = -1. `leftover` is the mean square
        of Xv. Rounding in the data would by itself give Xv a mean square of vᵀRv, so column j is
        dependent if leftover ≤ vᵀRv.
        """
        v = dict(parts)
        v[j] = self.zero - self.one  # a Ratio has no unary minus
        from_rounding = self.zero
        for k, vk in v.items():
            for other, product in self._rounding[k]:
                if other in v:
                    from_rounding += product * vk * v[other]
        return leftover <= from_rounding


class Solution(Generic[Real]):
    """A direct solver's answer to a `Problem`.

    A dependent column is dropped: it has 0 in `theta`, and a row and column of zeros in `inverse`.
    """

    def __init__(self, theta: list[Real], inverse: list[list[Real]], dropped: list[int]) -> None:
        self.theta: list[Real] = theta
        self.inverse: list[list[Real]] = inverse  # xtx⁻¹, for standard errors and error bounds
        self.dropped = dropped  # the positions of the dependent columns
