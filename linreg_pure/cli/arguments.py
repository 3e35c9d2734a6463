"""The commands and their flags."""

from __future__ import annotations

import argparse
from typing import Any, NoReturn

from .. import __version__
from ..files.dialect import GIVEN_TYPES, Dialect
from ..fitting.options import COV_TYPES, SOLVERS

PROGRAM = "linreg-pure"
# The exit code for a mistake in the command line, as in argparse and most Unix tools.
USAGE_ERROR = 2

# Help that several commands share.
CSV_HELP = "a CSV file, or - for standard input"
MODEL_HELP = "a model saved by fit --save"
OUTPUT_HELP = "write here, not to standard output"


class _SingleValueAction(argparse.Action):
    """Stores a flag's value, and refuses a second, which would replace the first in silence."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        given = vars(namespace).setdefault("given", set())
        if self.dest in given:
            parser.error(f"{option_string} takes one value, and was given twice")
        given.add(self.dest)
        setattr(namespace, self.dest, values)


class _CommandParser(argparse.ArgumentParser):
    """A parser whose flags take one value unless they say otherwise, and whose errors are brief."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _SingleValueAction)  # for a flag that names no action

    def error(self, message: str) -> NoReturn:
        """Exit with the message and a pointer to the help, in place of the whole usage."""
        self.exit(USAGE_ERROR, f"{PROGRAM}: {message}\nSee '{self.prog} --help'.\n")


def parser() -> argparse.ArgumentParser:
    """Return the parser for the whole command line."""
    top = _CommandParser(prog=PROGRAM, description="Linear regression in pure Python.")
    top.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    commands = top.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    _define_fit(command("fit", "fit a CSV file and print the equation and its summary"))
    _define_predict(command("predict", "write a CSV file's rows back with a prediction for each"))
    _define_export(command("export", "write a saved model as one C or Python function"))
    _define_table(command("table", "set saved models side by side, for a paper or a spreadsheet"))
    _define_explain(command("explain", "work a fit through, step by step"))
    _define_demo(command("demo", "fit the built-in head-size data with all three solvers"))
    _define_playground(command("playground", "drag points and step a descent, in your browser"))
    return top


def _define_fit(command: argparse.ArgumentParser) -> None:
    """Add the arguments of `fit`."""
    command.add_argument("file", metavar="FILE", help=CSV_HELP)
    _add_column_flags(command)
    command.add_argument(
        "--weights", metavar="COL", help="the column of row weights, or such as 1/x^2"
    )
    command.add_argument(
        "--groups",
        nargs="+",
        action="extend",
        metavar="COL",
        help="one fit, with errors clustered by this column or by two",
    )
    command.add_argument("--by", metavar="COL", help="a separate fit for each level of this column")
    command.add_argument(
        "--jobs", type=int, metavar="N", help="sum a long file on at most N cores (default: all)"
    )
    _add_model_flags(command)
    _add_testing_flags(command)
    _add_output_flags(command)
    _add_dialect_flags(command)


def _define_predict(command: argparse.ArgumentParser) -> None:
    """Add the arguments of `predict`."""
    command.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    command.add_argument("file", metavar="FILE", help=CSV_HELP)
    command.add_argument(
        "--features",
        nargs="+",
        action="extend",
        metavar="COL",
        help="the columns, if not named as in the model",
    )
    command.add_argument(
        "--interval",
        nargs="?",
        const="prediction",
        choices=["prediction", "confidence"],
        help="add lower and upper bounds",
    )
    command.add_argument(
        "--scale",
        choices=["fitted", "median", "mean"],
        default="fitted",
        help="median and mean undo a log or a root on the formula's left side",
    )
    command.add_argument("--level", type=float, help="of the interval (default 0.95)")
    command.add_argument(
        "--weights", metavar="COL", help="the column of row weights, for a prediction interval"
    )
    command.add_argument(
        "--inverse", nargs="?", const="", metavar="COL", help="find the x that gives each y in COL"
    )
    command.add_argument("-o", "--output", metavar="FILE", help=OUTPUT_HELP)
    _add_dialect_flags(command)


def _define_export(command: argparse.ArgumentParser) -> None:
    """Add the arguments of `export`."""
    command.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    command.add_argument("--to", required=True, choices=["c", "python"], help="the language")
    command.add_argument("--name", default="predict", help="of the function (default predict)")
    command.add_argument(
        "--precision",
        choices=["double", "float"],
        default="double",
        help="C's type for numbers (default double)",
    )
    command.add_argument("-o", "--output", metavar="FILE", help=OUTPUT_HELP)


