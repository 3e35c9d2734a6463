"""The fits of all the groups, as a mapping and as one table."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property

from ..inference.summary import Summary
from ..model import LinearRegression
from ..report.strict_json import strict_json
from ..runtime import NAN
from ..text_table import Printable, figure
from .sorter import Group


class GroupFits(Printable, Mapping[Hashable, LinearRegression]):
    """Maps each level that could be fitted to its model. `failed` maps each other to the reason.

    The lists have an entry for each of the `levels`. `estimates` and `std_errors` are lists that
    follow `names`, with nan where a group has no such figure.
    """

    FIELDS = "by levels n names estimates std_errors r_squared notes"

    def __init__(self, by: str, groups: list[Group]) -> None:
        self.by = by
        self.levels = [group.level for group in groups]
        self.n = [group.row_count for group in groups]
        self.failed = {group.level: group.reason for group in groups if group.fit is None}
        self._models = {
            group.level: LinearRegression.holding(group.fit) for group in groups if group.fit
        }

    def __getitem__(self, level: Hashable) -> LinearRegression:
        if level in self.failed:
            raise KeyError(f"{level!r} could not be fitted: {self.failed[level]}")
        return self._models[level]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._models)

    def __len__(self) -> int:
        return len(self._models)

    @cached_property
    def _summaries(self) -> list[Summary | None]:
        return [self[level].summary() if level in self._models else None for level in self.levels]

    @cached_property
    def names(self) -> list[str]:
        """Those of the coefficients that any group has."""
        return list(dict.fromkeys(name for each in self._summaries if each for name in each.names))

    def _by_name(self, field: str) -> list[list[float]]:
        rows = []
        for each in self._summaries:
            known = {} if each is None else dict(zip(each.names, getattr(each, field)))
            dropped = [] if each is None else each.dropped
            rows.append([NAN if name in dropped else known.get(name, NAN) for name in self.names])
        return rows

    @cached_property
    def estimates(self) -> list[list[float]]:
        """Each group's estimates."""
        return self._by_name("estimates")

    @cached_property
    def std_errors(self) -> list[list[float]]:
        """Each group's standard errors."""
        return self._by_name("std_errors")

    @cached_property
    def r_squared(self) -> list[float]:
        """Each group's R²."""
        return [NAN if each is None else each.r_squared for each in self._summaries]

    @cached_property
    def notes(self) -> list[str]:
        """For each group: why it failed, or what a reader of its row must know; or else ""."""
        usual = self._shared_notes()
        notes = []
        for level, each in zip(self.levels, self._summaries):
            own = [self.failed[level]] if each is None else each.notes
            notes.append("; ".join(note for note in own if note not in usual))
        return notes

    def _shared_notes(self) -> list[str]:
        lists = [each.notes for each in self._summaries if each]
        first = lists[0] if lists else []
        return [note for note in first if all(note in own for own in lists)]

    def _rows(self, digits: int | None) -> list[list[str]]:
        """Return the table, with so many digits or with all."""

        def shown(value: float) -> str:
            if math.isnan(value):
                return ""
            return repr(value) if digits is None else figure(value, digits)

        titles = [title for name in self.names for title in (name, f"se({name})")]
        rows = [[self.by, "rows", *titles, "R-squared"]]
        for k, level in enumerate(self.levels):
            pairs = zip(self.estimates[k], self.std_errors[k])
            figures = [*(value for pair in pairs for value in pair), self.r_squared[k]]
            rows.append([str(level), str(self.n[k]), *map(shown, figures)])
        return rows

    def table(self) -> list[list[str]]:
        return self._rows(digits=6)

    def footer(self) -> list[str]:
        own = [f"{self.by} {level}: {note}" for level, note in zip(self.levels, self.notes) if note]
        return self._shared_notes() + own

    def to_csv(self) -> str:
        """Return the table with every digit, and with each group's notes in a last column."""
        from ..files.rewriting import csv_table

        shared = self._shared_notes()
        notes = ["notes"]
        for level, own in zip(self.levels, self.notes):
            notes.append("; ".join(filter(None, [own] if level in self.failed else [*shared, own])))
        return csv_table([[*row, note] for row, note in zip(self._rows(None), notes)])

    def to_json(self, **more: object) -> str:
        """Return `to_dict` as strict JSON, with the `shared_notes` and any more keys."""
        document = {**self.to_dict(), "shared_notes": self._shared_notes(), **more}
        return strict_json(document)
