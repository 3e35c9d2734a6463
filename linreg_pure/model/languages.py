"""How C and Python spell numbers, expressions and names, for `export`. This needs full Python.

Users' text reaches the source only as letters, digits and underscores.
"""

from __future__ import annotations

import keyword
import re
import struct
from collections.abc import Mapping

from ..errors import OptionError, OutOfRangeError
from ..expressions import LOGICAL, MATHS, Expression
from ..expressions.tokens import NAME, NUMERAL

# The keywords of C and of C++, since Arduino and many other tools compile C as C++.
C_KEYWORDS = """alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t
    char16_t char32_t class co_await co_return co_yield compl concept const const_cast consteval
    constexpr constinit continue contract_assert decltype default delete do double dynamic_cast else
    enum explicit export extern false float for friend goto if inline int long main mutable
    namespace new noexcept not not_eq nullptr operator or or_eq private protected public register
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast
    std struct switch template this thread_local throw true try typedef typeid typename typeof
    typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq""".split()
# What math.h declares, which compilers know even if it is not included. Each may end in f or l.
C_MATH_NAMES = """abs acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc
    exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod frexp gamma hypot ilogb isfinite isinf
    isnan j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan
    nearbyint nextafter nexttoward pow remainder remquo rint round scalbln scalbn signbit sin sinh
    sqrt tan tanh tgamma trunc y0 y1 yn INFINITY NAN NULL""".split()

# The least and the greatest sizes at which a 32-bit float has all of its digits.
SMALLEST_SINGLE = 2.0**-126
LARGEST_SINGLE = 2.0**127
# An argument's name has at most this many characters of its column's.
LONGEST_WORD = 40


class Language:
    """This spells Python, and `C` changes what differs."""

    # The binary digits of its floats, if it must be told which arguments are integers.
    typed_bits: int | None = None
    LOGICAL_WORDS = {"&": "and", "|": "or", "!": "not"}
    CONDITIONAL = "{one} if {test} else {zero}"

    def __init__(self) -> None:
        self.needs_math = False  # whether any code so far has called the library of that name

    def is_reserved(self, name: str) -> bool:
        """Say whether a function may not have this name."""
        return keyword.iskeyword(name) or name in ("math", "abs")

    def number(self, value: float) -> str:
        """Spell a number. Python subtracts one int from another exactly, so an int stays one."""
        return repr(value)

    def function(self, name: str) -> str:
        """Spell one of a formula's functions, or pow."""
        if name == "abs":
            return name
        self.needs_math = True
        return "math." + name

    def truth(self, operator: str, operands: list[str]) -> str:
        """Spell a comparison or a logical operation, whose value is 1 or 0."""
        if operator in ("&", "|", "!"):
            operands = [f"({each} != {self.number(0)})" for each in operands]
        spelt = self.LOGICAL_WORDS.get(operator, operator)
        test = f"{spelt} {operands[0]}" if operator == "!" else f" {spelt} ".join(operands)
        return self.CONDITIONAL.format(test=test, one=self.number(1), zero=self.number(0))

    def expression(self, node: Expression, columns: Mapping[str, str]) -> str:
        """Spell an expression, given the spelling of each of its columns."""
        if node.kind == NAME:
            return columns[node.value]
        if node.kind == NUMERAL:
            return self.number(int(node.value) if node.value.isdigit() else float(node.value))
        if node.kind == "I":
            return self.expression(node.parts[0], columns)
        if node.kind == "log" and len(node.parts) == 2:
            x, base = (
                f"{self.function('log')}({self.expression(part, columns)})" for part in node.parts
            )
            return f"({x} / {base})"
        if node.kind in MATHS or node.kind == "^":
            arguments = ", ".join(self.expression(part, columns) for part in node.parts)
            return f"{self.function('pow' if node.kind == '^' else node.kind)}({arguments})"
        operands = [self.operand(part, columns) for part in node.parts]
        if node.kind in LOGICAL:
            return self.truth(node.kind, operands)
        return "-" + operands[0] if node.kind == "negative" else f" {node.kind} ".join(operands)

    def operand(self, node: Expression, columns: Mapping[str, str]) -> str:
        """Spell an expression so that an operator may stand beside it."""
        node = node.without_brackets()
        text = self.expression(node, columns)
        needs_brackets = node.parts and node.kind not in MATHS and node.kind != "^"
        return f"({text})" if needs_brackets else text


class C(Language):
    """C99, whose numbers are all of the `type` double, or all of the type float."""

    LOGICAL_WORDS = {"&": "&&", "|": "||"}
    CONDITIONAL = "({test}) ? {one} : {zero}"

    def __init__(self, type_name: str) -> None:
        super().__init__()
        self.type = type_name
        self._is_single = type_name == "float"
        self.typed_bits = 24 if self._is_single else 53

    def is_reserved(self, name: str) -> bool:
        is_in_math = name in C_MATH_NAMES or (name[-1] in "fl" and name[:-1] in C_MATH_NAMES)
        return name in C_KEYWORDS or is_in_math or "__" in name or name.startswith("M_")

    def number(self, value: float) -> str:
        if not self._is_single:
            return repr(float(value))
        single = _as_single(value)
        if single % 1 == 0:
            return f"{single!r}f"
        shortened = (float(f"{single:.{digits}g}") for digits in range(1, 10))
        return next(f"{each!r}f" for each in shortened if _as_single(each) == single)

    def function(self, name: str) -> str:
        self.needs_math = True
        return ("fabs" if name == "abs" else name) + ("f" if self._is_single else "")


def _as_single(value: float) -> float:
    """Return the nearest 32-bit float, or refuse a number that is out of their range."""
    if value and not SMALLEST_SINGLE <= abs(value) <= LARGEST_SINGLE:
        raise OutOfRangeError(
            f"the code needs the number {value:.3g}, which a 32-bit float cannot hold; rescale"
            " the data, or export it as double"
        )
    single: float = struct.unpack("f", struct.pack("f", value))[0]
    return single


def language_for(language: str, precision: str, name: str) -> Language:
    """Return the spelling that these options ask for, in which a function may have this name."""
    if language not in ("c", "python"):
        raise OptionError(f"the language is {language!r}; it must be 'c' or 'python'")
    if precision not in ("double", "float"):
        raise OptionError(f"precision is {precision!r}; it must be 'double' or 'float'")
    if language == "python" and precision == "float":
        raise OptionError("precision is for C; Python has only one kind of float")
    spelling = C(precision) if language == "c" else Language()
    is_word = isinstance(name, str) and re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name)
    if not is_word or spelling.is_reserved(name):
        whose = "C, C++ or math.h" if language == "c" else "Python"
        raise OptionError(
            f"name is {name!r}; it must be a word that {whose} does not reserve, such as predict"
        )
    return spelling


def word(text: str) -> str:
    """Return the letters and digits of a text, with an underscore for each run of anything else."""
    return "_".join(re.findall("[A-Za-z0-9]+", text))[:LONGEST_WORD]


def identifiers(names: list[str]) -> list[str]:
    """Return a distinct identifier for each name. A prefix avoids every keyword and macro."""
    words = list(map(word, names))
    return [
        f"x_{each}" if each and words.count(each) == 1 else f"x{j}_{each}"
        for j, each in enumerate(words)
    ]
