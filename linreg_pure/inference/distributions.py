"""The tails of the t and F distributions.

The square of a t with df degrees of freedom is an F with 1 and df, so one routine serves both.
For an F with d1 and d2 degrees of freedom, put

    a = d2/2        b = d1/2        x = d2 / (d2 + d1·f)        y = 1 - x.

Then P(F > f) is the regularised incomplete beta function,

    I_x(a, b) = front / (a continued fraction),   where front = xᵃ·yᵇ / B(a, b)

and B(a, b) = Γ(a)·Γ(b) / Γ(a + b). Each part is arranged so that nothing large cancels, even at
1e9 degrees of freedom.
"""

from __future__ import annotations

import math

from ..runtime import EPSILON, INFINITY

# From here up, six terms of Stirling's series give log Γ to a 64-bit float's precision.
STIRLING_FROM = 12
# The coefficients of that series, B₂ₖ / (2k·(2k - 1)), where B₂ₖ are the Bernoulli numbers.
STIRLING_TERMS = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360)
# `stirling_error(½)`, which every t test needs. It follows from Γ(½) = √π.
STIRLING_ERROR_AT_HALF = (1 - math.log(2)) / 2
# Beyond this |e|, subtracting e from log(1 + e) loses only about three bits.
SERIES_UP_TO = 0.25
# A continued fraction has converged when a step changes it by no more than that step's rounding.
FRACTION_TOLERANCE = 2 * EPSILON
# Far from the answer Newton's method can overshoot, so no step changes log t by more than this.
LONGEST_NEWTON_STEP = 0.5
# So many of the longest steps change t by a factor of e¹⁰⁰, which is more than any level needs.
MOST_NEWTON_STEPS = 200
# The error after a Newton step is about the step's square, so a step this short is the last.
LAST_NEWTON_STEP = math.sqrt(EPSILON) / 4


class _Tails:
    """The two parts into which a value f divides an F distribution."""

    def __init__(self, above: float, below: float, front: float) -> None:
        self.above = above  # P(F > f)
        self.below = below  # P(F ≤ f), kept too because 1 - above loses digits when it is tiny
        self.front = front  # xᵃ·yᵇ / B(a, b), which is also d(below) / d(log f)


def t_tails(t: float, df: float) -> float:
    """Return P(|T| > |t|), the two-sided p-value, for a T with `df` degrees of freedom.

    >>> round(t_tails(1.0, 1), 12)
    0.5
    """
    return _tails(abs(t), 1, df).above


def f_tail(f: float, df_model: float, df_resid: float) -> float:
    """Return P(F > f), for an F with `df_model` and `df_resid` degrees of freedom.

    >>> round(f_tail(3.0, 2, 2), 12)
    0.25
    """
    return _tails(math.sqrt(f), df_model, df_resid).above


def t_critical(level: float, df: float) -> float:
    """Return the t for which P(|T| ≤ t) = level.

    This is Newton's method on log P against log t. P is the smaller of P(|T| > t) and P(|T| ≤ t),
    which is the one known to full precision. As f = t², P changes with log t at the rate 2·front.

    >>> round(t_critical(0.95, 10), 4)
    2.2281
    """
    t = 2.0 * level  # a rough first guess
    for _ in range(MOST_NEWTON_STEPS):
        tails = _tails(t, 1, df)
        if level > 0.5:
            shortfall = tails.above * math.log(tails.above / (1 - level))
        else:
            shortfall = tails.below * math.log(level / tails.below)
        step = shortfall / (2 * tails.front)
        limited_step = max(-LONGEST_NEWTON_STEP, min(LONGEST_NEWTON_STEP, step))
        t *= math.exp(limited_step)
        if abs(step) < LAST_NEWTON_STEP:
            break
    return t


