"""What a model's terms are: their order, their names, and how new columns are matched to them."""

from __future__ import annotations

from ..data.features import Features
from ..runtime import mul

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    Term = tuple[int, ...]

# The work grows with the cube of the number of terms, and at this many takes seconds.
MAX_TERMS = 500
# Twice the degree of NIST's hardest problem. The integers lengthen with each power.
MAX_DEGREE = 20


class Design:
    """The terms after the constant. Each is a product of columns, listed by their places.

    >>> design = Design(["a", "b"], 2, degree=2)
    >>> design.terms, design.term_names()
    ([(0,), (0, 0), (1,), (1, 1)], ['a', 'a^2', 'b', 'b^2'])
    """

    # Only `coding.Coded` has these: a formula, the expression on its left, and its categories.
    formula: Any = None
    response: Any = None
    categories: Any = ()

    def __init__(
        self, names: list[str] | None, width: int, degree: int = 1, ordered: bool = True
    ) -> None:
        self.names = names  # of the columns of X
        self.width = self.numerics = width  # a formula adds its levels after the numeric columns
        self.ordered = ordered  # if not, the names came from a dict that kept no order
        self.weights: str | None = None  # where new rows' weights are to be found, if known
        self.terms: list[Term] = [(j,) * (k + 1) for j in range(width) for k in range(degree)]
        self.is_linear = degree == 1  # whether the terms are just the columns

    def column_names(self) -> list[str]:
        """Return a name for each column, made up if need be."""
        return self.names or (["x"] if self.width == 1 else [f"x{j}" for j in range(self.width)])

    def term_names(self) -> list[str]:
        """Return a distinct name for each term."""
        columns, names = self.column_names(), []
        for term in self.terms:
            name = columns[term[0]]
            if len(term) > 1:
                name += f"^{len(term)}"
                while name in columns:
                    name = f"({name})"
            names.append(name)
        return names

    def expand(self, columns: Sequence[Any], times: Callable[[Any, Any], Any]) -> list[Any]:
        """Return each term's values, given the columns and a way to multiply two of them."""
        if self.is_linear:
            return list(columns[: self.width])
        return multiplied(self.terms, columns, times)

    def can_shift(self, j: int) -> bool:
        """Say whether the model has every lower term that recentring column j brings in."""
        return True

    def notes(self) -> list[str]:
        """Return what a reader of the coefficients must know about the terms."""
        return []

    def features(self, X: Any, exact: bool = False) -> Features:
        """Return new rows, with their columns matched to those learned."""
        features = Features(X, self.names, exact)
        self.require_columns(features)
        return features

    def require_columns(self, X: Features) -> None:
        """Refuse rows whose columns cannot be matched to those learned."""
        if X.rows and (X.width != self.width or not (X.names or self.ordered)):
            from ..data.complaints import unmatched

            raise unmatched(X.width, self.width)


def times(a: Sequence[Any], b: Sequence[Any]) -> list[Any]:
    """Multiply two columns, cell by cell."""
    return list(map(mul, a, b))


def multiplied(terms: list[Term], columns: Any, times: Callable[[Any, Any], Any]) -> list[Any]:
    """Return the product of each term's columns, making none twice."""
    made: dict[Term, Any] = {}
    for term in terms:
        for k in range(len(term)):
            if term[: k + 1] not in made:
                factor = columns[term[k]]
                made[term[: k + 1]] = times(made[term[:k]], factor) if k else factor
    return [made[term] for term in terms]
