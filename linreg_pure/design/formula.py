"""A model formula in R's notation, parsed into its terms.

formula = [expression] "~" terms
terms   = ["-"] crossed {("+" | "-") crossed}
crossed = joined {"*" joined}             a * b  is  a + b + a:b
joined  = factor {":" factor}
factor  = column | function "(" ... ")" | "." | "0" | "1" | "(" terms ")"
"""

from __future__ import annotations

from ..errors import OptionError
from . import MAX_TERMS
from .expressions import Expression, Parser, column
from .tokens import END, NUMBER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Terms = list[tuple[int, ...]]


class Formula:
    """The `terms` are tuples of places in `factors`, with main effects first, as R orders them.

    >>> formula = Formula("y ~ (a + b) * log(c) - b", ["y", "a", "b", "c"])
    >>> [":".join(formula.factors[k].text for k in term) for term in formula.terms]
    ['a', 'log(c)', 'a:log(c)', 'b:log(c)']
    """

    def __init__(
        self, text: str, known: list[str], has: Callable[[str], object] | None = None
    ) -> None:
        self._parser = parser = Parser(text, known, has)
        self.factors: list[Expression] = []
        self.written: dict[tuple[int, ...], tuple[int, ...]] = {}  # a product's own order of them
        self.intercept, self.has_dot, tokens = True, False, parser.tokens
        self.response = None if tokens.kind == "~" else parser.sum()
        self._on_left = self.response.columns() if self.response else []
        tokens.expect("~", "'~'")
        terms = self._terms(True)
        if tokens.kind != END:
            raise tokens.unexpected("+, -, : or *")
        sizes = sorted(set(map(len, terms)))  # a board's `sorted` does not keep ties in order
        self.terms = [term for size in sizes for term in terms if len(term) == size]
        self.mentioned = parser.mentioned
        self.known = known if self.has_dot else self.mentioned  # enough to parse it again

        self.columns: list[str] = []  # those that the right side uses
        self.used = sorted({k for term in self.terms for k in term})  # the factors that remain
        for k in self.used:
            if self.response and self.factors[k].text == self.response.text:
                raise OptionError(f"{self.response.text} is on both sides of the formula")
            for name in self.factors[k].columns():
                self.columns += [] if name in self.columns else [name]
        if not (self.terms or self.intercept):
            raise OptionError("the formula has no terms and no intercept")

    def _terms(self, adding: bool) -> Terms:
        tokens = self._parser.tokens
        terms: Terms = []
        plus = tokens.accept("+") or not tokens.accept("-")
        while True:
            more = self._crossed(plus == adding)
            terms = self._union(terms, more) if plus else [t for t in terms if t not in more]
            if tokens.kind not in ("+", "-"):
                return terms
            plus = tokens.take()[0] == "+"

    def _crossed(self, adding: bool) -> Terms:
        terms = self._joined(adding)
        while self._parser.tokens.accept("*"):
            more = self._joined(adding)
            terms = self._union(self._union(terms, more), self._products(terms, more))
        return terms

    def _joined(self, adding: bool) -> Terms:
        terms = self._factor(adding)
        while self._parser.tokens.accept(":"):
            terms = self._products(terms, self._factor(adding))
        return terms

    def _factor(self, adding: bool) -> Terms:
        parser, tokens = self._parser, self._parser.tokens
        place, text = tokens.place, "..."
        if tokens.kind == NUMBER:
            digit = tokens.take()[1]
            if digit not in ("0", "1") or tokens.kind in (":", "*"):
                raise tokens.error("a number other than a lone 0 or 1 belongs inside I()", place)
            self.intercept = (digit == "1") == adding
            return []
        if tokens.accept("."):
            self.has_dot = True
            others = [name for name in parser.known if name not in self._on_left]
            self._require_few(len(others))
            terms = [self._term(column(name)) for name in others]
        elif tokens.accept("("):
            parser.descend(1)
            terms = self._terms(adding)
            parser.descend(-1)
            tokens.expect(")", "')'")
        else:
            factor = parser.atom()
            if not factor.columns():
                raise tokens.error(f"{factor.text} uses no column", place)
            terms, text = [self._term(factor)], factor.text
        if tokens.kind in ("^", "**", "/"):
            sign, _, place = tokens.take()
            advice = f"arithmetic belongs inside I(), as in I({text}{sign}{tokens.value})"
            if sign == "/":
                advice += "; for b nested in a, write a + a:b"
            elif len(terms) > 1:
                advice += "; for every pair of terms, write (a + b + c) * (a + b + c)"
            raise tokens.error(advice, place)
        return terms

    def _term(self, factor: Expression) -> tuple[int, ...]:
        texts = [each.text for each in self.factors]
        if factor.text not in texts:
            self.factors.append(factor)
        return ((texts + [factor.text]).index(factor.text),)

    def _products(self, left: Terms, right: Terms) -> Terms:
        if not (left and right):
            raise self._parser.tokens.error("one side of this product is empty")
        terms: Terms = []
        for a in left:
            terms = self._union(terms, [self._product(a, b) for b in right])
        return terms

    def _product(self, a: tuple[int, ...], b: tuple[int, ...]) -> tuple[int, ...]:
        term, first = tuple(sorted(set(a + b))), self.written.get(a, a)
        rest = [k for k in self.written.get(b, b) if k not in a]
        self.written.setdefault(term, first + tuple(rest))
        return term

    def _union(self, terms: Terms, more: Terms) -> Terms:
        seen, terms = set(terms), list(terms)
        for term in more:
            if term not in seen:
                seen.add(term)
                terms.append(term)
        self._require_few(len(terms))
        return terms

    def _require_few(self, count: int) -> None:
        if count > MAX_TERMS:
            raise self._parser.tokens.error(f"this makes more terms than the limit of {MAX_TERMS}")
