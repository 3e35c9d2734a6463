"""F tests of whole terms, from the moments alone: the analysis of variance, and `compare`.

`compare` tests a model against a smaller one, which must be nested in it and have the same rows.
Nested means that each of the smaller model's terms is a combination of the larger one's. A model
keeps no rows, so both conditions are judged by the moments: the same column of the same rows must
have the same mean, and the same covariance with y and with each other column.
"""

from __future__ import annotations

import math

from ..arithmetic import Ratio, total_of
from ..errors import InputError, OptionError
from ..fitting.submodels import gains, has_constant
from ..moments import CONSTANT, Y
from ..runtime import FULL_PYTHON, NAN, require_full_python
from ..text_table import Printable, figure, listing
from . import Covariance, Wald, covariance_of, usable_covariance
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

# Sums made in floats agree to far better than this share of their size.
AGREEMENT = 1e-9
TESTED_AFTER = {
    1: "those above it",
    2: "all those that do not contain it",
    3: "all the others, as under sum contrasts",
}


class Anova(Printable):
    """Each term's gain, which is the fall in RSS that it brings, and its F test, as lists.

    In `kind` 1 a term is added after those before it, in 2 after all that do not contain it, and in
    3 after all the others, with its effect averaged over any categories that it interacts with.
    """

    FIELDS = "names df sum_sq f_values p_values df_resid sum_sq_resid kind notes"

    def __init__(self, fit: Fit, kind: int) -> None:
        if kind not in (1, 2, 3):
            raise OptionError(f"kind is {kind!r}; it must be 1 (sequential), 2 or 3")
        covariance = usable_covariance(fit, "tests")
        groups = fit.design.term_groups()
        self.kind = kind
        self.names = [group.name for group in groups]
        self.df_resid = covariance.df_resid
        self.sum_sq_resid = float(covariance.residual_squares)
        if kind == 3 or fit.robust or (kind == 2 and FULL_PYTHON):
            tests = _by_combinations(fit, groups, kind)
        else:
            tests = _by_refitting(fit, groups, kind)
        self.df = [test.df for test in tests]
        self.sum_sq = [NAN if test.gain is None else float(test.gain) for test in tests]
        self.f_values = [test.f for test in tests]
        self.p_values = [test.p for test in tests]

        self.notes = [] if fit.robust is None else fit.robust.notes[:1]
        undetermined = [name for name, test in zip(self.names, tests) if test.gain is None]
        if undetermined:
            self.notes.append(
                f"No test of {listing(undetermined)}: its average takes in a combination of levels"
                + " that the rows do not determine"
            )
        lacking = [name for name, test in zip(self.names, tests) if test.gain and test.f != test.f]
        if lacking:
            self.notes.append(
                f"No test of {listing(lacking)}: the rows cannot show its robust variance"
            )

    def table(self) -> list[list[str]]:
        table = [["", "df", "sum of squares", "F", "p"]]
        rows = zip(self.names, self.df, self.sum_sq, self.f_values, self.p_values)
        for name, df, squares, f, p in rows:
            table.append([name, str(df), figure(squares), figure(f), figure(p, 3)])
        table.append(["residuals", str(self.df_resid), figure(self.sum_sq_resid), "", ""])
        return table

    def footer(self) -> list[str]:
        notes: list[str] = getattr(self, "notes", [])  # which a pickle in saved format 2 lacks
        return ["Each term is tested after " + TESTED_AFTER[self.kind]] + notes


def f_test(gain: Ratio, df: int, covariance: Covariance) -> Wald:
    """Return the usual test, for a fall in RSS that took `df` parameters."""
    if df == 0 or not (gain or covariance.residual_squares):
        return Wald(df, gain, NAN, NAN)
    f = f_statistic(gain, df, covariance.residual_squares, covariance.df_resid)
    return Wald(df, gain, f, f_tail(f, df, covariance.df_resid))


