"""The working of a fit, written down as `textbook` does it."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from .. import textbook
from ..arithmetic.ratio import Ratio
from ..data.cells import is_finite
from ..data.samples import Samples
from ..errors import DataWarning, SingularMatrixError
from ..matrix import Matrix
from ..matrix.core import identity
from ..matrix.elimination import gauss_jordan
from ..model import LinearRegression
from ..runtime import dot
from .equation import equation
from .typesetting import MOST_COLUMNS, both, bracketed, grid, rounded

# Beyond this many, only the first row operations are shown.
MOST_OPERATIONS = 24
# A float this small beside the numbers that it came from is only their rounding.
DUST = 1e-13


class Working:
    """Runs the functions of `textbook`, and writes down each step that they record."""

    def __init__(self, X: list[Any], y: list[Any], names: list[str], target: str) -> None:
        self.X, self.y, self.names, self.target = X, y, names, target
        self.paragraphs: list[str] = []
        self._operations, self._width = 0, len(names) + 1
        self._sizes = 0.0, 0.0  # of the first step's cost and gradient
        self._reduced: list[list[Any]] = []
        self._steps: list[list[Any]] = []

    def closed_form(self) -> None:
        """Work out the slope and the intercept from the sums."""
        self._heading("The closed form")
        intercept, slope = textbook.closed_form(self.X, self.y, self._record)
        self._say(
            f"slope     = sum(dx*dy) / sum(dx*dx)   = {both(slope)}",
            f"intercept = mean(y) - slope * mean(x) = {both(intercept)}",
        )
        self._line([intercept, slope])

    def normal_equation(self) -> None:
        """Invert XᵀX, and go on to R² and the standard errors."""
        self._heading("The normal equation: theta = inverse(X'X) X'y, where ' transposes")
        try:
            theta = textbook.normal_equation(self.X, self.y, self._record)
        except SingularMatrixError:
            self._say(
                "A column has no pivot left, so X'X is singular: that column of X is a combination",
                "of the others, and many thetas fit equally well. LinearRegression drops it.",
            )
            return
        self._count_the_rest()
        theta = self._clean(theta)
        self._say("The right half is now inverse(X'X). Multiplying X'y by it gives theta:")
        self._say(*grid([[name, both(t)] for name, t in zip(["intercept", *self.names], theta)]))
        self._line(theta)
        self._quality(theta)

    def _quality(self, theta: list[Any]) -> None:
        self._heading("How well it fits")
        m, df, mean = len(self.y), len(self.y) - len(theta), textbook.mean(self.y)
        fitted = textbook.predict(self.X, theta)
        errors = _swept([y - h for y, h in zip(self.y, fitted)], max(map(abs, self.y)))
        rows = [(y, h, e, e * e, (y - mean) ** 2) for y, h, e in zip(self.y, fitted, errors)]
        rss, tss = sum(row[3] for row in rows), sum(row[4] for row in rows)
        head = ["", "y", "h", "y-h", "(y-h)^2", "(y-mean)^2"]
        if len(theta) <= MOST_COLUMNS:
            self._say(*grid([head, *(["", *row] for row in rows), ["sum", "", "", "", rss, tss]]))
        else:
            self._say(f"sum((y-h)^2) = {both(rss)}, and sum((y-mean)^2) = {both(tss)}")
        if tss:
            self._say(f"R^2 = 1 - {bracketed(rss)} / {bracketed(tss)} = {both(1 - rss / tss)}")
        if df > 0:
            self._say(
                f"The noise has variance s^2 = {bracketed(rss)} / ({m} rows - {len(theta)}"
                f" parameters) = {both(rss / df)}",
                "Each standard error is sqrt(s^2 * d), where d is on the diagonal of inverse(X'X):",
            )
            diagonal = [row[len(theta) + j] for j, row in enumerate(self._reduced)]
            names = ["intercept", *self.names]
            table = [[name, d, _root(rss / df * d)] for name, d in zip(names, diagonal)]
            self._say(*grid([["", "d", "std error"], *table]))

    def elimination(self, rows: list[list[Any]]) -> None:
        """Reduce any matrix, and invert it if that can be done."""
        self._heading("Gauss-Jordan elimination")
        m, n = len(rows), len(rows[0])
        self._width = n
        if m == n:
            rows = [row + unit for row, unit in zip(rows, identity(n, rows[0][0] * 0 + 1))]
        plan = "Set the identity beside it and reduce:" if m == n else "Reduce:"
        self._say(plan, *self._halves(rows))
        rank = len(gauss_jordan(rows, n, self._record))
        self._count_the_rest()
        if rank == m == n:
            verdict = "The left half is now the identity, so the right half is the inverse:"
            self._say(verdict, *grid([row[n:] for row in rows]))
        else:
            verdict = "it is singular and has no inverse" if m == n else "this is its reduced form"
            reduced = grid([row[:n] for row in rows])
            self._say(f"No pivot is left. Its rank is {rank}; {verdict}:", *reduced)

    def _count_the_rest(self) -> None:
        if self._operations > MOST_OPERATIONS:
            self._say(f"... and {self._operations - MOST_OPERATIONS} more row operations.")

    def gradient_descent(self, rate: float, steps: int, standardize: bool) -> None:
        """Tabulate the steps, and give the line that they reach."""
        self._heading("Gradient descent")
        Z, letter = [list(map(float, row)) for row in self.X], "Z" if standardize else "X"
        means, sds = [0.0] * len(self.names), [1.0] * len(self.names)
        if standardize:
            Z, means, sds = textbook.standardize(Z)
            self._say("Standardise each feature, z = (x - mean) / sd:")
            self._say(*grid([["", "mean", "sd"], *zip(self.names, means, sds)]))
        y = list(map(float, self.y))
        (level, *theta), costs = textbook.gradient_descent(Z, y, rate, steps, self._record)
        self._say(
            f"The cost is J = sum(({letter} theta - y)^2) / 2m,"
            f" and its gradient is {letter}'({letter} theta - y) / m.",
            f"From theta = 0, each step subtracts {rate:g} (the learning rate) times the gradient:",
        )
        places = range(len(theta) + 1)
        head = ["step", "cost", *(f"theta{j}" for j in places), *(f"gradient{j}" for j in places)]
        self._say(*grid([head, *self._steps]))
        if costs and not self._steps[-1][1] <= costs[0]:
            self._say("The cost is growing: the learning rate is too large.")
            return
        undo = "Undo the standardising (slope = theta / sd) to get the" if standardize else "The"
        self._say(undo + " line reached so far:")
        slopes = [t / sd for t, sd in zip(theta, sds)]
        self._line([level - dot(slopes, means), *slopes])

    def compare(self, table: Samples) -> None:
        """Give the model's own answer, beside one that was worked in floats."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DataWarning)
            model = LinearRegression().fit(table)
        self._say("That working was done in floats. On all the rows, LinearRegression gives:")
        self._line([model.intercept_, *model.coef_])

    # The steps, by the names that `textbook` and `elimination` record them under

    def _record(self, step: str, *values: Any) -> None:
        getattr(self, "_on_" + step)(*values)

    def _on_sums(self, x_mean: Any, y_mean: Any, dx: Any, dy: Any, sxy: Any, sxx: Any) -> None:
        self._say(f"mean(x) = {both(x_mean)}", f"mean(y) = {both(y_mean)}")
        self._say("Take the means away, dx = x - mean(x) and dy = y - mean(y), and multiply:")
        rows = [["", x, y, a, b, a * b, a * a] for (x,), y, a, b in zip(self.X, self.y, dx, dy)]
        head = ["", "x", "y", "dx", "dy", "dx*dy", "dx*dx"]
        self._say(*grid([head, *rows, ["sum", "", "", "", "", sxy, sxx]]))

    def _on_products(self, X: Matrix, xtx: Matrix, xty: list[Any]) -> None:
        self._say("X has a column of ones for the intercept:", *grid(X.tolist()))
        self._say("X'X =", *grid(xtx.tolist()))
        self._say("X'y =", *grid([[value] for value in xty]))

    def _on_augment(self, rows: list[list[Any]]) -> None:
        self._say("To invert X'X, set the identity beside it and reduce:", *self._halves(rows))
        self._reduced = rows

    def _on_swap(self, rows: list[list[Any]], r: int, other: int) -> None:
        self._operation(f"Swap R{r + 1} and R{other + 1}, for the stronger pivot", rows)

    def _on_divide(self, rows: list[list[Any]], r: int, pivot: Any) -> None:
        self._operation(f"R{r + 1} = R{r + 1} / {bracketed(pivot)}", rows)

    def _on_subtract(self, rows: list[list[Any]], i: int, factor: Any, r: int) -> None:
        self._operation(f"R{i + 1} = R{i + 1} - {bracketed(factor)} * R{r + 1}", rows)

    def _on_step(self, theta: list[float], cost: float, gradient: list[float]) -> None:
        if not self._steps:
            self._sizes = cost * DUST, max(map(abs, gradient))
        level, slope = _swept([cost], self._sizes[0]), _swept(gradient, self._sizes[1])
        self._steps.append([len(self._steps), *level, *_swept(theta, max(map(abs, theta))), *slope])

    def _operation(self, text: str, rows: list[list[Any]]) -> None:
        self._operations += 1
        if self._operations <= MOST_OPERATIONS:
            self._say(text, *self._halves(rows) if len(rows[0]) <= MOST_COLUMNS else [])

    def _heading(self, text: str) -> None:
        self._say(text, "=" * len(text))

    def _line(self, theta: Sequence[Any]) -> None:
        self._say(equation(self.target, ["", *self.names], list(map(rounded, self._clean(theta)))))

    def _clean(self, theta: Sequence[Any]) -> list[Any]:
        """Put 0 for a coefficient whose part in every prediction is only rounding."""
        sizes = [1, *(max(map(abs, column)) for column in zip(*self.X))]
        parts = [t * size for t, size in zip(theta, sizes)]
        swept = _swept(parts, max(map(abs, parts)))
        return [t if part or not size else part for t, size, part in zip(theta, sizes, swept)]

    def _halves(self, rows: list[list[Any]]) -> list[str]:
        n = self._width
        return grid([[*row[:n], "|", *row[n:]] if row[n:] else row for row in rows])

    def _say(self, *lines: str) -> None:
        self.paragraphs.append("\n".join(lines))


def _swept(values: Sequence[Any], size: Any) -> list[Any]:
    return [0 if isinstance(v, float) and abs(v) < DUST * size else v for v in values]


def _root(value: Any) -> str:
    if not is_finite(value):
        return "nan"
    return rounded(Ratio(*Fraction(max(value, 0)).as_integer_ratio()).sqrt())
