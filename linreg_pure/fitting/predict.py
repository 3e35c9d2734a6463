"""Predictions, and other functions of a row: in floats if that is accurate, or in integers."""

from __future__ import annotations

import math

from ..arithmetic import IntegerColumn, common_unit, moderate_root, quotient
from ..errors import InputError, OutOfRangeError
from ..matrix import dot
from ..moments import Y, term_values, times
from ..runtime import DOT_CHECKS_LENGTHS, FLOAT_BITS, mul

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..data.cells import Block
    from ..observations import Observations
    from ..runtime import T
    from . import Fit
    from .dependence import Dependences


# The parts of a sum Σ cⱼzⱼ are the |cⱼzⱼ|. If they far exceed the sum, its leading digits cancel.
# They may be this many times its size, which costs a fifth of a float's digits.
CANCELLATION = 2 << (FLOAT_BITS // 5)

# The promise about predictions covers rows this many sds from the means.
FARTHEST = 100
PLAIN_ROWS = {list, tuple}
PLAIN_NUMBERS = {float, int}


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
            for origin in _origins(fit, try_zero, try_centre):
                sizes = fit.moments.about(self._terms, origin).term_sizes()
                if self._prepare_floats(origin, sizes):
                    self.origin = origin
                    break
        except OutOfRangeError:
            pass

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


def _origins(fit: Fit, try_zero: bool, try_centre: bool) -> Iterator[list[float]]:
    if try_zero:
        yield [0.0] * fit.design.width
    if try_centre:
        yield fit.centre()


class Predictions:
    """The predictions for the rows that have no gap, with what else is known of those rows.

    `actual` and `weights` are empty unless the rows had them. The `doubtful` rows break a
    dependence on which the fit rests.
    """

    def __init__(self) -> None:
        self.labels: list[int] = []
        self.values: list[float] = []
        self.actual: list[float] = []
        self.weights: list[float] = []
        self.doubtful: list[int] = []  # their labels
        self.gaps: list[int] = []  # likewise, with any that were passed over for an unknown level

    def for_every_row(self, values: list[T], filler: T) -> list[T]:
        """Return a value for each row of a table in memory, with the filler where it has a gap."""
        if not self.gaps:
            return values
        result = [filler] * (len(self.labels) + len(self.gaps))
        for row, value in zip(self.labels, values):
            result[row] = value
        return result

    def require_rows(self, purpose: str) -> None:
        """Refuse to go on if every row has been left out."""
        if not self.labels:
            raise InputError(f"there are no complete rows of nonzero weight to {purpose}")


class Predictor(RowFunction):
    """The fitted line, ŷ = θ₀ + θ₁z₁ + … + θₚzₚ."""

    def __init__(self, fit: Fit) -> None:
        self._design = fit.design
        self._line = fit.outcome().line
        self._y_variance = fit.equations.spread(Y) / fit.moments.weight
        super().__init__(fit, try_zero=True, try_centre=fit.design.has_intercept)

        dependent = fit.outcome().dropped
        if fit.options.descends and fit.design.terms:
            # Descent drops no term, but dependent ones leave the same rows in doubt.
            dependent = fit.least_squares().dropped
        self.dependences: Dependences | None = None
        if dependent:
            from .dependence import Dependences

            self.dependences = Dependences(fit)

        # Whether `coef_` and `intercept_` are all that it takes, and nothing needs checking.
        is_from_zero = self.origin is not None and not any(self.origin)
        is_simple = fit.design.is_linear and fit.design.is_ordered and not dependent
        self._takes_plain_rows = is_from_zero and is_simple and not fit.options.exact

    def _prepare_floats(self, origin: list[float], sizes: list[float]) -> bool:
        rounded = self._line.about(self._terms, origin).rounded()
        self._intercept = rounded[0]
        self._slopes = tuple(rounded[1:])
        # A term is rounded once for each of its factors, and its slope magnifies that.
        self._magnifiers = [
            abs(slope) * len(term) for slope, term in zip(self._slopes, self._terms)
        ]
        self._largest_parts = CANCELLATION * moderate_root(self._y_variance)
        return dot(self._magnifiers, sizes[1:]) <= self._largest_parts

    def _in_floats(self, terms: list[Sequence[float]], block: Block) -> list[list[float]] | None:
        # In a far row, a power or a product outgrows its usual size by much more than x does.
        largest_products = 0.0
        for term, column, magnifier in zip(self._terms, terms, self._magnifiers):
            if len(term) > 1:
                largest_products += magnifier * max(map(abs, column))
        if largest_products > FARTHEST * self._largest_parts:
            return None
        intercept = self._intercept
        slopes = self._slopes
        if len(terms) == 1:
            slope = slopes[0]
            return [[intercept + x * slope for x in terms[0]]]
        return [[intercept + dot(row, slopes) for row in zip(*terms)]]

    def _in_integers(
        self, rows: list[tuple[int, ...]], denominator: int, block: Block
    ) -> list[list[float]]:
        numerators = self._line.numerators
        denominator *= self._line.denominator
        return [[quotient(dot(row, numerators), denominator) for row in rows]]

    def predict(self, observations: Observations) -> Predictions:
        """Return the predictions for these rows."""
        predictions = Predictions()
        for block in self._design.encode(observations):
            self.add_block(block, predictions)
        predictions.gaps = observations.gaps + observations.unknown
        return predictions

    def add_block(self, block: Block, predictions: Predictions) -> None:
        """Predict one block of encoded rows, and add it to the predictions."""
        [values] = self.values(block)
        predictions.labels += block.labels
        predictions.values += block.plus_offsets(values)
        predictions.actual += block.plus_offsets(block.y.cells)
        if block.weights is not None:
            predictions.weights += block.weights.cells
        doubtful = [] if self.dependences is None else self.dependences.broken_by(block)
        if block.absorbed is not None:
            unlinked = [block.labels[i] for i in block.absorbed.unlinked()]
            doubtful = sorted(set(doubtful + unlinked))
        predictions.doubtful += doubtful

    def predict_plain_rows(self, X: object) -> list[float] | None:
        """Return the values of `predict` for a list of numbers or of rows, and otherwise None.

        This is several times as quick, since nothing is checked beforehand. A bad cell either
        raises here or shows in the sum, and `predict` can then name it.
        """
        if not (self._takes_plain_rows and type(X) is list):
            return None
        intercept = self._intercept
        slopes = self._slopes
        types = set(map(type, X))
        try:
            if types <= PLAIN_ROWS and (DOT_CHECKS_LENGTHS or set(map(len, X)) == {len(slopes)}):
                values = [intercept + dot(row, slopes) for row in X]
            elif types <= PLAIN_NUMBERS and len(slopes) == 1:
                values = [intercept + x * slopes[0] for x in X]
            else:
                return None
            total = sum(values)
        except (TypeError, ValueError, ArithmeticError):
            return None
        return values if type(total) is float and math.isfinite(total) else None
