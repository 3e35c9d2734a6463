"""Evaluating a function of new rows: in floats where that is accurate, or else in integers."""

from __future__ import annotations

import math

from ..arithmetic.ratio import Ratio
from ..data.cells import Rationals
from ..design import times
from ..errors import OutOfRangeError
from ..moments.exact import common_unit, integer_columns, to_integers
from ..runtime import FLOAT_BITS, MAX_EXPONENT, mul
from .sums import centre_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.features import Block, Features
    from ..moments import Moments
    from ..runtime import Column
    from . import Fit

# Terms may be this many times the size of their sum: a fifth of a float's digits then cancel.
CANCELLATION = 2 << FLOAT_BITS // 5
# Products of a few numbers between this and its reciprocal stay within a float's range.
HUGE = math.ldexp(1.0, MAX_EXPONENT // 4)


def tame_root(square: Ratio) -> float:
    """Return the square root, or raise OutOfRangeError if it is too large or small to work with."""
    size = square.sqrt()
    if square and not 1 / HUGE < size < HUGE:
        raise OutOfRangeError
    return size


def term_sizes(moments: Moments) -> list[float]:
    """Return the root mean square of the constant and of each term."""
    sums = moments.sums
    return [tame_root(Ratio(max(row[j], 0), sums[0][0])) for j, row in enumerate(sums[:-1])]


class Evaluator:
    """The quickest accurate way to evaluate a function of a row's terms, whose constants are exact.

    That is in floats about zero or about the data's centre, if its parts do not cancel much there,
    and failing that in integers. A subclass gives the function, in both kinds of number.
    """

    def __init__(self, fit: Fit, from_zero: bool, from_centre: bool) -> None:
        self._design = design = fit.design
        self.centre: list[float] | None = None
        try:
            for centred in [False] * from_zero + [True] * from_centre:
                centre = centre_of(fit) if centred else [0.0] * design.width
                sizes = term_sizes(fit.moments.about(design.terms, centre))
                if self._rounds_well(fit, centre, sizes):
                    self.centre = centre
                    break
        except OutOfRangeError:
            pass

    def _rounds_well(self, fit: Fit, centre: list[float], sizes: list[float]) -> bool:
        """Round the constants about `centre`, and say if they will do for terms of these sizes."""
        raise NotImplementedError

    def _of_floats(self, terms: list[Column]) -> list[float] | None:
        """Return the values, given a column for each term after the constant."""
        raise NotImplementedError

    def _of_integers(self, rows: list[Column], over: int) -> list[float]:
        """Return the values, given each row's constant and terms as integers over `over`."""
        raise NotImplementedError

    def of_features(self, X: Features) -> list[float]:
        """Return the value for each row."""
        values = []
        for block in X.blocks():
            values += self._in_floats(block) or self._in_integers(block)
        return values

    def _in_floats(self, block: Block) -> list[float] | None:
        columns = block.columns
        if self.centre is None or not self._design.terms or Rationals in map(type, columns):
            return None
        try:
            t = [[x - c for x in a] if c else a for a, c in zip(columns, self.centre)]
            values = self._of_floats(self._design.expand(t, times))
        except OverflowError:
            return None
        return values if values and math.isfinite(sum(values)) else None

    def _in_integers(self, block: Block) -> list[float]:
        ones = to_integers([1] * len(block.columns[0]), True)
        terms = [ones] + self._design.expand(integer_columns(block), mul)
        shift, divisor = common_unit(terms)
        factors = [divisor // term.divisor << shift - term.shift for term in terms]
        lifted = [[value * factor for value in t.values] for t, factor in zip(terms, factors)]
        return self._of_integers(list(zip(*lifted)), divisor << shift)
