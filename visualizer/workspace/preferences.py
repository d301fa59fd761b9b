"""What the window remembers between runs, and the file that holds it."""

import json
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
import platformdirs
from msgspec import Meta, Struct, field

from visualizer.core import limits
from visualizer.core.conventions import CONVENTIONS
from visualizer.core.errors import InputError, choose
from visualizer.core.files import read_text, write_whole
from visualizer.core.limits import Range
from visualizer.core.saving import keep_copy
from visualizer.figures.draw.style import EXTRA_OVERLAYS, THEMES, USUAL_TEXT_SIZE, Style
from visualizer.figures.terrain.layer import VIEWS
from visualizer.terrain.normals.methods import BUILT_IN
from visualizer.terrain.normals.probing import SearchSettings

VERSION = 1
USUAL_SPEED = 6.0
STEPS_PER_SECOND = Range(0.5, 2000)
STARTS = {
    "tilted": "Off to one side, so that you can watch the detectors travel",
    "guess": "From 8 samples on the circle, as with no previous normal",
    "last": "From the last answer, as a moving object would",
}
_MOST_RECENT = 10
_WindowSide = Annotated[int, Meta(ge=400, le=16384)]


class Preferences(Struct):
    theme: str = "dark"
    convention: str = "gamemaker"
    view: str = "both"
    hidden: frozenset[str] = frozenset()
    extras: frozenset[str] = frozenset()
    text_size: float = USUAL_TEXT_SIZE
    magnifier: bool = True
    together: bool = True
    """Whether the two detectors turn at once, or test by test as the code does."""
    welcomed: bool = False
    start: str = "tilted"
    speed: float = USUAL_SPEED
    tick_rate: float = 60.0
    search: SearchSettings = field(default_factory=SearchSettings, name="probe")
    window_size: tuple[_WindowSide, _WindowSide] = (1360, 840)
    window_at: tuple[int, int] | None = None
    last_file: str = ""
    last_image: str = ""
    last_tool: str = ""
    recent: tuple[str, ...] = ()
    figure_folder: str = ""

    def __post_init__(self) -> None:
        self.theme = choose("theme", self.theme, THEMES)
        self.convention = choose("convention", self.convention, CONVENTIONS)
        self.view = choose("view", self.view, VIEWS)
        self.start = choose("start", self.start, STARTS)
        self.set_speed(self.speed)
        self.set_text_size(self.text_size)
        self.set_tick_rate(self.tick_rate)

    @property
    def style(self) -> Style:
        theme, convention = THEMES[self.theme], CONVENTIONS[self.convention]
        return Style(theme, convention, self.hidden, self.view, False, self.extras, self.text_size)

    def remember(self, path: Path) -> None:
        others = (name for name in self.recent if name != str(path))
        self.recent = (str(path), *others)[:_MOST_RECENT]

    def toggle_overlay(self, name: str) -> None:
        self.hidden ^= {name}

    def show_overlay(self, name: str, shown: bool) -> None:
        if name in EXTRA_OVERLAYS:
            self.extras = self.extras | {name} if shown else self.extras - {name}
        else:
            self.hidden = self.hidden - {name} if shown else self.hidden | {name}

    def toggle_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"

    def set_tick_rate(self, ticks_per_second: float) -> None:
        self.tick_rate = STEPS_PER_SECOND.check("the tick rate", ticks_per_second)

    def set_text_size(self, size: float) -> None:
        self.text_size = limits.TEXT_SIZE.check("the text size", size)

    def set_speed(self, steps_per_second: float) -> None:
        self.speed = STEPS_PER_SECOND.check("speed", steps_per_second)


class PreferencesFile:
    """A damaged field costs only itself, and a file that we cannot wholly read is kept."""

    def __init__(self, path: Path | None = None) -> None:
        folder = platformdirs.user_config_path("collision-visualizer", False)
        self.path = path or folder / "settings.json"
        self.complaint = ""
        self._unknown: dict[str, Any] = {}
        self._is_newer = False

    def load(self) -> Preferences:
        if not os.path.exists(self.path):  # noqa: PTH110 (Path.exists raises on a closed folder)
            return Preferences()
        try:
            stored = msgspec.json.decode(read_text(self.path), type=dict[str, Any])
        except (InputError, msgspec.MsgspecError, RecursionError) as error:
            self._set_aside(f"The settings could not be read ({error}).")
            return Preferences()
        version = stored.pop("version", VERSION)
        self._is_newer = isinstance(version, int) and version > VERSION
        known = Preferences.__struct_encode_fields__
        self._unknown = {name: value for name, value in stored.items() if name not in known}
        bad = [name for name, value in stored.items() if not _is_valid(name, value)]
        if self._is_newer:
            self.complaint = "The settings are from a newer version, so changes will not be saved."
        elif bad:
            self._set_aside(f"These settings were not valid and were reset: {', '.join(bad)}.")
        return msgspec.convert({k: v for k, v in stored.items() if k not in bad}, Preferences)

    def save(self, preferences: Preferences) -> None:
        if preferences.search.method not in BUILT_IN:
            # The user's own code runs only when asked for, so it is never remembered.
            search = replace(preferences.search, method="linear")
            preferences = msgspec.structs.replace(preferences, search=search)
        if not self._is_newer:
            known = msgspec.to_builtins(preferences, order="deterministic")
            stored = {"version": VERSION, **self._unknown, **known}
            write_whole(self.path, (json.dumps(stored, indent=2) + "\n").encode())

    def _set_aside(self, complaint: str) -> None:
        self.complaint = complaint
        with suppress(OSError, InputError):
            self.complaint += f" The old file is kept as {keep_copy(self.path, '.damaged.json')}."


def _is_valid(name: str, value: object) -> bool:
    try:
        msgspec.convert({name: value}, Preferences)
    except msgspec.ValidationError:
        return False
    return True
