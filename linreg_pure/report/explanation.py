"""`explain`: choosing the rows, the kind of number and the algorithms to work through."""

from __future__ import annotations

import math
import warnings
from fractions import Fraction
from typing import Any

from ..data.samples import Samples
from ..design import Design, times
from ..design.tables import prepared
from ..errors import DataWarning, InputError, NotEnoughDataError, OptionError
from ..fitting.options import Options
from ..matrix import Matrix
from ..model import LinearRegression
from .working import Working

# Fractions are used up to this many products and features: about a tenth of a second's work.
EXACT_PRODUCTS, EXACT_FEATURES = 30_000, 10
# Beyond this many products or rows, which are slow even in floats, only some of the rows are used.
MOST_PRODUCTS, MOST_ROWS = 2_000_000, 20_000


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
    standardize: bool = True,
    formula: str | None = None,
) -> Explanation:
    """Return the working of one solver, or by default of each that applies, on these numbers.

    Given a `Matrix` alone, it shows Gauss-Jordan elimination.
    """
    if isinstance(X, Matrix) and y is None:
        working = Working([], [], [], "")
        cells = X.tolist()
        working.elimination(_as_fractions(cells) if max(X.shape) <= EXACT_FEATURES else cells)
        return Explanation("\n\n".join(working.paragraphs))
    if y is None and formula is None:
        raise InputError("explain needs y as well as X, or a formula, or just a Matrix(rows)")
    target = str(getattr(y, "name", "") or "y")
    if formula is not None:
        X, y, target = _written_out(X, y, formula, target)
    table = Samples(X, y, None)
    Options(LinearRegression(solver or "normal_equation").get_params()).check_width(table.width)
    rows: list[Any] = [row for block in table.blocks() for row in zip(*block.columns)]
    if not rows:
        raise NotEnoughDataError("there are no rows to explain")
    most = min(max(MOST_PRODUCTS // len(rows[0]) ** 2, 3 * len(rows[0])), MOST_ROWS)
    stride = math.ceil(len(rows) / most)
    notice = f"To keep this quick, the working uses one row in every {stride}, of {len(rows):,}."
    rows = rows[::stride]
    exact = table.width <= EXACT_FEATURES and len(rows) * len(rows[0]) ** 2 <= EXACT_PRODUCTS
    rows = _as_fractions(rows) if exact else rows
    names = Design(table.names, table.width).column_names()
    working = Working([row[:-1] for row in rows], [row[-1] for row in rows], names, target)

    if stride > 1:
        working.paragraphs.append(notice)
    if solver == "closed_form" or solver is None and table.width == 1:
        working.closed_form()
    if solver in (None, "normal_equation"):
        working.normal_equation()
    if solver in (None, "gradient_descent"):
        rate = _stable_rate(working.X, standardize) if learning_rate is None else learning_rate
        working.gradient_descent(rate, steps, standardize)
    if not exact or solver == "gradient_descent":
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DataWarning)
            model = LinearRegression().fit(table)
        working.model_answer([model.intercept_, *model.coef_])
    return Explanation("\n\n".join(working.paragraphs))


def _as_fractions(rows: list[Any]) -> list[Any]:
    """Convert them by way of their text, so that 0.1 is 1/10."""
    return [[Fraction(str(cell + 0)) for cell in row] for row in rows]


def _stable_rate(X: Any, standardize: bool) -> float:
    """Return 1 over a bound on the eigenvalues of XᵀX/m: its trace, which is p if standardised."""
    if standardize:
        return 1 / max(len(X[0]), 2)
    return 1 / (1 + sum(float(x) ** 2 for row in X for x in row) / len(X))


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
    left = design.response
    return dict(zip(design.term_names(), columns)), y, left.label() if left else target
