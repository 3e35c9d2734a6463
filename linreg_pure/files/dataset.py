"""A sheet as training data."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple

from ..data.features import Block
from ..data.samples import Samples, Source
from ..errors import InputError, NotEnoughDataError, OptionError
from .account import WEIGHTLESS, Account
from .column import DATE, NUMBER
from .columns import NUMERIC, Columns
from .dialect import flag
from .records import Records, Sieve
from .sheet import Sheet


class Part(NamedTuple):
    """Some rows to fit, and their lines in the file."""

    X: dict[str, list[Any]]
    y: Any
    weights: list[Any] | None
    lines: Sequence[int]


class Target(list[float]):
    """A list that knows its column's name, so that a plot can label its axis."""

    name = "y"


class Dataset(Source):
    """X, y and the weights from a sheet, streamed in flat memory."""

    def __init__(
        self,
        sheet: Sheet,
        target: str,
        features: Sequence[str] | None = None,
        exclude: Any = (),
        weights: str | None = None,
    ) -> None:
        self.columns = columns = Columns(sheet)
        self.target, self.weights = sheet.names[sheet.index(target)], weights
        for name in filter(None, [self.target, weights]):
            columns.add_numbers(name)
        self.names = self._choose(features, exclude)
        self.width, self.rereadable = len(self.names), sheet.rereadable
        self._sieve = Sieve(columns, target=0)
        # Each is shown every part that is read, with the number of complete rows before it.
        self.observers: list[Callable[[Part, int], None]] = []

    def _choose(self, features: Sequence[str] | None, exclude: Any) -> list[str]:
        columns, sheet = self.columns, self.columns.sheet
        if all(map(sheet.first.is_blank, range(len(sheet.first.lines)))):
            raise NotEnoughDataError("the file has no rows below its header")
        if features is not None and exclude:
            raise OptionError("give the features or the columns to exclude, not both")
        names = columns.add_numeric(exclude) if features is None else columns.separate(features)
        for name in names if features is not None else ():
            column = columns.add(name)
            if column.kind == DATE:
                raise InputError(
                    f"the column {name!r} holds dates. If they are numbers, give"
                    f" {flag('date-format', 'none')}"
                )
            if column.kind not in NUMERIC:
                del columns.used[name]
                columns.add(name, NUMBER)
        if not names:
            beside = (
                f"; these are not numeric: {', '.join(columns.left_out)}"
                if columns.left_out
                else ""
            )
            if any(column.kind == DATE for column in columns.passed_over):
                beside += (
                    f". If what look like dates are numbers, give {flag('date-format', 'none')}"
                )
            raise InputError(f"there is no numeric column to use as a feature{beside}")
        return names

    def parts(self) -> Iterator[Part]:
        """Yield the complete rows, a chunk at a time."""
        done = 0
        for records in self._sieve:
            yield self._part(records, done)
            done += len(records[1])

    def blocks(self) -> Iterator[Block]:
        """Yield the same rows for the kernels."""
        for X, y, weights, _ in self.parts():
            yield from Samples(X, y, weights, None, self.columns.sheet.dialect.exact).blocks()

    def read(self) -> Part:
        """Return all the complete rows at once."""
        part = self._part(self._sieve.read(), 0)
        y = Target(part.y)
        y.name = self.target
        return part._replace(y=y)

    def _part(self, records: Records, done: int) -> Part:
        table, lines = dict(zip(self.columns.used, records[0])), records[1]
        weights = table[self.weights] if self.weights else None
        if weights and min(weights) < 0:
            where = f"line {lines[weights.index(min(weights))]}, column {self.weights!r}"
            raise InputError(f"{where}: {min(weights)} is negative, which a weight cannot be")
        if weights and not all(weights):
            self.account.add(WEIGHTLESS, compress(lines, [not weight for weight in weights]))
        part = Part(
            {name: table[name] for name in self.names or ()}, table[self.target], weights, lines
        )
        for observe in self.observers:
            observe(part, done)
        return part

    @property
    def account(self) -> Account:
        """The lines that were left out in the latest reading."""
        return self._sieve.account

    def column_notes(self) -> list[str]:
        """Return a sentence that names the columns that were left out, if any were."""
        names = ", ".join(self.columns.left_out)
        return ["Left out, as not numeric features: " + names] if names else []
