"""Intervals about a prediction.

For a row of terms z, the fitted mean has variance σ²·h, where h = zᵀ(XᵀX)⁻¹z is the leverage.
A new y of weight w adds its own σ²/w.
"""

import math

from ..arithmetic.integers import quotient
from ..arithmetic.ratio import Ratio
from ..data.cells import require_paired
from ..data.samples import one_column, read_weights
from ..design.recentring import Shift, on_both_sides
from ..errors import InputError, OptionError, OutOfRangeError
from ..fitting.precision import minimum
from ..fitting.prediction import CANCELLATION, Evaluator, Predictor, tame_root
from ..fitting.sums import is_weighted, total_weight
from ..matrix.core import multiply_vector
from ..runtime import INFINITY, NAN, dot
from .covariance import Covariance
from .requirements import usable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..fitting import Fit
    from ..runtime import Column


def intervals(
    fit: "Fit", table: "Any", level: float, kind: str, weights: "Any"
) -> "list[tuple[float, float]]":
    """Return each prediction ± t·σ·√(h + 1/w), with no 1/w for a confidence interval."""
    require_paired([("X", table), ("sample_weight", weights)])
    c, (centres, X, doubtful) = fit.derived(Covariance), fit.derived(Predictor).of_table(table)
    if kind not in ("prediction", "confidence"):
        raise OptionError(f"kind is {kind!r}; it must be 'prediction' or 'confidence'")
    reach = c.critical(level) * usable(fit, "intervals").sd
    own = _own_variances(fit, table, X, weights) if kind == "prediction" else [0.0] * X.rows
    h = fit.derived(Leverage).of_features(X)
    halves = [reach * math.sqrt(a + b) for a, b in zip(h, own)]
    if halves and not math.isfinite(max(halves) + max(map(abs, centres))):
        raise OutOfRangeError("an interval is too large for a float; rescale the data")
    for row in doubtful:
        halves[row] = INFINITY
    ends = [(centre - half, centre + half) for centre, half in zip(centres, halves)]
    return ends if X.kept is None else X.spread(ends, (NAN, NAN))


def _own_variances(fit: "Fit", table: "Any", X: "Any", weights: "Any") -> "list[float]":
    """Return 1/w for each new row."""
    if not X.rows or weights is None and not is_weighted(fit):
        return [1.0] * X.rows
    source = fit.design.weights if weights is None else weights
    advice = "Give that as sample_weight, or ask for kind='confidence'"
    need = "this model was fitted with weights, so the spread of a new y depends on its own weight"
    if source is None:
        raise InputError(f"{need}. {advice}")
    if isinstance(source, str):
        from ..design.tables import weights_in

        try:
            weights = weights_in(table, source, only=X.kept)
        except InputError as error:
            raise InputError(f"{need}, {source}. {advice}: {error}") if weights is None else error
    else:
        weights = read_weights(
            one_column(source, "sample_weight", X.all_rows if X.kept else X.rows)
        )
        weights = [weights[i] for i in X.kept] if X.kept else weights
    if not all(weights):
        row = list(weights).index(0)
        raise InputError(
            f"sample_weight, row {X.kept[row] if X.kept else row} is 0, so its interval has no"
            + " bounds"
        )
    return [1 / w for w in weights]


class Leverage(Evaluator):
    """The leverage h of any row."""

    def __init__(self, fit: "Fit") -> None:
        centred = fit.options.fit_intercept
        if fit.robust:  # its covariance, in the same units of σ²
            c = fit.derived(Covariance)
            self._exact, self._factor = (
                fit.robust.matrix,
                fit.robust.factor * c.df_resid / c.residual_squares,
            )
        else:
            self._exact, self._factor = fit.derived(minimum).inverse()
        # Leverage is least at the means, or without an intercept at zero, where it vanishes.
        super().__init__(fit, from_zero=not centred, from_centre=centred)

    def _rounds_well(self, fit: "Fit", centre: "list[float]", sizes: "list[float]") -> bool:
        shift = Shift(fit.design.terms, centre)
        rows = on_both_sides(shift.coefficients, self._exact)
        unit = self._factor / (1 << 2 * shift.gain)
        parts = dot([tame_root(unit * max(row[j], 0)) for j, row in enumerate(rows)], sizes)
        self._floats = [[quotient(value * unit.n, unit.d) for value in row] for row in rows]
        typical = len(rows) * tame_root(Ratio(1) / total_weight(fit))
        return bool(parts * parts <= CANCELLATION * typical * typical)

    def _of_floats(self, terms: "list[Column]") -> "list[float] | None":
        h = _quadratic_forms(self._floats, list(zip([1.0] * len(terms[0]), *terms)))
        return h if min(h) >= 0 else None

    def _of_integers(self, rows: "list[Column]", over: int) -> "list[float]":
        unit = self._factor / (over * over)
        return [float(unit * max(h, 0)) for h in _quadratic_forms(self._exact, rows)]


def _quadratic_forms(matrix: "list[Any]", rows: "list[Column]") -> "list[Any]":
    """Return zᵀ·matrix·z for each row z. Long lists go faster than a short one for each z."""
    return list(map(dot, rows, zip(*[multiply_vector(rows, line) for line in matrix])))
