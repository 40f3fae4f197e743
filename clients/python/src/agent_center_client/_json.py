"""Turns any value into JSON, so that an odd one never costs a post."""

import dataclasses
import json
import math
from collections.abc import Mapping
from datetime import date, timedelta
from enum import Enum
from typing import Any

from ._text import text_of

# The server takes 32 levels.
_DEEPEST = 30
# The server reads numbers as doubles, which would round a larger integer.
_LARGEST_INTEGER = 2**53


def jsonable(value: object, outer: tuple[int, ...] = ()) -> Any:
    """A copy that JSON can hold. What it has no form for becomes text, and a cycle ends in "…"."""
    if id(value) in outer or len(outer) > _DEEPEST:
        return "…"
    try:
        return _converted(value, (*outer, id(value)))
    except Exception:
        return text_of(value)


def _converted(value: Any, outer: tuple[int, ...]) -> Any:
    match value:
        case Enum():
            return jsonable(value.value, outer)
        case None | bool() | str():
            return value
        case int() if abs(value) <= _LARGEST_INTEGER:
            return value
        case float() if math.isfinite(value):
            return value
        case date():
            return value.isoformat()
        case timedelta():
            return value.total_seconds()
        case Mapping():
            return {text_of(key): jsonable(inner, outer) for key, inner in value.items()}
        case list() | tuple() | set() | frozenset():
            return [jsonable(inner, outer) for inner in value]
    if dataclasses.is_dataclass(value):
        # A field that is kept out of the repr is often a secret.
        shown = (field.name for field in dataclasses.fields(value) if field.repr)
        return {name: jsonable(getattr(value, name), outer) for name in shown}
    # Pydantic's models have this method.
    return jsonable(value.model_dump(), outer) if hasattr(type(value), "model_dump") else text_of(value)


def encode(value: object) -> bytes:
    # A lone surrogate has no UTF-8, and Python's escape for it is also JSON's.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")
