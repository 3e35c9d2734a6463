"""The part of a saved model that only a formula has."""

from __future__ import annotations

from ..arithmetic.integers import gcd
from ..design.encoding import Encoding
from ..design.formula import Formula
from ..fitting.formulas import from_sums
from ..moments.groups import Groups

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..fitting import Fit
    from ..fitting.options import Options
    from ..moments import Moments


def encoding_document(design: Any) -> dict[str, Any]:
    """Return the columns' types, and the group totals in lowest terms and in a set order."""
    encoding, tables = design.encoding, []
    places = [{level: n for n, level in enumerate(levels)} for levels in design.levels]
    for categories, product in sorted(design.sums[1].tables):
        totals, over = design.sums[1].tables[categories, product]
        common = over
        for n in totals.values():
            common = gcd(n, common)
        keys: Any = [[places[c][level] for c, level in zip(categories, key)] for key in totals]
        cells = [key + [hex(n // common)] for key, n in sorted(zip(keys, totals.values()))]
        tables.append([list(categories), list(product), hex(over // common), cells])
    return {
        "columns": encoding.formula.known,
        "types": sorted(encoding.kinds.items()),
        "orders": [[name, encoding.orders[name]] for name in sorted(encoding.orders)],
        "levels": design.levels,
        "groups": tables,
        "mentioned": encoding.formula.mentioned,
    }


def integers_in(saved: Any) -> list[int]:
    """Return the integers of an `encoding_document`, for the checksum."""
    texts = [text for table in saved["groups"] for text in [table[2]] + [c[-1] for c in table[3]]]
    return [int(text, 16) for text in texts]


def read_fit(saved: Any, options: Options, read_moments: Callable[[int], Moments]) -> Fit:
    """Return the unsolved fit. `read_moments` takes the number of plain terms."""
    formula = Formula(options.formula, saved["columns"], saved["mentioned"].count)
    kinds = dict(saved["types"])
    encoding, levels, tables = Encoding(formula, kinds, dict(saved["orders"])), saved["levels"], {}
    for categories, product, over, cells in saved["groups"]:
        keys = [tuple([levels[c][n] for c, n in zip(categories, cell)]) for cell in cells]
        totals = [int(cell[-1], 16) for cell in cells]
        tables[tuple(categories), tuple(product)] = dict(zip(keys, totals)), int(over, 16)
    plain = read_moments(len(encoding.plain.terms))
    return from_sums(encoding, plain, Groups(tables), options, None)
