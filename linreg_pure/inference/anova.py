"""The analysis of variance: tests of whole terms, from the moments alone."""

from __future__ import annotations

from ..arithmetic import Ratio
from ..errors import OptionError
from ..fitting.submodels import gains
from ..runtime import NAN, bit_length
from ..text_table import Printable, figure
from .covariance import Covariance, covariance_of, usable_covariance
from .distributions import f_tail
from .measures import f_statistic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..design import TermGroup
    from ..fitting import Fit

# Gains are added to this many bits, since their exact denominators would multiply up.
SUM_BITS = 200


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
