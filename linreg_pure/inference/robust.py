"""A covariance of θ that a second pass over the rows has made. `sandwich` makes one."""

from __future__ import annotations

from ..arithmetic.ratio import Ratio
from ..runtime import INFINITY, NAN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Robust:
    """The covariance is `matrix` times `factor`, with the constant first. `f` is Wald's F."""

    def __init__(
        self,
        matrix: list[list[int]],
        factor: Ratio,
        df: int,
        f: float,
        undefined: list[int],
        notes: list[str],
    ) -> None:
        self.matrix, self.factor, self.df, self.f = matrix, factor, df, f
        self.undefined, self.notes = undefined, notes

    def standard_error(self, j: int) -> float:
        """Return that of estimate j, where 0 is the intercept."""
        return NAN if j in self.undefined else (self.factor * max(self.matrix[j][j], 0)).sqrt()

    def integers(self) -> list[int]:
        """Return its numbers, for a checksum."""
        entries = [n for row in self.matrix for n in row]
        return entries + [self.factor.n, self.factor.d, self.df] + self.undefined

    def to_document(self) -> dict[str, Any]:
        """Return it as plain dicts and lists."""
        return {
            "matrix": [list(map(hex, row)) for row in self.matrix],
            "factor": [hex(self.factor.n), hex(self.factor.d)],
            "df": self.df,
            "wald": self.f if self.f < INFINITY else None,
            "undefined": self.undefined,
            "notes": self.notes,
        }

    @staticmethod
    def from_document(saved: Any) -> Robust:
        """Return the one that `to_document` described."""
        matrix = [[int(text, 16) for text in row] for row in saved["matrix"]]
        factor = Ratio(*[int(text, 16) for text in saved["factor"]])
        # Adding to a value raises TypeError if it is not of that type.
        f = NAN if saved.get("wald") is None else saved["wald"] + 0.0
        notes = [note + "" for note in saved["notes"]]
        return Robust(matrix, factor, saved["df"], f, saved["undefined"], notes)
