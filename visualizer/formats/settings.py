"""Settings as frozen values, whose fields say how a file spells and bounds them."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import Field, field, fields, is_dataclass, replace
from typing import Any, TypeVar

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.limits import Range
from visualizer.formats.tables import Table

Reader = Callable[[Table, str], Any]
Fields = Mapping[str, Any]
"""Checked values, by the names that files use."""
T = TypeVar("T")
_LONGEST_TEXT = 2000


def a_word(valid: Collection[str]) -> Reader:
    return lambda table, name: table.word(name, None, valid)


def a_number(allowed: Range) -> Reader:
    return lambda table, name: table.number(name, None, allowed)


def a_whole(allowed: Range) -> Reader:
    return lambda table, name: table.whole(name, None, allowed)


def a_vector(allowed: Range = limits.COORDINATE) -> Reader:
    return lambda table, name: table.vector(name, None, allowed)


def a_flag(table: Table, name: str) -> bool:
    return table.flag(name, False)


def a_text(table: Table, name: str) -> str:
    if len(text := table.text(name, "")) > _LONGEST_TEXT:
        raise InputError(f"{name} is longer than the limit of {_LONGEST_TEXT:,} characters")
    return text


def setting(default: T, read: Reader, name: str = "") -> T:
    return field(default=default, metadata={"read": read, "name": name})


def _name(own: Field[Any]) -> str:
    return own.metadata.get("name") or own.name


def readers_of(kind: Any) -> dict[str, Reader]:
    return {_name(own): own.metadata["read"] for own in fields(kind)}


def built(kind: Any, given: Fields) -> Any:
    """From those of the fields that are its own. A field made by a factory is a nested value."""
    values = {_name(own): own for own in fields(kind)}
    parts = {o.name: o.default_factory for o in fields(kind) if is_dataclass(o.default_factory)}
    plain = {
        o.name: given[name] for name, o in values.items() if name in given and o.name not in parts
    }
    return kind(**plain, **{name: built(part, given) for name, part in parts.items()})


def spelled(value: Any) -> dict[str, Any]:
    """The opposite of `built`."""
    found: dict[str, Any] = {}
    for own in fields(value):
        part = getattr(value, own.name)
        if not own.metadata.get("is_unspelled"):
            found |= spelled(part) if is_dataclass(own.default_factory) else {_name(own): part}
    return found


def revised(value: Any, changes: Mapping[str, Any]) -> Any:
    """The changes are held to the same limits as a file's."""
    checked = {
        own.name: own.metadata["read"](Table({_name(own): to}, [_name(own)]), _name(own))
        for own in fields(value)
        if (to := changes.get(own.name)) is not None
    }
    return replace(value, **{**changes, **checked})
