"""A playground of our own, in another process."""

import re
import subprocess
import sys
from contextlib import contextmanager

from support import ROOT


@contextmanager
def playground(*arguments, program=("-m", "linreg_pure"), cwd=ROOT):
    """Yield the process and its port."""
    command = [sys.executable, *program, "playground", *map(str, arguments), "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=cwd, text=True, **pipes) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())
            assert address, process.stderr.read()
            yield process, int(address[1])
        finally:
            process.kill()
