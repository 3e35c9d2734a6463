"""A sheet's rows as CSV again, with new columns from a model beside them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress

from ..data.cell_types import DATE, DATES, TEXT, TypedRows
from ..errors import InputError, LinregError, NotEnoughDataError
from ..expressions import Expression
from ..expressions.evaluate import Calculator
from ..files.account import Account, LineCount
from ..files.rewriting import as_csv, likely_mark, unused_name
from ..files.selection import KeptRows, Selection
from ..files.sheet import Sheet
from ..fitting import Fit
from ..fitting.predict import Predictions
from ..inference.calibration import Calibration
from ..inference.calibration import X as X_PLACE
from ..inference.extrapolation import far_rows, far_values
from ..inference.intervals import Intervals
from ..inference.scales import Scale
from ..observations.in_memory import MemoryObservations
from ..text_table import MOST_LISTED, listing

BYTE_ORDER_MARK = "\ufeff"

# The lines that have a result, and each new column's values on them.
NewColumns = tuple[Sequence[int], list[list[float]]]


class Appender:
    """Streams the rows, with new columns. In a row with no result, the new cells are empty."""

    def __init__(self, fit: Fit, sheet: Sheet) -> None:
        self.count = 0  # of the rows so far
        self._fit = fit
        self._sheet = sheet
        self._selection = Selection(sheet)
        self._new_names: list[str] = []
        self._weights: Expression | None = None  # which gives the new rows' weights
        self._far = LineCount()
        self._doubtful = LineCount()

    def header(self) -> str:
        """Return the first line, with the input's byte-order mark. It may have no names."""
        sheet = self._sheet
        mark = BYTE_ORDER_MARK if sheet.has_byte_order_mark else ""
        if not sheet.dialect.header:
            return mark
        names = sheet.header + [unused_name(name, sheet) for name in self._new_names]
        return mark + as_csv([[name] for name in names], sheet)

    def chunks(self) -> Iterator[str]:
        """Yield the other lines, a chunk at a time."""
        decimal_mark = None
        for typed in self._selection.chunks():
            self._selection.require_sound(typed)
            complete = typed.without(typed.gaps)
            lines, new_columns = self._new_columns(complete) if complete.lines else ([], [])
            if decimal_mark is None:
                decimal_mark = self._selection.number_style.mark or likely_mark(self._sheet)
            columns = list(typed.chunk.columns)
            for values in new_columns or [[]] * len(self._new_names):
                texts = [repr(value).replace(".", decimal_mark) for value in values]
                if len(texts) < len(typed.lines):
                    by_line = dict(zip(lines, texts))
                    texts = [by_line.get(line, "") for line in typed.lines]
                columns.append(texts)
            if self._sheet.skipped:
                is_kept = [line not in self._sheet.skipped for line in typed.lines]
                columns = [list(compress(column, is_kept)) for column in columns]
            self.count += len(typed.lines)
            yield as_csv(columns, self._sheet)

    def _new_columns(self, rows: KeptRows) -> NewColumns:
        """Return the results for some rows that have no gap."""
        raise NotImplementedError

    def _evaluate(self, expression: Expression, rows: TypedRows) -> Sequence[float]:
        return Calculator(rows, {}, self._fit.options.exact).numbers(expression).cells

    def _row_weights(self, rows: KeptRows) -> Sequence[float] | None:
        if self._weights is None:
            return None
        table = dict(zip(self._selection.used, rows.columns))
        return self._evaluate(self._weights, TypedRows(dict(table), rows.lines, "line"))

    def notes(self) -> list[str]:
        """Return sentences that name the lines that were not copied, and the doubtful ones."""
        account = Account(self._sheet)
        account.close()
        notes = account.notes() + self._selection.notes()
        if self._far.count:
            notes.append(
                f"Far outside the data that was fitted: {self._far}. The line may not hold there"
            )
        if self._doubtful.count:
            notes.append(
                f"The fit cannot tell what to predict for {self._doubtful}: a column that was"
                " constant or followed from the others does not do so there, or its levels were"
                " never fitted together"
            )
        return notes


