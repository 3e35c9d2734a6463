"""The analytic formulas in exact rational arithmetic. Nothing here comes from the package."""

from decimal import Decimal
from fractions import Fraction
from operator import mul


def inner(a, b):
    return sum(map(mul, a, b))


def sqrt(q):
    """Return a root good to 28 digits, as a Fraction, whatever the size of q."""
    return Fraction((Decimal(q.numerator) / Decimal(q.denominator)).sqrt())


def invert(a):
    """Invert a positive definite matrix by bordering it a row at a time; None if it is singular."""
    inverse = []
    for k, row in enumerate(a):
        u = [inner(line, row) for line in inverse]
        schur = row[k] - inner(u, row)
        if schur == 0:
            return None
        inverse = [
            [value + ui * uj / schur for value, uj in zip(line, u)] + [-ui / schur]
            for line, ui in zip(inverse, u)
        ] + [[-ui / schur for ui in u] + [1 / schur]]
    return inverse


class Exact:
    """θ = (XᵀWX + ridge·I)⁻¹XᵀWy and all that follows, on the columns that are not `dropped`."""

    def __init__(self, X, y, w=None, fit_intercept=True, degree=1, ridge=0, dropped=()):
        self.intercept, self.degree, self.dropped = fit_intercept, degree, dropped
        self.w = [Fraction(v) for v in w or [1] * len(y)]
        self.y = [Fraction(v) for v in y]
        self.columns = list(zip(*map(self.terms, X)))
        weighted = [list(map(mul, self.w, c)) for c in self.columns] if w else self.columns
        lower = [[inner(a, b) for b in self.columns[: i + 1]] for i, a in enumerate(weighted)]
        k = len(lower)
        xtx = [[lower[max(i, j)][min(i, j)] for j in range(k)] for i in range(k)]
        for j in range(fit_intercept, k):
            xtx[j][j] += Fraction(ridge)
        self.inverse = invert(xtx)
        if self.inverse is not None:
            xty = [inner(column, self.y) for column in weighted]
            self.theta = [inner(row, xty) for row in self.inverse]
            self.df = sum(v > 0 for v in self.w) - k

    def terms(self, row):
        powers = [Fraction(x) ** k for x in row for k in range(1, self.degree + 1)]
        kept = [value for j, value in enumerate(powers) if j not in self.dropped]
        return [Fraction(1)] * self.intercept + kept

    def predict(self, row):
        return inner(self.terms(row), self.theta)

    def leverage(self, row):
        z = self.terms(row)
        return inner(z, [inner(line, z) for line in self.inverse])

    def mean(self, values):
        return inner(self.w, values) / sum(self.w)

    def sd(self, values):
        """The population sd, or without an intercept the root mean square."""
        centre = self.mean(values) if self.intercept else 0
        return sqrt(self.mean([v * v for v in values]) - centre * centre)

    def variance(self):
        residuals = [inner(z, self.theta) - y for z, y in zip(zip(*self.columns), self.y)]
        return inner(self.w, [r * r for r in residuals]) / self.df

    def std_errors(self):
        variance = self.variance()
        return [sqrt(variance * row[j]) for j, row in enumerate(self.inverse)]

    def bounds(self):
        """The documented bound on each estimate's error under default settings."""
        tolerance, sd_y = Fraction(1, 10**11), self.sd(self.y)
        columns, slopes = self.columns[self.intercept :], self.theta[self.intercept :]
        sds = [self.sd(column) for column in columns]
        bounds = [tolerance * max(abs(b), sd_y / sd if sd else 0) for b, sd in zip(slopes, sds)]
        if not self.intercept:
            return bounds
        carried = inner([abs(self.mean(column)) for column in columns], bounds)
        return [tolerance * max(abs(self.theta[0]), sd_y) + carried] + bounds

    def kept(self, intercept, coefficients):
        """Line a model's figures up with `theta`."""
        slopes = [b for j, b in enumerate(coefficients) if j not in self.dropped]
        return [intercept] * self.intercept + slopes
