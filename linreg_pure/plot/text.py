"""Drawing a figure in ASCII."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .figure import Figure

POINT_MARK = "o"
LINE_MARK = "*"
FAINT_MARK = "."  # for the band's edges, and for curves without a legend

# What stands between the y labels and the canvas, in a row with a tick and in one without.
TICK_EDGE = " +"
PLAIN_EDGE = " |"

# However little room is asked for, a smaller canvas would show no shape at all.
FEWEST_COLUMNS = 11
FEWEST_ROWS = 4


def as_text(figure: Figure, width: int, height: int) -> str:
    """Return the figure in lines of about `width` characters, with `height` rows of plot."""
    label_width = max(len(label) for _, label in figure.y.ticks)
    indent = label_width + len(TICK_EDGE)
    canvas = _Canvas(max(width - indent, FEWEST_COLUMNS), max(height, FEWEST_ROWS))
    curve_marks = _curve_marks(figure)
    _draw(figure, canvas, curve_marks)

    lines = [figure.title, "", figure.y.label]
    lines += _rows_with_y_axis(figure, canvas, label_width)
    lines += _x_axis(figure, canvas, indent)
    lines += [f"{mark}: {name}" for mark, name in zip(curve_marks, figure.legend)]
    if figure.groups_title:
        named = zip(ascii_lowercase, figure.groups)
        key = ", ".join(f"{mark}: {group.name}" for mark, group in named)
        lines.append(f"{figure.groups_title}: {key}; capitals mark the fit")
    return "\n".join(line.rstrip() for line in lines)


class _Canvas:
    """A grid of characters, addressed by places from 0 to 1. Row 0 is at the bottom."""

    def __init__(self, columns: int, rows: int) -> None:
        self.cells = [[" "] * columns for _ in range(rows)]
        self.last_column = columns - 1
        self.last_row = rows - 1

    def column(self, x: float) -> int:
        """Return the column nearest to a place on the x axis."""
        return round(x * self.last_column)

    def row(self, y: float) -> int:
        """Return the row nearest to a place on the y axis."""
        return round(y * self.last_row)

    def plot(self, points: Iterable[tuple[float, float]], mark: str) -> None:
        """Put a mark at each point. For speed, this writes out `row` and `column`."""
        for x, y in points:
            self.cells[round(y * self.last_row)][round(x * self.last_column)] = mark

    def trace(self, corners: Sequence[tuple[float, float]], mark: str) -> None:
        """Join the corners by straight lines, in steps of less than a cell so as to skip none."""
        points = []
        for (x, y), (next_x, next_y) in zip(corners, corners[1:]):
            dx = next_x - x
            dy = next_y - y
            cells_crossed = max(abs(dx) * self.last_column, abs(dy) * self.last_row)
            steps = int(cells_crossed) + 1
            for k in range(steps + 1):
                points.append((x + dx * k / steps, y + dy * k / steps))
        self.plot(points, mark)

    def write_beside(self, x: float, y: float, text: str) -> None:
        """Write a space away from a point: to its right if the text fits, and else to its left."""
        text = text[: self.last_column]
        column = self.column(x)
        if column + len(text) < self.last_column:
            start = column + 2
        else:
            start = max(column - 1 - len(text), 0)
        self.cells[self.row(y)][start : start + len(text)] = text


def _curve_marks(figure: Figure) -> list[str]:
    """Return the character for each curve: a letter if there is a legend, and otherwise a dot."""
    count = len(figure.curves)
    if figure.legend:
        return [ascii_lowercase[k % len(ascii_lowercase)] for k in range(count)]
    return [FAINT_MARK] * count


def _draw(figure: Figure, canvas: _Canvas, curve_marks: list[str]) -> None:
    """Draw the figure's contents from back to front, each covering what came before."""
    for curve, mark in zip(figure.curves, curve_marks):
        canvas.trace(curve, mark)
    canvas.trace([(x, low) for x, low, _ in figure.band], FAINT_MARK)
    canvas.trace([(x, high) for x, _, high in figure.band], FAINT_MARK)
    canvas.trace(figure.line, LINE_MARK)
    canvas.plot(figure.points, POINT_MARK)
    for group in figure.groups:
        if figure.has_levels:
            for x, low, high in group.band:
                canvas.trace([(x, low), (x, high)], "|")
        else:
            canvas.trace(group.line, FAINT_MARK)
    for mark, group in zip(ascii_lowercase, figure.groups):
        canvas.plot(group.points, mark if figure.groups_title else POINT_MARK)
    for mark, group in zip(ascii_uppercase, figure.groups):
        marked = group.line if figure.has_levels else group.line[:1] + group.line[-1:]
        canvas.plot(marked, mark if figure.groups_title else LINE_MARK)
    for x, y, text in figure.labels:
        canvas.write_beside(x, y, text)


def _rows_with_y_axis(figure: Figure, canvas: _Canvas, label_width: int) -> list[str]:
    """Return the canvas's rows from the top down, each behind its piece of the y axis."""
    labels = {canvas.row(place): label for place, label in figure.y.ticks}
    lines = []
    for row, cells in enumerate(canvas.cells):
        if row in labels:
            axis = labels[row].rjust(label_width) + TICK_EDGE
        else:
            axis = " " * label_width + PLAIN_EDGE
        lines.append(axis + "".join(cells))
    return lines[::-1]


def _x_axis(figure: Figure, canvas: _Canvas, indent: int) -> list[str]:
    """Return three lines: the x axis, such labels of its ticks as have room, and its name."""
    rule = ["-"] * (canvas.last_column + 1)
    labels = ""
    for place, label in figure.x.ticks:
        column = canvas.column(place)
        rule[column] = "+"
        start = max(indent + column - len(label) // 2, 0)
        has_room = labels == "" or start > len(labels)
        if has_room:
            labels = labels.ljust(start) + label
    margin = " " * indent
    return [margin + "".join(rule), labels, margin + figure.x.label.center(canvas.last_column)]
