"""Noticing new rows that break a dependence among the terms, on which the fit rests.

If a term was dropped, it followed from the others in every fitted row. For a new row in which it
does not, the prediction depends on which of those terms was the one to be dropped.
"""

from __future__ import annotations

from ..errors import DataWarning, OutOfRangeError
from ..matrix import dot, multiply_vector
from ..moments import Y, term_values, times
from ..runtime import EPSILON, mul
from ..text_table import listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..data.cells import Block
    from . import Fit

# A row keeps a dependence if it misses it by less than this share of Σ|vⱼzⱼ|.
TOLERANCE = 10_000 * EPSILON
# The same, where some features were 32-bit floats.
SINGLE_TOLERANCE = max(1e-5, TOLERANCE)


class Relation:
    """Coefficients v for which v·z = 0 in every fitted row, where z is its constant and terms."""

    def __init__(self, v: list[float], usual_sizes: list[float], tolerance: float) -> None:
        self._tolerance = tolerance
        self._v = v
        self._usual_size = dot(list(map(abs, v)), usual_sizes)

    def is_broken_by(self, z: Sequence[float]) -> bool:
        """Say whether |v·z| is more than rounding, given Σ|vⱼzⱼ| in a usual row and in this one."""
        miss = abs(dot(self._v, z))
        if miss <= self._tolerance * self._usual_size:  # as in most rows, which spares the next sum
            return False
        size_here = sum(map(abs, map(mul, self._v, z)))
        return miss > self._tolerance * (self._usual_size + size_here)


class Dependences:
    """The relation that each dropped term has with the others."""

    def __init__(self, fit: Fit) -> None:
        self._design = fit.design
        try:
            sizes = fit.equations.term_sizes()
            self._relations = [Relation(v, sizes, tolerance_for(fit)) for v in null_vectors(fit)]
        except OutOfRangeError:  # numbers beyond a float's range cannot be judged in floats
            self._relations = []

    def broken_by(self, block: Block) -> list[int]:
        """Return the labels of the rows that break any relation."""
        try:
            features: list[Sequence[float]] = [list(map(float, x.cells)) for x in block.features]
        except OverflowError:
            return []
        rows = zip([1.0] * block.count, *term_values(self._design.terms, features, times))
        broken = []
        for label, z in zip(block.labels, rows):
            if any(relation.is_broken_by(z) for relation in self._relations):
                broken.append(label)
        return broken


def doubt_about(fit: Fit) -> str:
    """Return the reason why the fit cannot tell what to predict for a doubtful row."""
    reasons = []
    all_names = fit.design.term_names()
    names = ", ".join([all_names[j] for j in fit.least_squares().dropped])
    if names:
        reasons.append(
            f"in the rows fitted {names} was constant or followed from the other columns, and here"
            + " it does not"
        )
    if len(fit.design.absorbed) > 1:
        reasons.append("no chain of fitted rows links its absorbed levels")
    return "the fit cannot tell what to predict, because " + "; or ".join(reasons)


def doubtful_warning(fit: Fit, rows: list[int]) -> DataWarning:
    """Return the warning that names these doubtful rows."""
    warning = DataWarning(f"X row {listing(rows)}: {doubt_about(fit)}")
    warning.rows = rows
    return warning


def tolerance_for(fit: Fit) -> float:
    """Return the share of Σ|vⱼzⱼ| by which the data's rounding may make a row miss a relation."""
    return SINGLE_TOLERANCE if fit.moments.single else TOLERANCE


def null_vectors(fit: Fit) -> list[list[float]]:
    """Return each dropped term's regression on the others, (XᵀX)⁻¹Xᵀzⱼ, less the term itself."""
    moments = fit.moments
    inverse = fit.least_squares().inverse()
    factor = inverse.factor / moments.denominator
    vectors = []
    for j in fit.least_squares().dropped:
        place = j + 1
        products = moments.sums[place][:Y]
        parts = multiply_vector(inverse.integers, products) if any(products) else products
        v = [float(factor * part) if part else 0.0 for part in parts]
        v[place] = -1.0
        vectors.append(v)
    return vectors
