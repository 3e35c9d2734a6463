"""Drawing figures as SVG."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .figure import Figure

WIDTH, HEIGHT = 640, 400
TOP, RIGHT, BOTTOM = 40, 610, 345
CHARACTER, LINE = 7, 16  # the width of a digit and the height of a line, near enough
BLUE, RED, GRID, FAINT, INK = "#1f6fb2", "#c8402f", "#e6e6e6", "#8a8a8a", "#333"
COLOURS = [BLUE, RED, "#2a8a4a", "#8450a8", "#b87800"]


def as_svg(figures: Sequence[Figure]) -> str:
    """Return one document with the figures one below another."""
    height = HEIGHT * len(figures)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" role="img"'
        f' viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">',
        f"<title>{escape('; '.join(figure.title for figure in figures))}</title>",
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
    ]
    for k, figure in enumerate(figures):
        lines += [f'<g transform="translate(0 {k * HEIGHT})">', *_panel(figure), "</g>"]
    return "\n".join([*lines, "</svg>\n"])


def _panel(figure: Figure) -> Iterator[str]:
    left = 42 + CHARACTER * max(len(label) for _, label in figure.y.ticks)
    width, height = RIGHT - left, BOTTOM - TOP

    def pixels(points: Iterable[Sequence[float]]) -> list[str]:
        return [f"{left + x * width:.1f} {BOTTOM - y * height:.1f}" for x, y in points]

    free = 0.0  # where the next label along the bottom may begin
    for place, label in figure.x.ticks:
        x, half = left + place * width, CHARACTER * (len(label) + 1) / 2
        yield f'<path d="M{x:.1f} {TOP}V{BOTTOM}" stroke="{GRID}"/>'
        if free <= x - half and x + half <= WIDTH:
            yield _text(label, x, BOTTOM + 17)
            free = x + half
    for place, label in figure.y.ticks:
        y = BOTTOM - place * height
        yield f'<path d="M{left} {y:.1f}H{RIGHT}" stroke="{GRID}"/>'
        yield _text(label, left - 7, y + 4, "end")
    yield f'<path d="M{left} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="{INK}"/>'

    for k, curve in enumerate(figure.curves):
        style = _pen(k) if figure.legend else f'stroke="{FAINT}"'
        yield f'<path d="M{"L".join(pixels(curve))}" fill="none" {style}/>'
    if figure.legend:
        yield from _legend(figure, left)
    if figure.band:
        outline = [(x, low) for x, low, _ in figure.band]
        outline += [(x, high) for x, _, high in reversed(figure.band)]
        yield f'<path d="M{"L".join(pixels(outline))}Z" fill="{RED}" fill-opacity="0.15"/>'
    if figure.points:  # a stroke of no length with round ends is the shortest way to write a dot
        dots = "".join(f"M{point}h0" for point in pixels(figure.points))
        size = 6 if len(figure.points) < 500 else 4
        style = f'stroke="{BLUE}" stroke-opacity="0.75" stroke-linecap="round"'
        yield f'<path d="{dots}" {style} stroke-width="{size}"/>'
    if figure.line:
        line = "L".join(pixels(figure.line))
        yield f'<path d="M{line}" fill="none" stroke="{RED}" stroke-width="2"/>'
    for x, y, text in figure.labels:
        reach = x + CHARACTER * (len(text) + 1) / width
        in_the_way = any(x < a < reach and abs(b - y) * height < LINE for a, b, _ in figure.labels)
        side, anchor = (-6, "end") if x > 0.7 or in_the_way else (6, "start")
        yield _text(text, left + x * width + side, BOTTOM - y * height - 5, anchor)

    yield _text(figure.title, left, TOP - 15, "start", ' font-size="14" font-weight="bold"')
    yield _text(figure.x.label, left + width / 2, BOTTOM + 40)
    yield _text(figure.y.label, -(TOP + height / 2), 20, more=' transform="rotate(-90)"')


def _legend(figure: Figure, left: int) -> Iterator[str]:
    """Name the curves at the right-hand side, at the height where the fewest of them pass."""
    across = 40 + CHARACTER * max(map(len, figure.legend))
    down, edge = LINE * (len(figure.legend) + 1), 1 - across / (RIGHT - left)
    met = [BOTTOM - y * (BOTTOM - TOP) for curve in figure.curves for x, y in curve if x >= edge]
    tops = range(TOP, max(BOTTOM - down, TOP + 1), LINE)
    top = min(tops, key=lambda top: sum(top <= y <= top + down for y in met))
    for k, name in enumerate(figure.legend, 1):
        yield f'<path d="M{RIGHT - 28} {top + LINE * k}h24" {_pen(k - 1)}/>'
        yield _text(name, RIGHT - 34, top + LINE * k + 4, "end")


def _pen(k: int) -> str:
    colour, dashes = COLOURS[k % len(COLOURS)], ("none", "7 4", "2 3")[k % 3]
    return f'stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'


def _text(text: str, x: float, y: float, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{more}>{escape(text)}</text>'
