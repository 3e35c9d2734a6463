"""What a formula's terms are made of, once the types of its columns are known.

Each factor is either a category, whose values are levels, or a product of numerics. A numeric is an
expression that is worked out for each row, such as `x` or `log(x)`. `I(x^2)` is not one: it is the
product of x and x, which a kernel can multiply without rounding.
"""

from __future__ import annotations

from ..arithmetic import Ratio
from ..data.cell_types import BOOL, DATE, DATES, DATETIME, NUMBER, TEXT, TypedRows
from ..design import MAX_DEGREE
from ..errors import InputError, OptionError
from ..expressions import LOGICAL, column
from ..expressions.evaluate import Calculator, with_text_as_dates
from ..expressions.tokens import NAME
from ..moments import Extents

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..data.cells import Block
    from ..expressions import Expression
    from ..moments import Term
    from ..moments.level_totals import Categories, Level
    from .terms import Formula

# These functions make a category of any column.
CATEGORICAL = ("C", "lower", "quarter", "month", "weekday", "hour")
# The other types that a column may have in new rows, as (learned, found).
COMPATIBLE = {(NUMBER, BOOL), (DATE, DATETIME), (DATETIME, DATE)}
# Ints from here up may be codes, such as zip codes, of a column that was learned as text.
LEAST_CODE = 100


class TermParts:
    """One of a formula's terms: a `product` of numerics, in each cell of some `categories`."""

    def __init__(self, product: Term, categories: Categories) -> None:
        self.product = product
        self.categories = categories


