"""A model's design: what its terms are, what they are called, and how rows are turned into them.

There are two kinds: `ColumnDesign` for plain columns, and `formula.FormulaDesign`. Everything else
works through the interface `Design`, and need not ask which kind it has.
"""

from __future__ import annotations

from ..data.cells import bad_cell
from ..errors import InputError, OptionError, PrecisionError
from ..moments import NO_EXTENTS, Extents, Sums
from ..moments.exact_kernel import ExactKernel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..data.cells import Block
    from ..expressions import Expression
    from ..moments import Kernel, Moments, Sums, Term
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

    def columns_to_read(self, observations: Observations) -> list[str]:
        """Return the columns of X that it needs, or no names if X has none."""
        raise NotImplementedError

    def rows_for_folds(self, observations: MemoryObservations) -> MemoryObservations:
        """Return the rows that are to be shared out among the folds of a cross-validation."""
        raise NotImplementedError


class TermGroup:
    """The terms that an ANOVA tests together, such as all the levels of a category.

    `places` are those of the terms in the design. One group contains another if it has all of the
    other's `factors`, as a:b contains a. It `is_categorical` if those are all categories.
    """

    def __init__(
        self, name: str, places: Sequence[int], factors: set[int], is_categorical: bool = False
    ) -> None:
        self.is_categorical = is_categorical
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
    offset: Expression | None = None  # what a formula adds to each prediction as it is
    weights_name: str | None  # the column or the expression that gave the weights, if one did
    absorbed: dict[str, int] = {}  # the number of levels of each category after a formula's |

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

    def may_wait_for(self, other: Design) -> bool:
        """Say whether merging is slow enough to put off, and `other` reads rows as this does."""
        return False

    def moments_of(self, sums: Sums) -> Moments:
        """Return the moments of all the terms."""
        return sums.moments

    def joint_moments(self, other: Design, twins: dict[int, int], sums: Sums) -> Moments | None:
        """Return the moments of another design's terms and then our own, on these sums' rows.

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
        """Return numeric feature j as a formula would spell it, ready to be raised to a power."""
        numeric = self.numerics()[j]
        is_call = numeric.text.startswith(numeric.kind + "(")
        return numeric.text if is_call or not numeric.parts else f"({numeric.text})"

    def term_names(self) -> list[str]:
        """Return a distinct name for each term."""
        raise NotImplementedError

    def term_groups(self) -> list[TermGroup]:
        """Return the terms as an ANOVA groups them."""
        raise NotImplementedError

    def numerics(self) -> list[Expression]:
        """Return each numeric feature as an expression in the columns."""
        raise NotImplementedError

    def categories_and_dates(self) -> list[str]:
        """Return the factors that are not worked out from numbers alone."""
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

    def even_shares(self, varying: set[str]) -> dict[int, float]:
        """Return the features that average each category whose columns are not among these."""
        return {}

    def refuse_absorbed(self, action: str) -> None:
        """Refuse an action that needs a coefficient for every level, if some are absorbed."""
        if self.absorbed:
            raise OptionError(
                f"{action} is not available with absorbed categories; make them terms, with + for |"
            )

    def has_categories(self) -> bool:
        """Say whether any feature is the 0 or 1 of a level."""
        return self.width > self.numeric_count

    def can_shift(self, j: int) -> bool:
        """Say whether x - c can stand for feature j: that needs each term's lower powers of it."""
        from ..moments.recentring import without_factor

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


