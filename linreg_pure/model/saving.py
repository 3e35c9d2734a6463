"""A model as JSON, and back. docs/saved-models.md describes the format."""

from __future__ import annotations

import json

from ..arithmetic import Ratio
from ..design import ColumnDesign
from ..errors import LinregError, ModelFileError
from ..fitting import Fit
from ..fitting.equations import ExactLine, Outcome, ScaledMatrix
from ..fitting.options import Options
from ..matrix import mirrored
from ..moments import Extents, Moments, Sums
from ..runtime import EPSILON, INFINITY, NAN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..design import Design
    from ..inference import RobustCovariance

    # Plain dicts and lists, which after a trip through a user's file may hold anything.
    Document = dict[str, Any]

FORMAT = "linreg_pure"
VERSION = 3
OPTIONS_SINCE_VERSION_1 = {"formula": None, "cov_type": None, "max_lags": None}
# Far above the shift that the tiniest float needs at the highest degree.
LARGEST_SHIFT = 100_000
# The checksum takes the model's integers as the digits of one number in this base, modulo a prime.
CHECKSUM_BASE = 1_000_003
CHECKSUM_PRIME = 10**18 + 3
# The plain numbers may have been written, or read, by a runtime with 32-bit floats. So they need
# agree only to this share of their size, and not at all below the least such float.
PLAIN_TOLERANCE = max(1e-6, 8 * EPSILON)
PLAIN_FLOOR = 1e-37


# Writing


def to_json(fit: Fit) -> str:
    """Return the model as strict JSON."""
    return json.dumps(to_document(fit))


def to_document(fit: Fit) -> Document:
    """Return the model as plain dicts and lists. Big integers are hexadecimal strings."""
    design = fit.design
    moments = fit.sums.moments.reduced()
    outcome = fit.outcome() if fit.is_solved() else None
    encoding = design.to_document(fit.sums)
    extents = None if fit.sums.extents is None else _extents_document(fit.sums.extents)
    document = {
        "format": FORMAT,
        "version": VERSION if extents is not None or moments.single else 2,
        "names": design.term_names(),
        "intercept": None if outcome is None else outcome.estimates[0],
        "coefficients": None if outcome is None else outcome.estimates[1:],
        "feature_names": design.names,
        "by_name_only": not design.is_ordered,
        "weights": design.weights_name,
        "encoding": encoding,
        "options": fit.options.to_dict(),
        "moments": _moments_document(moments),
        "solution": None if outcome is None else _outcome_document(outcome),
        "robust": None if fit.robust is None else _robust_document(fit.robust),
        "checksum": _checksum(moments, outcome, fit.robust, encoding, extents),
    }
    if extents is not None:  # a model that came in an older version has none, and stays in it
        document["extents"] = extents
    return document


def _extents_document(extents: Extents) -> Document:
    def as_pair(ratio: Ratio) -> list[str]:
        reduced = ratio.reduced()
        return _to_hex([reduced.n, reduced.d])

    return {
        "limits": list(map(as_pair, extents.limits)),
        "totals": [[text] + as_pair(extents.totals[text]) for text in sorted(extents.totals)],
    }


def _moments_document(moments: Moments) -> Document:
    document = {
        "count": moments.count,
        "sums": [_to_hex(row[: i + 1]) for i, row in enumerate(moments.sums)],
        "exponent": moments.exponent,
        "divisor": hex(moments.divisor),
        "whole": moments.unrounded,
        "log_weight": hex(moments.log_weight),
        "noise": None if moments.noise is None else _to_hex(moments.noise),
    }
    if moments.single:
        document["single"] = list(moments.single)
    return document


def _outcome_document(outcome: Outcome) -> Document:
    return {
        "numerators": _to_hex(outcome.line.numerators),
        "denominator": hex(outcome.line.denominator),
        "dropped": outcome.dropped,
        "cost_history": [cost if cost < INFINITY else None for cost in outcome.cost_history],
        "converged": outcome.converged,
    }


def _robust_document(robust: RobustCovariance) -> Document:
    return {
        "matrix": [_to_hex(row) for row in robust.matrix.integers],
        "factor": _to_hex([robust.matrix.factor.n, robust.matrix.factor.d]),
        "df": robust.df,
        "wald": robust.wald if robust.wald < INFINITY else None,
        "undefined": robust.undefined,
        "notes": robust.notes,
    }


