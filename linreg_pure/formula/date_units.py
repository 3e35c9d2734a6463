"""Converting sums from days to seconds, when a column of dates turns out to have times of day too.

An expression can be converted if multiplying its dates by k multiplies it by a power of k, as with
d, d - start or d/365. Its sums are then multiplied by that power of 86,400, exactly.
"""

from __future__ import annotations

from ..data.cell_types import DATE, DATETIME
from ..errors import InputError
from ..expressions import CALENDAR, Expression
from ..expressions.dates import SECONDS_IN_A_DAY
from ..expressions.tokens import COMPARISONS, NAME, STRING
from ..moments import Extents, Sums
from ..moments.level_totals import CellTotals, LevelTotals, totals_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..moments import Term
    from .factors import Factors


def in_seconds(sums: Sums, factors: Factors, types: dict[str, str]) -> Sums:
    """Return the sums that the same rows would have had, with columns of these wider `types`."""
    for category in factors.categories:
        # A bare date's level is its ISO text, but a level that is worked out would change.
        if category.inside_c().kind != NAME and _power_gained(category, factors.types, types):
            raise _cannot_convert(category)
    offset = factors.formula.offset
    if offset is not None and _power_gained(offset, factors.types, types):
        raise _cannot_convert(offset)
    powers = [_power_gained(numeric, factors.types, types) for numeric in factors.numerics]
    response = factors.formula.response
    powers.append(_power_gained(response, factors.types, types) if response else 0)

    def factor_of(product: Term) -> int:
        factor: int = SECONDS_IN_A_DAY ** sum([powers[j] for j in product])
        return factor

    moments = sums.moments.rescaled(
        [1] + list(map(factor_of, factors.plain_terms + [factors.y_product]))
    )
    tables = {}
    for (categories, product), table in totals_of(sums).tables.items():
        factor = factor_of(product)
        scaled = {cell: total * factor for cell, total in table.totals.items()}
        tables[categories, product] = CellTotals(scaled, table.denominator)
    extents = sums.extents
    if extents is not None:
        gains = {numeric.text: factor_of((j,)) for j, numeric in enumerate(factors.numerics)}
        totals = {text: total * gains.get(text, 1) for text, total in extents.totals.items()}
        extents = Extents([limit * factor_of((0,)) for limit in extents.limits], totals)
    return Sums(moments, LevelTotals(tables), extents)


def _power_gained(expression: Expression, before: dict[str, str], after: dict[str, str]) -> int:
    """Return the power of 86,400 that the change of types gives an expression, or refuse."""
    names = expression.columns()
    counted_seconds = DATETIME in [before.get(name) for name in names]
    counts_seconds = DATETIME in [after.get(name) for name in names]
    if counted_seconds or not counts_seconds:
        return 0
    power = _degree(expression, [name for name in names if before.get(name) == DATE])
    if power is None or power < 0:
        raise _cannot_convert(expression)
    return power


def _degree(expression: Expression, dates: list[str]) -> int | None:
    """Return the n for which k times these columns gives kⁿ times the expression, or None."""
    kind = expression.kind
    if kind == NAME:
        return 1 if expression.value in dates else 0
    if kind in CALENDAR or any(part.kind == STRING for part in expression.parts):
        return 0
    degrees = []
    for part in expression.parts:
        degree = _degree(part, dates)
        if degree is None:
            return None
        degrees.append(degree)
    if not any(degrees):
        return 0
    if kind in ("I", "C", "negative", "abs"):
        return degrees[0]
    if kind in ("+", "-") and degrees[0] == degrees[1]:
        return degrees[0]
    if kind in COMPARISONS and degrees[0] == degrees[1]:
        return 0
    if kind == "*":
        return degrees[0] + degrees[1]
    if kind == "/":
        return degrees[0] - degrees[1]
    if kind == "^" and expression.parts[1].text.isdigit():
        return degrees[0] * int(expression.parts[1].text)
    return None


def _cannot_convert(expression: Expression) -> InputError:
    return InputError(
        f"{expression.text} counted days in rows whose dates were all at midnight, and would count"
        + " seconds in others, which have times of day. Fit all the rows at once, or give the"
        + " dates as numbers in a unit of your own"
    )
