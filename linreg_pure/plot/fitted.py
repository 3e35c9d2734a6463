"""Pictures of a fit beside its rows: the fitted line, and the residuals."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from ..data.cell_types import NUMBER
from ..data.cells import NumberColumn, check_numbers
from ..errors import InputError
from ..fitting import Fit
from ..fitting.pipeline import observe_new
from ..fitting.predict import Predictions
from ..inference import covariance_of
from ..inference.intervals import Intervals
from ..observations.in_memory import MemoryObservations
from ..runtime import EPSILON
from .figure import Figure

# A curve is drawn as this many straight pieces.
PIECES = 120


class FittedRows:
    """Some rows with a fit's `predictions` for them. `target` is the name to give y."""

    def __init__(self, fit: Fit, observations: MemoryObservations, target: str | None) -> None:
        self._fit = fit
        self._observations = observations
        self._blocks = list(fit.design.encode(observations))
        if not self._blocks:
            raise InputError("there are no complete rows of nonzero weight to plot")
        self._actual = _joined([block.y for block in self._blocks])
        self.target = target or fit.design.target_name(observations)

    @cached_property
    def predictions(self) -> Predictions:
        """The predictions, which a plot of a curve does not need."""
        predictions = Predictions()
        for block in self._blocks:
            self._fit.predictor().add_block(block, predictions)
        return predictions

    def fit_figure(self, level: float, kind: str) -> Figure:
        """Plot the data, the line and its band; or with several features, predicted on actual."""
        design = self._fit.design
        types = [design.column_types.get(name, NUMBER) for name in design.column_names()]
        if types == [NUMBER] and not design.has_categories():
            try:
                return self._curve(level, kind)
            except InputError:  # a formula may be undefined between the points, as 1/x is
                pass
        actual = self._actual
        ends = [min(actual), max(actual)]
        return Figure(
            "Predicted against actual",
            f"actual {self.target}",
            f"predicted {self.target}",
            points=(actual, self.predictions.values),
            line=(ends, ends),
        )

    def _curve(self, level: float, kind: str) -> Figure:
        """Plot a model of one numeric column against it, with a band if the fit can give one."""
        fit = self._fit
        left_out = self._observations.gaps + self._observations.weightless
        rows = self._observations.without(left_out)
        [x_name] = fit.design.names or rows.names or ["x"]  # the first of these that has a name
        # A formula's first feature may be a function of x, so then x is read again.
        blocks = self._blocks if fit.design.is_linear else rows.blocks([x_name])
        x = _joined([block.features[0] for block in blocks])

        grid = _grid(min(x), max(x))
        new_rows = observe_new(fit, {x_name: grid})
        curve = fit.predictor().predict(new_rows).values
        band: list[tuple[float, float]] = []
        has_standard_errors = not covariance_of(fit).obstacle
        if has_standard_errors:
            intervals = Intervals(fit, level, kind)
            if not intervals.needs_weights:
                _, band = intervals.of(new_rows)
        # If a power of x was dropped as dependent, the band is infinite between the data's values.
        if not all(math.isfinite(high) for _, high in band):
            band = []
        title = f"Data and fit, with its {100 * level:g}% {kind} band" if band else "Data and fit"
        points = x, self._actual
        return Figure(title, x_name, self.target, points, line=(grid, curve), band=band)

    def residual_figure(self) -> Figure:
        """Plot y - ŷ, times √w if there are weights, against ŷ."""
        predicted = self.predictions.values
        residuals = [y - h for y, h in zip(self._actual, predicted)]
        label = "actual - predicted"
        if self.predictions.weights:
            residuals = [math.sqrt(w) * e for w, e in zip(self.predictions.weights, residuals)]
            label = "weighted residual"
        zero_line = [min(predicted), max(predicted)], [0, 0]
        points = predicted, residuals
        return Figure("Residuals", f"predicted {self.target}", label, points, line=zero_line)


def _joined(columns: list[NumberColumn]) -> Sequence[float]:
    """Return the cells of all the columns as ints and floats, which Decimals are turned into."""
    cells = list(chain.from_iterable(column.cells for column in columns))
    if any(column.has_ratios for column in columns):
        return check_numbers(cells, "", range(len(cells))).cells
    return cells


def _grid(low: float, high: float) -> list[float]:
    """Return evenly spaced values from low to high: as ints, if they are too long to be floats."""
    if isinstance(high - low, int) and max(-low, high) * EPSILON > 1:
        return [low + (high - low) * k // PIECES for k in range(PIECES + 1)]
    return [low + (high - low) * k / PIECES for k in range(PIECES + 1)]
