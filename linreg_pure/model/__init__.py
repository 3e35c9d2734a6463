"""`LinearRegression`: options, state and delegation. The arithmetic is all elsewhere.

`score`, `predict_interval` and the other methods that examine a fit are in `analyses`.

Methods import what they alone need, which spares a short program time and a board its heap.
"""

from __future__ import annotations

from ..data.samples import Samples, Source
from ..design import Design
from ..errors import InputError, NotFittedError, OptionError
from ..fitting import Fit
from ..fitting.options import DEFAULT_TOL, NAMES, Options, checked
from ..moments.exact import exact_moments
from ..runtime import FULL_PYTHON, TidyHeap, require_full_python

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..fitting.prediction import Predictor
    from ..inference.summary import Summary


if FULL_PYTHON:
    from .protocols import Protocols
    from .stream import ADDING
elif not TYPE_CHECKING:

    class Protocols:
        _state = None

        def __getattr__(self, name):
            from .analyses import Analyses

            method = getattr(Analyses, name)
            return lambda *args, **keywords: method(self, *args, **keywords)


class LinearRegression(Protocols):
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

    # Learning

    def fit(
        self, X: Any, y: Any = None, sample_weight: Any = None, groups: Any = None
    ) -> LinearRegression:
        """Fit these rows, forgetting any earlier ones. `groups` are for clustered errors."""
        options = checked(self.get_params())
        if options.cov_type or groups is not None:
            require_full_python("cov_type")
            from .robust_fitting import fit_robustly

            self._state = fit_robustly(_fit, X, y, sample_weight, groups, options)
        else:
            self._state = _fit(X, y, sample_weight, options)
        return self

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> LinearRegression:
        """Add these rows to those already seen. Nothing is solved until a result is read."""
        options = checked(self.get_params())
        if FULL_PYTHON and self._takes_one(X, y, sample_weight, options):
            return self
        fit = self._state
        if options.cov_type or fit and options is not fit.options:
            from .merging import require_addable

            require_addable(options, fit.options if fit else options)
        if options.formula:
            from ..fitting.formulas import FormulaRows

            new = FormulaRows(X, y, sample_weight, options, fit and fit.design).summed()
        else:
            new = _summed(X, y, sample_weight, options, fit.design if fit else None)
        if new and FULL_PYTHON:
            with ADDING:
                self._add(new)
        elif new:
            self._add(new)
        return self

    def _add(self, new: Fit) -> None:
        old = self._state
        if old and old.design is new.design:
            new.moments += old.moments
        elif old:  # it has a formula, or another thread has fitted it meanwhile
            from .merging import added

            new = added(old, new, new.options)
        self._state = new

    def merge(self, other: LinearRegression) -> LinearRegression:
        """Return a new model, as if fitted on the rows of both."""
        if not isinstance(other, LinearRegression):
            raise InputError(f"merge needs another LinearRegression, not {type(other).__name__}")
        from .merging import merged

        fits = [model._state for model in (self, other) if model._state]
        fit = merged(fits, [checked(self.get_params()), checked(other.get_params())])
        model = type(self)(**self.get_params())
        model._state = fit
        return model

    # Using

    def predict(self, X: Any) -> list[float]:
        """Return a prediction for each row. Named columns are matched by name."""
        return self.learned().derived(_predictor).predict(X)

    def summary(self, level: float = 0.95) -> Summary:
        """Return the standard errors, tests and intervals, which print as a table."""
        fit = self.learned()
        fit.outcome()
        with TidyHeap("Summary"):
            from ..inference.summary import Summary

            return Summary(fit, level)

    # Results

    @property
    def coef_(self) -> list[float]:
        """The coefficients: those of x, x², … of the first feature, then of the next."""
        return self.learned().outcome().estimates[1:]

    @property
    def intercept_(self) -> float:
        """The prediction where every feature is 0."""
        return self.learned().outcome().estimates[0]

    @property
    def dropped_(self) -> list[int]:
        """The places in `coef_` of the columns that earlier ones explain."""
        return list(self.learned().outcome().dropped)

    @property
    def cost_history_(self) -> list[float]:
        """The cost before each step of gradient descent. Empty for the other solvers."""
        fit = self.learned()
        if not fit.options.descends:
            return list(fit.outcome().cost_history)
        from ..fitting.convergence import costs_of

        return costs_of(fit)

    @property
    def n_iter_(self) -> int:
        """The number of steps that gradient descent took."""
        return len(self.learned().outcome().cost_history)

    @property
    def n_samples_(self) -> int:
        """The number of rows seen, not counting those of zero weight."""
        return self.learned().moments.count

    @property
    def n_features_in_(self) -> int:
        """The number of columns in X."""
        design = self.learned().design
        return design.width if design.names is None else len(design.names)

    @property
    def feature_names_in_(self) -> list[str] | None:
        """The names of the columns in X, or None if they had none."""
        names = self.learned().design.names
        return names and list(names)

    def learned(self) -> Fit:
        """Return the `Fit` behind the results, for the plots and reports of this package."""
        fit = self._state
        if fit is None:
            raise NotFittedError("this model has seen no rows; call fit or partial_fit first")
        return fit

    # Saving

    def to_json(self) -> str:
        """Return the model as JSON, which holds its sums and none of its rows."""
        self.learned().lighten()
        with TidyHeap("to_json", spent="inference"):
            from .saving import to_json

            return to_json(self.learned())

    @classmethod
    def from_json(cls, text: str | bytes) -> LinearRegression:
        """Return the model that `to_json` saved."""
        with TidyHeap("from_json"):
            from .saving import from_json

            fit = from_json(text)
        model = cls(**fit.options.to_dict())
        model._state = fit
        return model

    # What scikit-learn asks of an estimator

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments by name."""
        return {name: getattr(self, name) for name in NAMES}

    def set_params(self, **params: Any) -> LinearRegression:
        """Change options. They take effect at the next `fit` or `partial_fit`."""
        for name in params:
            if name not in NAMES:
                raise OptionError(f"there is no option {name!r}; there are " + ", ".join(NAMES))
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults, params = LinearRegression().get_params(), self.get_params()
        changed = [f"{n}={params[n]!r}" for n in NAMES if repr(params[n]) != repr(defaults[n])]
        return type(self).__name__ + "(" + ", ".join(changed) + ")"


def _fit(X: Any, y: Any, weights: Any, options: Options) -> Fit:
    if options.formula:
        from ..fitting.formulas import fit_formula

        return fit_formula(X, y, weights, options)
    data = X if isinstance(X, Source) else _samples(X, y, weights, None, options)
    with TidyHeap("fit_source"):
        from ..fitting.precision import fit_source

    return fit_source(data, _design(data, options), options)


def _samples(X: Any, y: Any, weights: Any, names: Any, options: Options) -> Samples:
    source = weights if isinstance(weights, str) else None
    if source is not None:
        from ..design.tables import without_weights

        X, weights = without_weights(X, source, options.exact)
    data = Samples(X, y, weights, names, options.exact)
    data.weights = source
    return data


def _summed(X: Any, y: Any, weights: Any, options: Options, design: Design | None) -> Fit | None:
    """Return the unsolved fit of more rows, with their columns matched to any earlier design's."""
    data = _samples(X, y, weights, design and design.names, options)
    if not data.rows:
        return None
    if design:
        options.check_width(data.width)
        design.require_columns(data.features)
        if data.features.unused:
            raise InputError(f"X has {data.features.unused}, which earlier rows did not")
    if design and design.weights not in (None, data.weights):
        design = Design(design.names, design.width, options.degree, design.ordered)
    design = design or _design(data, options)
    moments = exact_moments(data.blocks(), design)
    return Fit(design, moments, options) if moments else None


def _design(data: Source, options: Options) -> Design:
    options.check_width(data.width)
    design = Design(data.names, data.width, options.degree, data.ordered)
    design.weights = data.weights
    return design


def _predictor(fit: Fit) -> Predictor:
    """Import it only once, since an import costs as much as predicting a row."""
    fit.outcome()
    with TidyHeap("Predictor"):
        from ..fitting.prediction import Predictor

        return fit.derived(Predictor)
