"""Reading a trace's first line."""

from typing import Any, Literal

import msgspec

from visualizer.core.errors import InputError, warning
from visualizer.core.limits import Range
from visualizer.core.tables import check_version
from visualizer.formats.traces.lines import decode_object, plain_key
from visualizer.runs.logged.heading import Heading, Role

VERSION = 1

_TICK_RATE = Range(1, 10_000)
_ROLE_KEYS: dict[Role, str] = {
    "none": "ignore",
    "one-way": "one_way",
    "solid": "solid",
    "body": "bodies",
}


class HeadingReader:
    def __init__(self, text: str) -> None:
        try:
            self.raw = {plain_key(key): value for key, value in decode_object(text).items()}
        except msgspec.DecodeError as error:
            raise InputError(f"the first line is not a trace's heading: {error}") from None
        if "version" not in self.raw:
            raise InputError(f'a trace must begin with the line {{"version": {VERSION}}}')
        check_version(self.raw, VERSION)
        self.notes: list[str] = []
        if not isinstance(self.raw.get("scenery") or {}, dict | list):
            raise InputError("the heading's scenery must be boxes, by name or in a list")
        names = {role: self._optional(key, str | list[str], []) for role, key in _ROLE_KEYS.items()}
        self.raw["velocities"] = str(self.raw.get("velocities") or "per tick").lower()
        unit = self._optional("velocities", Literal["per tick", "per second"], "per tick")
        self.heading = Heading(
            self._optional("title", str, ""),
            self._optional("background", str, ""),
            {role: [each] if isinstance(each, str) else each for role, each in names.items()},
            unit == "per second",
            _TICK_RATE.clamp(self._optional("ticks_per_second", float, 60)),
        )

    def _optional(self, key: str, kind: Any, default: Any) -> Any:
        """A game may use one of these names for something of its own, and its trace still opens."""
        try:
            return msgspec.convert(self.raw.get(plain_key(key)) or default, kind)
        except msgspec.ValidationError as error:
            self.notes.append(warning(f"the heading's {key} is left out: {error}."))
            return default
