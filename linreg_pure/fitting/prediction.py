"""Predictions from a fit."""

from __future__ import annotations

import math

from ..arithmetic.integers import quotient
from ..runtime import DOT_CHECKS_LENGTHS, NAN, dot
from .evaluator import CANCELLATION, Evaluator, tame_root
from .precision import minimum
from .sums import total_squares, total_weight

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..runtime import Column
    from . import Fit

# The promise about predictions covers rows this many sds from the means.
FARTHEST = 100
PLAIN_ROWS = {list, tuple}


class Predictor(Evaluator):
    """The fitted line."""

    def __init__(self, fit: Fit) -> None:
        self._fit, self._line = fit, fit.outcome().line
        super().__init__(fit, from_zero=True, from_centre=fit.options.fit_intercept)
        self._has_dependent = bool(fit.outcome().dropped)
        if fit.options.descends:  # it drops none, but they leave the same rows in doubt
            self._has_dependent = bool(fit.design.terms and fit.derived(minimum).dropped)
        # Whether `coef_` and `intercept_` are all that it takes, and nothing needs checking.
        is_simple = fit.design.is_linear and fit.design.ordered and not self._has_dependent
        self._is_plain = is_simple and not (fit.options.exact or any(self.centre or [1]))

    def _rounds_well(self, fit: Fit, centre: list[float], sizes: list[float]) -> bool:
        self._level, *slopes = self._line.about(fit.design.terms, centre).rounded()
        self._slopes = tuple(slopes)
        # A term is rounded once for each of its factors.
        weights = [abs(b) * len(term) for b, term in zip(slopes, fit.design.terms)]
        self._products = [(j, weights[j]) for j, term in enumerate(fit.design.terms) if term[1:]]
        self._most = CANCELLATION * tame_root(total_squares(fit) / total_weight(fit))
        return bool(dot(weights, sizes[1:]) <= self._most)

    def _of_floats(self, terms: list[Column]) -> list[float] | None:
        level, slopes = self._level, self._slopes
        # A power far outgrows its usual size.
        if sum([w * max(map(abs, terms[j])) for j, w in self._products]) > FARTHEST * self._most:
            return None
        if len(terms) == 1:
            slope = slopes[0]
            return [level + t * slope for t in terms[0]]
        return [level + dot(row, slopes) for row in zip(*terms)]

    def _of_integers(self, rows: list[Column], over: int) -> list[float]:
        numerators, denominator = self._line.numerators, self._line.denominator * over
        return [quotient(dot(row, numerators), denominator) for row in rows]

    def of_table(self, X: Any) -> tuple[list[float], Any, list[int]]:
        """Return the predictions, X as it was read, and the rows that the fit cannot speak for."""
        fit, doubtful = self._fit, []
        features = fit.design.features(X, fit.options.exact)
        predictions = self.of_features(features)
        if self._has_dependent:
            from .dependence import undetermined

            doubtful = undetermined(fit, features)
        return predictions, features, doubtful

    def predict(self, X: Any) -> list[float]:
        """Return a prediction for each row, which is nan if it has a gap."""
        plain = self.of_plain_rows(X)
        if plain:
            return plain
        predictions, features, _ = self.of_table(X)
        return predictions if features.kept is None else features.spread(predictions, NAN)

    def of_plain_rows(self, X: Any) -> list[float] | None:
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
