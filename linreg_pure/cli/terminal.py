"""What the commands share: showing progress and notes, and guarding the input."""

from __future__ import annotations

import os
import stat
import sys
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager

from ..errors import OptionError
from ..files.writing import require_writable
from ..text_table import visible

# Seconds before progress is first shown, so that quick work stays silent.
PATIENCE = 1.0
# Seconds between updates, so that the count can be read.
REFRESH = 0.2

# The path that stands for standard input or standard output, and their file descriptors.
STREAM = "-"
STANDARD_INPUT = 0
STANDARD_OUTPUT = 1


@contextmanager
def progress() -> Iterator[Callable[[int], None]]:
    """Give a function that shows a count of rows, on a terminal and once the work proves long."""
    line = _ProgressLine()
    try:
        yield line.show
    finally:
        line.erase()


class _ProgressLine:
    """A line on standard error that is written over with each new count of rows."""

    def __init__(self) -> None:
        self._next_update = time.monotonic() + PATIENCE
        self._width = 0  # of the text now on the screen

    def show(self, rows: int) -> None:
        """Show the count, if an update is due and standard error is a terminal."""
        now = time.monotonic()
        if now >= self._next_update and sys.stderr is not None and sys.stderr.isatty():
            self._next_update = now + REFRESH
            self._overwrite(f"{rows:,} rows read")

    def erase(self) -> None:
        """Blank the line, if anything was shown."""
        if self._width > 0:
            self._overwrite("")

    def _overwrite(self, text: str) -> None:
        """Write a text, padded to cover the last one, and go back to the start of the line."""
        padded = text.ljust(self._width)
        self._width = len(padded)
        print(padded, end="\r", file=sys.stderr, flush=True)


def remark(notes: Sequence[str]) -> None:
    """Print notes on standard error, where they cannot mix with the data."""
    if sys.stderr is None:  # it is closed, and `print` would use standard output instead
        return
    for note in notes:
        print(visible(note), file=sys.stderr)


def refuse_overwriting(inputs: Sequence[str], outputs: Sequence[str | None]) -> None:
    """Refuse an output that is an input or another output, by whatever path, or is not writable.

    An output that was not asked for is None.
    """
    roles = {_file_identity(path, STANDARD_INPUT): "the input" for path in inputs}
    for path in outputs:
        if not path:
            continue
        identity = _file_identity(path, STANDARD_OUTPUT)
        if identity is not None and identity in roles:
            name = "standard output" if path == STREAM else path
            raise OptionError(f"{name} would overwrite {roles[identity]}; choose another file")
        roles[identity] = "another output"
        if path != STREAM:
            require_writable(path)


def _file_identity(path: str, stream_descriptor: int) -> Hashable | None:
    """Return a value that is the same for every path to one file.

    Return None for what cannot be overwritten, such as a pipe, a terminal or a closed stream.
    """
    try:
        status = os.fstat(stream_descriptor) if path == STREAM else os.stat(path)
    except OSError:
        if path == STREAM:
            return None
        return os.path.realpath(path)  # a file that does not exist yet has only its name
    if not stat.S_ISREG(status.st_mode):
        return None
    return status.st_dev, status.st_ino
