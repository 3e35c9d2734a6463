"""Evaluating a function of each row: in floats where that is accurate, or else in integers."""

from __future__ import annotations

import math

from ..arithmetic import IntegerColumn, Ratio, common_unit
from ..errors import OutOfRangeError
from ..moments.terms import term_values, times
from ..runtime import FLOAT_BITS, MAX_EXPONENT, mul

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..data.blocks import Block
    from ..moments import Moments
    from . import Fit

# The parts of a sum Σ cⱼzⱼ are the |cⱼzⱼ|. If they far exceed the sum, its leading digits cancel.
# They may be this many times its size, which costs a fifth of a float's digits.
CANCELLATION = 2 << (FLOAT_BITS // 5)
# Products of a few numbers between this and its reciprocal stay within a float's range.
HUGE = math.ldexp(1.0, MAX_EXPONENT // 4)


def moderate_root(square: Ratio) -> float:
    """Return the square root, or raise OutOfRangeError if it is too large or small to work with."""
    size = square.sqrt()
    if square and not 1 / HUGE < size < HUGE:
        raise OutOfRangeError
    return size


def term_sizes(moments: Moments) -> list[float]:
    """Return the root mean square of the constant and of each term."""
    return [moderate_root(moments.mean_square(j)) for j in range(len(moments.sums) - 1)]


class RowFunction:
    """One or more functions of a row's terms, whose coefficients are known exactly.

    Floats are quickest, but lose digits if large parts cancel. So they are tried with the features
    measured from zero, and then from the data's centre. If neither will do, integers are used. A
    subclass gives the functions in both kinds of number, with a list of values for each function.
    """

    def __init__(self, fit: Fit, try_zero: bool, try_centre: bool) -> None:
        self._terms = fit.design.terms
        self.origin: list[float] | None = None  # what floats are measured from, if they will do
        try:
            if try_zero:
                self._try_origin(fit, [0.0] * fit.design.width)
            if try_centre and self.origin is None:
                self._try_origin(fit, fit.centre())
        except OutOfRangeError:
            pass

    def _try_origin(self, fit: Fit, origin: list[float]) -> None:
        sizes = term_sizes(fit.moments.about(self._terms, origin))
        if self._prepare_floats(origin, sizes):
            self.origin = origin

    def _prepare_floats(self, origin: list[float], sizes: list[float]) -> bool:
        """Round the coefficients about an origin, and say if floats suit terms of these sizes."""
        raise NotImplementedError

    def _in_floats(self, terms: list[Sequence[float]], block: Block) -> list[list[float]] | None:
        """Return the values, given a column for each term; or None if floats will not do here."""
        raise NotImplementedError

    def _in_integers(
        self, rows: list[tuple[int, ...]], denominator: int, block: Block
    ) -> list[list[float]]:
        """Return the values, given each row's constant and terms as integers over a denominator."""
        raise NotImplementedError

    def values(self, block: Block) -> list[list[float]]:
        """Return each function's value for each row."""
        values = self._try_floats(block)
        if values is not None:
            return values
        features = [column.as_integers() for column in block.features]
        ones = IntegerColumn([1] * block.count, 0, 1)
        terms = [ones] + term_values(self._terms, features, mul)
        shift, divisor = common_unit(terms)
        denominator = divisor << shift
        columns = []
        for term in terms:
            factor = denominator // term.denominator()
            columns.append([value * factor for value in term.values])
        return self._in_integers(list(zip(*columns)), denominator, block)

    def _try_floats(self, block: Block) -> list[list[float]] | None:
        if self.origin is None or not self._terms:
            return None
        features = []
        try:
            for column, start in zip(block.features, self.origin):
                if column.has_ratios:
                    return None
                features.append([x - start for x in column.cells] if start else column.cells)
            values = self._in_floats(term_values(self._terms, features, times), block)
        except OverflowError:
            return None
        if values is None or not math.isfinite(sum(map(sum, values))):
            return None
        return values
