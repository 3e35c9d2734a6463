"""Drawing a figure in ASCII."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .figure import Figure


def as_text(figure: Figure, width: int, height: int) -> str:
    """Return the figure with `o` for points, `*` for the line and `.` for the band's edges."""
    margin = max(len(label) for _, label in figure.y.ticks)
    last_column, last_row = max(width - margin - 3, 10), max(height - 1, 3)
    canvas = [[" "] * (last_column + 1) for _ in range(last_row + 1)]
    marks = [chr(97 + k % 26) if figure.legend else "." for k in range(len(figure.curves))]
    paths = [*zip(marks, figure.curves), (".", [(x, low) for x, low, _ in figure.band])]
    paths += [(".", [(x, high) for x, _, high in figure.band]), ("*", figure.line)]
    layers = [(mark, list(_traced(line, last_column, last_row))) for mark, line in paths]
    for mark, points in [*layers, ("o", figure.points)]:
        for x, y in points:
            canvas[round(y * last_row)][round(x * last_column)] = mark
    for x, y, text in figure.labels:
        text, column = text[:last_column], round(x * last_column)
        start = column + 2 if column + len(text) < last_column else max(column - 1 - len(text), 0)
        canvas[round(y * last_row)][start : start + len(text)] = text

    labels = {round(place * last_row): label for place, label in figure.y.ticks}
    lines = [figure.title, "", figure.y.label]
    for i in range(last_row, -1, -1):
        edge = f"{labels[i]:>{margin}} +" if i in labels else " " * margin + " |"
        lines.append(edge + "".join(canvas[i]))

    rule, numbers = ["-"] * (last_column + 1), ""
    for place, label in figure.x.ticks:
        column = round(place * last_column)
        rule[column] = "+"
        start = max(margin + 2 + column - len(label) // 2, 0)
        if not numbers or start > len(numbers):
            numbers = numbers.ljust(start) + label
    indent = " " * (margin + 2)
    lines += [indent + "".join(rule), numbers, indent + figure.x.label.center(last_column)]
    lines += [f"{mark}: {name}" for mark, name in zip(marks, figure.legend)]
    return "\n".join(line.rstrip() for line in lines)


def _traced(
    corners: Sequence[tuple[float, float]], columns: int, rows: int
) -> Iterator[tuple[float, float]]:
    """Yield points along a polyline, close enough together to leave no cell out."""
    for (x, y), (to_x, to_y) in zip(corners, corners[1:]):
        steps = 1 + int(max(abs(to_x - x) * columns, abs(to_y - y) * rows))
        for k in range(steps + 1):
            yield x + (to_x - x) * k / steps, y + (to_y - y) * k / steps
