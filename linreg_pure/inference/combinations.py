"""Linear combinations of the coefficients, Lθ, whose covariance is LVLᵀ. This needs full Python.

An estimate, a joint test, an adjusted mean, a pair and a row of an ANOVA are all of this kind. V is
the fit's covariance: σ²·C, where C = (XᵀX)⁻¹, or else a robust one. The algebra is in integers, so
nothing is lost where a large mean makes the coefficients cancel.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from ..arithmetic import Ratio, quotient, total_of
from ..fitting import Fit
from ..fitting.dependence import null_vectors, tolerance_for
from ..matrix import dot, mirrored
from ..matrix.integer_ldl import IntegerInverse
from ..moments import CONSTANT
from ..runtime import NAN
from . import Wald, usable_covariance
from .distributions import f_tail
from .summary import f_statistic

# A robust variance below this share of the usual one is a zero that has been rounded.
VANISHING = 1e-12
# Several rows of L are made independent in integers of this many bits more than their own.
SPARE_BITS = 96
# The last so many bits of those may be rounding.
ROUNDING_BITS = 32


class Combination:
    """The quantity constant + Σ multipliers[j]·θⱼ, where θ₀ is the intercept."""

    def __init__(
        self, multipliers: Mapping[int, Fraction], constant: Fraction = Fraction(0)
    ) -> None:
        self.multipliers = {j: value for j, value in multipliers.items() if value}
        self.constant = constant

    def __add__(self, other: Combination) -> Combination:
        multipliers = dict(self.multipliers)
        for j, value in other.multipliers.items():
            multipliers[j] = multipliers.get(j, 0) + value
        return Combination(multipliers, self.constant + other.constant)

    def __mul__(self, factor: Fraction | int) -> Combination:
        multipliers = {j: value * factor for j, value in self.multipliers.items()}
        return Combination(multipliers, self.constant * factor)

    def __sub__(self, other: Combination) -> Combination:
        return self + other * -1


def coefficient(j: int) -> Combination:
    """Return θⱼ alone."""
    return Combination({j: Fraction(1)})


class _Row:
    """A combination's multipliers as `integers` at some `places` in θ, over one `denominator`."""

    def __init__(self, combination: Combination) -> None:
        values = combination.multipliers.values()
        self.places = list(combination.multipliers)
        self.denominator = math.lcm(*[value.denominator for value in values])
        self.integers = [int(value * self.denominator) for value in values]

    def times(self, vector: Sequence[int]) -> int:
        """Return the product with a vector that has an entry for every place."""
        return dot(self.integers, [vector[j] for j in self.places])


def _sandwiched(rows: list[_Row], matrix: list[list[int]]) -> list[list[int]]:
    """Return the lower triangle of LMLᵀ, for the rows' integers."""
    places = sorted({j for row in rows for j in row.places})
    lower = []
    image = [0] * len(matrix)  # M times one row, at the places that any row uses
    for i, row in enumerate(rows):
        for j in places:
            image[j] = row.times(matrix[j])
        lower.append([other.times(image) for other in rows[: i + 1]])
    return lower


