"""The arithmetic and the functions in a formula, parsed into a tree. Nothing is ever run as code.

In this grammar, square brackets enclose what is optional, and braces what may come any number of
times. `BINDING` says which operators are applied first.

    expression = operand {operator operand}
    operand    = "-" operand | numeral | column | call | "(" expression ")"
    call       = function "(" expression ["," "ref" "=" level] ")"      only C() takes a level
"""

from __future__ import annotations

from ..errors import InputError
from ..text_table import listing
from .tokens import END, NAME, NUMERAL, STRING, Token, Tokenizer, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

# Trees are built and walked by recursion, and a microcontroller's stack is shallow.
MAX_DEPTH = 20  # of brackets, signs and powers inside one another, counting the outermost level
MAX_OPERATIONS = 50  # in a row, as in a + b + c, where each adds a level to the tree

# How tightly each operator binds. As in algebra, -x^2 is -(x^2), and x^y^z is x^(y^z).
BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 4, "**": 4}
SIGN_BINDING = 3

MATHS = ("log", "log2", "log10", "exp", "sqrt", "abs", "sin", "cos")  # functions of a number
CALENDAR = ("year", "month", "weekday", "hour")  # functions of a date
# I(x) is x, read as arithmetic. C(x) is x, read as categories. lower(x) is x in lower case.
FUNCTIONS = ("I", "C", "lower") + MATHS + CALENDAR
# Dates and text cannot be computed, so a function of either takes a bare column.
COLUMN_FUNCTIONS = CALENDAR + ("lower",)
# What to write in place of some of R's other functions.
SUBSTITUTES = {"factor": "C(x)", "as.factor": "C(x)", "poly": "x + I(x^2)", "log1p": "log(1 + x)"}

PI_DIGITS = "3.141592653589793"  # written out, because `math.pi` has fewer on a microcontroller
# A known name that is no more like a misspelt one than this is too poor a guess to suggest.
MIN_LIKENESS = 0.3


class Expression:
    """A node of the tree. Its `text` is spaced in a standard way, but keeps the user's ^ or **.

    kind                        parts           value
    NAME                        none            the column's name
    NUMERAL                     none            the number's digits
    "+", "-", "*", "/", "^"     both operands
    "negative"                  the operand
    one of FUNCTIONS            the argument    for C(), the baseline level, if one is given

    Plain brackets have the kind "I". The `height` counts the levels of the tree from this node
    down, so a column's is 1.
    """

    def __init__(self, kind: str, text: str, parts: list[Expression], value: str = "") -> None:
        self.kind = kind
        self.text = text
        self.parts = parts
        self.value = value
        self.height: int = 1
        for part in parts:
            self.height = max(self.height, part.height + 1)

    def label(self) -> str:
        """Return the text, with no backticks around a lone column."""
        return self.value if self.kind == NAME else self.text

    def columns(self) -> list[str]:
        """Return the names of the columns in the expression, from left to right, with repeats."""
        if self.kind == NAME:
            return [self.value]
        names = []
        for part in self.parts:
            names += part.columns()
        return names

    def columns_used_as_numbers(self) -> list[str]:
        """Return its columns, less any that are only inside a function such as `month(date)`."""
        if self.kind == NAME:
            return [self.value]
        names = []
        if self.kind not in CALENDAR:
            for part in self.parts:
                names += part.columns_used_as_numbers()
        return names

    def inside_c(self) -> Expression:
        """Return x for C(x), and any other expression as it is."""
        return self.parts[0] if self.kind == "C" else self


def column(name: str) -> Expression:
    """Return the expression for a column."""
    return Expression(NAME, quoted(name), [], name)


