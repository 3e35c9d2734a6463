"""Models of some of a fit's terms. Their moments are a sub-matrix, so no row is read."""

from __future__ import annotations

from ..arithmetic.ratio import Ratio
from ..design import Design
from ..moments import Moments
from ..runtime import dot
from . import Fit
from .refinement import GUARD_BITS, Refined


def of_terms(fit: Fit, places: list[int]) -> Fit:
    """Return the unsolved fit of these terms in this order, where -1 is a column of ones."""
    old, design = fit.moments, Design(None, 0)
    design.terms = [fit.design.terms[j] if j >= 0 else () for j in places]
    order = [0] + [j + 1 for j in places] + [-1]
    sums = [[old.sums[i][j] for j in order] for i in order]
    moments = Moments(old.count, sums, old.exponent, old.whole, 0, None, old.divisor)
    return Fit(design, moments, fit.options)


class Stepwise(Refined):
    """What each column adds to those before it, which the elimination finds on its way."""

    def directions(self) -> dict[int, tuple[list[int], Ratio, Ratio]]:
        """Return what earlier terms leave of each one that is kept. The constant is -1.

        That is its integer coefficients on the constant and the terms, its Σ w·q², and its Σ w·q·y.
        These columns q are orthogonal.
        """
        bits, top, found = self._bits, max(self._halves), {}
        for j, (v, pivot) in enumerate(zip(self._inverse.rows, self._inverse.pivots)):
            if pivot:
                own = [c << top - h for c, h in zip(v, self._halves)]
                square, product = pivot << bits + 2 * top, dot(own, self._b[: j + 1])
                rounding = self._yy * dot(v, v) << 2 * top  # that of the elimination
                if product * product << 2 * (bits - 2 * GUARD_BITS) <= rounding:
                    product = 0
                own = [0] * self._first + own + [0] * (len(self._b) - j - 1)
                sums = Ratio(square, self._over), Ratio(product, self._over)
                found[j + self._first - 1] = own, sums[0], sums[1]
        return found


def gains(fit: Fit) -> dict[int, Ratio]:
    """Return the fall in RSS as each kept term is added to those before it."""
    found = Stepwise(fit).directions()
    return {j: product * product / square for j, (_, square, product) in found.items()}
