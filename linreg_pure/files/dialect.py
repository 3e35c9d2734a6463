"""What a caller may say about how a file is written."""

from __future__ import annotations

import copy
import re
import sys
from collections.abc import Iterable, Mapping

from ..data.cell_types import DATE, NUMBER, TEXT
from ..errors import OptionError

# The `delimiter` that stands for any run of spaces and tabs.
WHITESPACE = "whitespace"
# The `date_format` that says that no cell is a date.
NO_DATES = "none"
# One character, other than those that CSV keeps for quoting and for ending lines.
DELIMITER_CHARACTER = re.compile('[^"\r\n]')
# The types that a caller may give a column. Each is its own word in `--type COL=number`.
GIVEN_TYPES = (NUMBER, TEXT, DATE)
# Directives that `strptime` knows only on some Pythons, and what they stand for.
SHORTHANDS = {"%T": "%H:%M:%S", "%R": "%H:%M", "%F": "%Y-%m-%d", "%D": "%m/%d/%y"}
# Lines to skip or to keep, as in "2", "3-5" or "12-".
LINE_SPAN = re.compile(r"(?P<first>[1-9]\d*)(?P<dash>-(?P<last>\d+)?)?")
# The one remedy that `flag` cannot spell, since the flag and the keyword have different names.
NO_HEADER = "--no-header (header=False in Python)"


def flag(name: str, value: object = "") -> str:
    """Name a remedy as the command line spells it, and as Python does.

    >>> flag("date-format", "none")
    '--date-format none (date_format= in Python)'
    """
    option = f"--{name} {value}".rstrip()
    keyword = name.replace("-", "_")
    return f"{option} ({keyword}= in Python)"


class Dialect:
    """The keywords of `read_table`, checked. docs/files.md describes them."""

    def __init__(
        self,
        delimiter: str | None = None,
        decimal: str | None = None,
        encoding: str | None = None,
        header: bool = True,
        missing: object = (),
        skip: object = (),
        date_format: str | None = None,
        exact: bool = False,
        keep: object = (),
        types: Mapping[str, str] | None = None,
    ) -> None:
        if not encoding:
            encoding = "utf-8"
        if not (delimiter in (None, WHITESPACE) or DELIMITER_CHARACTER.fullmatch(str(delimiter))):
            raise OptionError(
                f"delimiter is {delimiter!r}; it must be one character, such as ';', or whitespace"
            )
        if decimal not in (None, ".", ","):
            raise OptionError(f"decimal is {decimal!r}; it must be '.' or ','")
        if type(header) is not bool:  # to pandas, header=0 means the opposite of False
            raise OptionError(f"header is {header!r}; it must be True or False")
        if date_format not in (None, NO_DATES) and "%" not in str(date_format):
            raise OptionError(f"date_format is {date_format!r}; give one like %d/%m/%Y, or none")
        try:
            "".encode(encoding)
        except LookupError:
            raise OptionError(f"there is no text encoding named {encoding!r}") from None
        self.delimiter = delimiter
        self.decimal = decimal
        self.encoding = encoding
        self.header = header
        self.missing = {str(code).strip() for code in listed(missing)}
        self.skip = [_line_range(span, "skip") for span in listed(skip)]
        self._keep = [_line_range(span, "keep") for span in listed(keep)]
        self.types = _checked_types(types)
        self.date_format = None if date_format is None else _spelt_out(str(date_format))
        self.exact = exact

    def without_header(self) -> Dialect:
        """Return the same dialect, for a file that has no header."""
        other = copy.copy(self)
        other.header = False
        return other

    def names_lines_from(self, line: int) -> bool:
        """Say whether the caller has said to skip or to keep this line, or any below it."""
        return any(span.stop > line for span in self.skip + self._keep)

    def keeps(self, line: int) -> bool:
        """Say whether the caller has said that this line is data."""
        return bool(self._keep) and any(line in span for span in self._keep)


def type_flag(name: str, kind: str) -> str:
    """Name the remedy that gives a column a type.

    >>> type_flag("zip code", "text")
    "--type 'zip code=text' (types= in Python)"
    """
    setting = f"{name}={kind}"
    is_one_word = re.fullmatch(r"[\w.=-]+", setting)
    return f"--type {setting if is_one_word else repr(setting)} (types= in Python)"


def _checked_types(types: object) -> dict[str, str]:
    if types is None:
        return {}
    if not isinstance(types, Mapping):
        raise OptionError(f"types is {types!r}; it must be a dict such as {{'zip': 'text'}}")
    for name, kind in types.items():
        if kind not in GIVEN_TYPES:
            raise OptionError(f"the type of {name!r} is {kind!r}; it must be number, text or date")
    return {str(name): kind for name, kind in types.items()}


def _spelt_out(date_format: str) -> str:
    """Return a pattern without SHORTHANDS."""
    return re.sub("%.", lambda match: SHORTHANDS.get(match[0], match[0]), date_format)


def listed(given: object) -> list[object]:
    """Return an option that may be None, one item or several, as a list."""
    if given is None:
        return []
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [given]
    return list(given)


def _line_range(span: object, option: str) -> range:
    """Return the line numbers that one item of `skip` or `keep` stands for.

    >>> _line_range(2, "skip"), _line_range("3-5", "skip")
    (range(2, 3), range(3, 6))
    """
    if isinstance(span, range):
        return span
    lines = range(0)
    if match := LINE_SPAN.fullmatch(str(span)):
        first = int(match["first"])
        if match["last"]:
            lines = range(first, int(match["last"]) + 1)
        elif match["dash"]:
            lines = range(first, sys.maxsize)
        else:
            lines = range(first, first + 1)
    if not lines:
        raise OptionError(f"{option} has {span!r}; give a line from 1, or lines as '3-5' or '12-'")
    return lines
