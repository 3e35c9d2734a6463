"""`export`: a saved model as source code."""

from __future__ import annotations

from argparse import Namespace

from ..files.writing import write
from ..model.export import Export
from .predict import load
from .terminal import refuse_overwriting, remark


def run(args: Namespace) -> None:
    """Print the function, or write it to a file."""
    refuse_overwriting([args.model], [args.output or "-"])
    export = Export(load(args.model), args.to, args.name, args.precision)
    if args.output in (None, "-"):
        print(export.source, end="")
    else:
        write(args.output, export.source)
    remark(export.warnings)
