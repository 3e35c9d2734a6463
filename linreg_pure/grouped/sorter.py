"""Sorting rows into their groups in one pass, and fitting each group."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..data.cell_types import CleanColumn
from ..data.cells import Categorical
from ..data.sequences import pick
from ..errors import InputError, LinregError, NotEnoughDataError
from ..fitting import Fit
from ..fitting.options import Options
from ..fitting.pipeline import fit_observations, plan_for, summed
from ..observations import Observations, RawRows
from ..runtime import composed

if TYPE_CHECKING:
    from ..data.cells import Cells

# Once this many cells are waiting, each group's rows are summed and let go.
MOST_HELD_CELLS = 1_000_000
# Rows are read this many at a time, so that each group gets several at once.
CHUNK_ROWS = 1 << 16


class Group(NamedTuple):
    """A level, with its solved `fit` or else the `reason` why it has none."""

    level: Hashable
    row_count: int
    fit: Fit | None
    reason: str


class _Rows(Observations):
    """Some rows that were taken from other observations, and are to be read as those are."""

    def __init__(self, source: Observations, parts: list[RawRows]) -> None:
        super().__init__()
        self._source = source
        self._parts = parts
        self.row_count = sum(len(part.labels) for part in parts)
        self.names = source.names
        self.all_names = source.all_names
        self.width = source.width
        self.is_ordered = source.is_ordered
        self.noun = source.noun
        self.exact = source.exact
        self.has_y = source.has_y
        self.has_weights = source.has_weights
        self.weights_name = source.weights_name
        self.weights_expression = source.weights_expression
        self.has_groups = source.has_groups
        self.groups_names = source.groups_names

    def chunks(self, names: list[str], size: int) -> Iterator[RawRows]:
        for part in self._parts:
            count = len(part.labels)
            for start in range(0, count, size):
                yield part.take(range(start, min(start + size, count)))

    def categorical(self, name: str) -> Categorical | None:
        return self._source.categorical(name)

    def single_columns(self, names: list[str]) -> list[int]:
        return self._source.single_columns(names)


class _Pile:
    """What one group has gathered: rows that are `waiting`, and the `fit` of any earlier ones."""

    def __init__(self) -> None:
        self.waiting: list[RawRows] = []
        self.fit: Fit | None = None
        self.reason = ""
        self.row_count = 0  # less those that were left out


class Sorter:
    """`by` is the name of a column of the observations, or else has a level for each of their rows.

    Robust errors need the rows twice, so under a `cov_type` all of them are held.
    """

    def __init__(self, observations: Observations, options: Options, by: str | Cells) -> None:
        options.require_groups_if_clustered(observations.has_groups)
        self._observations = observations
        self._options = options
        self._by = by
        self._plan = plan_for(observations, options)
        self._piles: defaultdict[Hashable, _Pile] = defaultdict(_Pile)

    def groups(self, order: Cells = ()) -> list[Group]:
        """Read the rows, and return the groups: those in the `order`, and then the rest."""
        observations = self._observations
        names = self._plan.columns_to_read(observations)
        if not self._options.formula:
            if not observations.has_y:
                raise InputError("y must be a sequence, such as a list, unless a formula gives it")
            observations.require_even_rows()
        extra = [self._by] if isinstance(self._by, str) and self._by not in names else []
        held = 0
        for chunk in observations.chunks(names + extra, CHUNK_ROWS):
            levels = self._levels_of(chunk)
            if extra:
                chunk.names = names
                chunk.features.pop()
            if held > MOST_HELD_CELLS and not self._options.cov_type:
                self._sum_waiting()
                held = 0
            self._share_out(chunk, levels)
            held += len(chunk.labels) * (len(chunk.features) + 1)
        if not self._piles:
            raise NotEnoughDataError("there are no rows to fit")
        groups = [self._finished(level, self._piles[level]) for level in self._ordered(order)]
        observations.gaps.sort()
        return groups

    def _levels_of(self, chunk: RawRows) -> Cells:
        if isinstance(self._by, str):
            return chunk.features[chunk.names.index(self._by)]
        return pick(self._by, chunk.labels)

    def _share_out(self, chunk: RawRows, levels: Cells) -> None:
        """Put a chunk's rows on their piles. A row with a gap for its level is left out."""
        members: defaultdict[Hashable, list[int]] = defaultdict(list)
        try:
            for i, level in enumerate(CleanColumn(levels).cells):
                members[level].append(i)
        except TypeError:
            raise InputError("by must be one column, of labels such as text or numbers") from None
        self._observations.gaps += pick(chunk.labels, members.pop(None, []))
        for level, places in members.items():
            pile = self._piles[composed(level) if isinstance(level, str) else level]
            pile.row_count += len(places)
            if not pile.reason:
                pile.waiting.append(chunk.take(places))

    def _sum_waiting(self) -> None:
        for pile in self._piles.values():
            if pile.waiting:
                self._take_in(pile, is_last=False)

    def _take_in(self, pile: _Pile, is_last: bool) -> None:
        """Add the waiting rows to a group's fit, and after the last ones solve it."""
        options = self._options
        rows = _Rows(self._observations, pile.waiting)
        pile.waiting = []
        try:
            if is_last and pile.fit is None:
                pile.fit = fit_observations(rows, options)
            else:
                plan = self._plan if pile.fit is None else pile.fit.design
                more = summed(plan, rows, options, in_floats=False)
                if more is not None:
                    pile.fit = more if pile.fit is None else pile.fit.merged(more)
            if is_last and pile.fit is not None:
                pile.fit.outcome()
                if options.cov_type:
                    from ..inference.sandwich import with_robust_errors

                    pile.fit = with_robust_errors(pile.fit, rows)
        except LinregError as error:
            pile.fit = None
            pile.reason = str(error)
        pile.row_count -= len(rows.gaps) + len(rows.weightless)
        self._observations.gaps += rows.gaps
        if rows.weightless:
            self._observations.note_weightless(rows.weightless)

    def _finished(self, level: Hashable, pile: _Pile) -> Group:
        if not pile.reason:
            self._take_in(pile, is_last=True)
        return Group(level, pile.row_count, pile.fit, pile.reason)

    def _ordered(self, order: Cells) -> list[Hashable]:
        first = [level for level in order if level in self._piles]
        listed = set(first)
        rest: Cells = [level for level in self._piles if level not in listed]
        try:
            return first + sorted(rest)
        except TypeError:  # they are of several types, and stay as they came
            return first + list(rest)
