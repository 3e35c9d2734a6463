"""A model's equation, written so that it can be used as printed."""

from __future__ import annotations

import math

from ..fitting import Fit
from ..fitting.prediction import Predictor
from ..fitting.sums import centre_of, total_squares, total_weight
from ..inference.layout import visible

DIGITS = ".8g"


def equation(target: str, names: list[str], figures: list[str]) -> str:
    """Return the fitted equation. The intercept is the figure whose name is empty.

    >>> equation("y", ["", "a", "b"], ["1", "-2.5", "3"])
    'y = 1 - 2.5 * a + 3 * b'
    """
    text = target + " ="
    for j, (name, figure) in enumerate(zip(names, figures)):
        if j:
            figure = "- " + figure[1:] if figure.startswith("-") else "+ " + figure
        text += f" {figure} * {name}" if name else " " + figure
    return visible(text)


def usable_equation(fit: Fit, target: str) -> str:
    """Return the equation; about the data's centre if its terms would otherwise cancel."""
    design, good = fit.design, fit.derived(Predictor).centre
    line, names = fit.outcome().line, design.term_names()
    if fit.options.fit_intercept and (good is None or any(good)):
        centre, columns = round_centre(fit), design.column_names()
        line = line.about(design.terms, centre)
        shifted = [f"({x} {'-+'[c < 0]} {abs(c)!r})" if c else x for x, c in zip(columns, centre)]
        for i, term in enumerate(design.terms):
            if any(centre[j] for j in term):
                powers = {shifted[j]: term.count(j) for j in term}
                names[i] = " * ".join(x + f"^{k}" * (k > 1) for x, k in powers.items())
    level, *slopes = line.rounded()
    sd_y = (total_squares(fit) / total_weight(fit)).sqrt()
    digits = "" if good is None else DIGITS  # "" is all of them
    figures = [format(level, "" if 0 < 10**4 * sd_y < abs(level) else digits)]
    figures += [format(slope, digits) for slope in slopes]
    first = 0 if fit.options.fit_intercept else 1
    return equation(target, ["", *names][first:], figures[first:])


def round_centre(fit: Fit) -> list[float]:
    """Return each column's mean, rounded to the first digit of its sd."""
    centre = centre_of(fit)
    for i, term in enumerate(fit.design.terms):
        sd = (total_squares(fit, i + 1) / total_weight(fit)).sqrt() if len(term) == 1 else 0
        if sd:
            places = -math.floor(math.log10(sd))
            rounded = round(centre[term[0]], places)
            centre[term[0]] = int(rounded) if places <= 0 and abs(rounded) < 1e16 else rounded
    return centre
