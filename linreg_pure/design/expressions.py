"""The arithmetic and the functions in a formula, parsed into a tree. Nothing is ever run as code.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = "-" signed | atom [("^" | "**") signed]
atom    = number | column | function "(" sum ")" | "(" sum ")"
"""

from __future__ import annotations

from ..data.listing import listing
from ..errors import InputError
from .tokens import END, NAME, NUMBER, TEXT, Tokens, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MAX_DEPTH = 20  # of brackets; a board's stack is shallow
MAX_OPERATIONS = 50  # in a row, as in a + b + c
MATHS = ("log", "log2", "log10", "exp", "sqrt", "abs", "sin", "cos")
CALENDAR = ("year", "month", "weekday", "hour")
FUNCTIONS = ("I", "C", "lower") + MATHS + CALENDAR
# What to write for some of R's other functions.
INSTEAD = {"factor": "C(x)", "as.factor": "C(x)", "poly": "x + I(x^2)", "log1p": "log(1 + x)"}


class Expression:
    """A column, a number, or an operation on its `parts`. Equal ones have equal text."""

    def __init__(self, kind: str, text: str, parts: list[Expression], value: str = "") -> None:
        self.kind = kind
        self.text = text
        self.parts = parts
        self.value = value  # a column's name, a number's digits, or the baseline that C() asks for
        self.height: int = 1 + max([0] + [part.height for part in parts])

    def label(self) -> str:
        """Return the text, with no backticks around a lone column."""
        return self.value if self.kind == NAME else self.text

    def columns(self) -> list[str]:
        """Return the columns that it uses, with repeats."""
        return [self.value] if self.kind == NAME else [c for p in self.parts for c in p.columns()]


def column(name: str) -> Expression:
    """Return the expression for a column."""
    return Expression(NAME, quoted(name), [], name)


class Parser:
    """Reads expressions over the `known` columns. `has` may allow other spellings of them."""

    def __init__(self, text: str, known: list[str], has: Callable[[str], object] | None = None):
        self.tokens, self.known, self._has = Tokens(text), known, has
        self.mentioned: list[str] = []
        self._depth = 0

    def whole(self) -> Expression:
        """Return the text as one expression."""
        expression = self.sum()
        self.tokens.expect(END, "an operator")
        return expression

    def sum(self) -> Expression:
        """Read terms that are added and subtracted."""
        return self._chain(("+", "-"), lambda: self._chain(("*", "/"), self._signed))

    def _chain(self, operators: tuple[str, str], read: Callable[[], Expression]) -> Expression:
        left = read()
        while self.tokens.kind in operators:
            kind, _, place = self.tokens.take()
            right = read()
            left = Expression(kind, f"{left.text} {kind} {right.text}", [left, right])
            if left.height > MAX_OPERATIONS:
                raise self.tokens.error(f"the limit is {MAX_OPERATIONS} operations in a row", place)
        return left

    def _signed(self) -> Expression:
        self.descend(1)
        if self.tokens.accept("-"):
            part = self._signed()
            found = Expression("negative", "-" + part.text, [part])
        else:
            found = self.atom()
            if self.tokens.kind in ("^", "**"):
                sign, power = "^" if self.tokens.take()[0] == "^" else " ** ", self._signed()
                found = Expression("^", found.text + sign + power.text, [found, power])
        self.descend(-1)
        return found

    def descend(self, step: int) -> None:
        """Go into a pair of brackets, or with -1 come out."""
        self._depth += step
        if self._depth > MAX_DEPTH:
            raise self.tokens.error(f"the limit is {MAX_DEPTH} levels of nesting")

    def atom(self) -> Expression:
        """Read a number, a column, a function, or a sum in brackets."""
        tokens = self.tokens
        if tokens.kind not in (NUMBER, NAME, "("):
            raise tokens.unexpected("a column")
        kind, value, place = tokens.take()
        if kind == NUMBER:
            return Expression(NUMBER, value, [], value)
        if kind == "(":
            part = self.sum()
            tokens.expect(")", "')'")
            return Expression("I", f"({part.text})", [part])
        if tokens.accept("("):
            return self._call(value, place)
        if value in self.known or self._has and self._has(value):
            self.mentioned += [] if value in self.mentioned else [value]
            return column(value)
        if value == "pi":
            return Expression(NUMBER, value, [], "3.141592653589793")
        raise tokens.error(_no_such("column", value, self.known), place, InputError)

    def _call(self, name: str, place: int) -> Expression:
        tokens, baseline, more = self.tokens, "", ""
        if name in INSTEAD:
            raise tokens.error(f"there is no function {name!r}; write {INSTEAD[name]}", place)
        if name not in FUNCTIONS:
            raise tokens.error(_no_such("function", name, list(FUNCTIONS)), place)
        part = self.sum()
        if name == "C" and tokens.accept(","):
            if tokens.value != "ref":
                raise tokens.unexpected('ref="level"')
            tokens.take()
            tokens.expect("=", "'='")
            sign = "-" * tokens.accept("-")
            if tokens.kind not in (TEXT, NUMBER, NAME):
                raise tokens.unexpected("a level")
            kind, level, _ = tokens.take()
            baseline = sign + level
            more = ", ref=" + (f'"{baseline}"' if kind == TEXT else baseline)
        tokens.expect(")", "')'")
        if name in CALENDAR + ("lower",) and part.kind != NAME:
            raise tokens.error(f"{name}() takes one column", place)
        return Expression(name, f"{name}({part.text}{more})", [part], baseline)


def _no_such(what: str, name: str, known: list[str]) -> str:
    """Say that a name is unknown, and suggest the one that shares most pairs of letters with it."""

    def pairs(text: str) -> set[str]:
        text = f" {text.lower()} "
        return {text[i : i + 2] for i in range(len(text) - 1)} | set(text.strip())

    def likeness(other: str) -> float:
        return len(pairs(name) & pairs(other)) / len(pairs(name) | pairs(other))

    best = max(known or [""], key=likeness)
    if likeness(best) > 0.3:
        return f"there is no {what} {name!r}; did you mean {quoted(best)}?"
    others = listing(list(map(quoted, known))) or "none"
    return f"there is no {what} {name!r}; there are {others}"
