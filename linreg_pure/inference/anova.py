"""F tests of whole terms, from the moments alone: the analysis of variance, and `compare`.

`compare` tests a model against a smaller one, which must be nested in it and have the same rows.
Nested means that each of the smaller model's terms is a combination of the larger one's. A model
keeps no rows, so both conditions are judged by the moments: the same column of the same rows must
have the same mean, and the same covariance with y and with each other column.
"""

from __future__ import annotations

import math

from ..arithmetic import Ratio
from ..errors import InputError, OptionError
from ..fitting.submodels import gains, has_constant
from ..moments import Y
from ..runtime import NAN, bit_length
from ..text_table import Printable, figure
from . import Covariance, covariance_of, usable_covariance
from .distributions import f_tail
from .summary import f_statistic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..arithmetic import Ratio
    from ..design import TermGroup
    from ..fitting import Fit
    from ..moments import Moments

    # A column's place in the first of two moments, and the place of its match in the second.
    Pair = tuple[int, int]

# Gains are added to this many bits, since their exact denominators would multiply up.
SUM_BITS = 200

# Sums made in floats agree to far better than this share of their size.
AGREEMENT = 1e-9


class Anova(Printable):
    """Each term's gain, which is the fall in RSS that it brings, and its F test, as lists.

    In `kind` 1 a term is added after those before it, and in 2 after all that do not contain it.
    """

    FIELDS = "names df sum_sq f_values p_values df_resid sum_sq_resid kind"

    def __init__(self, fit: Fit, kind: int) -> None:
        if kind not in (1, 2):
            raise OptionError(f"kind is {kind!r}; it must be 1 (sequential) or 2")
        fit.options.refuse_robust("anova")
        covariance = usable_covariance(fit, "tests")
        groups = fit.design.term_groups()
        self.kind = kind
        self.names = [group.name for group in groups]
        self.df_resid = covariance.df_resid
        self.sum_sq_resid = float(covariance.residual_squares)
        self.df: list[int] = []
        self.sum_sq: list[float] = []
        self.f_values: list[float] = []
        self.p_values: list[float] = []
        all_gains = _gains_in_order(fit, groups) if kind == 1 else _gains_after_others(fit, groups)
        for column_gains in all_gains:
            gain = _total(column_gains)
            f, p = f_test(gain, len(column_gains), covariance)
            self.df.append(len(column_gains))
            self.sum_sq.append(float(gain))
            self.f_values.append(f)
            self.p_values.append(p)

    def table(self) -> list[list[str]]:
        table = [["", "df", "sum of squares", "F", "p"]]
        rows = zip(self.names, self.df, self.sum_sq, self.f_values, self.p_values)
        for name, df, squares, f, p in rows:
            table.append([name, str(df), figure(squares), figure(f), figure(p, 3)])
        table.append(["residuals", str(self.df_resid), figure(self.sum_sq_resid), "", ""])
        return table

    def footer(self) -> list[str]:
        given = "those above it" if self.kind == 1 else "all those that do not contain it"
        return ["Each term is tested after " + given]


def f_test(gain: Ratio, df: float, covariance: Covariance) -> tuple[float, float]:
    """Return F and its p-value, for a fall in RSS that took `df` parameters."""
    if df == 0 or not (gain or covariance.residual_squares):
        return NAN, NAN
    f = f_statistic(gain, df, covariance.residual_squares, covariance.df_resid)
    return f, f_tail(f, df, covariance.df_resid)


# These two return, for each group, the gain of each of its columns that is not dropped.


def _gains_in_order(fit: Fit, groups: list[TermGroup]) -> list[list[Ratio]]:
    found = gains(fit, range(len(fit.design.terms)))
    return [[found[j] for j in group.places if j in found] for group in groups]