class Estimator:
    """What a fit knows of any combination. It keeps no `Fit`, so a result may keep it."""

    def __init__(self, fit: Fit, wanted: str) -> None:
        covariance = usable_covariance(fit, wanted)
        self.df = covariance.df_tests
        self.notes = [] if fit.robust is None else fit.robust.notes[:1]
        self._line = fit.least_squares().line()
        self._inverse = fit.least_squares().inverse()
        self._variance = covariance.variance()
        self._robust = None if fit.robust is None else fit.robust.matrix
        # HC2 and HC3 can say nothing of what rests on a row of leverage 1.
        self._undefined: set[int] = set()
        if fit.robust is not None and fit.options.cov_type in ("HC2", "HC3"):
            self._undefined.update(fit.robust.undefined)
        self._aliases = _Aliases(fit) if fit.least_squares().dropped else None

    def is_determined(self, combination: Combination) -> bool:
        """Say whether the rows decide it, and not the choice of which columns were dropped."""
        return self._aliases is None or not self._aliases.affect(combination)

    def estimate(self, combination: Combination) -> tuple[float, float]:
        """Return the value and its standard error, each nan if the fit cannot tell it."""
        if not self.is_determined(combination):
            return NAN, NAN
        row = _Row(combination)
        value = self._value(combination, row)
        [[usual]] = _sandwiched([row], self._inverse.integers)
        variance = self._variance * self._inverse.factor * max(usual, 0)
        if self._robust is not None:
            [[robust]] = _sandwiched([row], self._robust.integers)
            least = variance * VANISHING
            variance = self._robust.factor * max(robust, 0)
            if variance <= least or self._undefined.intersection(row.places):
                return float(value), NAN
        return float(value), (variance / (row.denominator * row.denominator)).sqrt()

    def _value(self, combination: Combination, row: _Row) -> Ratio:
        line = self._line
        constant = Ratio(combination.constant.numerator, combination.constant.denominator)
        return Ratio(row.times(line.numerators), row.denominator * line.denominator) + constant

    def test(self, tested: list[Combination], given: Sequence[Combination] = ()) -> Wald:
        """Test that some combinations are zero, supposing that the `given` ones are.

        With d = Lθ, the gain is dᵀ(LCLᵀ)⁻¹d, and F is dᵀ(LVLᵀ)⁻¹d over the number of rows. The rows
        are first made independent of each other, one by one, so that LCLᵀ is diagonal.
        """
        combinations = [*given, *tested]
        rows = list(map(_Row, combinations))
        independent = _IndependentRows(_sandwiched(rows, self._inverse.integers))
        values = [self._value(each, row) * row.denominator for each, row in zip(combinations, rows)]
        gains, is_contradictory = independent.gains(values)
        own = [gain / self._inverse.factor for i, gain in gains.items() if i >= len(given)]
        gain = total_of(own)
        if not own or is_contradictory:
            return Wald(len(own), gain, NAN, NAN, is_contradictory)
        if self._robust is None:
            f = f_statistic(gain, len(own), self._variance, 1) if gain or self._variance else NAN
        elif any(self._undefined.intersection(row.places) for row in rows):
            f = NAN
        else:
            factor = self._robust.factor / self._inverse.factor / self._variance
            covariance = independent.standardised(_sandwiched(rows, self._robust.integers), factor)
            effects = independent.effects(values, self._inverse.factor * self._variance)
            k = len(gains) - len(own)
            of_given = wald_statistic(effects[:k], [row[:k] for row in covariance[:k]], VANISHING)
            f = max(wald_statistic(effects, covariance, VANISHING) - of_given, 0.0) / len(own)
        return Wald(len(own), gain, f, f_tail(f, len(own), self.df))


