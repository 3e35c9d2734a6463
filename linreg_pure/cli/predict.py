"""`predict`: a file's rows written back in its own dialect, with predictions beside them."""

from __future__ import annotations

import io
import re
import sys
from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from typing import TextIO

from ..errors import ModelFileError, OptionError
from ..files.sheet import Sheet
from ..files.writing import replacing
from ..fitting import Fit
from ..model.saving import from_json
from ..text_table import visible
from .appending import Appender, InversionAppender, PredictionAppender
from .arguments import dialect
from .terminal import progress, refuse_overwriting, remark

USUAL_LEVEL = 0.95
# The text between tabs, line ends and any byte-order mark. Only it is escaped for a terminal.
CELL_TEXT = re.compile(r"[^\t\n\ufeff]+")


def run(args: Namespace) -> None:
    """Stream the rows through the model."""
    has_spare_weights = args.weights and args.scale != "mean"
    if not args.interval and args.inverse is None and (args.level is not None or has_spare_weights):
        raise OptionError("--level and --weights apply to an interval, so they need --interval")
    if args.inverse is not None and args.interval == "confidence":
        raise OptionError("--inverse gives the interval for a new reading, so leave out --interval")
    if args.inverse is not None and args.scale != "fitted":
        raise OptionError("--scale is for predictions of y, so it cannot go with --inverse")
    refuse_overwriting([args.file, args.model], [args.output or "-"])
    fit = load(args.model)
    on_terminal = args.output in (None, "-") and sys.stdout.isatty()
    with Sheet(args.file, dialect(args, fit.options.exact)) as sheet, progress() as show:
        appender = _appender(fit, sheet, args)
        chunks = appender.chunks()
        first = next(chunks, "")  # so that a mistake near the top leaves no output at all
        with _output(args.output, sheet.dialect.encoding) as file:
            for text in chain([appender.header(), first], chunks):
                if on_terminal:
                    file.write(CELL_TEXT.sub(lambda match: visible(match[0]), text))
                else:
                    show(appender.count)
                    file.write(text)
    remark(appender.notes())


def _appender(fit: Fit, sheet: Sheet, args: Namespace) -> Appender:
    level = USUAL_LEVEL if args.level is None else args.level
    if args.inverse is None:
        return PredictionAppender(
            fit, sheet, args.features, args.interval, level, args.weights, args.scale
        )
    readings = args.inverse
    if not readings and args.features:
        readings = args.features[0]
    return InversionAppender(fit, sheet, readings, level, args.weights)


def load(path: str) -> Fit:
    """Return the fit that was saved in a file."""
    with open(path, "rb") as file:
        try:
            return from_json(file.read())
        except ModelFileError as error:
            raise ModelFileError(f"{path}: {error}") from None


def _output(path: str | None, encoding: str) -> AbstractContextManager[TextIO]:
    """Open the output in the input's encoding, which can hold every cell that came in."""
    encoding = encoding.removesuffix("-sig")
    if path not in (None, "-"):
        return replacing(str(path), encoding)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding=encoding, newline="")
    return nullcontext(sys.stdout)
