"""A model formula in R's notation, parsed into its terms.

A factor is a column or a function of columns, such as `a` or `log(c)`. A term is a product of
distinct factors, such as `a:log(c)`. The operators work on lists of terms:

    A + B    the terms of A, and then those of B that are new
    A - B    the terms of A that are not in B
    A : B    the product of each term of A with each term of B
    A * B    A + B + A:B
    A / B    A + B %in% A
    B %in% A the product of each term of B with all the factors of A
    A ^ 2    A * A, and so on for higher powers

A dot stands for every column that is not in the response. `+ 1` and `- 0` keep the intercept;
`- 1` and `+ 0` drop it. The grammar is in the notation of `expressions`, which defines `call`:

    formula = [expression] "~" terms ["|" (column | call) {"+" (column | call)}]
    terms   = {"+" | "-"} operand {operator operand}
    operand = (column | call | poly | offset | "." | "0" | "1" | "(" terms ")") ["^" numeral]
    poly    = "poly(" expression "," ["degree" "="] numeral ["," "raw" "=" name] ")"
    offset  = "offset(" expression ")"
"""

from __future__ import annotations

from ..design import MAX_DEGREE, MAX_TERMS
from ..errors import OptionError
from ..expressions import MAX_OPERATIONS, Expression, Parser, column, raised
from ..expressions.tokens import END, NUMERAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    # A term: the indices of its factors, in rising order, so that a:b equals b:a.
    FactorSet = tuple[int, ...]

# How tightly each operator binds.
BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "%in%": 3, ":": 4}