class _IndependentRows:
    """The rows of L, each less its regression on the earlier ones, given the lower half of LCLᵀ.

    New row i is Σₖ weights[i][k]·(old row k), and its variance under C is variances[i]. A row that
    follows from the earlier ones has a variance of 0.
    """

    def __init__(self, lower: list[list[int]]) -> None:
        halves = [(max(row[-1], 0).bit_length() + 1) // 2 for row in lower]
        top = max(halves, default=0)
        bits = 2 * top + SPARE_BITS
        scaled = []
        for row, h_i in zip(lower, halves):
            scaled.append([(value << bits) >> (h_i + h_k) for value, h_k in zip(row, halves)])

        def is_dependent(pivot: int, v: list[int]) -> bool:
            return pivot << (2 * bits) <= dot(v, v) << ROUNDING_BITS

        factors = IntegerInverse(scaled, bits, is_dependent)
        self._weights = [[v << (top - h) for v, h in zip(row, halves)] for row in factors.rows]
        self._variances = [pivot << (bits + 2 * top) for pivot in factors.pivots]
        self._kept = [i for i, pivot in enumerate(factors.pivots) if pivot]

    def _combined(self, values: list[Ratio]) -> tuple[list[int], list[int], int]:
        """Return each new row's value and the size of its parts, over a common denominator."""
        denominator = math.lcm(*[value.d for value in values])
        integers = [value.n * (denominator // value.d) for value in values]
        new = [dot(row, integers[: len(row)]) for row in self._weights]
        sizes = [max(abs(w * n) for w, n in zip(row, integers)) for row in self._weights]
        return new, sizes, denominator

    def gains(self, values: list[Ratio]) -> tuple[dict[int, Ratio], bool]:
        """Return value²/variance for each independent row, and say if any other is not zero."""
        new, sizes, denominator = self._combined(values)
        square = denominator * denominator
        gains = {i: Ratio(new[i] * new[i], self._variances[i] * square) for i in self._kept}
        others = [i for i in range(len(new)) if i not in gains]
        return gains, any(abs(new[i]) << ROUNDING_BITS > sizes[i] for i in others)

    def effects(self, values: list[Ratio], factor: Ratio) -> list[float]:
        """Return each independent row's value in sds, where its variance is times the factor."""
        new, _, denominator = self._combined(values)
        effects = []
        for i in self._kept:
            square = Ratio(new[i] * new[i], self._variances[i] * denominator * denominator) / factor
            effects.append(square.sqrt() if new[i] > 0 else -square.sqrt())
        return effects

    def standardised(self, lower: list[list[int]], factor: Ratio) -> list[list[float]]:
        """Turn another covariance of the old rows into one of the new rows, in their sds."""
        weights = [self._weights[i] for i in self._kept]
        sds = [math.isqrt(self._variances[i]) for i in self._kept]
        full = mirrored(lower)
        result = []
        for own, sd in zip(weights, sds):
            image = [dot(row[: len(own)], own) for row in full]
            entries = [dot(other, image[: len(other)]) * factor.n for other in weights]
            result.append([quotient(n, sd * other * factor.d) for n, other in zip(entries, sds)])
        return result


def wald_statistic(effects: list[float], covariance: list[list[float]], least: float) -> float:
    """Return bᵀV⁻¹b, or nan if some combination of the effects b has at most `least` variance."""
    statistic, rank = inverse_form(effects, covariance, least)
    return statistic if rank == len(effects) else NAN


def inverse_form(b: list[float], v: list[list[float]], least: float) -> tuple[float, int]:
    """Return bᵀV⁻¹b and the rank of V, leaving out any direction with at most `least` variance.

    This is Cholesky's method. Taking the largest pivot first leaves any that vanishes for last.
    """
    factor: dict[int, list[float]] = {j: [] for j in range(len(b))}  # the rows not yet taken
    pivots = [row[j] for j, row in enumerate(v)]
    solved: list[float] = []
    while factor:
        j = max(factor, key=pivots.__getitem__)
        if not pivots[j] > least:
            break
        own = factor.pop(j)
        root = math.sqrt(pivots[j])
        solved.append((b[j] - dot(own, solved)) / root)
        for k, row in factor.items():
            entry = (v[j][k] - dot(own, row)) / root
            row.append(entry)
            pivots[k] -= entry * entry
    return dot(solved, solved), len(solved)


class _Aliases:
    """The directions v in which θ can move without changing any fitted value, since Xv = 0.

    A combination is determined by the rows only if it is the same all along each of them: Lv = 0.
    """

    def __init__(self, fit: Fit) -> None:
        self._vectors = null_vectors(fit)
        places = range(len(fit.design.terms) + 1)
        has_intercept = fit.design.has_intercept
        self._means = [float(fit.moments.mean(j)) if has_intercept else 0.0 for j in places]
        self._sds = [fit.equations.sd(j) for j in places]
        sizes = fit.equations.term_sizes()
        # The data's rounding may leave this much of Xv. It moves vⱼ by that over the sd of term j.
        self._slack = [tolerance_for(fit) * dot(list(map(abs, v)), sizes) for v in self._vectors]

    def affect(self, combination: Combination) -> bool:
        """Say whether any Lv is more than that rounding could make of it."""
        multipliers = {j: float(value) for j, value in combination.multipliers.items()}
        on_intercept = multipliers.get(CONSTANT, 0.0)
        reach = abs(on_intercept)
        for j, (mean, sd) in enumerate(zip(self._means, self._sds)):
            if sd and j != CONSTANT:
                reach += abs(multipliers.get(j, 0.0) - on_intercept * mean) / sd
        for v, slack in zip(self._vectors, self._slack):
            if abs(math.fsum(value * v[j] for j, value in multipliers.items())) > slack * reach:
                return True
        return False
