"""The best line or curve through the page's points, with all that is shown about it."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..errors import LinregError
from ..fitting.options import checked_options
from ..fitting.pipeline import fit_observations
from ..matrix import dot
from ..model import LinearRegression
from ..observations.in_memory import MemoryObservations
from ..report.equation import equation, usable_equation
from ..text_table import figure
from ..textbook.first_week import deviations, mean, subtract
from .questions import Answer, Question

MOST_DEGREE = 9
# A curve that is drawn as this many straight pieces looks smooth.
PIECES = 120
# The curve runs this share of the frame beyond each side, and so off the picture.
OVERRUN = 0.06


def answer(question: Question) -> Answer:
    """Return the fit, or a `message` that says why there is none."""
    wanted = int(question.number("degree", 1, MOST_DEGREE))
    x = question.x
    y = question.y
    reason = question.why_no_line()
    if reason:
        return {"axes": question.axes(), "message": reason}
    degree = min(wanted, len(set(x)) - 1)
    options = checked_options(LinearRegression(degree=degree).get_params())
    try:
        model = LinearRegression.holding(fit_observations(MemoryObservations(x, y), options))
    except LinregError as error:
        return {"axes": question.axes(), "message": f"There is no fit: {error}."}

    fitted = model.predict(x)
    summary = model.summary()
    has_noise = summary.df_resid > 0
    checks = model.diagnose(x, y) if has_noise else None
    leverages = [1.0] * len(x) if checks is None else checks.leverage
    grid = _grid(question)
    is_sound = not summary.dropped  # or else the curve is not determined between the points
    band = model.predict_interval(grid, kind="confidence") if has_noise and is_sound else []
    measures = [
        ("R²", summary.r_squared),
        ("RMSE", summary.rmse),
        ("RMSE on a point left out", math.nan if checks is None else checks.loo_rmse),
    ]
    written = equation("y", ["", "x"], list(map(figure, summary.estimates)))
    if degree > 1:  # whose terms may cancel, so that six digits would not do
        written = usable_equation(model.solved(), "y") or f"A curve of degree {degree}"
    arguments = "" if degree == 1 else f"degree={degree}"
    return {
        "axes": question.axes(),
        "message": _message(question, wanted, degree, has_noise, is_sound),
        "equation": written,
        "measures": [(name, _shown(value)) for name, value in measures],
        "curve": list(zip(grid, model.predict(grid))) if is_sound else [],
        "band": [(at, low, high) for at, (low, high) in zip(grid, band)],
        "fitted": fitted,
        "leverages": leverages,
        "rows": _rows(x, y, fitted, leverages),
        "sums": _worked_sums(x, y, fitted, degree),
        "code": (
            f"from linreg_pure import LinearRegression\n\n{question.as_code()}"
            f"model = LinearRegression({arguments}).fit(x, y)\n"
            "print(model.intercept_, model.coef_, model.score(x, y))\n"
        ),
    }


def _grid(question: Question) -> list[float]:
    low, high = question.frame[:2]
    shares = [(1 + 2 * OVERRUN) * k / PIECES - OVERRUN for k in range(PIECES + 1)]
    return [low + share * (high - low) for share in shares]


def _message(question: Question, wanted: int, degree: int, has_noise: bool, is_sound: bool) -> str:
    sentences = []
    if degree < wanted:
        sentences.append(f"{degree + 1} different x can settle only a curve of degree {degree}.")
    if not is_sound:
        sentences.append("The x are too close together for floats to tell these powers apart.")
    if not has_noise:
        sentences.append(
            f"{degree + 1} coefficients can meet {degree + 1} points exactly. Nothing is left over"
            " to show the noise, so there is no band."
        )
    if min(question.y) == max(question.y):
        sentences.append("y never varies, so there is nothing to explain, and R² is 0/0.")
    return " ".join(sentences)


def _shown(value: float) -> str:
    return figure(value, 4) if math.isfinite(value) else "undefined"


def _rows(
    x: Sequence[float], y: Sequence[float], fitted: Sequence[float], leverages: Sequence[float]
) -> list[list[str]]:
    """Return each point's x, y, prediction, error and leverage."""
    rows = []
    for at, actual, h, leverage in zip(x, y, fitted, leverages):
        rows.append([str(at), str(actual), figure(h), figure(h - actual, 4), f"{leverage:.3f}"])
    return rows


def _worked_sums(
    x: list[float], y: list[float], fitted: list[float], degree: int
) -> list[tuple[str, str]]:
    """Return the steps of the closed form, if this is a line, and those of R²."""
    dx = deviations(x)
    dy = deviations(y)
    errors = subtract(fitted, y)
    sums = []
    if degree == 1 and dot(dx, dx):
        slope = dot(dx, dy) / dot(dx, dx)
        sums += [
            ("mean of x", mean(x)),
            ("mean of y", mean(y)),
            ("Sxy = Σ (x − mean x)(y − mean y)", dot(dx, dy)),
            ("Sxx = Σ (x − mean x)²", dot(dx, dx)),
            ("slope = Sxy / Sxx", slope),
            ("intercept = mean y − slope · mean x", mean(y) - slope * mean(x)),
        ]
    sums.append(("RSS = Σ error², the squares' area", dot(errors, errors)))
    sums.append(("TSS = Σ (y − mean y)²", dot(dy, dy)))
    if min(y) < max(y) and dot(dy, dy):
        sums.append(("R² = 1 − RSS / TSS", 1 - dot(errors, errors) / dot(dy, dy)))
    return [(name, figure(value)) for name, value in sums]
