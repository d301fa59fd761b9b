"""A game's finds and choices, kept between runs of the window."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from visualizer.core.errors import InputError, blame
from visualizer.core.files import FileStamp, is_file, make_folder, read_text, write_whole
from visualizer.core.saving import digest_of
from visualizer.hunts.game.find_file import find_bytes, read_find
from visualizer.hunts.game.recording import GameFind
from visualizer.platformer.files import FIND_SUFFIX


class _Index(msgspec.Struct):
    version: Literal[1]
    script: str
    choices: dict[str, str]
    finds: list[str]
    """The names of their files."""
    stamps: dict[str, FileStamp]
    """Of the game's files, as they were when the finds were last tried."""


class Kept(NamedTuple):
    choices: Mapping[str, str] = {}
    finds: Sequence[GameFind] = ()
    stamps: Mapping[Path, FileStamp] = {}


class GameStore:
    def __init__(self, folder: Path, script: Path) -> None:
        self._script = script
        self._folder = folder / digest_of(bytes(script))
        self._index = self._folder / "game.json"

    def load(self, complain: Callable[[str], object]) -> Kept:
        """A find that cannot be read costs only itself."""
        if not is_file(self._index):
            return Kept()
        with blame(self._index):
            try:
                index = msgspec.json.decode(read_text(self._index), type=_Index)
            except msgspec.MsgspecError as error:
                raise InputError(f"it is damaged, or from a newer version: {error}") from None
        finds = []
        for name in index.finds:
            try:
                finds.append(read_find(self._folder / name))
            except InputError as error:
                complain(str(error))
        stamps = {Path(name): stamp for name, stamp in index.stamps.items()}
        return Kept(index.choices, finds, stamps)

    def save(self, kept: Kept) -> None:
        """A file is named by what it holds, so the old index is true until it is replaced."""
        make_folder(self._folder)
        files = {digest_of(data) + FIND_SUFFIX: data for data in map(find_bytes, kept.finds)}
        for name, data in files.items():
            write_whole(self._folder / name, data)
        stamps = {str(path): stamp for path, stamp in kept.stamps.items()}
        index = _Index(1, str(self._script), dict(kept.choices), [*files], stamps)
        write_whole(self._index, msgspec.json.encode(index))
        for old in self._folder.glob(f"*{FIND_SUFFIX}"):
            if old.name not in files:
                with suppress(OSError):
                    old.unlink()
