"""`explain`: the working of a fit, on a file or on the demo's data."""

from argparse import Namespace

from ..errors import OptionError
from ..files.dataset import Dataset
from ..files.sheet import Sheet
from ..report.explanation import explain
from .demo import BRAIN_WEIGHT, HEAD_SIZE
from .terminal import refuse_overwriting


def run(args: Namespace) -> None:
    """Print the explanation."""
    options = args.solver, args.learning_rate, args.steps
    if (args.file is None) != (args.target is None):
        raise OptionError("give both FILE and --target, or neither to use the demo's data")
    if args.file is None:
        print(explain(HEAD_SIZE, BRAIN_WEIGHT, *options))
        return
    refuse_overwriting([args.file], ["-"])
    with Sheet(args.file, [args.target], args.delimiter, args.encoding) as sheet:
        data = Dataset(sheet, args.target, args.features, None, args.decimal)
        X, y, _ = data.read()
    print("\n\n".join([*data.notes(), explain(X, y, *options)]))
