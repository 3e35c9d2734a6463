"""What the commands share: showing progress and notes, and guarding the input."""

from __future__ import annotations

import os
import stat
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ..errors import OptionError
from ..files.writing import require_writable
from ..inference.layout import visible

# Seconds of silence before progress is first shown, and between its updates.
PATIENCE, REFRESH = 1.0, 0.2


@contextmanager
def progress() -> Iterator[Callable[[int], None]]:
    """Give a function that shows a count of rows, on a terminal and once the work proves long."""
    due, shown = time.monotonic() + PATIENCE, ""

    def show(rows: int) -> None:
        nonlocal due, shown
        if time.monotonic() >= due and sys.stderr and sys.stderr.isatty():
            due, shown = time.monotonic() + REFRESH, f"{rows:,} rows read".ljust(len(shown))
            print(shown, end="\r", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)


def remark(notes: Sequence[str]) -> None:
    """Print notes on standard error, where they cannot mix with the data."""
    for note in notes if sys.stderr else ():
        print(visible(note), file=sys.stderr)


def refuse_overwriting(inputs: Sequence[str], outputs: Sequence[str | None]) -> None:
    """Refuse an output that is an input or another output, by whatever path. "-" is a stream."""
    taken = {_identity(path, 0): "the input" for path in inputs}
    for path in outputs:
        identity = _identity(path, 1) if path else None
        if identity is not None and identity in taken:
            name = "standard output" if path == "-" else path
            raise OptionError(f"{name} would overwrite {taken[identity]}; choose another file")
        taken[identity] = "another output"
        if path and path != "-":
            require_writable(path)


def _identity(path: str, descriptor: int) -> object:
    try:
        status = os.fstat(descriptor) if path == "-" else os.stat(path)
    except OSError:
        return None if path == "-" else os.path.realpath(path)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
