"""A sheet as observations: choosing its columns for a model, and streaming their rows."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import time
from typing import TYPE_CHECKING, cast

from ..data.cell_types import DATE, TEXT
from ..data.cells import Categorical
from ..data.unread import Levels
from ..errors import InputError, NotEnoughDataError, OptionError
from ..expressions.tokens import quoted
from ..observations import Observations, RawRows
from ..observations.groups import require_one_or_two
from ..observations.in_memory import MemoryObservations
from .account import GAP, WEIGHTLESS, Account
from .column_reader import ColumnReader
from .dialect import flag, listed
from .parse_numbers import is_number
from .selection import KeptRows, Selection
from .sheet import Sheet
from .sieve import Sieve

if TYPE_CHECKING:
    from ..data.cells import Cells

# Up to this many rows, `fit` looks at the residuals unasked, and a pipe is held in memory.
SHORT = 20_000
# Text is suggested as a category only if its levels are at most this share of its cells, as IDs are
# not, and at most so many, as names and remarks are not.
MOST_DISTINCT_SHARE = 3 / 4
MOST_LEVELS = 50


class Target(list[float]):
    """The y of `read_csv`. Like a pandas Series it has a name, for the axis of a plot."""

    name = "y"


class Dataset(Observations):
    """The complete rows of a sheet, labelled by their lines and streamed in flat memory.

    The arguments are the command line's flags. If the `features` include text or dates, `formula`
    becomes the one that uses them, unless `only_numbers` will do.
    """

    names: list[str]
    noun = "line"

    def __init__(
        self,
        sheet: Sheet,
        target: str | None,
        features: Sequence[str] | None = None,
        exclude: object = (),
        weights: str | None = None,
        formula: str | None = None,
        groups: Sequence[str] | None = None,
        only_numbers: bool = False,
        by: str | None = None,
    ) -> None:
        super().__init__()
        self.selection = Selection(sheet)
        self.formula = formula
        self.exact = sheet.dialect.exact
        self.can_reread = sheet.rereadable
        # The column that is y, unless the left side of a formula gives it.
        self._target = None if target is None else sheet.names[sheet.index(target)]
        if not sheet.has_rows():
            raise NotEnoughDataError("the file has no rows below its header")
        if features is not None and (exclude or formula):
            raise OptionError("the features cannot be given with columns to exclude, or a formula")

        if self._target is not None:
            self.y_name = self._target
            self.selection.add_numbers(self._target)
        if weights is not None:
            self.has_weights = True
            self.weights_name = weights
            self.weights_expression = self.selection.parse_weights(weights)
        excluded = listed(exclude)
        group_places = [sheet.index(name) for name in self.selection.separate(groups or ())]
        excluded += [sheet.names[place] for place in group_places]
        if by is not None:
            excluded.append(sheet.names[sheet.index(by)])
        if formula is not None:
            self.names = self._use_formula(formula, excluded)
        elif features is not None:
            self.names = self._use_features(features, only_numbers)
        else:
            self.names = self._use_other_numbers(excluded)
        self.selection.add_all(self.weights_expression)
        if group_places:
            require_one_or_two(len(group_places))
            self.has_groups = True
            self.groups_names = [self._use_levels(place) for place in dict.fromkeys(group_places)]
        self.by_name = None if by is None else self._use_levels(sheet.index(by), None)
        self.has_y = self._target is not None
        self.width = len(self.names)
        self.all_names = list(dict.fromkeys([*self.names, *self.selection.used]))

        self.sieve = Sieve(self.selection)
        self._has_been_read = False
        self._held: list[KeptRows] | None = None if sheet.rereadable else []  # a short pipe's rows
        self.rows_read = 0  # before the current chunk, in the current reading
        # Each is shown the rows that count in each chunk, and how many rows were read before it.
        self.watchers: list[Callable[[RawRows, int], None]] = []

    # Choosing the columns. The first three return the names of those that may be features.

    def _use_formula(self, formula: str, excluded: object) -> list[str]:
        names = self.selection.add_formula(formula, excluded, self.weights_expression)
        if bool(names.left_side) == (self._target is not None):
            raise OptionError("give y either as the left side of the formula or as --target")
        if names.left_side:
            self.y_name = names.left_side
        return names.columns

    def _use_features(self, features: Sequence[str], only_numbers: bool) -> list[str]:
        """Use these columns. Any text or dates need a formula, whose left side then gives y."""
        names = self.selection.separate(features)
        if not names:
            raise self._no_features()
        kinds = {name: self.selection.add(name).kind for name in names}
        others = [name for name in names if kinds[name] in (TEXT, DATE)]
        if not others:
            return names
        if only_numbers:
            raise InputError(
                f"the column {others[0]!r} is of type {kinds[others[0]]}, not numbers. Read the"
                " file with read_table, and fit a formula"
            )
        self.formula = self._formula_for(names)
        self._target = None
        return [self.y_name, *names]

    def _use_other_numbers(self, excluded: object) -> list[str]:
        names = self.selection.add_other_numeric(excluded, self.weights_expression)
        if not names:
            raise self._no_features()
        return names

    def _use_levels(self, place: int, kind: str | None = TEXT) -> str:
        """Return the name under which a column of groups is read. It may be in use already."""
        for name, column in self.selection.used.items():
            if column.place == place:
                return name
        name = self.selection.sheet.names[place]
        self.selection.add(name, kind).use_as_levels()
        return name

    def _no_features(self) -> InputError:
        message = "there is no numeric column to use as a feature"
        if self.selection.left_out:
            message += "; these are not numeric: " + ", ".join(self.selection.left_out)
        message += "".join(f". {note}" for note in self._suggestions([]))
        first = self.selection.sheet.first
        dates = [each.place for each in self.selection.passed_over if each.kind == DATE]
        if any(is_number(cell) for place in dates for cell in first.columns[place][:1]):
            message += f". If the dates are numbers, give {flag('date-format', 'none')}"
        return InputError(message)

    def _formula_for(self, names: Sequence[str]) -> str:
        return f"{quoted(self.y_name)} ~ {' + '.join(map(quoted, names))}"

    def _suggestions(self, names: list[str]) -> list[str]:
        """Return the flag that would also use the columns of text and dates, other than IDs."""
        first = self.selection.sheet.first
        spare_rows = len(first.lines) - len(names) - 2  # beyond the intercept and one for the noise
        more = []
        for column in self.selection.passed_over:
            terms = 1 if column.kind == DATE else len(set(first.columns[column.place])) - 1
            if terms <= spare_rows and self._is_worth_a_term(column, is_last_resort=not names):
                more.append(column.name)
                spare_rows -= terms
        if not more:
            return []
        formula = shlex.quote(self._formula_for(names + more))
        return [f"To use {', '.join(more)} too, replace --target with --formula {formula}"]

    def _is_worth_a_term(self, column: ColumnReader, is_last_resort: bool) -> bool:
        """Say whether a column has dates, or levels that repeat and that a formula would accept."""
        sheet = self.selection.sheet
        cells = sheet.first.columns[column.place]
        if column.kind not in (TEXT, DATE) or len(set(cells)) < 2:
            return False
        values, faults = column.read(cells)
        known = [value for value in values if value is not None]
        if faults or 2 * len(known) < len(cells):  # its gaps would cost most of the rows
            return False
        if column.kind == DATE:
            return is_last_resort or not isinstance(known[0], time)  # which seldom acts as a line
        from ..formula.levels import doubt_about_text

        counts = Counter(map(str, known))
        if not 1 < len(counts) <= min(MOST_DISTINCT_SHARE * len(known), MOST_LEVELS):
            return False
        return column.is_typed or not doubt_about_text(column.name, list(counts))

    def categorical(self, name: str) -> Categorical | None:
        column = self.selection.used.get(name)
        is_typed_as_text = column is not None and column.is_typed and column.kind == TEXT
        return Categorical([], []) if is_typed_as_text else None

    # Reading the rows

    def chunks(self, names: list[str], size: int) -> Iterator[RawRows]:
        """Yield the rows in the sheet's own chunks. No caller's `size` is smaller than those."""
        self.rows_read = 0
        for rows in self._kept_rows():
            if rows.lines:
                yield self._as_raw_rows(rows, names)
                self.rows_read += len(rows.lines)

    def _kept_rows(self) -> Iterator[KeptRows]:
        """Yield the sieve's rows. Those of a short pipe are held, in order to be yielded again."""
        if self._has_been_read and not self.can_reread:
            if self._held is None:
                raise InputError(
                    f"this needs the rows a second time, and a pipe of more than {SHORT:,} is not"
                    " held in memory; save it to a file first"
                )
            self.account.forget(WEIGHTLESS)  # they are about to be counted again
            yield from self._held
            return
        self._has_been_read = True
        count = 0
        for rows in self.sieve:
            count += len(rows.lines)
            if count > SHORT:
                self._held = None
            if self._held is not None:
                self._held.append(rows)
            yield rows

    def _as_raw_rows(self, rows: KeptRows, names: list[str]) -> RawRows:
        table = dict(zip(self.selection.used, rows.columns))
        features: list[Cells] = [table[name] for name in names]
        named: dict[str, Cells] = {name: table[name] for name in self.named_columns()}
        y = None if self._target is None else table[self._target]
        return RawRows(rows.lines, names, features, named, y)

    def without_weightless(self, chunk: RawRows) -> RawRows:
        counted = super().without_weightless(chunk)
        for watch in self.watchers:
            watch(counted, self.rows_read)
        return counted

    def note_weightless(self, labels: list[int]) -> None:
        self.account.add(WEIGHTLESS, labels)

    def can_repeat(self) -> bool:
        """Say whether the rows can be had again, from the file or from memory."""
        return self.can_reread or self._held is not None

    def read_all(self) -> MemoryObservations:
        """Return the same observations, held in memory, so that their rows can be shared out."""
        rows = self.sieve.read()
        all_columns = self._as_raw_rows(rows, list(self.selection.used))
        self.without_weightless(all_columns)  # only so that the account and the watchers see them
        table: dict[str, Cells] = dict(zip(self.selection.used, rows.columns))
        for name in filter(self.categorical, self.selection.used):
            table[name] = Levels(table[name])
        for name in self.names:  # a column that a formula subtracts is mentioned, but never read
            table.setdefault(name, [None] * len(rows.lines))
        y = None if self._target is None else table[self._target]
        observations = MemoryObservations(
            table,
            y,
            self.weights_name,
            self.groups_names or None,
            exact=self.exact,
            lines=rows.lines,
        )
        observations.y_name = self.y_name
        return observations.with_features(self.names)

    def rows_with_gaps(self, names: list[str]) -> list[tuple[object, ...]]:
        """Read a short file again, and return these columns of the rows that had a gap."""
        wanted = set(self.account.reasons[GAP].first)
        if not (wanted and self.can_reread and self.rows_read <= SHORT):
            return []
        rows = []
        for typed in self.selection.chunks():
            table = dict(zip(self.selection.used, typed.columns))
            all_rows = zip(typed.lines, zip(*[table[name] for name in names]))
            rows += [row for line, row in all_rows if line in wanted]
        return rows

    def read_numbers(self) -> tuple[dict[str, list[float]], Target]:
        """Return all the features and y, for a dataset that has `only_numbers`."""
        columns = cast("list[list[float]]", self.sieve.read().columns)
        table = dict(zip(self.selection.used, columns))
        y = Target(table[self.y_name])
        y.name = self.y_name
        return {name: table[name] for name in self.names}, y

    # What was left out

    @property
    def account(self) -> Account:
        """The lines that were left out in the latest reading."""
        return self.sieve.account

    def left_out_document(self) -> dict[str, object]:
        """Return what was left out or converted, under the keys of the command line's JSON."""
        return {
            "n_skipped": self.account.count(),
            "skipped_lines": self.account.lines(),
            "skipped_columns": self.selection.left_out,
            "conversions": self.selection.notes(),
        }

    def column_notes(self, suggest: bool = True) -> list[str]:
        """Return sentences that name any columns that were left out, and say how to use them."""
        notes = []
        if self.selection.left_out:
            notes.append("Left out, as not numeric features: " + ", ".join(self.selection.left_out))
        if suggest:
            notes += self._suggestions(self.names)
        return notes
