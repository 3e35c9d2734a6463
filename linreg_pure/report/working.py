"""The working of a fit, written down as `textbook` does it.

The symbols are those of `textbook`: X has m rows, θ (theta) holds the coefficients, intercept
first, and h is a row's prediction. "Dust" is a float that would be 0 but for rounding. It is
shown as 0, which is what a student who works by hand will get.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, cast

from .. import textbook
from ..arithmetic import Ratio
from ..data.cells import is_finite
from ..matrix import dot, eliminate, identity
from ..matrix.dense import Matrix
from ..matrix.pivoting import reduction_steps
from ..textbook.first_week import deviations, gradient, mean
from .equation import equation
from .typesetting import MOST_COLUMNS, Cell, Value, bracketed, grid, rounded, with_decimal

if TYPE_CHECKING:
    from ..matrix import Rows

# Only this many row operations are shown, since each prints the whole matrix.
MOST_OPERATIONS = 24
# A float below this share of the numbers that it came from is dust: some hundreds of roundings.
DUST = 1e-13


class Working:
    """Runs the algorithms of `textbook` on X and y, and writes their steps in `paragraphs`.

    `names` are those of the columns of X, and `target` is the name of y.
    """

    def __init__(
        self, X: Sequence[Sequence[Value]], y: Sequence[Value], names: list[str], target: str
    ) -> None:
        self.X = X
        self.y = y
        self.names = names
        self.target = target
        self.paragraphs: list[str] = []
        self._parameter_names = ["intercept", *names]
        self._left_width = len(names) + 1  # of A, in the matrix [A | I] that is being reduced
        self._inverse: list[list[Value]] = []  # (XᵀX)⁻¹, once it has been worked out
        self._operation_count = 0
        self._descent = _DescentTable()

    # The closed form

    def closed_form(self) -> None:
        """Work out the slope and the intercept from the sums."""
        self._heading("The closed form")
        intercept, slope = textbook.closed_form(self.X, self.y)
        self._say_sums()
        self._say(
            f"slope     = sum(dx*dy) / sum(dx*dx)   = {with_decimal(slope)}",
            f"intercept = mean(y) - slope * mean(x) = {with_decimal(intercept)}",
        )
        self._say_equation([intercept, slope])

    def _say_sums(self) -> None:
        """Tabulate the deviations dx and dy from the means, with Σdx·dy and Σdx²."""
        xs = [x for (x,) in self.X]
        ys = list(self.y)
        x_deviations = deviations(xs)
        y_deviations = deviations(ys)
        self._say(f"mean(x) = {with_decimal(mean(xs))}", f"mean(y) = {with_decimal(mean(ys))}")
        self._say("Take the means away, dx = x - mean(x) and dy = y - mean(y), and multiply:")
        table: list[list[Cell]] = [["", "x", "y", "dx", "dy", "dx*dy", "dx*dx"]]
        for x, y, dx, dy in zip(xs, ys, x_deviations, y_deviations):
            table.append(["", x, y, dx, dy, dx * dy, dx * dx])
        sxy = dot(x_deviations, y_deviations)
        sxx = dot(x_deviations, x_deviations)
        table.append(["sum", "", "", "", "", sxy, sxx])
        self._say(*grid(table))

    # The normal equation

    def normal_equation(self) -> None:
        """Invert XᵀX, and go on to R² and the standard errors."""
        self._heading("The normal equation: theta = inverse(X'X) X'y, where ' transposes")
        xtx, xty = self._say_products()
        augmented = _beside_identity(xtx)
        self._say("To invert X'X, set the identity beside it and reduce:", *self._halves(augmented))
        if self._reduce(augmented) < len(xtx):
            self._say(
                "A column has no pivot left, so X'X is singular: that column of X is a combination",
                "of the others, and many thetas fit equally well. LinearRegression drops it.",
            )
            return
        self._say_operations_left_out()
        self._inverse = [row[len(xtx) :] for row in augmented]
        theta = self._theta_without_dust(Matrix(self._inverse) @ xty)
        self._say("The right half is now inverse(X'X). Multiplying X'y by it gives theta:")
        table = [[name, with_decimal(t)] for name, t in zip(self._parameter_names, theta)]
        self._say(*grid(table))
        self._say_equation(theta)
        self._say_quality(theta)

    def _say_products(self) -> tuple[list[list[Value]], list[Value]]:
        """Show X with its column of ones, and show and return XᵀX and Xᵀy."""
        X = Matrix([[1, *row] for row in self.X])
        xtx = (X.T @ X).tolist()
        xty = X.T @ self.y
        self._say("X has a column of ones for the intercept:", *grid(X.tolist()))
        self._say("X'X =", *grid(xtx))
        self._say("X'y =", *grid([[value] for value in xty]))
        return xtx, xty

    def _say_quality(self, theta: Sequence[Value]) -> None:
        """Work out R² = 1 - RSS/TSS and the standard errors, where the data allow them."""
        self._heading("How well it fits")
        rss, tss = self._work_out_squares(theta)
        if tss != 0:
            r_squared = with_decimal(1 - rss / tss)
            self._say(f"R^2 = 1 - {bracketed(rss)} / {bracketed(tss)} = {r_squared}")
        if len(self.y) > len(theta):
            self._say_standard_errors(rss)

    def _work_out_squares(self, theta: Sequence[Value]) -> tuple[Value, Value]:
        """Show and return the residual and total sums of squares, Σ(y - h)² and Σ(y - ȳ)²."""
        y_mean = mean(list(self.y))
        fitted = textbook.predict(self.X, theta)
        residuals = [y - h for y, h in zip(self.y, fitted)]
        residuals = _without_dust(residuals, _largest_size(self.y))
        residual_squares = [residual * residual for residual in residuals]
        total_squares = [(y - y_mean) * (y - y_mean) for y in self.y]
        rss = sum(residual_squares)
        tss = sum(total_squares)
        if len(theta) <= MOST_COLUMNS:  # with more, nobody works out each h by hand
            table: list[list[Cell]] = [["", "y", "h", "y-h", "(y-h)^2", "(y-mean)^2"]]
            for row in zip(self.y, fitted, residuals, residual_squares, total_squares):
                table.append(["", *row])
            table.append(["sum", "", "", "", rss, tss])
            self._say(*grid(table))
        else:
            self._say(
                f"sum((y-h)^2) = {with_decimal(rss)}, and sum((y-mean)^2) = {with_decimal(tss)}"
            )
        return rss, tss

    def _say_standard_errors(self, rss: Value) -> None:
        """Tabulate √(s²·(XᵀX)⁻¹ⱼⱼ) for each θⱼ, where s² = RSS / (m - the number of parameters)."""
        m = len(self.y)
        parameters = len(self._parameter_names)
        variance = rss / (m - parameters)
        self._say(
            f"The noise has variance s^2 = {bracketed(rss)} / ({m} rows - {parameters}"
            f" parameters) = {with_decimal(variance)}",
            "Each standard error is sqrt(s^2 * d), where d is on the diagonal of inverse(X'X):",
        )
        table: list[list[Cell]] = [["", "d", "std error"]]
        for j, name in enumerate(self._parameter_names):
            diagonal = self._inverse[j][j]
            table.append([name, diagonal, _written_root(variance * diagonal)])
        self._say(*grid(table))

    # Gauss-Jordan elimination, alone or as part of the normal equation

    def elimination(self, rows: list[list[Value]]) -> None:
        """Reduce any matrix, and invert it if that can be done."""
        self._heading("Gauss-Jordan elimination")
        width = len(rows[0])
        is_square = len(rows) == width
        self._left_width = width
        if is_square:
            rows = _beside_identity(rows)
            self._say("Set the identity beside it and reduce:", *self._halves(rows))
        else:
            self._say("Reduce:", *self._halves(rows))

        rank = self._reduce(rows)
        self._say_operations_left_out()
        if is_square and rank == width:
            verdict = "The left half is now the identity, so the right half is the inverse:"
            self._say(verdict, *grid([row[width:] for row in rows]))
            return
        verdict = "it is singular and has no inverse" if is_square else "this is its reduced form"
        left_half = [row[:width] for row in rows]
        self._say(f"No pivot is left. Its rank is {rank}; {verdict}:", *grid(left_half))

    def _reduce(self, rows: list[list[Value]]) -> int:
        """Reduce the left half in place, showing each row operation, and return its rank.

        The stronger pivot is the entry that is larger in proportion to the rest of its own row.
        """
        rank = 0
        for r, old, c in reduction_steps(rows, self._left_width):
            if old != r:
                self._say_operation(f"Swap R{r + 1} and R{old + 1}, for the stronger pivot", rows)
            self._say_clearing(rows, r, c)
            rank += 1
        return rank

    def _say_clearing(self, before: list[list[Value]], r: int, c: int) -> None:
        """Show how the pivot in row r is about to clear column c, one row at a time."""
        after: Rows = before
        if self._operation_count < MOST_OPERATIONS:  # or else they are only counted
            after = list(map(list, before))
            eliminate(after, r, c)
        shown = list(before)
        shown[r] = after[r]
        self._say_operation(f"R{r + 1} = R{r + 1} / {bracketed(before[r][c])}", shown)
        for i, row in enumerate(before):
            if row[c] and i != r:
                shown[i] = after[i]
                self._say_operation(f"R{i + 1} = R{i + 1} - {bracketed(row[c])} * R{r + 1}", shown)

    def _say_operation(self, operation: str, rows: list[list[Value]]) -> None:
        """Count a row operation. Show it if it is an early one, with the matrix if that fits."""
        self._operation_count += 1
        if self._operation_count > MOST_OPERATIONS:
            return
        if len(rows[0]) <= MOST_COLUMNS:
            self._say(operation, *self._halves(rows))
        else:
            self._say(operation)

    def _say_operations_left_out(self) -> None:
        """Say how many row operations were not shown, if any."""
        left_out = self._operation_count - MOST_OPERATIONS
        if left_out > 0:
            self._say(f"... and {left_out} more row operations.")

    def _halves(self, rows: list[list[Value]]) -> list[str]:
        """Return the lines of a matrix, with a bar before its right half if it has one."""
        width = self._left_width
        if len(rows[0]) == width:
            return grid(rows)
        return grid([[*row[:width], "|", *row[width:]] for row in rows])

    # Gradient descent

    def gradient_descent(self, rate: float, steps: int, standardize: bool) -> None:
        """Tabulate the steps, and give the line that they reach."""
        self._heading("Gradient descent")
        features = [[float(x) for x in row] for row in self.X]
        if standardize:
            features, means, sds = textbook.standardize(features)
            self._say("Standardise each feature, z = (x - mean) / sd:")
            self._say(*grid([["", "mean", "sd"], *zip(self.names, means, sds)]))
        else:
            means = [0.0] * len(self.names)
            sds = [1.0] * len(self.names)
        y = [float(value) for value in self.y]
        run = textbook.DescentRun(features, y, rate, steps)
        for theta in run.path():
            self._descent.add(theta, run.cost(theta), gradient(run.X, run.y, theta))
        self._say_steps(rate, "Z" if standardize else "X")

        if not self._descent.last_cost <= run.cost(run.start):  # a NaN counts as growth
            self._say("The cost is growing: the learning rate is too large.")
            return
        if standardize:
            self._say("Undo the standardising (slope = theta / sd) to get the line reached so far:")
        else:
            self._say("The line reached so far:")
        self._say_equation(_unstandardized(theta, means, sds))

    def _say_steps(self, rate: float, matrix: str) -> None:
        """State the rule of descent, with `matrix` as the features' letter, and show its steps."""
        self._say(
            f"The cost is J = sum(({matrix} theta - y)^2) / 2m,"
            f" and its gradient is {matrix}'({matrix} theta - y) / m.",
            f"From theta = 0, each step subtracts {rate:g} (the learning rate) times the gradient:",
        )
        indices = range(len(self._parameter_names))
        headings = ["step", "cost"]
        headings += [f"theta{j}" for j in indices]
        headings += [f"gradient{j}" for j in indices]
        self._say(*grid([headings, *self._descent.rows]))

    # The model's answer

    def model_answer(self, theta: Sequence[Value]) -> None:
        """Give LinearRegression's intercept and coefficients, to check a working in floats by."""
        self._say("That working was done in floats. On all the rows, LinearRegression gives:")
        self._say_equation(theta)

    # What the sections share

    def _say(self, *lines: str) -> None:
        """Add a paragraph of these lines."""
        self.paragraphs.append("\n".join(lines))

    def _heading(self, text: str) -> None:
        """Add an underlined heading."""
        self._say(text, "=" * len(text))

    def _say_equation(self, theta: Sequence[Value]) -> None:
        """Add the equation that has these coefficients."""
        figures = [rounded(t) for t in self._theta_without_dust(theta)]
        self._say(equation(self.target, ["", *self.names], figures))

    def _theta_without_dust(self, theta: Sequence[Value]) -> list[Value]:
        """Put 0 for each θⱼ whose effect, θⱼ·max|xⱼ|, is dust beside the largest such effect.

        The coefficients themselves cannot be compared, since each has its own units.
        """
        column_sizes = [1, *map(_largest_size, zip(*self.X))]  # the intercept's column is all ones
        effects = [t * size for t, size in zip(theta, column_sizes)]
        effects = _without_dust(effects, _largest_size(effects))
        cleaned: list[Value] = []
        for t, size, effect in zip(theta, column_sizes, effects):
            is_negligible = effect == 0 and size != 0
            cleaned.append(0 if is_negligible else t)
        return cleaned


