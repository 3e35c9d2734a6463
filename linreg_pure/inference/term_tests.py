"""An ANOVA's rows and `compare` as tests of combinations, which can honour a robust covariance.

This needs full Python.
"""

from __future__ import annotations

import itertools
from fractions import Fraction

from ..design import TermGroup
from ..fitting import Fit
from ..fitting.equations import Equations
from ..fitting.refined_solution import Direction, RefinedSolution
from ..matrix import dot
from ..moments import CONSTANT, Moments
from ..runtime import NAN
from . import Wald
from .combinations import Combination, Estimator, coefficient


class TermTester:
    """Tests groups of a fit's terms. Columns are given by their places in the design."""

    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        self._estimator = Estimator(fit, "tests")

    def in_order(self, groups: list[TermGroup]) -> list[Wald]:
        """Test what each group adds to those before it."""
        found = self._additions(list(range(len(self._fit.design.terms))))
        return [self._estimator.test([found[j] for j in g.places if j in found]) for g in groups]

    def after(self, others: list[int], group: TermGroup) -> Wald:
        """Test what a group adds to the others, supposing that all the rest add nothing to both."""
        fit = self._fit
        own = list(group.places)
        rest = sorted(set(range(len(fit.design.terms))).difference(others, own))
        if fit.least_squares().dropped or min(others, default=0) < 0:
            found = self._additions(others + own + rest)
        else:  # what a column adds to all the others is its coefficient
            found = {j: coefficient(j + 1) for j in own + rest}
        given = [found[j] for j in rest if j in found]
        return self._estimator.test([found[j] for j in own if j in found], given)

    def _additions(self, order: list[int]) -> dict[int, Combination]:
        """Add these columns one by one, and return the coefficient of what each has that is new."""
        places = [j + 1 for j in order]
        directions = RefinedSolution(self._fit.equations.of_places(places)).directions()
        sums = self._fit.moments.sums
        cross = [[row[j] for j in [CONSTANT, *places]] for row in sums[:-1]]
        return {
            order[each.place - 1]: _effect(each, cross, self._fit)
            for each in directions
            if each.place != CONSTANT
        }

    def averaged(self, index: int) -> Wald | None:
        """Test a group's effect as averaged over the categories that it interacts with.

        That is what its coefficients would be under sum contrasts. Return None if there are no
        such categories, since its test is then the one after all the other terms.
        """
        from ..formula import FormulaDesign
        from ..formula.absorbed import AbsorbedDesign
        from .averaging import Averaging

        design = self._fit.design
        if isinstance(design, AbsorbedDesign):
            design = design.shown
        if not isinstance(design, FormulaDesign):
            return None
        part = design.factors.parts[index]
        alike = [each for each in design.factors.parts if each.product == part.product]
        contrasted = design.contrasts[index]
        interacts = any(set(part.categories) < set(each.categories) for each in alike)
        # With no baseline, as for g in y ~ 0 + g + k, its coefficients are those at k's baseline.
        holds_baselines = bool(part.categories) and not contrasted and len(alike) > 1
        if not (interacts or holds_baselines):
            return None
        averaging = Averaging(design)
        tested = []
        for j in design.term_groups()[index].places:
            # For two factors this is (a, b) - (a, baseline) - (baseline, b) + both baselines.
            contrast = Combination({})
            for lowered in itertools.product([False, True], repeat=len(contrasted)):
                chosen = dict(design.columns[j].levels)
                for c in itertools.compress(contrasted, lowered):
                    chosen[c] = design.levels[c][0]
                shares = enumerate(zip(design.columns, averaging.shares(chosen)), 1)
                average = {k: share for k, (each, share) in shares if each.product == part.product}
                average[CONSTANT] = Fraction(design.has_intercept and not part.product)
                contrast += Combination(average) * (-1) ** sum(lowered)
            tested.append(contrast)
        if not all(map(self._estimator.is_determined, tested)):
            return Wald(len(tested), None, NAN, NAN)
        return self._estimator.test(tested)

    def beyond(self, joint: Moments, smaller: Fit, extra_df: int) -> Wald:
        """Test what the fit adds to a smaller one.

        `joint` has the moments of the constant, the smaller one's terms, our own terms, and y.
        """
        fit = self._fit
        first_own = len(smaller.design.terms) + 1
        places = [CONSTANT] if smaller.design.has_intercept else []
        places += [j + 1 for j in _kept(smaller)]
        shared_count = len(places)
        places += [CONSTANT] if fit.design.has_intercept else []
        places += [first_own + j for j in _kept(fit)]
        moments = joint.of_places([CONSTANT, *places, -1])
        equations = Equations(moments, [()] * len(places), has_intercept=False, ridge=0.0)
        directions = RefinedSolution(equations).directions()

        # Where sums were made in floats, a column that adds nothing may leave a sliver. Each
        # direction is scaled so that its own column's coefficient is known, which shows its share.
        def share(each: Direction) -> Fraction:
            own = each.coefficients[each.place]
            spread = moments.centred_squares(each.place) or moments.squares(each.place)
            ratio = each.squares / spread / (own * own)
            return Fraction(ratio.n, ratio.d)

        new = sorted([each for each in directions if each.place > shared_count], key=share)
        own_places = [CONSTANT, *range(first_own, len(joint.sums) - 1)]
        cross = [[joint.sums[i][j] for j in [CONSTANT, *places]] for i in own_places]
        return self._estimator.test([_effect(each, cross, fit) for each in new[-extra_df:]])


def _kept(fit: Fit) -> list[int]:
    dropped = fit.least_squares().dropped
    return [j for j in range(len(fit.design.terms)) if j not in dropped]


def _effect(direction: Direction, cross: list[list[int]], fit: Fit) -> Combination:
    """Return qᵀXθ, the fitted values' product with a direction q, at an arbitrary scale.

    Row j of `cross` has the products of the fit's column j with each column that q is made of.
    """
    products = [dot(row, direction.coefficients) for row in cross]
    if not fit.design.has_intercept:
        products[CONSTANT] = 0
    return Combination({j: Fraction(product) for j, product in enumerate(products)})
