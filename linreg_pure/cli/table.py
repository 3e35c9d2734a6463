"""`table`: saved models side by side."""

from __future__ import annotations

import os
from argparse import Namespace

from ..files.writing import write
from ..report.models_table import ModelsTable
from .predict import load
from .terminal import refuse_overwriting


def run(args: Namespace) -> None:
    """Print the table, or write it to a file. Each column is titled by its model's file."""
    refuse_overwriting(args.models, [args.output or "-"])
    titles = [os.path.splitext(os.path.basename(path))[0] for path in args.models]
    if len(set(titles)) < len(titles):
        titles = args.models
    table = ModelsTable(list(zip(titles, map(load, args.models))))
    text = f"{table}\n" if args.to == "text" else getattr(table, "to_" + args.to)()
    if args.output in (None, "-"):
        print(text, end="")
    else:
        write(args.output, text)
