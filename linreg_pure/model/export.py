"""A fitted model as one small C or Python function. This needs full Python.

The function is a polynomial in t = (x - centre)/scale for each feature x, which keeps its digits
even in 32-bit floats. Users' text reaches it only as letters, digits and underscores.
"""

from __future__ import annotations

import keyword
import math
import re
from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from ..arithmetic import quotient
from ..errors import OptionError
from ..fitting import Fit
from ..moments import CONSTANT

# The coefficient of each product of features, which is written as their places.
Polynomial = dict[tuple[int, ...], Fraction]

C_WORDS = """auto break case char const continue default do double else enum extern float for goto
    if inline int long main register restrict return short signed sizeof static struct switch
    typedef union unsigned void volatile while bool true false""".split()
# A feature is recentred if its mean is this many sds from zero, or if it is in a product.
FAR = 8
# Ints beyond this are taken as integers in C, since a 32-bit float would lose their units.
LARGE = 1 << 22
# Recentring a product of k features makes 2ᵏ terms, so there is a limit.
MOST_TERMS = 5000


class Variable(NamedTuple):
    """How one feature becomes its t."""

    argument: str
    centre: float
    scale: float
    is_long: bool  # whether C must take it as a `long long`

    def definition(self, language: str) -> str:
        """Return the expression for t."""
        text = self.argument
        if self.centre:
            if language != "c":
                number = repr(abs(self.centre))
            elif self.is_long:
                number = f"{abs(self.centre)!r}LL"
            else:
                number = repr(abs(float(self.centre)))
            text += f" {'+' if self.centre < 0 else '-'} {number}"
        return text if self.scale == 1 else f"({text}) / {self.scale!r}"


def to_source(fit: Fit, language: str, name: str) -> str:
    """Return the function. Its arguments are the columns of X."""
    _require_exportable(fit, language, name)
    design = fit.design
    columns = design.column_names()
    arguments = dict(zip(columns, _identifiers(columns)))
    variables = [
        _variable(fit, j, arguments[column]) for j, column in enumerate(design.feature_names())
    ]
    coefficients = _coefficients(fit, variables)
    intercept = coefficients.pop((), 0.0)
    used = sorted({j for term in coefficients for j in term})
    definitions = [f"t{j} = {variables[j].definition(language)}" for j in used]
    additions = [
        f"y += {c!r}" + "".join(f" * t{j}" for j in term) for term, c in coefficients.items()
    ]
    result = f"return y + {intercept!r}"
    target = _word(design.response.label()) if design.response else "y"
    note = f"Predicts {target}. Made by linreg_pure from {fit.row_count} rows."

    if language == "python":
        head = f"def {name}({', '.join(arguments.values())}):"
        body = [f'"""{note}"""', *definitions, "y = 0.0", *additions, result]
        return head + "\n" + "".join(f"    {line}\n" for line in body)

    long_ones = {variable.argument for variable in variables if variable.is_long}
    parameters = [f"{'long long' if a in long_ones else 'double'} {a}" for a in arguments.values()]
    needed = {variables[j].argument for j in used}
    unused = [f"(void){a}" for a in arguments.values() if a not in needed]  # or a compiler warns
    constants = [f"const double {definition}" for definition in definitions]
    body = [*constants, "double y = 0.0", *additions, *unused, result]
    head = f"double {name}({', '.join(parameters) or 'void'})"
    return f"/* {note} */\n{head}\n{{\n" + "".join(f"    {line};\n" for line in body) + "}\n"


def _require_exportable(fit: Fit, language: str, name: str) -> None:
    if language not in ("c", "python"):
        raise OptionError(f"the language is {language!r}; it must be 'c' or 'python'")
    is_word = isinstance(name, str) and re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name)
    if not is_word or keyword.iskeyword(name) or name in C_WORDS:
        raise OptionError(f"name is {name!r}; it must be an unreserved word, such as predict")
    derived = ", ".join(fit.design.derived_features())
    if derived:
        raise OptionError(
            f"source code covers numbers, their powers and their products, but not {derived}"
        )


