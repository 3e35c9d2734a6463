"""What a formula's terms are made of, once the types of its columns are known."""

from __future__ import annotations

from ..data.typed import BOOL, DATES, NUMBER, TEXT
from ..errors import InputError, OptionError
from . import MAX_DEGREE, Design
from .tokens import NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..runtime import Column
    from .evaluation import Rows
    from .expressions import Expression
    from .formula import Formula

CATEGORICAL = ("C", "lower", "month", "weekday", "hour")


class Encoding:
    """Each term is a product of `numerics`, within each combination of levels of some `categories`.

    `parts` gives both for each term, by their places. `kinds` are the columns' types, and `orders`
    the levels of those that came as categorical.
    """

    def __init__(self, formula: Formula, kinds: dict[str, str], orders: dict[str, list[Any]]):
        self.formula, self.kinds, self.orders = formula, kinds, orders
        self.numerics: list[Expression] = []
        self.categories: list[Expression] = []
        self.category_places: dict[int, int] = {}  # by the factor's place in the formula
        products: dict[int, tuple[int, ...]] = {}
        for k in formula.used:
            factor = formula.factors[k]
            name: Any = factor.value if factor.kind == NAME else None
            if factor.kind in CATEGORICAL or name in orders or kinds.get(name) in (TEXT, BOOL):
                self.category_places[k] = len(self.categories)
                self.categories.append(factor)
            else:
                products[k] = self._product(factor)
        self.parts = []
        for term in formula.terms:
            product = tuple(sorted([j for k in term for j in products.get(k, ())]))
            if len(product) > MAX_DEGREE:
                raise OptionError(f"a term may multiply at most {MAX_DEGREE} numbers")
            groups = [self.category_places[k] for k in term if k not in products]
            self.parts.append((product, tuple(groups)))

        # The terms with no category go through the ordinary kernels.
        self.plain = Design(None, len(self.numerics))
        for product, categories in self.parts:
            if not categories and product not in self.plain.terms:
                self.plain.terms.append(product)
                self.plain.is_linear = False

    def _product(self, expression: Expression) -> tuple[int, ...]:
        """Return the numerics whose product this is, for a kernel to multiply unrounded."""
        kind, parts = expression.kind, expression.parts
        if kind == "I":
            return self._product(parts[0])
        if kind == "*" and parts[0].columns() and parts[1].columns():
            return self._product(parts[0]) + self._product(parts[1])
        if kind == "^" and parts[1].text.isdigit() and 0 < int(parts[1].text) <= MAX_DEGREE:
            return (self._product(parts[0]) * int(parts[1].text))[: MAX_DEGREE + 1]
        texts = [each.text for each in self.numerics]
        if expression.text not in texts:
            self.numerics.append(expression)
        return ((texts + [expression.text]).index(expression.text),)

    def read(self, rows: Rows) -> tuple[list[tuple[Column, float]], list[Column]]:
        """Return the rows' checked numerics, and their level of each category."""
        for name in self.formula.columns:
            self._require_kind(rows, name)
        for factor in self.categories:
            if factor.kind == NAME:
                rows.refuse_unread(factor.value)
        checked = [rows.checked(each, self.kinds) for each in self.numerics]
        return checked, [rows.levels(each, self.kinds) for each in self.categories]

    def _require_kind(self, rows: Rows, name: str) -> None:
        learned = self.kinds[name]
        if learned in DATES:
            rows.read_as_dates(name)
        found = rows.kind(name)
        if learned == BOOL and found == NUMBER and set(rows.columns[name]) <= {0, 1}:
            rows.columns[name] = list(map(bool, rows.columns[name]))
            return
        for alike in ((found,), (NUMBER, BOOL) * (learned == NUMBER), DATES[:2]):
            if learned in alike and found in alike:
                return
        rows.refuse_unread(name)
        cell = repr(rows.columns[name][0])[:60]
        raise InputError(
            f"{rows.where(0)}, column {name!r}: {cell} is of type {found}, but the model has that"
            + f" column as {learned}"
        )

    def shared_with(self, other: Encoding) -> Encoding:
        """Return the encoding for the rows of both, or refuse."""
        mine = [each.text for each in self.formula.factors + self.categories]
        theirs = [each.text for each in other.formula.factors + other.categories]
        if mine != theirs or self.kinds != other.kinds:
            raise InputError(
                f"cannot join rows whose columns are {self.kinds} with {other.kinds}; each must be"
                + " of one type, and categorical in both or in neither"
            )
        orders = dict(other.orders)
        for name, order in self.orders.items():
            short, long = sorted([order, orders.get(name, order)], key=len)
            # Chunks that disagree on an order leave the levels to be sorted.
            orders[name] = long if short and short == [x for x in long if x in short] else []
        return self if orders == self.orders else Encoding(self.formula, self.kinds, orders)
