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
from ..inference.layout import visible
from ..model import LinearRegression
from ..report.predictions import Appended, Inversions, Predictions
from .arguments import dialect
from .terminal import progress, refuse_overwriting, remark


def run(args: Namespace) -> None:
    """Stream the rows through the model."""
    if not args.interval and args.inverse is None and (args.level is not None or args.weights):
        raise OptionError("--level and --weights apply to an interval, so they need --interval")
    if args.inverse is not None and args.interval == "confidence":
        raise OptionError("--inverse gives the interval for a new reading, so leave out --interval")
    refuse_overwriting([args.file, args.model], [args.output or "-"])
    model, level = load(args.model), 0.95 if args.level is None else args.level
    weights, on_terminal = args.weights, args.output in (None, "-") and sys.stdout.isatty()
    with Sheet(args.file, dialect(args, model.exact)) as sheet, progress() as show:
        predictions: Appended
        if args.inverse is None:
            predictions = Predictions(model, sheet, args.features, args.interval, level, weights)
        else:
            name = args.inverse or (args.features or [""])[0]
            predictions = Inversions(model, sheet, name, level, weights)
        chunks = predictions.chunks()
        first = next(chunks, "")  # so that a mistake near the top leaves no output at all
        with _output(args.output, sheet.dialect.encoding) as file:
            for text in chain([predictions.header(), first], chunks):
                if on_terminal:
                    text = re.sub(r"[^\t\n\ufeff]+", lambda match: visible(match[0]), text)
                else:
                    show(predictions.count)
                file.write(text)
    remark(predictions.notes())


def load(path: str) -> LinearRegression:
    """Return the model that was saved in a file."""
    with open(path, "rb") as file:
        try:
            return LinearRegression.from_json(file.read())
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
