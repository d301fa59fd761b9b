"""A trace's first line: its scenery, what its boxes are, and the unit of its velocities."""

import fnmatch
import re
from collections.abc import Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct

from visualizer.core.errors import InputError, warning
from visualizer.core.geometry import Vec
from visualizer.core.limits import Range
from visualizer.formats.tables import check_version
from visualizer.formats.traces.lines import Four, Line, is_number, upright

VERSION = 1
Role = Literal["body", "solid", "one-way", "prop", "none"]
"""A prop may stop a body, but is not sure to, and is not judged itself."""

_NO_BODY = re.compile(r"sensor|probe|feeler|camera|viewport|trigger|\b(ray|check)s?\b")
_PROP = re.compile(r"\b(lift|platform|elevator|door|tile|wall|solid|floor|block)s?\b")
_TICK_RATE = Range(1, 10_000)


class _Released(Struct):
    title: str = ""
    background: str = ""
    scenery: dict[str, Four] | list[Four] = {}


class Heading:
    def __init__(self, text: str) -> None:
        try:
            raw = msgspec.json.decode(text, type=dict[str, Any])
            if "version" not in raw:
                raise InputError(f'a trace must begin with the line {{"version": {VERSION}}}')
            check_version(raw, VERSION)
            self._raw = {key: value for key, value in raw.items() if value is not None}
            known = msgspec.convert(self._raw, _Released)
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"the first line is not a trace's heading: {error}") from None
        self.title, self.background = known.title, known.background
        self.notes: list[str] = []
        listed = known.scenery
        named = (
            listed
            if isinstance(listed, dict)
            else {f"scenery {n}": b for n, b in enumerate(listed, 1)}
        )
        self.scenery = {name: upright(box) for name, box in named.items()}
        """Boxes that never move."""
        self._patterns: dict[Role, list[str]] = {
            "none": self._names("ignore"),
            "one-way": self._names("one_way"),
            "solid": self._names("solid"),
            "body": self._names("bodies"),
        }
        self._roles: dict[tuple[str, bool], Role] = {}
        unit = self._optional("velocities", Literal["per tick", "per second"], "per tick")
        self.is_per_second = unit == "per second"
        self.ticks_per_second = _TICK_RATE.clamp(self._optional("ticks_per_second", float, 60))

    def role_of(self, name: str, is_scenery: bool = False) -> Role:
        if (name, is_scenery) not in self._roles:
            self._roles[name, is_scenery] = self._role(name, is_scenery)
        return self._roles[name, is_scenery]

    def step_of(self, velocity: Vec, lines: Sequence[Line]) -> Vec:
        """A logged velocity, as pixels in the tick of these lines."""
        if not self.is_per_second:
            return velocity
        seconds = (line.dt for line in lines if is_number(line.dt) and 0 < line.dt <= 1)
        return velocity * next(seconds, 1 / self.ticks_per_second)

    def _role(self, name: str, is_scenery: bool) -> Role:
        for role, patterns in self._patterns.items():
            if any(name == each or fnmatch.fnmatchcase(name, each) for each in patterns):
                return "solid" if is_scenery and role == "body" else role
        if is_scenery:
            return "solid"
        words = re.sub(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])", " ", name).lower()
        if _NO_BODY.search(words):
            return "none"
        return "prop" if _PROP.search(words) else "body"

    def _names(self, key: str) -> list[str]:
        names = self._optional(key, str | list[str], [])
        return [names] if isinstance(names, str) else list(names)

    def _optional(self, key: str, kind: Any, default: Any) -> Any:
        """A game may use one of these names for something of its own, and its trace still opens."""
        try:
            return msgspec.convert(self._raw.get(key, default), kind)
        except msgspec.ValidationError as error:
            self.notes.append(warning(f"the heading's {key} is left out: {error}."))
            return default
