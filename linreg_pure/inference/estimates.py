"""Estimates and tests of any combinations of the coefficients. This needs full Python."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..errors import OptionError
from ..fitting import Fit
from ..runtime import INFINITY, NAN
from ..text_table import Printable, figure, listing
from . import checked_level
from .combinations import Combination, Estimator
from .distributions import t_critical, t_tails
from .hypotheses import CombinationReader
from .summary import interval_titles

UNDETERMINED = "since it depends on which of the dependent columns was dropped"
NO_ROBUST_ERROR = "since the rows cannot show its robust variance"


class Estimates(Printable):
    """Some combinations of the coefficients, with their tests and intervals, as lists."""

    FIELDS = "names estimates std_errors t_values p_values conf_int level df notes"

    def __init__(
        self, names: list[str], combinations: list[Combination], estimator: Estimator, level: float
    ) -> None:
        self.names = names
        self.level = checked_level(level)
        self.df = estimator.df
        results = list(map(estimator.estimate, combinations))
        self.estimates = [value for value, _ in results]
        self.std_errors = [error for _, error in results]
        self.t_values = [value / error if error else value * INFINITY for value, error in results]
        self.p_values = self._p_values()
        critical = self._critical()
        self.conf_int = [(value - critical * se, value + critical * se) for value, se in results]

        self.notes = list(estimator.notes)
        undetermined = [name for name, value in zip(names, self.estimates) if math.isnan(value)]
        if undetermined:
            self.notes.append(f"No estimate of {listing(undetermined)}, {UNDETERMINED}")
        errorless = [name for name, se in zip(names, self.std_errors) if math.isnan(se)]
        errorless = [name for name in errorless if name not in undetermined]
        if errorless:
            self.notes.append(f"No standard error for {listing(errorless)}, {NO_ROBUST_ERROR}")

    def _p_values(self) -> list[float]:
        return [t_tails(t, self.df) for t in self.t_values]

    def _critical(self) -> float:
        """Return how many standard errors reach from the middle of an interval to its end."""
        return t_critical(self.level, self.df)

    def table(self) -> list[list[str]]:
        table = [["", "estimate", "std error", "t", "p", *interval_titles(self.level)]]
        for j, name in enumerate(self.names):
            row = [name, figure(self.estimates[j]), figure(self.std_errors[j])]
            row += [figure(self.t_values[j], 4), figure(self.p_values[j], 3)]
            table.append(row + list(map(figure, self.conf_int[j])))
        return table

    def footer(self) -> list[str]:
        return self.notes


class JointTest(Printable):
    """The F test that some `hypotheses` all hold. `doubts` say why there is none, if so."""

    FIELDS = "hypotheses f p df df_resid notes"

    def __init__(self, fit: Fit, texts: Sequence[object]) -> None:
        self.hypotheses, combinations = _read(fit, texts, "test", '"x = 2"')
        estimator = Estimator(fit, "tests")
        self.df_resid = estimator.df
        pairs = zip(self.hypotheses, combinations)
        undetermined = [text for text, each in pairs if not estimator.is_determined(each)]
        wald = estimator.test(combinations)
        self.df = wald.df
        self.f, self.p = (NAN, NAN) if undetermined else (wald.f, wald.p)
        self.doubts = []
        if undetermined:
            self.doubts.append(f"No test of {listing(undetermined)}, {UNDETERMINED}")
        elif wald.contradict:
            raise OptionError(f"these cannot all hold at once: {listing(self.hypotheses)}")
        elif math.isnan(wald.f) and fit.robust is not None:
            self.doubts.append(f"No test of {listing(self.hypotheses)}, {NO_ROBUST_ERROR}")
        self.notes = estimator.notes + self.doubts

    def table(self) -> list[list[str]]:
        row = [" and ".join(self.hypotheses), str(self.df), figure(self.f), figure(self.p, 3)]
        return [["", "df", "F", "p"], row]

    def footer(self) -> list[str]:
        return self.notes


def estimates_of(fit: Fit, texts: Sequence[object], level: float) -> Estimates:
    """Return the estimates of combinations that are written out."""
    names, combinations = _read(fit, texts, "estimate", '"2*x + z"')
    return Estimates(names, combinations, Estimator(fit, "standard errors"), level)


def _read(
    fit: Fit, texts: Sequence[object], method: str, example: str
) -> tuple[list[str], list[Combination]]:
    """Return the texts and their combinations. They may have been given as one list."""
    if len(texts) == 1 and isinstance(texts[0], (list, tuple)):
        texts = texts[0]
    if not texts:
        raise OptionError(f"{method} needs one or more texts, such as {example}")
    combinations = list(map(CombinationReader(fit).read, texts))
    return [str(text).strip() for text in texts], combinations
