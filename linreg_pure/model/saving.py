"""A model as JSON, and back. docs/saved-models.md describes the format."""

from __future__ import annotations

import json

from ..design import Design
from ..errors import LinregError, ModelFileError, NotEnoughDataError
from ..fitting import Fit, Outcome
from ..fitting.line import Line
from ..fitting.options import Options
from ..moments import Moments, mirrored
from ..runtime import EPSILON, INFINITY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT, VERSION = "linreg_pure", 2
# Far above the shift that the tiniest float needs at the highest degree.
LARGEST_SHIFT = 100_000
CHECKSUM_BASE, CHECKSUM_PRIME = 1_000_003, 10**18 + 3
# The plain numbers may have been written, or read, by a runtime with 32-bit floats.
PLAIN_TOLERANCE, PLAIN_FLOOR = max(1e-6, 8 * EPSILON), 1e-37


def to_json(fit: Fit) -> str:
    """Return the model, solved unless it has too little data yet, as strict JSON."""
    try:
        fit.outcome()
    except NotEnoughDataError:
        pass  # the sums are still worth keeping
    return json.dumps(to_document(fit))


def from_json(text: str | bytes) -> Fit:
    """Return the model in the text."""
    try:
        document = json.loads(text)
        if type(document) is dict and text.rstrip()[-1] not in ("}", ord("}")):
            raise ValueError("no closing brace")  # which some MicroPythons overlook
    except (TypeError, ValueError, RuntimeError) as error:
        raise ModelFileError(f"this is not the text of a JSON file, or it is cut short: {error}")
    return from_document(document)


def to_document(fit: Fit) -> dict[str, Any]:
    """Return the model as plain dicts and lists. Big integers are hexadecimal strings."""
    design: Any = fit.design
    moments, outcome, encoding = stored_moments(fit).reduced(), fit.solved, None
    if design.formula:
        from .saving_formulas import encoding_document

        encoding = encoding_document(design)
    return {
        "format": FORMAT,
        "version": VERSION,
        "names": fit.design.term_names(),
        "intercept": outcome and outcome.estimates[0],
        "coefficients": outcome and outcome.estimates[1:],
        "feature_names": fit.design.names,
        "by_name_only": not fit.design.ordered,
        "weights": fit.design.weights,
        "encoding": encoding,
        "options": fit.options.to_dict(),
        "moments": {
            "count": moments.count,
            "sums": [_hex(row[: i + 1]) for i, row in enumerate(moments.sums)],
            "exponent": moments.exponent,
            "divisor": hex(moments.divisor),
            "whole": moments.whole,
            "log_weight": hex(moments.log_weight),
            "noise": moments.noise and _hex(moments.noise),
        },
        "solution": outcome and _solution_document(outcome),
        "robust": fit.robust and fit.robust.to_document(),
        "checksum": _checksum(moments, fit, encoding),
    }


def stored_moments(fit: Any) -> Moments:
    """Return the moments to save. Those of a formula leave out its categories."""
    moments: Moments = fit.design.sums[0] if fit.design.formula else fit.moments
    return moments


def _checksum(moments: Moments, fit: Fit, encoding: Any) -> str:
    """Return the model's integers as the digits of one number, modulo a prime."""
    parts = [[moments.count, moments.exponent, moments.divisor, moments.log_weight]]
    parts += [row[: i + 1] for i, row in enumerate(moments.sums)]
    parts += [list(map(int, moments.whole)), moments.noise or []]
    outcome = fit.solved
    if fit.robust:
        parts.append(fit.robust.integers())
    if outcome:
        parts += [outcome.line.numerators, [outcome.line.denominator], outcome.dropped]
    if encoding:
        from .saving_formulas import integers_in

        parts.append(integers_in(encoding))
    total = 0
    for part in parts:
        for n in part:
            total = (total * CHECKSUM_BASE + n) % CHECKSUM_PRIME
    return hex(total)


def _solution_document(outcome: Outcome) -> dict[str, Any]:
    return {
        "numerators": _hex(outcome.line.numerators),
        "denominator": hex(outcome.line.denominator),
        "dropped": outcome.dropped,
        "cost_history": [cost if cost < INFINITY else None for cost in outcome.cost_history],
        "converged": outcome.converged,
    }