def _define_table(command: argparse.ArgumentParser) -> None:
    """Add the arguments of `table`."""
    command.add_argument("models", nargs="+", metavar="MODEL", help=MODEL_HELP)
    command.add_argument(
        "--to", choices=["text", "markdown", "latex", "csv"], default="text", help="default: text"
    )
    command.add_argument("-o", "--output", metavar="FILE", help=OUTPUT_HELP)


def _define_explain(command: argparse.ArgumentParser) -> None:
    """Add the arguments of `explain`."""
    command.add_argument(
        "file", metavar="FILE", nargs="?", help=CSV_HELP + " (default: the demo's data)"
    )
    _add_column_flags(command)
    command.add_argument("--solver", choices=SOLVERS, type=solver, help="show only this one")
    command.add_argument("--learning-rate", type=float, metavar="RATE", help="for gradient descent")
    command.add_argument(
        "--steps", type=int, default=10, metavar="N", help="of gradient descent (default 10)"
    )
    command.add_argument(
        "--no-standardize", dest="standardize", action="store_false", help="descend on x as it is"
    )
    _add_dialect_flags(command)


def _define_demo(command: argparse.ArgumentParser) -> None:
    """Add the arguments of `demo`."""
    command.add_argument("--plot", metavar="FILE.svg", help="also write the picture to this file")


def _define_playground(command: argparse.ArgumentParser) -> None:
    """Add the arguments of `playground`."""
    command.add_argument("file", metavar="FILE", nargs="?", help=CSV_HELP + " (optional)")
    command.add_argument("--port", type=int, default=0, metavar="N", help="default: any free one")
    command.add_argument(
        "--no-browser", dest="browser", action="store_false", help="only print the address"
    )
    _add_dialect_flags(command)


def _add_column_flags(command: argparse.ArgumentParser) -> None:
    """Add the flags that choose the target and the features."""
    command.add_argument("--target", metavar="COL", help="the column to predict")
    command.add_argument(
        "--formula", help='such as "log(price) ~ area * district", in place of --target'
    )
    command.add_argument(
        "--features",
        nargs="+",
        action="extend",
        metavar="COL",
        help="default: all other numeric columns",
    )
    command.add_argument(
        "--exclude",
        nargs="+",
        action="extend",
        metavar="COL",
        help="use all the numeric columns but these",
    )


def _add_model_flags(command: argparse.ArgumentParser) -> None:
    """Add the flags that set the options of LinearRegression."""
    # A flag that is not given stays out of the namespace, so the model's own default holds.
    group = command.add_argument_group("model", argument_default=argparse.SUPPRESS)
    group.add_argument("--solver", choices=SOLVERS, type=solver, help="default: normal_equation")
    group.add_argument(
        "--no-intercept", dest="fit_intercept", action="store_false", help="fit through zero"
    )
    group.add_argument(
        "--degree", type=int, metavar="D", help="fit the powers 1 to D of each feature"
    )
    group.add_argument("--ridge", type=float, metavar="ALPHA", help="penalise large coefficients")
    group.add_argument(
        "--exact", action="store_true", help="use every digit as typed, and round only the answer"
    )
    group.add_argument(
        "--learning-rate", type=float, metavar="RATE", help="take plain descent steps of this size"
    )
    group.add_argument(
        "--max-iter", type=int, metavar="N", help="the most steps of descent (default 50000)"
    )
    group.add_argument(
        "--tol", type=tolerance, help="the gradient to stop at (default 1e-13), or none"
    )
    group.add_argument("--cov-type", choices=COV_TYPES, help="robust standard errors")
    group.add_argument(
        "--max-lags", type=int, metavar="N", help="for HAC (default: from the number of rows)"
    )


def _add_testing_flags(command: argparse.ArgumentParser) -> None:
    """Add the flags that test a fit, on rows held back or term by term."""
    group = command.add_argument_group("testing")
    group.add_argument(
        "--test-size", type=size, metavar="N", help="hold back this share, or number, of rows"
    )
    group.add_argument(
        "--seed", "--random-state", type=int, metavar="N", help="for the split (default 0)"
    )
    group.add_argument("--cv", type=int, metavar="N", help="cross-validate on this many folds")
    group.add_argument(
        "--no-shuffle", action="store_true", help="hold back the last rows, or folds in order"
    )
    group.add_argument(
        "--anova",
        nargs="?",
        const=2,
        type=int,
        choices=[1, 2, 3],
        help="test each term (default 2)",
    )
    for flag, metavar, purpose in [
        ("--estimate", "SUM", 'estimate a combination of coefficients, such as "2*x + g[T.b]"'),
        ("--hypothesis", "EQUATION", 'test that these all hold, such as "x = 2" "z = 0"'),
        ("--means", "COL", "give a category's adjusted means and their differences; or a:b"),
    ]:
        group.add_argument(flag, nargs="+", action="extend", metavar=metavar, help=purpose)


