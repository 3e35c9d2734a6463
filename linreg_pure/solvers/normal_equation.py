"""The normal equation, XᵀXθ = Xᵀy."""

from __future__ import annotations

from ..matrix.core import identity
from ..matrix.elimination import eliminate
from .problem import Problem, Solution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..runtime import Real


def normal_equation(problem: Problem[Real]) -> Solution[Real]:
    """Reduce [XᵀX | Xᵀy | I] to [I | θ | (XᵀX)⁻¹], passing over the dependent columns.

    XᵀX is symmetric and positive semidefinite, so pivoting down the diagonal is stable and no
    row is swapped. Without swaps, the entries have a meaning. When column j's turn comes, its
    entries above the diagonal are the coefficients of its regression on the earlier columns, and
    its pivot is the mean square that this regression leaves unexplained.
    """
    p = len(problem.xty)
    unit_rows = identity(p, problem.one)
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
