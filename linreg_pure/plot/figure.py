"""What a picture holds, ready to be drawn as SVG or as text."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple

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
# A group's name is cut to this many characters, to leave room for the picture.
LONGEST_NAME = 16


class Group(NamedTuple):
    """The rows of one level, and the model's line and band for it."""

    name: str
    points: Series
    line: Series
    band: Sequence[tuple[float, float]]


class PlacedGroup(NamedTuple):
    """The same, in the forms that a `Figure` has for its own."""

    name: str
    points: list[tuple[float, float]]
    line: list[tuple[float, float]]
    band: list[tuple[float, float, float]]


class Figure:
    """Points, a line and a band about that line, on two axes.

    `band` gives a (low, high) for each point of the line. `curves` are more lines: faint ones,
    unless a `legend` names each. `labels` are words to write at some (x, y). With `log`, the y
    values are given as base-10 logarithms. `x_ticks` replace the usual ones.

    Each of the `groups` has a colour of its own. If the x axis `has_levels`, which lie at 0, 1, 2
    and so on, their bands are drawn as bars.

    The attributes hold places along the axes `x` and `y`, from 0 to 1, and not the data's values:

        points, line    lists of (x, y)
        curves          a list of such lists
        band            a list of (x, low, high)
        labels          a list of (x, y, text)
    """

    # A pickle in saved format 2 lacks these.
    groups: Sequence[PlacedGroup] = ()
    groups_title = ""
    has_levels = False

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
        x_ticks: Sequence[tuple[float, str]] = (),
        groups: Sequence[Group] = (),
        groups_title: str = "",
        has_levels: bool = False,
    ) -> None:
        self.title = title
        self.groups_title = shortened(printable(groups_title), LONGEST_NAME)
        self.has_levels = has_levels
        self.legend = [printable(name) for name in legend]

        all_series = [points, line, *curves]
        all_series += [series for group in groups for series in (group.points, group.line)]
        all_xs = [xs for xs, _ in all_series]
        if has_levels:
            all_xs.append([-0.5, len(x_ticks) - 0.5])
        all_bands = [band, *(group.band for group in groups)]
        all_ys = [ys for _, ys in all_series] + [ends for each in all_bands for ends in each]
        self.x = _axis_for(x_label, all_xs)
        self.y = _axis_for(y_label, all_ys, log)
        if x_ticks:
            self.x.set_ticks([(value, printable(label)) for value, label in x_ticks])

        self.points = self._placed(points)
        self.line = self._placed(line)
        self.band = self._placed_band(line, band)
        self.groups = [self._placed_group(group, len(groups)) for group in groups]
        self.curves = [self._placed(curve) for curve in curves]
        self.labels = [(self.x.place(x), self.y.place(y), printable(text)) for x, y, text in labels]

    def _placed(self, series: Series, most: int = MOST_POINTS) -> list[tuple[float, float]]:
        """Return the places of a series' points, thinned if there are too many to draw."""
        xs, ys = series
        return _thinned(self.x.places(xs), self.y.places(ys), most)

    def _placed_band(
        self, line: Series, band: Sequence[tuple[float, float]]
    ) -> list[tuple[float, float, float]]:
        lows = self.y.places([low for low, _ in band])
        highs = self.y.places([high for _, high in band])
        return list(zip(self.x.places(line[0]), lows, highs))

    def _placed_group(self, group: Group, count: int) -> PlacedGroup:
        name = shortened(printable(group.name), LONGEST_NAME)
        points = self._placed(group.points, MOST_POINTS // count)
        band = self._placed_band(group.line, group.band)
        return PlacedGroup(name, points, self._placed(group.line), band)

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


def shortened(text: str, room: int) -> str:
    """Return a text of at most this length. It keeps both ends, which tell names apart."""
    if len(text) <= room:
        return text
    tail = (room - 1) // 2
    return text[: room - 1 - tail] + "~" + text[len(text) - tail :]


def _axis_for(label: str, groups: Sequence[Sequence[float]], log: bool = False) -> Axis:
    """Return an axis that covers every value in these groups, some of which may be empty."""
    low = min(min(values) for values in groups if values)
    high = max(max(values) for values in groups if values)
    return Axis(printable(label), low, high, log)


def _thinned(xs: list[float], ys: list[float], most: int) -> list[tuple[float, float]]:
    """Keep one point in each cell of a square grid, made coarser until few enough are left.

    An outlier has a cell to itself, so it is kept, as it might not be in a random sample.
    """
    side = FINEST_GRID
    while len(xs) > most:
        cells = [int(x * side) * side + int(y * side) for x, y in zip(xs, ys)]
        last_in_cell = dict(zip(cells, range(len(cells))))
        xs = [xs[i] for i in last_in_cell.values()]
        ys = [ys[i] for i in last_in_cell.values()]
        side = side * 3 // 4  # which leaves about half as many cells
    return list(zip(xs, ys))
