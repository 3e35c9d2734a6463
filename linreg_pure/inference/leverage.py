"""The leverage of a new row z of terms: h = zᵀMz, where M = (XᵀX)⁻¹.

In floats M is factored as RᵀR, and √h is then the length of Rz.
"""

from __future__ import annotations

from math import sqrt

from ..arithmetic.integers import quotient
from ..arithmetic.ratio import Ratio
from ..design.recentring import Shift, on_both_sides
from ..fitting.evaluator import CANCELLATION, Evaluator, tame_root
from ..fitting.precision import minimum
from ..fitting.sums import total_weight
from ..matrix.core import multiply_vector, quadratic_form, transpose
from ..runtime import BLOCK_ROWS, EPSILON, distance, dot
from .covariance import Covariance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..fitting import Fit
    from ..runtime import Column, Rows


class Leverage(Evaluator):
    """√h for any row."""

    def __init__(self, fit: Fit) -> None:
        if fit.robust:  # its covariance, in the same units of σ²
            c = fit.derived(Covariance)
            self._exact = fit.robust.matrix
            self._factor = fit.robust.factor * c.df_resid / c.residual_squares
        else:
            self._exact, self._factor = fit.derived(minimum).inverse()
        self.takes_plain_rows = False  # whether Rz is accurate even if z is not centred first
        # Leverage is least at the means, or without an intercept at zero, where it vanishes.
        centred = fit.options.fit_intercept
        super().__init__(fit, from_zero=not centred, from_centre=centred)
        if self.takes_plain_rows:
            self.centre = [0.0] * fit.design.width

    def _rounds_well(self, fit: Fit, centre: list[float], sizes: list[float]) -> bool:
        shift = Shift(fit.design.terms, centre)
        rows = on_both_sides(shift.coefficients, self._exact)
        unit = self._factor / (1 << 2 * shift.gain)
        roots = [tame_root(unit * max(row[j], 0)) for j, row in enumerate(rows)]
        parts, typical = dot(roots, sizes), len(rows) * tame_root(Ratio(1) / total_weight(fit))
        r = _cholesky([[quotient(value * unit.n, unit.d) for value in row] for row in rows])
        if r is None or parts * parts > CANCELLATION * typical * typical:
            return False
        # Rz is the slopes times the terms, less a point.
        self._slopes, self._point = [tuple(row[1:]) for row in r], [-row[0] for row in r]
        if not fit.design.is_linear:
            return True
        if len(rows) * dot(roots[1:], list(map(abs, centre))) <= CANCELLATION * typical:
            moved = multiply_vector(self._slopes, centre)
            self._point, self.takes_plain_rows = [a + b for a, b in zip(self._point, moved)], True
        return True

    def of_plain_rows(self, X: Rows) -> list[float]:
        """Return the values for a list of rows that is known to be sound."""
        roots = []
        for k in range(0, len(X), BLOCK_ROWS):
            roots += self._lengths(X[k : k + BLOCK_ROWS])
        return roots

    def _of_floats(self, terms: list[Column]) -> list[float]:
        return self._lengths(list(zip(*terms)))

    def _lengths(self, rows: list[Any]) -> list[float]:
        n = len(rows)
        products = [map(dot, rows, [slopes] * n) for slopes in self._slopes[1:]]
        return list(map(distance, zip([0.0] * n, *products), [tuple(self._point)] * n))

    def _of_integers(self, rows: list[Column], over: int) -> list[float]:
        unit = self._factor / (over * over)
        return [(unit * max(quadratic_form(self._exact, z), 0)).sqrt() for z in rows]


def _cholesky(m: Rows) -> Rows | None:
    """Return the lower triangular R with RᵀR = M, or None if rounding has spoilt M.

    The diagonal is raised by a few roundings, so that an M which is only semidefinite has one too.
    """
    n = len(m)
    columns = [[0.0] * n for _ in m]
    for i in reversed(range(n)):
        pivot = m[i][i] * (1 + 2 * n * EPSILON) - dot(columns[i], columns[i])
        if m[i][i] and pivot <= 0:
            return None
        for j in range(i if m[i][i] else 0):
            columns[j][i] = (m[i][j] - dot(columns[i], columns[j])) / sqrt(pivot)
        columns[i][i] = sqrt(pivot) if m[i][i] else 0.0
    return transpose(columns)
