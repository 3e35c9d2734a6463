"""The command line: run a command, and turn each way it can fail into a line and an exit code."""

from __future__ import annotations

import io
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module

from ..errors import LinregError
from ..text_table import visible
from .arguments import PROGRAM, parser

# Exit codes. A shell reports death by a signal as 128 plus the signal's number.
INTERRUPTED = 130  # SIGINT
PIPE_CLOSED = 141  # SIGPIPE
TERMINATED = 143  # SIGTERM


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command. Any failure leaves by SystemExit, so that a zipapp reports it too."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack the letters of a name
        sys.stdout.reconfigure(errors="backslashreplace")
    with _sigterm_as_exit(), _failures_as_exits():
        args = parser().parse_args(argv)
        if sys.stdout is None and not getattr(args, "output", None):
            sys.exit(f"{PROGRAM}: standard output is closed, so the results have nowhere to go")
        import_module("." + args.command, __name__).run(args)
        if sys.stdout is not None:
            sys.stdout.flush()  # here, where a closed pipe or a full disk can still be reported


@contextmanager
def _sigterm_as_exit() -> Iterator[None]:
    """Make SIGTERM raise SystemExit, so that any half-written file is removed on the way out."""
    previous_handler = None
    with suppress(ValueError):  # only the main thread may set a handler
        previous_handler = signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    try:
        yield
    finally:
        if previous_handler is not None:
            signal.signal(signal.SIGTERM, previous_handler)


@contextmanager
def _failures_as_exits() -> Iterator[None]:
    """Turn each failure that is not a bug into an exit code or a message, with no traceback."""
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        _discard_standard_output()
        sys.exit(PIPE_CLOSED)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        reason = error.strerror if error.strerror else str(error)
        sys.exit(f"{PROGRAM}: {where}{reason}")
    except LinregError as error:
        lines = f"{PROGRAM}: {error}".split("\n")
        sys.exit("\n".join(visible(line) for line in lines))


def _discard_standard_output() -> None:
    """Point standard output at the null device, or Python's last flush would fail and complain."""
    null_device = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null_device, sys.stdout.fileno())
