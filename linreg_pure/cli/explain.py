"""`explain`: the working of a fit, on a file or on the demo's data."""

from __future__ import annotations

from argparse import Namespace

from ..errors import OptionError
from ..files.dataset import Dataset
from ..files.sheet import Sheet
from ..inference.layout import visible
from ..report.explanation import explain
from .arguments import dialect
from .demo import BRAIN_WEIGHT, HEAD_SIZE
from .terminal import refuse_overwriting


def run(args: Namespace) -> None:
    """Print the explanation."""
    options = args.solver, args.learning_rate, args.steps
    if (args.file is None) != (args.target is None and args.formula is None):
        raise OptionError("give both FILE and --target or --formula, or neither for built-in data")
    if args.file is None:
        print(explain(HEAD_SIZE, BRAIN_WEIGHT, *options, standardize=args.standardize))
        return
    refuse_overwriting([args.file], ["-"])
    with Sheet(args.file, dialect(args), args.target) as sheet:
        data = Dataset(sheet, args.target, args.features, args.exclude, None, args.formula)
        X, y, *_ = data.read()
    notes = map(visible, data.column_notes() + data.account.notes())
    working = explain(X, y, *options, standardize=args.standardize, formula=data.formula)
    print(*notes, working, sep="\n\n")