def _checksum(
    moments: Moments,
    outcome: Outcome | None,
    robust: RobustCovariance | None,
    encoding: Document | None,
    extents: Document | None,
) -> str:
    integers = [moments.count, moments.exponent, moments.divisor, moments.log_weight]
    for i, row in enumerate(moments.sums):
        integers += row[: i + 1]
    integers += map(int, moments.unrounded)
    integers += moments.noise or []
    integers += moments.single
    if robust is not None:
        for row in robust.matrix.integers:
            integers += row
        integers += [robust.matrix.factor.n, robust.matrix.factor.d, robust.df] + robust.undefined
    if outcome is not None:
        integers += outcome.line.numerators + [outcome.line.denominator] + outcome.dropped
    if encoding is not None:
        for _, _, denominator, cells in encoding["groups"]:
            integers += _from_hex([denominator] + [cell[-1] for cell in cells])
    if extents is not None:
        for entry in extents["limits"] + extents["totals"]:
            integers += _from_hex(entry[-2:])
    total = 0
    for n in integers:
        total = (total * CHECKSUM_BASE + n) % CHECKSUM_PRIME
    return hex(total)


def _to_hex(integers: Sequence[int]) -> list[str]:
    return list(map(hex, integers))


# Reading


def from_json(text: str | bytes) -> Fit:
    """Return the model in the text."""
    try:
        document = json.loads(text)
        if type(document) is dict and text.rstrip()[-1] not in ("}", ord("}")):
            raise ValueError("no closing brace")  # which some MicroPythons overlook
    except (TypeError, ValueError, RuntimeError) as error:
        raise ModelFileError(f"this is not the text of a JSON file, or it is cut short: {error}")
    return from_document(document)


