"""A sheet as training data."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple

from ..data.features import Block
from ..data.samples import Samples, Source
from ..data.typed import DATE, TEXT
from ..design.tables import lined
from ..design.tokens import quoted
from ..errors import InputError, NotEnoughDataError, OptionError
from .account import WEIGHTLESS, Account
from .dialect import flag, listed
from .selection import KeptRows, Selection
from .sheet import Sheet
from .sieve import Sieve

# Up to this many rows, `fit` looks at the residuals unasked, and a pipe is held in memory.
SHORT = 20_000


class Part(NamedTuple):
    """Some rows to fit, and their lines in the file."""

    X: dict[str, list[Any]]
    y: Any
    weights: Sequence[Any] | None
    lines: Sequence[int]
    groups: Sequence[Any] | None


class Target(list[float]):
    """A list that knows its column's name, so that a plot can label its axis."""

    name = "y"


class Dataset(Source):
    """X, y and the weights from a sheet, streamed in flat memory.

    If the features include text or dates, `formula` is the one that uses them. With a formula, X
    has every column that it mentions, and y is None if the formula has a left side.
    """

    def __init__(
        self,
        sheet: Sheet,
        target: str | None,
        features: Sequence[str] | None = None,
        exclude: Any = (),
        weights: str | None = None,
        formula: str | None = None,
        groups: str | None = None,
        numeric: bool = False,
    ) -> None:
        self.columns = columns = Selection(sheet)
        self.weights, self.formula, self.rereadable = weights, formula, sheet.rereadable
        self._y = None if target is None else sheet.names[sheet.index(target)]
        self.target = self._y or "y"
        if all(map(sheet.first.is_blank, range(len(sheet.first.lines)))):
            raise NotEnoughDataError("the file has no rows below its header")
        if features is not None and (exclude or formula):
            raise OptionError("the features cannot be given with columns to exclude, or a formula")
        if self._y:
            columns.add_numbers(self._y)
        self._weights = None if weights is None else columns.parse_weights(weights)
        self.groups = groups and sheet.names[sheet.index(groups)]
        exclude = [*listed(exclude), *([self.groups] if self.groups else [])]
        if formula is None:
            self.names = self._choose(features, exclude, numeric)
        else:
            self.names, left = columns.add_formula(formula, exclude, self._weights)
            self.target = left or self.target
            if bool(left) == bool(self._y):
                raise OptionError("give y either as the left side of the formula or as --target")
        columns.add_all(self._weights)
        by_place = {column.place: name for name, column in columns.used.items()}
        self._groups = self.groups and by_place.get(sheet.index(self.groups))
        if self.groups and not self._groups:
            self._groups = self.groups
            columns.add(self.groups, TEXT)
        self.width = len(self.names)
        self._held: list[Part] | None = None if sheet.rereadable else []
        self._is_read = False
        self._sieve = Sieve(columns, target=0)
        # Each is shown every part that is read, with the number of complete rows before it.
        self.observers: list[Callable[[Part, int], None]] = []

    def _choose(self, features: Sequence[str] | None, exclude: Any, numeric: bool) -> list[str]:
        columns = self.columns
        if features is None:
            names = columns.add_other_numeric(exclude, self._weights)
        else:
            names = columns.separate(features)
            others = [name for name in names if columns.add(name).kind in (TEXT, DATE)]
            if others and numeric:
                raise InputError(
                    f"the column {others[0]!r} is of type {columns.used[others[0]].kind}, not"
                    " numbers. Read the file with read_table, and fit a formula"
                )
            if others:
                self.formula, self._y = self._formula_for(names), None
                return [self.target, *names]
        if not names:
            others = columns.left_out
            advice = "; these are not numeric: " + ", ".join(others) if others else ""
            advice += "".join(f". {note}" for note in self._suggestion([]))
            if any(column.kind == DATE for column in columns.passed_over):
                advice += f". If the dates are numbers, give {flag('date-format', 'none')}"
            raise InputError(f"there is no numeric column to use as a feature{advice}")
        return names

    def _formula_for(self, names: Sequence[str]) -> str:
        return f"{quoted(self.target)} ~ {' + '.join(map(quoted, names))}"

    def _suggestion(self, names: list[str]) -> list[str]:
        """Return the flag that would also use the columns of text and dates, other than IDs."""
        more = [c.name for c in self.columns.passed_over if c.kind == DATE or c.holds_groups()]
        formula = shlex.quote(self._formula_for(names + more))
        advice = f"To use {', '.join(more)} too, replace --target with --formula {formula}"
        return [advice] if more else []

    def parts(self) -> Iterator[Part]:
        """Yield the complete rows, a chunk at a time. A short pipe's are held for next time."""
        if self._is_read and not self.rereadable:
            if self._held is None:
                raise InputError(
                    f"this needs the rows a second time, and a pipe of more than {SHORT:,} is not"
                    " held in memory; save it to a file first"
                )
            yield from sorted(self._held, key=lambda part: list(part.lines[:1]))
            return
        done, self._is_read = 0, True
        for records in self._sieve:
            part = self._part(records, done)
            done += len(part.lines)
            self._held = None if self._held is None or done > SHORT else [*self._held, part]
            yield part

    def can_repeat(self) -> bool:
        """Say whether the rows can be had again."""
        return self.rereadable or self._held is not None

    def blocks(self) -> Iterator[Block]:
        """Yield the same rows for the kernels."""
        for X, y, weights, _, _ in self.parts():
            yield from Samples(X, y, weights, None, self.columns.sheet.dialect.exact).blocks()

    def read(self) -> Part:
        """Return all the complete rows at once."""
        part = self._part(self._sieve.read(), 0)
        self._is_read, self._held = True, [part]
        y = part.y and Target(part.y)
        if y:
            y.name = self.target
        return part._replace(y=y)

    def _part(self, records: KeptRows, done: int) -> Part:
        table, lines = dict(zip(self.columns.used, records[0])), records[1]
        weights = self.columns.weights(self._weights, table, lines)
        if weights and not all(weights):
            self.account.add(WEIGHTLESS, compress(lines, [not weight for weight in weights]))
        X = {name: table.get(name) or [None] * len(lines) for name in self.names or ()}
        y, groups = table.get(self._y or ""), table.get(self._groups or "")
        part = Part(lined(X, lines) if self.formula else X, y, weights, lines, groups)
        for observe in self.observers:
            observe(part, done)
        return part

    @property
    def account(self) -> Account:
        """The lines that were left out in the latest reading."""
        return self._sieve.account

    def column_notes(self, suggest: bool = True) -> list[str]:
        """Return sentences that name any columns that were left out, and say how to use them."""
        names = ", ".join(self.columns.left_out)
        notes = ["Left out, as not numeric features: " + names] if names else []
        return notes + self._suggestion(self.names or []) * suggest
