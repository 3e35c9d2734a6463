"""The tails of the t and F distributions.

Both are the regularised incomplete beta function I_x(a, b), which is

    xᵃ·(1 - x)ᵇ / B(a, b),   divided by a continued fraction.

Each part is arranged so that nothing large cancels, even at 1e9 degrees of freedom.
"""

from __future__ import annotations

import math

from ..runtime import EPSILON, INFINITY

# From here up, six terms of Stirling's series give log Γ to a 64-bit float's precision.
STIRLING_FROM = 12
# B₂ₖ / (2k·(2k - 1)) for the Bernoulli numbers B.
STIRLING_TERMS = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360)


def t_tails(t: float, df: float) -> float:
    """Return P(|T| > |t|), the two-sided p-value. The square of a t is an F with 1 and df.

    >>> round(t_tails(1.0, 1), 12)
    0.5
    """
    return _tail(abs(t), 1, df)[0]


def f_tail(f: float, df_model: float, df_resid: float) -> float:
    """Return P(F > f)."""
    return _tail(math.sqrt(f), df_model, df_resid)[0]


def t_critical(level: float, df: float) -> float:
    """Return the t for which P(|T| ≤ t) = level, by Newton's method on log p against log t.

    >>> round(t_critical(0.95, 10), 4)
    2.2281
    """
    t = 2.0 * level
    for _ in range(200):
        p, inside, front = _tail(t, 1, df)
        # Of p and 1 - p, work with the smaller, which is the one known to full precision.
        gap = p * math.log(p / (1 - level)) if level > 0.5 else inside * math.log(level / inside)
        step = gap / (2 * front)  # dp / d(log t) = -2·front
        t *= math.exp(max(-0.5, min(0.5, step)))
        if abs(step) < math.sqrt(EPSILON) / 4:  # the error left is the square of that
            break
    return t


def _tail(root: float, d1: float, d2: float) -> tuple[float, float, float]:
    """Return P(F > root²) = I_x(d2/2, d1/2), its complement, and xᵃ(1 - x)ᵇ / B(a, b).

    Here x = d2 / (d2 + d1·F). The root is passed because F itself may overflow.
    """
    if root == 0 or root == INFINITY:
        return (0.0, 1.0, 0.0) if root else (1.0, 0.0, 0.0)
    if root != root:
        return root, root, root
    if root < 1:  # the fraction converges slowly on this side, but 1/F is an F too
        inside, p, front = _tail(1 / root, d2, d1)
        return p, inside, front

    a, b, inverse = d2 / 2, d1 / 2, 1 / root / root
    spread = d2 * inverse + d1
    x, y = d2 * inverse / spread, d1 / spread
    gap = a * d1 * (1 - inverse) / spread  # a·y - b·x, which is how far x is below its mean
    log_y = math.log((d1 + d2) / spread)  # the log of y over its mean
    log_x = log_y - 2 * math.log(root)
    exponent = a * _log_less_linear(-gap / a, log_x) + b * _log_less_linear(gap / b, log_y)
    exponent += _stirling_error(a + b) - _stirling_error(a) - _stirling_error(b)
    front = math.sqrt(a * b / (a + b) / (2 * math.pi)) * math.exp(exponent)
    p = front / _continued_fraction(a, b, x, y, gap)
    return p, 1 - p, front


def _continued_fraction(a: float, b: float, x: float, y: float, gap: float) -> float:
    """Evaluate DiDonato and Morris's fraction from the top down, by Lentz's method."""
    value = c = a * (gap + 1) / (a + 1)
    d, m = 0.0, 0
    while True:
        m += 1
        k = a + 2 * m - 1
        shared = m * (b - m) * x / k
        above = shared * x * ((a + m - 1) / k) * (a + b + m - 1)
        below = m + shared + (a + m) / (k + 2) * (gap + 1 + m * (1 + y))
        c, d = below + above / c, 1 / (below + above * d)
        value *= c * d
        if not abs(c * d - 1) > 2 * EPSILON:
            return value


def _log_less_linear(e: float, log: float) -> float:
    """Return log(1 + e) - e, given that log. Near e = 0 the two cancel, so sum the series."""
    if abs(e) > 0.25:
        return log - e
    total, power, k = 0.0, -e * e, 2
    while abs(power) > EPSILON * abs(total):
        total, power, k = total + power / k, -power * e, k + 1
    return total


def _stirling_error(z: float) -> float:
    """Return log Γ(z) less Stirling's estimate of it, (z - ½)·log z - z + ½·log 2π."""
    if z == 0.5:  # as in every t test, where Γ(½) = √π
        return (1 - math.log(2)) / 2
    total = 0.0
    while z < STIRLING_FROM:  # Γ(z + 1) = z·Γ(z)
        total += (z + 0.5) * math.log(1 + 1 / z) - 1
        z += 1
    series = 0.0
    for term in reversed(STIRLING_TERMS):
        series = series / z / z + term
    return total + series / z