class PredictionAppender(Appender):
    """Adds the prediction for each row, and the ends of any kind of `interval`."""

    def __init__(
        self,
        fit: Fit,
        sheet: Sheet,
        features: Sequence[str] | None,
        interval: str | None,
        level: float,
        weights: str | None,
        scale: str,
    ) -> None:
        super().__init__(fit, sheet)
        self._unknown = LineCount()
        self._unknown_levels: set[str] = set()
        self._scale = None if scale == "fitted" else Scale(fit, scale)
        response = fit.design.response
        self._new_names = ["prediction"]
        if response is not None and response.parts:  # y is a function of a column, such as its log
            what = response.text if self._scale is None else f"{scale} {self._scale.name}"
            self._new_names = [f"prediction of {what}"]
        self._intervals = None
        needs_weights = self._scale is not None and self._scale.needs_weights
        if needs_weights:
            self._weights = self._find_weights(weights, are_needed=True)
        if interval is not None:
            self._intervals = Intervals(fit, level, interval)
            self._new_names += ["lower", "upper"]
            if self._intervals.is_for_new_y and not needs_weights:
                self._weights = self._find_weights(weights, self._intervals.needs_weights)
        self._features = self._use_features(features)
        self._selection.add_all(self._weights)

    def _find_weights(self, given: str | None, are_needed: bool) -> Expression | None:
        """Return the weights that were given, or else the fit's own if they are needed."""
        if given:
            return self._selection.parse_weights(given)
        if not are_needed:
            return None
        own = self._fit.design.weights_name
        if own is not None:
            with suppress(LinregError):  # the file may lack their columns
                return self._selection.parse_weights(own)
        source = "" if own is None else f" by {own!r}"
        raise InputError(
            f"the model was weighted{source}, so the spread of a new y needs its row's weight."
            " Name their column with --weights, or ask only for the median or for --interval"
            " confidence"
        )

    def _use_features(self, given: Sequence[str] | None) -> list[str]:
        """Select the sheet's column for each of the model's, and return their names in order."""
        design = self._fit.design
        selection = self._selection
        own_names = design.column_names()
        if given or design.names is not None:
            found = selection.separate(given) if given else own_names
            _require_count(found, own_names)
            for name, own_name in zip(found, own_names):
                self._use_as(name, design.column_types.get(own_name))
        else:  # the model's columns have no names, so take all the numeric ones
            found = selection.add_other_numeric((), self._weights)
            _require_count(found, own_names)
        if not found:
            selection.add(next(filter(None, self._sheet.names)), TEXT)  # to count the rows by
        return found

    def _use_as(self, name: str, learned_type: str | None) -> None:
        """Select a column as the type that the model learned for it, or else as numbers."""
        if learned_type is None:
            self._selection.add_numbers(name)
        else:
            self._selection.add(name, DATE if learned_type in DATES else learned_type)

    def _new_columns(self, rows: KeptRows) -> NewColumns:
        fit = self._fit
        table = dict(zip(self._selection.used, rows.columns))
        X = dict(zip(fit.design.column_names(), [table[name] for name in self._features]))
        observations = MemoryObservations(
            X or table,  # a model of no columns still needs the number of rows
            weights=self._row_weights(rows),
            exact=fit.options.exact,
            to_predict=True,
            lines=rows.lines,
        )
        observations.skips_unknown = True
        predictions = Predictions()
        ends = []
        for block in fit.design.encode(observations):
            if self._intervals is None:
                fit.predictor().add_block(block, predictions)
            else:
                ends += self._intervals.add_block(block, predictions)
            self._far.add(far_rows(fit, block))
        self._doubtful.add(predictions.doubtful)
        self._unknown.add(observations.unknown)
        if len(self._unknown_levels) < MOST_LISTED:
            self._unknown_levels |= observations.unknown_levels

        values = predictions.values
        if self._scale is not None:
            values = self._scale.predictions(values, predictions.weights)
        if self._intervals is None:
            return predictions.labels, [values]
        if self._scale is not None:
            ends = self._scale.intervals(ends, predictions.weights, self._intervals.is_for_new_y)
        return predictions.labels, [values, [low for low, _ in ends], [high for _, high in ends]]

    def notes(self) -> list[str]:
        notes = super().notes()
        if self._unknown.count:
            levels = listing(sorted(self._unknown_levels))
            notes.append(
                f"Left blank, for a level that the fit never saw: {self._unknown} ({levels})"
            )
        return notes


