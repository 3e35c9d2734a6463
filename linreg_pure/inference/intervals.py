"""Intervals about a prediction.

For a row of terms z, the fitted mean has variance σ²·h, where h = zᵀ(XᵀX)⁻¹z is the leverage.
A new y of weight w adds its own σ²/w.
"""

from __future__ import annotations

from math import isfinite, sqrt

from ..data.cells import require_paired
from ..data.samples import one_column, read_weights
from ..errors import InputError, OptionError, OutOfRangeError
from ..fitting.prediction import Predictor
from ..fitting.sums import is_weighted
from ..runtime import INFINITY, NAN, hypot
from .covariance import Covariance
from .leverage import Leverage
from .requirements import usable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..fitting import Fit


def intervals(
    fit: Fit, table: Any, level: float, kind: str, weights: Any
) -> list[tuple[float, float]]:
    """Return each prediction ± t·σ·√(h + 1/w), with no 1/w for a confidence interval."""
    require_paired([("X", table), ("sample_weight", weights)])
    c, predictor = fit.derived(Covariance), fit.derived(Predictor)
    if kind not in ("prediction", "confidence"):
        raise OptionError(f"kind is {kind!r}; it must be 'prediction' or 'confidence'")
    reach = c.critical(level) * usable(fit, "intervals").sd
    leverage, kept = fit.derived(Leverage), None
    centres = leverage.takes_plain_rows and predictor.of_plain_rows(table)
    if centres:
        roots, rows = leverage.of_plain_rows(table), len(table)
        doubtful: list[int] = []
    else:
        centres, X, doubtful = predictor.of_table(table)
        roots, rows, kept = leverage.of_features(X), X.all_rows if X.kept else X.rows, X.kept
    if roots and kind == "prediction":
        own = _own_sds(fit, table, rows, kept, weights) or [1.0] * len(roots)
        roots = list(map(hypot, roots, own))
    if roots and not isfinite(reach * max(roots) + max(max(centres), -min(centres))):
        raise OutOfRangeError("an interval is too large for a float; rescale the data")
    ends = [(at - (half := reach * root), at + half) for at, root in zip(centres, roots)]
    for row in doubtful:
        ends[row] = -INFINITY, INFINITY
    return ends if kept is None else X.spread(ends, (NAN, NAN))


def _own_sds(fit: Fit, table: Any, rows: int, kept: Any, weights: Any) -> list[float] | None:
    """Return √(1/w) for each new row that is kept, or None if there are no weights."""
    if weights is None and not is_weighted(fit):
        return None
    source = fit.design.weights if weights is None else weights
    advice = "Give that as sample_weight, or ask for kind='confidence'"
    need = "this model was fitted with weights, so the spread of a new y depends on its own weight"
    if source is None:
        raise InputError(f"{need}. {advice}")
    if isinstance(source, str):
        from ..design.tables import weights_in

        try:
            weights = weights_in(table, source, only=kept)
        except InputError as error:
            raise InputError(f"{need}, {source}. {advice}: {error}") if weights is None else error
    else:
        weights = read_weights(one_column(source, "sample_weight", rows))
        weights = [weights[i] for i in kept] if kept else weights
    if not all(weights):
        row = list(weights).index(0)
        place = f"sample_weight, row {kept[row] if kept else row}"
        raise InputError(f"{place} is 0, so its interval has no bounds")
    return [sqrt(1 / w) for w in weights]
