"""Reading a combination of coefficients from text, such as "2*x + g[T.b]" or "x = 2".

    equation = sum ["=" sum]
    sum      = product {("+" | "-") product}
    product  = operand {("*" | "/") operand}
    operand  = ("+" | "-") operand | name | number | "(" sum ")"

A name is one of the summary's, whatever signs it has in it, and may be put in `backticks`. This
needs full Python.
"""

from __future__ import annotations

import difflib
import re
from fractions import Fraction

from ..errors import InputError, OptionError
from ..expressions import MAX_DEPTH
from ..expressions.tokens import MAX_LENGTH
from ..fitting import Fit
from ..text_table import listing
from .combinations import Combination, coefficient

# A short exponent keeps a few characters from spelling a number that would fill the memory.
NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?(?![\w.])", re.ASCII)
# A name cannot end just before one of these, which would go on with it.
CONTINUATION = re.compile(r"[\w.:\[(^]")
# What a user may have meant as one name: it runs to an operator that is outside any brackets.
ATTEMPT = re.compile(r"(?:\[[^\]]*\]|\([^)]*\)|[^-+*/=()])+")
OTHER_INTERCEPTS = ("Intercept", "(Intercept)")


class CombinationReader:
    """Reads combinations of one fit's coefficients."""

    def __init__(self, fit: Fit) -> None:
        self._names = fit.design.term_names()
        self._places: dict[str, list[int]] = {}
        if fit.design.has_intercept:
            for name in OTHER_INTERCEPTS:
                if name not in self._names:
                    self._places[name] = [0]
            self._places["intercept"] = [0]
        for place, name in enumerate(self._names, 1):
            self._places.setdefault(name, []).append(place)
        self._longest_first = sorted(filter(None, self._places), key=len, reverse=True)
        self._text = ""
        self._at = 0

    def read(self, text: object) -> Combination:
        """Return a combination or, for an equation, its left side less its right."""
        if not isinstance(text, str) or len(text) > MAX_LENGTH:
            raise OptionError(f'expected a short text such as "2*x + z", not {text!r:.60}')
        self._text = text
        self._at = 0
        combination = self._sum(depth=1)
        if self._accept("==") or self._accept("="):
            combination = combination - self._sum(depth=1)
        if self._rest():
            is_inequality = self._rest()[0] in "<>!"
            raise self._error("only = can be tested" if is_inequality else "expected an operator")
        if not combination.multipliers:
            raise self._error("no coefficient is left in it")
        return combination

    def _sum(self, depth: int) -> Combination:
        total = self._product(depth)
        while self._rest().startswith(("+", "-")):
            total = total + self._product(depth)  # which reads the sign as its own
        return total

    def _product(self, depth: int) -> Combination:
        left = self._operand(depth)
        while self._rest().startswith(("*", "/")):
            divides = self._accept("/")
            self._accept("" if divides else "*")
            right = self._operand(depth)
            if right.multipliers and (divides or left.multipliers):
                raise self._error("a coefficient may be multiplied or divided only by a number")
            if divides and not right.constant:
                raise self._error("this divides by zero")
            if right.multipliers:
                left, right = right, left
            left = left * (1 / right.constant if divides else right.constant)
        return left

    def _operand(self, depth: int) -> Combination:
        if depth > MAX_DEPTH:
            raise self._error(f"the limit is {MAX_DEPTH} levels of nesting")
        name = self._name()
        if name is not None:
            if len(self._places[name]) > 1:
                raise self._error(f"two coefficients are called {name}; rename that column")
            return coefficient(self._places[name][0])
        if self._accept("+"):
            return self._operand(depth + 1)
        if self._accept("-"):
            return self._operand(depth + 1) * -1
        if self._accept("("):
            inner = self._sum(depth + 1)
            if not self._accept(")"):
                raise self._error("expected ')'")
            return inner
        number = NUMBER.match(self._rest())
        if number is None:
            raise self._unknown()
        self._at += number.end()
        return Combination({}, Fraction(number[0]))

    def _name(self) -> str | None:
        """Take the longest name that comes next, if any does."""
        rest = self._rest()
        for name in self._longest_first:
            if self._accept(f"`{name}`"):
                return name
            length = _length_of(name, rest)
            if length and not CONTINUATION.match(rest, length):
                self._at += length
                return name
        return None

    def _rest(self) -> str:
        """Skip any spaces, and return the text that is left."""
        rest = self._text[self._at :].lstrip()
        self._at = len(self._text) - len(rest)
        return rest

    def _accept(self, wanted: str) -> bool:
        is_next = self._rest().startswith(wanted)
        if is_next:
            self._at += len(wanted)
        return is_next

    def _unknown(self) -> Exception:
        attempt = ATTEMPT.match(self._rest())
        if attempt is None:
            return self._error("expected a coefficient or a number")
        name = attempt[0].strip().strip("`")
        if name[:1].isdigit():
            return self._error("expected a coefficient or a number; to multiply, write 2*x")
        own = [each for each in self._places if each not in OTHER_INTERCEPTS]
        nearest = [each for each in own if each.startswith(name + "[")]
        nearest = nearest or difflib.get_close_matches(name, own, cutoff=0.5)
        advice = (
            "did you mean " + listing(nearest) + "?" if nearest else "there are " + listing(own)
        )
        return InputError(f"there is no coefficient {name[:60]!r}; {advice}")

    def _error(self, message: str) -> OptionError:
        return OptionError(f"{self._text[:200]!r}, at character {self._at + 1}: {message}")


def _length_of(name: str, text: str) -> int:
    """Return how much of the start of a text spells a name, or 0 if it does not.

    Spaces may differ in a call, so that log(x+1) is log(x + 1). Elsewhere they may not, since a - b
    is not the column a-b.
    """
    if text.startswith(name):
        return len(name)
    if "(" not in name or not text.startswith(name[: name.index("(") + 1]):
        return 0
    found = re.match(r"\s*".join(map(re.escape, name.replace(" ", ""))), text)
    return found.end() if found else 0
