"""A game's finds and choices, kept between runs of the window."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from visualizer.core.errors import InputError, blame
from visualizer.core.files import FileStamp, is_file, make_folder, read_text, write_whole
from visualizer.hunts.finds import in_rows
from visualizer.hunts.game.find_file import find_bytes, read_find
from visualizer.hunts.game.recording import GameFind
from visualizer.platformer.files import FIND_SUFFIX


class _Index(msgspec.Struct):
    version: Literal[1]
    script: str
    choices: dict[str, str]
    counts: dict[str, int]
    """By the name of each find's file."""
    stamps: dict[str, FileStamp]
    """Of the game's files, as they were when the finds were last tried."""


class Kept(NamedTuple):
    choices: Mapping[str, str] = {}
    finds: Sequence[GameFind] = ()
    stamps: Mapping[Path, FileStamp] = {}


class GameStore:
    def __init__(self, folder: Path, script: Path) -> None:
        self._script = script
        self._folder = folder / hashlib.sha256(bytes(script)).hexdigest()[:16]
        self._index = self._folder / "game.json"

    def load(self) -> Kept:
        if not is_file(self._index):
            return Kept()
        with blame(self._index):
            try:
                index = msgspec.json.decode(read_text(self._index), type=_Index)
            except msgspec.MsgspecError as error:
                raise InputError(f"it is damaged, or from a newer version: {error}") from None
        finds = [replace(read_find(self._folder / n), count=c) for n, c in index.counts.items()]
        stamps = {Path(name): stamp for name, stamp in index.stamps.items()}
        return Kept(index.choices, in_rows(finds), stamps)

    def save(self, kept: Kept) -> None:
        """A file is named by what it holds, so the old index is true until it is replaced."""
        make_folder(self._folder)
        counts = {}
        for find in (each for row in kept.finds for each in row.members):
            name = hashlib.sha256(data := find_bytes(find)).hexdigest()[:16] + FIND_SUFFIX
            write_whole(self._folder / name, data)
            counts[name] = find.count
        stamps = {str(path): stamp for path, stamp in kept.stamps.items()}
        index = _Index(1, str(self._script), dict(kept.choices), counts, stamps)
        write_whole(self._index, msgspec.json.encode(index))
        for old in self._folder.glob(f"*{FIND_SUFFIX}"):
            if old.name not in counts:
                with suppress(OSError):
                    old.unlink()
