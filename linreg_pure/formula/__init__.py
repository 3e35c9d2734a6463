"""The design of a model with a formula, and the plan that makes one by reading the rows.

`terms` parses the text. `factors` sorts its factors into numerics and categories, by the types of
the columns. `levels` and `model_columns` then turn those into the model's columns.

Take y ~ x*g + I(x^2), where g holds the texts "a" and "b".

    factors      x, g and I(x^2): the things that + : and * join
    terms        x, g, I(x^2) and x:g, as the formula counts them
    numerics     x alone, since I(x^2) is x times x
    categories   g, whose levels are a and b. A cell is one level of each of some categories
    features     x, [g is a] and [g is b]: what `encode` makes of a row
    columns      x, g[T.b], I(x^2) and x:g[T.b], one for each coefficient

Each column is a product of features, and those products are what a `Design` calls its terms.
"""

from __future__ import annotations

from ..data.cell_types import BOOL, DATE, DATES, DATETIME, NUMBER, TIME_OF_DAY
from ..data.cells import NumberColumn
from ..data.sequences import pick
from ..design import Design, Plan, TermGroup, new_kernel, shared_weights_name
from ..errors import InputError, NotEnoughDataError, OptionError, PrecisionError
from ..expressions.tokens import NAME
from ..moments import NO_EXTENTS, Sums
from ..moments.level_totals import LevelTotals, count_cells, totals_of
from ..runtime import BLOCK_ROWS, FULL_PYTHON, composed, require_full_python
from ..text_table import MOST_LISTED, plural
from .factors import Factors, conformed, wider_type
from .levels import level_name, list_levels, ordered_levels, require_sound_levels
from .model_columns import (
    ColumnLayout,
    ModelColumn,
    column_moments,
    contrasted_categories,
    require_few_columns,
)
from .terms import Formula

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..data.cell_types import TypedRows
    from ..data.cells import Block
    from ..expressions import Expression
    from ..moments import Moments
    from ..moments.level_totals import Categories, Cell, Level
    from ..observations import Observations
    from ..observations.in_memory import MemoryObservations

# Each cell costs a little in every chunk, so a formula is summed in longer chunks.
CHUNK_ROWS = 4 * BLOCK_ROWS if FULL_PYTHON else BLOCK_ROWS
# Absorbed levels are many, so it takes far more rows to bring several of each together.
ABSORBING_CHUNK_ROWS = 1 << 17
# With more columns than this, floats save less in summing than they lose in solving.
FLOAT_COLUMNS = 80
# The name of the one column that stands for all the cells that have none of their own.
EMPTY_CELLS = "(empty cells)"


def parse_for(text: str, observations: Observations) -> Formula:
    """Parse a formula over the columns of these rows.

    Its dot leaves out named weights, and named groups unless the formula mentions them.
    """
    every = observations.require_names()
    features = observations.names or []
    formula = Formula(text, features, lambda name: name in every)
    groups = [name for name in observations.groups_names if name in formula.mentioned]
    if formula.has_dot and groups:
        features = [name for name in every if name in features or name in groups]
        formula = Formula(text, features, lambda name: name in every)
    return formula


def _columns_to_read(formula: Formula, observations: Observations) -> list[str]:
    """Return the columns on the right side and, unless the rows are new, those on the left."""
    if observations.to_predict:
        return formula.columns
    if formula.response is None:
        if not observations.has_y:
            raise InputError("the left side of the formula is empty, so pass y")
        return formula.columns
    if observations.has_y:
        raise InputError("the left side of the formula gives y, so pass none")
    return formula.columns + sorted(set(formula.response.columns()) - set(formula.columns))


