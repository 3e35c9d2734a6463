"""Looking for a curve in the residuals, by what a square would add to the model."""

from __future__ import annotations

from operator import add

from ..design import times
from ..matrix.core import multiply_vector
from ..runtime import dot
from .distributions import t_tails
from .second_pass import Batch, SecondPass

# Besides the square of the fitted values, those of this many columns are tried.
MOST_COLUMNS = 12


class Curvature:
    """For each square s, it sums w·s², w·s·e, and w·s·q for each coordinate q."""

    def __init__(self, rows: SecondPass) -> None:
        self._rows, design = rows, rows.fit.design
        self._columns = [j for j in range(design.numerics) if (j,) in design.terms][:MOST_COLUMNS]
        self._origins: list[tuple[float, float]] = []
        self._sums: list[list[float]] = []

    def add(self, batch: Batch) -> None:
        """Take in more rows."""
        first = int(self._rows.fit.options.fit_intercept)
        fitted = multiply_vector(list(zip(*batch.q[first:])), self._rows.effects[first:])
        columns = [batch.block.columns[j] for j in self._columns] + ([fitted] if fitted else [])
        # Any origin will do beside an intercept, and one among the data keeps the square's digits.
        if not self._origins:
            self._origins = [(c[0] if first else 0, max(c) - min(c) or 1) for c in columns]
        more = []
        for column, (origin, scale) in zip(columns, self._origins):
            t = [float((x - origin) / scale) for x in column]
            s = times(t, t)
            more.append(multiply_vector([s, batch.residuals, *batch.q], times(batch.weights, s)))
        self._sums = [list(map(add, a, b)) for a, b in zip(self._sums, more)] or more

    def strongest(self) -> tuple[float, str | None]:
        """Return the least p-value, times the number of tries; and its column, if it is one's."""
        n, df = self._rows.n, self._rows.covariance.df_resid
        names = [self._rows.fit.design.column_names()[j] for j in self._columns]
        tests: list[tuple[float, str | None]] = []
        for name, (square, product, *parts) in zip([*names, None], self._sums):
            new = square - dot(parts, parts) / n  # what the model's own terms leave of s
            if new > 1e-9 * square and df > 1:
                gain = product * product / new
                t = (gain * (df - 1) / max(df - gain, 1e-30)) ** 0.5
                margin = 1.01 if name is None else 1  # so that a tie names the column
                tests.append((t_tails(t, df - 1) * margin, name))
        p, name = min(tests, key=lambda test: test[0], default=(1.0, None))
        return p * max(len(tests), 1), name
