"""`predict`: a file's rows written back in its own dialect, with predictions beside them."""

from __future__ import annotations

import csv
import io
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from typing import TextIO

from ..errors import InputError, ModelFileError, OptionError
from ..files.columns import Columns
from ..files.numerals import is_gap, is_number
from ..files.sheet import Sheet
from ..files.writing import replacing
from ..model import LinearRegression
from .terminal import progress, refuse_overwriting

# A spreadsheet runs a cell that begins like this as a formula, unless it is a number.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# Finds any such cell in a whole chunk joined by NULs, so that a clean chunk is not gone through.
SUSPECT = re.compile(r"\0(?:[=@\t\r]|[+-](?![\d.,]*(?:[eE][+-]?\d+)?\0))")


def run(args: Namespace) -> None:
    """Stream the rows through the model."""
    if not args.interval and (args.level is not None or args.weights):
        raise OptionError("--level and --weights apply to an interval, so they need --interval")
    refuse_overwriting([args.file, args.model], [args.output or "-"])
    model = _load(args.model)
    features = args.features or model.feature_names_in_
    with Sheet(args.file, features or [], args.delimiter, args.encoding) as sheet:
        columns = Columns(sheet, features, [args.weights] if args.weights else [], args.decimal)
        if len(columns.names) != model.n_features_in_:
            raise InputError(
                f"the model has {model.n_features_in_} feature(s), but the columns are"
                f" {columns.names}; name the right ones, in order, with --features"
            )
        added = ["prediction", "lower", "upper"] if args.interval else ["prediction"]
        header = sheet.header + [_unused(name, sheet) for name in added]
        chunks = _predicted(model, columns, len(added), args)
        first = next(chunks, [])  # so that a mistake near the top leaves no output at all
        with _output(args.output, sheet.encoding) as file:
            writer = csv.writer(file, delimiter=sheet.delimiter, lineterminator="\n")
            for rows in chain([[header], first], chunks):
                writer.writerows(_defused(rows))


def _load(path: str) -> LinearRegression:
    with open(path, "rb") as file:
        try:
            return LinearRegression.from_json(file.read())
        except ModelFileError as error:
            raise ModelFileError(f"{path}: {error}") from None


def _predicted(
    model: LinearRegression, columns: Columns, added: int, args: Namespace
) -> Iterator[list[list[str]]]:
    """Yield the rows of each chunk with the new cells, which are empty in a row with a gap."""
    width, done, mark = model.n_features_in_, 0, None
    level = 0.95 if args.level is None else args.level
    with progress() as show:
        for chunk, values, gaps in columns.chunks():
            kept = [i for i in range(len(chunk.rows)) if i not in gaps]
            if gaps:
                values = [[column[i] for i in kept] for column in values]
            X = dict(zip(model.feature_names_in_ or columns.names, values[:width]))
            weights = values[width] if args.weights else None
            if weights and min(weights) <= 0:
                row = kept[weights.index(min(weights))]
                raise columns.error(
                    chunk, row, columns.places[-1], "cannot be a weight: it must be above 0"
                )
            results = [model.predict(X)]
            if args.interval:
                results += map(list, zip(*model.predict_interval(X, level, args.interval, weights)))
            mark = mark or columns.numerals.mark or _likely_mark(columns.sheet)
            texts = [[repr(value).replace(".", mark) for value in column] for column in results]
            for i, cells in zip(kept, zip(*texts)):
                chunk.rows[i] += cells
            for i in gaps:
                chunk.rows[i] += [""] * added
            done += len(chunk.rows)
            if args.output or not sys.stdout.isatty():
                show(done)
            yield chunk.rows


def _likely_mark(sheet: Sheet) -> str:
    """Return the decimal mark to write when the features are whole numbers, which show none."""
    cells = (cell for row in sheet.first.rows for cell in row)
    has_commas = sheet.delimiter != "," and any("," in c and is_number(c) for c in cells)
    return "," if has_commas else "."


def _unused(name: str, sheet: Sheet) -> str:
    while sheet.matches(name):
        name = "new_" + name
    return name


def _defused(rows: list[list[str]]) -> list[list[str]]:
    """Put an apostrophe before any text that a spreadsheet would run, so that it stays text."""
    if not SUSPECT.search("\0".join(["", *chain.from_iterable(rows), ""])):
        return rows
    return [["'" + cell if _is_formula(cell) else cell for cell in row] for row in rows]


def _is_formula(cell: str) -> bool:
    return cell.startswith(FORMULA_STARTS) and not (
        is_number(re.sub("[%$€£¥]", "", cell)) or is_gap(cell)
    )


def _output(path: str | None, encoding: str) -> AbstractContextManager[TextIO]:
    """Open the output in the input's encoding, which can hold every cell that came in."""
    encoding = encoding.removesuffix("-sig")
    if path not in (None, "-"):
        return replacing(str(path), encoding)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding=encoding, newline="")
    return nullcontext(sys.stdout)
