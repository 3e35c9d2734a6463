"""A fitted model as one small C or Python function. This needs full Python.

The function is a polynomial in t = (x - centre)/scale for each feature x, which keeps its digits
even in 32-bit floats. A feature is a column, or a formula's function of some.
"""

from __future__ import annotations

import math
import re
import textwrap
from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from ..arithmetic import quotient
from ..errors import OptionError
from ..expressions import Expression
from ..expressions.tokens import NAME, NUMERAL
from ..fitting import Fit
from ..moments import CONSTANT
from .languages import C, Language, identifiers, language_for, word

# The coefficient of each product of features, which is written as their places.
Polynomial = dict[tuple[int, ...], Fraction]

# A feature is recentred if its mean is this many sds from zero, or if it is in a product.
FAR = 8
# Recentring a product of k features makes 2ᵏ terms, so there is a limit.
MOST_TERMS = 5000
# From here up, a 32-bit float has no fraction. Its steps are at most its size over this.
WHOLE_SINGLE = 1 << 23
# A feature survives 32 bits if its sd is this many of those steps.
FEWEST_STEPS = 1000
LARGEST_LONG = 1 << 63
COMMENT_WIDTH = 90
# On some small processors a double has only 32 bits. Code that needs more must not compile there.
DOUBLE_GUARD = """#include <float.h>
#if DBL_MANT_DIG < 53
#error "This compiler's double is too short. Export with precision float."
#endif

"""


class Variable(NamedTuple):
    """How one feature becomes its t."""

    feature: Expression
    centre: float
    scale: float
    is_long: bool  # whether C must take it as a `long long`
    needs_64_bits: bool  # whether it would lose its spread as a 32-bit float


class Export:
    """A model's `source`, and the `warnings` that a caller should pass on."""

    def __init__(self, fit: Fit, language: str, name: str, precision: str) -> None:
        self._language = language_for(language, precision, name)
        design = fit.design
        design.refuse_absorbed("source code")
        others = ", ".join(design.categories_and_dates())
        if others:
            raise OptionError(f"source code covers numbers and functions of them, but not {others}")
        self._fit = fit
        self._offset = design.offset
        columns = design.column_names()
        self._arguments = dict(zip(columns, identifiers(columns)))
        features = enumerate(design.numerics())
        variables = [_variable(fit, j, feature, self._language) for j, feature in features]
        self._coefficients = _coefficients(fit, variables)
        self._intercept = self._coefficients.pop((), 0.0)
        used = sorted({j for term in self._coefficients for j in term})
        self._variables = {j: variables[j] for j in used}
        self._long_columns = {variables[j].feature.value for j in used if variables[j].is_long}

        self._cautions = [
            f"{_described(each.feature)} varies too little for its size to survive 32-bit floats."
            " Fit it from a nearer starting point, or as ints and export with precision float."
            for each in self._variables.values()
            if each.needs_64_bits
        ]
        self.warnings = self._cautions if precision == "float" else []
        if isinstance(self._language, C):
            self.source = self._in_c(name, self._language.type)
        else:
            self.source = self._in_python(name)

    def _in_python(self, name: str) -> str:
        definitions = self._definitions("")
        head = f"def {name}({', '.join(self._arguments.values())}):"
        cautions = ["# " + line for line in self._caution_lines()]
        body = [f'"""{self._title()}"""', *cautions, *definitions, "y = 0.0", *self._sum()]
        imports = "import math\n\n\n" if self._language.needs_math else ""
        return imports + head + "\n" + "".join(f"    {line}\n" for line in body)

    def _in_c(self, name: str, real: str) -> str:
        parameters = []
        unused = []
        needed = {name for each in self._variables.values() for name in each.feature.columns()}
        needed.update(self._offset.columns() if self._offset else ())
        for column, argument in self._arguments.items():
            parameters.append(f"{'long long' if column in self._long_columns else real} {argument}")
            if column not in needed:  # a compiler would warn of it
                unused.append(f"(void){argument}")
        constants = [f"const {real} {each}" for each in self._definitions(f"({real})")]
        body = [*unused, *constants, f"{real} y = {self._language.number(0)}", *self._sum()]
        comment = "\n   ".join([self._title(), *self._caution_lines()])
        include = "#include <math.h>\n\n" if self._language.needs_math else ""
        if self._cautions and real == "double":
            include += DOUBLE_GUARD
        head = f"{include}/* {comment} */\n{real} {name}({', '.join(parameters) or 'void'})"
        return head + "\n{\n" + "".join(f"    {line};\n" for line in body) + "}\n"

    def _title(self) -> str:
        response = self._fit.design.response
        target = "y" if response is None else _described(response)
        return f"Predicts {target}. Made by linreg_pure from {self._fit.row_count} rows."

    def _caution_lines(self) -> list[str]:
        return [line for each in self._cautions for line in textwrap.wrap(each, COMMENT_WIDTH)]

    def _definitions(self, cast: str) -> list[str]:
        """Return a statement for each t. The `cast` turns a long long into a real number."""
        language = self._language
        columns = {
            column: cast + argument if column in self._long_columns else argument
            for column, argument in self._arguments.items()
        }
        statements = []
        for j, (feature, centre, scale, is_long, _) in self._variables.items():
            sign = "+" if centre < 0 else "-"
            if is_long:
                text = f"{cast}({self._arguments[feature.value]} {sign} {abs(centre)}LL)"
            elif centre:
                text = f"{language.operand(feature, columns)} {sign} {language.number(abs(centre))}"
            else:
                text = language.expression(feature, columns)
            if scale != 1:
                text = f"{text if is_long else f'({text})'} / {language.number(scale)}"
            statements.append(f"t{j} = {text}")
        if self._offset is not None:
            statements.append(f"offset = {language.expression(self._offset, columns)}")
        return statements

    def _sum(self) -> list[str]:
        """Return the statements that add up the terms. The largest, the intercept, comes last."""
        number = self._language.number
        statements = []
        for term, coefficient in self._coefficients.items():
            statements.append(f"y += {number(coefficient)}" + "".join(f" * t{j}" for j in term))
        offset = "" if self._offset is None else " + offset"
        return [*statements, f"return y + {number(self._intercept)}{offset}"]


