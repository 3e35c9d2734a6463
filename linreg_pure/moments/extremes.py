"""Setting aside the rows with a tiny or a huge cell, which lengthens its whole column."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.features import Block

# A cell is extreme if it is this many times smaller or larger than its column's median.
EXTREME = 1 << 40


def extremes_apart(block: Block) -> list[Block]:
    """Return the ordinary rows and the others, as two blocks; or as one if all are alike."""
    extreme: set[int] = set()
    for column in block.columns:
        sizes = sorted(filter(None, map(abs, column))) or [0]
        median = sizes[len(sizes) // 2]
        if sizes[0] * EXTREME < median or sizes[-1] > median * EXTREME:
            for i, size in enumerate(map(abs, column)):
                if size and (size * EXTREME < median or size > median * EXTREME):
                    extreme.add(i)
    ordinary = [i for i in range(len(block.columns[0])) if i not in extreme]
    return [block.only(rows) for rows in (ordinary, sorted(extreme)) if rows]
