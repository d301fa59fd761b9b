"""Games that hold all their levels at once, of which only the current one is solid."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

_LEVEL = "level|room|map|stage|world|area"
_CURRENT = re.compile(rf"(cur(rent|r)?|active)_?({_LEVEL})", re.IGNORECASE)


class CurrentLevel(NamedTuple):
    path: str
    kind: type
    """Of all the game's levels, which may each have a subclass."""

    def hides(self, path: str, value: Any) -> bool:
        """Any other way to a level stays with that level when the player leaves it."""
        return isinstance(value, self.kind) and path != self.path


def current_level(path: str, value: Any) -> CurrentLevel | None:
    if not _CURRENT.fullmatch(path.rpartition(".")[2]):
        return None
    named = (kind for kind in type(value).__mro__[::-1] if re.search(_LEVEL, kind.__name__.lower()))
    return CurrentLevel(path, next(named, type(value)))


def with_level_properties(thing: Any, fields: Mapping[Any, Any]) -> Mapping[Any, Any]:
    return {**fields, **dict(_level_properties(thing))}


def _level_properties(thing: Any) -> Iterator[tuple[str, Any]]:
    for name, attribute in vars(type(thing)).items():
        if isinstance(attribute, property) and _CURRENT.fullmatch(name):
            with contextlib.suppress(Exception):
                yield name, getattr(thing, name)
