"""Intervals about a prediction.

For a row of terms z, the fitted mean has variance σ²·h, where h = zᵀ(XᵀX)⁻¹z is the leverage.
A new y of weight w adds its own σ²/w.
"""

import math

from ..errors import InputError, NotEnoughDataError, OptionError, OutOfRangeError
from ..inputs import one_column, read_weights
from ..integers import quotient
from ..powers import Shift, on_both_sides
from ..prediction import CANCELLATION, float_terms, integer_rows, tame_root, term_sizes
from ..runtime import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..inputs import Block, Features
    from ..runtime import Column
    from .uncertainty import Uncertainty


def intervals(
    u: "Uncertainty", X: "Features", centres: "list[float]", level: float, kind: str, weights: "Any"
) -> "list[tuple[float, float]]":
    """Return each prediction ± t·σ·√(h + 1/w), with no 1/w for a confidence interval."""
    if kind not in ("prediction", "confidence"):
        raise OptionError(f"kind is {kind!r}; it must be 'prediction' or 'confidence'")
    reach = u.critical(level) * u.sd
    if u.obstacle:
        error = NotEnoughDataError if u.df_resid <= 0 else OptionError
        raise error("this fit has no intervals: " + u.obstacle)

    own = [float(kind == "prediction")] * X.rows
    if weights is not None and X.rows:
        weights = read_weights(one_column(weights, "sample_weight", X.rows))
        if kind == "prediction":
            if not all(weights):
                row = list(weights).index(0)
                raise InputError(f"sample_weight, row {row} is 0, so its interval has no bounds")
            own = [1 / w for w in weights]

    if u.leverage is None:
        u.leverage = Leverage(u)
    h = []
    for block in X.blocks():
        h += u.leverage.of(block)
    halves = [reach * math.sqrt(a + b) for a, b in zip(h, own)]
    if halves and not math.isfinite(max(halves) + max(map(abs, centres))):
        raise OutOfRangeError("an interval is too large for a float; rescale the data")
    return [(centre - half, centre + half) for centre, half in zip(centres, halves)]


class Leverage:
    """Evaluates h as `Predictor` does a line: in floats about the centre, or else in integers."""

    def __init__(self, u: "Uncertainty") -> None:
        moments = u.fit.moments
        self._exact, self._over, self._degree = u.inverse, u.over, moments.degree
        self._floats = None
        try:
            # Leverage is least at the means, or without an intercept at zero, where it vanishes.
            centred = u.fit.options.fit_intercept
            self._centre = moments.centre() if centred else [0.0] * len(moments.whole)
            shift = Shift(self._centre, self._degree)
            rows, over = on_both_sides(shift.coefficients, u.inverse), u.over << 2 * shift.gain
            roots = [tame_root(max(row[j], 0), over) for j, row in enumerate(rows)]
            terms = dot(roots, term_sizes(moments, self._centre))
            typical = len(rows) * tame_root(1 << moments.exponent, moments.sums[0][0])
            if terms * terms <= CANCELLATION * typical * typical:
                self._floats = [tuple([quotient(value, over) for value in row]) for row in rows]
        except OutOfRangeError:
            pass

    def of(self, block: "Block") -> "list[float]":
        """Return the leverage of each row."""
        if self._floats:
            try:
                terms = float_terms(block.columns, self._centre, self._degree)
                h = _quadratic(self._floats, list(zip([1.0] * len(terms[0]), *terms)))
                if math.isfinite(sum(h)) and min(h) >= 0:
                    return h
            except OverflowError:
                pass
        rows, shift = integer_rows(block, self._degree)
        return [quotient(max(h, 0), self._over << 2 * shift) for h in _quadratic(self._exact, rows)]


def _quadratic(matrix: "list[Any]", rows: "list[Column]") -> "list[Any]":
    """Return zᵀ·matrix·z for each row z."""
    products = zip(*[[dot(line, z) for z in rows] for line in matrix])
    return list(map(dot, rows, products))
