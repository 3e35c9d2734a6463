"""What a caller may say about how a file is written."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable
from typing import Any

from ..errors import OptionError

WHITESPACE = "whitespace"


def flag(name: str, value: object = "") -> str:
    """Name a remedy as the command line spells it, and as Python does."""
    return f"--{name} {value}".rstrip() + f" ({name.replace('-', '_')}= in Python)"


class Dialect:
    """The keywords of `read_table`, checked. docs/files.md describes them."""

    def __init__(
        self,
        delimiter: str | None = None,
        decimal: str | None = None,
        encoding: str | None = None,
        header: bool = True,
        missing: Any = (),
        skip: Any = (),
        date_format: str | None = None,
        exact: bool = False,
    ) -> None:
        if delimiter not in (None, WHITESPACE) and not re.fullmatch('[^"\r\n]', str(delimiter)):
            raise OptionError(
                f"delimiter is {delimiter!r}; it must be one character, such as ';', or whitespace"
            )
        if decimal not in (None, ".", ","):
            raise OptionError(f"decimal is {decimal!r}; it must be '.' or ','")
        if type(header) is not bool:  # to pandas, header=0 means the opposite of False
            raise OptionError(f"header is {header!r}; it must be True or False")
        if date_format not in (None, "none") and "%" not in str(date_format):
            raise OptionError(f"date_format is {date_format!r}; give one like %d/%m/%Y, or none")
        try:
            "".encode(encoding or "utf-8")
        except LookupError:
            raise OptionError(f"there is no text encoding named {encoding!r}") from None
        self.delimiter, self.decimal, self.encoding = delimiter, decimal, encoding or "utf-8"
        self.header, self.date_format, self.exact = header, date_format, exact
        self.missing = {str(code).strip() for code in listed(missing)}
        self.skip = list(map(_span, listed(skip)))


def listed(given: Any) -> list[Any]:
    """Return the items, taking a lone one for a list of one."""
    is_one = isinstance(given, str) or not isinstance(given, Iterable)
    return [] if given is None else [given] if is_one else list(given)


def _span(lines: object) -> range:
    if isinstance(lines, range):
        return lines
    found = re.fullmatch(r"([1-9]\d*)(-(\d*))?", str(lines))
    last = found and int((found[3] or sys.maxsize - 1) if found[2] else found[1])
    if not (found and last and last >= int(found[1])):
        raise OptionError(f"skip has {lines!r}; give a line from 1, or lines as '3-5' or '12-'")
    return range(int(found[1]), last + 1)
