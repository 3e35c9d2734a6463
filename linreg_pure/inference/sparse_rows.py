"""The rows of a formula with many levels, as just their nonzero terms. This needs full Python.

A row's coordinates are q = Ru, where u is its constant and terms. q is dense, but u is mostly
zeros. So a second pass sums u, and applies R once to the sums. That squares any cancellation in Ru,
so it is done only where there is little.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING

from ..data.cells import Block
from ..design import Design
from ..fitting import Fit
from ..formula import FormulaDesign
from ..matrix import dot, mirrored, multiply_vector, transpose
from ..moments import term_values, times
from ..observations import Observations
from .row_vectors import Column, FloatMatrix, SparseVectors

if TYPE_CHECKING:
    from ..moments.level_totals import Level

# With fewer terms than this for each of the formula's own, full rows are as quick.
LEAST_TERMS_PER_SLOT = 4
# A coordinate's parts may be this many times its size. Squared, that leaves 11 digits.
LARGEST_PARTS = 1 << 8


def has_sparse_rows(fit: Fit) -> bool:
    """Say whether most of a row's terms are zero, and its cells may be taken as floats."""
    design = fit.design
    if not isinstance(design, FormulaDesign) or fit.options.exact:
        return False
    return len(design.terms) > LEAST_TERMS_PER_SLOT * (len(design.factors.parts) + 1)


class SparseRows:
    """`r` is R, for numerics that are measured from the `origin`. `sizes` are u's typical ones."""

    def __init__(
        self, design: Design, origin: list[float], r: FloatMatrix, sizes: list[float]
    ) -> None:
        assert isinstance(design, FormulaDesign)
        self._design = design
        self._origin = origin
        self.r = r
        self.sizes = sizes
        self._groups = [group.places for group in design.term_groups()]

    def is_accurate(self) -> bool:
        """Say whether no coordinate is a small difference between large parts."""
        for line in self.r:
            parts = times(line, self.sizes)
            by_slot = [math.hypot(*[parts[j + 1] for j in places]) for places in self._groups]
            if abs(parts[0]) + sum(by_slot) > LARGEST_PARTS:
                return False
        return True

    @cached_property
    def _gram(self) -> FloatMatrix:
        """RᵀR."""
        columns = transpose(self.r)
        return mirrored([multiply_vector(columns[: i + 1], c) for i, c in enumerate(columns)])

    def encode(self, observations: Observations) -> Iterator[tuple[Block, SparseVectors]]:
        """Yield the rows, with just the numerics for features, and their vectors u."""
        for block, levels in self._design.encode_levels(observations):
            yield block, SparseVectors(self._slots(block, levels), self._gram)

    def lengths(self, block: Block) -> list[float] | None:
        """Return ‖Ru‖ for the rows of an encoded block, or None if any is beyond a float."""
        try:
            squares = SparseVectors(self._slots(block, block.levels), self._gram).squared_lengths()
        except OverflowError:
            return None
        return list(map(math.sqrt, squares)) if math.isfinite(sum(squares)) else None

    def _slots(
        self, block: Block, levels: Sequence[Sequence[Level]]
    ) -> list[tuple[Sequence[int], Column]]:
        design = self._design
        ones = [1.0] * block.count
        numerics: list[Column] = []
        for column, start in zip(block.features[: design.numeric_count], self._origin):
            numerics.append([float(x - start) for x in column.cells])
        slots: list[tuple[Sequence[int], Column]] = [([0] * block.count, ones)]
        for part, own in zip(design.factors.parts, self._groups):
            if not own:
                continue
            values = term_values([part.product], numerics, times)[0] if part.product else ones
            by_cell = {tuple(design.columns[j].levels.values()): j + 1 for j in own}
            level_columns = [levels[c] for c in part.categories]
            cells = zip(*level_columns) if level_columns else repeat((), block.count)
            found = list(map(by_cell.get, cells))
            # A row in a baseline has no term here, and gets a zero in the slot's first place.
            places = [place or own[0] + 1 for place in found]
            slots.append((places, [value if place else 0.0 for place, value in zip(found, values)]))
        return slots

    def products_of_coordinates(self, lower: FloatMatrix) -> FloatMatrix:
        """Turn the lower triangle of some M = Σ u·uᵀ into RMRᵀ."""
        full = mirrored(lower)
        rows = [multiply_vector(full, line) for line in self.r]
        return mirrored(
            [[dot(row, line) for line in self.r[: i + 1]] for i, row in enumerate(rows)]
        )
