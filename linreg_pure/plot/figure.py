"""What a picture holds, ready to be drawn either way."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from ..errors import OptionError
from ..files.writing import write
from .axis import Axis
from .svg import as_svg
from .text import as_text

Series = tuple[Sequence[float], Sequence[float]]

# More marks than this make a large file and no clearer a picture.
MOST_POINTS = 4000
# The grid on which crowded points are first merged: about two pixels to a cell.
FINEST_GRID = 256


class Figure:
    """Points, a line and a band about that line, held as places from 0 to 1 on two axes.

    `curves` are more lines: faint ones, unless a `legend` names each. `labels` are words beside
    some places.
    """

    def __init__(
        self,
        title: str,
        x_label: str,
        y_label: str,
        points: Series,
        line: Series,
        band: Sequence[tuple[float, float]] = (),
        log: bool = False,
        curves: Sequence[Series] = (),
        labels: Sequence[tuple[float, float, str]] = (),
        legend: Sequence[str] = (),
    ) -> None:
        edges = list(zip(*band))
        self.title, self.legend = title, list(map(printable, legend))
        series = [points, line, *curves]
        self.x = Axis(printable(x_label), *_range(*(xs for xs, _ in series)))
        self.y = Axis(printable(y_label), *_range(*(ys for _, ys in series), *edges), log)
        self.points = _thinned(self.x.places(points[0]), self.y.places(points[1]))
        self.line = _thinned(self.x.places(line[0]), self.y.places(line[1]))
        self.band = list(zip(self.x.places(line[0]), *map(self.y.places, edges))) if band else []
        self.curves = [_thinned(self.x.places(xs), self.y.places(ys)) for xs, ys in curves]
        self.labels: list[tuple[Any, ...]] = [
            (*self.x.places([x]), *self.y.places([y]), printable(text)) for x, y, text in labels
        ]

    def to_svg(self) -> str:
        """Return the picture as an SVG document."""
        return as_svg([self])

    def to_text(self, width: int = 72, height: int = 16) -> str:
        """Return the picture in ASCII, about `width` characters wide with `height` rows of plot."""
        return as_text(self, width, height)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture to an SVG file."""
        save([self], path)

    _repr_svg_ = to_svg

    def __repr__(self) -> str:
        return self.to_text()


def save(figures: Sequence[Figure], path: str | os.PathLike[str]) -> None:
    """Write the pictures to one SVG file, one below another."""
    require_svg(path)
    write(path, as_svg(figures))


def require_svg(path: str | os.PathLike[str]) -> None:
    """Refuse a name that would pass the picture off as another kind of file."""
    if not os.fspath(path).lower().endswith(".svg"):
        raise OptionError(f"a plot is written as SVG, so name a file that ends in .svg, not {path}")


def printable(text: str) -> str:
    """Blank the control characters, which XML forbids and a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in text)


def _range(*series: Sequence[float]) -> tuple[float, float]:
    return min(min(s) for s in series if s), max(max(s) for s in series if s)


def _thinned(xs: list[float], ys: list[float]) -> list[tuple[float, float]]:
    """Keep one point in each cell of a grid, made as coarse as need be. No outlier is lost."""
    points, grid = list(zip(xs, ys)), FINEST_GRID
    while len(points) > MOST_POINTS:
        cells = {int(p[0] * grid) * grid + int(p[1] * grid): p for p in points}
        points, grid = list(cells.values()), grid * 3 // 4
    return points
