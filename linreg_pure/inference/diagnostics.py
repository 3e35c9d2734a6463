"""How each row sits in the fit, and whether the residuals behave as the summary assumes.

Here r is a row's scaled residual √w·e/σ, and h its leverage. This needs full Python.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import add, sub

from ..fitting import Fit
from ..matrix import dot, identity
from ..moments import times
from ..observations import Observations
from ..runtime import INFINITY, NAN
from ..text_table import Printable, figure
from .combinations import inverse_form
from .curvature import Curvature
from .distributions import f_tail
from .findings import findings
from .row_vectors import zero_triangle
from .second_pass import FULL_LEVERAGE, Batch, SecondPass

# The table has this many of the most influential rows.
ROWS_SHOWN = 5
# With this many degrees of freedom for its residuals, df·F is χ² to a float's precision.
ENDLESS = 1e18
# A coordinate follows from the others if they leave no more than this share of its squares.
DEPENDENT = 1e-11


class Diagnostics(Printable):
    """The lists have an entry for each row of nonzero weight. Influence under weights is R's."""

    FIELDS = (
        "rows fitted residuals leverage studentized cooks_distance"
        " durbin_watson breusch_pagan jarque_bera loo_rmse notes"
    )

    def __init__(self, fit: Fit, observations: Observations) -> None:
        self.noun = observations.noun
        self.rows: list[int] = []
        self.fitted: list[float] = []
        self.residuals: list[float] = []
        self.leverage: list[float] = []

        second_pass = SecondPass(fit, "diagnostics")
        unit = float(second_pass.unit)
        curvature = Curvature(second_pass)
        spread = BreuschPagan(second_pass)
        scaled: list[float] = []
        for batch in second_pass.batches(observations):
            residuals = [e * unit for e in batch.residuals]
            r = times(list(map(math.sqrt, batch.weights)), batch.residuals)
            self.rows += batch.block.labels
            self.residuals += residuals
            fitted = [float(y) - e for y, e in zip(batch.block.y.cells, residuals)]
            self.fitted += batch.block.plus_offsets(fitted)
            self.leverage += [
                1.0 if h > FULL_LEVERAGE else h for h in batch.leverages(second_pass.n)
            ]
            scaled += r
            curvature.add(batch)
            spread.add(batch, r)

        self.breusch_pagan = spread.test()
        self.durbin_watson = durbin_watson(scaled)
        self.jarque_bera = jarque_bera(scaled)
        self.loo_rmse = unit * leave_one_out_rmse(scaled, self.leverage)
        pairs = list(
            zip([NAN] * second_pass.n if second_pass.is_perfect else scaled, self.leverage)
        )
        self.studentized = [studentized(r, h, second_pass.covariance.df_resid) for r, h in pairs]
        parameters = second_pass.rank + fit.equations.absorbed_rank
        self.cooks_distance = [cooks_distance(r, h, parameters) for r, h in pairs]
        self.notes = (
            [] if second_pass.is_perfect else findings(self, second_pass, curvature, observations)
        )

    def most_influential(self) -> list[int]:
        """Return the places of the few rows with the largest Cook's distance."""
        known = [i for i, distance in enumerate(self.cooks_distance) if not math.isnan(distance)]
        return sorted(known, key=self.cooks_distance.__getitem__, reverse=True)[:ROWS_SHOWN]

    def table(self) -> list[list[str]]:
        table = [[self.noun, "fitted", "residual", "leverage", "studentized", "Cook's distance"]]
        for i in self.most_influential():
            sizes = map(figure, [self.fitted[i], self.residuals[i]])
            measures = [self.leverage[i], self.studentized[i], self.cooks_distance[i]]
            table.append([str(self.rows[i]), *sizes, *(figure(value, 3) for value in measures)])
        return table

    def tests(self) -> list[str]:
        """Return a line for each test."""
        spread, spread_p = self.breusch_pagan
        shape, shape_p = self.jarque_bera
        return [
            f"Breusch-Pagan {figure(spread, 4)}, p {figure(spread_p, 3)}",
            f"Jarque-Bera {figure(shape, 4)}, p {figure(shape_p, 3)}",
            f"Durbin-Watson {figure(self.durbin_watson, 4)}",
            f"Leave-one-out RMSE {figure(self.loo_rmse)}",
        ]

    def footer(self) -> list[str]:
        return self.tests() + self.notes


def studentized(r: float, h: float, df: float) -> float:
    """Return a residual over its own sd, r/√(1 - h), with σ taken from a fit without that row."""
    if h == 1 or df < 2 or math.isnan(r):
        return NAN
    variance_without = (df - r * r / (1 - h)) / (df - 1)  # as a share of σ²
    if variance_without <= 1e-14:  # the other rows fit perfectly, but for rounding
        return math.copysign(INFINITY, r)
    return r / math.sqrt(variance_without * (1 - h))


