"""The equations of a design with absorbed categories, and their solution. This needs full Python.

Their moments are what is left once the categories are taken out. That may be tiny beside the raw
columns, and it is against the raw columns that any rounding must be judged.
"""

from __future__ import annotations

import copy

from ..arithmetic import Ratio, total_of
from ..design import Design
from ..formula.absorbed import AbsorbedDesign
from ..moments import CONSTANT, Moments, Y
from .equations import EPSILON_SQUARED_BITS, Equations, ExactLine
from .refined_solution import RefinedSolution


class WithinEquations(Equations):
    """A term that the categories explain, but for rounding, has sums of exactly zero here."""

    has_coarse_terms = True

    def __init__(self, design: Design, ridge: float) -> None:
        assert isinstance(design, AbsorbedDesign)
        projection = design.projection
        self.absorbed_rank = projection.rank
        raw = projection.raw
        self.raw = raw
        # A sum of squares is known to within this share of the raw one.
        self.resolution = Ratio(1, 1 << projection.sound_bits)

        # As in `rounding_products`, but as ratios: the data's own rounding, and then ours.
        self._rounding: dict[tuple[int, int], Ratio] = {}
        raw_equations = Equations(raw, design.shown.terms, has_intercept=True, ridge=0.0)
        for i, j, product in raw_equations.rounding_products(raw):
            self._add_rounding(i, j, Ratio(product, raw.denominator))
        for j in range(design.width):
            unresolved = raw.squares(j + 1) * self.resolution
            self._add_rounding(j, j, unresolved * (1 << EPSILON_SQUARED_BITS))

        moments = projection.within.of_places(list(range(design.width + 2)))  # which is a copy
        floors = [self._rounding[j, j] / (1 << EPSILON_SQUARED_BITS) for j in range(design.width)]
        for place, floor in enumerate([*floors, raw.squares(Y) * self.resolution], 1):
            if moments.squares(place) <= floor:
                for other, row in enumerate(moments.sums):
                    row[place] = moments.sums[place][other] = 0
        super().__init__(moments, design.terms, has_intercept=False, ridge=ridge)

    def _add_rounding(self, i: int, j: int, size: Ratio) -> None:
        self._rounding[i, j] = size + self._rounding.get((i, j), 0)

    def rounding_products(self, moments: Moments) -> list[tuple[int, int, int]]:
        if self.ridge:
            return []
        unit = moments.denominator
        return [(i, j, size.n * unit // size.d) for (i, j), size in self._rounding.items()]

    def term_sizes(self) -> list[float]:
        return self.raw.term_sizes()

    def of_places(self, places: list[int]) -> Equations:
        part = copy.copy(self)
        plain = super().of_places(places)
        part.moments = plain.moments
        part.terms = plain.terms
        part.raw = self.raw.of_places([CONSTANT, *places, Y])
        new = {place - 1: k for k, place in enumerate(places)}
        kept = [(i, j) for i, j in self._rounding if i in new and j in new]
        part._rounding = {(new[i], new[j]): self._rounding[i, j] for i, j in kept}
        return part


class WithinSolution(RefinedSolution):
    """A coefficient or a residual that is below the resolution of the sums is a true zero."""

    def __init__(self, equations: Equations) -> None:
        assert isinstance(equations, WithinEquations)
        super().__init__(equations)
        self._line = super().line()
        raw = equations.raw
        parts = [raw.squares(Y)]
        for j in range(1, len(self._line.numerators)):
            parts.append(raw.squares(j) * self._line.coefficient(j) * self._line.coefficient(j))
        self._negligible = total_of(parts) * equations.resolution

    def line(self) -> ExactLine:
        numerators = list(self._line.numerators)
        for j in range(1, len(numerators)):
            slope = self._line.coefficient(j)
            if self._equations.moments.squares(j) * slope * slope <= self._negligible:
                numerators[j] = 0
        return ExactLine(numerators, self._line.denominator)

    def residual_squares(self) -> Ratio:
        squares = super().residual_squares()
        return Ratio(0) if squares <= self._negligible else squares
