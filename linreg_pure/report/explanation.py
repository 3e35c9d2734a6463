"""The working of a fit, written down as `textbook` does it."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from .. import textbook
from ..data.samples import Samples
from ..design import Design, times
from ..design.tables import prepared
from ..errors import DataWarning, NotEnoughDataError, OptionError, SingularMatrixError
from ..fitting.options import Options
from ..inference.layout import aligned
from ..matrix import Matrix
from ..model import LinearRegression
from ..runtime import dot
from .equation import equation

# Beyond these, a table is shown by its two ends, and the row operations by the first few.
MOST_ROWS, MOST_COLUMNS, MOST_OPERATIONS = 12, 10, 24
# Fractions are used up to this many products and features: about a tenth of a second's work.
EXACT_PRODUCTS, EXACT_FEATURES = 30_000, 10
# Beyond this many products, a second's work even in floats, only some of the rows are used.
MOST_PRODUCTS = 2_000_000
# A fraction that takes more characters than this is shown as a decimal.
LONGEST_FRACTION = 11


class Explanation(str):
    """Text that a prompt or a notebook shows as it is, without quotes."""

    __repr__ = str.__str__


def explain(
    X: Any,
    y: Any = None,
    solver: str | None = None,
    learning_rate: float | None = None,
    steps: int = 10,
    *,
    formula: str | None = None,
) -> Explanation:
    """Return the working of one solver, or by default of each that applies, on these numbers."""
    target = str(getattr(y, "name", "") or "y")
    if formula is not None:
        X, y, target = _written_out(X, y, formula, target)
    table = Samples(X, y, None)
    Options(LinearRegression(solver or "normal_equation").get_params()).check_width(table.width)
    rows = [row for block in table.blocks() for row in zip(*block.columns)]
    if not rows:
        raise NotEnoughDataError("there are no rows to explain")
    stride = math.ceil(len(rows) / max(MOST_PRODUCTS // len(rows[0]) ** 2, 3 * len(rows[0])))
    notice = f"To keep this quick, the working uses one row in every {stride}, of {len(rows):,}."
    rows = rows[::stride]
    exact = table.width <= EXACT_FEATURES and len(rows) * len(rows[0]) ** 2 <= EXACT_PRODUCTS
    if exact:  # by way of the text, so that 0.1 is 1/10
        rows = [tuple(Fraction(str(cell + 0)) for cell in row) for row in rows]
    names = Design(table.names, table.width).column_names()
    working = _Working([row[:-1] for row in rows], [row[-1] for row in rows], names, target)

    if stride > 1:
        working.paragraphs.append(notice)
    if solver == "closed_form" or solver is None and table.width == 1:
        working.closed_form()
    if solver in (None, "normal_equation"):
        working.normal_equation()
    if solver in (None, "gradient_descent"):
        # Standardised, XᵀX/m has no eigenvalue above the number of features, so this is stable.
        rate = 1 / max(table.width, 2) if learning_rate is None else learning_rate
        working.gradient_descent(rate, steps)
    if not exact or solver == "gradient_descent":
        working.compare(table)
    return Explanation("\n\n".join(working.paragraphs))


def _written_out(X: Any, y: Any, formula: str, target: str) -> tuple[Any, Any, str]:
    """Return a formula's terms as named columns, with y and its name."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DataWarning)
        design = LinearRegression(formula=formula).fit(X, y).learned().design
    if not design.formula.intercept:
        raise OptionError("the textbook's algorithms always have an intercept; leave out the 0")
    X, y, _, _ = prepared(design, X, y, None, False)
    columns: list[list[Any]] = [[] for _ in design.terms]
    for block in design.features(X).blocks():
        for column, more in zip(columns, design.expand(block.columns, times)):
            column += more
    left = design.formula.response
    return dict(zip(design.term_names(), columns)), y, left.label() if left else target


