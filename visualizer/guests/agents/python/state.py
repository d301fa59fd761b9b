"""A function's state as JSON, from which the very same values come back."""

import json
from collections.abc import Callable
from typing import Any

_DEEPEST = 50
_MAKERS: dict[str, Callable[[Any], Any]] = {
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "pairs": dict,
}


class NotPlainError(Exception):
    pass


def state_text(state: dict[Any, Any]) -> str:
    return json.dumps(_kept(state, 0))


def state_from(text: str) -> Any:
    return json.loads(text or "{}", object_hook=_revived)


def _kept(value: Any, depth: int) -> Any:
    kind = type(value)
    if depth > _DEEPEST:
        raise NotPlainError(f"a {kind.__name__} that holds itself")
    if value is None or kind in (bool, str):
        return value
    if isinstance(value, float) or kind.__name__ in ("int", "_Int"):
        return value
    if kind.__module__ == "numpy" and not value.shape:
        return value.item()
    if kind is dict and all(type(key) is str and key != "!" for key in value):
        return {key: _kept(part, depth + 1) for key, part in value.items()}
    name = {dict: "pairs"}.get(kind, "tuple" if kind.__name__ == "GivenSolid" else kind.__name__)
    if kind is not list and name not in _MAKERS:
        raise NotPlainError(f"a {kind.__name__}")
    parts = [
        _kept(part, depth + 1) for part in (map(list, value.items()) if kind is dict else value)
    ]
    return parts if kind is list else {"!": [name, parts]}


def _revived(fields: dict[str, Any]) -> Any:
    return _MAKERS[fields["!"][0]](fields["!"][1]) if "!" in fields else fields
