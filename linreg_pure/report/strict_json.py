"""Results as JSON that any program can read."""

from __future__ import annotations

import json
import math


def strict_json(results: dict[str, object], indent: int | None = 2) -> str:
    """Return the results with null for nan and infinity, which JSON lacks, and dates as text."""
    return json.dumps(_finite(results), indent=indent, default=str)


def _finite(value: object) -> object:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