def cooks_distance(r: float, h: float, parameters: int) -> float:
    """Return how far the fit moves without that row: Σ w·Δŷ², over σ² and the parameters."""
    return r * r * h / (1 - h) ** 2 / parameters if h < 1 else NAN


def leave_one_out_rmse(scaled: Sequence[float], leverages: Sequence[float]) -> float:
    """Return the weighted RMSE of predicting each row from the others, in units of σ."""
    errors = [r / (1 - h) if h < 1 else NAN for r, h in zip(scaled, leverages)]
    return math.sqrt(dot(errors, errors) / len(errors))


def durbin_watson(e: Sequence[float]) -> float:
    """Return Σ(eᵢ - eᵢ₋₁)² / Σeᵢ², which is near 2 if each error is independent of the last."""
    steps = list(map(sub, e[1:], e))
    return float(dot(steps, steps) / dot(e, e)) if any(e) else NAN


def jarque_bera(e: Sequence[float]) -> tuple[float, float]:
    """Return n·(skewness² + (kurtosis - 3)²/4)/6, and its p. For normal errors it is χ² on 2 df."""
    n = len(e)
    mean = math.fsum(e) / n
    deviations = [value - mean for value in e]
    squares = times(deviations, deviations)
    variance = sum(squares) / n
    if not variance > 1e-20:  # the residuals are all alike, but for rounding
        return NAN, NAN
    third_moment = dot(squares, deviations) / n
    skewness_squared = third_moment * third_moment / variance**3
    kurtosis = dot(squares, squares) / n / variance**2
    statistic = n * (skewness_squared + (kurtosis - 3) ** 2 / 4) / 6
    return statistic, math.exp(-statistic / 2)


class BreuschPagan:
    """Koenker's test of equal spread: n·R² of the squared residuals on the terms, which is χ²."""

    def __init__(self, second_pass: SecondPass) -> None:
        self._second_pass = second_pass
        self._squares: list[float] = []  # of the residuals. Call one s
        self._totals = [0.0] * second_pass.size  # Σ u
        self._with_squares = [0.0] * second_pass.size  # Σ (s - 1)·u, since s is near 1 on average
        self._products = zero_triangle(second_pass.size)  # Σ u·uᵀ, which without weights is known

    def add(self, batch: Batch, r: Sequence[float]) -> None:
        """Take in more rows, with their scaled residuals."""
        squares = [value * value - 1 for value in r]
        ones = [1.0] * len(r)
        self._squares += squares
        self._totals = list(map(add, self._totals, batch.vectors.totals(ones)))
        self._with_squares = list(map(add, self._with_squares, batch.vectors.totals(squares)))
        if self._second_pass.fit.moments.is_weighted():
            batch.vectors.add_products(ones, self._products)

    def test(self) -> tuple[float, float]:
        """Return the statistic and its p-value."""
        n = self._second_pass.n
        mean = math.fsum(self._squares) / n
        tss = math.fsum((s - mean) ** 2 for s in self._squares)
        totals = self._second_pass.as_coordinates(self._totals)
        with_squares = self._second_pass.as_coordinates(self._with_squares)
        gain, df = self._gain([b - mean * t for b, t in zip(with_squares, totals)], totals)
        if df == 0 or not tss > n * 1e-12:  # the squares are all alike, but for rounding
            return NAN, NAN
        statistic = n * gain / tss
        return statistic, f_tail(statistic / df, df, ENDLESS)

    def _gain(self, b: list[float], totals: list[float]) -> tuple[float, int]:
        """Regress the squares on the coordinates and a constant, given their centred products b.

        Return the fall in their sum of squares, and the number of slopes that it took.
        """
        second_pass = self._second_pass
        n = second_pass.n
        if second_pass.fit.moments.is_weighted():
            products = second_pass.products_of_coordinates(self._products)
        elif second_pass.fit.design.has_intercept:  # the other coordinates are centred already
            return dot(b[1:], b[1:]) / n, len(b) - 1
        else:
            products = [[n * value for value in row] for row in identity(len(b))]
        sizes = [math.sqrt(row[j]) for j, row in enumerate(products)]
        centred = []
        for row, total, size in zip(products, totals, sizes):
            triples = zip(row, totals, sizes)
            centred.append([(value - total * t / n) / size / s for value, t, s in triples])
        return inverse_form([value / size for value, size in zip(b, sizes)], centred, DEPENDENT)
