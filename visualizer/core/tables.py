"""Reading a table of plain values field by field, with errors that say where."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any, TypeVar

from visualizer.core import limits
from visualizer.core.errors import InputError, choose, suggest
from visualizer.core.geometry import Box, Vec
from visualizer.core.limits import Range

D = TypeVar("D")
K = TypeVar("K")


def field_name(typed: str) -> str:
    return typed.strip().lower().replace("-", "_")


class Table:
    """Field names are matched whatever their letter case; an unknown one is refused."""

    def __init__(self, raw: object, fields: Collection[str]) -> None:
        if not isinstance(raw, Mapping):
            raise InputError(f"expected a table of fields, not {_brief(raw)}")
        self._values: dict[str, Any] = {}
        for name, value in raw.items():
            field = field_name(name)
            if field not in fields:
                raise InputError(f"unknown field '{name}'. {suggest(field, fields)}")
            if field in self._values:
                raise InputError(f"the field '{field}' is given twice")
            self._values[field] = value

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def raw(self, name: str) -> Any:
        return self._values.get(name)

    def require(self, *names: str) -> None:
        for name in names:
            if name not in self:
                raise InputError(f"the field '{name}' is missing")

    def text(self, name: str, default: D) -> str | D:
        return self._typed(name, default, str, "text in quotes")

    def flag(self, name: str, default: D) -> bool | D:
        return self._typed(name, default, bool, "true or false")

    def word(self, name: str, default: D, valid: Collection[str]) -> str | D:
        return choose(name, self.text(name, ""), valid) if name in self else default

    def number(self, name: str, default: D, allowed: Range) -> float | D:
        return to_number(name, self._values[name], allowed) if name in self else default

    def whole(self, name: str, default: D, allowed: Range) -> int | D:
        if name not in self:
            return default
        value = to_number(name, self._values[name], allowed)
        if value != int(value):
            raise InputError(f"{name} must be a whole number, not {value}")
        return int(value)

    def vector(self, name: str, default: D, allowed: Range = limits.COORDINATE) -> Vec | D:
        return to_vector(name, self._values[name], allowed) if name in self else default

    def box(self, name: str, default: D) -> Box | D:
        if name not in self:
            return default
        values = self._values[name]
        if not isinstance(values, list) or len(values) != 4:
            raise InputError(f"{name} must be [left, top, width, height], not {_brief(values)}")
        ranges = (limits.COORDINATE, limits.COORDINATE, limits.SIZE, limits.SIZE)
        parts = zip(Box._fields, values, ranges, strict=True)
        return Box(*(to_number(f"the {part} of {name}", at, span) for part, at, span in parts))

    def items(self, name: str) -> list[Any]:
        return self._typed(name, [], list, "a list in square brackets")

    def texts(self, name: str) -> list[str]:
        """A list of texts; a single one needs no brackets."""
        values = [self._values[name]] if isinstance(self.raw(name), str) else self.items(name)
        for value in values:
            if not isinstance(value, str):
                raise InputError(f"{name} must hold text in quotes, not {_brief(value)}")
        return values

    def mapping(self, name: str) -> dict[str, Any]:
        return self._typed(name, {}, dict, "a table")

    def each(self, name: str, most: int) -> Iterator[tuple[str, Any]]:
        """The tables of an array, each with a name for error messages."""
        tables = self._typed(name, [], list, f"written [[{name}]], with double brackets")
        if len(tables) > most:
            raise InputError(f"{len(tables):,} [[{name}]] tables are over the limit of {most:,}")
        for serial, raw in enumerate(tables, 1):
            own = raw.get("name", raw.get("out")) if isinstance(raw, Mapping) else None
            yield f"{name} {serial}" + (f" ({own})" if isinstance(own, str) else ""), raw

    def _typed(self, name: str, default: D, kind: type[K], wanted: str) -> K | D:
        if name not in self:
            return default
        value = self._values[name]
        if not isinstance(value, kind):
            raise InputError(f"{name} must be {wanted}, not {_brief(value)}")
        return value


def check_version(raw: Mapping[str, Any], newest: int) -> None:
    """Comes before all else: a newer file's unknown fields are not the user's mistake."""
    version = next((value for name, value in raw.items() if name.lower() == "version"), None)
    if version is None:
        raise InputError(f"the field 'version' is missing; begin the file with version = {newest}")
    if to_number("version", version, limits.COORDINATE) > newest:
        raise InputError(f"version {version} is newer than this program, which reads {newest}")
    if version not in range(1, newest + 1):
        raise InputError(f"there is no version {version}; use version = {newest}")


def to_number(name: str, value: object, allowed: Range) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError(f"{name} must be a number, not {_brief(value)}")
    finite = limits.finite(name, value) if isinstance(value, float) else value
    return float(allowed.check(name, finite))


def to_vector(name: str, value: object, allowed: Range = limits.COORDINATE) -> Vec:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise InputError(f"{name} must be two numbers, as in [3, -4], not {_brief(value)}")
    return Vec(*(to_number(name, part, allowed) for part in value))


def _brief(value: object) -> str:
    text = "a table" if isinstance(value, Mapping) else repr(value)
    return text if len(text) < 50 else text[:47] + "..."
