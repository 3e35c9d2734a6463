"""A fitted model as one small C or Python function. This needs full Python."""

from __future__ import annotations

import keyword
import math
import re
from collections import Counter
from fractions import Fraction
from typing import Any

from ..arithmetic.ratio import Ratio
from ..data.typed import NUMBER
from ..errors import OptionError
from ..fitting import Fit
from .saving import stored_moments

C_WORDS = """auto break case char const continue default do double else enum extern float for goto
    if inline int long main register restrict return short signed sizeof static struct switch
    typedef union unsigned void volatile while bool true false""".split()
# A column is recentred if its mean is this many sds from zero, or it is multiplied by another.
FAR = 8
# A whole column beyond this is taken as an integer, since a 32-bit float would lose its units.
LARGE = 1 << 22
MOST_TERMS = 5000


def to_source(fit: Fit, language: str, name: str) -> str:
    """Return the function. Users' text reaches it only as letters, digits and underscores."""
    if language not in ("c", "python"):
        raise OptionError(f"the language is {language!r}; it must be 'c' or 'python'")
    is_word = isinstance(name, str) and re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name)
    if not is_word or keyword.iskeyword(name) or name in C_WORDS:
        raise OptionError(f"name is {name!r}; it must be an unreserved word, such as predict")
    line, design = fit.outcome().line, fit.design
    columns, places = _columns(fit)
    arguments = _identifiers(columns)
    polynomial: Any = Counter()
    for term, n in zip([(), *design.terms], line.numerators):
        polynomial[term] += Fraction(n, line.denominator)
    in_products = {j for term in design.terms if len(term) > 1 for j in term}

    steps, types = [], ["double"] * len(columns)
    for j, place in enumerate(places):
        centre, scale = _centre_and_scale(fit, j, j in in_products)
        polynomial = _substituted(polynomial, j, Fraction(centre), Fraction(scale))
        value = arguments[place]
        if fit.moments.whole[j] and LARGE < abs(centre) < 1 << 63:
            types[place] = "long long"
        if centre:
            suffix = "LL" if language == "c" and types[place] != "double" else ""
            number = centre if types[place] != "double" or language != "c" else float(centre)
            value = f"{value} {'-+'[centre < 0]} {abs(number)!r}{suffix}"
        steps.append((j, value if scale == 1 else f"({value}) / {scale!r}"))

    level = _rounded(polynomial.pop((), 0))
    terms = [(term, _rounded(c)) for term, c in polynomial.items() if c]
    used = {j for term, _ in terms for j in term}
    body = [f"t{j} = {value}" for j, value in steps if j in used]
    sums = [f"y += {c!r}" + "".join(f" * t{j}" for j in term) for term, c in terms]
    what = _word(design.response.label()) if design.response else "y"
    note = f"Predicts {what}. Made by linreg_pure from {fit.moments.count} rows."
    if language == "python":
        lines = [f'"""{note}"""', *body, "y = 0.0", *sums, f"return y + {level!r}"]
        return "\n    ".join([f"def {name}({', '.join(arguments)}):", *lines]) + "\n"
    lines = [*(f"const double {each}" for each in body), "double y = 0.0", *sums]
    lines += [f"(void){a}" for k, a in enumerate(arguments) if k not in {places[j] for j in used}]
    head = f"double {name}({', '.join(map(' '.join, zip(types, arguments))) or 'void'})"
    statements = "".join(f"    {each};\n" for each in [*lines, f"return y + {level!r}"])
    return f"/* {note} */\n{head}\n{{\n{statements}}}\n"


def _columns(fit: Fit) -> tuple[list[str], list[int]]:
    """Return the columns of X, and the place among them of each of the design's; or refuse."""
    design: Any = fit.design
    if not design.formula:
        return design.column_names(), list(range(design.width))
    encoding = design.encoding
    others = [e for e in encoding.numerics if e.parts or encoding.kinds.get(e.value) != NUMBER]
    if others or encoding.categories:
        names = ", ".join(each.text for each in encoding.categories + others)
        raise OptionError(
            f"source code covers numbers, their powers and their products, but not {names}"
        )
    return design.names, [design.names.index(each.value) for each in encoding.numerics]


def _centre_and_scale(fit: Fit, j: int, is_multiplied: bool) -> tuple[float, float]:
    """Return a centre of few bits, which a 32-bit float holds, and a power of two near the sd."""
    design: Any = fit.design
    terms = design.encoding.plain.terms if design.formula else design.terms
    sums, i = stored_moments(fit).sums, terms.index((j,)) + 1
    mean = Fraction(sums[0][i], sums[0][0])
    sd = Ratio(max(sums[0][0] * sums[i][i] - sums[0][i] ** 2, 0), sums[0][0] ** 2).sqrt()
    power = math.frexp(sd)[1] - 1
    if not (is_multiplied or abs(mean) > FAR * Fraction(sd)):
        return 0, 1
    step = Fraction(2) ** (power - 1)
    centre = round(mean / step) * step
    is_whole = fit.moments.whole[j] or centre.denominator == 1 and abs(centre) < 1 << 53
    return round(centre) if is_whole else float(centre), 2.0**power if is_multiplied else 1


def _substituted(polynomial: Any, j: int, centre: Fraction, scale: Fraction) -> Any:
    """Put centre + scale·t for column j, by the binomial theorem."""
    result = Counter[tuple[int, ...]]()
    for term, c in polynomial.items():
        n, rest = term.count(j), [k for k in term if k != j]
        for k in range(0 if centre else n, n + 1):
            factor = math.comb(n, k) * centre ** (n - k) * scale**k
            result[tuple(sorted(rest + [j] * k))] += c * factor
    if len(result) > MOST_TERMS:
        raise OptionError(
            f"about its centre the model has more terms than the limit of {MOST_TERMS}"
        )
    return result


def _rounded(value: Any) -> float:
    return float(Ratio(value.numerator, value.denominator))


def _word(text: str) -> str:
    return "_".join(re.findall("[A-Za-z0-9]+", text))[:40]


def _identifiers(names: list[str]) -> list[str]:
    """Return a distinct one for each name. The prefix keeps it clear of every keyword and macro."""
    words = [_word(name) for name in names]
    return [
        f"x_{word}" if word and words.count(word) == 1 else f"x{j}_{word}"
        for j, word in enumerate(words)
    ]
