"""Drawing figures as SVG.

Lengths are in pixels, and y runs down the page. Most things are drawn as paths, whose commands
are M (move to), L (line to), H and V (horizontal and vertical line to), h (horizontal line by)
and Z (close the shape).
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .figure import Figure, PlacedGroup

# The size of one figure's panel.
WIDTH = 640
HEIGHT = 400
# The edges of the frame, in which the data are drawn. The left one depends on the y labels.
TOP = 40
RIGHT = 610
BOTTOM = 345
LEFT_MARGIN = 42  # for the y axis's name, and the gaps on both sides of its tick labels

# SVG cannot measure text, so these are estimates for the 12-pixel font.
CHARACTER_WIDTH = 7
LINE_HEIGHT = 16
BASELINE_DROP = 4  # from the middle of a line of text to its baseline

# Where the words around the frame go. SVG places text by its baseline.
TITLE_BASELINE = TOP - 15
X_TICK_BASELINE = BOTTOM + 17
X_NAME_BASELINE = BOTTOM + 40
Y_NAME_BASELINE = 20  # from the left, because this name is turned on its side
Y_TICK_GAP = 7  # between a tick's label and the frame

# A point's label is set this far beside and above it, to clear the dot.
LABEL_GAP = 6
LABEL_RISE = 5
# Beyond this place on the x axis a label goes to the left of its point, to stay in the panel.
LABEL_FLIP_PLACE = 0.7

# A line of the legend is a curve's name, and then a sample of its stroke.
LEGEND_NAME_END = RIGHT - 34
LEGEND_SAMPLE_START = RIGHT - 28
LEGEND_SAMPLE_LENGTH = 24
LEGEND_EXTRA_WIDTH = 40  # beyond that of the names: the sample, and the gaps

# From this many points on, dots are drawn smaller so that they overlap less.
MANY_POINTS = 500
LARGE_DOT = 6
SMALL_DOT = 4

BLUE = "#1f6fb2"  # points
RED = "#c8402f"  # the line and its band
GREEN = "#2a8a4a"
PURPLE = "#8450a8"
OCHRE = "#b87800"
GRID = "#e6e6e6"
FAINT = "#8a8a8a"  # curves without a legend
INK = "#333"  # text and axes
# Named curves cycle through both lists, so 15 look different, and neighbours do so in grey too.
CURVE_COLOURS = (BLUE, RED, GREEN, PURPLE, OCHRE)
CURVE_DASHES = ("none", "7 4", "2 3")  # solid, dashed and dotted
# Groups have more colours. Past these, their lines are dashed.
GROUP_COLOURS = (*CURVE_COLOURS, "#0f9aa8", "#c2479b", "#555")
# The key to the groups stands to the right of the frame: a gap, a sample, a gap, and the names.
KEY_GAP = 8
KEY_SAMPLE = 16
# Half the width of the cap on a bar, and the size of the dot at its middle.
BAR_CAP = 4
MEAN_DOT = 9


def as_svg(figures: Sequence[Figure]) -> str:
    """Return one document with the figures one below another."""
    height = HEIGHT * len(figures)
    title = "; ".join(figure.title for figure in figures)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" role="img"'
        f' viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
    ]
    for k, figure in enumerate(figures):
        lines.append(f'<g transform="translate(0 {k * HEIGHT})">')
        lines.extend(_Panel(figure).elements())
        lines.append("</g>")
    lines.append("</svg>\n")
    return "\n".join(lines)


class _Panel:
    """One figure's part of the document. `left`, `width` and `height` are those of its frame."""

    def __init__(self, figure: Figure) -> None:
        longest_label = max(len(label) for _, label in figure.y.ticks)
        self.figure = figure
        self.left = LEFT_MARGIN + CHARACTER_WIDTH * longest_label
        self.right = RIGHT
        if figure.groups_title:
            names = [figure.groups_title, *(group.name for group in figure.groups)]
            self.right = WIDTH - 2 * KEY_GAP - KEY_SAMPLE - max(map(_room_for, names))
        self.width = self.right - self.left
        self.height = BOTTOM - TOP

    def elements(self) -> Iterator[str]:
        """Yield the SVG elements from back to front."""
        figure = self.figure
        yield from self._x_ticks()
        yield from self._y_ticks()
        yield f'<path d="M{self.left} {TOP}V{BOTTOM}H{self.right}" fill="none" stroke="{INK}"/>'
        yield from self._curves()
        if figure.legend:
            yield from self._legend()
        if figure.band:
            yield self._band(figure.band, RED)
        if figure.points:
            yield self._dots(figure.points, BLUE)
        yield from self._groups()
        if figure.line:
            path = self._path_through(figure.line)
            yield f'<path d="{path}" fill="none" stroke="{RED}" stroke-width="2"/>'
        yield from self._point_labels()
        yield from self._titles()

    def _x(self, place: float) -> float:
        """Return the pixel for a place on the x axis."""
        return self.left + place * self.width

    def _y(self, place: float) -> float:
        """Return the pixel for a place on the y axis."""
        return BOTTOM - place * self.height

    def _coordinates(self, points: Iterable[tuple[float, float]]) -> list[str]:
        """Return each point's pixels as "x y". For speed, this writes out `_x` and `_y`."""
        left = self.left
        width = self.width
        height = self.height
        return [f"{left + x * width:.1f} {BOTTOM - y * height:.1f}" for x, y in points]

    def _path_through(self, points: Iterable[tuple[float, float]]) -> str:
        """Return the commands that join points by straight lines."""
        return "M" + "L".join(self._coordinates(points))

    def _x_ticks(self) -> Iterator[str]:
        """Yield a grid line for each tick on the x axis, and its label if there is room."""
        free_from = 0.0  # where the last label ended
        for place, label in self.figure.x.ticks:
            x = self._x(place)
            yield f'<path d="M{x:.1f} {TOP}V{BOTTOM}" stroke="{GRID}"/>'
            half_width = _room_for(label) / 2
            if free_from <= x - half_width and x + half_width <= WIDTH:
                yield _text(label, x, X_TICK_BASELINE)
                free_from = x + half_width

    def _y_ticks(self) -> Iterator[str]:
        """Yield a grid line and a label for each tick on the y axis."""
        for place, label in self.figure.y.ticks:
            y = self._y(place)
            yield f'<path d="M{self.left} {y:.1f}H{self.right}" stroke="{GRID}"/>'
            yield _text(label, self.left - Y_TICK_GAP, y + BASELINE_DROP, "end")

    def _curves(self) -> Iterator[str]:
        """Yield the curves: each in its own stroke if there is a legend, and otherwise faint."""
        for k, curve in enumerate(self.figure.curves):
            stroke = _curve_stroke(k) if self.figure.legend else f'stroke="{FAINT}"'
            yield f'<path d="{self._path_through(curve)}" fill="none" {stroke}/>'

    def _legend(self) -> Iterator[str]:
        """Yield each curve's name and a sample of its stroke, at the right-hand side."""
        top = self._legend_top()
        for k, name in enumerate(self.figure.legend):
            y = top + LINE_HEIGHT * (k + 1)
            sample = f"M{LEGEND_SAMPLE_START} {y}h{LEGEND_SAMPLE_LENGTH}"
            yield f'<path d="{sample}" {_curve_stroke(k)}/>'
            yield _text(name, LEGEND_NAME_END, y + BASELINE_DROP, "end")

    def _legend_top(self) -> int:
        """Return the top edge at which the legend covers the fewest points of the curves."""
        names = self.figure.legend
        legend_width = LEGEND_EXTRA_WIDTH + CHARACTER_WIDTH * max(map(len, names))
        legend_height = LINE_HEIGHT * (len(names) + 1)
        left_place = 1 - legend_width / self.width
        ys_at_risk = []
        for curve in self.figure.curves:
            ys_at_risk += [self._y(y) for x, y in curve if x >= left_place]

        def points_covered(top: int) -> int:
            return sum(top <= y <= top + legend_height for y in ys_at_risk)

        tops = range(TOP, BOTTOM - legend_height, LINE_HEIGHT)
        return min(tops, key=points_covered, default=TOP)

    def _band(self, band: list[tuple[float, float, float]], colour: str) -> str:
        """Return a band, as a shape that runs out along its lower edge and back by its upper."""
        lower = [(x, low) for x, low, _ in band]
        upper = [(x, high) for x, _, high in band]
        outline = self._path_through(lower + upper[::-1])
        return f'<path d="{outline}Z" fill="{colour}" fill-opacity="0.15"/>'

    def _dots(
        self, points: list[tuple[float, float]], colour: str, opacity: float = 0.75, size: int = 0
    ) -> str:
        """Return some points. The shortest way to write a dot is as a round stroke of no length."""
        dots = "".join(f"M{point}h0" for point in self._coordinates(points))
        size = size or (LARGE_DOT if len(points) < MANY_POINTS else SMALL_DOT)
        stroke = f'stroke="{colour}" stroke-opacity="{opacity}" stroke-linecap="round"'
        return f'<path d="{dots}" {stroke} stroke-width="{size}"/>'

    def _groups(self) -> Iterator[str]:
        """Yield every group's points, and in front of those each one's line and its key."""
        figure = self.figure
        colours = [GROUP_COLOURS[k % len(GROUP_COLOURS)] for k in range(len(figure.groups))]
        is_crowded = sum(len(group.points) for group in figure.groups) >= MANY_POINTS
        for group, colour in zip(figure.groups, colours):
            yield self._dots(group.points, colour, 0.4, SMALL_DOT if is_crowded else LARGE_DOT)
        left = self.right + KEY_GAP
        if figure.groups_title:
            yield _text(
                figure.groups_title, left, TOP + BASELINE_DROP, "start", ' font-weight="bold"'
            )
        for k, (group, colour) in enumerate(zip(figure.groups, colours)):
            dashes = CURVE_DASHES[k // len(GROUP_COLOURS)]
            stroke = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
            if figure.has_levels:
                yield from self._means(group, colour)
            elif group.band:
                yield self._band(group.band, colour)
            # Joining the means of unordered levels shows something only beside another such line.
            if group.line and figure.groups_title:
                yield f'<path d="{self._path_through(group.line)}" {stroke}/>'
            if figure.groups_title:
                y = TOP + LINE_HEIGHT * (k + 1)
                yield f'<path d="M{left} {y}h{KEY_SAMPLE}" {stroke}/>'
                yield _text(group.name, left + KEY_SAMPLE + KEY_GAP, y + BASELINE_DROP, "start")

    def _means(self, group: PlacedGroup, colour: str) -> Iterator[str]:
        """Yield a large dot for each mean, and a capped bar for its interval."""
        for place, low, high in group.band:
            x = self._x(place)
            caps = "".join(
                f"M{x - BAR_CAP:.1f} {self._y(y):.1f}h{2 * BAR_CAP}" for y in (low, high)
            )
            bar = self._path_through([(place, low), (place, high)])
            yield f'<path d="{bar}{caps}" stroke="{colour}" stroke-width="2"/>'
        yield self._dots(group.line, colour, 1, MEAN_DOT)

    def _point_labels(self) -> Iterator[str]:
        """Yield each label, to the right of its point if there is room, and else to the left."""
        for x, y, text in self.figure.labels:
            baseline = self._y(y) - LABEL_RISE
            if x > LABEL_FLIP_PLACE or self._would_cover_another(x, y, text):
                yield _text(text, self._x(x) - LABEL_GAP, baseline, "end")
            else:
                yield _text(text, self._x(x) + LABEL_GAP, baseline, "start")

    def _would_cover_another(self, x: float, y: float, text: str) -> bool:
        """Say whether a label to the right of the place (x, y) would cover a labelled point."""
        text_end = x + _room_for(text) / self.width
        return any(
            x < other_x < text_end and abs(other_y - y) * self.height < LINE_HEIGHT
            for other_x, other_y, _ in self.figure.labels
        )

    def _titles(self) -> Iterator[str]:
        """Yield the figure's title and the names of its axes."""
        figure = self.figure
        heading = ' font-size="14" font-weight="bold"'
        yield _text(figure.title, self.left, TITLE_BASELINE, "start", heading)
        yield _text(figure.x.label, self._x(0.5), X_NAME_BASELINE)
        # A quarter turn about the origin takes the point (-y, x) to (x, y).
        turned = ' transform="rotate(-90)"'
        yield _text(figure.y.label, -self._y(0.5), Y_NAME_BASELINE, attributes=turned)


def _room_for(text: str) -> int:
    """Return the width of a text and one space."""
    return CHARACTER_WIDTH * (len(text) + 1)


def _curve_stroke(k: int) -> str:
    """Return the attributes that tell curve number k from the others."""
    colour = CURVE_COLOURS[k % len(CURVE_COLOURS)]
    dashes = CURVE_DASHES[k % len(CURVE_DASHES)]
    return f'stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'


def _text(text: str, x: float, y: float, anchor: str = "middle", attributes: str = "") -> str:
    """Return a text element whose `anchor` (its start, middle or end) is at the pixel (x, y)."""
    position = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f"<text {position}{attributes}>{escape(text)}</text>"
