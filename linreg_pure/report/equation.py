"""A model's equation, written so that it can be used as printed."""

from __future__ import annotations

import math

from ..fitting import Fit
from ..moments import Y
from ..text_table import visible

USUAL_DIGITS = ".8g"
ALL_DIGITS = ""  # the empty format prints a float in full
# From here up Python prints a float with an exponent, which is shorter than the int would be.
LONG_NUMBER = 1e16
# An intercept this many sds of y from zero would lose too much in being cut to the usual digits.
LARGE_INTERCEPT = 10**4
# An equation that is longer than this is harder to read than the table of estimates.
MOST_TERMS = 10
MOST_CHARACTERS = 240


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
    """Return the equation with any offset, or "" if it is too long to be of use."""
    if len(fit.design.terms) > MOST_TERMS:
        return ""
    offset = fit.design.offset
    text = _fitted_terms(fit, target) + ("" if offset is None else visible(f" + ({offset.text})"))
    text += "".join(visible(f" + effect of {name}") for name in fit.design.absorbed)
    return text if len(text) <= MOST_CHARACTERS or len(fit.design.terms) == 1 else ""


def _fitted_terms(fit: Fit, target: str) -> str:
    """Return the equation; about the data's centre if its terms would otherwise cancel."""
    design = fit.design
    line = fit.outcome().line
    names = design.term_names()
    # A predictor works in floats from zero if it can, then from the centre, and else in integers.
    origin = fit.predictor().origin
    needs_all_digits = origin is None
    terms_cancel_at_zero = origin is None or any(origin)
    if design.has_intercept and terms_cancel_at_zero:
        centre = _round_centre(fit)
        line = line.about(design.terms, centre)
        features = list(map(_less, design.feature_names(), centre))
        for i, term in enumerate(design.terms):
            if any(centre[j] for j in term):
                names[i] = _product(term, features)

    intercept, *slopes = line.rounded()
    digits = ALL_DIGITS if needs_all_digits else USUAL_DIGITS
    figures = [format(slope, digits) for slope in slopes]
    if not design.has_intercept:
        return equation(target, names, figures)
    sd_y = fit.equations.sd(Y)
    if sd_y > 0 and abs(intercept) > LARGE_INTERCEPT * sd_y:
        digits = ALL_DIGITS
    return equation(target, ["", *names], [format(intercept, digits), *figures])


def _round_centre(fit: Fit) -> list[float]:
    """Return each feature's mean, rounded to the first digit of its sd.

    A term is a tuple of features' indices, so (j,) is feature j alone. Place 0 is the intercept's.
    """
    centre = fit.centre()
    for place, term in enumerate(fit.design.terms, 1):
        sd = fit.equations.sd(place) if len(term) == 1 else 0
        if sd:
            decimals = -math.floor(math.log10(sd))
            rounded = round(centre[term[0]], decimals)
            is_whole = decimals <= 0 and abs(rounded) < LONG_NUMBER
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
