"""A model formula in R's notation, parsed into its terms.

A factor is a column or a function of columns, such as `a` or `log(c)`. A term is a product of
distinct factors, such as `a:log(c)`. The operators work on lists of terms:

    A + B    the terms of A, and then those of B that are new
    A - B    the terms of A that are not in B
    A : B    the product of each term of A with each term of B
    A * B    A + B + A:B

A dot stands for every column that is not in the response. `+ 1` and `- 0` keep the intercept;
`- 1` and `+ 0` drop it. The grammar is in the notation of `expressions`, which defines `call`:

    formula = [expression] "~" terms
    terms   = ["+" | "-"] operand {operator operand}
    operand = column | call | "." | "0" | "1" | "(" terms ")"
"""

from __future__ import annotations

from ..design import MAX_TERMS
from ..errors import OptionError
from ..expressions import Expression, Parser, column
from ..expressions.tokens import END, NUMERAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    # A term: the indices of its factors, in rising order, so that a:b equals b:a.
    FactorSet = tuple[int, ...]

# How tightly each operator binds.
BINDING = {"+": 1, "-": 1, "*": 2, ":": 3}


class Formula:
    """A parsed formula. `known` and `has` say which names are columns, as they do for `Parser`.

    response    the expression on the left of the ~, or None
    factors     each distinct factor on the right, in the order of first appearance
    terms       tuples of indices into `factors`: single factors, then pairs, and so on, as in R
    written     for a product, its indices in the order that the user first wrote them
    used        the indices of the factors that are in some term, and so were not subtracted
    columns     the names of the columns that those factors need
    intercept   whether the model has one
    has_dot     whether the right side has a "."
    mentioned   the names of the columns that the text spells out, on either side
    known       enough names to parse the text again

    >>> formula = Formula("y ~ (a + b) * log(c) - b", ["y", "a", "b", "c"])
    >>> [":".join(formula.factors[k].text for k in term) for term in formula.terms]
    ['a', 'log(c)', 'a:log(c)', 'b:log(c)']
    """

    def __init__(
        self, text: str, known: list[str], has: Callable[[str], object] | None = None
    ) -> None:
        parser = Parser(text, known, has)
        tokens = parser.tokens
        self.response = None if tokens.current.kind == "~" else parser.expression(depth=1)
        tokens.expect("~", "'~'")
        right_side = _TermParser(parser, self.response)
        terms = right_side.terms(adding=True, depth=0)
        if tokens.current.kind != END:
            raise tokens.unexpected("+, -, : or *")

        self.terms = _shortest_first(terms)
        self.factors = right_side.factors
        self.written = right_side.written
        self.intercept = right_side.intercept
        self.has_dot = right_side.has_dot
        self.mentioned = parser.mentioned
        self.known = known if self.has_dot else self.mentioned
        self.used = sorted({k for term in self.terms for k in term})
        self.columns = _distinct_columns([self.factors[k] for k in self.used])
        self._require_model()

    def _require_model(self) -> None:
        """Refuse a formula that predicts the response from itself, or from nothing."""
        if self.response is not None:
            for k in self.used:
                if self.factors[k].text == self.response.text:
                    raise OptionError(f"{self.response.text} is on both sides of the formula")
        if not self.terms and not self.intercept:
            raise OptionError("the formula has no terms and no intercept")


