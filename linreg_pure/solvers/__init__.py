"""The algorithms of `textbook` again, as `LinearRegression` runs them.

Each is a function of a `Problem`, which holds sums over the rows, so no solver reads a row.
`closed_form` and `normal_equation` are direct: they reach a `Solution` in a fixed number of steps.
`gradient_descent` approaches the answer, and its module is loaded only by a fit that asks for it.
"""

from __future__ import annotations

from ..matrix import eliminate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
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


def closed_form(problem: Problem[Real]) -> Solution[Real]:
    """Return the slope Σ(xᵢ - x̄)(yᵢ - ȳ) / Σ(xᵢ - x̄)² of a problem with one feature."""
    sxx = problem.xtx[0][0]
    sxy = problem.xty[0]
    x_is_constant = problem.is_dependent(0, sxx, {})
    if x_is_constant:
        return Solution([problem.zero], [[problem.zero]], dropped=[0])
    slope = sxy / sxx
    inverse = problem.one / sxx
    return Solution([slope], [[inverse]], dropped=[])


def normal_equation(problem: Problem[Real]) -> Solution[Real]:
    """Reduce [XᵀX | Xᵀy | I] to [I | θ | (XᵀX)⁻¹], passing over the dependent columns.

    XᵀX is symmetric and positive semidefinite, so pivoting down the diagonal is stable and no
    row is swapped. Without swaps, the entries have a meaning. When column j's turn comes, its
    entries above the diagonal are the coefficients of its regression on the earlier columns, and
    its pivot is the mean square that this regression leaves unexplained.
    """
    p = len(problem.xty)
    unit_rows = [[problem.one if k == j else problem.zero for k in range(p)] for j in range(p)]
    rows = [problem.xtx[j] + [problem.xty[j]] + unit_rows[j] for j in range(p)]
    kept: list[int] = []
    dropped: list[int] = []
    for j in range(p):
        regression = {k: rows[k][j] for k in kept}
        if problem.is_dependent(j, rows[j][j], regression):
            rows[j] = [problem.zero] * len(rows[j])
            dropped.append(j)
        else:
            eliminate(rows, j, j)
            kept.append(j)
    theta = [row[p] for row in rows]
    inverse = [row[p + 1 :] for row in rows]
    return Solution(theta, inverse, dropped)


def direct_solver(name: str) -> Callable[[Problem[Real]], Solution[Real]]:
    """Return the direct solver for a model whose `solver` option is `name`.

    Gradient descent gets `normal_equation`, since standard errors need (XᵀX)⁻¹.
    """
    if name == "closed_form":
        return closed_form
    return normal_equation
