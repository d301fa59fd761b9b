"""Games that hold all their levels at once, of which only the current one is solid."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from .names import Names

_LEVEL = "level|room|map|stage|world|area|view|screen"
_CURRENT = "cur|curr|current|active"
_CURRENT_LEVEL = re.compile(rf"({_CURRENT})_?({_LEVEL})", re.IGNORECASE)
_LOOK_UP = re.compile(
    rf"(\w+)\[((?:\w+\.)*_?(?:current|(?:{_CURRENT})?_?(?:{_LEVEL}))"
    r"(?:_?(?:no|num|number|index|idx|id))?(?: *- *1)?)\]",
    re.IGNORECASE,
)


class CurrentLevel(NamedTuple):
    path: str
    kind: type
    """Of all the game's levels, which may each have a subclass."""

    @staticmethod
    def of(path: str, level: Any) -> "CurrentLevel":
        kinds = (k for k in type(level).__mro__[::-1] if re.search(_LEVEL, k.__name__.lower()))
        return CurrentLevel(path, next(kinds, type(level)))

    def hides(self, path: str, value: Any) -> bool:
        """Any other way to a level stays with that level when the player leaves it."""
        return isinstance(value, self.kind) and path != self.path


class LookUps:
    """Where the game's source picks a level from a list, as in `rooms[self.room]`."""

    def __init__(self, source: str, names: Names) -> None:
        self._names, self._indexes = names, dict[str, list[str]]()
        for name, index in _LOOK_UP.findall(source):
            self._indexes.setdefault(name, []).append(index)

    def picked_from(self, path: str) -> tuple[str, Any] | None:
        home, _, name = path.rpartition(".")
        for index in self._indexes.get(name, ()):
            is_own = home and index.startswith("self.")
            picked = f"{path}[{home + index.removeprefix('self') if is_own else index}]"
            if (level := self._names.value_or_none(picked)) is not None:
                return picked, level
        return None


def names_the_current_level(path: str) -> bool:
    return bool(_CURRENT_LEVEL.fullmatch(path.rpartition(".")[2]))


def with_level_properties(thing: Any, fields: Mapping[Any, Any]) -> Mapping[Any, Any]:
    return {**fields, **dict(_level_properties(thing))}


def _level_properties(thing: Any) -> Iterator[tuple[str, Any]]:
    for name, attribute in vars(type(thing)).items():
        if isinstance(attribute, property) and names_the_current_level(name):
            with contextlib.suppress(Exception):
                yield name, getattr(thing, name)
