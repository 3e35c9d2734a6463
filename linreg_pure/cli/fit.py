"""`fit`: from a CSV file to an equation, a summary, a picture and a saved model."""

from __future__ import annotations

from argparse import Namespace

from ..errors import NotEnoughDataError, OptionError
from ..files.dataset import Dataset
from ..files.sheet import Sheet
from ..files.writing import replacing
from ..fitting.options import NAMES
from ..inference.covariance import checked_level
from ..model import LinearRegression
from ..report.results import Results
from .arguments import dialect
from .terminal import progress, refuse_overwriting


def run(args: Namespace) -> None:
    """Fit, write the files that were asked for, and print the results."""
    _check(args)
    model = LinearRegression(**{name: getattr(args, name) for name in NAMES if name in args})
    sheet, test = Sheet(args.file, dialect(args, model.exact)), None
    with sheet, progress() as show:
        data = Dataset(sheet, args.target, args.features, args.exclude, args.weights, args.formula)
        model.formula = data.formula
        data.observers.append(lambda _, done: show(done))
        if args.plot:
            from ..plot.figure import save
            from ..plot.sample import Sample

            sample = Sample()
            data.observers.append(sample.add)
        try:
            if args.test_size is None:
                model.fit(data)
            else:
                from ..validation.holdout import hold_out

                test = hold_out(model, *data.read()[:3], args.test_size, args.seed or 0)
                model.learned().design.weights = args.weights
        except NotEnoughDataError as error:  # for which the rows left out may be to blame
            raise NotEnoughDataError("\n".join([str(error), *data.account.notes()[:1]])) from None

    results = Results(model, data, args.level, test)
    if args.save:
        with replacing(args.save) as file:
            file.write(model.to_json() + "\n")
    figures = sample.figures(model, data.target, args.level) if args.plot else []
    if args.plot not in (None, "-"):
        save(figures, args.plot)
    shown = figures if args.plot == "-" else []
    print(results.to_json() if args.json else results.to_text(), *shown, sep="\n\n")


def _check(args: Namespace) -> None:
    """Catch mistakes before the file is read, which may take long."""
    checked_level(args.level)
    if args.target is None and args.formula is None:
        raise OptionError("say what to predict, with --target or --formula")
    if args.seed is not None and args.test_size is None:
        raise OptionError("--seed chooses the test rows, so it needs --test-size")
    if args.save == "-" or args.json and args.plot == "-":
        raise OptionError("standard output is taken by the results; name a file")
    if args.plot not in (None, "-") and not args.plot.lower().endswith(".svg"):
        raise OptionError(f"--plot writes SVG, so name a file that ends in .svg, not {args.plot}")
    refuse_overwriting([args.file], ["-", args.save, None if args.plot == "-" else args.plot])
    if args.save and args.save.lower().endswith((".csv", ".tsv")):
        raise OptionError(
            f"--save writes the model as JSON, so {args.save} is the wrong name for it"
        )
