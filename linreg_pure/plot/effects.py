"""A model against one of its columns, x, with a line and a band for each level of another.

Every other number is held at its mean, and every other category is averaged with equal weight on
its levels. If x is itself a category, the "line" is its adjusted means.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from datetime import date, time
from typing import Union, cast

from ..data.cell_types import DATE, DATES, TIME_OF_DAY
from ..data.cells import NumberColumn
from ..errors import InputError
from ..expressions.dates import count
from ..fitting import Fit
from ..fitting.pipeline import observe_new
from ..fitting.predict import Predictions
from ..inference import covariance_of
from ..inference.intervals import Intervals
from ..runtime import EPSILON
from .axis import date_ticks
from .columns import Column
from .figure import Figure, Group, shortened

# A curve is drawn as this many straight pieces.
PIECES = 120
# A line through the data's own values of x has at most about this many corners.
MOST_CORNERS = 1500
# The groups at one level of x are spread over this share of the step to the next level.
DODGE = 0.4
# The labels of a row of levels have room for about this many characters in all.
LABEL_ROOM = 64


class EffectPlot:
    """`columns` are all of the model's. `ahead` has more values of x, for rows that have no y."""

    def __init__(
        self,
        fit: Fit,
        columns: list[Column],
        x: Column,
        by: Column | None,
        ahead: Sequence[object],
    ) -> None:
        self._fit = fit
        self._x = x
        self._by = by
        self._others = [each for each in columns if each is not x and each is not by]
        self._ahead = ahead
        self._varying = {x.name} if by is None else {x.name, by.name}
        self._level_places = {cell: k for k, cell in enumerate(x.examples)}

    def figure(self, y: Sequence[float], target: str, level: float, kind: str) -> Figure:
        """Return the picture, given each row's y."""
        intervals = None
        if not covariance_of(self._fit).obstacle:
            intervals = Intervals(self._fit, level, kind)
            intervals = None if intervals.needs_weights else intervals
        groups = self._groups(y, intervals)
        if not any(group.line[0] for group in groups):
            raise InputError("the rows do not determine any point of that picture")

        x = self._x
        has_band = any(group.band for group in groups)
        if x.is_categorical:
            title = "Adjusted means" if self._others else "Means"
            title += f", with {100 * level:g}% {kind} intervals" if has_band else ""
        else:
            title = "Data and adjusted fit" if self._others else "Data and fit"
            title += f", with its {100 * level:g}% {kind} band" if has_band else ""
        if self._by is None and not x.is_categorical:
            [only] = groups
            ticks = self._ticks([*only.points[0], *only.line[0]])
            return Figure(title, x.name, target, only.points, only.line, only.band, x_ticks=ticks)
        ticks = self._ticks([at for group in groups for at in group.line[0]])
        nothing = ((), ())
        legend_title = "" if self._by is None else self._by.name
        return Figure(
            title,
            x.name,
            target,
            nothing,
            nothing,
            x_ticks=ticks,
            groups=groups,
            groups_title=legend_title,
            has_levels=x.is_categorical,
        )

    def _groups(self, y: Sequence[float], intervals: Intervals | None) -> list[Group]:
        by = self._by
        if by is None:
            return [self._group("", range(len(y)), y, None, intervals, shift=0)]
        groups = []
        for k, (name, example) in enumerate(zip(by.levels, by.examples)):
            rows = [i for i, own in enumerate(by.places) if own == k]
            from_middle = (k + 0.5) / len(by.levels) - 0.5
            shift = DODGE * from_middle if self._x.is_categorical else 0
            groups.append(self._group(name, rows, y, example, intervals, shift))
        return groups

    def _group(
        self,
        name: str,
        rows: Sequence[int],
        y: Sequence[float],
        by_cell: object,
        intervals: Intervals | None,
        shift: float,
    ) -> Group:
        """Return the points of some rows, and the model's line at their level of `by`."""
        x = self._x
        if x.is_categorical:
            xs = [x.places[i] + shift for i in rows]
        else:
            xs = self._positions([x.cells[i] for i in rows])
        grid = self._grid([x.cells[i] for i in rows])
        table = {each.name: [each.typical()] * len(grid) for each in self._others}
        table[x.name] = grid
        if self._by is not None:
            table[self._by.name] = [by_cell] * len(grid)
        predictions, band = self._predict(table, intervals)

        # Where the fit cannot tell what to predict, as in an empty cell, nothing is drawn. A power
        # that was dropped leaves the curve in doubt between the data's values, and so has no band.
        doubtful = set(predictions.doubtful) if self._fit.design.has_categories() else set()
        shown = [k for k, label in enumerate(predictions.labels) if label not in doubtful]
        line_xs = self._positions([grid[predictions.labels[k]] for k in shown])
        line = [at + shift for at in line_xs], [predictions.values[k] for k in shown]
        band = [band[k] for k in shown] if band else []
        if not all(math.isfinite(high) for _, high in band):
            band = []
        return Group(name, (xs, [y[i] for i in rows]), line, band)

    def _grid(self, cells: list[object]) -> list[object]:
        """Return the values of x at which to predict, for a group that has these cells."""
        x = self._x
        if x.is_categorical:
            return list(x.examples)
        if x.type in DATES or x.decides_a_category:  # whose levels may exist only at these values
            by_position = dict(zip(self._positions([*cells, *self._ahead]), [*cells, *self._ahead]))
            ordered = [by_position[at] for at in sorted(by_position)]
            return ordered[:-1][:: len(ordered) // MOST_CORNERS + 1] + ordered[-1:]
        positions = self._positions(cells)
        return list(_evenly_spaced(min(positions), max(positions)))

    def _positions(self, cells: list[object]) -> list[float]:
        """Return where these values of x lie along the axis."""
        x = self._x
        if x.is_categorical:
            return [self._level_places[cell] for cell in cells]
        if x.type in DATES:
            return [count(cast(Union[date, time], cell), x.type) for cell in cells]
        return cast("list[float]", cells)

    def _predict(
        self, table: dict[str, list[object]], intervals: Intervals | None
    ) -> tuple[Predictions, list[tuple[float, float]]]:
        """Predict new rows, with each category that they do not vary averaged over its levels."""
        fit = self._fit
        shares = fit.design.even_shares(self._varying)
        predictions = Predictions()
        band = []
        for block in fit.design.encode(observe_new(fit, table, unknown="nan")):
            for j, share in shares.items():
                block.features[j] = NumberColumn([share] * block.count, share * block.count)
            if intervals is None:
                fit.predictor().add_block(block, predictions)
            else:
                band += intervals.add_block(block, predictions)
        return predictions, band

    def _ticks(self, positions: list[float]) -> list[tuple[float, str]]:
        """Return the ticks of an axis of levels or of dates, and none for one of numbers."""
        x = self._x
        if x.is_categorical:
            room = max(LABEL_ROOM // len(x.levels), 2)
            return [(k, shortened(name, room)) for k, name in enumerate(x.levels)]
        if x.type in DATES:
            return date_ticks(min(positions), max(positions), x.type == DATE, x.type == TIME_OF_DAY)
        return []


def _evenly_spaced(low: float, high: float) -> list[float]:
    """Return values from low to high: as ints, if they are too long to be floats."""
    if isinstance(high - low, int) and max(-low, high) * EPSILON > 1:
        return [low + (high - low) * k // PIECES for k in range(PIECES + 1)]
    return [low + (high - low) * k / PIECES for k in range(PIECES + 1)]