def from_document(document: Any) -> Fit:
    """Return the model that `to_document` described."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ModelFileError('this is not a saved model: it has no "format": "linreg_pure"')
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise ModelFileError(
            f"this model has format version {version}, and the newest known here is {VERSION};"
            + " upgrade linreg_pure"
        )
    try:
        _require(version in (1, VERSION), "version")
        if version == 1:
            from .version1 import require_consistent, upgraded

            document = upgraded(document)
        fit = _read_fit(document)
        if document["solution"] is not None:
            fit.solved = _read_solution(document, fit)
        if version == 1:
            require_consistent(fit)
        else:
            checksum = _checksum(stored_moments(fit), fit, document["encoding"])
            _require(document["checksum"] == checksum, "the sums or solution")
    except KeyError as error:
        raise ModelFileError(f"the saved model is damaged: it lacks {error}")
    except (TypeError, ValueError, IndexError, ArithmeticError, AttributeError) as error:
        cause = error if isinstance(error, LinregError) else f"a field is malformed ({error})"
        raise ModelFileError(f"the saved model is damaged: {cause}")
    return fit


def _read_fit(document: Any) -> Fit:
    options, names = Options(document["options"]), document["feature_names"]
    _require((document["encoding"] is None) == (options.formula is None), "encoding")
    _require(document["by_name_only"] in (False, names is not None), "by_name_only")
    _require(document["weights"] is None or type(document["weights"]) is str, "weights")
    if options.formula:
        from .saving_formulas import read_fit

        saved = document["moments"]
        fit = read_fit(document["encoding"], options, lambda terms: _read_moments(saved, terms))
        _require(names == fit.design.names, "feature_names")
    else:
        width = len(document["moments"]["whole"])
        if names is not None:
            _require(type(names) is list and all(type(n) is str for n in names), "feature_names")
            _require(len(set(names)) == len(names) == width, "feature_names")
        _require(width, "whole")
        design = Design(names, width, options.degree, not document["by_name_only"])
        fit = Fit(design, _read_moments(document["moments"], len(design.terms)), options)
    fit.design.weights = document["weights"]
    if document["robust"] is not None:
        from ..inference.robust import Robust

        fit.robust = Robust.from_document(document["robust"])
    return fit


def _read_moments(saved: Any, terms: int) -> Moments:
    count, exponent, whole = saved["count"], saved["exponent"], saved["whole"]
    lower, size = [_unhex(row) for row in saved["sums"]], terms + 2
    noise = None if saved["noise"] is None else _unhex(saved["noise"])
    _require(type(count) is int and count > 0, "count")
    _require(type(exponent) is int and 0 <= exponent <= LARGEST_SHIFT, "exponent")
    _require(type(whole) is list and all(type(flag) is bool for flag in whole), "whole")
    _require([len(row) for row in lower] == list(range(1, size + 1)), "sums")
    _require(lower[0][0] > 0 and min([row[-1] for row in lower]) >= 0, "sums")
    _require(noise is None or len(noise) == size - 1 and min(noise) >= 0, "noise")
    log_weight, divisor = _unhex([saved["log_weight"], saved["divisor"]])
    _require(divisor > 0, "divisor")
    return Moments(count, mirrored(lower), exponent, whole, log_weight, noise, divisor)


def _read_solution(document: Any, fit: Fit) -> Outcome:
    saved, size = document["solution"], len(fit.moments.sums) - 1
    line = Line(_unhex(saved["numerators"]), int(saved["denominator"], 16))
    dropped, converged = saved["dropped"], saved["converged"]
    _require(len(line.numerators) == size and line.denominator > 0, "solution")
    _require(type(dropped) is list and type(converged) is bool, "solution")
    _require(all(type(j) is int and 0 <= j < size - 1 for j in dropped), "dropped")
    history = [INFINITY if cost is None else cost + 0.0 for cost in saved["cost_history"]]
    outcome = Outcome(line, dropped, history, converged)

    # The plain numbers are copies for other readers. An edit to them must not pass in silence.
    plain = [document["intercept"]] + document["coefficients"]
    _require(len(plain) == size, "coefficients")
    _require(document["names"] == fit.design.term_names(), "names")
    for a, b in zip(plain, outcome.estimates):
        _require(abs(a - b) <= PLAIN_TOLERANCE * abs(b) + PLAIN_FLOOR, "intercept or coefficients")
    return outcome


def _require(is_sound: object, field: str) -> None:
    if not is_sound:
        raise ModelFileError(f"the value of {field} does not agree with the rest")


def _hex(integers: list[int]) -> list[str]:
    return [hex(n) for n in integers]


def _unhex(strings: list[str]) -> list[int]:
    return [int(text, 16) for text in strings]