def _described(expression: Expression) -> str:
    """Spell an expression for a comment, with nothing of users' names that could end one."""
    text = expression.text
    for name in expression.columns():
        text = text.replace(f"`{name}`", word(name))
    return re.sub(r"[^A-Za-z0-9_.,()^+*/<>= -]|\*/|/\*", "_", text)


def _variable(fit: Fit, j: int, feature: Expression, language: Language) -> Variable:
    """Choose a centre of few bits, which a 32-bit float holds, and a power of two near the sd."""
    moments = fit.sums.moments
    place = fit.design.plain_terms.index((j,)) + 1
    exact_mean = moments.mean(place)
    mean = Fraction(exact_mean.n, exact_mean.d)
    sd = (moments.centred_squares(place) / moments.weight).sqrt()
    is_in_product = any(len(term) > 1 and j in term for term in fit.design.terms)
    clearance = abs(mean) - FAR * Fraction(sd)  # how far from zero the values stay

    # C would cut the fraction off a `long long` argument. So a column of ints is taken as one only
    # if it is so large that the code's own floats could hold no fraction either.
    holds_ints = feature.kind == NAME and _holds_ints(fit, j, place)
    bits = language.typed_bits
    is_long = holds_ints and bits is not None and 1 << (bits - 1) <= clearance < LARGEST_LONG // 2
    stays_int = is_long or (holds_ints and (bits is None or abs(mean) < WHOLE_SINGLE))
    is_coarse = abs(mean) * FEWEST_STEPS > WHOLE_SINGLE * Fraction(sd)
    needs_64_bits = not stays_int and (is_coarse or _has_large_offset(feature))
    if not is_in_product and clearance <= 0:
        return Variable(feature, 0, 1, is_long, needs_64_bits)

    power = math.frexp(sd)[1] - 1  # 2^power ≤ sd < 2^(power + 1)
    step = Fraction(2) ** (power - 1)
    near_mean = round(mean / step) * step
    is_int = holds_ints or (near_mean.denominator == 1 and abs(near_mean) < 1 << 53)
    centre = round(near_mean) if is_int else float(near_mean)
    scale = 2.0**power if is_in_product else 1
    return Variable(feature, centre, scale, is_long, needs_64_bits)


def _has_large_offset(node: Expression) -> bool:
    """Say whether it adds or takes away a number as large as a timestamp, as t - 1.7e9 does."""
    numerals = [float(part.value) for part in node.parts if part.kind == NUMERAL]
    is_offset = node.kind in ("+", "-") and any(value >= WHOLE_SINGLE for value in numerals)
    return is_offset or any(map(_has_large_offset, node.parts))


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
