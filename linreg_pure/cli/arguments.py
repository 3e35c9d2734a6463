"""The commands and their flags."""

from __future__ import annotations

import argparse
from typing import Any, NoReturn

from .. import __version__
from ..files.dialect import Dialect
from ..fitting.cov_types import COV_TYPES
from ..fitting.options import SOLVERS

PROGRAM = "linreg-pure"
# For a flag that lists things, and so may be repeated.
MANY: dict[str, Any] = {"nargs": "+", "action": "extend"}


class _Once(argparse.Action):
    """Stores a flag's value, and refuses a second, which would replace the first in silence."""

    def __call__(self, parser: Any, namespace: Any, values: Any, flag: str | None = None) -> None:
        given = vars(namespace).setdefault("given", set())
        if self.dest in given:
            parser.error(f"{flag} takes one value, and was given twice")
        given.add(self.dest)
        setattr(namespace, self.dest, values)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{PROGRAM}: {message}\nSee '{self.prog} --help'.\n")


def parser() -> argparse.ArgumentParser:
    """Return the parser for the whole command line."""
    top = _Parser(prog=PROGRAM, description="Linear regression in pure Python.")
    top.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    commands = top.add_subparsers(dest="command", required=True)

    def command(name: str, text: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=text, description=text)

    fit = command("fit", "fit a CSV file and print the equation and its summary")
    _add_table(fit)
    fit.add_argument("--weights", metavar="COL", help="the column of row weights, or such as 1/x^2")
    fit.add_argument("--groups", metavar="COL", help="the column of clusters, for robust errors")
    _add_model(fit)
    add = fit.add_argument_group("testing").add_argument
    add("--test-size", type=size, metavar="N", help="hold back this share, or number, of rows")
    add("--seed", "--random-state", type=int, metavar="N", help="for the split (default 0)")
    add("--cv", type=int, metavar="N", help="cross-validate on this many folds")
    add("--no-shuffle", action="store_true", help="hold back the last rows, or folds in order")
    add("--anova", nargs="?", const=2, type=int, choices=[1, 2], help="test each term (default 2)")
    add = fit.add_argument_group("output").add_argument
    add("--level", type=float, default=0.95, help="of the intervals (default 0.95)")
    add("--save", metavar="MODEL", help="write the model to this JSON file")
    add("--plot", metavar="FILE.svg", help="draw the fit and its residuals; - draws them as text")
    add("--report", metavar="FILE.html", help="write the results and the plots as one page")
    add("--json", action="store_true", help="print the results as JSON")
    _add_dialect(fit)

    predict = command("predict", "write a CSV file's rows back with a prediction for each")
    add = predict.add_argument
    add("model", metavar="MODEL", help="a model saved by fit --save")
    add("file", metavar="FILE", help="a CSV file, or - for standard input")
    add("--features", **MANY, metavar="COL", help="the columns, if not named as in the model")
    kinds = ["prediction", "confidence"]
    add("--interval", nargs="?", const=kinds[0], choices=kinds, help="add lower and upper bounds")
    add("--level", type=float, help="of the interval (default 0.95)")
    add("--weights", metavar="COL", help="the column of row weights, for a prediction interval")
    add("--inverse", nargs="?", const="", metavar="COL", help="find the x that gives each y in COL")
    add("-o", "--output", metavar="FILE", help="write here, not to standard output")
    _add_dialect(predict)

    add = command("export", "write a saved model as one C or Python function").add_argument
    add("model", metavar="MODEL", help="a model saved by fit --save")
    add("--to", required=True, choices=["c", "python"], help="the language")
    add("--name", default="predict", help="of the function (default predict)")
    add("-o", "--output", metavar="FILE", help="write here, not to standard output")

    explain = command("explain", "work a fit through, step by step")
    _add_table(explain, required=False)
    add = explain.add_argument
    add("--solver", choices=SOLVERS, type=solver, help="show only this one")
    add("--learning-rate", type=float, metavar="RATE", help="for gradient descent")
    add("--steps", type=int, default=10, metavar="N", help="of gradient descent (default 10)")
    add("--no-standardize", dest="standardize", action="store_false", help="descend on x as it is")
    _add_dialect(explain)

    demo = command("demo", "fit the built-in head-size data with all three solvers")
    demo.add_argument("--plot", metavar="FILE.svg", help="also write the picture to this file")
    return top


def _add_table(command: argparse.ArgumentParser, required: bool = True) -> None:
    add, text = command.add_argument, "a CSV file, or - for standard input"
    if required:
        add("file", metavar="FILE", help=text)
    else:
        add("file", metavar="FILE", nargs="?", help=text + " (default: the demo's data)")
    add("--target", metavar="COL", help="the column to predict")
    add("--formula", help='such as "log(price) ~ area * district", in place of --target')
    add("--features", **MANY, metavar="COL", help="default: all other numeric columns")
    add("--exclude", **MANY, metavar="COL", help="use all the numeric columns but these")


def _add_model(command: argparse.ArgumentParser) -> None:
    # A flag that is not given stays out of the namespace, so the model's own default holds.
    add = command.add_argument_group("model", argument_default=argparse.SUPPRESS).add_argument
    add("--solver", choices=SOLVERS, type=solver, help="default: normal_equation")
    add("--no-intercept", dest="fit_intercept", action="store_false", help="fit through zero")
    add("--degree", type=int, metavar="D", help="fit the powers 1 to D of each feature")
    add("--ridge", type=float, metavar="ALPHA", help="penalise large coefficients")
    add("--exact", action="store_true", help="use every digit as typed, and round only the answer")
    add("--learning-rate", type=float, metavar="RATE", help="take plain descent steps of this size")
    add("--max-iter", type=int, metavar="N", help="the most steps of descent (default 50000)")
    add("--tol", type=tolerance, help="the gradient to stop at (default 1e-13), or none")
    add("--cov-type", choices=COV_TYPES, help="robust standard errors")
    add("--max-lags", type=int, metavar="N", help="for HAC (default: from the number of rows)")


def _add_dialect(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("file").add_argument
    add("--delimiter", type=delimiter, metavar="CHAR", help="or whitespace (default: , ; or tab)")
    add("--decimal", metavar="MARK", help="'.' or ',' (default: as the file shows)")
    add("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default: UTF-8)")
    add("--no-header", dest="header", action="store_false", help="name the columns 1, 2, ...")
    add("--missing", **MANY, metavar="CODE", help="a cell that stands for a gap, such as -999")
    add("--skip", **MANY, metavar="LINE", help="leave out a line, or lines as 3-5 or 12-")
    add("--date-format", metavar="PATTERN", help="such as %%d/%%m/%%Y, or none for no dates")


def dialect(args: argparse.Namespace, exact: bool = False) -> Dialect:
    """Return what the flags say about the file."""
    skip = [span for given in args.skip or () for span in given.split(",")]
    names = "delimiter", "decimal", "encoding", "header", "missing", "date_format"
    return Dialect(**{name: getattr(args, name) for name in names}, skip=skip, exact=exact)


# argparse quotes these functions' names in its errors.


def solver(text: str) -> str:
    """Accept hyphens for underscores."""
    return text.replace("-", "_")


def size(text: str) -> float:
    """Read a number of rows, or a share."""
    return int(text) if text.isdecimal() else float(text)


def tolerance(text: str) -> float | None:
    """Read a number, or the word none."""
    return None if text.lower() == "none" else float(text)


def delimiter(text: str) -> str:
    """Accept the ways in which people type a tab."""
    return "\t" if text in ("tab", "\\t") else text
