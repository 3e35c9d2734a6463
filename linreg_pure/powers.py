"""The terms of a model, and how to re-express them about another centre.

The terms are always in this order: the constant 1, then x, x², …, x^degree of each feature.
"""

from .integers import split_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence


def term_names(names: "list[str] | None", width: int, degree: int) -> "list[str]":
    """Return a distinct name for each term after the constant.

    >>> term_names(["a", "b"], 2, 2)
    ['a', 'a^2', 'b', 'b^2']
    """
    features = names or (["x"] if width == 1 else [f"x{j}" for j in range(width)])
    terms = []
    for name in features:
        terms.append(name)
        for k in range(2, degree + 1):
            power = f"{name}^{k}"
            while power in features:
                power = f"({power})"
            terms.append(power)
    return terms


class Shift:
    """The substitution t = x - centre in each feature, done exactly on lists of integers.

    A centre is an integer over a power of two, so each result is 2^gain times the true one.
    """

    def __init__(self, centre: "list[float]", degree: int) -> None:
        numerators, self._shift = split_all(centre)
        self.gain = self._shift * degree
        # (x - c)ᵏ = x·(x - c)ᵏ⁻¹ - c·(x - c)ᵏ⁻¹, so the whole substitution is a list of steps
        # of the form "take c times the lower term from the higher".
        self._steps = [
            (f * degree + k, f * degree + k - 1 if k > 1 else 0, c)
            for f, c in enumerate(numerators)
            if c
            for done in range(degree)
            for k in range(degree, done, -1)
        ]

    def terms(self, values: "Sequence[int]") -> "list[int]":
        """Turn values of 1, x, x², …, or sums of them, into those of 1, t, t², …."""
        result = [value << self.gain for value in values]
        for higher, lower, c in self._steps:
            result[higher] -= c * result[lower] >> self._shift
        return result

    def coefficients(self, values: "Sequence[int]") -> "list[int]":
        """Turn a polynomial's coefficients on 1, x, x², … into those on 1, t, t², …."""
        result = [value << self.gain for value in values]
        for higher, lower, c in self._steps:  # undo each step, and the polynomial is unchanged
            result[lower] += c * result[higher] >> self._shift
        return result


def on_both_sides(
    change: "Callable[[Sequence[int]], list[int]]", matrix: "list[list[int]]"
) -> "list[list[int]]":
    """Apply a linear change to the rows and to the columns of a symmetric matrix."""
    return [change(column) for column in zip(*map(change, matrix))]
