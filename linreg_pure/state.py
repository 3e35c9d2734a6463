"""What a model has learned, and what is worked out from that when it is first asked for."""

from .errors import DataWarning, InputError
from .inputs import Features
from .runtime import Unordered, tidy_heap, warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .fit import Fit
    from .inference.uncertainty import Uncertainty
    from .moments import Moments
    from .options import Options
    from .prediction import Predictor


class State:
    """Moments, names and options. New rows make a new State, so a call that fails changes none."""

    def __init__(
        self,
        moments: "Moments",
        names: "list[str] | None",
        options: "Options",
        solved: "Fit | None" = None,
    ) -> None:
        self.moments = moments
        self.names = names
        self.options = options
        self.solved = solved
        self._predictor: Predictor | None = None
        self._uncertainty: Uncertainty | None = None

    def fit(self) -> "Fit":
        """Return the solution."""
        if self.solved is None:
            tidy_heap()
            from .fitting import solve

            fit = solve(self.moments, self.names, self.options)
            warn_of_dropped(fit)
            self.solved = fit
        return self.solved

    def predictor(self) -> "Predictor":
        """Return the means of evaluating the solution."""
        if self._predictor is None:
            fit = self.fit()
            tidy_heap()
            from .prediction import Predictor

            self._predictor = Predictor(fit)
        return self._predictor

    def uncertainty(self) -> "Uncertainty":
        """Return the variances behind the summary and the intervals."""
        if self._uncertainty is None:
            fit = self.fit()
            tidy_heap()
            from .inference.uncertainty import Uncertainty

            self._uncertainty = Uncertainty(fit)
            tidy_heap()
        return self._uncertainty

    def features(self, X: "Any") -> Features:
        """Return new rows, with their columns matched to those learned."""
        features = Features(X, self.names)
        self.require_columns(features)
        return features

    def require_columns(self, X: Features) -> None:
        """Refuse rows whose columns cannot be matched to those learned."""
        width = len(self.moments.whole)
        if X.rows and not X.names and isinstance(self.names, Unordered):
            raise InputError(
                "this model was fitted on MicroPython from a dict, which kept no order, so give"
                + " columns by name; or fit from an OrderedDict"
            )
        if X.rows and X.width != width:
            hint = "; for a single row, write [[a, b, ...]]" if X.width == 1 else ""
            raise InputError(f"X has {X.width} column(s), but the model has {width}{hint}")


def warn_of_dropped(fit: "Fit") -> None:
    """Name the columns that were dropped, if any were."""
    if fit.dropped:
        warn(DataWarning(fit.dropped_note()))