def _require_count(found: list[str], own_names: list[str]) -> None:
    if len(found) != len(own_names):
        raise InputError(
            f"the model has {len(own_names)} feature(s), but the columns are {found}; name the"
            " right ones, in order, with --features"
        )


class InversionAppender(Appender):
    """Adds the x that gives each reading of y, and the ends of its interval."""

    def __init__(
        self, fit: Fit, sheet: Sheet, name: str, level: float, weights: str | None
    ) -> None:
        """`name` is that of the column of readings, or "" to have it found."""
        super().__init__(fit, sheet)
        self._calibration = Calibration(fit, level)
        self._outside = LineCount()
        self._unreached = LineCount()
        x_name = fit.design.feature_names()[0]
        self._new_names = ["estimated " + x_name, "lower", "upper"]
        self._weights = self._find_weights(weights, x_name)
        name = name or self._find_readings()
        self._selection.add_numbers(name)
        self._selection.add_all(self._weights)

        # For a model of log(y), a column named y has its log taken. One named log(y) is used as it
        # is.
        response = fit.design.response
        self._transform = None
        if response is not None and response.parts and name != response.label():
            if len(set(response.columns())) != 1:
                raise InputError(
                    f"the readings must be in a column that is named {response.label()}"
                )
            self._transform = response

    def _find_weights(self, given: str | None, x_name: str) -> Expression | None:
        """Return the given weights, or else the fit's own if the file has their columns.

        Otherwise, or if they depend on x, return None. The calibration then works them out.
        """
        if given:
            return self._selection.parse_weights(given)
        own = self._fit.design.weights_name
        if own is not None:
            with suppress(LinregError):
                expression = self._selection.parse_weights(own)
                if x_name not in expression.columns():
                    return expression
        return None

    def _find_readings(self) -> str:
        """Return the column that is named as the model's y was, or else the only numeric one."""
        response = self._fit.design.response
        if response is not None:
            for name in [response.label(), *response.columns()]:
                if self._sheet.matches(name):
                    return name
        names = Selection(self._sheet).add_other_numeric((), self._weights)
        if len(names) != 1:
            raise InputError(
                f"say which column holds the readings, as --inverse COL; there are {names}"
            )
        return names[0]

    def _new_columns(self, rows: KeptRows) -> NewColumns:
        readings: Sequence[object] = rows.columns[0]
        if self._transform is not None:
            raw = TypedRows({self._transform.columns()[0]: readings}, rows.lines, "line")
            readings = self._evaluate(self._transform, raw)
        weights = self._row_weights(rows)
        lines, estimates, lows, highs = [], [], [], []
        for i, (line, y) in enumerate(zip(rows.lines, readings)):
            try:
                x, low, high = self._calibration.invert(
                    y, 1, None if weights is None else weights[i]
                )
            except NotEnoughDataError as error:
                raise NotEnoughDataError(f"line {line}: {error}") from None
            if math.isnan(x):
                self._unreached.add([line])
                continue
            lines.append(line)
            estimates.append(x)
            lows.append(low)
            highs.append(high)
        if self._calibration.standards():
            self._outside.add(compress(lines, map(self._calibration.is_outside, estimates)))
        elif len(lines) == len(rows.lines):  # the model was saved without its range
            self._far.add(lines[i] for i in far_values(self._fit, X_PLACE, estimates, weights))
        return lines, [estimates, lows, highs]

    def notes(self) -> list[str]:
        notes = super().notes()
        if self._outside.count:
            low, high = self._calibration.standards()
            notes.append(
                f"Outside the standards, which run from {low:g} to {high:g}: {self._outside}"
            )
        if self._unreached.count:
            notes.append(f"Left blank, as the curve never reaches the reading: {self._unreached}")
        return notes
