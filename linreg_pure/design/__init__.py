"""A model's design: what its terms are, what they are called, and how rows are turned into them.

There are two kinds: `columns.ColumnDesign`, and `formula.FormulaDesign`. Everything else works
through the interface here, and need not ask which kind it has.
"""

from __future__ import annotations

from ..moments.exact_kernel import ExactKernel
from ..moments.terms import without_factor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..data.blocks import Block
    from ..expressions import Expression
    from ..moments import Kernel, Moments, Sums
    from ..moments.terms import Term
    from ..observations import Observations
    from ..observations.in_memory import MemoryObservations

# The work grows with the cube of the number of terms, and at this many takes seconds.
MAX_TERMS = 500
# Twice the degree of NIST's hardest problem. The integers lengthen with each power.
MAX_DEGREE = 20


class Plan:
    """What is known of a design before its rows are read. A formula's levels, say, are not."""

    def summarise(self, observations: Observations, in_floats: bool) -> tuple[Design, Sums] | None:
        """Read the rows, and return their design and their sums; or None if no row counts.

        With `in_floats`, raise PrecisionError if the float kernel does not suit them.
        """
        raise NotImplementedError

    def rows_for_folds(self, observations: MemoryObservations) -> MemoryObservations:
        """Return the rows that are to be shared out among the folds of a cross-validation."""
        raise NotImplementedError


class TermGroup:
    """The terms that an ANOVA tests together, such as all the levels of a category.

    `places` are those of the terms in the design. One group contains another if it has all of the
    other's `factors`, as a:b contains a.
    """

    def __init__(self, name: str, places: Sequence[int], factors: set[int]) -> None:
        self.name = name
        self.places = places
        self.factors = factors


class Design(Plan):
    """It turns rows into `width` features, and each term is a product of features.

    A design holds no sums, and is never changed. As a `Plan`, it sums more rows like its own.
    """

    names: list[str] | None  # of the columns of X that it reads, or None if they had no names
    is_ordered = True  # if not, those names came from a dict that kept no order
    column_types: dict[str, str]  # by name; a column that is not here holds numbers

    width: int
    numeric_count: int  # the first features are numbers, and any others are 0 or 1 for a level
    terms: list[Term]  # after the constant
    term_count: int  # len(terms), less any for a combination of levels that no row has
    plain_terms: list[Term]  # those that have their place in `Sums.moments`
    is_linear = False  # whether the terms are just the columns of X
    has_intercept: bool

    response: Expression | None = None  # the left side of a formula, which gives y
    weights_name: str | None  # the column or the expression that gave the weights, if one did

    # From rows to sums

    def encode(self, observations: Observations) -> Iterator[Block]:
        """Yield the rows as this design's features, with y unless they are to be predicted."""
        raise NotImplementedError

    def with_intercept(self, wanted: bool) -> Design:
        """Return the design that the same rows would have had under `fit_intercept=wanted`."""
        raise NotImplementedError

    def merged(self, sums: Sums, other: Design, other_sums: Sums) -> tuple[Design, Sums]:
        """Return the design and the sums for the rows of both, or refuse to join them.

        The other is of the same kind. It is the later one, and so decides on the intercept.
        """
        raise NotImplementedError

    def moments_of(self, sums: Sums) -> Moments:
        """Return the moments of all the terms."""
        return sums.moments

    def moments_of_smaller(
        self, other: Design, twins: dict[int, int], sums: Sums
    ) -> Moments | None:
        """Return the moments that another design would have on the rows behind these sums.

        Return None unless each of its terms is known to be a combination of this design's. If its
        term i is already known to equal our term j in every row, then twins[i] is j.
        """
        return None

    def check(self, rows: int, has_ridge: bool) -> None:
        """Refuse a design that was surely not meant, now that all of its rows have been seen."""

    def to_document(self, sums: Sums) -> dict[str, object] | None:
        """Return what a saved model needs besides `Sums.moments` and the attributes above."""
        return None

    # Describing it

    def feature_names(self) -> list[str]:
        """Return a name for each feature."""
        raise NotImplementedError

    def spelling(self, j: int) -> str:
        """Return numeric feature j as a formula would spell it."""
        raise NotImplementedError

    def term_names(self) -> list[str]:
        """Return a distinct name for each term."""
        raise NotImplementedError

    def term_groups(self) -> list[TermGroup]:
        """Return the terms as an ANOVA groups them."""
        raise NotImplementedError

    def derived_features(self) -> list[str]:
        """Return the categories, dates and functions that it uses: all but bare numeric columns."""
        return []

    def notes(self) -> list[str]:
        """Return what a reader of the coefficients must know about the terms."""
        return []

    def target_name(self, observations: Observations) -> str:
        """Return what y is called: the left side of a formula, or else its name in these rows."""
        return observations.y_name if self.response is None else self.response.label()

    def column_names(self) -> list[str]:
        """Return a name for each column of X that it reads, made up if need be."""
        return self.feature_names() if self.names is None else self.names

    def has_categories(self) -> bool:
        """Say whether any feature is the 0 or 1 of a level."""
        return self.width > self.numeric_count

    def can_shift(self, j: int) -> bool:
        """Say whether x - c can stand for feature j: that needs each term's lower powers of it."""
        present = set(self.terms)
        if j >= self.numeric_count or len(present) < len(self.terms):
            return False
        present.add(())
        return all(without_factor(term, j) in present for term in self.terms if j in term)


def new_kernel(terms: list[Term], in_floats: bool) -> Kernel:
    """Return a kernel for these terms, which for the float one must be just the features."""
    if in_floats:
        from ..moments.float_kernel import FloatKernel

        return FloatKernel()
    return ExactKernel(terms)


def shared_weights_name(first: str | None, second: str | None) -> str | None:
    """Return the named weights of two sets of rows together. Two different names leave neither."""
    if first is None:
        return second
    return first if second in (None, first) else None