class Factors:
    """A formula's `numerics` and `categories`, and the `parts` of each term, by their places there.

    `types` are the columns' types. `orders` has the levels, in their own order, of each column that
    came as categorical. The last categories may be `absorbed`, and the others are `shown`.
    """

    def __init__(
        self, formula: Formula, types: dict[str, str], orders: dict[str, list[Level]]
    ) -> None:
        self.formula = formula
        self.types = types
        self.orders = orders
        self.numerics: list[Expression] = []
        self.categories: list[Expression] = []
        self.category_places: dict[int, int] = {}  # by the factor's place in the formula
        products: dict[int, Term] = {}  # likewise, for the other factors
        for k in formula.used:
            factor = formula.factors[k]
            if self._is_category(factor):
                self.category_places[k] = len(self.categories)
                self.categories.append(factor)
            else:
                products[k] = self._as_product(factor)
        self.shown = range(len(self.categories))
        self.categories += formula.absorbed
        self.absorbed = range(len(self.shown), len(self.categories))

        self.parts = []
        for term in formula.terms:
            product = sorted([j for k in term for j in products.get(k, ())])
            if len(product) > MAX_DEGREE:
                raise OptionError(f"a term may multiply at most {MAX_DEGREE} numbers")
            categories = [self.category_places[k] for k in term if k not in products]
            self.parts.append(TermParts(tuple(product), tuple(categories)))

        # A kernel sums each numeric alone, and each term that has no category.
        self.plain_terms: list[Term] = [(j,) for j in range(len(self.numerics))]
        for part in self.parts:
            if not part.categories and part.product not in self.plain_terms:
                self.plain_terms.append(part.product)
        self.y_product: Term = (len(self.numerics),)  # in a product, y comes after the numerics

    def _is_category(self, factor: Expression) -> bool:
        if factor.kind == NAME:
            return factor.value in self.orders or self.types.get(factor.value) in (TEXT, BOOL)
        return factor.kind in CATEGORICAL or factor.without_brackets().kind in LOGICAL

    def _as_product(self, expression: Expression) -> Term:
        """Return the places of the numerics whose product this is, adding any that are new."""
        kind = expression.kind
        parts = expression.parts
        if kind == "I":
            return self._as_product(parts[0])
        if kind == "*" and parts[0].columns() and parts[1].columns():
            return self._as_product(parts[0]) + self._as_product(parts[1])
        if kind == "^" and parts[1].text.isdigit() and 0 < int(parts[1].text) <= MAX_DEGREE:
            repeated = self._as_product(parts[0]) * int(parts[1].text)
            return repeated[: MAX_DEGREE + 1]  # enough to be refused, however powers are nested
        for j, numeric in enumerate(self.numerics):
            if numeric.text == expression.text:
                return (j,)
        self.numerics.append(expression)
        return (len(self.numerics) - 1,)

    def needed_totals(self) -> dict[Categories, set[Term]]:
        """Return which products must be summed in the cells of which categories.

        Each term with a category is multiplied by every term, by the constant and by y. Each
        category's weights are summed alone too, which shows what levels it has.
        """
        needed: dict[Categories, set[Term]] = {(c,): {()} for c in range(len(self.categories))}
        parts = self.parts + [TermParts((), (c,)) for c in self.absorbed]
        partners = parts + [TermParts((), ()), TermParts(self.y_product, ())]
        for a in parts:
            if a.categories:
                for b in partners:
                    categories = tuple(sorted(set(a.categories + b.categories)))
                    needed.setdefault(categories, set()).add(tuple(sorted(a.product + b.product)))
        return needed

    def evaluate(
        self, rows: TypedRows, block: Block, exact: bool, with_y: bool
    ) -> tuple[Block, list[Sequence[Level]]]:
        """Return the block with the numerics for features, and each row's level of each category.

        The rows must have been `conformed`. `with_y` asks for the formula's left side, if any.
        """
        for c in self.shown:
            if self.categories[c].kind == NAME:
                rows.refuse_if_unread(self.categories[c].value)
        calculator = Calculator(rows, self.types, exact)
        y = block.y
        if with_y and self.formula.response:
            y = calculator.numbers(self.formula.response)
        numerics = [calculator.numbers(numeric) for numeric in self.numerics]
        levels = [calculator.levels(category) for category in self.categories]
        offset = self.formula.offset
        if offset is None:
            return block.with_columns(numerics, y), levels
        offsets = calculator.numbers(offset)
        block = block.with_columns(numerics, calculator.less(y, offsets, offset) if with_y else y)
        block.offsets = list(map(float, offsets.cells))
        return block, levels

    def inputs_of(self, numeric: Expression) -> list[Expression]:
        """Return what is held at its mean, to hold a numeric at a typical value.

        That is its columns, so that log(x) is held at the log of x's mean. If any of them is not a
        number, it is the numeric itself.
        """
        names = sorted(set(numeric.columns()))
        if all(self.types[name] in (NUMBER, BOOL) for name in names):
            return list(map(column, names))
        return [numeric]

    def inputs(self) -> list[Expression]:
        """Return the inputs of all the numerics and of any offset, if there is a category."""
        if not self.categories:
            return []
        offsets = [] if self.formula.offset is None else [self.formula.offset]
        inputs = {x.text: x for each in self.numerics + offsets for x in self.inputs_of(each)}
        return list(inputs.values())

    def extents(self, rows: TypedRows, block: Block, exact: bool) -> Extents:
        """Return the extents of some rows, whose numerics `evaluate` has put in the block."""
        if not self.categories:
            return Extents.of_features(block.features)
        known = {numeric.text: values for numeric, values in zip(self.numerics, block.features)}
        totals = {}
        for each in self.inputs():
            if each.text not in known:
                known[each.text] = Calculator(rows, self.types, exact).numbers(each)
            integers = known[each.text].as_integers()
            totals[each.text] = Ratio(sum(integers.values), integers.denominator())
        return Extents([], totals)

    def merged(self, other: Factors) -> Factors:
        """Return the factors for the rows of both, or refuse to join them."""
        types = {name: wider_type(kind, other.types.get(name)) for name, kind in self.types.items()}
        other_types = {
            name: wider_type(kind, types.get(name)) for name, kind in other.types.items()
        }
        mine = [each.text for each in self.formula.factors + self.categories]
        theirs = [each.text for each in other.formula.factors + other.categories]
        if mine != theirs or types != other_types:
            raise InputError(
                f"cannot join rows whose columns are {self.types} with {other.types}; each must be"
                + " of one type, and categorical in both or in neither"
            )
        orders = dict(other.orders)
        for name, order in self.orders.items():
            orders[name] = _shared_order(order, orders.get(name, order))
        if types == self.types and orders == self.orders:
            return self
        return Factors(self.formula, types, orders)


def wider_type(learned: str, found: str | None) -> str:
    """Return a column's type after more rows: dates become dates and times once one has a time."""
    return DATETIME if learned == DATE and found == DATETIME else learned


def _shared_order(first: list[Level], second: list[Level]) -> list[Level]:
    """Return the longer order of levels if the other agrees with it, or else none at all."""
    short, long = (first, second) if len(first) <= len(second) else (second, first)
    if short and short == [level for level in long if level in short]:
        return long
    return []


def conformed(rows: TypedRows, types: dict[str, str]) -> TypedRows:
    """Return the rows with each column as the type that was learned for it, or refuse them."""
    for name, cells in rows.columns.items():
        if name not in types:
            continue
        learned = types[name]
        if learned in DATES:
            rows = with_text_as_dates(rows, name)
        found = rows.type_of(name)
        if learned == BOOL and found == NUMBER and set(cells) <= {0, 1}:
            rows = rows.with_column(name, list(map(bool, cells)))
        elif learned == TEXT and set(map(type, cells)) == {int} and min(cells) >= LEAST_CODE:
            rows = rows.with_column(name, list(map(str, cells)))
        elif found != learned and (learned, found) not in COMPATIBLE:
            rows.refuse_if_unread(name)
            shown = repr(rows.columns[name][0])[:60]
            raise InputError(
                f"{rows.where(0)}, column {name!r}: {shown} is of type {found}, but the model has"
                + f" that column as {learned}"
            )
    return rows