class _DescentTable:
    """The `rows` of a table of descent: each step's number, cost, θ and gradient, without dust."""

    def __init__(self) -> None:
        self.rows: list[list[Value]] = []
        self.last_cost: Value = 0.0
        self._cost_scale = 0.0
        self._gradient_scale: Value = 0.0

    def add(self, theta: Sequence[float], cost: float, gradient: Sequence[float]) -> None:
        """Add a step's row. Its cost and gradient are judged against those of the first step."""
        step = len(self.rows)
        if step == 0:
            # A cost is a sum of squares, so its dust is below DUST² of the first cost.
            # `_without_dust` supplies the second factor.
            self._cost_scale = cost * DUST
            self._gradient_scale = _largest_size(gradient)
        (self.last_cost,) = _without_dust([cost], self._cost_scale)
        shown_theta = _without_dust(theta, _largest_size(theta))
        shown_gradient = _without_dust(gradient, self._gradient_scale)
        self.rows.append([step, self.last_cost, *shown_theta, *shown_gradient])


def _beside_identity(rows: list[list[Value]]) -> list[list[Value]]:
    """Return [A | I] for a square A."""
    return [row + unit_row for row, unit_row in zip(rows, identity(len(rows)))]


def _unstandardized(
    theta: Sequence[float], means: Sequence[float], sds: Sequence[float]
) -> list[float]:
    """Return the coefficients for x, given those for z = (x - mean) / sd.

    θ₀ + Σθⱼ·zⱼ = (θ₀ - Σslopeⱼ·meanⱼ) + Σslopeⱼ·xⱼ, where slopeⱼ = θⱼ / sdⱼ.
    """
    slopes = [t / sd for t, sd in zip(theta[1:], sds)]
    intercept = theta[0] - dot(slopes, means)
    return [intercept, *slopes]


def _largest_size(values: Sequence[Value]) -> Value:
    """Return max|vᵢ|."""
    sizes = cast(Iterable[Value], map(abs, values))  # mypy cannot follow `abs` through a union
    return max(sizes)


def _without_dust(values: Sequence[Value], scale: Value) -> list[Value]:
    """Put 0 for each float that is dust beside `scale`. A Fraction is exact, and so never dust."""
    return [0 if isinstance(v, float) and abs(v) < DUST * scale else v for v in values]


def _written_root(variance: Value) -> str:
    """Write the square root of a variance, which rounding may have left below 0.

    The root is taken as a Ratio's, because a Fraction may be beyond the range of a float.
    """
    if not is_finite(variance):
        return "nan"
    exact = Fraction(max(variance, 0))
    return rounded(Ratio(exact.numerator, exact.denominator).sqrt())