def _variable(fit: Fit, j: int, argument: str) -> Variable:
    """Choose a centre of few bits, which a 32-bit float holds, and a power of two near the sd."""
    moments = fit.sums.moments
    place = fit.design.plain_terms.index((j,)) + 1
    exact_mean = moments.mean(place)
    mean = Fraction(exact_mean.n, exact_mean.d)
    sd = (moments.centred_squares(place) / moments.weight).sqrt()
    is_in_product = any(len(term) > 1 and j in term for term in fit.design.terms)
    if not is_in_product and abs(mean) <= FAR * Fraction(sd):
        return Variable(argument, centre=0, scale=1, is_long=False)

    power = math.frexp(sd)[1] - 1  # 2^power ≤ sd < 2^(power + 1)
    step = Fraction(2) ** (power - 1)
    near_mean = round(mean / step) * step
    holds_ints = _holds_ints(fit, j, place)
    is_int = holds_ints or (near_mean.denominator == 1 and abs(near_mean) < 1 << 53)
    centre = round(near_mean) if is_int else float(near_mean)
    scale = 2.0**power if is_in_product else 1
    is_long = holds_ints and LARGE < abs(centre) < 1 << 63
    return Variable(argument, centre, scale, is_long)


def _holds_ints(fit: Fit, j: int, place: int) -> bool:
    """Say whether feature j, at this place in the moments, holds only ints."""
    moments = fit.sums.moments
    if not (moments.unrounded[j] and fit.options.exact):
        return moments.unrounded[j]
    # With `exact`, Decimals and Fractions are unrounded too, and only the sums can tell them apart.
    if not abs(moments.mean(place)) <= 1 << 53:  # a double that large has no fraction anyway
        return True
    if moments.is_weighted():
        return moments.divisor == 1
    sums = [moments.sums[CONSTANT][place], moments.sums[place][place]]  # Σx and Σx²
    return all(total % moments.denominator == 0 for total in sums)


def _coefficients(fit: Fit, variables: list[Variable]) -> dict[tuple[int, ...], float]:
    """Return the fitted line as a polynomial in the t's, without its zero terms."""
    line = fit.outcome().line
    polynomial: Polynomial = defaultdict(Fraction)
    for term, n in zip([(), *fit.design.terms], line.numerators):
        polynomial[term] += Fraction(n, line.denominator)
    for j, variable in enumerate(variables):
        polynomial = _substituted(
            polynomial, j, Fraction(variable.centre), Fraction(variable.scale)
        )
    return {term: quotient(c.numerator, c.denominator) for term, c in polynomial.items() if c}


def _substituted(polynomial: Polynomial, j: int, centre: Fraction, scale: Fraction) -> Polynomial:
    """Put centre + scale·t for feature j, by the binomial theorem."""
    result: Polynomial = defaultdict(Fraction)
    for term, coefficient in polynomial.items():
        n = term.count(j)
        others = [k for k in term if k != j]
        lowest_power = 0 if centre else n
        for power in range(lowest_power, n + 1):
            factor = math.comb(n, power) * centre ** (n - power) * scale**power
            result[tuple(sorted(others + [j] * power))] += coefficient * factor
    if len(result) > MOST_TERMS:
        raise OptionError(
            f"about its centre the model has more terms than the limit of {MOST_TERMS}"
        )
    return result


def _word(text: str) -> str:
    """Return the letters and digits of a text, with an underscore for each run of anything else."""
    return "_".join(re.findall("[A-Za-z0-9]+", text))[:40]


def _identifiers(names: list[str]) -> list[str]:
    """Return a distinct identifier for each name. A prefix avoids every keyword and macro."""
    words = [_word(name) for name in names]
    return [
        f"x_{word}" if word and words.count(word) == 1 else f"x{j}_{word}"
        for j, word in enumerate(words)
    ]
