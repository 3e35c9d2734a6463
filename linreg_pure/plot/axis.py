"""An axis whose ticks are round numbers.

A value's "place" is how far along the axis it lies, from 0 at the start to 1 at the end.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction

from ..errors import OutOfRangeError
from ..expressions.dates import SECONDS_IN_A_DAY

# An axis is at most this many steps long, which leaves room for a label at each tick.
MOST_STEPS = 8
# The step from one tick to the next is one of these times a power of ten.
ROUND_SIZES = (1, 2, 5, 10)
# The share of the data's range that is added at each end, to keep points off the frame.
MARGIN = Fraction(1, 25)
# Data with no range get this share of their one value at each end.
LONE_VALUE_MARGIN = Fraction(1, 10)
# A wider range than this comes close to overflowing a float, once it has its margins.
WIDEST_RANGE = 1e307
# Exponents are harder to read, so labels use them only to save more characters than this.
EXPONENT_PENALTY = 2
# The steps between the ticks of dates: in seconds up to two weeks, and then in months.
CLOCK_STEPS = (1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200)
DAY_STEPS = (1, 2, 7, 14)
MONTH_STEPS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 24_000)
DAYS_IN_A_MONTH = 30.44
# Dates have long labels, so there are fewer of them.
MOST_DATE_STEPS = 6


class Axis:
    """An axis that covers the values from `low` to `high`.

    With `log`, those are base-10 logarithms, so that the tick at 2 is labelled 1e2.

    `ticks` holds each tick's place and label.

    >>> [label for _, label in Axis("x", 0, 10).ticks]
    ['0', '2', '4', '6', '8', '10']
    """

    def __init__(self, label: str, low: float, high: float, log: bool = False) -> None:
        if not high - low < WIDEST_RANGE:
            raise OutOfRangeError(f"the values of {label} are too far apart to plot")
        pad = _padding(low, high)
        start = Fraction(low) - pad
        end = Fraction(high) + pad
        spans_integers = isinstance(low, int) and isinstance(high, int) and low != high

        self.label = label
        # Distances are taken from `low` itself, which is exact even for ints beyond a float.
        self._low = low
        self._pad = float(pad)
        self._length = float(end - start)
        self.ticks = _ticks(start, end, whole_steps=log or spans_integers, log=log)

    def set_ticks(self, ticks: Sequence[tuple[float, str]]) -> None:
        """Put ticks with these labels at these values."""
        self.ticks = [(self.place(value), label) for value, label in ticks]

    def place(self, value: float) -> float:
        """Return how far along the axis a value lies."""
        return self.places([value])[0]

    def value_at(self, place: float) -> float:
        """Return the value that lies so far along the axis."""
        return self._low - self._pad + place * self._length

    def places(self, values: Sequence[float]) -> list[float]:
        """Return how far along the axis each value lies."""
        return [(value - self._low + self._pad) / self._length for value in values]


def date_ticks(low: float, high: float, in_days: bool, is_clock: bool) -> list[tuple[float, str]]:
    """Return round dates or times between two counts of days or of seconds, each with its label.

    >>> date_ticks(19_700, 19_830, in_days=True, is_clock=False)[:2]
    [(19723, '2024-01'), (19754, '2024-02')]
    """
    unit = SECONDS_IN_A_DAY if in_days else 1
    first = math.ceil(low * unit)
    last = math.floor(high * unit)
    shortest = (last - first) / MOST_DATE_STEPS
    steps = [days * SECONDS_IN_A_DAY for days in DAY_STEPS]
    steps = [step for step in (steps if in_days else [*CLOCK_STEPS, *steps]) if step >= shortest]
    epoch = datetime(1970, 1, 1)
    if steps:
        step = steps[0]
        pattern = "%H:%M:%S" if step < 60 else "%H:%M"
        if step >= SECONDS_IN_A_DAY:
            pattern = "%Y-%m-%d"
        elif first // SECONDS_IN_A_DAY != last // SECONDS_IN_A_DAY and not is_clock:
            pattern = "%m-%d " + pattern
        seconds = range(-(-first // step) * step, last + 1, step)
        moments = [epoch + timedelta(seconds=each) for each in seconds]
    else:
        months = next(n for n in MONTH_STEPS if n * DAYS_IN_A_MONTH * SECONDS_IN_A_DAY >= shortest)
        pattern = "%Y" if months >= 12 else "%Y-%m"
        start, end = (epoch + timedelta(seconds=each) for each in (first, last))
        counts = range(12 * start.year, 12 * end.year + 12)
        firsts = [datetime(n // 12, n % 12 + 1, 1) for n in counts if n % months == 0]
        moments = [moment for moment in firsts if start <= moment <= end]
    return [((each - epoch) // timedelta(seconds=unit), each.strftime(pattern)) for each in moments]


def _padding(low: float, high: float) -> Fraction:
    """Return how far the axis runs beyond the data at each end, which is never zero."""
    span = Fraction(high - low)
    if span != 0:
        return span * MARGIN
    if low != 0:
        return Fraction(abs(low)) * LONE_VALUE_MARGIN
    return Fraction(1)


def _ticks(start: Fraction, end: Fraction, whole_steps: bool, log: bool) -> list[tuple[float, str]]:
    """Return the place and the label of each multiple of a round step between two values."""
    length = end - start
    size, power = _round_step(length, whole_steps)
    step = size * Fraction(10) ** power
    multiples = range(math.ceil(start / step), math.floor(end / step) + 1)
    places = [float((k * step - start) / length) for k in multiples]
    values = [Decimal(f"{k * size}e{power}") for k in multiples]
    if log:
        labels = [f"1e{value:f}" for value in values]
    else:
        labels = _labels(values)
    return list(zip(places, labels))


def _round_step(length: Fraction, whole_steps: bool) -> tuple[int, int]:
    """Return (size, power) for the least step, size·10^power, that covers a length in MOST_STEPS.

    With `whole_steps`, the step is at least 1.
    """
    power = math.floor(math.log10(float(length) / MOST_STEPS))
    if whole_steps:
        power = max(power, 0)
    unit = Fraction(10) ** power
    for size in ROUND_SIZES:
        if length <= MOST_STEPS * size * unit:
            break
    return size, power


def _labels(values: list[Decimal]) -> list[str]:
    """Write the ticks in full, unless exponents make them much shorter."""
    full = _in_full(values)
    short = [_with_exponent(value) for value in values]
    saving = max(map(len, full)) - max(map(len, short))
    return short if saving > EXPONENT_PENALTY else full


def _in_full(values: list[Decimal]) -> list[str]:
    """Write values without exponents. If their last decimal is always 0, it is left off."""
    texts = [f"{value:f}" for value in values]
    if all(text.endswith("0") for text in texts if "." in text):
        return [text[:-1].rstrip(".") if "." in text else text for text in texts]
    return texts


def _with_exponent(value: Decimal) -> str:
    """Write a value as briefly as an exponent allows, such as 2.5e6."""
    if value == 0:
        return "0"
    return f"{value.normalize():e}".replace("+", "")
