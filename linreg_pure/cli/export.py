"""`export`: a saved model as source code."""

from __future__ import annotations

from argparse import Namespace

from ..files.writing import write
from ..model.export import to_source
from .predict import load
from .terminal import refuse_overwriting


def run(args: Namespace) -> None:
    """Print the function, or write it to a file."""
    refuse_overwriting([args.model], [args.output or "-"])
    source = to_source(load(args.model), args.to, args.name)
    if args.output in (None, "-"):
        print(source, end="")
    else:
        write(args.output, source)
