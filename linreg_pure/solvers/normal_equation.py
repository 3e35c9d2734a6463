"""The normal equation, XᵀXθ = Xᵀy."""

from __future__ import annotations

from ..matrix.core import identity
from ..matrix.elimination import eliminate
from .problem import Problem, Solution


def normal_equation(problem: Problem) -> Solution:
    """Reduce [XᵀX | Xᵀy | I] to [I | θ | (XᵀX)⁻¹], passing over the dependent columns.

    XᵀX is symmetric and positive semidefinite, so pivoting down the diagonal is stable and no
    row is swapped. That gives the entries a meaning. When column j's turn comes, those above the
    diagonal are its regression on the earlier columns, and the pivot is what that leaves over.
    """
    p = len(problem.xty)
    units = identity(p, problem.one)
    rows = [a + [b] + unit for a, b, unit in zip(problem.xtx, problem.xty, units)]
    kept: list[int] = []
    for j in range(p):
        if problem.is_dependent(j, rows[j][j], {k: rows[k][j] for k in kept}):
            rows[j] = [problem.zero] * len(rows[j])
        else:
            eliminate(rows, j, j)
            kept.append(j)
    dropped = [j for j in range(p) if j not in kept]
    return Solution([row[p] for row in rows], [row[p + 1 :] for row in rows], dropped)
