"""From sums to estimates and predictions. `pipeline` makes a `Fit`, and the rest serve it.

feature   a column of numbers that the design makes from X
term      a product of features, written as their indices: (0, 0, 1) is x₀²·x₁
design    what the terms are, and how rows are turned into them
moments   the sums Σ w·zᵢ·zⱼ over the rows, where z = (1, the terms, y) and w is a row's weight
place     an index into z. CONSTANT is 0, term k is at k + 1, and Y is -1, so [:Y] is all but y
noise     a bound on the rounding in moments that were summed in floats
block     some rows, as columns. Each row's label is its number in the table, or its line in a file
board     a microcontroller that runs MicroPython, where floats may have only 32 bits
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..design import Design
    from ..inference import Covariance, RobustCovariance
    from ..inference.intervals import MeanErrors
    from ..moments import Moments, Sums
    from .equations import Equations, LeastSquares, Outcome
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
        # `inference` fills these two, in `covariance_of` and `Intervals`.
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
            from .equations import Equations

            design = self.design
            ridge = self.options.ridge
            if design.absorbed:
                from .within import WithinEquations

                self._equations = WithinEquations(design, ridge)
            else:
                moments = design.moments_of(self.sums)
                self._equations = Equations(moments, design.terms, design.has_intercept, ridge)
        return self._equations

    def least_squares(self) -> LeastSquares:
        """Return the solution of the normal equations, in the arithmetic that suits their sums.

        Those in floats and for one term run a solver from `solvers`. The others have their own
        method.
        """
        if self._least_squares is None:
            equations = self.equations
            if equations.moments.summed_in_floats:
                from .float_solution import FloatSolution

                self._least_squares = FloatSolution(equations, self.options.solver)
            elif self.design.absorbed:
                from .within import WithinSolution

                self._least_squares = WithinSolution(equations)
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
        """Return the line that the model reports, or say why these rows have none.

        That is the line of `least_squares`, unless the solver is gradient descent.
        """
        if self._outcome is None:
            from .solve import solve

            self._outcome = solve(self)
        return self._outcome

    def predictor(self) -> Predictor:
        """Return the fitted line, ready to be evaluated."""
        if self._predictor is None:
            from .predict import Predictor

            self._predictor = Predictor(self)
        return self._predictor

    def centre(self) -> list[float]:
        """Return a point amid the rows: near each feature's mean, or 0 if it cannot be shifted."""
        centre: list[float] = [0] * self.design.width
        for place, term in enumerate(self.design.terms, 1):
            if len(term) == 1 and self.design.can_shift(term[0]):
                centre[term[0]] = self.equations.origin_near_mean(place, term[0])
        return centre

    def dropped_notes(self) -> list[str]:
        """Return a sentence that names the dropped terms, if there are any."""
        dropped = self.outcome().dropped
        if not dropped:
            return []
        all_names = self.design.term_names()
        names = ", ".join([all_names[j] for j in dropped])
        cause = "constant or a combination of earlier columns"
        if self.design.absorbed:
            cause = "explained by the absorbed categories and any earlier columns"
        return [f"Dropped, as {cause} (coefficient 0): {names}"]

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
