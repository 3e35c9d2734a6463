"""A model's equation, written so that it can be used as printed."""

from __future__ import annotations

import math

from ..fitting import Fit
from ..moments import Y
from ..text_table import visible

USUAL_DIGITS = ".8g"
ALL_DIGITS = ""
# An intercept this many sds of y from zero would lose too much in being cut to the usual digits.
LARGE_INTERCEPT = 10**4


def equation(target: str, names: list[str], figures: list[str]) -> str:
    """Return the fitted equation. The intercept is the figure whose name is empty.

    >>> equation("y", ["", "a", "b"], ["1", "-2.5", "3"])
    'y = 1 - 2.5 * a + 3 * b'
    """
    text = target + " ="
    for j, (name, figure) in enumerate(zip(names, figures)):
        if j > 0:
            figure = "- " + figure[1:] if figure.startswith("-") else "+ " + figure
        text += f" {figure} * {name}" if name else " " + figure
    return visible(text)


def usable_equation(fit: Fit, target: str) -> str:
    """Return the equation; about the data's centre if its terms would otherwise cancel."""
    design = fit.design
    line = fit.outcome().line
    names = design.term_names()
    origin = fit.predictor().origin  # from which floats predict well, if there is one
    if design.has_intercept and (origin is None or any(origin)):
        centre = _round_centre(fit)
        line = line.about(design.terms, centre)
        features = list(map(_less, design.feature_names(), centre))
        for i, term in enumerate(design.terms):
            if any(centre[j] for j in term):
                names[i] = _product(term, features)

    intercept, *slopes = line.rounded()
    digits = ALL_DIGITS if origin is None else USUAL_DIGITS
    figures = [format(slope, digits) for slope in slopes]
    if not design.has_intercept:
        return equation(target, names, figures)
    if 0 < LARGE_INTERCEPT * fit.equations.sd(Y) < abs(intercept):
        digits = ALL_DIGITS
    return equation(target, ["", *names], [format(intercept, digits), *figures])


def _round_centre(fit: Fit) -> list[float]:
    """Return each feature's mean, rounded to the first digit of its sd."""
    centre = fit.centre()
    for place, term in enumerate(fit.design.terms, 1):
        sd = fit.equations.sd(place) if len(term) == 1 else 0
        if sd:
            decimals = -math.floor(math.log10(sd))
            rounded = round(centre[term[0]], decimals)
            is_whole = decimals <= 0 and abs(rounded) < 1e16
            centre[term[0]] = int(rounded) if is_whole else rounded
    return centre


def _less(name: str, centre: float) -> str:
    """Write a feature less its centre, as (x - 3)."""
    if centre == 0:
        return name
    return f"({name} {'+' if centre < 0 else '-'} {abs(centre)!r})"


def _product(term: tuple[int, ...], features: list[str]) -> str:
    """Write a term as a product of powers."""
    powers = {features[j]: term.count(j) for j in term}
    return " * ".join(name if power == 1 else f"{name}^{power}" for name, power in powers.items())
