"""Writing a file so that a failure leaves the old one whole."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

# The bits of a file's mode that let its owner, its group or others write to it.
WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
# A draft's name has this many random bytes, so that two writers do not choose the same name.
DRAFT_NAME_BYTES = 6
# The names under which Unix shows a process its own open files.
STREAM_PATHS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


def require_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a folder, a path in no folder, and a read-only file, which a rename would replace."""
    name = os.fspath(path)
    folder, file_name = os.path.split(name)
    if os.path.isdir(name) or not file_name:
        raise _os_error(errno.EISDIR, name)
    if os.path.isfile(name) and _is_read_only(name):
        raise _os_error(errno.EACCES, name)
    if folder and not os.path.isdir(folder):
        raise _os_error(errno.ENOENT, name)


def _is_read_only(name: str) -> bool:
    """Say whether a file is not to be written. Root can write to any, so the mode counts too."""
    return not os.access(name, os.W_OK) or not os.stat(name).st_mode & WRITE_BITS


def _os_error(code: int, name: str) -> OSError:
    """Return the error that the system itself would give for this code and file."""
    return OSError(code, os.strerror(code), name)


def write(path: str | os.PathLike[str], text: str) -> None:
    """Replace a file with this text."""
    with replacing(path) as file:
        file.write(text)


@contextmanager
def replacing(path: str | os.PathLike[str], encoding: str = "utf-8") -> Iterator[TextIO]:
    """Yield a *draft*, a new file beside `path`, which replaces `path` only if all goes well."""
    require_writable(path)
    # A pipe or a device cannot be replaced. Nor may a file that the shell has opened as a stream.
    is_stream = os.path.abspath(path).startswith(STREAM_PATHS)
    if is_stream or (os.path.exists(path) and not os.path.isfile(path)):
        with open(path, "a", encoding=encoding, newline="") as file:
            yield file
        return
    real = os.path.realpath(path)  # so that a link stays a link
    draft_name = f".linreg-{os.urandom(DRAFT_NAME_BYTES).hex()}.tmp"
    draft = os.path.join(os.path.dirname(real), draft_name)
    try:
        with open(draft, "x", encoding=encoding, newline="") as file:
            if os.path.exists(real):
                os.chmod(draft, stat.S_IMODE(os.stat(real).st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, real)
    except OSError as error:
        if error.filename in (None, draft):  # the user has never heard of the draft
            error.filename = os.fspath(path)
        raise
    finally:
        with suppress(OSError):
            os.remove(draft)
