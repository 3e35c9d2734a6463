"""From sums to estimates and predictions. `pipeline` makes a `Fit`, and the rest serve it."""

from __future__ import annotations

from ..errors import NotEnoughDataError, PrecisionError
from ..moments import Y
from .equations import Equations
from .least_squares import Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..arithmetic import Ratio
    from ..design import Design
    from ..inference.covariance import Covariance, RobustCovariance
    from ..inference.leverage import MeanErrors
    from ..moments import Moments, Sums
    from .least_squares import LeastSquares
    from .options import Options
    from .predict import Predictor


class Fit:
    """All that a model has learned: its design, the sums of its rows, and its options.

    The rest is worked out from those when it is first needed, and kept. New rows make a new Fit, so
    a call that fails changes none.

    A saved model comes with its `outcome`. `robust` comes from a second pass over the rows.
    """

    def __init__(
        self,
        design: Design,
        sums: Sums,
        options: Options,
        outcome: Outcome | None = None,
        robust: RobustCovariance | None = None,
    ) -> None:
        self.design = design
        self.sums = sums
        self.options = options
        self.robust = robust
        self._outcome = outcome
        self._equations: Equations | None = None
        self._least_squares: LeastSquares | None = None
        self._predictor: Predictor | None = None
        # `inference` fills these two, in `covariance_of` and `mean_errors_of`.
        self.covariance_cache: Covariance | None = None
        self.mean_errors_cache: MeanErrors | None = None

    @property
    def row_count(self) -> int:
        """The number of rows of nonzero weight."""
        return self.sums.moments.count

    @property
    def moments(self) -> Moments:
        """The moments of the constant, the terms and y."""
        return self.equations.moments

    @property
    def equations(self) -> Equations:
        """The normal equations."""
        if self._equations is None:
            design = self.design
            moments = design.moments_of(self.sums)
            ridge = self.options.ridge
            self._equations = Equations(moments, design.terms, design.has_intercept, ridge)
        return self._equations

    def least_squares(self) -> LeastSquares:
        """Return the solution of the normal equations, in the arithmetic that their sums call for."""
        if self._least_squares is None:
            equations = self.equations
            if equations.moments.noise:
                from .float_solution import FloatSolution

                self._least_squares = FloatSolution(equations, self.options.solver)
            elif len(equations.terms) == 1:
                from .one_term_solution import OneTermSolution

                self._least_squares = OneTermSolution(equations, self.options.solver)
            else:
                from .refined_solution import RefinedSolution

                self._least_squares = RefinedSolution(equations)
        return self._least_squares

    def is_solved(self) -> bool:
        """Say whether `outcome` is already known."""
        return self._outcome is not None

    def outcome(self) -> Outcome:
        """Return what the chosen solver arrives at, or say why these rows have no answer."""
        if self._outcome is not None:
            return self._outcome
        self.design.check(self.row_count, has_ridge=self.options.ridge > 0)
        self.options.require_size(self.design.term_count)
        require_enough_rows(self.row_count, self.design, self.options)
        # Whichever solver is to run, sums that were made in floats must pass the check.
        if self.moments.noise and (self.options.exact or not self.least_squares().is_accurate()):
            raise PrecisionError(
                "some of these rows were summed in floats by fit(), and those sums are too coarse"
                + " for this result. Fit those rows again with exact=True, or with partial_fit"
            )
        if self.options.descends and self.design.terms:
            from .descent import constant_terms, descend_to_line

            constant = constant_terms(self.equations)
            self._require_a_slope(constant)
            self._outcome = descend_to_line(self, constant)
        else:
            solution = self.least_squares()
            self._require_a_slope(solution.dropped)
            self._outcome = Outcome(solution.line(), solution.dropped)
        return self._outcome

    def _require_a_slope(self, unusable: list[int]) -> None:
        """Refuse a model in which every term is unusable, and say whether they are truly constant."""
        design = self.design
        if not unusable or len(unusable) < len(design.terms):
            return
        names = design.term_names()
        for j, name in enumerate(names):
            self.equations.refuse_faint_term(j, name)
        # The powers of a constant column need no mention of their own.
        names = [name for name, term in zip(names, design.terms) if len(term) == 1] or names
        subject = names[0] if len(names) == 1 else "each of " + ", ".join(names)
        fault = "constant" if design.has_intercept else "always zero"
        raise NotEnoughDataError(f"{subject} is {fault}, so there is no slope to fit")

    def predictor(self) -> Predictor:
        """Return the fitted line, ready to be evaluated."""
        if self._predictor is None:
            from .predict import Predictor

            self._predictor = Predictor(self)
        return self._predictor

    def total_squares(self) -> Ratio:
        """Return TSS = Σ w·(y - ȳ)², or without an intercept Σ w·y²."""
        return self.equations.spread(Y)

    def centre(self) -> list[float]:
        """Return a point amid the rows: each feature's mean, or 0 for one that cannot be shifted."""
        centre: list[float] = [0] * self.design.width
        for place, term in enumerate(self.design.terms, 1):
            if len(term) == 1 and self.design.can_shift(term[0]):
                centre[term[0]] = self.equations.convenient_mean(place, term[0])
        return centre

    def dropped_notes(self) -> list[str]:
        """Return a sentence that names the dropped terms, if there are any."""
        dropped = self.outcome().dropped
        if not dropped:
            return []
        all_names = self.design.term_names()
        names = ", ".join([all_names[j] for j in dropped])
        return [
            f"Dropped, as constant or a combination of earlier columns (coefficient 0): {names}"
        ]

    def with_robust(self, robust: RobustCovariance | None) -> Fit:
        """Return the same fit, with this covariance in place of the usual one."""
        fit = Fit(self.design, self.sums, self.options, self._outcome, robust)
        fit._equations = self._equations
        fit._least_squares = self._least_squares
        return fit

    def merged(self, later: Fit) -> Fit:
        """Return the unsolved fit for the rows of both, under the later one's options."""
        design, sums = self.design.merged(self.sums, later.design, later.sums)
        return Fit(design, sums, later.options)


def require_enough_rows(rows: int, design: Design, options: Options) -> None:
    """Refuse fewer rows than parameters, unless ridge makes up for them."""
    parameters = design.term_count + (1 if design.has_intercept else 0)
    if rows < parameters and not options.ridge:
        raise NotEnoughDataError(
            f"{rows} row(s) cannot determine {parameters} parameters; add rows, use fewer columns,"
            + " or set ridge above 0"
        )
