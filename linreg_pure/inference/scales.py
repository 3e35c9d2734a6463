"""Predictions in the units of y, for a formula whose left side is its log or its square root.

If errors on the fitted scale are symmetric, undoing the function at a prediction h gives the median
of y. Its mean is larger. For normal errors of variance v, that is exp(h + v/2), or h² + v. This
needs full Python.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..data.cell_types import TypedRows
from ..errors import InputError, NotEnoughDataError, OptionError, OutOfRangeError
from ..expressions import Expression
from ..expressions.evaluate import Calculator
from ..expressions.tokens import NAME
from ..fitting import Fit
from . import covariance_of

SCALES = ("fitted", "median", "mean")
BASES = {"log": math.e, "log2": 2.0, "log10": 10.0}


class Inverse:
    """The way back from a left side f(slope·y + shift) to y, whose `name` it has.

    f is a log, a square root or nothing. An argument of several columns is itself taken for y.
    """

    def __init__(self, response: Expression | None) -> None:
        self.name = "y"
        self._function = ""
        self._log_of_base = 1.0
        self._slope = 1.0
        self._shift = 0.0
        if response is None:
            return
        inner = response.without_brackets()
        if inner.kind in BASES or inner.kind == "sqrt":
            self._function = "sqrt" if inner.kind == "sqrt" else "log"
            has_base = len(inner.parts) == 2
            base = _constant(inner.parts[1]) if has_base else BASES.get(inner.kind, math.e)
            self._log_of_base = math.log(base)
            inner = inner.parts[0]
        if len(set(inner.columns())) > 1:
            self.name = inner.text
        else:
            self.name = inner.columns()[0]
            self._slope, self._shift = _as_line(inner)

    def is_curved(self) -> bool:
        """Say whether the left side has a log or a root."""
        return self._function != ""

    def undo(self, values: Sequence[float], variances: Sequence[float] = ()) -> list[float]:
        """Return the median of y at each value or, given the variance about each, its mean."""
        results = list(values)
        pairs = zip(values, variances or [0.0] * len(values))
        if self._function == "sqrt":  # a root below zero stands for the least that y can be
            results = [v + (0.0 if h < 0 else h * h) for h, v in pairs]
        elif self._function == "log":
            k = self._log_of_base
            try:
                results = [math.exp(k * h + k * k * v / 2) for h, v in pairs]
            except OverflowError:
                raise OutOfRangeError(f"a prediction of {self.name} is too large for a float")
        return [(value - self._shift) / self._slope for value in results]


class _CannotUndo(Exception):
    """The left side is not of a form that `Inverse` knows."""


def _constant(node: Expression) -> float:
    if node.columns():
        raise _CannotUndo
    return float(Calculator(TypedRows({}, [0]), {}).numbers(node).cells[0])


def _as_line(node: Expression) -> tuple[float, float]:
    """Return the slope and the shift of an expression that is a straight line in its column."""
    node = node.without_brackets()
    if node.kind == NAME:
        return 1.0, 0.0
    if not node.columns():
        return 0.0, _constant(node)
    if node.kind == "negative":
        slope, shift = _as_line(node.parts[0])
        return -slope, -shift
    if node.kind in ("+", "-", "*", "/"):
        (a, b), (c, d) = map(_as_line, node.parts)  # a·y + b, and c·y + d
        if node.kind in ("+", "-"):
            return (a + c, b + d) if node.kind == "+" else (a - c, b - d)
        if node.kind == "*" and not (a and c):
            return a * d + b * c, b * d
        if node.kind == "/" and not c:
            return a / d, b / d
    raise _CannotUndo


def inverse_of(fit: Fit) -> Inverse | None:
    """Return the way back from the fit's left side, or None if there is none."""
    try:
        return Inverse(fit.design.response)
    except _CannotUndo:
        return None


class Scale:
    """Turns a fit's predictions into the "median" or the "mean" of y."""

    def __init__(self, fit: Fit, scale: str) -> None:
        if scale not in SCALES[1:]:
            raise OptionError(f"scale is {scale!r}; it must be 'fitted', 'median' or 'mean'")
        inverse = inverse_of(fit)
        if inverse is None:
            raise OptionError(
                "a scale undoes a left side that is log, log2, log10 or sqrt of a column, and this"
                " one is not"
            )
        self._inverse = inverse
        self.name = inverse.name
        self._variance = 0.0
        self.needs_weights = False
        if scale == "mean" and inverse.is_curved():
            self._variance = covariance_of(fit).sd ** 2
            if math.isnan(self._variance):
                raise NotEnoughDataError("the mean needs the errors' spread, and no row shows it")
            self.needs_weights = fit.moments.is_weighted()

    def predictions(self, values: Sequence[float], weights: Sequence[float]) -> list[float]:
        """Return the predictions on this scale. A row of weight w has the variance σ²/w."""
        if not self.needs_weights:
            return self._inverse.undo(values, [self._variance] * len(values))
        if len(weights) != len(values):
            raise InputError(
                "this model was fitted with weights, so a row's mean depends on its own weight. Fit"
                " with weights that are named, or ask for the median"
            )
        return self._inverse.undo(values, [self._variance / weight for weight in weights])

    def intervals(
        self, ends: Sequence[tuple[float, float]], weights: Sequence[float], is_for_new_y: bool
    ) -> list[tuple[float, float]]:
        """Return the intervals on this scale. One for a new y is the same on both."""
        sides = [[low for low, _ in ends], [high for _, high in ends]]
        if is_for_new_y:
            lows, highs = map(self._inverse.undo, sides)
        else:
            lows, highs = (self.predictions(side, weights) for side in sides)
        return [(high, low) if high < low else (low, high) for low, high in zip(lows, highs)]
