"""The distribution behind Tukey's test. This needs full Python.

Q is the range of k standard normal values, over an independent estimate s of their sd, which has
df degrees of freedom. With G(w) for the chance that the range exceeds w,

    P(Q > q) = the mean of G(q·s) over the distribution of s.

Both that and G are integrals of smooth curves that die away at each end. For those the trapezoid
rule is all but exact once its step is about half the curve's width.
"""

from __future__ import annotations

import math

from .distributions import stirling_error, t_critical

# The step in z, where the largest of 500 normal values has an sd of 0.37.
Z_STEP = 0.125
# Beyond this many sds, a normal density is under 1e-17 of its peak.
Z_REACH = 9
# The longest step in log w. For 500 values, the log of the range has an sd of 0.08.
LOG_STEP = 0.04
# A sum has ended when its terms have fallen to this share of it.
NEGLIGIBLE = 1e-14
# From this w up, G(w) underflows.
WIDEST = 60
# A critical value is sought to this relative error.
TOLERANCE = 1e-11


class StudentizedRange:
    """Q for k means and df degrees of freedom.

    >>> round(StudentizedRange(3, 10).critical(0.95), 4)
    3.8768
    """

    def __init__(self, k: int, df: float) -> None:
        self._k = k
        self._df = df
        self._step = min(LOG_STEP, 0.5 / math.sqrt(2 * df))  # log s has an sd of 1/√(2·df)
        # G at w = exp(n·step), by n. Every q uses the same points, so each is worked out once.
        self._known: dict[int, float] = {}

    def tail(self, q: float) -> float:
        """Return P(Q > q)."""
        if math.isnan(q):
            return q
        if q == 0 or q == math.inf:
            return 1.0 if q == 0 else 0.0
        # G falls about as exp(-w²/4), which puts the largest term near this w.
        peak = 1 / math.hypot(1 / q, math.sqrt(0.5 / self._df))
        middle = round(math.log(peak) / self._step)
        total = 0.0
        for n, direction in [(middle, 1), (middle - 1, -1)]:
            while True:
                term = self._density(n * self._step - math.log(q)) * self._range_tail_at(n)
                total += term
                if term <= NEGLIGIBLE * total:
                    break
                n += direction
        return min(total * self._step, 1.0)

    def critical(self, level: float) -> float:
        """Return the q for which P(Q ≤ q) = level, by bisection.

        Q/√2 is the largest t of the pairs, so it lies between the bounds for one pair and for all.
        """
        pairs = self._k * (self._k - 1) / 2
        low = math.sqrt(2) * t_critical(level, self._df)
        high = math.sqrt(2) * t_critical(1 - (1 - level) / pairs, self._df)
        while high - low > TOLERANCE * high:
            middle = (low + high) / 2
            if self.tail(middle) > 1 - level:
                low = middle
            else:
                high = middle
        return (low + high) / 2

    def _density(self, u: float) -> float:
        """Return the density of u = log s, where df·s² is χ². Stirling's formula gives its Γ."""
        half = self._df / 2
        exponent = -half * (math.expm1(2 * u) - 2 * u) - stirling_error(half)
        return math.sqrt(self._df / math.pi) * math.exp(exponent)

    def _range_tail_at(self, n: int) -> float:
        if n not in self._known:
            self._known[n] = _range_tail(math.exp(n * self._step), self._k)
        return self._known[n]


def _range_tail(w: float, k: int) -> float:
    """Return G(w): the largest value is some z, and not all of the other k - 1 are above z - w.

    That is k·∫ φ(z)·Φ(z)ᵏ⁻¹·(1 - (1 - r)ᵏ⁻¹) dz, where r = Φ(z - w)/Φ(z).
    """
    if w > WIDEST:
        return 0.0
    total = 0.0
    for n in range(round(2 * Z_REACH / Z_STEP) + 1):
        z = w / 2 - Z_REACH + n * Z_STEP
        below = _normal_below(z)
        r = _normal_below(z - w) / below
        any_is_far = -math.expm1((k - 1) * math.log1p(-r)) if r < 1 else 1.0
        total += math.exp(-z * z / 2) * below ** (k - 1) * any_is_far
    return k * total * Z_STEP / math.sqrt(2 * math.pi)


def _normal_below(z: float) -> float:
    """Return Φ(z)."""
    return math.erfc(-z / math.sqrt(2)) / 2