def _gains_after_others(fit: Fit, groups: list[TermGroup]) -> list[list[Ratio]]:
    line = fit.least_squares().line()  # which a descent's own line only approaches
    inverse_diagonal = covariance_of(fit).inverse_diagonal
    all_gains = []
    for group in groups:
        # A group contains this one if it has all of its factors, as this one itself does.
        not_containing = [other for other in groups if not group.factors <= other.factors]
        others = [j for other in not_containing for j in other.places]
        is_one_column_after_all_others = len(others) == len(fit.design.terms) - 1
        if len(group.places) == 1 and is_one_column_after_all_others and not fit.outcome().dropped:
            # It gains θⱼ²/(XᵀX)⁻¹ⱼⱼ, which needs no new elimination.
            j = group.places[0] + 1
            all_gains.append([line.coefficient(j) * line.coefficient(j) / inverse_diagonal[j]])
        else:
            found = gains(fit, others + list(group.places))
            all_gains.append([found[j] for j in group.places if j in found])
    return all_gains


def _total(parts: list[Ratio]) -> Ratio:
    """Return the sum, with at least SUM_BITS of even the smallest part."""
    leading_zeros = [bit_length(part.d) - bit_length(part.n) for part in parts if part]
    shift = max(leading_zeros + [0]) + SUM_BITS
    return Ratio(sum([(part.n << shift) // part.d for part in parts]), 1 << shift)


def compare(large: Fit, small: Fit) -> tuple[float, float]:
    """Return F and its p-value."""
    large.options.refuse_robust("compare")
    small.options.refuse_robust("compare")
    of_large = usable_covariance(large, "tests")
    of_small = usable_covariance(small, "tests")
    if not _have_same_y(large.moments, small.moments):
        raise InputError("the two models were not fitted to the same rows, y and weights")
    extra_df = of_small.df_resid - of_large.df_resid
    if extra_df <= 0 or not _is_nested(large, small):
        raise InputError(
            "the other model is not a smaller one nested in this: it must have fewer terms, each"
            + " must be among the terms of this one, and their rows must be the same"
        )
    return f_test(of_small.residual_squares - of_large.residual_squares, extra_df, of_large)


def _have_same_y(first: Moments, second: Moments) -> bool:
    return (
        first.count == second.count
        and _difference(first.weight, second.weight, first.weight * first.weight) <= AGREEMENT
        and _mismatch(first, second, (Y, Y), []) <= AGREEMENT
    )


def _is_nested(large: Fit, small: Fit) -> bool:
    """Find each of the smaller model's terms in the larger: as a twin, or else by the designs."""
    if small.design.has_intercept and not has_constant(large):
        return False
    twins = _find_twins(large.moments, small.moments)
    if len(twins) == len(small.design.terms):
        return True
    expected = large.design.moments_of_smaller(small.design, twins, large.sums)
    if expected is None:
        return False
    matched = [(Y, Y)]
    for place in range(1, len(small.design.terms) + 1):
        if _mismatch(expected, small.moments, (place, place), matched) > AGREEMENT:
            return False
        matched.append((place, place))
    return True


def _find_twins(large: Moments, small: Moments) -> dict[int, int]:
    """Pair each term of the smaller model with one of the larger that has the same sums, if any.

    The result has their places in the designs, which are one less than in the moments.
    """
    twins = {}
    matched = [(Y, Y)]
    for j in range(1, len(small.sums) - 1):
        candidates = []
        for i in range(1, len(large.sums) - 1):
            mismatch = _mismatch(large, small, (i, j), matched)
            if mismatch <= AGREEMENT:
                candidates.append((mismatch, i))
        if candidates:
            _, best = min(candidates)  # there are several if some terms are all but copies
            matched.append((best, j))
            twins[j - 1] = best - 1
    return twins


def _mismatch(first: Moments, second: Moments, pair: Pair, matched: list[Pair]) -> float:
    """Return how far a pair of columns differ: in mean, variance, or covariance with those matched.

    It stops looking once they plainly differ.
    """
    i, j = pair
    variance = first.covariance(i, i)
    worst = _difference(first.mean(i), second.mean(j), variance)
    for k, m in [pair] + matched:
        if worst > AGREEMENT:
            break
        size_squared = variance * first.covariance(k, k)
        worst = max(
            worst, _difference(first.covariance(i, k), second.covariance(j, m), size_squared)
        )
    return worst


def _difference(a: Ratio, b: Ratio, size_squared: Ratio) -> float:
    """Return |a - b| as a share of that size, or 1 if it is more."""
    square = (a - b) * (a - b)
    if not square:
        return 0.0
    if size_squared <= square:
        return 1.0
    return math.sqrt(float(square / size_squared))
