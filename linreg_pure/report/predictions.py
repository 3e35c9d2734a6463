"""A sheet's rows as CSV again, with a model's predictions beside them."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress, repeat
from typing import Any

from ..data.typed import DATE, DATES, TEXT
from ..design.evaluation import Rows
from ..design.expressions import Expression
from ..design.tables import lined
from ..errors import DataWarning, InputError, LinregError
from ..files.account import Account, LineCount
from ..files.rewriting import as_csv, likely_mark, unused_name
from ..files.selection import Selection, TypedChunk
from ..files.sheet import Sheet
from ..fitting.sums import is_weighted
from ..inference.extrapolation import far_rows, far_values
from ..model import LinearRegression


class Appended:
    """Streams the rows, with new columns. A row with a gap keeps its place, with empty cells."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self._columns, self.count = sheet, Selection(sheet), 0
        self._added: list[str] = []  # the names of the new columns
        self._far, self._undetermined = LineCount(), LineCount()

    def header(self) -> str:
        """Return the first line, with the input's byte-order mark. It may have no names."""
        sheet = self._sheet
        names = sheet.header + [unused_name(name, sheet) for name in self._added]
        line = as_csv([[name] for name in names], sheet) if sheet.dialect.header else ""
        return "\ufeff" * sheet.has_byte_order_mark + line

    def chunks(self) -> Iterator[str]:
        """Yield the other lines, a chunk at a time."""
        mark = None
        for typed in self._columns.chunks():
            self._columns.require_sound(typed)
            results = self._predict(typed)
            mark = mark or self._columns.number_style.mark or likely_mark(self._sheet)
            columns = list(typed.chunk.columns)
            for values in results:
                texts = [repr(value).replace(".", mark) for value in values]
                for i in sorted(typed.gaps):
                    texts.insert(i, "")
                columns.append(texts)
            if self._sheet.skipped:
                kept = [line not in self._sheet.skipped for line in typed.lines]
                columns = [list(compress(column, kept)) for column in columns]
            self.count += len(typed.lines)
            yield as_csv(columns, self._sheet)

    def _predict(self, typed: TypedChunk) -> list[Any]:
        """Return the new columns, for the rows with no gap."""
        raise NotImplementedError

    def notes(self) -> list[str]:
        """Return sentences that name the lines that were not copied, and the doubtful ones."""
        account = Account(self._sheet)
        account.close()
        notes = account.notes()
        if self._far.count:
            notes.append(
                f"Far outside the data that was fitted: {self._far}. The line may not hold there"
            )
        if self._undetermined.count:
            notes.append(
                f"The fit cannot tell what to predict for {self._undetermined}: a column that was"
                " constant or followed from the others does not do so there"
            )
        return notes


class Inversions(Appended):
    """The x that gives each reading of y, and its interval."""

    def __init__(
        self, model: LinearRegression, sheet: Sheet, name: str, level: float, weights: str | None
    ) -> None:
        super().__init__(sheet)
        self._model, self._level, design = model, level, model.learned().design
        self._weights = self._columns.parse_weights(weights) if weights else None
        x_name, left = "".join(design.term_names()[:1]), design.response
        if design.weights and not weights:
            with suppress(LinregError):  # without those columns, they may follow from the x found
                self._weights = self._columns.parse_weights(design.weights)
            if self._weights and x_name in self._weights.columns():
                self._weights = None
        own = [left.label(), *left.columns()] if left else []
        name = name or next(filter(sheet.matches, own), "")
        names = [name] if name else Selection(sheet).add_other_numeric((), self._weights)
        if len(names) != 1:
            raise InputError(
                f"say which column holds the readings, as --inverse COL; there are {names}"
            )
        self._columns.add_numbers(names[0])
        self._columns.add_all(self._weights)
        self._added = ["estimated " + x_name, "lower", "upper"]
        # The readings are raw, and so go through the formula's left side, unless headed by it.
        self._left = left if left and left.parts and names[0] != left.label() else None
        if self._left and len(set(self._left.columns())) != 1:
            raise InputError(f"the readings must be in a column that is named {own[0]}")

    def _predict(self, typed: TypedChunk) -> list[Any]:
        values, lines = typed.without(typed.gaps)
        weights = self._columns.weights(self._weights, dict(zip(self._columns.used, values)), lines)
        readings: Any = values[0]
        if self._left and lines:
            rows = Rows({self._left.columns()[0]: readings}, lines, "line", self._model.exact)
            readings = rows.checked(self._left, {})[0]
        pairs = zip(readings, weights or repeat(None))
        found = [self._model.inverse_predict(y, self._level, 1, w) for y, w in pairs]
        x, low, high = ([each[k] for each in found] for k in range(3))
        self._far.add(lines[i] for i in far_values(self._model.learned(), 1, x, weights))
        return [x, low, high]


class Predictions(Appended):
    """The prediction for each row, and any interval."""

    def __init__(
        self,
        model: LinearRegression,
        sheet: Sheet,
        features: Sequence[str] | None,
        interval: str | None,
        level: float,
        weights: str | None,
    ) -> None:
        super().__init__(sheet)
        self._model, self._interval, self._level, columns = model, interval, level, self._columns
        design: Any = model.learned().design
        left = design.response
        scale = f" of {left.text}" if left and left.parts else ""
        self._added = ["prediction" + scale] + ["lower", "upper"] * bool(interval)
        self._weights = self._find_weights(weights) if interval == "prediction" else None
        names = columns.separate(features) if features else model.feature_names_in_
        self._names = columns.add_other_numeric((), self._weights) if names is None else names
        if len(self._names) != model.n_features_in_:
            raise InputError(
                f"the model has {model.n_features_in_} feature(s), but the columns are"
                f" {self._names}; name the right ones, in order, with --features"
            )
        for name, own in zip(names or (), model.feature_names_in_ or self._names):
            if design.formula:
                kind = design.encoding.kinds[own]
                columns.add(name, DATE if kind in DATES else kind)
            else:
                columns.add_numbers(name)
        if not self._names:
            columns.add(next(filter(None, sheet.names)), TEXT)  # to count the rows by
        columns.add_all(self._weights)

    def _find_weights(self, given: str | None) -> Expression | None:
        fit = self._model.learned()
        if given or not is_weighted(fit):
            return self._columns.parse_weights(given) if given else None
        with suppress(LinregError):
            return self._columns.parse_weights(fit.design.weights or "")
        source = f" by {fit.design.weights!r}" if fit.design.weights else ""
        raise InputError(
            f"the model was weighted{source}, so a prediction interval needs the new rows' weights."
            " Name their column with --weights, or give --interval confidence"
        )

    def _predict(self, typed: TypedChunk) -> list[Any]:
        model, (values, lines) = self._model, typed.without(typed.gaps)
        table = dict(zip(self._columns.used, values))
        own = model.feature_names_in_ or self._names or table
        X = lined(dict(zip(own, map(table.get, self._names or table))), lines)
        weights = self._columns.weights(self._weights, table, lines)
        if weights and not all(weights):
            raise InputError(f"line {lines[weights.index(0)]}: a weight of 0 leaves no bounds")
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", DataWarning)
            results: list[Any] = [model.predict(X)]
            if self._interval:
                ends = model.predict_interval(X, self._level, self._interval, weights)
                results += [[pair[k] for pair in ends] for k in (0, 1)]
        rows = {i for warning in caught for i in getattr(warning.message, "rows", ())}
        self._undetermined.add(lines[i] for i in rows)
        self._far.add(lines[i] for i in far_rows(model.learned(), X, weights))
        return results
