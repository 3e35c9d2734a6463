"""Writing a file so that a failure leaves the old one whole."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO


def require_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a folder, and a read-only file, which replacing would otherwise get around."""
    name, code = os.fspath(path), 0
    if os.path.isdir(name) or not os.path.basename(name):
        code = errno.EISDIR
    elif os.path.isfile(name) and not (os.access(name, os.W_OK) and os.stat(name).st_mode & 0o222):
        code = errno.EACCES
    elif not os.path.isdir(os.path.dirname(name) or "."):
        code = errno.ENOENT
    if code:
        raise OSError(code, os.strerror(code), name)


def write(path: str | os.PathLike[str], text: str) -> None:
    """Replace a file with this text."""
    with replacing(path) as file:
        file.write(text)


@contextmanager
def replacing(path: str | os.PathLike[str], encoding: str = "utf-8") -> Iterator[TextIO]:
    """Write to a new file beside `path`, and put it in place only once all has gone well."""
    require_writable(path)
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device cannot be replaced
        with open(path, "w", encoding=encoding, newline="") as file:
            yield file
        return
    real = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(real), f".linreg-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "x", encoding=encoding, newline="") as file:
            if os.path.exists(real):
                os.chmod(draft, stat.S_IMODE(os.stat(real).st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, real)
    except OSError as error:
        if error.filename in (None, draft):
            error.filename = os.fspath(path)
        raise
    finally:
        with suppress(OSError):
            os.remove(draft)
