"""The command line: run a command, and turn each way it can fail into a line and an exit code."""

from __future__ import annotations

import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from ..errors import DataWarning, LinregError
from ..inference.layout import visible
from .arguments import PROGRAM, parser

# A shell reports death by a signal as 128 plus its number.
INTERRUPTED, PIPE_CLOSED, TERMINATED = 130, 141, 143


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command. Any failure leaves by SystemExit, so that a zipapp reports it too."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack the letters of a name
        sys.stdout.reconfigure(errors="backslashreplace")
    before = None
    with suppress(ValueError):  # outside the main thread
        # Leaving by an exception removes any half-written file.
        before = signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    try:
        args = parser().parse_args(argv)
        if sys.stdout is None and not getattr(args, "output", None):
            sys.exit(f"{PROGRAM}: standard output is closed, so the results have nowhere to go")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DataWarning)  # each command reports these itself
            import_module("." + args.command, __name__).run(args)
        if sys.stdout:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        # Or Python would try the pipe again on its way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(PIPE_CLOSED)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(f"{PROGRAM}: {where}{error.strerror or error}")
    except LinregError as error:
        sys.exit("\n".join(map(visible, f"{PROGRAM}: {error}".split("\n"))))
    finally:
        if before is not None:
            signal.signal(signal.SIGTERM, before)
