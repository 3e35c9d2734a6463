"""`playground`: serve the page until Ctrl-C."""

from __future__ import annotations

import os
import threading
import webbrowser
from argparse import Namespace
from contextlib import suppress

from ..errors import OptionError
from ..files.reading import typed_table
from ..playground import samples
from ..playground.server import Server
from .arguments import dialect
from .terminal import remark

HIGHEST_PORT = 65535


def run(args: Namespace) -> None:
    """Print the page's address, open it, and answer it."""
    if not 0 <= args.port <= HIGHEST_PORT:
        raise OptionError(f"--port is {args.port}; it must be from 0 to {HIGHEST_PORT}")
    choices = samples.built_in()
    notes: list[str] = []
    if args.file is not None:
        table, notes = typed_table(args.file, dialect(args))
        choices.insert(0, samples.of_table(os.path.basename(args.file), table))
    with Server(args.port, choices) as server, suppress(KeyboardInterrupt):
        print(f"The playground is at {server.url} (Ctrl-C stops it)", flush=True)
        remark(notes)
        if args.browser:  # a browser in the terminal would not return until it was closed
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()
