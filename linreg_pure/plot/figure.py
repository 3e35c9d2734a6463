"""What a picture holds, ready to be drawn as SVG or as text."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ..errors import OptionError
from ..files.writing import write
from .axis import Axis
from .svg import as_svg
from .text import as_text

# Some points, as their x values and then their y values.
Series = tuple[Sequence[float], Sequence[float]]

# More marks than this make a large file and no clearer a picture.
MOST_POINTS = 4000
# The cells along each side of the grid on which crowded points are first merged: two pixels each.
FINEST_GRID = 256


class Figure:
    """Points, a line and a band about that line, on two axes.

    `band` gives a (low, high) for each point of the line. `curves` are more lines: faint ones,
    unless a `legend` names each. `labels` are words to write at some (x, y). With `log`, the y
    values are given as base-10 logarithms.

    The attributes hold places along the axes `x` and `y`, from 0 to 1, and not the data's values:

        points, line    lists of (x, y)
        curves          a list of such lists
        band            a list of (x, low, high)
        labels          a list of (x, y, text)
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
        self.title = title
        self.legend = [printable(name) for name in legend]

        lows = [low for low, _ in band]
        highs = [high for _, high in band]
        all_series = [points, line, *curves]
        all_xs = [xs for xs, _ in all_series]
        all_ys = [ys for _, ys in all_series] + [lows, highs]
        self.x = _axis_for(x_label, all_xs)
        self.y = _axis_for(y_label, all_ys, log)

        self.points = self._placed(points)
        self.line = self._placed(line)
        line_xs, _ = line
        self.band = list(zip(self.x.places(line_xs), self.y.places(lows), self.y.places(highs)))
        self.curves = [self._placed(curve) for curve in curves]
        self.labels = [(self.x.place(x), self.y.place(y), printable(text)) for x, y, text in labels]

    def _placed(self, series: Series) -> list[tuple[float, float]]:
        """Return the places of a series' points, thinned if there are too many to draw."""
        xs, ys = series
        return _thinned(self.x.places(xs), self.y.places(ys))

    def to_svg(self) -> str:
        """Return the picture as an SVG document."""
        return as_svg([self])

    def to_text(self, width: int = 72, height: int = 16) -> str:
        """Return the picture in ASCII, about `width` characters wide with `height` rows of plot."""
        return as_text(self, width, height)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture to an SVG file."""
        save([self], path)

    _repr_svg_ = to_svg  # what a notebook calls to show the figure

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
    return "".join(character if character.isprintable() else " " for character in text)


def _axis_for(label: str, groups: Sequence[Sequence[float]], log: bool = False) -> Axis:
    """Return an axis that covers every value in these groups, some of which may be empty."""
    low = min(min(values) for values in groups if values)
    high = max(max(values) for values in groups if values)
    return Axis(printable(label), low, high, log)


def _thinned(xs: list[float], ys: list[float]) -> list[tuple[float, float]]:
    """Keep one point in each cell of a square grid, made coarser until few enough are left.

    An outlier has a cell to itself, so it is kept, as it might not be in a random sample.
    """
    side = FINEST_GRID
    while len(xs) > MOST_POINTS:
        cells = [int(x * side) * side + int(y * side) for x, y in zip(xs, ys)]
        last_in_cell = dict(zip(cells, range(len(cells))))
        xs = [xs[i] for i in last_in_cell.values()]
        ys = [ys[i] for i in last_in_cell.values()]
        side = side * 3 // 4  # which leaves about half as many cells
    return list(zip(xs, ys))