class Formula:
    """A parsed formula. `known` and `has` say which names are columns, as they do for `Parser`.

    response    the expression on the left of the ~, or None
    factors     each distinct factor on the right, in the order of first appearance
    terms       tuples of indices into `factors`: single factors, then pairs, and so on, as in R
    written     for a product, its indices in the order that the user first wrote them
    offset      the sum of any offsets, which is added to each prediction as it is; or None
    absorbed    the categories after any |, whose levels get no coefficients of their own
    used        the indices of the factors that are in some term, and so were not subtracted
    columns     the names of the columns that those factors, the offset and `absorbed` need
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
        self.absorbed: list[Expression] = []
        # A dot leaves out the absorbed columns, which are known only after a first reading.
        for _ in range(2):
            parser = Parser(text, known, has)
            tokens = parser.tokens
            self.response = None if tokens.current.kind == "~" else parser.expression(depth=1)
            tokens.expect("~", "'~'")
            taken = self.absorbed + ([] if self.response is None else [self.response])
            right_side = _TermParser(parser, _distinct_columns(taken))
            terms = right_side.terms(adding=True, depth=0)
            self.absorbed = _absorbed(parser) if tokens.accept("|") else []
            if not (self.absorbed and right_side.has_dot):
                break
        if tokens.current.kind != END:
            raise tokens.unexpected("+, -, : or *")

        self.terms = _shortest_first(terms)
        self.factors = right_side.factors
        self.written = right_side.written
        self.intercept = right_side.intercept or bool(self.absorbed)
        self.has_dot = right_side.has_dot
        self.mentioned = parser.mentioned
        self.known = known if self.has_dot else self.mentioned
        self.used = sorted({k for term in self.terms for k in term})
        self.offset = right_side.offset
        needed = [self.factors[k] for k in self.used] + self.absorbed
        self.columns = _distinct_columns(needed if self.offset is None else needed + [self.offset])
        self._require_model()

    def _require_model(self) -> None:
        """Refuse a formula that predicts the response from itself, or from nothing."""
        if self.response is not None:
            for factor in [self.factors[k] for k in self.used] + self.absorbed:
                if factor.text == self.response.text:
                    raise OptionError(f"{self.response.text} is on both sides of the formula")
        if not self.terms and not self.intercept:
            raise OptionError("the formula has no terms and no intercept")
        if not self.terms and self.absorbed:
            raise OptionError(
                "there is no term before the |; for each level's mean, write y ~ C(g)"
            )


def _absorbed(parser: Parser) -> list[Expression]:
    """Read the categories after a |."""
    tokens = parser.tokens
    found: dict[str, Expression] = {}
    while not found or tokens.accept("+"):
        category = parser.call(1) if tokens.is_at_call() else parser.numeral_or_column()
        if not category.columns() or tokens.current.kind not in ("+", END):
            raise tokens.error(
                "after | come categories joined by +. To absorb a pair, join them in one column"
            )
        found[category.text] = category
    return [found[text] for text in sorted(found)]


class _TermParser:
    """Reads the right side of a formula.

    On the way it gathers the attributes that it shares with `Formula`, which defines them.
    A method's `adding` is false if what it reads is being subtracted, which reverses a 0 or a 1.
    Its `depth` counts the brackets around what it reads.
    """

    def __init__(self, parser: Parser, taken_columns: list[str]) -> None:
        self._parser = parser
        self._tokens = parser.tokens
        self._taken_columns = taken_columns  # which a dot leaves out
        self._factor_indices: dict[str, int] = {}  # by the factor's text
        self.factors: list[Expression] = []
        self.written: dict[FactorSet, tuple[int, ...]] = {}
        self.intercept = True
        self.has_dot = False
        self.offset: Expression | None = None
        self._poly_bases: dict[int, str] = {}  # for each factor that poly() made, its x

    def terms(self, adding: bool, depth: int, binding: int = 1) -> list[FactorSet]:
        """Read an operand, and any operators after it that bind at least this tightly."""
        self._parser.require_shallow(depth)
        tokens = self._tokens
        if tokens.current.kind not in ("+", "-") or binding > 2:
            left = self._operand(adding, depth, is_added=binding <= 2)
        elif tokens.take().kind == "+":
            left = self.terms(adding, depth + 1, 2)
        else:  # there is nothing to remove the terms from, but - 1 still drops the intercept
            self.terms(not adding, depth + 1, 2)
            left = []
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
        if operator == "%in%":
            return self._products(self._all_factors(right), left)
        if operator == "/":
            return self._union(left, self._products(self._all_factors(left), right))
        return self._union(self._union(left, right), self._products(left, right))

    def _all_factors(self, terms: list[FactorSet]) -> list[FactorSet]:
        """Return the one term that is the product of these, or none if there are none."""
        product = terms[:1]
        for term in terms[1:]:
            product = [self._product(product[0], term)]
        return product

    def _operand(self, adding: bool, depth: int, is_added: bool) -> list[FactorSet]:
        """Read a 0 or a 1, a dot, terms in brackets, or a call. It `is_added` if in no product."""
        tokens = self._tokens
        if tokens.current.kind == NUMERAL:
            self._read_intercept(adding)
            return []
        function = tokens.current.value if tokens.is_at_call() else ""
        if function == "offset":
            self._read_offset(depth, is_allowed=adding and is_added and depth == 0)
            return []
        text = "..."  # how an error quotes the operand, if it is not one factor
        if tokens.accept("."):
            self.has_dot = True
            terms = self._terms_of_dot()
        elif tokens.accept("("):
            terms = self.terms(adding, depth + 1)
            tokens.expect(")", "')'")
        elif function == "poly":
            terms = self._terms_of_poly(depth)
        else:
            start = tokens.current.start
            parser = self._parser
            factor = parser.call(depth) if function else parser.numeral_or_column()
            text = factor.text
            if not factor.columns():
                raise tokens.error(f"{text} uses no column", start)
            terms = [self._term_of(factor)]
        return self._raised(terms, text) if tokens.current.kind in ("^", "**") else terms

    def _read_intercept(self, adding: bool) -> None:
        """Read a lone 0 or 1, and note whether the model is to have an intercept."""
        numeral = self._tokens.take()
        in_product = self._tokens.current.kind in (":", "*", "/", "%in%", "^", "**")
        if numeral.value not in ("0", "1") or in_product:
            message = "a number other than a lone 0 or 1 belongs inside I()"
            raise self._tokens.error(message, numeral.start)
        self.intercept = adding if numeral.value == "1" else not adding

    def _terms_of_dot(self) -> list[FactorSet]:
        """Return a term for each known column that is neither in the response nor absorbed."""
        names = [name for name in self._parser.known if name not in self._taken_columns]
        self._require_few(len(names))
        return [self._term_of(column(name)) for name in names]

    def _terms_of_poly(self, depth: int) -> list[FactorSet]:
        """Read poly(x, k), which is x + I(x^2) + … + I(x^k)."""
        tokens = self._tokens
        start = tokens.take().start
        tokens.take()  # the opening bracket
        base = self._parser.expression(depth + 1)
        has_comma = tokens.accept(",")
        tokens.accept_keyword("degree")
        degree = self._whole_number() if has_comma else 0
        if not (base.columns() and 1 <= degree <= MAX_DEGREE):
            message = f"write poly(x, k), with one column and a degree from 1 to {MAX_DEGREE}"
            raise tokens.error(message, start)
        if tokens.accept(","):
            if not tokens.accept_keyword("raw"):
                raise tokens.error("only raw=TRUE may follow the degree")
            tokens.take()
        tokens.expect(")", "')'")
        terms = [self._term_of(raised(base, power)) for power in range(1, degree + 1)]
        self._poly_bases.update({term[0]: base.text for term in terms})
        return terms

    def _read_offset(self, depth: int, is_allowed: bool) -> None:
        """Read offset(...), and add it to any earlier ones."""
        tokens = self._tokens
        start = tokens.take().start
        tokens.take()  # the opening bracket
        offset = self._parser.expression(depth + 1)
        tokens.expect(")", "')'")
        if not is_allowed or BINDING.get(tokens.current.kind, 1) > 1:
            raise tokens.error("an offset can only be added; put any arithmetic inside it", start)
        if not offset.columns():
            raise tokens.error("this offset uses no column", start)
        if self.offset is not None:
            offset = Expression("+", f"{self.offset.text} + {offset.text}", [self.offset, offset])
            self._parser.require_shallow(offset.height - MAX_OPERATIONS)
        self.offset = offset

    def _raised(self, terms: list[FactorSet], operand: str) -> list[FactorSet]:
        """Read ^k, and return these terms with all their products of up to k."""
        operator = self._tokens.take()
        example = operand + operator.kind + self._tokens.current.value
        power = self._whole_number()
        is_one_factor = operand != "..." or (len(terms) < 2 and not self.has_dot)
        if power == 0 or is_one_factor:  # R would take x^2 for x, in silence
            message = f"arithmetic belongs inside I(), as in I({example})"
            raise self._tokens.error(message, operator.start)
        result = terms
        for _ in range(min(power, len(terms)) - 1):
            products = self._products(result, terms)
            result = self._union(
                result, [term for term in products if not self._repeats_poly(term)]
            )
        return result

    def _repeats_poly(self, term: FactorSet) -> bool:
        """Say whether a term multiplies two powers of one poly(), which to R are one factor."""
        bases = [self._poly_bases[k] for k in term if k in self._poly_bases]
        return len(set(bases)) < len(bases)

    def _whole_number(self) -> int:
        """Read a whole number, or return 0 if something else comes next."""
        token = self._tokens.take()
        is_whole = token.kind == NUMERAL and token.value.isdigit()
        return int(token.value) if is_whole else 0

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
