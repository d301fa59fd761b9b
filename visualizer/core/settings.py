"""The one way to declare a field that users give: `setting` says how it is spelled and checked."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import Field, dataclass, field, fields, is_dataclass, replace
from typing import Any, TypeVar

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Box
from visualizer.core.limits import Range
from visualizer.core.tables import Table

Reader = Callable[[Table, str], Any]
Fields = Mapping[str, Any]
"""Checked values, by the names that files use."""
T = TypeVar("T")
_LONGEST_TEXT = 2000


@dataclass(frozen=True)
class Bounded:
    """A reader that can also tell a slider or a picker what it allows."""

    read: Reader
    allowed: Range | Collection[str]

    def __call__(self, table: Table, name: str) -> Any:
        return self.read(table, name)


def a_word(valid: Collection[str]) -> Reader:
    return Bounded(lambda table, name: table.word(name, None, valid), valid)


def a_number(allowed: Range) -> Reader:
    return Bounded(lambda table, name: table.number(name, None, allowed), allowed)


def a_whole(allowed: Range) -> Reader:
    return lambda table, name: table.whole(name, None, allowed)


def a_vector(allowed: Range = limits.COORDINATE) -> Reader:
    return lambda table, name: table.vector(name, None, allowed)


def a_flag(table: Table, name: str) -> bool:
    return table.flag(name, False)


def a_box(table: Table, name: str) -> Box | None:
    return table.box(name, None)


def some_texts(table: Table, name: str) -> tuple[str, ...]:
    return tuple(table.texts(name))


def a_text(table: Table, name: str) -> str:
    if len(text := table.text(name, "")) > _LONGEST_TEXT:
        raise InputError(f"{name} is longer than the limit of {_LONGEST_TEXT:,} characters")
    return text


def setting(default: T, read: Reader | None, name: str = "", summary: str = "") -> T:
    """`name` is how files spell it, if not as the code does. With no reader, no file holds it."""
    return field(default=default, metadata={"read": read, "name": name, "summary": summary})


def _name(own: Field[Any]) -> str:
    return own.metadata.get("name") or own.name


def readers_of(kind: Any) -> dict[str, Reader]:
    """With those of its nested values."""
    found = {_name(own): own.metadata["read"] for own in fields(kind) if own.metadata.get("read")}
    for own in fields(kind):
        found |= readers_of(own.default_factory) if is_dataclass(own.default_factory) else {}
    return found


def read_settings(kind: Any, table: Table) -> dict[str, Any]:
    """The values that a table gives for the settings of `kind`, by the names that the code uses."""
    given = (own for own in fields(kind) if own.metadata.get("read") and _name(own) in table)
    return {own.name: own.metadata["read"](table, _name(own)) for own in given}


def read_one(read: Reader, name: str, value: object) -> Any:
    """A value from the code or the window is held to the same limits as a file's."""
    return read(Table({name: value}, [name]), name)


def checked(kind: Any, values: Fields) -> dict[str, Any]:
    known = {own.name: (own.metadata["read"], _name(own)) for own in fields(kind)}
    return {key: None if to is None else read_one(*known[key], to) for key, to in values.items()}


def built(kind: Any, given: Fields) -> Any:
    """From those of the fields that are its own. A field made by a factory is a nested value."""
    plain = {own.name: given[_name(own)] for own in fields(kind) if _name(own) in given}
    nested = (own for own in fields(kind) if is_dataclass(own.default_factory))
    return kind(**plain | {own.name: built(own.default_factory, given) for own in nested})


def spelled(value: Any) -> dict[str, Any]:
    """The opposite of `built`."""
    found: dict[str, Any] = {}
    for own in fields(value):
        part = getattr(value, own.name)
        if own.metadata.get("read", True):
            found |= spelled(part) if is_dataclass(own.default_factory) else {_name(own): part}
    return found


def revised(value: Any, changes: Fields) -> Any:
    return replace(value, **checked(value, changes))
