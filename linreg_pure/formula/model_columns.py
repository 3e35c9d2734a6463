"""The columns of a formula's model, one for each coefficient, and their moments.

A category's first level is its baseline. In most terms the baseline gets no column of 0s and 1s, so
each other level's coefficient is a contrast: its difference from the baseline.
"""

from __future__ import annotations

from ..arithmetic import common_twos
from ..design import MAX_TERMS
from ..errors import OptionError
from ..matrix import mirrored
from ..moments import Moments
from .levels import level_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..moments import Term
    from ..moments.level_totals import Categories, Cell, Level, LevelTotals
    from .factors import Factors


def contrasted_categories(factors: Factors, has_intercept: bool) -> list[list[int]]:
    """Return, for each term, the places of the categories whose baseline gets no column there.

    R's rule is to leave it out if the term's other factors are all in one earlier term, or if it
    has no others. The column then usually follows from the rest. With no intercept, the first
    category keeps every level, and so stands in for one.
    """
    terms = factors.formula.terms
    has_constant = has_intercept
    result = []
    for i, term in enumerate(terms):
        contrasted = []
        for k in term:
            if k not in factors.category_places:
                continue
            rest = set(term) - {k}
            if not has_constant:
                has_constant = True
            elif not rest or any(rest <= set(earlier) for earlier in terms[:i]):
                contrasted.append(factors.category_places[k])
        result.append(contrasted)
    return result


def count_columns(categories: Categories, contrasted: list[int], level_counts: list[int]) -> int:
    """Return how many columns a term of these categories has, counting those of empty cells."""
    count = 1
    for c in categories:
        count *= level_counts[c] - 1 if c in contrasted else level_counts[c]
    return count


def require_few_columns(factors: Factors, count_cells: Callable[[Categories], int]) -> int:
    """Refuse levels that are already sure to make too many columns, whatever rows are to come.

    `count_cells` says how many cells of some categories have rows. Return the number of columns,
    counting those of empty cells; or 0 if there is no category.
    """
    if not factors.shown:
        return 0
    level_counts = [count_cells((c,)) for c in factors.shown]
    terms = list(zip(factors.parts, contrasted_categories(factors, True)))
    counts = [count_columns(part.categories, own, level_counts) for part, own in terms]
    if sum(counts) <= MAX_TERMS:
        return sum(counts)

    # An empty cell does not count against the limit, and nor does a cell of a baseline. So a term
    # has at least as many columns as it has cells with rows, less all of its baselines' cells.
    fewest = 0
    for part, count in zip(factors.parts, counts):
        if part.categories:
            baseline_cells = count_columns(part.categories, [], level_counts) - count
            count = max(count_cells(part.categories) - baseline_cells, 0)
        fewest += count
    if fewest > MAX_TERMS:
        raise too_many_levels(factors, level_counts)
    return sum(counts)


def too_many_levels(factors: Factors, level_counts: list[int]) -> OptionError:
    """Return the error for a model of too many columns, which blames the largest category."""
    most = max(level_counts)
    name = factors.categories[level_counts.index(most)].text
    return OptionError(
        f"{name} has {most} levels or more, which takes the model past the limit of {MAX_TERMS}"
        + f" columns. To allow for it with no coefficient for each level, write y ~ x | {name}."
        + " If it holds IDs that never repeat, leave it out"
    )


class ModelColumn:
    """A `product` of numerics in the rows that have certain levels, and 0 in all other rows.

    `levels` maps the place of each of its categories to the level. It `is_empty` if no fitted row
    has those levels together.
    """

    def __init__(
        self, name: str, product: Term, levels: dict[int, Level], is_empty: bool = False
    ) -> None:
        self.name = name
        self.product = product
        self.levels = levels
        self.is_empty = is_empty


