"""The arithmetic and the functions in a formula, parsed into a tree. Nothing is ever run as code.

In this grammar, square brackets enclose what is optional, and braces what may come any number of
times. `BINDING` says which operators are applied first.

    expression = operand {operator operand}
    operand    = ("-" | "!") operand | numeral | string | column | call | "(" expression ")"
    call       = function "(" expression ["," "ref" "=" level | "," ["base" "="] expression] ")"

Only C() takes a level, and only log() a base.
"""

from __future__ import annotations

from ..errors import InputError
from ..text_table import listing
from .tokens import COMPARISONS, END, NAME, NUMERAL, STRING, Token, Tokenizer, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

# Trees are built and walked by recursion, and a microcontroller's stack is shallow.
MAX_DEPTH = 20  # of brackets, signs and powers inside one another, counting the outermost level
MAX_OPERATIONS = 50  # in a row, as in a + b + c, where each adds a level to the tree

# How tightly each operator binds. As in algebra, -x^2 is -(x^2), and x^y^z is x^(y^z).
BINDING = {"|": 1, "&": 2, "+": 4, "-": 4, "*": 5, "/": 5, "^": 7, "**": 7}
COMPARISON_BINDING = 3
SIGN_BINDING = 6
for sign in COMPARISONS:
    BINDING[sign] = COMPARISON_BINDING
# These give true or false, which in arithmetic are 1 and 0.
LOGICAL = COMPARISONS + ("&", "|", "!")

MATHS = ("log", "log2", "log10", "exp", "sqrt", "abs", "sin", "cos")  # functions of a number
CALENDAR = ("year", "quarter", "month", "weekday", "hour")  # functions of a date
# I(x) is x, read as arithmetic. C(x) is x, read as categories. lower(x) is x in lower case.
FUNCTIONS = ("I", "C", "lower") + MATHS + CALENDAR
OTHER_NAMES_FOR_C = ("factor", "as.factor")
# These are whole terms of a formula, so `formula.terms` reads them.
TERM_FUNCTIONS = ("poly", "offset")
# Dates and text cannot be computed, so a function of either takes a bare column.
COLUMN_FUNCTIONS = CALENDAR + ("lower",)
# What to do in place of some of R's other functions.
SUBSTITUTES = {
    "log1p": "write log(1 + x)",
    "ln": "write log(x)",
    "relevel": 'write C(g, ref="level")',
    "ordered": "write C(g)",
    "as.numeric": "give that column as numbers",
    "scale": "write I((x - 10) / 2), with the column's own mean and sd",
    "interaction": "write a:b",
    "ifelse": "multiply by a comparison, as in I(x * (x > 2))",
    "pmax": "for a hinge at 2, write I((x - 2) * (x > 2))",
    "cut": "write a comparison for each boundary, as in I(x > 2) + I(x > 5)",
    "cbind": "fit one target at a time",
}
for names, advice in [
    ("ns bs s", "there are no splines, but poly(x, 3) fits a curve"),
    ("lag diff", "a term sees only its own row, so make that column first"),
]:
    SUBSTITUTES.update(dict.fromkeys(names.split(), advice))

# The digits of each constant. Those of pi are written out, since `math.pi` has fewer on a board.
CONSTANTS = {"pi": "3.141592653589793", "TRUE": "1", "True": "1", "FALSE": "0", "False": "0"}
# A known name that is no more like a misspelt one than this is too poor a guess to suggest.
MIN_LIKENESS = 0.3


