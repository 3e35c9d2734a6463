"""Reading a CSV file as people really save one. docs/files.md gives the rules."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ..errors import DataWarning
from ..runtime import warn
from .dataset import Dataset
from .sheet import Sheet


def read_csv(
    path: str | os.PathLike[str],
    target: str,
    features: Sequence[str] | None = None,
    *,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> tuple[dict[str, list[float]], list[float]]:
    """Return X as a dict of named columns, and y.

    By default the features are all the other numeric columns. A `DataWarning` names any rows
    that were left out for having gaps, and any columns for being text.
    """
    with Sheet(path, [target], delimiter, encoding) as sheet:
        data = Dataset(sheet, target, features, None, decimal)
        X, y, _ = data.read()
    for note in data.notes():
        warn(DataWarning(note))
    return X, y
