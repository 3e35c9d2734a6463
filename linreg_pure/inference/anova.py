"""Tests of whole terms, from the moments alone."""

from __future__ import annotations

from ..arithmetic.ratio import Ratio
from ..errors import OptionError
from ..fitting.cov_types import refuse_robust
from ..fitting.precision import minimum
from ..fitting.submodels import gains, of_terms
from ..runtime import NAN, bit_length
from .covariance import Covariance
from .distributions import f_tail
from .layout import Printable, figure
from .measures import f_statistic
from .requirements import usable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..fitting import Fit


class Anova(Printable):
    """The fall in RSS that each term brings, and its F test. Each list has an entry a term."""

    FIELDS = "names df sum_sq f_values p_values df_resid sum_sq_resid kind"

    def __init__(self, fit: Fit, kind: int) -> None:
        if kind not in (1, 2):
            raise OptionError(f"kind is {kind!r}; it must be 1 (sequential) or 2")
        refuse_robust(fit.options, "anova")
        c, (self.names, spans, factors) = usable(fit, "tests"), _terms(fit.design)
        if kind == 1:
            found = gains(fit)
            parts = [[found[j] for j in span if j in found] for span in spans]
        else:
            parts = [_given_the_others(fit, c, i, spans, factors) for i in range(len(spans))]
        totals = list(map(_total, parts))
        self.kind, self.df, self.sum_sq = kind, list(map(len, parts)), list(map(float, totals))
        self.df_resid, self.sum_sq_resid = c.df_resid, float(c.residual_squares)
        tests = [f_test(total, df, c) for total, df in zip(totals, self.df)]
        self.f_values, self.p_values = [f for f, _ in tests], [p for _, p in tests]

    def layout(self) -> tuple[list[list[str]], list[str]]:
        """Return the table, and a line that says what each term is tested against."""
        table = [["", "df", "sum of squares", "F", "p"]]
        rows = zip(self.names, self.df, self.sum_sq, self.f_values, self.p_values)
        for name, df, squares, f, p in rows:
            table.append([name, str(df), figure(squares), figure(f), figure(p, 3)])
        table.append(["residuals", str(self.df_resid), figure(self.sum_sq_resid), "", ""])
        given = "those above it" if self.kind == 1 else "all those that do not contain it"
        return table, ["Each term is tested after " + given]


def f_test(gain: Ratio, df: float, c: Covariance) -> tuple[float, float]:
    """Return F and its p-value, for a fall in RSS that took so many parameters."""
    if not df or not (gain or c.residual_squares):
        return NAN, NAN
    f = f_statistic(gain, df, c.residual_squares, c.df_resid)
    return f, f_tail(f, df, c.df_resid)


def _terms(design: Any) -> tuple[list[str], list[Sequence[int]], list[set[int]]]:
    """Return each term's name, the places of its columns, and its factors."""
    formula = design.formula
    if formula is None:
        places = range(len(design.terms))
        return design.term_names(), [[j] for j in places], [{j} for j in places]
    written = [formula.written.get(term, term) for term in formula.terms]
    names = [":".join([formula.factors[k].label() for k in term]) for term in written]
    return names, design.spans, list(map(set, formula.terms))


def _given_the_others(
    fit: Fit, c: Covariance, i: int, spans: list[Sequence[int]], factors: list[set[int]]
) -> list[Ratio]:
    """Return what each of term i's columns gains, after the terms that do not contain it."""
    others = [j for span, own in zip(spans, factors) if not factors[i] <= own for j in span]
    if len(spans[i]) == 1 == len(fit.design.terms) - len(others) and not fit.outcome().dropped:
        line, [j] = fit.derived(_exact_line), spans[i]  # a lone last one gains θ²/(XᵀX)⁻¹ⱼⱼ
        return [Ratio(line.numerators[j + 1] ** 2, line.denominator**2) / c.diagonal[j + 1]]
    found = gains(of_terms(fit, others + list(spans[i])))
    return [gain for j, gain in found.items() if j >= len(others)]


def _exact_line(fit: Fit) -> Any:
    """Return the least-squares line, which a descent's own only approaches."""
    return fit.derived(minimum).line()


def _total(parts: list[Ratio]) -> Ratio:
    """Add them to 200 bits, since their denominators would multiply up."""
    shift = max([bit_length(part.d) - bit_length(part.n) for part in parts if part] + [0]) + 200
    return Ratio(sum([(part.n << shift) // part.d for part in parts]), 1 << shift)
