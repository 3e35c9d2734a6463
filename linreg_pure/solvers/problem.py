"""What a solver is given and what it hands back."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..runtime import Number, Rows


class Problem:
    """Least squares on standardised columns: find the θ for which xtx·θ = xty.

    Each column, y included, has been centred and divided by its sd. Centring takes the intercept
    out of the problem, and makes `xtx` = XᵀX/m the correlation matrix. Weights, ridge and powers
    are already folded in, so no solver knows of them. (Ridge is added to the variance before
    scaling, so the diagonal is still 1.) The numbers are floats, or else exact `Ratio`s,
    which need no scaling.
    """

    def __init__(
        self,
        xtx: Rows,
        xty: list[Number],
        yty: Number,
        rounding: list[list[tuple[int, Number]]],
        one: Number,
    ) -> None:
        self.xtx = xtx
        self.xty = xty
        self.yty = yty  # 1, unless y is constant
        self._rounding = rounding  # a sparse matrix: the sums of products of the data's rounding
        self.one = one
        self.zero = one - one

    def is_dependent(self, j: int, leftover: Number, parts: dict[int, Number]) -> bool:
        """Say whether column j is, but for rounding, the sum of parts[k] times each column k.

        `leftover` is the mean square of what that sum fails to explain. It is compared with the
        mean square that the rounding of those columns, combined in the same way, would leave.
        """
        v = dict(parts)
        v[j] = self.zero - self.one
        expected = self.zero
        for k, vk in v.items():
            for other, product in self._rounding[k]:
                if other in v:
                    expected += product * vk * v[other]
        return bool(leftover <= expected)


class Solution:
    """A direct solver's answer. A dropped column has 0 in θ, and zeros throughout `inverse`."""

    def __init__(self, theta: list[Number], inverse: Rows, dropped: list[int]) -> None:
        self.theta = theta
        self.inverse = inverse  # of xtx: it gives the standard errors, and bounds the rounding
        self.dropped = dropped
