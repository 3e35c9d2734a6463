"""Matrices, from scratch. The solvers call `core` and `elimination`, and `Matrix` wraps them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .dense import Matrix as Matrix
else:

    def __getattr__(name):
        """Load the class on first use, since a fit has no need of it."""
        if name != "Matrix":
            raise AttributeError(name)
        from .dense import Matrix

        return Matrix
