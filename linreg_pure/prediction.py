"""Evaluating a fit on new rows: in floats where that is accurate, and otherwise in integers."""

import math

from .errors import OutOfRangeError
from .integers import quotient, root_of_quotient
from .moments.exact import integer_terms
from .runtime import DOT_CHECKS_LENGTHS, FLOAT_BITS, MAX_EXPONENT, Unordered, dot, mul

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .fit import Fit
    from .inputs import Block, Features
    from .moments import Moments
    from .runtime import Column

# Terms may be this many times the size of their sum: a quarter of a float's digits then cancel.
CANCELLATION = 1 << FLOAT_BITS // 4
# Products of a few numbers between this and its reciprocal stay within a float's range.
HUGE = math.ldexp(1.0, MAX_EXPONENT // 4)
PLAIN_ROWS = {list, tuple}


def term_sizes(moments: "Moments", centre: "list[float]") -> "list[float]":
    """Return the root mean square of each term about `centre`, or raise OutOfRangeError."""
    sums = moments.about(centre).sums
    return [tame_root(max(sums[j][j], 0), sums[0][0]) for j in range(len(sums) - 1)]


def tame_root(n: int, d: int) -> float:
    """Return √(n / d), or raise OutOfRangeError if it is too large or small to work with."""
    size = root_of_quotient(n, d)
    if n and not 1 / HUGE < size < HUGE:
        raise OutOfRangeError
    return size


def float_terms(columns: "list[Column]", centre: "list[float]", degree: int) -> "list[Column]":
    """Return the powers 1 to `degree` of each column, taken about its centre."""
    terms = []
    for column, c in zip(columns, centre):
        t = [x - c for x in column] if c else column
        terms.append(t)
        for _ in range(degree - 1):
            terms.append(list(map(mul, terms[-1], t)))
    return terms


def integer_rows(block: "Block", degree: int) -> "tuple[list[Column], int]":
    """Return each row's terms, the constant included, as integers over 2 to one shift."""
    terms = integer_terms(block.columns, block.whole, degree)
    shift = max([term.shift for term in terms])
    lifted = [[value << (shift - term.shift) for value in term.values] for term in terms]
    return list(zip([1 << shift] * len(lifted[0]), *lifted)), shift


class Predictor:
    """The quickest accurate way to evaluate one fit.

    That is its plain coefficients if their terms do not cancel much; failing that, its
    coefficients about the data's centre; and failing that, the exact line.
    """

    def __init__(self, fit: "Fit") -> None:
        self._line, self._degree = fit.line, fit.options.degree
        self._centre: list[float] | None = None
        self.is_plain = False  # whether `coef_` and `intercept_` are all that it takes
        self._needs_names = isinstance(fit.names, Unordered)
        moments = fit.moments
        try:
            squares, over = moments.total_squares(fit.options.fit_intercept)
            sd_y = tame_root(max(squares, 0) << moments.exponent, over * moments.sums[0][0])
            for centre in ([0.0] * len(moments.whole), moments.centre()):
                level, *slopes = fit.line.about(centre, self._degree).rounded()
                sizes = term_sizes(moments, centre)[1:]
                if dot([abs(b) for b in slopes], sizes) <= CANCELLATION * sd_y:
                    self._centre, self._level, self._slopes = centre, level, tuple(slopes)
                    self.is_plain = self._degree == 1 and not any(centre)
                    break
        except OutOfRangeError:
            pass

    def of_plain_rows(self, X: "Any") -> "list[float] | None":
        """Return predictions for a list of rows of Python numbers, or None for any other input.

        Nothing is checked beforehand. A bad cell either raises here or shows in the sum.
        """
        if not (self.is_plain and type(X) is list and set(map(type, X)) <= PLAIN_ROWS):
            return None
        if self._needs_names:
            return None
        level, slopes = self._level, self._slopes
        try:
            if not DOT_CHECKS_LENGTHS and set(map(len, X)) != {len(slopes)}:
                return None
            predictions = [level + dot(row, slopes) for row in X]
            total = sum(predictions)
        except (TypeError, ValueError, ArithmeticError):
            return None
        return predictions if type(total) is float and math.isfinite(total) else None

    def of_features(self, X: "Features") -> "list[float]":
        """Return a prediction for each row."""
        predictions = []
        for block in X.blocks():
            predictions += self._in_floats(block.columns) or self._in_integers(block)
        return predictions

    def _in_floats(self, columns: "list[Column]") -> "list[float] | None":
        if self._centre is None:
            return None
        level, slopes = self._level, self._slopes
        try:
            terms = float_terms(columns, self._centre, self._degree)
            if len(terms) == 1:
                slope = slopes[0]
                predictions = [level + t * slope for t in terms[0]]
            else:
                predictions = [level + dot(row, slopes) for row in zip(*terms)]
        except OverflowError:
            return None
        return predictions if math.isfinite(sum(predictions)) else None

    def _in_integers(self, block: "Block") -> "list[float]":
        rows, shift = integer_rows(block, self._degree)
        numerators, denominator = self._line.numerators, self._line.denominator << shift
        return [quotient(dot(row, numerators), denominator) for row in rows]
