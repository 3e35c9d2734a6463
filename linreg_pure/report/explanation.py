"""`explain`: choosing the rows, the kind of number and the algorithms to work through."""

from __future__ import annotations

import random
from collections.abc import Sequence
from fractions import Fraction

from ..design import Design
from ..errors import InputError, NotEnoughDataError, OptionError
from ..fitting.options import Options
from ..fitting.pipeline import fit_observations, plan_for
from ..matrix.dense import Matrix
from ..model import LinearRegression, warn_of
from ..moments import term_values, times
from ..observations.in_memory import MemoryObservations
from .typesetting import Value
from .working import Working

# Fractions are used up to this many features, and this many products of two cells: about a tenth of
# a second's work.
EXACT_FEATURES = 10
EXACT_PRODUCTS = 30_000
# Beyond this many products or rows, which are slow even in floats, only some of the rows are used.
MOST_PRODUCTS = 2_000_000
MOST_ROWS = 20_000
# However wide the table, a sample has this many rows for each parameter.
ROWS_PER_PARAMETER = 3


class Explanation(str):
    """Text that a prompt or a notebook shows as it is, without quotes."""

    __repr__ = str.__str__


def explain(
    X: object,
    y: object = None,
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
        rows = X.tolist()
        working.elimination(_as_fractions(rows) if max(X.shape) <= EXACT_FEATURES else rows)
        return Explanation("\n\n".join(working.paragraphs))
    if y is None and formula is None:
        raise InputError("explain needs y as well as X, or a formula, or just a Matrix(rows)")
    observations = MemoryObservations(X, y)
    text = explain_rows(observations, solver, learning_rate, steps, standardize, formula)
    warn_of(observations.gap_notes())
    return Explanation(text)


def explain_rows(
    observations: MemoryObservations,
    solver: str | None,
    learning_rate: float | None,
    steps: int,
    standardize: bool,
    formula: str | None,
) -> str:
    """Do as `explain` does, on rows that have been gathered already."""
    if observations.row_count == 0:
        raise NotEnoughDataError("there are no rows to explain")
    design = _design_of(observations, formula)
    names = design.term_names()
    _options(solver or "normal_equation").require_size(len(names))
    all_rows = _written_out(design, observations)
    cells_in_a_row = len(names) + 1
    rows: Sequence[Sequence[Value]] = _few_enough(all_rows)
    is_exact = len(names) <= EXACT_FEATURES and len(rows) * cells_in_a_row**2 <= EXACT_PRODUCTS
    if is_exact:
        rows = _as_fractions(rows)
    target = design.target_name(observations)
    if design.offset is not None:
        target += f" - ({design.offset.text})"
    working = Working([row[:-1] for row in rows], [row[-1] for row in rows], names, target)

    if len(rows) < len(all_rows):
        working.paragraphs.append(
            "To keep this quick, the working uses a sample:"
            f" {len(rows):,} of {len(all_rows):,} rows."
        )
    if solver == "closed_form" or (solver is None and len(names) == 1):
        working.closed_form()
    if solver in (None, "normal_equation"):
        working.normal_equation()
    if solver in (None, "gradient_descent"):
        rate = _stable_rate(working.X, standardize) if learning_rate is None else learning_rate
        working.gradient_descent(rate, steps, standardize)
    if not is_exact or solver == "gradient_descent":
        fit = fit_observations(observations, _options(formula=formula))
        working.model_answer(fit.outcome().estimates)
    return "\n\n".join(working.paragraphs)


def _options(solver: str = "normal_equation", formula: str | None = None) -> Options:
    return Options(LinearRegression(solver, formula=formula).get_params())


def _design_of(observations: MemoryObservations, formula: str | None) -> Design:
    """Return the design that a model would have, or refuse one that the textbook cannot fit."""
    options = _options(formula=formula)
    plan = plan_for(observations, options)
    # A formula's levels are known only once its rows have been read.
    design = plan if isinstance(plan, Design) else fit_observations(observations, options).design
    design.refuse_absorbed("explain")
    if not design.has_intercept:
        raise OptionError("the textbook's algorithms always have an intercept; leave out the 0")
    if not design.terms:
        raise InputError("X has no columns")
    return design


def _written_out(design: Design, observations: MemoryObservations) -> list[tuple[float, ...]]:
    """Return each complete row as its terms, followed by its y."""
    rows: list[tuple[float, ...]] = []
    for block in design.encode(observations):
        terms = term_values(design.terms, [column.cells for column in block.features], times)
        rows += zip(*terms, block.y.cells)
    return rows


def _few_enough(rows: list[tuple[float, ...]]) -> list[tuple[float, ...]]:
    """Return all the rows or, if that would be slow, a sample that is the same every time.

    Every nth row would not do, since a column may repeat with that period. The sample also has the
    row of each column's least and greatest value, so that no column is constant by chance.
    """
    parameters = len(rows[0]) if rows else 1
    affordable = MOST_PRODUCTS // parameters**2
    limit = min(max(affordable, ROWS_PER_PARAMETER * parameters), MOST_ROWS)
    if len(rows) <= limit:
        return rows
    places = set(random.Random(0).sample(range(len(rows)), limit))
    for column in zip(*rows):
        places.add(column.index(min(column)))
        places.add(column.index(max(column)))
    return [rows[i] for i in sorted(places)]


def _as_fractions(rows: Sequence[Sequence[Value]]) -> list[list[Value]]:
    """Convert the cells by way of their text, so that 0.1 is 1/10. Adding 0 makes a bool an int."""
    return [[Fraction(str(cell + 0)) for cell in row] for row in rows]


def _stable_rate(X: Sequence[Sequence[Value]], standardize: bool) -> float:
    """Return 1 over a bound on the eigenvalues of XᵀX/m, none of which exceeds their sum.

    That sum is the trace. Once standardised, the intercept's eigenvalue is 1 and the others sum to
    p. With one feature a rate of 1 would arrive in one step, so ½ is used, which shows a descent.
    """
    if standardize:
        return 1 / max(len(X[0]), 2)
    return 1 / (1 + sum(float(x) ** 2 for row in X for x in row) / len(X))