def _add_output_flags(command: argparse.ArgumentParser) -> None:
    """Add the flags that say how a fit is reported and saved."""
    group = command.add_argument_group("output")
    group.add_argument("--level", type=float, default=0.95, help="of the intervals (default 0.95)")
    group.add_argument(
        "--save",
        metavar="MODEL",
        help="write the model as JSON; with --by, the table as .csv or .json",
    )
    group.add_argument(
        "--plot", metavar="FILE.svg", help="draw the fit and its residuals; - draws them as text"
    )
    group.add_argument("--plot-x", metavar="COL", help="draw the fit against this column")
    group.add_argument("--plot-by", metavar="COL", help="draw a line for each level of this one")
    group.add_argument(
        "--report", metavar="FILE.html", help="write the results and the plots as one page"
    )
    group.add_argument("--json", action="store_true", help="print the results as JSON")


def _add_dialect_flags(command: argparse.ArgumentParser) -> None:
    """Add the flags that say how a CSV file is written."""
    group = command.add_argument_group("file")
    group.add_argument(
        "--delimiter", type=delimiter, metavar="CHAR", help="or whitespace (default: , ; or tab)"
    )
    group.add_argument("--decimal", metavar="MARK", help="'.' or ',' (default: as the file shows)")
    group.add_argument(
        "--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default: UTF-8)"
    )
    group.add_argument(
        "--no-header", dest="header", action="store_false", help="name the columns 1, 2, ..."
    )
    group.add_argument(
        "--missing",
        nargs="+",
        action="extend",
        metavar="CODE",
        help="a cell that stands for a gap, such as -999",
    )
    group.add_argument(
        "--skip",
        nargs="+",
        action="extend",
        metavar="LINE",
        help="leave out a line, or lines as 3-5 or 12-",
    )
    group.add_argument(
        "--keep", nargs="+", action="extend", metavar="LINE", help="take these lines as data"
    )
    group.add_argument(
        "--type",
        nargs="+",
        action="extend",
        type=column_type,
        dest="types",
        metavar="COL=TYPE",
        help="read a column as number, text or date",
    )
    group.add_argument(
        "--date-format", metavar="PATTERN", help="such as %%d/%%m/%%Y, or none for no dates"
    )


def dialect(args: argparse.Namespace, exact: bool = False) -> Dialect:
    """Return what the flags say about how the CSV file is written."""
    return Dialect(
        delimiter=args.delimiter,
        decimal=args.decimal,
        encoding=args.encoding,
        header=args.header,
        missing=args.missing,
        skip=_spans(args.skip),
        keep=_spans(args.keep),
        types=dict(args.types or ()),
        date_format=args.date_format,
        exact=exact,
    )


def _spans(given: list[str] | None) -> list[str]:
    """Return the spans of lines in a flag's values, each of which may be a list such as 1,3-5."""
    return [span for spans in given or () for span in spans.split(",")]


# These convert a flag's text. Each is named by a noun, which argparse quotes in its errors:
# "invalid size value".


def solver(text: str) -> str:
    """Read a solver's name, which may have hyphens for its underscores."""
    return text.replace("-", "_")


def column_type(text: str) -> tuple[str, str]:
    """Read COL=TYPE. The column's name may have an equals sign of its own."""
    name, _, kind = text.rpartition("=")
    if not name or kind not in GIVEN_TYPES:
        raise argparse.ArgumentTypeError(f"{text!r} is not COL=number, COL=text or COL=date")
    return name, kind


def size(text: str) -> float:
    """Read a number of rows as an int, or a share of them as a float."""
    return int(text) if text.isdecimal() else float(text)


def tolerance(text: str) -> float | None:
    """Read a number, or the word none."""
    return None if text.lower() == "none" else float(text)


def delimiter(text: str) -> str:
    """Read a delimiter, accepting the ways in which people type a tab."""
    return "\t" if text in ("tab", "\\t") else text
