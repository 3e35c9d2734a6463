"""`fit`: from a CSV file to an equation, a summary, a picture and a saved model.

What only some flags need is imported where it begins, which keeps the start quick.
"""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from ..errors import NotEnoughDataError, OptionError, OutOfRangeError
from ..files.dataset import SHORT, Dataset
from ..files.stretches import stretches_of
from ..files.writing import write
from ..fitting import Fit
from ..fitting.options import NAMES, Options
from ..fitting.pipeline import fit_observations, summed
from ..inference import checked_level, covariance_of
from ..model import LinearRegression
from ..observations import Observations
from .opening import dataset_for, open_sheet
from .results import Results
from .terminal import progress, refuse_overwriting

if TYPE_CHECKING:
    from ..fitting.pipeline import Summer


def run(args: Namespace) -> None:
    """Fit, write the files that were asked for, and print the results."""
    _check_flags(args)
    if args.by is not None:
        _run_by_group(args)
        return
    sample = None
    with open_sheet(args) as sheet, progress() as show:
        data = dataset_for(sheet, args)
        data.watchers.append(lambda _, rows_before: show(rows_before))
        if args.plot or args.report:
            from .sample import Sample

            sample = Sample()
            data.watchers.append(sample.add)
        try:
            results = _analyse(data, args, show)
        except NotEnoughDataError as error:  # for which the rows left out may be to blame
            raise NotEnoughDataError("\n".join([str(error), *data.account.notes()])) from None
        if sample is not None:
            sample.add_rows_ahead(results.fit, data)

    figures = []
    if sample is not None:
        figures = sample.figures(results.fit, data.y_name, args.level, args.plot_x, args.plot_by)
    if args.save:
        from ..model.saving import to_json

        write(args.save, to_json(results.fit) + "\n")
    if args.report:
        write(args.report, results.to_html(figures))
    if args.plot not in (None, "-"):
        from ..plot.figure import save

        save(figures, args.plot)
    shown = figures if args.plot == "-" else []
    print(results.to_json() if args.json else results.to_text(), *shown, sep="\n\n")


def _run_by_group(args: Namespace) -> None:
    from . import by_group

    by_group.check_flags(args)
    with open_sheet(args) as sheet:
        data = dataset_for(sheet, args)
        fits = by_group.fit_groups(data, _options(args, data.formula))
    by_group.report(fits, data, args)


def _options(args: Namespace, formula: str | None) -> Options:
    """Return the model's options. A flag that was not given leaves the model's own default."""
    model = LinearRegression(**{name: getattr(args, name) for name in NAMES if name in args})
    model.formula = formula
    if formula and not args.formula and model.degree != 1:  # it was made from --features
        raise OptionError(
            "--degree needs features that are all numbers. For the powers of some of them, replace"
            " --target and --features with --formula, and write terms such as I(x^2)"
        )
    if args.groups and model.cov_type is None:
        model.cov_type = "cluster"
    return Options(model.get_params())


def _analyse(data: Dataset, args: Namespace, show: Callable[[int], None]) -> Results:
    """Fit the file, and work out whatever else the flags ask for."""
    options = _options(args, data.formula)
    seed = None if args.no_shuffle else (args.seed or 0)
    in_memory = data.read_all() if args.test_size is not None or args.cv is not None else None

    if in_memory is not None and args.test_size is not None:
        from . import holdout

        training, held_back = holdout.split(in_memory, args.test_size, seed)
        results = Results(_fit(training, options), data, args)
        results.test = holdout.score(results.fit, held_back, seed)
    else:
        observations = data if in_memory is None else in_memory
        summer = _summer_for(data, args, show) if in_memory is None else summed
        results = Results(_fit(observations, options, summer), data, args)
        is_quick = results.fit.row_count <= SHORT and (in_memory is not None or data.can_repeat())
        if (is_quick or args.report) and not covariance_of(results.fit).obstacle:
            from ..inference.diagnostics import Diagnostics

            with suppress(OutOfRangeError, OverflowError):  # numbers beyond a float's range
                results.checks = Diagnostics(results.fit, observations)

    if in_memory is not None and args.cv is not None:
        from ..validation.folds import score_folds

        shuffle = seed is not None
        results.cross_validation, _ = score_folds(in_memory, options, args.cv, shuffle, seed)
    return results


def _summer_for(data: Dataset, args: Namespace, show: Callable[[int], None]) -> Summer:
    """Return a way to sum a long file on several cores, or else the usual way."""
    is_sampled = args.plot or args.report  # and so every row must pass through this process
    stretches = [] if is_sampled else stretches_of(args.file, data.selection.sheet)
    if not stretches:
        return summed
    from .cores import StretchSummer

    return StretchSummer(data, args, stretches, show).summed


def _fit(observations: Observations, options: Options, summer: Summer = summed) -> Fit:
    fit = fit_observations(observations, options, summer)
    if not options.cov_type:
        return fit
    from ..inference.sandwich import with_robust_errors

    return with_robust_errors(fit, observations)


def _check_flags(args: Namespace) -> None:
    """Catch mistakes before the file is read, which may take long."""
    checked_level(args.level)
    if args.jobs is not None and args.jobs < 1:
        raise OptionError(f"--jobs is {args.jobs}; it must be 1 or more")
    if args.target is None and args.formula is None:
        raise OptionError("say what to predict, with --target or --formula")
    splits = args.test_size is not None or args.cv is not None
    if (args.seed is not None or args.no_shuffle) and not splits:
        raise OptionError("--seed and --no-shuffle choose rows, so they need --test-size or --cv")
    if args.seed is not None and args.no_shuffle:
        raise OptionError("--seed has no effect with --no-shuffle")
    if (args.plot_x or args.plot_by) and not (args.plot or args.report):
        raise OptionError(
            "--plot-x and --plot-by choose a picture, so they need --plot or --report"
        )
    if args.groups and getattr(args, "ridge", 0):
        raise OptionError("a ridge fit has no standard errors, so it takes no --groups")
    if args.report and not args.report.lower().endswith((".html", ".htm")):
        raise OptionError(f"--report writes HTML, so its name must end in .html, not {args.report}")
    if args.save == "-" or (args.json and args.plot == "-"):
        raise OptionError("standard output is taken by the results; name a file")
    picture = None if args.plot == "-" else args.plot
    if picture is not None:
        from ..plot.figure import require_svg

        require_svg(picture)
    refuse_overwriting([args.file], ["-", args.save, args.report, picture])
    if args.save and args.by is None and args.save.lower().endswith((".csv", ".tsv")):
        raise OptionError(f"--save writes the model as JSON, so {args.save} is the wrong name")
