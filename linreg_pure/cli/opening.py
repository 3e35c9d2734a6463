"""The file of `fit`, opened as its flags say."""

from __future__ import annotations

from argparse import Namespace

from ..files.dataset import Dataset
from ..files.sheet import Sheet
from .arguments import dialect


def open_sheet(args: Namespace) -> Sheet:
    """Open the file."""
    return Sheet(args.file, dialect(args, "exact" in args), args.target)


def dataset_for(sheet: Sheet, args: Namespace) -> Dataset:
    """Choose its columns."""
    columns = args.target, args.features, args.exclude, args.weights, args.formula, args.groups
    return Dataset(sheet, *columns, by=args.by)
