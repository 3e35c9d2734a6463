"""`LinearRegression`: the options, the state, and every public method. The work is done elsewhere.

A method imports what it alone needs, which spares a short program time and a board its heap. The
code beneath these methods issues no warnings. It returns sentences, and `warn_of` issues them.
"""

from __future__ import annotations

from ..errors import DataWarning, InputError, NotEnoughDataError, NotFittedError, OptionError
from ..fitting.options import DEFAULT_TOL, NAMES, checked_options
from ..fitting.pipeline import fit_observations, observe_more, observe_new
from ..observations.in_memory import MemoryObservations
from ..runtime import NAN, entry_point, require_full_python, warn
from .stream import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..fitting import Fit
    from ..fitting.predict import Predictions
    from ..inference.anova import Anova
    from ..inference.diagnostics import Diagnostics
    from ..inference.estimates import Estimates
    from ..inference.means import Means
    from ..inference.scales import Scale
    from ..inference.summary import Summary
    from ..observations import Observations


class LinearRegression:
    """Least-squares regression, with scikit-learn's habits. docs/api.md describes each option.

    >>> model = LinearRegression().fit([1, 2, 3], [3, 5, 7])
    >>> model.coef_, model.intercept_
    ([2.0], 1.0)
    >>> model.predict([10])
    [21.0]
    """

    def __init__(
        self,
        solver: str = "normal_equation",
        *,
        fit_intercept: bool = True,
        degree: int = 1,
        ridge: float = 0.0,
        exact: bool = False,
        learning_rate: float | None = None,
        max_iter: int = 50_000,
        tol: float | None = DEFAULT_TOL,
        formula: str | None = None,
        cov_type: str | None = None,
        max_lags: int | None = None,
    ) -> None:
        self.solver = solver
        self.fit_intercept = fit_intercept
        self.degree = degree
        self.ridge = ridge
        self.exact = exact
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.tol = tol
        self.formula = formula
        self.cov_type = cov_type
        self.max_lags = max_lags
        self._stream = Stream(None)

    # Learning

    @entry_point
    def fit(
        self, X: object, y: object = None, sample_weight: object = None, groups: object = None
    ) -> LinearRegression:
        """Fit these rows, forgetting any earlier ones. `groups` are for clustered errors."""
        options = checked_options(self.get_params())
        observations = MemoryObservations(X, y, sample_weight, groups, exact=options.exact)
        try:
            fit = fit_observations(observations, options)
        except NotEnoughDataError:  # for which the rows left out may be to blame
            warn_of(observations.gap_notes())
            raise
        if options.cov_type:
            require_full_python("cov_type")
            from ..inference.sandwich import with_robust_errors

            fit = with_robust_errors(fit, observations)
        warn_of(observations.gap_notes() + fit.dropped_notes())
        self._stream = Stream(fit)
        return self

    @entry_point
    def partial_fit(
        self, X: object, y: object = None, sample_weight: object = None
    ) -> LinearRegression:
        """Add these rows to those already seen. Nothing is solved until a result is read."""
        options = checked_options(self.get_params())
        if self._stream.hold_row(X, y, sample_weight, options):
            return self
        observations = self._stream.observe(X, y, sample_weight, options)
        more = self._stream.summed(observations, options)
        warn_of(observations.gap_notes())
        if more is not None:
            self._stream.add(more)
        return self

    @entry_point
    def merge(self, other: LinearRegression) -> LinearRegression:
        """Return a new model, as if fitted on the rows of both."""
        if not isinstance(other, LinearRegression):
            raise InputError(f"merge needs another LinearRegression, not {type(other).__name__}")
        options = checked_options(self.get_params())
        options.refuse_robust("merge")
        options.require_same_as(checked_options(other.get_params()))
        model = type(self)(**self.get_params())
        for fit in (self._stream.current(), other._stream.current()):
            if fit is not None:
                options.require_same_as(fit.options)
                model._stream.add(fit)
        return model

    # Predicting

    @entry_point
    def predict(self, X: object, *, scale: str = "fitted", unknown: str = "raise") -> list[float]:
        """Return each row's prediction. Named columns are matched by name.

        A `scale` of "median" or "mean" undoes a log or a root on a formula's left side. Under a
        formula a row with a gap gets nan, and with unknown="nan" so does one with a new level.
        """
        fit = self.solved()
        predictor = fit.predictor()
        if scale == "fitted" and unknown == "raise":
            values = predictor.predict_plain_rows(X)
            if values is not None:
                return values
        rescaling = _scale_for(fit, scale)
        needs_weights = rescaling is not None and rescaling.needs_weights
        observations = observe_new(fit, X, None, needs_weights, unknown)
        predictions = predictor.predict(observations)
        values = predictions.values
        if rescaling is not None:
            values = rescaling.predictions(values, predictions.weights)
        warn_of_predictions(fit, observations, predictions)
        return predictions.for_every_row(values, NAN)

    @entry_point
    def predict_interval(
        self,
        X: object,
        level: float = 0.95,
        kind: str = "prediction",
        sample_weight: object = None,
        *,
        scale: str = "fitted",
        unknown: str = "raise",
    ) -> list[tuple[float, float]]:
        """Return each row's (low, high): for a new y, or with kind="confidence" for its mean."""
        fit = self.solved()
        from ..inference.intervals import Intervals

        intervals = Intervals(fit, level, kind)
        if sample_weight is None and scale == "fitted" and unknown == "raise":
            ends = intervals.of_plain_rows(X)
            if ends is not None:
                return ends
        rescaling = _scale_for(fit, scale)
        needs_weights = intervals.needs_weights or (
            rescaling is not None and rescaling.needs_weights
        )
        weights = sample_weight if intervals.is_for_new_y or needs_weights else None
        observations = observe_new(fit, X, weights, needs_weights, unknown)
        predictions, ends = intervals.of(observations)
        if rescaling is not None:
            ends = rescaling.intervals(ends, predictions.weights, intervals.is_for_new_y)
        warn_of_predictions(fit, observations, predictions)
        return predictions.for_every_row(ends, (NAN, NAN))

    @entry_point
    def inverse_predict(
        self,
        y: float,
        level: float = 0.95,
        replicates: int = 1,
        sample_weight: float | None = None,
    ) -> tuple[float, float, float]:
        """Return (x, low, high) on a line or a quadratic, for a y that is a mean of readings."""
        from ..inference.calibration import Calibration

        calibration = Calibration(self.solved(), level)
        x, low, high = calibration.invert(y, replicates, sample_weight)
        warn_of(calibration.notes(x))
        return x, low, high

    # Judging

    @entry_point
    def score(self, X: object, y: object = None, sample_weight: object = None) -> float:
        """Return the R² of the predictions for X; for a constant y, 1 or 0 as in scikit-learn."""
        from ..metrics import score

        fit = self.solved()
        if fit.design.weights_name is None and not isinstance(sample_weight, str):
            values = fit.predictor().predict_plain_rows(X)
            if values is not None:
                return score(y, values, sample_weight)
        observations = observe_more(fit.design, X, y, sample_weight, fit.options.exact)
        predictions = fit.predictor().predict(observations)
        warn_of_predictions(fit, observations, predictions)
        predictions.require_rows("score")
        return score(predictions.actual, predictions.values, predictions.weights or None)

    @entry_point
    def summary(self, level: float = 0.95) -> Summary:
        """Return the standard errors, tests and intervals, which print as a table."""
        fit = self.solved()
        from ..inference.summary import Summary

        return Summary(fit, level)

    @entry_point
    def anova(self, kind: int = 2) -> Anova:
        """Test each term after: 1 those before it, 2 all that do not contain it, 3 all others."""
        from ..inference.anova import Anova

        return Anova(self.solved(), kind)

    @entry_point
    def compare(self, smaller: LinearRegression) -> tuple[float, float]:
        """Return F and its p-value, for what this model adds to a smaller one of the same rows."""
        if not isinstance(smaller, LinearRegression):
            raise InputError(
                f"compare needs another LinearRegression, not {type(smaller).__name__}"
            )
        from ..inference.anova import compare

        test = compare(self.solved(), smaller.solved())
        return test.f, test.p

    def estimate(self, *combinations: str, level: float = 0.95) -> Estimates:
        """Estimate combinations of the summary's names, such as "2*x + g[T.b]"."""
        require_full_python("estimate")
        from ..inference.estimates import estimates_of

        return estimates_of(self.solved(), combinations, level)

    def test(self, *hypotheses: str) -> tuple[float, float]:
        """Return F and its p-value, for hypotheses such as "x = 2" all holding together."""
        require_full_python("test")
        from ..inference.estimates import JointTest

        test = JointTest(self.solved(), hypotheses)
        warn_of(test.doubts)
        return test.f, test.p

    def means(self, category: str, level: float = 0.95) -> Means:
        """Return the adjusted mean of each level of a category, or of each cell of "a:b"."""
        require_full_python("means")
        from ..inference.means import Means

        return Means(self.solved(), category, level)

    def diagnose(self, X: object, y: object = None, sample_weight: object = None) -> Diagnostics:
        """Return the influence of each of the fitted rows, and tests of their residuals."""
        require_full_python("diagnose")
        from ..inference.diagnostics import Diagnostics

        fit = self.solved()
        observations = observe_more(fit.design, X, y, sample_weight, fit.options.exact)
        diagnostics = Diagnostics(fit, observations)
        warn_of(observations.gap_notes())
        return diagnostics

    # Results

    @property
    def coef_(self) -> list[float]:
        """The coefficients, in the order of `summary`: with a `degree`, x, x², … of each column."""
        return self.solved().outcome().estimates[1:]

    @property
    def intercept_(self) -> float:
        """The prediction where every feature is 0."""
        return self.solved().outcome().estimates[0]

    @property
    def dropped_(self) -> list[int]:
        """The places in `coef_` of the columns that earlier ones explain."""
        return list(self.solved().outcome().dropped)

    @property
    def cost_history_(self) -> list[float]:
        """The cost before each step of gradient descent. Empty for the other solvers."""
        fit = self.solved()
        if not fit.options.descends:
            return []
        from ..fitting.descent import cost_history

        return cost_history(fit)

    @property
    def n_iter_(self) -> int:
        """The number of steps that gradient descent took."""
        return len(self.solved().outcome().cost_history)

    @property
    def n_samples_(self) -> int:
        """The number of rows seen, not counting those of zero weight."""
        return self.learned().row_count

    @property
    def n_features_in_(self) -> int:
        """The number of columns of X that the model uses."""
        return len(self.learned().design.column_names())

    @property
    def feature_names_in_(self) -> list[str] | None:
        """The names of those columns, or None if they had none."""
        names = self.learned().design.names
        return None if names is None else list(names)

    # The `Fit` behind those, for the plots and reports of this package

    def learned(self) -> Fit:
        """Return the fit of the rows so far, which may not have been solved yet."""
        fit = self._stream.current()
        if fit is None:
            raise NotFittedError("this model has seen no rows; call fit or partial_fit first")
        return fit

    def solved(self) -> Fit:
        """Return the same, solved. Solving it warns of any column that is dropped."""
        fit = self.learned()
        if not fit.is_solved():
            _solve(fit)
        return fit

    # Saving

    @entry_point
    def to_json(self) -> str:
        """Return the model as JSON, which holds its sums and none of its rows."""
        from .saving import to_json

        try:
            return to_json(self.solved())
        except NotEnoughDataError:  # the sums are still worth keeping
            return to_json(self.learned())

    @classmethod
    @entry_point
    def from_json(cls, text: str | bytes) -> LinearRegression:
        """Return the model that `to_json` saved."""
        from .saving import from_json

        fit = from_json(text)
        return cls.holding(fit)

    @classmethod
    def holding(cls, fit: Fit) -> LinearRegression:
        """Return a model that has learned this `Fit`, for the other modules of this package."""
        model = cls().set_params(**fit.options.to_dict())
        model._stream = Stream(fit)
        return model

    def to_source(self, language: str, name: str = "predict", precision: str = "double") -> str:
        """Return the model as one function in "c" or "python". C's `precision` may be "float"."""
        require_full_python("to_source")
        from .export import Export

        export = Export(self.solved(), language, name, precision)
        warn_of(export.warnings)
        return export.source

    def __getstate__(self) -> dict[str, object]:
        """Pickle the saved format in place of internal classes, which are free to change."""
        from .saving import to_document

        state = dict(vars(self))
        del state["_stream"]
        fit = self._stream.current()
        state["_state"] = None if fit is None else to_document(fit)
        return state

    def __setstate__(self, state: dict[str, object]) -> None:
        from .saving import OPTIONS_SINCE_VERSION_1, from_document

        vars(self).update(OPTIONS_SINCE_VERSION_1)
        vars(self).update(state)
        document = vars(self).pop("_state")
        self._stream = Stream(None if document is None else from_document(document))

    # What scikit-learn asks of an estimator

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments by name."""
        return {name: getattr(self, name) for name in NAMES}

    def set_params(self, **params: object) -> LinearRegression:
        """Change options. They take effect at the next `fit` or `partial_fit`."""
        for name in params:
            if name not in NAMES:
                raise OptionError(f"there is no option {name!r}; there are " + ", ".join(NAMES))
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def get_metadata_routing(self) -> object:
        """Tell scikit-learn that weights must be either routed here or refused, never dropped."""
        from .scikit_learn import metadata_request

        return metadata_request(self)

    def set_fit_request(self, **requests: object) -> LinearRegression:
        """Ask scikit-learn's routing to pass `sample_weight` to `fit`, or not to."""
        from .scikit_learn import add_requests

        add_requests(self, "fit", requests)
        return self

    def set_score_request(self, **requests: object) -> LinearRegression:
        """Ask scikit-learn's routing to pass `sample_weight` to `score`, or not to."""
        from .scikit_learn import add_requests

        add_requests(self, "score", requests)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return self._stream.current() is not None

    def __sklearn_tags__(self) -> object:
        from .scikit_learn import regressor_tags

        return regressor_tags()

    def __repr__(self) -> str:
        defaults = LinearRegression().get_params()
        params = self.get_params()
        changed = [name for name in NAMES if repr(params[name]) != repr(defaults[name])]
        arguments = ", ".join([f"{name}={params[name]!r}" for name in changed])
        return f"{type(self).__name__}({arguments})"


@entry_point
def _solve(fit: Fit) -> None:
    fit.outcome()
    warn_of(fit.dropped_notes())


def _scale_for(fit: Fit, scale: str) -> Scale | None:
    if scale == "fitted":
        return None
    require_full_python("a scale")
    from ..inference.scales import Scale

    return Scale(fit, scale)


def warn_of(notes: list[str]) -> None:
    """Issue a `DataWarning` for each sentence."""
    for note in notes:
        warn(DataWarning(note))


def warn_of_predictions(fit: Fit, observations: Observations, predictions: Predictions) -> None:
    """Warn of the rows that had a gap, and of those that the fit cannot speak for."""
    warn_of(observations.gap_notes())
    if observations.unknown:
        warning = DataWarning(observations.unknown_notes("Predicted nan for")[0])
        warning.rows = observations.unknown
        warn(warning)
    if predictions.doubtful:
        from ..fitting.dependence import doubtful_warning

        warn(doubtful_warning(fit, predictions.doubtful))
