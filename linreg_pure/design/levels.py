"""Refusing a category whose levels say that it was not meant as one, or not as it stands."""

from __future__ import annotations

from ..data.listing import listing
from ..errors import InputError, NotEnoughDataError
from ..runtime import FULL_PYTHON
from .coding import is_baseline, level_name
from .tokens import NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .coding import Coded
    from .expressions import Expression


def require_sound_levels(design: Coded, rows: int, has_rows_enough: bool) -> None:
    """Check each category, now that all its levels are known. C() vouches for a column."""
    pairs = list(zip(design.encoding.categories, design.levels))
    for factor, levels in pairs:
        if factor.kind == "C" and factor.value and not is_baseline(factor, levels[0]):
            raise NotEnoughDataError(
                f"{factor.text}: no row has that level; {listed(factor, levels)}"
            )
        is_bare = factor.kind == NAME and factor.value not in design.encoding.orders
        if is_bare and isinstance(levels[0], str):
            _require_words(factor.text, levels)
        one_each, too_many = len(levels) == rows > 2, 2 * len(levels) > rows > 3
        if one_each and is_bare or too_many and not has_rows_enough:
            raise NotEnoughDataError(
                f"{factor.text} has {len(levels)} levels in {rows} rows, so it leaves too little to"
                + " fit. If it holds IDs, leave it out"
            )
    if design.formula.terms and not design.terms:
        raise NotEnoughDataError(
            f"{pairs[0][0].text} has only one level, so there is nothing to fit"
        )


def listed(factor: Expression, levels: list[Any]) -> str:
    """Return a clause that lists the levels."""
    return "the levels are " + listing([repr(level_name(factor, level)) for level in levels])


def _require_words(name: str, levels: list[str]) -> None:
    words = [level for level in levels if not _is_value(level)]
    has_codes = any(word.isdigit() for word in words)
    if 2 * len(words) < len(levels) and not has_codes:
        stray = f", apart from {words[0][:60]!r}" if words else ""
        raise InputError(
            f"{name} holds numbers or dates as text{stray}. Convert it or read it with read_table;"
            + f" or if they are categories, write C({name})"
        )
    seen: dict[str, str] = {}
    for level in levels:
        twin = seen.setdefault(level.strip().lower(), level)
        if twin != level:
            raise InputError(
                f"{name} has both {twin[:60]!r} and {level[:60]!r}. Write lower({name}) if they are"
                + f" the same, or C({name}) if they differ"
            )


def _is_value(text: str) -> bool:
    if text.isdigit() and text[0] == "0" and text != "0":
        return False
    if any(text.count(c) == 2 and text.replace(c, "").isdigit() for c in "/.-"):
        return True
    try:
        return float(text.strip(" $£€%()").replace(",", "")) * 0 == 0
    except ValueError:
        if not FULL_PYTHON:
            return False
        from .dates import from_text

        return from_text(text) is not None
