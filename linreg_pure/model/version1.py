"""Opening a model that was saved in format version 1."""

from __future__ import annotations

from ..arithmetic.integers import root, split
from ..errors import ModelFileError
from ..matrix.core import multiply_vector
from ..runtime import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..fitting import Fit

ADDED_OPTIONS = {"formula": None, "cov_type": None, "max_lags": None}
# How many bits of agreement to ask of sums made in floats, and of exact ones.
ROUGH_BITS, EXACT_BITS = 30, 60


def upgraded(document: Any) -> Any:
    """Return the document with the keys that version 2 added, apart from its checksum."""
    document = dict(document, weights=None, encoding=None, robust=None)
    document["moments"] = dict(document["moments"], divisor="0x1")
    document["options"] = dict(document["options"], **ADDED_OPTIONS)
    return document


def require_consistent(fit: Fit) -> None:
    """Refuse sums that no rows could have, or that the saved line does not solve."""
    sums, outcome = fit.moments.sums, fit.solved
    bits = ROUGH_BITS if fit.moments.noise else EXACT_BITS
    ridge, shift = split(fit.options.ridge)
    ridge *= fit.moments.over()
    lengths = [root(row[j] + (ridge >> shift)) + 1 for j, row in enumerate(sums)]
    sound = all(  # Cauchy-Schwarz
        value * value - row[i] * sums[j][j] <= row[i] * sums[j][j] >> bits
        for i, row in enumerate(sums)
        for j, value in enumerate(row[:i])
    )
    if outcome:
        v = outcome.line.numerators + [-outcome.line.denominator]
        gradient, size = multiply_vector(sums, v), dot(lengths, list(map(abs, v)))
        sound = sound and dot(gradient, v) >= (-(size * size) >> bits if fit.moments.noise else 0)
        for j in range(0 if fit.options.fit_intercept else 1, len(v) - 1):
            miss = gradient[j] + (v[j] * ridge >> shift if j else 0)
            if not (fit.options.descends or j - 1 in outcome.dropped):
                allowed = size * lengths[j] + abs(gradient[j])
                sound = sound and abs(miss) <= (allowed >> bits) + 1
    if not sound:
        raise ModelFileError("the sums do not agree with each other, or with the solution")
