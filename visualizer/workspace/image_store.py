"""Each image's solid rule, settings, labels and last probe or throw, kept between visits."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from visualizer.core.errors import InputError, blame
from visualizer.core.files import is_file, make_folder, read_text, write_whole
from visualizer.core.saving import digest_of, keep_copy
from visualizer.core.settings import Fields, built, readers_of, spelled
from visualizer.core.tables import Table, check_version
from visualizer.figures.draw.shapes import AuthorMark
from visualizer.platformer.options import OpenOptions, options_for
from visualizer.terrain.normals.probing import SearchSettings
from visualizer.workspace.modes.registry import MODES
from visualizer.workspace.view import Appearance, Finish, as_plain_data

VERSION = 1
_TOOLS = {mode.name: type(mode.first_settings) for mode in MODES if mode.subject == "image"}


class ImageWork(NamedTuple):
    options: OpenOptions
    is_rule_accepted: bool
    search: SearchSettings
    finish: Finish
    settings: dict[str, Any]
    marks: dict[str, tuple[AuthorMark, ...]]
    """Like the settings, by tool."""


class ImageStore:
    """With no folder, it lasts for one run."""

    def __init__(self) -> None:
        self.folder: Path | None = None
        self._known: dict[Path, ImageWork] = {}

    def load(self, image: Path) -> ImageWork | None:
        """Afresh, as another window may have saved it. One that cannot be read is set aside."""
        if (file := self._file_of(image)) and is_file(file):
            try:
                with blame(file):
                    self._known[image] = _parsed(json.loads(read_text(file)))
            except (ValueError, RecursionError) as error:
                with suppress(OSError):
                    keep_copy(file, ".damaged.json")
                    file.unlink()
                raise InputError(f"The settings of {image.name} were set aside: {error}") from None
        return self._known.get(image)

    def save(self, image: Path, work: ImageWork) -> None:
        is_new, self._known[image] = work != self._known.get(image), work
        if is_new and (file := self._file_of(image)):
            make_folder(file.parent)
            write_whole(file, json.dumps(_stored(image, work), indent=1).encode())

    def _file_of(self, image: Path) -> Path | None:
        return self.folder and self.folder / f"{digest_of(bytes(image))}.json"


def _stored(image: Path, work: ImageWork) -> dict[str, Any]:
    """In a storyboard's fields."""

    def table(fields: Fields) -> Fields:
        return {name: as_plain_data(name, to) for name, to in fields.items() if to is not None}

    options = spelled(work.options)
    return {
        "version": VERSION,
        "image": str(image),
        "is_rule_accepted": work.is_rule_accepted,
        "options": table({name: options[name] for name in options_for("image", "image.png")}),
        "search": table(spelled(work.search)),
        "finish": table(spelled(work.finish)),
        **{name: table(spelled(settings)) for name, settings in work.settings.items()},
        "marks": {name: table({"marks": marks}) for name, marks in work.marks.items()},
    }


def _parsed(raw: object) -> ImageWork:
    check_version(raw if isinstance(raw, dict) else {}, VERSION)
    names = "version", "image", "is_rule_accepted", "options", "search", "finish", "marks"
    whole = Table(raw, (*names, *_TOOLS))

    def read(kind: Any, given: object) -> Any:
        table = Table(given, readers := readers_of(kind))
        return built(kind, {name: readers[name](table, name) for name in readers if name in table})

    settings = {name: read(kind, whole.mapping(name)) for name, kind in _TOOLS.items()}
    for name, each in settings.items():
        if shape := getattr(each, "shape", None):
            settings[name] = replace(each, shape=Path(shape))
    return ImageWork(
        read(OpenOptions, whole.mapping("options")),
        whole.flag("is_rule_accepted", False),
        read(SearchSettings, whole.mapping("search")),
        read(Finish, whole.mapping("finish")),
        settings,
        {name: read(Appearance, own).marks for name, own in whole.mapping("marks").items()},
    )