class FormulaPlan(Plan):
    """A parsed formula, with the `types` that any earlier rows have shown its columns to have."""

    def __init__(self, formula: Formula, fit_intercept: bool, types: dict[str, str]) -> None:
        self._formula = formula
        self._fit_intercept = fit_intercept
        self._types = types

    def columns_to_read(self, observations: Observations) -> list[str]:
        return _columns_to_read(self._formula, observations)

    def summarise(self, observations: Observations, in_floats: bool) -> tuple[Design, Sums] | None:
        if self._formula.absorbed:
            require_full_python("absorbing a category")
            if in_floats:
                raise PrecisionError("taking out the levels' means may cancel any number of digits")
        names = _columns_to_read(self._formula, observations)
        types = dict(observations.types, **self._types)
        # There is one summation, and then another whenever a column of dates turns to times.
        summations: list[_Summation] = []
        size = ABSORBING_CHUNK_ROWS if self._formula.absorbed else CHUNK_ROWS
        for rows, block in observations.typed_rows(names, size):
            rows = conformed(rows, types)
            types = self._types_after(rows, types)
            if not summations or types != summations[-1].factors.types:
                factors = Factors(self._formula, types, self._orders(observations))
                summations.append(_Summation(factors, in_floats))
            summations[-1].add(rows, block, observations.exact)

        total: tuple[Design, Sums] | None = None
        for summation in summations:
            sums = summation.sums([names[j] for j in observations.single_columns(names)])
            design = design_for(
                summation.factors, sums, self._fit_intercept, observations.weights_name
            )
            total = (design, sums) if total is None else total[0].merged(total[1], design, sums)
        return total

    def _types_after(self, rows: TypedRows, before: dict[str, str]) -> dict[str, str]:
        """Return the types of the right side's columns, and of dates that the left side counts."""
        names = list(self._formula.columns)
        if self._formula.response:
            on_left = self._formula.response.columns_used_as_numbers()
            names += [name for name in on_left if rows.type_of(name) in DATES]
        types = {}
        for name in names:
            found = rows.type_of(name)
            types[name] = wider_type(before.get(name, found), found)
        return types

    def _orders(self, observations: Observations) -> dict[str, list[Level]]:
        orders = {}
        for name in self._formula.columns:
            categorical = observations.categorical(name)
            if categorical is not None:
                orders[name] = [_composed_level(level) for level in categorical.levels]
        return orders

    def rows_for_folds(self, observations: MemoryObservations) -> MemoryObservations:
        """Return the rows with no gap and a nonzero weight, knowing their columns' types."""
        names = _columns_to_read(self._formula, observations)
        for rows, _ in observations.typed_rows(names, max(observations.row_count, 1)):
            complete = observations.without(observations.gaps + observations.weightless)
            complete.types = self._types_after(rows, {})
            return complete
        raise InputError("there are no complete rows")


class _Summation:
    """The running sums of rows whose columns all have the same types."""

    def __init__(self, factors: Factors, in_floats: bool) -> None:
        if in_floats and len(factors.plain_terms) > len(factors.numerics):
            raise PrecisionError("products of numerics are never rounded")
        self.factors = factors
        self._totals = LevelTotals({})
        self._extents = NO_EXTENTS
        self._in_floats = in_floats
        self._kernel = new_kernel(factors.plain_terms, in_floats)
        self._needed = factors.needed_totals()

    def add(self, rows: TypedRows, block: Block, exact: bool) -> None:
        """Take in more rows, as `Observations.typed_rows` yields them."""
        block, levels = self.factors.evaluate(rows, block, exact, with_y=True)
        if not self._totals.tables:  # a column of IDs is refused before the work of summing by it
            columns = require_few_columns(
                self.factors, lambda of: count_cells([levels[c] for c in of])
            )
            if self._in_floats and columns > FLOAT_COLUMNS:
                raise PrecisionError("so wide a model is quicker in integers")
        self._totals.add_rows(block, levels, self._needed)
        require_few_columns(self.factors, lambda of: len(self._totals.cells(of)))
        if self.factors.absorbed:
            from .projection import require_few_dummies

            require_few_dummies(self.factors, self._totals)
        self._kernel.add(block)
        self._extents = self._extents + self.factors.extents(rows, block, exact)

    def sums(self, single_columns: list[str]) -> Sums:
        """Return the sums, given the columns of 32-bit floats. There must have been rows."""
        moments = self._kernel.moments()
        assert moments is not None
        numerics = enumerate(self.factors.numerics)
        single = [j for j, numeric in numerics if set(numeric.columns()) & set(single_columns)]
        return Sums(moments.with_single(single), self._totals, self._extents)


def _composed_level(level: Level) -> Level:
    return composed(level) if isinstance(level, str) else level