def _tails(root: float, d1: float, d2: float) -> _Tails:
    """Return the tails at f = root², for an F with d1 and d2 degrees of freedom.

    The root is passed because f itself may overflow. Let x₀ = a/(a + b) and y₀ = b/(a + b) be the
    means of x and y, and S be `stirling_error`. Stirling's formula for each Γ in B(a, b) gives

        front = √(a·b / (2π·(a + b))) · exp(a·log(x/x₀) + b·log(y/y₀) + S(a + b) - S(a) - S(b)).

    With gap = a·y - b·x, the ratios are x/x₀ = 1 - gap/a and y/y₀ = 1 + gap/b. So the terms with
    logs have the linear parts -gap and +gap, which are left out because they would cancel.
    """
    if root == 0:
        return _Tails(above=1.0, below=0.0, front=0.0)
    if root == INFINITY:
        return _Tails(above=0.0, below=1.0, front=0.0)
    if math.isnan(root):
        return _Tails(above=root, below=root, front=root)
    if root < 1:  # the fraction converges slowly on this side, but 1/F is an F with d2 and d1
        tails = _tails(1 / root, d2, d1)
        tails.above, tails.below = tails.below, tails.above
        return tails

    a = d2 / 2
    b = d1 / 2
    inverse_f = 1 / root / root
    denominator = d2 * inverse_f + d1
    x = d2 * inverse_f / denominator
    y = d1 / denominator
    gap = a * d1 * (1 - inverse_f) / denominator

    log_y_ratio = math.log((d1 + d2) / denominator)
    log_x_ratio = log_y_ratio - 2 * math.log(root)
    x_term = a * _log_less_linear(-gap / a, log_x_ratio)
    y_term = b * _log_less_linear(gap / b, log_y_ratio)
    correction = stirling_error(a + b) - stirling_error(a) - stirling_error(b)
    front = math.sqrt(a * b / (a + b) / (2 * math.pi)) * math.exp(x_term + y_term + correction)

    above = front / _continued_fraction(a, b, x, y, gap)
    return _Tails(above, 1 - above, front)


def _continued_fraction(a: float, b: float, x: float, y: float, gap: float) -> float:
    """Return front / I_x(a, b), as DiDonato and Morris's fraction β₀ + α₁/(β₁ + α₂/(β₂ + …)).

    Lentz's method evaluates it from the top down. If the fraction cut off at term m is Pₘ/Qₘ,
    then term m multiplies the value by c·d, where

        c = Pₘ/Pₘ₋₁ = βₘ + αₘ / (the previous c)
        d = Qₘ₋₁/Qₘ = 1 / (βₘ + αₘ·(the previous d)).
    """
    value = a * (gap + 1) / (a + 1)  # β₀
    c = value
    d = 0.0
    m = 0
    while True:
        m += 1
        k = a + 2 * m - 1
        shared = m * (b - m) * x / k
        alpha = shared * x * ((a + m - 1) / k) * (a + b + m - 1)
        beta = m + shared + (a + m) / (k + 2) * (gap + 1 + m * (1 + y))
        c = beta + alpha / c
        d = 1 / (beta + alpha * d)
        factor = c * d
        value *= factor
        is_changing = abs(factor - 1) > FRACTION_TOLERANCE  # false for nan, which so ends the loop
        if not is_changing:
            return value


def _log_less_linear(e: float, log_of_1_plus_e: float) -> float:
    """Return log(1 + e) - e. Near e = 0 the two cancel, so there sum -e²/2 + e³/3 - e⁴/4 + …"""
    if abs(e) > SERIES_UP_TO:
        return log_of_1_plus_e - e
    total = 0.0
    k = 2
    signed_power = -e * e  # -(-e)ᵏ
    while abs(signed_power) > EPSILON * abs(total):
        total += signed_power / k
        signed_power = -signed_power * e
        k += 1
    return total


def stirling_error(z: float) -> float:
    """Return S(z), which is log Γ(z) less Stirling's estimate, (z - ½)·log z - z + ½·log 2π.

    For a large z, S(z) = 1/(12z) - 1/(360z³) + …, with the coefficients in STIRLING_TERMS. A small
    z is first raised by S(z) = S(z + 1) + (z + ½)·log(1 + 1/z) - 1, as Γ(z + 1) = z·Γ(z).
    """
    if z == 0.5:
        return STIRLING_ERROR_AT_HALF
    from_raising = 0.0
    while z < STIRLING_FROM:
        from_raising += (z + 0.5) * math.log(1 + 1 / z) - 1
        z += 1
    series = 0.0
    for term in reversed(STIRLING_TERMS):  # Horner's rule, in 1/z²
        series = series / z / z + term
    return from_raising + series / z
