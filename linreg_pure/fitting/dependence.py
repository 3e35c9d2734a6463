"""Noticing new rows that break a dependence among the columns, on which the fit rests."""

from __future__ import annotations

from ..data.listing import listing
from ..design import times
from ..errors import DataWarning, OutOfRangeError
from ..matrix.core import multiply_vector
from ..runtime import EPSILON, dot, mul, warn
from .evaluator import term_sizes
from .precision import minimum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.features import Features
    from . import Fit

# A row keeps a dependence if it misses it by less than this share of the terms in it.
TOLERANCE = 10_000 * EPSILON


def relations(fit: Fit) -> list[tuple[list[float], float]]:
    """Return, for each dropped term, a v with v·z = 0 on the rows fitted, and its terms' size."""
    (inverse, factor), sums = fit.derived(minimum).inverse(), fit.moments.sums
    found, sizes = [], term_sizes(fit.moments)
    for j in fit.derived(minimum).dropped:  # its regression on the others, less itself
        parts = multiply_vector(inverse, sums[j + 1][:-1])
        v = [float(factor * part / fit.moments.over()) for part in parts]
        v[j + 1] = -1.0
        found.append((v, dot(list(map(abs, v)), sizes)))
    return found


def undetermined(fit: Fit, X: Features) -> list[int]:
    """Return the rows whose prediction depends on which column was dropped, and warn of them."""
    broken, done = [], 0
    try:
        for block in X.blocks():
            columns = [list(map(float, column)) for column in block.columns]
            terms = fit.design.expand(columns, times)
            for z in zip([1.0] * len(columns[0]), *terms):
                for v, size in fit.derived(relations):
                    miss = abs(dot(v, z)) / TOLERANCE - size
                    if miss > 0 and miss > sum(map(abs, map(mul, v, z))):
                        broken.append(done)
                        break
                done += 1
    except (OverflowError, OutOfRangeError):
        pass  # numbers beyond a float's range cannot be judged in floats
    if broken:
        rows = [X.kept[i] for i in broken] if X.kept else broken
        names = ", ".join([fit.design.term_names()[j] for j in fit.derived(minimum).dropped])
        warning = DataWarning(
            f"X row {listing(rows)}: the fit cannot tell what to predict, because in the rows"
            + f" fitted {names} was constant or followed from the other columns, and here it"
            + " does not"
        )
        warning.rows = rows
        warn(warning)
    return broken
