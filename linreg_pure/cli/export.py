"""`export`: a saved model as source code."""

from __future__ import annotations

from argparse import Namespace

from ..files.writing import write
from .predict import load
from .terminal import refuse_overwriting


def run(args: Namespace) -> None:
    """Print the function, or write it to a file."""
    refuse_overwriting([args.model], [args.output or "-"])
    source = load(args.model).to_source(args.to, args.name)
    if args.output in (None, "-"):
        print(source, end="")
    else:
        write(args.output, source)
