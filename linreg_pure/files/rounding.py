"""Judging whether a number in a file is a sum or a mean of others, but for rounding.

A spreadsheet adds up the full numbers and saves rounded ones, so a true total may be a little off.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from ..data.cells import is_finite

# Even an exact total may be off by one part in this many, which is what adding floats loses.
FLOAT_PARTS = 10**12
# A labelled total may always be off by one part in this many. An unlabelled whole number, which
# shows no sign of having been rounded, is never off by more.
CLOSE_PARTS = 200
# No total is off by more than one part in this many, however few digits it shows.
ROUGH_PARTS = 50


class ColumnSum(NamedTuple):
    """The sum of some numbers in a column, how many they are, and how many of them are not zero."""

    total: float = 0
    terms: int = 0
    nonzero: int = 0

    def plus(self, numbers: Sequence[float]) -> ColumnSum:
        """Return the sum with these numbers too."""
        try:
            total = self.total + sum(numbers)
        except OverflowError:  # a float beside an int that is beyond any float
            total = math.inf
        zeros = 0 if all(numbers) else numbers.count(0)
        return ColumnSum(total, self.terms + len(numbers), self.nonzero + len(numbers) - zeros)

    def joined(self, other: ColumnSum) -> ColumnSum:
        """Return the sum with those of another too."""
        total = self.plus([other.total]).total
        return ColumnSum(total, self.terms + other.terms, self.nonzero + other.nonzero)

    def less(self, part: ColumnSum) -> ColumnSum:
        """Return the sum without some of its numbers."""
        terms = self.terms - part.terms
        return ColumnSum(self.total - part.total, terms, self.nonzero - part.nonzero)

    def is_exactly(self, shown: float) -> bool:
        """Say whether a number is this sum, to its very last digit."""
        if not is_finite(self.total):
            return False
        return abs(Fraction(shown) - Fraction(self.total)) <= abs(Fraction(shown)) / FLOAT_PARTS

    def is_about(self, shown: float, has_label: bool) -> bool:
        """Say whether a number is this sum. n roundings add up to well within √n last digits."""
        return _is_near(shown, self.total, math.sqrt(self.terms), has_label)

    def has_mean(self, shown: float) -> bool:
        """Say whether a number is the mean. It may be off by just over half a last digit."""
        if self.terms == 0 or not is_finite(self.total):
            return False
        return _is_near(shown, Fraction(self.total) / self.terms, 0.55, has_label=True)


def _is_near(shown: float, expected: float | Fraction, digits: float, has_label: bool) -> bool:
    """Say whether a number is off by no more than so many units of the last digit that it shows.

    Whatever those are, a very small relative error always passes, and a large one never does.
    """
    is_far_short = 0 < 2 * shown < expected  # as most rows are, which spares the slow arithmetic
    if is_far_short or not is_finite(expected):
        return False
    size = abs(Fraction(shown))
    error = abs(Fraction(shown) - Fraction(expected))
    decimals = _decimal_places(shown)
    if error <= size / (CLOSE_PARTS if has_label else FLOAT_PARTS):
        return True
    if error > size / (ROUGH_PARTS if has_label or decimals > 0 else CLOSE_PARTS):
        return False
    return error <= digits * 10.0**-decimals


def _decimal_places(number: float) -> int:
    """Return how many digits follow the number's point, not counting zeros at the end."""
    exponent = Decimal(str(number)).normalize().as_tuple().exponent  # so that 1.5e-07 has 8
    return max(-int(exponent), 0)
