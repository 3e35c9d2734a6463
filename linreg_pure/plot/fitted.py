"""Pictures of a fit beside its rows: the fitted line, and the residuals."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from ..data.cell_types import DATES
from ..data.cells import Block, check_numbers
from ..errors import InputError
from ..fitting import Fit
from ..fitting.predict import Predictions
from ..formula import FormulaDesign
from ..observations.in_memory import MemoryObservations
from .columns import Column, choose, columns_of, raw_cells
from .effects import EffectPlot
from .figure import Figure


class FittedRows:
    """Some rows with a fit's `predictions` for them. `target` is the name to give y."""

    def __init__(self, fit: Fit, observations: MemoryObservations, target: str | None) -> None:
        self._fit = fit
        self._observations = observations
        self._blocks = list(fit.design.encode(observations))
        if not self._blocks:
            raise InputError("there are no complete rows of nonzero weight to plot")
        self._actual = list(chain.from_iterable(map(_y_of, self._blocks)))
        self.target = target or fit.design.target_name(observations)

    @cached_property
    def predictions(self) -> Predictions:
        """The predictions, which a plot of a curve does not need."""
        predictions = Predictions()
        for block in self._blocks:
            self._fit.predictor().add_block(block, predictions)
        return predictions

    def fit_figure(
        self, level: float, kind: str, x_name: str | None = None, by_name: str | None = None
    ) -> Figure:
        """Plot the data and the model against one column, or failing that predicted on actual."""
        if x_name is not None or by_name is not None:
            self._fit.design.refuse_absorbed("a plot against a column")
        if self._fit.design.absorbed:
            return self._predicted_on_actual()
        left_out = self._observations.gaps + self._observations.weightless
        columns = columns_of(self._fit, self._observations.without(left_out), self._blocks)
        x, by = choose(columns, x_name, by_name)
        if x is not None:
            try:
                plot = EffectPlot(self._fit, columns, x, by, self._dates_ahead(x))
                return plot.figure(self._actual, self.target, level, kind)
            except InputError:  # a formula may be undefined between the points, as 1/x is
                if x_name is not None or by_name is not None:
                    raise
        return self._predicted_on_actual()

    def _predicted_on_actual(self) -> Figure:
        actual = self._actual
        ends = [min(actual), max(actual)]
        return Figure(
            "Predicted against actual",
            f"actual {self.target}",
            f"predicted {self.target}",
            points=(actual, self.predictions.values),
            line=(ends, ends),
        )

    def _dates_ahead(self, x: Column) -> list[object]:
        """Return the dates of all the rows that can be predicted, if some of those have no y."""
        design = self._fit.design
        if x.type in DATES and self._observations.gaps and isinstance(design, FormulaDesign):
            return raw_cells(design, self._observations.as_new())[x.name]
        return []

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


def _y_of(block: Block) -> Sequence[float]:
    """Return y as it was given, with any Decimals as floats."""
    cells = check_numbers(block.y.cells, "y", block.labels).cells
    return block.plus_offsets(cells)
