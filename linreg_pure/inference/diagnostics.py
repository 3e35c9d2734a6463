"""How each row sits in the fit, and whether the residuals behave as the summary assumes."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from operator import mul, sub
from typing import Any

from ..data.features import Block
from ..data.samples import Source
from ..design import Design
from ..fitting import Fit
from ..fitting.float_check import Checked
from ..fitting.options import Options
from ..fitting.sums import total_squares
from ..moments.floats import float_moments
from ..runtime import INFINITY, NAN, dot
from .curvature import Curvature
from .distributions import f_tail
from .findings import findings
from .layout import Printable, figure
from .second_pass import ALONE, SecondPass

ROWS_SHOWN = 5
# On this many degrees of freedom below, F times its own is χ² to a float's precision.
ENDLESS = 1e18


class Diagnostics(Printable):
    """The lists have an entry for each row of nonzero weight. Influence under weights is R's."""

    FIELDS = (
        "rows fitted residuals leverage studentized cooks_distance"
        " durbin_watson breusch_pagan jarque_bera loo_rmse notes"
    )

    def __init__(self, fit: Fit, X: Any, y: Any, weights: Any) -> None:
        rows = SecondPass(fit, "diagnostics")
        self.noun = "line" if isinstance(X, Source) else "row"
        self.rows: list[int] = []
        self.fitted: list[float] = []
        self.residuals: list[float] = []
        self.leverage: list[float] = []
        scaled: list[float] = []  # √w·e/σ
        unit, curvature = float(rows.unit), Curvature(rows)

        def blocks() -> Iterator[Block]:
            for batch in rows.batches(X, y, weights):
                e = [value * unit for value in batch.residuals]
                z = list(map(mul, map(math.sqrt, batch.weights), batch.residuals))
                self.rows += batch.labels
                self.fitted += map(sub, map(float, batch.block.columns[-1]), e)
                self.residuals += e
                self.leverage += [1.0 if h > 1 - ALONE else h for h in batch.leverage(rows.n)]
                scaled.extend(z)
                curvature.add(batch)
                columns = [*batch.q[fit.options.fit_intercept :], list(map(mul, z, z))]
                yield Block([(column, sum(column)) for column in columns])

        stream = blocks()
        self.breusch_pagan = breusch_pagan(stream, fit.options)
        list(stream)  # whatever it left unread
        k, df = len(rows.lines), rows.covariance.df_resid
        pairs = list(zip([NAN] * rows.n if rows.is_perfect else scaled, self.leverage))
        self.studentized = [studentized(z, h, df) for z, h in pairs]
        self.cooks_distance = [cooks_distance(z, h, k) for z, h in pairs]
        self.durbin_watson, self.jarque_bera = durbin_watson(scaled), jarque_bera(scaled)
        left_out = [z / (1 - h) if h < 1 else NAN for z, h in zip(scaled, self.leverage)]
        self.loo_rmse = unit * math.sqrt(dot(left_out, left_out) / rows.n)
        self.notes = [] if rows.is_perfect else findings(self, rows, curvature)

    def most_influential(self) -> list[int]:
        """Return the places of the few rows with the largest Cook's distance."""
        cooks = self.cooks_distance
        known = [i for i, distance in enumerate(cooks) if distance == distance]
        return sorted(known, key=cooks.__getitem__, reverse=True)[:ROWS_SHOWN]

    def layout(self) -> tuple[list[list[str]], list[str]]:
        """Return the most influential rows, and then the tests and the findings."""
        table = [[self.noun, "fitted", "residual", "leverage", "studentized", "Cook's distance"]]
        for i in self.most_influential():
            measures = self.leverage[i], self.studentized[i], self.cooks_distance[i]
            sizes = [figure(self.fitted[i]), figure(self.residuals[i])]
            table.append([str(self.rows[i]), *sizes, *(figure(value, 3) for value in measures)])
        (spread, spread_p), (shape, shape_p) = self.breusch_pagan, self.jarque_bera
        lines = [
            f"Breusch-Pagan {figure(spread, 4)}, p {figure(spread_p, 3)}",
            f"Jarque-Bera {figure(shape, 4)}, p {figure(shape_p, 3)}",
            f"Durbin-Watson {figure(self.durbin_watson, 4)}",
            f"Leave-one-out RMSE {figure(self.loo_rmse)}",
        ]
        return table, lines + self.notes


def studentized(z: float, h: float, df: float) -> float:
    """Return a residual over its own sd, with σ taken from a fit without that row. z is √w·e/σ."""
    if h == 1 or df < 2 or math.isnan(z):
        return NAN
    others = (df - z * z / (1 - h)) / (df - 1)  # their σ², over that of all the rows
    return z / math.sqrt(others * (1 - h)) if others > 1e-14 else math.copysign(INFINITY, z)


def cooks_distance(z: float, h: float, parameters: int) -> float:
    """Return how far the fit moves without that row: Σ w·Δŷ², over σ² and the parameters."""
    return z * z * h / (1 - h) ** 2 / parameters if h < 1 else NAN


def durbin_watson(e: Sequence[float]) -> float:
    """Return Σ(eᵢ - eᵢ₋₁)² / Σeᵢ², which is near 2 if each error is independent of the last."""
    steps = list(map(sub, e[1:], e))
    return float(dot(steps, steps) / dot(e, e)) if any(e) else NAN


def jarque_bera(e: Sequence[float]) -> tuple[float, float]:
    """Return n·(skewness² + (kurtosis - 3)²/4)/6, which is χ² on 2 for normal errors, and its p."""
    n, mean = len(e), math.fsum(e) / len(e)
    d = [value - mean for value in e]
    squares = list(map(mul, d, d))
    m2, m3, m4 = sum(squares) / n, dot(squares, d) / n, dot(squares, squares) / n
    statistic = n * (m3 * m3 / m2**3 + (m4 / m2**2 - 3) ** 2 / 4) / 6 if m2 > 1e-20 else NAN
    return statistic, math.exp(-statistic / 2)


def breusch_pagan(blocks: Iterator[Block], options: Options) -> tuple[float, float]:
    """Return Koenker's n·R² of the squared residuals on the terms, which is χ², and its p."""
    moments = float_moments(blocks)
    if moments is None or not moments.whole:
        return NAN, NAN
    with_intercept = options.but(fit_intercept=True, solver="normal_equation", learning_rate=None)
    fit = Fit(Design(None, len(moments.whole)), moments, with_intercept)
    least, total = Checked(fit), total_squares(fit)
    df = len(moments.whole) - len(least.dropped)
    if not df or total <= moments.count * 1e-12:  # the squares are all alike
        return NAN, NAN
    statistic = max(moments.count * float(1 - least.residual_squares() / total), 0.0)
    return statistic, f_tail(statistic / df, df, ENDLESS)