class Expression:
    """A node of the tree. Its `text` is spaced in a standard way, but keeps the user's ^ or **.

    kind                        parts           value
    NAME                        none            the column's name
    NUMERAL                     none            the number's digits
    STRING                      none            the text between the quotes
    one of BINDING, but "**"    both operands
    "negative", "!"             the operand
    one of FUNCTIONS            the arguments   for C(), the baseline level, if one is given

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
        """Return its columns, less those only in a comparison or in such as `month(date)`."""
        if self.kind == NAME:
            return [self.value]
        names = []
        if self.kind not in CALENDAR and self.kind not in LOGICAL:
            for part in self.parts:
                names += part.columns_used_as_numbers()
        return names

    def without_brackets(self) -> Expression:
        """Return x for I(x) or (x), and any other expression as it is."""
        inner = self
        while inner.kind == "I":
            inner = inner.parts[0]
        return inner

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
        elif tokens.accept("!"):
            operand = self.expression(depth + 1, COMPARISON_BINDING)
            left = Expression("!", "!" + operand.text, [operand])
        elif tokens.current.kind == STRING:
            text = tokens.take().value
            left = Expression(STRING, f"'{text}'" if '"' in text else f'"{text}"', [], text)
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
        """Read a numeral or a name. A column hides a constant of the same name."""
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
        if name in CONSTANTS:
            return Expression(NUMERAL, name, [], CONSTANTS[name])
        raise InputError(_no_such("column", name, self.known) + self.tokens.excerpt(token.start))

    def call(self, depth: int) -> Expression:
        """Read a call of a function."""
        function = self.tokens.take()
        self._require_function(function)
        self.tokens.take()  # the opening bracket
        name = function.value
        kind = "C" if name in OTHER_NAMES_FOR_C else name
        arguments = [self.expression(depth + 1)]
        inside = arguments[0].text
        baseline = ""
        if kind == "C" and self.tokens.accept(","):
            baseline, spelling = self._baseline()
            inside += ", ref=" + spelling
        elif kind == "log" and self.tokens.accept(","):
            self.tokens.accept_keyword("base")
            arguments.append(self.expression(depth + 1))
            inside += ", " + arguments[1].text
        self.tokens.expect(")", "')'")
        if kind in COLUMN_FUNCTIONS and arguments[0].kind != NAME:
            raise self.tokens.error(f"{name}() takes one column", function.start)
        return Expression(kind, f"{name}({inside})", arguments, baseline)

    def _baseline(self) -> tuple[str, str]:
        """Read `ref=level`, which names the category that the others are compared with.

        Return the level, and its spelling in a formula, which has quotes if it was given in them.
        """
        tokens = self.tokens
        if not tokens.accept_keyword("ref"):
            raise tokens.error('only a baseline may follow the column, as in C(g, ref="level")')
        sign = "-" if tokens.accept("-") else ""
        if tokens.current.kind not in (STRING, NUMERAL, NAME):
            raise tokens.unexpected("a level")
        token = tokens.take()
        level = sign + token.value
        spelling = f'"{level}"' if token.kind == STRING else level
        return level, spelling

    def _operation(self, left: Expression, operator: Token, right: Expression) -> Expression:
        """Return the node for an operator other than a power, unless the tree would be too tall."""
        if operator.kind in COMPARISONS and left.kind in COMPARISONS:
            raise self.tokens.error(
                "join two comparisons by &, as in 1 < x & x < 5", operator.start
            )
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
            message = f"there is no function {name!r}; {SUBSTITUTES[name]}"
        elif name in TERM_FUNCTIONS:
            message = f"{name}() must be a term on the right side, and not inside a function"
        elif name not in FUNCTIONS + OTHER_NAMES_FOR_C:
            message = _no_such("function", name, FUNCTIONS + TERM_FUNCTIONS + OTHER_NAMES_FOR_C)
        else:
            return
        raise self.tokens.error(message, token.start)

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


def raised(base: Expression, power: int) -> Expression:
    """Return the factor that a user would write for a whole power, such as x or I((x + 1)^2)."""
    is_bare = not base.parts or base.kind in MATHS + CALENDAR
    inner = base.without_brackets()
    if power == 1:
        return base if is_bare else Expression("I", f"I({inner.text})", [inner])
    operand = base if is_bare else Expression("I", f"({inner.text})", [inner])
    exponent = Expression(NUMERAL, str(power), [], str(power))
    product = Expression("^", f"{operand.text}^{power}", [operand, exponent])
    return Expression("I", f"I({product.text})", [product])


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
