"""What the page may ask, checked, so that no request can make much work."""

from __future__ import annotations

from collections.abc import Sequence

from ..errors import InputError
from ..plot.axis import Axis

MOST_POINTS = 300
# Powers of numbers up to this stay well within a float's range.
LARGEST = 1e20
# The picture reaches this share of the data's range beyond it, to leave room for dragging.
MARGIN = 0.12

Answer = dict[str, object]


class Question:
    """The points `x` and `y`, and whatever else was sent with them.

    The `frame` is the least and greatest x and y to show. The page sends back the one that it has,
    so that the axes stay still while a point is dragged.
    """

    def __init__(self, sent: object) -> None:
        if not isinstance(sent, dict):
            raise InputError("a request must be a JSON object")
        self._sent = sent
        self.x = self._numbers("x")
        self.y = self._numbers("y")
        if len(self.x) != len(self.y):
            raise InputError("x and y must be of one length")
        self.frame = self._numbers("frame") if sent.get("frame") else _span(self.x) + _span(self.y)
        if len(self.frame) != 4 or self.frame[0] >= self.frame[1] or self.frame[2] >= self.frame[3]:
            raise InputError("frame must be the least and greatest x, and then y")

    def _numbers(self, key: str) -> list[float]:
        values = self._sent.get(key)
        if not isinstance(values, list) or len(values) > MOST_POINTS:
            raise InputError(f"{key} must be a list of at most {MOST_POINTS} numbers")
        if not all(type(value) in (int, float) and abs(value) <= 10 * LARGEST for value in values):
            raise InputError(f"{key} must hold numbers of at most {LARGEST:g}")
        return values

    def number(self, key: str, least: float, most: float) -> float:
        """Return an option, which must be in this range."""
        value = self._sent.get(key)
        if not isinstance(value, (int, float)) or not least <= value <= most:
            raise InputError(f"{key} must be a number from {least:g} to {most:g}")
        return value

    def axes(self, with_zero: bool = False) -> Answer:
        """Return the frame, and the axes of a picture of the points, or of those and y = 0."""
        x_low, x_high, y_low, y_high = self.frame
        if with_zero:
            y_low = min(y_low, 0.0)
            y_high = max(y_high, 0.0)
        x_axis = Axis("x", x_low, x_high)
        y_axis = Axis("y", y_low, y_high)
        return {"frame": self.frame, "x": _described(x_axis), "y": _described(y_axis)}

    def why_no_line(self) -> str:
        """Return the reason why these points have no best line, or "" if they have one."""
        if not self.x:
            return "There are no points. Click in the picture to add some."
        if len(self.x) == 1:
            return "Every line through one point fits it perfectly, so none is best. Add another."
        if min(self.x) == max(self.x):
            return (
                "All the points have the same x, so they say nothing of a slope: its formula is"
                " 0/0. Move one sideways."
            )
        return ""

    def as_code(self) -> str:
        """Return the lines of Python that define the points."""
        return f"x = {self.x}\ny = {self.y}\n"


def _span(values: Sequence[float]) -> list[float]:
    low = min(values, default=0)
    high = max(values, default=10)
    margin = max(MARGIN * (high - low), abs(high) * 1e-12) if high > low else max(abs(low) / 2, 1)
    return [float(low - margin), float(high + margin)]


def _described(axis: Axis) -> Answer:
    return {"start": axis.value_at(0), "end": axis.value_at(1), "ticks": axis.ticks}
