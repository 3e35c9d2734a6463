"""Working out, from one formula's sums, the moments that a smaller formula has on the same rows.

Each column of the smaller model is described in the larger one's own numerics and categories. A
column of `y ~ x` is x in every cell of `y ~ x:g`, for one, and a known number in each level of
`y ~ C(x)`. The sums of such columns follow from the larger model's totals by level.
"""

from __future__ import annotations

from ..arithmetic import to_integer_column
from ..data.cell_types import TypedRows
from ..errors import InputError
from ..expressions.evaluate import Calculator
from ..expressions.tokens import NAME
from ..matrix import mirrored
from ..moments import Moments
from .model_columns import plain_places_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..expressions import Expression
    from ..moments import Term
    from ..moments.level_totals import Categories, Cell, CellTotals, Level, LevelTotals
    from . import FormulaDesign
    from .model_columns import ModelColumn


class Recipe:
    """A column: a product of numerics, times a multiplier for the level of each of some categories.

    `multipliers[c][level]` is an integer, and 0 for a level that is not there. The whole is to be
    divided by 2^shift.
    """

    def __init__(self, product: Term, is_zero: bool = False) -> None:
        self.product = product
        self.is_zero = is_zero  # as the column of an empty cell is
        self.multipliers: dict[int, dict[Level, int]] = {}
        self.shift = 0

    def multiply(self, c: int, by_level: dict[Level, int]) -> None:
        """Multiply the column by a number for each level of category c."""
        if c in self.multipliers:
            own = self.multipliers[c]
            by_level = {level: n * own[level] for level, n in by_level.items() if level in own}
        self.multipliers[c] = by_level

    def times(self, other: Recipe) -> Recipe:
        """Return the product of two columns."""
        result = Recipe(tuple(sorted(self.product + other.product)))
        for recipe in (self, other):
            for c, by_level in recipe.multipliers.items():
                result.multiply(c, by_level)
        return result


class Nesting:
    """The larger model: its design, the moments of its plain terms, and its totals by level."""

    def __init__(self, design: FormulaDesign, plain: Moments, totals: LevelTotals) -> None:
        self._design = design
        self._factors = design.factors
        self._plain = plain
        self._plain_places = plain_places_of(design.factors)
        self._totals = totals
        self._denominator = totals.common_denominator(plain.denominator)
        self._pooled: dict[tuple[Categories, Term], CellTotals] = {}

    def moments_of(self, smaller: FormulaDesign, twins: dict[int, int]) -> Moments | None:
        """Do as `Design.joint_moments` says."""
        z = [Recipe(())]
        for j, column in enumerate(smaller.columns):
            recipe = self._recipe_for(column, smaller, by_level=False)
            if recipe is None:
                recipe = self._recipe_for(column, smaller, by_level=True)
            if recipe is None and j in twins:
                recipe = self._recipe_for(self._design.columns[twins[j]], self._design, False)
            if recipe is None:
                return None
            z.append(recipe)
        for column in self._design.columns:
            z.append(self._recipe_for(column, self._design, False) or Recipe((), is_zero=True))
        z.append(Recipe(self._factors.y_product))

        shift = max([recipe.shift for recipe in z])
        lower = []
        for i, a in enumerate(z):
            row = [self._sum_of(a, b) << (2 * shift - a.shift - b.shift) for b in z[: i + 1]]
            lower.append(row)
        count = self._plain.count
        return Moments(count, mirrored(lower), 2 * shift, [], divisor=self._denominator)

    def _recipe_for(
        self, column: ModelColumn, owner: FormulaDesign, by_level: bool
    ) -> Recipe | None:
        """Describe a design's column in our factors, or return None if it is not within our model.

        With `by_level`, a numeric that follows from one of our categories is taken as its levels.
        """
        if column.is_empty:
            return Recipe((), is_zero=True)
        recipe = Recipe(())
        own_numerics = [numeric.text for numeric in self._factors.numerics]
        product = []
        for j in column.product:
            numeric = owner.factors.numerics[j]
            if by_level and self._multiply_by_level(recipe, numeric):
                continue
            if numeric.text not in own_numerics:
                return None
            product.append(own_numerics.index(numeric.text))
        recipe.product = tuple(sorted(product))

        own_categories = [category.inside_c().text for category in self._factors.categories]
        for c, level in column.levels.items():
            text = owner.factors.categories[c].inside_c().text
            if text not in own_categories:
                return None
            recipe.multiply(own_categories.index(text), {level: 1})
        is_within = self._spans(recipe.product, set(recipe.multipliers), len(self._factors.parts))
        return recipe if is_within or owner is self._design else None

    def _multiply_by_level(self, recipe: Recipe, numeric: Expression) -> bool:
        """Multiply by a numeric that follows from the level of a category, and say if it does."""
        names = set(numeric.columns())
        for c, category in enumerate(self._factors.categories):
            column = category.inside_c()
            levels = self._design.levels[c]
            if column.kind != NAME or names != {column.value} or isinstance(levels[0], str):
                continue
            rows = TypedRows({column.value: levels}, range(len(levels)), "level")
            try:
                values = to_integer_column(Calculator(rows, {}).numbers(numeric).cells)
            except InputError:  # it is undefined at one of our levels, so the rows are others
                return False
            recipe.multiply(c, dict(zip(levels, values.values)))
            recipe.shift += values.shift
            return True
        return False

    def _spans(self, product: Term, categories: set[int], term_count: int) -> bool:
        """Say whether our first few terms can give this product its own coefficient in every cell.

        A term with those categories can, provided that earlier ones make up for its baselines.
        """
        if not product and not categories and self._design.has_intercept:
            return True
        for i, part in enumerate(self._factors.parts[:term_count]):
            own = set(part.categories)
            if part.product == product and categories <= own:
                if all(self._spans(product, own - {c}, i) for c in self._design.contrasts[i]):
                    return True
        return False

    def _sum_of(self, a: Recipe, b: Recipe) -> int:
        """Return Σ w·a·b over the common denominator, leaving aside the recipes' shifts."""
        if a.is_zero or b.is_zero:
            return 0
        both = a.times(b)
        places = self._plain_places
        if not both.multipliers and a.product in places and b.product in places:
            factor = self._denominator // self._plain.denominator
            return self._plain.sums[places[a.product]][places[b.product]] * factor

        categories = tuple(sorted(both.multipliers))
        multipliers: dict[Cell, int] = {(): 1}
        for c in categories:
            by_level = both.multipliers[c].items()
            cells = multipliers.items()
            multipliers = {cell + (level,): m * n for cell, m in cells for level, n in by_level}
        table = self._totals_by(categories, both.product)
        total = sum([m * table.totals.get(cell, 0) for cell, m in multipliers.items()])
        return total * (self._denominator // table.denominator)

    def _totals_by(self, categories: Categories, product: Term) -> CellTotals:
        """Return a product's totals by these categories, pooled from a table that has them all."""
        if (categories, product) not in self._pooled:
            for (own, own_product), table in self._totals.tables.items():
                if own_product == product and set(categories) <= set(own):
                    self._pooled[categories, product] = table.pooled(
                        list(map(own.index, categories))
                    )
                    break
        return self._pooled[categories, product]
