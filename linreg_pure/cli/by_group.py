"""`fit --by`: a fit for each level of a column, as one table."""

from __future__ import annotations

from argparse import Namespace

from ..errors import NotEnoughDataError, OptionError
from ..files.dataset import Dataset
from ..files.writing import write
from ..fitting.options import Options
from ..grouped.results import GroupFits
from ..grouped.sorter import Sorter
from ..text_table import visible

# These flags ask about one model.
FOR_ONE_FIT = ("test_size", "cv", "anova", "estimate", "hypothesis", "means", "plot", "report")


def check_flags(args: Namespace) -> None:
    """Refuse the flags that cannot go with --by."""
    for name in FOR_ONE_FIT:
        if getattr(args, name) is not None:
            raise OptionError(
                f"--{name.replace('_', '-')} is for one fit, so it cannot go with --by"
            )
    if args.save and not args.save.lower().endswith((".csv", ".json")):
        raise OptionError(
            "with --by, --save writes the table, so its name must end in .csv or .json"
        )


def fit_groups(data: Dataset, options: Options) -> GroupFits:
    """Fit each group. It is a failure only if none can be fitted."""
    by = str(data.by_name)
    fits = GroupFits(by, Sorter(data, options, by).groups())
    if not fits:
        level, reason = next(iter(fits.failed.items()))
        raise NotEnoughDataError(f"no level of {by} could be fitted. For {level}: {reason}")
    return fits


def report(fits: GroupFits, data: Dataset, args: Namespace) -> None:
    """Save the table if that was asked for, and print it."""

    def as_json() -> str:
        return fits.to_json(target=data.y_name, **data.left_out_document())

    if args.save:
        write(args.save, fits.to_csv() if args.save.lower().endswith(".csv") else as_json() + "\n")
    if args.json:
        print(as_json())
        return
    above = [*data.column_notes(suggest=False), f"Regression of {data.y_name}, by {fits.by}", ""]
    below = data.account.notes() + data.selection.notes()
    print(*map(visible, above), fits, *map(visible, below), sep="\n")
