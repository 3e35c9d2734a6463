"""A category's levels: their order and names, and refusing those that show a mistake."""

from __future__ import annotations

from ..errors import InputError, NotEnoughDataError
from ..expressions import LOGICAL
from ..expressions.tokens import NAME
from ..runtime import FULL_PYTHON, composed
from ..text_table import MOST_LISTED, listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..expressions import Expression
    from ..moments.level_totals import Level

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
# A word of more characters than this, after a number, is not taken for its unit.
LONGEST_UNIT = 6


def ordered_levels(
    category: Expression, found: set[Level], orders: dict[str, list[Level]]
) -> list[Level]:
    """Return the levels, baseline first: sorted, unless the column has an order in `orders`.

    A level that C(..., ref=) asks for then moves to the front.
    """
    if any(type(level) is float for level in found):  # 1 and 1.0 are one level, with one name
        found = {float(level) if float(level) == level else level for level in found}
    column = category.inside_c()
    order = orders.get(column.value, []) if column.kind == NAME else []
    levels = [level for level in order if level in found]
    levels += sorted(found - set(levels))
    if not _asks_for_baseline(category):
        return levels
    asked = [level for level in levels if _is_asked_for(category, level)]
    return asked + [level for level in levels if level not in asked]


def _asks_for_baseline(category: Expression) -> bool:
    return category.kind == "C" and category.value != ""


def _is_asked_for(category: Expression, level: Level) -> bool:
    """Say whether this is the level that C(..., ref=) names."""
    if not _asks_for_baseline(category):
        return False
    name = level_name(category, level)
    if isinstance(level, str):
        return composed(name) == composed(category.value)
    return name.lower() in (category.value.lower(), category.value + ".0")


def level_name(category: Expression, level: Level) -> str:
    """Return a level as it is shown."""
    if category.inside_c().kind == "weekday":
        return WEEKDAYS[int(level)]
    return str(level)


def list_levels(category: Expression, levels: list[Level]) -> str:
    """Return a clause for a message, which lists the levels."""
    first = [repr(level_name(category, level)) for level in levels[:MOST_LISTED]]
    return "the levels are " + listing(first, len(levels))


def require_sound_levels(
    category: Expression, levels: list[Level], is_vouched_for: bool, rows: int, has_enough: bool
) -> None:
    """Refuse levels which show that a column was not meant as a category, or not as it stands.

    The user vouches for a category by making it one: with C(), or as a categorical column.
    `has_enough` says whether there are more `rows` than the model has terms.
    """
    if _asks_for_baseline(category) and not _is_asked_for(category, levels[0]):
        raise NotEnoughDataError(
            f"{category.text}: no row has that level; {list_levels(category, levels)}"
        )
    if len(levels) == 1 and category.without_brackets().kind in LOGICAL:
        raise NotEnoughDataError(f"{category.text} is {levels[0]} in every row; check its values")
    if not is_vouched_for and isinstance(levels[0], str):
        doubt = doubt_about_text(category.text, list(map(str, levels)))
        if doubt:
            raise InputError(doubt)
    has_one_row_each = rows > 2 and len(levels) == rows
    has_under_two_each = rows > 3 and 2 * len(levels) > rows
    if (has_one_row_each and not is_vouched_for) or (has_under_two_each and not has_enough):
        raise NotEnoughDataError(
            f"{category.text} has {len(levels)} levels in {rows} rows, so it leaves too little to"
            + " fit. If it holds IDs, leave it out"
        )


def doubt_about_text(name: str, levels: list[str]) -> str:
    """Return why these levels may not be meant as they stand, or "" if nothing suggests that."""
    return _numbers_as_text(name, levels) or near_twins(name, levels)


def _numbers_as_text(name: str, levels: list[str]) -> str:
    """Doubt levels that are mostly numbers, codes such as 007, dates, or numbers with units."""
    words = [level for level in levels if not _is_number_or_date(level)]
    quantities = [word for word in words if _unit_of(word)]
    if 2 * len(words) < len(levels):
        stray = f", apart from {words[0][:60]!r}" if words else ""
        fault = f"holds numbers or dates as text{stray}"
        remedy = f"convert them, or read the file with {_type_flag(name, 'number')}, or with date"
    elif 2 * (len(words) - len(quantities)) < len(levels):
        fault = f"holds numbers with units, such as {quantities[0]!r}"
        remedy = f"convert them, or read the file with {_type_flag(name, 'number')}"
        if len(set(map(_unit_of, quantities))) > 1:
            remedy = "put them in one unit"
    else:
        return ""
    if_categories = f"write C({name}), or give {_type_flag(name, 'text')}"
    return f"{name} {fault}. If they are categories, {if_categories}. If not, {remedy}"


def _type_flag(name: str, kind: str) -> str:
    """Spell the reader's option for a column, whose name is as a formula spells it."""
    setting = name.strip("`") + "=" + kind
    return "--type " + (repr(setting) if "`" in name else setting) + " (types= in read_table)"


def _unit_of(text: str) -> str:
    """Return the short word after a number, as in "4WD" or "900 cc"; or "" for any other text."""
    end = len(text)
    while end and not (text[end - 1].isdigit() or text[end - 1] == " "):
        end -= 1
    unit = text[end:]
    is_unit = 0 < len(unit) <= LONGEST_UNIT and unit[0].isalpha()
    is_ordinal = unit.lower() in ("st", "nd", "rd", "th")
    return unit if is_unit and not is_ordinal and _is_number_or_date(text[:end]) else ""


def near_twins(name: str, levels: list[str]) -> str:
    """Doubt two levels that differ only in letter case, spacing, a final full stop or the like."""
    first_spellings: dict[str, str] = {}
    for level in levels:
        twin = first_spellings.setdefault(_bare(level), level)
        if twin != level:
            is_only_case = composed(twin).strip().lower() == composed(level).strip().lower()
            remedy = f"Write lower({name})" if is_only_case else "Spell them alike"
            return (
                f"{name} has both {twin[:60]!r} and {level[:60]!r}. {remedy} if they are the same,"
                + f" or C({name}) if they differ"
            )
    return ""


def _bare(level: str) -> str:
    """Return a level without what a reader would hardly notice, such as its letters' width."""
    words = composed(level, "NFKC").replace("\0", "").lower().split()
    return " ".join(words).rstrip(".")


def _is_number_or_date(text: str) -> bool:
    for mark in "/.-":
        if text.count(mark) == 2 and text.replace(mark, "").isdigit():  # as in 13/02/2024
            return True
    try:
        number = float(text.strip(" $£€%()").replace(",", ""))
    except ValueError:
        if not FULL_PYTHON:
            return False
        from ..expressions.dates import from_text

        return from_text(text) is not None
    return number * 0 == 0  # which "nan" and "inf" fail
