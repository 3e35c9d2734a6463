"""Results as HTML, for a notebook or a report. This needs full Python."""

from html import escape

from .layout import visible


def as_html(table: list[list[str]], footer: list[str]) -> str:
    """Return a table whose first row is its head, and the lines that follow it."""

    def row(cells: list[str], tag: str) -> str:
        return (
            "<tr>" + "".join(f"<{tag}>{escape(visible(cell))}</{tag}>" for cell in cells) + "</tr>"
        )

    rows, lines = (
        "".join(row(cells, "td") for cells in table[1:]),
        "<br>".join(escape(visible(line)) for line in footer),
    )
    return f"<table><thead>{row(table[0], 'th')}</thead><tbody>{rows}</tbody></table><p>{lines}</p>"
