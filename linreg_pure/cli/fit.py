"""`fit`: from a CSV file to an equation, a summary, a picture and a saved model."""

from __future__ import annotations

import json
import math
from argparse import Namespace
from typing import Any

from ..errors import NotEnoughDataError, OptionError
from ..files import replacing
from ..inference.report import equation
from ..inference.summary import Summary
from ..inference.uncertainty import checked_level
from ..metrics import r2_score, rmse
from ..model import LinearRegression
from ..options import NAMES
from ..table.dataset import Dataset
from ..table.sheet import Sheet
from .terminal import progress, refuse_overwriting


def run(args: Namespace) -> None:
    """Fit, write the files that were asked for, and print the results."""
    _check(args)
    model = LinearRegression(**{name: getattr(args, name) for name in NAMES if name in args})
    sheet = Sheet(args.file, [args.target], args.delimiter, args.encoding)
    with sheet, progress() as show:
        data = Dataset(sheet, args.target, args.features, args.weights, args.decimal)
        data.observers.append(lambda _, done: show(done))
        if args.plot:
            from .pictures import Sample

            sample = Sample()
            data.observers.append(sample.add)
        try:
            test = _fit(model, data, args)
        except NotEnoughDataError as error:  # for which the rows left out may be to blame
            raise NotEnoughDataError("\n".join([str(error), *data.notes()[:1]])) from None

    summary = model.summary(args.level)
    if args.save:
        with replacing(args.save) as file:
            file.write(model.to_json() + "\n")
    pictures = sample.draw(model, data.target, args.plot, args.level) if args.plot else []
    if args.json:
        print(json.dumps(_strict(_results(model, summary, data, test)), indent=2))
    else:
        print("\n\n".join([_report(model, summary, data, test, args.weights), *pictures]))


def _check(args: Namespace) -> None:
    """Catch mistakes before the file is read, which may take long."""
    checked_level(args.level)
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


def _fit(model: LinearRegression, data: Dataset, args: Namespace) -> dict[str, Any] | None:
    """Fit the model, and return its figures on the test rows if any are held back."""
    if args.test_size is None:
        model._fit_source(data)
        return None

    from ..split import train_test_split

    X, y, weights = data.read()
    seed = args.seed or 0
    arrays = [X, y, weights] if weights else [X, y]
    parts = train_test_split(*arrays, test_size=args.test_size, random_state=seed)
    model.fit(*parts[0::2])
    X_test, *rest = parts[1::2]
    scored = rest[0], model.predict(X_test), *rest[1:]
    figures = {"r_squared": r2_score(*scored), "rmse": rmse(*scored)}
    return {"n_rows": len(rest[0]), "seed": seed, **figures}


def _report(
    model: LinearRegression, summary: Summary, data: Dataset, test: Any, weights: str | None
) -> str:
    # Where the terms cancel, as with timestamps, a shortened equation would be a wrong one.
    digits = ".8g" if model._fitted().predictor().is_plain else ""
    names = [""] + summary.names[1:] if summary.centred else summary.names
    figures = [format(value, digits) for value in summary.estimates]
    label = "Weighted RMSE" if weights else "RMSE"
    lines = [equation(data.target, names, figures), "", str(summary), f"{label} {summary.rmse:.6g}"]
    if model.solver == "gradient_descent":
        lines.append(f"Gradient descent took {model.n_iter_} steps")
    if test:
        lines.append(
            f"Test set: {test['n_rows']} row(s) (seed {test['seed']}),"
            f" R-squared {test['r_squared']:.6g}, {label} {test['rmse']:.6g}"
        )
    return "\n".join(lines + data.notes())


def _results(model: LinearRegression, summary: Summary, data: Dataset, test: Any) -> dict[str, Any]:
    return {
        "target": data.target,
        "intercept": model.intercept_,
        "coefficients": dict(zip(summary.names[summary.centred :], model.coef_)),
        "n_rows": model.n_samples_,
        "n_skipped": data.with_gaps.count + data.of_totals.count,
        "skipped_lines": sorted(data.with_gaps.lines + data.of_totals.lines),
        "skipped_columns": data.columns.left_out,
        "n_iter": model.n_iter_,
        **summary.to_dict(),
        "test": test,
    }


def _strict(value: Any) -> Any:
    """Put null for nan and infinity, which JSON lacks."""
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
