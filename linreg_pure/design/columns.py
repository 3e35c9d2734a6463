"""The design of a model with no formula: each column of X, and its powers up to `degree`."""

from __future__ import annotations

from ..data.cells import bad_cell
from ..errors import InputError, PrecisionError
from ..moments import Sums
from . import Design, TermGroup, new_kernel, shared_weights_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..data.blocks import Block
    from ..observations import Observations
    from ..observations.in_memory import MemoryObservations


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
        for block in self.encode(observations):
            kernel.add(block)
        moments = kernel.moments()
        if moments is None:
            return None
        moments = moments.with_single(
            observations.single_columns(self._matching_columns(observations))
        )
        return self._changed(self.has_intercept, observations.weights_name), Sums(moments)

    def rows_for_folds(self, observations: MemoryObservations) -> MemoryObservations:
        """Return them all, those of zero weight too, so that the folds are scikit-learn's."""
        return observations

    def encode(self, observations: Observations) -> Iterator[Block]:
        if not (observations.has_y or observations.to_predict):
            raise InputError("y must be a sequence, such as a list, unless a formula gives it")
        names = self._matching_columns(observations)
        for name in names:
            categorical = observations.categorical(name)
            if categorical is not None:
                raise bad_cell(categorical, f"X column '{name}'")
        return observations.blocks(names)

    def _matching_columns(self, observations: Observations) -> list[str]:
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

    def spelling(self, j: int) -> str:
        from ..expressions.tokens import quoted

        return quoted(self.feature_names()[j])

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
