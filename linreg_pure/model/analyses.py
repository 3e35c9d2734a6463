"""The methods of `LinearRegression` that examine a fit, or write it out."""

from __future__ import annotations

from ..data.cells import require_paired
from ..errors import InputError
from ..runtime import TidyHeap, require_full_python

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..fitting import Fit
    from ..inference.anova import Anova
    from ..inference.diagnostics import Diagnostics


class Analyses:
    """A base of `LinearRegression`. A board loads it only when one of these is called."""

    def learned(self) -> Fit:
        """Return the model's `Fit`."""
        raise NotImplementedError

    def predict(self, X: Any) -> list[float]:
        """Return a prediction for each row."""
        raise NotImplementedError

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Return the R² of the predictions for X; for a constant y, 1 or 0 as in scikit-learn."""
        from ..metrics import score

        require_paired([("X", X), ("y", y), ("sample_weight", sample_weight)])
        fit = self.learned()
        if fit.design.formula or isinstance(sample_weight, str):
            from ..design.tables import prepared

            X, y, sample_weight, _ = prepared(fit.design, X, y, sample_weight, fit.options.exact)
        return score(y, self.predict(X), sample_weight)

    def predict_interval(
        self, X: Any, level: float = 0.95, kind: str = "prediction", sample_weight: Any = None
    ) -> list[tuple[float, float]]:
        """Return each row's (low, high): for a new y, or with kind="confidence" for its mean."""
        fit = self.learned()
        fit.outcome()
        with TidyHeap("intervals"):
            from ..inference.intervals import intervals

        return intervals(fit, X, level, kind, sample_weight)

    def anova(self, kind: int = 2) -> Anova:
        """Test each term: 1 after those before it, or 2 after all those that do not contain it."""
        from ..inference.anova import Anova

        return Anova(self.learned(), kind)

    def compare(self, smaller: Analyses) -> tuple[float, float]:
        """Return F and its p-value, for what this model adds to a smaller one of the same rows."""
        from ..inference.comparison import compare

        if not hasattr(smaller, "learned"):
            kind = type(smaller).__name__
            raise InputError(f"compare needs another LinearRegression, not {kind}")
        return compare(self.learned(), smaller.learned())

    def inverse_predict(
        self,
        y: float,
        level: float = 0.95,
        replicates: int = 1,
        sample_weight: float | None = None,
    ) -> tuple[float, float, float]:
        """Return (x, low, high) for a y that is the mean of so many readings, on a line."""
        from ..inference.calibration import inverse_prediction

        return inverse_prediction(self.learned(), y, level, replicates, sample_weight)

    def diagnose(self, X: Any, y: Any = None, sample_weight: Any = None) -> Diagnostics:
        """Return the influence of each of the fitted rows, and tests of their residuals."""
        require_full_python("diagnose")
        from ..inference.diagnostics import Diagnostics

        return Diagnostics(self.learned(), X, y, sample_weight)

    def to_source(self, language: str, name: str = "predict") -> str:
        """Return the model as one function in "c" or "python", which needs no library."""
        require_full_python("to_source")
        from .export import to_source

        return to_source(self.learned(), language, name)
