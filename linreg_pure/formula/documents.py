"""The part of a saved model that only a formula has: its `encoding` in docs/saved-models.md.

Each table of totals is saved as [categories, product, denominator, cells]. Each cell lists the
place of its level in each category, and then its total.
"""

from __future__ import annotations

from ..arithmetic import gcd
from ..errors import ModelFileError
from ..moments.level_totals import CellTotals, LevelTotals
from .factors import Factors
from .terms import Formula

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.saving import Document
    from ..moments.level_totals import Categories, Level


def to_document(factors: Factors, levels: list[list[Level]], totals: LevelTotals) -> Document:
    """Return the columns' types, and the totals by level in lowest terms and in a set order."""
    places = [{level: n for n, level in enumerate(own)} for own in levels]
    tables = []
    for categories, product in sorted(totals.tables):
        table = totals.tables[categories, product]
        common = table.denominator
        cells = []
        for cell, total in table.totals.items():
            common = gcd(total, common)
            cells.append(([places[c][level] for c, level in zip(categories, cell)], total))
        saved_cells = [list(cell) + [hex(total // common)] for cell, total in sorted(cells)]
        denominator = hex(table.denominator // common)
        tables.append([list(categories), list(product), denominator, saved_cells])
    return {
        "columns": factors.formula.known,
        "types": sorted(factors.types.items()),
        "orders": [[name, factors.orders[name]] for name in sorted(factors.orders)],
        "levels": levels,
        "groups": tables,
        "mentioned": factors.formula.mentioned,
    }


def read_factors(document: Document, formula_text: str) -> Factors:
    """Return the factors that `to_document` described."""
    formula = Formula(formula_text, document["columns"], lambda name: name in document["mentioned"])
    return Factors(formula, dict(document["types"]), dict(document["orders"]))


def read_level_totals(document: Document, factors: Factors) -> LevelTotals:
    """Return the totals that `to_document` described, or refuse any that no rows could have."""
    totals = LevelTotals({})
    for categories, product, denominator, saved_cells in document["groups"]:
        places = [saved[:-1] for saved in saved_cells]
        is_in_order = all(before < after for before, after in zip(places, places[1:]))
        _require(is_in_order and min(map(min, places)) >= 0)
        table = CellTotals({}, int(denominator, 16))
        for saved in saved_cells:
            cell = tuple([document["levels"][c][n] for c, n in zip(categories, saved)])
            table.totals[cell] = int(saved[-1], 16)
        totals.tables[tuple(categories), tuple(product)] = table

    needed = factors.needed_totals().items()
    _require(set(totals.tables) == {(key, each) for key, products in needed for each in products})
    for (categories, product), table in totals.tables.items():
        _require(set(table.totals) == set(totals.cells(categories)))
        for k in range(len(categories)):
            fewer: Categories = categories[:k] + categories[k + 1 :]
            if (fewer, product) in totals.tables:
                pooled = table.pooled(list(map(categories.index, fewer)))
                _require(_are_equal(pooled, totals.tables[fewer, product]))
    return totals


def _are_equal(a: CellTotals, b: CellTotals) -> bool:
    first = {cell: total * b.denominator for cell, total in a.totals.items()}
    second = {cell: total * a.denominator for cell, total in b.totals.items()}
    return first == second


def _require(is_sound: bool) -> None:
    if not is_sound:
        raise ModelFileError("the totals by level do not agree with each other")
