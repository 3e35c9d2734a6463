"""`fit`: from a CSV file to an equation, a summary, a picture and a saved model."""

from __future__ import annotations

from argparse import Namespace

from ..errors import NotEnoughDataError, OptionError
from ..files.dataset import Dataset
from ..files.sheet import Sheet
from ..files.writing import write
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
    if args.groups and model.cov_type is None:
        model.cov_type = "cluster"
    with Sheet(args.file, dialect(args, model.exact), args.target) as sheet, progress() as show:
        chosen = args.target, args.features, args.exclude
        data = Dataset(sheet, *chosen, args.weights, args.formula, args.groups)
        model.formula = data.formula
        data.observers.append(lambda _, done: show(done))
        if args.plot or args.report:
            from ..plot.figure import save
            from ..plot.sample import Sample

            sample = Sample()
            data.observers.append(sample.add)
        try:
            results = _fit(model, data, args)
        except NotEnoughDataError as error:  # for which the rows left out may be to blame
            raise NotEnoughDataError("\n".join([str(error), *data.account.notes()[:1]])) from None

    figures = sample.figures(model, data.target, args.level) if args.plot or args.report else []
    if args.save:
        write(args.save, model.to_json() + "\n")
    if args.report:
        write(args.report, results.to_html(figures))
    if args.plot not in (None, "-"):
        save(figures, args.plot)
    shown = figures if args.plot == "-" else []
    print(results.to_json() if args.json else results.to_text(), *shown, sep="\n\n")


def _fit(model: LinearRegression, data: Dataset, args: Namespace) -> Results:
    seed, test = None if args.no_shuffle else args.seed or 0, None
    rows = data.read() if args.test_size is not None or args.cv is not None else None
    if rows and args.test_size is not None:
        from ..validation.holdout import hold_out

        test = hold_out(model, [*rows[:3], rows.groups], args.test_size, seed)
    elif rows:
        model.fit(*rows[:3], groups=rows.groups)
    else:
        model.fit(data)
    model.learned().design.weights = args.weights
    results = Results(model, data, args.level, test)
    if args.anova:
        results.tables["anova"] = model.anova(args.anova)
    if rows and args.cv is not None:
        from ..validation.folds import cross_validate

        shuffle = seed is not None
        results.tables["cv"] = cross_validate(
            model, *rows[:3], folds=args.cv, shuffle=shuffle, random_state=seed
        )
    results.check(however_long=bool(args.report))
    return results


def _check(args: Namespace) -> None:
    """Catch mistakes before the file is read, which may take long."""
    checked_level(args.level)
    if args.target is None and args.formula is None:
        raise OptionError("say what to predict, with --target or --formula")
    splits = args.test_size is not None or args.cv is not None
    if (args.seed is not None or args.no_shuffle) and not splits:
        raise OptionError("--seed and --no-shuffle choose rows, so they need --test-size or --cv")
    if args.seed is not None and args.no_shuffle:
        raise OptionError("--seed has no effect with --no-shuffle")
    if args.anova and (args.groups or "cov_type" in args):
        raise OptionError("--anova works from sums alone, so it cannot honour --cov-type")
    if args.report and not args.report.lower().endswith((".html", ".htm")):
        raise OptionError(f"--report writes HTML, so its name must end in .html, not {args.report}")
    if args.save == "-" or args.json and args.plot == "-":
        raise OptionError("standard output is taken by the results; name a file")
    if args.plot not in (None, "-"):
        from ..plot.figure import require_svg

        require_svg(args.plot)
    picture = None if args.plot == "-" else args.plot
    refuse_overwriting([args.file], ["-", args.save, args.report, picture])
    if args.save and args.save.lower().endswith((".csv", ".tsv")):
        raise OptionError(f"--save writes the model as JSON, so {args.save} is the wrong name")
