"""The means and sums of squares that can be read straight off a fit's moments."""

from __future__ import annotations

from ..arithmetic.integers import quotient
from ..arithmetic.ratio import Ratio
from ..matrix.core import quadratic_form
from ..runtime import EPSILON, FLOAT_BITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..moments import Moments
    from . import Fit
    from .line import Line

# A float in the data is trusted to this many epsilons: 1e-14, which allows for a few operations
# on it, or for a spreadsheet's 15 digits. Any other number is trusted entirely.
DATA_ROUNDING = 45
# Shifting down by this multiplies by ε².
ROUNDING_SHIFT = 2 * FLOAT_BITS - 2


def total_weight(fit: Fit) -> Ratio:
    """Return W = Σ w, which without weights is the number of rows."""
    return Ratio(fit.moments.sums[0][0], fit.moments.over())


def is_weighted(fit: Fit) -> bool:
    """Say whether any weight differs from 1. Only if none does are Σ w = n and Σ log w = 0."""
    return bool(fit.moments.log_weight or total_weight(fit) - fit.moments.count)


def total_squares(fit: Fit, j: int = -1, centred: bool = False) -> Ratio:
    """Return TSS = Σ w·(y - ȳ)², or without an intercept Σ w·y²; or the same for column j."""
    sums = fit.moments.sums
    weight, total = sums[0][0], sums[0][j] if centred or fit.options.fit_intercept else 0
    return Ratio(max(weight * sums[j][j] - total * total, 0), weight * fit.moments.over())


def residual_squares(moments: Moments, line: Line) -> Ratio:
    """Return RSS = Σ w·(h - y)² = θᵀXᵀXθ - 2θᵀXᵀy + yᵀy."""
    squares = quadratic_form(moments.sums, line.numerators + [-line.denominator])
    return Ratio(max(squares, 0), line.denominator**2 * moments.over())


def rounding_products(fit: Fit, sums: list[list[int]]) -> list[tuple[int, int, int]]:
    """Return i, j and the sum of products of the data's rounding in those terms, over ε².

    An error of δ·x in x is one of a·δ·xᵃ in xᵃ. So the errors in xᵃ and xᵇ have products that sum
    to a·b·δ²·Σxᵃxᵇ, and those in different columns are unrelated.
    """
    sharing: dict[int, list[tuple[int, int]]] = {}  # for each column, its terms and powers
    for i, term in enumerate([] if fit.options.ridge else fit.design.terms):
        for x in set(term):
            if not fit.moments.whole[x]:
                sharing.setdefault(x, []).append((i, term.count(x) * DATA_ROUNDING))
    groups = sharing.values()
    return [(i, j, a * b * sums[i + 1][j + 1]) for g in groups for i, a in g for j, b in g]


def centre_of(fit: Fit) -> list[float]:
    """Return each column's mean as a float, or as an int where that loses nothing useful.

    Taking an int from an int is exact however long they are, as with a timestamp.
    """
    (weight, *totals), design = fit.moments.sums[0], fit.design
    centre: list[float] = [0] * design.width
    for total, (j, *others) in zip(totals, design.terms):
        if not others and design.can_shift(j):
            mean = quotient(total, weight)
            centre[j] = round(mean) if fit.moments.whole[j] or abs(mean) * EPSILON >= 1 else mean
    return centre
