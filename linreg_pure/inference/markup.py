"""Results as HTML, for a notebook or a report. This needs full Python."""

from __future__ import annotations

from html import escape

from .layout import visible


def as_html(table: list[list[str]], footer: list[str]) -> str:
    """Return a table whose first row is its head, and the lines that follow it."""
    head, body = _row(table[0], "th"), "".join(_row(cells, "td") for cells in table[1:])
    lines = "<br>".join(map(escaped, footer))
    return f"<table><thead>{head}</thead><tbody>{body}</tbody></table><p>{lines}</p>"


def escaped(text: str) -> str:
    """Return users' text in a form that a browser will only show."""
    return escape(visible(text))


def _row(cells: list[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{escaped(cell)}</{tag}>" for cell in cells) + "</tr>"
