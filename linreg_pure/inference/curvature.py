"""Looking for a curve in the residuals, by what a square would add to the model.

The candidates s are the squares of the first few numeric features, and of the fitted values. Let s̃
be what the model's own terms leave unexplained of s. Adding s to the model would give it the
coefficient Σ w·s·e / Σ w·s̃², and the test is the t test of that.
"""

from __future__ import annotations

import math
from operator import add
from typing import NamedTuple

from ..matrix import dot
from ..observations import Observations
from .distributions import t_tails
from .second_pass import Batch, SecondPass

# The squares of at most this many features are tried.
MOST_FEATURES = 12
# A square is in the model already if the terms leave less than this share of it.
NOTHING_NEW = 1e-9
# The fitted values' p is raised by this, so that a tie names the feature instead.
TIE_BREAK = 1.01


class Curve(NamedTuple):
    """The test of one candidate."""

    p: float  # multiplied by the number of candidates that were tested
    feature: int | None  # its place in the design, or None for the fitted values
    place: int  # among the candidates
    slope: float  # the coefficient that it would have
    unexplained: float  # Σ w·s̃²


class Curvature:
    """For each candidate s it sums w·s², w·s·e, and w·s·q. e is the residual, q a coordinate."""

    def __init__(self, second_pass: SecondPass) -> None:
        self._second_pass = second_pass
        design = second_pass.fit.design
        alone = [j for j in range(design.numeric_count) if (j,) in design.terms]
        self._features = [] if design.absorbed else alone[:MOST_FEATURES]
        first = 1 if design.has_intercept else 0  # the fitted values can do without their constant
        self._has_slopes = second_pass.rank > first
        self._line = second_pass.on_vectors([0.0] * first + second_pass.effects[first:])
        self._origins: list[float] = []
        self._scales: list[float] = []
        self._sums: list[list[float]] = []

    def add(self, batch: Batch) -> None:
        """Take in more rows."""
        more = []
        for s in self._squares(batch):
            weighted = batch.weighted(s)
            with_coordinates = self._second_pass.as_coordinates(batch.vectors.totals(weighted))
            more.append([dot(weighted, s), dot(weighted, batch.residuals), *with_coordinates])
        self._sums = (
            [list(map(add, a, b)) for a, b in zip(self._sums, more)] if self._sums else more
        )

    def _squares(self, batch: Batch) -> list[list[float]]:
        """Return each candidate's value in each row."""
        has_intercept = self._second_pass.fit.design.has_intercept
        columns = [batch.block.features[j].cells for j in self._features]
        if self._has_slopes:
            columns.append(batch.vectors.times(self._line))
        if not self._scales:
            # Any origin will do beside an intercept, and one among the data keeps a square's
            # digits.
            self._origins = [column[0] if has_intercept else 0 for column in columns]
            self._scales = [max(column) - min(column) or 1 for column in columns]
        squares = []
        for column, origin, scale in zip(columns, self._origins, self._scales):
            scaled = [float((x - origin) / scale) for x in column]
            squares.append([t * t for t in scaled])
        return squares

    def curves(self) -> list[Curve]:
        """Return the tests, which assume independent errors of equal spread."""
        df = self._second_pass.covariance.df_resid
        rss = df  # since the residuals are scaled so that RSS/df = 1
        curves = []
        for place, (with_itself, with_residuals, *with_coordinates) in enumerate(self._sums):
            unexplained = (
                with_itself - dot(with_coordinates, with_coordinates) / self._second_pass.n
            )
            if unexplained > NOTHING_NEW * with_itself and df > 1:
                gain = with_residuals * with_residuals / unexplained
                t = math.sqrt(gain * (df - 1) / max(rss - gain, 1e-30))
                feature = self._features[place] if place < len(self._features) else None
                p = t_tails(t, df - 1) * (TIE_BREAK if feature is None else 1)
                curves.append(Curve(p, feature, place, with_residuals / unexplained, unexplained))
        return [curve._replace(p=curve.p * len(curves)) for curve in curves]

    def robust_p(self, curve: Curve, observations: Observations) -> float:
        """Read the rows again, and return a curve's p with allowance for the fit's `cov_type`.

        Each row's share of Σ w·s̃² is its leverage a on the new coefficient. The error is HC3's,
        and has 1/Σa² degrees of freedom, since a few rows at the ends often decide it.
        """
        second_pass = self._second_pass
        projection = [product / second_pass.n for product in self._sums[curve.place][2:]]
        projection = second_pass.on_vectors(projection)
        score_squares = 0.0
        share_squares = 0.0
        for batch in second_pass.batches(observations):
            explained = batch.vectors.times(projection)
            squares = self._squares(batch)[curve.place]
            columns = (
                squares,
                explained,
                batch.residuals,
                batch.weights,
                batch.leverages(second_pass.n),
            )
            for s, part, e, w, h in zip(*columns):
                new = s - part
                share = w * new * new / curve.unexplained
                residual = (e - curve.slope * new) / max(1 - h - share, NOTHING_NEW)
                score_squares += (w * new * residual) ** 2
                share_squares += share * share
        error = math.sqrt(score_squares) / curve.unexplained * self._dependence_factor()
        df = min(1 / share_squares, second_pass.covariance.df_tests)
        t = curve.slope / error if error else math.inf
        return max(curve.p, t_tails(t, df) * len(self.curves()))

    def _dependence_factor(self) -> float:
        """Return the most by which clusters or lags have raised any of the fit's standard errors.

        A model keeps no clusters, so the square's error is taken to be raised as much.
        """
        covariance = self._second_pass.covariance
        factor = 1.0
        if self._second_pass.fit.options.cov_type in ("cluster", "HAC"):
            for j in range(len(covariance.inverse_diagonal)):
                error = covariance.standard_error(j)
                if not math.isnan(error):
                    factor = max(factor, error / covariance.usual_standard_error(j))
        return factor
