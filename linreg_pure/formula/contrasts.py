"""Which levels of a category get a column of 0s and 1s, as R decides it, and how many that makes.

A category's first level is its baseline. In most terms the baseline gets no column, so each other
level's coefficient is a contrast: its difference from the baseline.
"""

from __future__ import annotations

from ..design import MAX_TERMS
from ..errors import OptionError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..moments.level_totals import Categories
    from .factors import Factors


def contrasted_categories(factors: Factors, has_intercept: bool) -> list[list[int]]:
    """Return, for each term, the places of the categories whose baseline gets no column there.

    R's rule is to leave it out if the term's other factors are all in one earlier term, or if it
    has no others. The column then usually follows from the rest. With no intercept, the first
    category keeps every level, and so stands in for one.
    """
    terms = factors.formula.terms
    has_constant = has_intercept
    result = []
    for i, term in enumerate(terms):
        contrasted = []
        for k in term:
            if k not in factors.category_places:
                continue
            rest = set(term) - {k}
            if not has_constant:
                has_constant = True
            elif not rest or any(rest <= set(earlier) for earlier in terms[:i]):
                contrasted.append(factors.category_places[k])
        result.append(contrasted)
    return result


def count_columns(categories: Categories, contrasted: list[int], level_counts: list[int]) -> int:
    """Return how many columns a term of these categories has, counting those of empty cells."""
    count = 1
    for c in categories:
        count *= level_counts[c] - 1 if c in contrasted else level_counts[c]
    return count


def require_few_columns(factors: Factors, count_cells: Callable[[Categories], int]) -> int:
    """Refuse levels that are already sure to make too many columns, whatever rows are to come.

    `count_cells` says how many cells of some categories have rows. Return the number of columns,
    counting those of empty cells; or 0 if there is no category.
    """
    if not factors.categories:
        return 0
    level_counts = [count_cells((c,)) for c in range(len(factors.categories))]
    terms = list(zip(factors.parts, contrasted_categories(factors, True)))
    counts = [count_columns(part.categories, own, level_counts) for part, own in terms]
    if sum(counts) <= MAX_TERMS:
        return sum(counts)

    # An empty cell does not count against the limit, and nor does a cell of a baseline. So a term
    # has at least as many columns as it has cells with rows, less all of its baselines' cells.
    fewest = 0
    for part, count in zip(factors.parts, counts):
        if part.categories:
            baseline_cells = count_columns(part.categories, [], level_counts) - count
            count = max(count_cells(part.categories) - baseline_cells, 0)
        fewest += count
    if fewest > MAX_TERMS:
        raise too_many_levels(factors, level_counts)
    return sum(counts)


def too_many_levels(factors: Factors, level_counts: list[int]) -> OptionError:
    """Return the error for a model of too many columns, which blames the largest category."""
    most = max(level_counts)
    name = factors.categories[level_counts.index(most)].text
    return OptionError(
        f"{name} has {most} levels or more, which takes the model past the limit of {MAX_TERMS}"
        + " columns. If it holds IDs, leave it out"
    )