def _by_refitting(fit: Fit, groups: list[TermGroup], kind: int) -> list[Wald]:
    """Return the usual tests of kind 1 or 2, by adding the terms in each order that it takes."""
    tests = []
    found = gains(fit, range(len(fit.design.terms))) if kind == 1 else {}
    for group in groups:
        if kind == 2:
            found = gains(fit, _columns_before(fit, groups, group, kind) + list(group.places))
        own = [found[j] for j in group.places if j in found]
        tests.append(f_test(total_of(own), len(own), covariance_of(fit)))
    return tests


def _by_combinations(fit: Fit, groups: list[TermGroup], kind: int) -> list[Wald]:
    """Return tests of any kind. They come from one inverse, which is quicker for many terms."""
    require_full_python("this kind of ANOVA")
    from .term_tests import TermTester

    tester = TermTester(fit)
    if kind == 1:
        return tester.in_order(groups)
    tests = []
    for index, group in enumerate(groups):
        averaged = tester.averaged(index) if kind == 3 else None
        tests.append(averaged or tester.after(_columns_before(fit, groups, group, kind), group))
    return tests


def _columns_before(fit: Fit, groups: list[TermGroup], group: TermGroup, kind: int) -> list[int]:
    """Return the places of the columns that a group is tested after, in kind 2 or 3."""
    if kind == 3:
        others = [other for other in groups if other is not group]
    else:  # a group contains this one if it has all of its factors, as this one itself does
        others = [other for other in groups if not group.factors <= other.factors]
    places = [j for other in others for j in other.places]
    # With no intercept, the first category has every level, and so holds the constant. In a model
    # without that category the next one would hold it, so -1 adds it here.
    categories = [each for each in groups if each.is_categorical]
    is_first = not fit.design.has_intercept and categories[:1] == [group]
    if kind == 2 and is_first and any(other.is_categorical for other in others):
        return [-1] + places
    return places


def compare(large: Fit, small: Fit) -> Wald:
    """Return the test, by the larger model's covariance."""
    if small.options.cov_type and not large.options.cov_type:
        raise OptionError("compare uses the larger model's cov_type, but only the smaller has one")
    if large.design.absorbed != small.design.absorbed:
        raise OptionError("compare needs two models that absorb the same categories")
    of_large = usable_covariance(large, "tests")
    of_small = usable_covariance(small, "tests")
    if not _have_same_y(large.moments, small.moments):
        raise InputError("the two models were not fitted to the same rows, y and weights")
    extra_df = int(of_small.df_resid - of_large.df_resid)
    joint = _joint_moments(large, small) if extra_df > 0 else None
    if joint is None:
        raise InputError(
            "the other model is not a smaller one nested in this: it must have fewer terms, each"
            + " must be among the terms of this one, and their rows must be the same"
        )
    if large.robust is None:
        return f_test(of_small.residual_squares - of_large.residual_squares, extra_df, of_large)
    require_full_python("compare with a cov_type")
    from .term_tests import TermTester

    return TermTester(large).beyond(joint, small, extra_df)


def _have_same_y(first: Moments, second: Moments) -> bool:
    return (
        first.count == second.count
        and _difference(first.weight, second.weight, first.weight * first.weight) <= AGREEMENT
        and _mismatch(first, second, (Y, Y), []) <= AGREEMENT
    )


def _joint_moments(large: Fit, small: Fit) -> Moments | None:
    """Return the moments of the smaller model's terms and then the larger's, if it is nested.

    Each of its terms is found in the larger model: as a twin, or else by the designs.
    """
    if small.design.has_intercept and not has_constant(large):
        return None
    twins = _find_twins(large.moments, small.moments)
    count = len(small.design.terms)
    if len(twins) == count:
        own = list(range(1, len(large.moments.sums)))
        return large.moments.of_places([CONSTANT] + [twins[j] + 1 for j in range(count)] + own)
    joint = large.design.joint_moments(small.design, twins, large.sums)
    if joint is None:
        return None
    matched = [(Y, Y)]
    for place in range(1, count + 1):
        if _mismatch(joint, small.moments, (place, place), matched) > AGREEMENT:
            return None
        matched.append((place, place))
    return joint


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