class Parser:
    """Reads expressions from a text. A method's `depth` is its level of nesting, from 1.

    A name is a column if it is among the `known`, or if `has(name)` is true, which lets a table
    allow other spellings. `mentioned` lists the columns read so far, each once.

    >>> tree = Parser("a+2*log(b)", ["a", "b"]).entire_text()
    >>> tree.kind, [part.text for part in tree.parts]
    ('+', ['a', '2 * log(b)'])
    """

    def __init__(
        self, text: str, known: list[str], has: Callable[[str], object] | None = None
    ) -> None:
        self.tokens = Tokenizer(text)
        self.known = known
        self.mentioned: list[str] = []
        self._has = has

    def entire_text(self) -> Expression:
        """Read the whole text as one expression."""
        expression = self.expression(depth=1)
        self.tokens.expect(END, "an operator")
        return expression

    def expression(self, depth: int, binding: int = 1) -> Expression:
        """Read an operand, and any operators after it that bind at least this tightly.

        One method serves for all the operators, since a board's stack holds few calls.
        """
        self.require_shallow(depth)
        tokens = self.tokens
        if tokens.accept("-"):
            operand = self.expression(depth + 1, SIGN_BINDING)
            left = Expression("negative", "-" + operand.text, [operand])
        elif tokens.accept("("):
            inner = self.expression(depth + 1)
            tokens.expect(")", "')'")
            left = Expression("I", f"({inner.text})", [inner])
        else:
            left = self.call(depth) if tokens.is_at_call() else self.numeral_or_column()

        while BINDING.get(tokens.current.kind, 0) >= binding:
            operator = tokens.take()
            if operator.kind in ("^", "**"):
                left = _power(left, operator, self.expression(depth + 1, SIGN_BINDING))
            else:
                right = self.expression(depth, BINDING[operator.kind] + 1)
                left = self._operation(left, operator, right)
        return left

    def numeral_or_column(self) -> Expression:
        """Read a numeral or a name. A column called pi hides the constant."""
        if self.tokens.current.kind not in (NUMERAL, NAME):
            raise self.tokens.unexpected("a column")
        token = self.tokens.take()
        name = token.value
        if token.kind == NUMERAL:
            return Expression(NUMERAL, name, [], name)
        if name in self.known or (self._has is not None and self._has(name)):
            if name not in self.mentioned:
                self.mentioned.append(name)
            return Expression(NAME, token.spelling, [], name)
        if name == "pi":
            return Expression(NUMERAL, name, [], PI_DIGITS)
        raise InputError(_no_such("column", name, self.known) + self.tokens.excerpt(token.start))

    def call(self, depth: int) -> Expression:
        """Read a call of a function."""
        function = self.tokens.take()
        self._require_function(function)
        self.tokens.take()  # the opening bracket
        name = function.value
        argument = self.expression(depth + 1)
        inside = argument.text
        baseline = ""
        if name == "C" and self.tokens.accept(","):
            baseline, spelling = self._baseline()
            inside += ", ref=" + spelling
        self.tokens.expect(")", "')'")
        if name in COLUMN_FUNCTIONS and argument.kind != NAME:
            raise self.tokens.error(f"{name}() takes one column", function.start)
        return Expression(name, f"{name}({inside})", [argument], baseline)

    def _baseline(self) -> tuple[str, str]:
        """Read `ref=level`, which names the category that the others are compared with.

        Return the level, and its spelling in a formula, which has quotes if it was given in them.
        """
        tokens = self.tokens
        if tokens.current.value != "ref":
            raise tokens.unexpected('ref="level"')
        tokens.take()
        tokens.expect("=", "'='")
        sign = "-" if tokens.accept("-") else ""
        if tokens.current.kind not in (STRING, NUMERAL, NAME):
            raise tokens.unexpected("a level")
        token = tokens.take()
        level = sign + token.value
        spelling = f'"{level}"' if token.kind == STRING else level
        return level, spelling

    def _operation(self, left: Expression, operator: Token, right: Expression) -> Expression:
        """Return the node for one of + - * /, unless it would make the tree too tall."""
        text = f"{left.text} {operator.kind} {right.text}"
        expression = Expression(operator.kind, text, [left, right])
        if expression.height - 1 > MAX_OPERATIONS:
            message = f"the limit is {MAX_OPERATIONS} operations in a row"
            raise self.tokens.error(message, operator.start)
        return expression

    def _require_function(self, token: Token) -> None:
        """Refuse a name that is not one of FUNCTIONS."""
        name = token.value
        if name in SUBSTITUTES:
            message = f"there is no function {name!r}; write {SUBSTITUTES[name]}"
            raise self.tokens.error(message, token.start)
        if name not in FUNCTIONS:
            raise self.tokens.error(_no_such("function", name, FUNCTIONS), token.start)

    def require_shallow(self, depth: int) -> None:
        """Refuse too many levels of nesting."""
        if depth > MAX_DEPTH:
            raise self.tokens.error(f"the limit is {MAX_DEPTH} levels of nesting")


def parse_weights(
    text: str, known: list[str], has: Callable[[str], object] | None = None
) -> Expression:
    """Parse weights that are given as a column's name, however odd, or as an expression."""
    if text in known or (has is not None and has(text)):
        return column(text)
    return Parser(text, known, has).entire_text()


def _power(base: Expression, operator: Token, exponent: Expression) -> Expression:
    """Return the node for a power. Its text keeps the user's choice of ^ or **."""
    sign = "^" if operator.kind == "^" else " ** "
    return Expression("^", base.text + sign + exponent.text, [base, exponent])


def _no_such(what: str, name: str, known: Sequence[str]) -> str:
    """Return the message for an unknown name. It suggests a known name, or else lists them."""
    if known:
        closest = max(known, key=lambda other: _likeness(name, other))
    else:
        closest = ""
    if _likeness(name, closest) > MIN_LIKENESS:
        return f"there is no {what} {name!r}; did you mean {quoted(closest)}?"
    choices = listing([quoted(other) for other in known]) if known else "none"
    return f"there is no {what} {name!r}; there are {choices}"


def _likeness(first: str, second: str) -> float:
    """Return |A ∩ B| / |A ∪ B|, where A and B are the fragments of two names: 1 if they agree."""
    a = _fragments(first)
    b = _fragments(second)
    return len(a & b) / len(a | b)


def _fragments(name: str) -> set[str]:
    """Return a name's letters and pairs of adjacent letters, in lower case. Spaces mark its ends.

    >>> sorted(_fragments("Ab"))
    [' a', 'a', 'ab', 'b', 'b ']
    """
    padded = f" {name.lower()} "
    letters = set(padded.strip())
    pairs = {padded[i : i + 2] for i in range(len(padded) - 1)}
    return letters | pairs
