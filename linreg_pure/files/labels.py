"""The words by which a cell says that its row is a total, an average or some other statistic."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

# Words for a sum, in English and some other European languages.
SUM_WORDS = "(sub[- ]?)?total[se]?|sum(me|ma)?|somme|gesamt(ergebnis|summe)?"
# A label that speaks of a total, such as "Total for May".
TOTAL = re.compile(rf"\b({SUM_WORDS})\b|^\W*(all|overall)\W*$", re.IGNORECASE)
# A label that says nothing else. Only such a one may repeat and still be a subtotal's.
ONLY_TOTAL = re.compile(rf"\W*((grand )?({SUM_WORDS})|all|overall)\W*", re.IGNORECASE)
# A label that is doubted in a first or last row even if it repeats, as All is not.
BARE_TOTAL = re.compile(r"\W*(sub[- ]?)?total\W*", re.IGNORECASE)
AVERAGE = re.compile(r"\b(average|avg|mean)\b", re.IGNORECASE)
STATISTIC = re.compile(
    r"""\W*
    ( count | n | min(imum)? | max(imum)? | range | median | mode | iqr | cv | var(iance)?
    | sd | sem? | std | (std?|standard)\.?\ ?(dev(iation)?|err(or)?)
    )\W*""",
    re.IGNORECASE | re.VERBOSE,
)
# One of these is in every label, and they are far quicker to look for.
CLUES = ("total", "sum", "somme", "gesamt", "all", "average", "avg", "mean")


class Label(NamedTuple):
    """A label's text, and the place of its column."""

    place: int
    text: str

    def is_total(self) -> bool:
        """Say whether it speaks of a total. If not, it speaks of an average."""
        return TOTAL.search(self.text) is not None


def has_clue(cells: Sequence[str]) -> bool:
    """Say quickly whether a column could hold a label."""
    text = "".join(cells).lower()
    return any(clue in text for clue in CLUES)


def is_label(cell: str) -> bool:
    """Say whether a cell speaks of a total or an average."""
    return bool(TOTAL.search(cell) or AVERAGE.search(cell))


def names_statistic(cell: str) -> bool:
    """Say whether a cell is just the name of a statistic."""
    return bool(STATISTIC.fullmatch(cell) or AVERAGE.fullmatch(cell.strip()))
