"""Re-expressing a model's terms about another centre, exactly."""

from __future__ import annotations

from ..arithmetic.integers import split_all, twos_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from . import Term


class Shift:
    """The substitution t = x - centre in each column, done on lists of integers.

    Each list has the constant first and then the terms. A centre is an integer over a power of
    two, so each result is 2^gain times the true one. About x = 3, the point x = 5 has t = 2:

    >>> Shift([(0,), (0, 0)], [3]).terms([1, 5, 25])
    [1, 2, 4]
    """

    def __init__(self, terms: list[Term], centre: list[float]) -> None:
        numerators, shift = split_all(centre + [0])
        spare = twos_in(numerators + [1 << shift])
        numerators, self._shift = [n >> spare for n in numerators], shift - spare
        self.gain = self._shift * max(map(len, terms + [()]))
        # (x - c)ᵏ = x·(x - c)ᵏ⁻¹ - c·(x - c)ᵏ⁻¹, so the whole substitution is a list of steps
        # of the form "take c times the lower term from the higher".
        places = {term: i for i, term in enumerate([()] + terms)}
        steps = []
        for term in terms:
            for j in set(term):
                k, power = term.index(j), term.count(j)
                for done in range(power if numerators[j] else 0):
                    steps.append((j, done, -power, places[term], places[term[:k] + term[k + 1 :]]))
        self._steps = [(higher, lower, numerators[j]) for j, _, _, higher, lower in sorted(steps)]

    def terms(self, values: Sequence[int]) -> list[int]:
        """Turn values of 1, x, x², …, or sums of them, into those of 1, t, t², …."""
        result = [value << self.gain for value in values]
        for higher, lower, c in self._steps:
            result[higher] -= c * result[lower] >> self._shift
        return result

    def coefficients(self, values: Sequence[int]) -> list[int]:
        """Turn a polynomial's coefficients on 1, x, x², … into those on 1, t, t², …."""
        result = [value << self.gain for value in values]
        for higher, lower, c in self._steps:  # undo each step, and the polynomial is unchanged
            result[lower] += c * result[higher] >> self._shift
        return result


def on_both_sides(
    change: Callable[[Sequence[int]], list[int]], matrix: list[list[int]]
) -> list[list[int]]:
    """Apply a linear change to the rows and to the columns of a symmetric matrix."""
    return [change(column) for column in zip(*map(change, matrix))]
