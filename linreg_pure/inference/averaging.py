"""A formula's coefficients averaged over the levels of its categories, with equal weight on each.

Adjusted means and type 3 tests are both made of such averages. This needs full Python.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from ..formula import FormulaDesign

if TYPE_CHECKING:
    from ..moments.level_totals import Categories, Level


class Averaging:
    """The share that each column of a design has in an average."""

    def __init__(self, design: FormulaDesign) -> None:
        self._design = design
        # A category is nested if it is only ever in a term with some others, as b is in a/b. It is
        # then averaged over just the levels that it has in each cell of those.
        self._families: dict[int, Categories] = {}  # itself and those others
        self._counts: dict[int, Counter[tuple[Level, ...]]] = {}  # of its levels, by their cell
        terms = [set(part.categories) for part in design.factors.parts]
        for c in design.factors.shown:
            family = set.intersection(*[term for term in terms if c in term])
            key = tuple(sorted(family))
            if len(key) > 1 and family - {c} in terms and key in design.filled_cells:
                k = key.index(c)
                self._families[c] = key
                cells = design.filled_cells[key]
                self._counts[c] = Counter(cell[:k] + cell[k + 1 :] for cell in cells)

    def is_nested(self, c: int) -> bool:
        """Say whether a category is nested in others."""
        return c in self._families

    def exists(self, chosen: Mapping[int, Level]) -> bool:
        """Say whether these levels belong together: a nested one must be in its own cell."""
        for c in chosen:
            family = self._families.get(c, ())
            if family and set(family) <= set(chosen):
                if tuple(chosen[k] for k in family) not in self._design.filled_cells[family]:
                    return False
        return True

    def share(self, levels: Mapping[int, Level], chosen: Mapping[int, Level]) -> Fraction:
        """Return the share of cells that have these levels, among those with the chosen ones."""
        if any(chosen.get(c, level) != level for c, level in levels.items()):
            return Fraction(0)
        count = 1
        for c in levels:
            if c in chosen:
                continue
            if c not in self._families:
                count *= len(self._design.levels[c])
            elif self.exists(levels):
                count *= self._counts[c][tuple(levels[k] for k in self._families[c] if k != c)]
            else:
                return Fraction(0)
        return Fraction(1, count)

    def shares(self, chosen: Mapping[int, Level]) -> list[Fraction]:
        """Return each column's share of the cells that have the chosen levels."""
        design = self._design
        shares = [self.share(column.levels, chosen) for column in design.columns]
        if design.sparse:  # the last column stands for the empty cells
            covered = []
            for categories in design.sparse:
                cells = [dict(zip(categories, cell)) for cell in design.filled_cells[categories]]
                covered.append(sum(self.share(cell, chosen) for cell in cells))
            shares[-1] = Fraction(1 - min(covered))
        return shares
