"""An axis whose ticks are round numbers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from ..errors import OutOfRangeError

MOST_TICKS = 8
# The share of the data's range that is added at each end, to keep points off the frame.
MARGIN = Fraction(1, 25)


class Axis:
    """Maps values from `low` to `high` onto 0 to 1. With `log`, the values are powers of ten."""

    def __init__(self, label: str, low: float, high: float, log: bool = False) -> None:
        if not high - low < 1e307:
            raise OutOfRangeError(f"the values of {label} are too far apart to plot")
        self.label = label
        span = Fraction(high - low)
        pad = span * MARGIN if span else Fraction(abs(low)) / 10 or Fraction(1)
        start, end = Fraction(low) - pad, Fraction(high) + pad
        # Distances are taken from `low` itself, which is exact even for ints beyond a float.
        self._low, self._pad, self._length = low, float(pad), float(end - start)

        power = math.floor(math.log10(self._length / MOST_TICKS))
        if log or isinstance(low, int) and isinstance(high, int) and span:
            power = max(power, 0)
        for size in (1, 2, 5, 10):
            step = size * Fraction(10) ** power
            if (end - start) / step <= MOST_TICKS:
                break
        multiples = range(math.ceil(start / step), math.floor(end / step) + 1)
        values = [Decimal(f"{k * size}e{power}") for k in multiples]
        labels = [f"1e{value:f}" for value in values] if log else _labels(values)
        places = [float((k * step - start) / (end - start)) for k in multiples]
        self.ticks = list(zip(places, labels))

    def places(self, values: Sequence[float]) -> list[float]:
        """Return how far along the axis each value lies."""
        low, pad, length = self._low, self._pad, self._length
        return [(value - low + pad) / length for value in values]


def _labels(values: list[Decimal]) -> list[str]:
    """Write the ticks in full, unless an exponent makes them much shorter."""
    full = [f"{value:f}" for value in values]
    if all(text.endswith("0") for text in full if "." in text):
        full = [text[:-1].rstrip(".") if "." in text else text for text in full]
    short = [f"{value.normalize():e}".replace("+", "") if value else "0" for value in values]
    return short if max(map(len, short)) + 2 < max(map(len, full)) else full