def from_document(document: object) -> Fit:
    """Return the model that `to_document` described, in this version of the format or an older."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ModelFileError('this is not a saved model: it has no "format": "linreg_pure"')
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise ModelFileError(
            f"this model has format version {version}, and the newest known here is {VERSION};"
            + " upgrade linreg_pure"
        )
    try:
        _require(version in (1, 2, VERSION), "version")
        return _read_fit(_from_version_1(document) if version == 1 else document)
    except KeyError as error:
        raise ModelFileError(f"the saved model is damaged: it lacks {error}")
    except LinregError as error:
        raise ModelFileError(f"the saved model is damaged: {error}")
    except (TypeError, ValueError, IndexError, ArithmeticError, AttributeError) as error:
        raise ModelFileError(f"the saved model is damaged: a field is malformed ({error})")


def _from_version_1(document: Document) -> Document:
    """Return the document with the keys that version 2 added, apart from its checksum."""
    document = dict(document, weights=None, encoding=None, robust=None)
    document["moments"] = dict(document["moments"], divisor="0x1")
    document["options"] = dict(document["options"], **OPTIONS_SINCE_VERSION_1)
    return document


def _read_fit(document: Document) -> Fit:
    from .soundness import require_sound

    options = Options(document["options"])
    _require(document["weights"] is None or type(document["weights"]) is str, "weights")
    has_names = document["feature_names"] is not None
    allowed = (False, True) if has_names else (False,)
    _require(document["by_name_only"] in allowed, "by_name_only")
    _require((document["encoding"] is None) == (options.formula is None), "encoding")
    moments = _read_moments(document["moments"])
    extents = _read_extents(document["extents"]) if "extents" in document else None
    sums = Sums(moments, None, extents)
    if options.formula:
        design, sums = _read_formula(document, options.formula, options.fit_intercept, sums)
    else:
        design = _read_columns(document, options, moments)
    if extents is not None:
        has_lone_feature = design.width == 1 and not design.has_categories()
        _require(len(extents.limits) == (2 if has_lone_feature else 0), "limits")
    _require(document["feature_names"] == design.names, "feature_names")
    _require(len(moments.unrounded) == design.numeric_count, "whole")
    _require(len(moments.sums) == len(design.plain_terms) + 2, "sums")
    _require(document["names"] == design.term_names(), "names")

    outcome = None if document["solution"] is None else _read_outcome(document, len(design.terms))
    robust = None if document["robust"] is None else _read_robust(document["robust"])
    _require(robust is None or options.cov_type is not None, "cov_type")
    if document["version"] > 1:
        checksum = _checksum(
            moments, outcome, robust, document["encoding"], document.get("extents")
        )
        _require(document["checksum"] == checksum, "the sums or solution")
    fit = Fit(design, sums, options, outcome, robust)
    # The checksum has a formula's totals, but not the levels that they belong to.
    require_sound(fit, is_checksummed=document["version"] > 1 and not options.formula)
    return fit


def _read_columns(document: Document, options: Options, moments: Moments) -> Design:
    names = document["feature_names"]
    width = len(moments.unrounded)
    if names is not None:
        _require(type(names) is list and all(type(name) is str for name in names), "feature_names")
        _require(len(set(names)) == len(names) == width, "feature_names")
    is_ordered = not document["by_name_only"]
    weights_name = document["weights"]
    return ColumnDesign(
        names, width, options.degree, options.fit_intercept, is_ordered, weights_name
    )


def _read_formula(
    document: Document, text: str, fit_intercept: bool, plain: Sums
) -> tuple[Design, Sums]:
    from ..formula import design_for
    from ..formula.documents import read_factors, read_level_totals

    factors = read_factors(document["encoding"], text)
    sums = Sums(plain.moments, read_level_totals(document["encoding"], factors), plain.extents)
    if sums.extents is not None:
        _require(set(sums.extents.totals) == {each.text for each in factors.inputs()}, "totals")
    return design_for(factors, sums, fit_intercept, document["weights"]), sums


def _read_moments(saved: Document) -> Moments:
    count = saved["count"]
    _require(type(count) is int and count > 0, "count")
    exponent = saved["exponent"]
    _require(type(exponent) is int and 0 <= exponent <= LARGEST_SHIFT, "exponent")
    unrounded = saved["whole"]
    _require(type(unrounded) is list and all(type(flag) is bool for flag in unrounded), "whole")
    lower = [_from_hex(row) for row in saved["sums"]]
    _require([len(row) for row in lower] == list(range(1, len(lower) + 1)), "sums")
    _require(lower[0][0] > 0 and min([row[-1] for row in lower]) >= 0, "sums")
    noise = None if saved["noise"] is None else _from_hex(saved["noise"])
    _require(noise is None or (len(noise) == len(lower) - 1 and min(noise) >= 0), "noise")
    log_weight, divisor = _from_hex([saved["log_weight"], saved["divisor"]])
    _require(divisor > 0, "divisor")
    single = tuple(saved.get("single", ()))
    _require(all(type(j) is int and 0 <= j < len(unrounded) for j in single), "single")
    return Moments(count, mirrored(lower), exponent, unrounded, log_weight, noise, divisor, single)


def _read_extents(saved: Document) -> Extents:
    limits = [Ratio(*_from_hex(pair)) for pair in saved["limits"]]
    return Extents(limits, {entry[0]: Ratio(*_from_hex(entry[1:])) for entry in saved["totals"]})


def _read_outcome(document: Document, term_count: int) -> Outcome:
    saved = document["solution"]
    line = ExactLine(_from_hex(saved["numerators"]), int(saved["denominator"], 16))
    _require(len(line.numerators) == term_count + 1 and line.denominator > 0, "solution")
    dropped = saved["dropped"]
    _require(type(dropped) is list and type(saved["converged"]) is bool, "solution")
    _require(all(type(j) is int and 0 <= j < term_count for j in dropped), "dropped")
    history = [INFINITY if cost is None else _as_float(cost) for cost in saved["cost_history"]]
    outcome = Outcome(line, dropped, history, saved["converged"])

    # The plain numbers are copies for other readers. An edit to them must not pass in silence.
    copies = [document["intercept"]] + document["coefficients"]
    _require(len(copies) == term_count + 1, "coefficients")
    for copy, estimate in zip(copies, outcome.estimates):
        allowed = PLAIN_TOLERANCE * abs(estimate) + PLAIN_FLOOR
        _require(abs(copy - estimate) <= allowed, "intercept or coefficients")
    return outcome


def _read_robust(saved: Document) -> RobustCovariance:
    from ..inference import RobustCovariance

    n, d = _from_hex(saved["factor"])
    matrix = ScaledMatrix([_from_hex(row) for row in saved["matrix"]], Ratio(n, d))
    wald = NAN if saved.get("wald") is None else _as_float(saved["wald"])
    _require(all(type(note) is str for note in saved["notes"]), "notes")
    return RobustCovariance(matrix, saved["df"], wald, saved["undefined"], list(saved["notes"]))


def _as_float(number: float) -> float:
    return number + 0.0  # unlike float(), this raises TypeError for text


def _from_hex(strings: list[str]) -> list[int]:
    return [int(text, 16) for text in strings]


def _require(is_sound: bool, field: str) -> None:
    if not is_sound:
        raise ModelFileError(f"the value of {field} does not agree with the rest")
