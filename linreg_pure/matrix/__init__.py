"""Matrices, from scratch.

core          products of matrices that are plain lists of rows
elimination   Gauss-Jordan elimination on such lists
pivoting      the choice of pivots for a matrix about which nothing is known
dense         the class `Matrix`, which adds operators and checks to those three
integer_ldl   the inverse of XᵀX in long integers, for when floats are too short
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .dense import Matrix as Matrix
else:

    def __getattr__(name: str) -> type:
        """Load `Matrix` on first use, since a fit needs only `core` and `elimination`."""
        if name != "Matrix":
            raise AttributeError(name)
        from .dense import Matrix

        return Matrix