class _TermParser:
    """Reads the right side of a formula.

    On the way it gathers `factors`, `written`, `intercept` and `has_dot`, which `Formula` defines.
    A method's `adding` is false if what it reads is being subtracted, which reverses a 0 or a 1.
    Its `depth` counts the brackets around what it reads.
    """

    def __init__(self, parser: Parser, response: Expression | None) -> None:
        self._parser = parser
        self._tokens = parser.tokens
        self._response_columns = [] if response is None else response.columns()
        self._factor_indices: dict[str, int] = {}  # by the factor's text
        self.factors: list[Expression] = []
        self.written: dict[FactorSet, tuple[int, ...]] = {}
        self.intercept = True
        self.has_dot = False

    def terms(self, adding: bool, depth: int, binding: int = 1) -> list[FactorSet]:
        """Read an operand, and any operators after it that bind at least this tightly."""
        self._parser.require_shallow(depth)
        tokens = self._tokens
        starts_with_sign = binding == 1 and tokens.current.kind in ("+", "-")
        left = [] if starts_with_sign else self._operand(adding, depth)
        while BINDING.get(tokens.current.kind, 0) >= binding:
            operator = tokens.take().kind
            is_adding = not adding if operator == "-" else adding
            right = self.terms(is_adding, depth, BINDING[operator] + 1)
            left = self._combined(left, operator, right)
        return left

    def _combined(
        self, left: list[FactorSet], operator: str, right: list[FactorSet]
    ) -> list[FactorSet]:
        """Apply an operator to two lists of terms."""
        if operator == "+":
            return self._union(left, right)
        if operator == "-":
            return [term for term in left if term not in right]
        if operator == ":":
            return self._products(left, right)
        return self._union(self._union(left, right), self._products(left, right))

    def _operand(self, adding: bool, depth: int) -> list[FactorSet]:
        """Read a 0 or a 1, a dot, terms in brackets, or one factor."""
        tokens = self._tokens
        if tokens.current.kind == NUMERAL:
            self._read_intercept(adding)
            return []
        text = "..."  # how an error quotes the operand, if it is not one factor
        if tokens.accept("."):
            self.has_dot = True
            terms = self._terms_of_dot()
        elif tokens.accept("("):
            terms = self.terms(adding, depth + 1)
            tokens.expect(")", "')'")
        else:
            start = tokens.current.start
            parser = self._parser
            factor = parser.call(depth) if tokens.is_at_call() else parser.numeral_or_column()
            text = factor.text
            if not factor.columns():
                raise tokens.error(f"{text} uses no column", start)
            terms = [self._term_of(factor)]
        self._refuse_arithmetic_after(text, len(terms))
        return terms

    def _read_intercept(self, adding: bool) -> None:
        """Read a lone 0 or 1, and note whether the model is to have an intercept."""
        numeral = self._tokens.take()
        in_product = self._tokens.current.kind in (":", "*")
        if numeral.value not in ("0", "1") or in_product:
            message = "a number other than a lone 0 or 1 belongs inside I()"
            raise self._tokens.error(message, numeral.start)
        self.intercept = adding if numeral.value == "1" else not adding

    def _terms_of_dot(self) -> list[FactorSet]:
        """Return a term for each known column that is not in the response."""
        names = [name for name in self._parser.known if name not in self._response_columns]
        self._require_few(len(names))
        return [self._term_of(column(name)) for name in names]

    def _refuse_arithmetic_after(self, operand: str, term_count: int) -> None:
        """Refuse a power or a division outside I(), where R would not read it as arithmetic."""
        if self._tokens.current.kind not in ("^", "**", "/"):
            return
        operator = self._tokens.take()
        example = operand + operator.kind + self._tokens.current.value
        advice = f"arithmetic belongs inside I(), as in I({example})"
        if operator.kind == "/":
            advice += "; for b nested in a, write a + a:b"
        elif term_count > 1:
            advice += "; for every pair of terms, write (a + b + c) * (a + b + c)"
        raise self._tokens.error(advice, operator.start)

    def _term_of(self, factor: Expression) -> FactorSet:
        """Return the term that is this factor alone. A new factor is added to `factors`."""
        if factor.text not in self._factor_indices:
            self._factor_indices[factor.text] = len(self.factors)
            self.factors.append(factor)
        return (self._factor_indices[factor.text],)

    def _products(self, left: list[FactorSet], right: list[FactorSet]) -> list[FactorSet]:
        """Return the distinct products of a term on the left with a term on the right."""
        if not left or not right:
            raise self._tokens.error("one side of this product is empty")
        terms: list[FactorSet] = []
        for a in left:
            terms = self._union(terms, [self._product(a, b) for b in right])
        return terms

    def _product(self, a: FactorSet, b: FactorSet) -> FactorSet:
        """Return the term with the factors of a and of b, and note their order in `written`."""
        a_as_written = self.written.get(a, a)
        b_as_written = self.written.get(b, b)
        as_written = a_as_written + tuple([k for k in b_as_written if k not in a])
        term = tuple(sorted(as_written))
        self.written.setdefault(term, as_written)
        return term

    def _union(self, left: list[FactorSet], right: list[FactorSet]) -> list[FactorSet]:
        """Return the terms on the left, and then those on the right that are new."""
        terms = list(left)
        seen = set(left)
        for term in right:
            if term not in seen:
                seen.add(term)
                terms.append(term)
        self._require_few(len(terms))
        return terms

    def _require_few(self, term_count: int) -> None:
        """Refuse more than MAX_TERMS terms. Each * can double their number."""
        if term_count > MAX_TERMS:
            raise self._tokens.error(f"this makes more terms than the limit of {MAX_TERMS}")


def _shortest_first(terms: list[FactorSet]) -> list[FactorSet]:
    """Sort terms by their number of factors, keeping ties in order, as MicroPython would not."""
    lengths = sorted({len(term) for term in terms})
    return [term for length in lengths for term in terms if len(term) == length]


def _distinct_columns(factors: list[Expression]) -> list[str]:
    """Return the names of the columns in these factors, each once, in the order that they come."""
    names = []
    for factor in factors:
        for name in factor.columns():
            if name not in names:
                names.append(name)
    return names