class ColumnLayout:
    """`by_term` has each formula term's columns, in R's order and with statsmodels' names.

    A cell with no rows has a column too, as in R, unless that would take the model past its limit.
    Then the `sparse` sets of categories have columns only for the cells that have rows.
    """

    def __init__(
        self,
        factors: Factors,
        levels: list[list[Level]],
        filled_cells: dict[Categories, set[Cell]],
        contrasts: list[list[int]],
    ) -> None:
        self._factors = factors
        self._levels = levels
        self._filled_cells = filled_cells
        level_counts = [len(levels[c]) for c in factors.shown]
        terms = list(zip(factors.parts, contrasts))
        counts = [count_columns(part.categories, own, level_counts) for part, own in terms]
        omits_empty_cells = sum(counts) > MAX_TERMS

        self.by_term: list[list[ModelColumn]] = []
        self.sparse: list[Categories] = []
        for i, (part, contrasted) in enumerate(terms):
            if omits_empty_cells and len(part.categories) > 1:
                cells = self._cells_with_rows(part.categories, contrasted)
            else:
                cells = self._every_cell(part.categories, contrasted)
            if len(cells) < counts[i]:
                self.sparse.append(part.categories)
            self.by_term.append([self._column(i, cell, contrasted) for cell in cells])
        # Without an intercept a category has one more column. `fit_intercept` may yet change, so
        # that one is left for `solve` to refuse.
        if sum(map(len, self.by_term)) > MAX_TERMS + 1:
            raise too_many_levels(factors, level_counts)

    def _every_cell(self, categories: Categories, contrasted: list[int]) -> list[Cell]:
        """Return the cells that get a column. The first category's level changes fastest."""
        cells: list[Cell] = [()]
        for c in categories:
            levels = self._levels[c][1:] if c in contrasted else self._levels[c]
            cells = [cell + (level,) for level in levels for cell in cells]
        return cells

    def _cells_with_rows(self, categories: Categories, contrasted: list[int]) -> list[Cell]:
        """Return those of `_every_cell` that have rows, without going through the rest."""
        ranks = [{level: n for n, level in enumerate(self._levels[c])} for c in categories]
        kept = []
        for cell in self._filled_cells[categories]:
            places = [rank[level] for rank, level in zip(ranks, cell)]
            has_baseline = any(n == 0 and c in contrasted for c, n in zip(categories, places))
            if not has_baseline:
                kept.append(places)
        kept.sort(key=lambda places: places[::-1])
        return [tuple([self._levels[c][n] for c, n in zip(categories, places)]) for places in kept]

    def _column(self, i: int, cell: Cell, contrasted: list[int]) -> ModelColumn:
        """Return the column of the formula's term i for one cell."""
        factors = self._factors
        part = factors.parts[i]
        levels = dict(zip(part.categories, cell))
        term = factors.formula.terms[i]
        names = []
        for k in factors.formula.written.get(term, term):
            factor = factors.formula.factors[k]
            name = factor.label()
            if k in factors.category_places:
                c = factors.category_places[k]
                mark = "T." if c in contrasted else ""  # for "treatment" contrasts
                name += f"[{mark}{level_name(factor, levels[c])}]"
            names.append(name)
        is_empty = len(cell) > 1 and cell not in self._filled_cells[part.categories]
        return ModelColumn(":".join(names), part.product, levels, is_empty)


def column_moments(
    columns: list[ModelColumn],
    factors: Factors,
    plain: Moments,
    level_totals: LevelTotals,
    unrounded: list[bool],
) -> Moments:
    """Return the moments that a kernel would make from these columns, were they written out.

    The product of two columns with no levels is among the `plain` moments. Any other is the total
    of their numerics in the cell where both are nonzero. `unrounded` is as in `Moments`.
    """
    z = [ModelColumn("1", (), {})] + columns + [ModelColumn("y", factors.y_product, {})]
    plain_places = plain_places_of(factors)
    denominator = level_totals.common_denominator(plain.denominator)
    plain_factor = denominator // plain.denominator
    tables = level_totals.tables
    table_factors = {key: denominator // table.denominator for key, table in tables.items()}

    def entry(a: ModelColumn, b: ModelColumn) -> int:
        if a.is_empty or b.is_empty:
            return 0
        if not (a.levels or b.levels):
            return plain.sums[plain_places[a.product]][plain_places[b.product]] * plain_factor
        levels = dict(a.levels)
        for c, level in b.levels.items():
            if levels.setdefault(c, level) != level:
                return 0  # no row has two levels of one category
        categories = tuple(sorted(levels))
        cell = tuple([levels[c] for c in categories])
        key = categories, tuple(sorted(a.product + b.product))
        return tables[key].totals.get(cell, 0) * table_factors[key]

    sums = mirrored([[entry(a, b) for b in z[: i + 1]] for i, a in enumerate(z)])
    noise = None
    if plain.noise is not None:
        noise = []
        for i, column in enumerate(z[1:], 1):
            if column.levels or column.is_empty:
                # `float_kernel` defines √noise as k + √2·‖a‖. Totals by level are exact, so k = 0.
                noise.append(2 * sums[i][i])
            else:
                noise.append(plain.noise[plain_places[column.product] - 1] * plain_factor)
    twos = common_twos([denominator])
    divisor = denominator >> twos
    return Moments(
        plain.count, sums, twos, unrounded, plain.log_weight, noise, divisor, plain.single
    )


def plain_places_of(factors: Factors) -> dict[Term, int]:
    """Return the place in the plain moments of each product that is there, with 1 and y."""
    products: list[Term] = [()]
    products += factors.plain_terms + [factors.y_product]
    return {product: place for place, product in enumerate(products)}
