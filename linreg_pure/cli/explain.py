"""`explain`: the working of a fit, on a file or on the demo's data."""

from __future__ import annotations

from argparse import Namespace

from ..errors import OptionError
from ..files.dataset import Dataset
from ..files.sheet import Sheet
from ..observations.in_memory import MemoryObservations
from ..playground.samples import BRAIN_WEIGHT, HEAD_SIZE
from ..report.explanation import explain_rows
from ..text_table import visible
from .arguments import dialect
from .terminal import refuse_overwriting


def run(args: Namespace) -> None:
    """Print the explanation."""
    if (args.file is None) != (args.target is None and args.formula is None):
        raise OptionError("give both FILE and --target or --formula, or neither for built-in data")
    if args.file is None:
        print(_explain(MemoryObservations(HEAD_SIZE, BRAIN_WEIGHT), None, args))
        return
    refuse_overwriting([args.file], ["-"])
    with Sheet(args.file, dialect(args), args.target) as sheet:
        data = Dataset(sheet, args.target, args.features, args.exclude, formula=args.formula)
        observations = data.read_all()
    notes = map(visible, data.column_notes() + data.account.notes() + data.selection.notes())
    print(*notes, _explain(observations, data.formula, args), sep="\n\n")


def _explain(observations: MemoryObservations, formula: str | None, args: Namespace) -> str:
    return explain_rows(
        observations, args.solver, args.learning_rate, args.steps, args.standardize, formula
    )
