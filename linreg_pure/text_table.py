"""Tables, lists and numbers as text for people to read, in which users' own text stays text."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# A message names at most this many rows, lines or columns.
MOST_LISTED = 30


class Printable:
    """A result that prints as a table, shows as HTML in a notebook, and has `to_dict`."""

    # The names of the public attributes, parted by spaces.
    FIELDS = ""

    def table(self) -> list[list[str]]:
        """Return the cells of the table, with its head as the first row."""
        raise NotImplementedError

    def footer(self) -> list[str]:
        """Return the lines that follow the table."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, object]:
        """Return every field by name. A result from an older pickle has only those of its time."""
        return {name: getattr(self, name) for name in self.FIELDS.split() if hasattr(self, name)}

    def __repr__(self) -> str:
        lines = aligned(self.table())
        footer = self.footer()
        if footer:
            lines.append("")
            lines += map(visible, footer)
        return "\n".join(lines)

    __str__ = __repr__

    def _repr_html_(self) -> str:
        return as_html(self.table(), self.footer())


def aligned(table: list[list[str]]) -> list[str]:
    """Return the rows as lines, with the first column set left and the others right."""
    all_text = "".join(map("".join, table))
    if visible(all_text) != all_text:
        table = [list(map(visible, row)) for row in table]
    widths = [max(map(len, column)) for column in zip(*table)]
    lines = []
    for row in table:
        cells = [" " * (width - len(cell)) + cell for cell, width in zip(row, widths)]
        cells[0] = row[0] + " " * (widths[0] - len(row[0]))
        lines.append("  ".join(cells).rstrip())
    return lines


def visible(text: str) -> str:
    """Spell out, as escapes, the characters that a terminal would obey instead of showing."""
    codes = text.encode("utf-8", "replace")
    if not text or (32 <= min(codes) and max(codes) < 127):  # all is printable ASCII
        return text
    return "".join([repr(c)[1:-1] if _is_control(ord(c)) else c for c in text])


def _is_control(code: int) -> bool:
    changes_direction = 0x202A <= code <= 0x202E or 0x2066 <= code <= 0x2069
    return code < 32 or 127 <= code < 160 or changes_direction


def as_html(table: list[list[str]], footer: list[str]) -> str:
    """Return a table whose first row is its head, and a paragraph of the lines that follow it."""
    head = _html_row(table[0], "th")
    body = "".join(_html_row(cells, "td") for cells in table[1:])
    lines = "<br>".join(map(escaped, footer))
    return f"<table><thead>{head}</thead><tbody>{body}</tbody></table><p>{lines}</p>"


def _html_row(cells: list[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{escaped(cell)}</{tag}>" for cell in cells) + "</tr>"


def escaped(text: str) -> str:
    """Return users' text in a form that a browser will only show. This needs full Python."""
    import html

    return html.escape(visible(text))


def figure(value: float, digits: int = 6) -> str:
    """Return a number to so many significant digits."""
    return "%.*g" % (digits, value)  # noqa: UP031 (a board's f-strings cannot nest)


def listing(items: Sequence[object], count: int = 0) -> str:
    """Return the first items, parted by commas. Give the `count` if there are more than these."""
    shown = items[:MOST_LISTED]
    text = ", ".join(map(str, shown))
    rest = max(count, len(items)) - len(shown)
    return f"{text} and {rest} more" if rest > 0 else text


def numbered(noun: str, numbers: Sequence[int], count: int = 0) -> str:
    """Return a `listing` of numbers after a noun.

    >>> numbered("row", [4]), numbered("line", [4, 6])
    ('row 4', 'lines 4, 6')
    """
    return plural(noun, len(numbers)) + " " + listing(numbers, count)


def plural(noun: str, count: int) -> str:
    """Return the noun, with an s unless there is just one."""
    return noun if count == 1 else noun + "s"
