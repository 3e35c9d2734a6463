"""The sums that involve a category. They are group totals, so no column of 0s and 1s is made."""

from __future__ import annotations

from ..arithmetic.integers import gcd
from ..design import multiplied
from ..runtime import FULL_PYTHON, mul
from .exact import integer_columns, to_integers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..data.features import Block
    from ..runtime import Column

    Places = tuple[int, ...]
    Totals = dict[tuple[Any, ...], int]

if FULL_PYTHON:
    from collections import Counter
    from operator import itemgetter


class Groups:
    """For some categories and some product of columns, Σ w·product in each combination of levels.

    Both are tuples of places. `tables` maps that pair to the totals by level, and their
    denominator. Every level is kept, so they may arrive in any order, and a baseline is chosen only
    to solve.
    """

    def __init__(self, tables: dict[tuple[Places, Places], tuple[Totals, int]]) -> None:
        self.tables = tables

    def copy(self) -> Groups:
        """Return one that can be added to."""
        return Groups({key: (dict(totals), over) for key, (totals, over) in self.tables.items()})

    def add(self, other: Groups) -> None:
        """Add the totals of other rows, in place."""
        for key, (more, more_over) in other.tables.items():
            totals, over = self.tables.get(key) or ({}, more_over)
            if over % more_over:
                times = more_over // gcd(over, more_over)
                totals, over = {levels: n * times for levels, n in totals.items()}, over * times
            times = over // more_over
            for levels, n in more.items():
                totals[levels] = totals.get(levels, 0) + n * times
            self.tables[key] = totals, over

    def levels(self, category: int) -> set[Any]:
        """Return the levels that have been seen."""
        return {level for (level,) in self.tables[(category,), ()][0]}


def needs(parts: list[tuple[Places, Places]], y: int) -> dict[Places, set[Places]]:
    """Return which products must be summed by which categories, for terms with these parts."""
    needed: dict[Places, set[Places]] = {}
    for a, a_groups in parts:
        for category in a_groups:
            needed.setdefault((category,), set()).add(())
        for b, b_groups in parts + [((), ()), ((y,), ())] if a_groups else ():
            groups = tuple(sorted(set(a_groups + b_groups)))
            needed.setdefault(groups, set()).add(tuple(sorted(a + b)))
    return needed


def group_sums(block: Block, levels: list[Column], needed: dict[Places, set[Places]]) -> Groups:
    """Return the totals for one block, given each row's level of each category."""
    every = sorted({places for products in needed.values() for places in products if places})
    used = sorted({j for places in every for j in places})
    columns = dict(zip(used, integer_columns(block, used)))
    made = dict(zip(every, multiplied(every, columns, mul)))
    if block.weights:
        w = to_integers(block.weights, False)
        made = {places: w * column for places, column in made.items()}
        made[()] = w

    tables: dict[tuple[Places, Places], tuple[Totals, int]] = {}
    for categories, products in needed.items():
        if FULL_PYTHON and products == {()} and not block.weights:  # counting needs no rows
            tables[categories, ()] = dict(Counter(zip(*[levels[c] for c in categories]))), 1
            continue
        members = _members([levels[c] for c in categories])
        for places in products:
            column = made.get(places)
            if column is None:
                tables[categories, places] = {key: len(rows) for key, rows in members}, 1
                continue
            totals = {key: _total(column.values, rows) for key, rows in members}
            tables[categories, places] = totals, column.divisor << column.shift
    return Groups(tables)


def _total(values: Column, rows: list[int]) -> int:
    is_quick = FULL_PYTHON and len(rows) > 1  # given one place, `itemgetter` makes no tuple
    total: int = sum(itemgetter(*rows)(values) if is_quick else [values[i] for i in rows])
    return total


def _members(levels: list[Column]) -> list[tuple[tuple[Any, ...], list[int]]]:
    """Return each combination of levels that occurs, with its rows."""
    keys = levels[0] if len(levels) == 1 else list(zip(*levels))
    members: dict[Any, list[int]] = {key: [] for key in set(keys)}
    for i, key in enumerate(keys):
        members[key].append(i)
    return [(key if len(levels) > 1 else (key,), rows) for key, rows in members.items()]
