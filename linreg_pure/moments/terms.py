"""A model's terms. Each is a product of features, written as their places: x₀²·x₁ is (0, 0, 1)."""

from __future__ import annotations

from ..runtime import mul

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from ..runtime import Scalar, T

    Term = tuple[int, ...]


def term_values(
    terms: list[Term], features: Sequence[T] | Mapping[int, T], multiply: Callable[[T, T], T]
) -> list[T]:
    """Return each term's product of features, given a way to multiply two. None is made twice.

    >>> term_values([(0,), (0, 0), (0, 0, 1)], [2, 5], mul)
    [2, 4, 20]
    """
    known: dict[Term, T] = {}  # the products of two or more, by the start of a term
    values = []
    for term in terms:
        product = features[term[0]]
        for length in range(2, len(term) + 1):
            start = term[:length]
            if start not in known:
                known[start] = multiply(product, features[start[-1]])
            product = known[start]
        values.append(product)
    return values


def times(a: Sequence[Scalar], b: Sequence[Scalar]) -> Sequence[Scalar]:
    """Multiply two columns, cell by cell."""
    return list(map(mul, a, b))


def without_factor(term: Term, j: int) -> Term:
    """Return the term with one power fewer of feature j."""
    k = term.index(j)
    return term[:k] + term[k + 1 :]