class FormulaDesign(Design):
    """Its features are the formula's numerics, and then a 0 or 1 for every level of each category.

    Those 0s and 1s are written out only by `encode`. A fit gets their sums from totals by level.
    """

    names: list[str]

    def __init__(
        self,
        factors: Factors,
        filled_cells: dict[Categories, set[Cell]],
        fit_intercept: bool,
        weights_name: str | None,
    ) -> None:
        formula = factors.formula
        self.has_intercept = fit_intercept and formula.intercept
        if not (formula.terms or self.has_intercept):
            raise OptionError("the formula has no terms, and fit_intercept is False")
        self.factors = factors
        self.names = formula.columns
        self.column_types = factors.types
        self.response = formula.response
        self.offset = formula.offset
        self.weights_name = weights_name
        self.plain_terms = factors.plain_terms
        self.numeric_count = len(factors.numerics)
        self.filled_cells = filled_cells  # the cells that have rows

        self.levels: list[list[Level]] = []  # of each category, with its baseline first
        self.level_places: list[dict[Level, int]] = []  # of each level's feature
        self.width = self.numeric_count
        for c, category in enumerate(factors.categories):
            found = {cell[0] for cell in self.filled_cells[(c,)]}
            levels = ordered_levels(category, found, factors.orders)
            self.levels.append(levels)
            # An absorbed level has no feature, and gets just its place among its category's.
            first = self.width if c in factors.shown else 0
            places = {level: j for j, level in enumerate(levels, first)}
            if isinstance(levels[0], str):
                for j, level in enumerate(levels, first):  # a saved level may be in either form
                    places.setdefault(_composed_level(level), j)
            self.level_places.append(places)
            if c in factors.shown:
                self.width += len(levels)

        self.contrasts = contrasted_categories(factors, self.has_intercept)
        layout = ColumnLayout(factors, self.levels, self.filled_cells, self.contrasts)
        self._column_counts = list(map(len, layout.by_term))
        self.sparse = layout.sparse
        self.columns = [column for columns in layout.by_term for column in columns]
        self.terms = list(map(self._as_term, self.columns))
        self.term_count = len([column for column in self.columns if not column.is_empty])
        if self.sparse:
            # One more feature is 1 in every empty cell. The fit drops its column, which is all 0s,
            # and so a new row in such a cell is seen to be one that it cannot predict.
            self.columns.append(ModelColumn(EMPTY_CELLS, (), {}, is_empty=True))
            self.terms.append((self.width,))
            self.width += 1

    def _as_term(self, column: ModelColumn) -> tuple[int, ...]:
        levels = [self.level_places[c][level] for c, level in column.levels.items()]
        return column.product + tuple(sorted(levels))

    def _plan(self) -> FormulaPlan:
        return FormulaPlan(self.factors.formula, self.has_intercept, self.column_types)

    # From rows to sums

    def summarise(self, observations: Observations, in_floats: bool) -> tuple[Design, Sums] | None:
        return self._plan().summarise(observations, in_floats)

    def rows_for_folds(self, observations: MemoryObservations) -> MemoryObservations:
        return self._plan().rows_for_folds(observations)

    def encode(self, observations: Observations) -> Iterator[Block]:
        for block, levels in self.encode_levels(observations):
            features = block.features + self.zeros_and_ones(block.count, levels)
            encoded = block.with_columns(features, block.y)
            encoded.levels = levels
            yield encoded

    def encode_levels(
        self, observations: Observations
    ) -> Iterator[tuple[Block, list[Sequence[Level]]]]:
        """Yield the rows with just the numerics for features, and their levels of each category."""
        if observations.is_empty():
            return
        observations.require_names()
        names = _columns_to_read(self.factors.formula, observations)
        with_y = not observations.to_predict
        for rows, block in observations.typed_rows(names, CHUNK_ROWS):
            rows = conformed(rows, self.column_types)
            block, levels = self.factors.evaluate(rows, block, observations.exact, with_y)
            known = self._rows_of_known_levels(rows, levels, observations)
            if not known:
                continue
            if len(known) < block.count:
                block = block.take(known)
                levels = [pick(own, known) for own in levels]
            yield block, levels

    def _rows_of_known_levels(
        self, rows: TypedRows, levels: list[Sequence[Level]], observations: Observations
    ) -> Sequence[int]:
        """Return the places of the rows whose levels the fit saw. Refuse or note the others."""
        unknown = set()
        for c, category in enumerate(self.factors.categories):
            new_levels = {level for level in set(levels[c]) if level not in self.level_places[c]}
            if not new_levels:
                continue
            for i, level in enumerate(levels[c]):
                if level not in new_levels:
                    continue
                shown = repr(level_name(category, level))[:60]
                if not observations.skips_unknown:
                    raise InputError(
                        f"{rows.where(i)}: {category.label()} is {shown}, which the fit never saw;"
                        + f" {list_levels(category, self.levels[c])}"
                    )
                unknown.add(i)
                if len(observations.unknown_levels) < MOST_LISTED:
                    observations.unknown_levels.add(f"{category.label()} is {shown}")
        if not unknown:
            return range(len(rows.labels))
        observations.unknown += [rows.labels[i] for i in sorted(unknown)]
        return [i for i in range(len(rows.labels)) if i not in unknown]

    def zeros_and_ones(self, count: int, levels: list[Sequence[Level]]) -> list[NumberColumn]:
        """Return the features after the numerics, given each row's level of each category."""
        first = self.numeric_count
        features = [[0] * count for _ in range(first, self.width)]
        for c in self.factors.shown:
            places = self.level_places[c]
            for i, level in enumerate(levels[c]):
                features[places[level] - first][i] = 1
        for categories in self.sparse:
            for i, cell in enumerate(zip(*[levels[c] for c in categories])):
                if cell not in self.filled_cells[categories]:
                    features[-1][i] = 1
        return [NumberColumn(cells, cells.count(1)) for cells in features]

    def with_intercept(self, wanted: bool) -> Design:
        if self.has_intercept == (wanted and self.factors.formula.intercept):
            return self
        return FormulaDesign(self.factors, self.filled_cells, wanted, self.weights_name)

    def merged(self, sums: Sums, other: Design, other_sums: Sums) -> tuple[Design, Sums]:
        assert isinstance(other, FormulaDesign)
        factors = self.factors.merged(other.factors)
        both = self._converted(sums, factors.types) + other._converted(other_sums, factors.types)
        weights_name = shared_weights_name(self.weights_name, other.weights_name)
        is_alike = factors is self.factors and self.has_intercept == other.has_intercept
        has_no_new_cell = all(
            cells <= self.filled_cells[key] for key, cells in other.filled_cells.items()
        )
        if (
            is_alike
            and has_no_new_cell
            and weights_name == self.weights_name
            and not factors.absorbed
        ):
            return self, both  # as for most rows of a stream
        return design_for(factors, both, other.has_intercept, weights_name), both

    def _converted(self, sums: Sums, types: dict[str, str]) -> Sums:
        """Return this design's sums as they would be for columns of these types."""
        if types == self.column_types:
            return sums
        from .date_units import in_seconds

        return in_seconds(sums, self.factors, types)

    def moments_of(self, sums: Sums) -> Moments:
        unrounded = sums.moments.unrounded + [True] * (self.width - self.numeric_count)
        return column_moments(self.columns, self.factors, sums.moments, totals_of(sums), unrounded)

    def joint_moments(self, other: Design, twins: dict[int, int], sums: Sums) -> Moments | None:
        if not isinstance(other, FormulaDesign):
            return None
        from .nesting import Nesting

        return Nesting(self, sums.moments, totals_of(sums)).moments_of(other, twins)

    def check(self, rows: int, has_ridge: bool) -> None:
        has_enough = rows > self.term_count or has_ridge
        for c in self.factors.shown:
            category = self.factors.categories[c]
            is_vouched_for = category.kind != NAME or category.value in self.factors.orders
            require_sound_levels(category, self.levels[c], is_vouched_for, rows, has_enough)
        if self.factors.parts and not self.terms:
            name = self.factors.categories[0].text
            raise NotEnoughDataError(f"{name} has only one level, so there is nothing to fit")

    def to_document(self, sums: Sums) -> dict[str, object]:
        from .documents import to_document

        return to_document(self.factors, self.levels, totals_of(sums))

    # Describing it

    def feature_names(self) -> list[str]:
        names = []
        for j, numeric in enumerate(self.factors.numerics):
            names.append(numeric.value if numeric.kind == NAME else self.spelling(j))
        for category, levels in zip(self.factors.categories, self.levels):
            names += [f"{category.label()}[{level_name(category, level)}]" for level in levels]
        if self.sparse:
            names.append(EMPTY_CELLS)
        return names

    def numerics(self) -> list[Expression]:
        return self.factors.numerics

    def term_names(self) -> list[str]:
        return [column.name for column in self.columns]

    def term_groups(self) -> list[TermGroup]:
        formula = self.factors.formula
        groups = []
        start = 0
        for term, part, count in zip(formula.terms, self.factors.parts, self._column_counts):
            name = ":".join([formula.factors[k].label() for k in formula.written.get(term, term)])
            groups.append(TermGroup(name, range(start, start + count), set(term), not part.product))
            start += count
        return groups

    def categories_and_dates(self) -> list[str]:
        found = list(self.factors.categories)
        for numeric in self.factors.numerics + ([self.offset] if self.offset else []):
            if any(self.column_types[name] not in (NUMBER, BOOL) for name in numeric.columns()):
                found.append(numeric)
        return [each.text for each in found]

    def even_shares(self, varying: set[str]) -> dict[int, float]:
        shares = {}
        for category, places in zip(self.factors.categories, self.level_places):
            if not varying.intersection(category.columns()):
                features = set(places.values())
                shares.update({j: 1 / len(features) for j in features})
        if shares and self.sparse:  # the average takes in the empty cells
            shares[self.width - 1] = 1.0
        return shares

    def notes(self) -> list[str]:
        """Return sentences that name each baseline, and the unit of each date."""
        notes = []
        baselines = []
        for c in sorted({c for contrasted in self.contrasts for c in contrasted}):
            category = self.factors.categories[c]
            baselines.append(f"{category.label()} = {level_name(category, self.levels[c][0])}")
        if baselines:
            notes.append(plural("Baseline", len(baselines)) + ": " + ", ".join(baselines))

        for name in self.names:
            if self.column_types[name] in DATES:
                notes += self._date_notes(name)
        if self.response is not None:
            notes += self._left_side_notes(self.response)
        if self.offset is not None:
            notes.append(f"R-squared and F are for y less its offset, {self.offset.text}")
        return notes

    def _date_notes(self, name: str) -> list[str]:
        """Return the unit of a column of dates, if a numeric counts it. Two may count it apart."""
        units = set()
        for numeric in self.factors.numerics:
            if name in numeric.columns_used_as_numbers():
                units.add(self._date_unit(name, numeric))
        if not units:
            return []
        unit = "day, or per second beside a time of day" if len(units) > 1 else units.pop()
        return [f"The effect of {name} is per {unit}, counted from {self._date_origin(name)}"]

    def _left_side_notes(self, response: Expression) -> list[str]:
        """Return the unit of each column of dates that y is worked out from."""
        notes = []
        for name in sorted(set(response.columns_used_as_numbers())):
            if self.column_types.get(name) in DATES:
                unit = self._date_unit(name, response)
                origin = self._date_origin(name)
                notes.append(f"On the left side, {name} counts {unit}s from {origin}")
        return notes

    def _date_unit(self, name: str, expression: Expression) -> str:
        """Return what a column of dates counts in an expression: seconds, if beside a time."""
        types = [self.column_types.get(other) for other in expression.columns()]
        return "day" if self.column_types[name] == DATE and DATETIME not in types else "second"

    def _date_origin(self, name: str) -> str:
        return "midnight" if self.column_types[name] == TIME_OF_DAY else "1970-01-01"


def design_for(
    factors: Factors, sums: Sums, fit_intercept: bool, weights_name: str | None
) -> Design:
    """Return the design that has the levels and the cells which these sums have seen."""
    wanted: list[Categories] = [(c,) for c in range(len(factors.categories))]
    wanted += [part.categories for part in factors.parts if len(part.categories) > 1]
    filled_cells = {categories: set(totals_of(sums).cells(categories)) for categories in wanted}
    if not factors.absorbed:
        return FormulaDesign(factors, filled_cells, fit_intercept, weights_name)
    require_full_python("absorbing a category")
    from .absorbed import AbsorbedDesign

    return AbsorbedDesign(FormulaDesign(factors, filled_cells, True, weights_name), sums)
