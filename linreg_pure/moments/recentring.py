"""Re-expressing a model's terms about another centre, exactly."""

from __future__ import annotations

from ..arithmetic import common_twos, to_integer_column

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from . import Term


class Substitution:
    """The substitution t = x - c in each feature, where c is its centre, done on lists of integers.

    Each list has the constant first and then the terms. A centre is an integer over a power of
    two, so each result is 2^gain times the true one. About x = 3, the point x = 5 has t = 2:

    >>> Substitution([(0,), (0, 0)], [3]).terms([1, 5, 25])
    [1, 2, 4]

    One x at a time is replaced by t, by means of

        xᵃ·tᵇ⁺¹ = xᵃ⁺¹·tᵇ - c·xᵃ·tᵇ.

    So the whole substitution is a list of steps, "take c times the lower term from the higher".
    """

    def __init__(self, terms: list[Term], centre: list[float]) -> None:
        column = to_integer_column(centre + [0])  # the 0 allows for a model with no feature
        spare = common_twos(list(column.values) + [column.denominator()])
        centres = [n >> spare for n in column.values]
        # Each centre is its integer over 2 to this power.
        self._fraction_bits = column.shift - spare
        degree = max(map(len, terms + [()]))
        self.gain = self._fraction_bits * degree

        # The steps go feature by feature. Each round replaces one x in every term that has one
        # left. Within a round the highest powers go first, since they need the lower ones as they
        # were: (1, x, x²) becomes (1, t, xt) in the first round, and (1, t, t²) in the second.
        places = {term: i for i, term in enumerate([()] + terms)}
        steps = []
        for term in terms:
            for j in set(term):
                if centres[j]:
                    power = term.count(j)
                    step = (places[term], places[without_factor(term, j)], centres[j])
                    for round_ in range(power):
                        order = (j, round_, -power)
                        steps.append((order, step))
        self._steps = [step for _, step in sorted(steps)]  # each is (higher, lower, c)

    def terms(self, values: Sequence[int]) -> list[int]:
        """Turn values of 1, x, x², …, or sums of them, into those of 1, t, t², …."""
        result = [value << self.gain for value in values]
        for higher, lower, c in self._steps:
            result[higher] -= (c * result[lower]) >> self._fraction_bits
        return result

    def coefficients(self, values: Sequence[int]) -> list[int]:
        """Turn a polynomial's coefficients on 1, x, x², … into those on 1, t, t², …."""
        result = [value << self.gain for value in values]
        for higher, lower, c in self._steps:  # each makes up for what that step takes from a term
            result[lower] += (c * result[higher]) >> self._fraction_bits
        return result


def on_both_sides(
    change: Callable[[Sequence[int]], list[int]], matrix: list[list[int]]
) -> list[list[int]]:
    """Apply a linear change to the rows and then to the columns of a symmetric matrix."""
    changed_rows = map(change, matrix)
    return [change(column) for column in zip(*changed_rows)]


def without_factor(term: Term, j: int) -> Term:
    """Return the term with one power fewer of feature j."""
    k = term.index(j)
    return term[:k] + term[k + 1 :]
