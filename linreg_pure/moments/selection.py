"""Choosing, from the plain moments and the group totals, the moments of a formula's design."""

from __future__ import annotations

from ..arithmetic.integers import gcd, twos_in
from . import Moments, mirrored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..design.coding import Coded
    from .groups import Groups


def selected(design: Coded, plain: Moments, groups: Groups) -> Moments:
    """Return the sums that a kernel would have made from the design's own columns."""
    width = design.numerics
    places = {term: i for i, term in enumerate([()] + design.encoding.plain.terms + [(width,)])}
    # Each column of z as a product of numerics, and the level that it needs of some categories.
    columns: list[tuple[tuple[int, ...], dict[int, Any]]] = [((), {})]
    for term in design.terms:
        cells = [design.cells[j - width] for j in term if j >= width]
        columns.append((tuple([j for j in term if j < width]), dict(cells)))
    columns.append(((width,), {}))

    over = plain.over()
    for _, other in groups.tables.values():
        over *= other // gcd(over, other)
    times = over // plain.over()
    tables = {key: (totals, over // own) for key, (totals, own) in groups.tables.items()}

    def entry(a: tuple[int, ...], a_levels: Any, b: tuple[int, ...], b_levels: Any) -> int:
        if not (a_levels or b_levels):
            return plain.sums[places[a]][places[b]] * times
        levels = dict(a_levels)
        for category, level in b_levels.items():
            if levels.setdefault(category, level) != level:
                return 0  # no row is in both
        categories = tuple(sorted(levels))
        totals, factor = tables[categories, tuple(sorted(a + b))]
        return totals.get(tuple([levels[c] for c in categories]), 0) * factor

    lower = [[entry(a, x, b, y) for b, y in columns[: i + 1]] for i, (a, x) in enumerate(columns)]
    sums = mirrored(lower)
    # A group's totals are exact, so all its noise is the √2·‖a‖ that centring brings in.
    noise = plain.noise and [
        2 * sums[i][i] if levels else plain.noise[places[product] - 1] * times
        for i, (product, levels) in list(enumerate(columns))[1:]
    ]
    whole, twos = plain.whole + [True] * len(design.cells), twos_in([over])
    return Moments(plain.count, sums, twos, whole, plain.log_weight, noise, over >> twos)