class _Working:
    """Runs the functions of `textbook`, and writes down each step that they record."""

    def __init__(self, X: list[Any], y: list[Any], names: list[str], target: str) -> None:
        self.X, self.y, self.names, self.target = X, y, names, target
        self.paragraphs: list[str] = []
        self._operations = 0
        self._steps: list[list[Any]] = []

    def closed_form(self) -> None:
        self._heading("The closed form")
        intercept, slope = textbook.closed_form(self.X, self.y, self._record)
        self._say(
            f"slope     = sum(dx*dy) / sum(dx*dx)   = {_both(slope)}",
            f"intercept = mean(y) - slope * mean(x) = {_both(intercept)}",
        )
        self._line([intercept, slope])

    def normal_equation(self) -> None:
        self._heading("The normal equation: theta = inverse(X'X) X'y, where ' transposes")
        try:
            theta = textbook.normal_equation(self.X, self.y, self._record)
        except SingularMatrixError:
            self._say(
                "A column has no pivot left, so X'X is singular: that column of X is a combination",
                "of the others, and many thetas fit equally well. LinearRegression drops it.",
            )
            return
        if self._operations > MOST_OPERATIONS:
            self._say(f"... and {self._operations - MOST_OPERATIONS} more row operations.")
        self._say("The right half is now inverse(X'X). Multiplying X'y by it gives theta:")
        self._say(*_grid([[name, _both(t)] for name, t in zip(["intercept", *self.names], theta)]))
        self._line(theta)

    def gradient_descent(self, rate: float, steps: int) -> None:
        self._heading("Gradient descent")
        Z, means, sds = textbook.standardize([list(map(float, row)) for row in self.X])
        self._say("Standardise each feature, z = (x - mean) / sd:")
        self._say(*_grid([["", "mean", "sd"], *zip(self.names, means, sds)]))
        y = list(map(float, self.y))
        (level, *theta), costs = textbook.gradient_descent(Z, y, rate, steps, self._record)
        self._say(
            "The cost is J = sum((Z theta - y)^2) / 2m, and its gradient is Z'(Z theta - y) / m.",
            f"From theta = 0, each step subtracts {rate:g} (the learning rate) times the gradient:",
        )
        places = range(len(theta) + 1)
        head = ["step", "cost", *(f"theta{j}" for j in places), *(f"gradient{j}" for j in places)]
        self._say(*_grid([head, *self._steps]))
        if costs and not self._steps[-1][1] <= costs[0]:
            self._say("The cost is growing: the learning rate is too large.")
            return
        self._say("Undo the standardising (slope = theta / sd) to get the line reached so far:")
        slopes = [t / sd for t, sd in zip(theta, sds)]
        self._line([level - dot(slopes, means), *slopes])

    def compare(self, table: Samples) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DataWarning)
            model = LinearRegression().fit(table)
        self._say("That working was done in floats. On all the rows, LinearRegression gives:")
        self._line([model.intercept_, *model.coef_])

    # The steps, by the names that `textbook` and `elimination` record them under

    def _record(self, step: str, *values: Any) -> None:
        getattr(self, "_on_" + step)(*values)

    def _on_sums(self, x_mean: Any, y_mean: Any, dx: Any, dy: Any, sxy: Any, sxx: Any) -> None:
        self._say(f"mean(x) = {_both(x_mean)}", f"mean(y) = {_both(y_mean)}")
        self._say("Take the means away, dx = x - mean(x) and dy = y - mean(y), and multiply:")
        rows = [["", x, y, a, b, a * b, a * a] for (x,), y, a, b in zip(self.X, self.y, dx, dy)]
        head = ["", "x", "y", "dx", "dy", "dx*dy", "dx*dx"]
        self._say(*_grid([head, *rows, ["sum", "", "", "", "", sxy, sxx]]))

    def _on_products(self, X: Matrix, xtx: Matrix, xty: list[Any]) -> None:
        self._say("X has a column of ones for the intercept:", *_grid(X.tolist()))
        self._say("X'X =", *_grid(xtx.tolist()))
        self._say("X'y =", *_grid([[value] for value in xty]))

    def _on_augment(self, rows: list[list[Any]]) -> None:
        self._say("To invert X'X, set the identity beside it and reduce:", *_halves(rows))

    def _on_swap(self, rows: list[list[Any]], r: int, other: int) -> None:
        self._operation(f"Swap R{r + 1} and R{other + 1}, for the stronger pivot", rows)

    def _on_divide(self, rows: list[list[Any]], r: int, pivot: Any) -> None:
        self._operation(f"R{r + 1} = R{r + 1} / {_factor(pivot)}", rows)

    def _on_subtract(self, rows: list[list[Any]], i: int, factor: Any, r: int) -> None:
        self._operation(f"R{i + 1} = R{i + 1} - {_factor(factor)} * R{r + 1}", rows)

    def _on_step(self, theta: list[float], cost: float, gradient: list[float]) -> None:
        self._steps.append([len(self._steps), cost, *theta, *gradient])

    def _operation(self, text: str, rows: list[list[Any]]) -> None:
        self._operations += 1
        if self._operations <= MOST_OPERATIONS:
            self._say(text, *_halves(rows) if 2 * len(rows) <= MOST_COLUMNS else [])

    def _heading(self, text: str) -> None:
        self._say(text, "=" * len(text))

    def _line(self, theta: Sequence[Any]) -> None:
        self._say(equation(self.target, ["", *self.names], [_rounded(t) for t in theta]))

    def _say(self, *lines: str) -> None:
        self.paragraphs.append("\n".join(lines))


def _halves(rows: list[list[Any]]) -> list[str]:
    return _grid([[*row[: len(rows)], "|", *row[len(rows) :]] for row in rows])


def _grid(rows: Iterable[Sequence[Any]]) -> list[str]:
    """Return a table's lines, indented and abridged."""
    table = [_ends(row, MOST_COLUMNS + 1, "...") for row in _ends(list(rows), MOST_ROWS + 1, [])]
    width = len(table[0])
    return aligned([["", *map(_short, row or ["..."] * width)] for row in table])


def _ends(items: Sequence[Any], most: int, gap: Any) -> list[Any]:
    return list(items) if len(items) <= most else [*items[: most - 4], gap, *items[-3:]]


def _short(value: Any) -> str:
    """Write a number exactly if that is short, and otherwise to six digits."""
    if isinstance(value, (str, int)):
        return str(value)
    if isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) < 10**15:
        if value.denominator == 1:
            return str(value)
        if 10**4 % value.denominator == 0 and value.denominator > 4:
            return str(Decimal(value.numerator) / value.denominator)
        if len(str(value)) <= LONGEST_FRACTION:
            return str(value)
    return _rounded(value)


def _rounded(value: Any) -> str:
    if isinstance(value, Fraction) and value and not 1e-300 < abs(value) < 1e300:
        return f"{Decimal(value.numerator) / value.denominator:.6g}"
    return f"{float(value) + 0.0:.6g}"


def _both(value: Any) -> str:
    text = _short(value)
    return f"{text} = {_rounded(value)}" if "/" in text else text


def _factor(value: Any) -> str:
    text = _short(value)
    return f"({text})" if "/" in text or text.startswith("-") else text
