"""Evaluating a fit on new rows: in floats where that is accurate, and otherwise in integers."""

import math

from ..arithmetic.integers import quotient
from ..arithmetic.ratio import Ratio
from ..data.cells import Rationals
from ..design import times
from ..errors import OutOfRangeError
from ..moments.exact import common_unit, integer_terms, to_integers
from ..runtime import DOT_CHECKS_LENGTHS, FLOAT_BITS, MAX_EXPONENT, NAN, dot
from .sums import centre_of, total_squares, total_weight

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..data.features import Block, Features
    from ..moments import Moments
    from ..runtime import Column
    from . import Fit

# Terms may be this many times the size of their sum: a fifth of a float's digits then cancel.
CANCELLATION = 2 << FLOAT_BITS // 5
# The promise about predictions covers rows this many sds from the means.
FARTHEST = 100
# Products of a few numbers between this and its reciprocal stay within a float's range.
HUGE = math.ldexp(1.0, MAX_EXPONENT // 4)
PLAIN_ROWS = {list, tuple}


def tame_root(square: Ratio) -> float:
    """Return the square root, or raise OutOfRangeError if it is too large or small to work with."""
    size = square.sqrt()
    if square and not 1 / HUGE < size < HUGE:
        raise OutOfRangeError
    return size


def term_sizes(moments: "Moments") -> "list[float]":
    """Return the root mean square of the constant and of each term."""
    sums = moments.sums
    return [tame_root(Ratio(max(row[j], 0), sums[0][0])) for j, row in enumerate(sums[:-1])]


class Evaluator:
    """The quickest accurate way to evaluate a function of a row's terms, whose constants are exact.

    That is in floats about zero or about the data's centre, if its parts do not cancel much there,
    and failing that in integers. A subclass gives the function, in both kinds of number.
    """

    def __init__(self, fit: "Fit", from_zero: bool, from_centre: bool) -> None:
        self._design = design = fit.design
        self.centre: list[float] | None = None
        try:
            for centred in [False] * from_zero + [True] * from_centre:
                centre = centre_of(fit) if centred else [0.0] * design.width
                if self._rounds_well(
                    fit, centre, term_sizes(fit.moments.about(design.terms, centre))
                ):
                    self.centre = centre
                    break
        except OutOfRangeError:
            pass

    def _rounds_well(self, fit: "Fit", centre: "list[float]", sizes: "list[float]") -> bool:
        """Round the constants about `centre`, and say if they will do for terms of these sizes."""
        raise NotImplementedError

    def _of_floats(self, terms: "list[Column]") -> "list[float] | None":
        """Return the values, given a column for each term after the constant."""
        raise NotImplementedError

    def _of_integers(self, rows: "list[Column]", over: int) -> "list[float]":
        """Return the values, given each row's constant and terms as integers over `over`."""
        raise NotImplementedError

    def of_features(self, X: "Features") -> "list[float]":
        """Return the value for each row."""
        values = []
        for block in X.blocks():
            values += self._in_floats(block) or self._in_integers(block)
        return values

    def _in_floats(self, block: "Block") -> "list[float] | None":
        columns = block.columns
        if self.centre is None or not self._design.terms or Rationals in map(type, columns):
            return None
        try:
            t = [
                [x - c for x in column] if c else column for column, c in zip(columns, self.centre)
            ]
            values = self._of_floats(self._design.expand(t, times))
        except OverflowError:
            return None
        return values if values and math.isfinite(sum(values)) else None

    def _in_integers(self, block: "Block") -> "list[float]":
        terms = [to_integers([1] * len(block.columns[0]), True)] + integer_terms(
            block, self._design
        )
        shift, divisor = common_unit(terms)
        factors = [divisor // term.divisor << shift - term.shift for term in terms]
        lifted = [[value * factor for value in t.values] for t, factor in zip(terms, factors)]
        return self._of_integers(list(zip(*lifted)), divisor << shift)


class Predictor(Evaluator):
    """The fitted line."""

    def __init__(self, fit: "Fit") -> None:
        self._fit, self._line = fit, fit.outcome().line
        super().__init__(fit, from_zero=True, from_centre=fit.options.fit_intercept)
        # Whether `coef_` and `intercept_` are all that it takes, and nothing needs checking.
        is_simple = fit.design.is_linear and fit.design.ordered and not fit.outcome().dropped
        self._is_plain = is_simple and not (fit.options.exact or any(self.centre or [1]))

    def _rounds_well(self, fit: "Fit", centre: "list[float]", sizes: "list[float]") -> bool:
        self._level, *slopes = self._line.about(fit.design.terms, centre).rounded()
        self._slopes = tuple(slopes)
        # A term is rounded once for each of its factors.
        weights = [abs(b) * len(term) for b, term in zip(slopes, fit.design.terms)]
        self._products = [(j, weights[j]) for j, term in enumerate(fit.design.terms) if term[1:]]
        self._most = CANCELLATION * tame_root(total_squares(fit) / total_weight(fit))
        return bool(dot(weights, sizes[1:]) <= self._most)

    def _of_floats(self, terms: "list[Column]") -> "list[float] | None":
        level, slopes = self._level, self._slopes
        # A power far outgrows its usual size.
        if sum([w * max(map(abs, terms[j])) for j, w in self._products]) > FARTHEST * self._most:
            return None
        if len(terms) == 1:
            slope = slopes[0]
            return [level + t * slope for t in terms[0]]
        return [level + dot(row, slopes) for row in zip(*terms)]

    def _of_integers(self, rows: "list[Column]", over: int) -> "list[float]":
        numerators, denominator = self._line.numerators, self._line.denominator * over
        return [quotient(dot(row, numerators), denominator) for row in rows]

    def of_table(self, X: "Any") -> "tuple[list[float], Any, list[int]]":
        """Return the predictions, X as it was read, and the rows that the fit cannot speak for."""
        fit, doubtful = self._fit, []
        features = fit.design.features(X, fit.options.exact)
        predictions = self.of_features(features)
        if fit.outcome().dropped:
            from .dependence import undetermined

            doubtful = undetermined(fit, features)
        return predictions, features, doubtful

    def predict(self, X: "Any") -> "list[float]":
        """Return a prediction for each row, which is nan if it has a gap."""
        plain = self.of_plain_rows(X)
        if plain:
            return plain
        predictions, features, _ = self.of_table(X)
        return predictions if features.kept is None else features.spread(predictions, NAN)

    def of_plain_rows(self, X: "Any") -> "list[float] | None":
        """Return predictions for a list of rows of Python numbers, or None for any other input.

        Nothing is checked beforehand. A bad cell either raises here or shows in the sum.
        """
        if not (self._is_plain and type(X) is list and set(map(type, X)) <= PLAIN_ROWS):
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
