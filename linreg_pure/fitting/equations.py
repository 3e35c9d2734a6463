"""The normal equations of the centred columns, and the way back to a model with an intercept.

Everything here is done in integers, so centring cancels no digits and no square overflows.
"""

from __future__ import annotations

from ..arithmetic.integers import split
from ..arithmetic.ratio import Ratio
from ..matrix.core import multiply_vector
from ..runtime import dot
from .line import Line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Fit


class Equations:
    """With W the total weight, matrix[i][j] = W·Σw·zᵢzⱼ - Σw·zᵢ·Σw·zⱼ, and y comes last.

    That is W² times their covariance. Without an intercept nothing is centred: the `totals` count
    as zero. The moments' integers are first shifted up by `padding` bits or more.
    """

    def __init__(self, fit: Fit, padding: int = 0) -> None:
        moments = self.moments = fit.moments.reduced()
        ridge, ridge_shift = split(fit.options.ridge)
        up, self.centred = max(padding, ridge_shift), fit.options.fit_intercept
        self.weight, self._over = moments.sums[0][0] << up, moments.over() << up
        self.totals = [total << up if self.centred else 0 for total in moments.sums[0][1:]]
        self.unit = unit = self.weight << up  # what turns one of the moments into an entry
        self.matrix = [  # it is symmetric, so this is only its lower triangle
            [unit * value - a * b for value, b in zip(row[1 : i + 2], self.totals)]
            for i, (row, a) in enumerate(zip(moments.sums[1:], self.totals))
        ]
        # Ridge adds its strength to the diagonal of XᵀX. Centring has spared the intercept.
        self.penalty = self.weight * self._over * ridge >> ridge_shift
        self.p = len(self.totals) - 1
        for j in range(self.p):
            self.matrix[j][j] += self.penalty

    def line(self, slopes: list[int], over: int) -> Line:
        """Return the line with these slopes, each over `over`, that passes through the means."""
        intercept = self.totals[-1] * over - dot(self.totals[:-1], slopes)
        return Line([intercept] + [self.weight * b for b in slopes], self.weight * over)

    def inverse(self, c: list[list[int]], over: int) -> tuple[list[list[int]], Ratio]:
        """Rebuild (XᵀX)⁻¹ from C, the inverse for the centred columns, and their means x̄:

        [ 1/W + x̄ᵀCx̄   -x̄ᵀC ]
        [     -Cx̄        C  ]
        """
        w, totals = self.weight, self.totals[:-1]
        cm, ww = multiply_vector(c, totals), w * w
        rows = [[dot(cm, totals) + self.centred * over] + [-w * value for value in cm]]
        rows += [[-w * first] + [ww * value for value in row] for first, row in zip(cm, c)]
        return rows, Ratio(self._over, w * over)


def diagonal_of(rows: list[list[int]], factor: Ratio) -> list[Ratio]:
    """Return the diagonal of what `Equations.inverse` returns."""
    return [factor * row[j] for j, row in enumerate(rows)]