class ColumnDesign(Design):
    """Its features are the columns of X, which must all be numbers.

    >>> design = ColumnDesign(["a", "b"], 2, degree=2)
    >>> design.terms, design.term_names()
    ([(0,), (0, 0), (1,), (1, 1)], ['a', 'a^2', 'b', 'b^2'])
    """

    def __init__(
        self,
        names: list[str] | None,
        width: int,
        degree: int = 1,
        has_intercept: bool = True,
        is_ordered: bool = True,
        weights_name: str | None = None,
    ) -> None:
        if width == 0:
            raise InputError("X has no columns")
        self.names = names
        self.is_ordered = is_ordered
        self.column_types = {}
        self.width = width
        self.numeric_count = width
        self.degree = degree
        self.terms = [(j,) * power for j in range(width) for power in range(1, degree + 1)]
        self.term_count = len(self.terms)
        self.plain_terms = self.terms
        self.is_linear = degree == 1
        self.has_intercept = has_intercept
        self.weights_name = weights_name

    def _changed(self, has_intercept: bool, weights_name: str | None) -> ColumnDesign:
        """Return a design like this one, but for these two things."""
        if has_intercept == self.has_intercept and weights_name == self.weights_name:
            return self
        return ColumnDesign(
            self.names, self.width, self.degree, has_intercept, self.is_ordered, weights_name
        )

    def summarise(self, observations: Observations, in_floats: bool) -> tuple[Design, Sums] | None:
        if in_floats and not self.is_linear:
            raise PrecisionError("powers are never rounded")
        if self.names is not None and observations.names is not None:
            extra = [name for name in observations.names if name not in self.names]
            if extra:
                raise InputError(f"X has {extra}, which earlier rows did not")
        observations.require_even_rows()
        kernel = new_kernel(self.terms, in_floats)
        extents = NO_EXTENTS
        for block in self.encode(observations):
            kernel.add(block)
            extents = extents + Extents.of_features(block.features)
        moments = kernel.moments()
        if moments is None:
            return None
        moments = moments.with_single(
            observations.single_columns(self.columns_to_read(observations))
        )
        design = self._changed(self.has_intercept, observations.weights_name)
        return design, Sums(moments, None, extents)

    def rows_for_folds(self, observations: MemoryObservations) -> MemoryObservations:
        """Return them all, those of zero weight too, so that the folds are scikit-learn's."""
        return observations

    def encode(self, observations: Observations) -> Iterator[Block]:
        if not (observations.has_y or observations.to_predict):
            raise InputError("y must be a sequence, such as a list, unless a formula gives it")
        names = self.columns_to_read(observations)
        for name in names:
            categorical = observations.categorical(name)
            if categorical is not None:
                raise bad_cell(categorical, f"X column '{name}'")
        return observations.blocks(names)

    def columns_to_read(self, observations: Observations) -> list[str]:
        """Return the columns to read: by name if both sides have names, or else by position."""
        if self.names is not None and observations.names is not None:
            return self.names
        if observations.row_count == 0:
            return []
        found = observations.width
        if found != self.width:
            hint = "; for a single row, write [[a, b, ...]]" if found == 1 else ""
            raise InputError(f"X has {found} column(s), but the model has {self.width}{hint}")
        if not self.is_ordered:
            raise InputError(
                "this model was fitted on MicroPython from a dict, which kept no order, so give"
                + " columns by name; or fit from an OrderedDict"
            )
        return observations.names or []

    def with_intercept(self, wanted: bool) -> Design:
        return self._changed(wanted, self.weights_name)

    def merged(self, sums: Sums, other: Design, other_sums: Sums) -> tuple[Design, Sums]:
        if self.names != other.names or self.width != other.width:
            mine = self.names or self.width
            theirs = other.names or other.width
            raise InputError(f"cannot merge a model of the columns {mine} with one of {theirs}")
        weights_name = shared_weights_name(self.weights_name, other.weights_name)
        return self._changed(other.has_intercept, weights_name), sums + other_sums

    def feature_names(self) -> list[str]:
        if self.names is not None:
            return self.names
        return ["x"] if self.width == 1 else [f"x{j}" for j in range(self.width)]

    def numerics(self) -> list[Expression]:
        from ..expressions import column

        return list(map(column, self.feature_names()))

    def term_names(self) -> list[str]:
        columns = self.feature_names()
        names = []
        for term in self.terms:
            name = columns[term[0]]
            if len(term) > 1:
                name += f"^{len(term)}"
                while name in columns:  # a column may itself be called a^2
                    name = f"({name})"
            names.append(name)
        return names

    def term_groups(self) -> list[TermGroup]:
        return [TermGroup(name, [j], {j}) for j, name in enumerate(self.term_names())]

    def can_shift(self, j: int) -> bool:
        return True  # every power has all the lower ones
