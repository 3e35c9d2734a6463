"""The tables that answer what was asked about a fit, for the terminal and for the page."""

from __future__ import annotations

from collections.abc import Sequence

from ..fitting import Fit
from ..text_table import Printable

# The pairs of more means than this, 190 of them, would bury everything else.
MOST_PAIRED_UNASKED = 20


class Answers:
    """Each of `tables` is under its heading. `document` has the same for JSON.

    The arguments are those of the model's `anova`, `estimate`, `test` and `means`. What each needs
    is imported only if it is asked for.
    """

    def __init__(
        self,
        fit: Fit,
        level: float,
        anova: int | None,
        estimate: Sequence[str],
        hypothesis: Sequence[str],
        means: Sequence[str],
    ) -> None:
        self.tables: dict[str, Printable] = {}
        self.document: dict[str, object] = dict.fromkeys(
            ["anova", "estimate", "hypothesis", "means"]
        )
        if anova:
            from ..inference.anova import Anova

            self._add("anova", "Analysis of variance", Anova(fit, anova))
        if estimate:
            from ..inference.estimates import estimates_of

            self._add("estimate", "Combinations", estimates_of(fit, _listed(estimate), level))
        if hypothesis:
            from ..inference.estimates import JointTest

            self._add("hypothesis", "Test", JointTest(fit, _listed(hypothesis)))
        if means:
            self.document["means"] = {
                name: self._means(fit, name, level) for name in _listed(means)
            }

    def _add(self, key: str, heading: str, table: Printable) -> None:
        self.tables[heading] = table
        self.document[key] = table.to_dict()

    def _means(self, fit: Fit, name: str, level: float) -> dict[str, object]:
        from ..inference.means import Means

        means = Means(fit, name, level)
        self.tables[f"Adjusted means of {name}"] = means
        if not 2 <= len(means.names) <= MOST_PAIRED_UNASKED:
            means.notes.append(f"Pairs are shown only for 2 to {MOST_PAIRED_UNASKED} means")
            return {**means.to_dict(), "pairs": None}
        pairs = means.pairs()
        self.tables[f"Differences between the means of {name}"] = pairs
        return {**means.to_dict(), "pairs": pairs.to_dict()}


def _listed(texts: Sequence[str]) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts
