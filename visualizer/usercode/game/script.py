"""A game's script, where and with what it runs, and what to try when it does not start."""

import os
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.files import find_file, is_file, read_text
from visualizer.usercode.protocol import RawFailure

_SETUP_ERRORS = ("ModuleNotFoundError", "ImportError", "FileNotFoundError", "pygame.error")


@dataclass(frozen=True)
class Game:
    script: Path
    folder: Path
    """Where it runs."""
    python: str
    seed: int = 0

    def name_of(self, file: str) -> str:
        """From the script's folder."""
        return Path(os.path.relpath(self.folder / file, self.script.parent)).as_posix()

    def told(self, failure: RawFailure) -> str:
        """An exception, or why we cannot run it, with its place."""
        at = failure.at
        place = f" at line {at.number} of {self.name_of(at.file)}" if at else ""
        if failure.kind == "unsupported":
            return f"we cannot run it{place}, as {failure.message}"
        return failure.error + place

    def lines_in(self, file: str) -> tuple[str, ...]:
        with suppress(InputError):
            return tuple(read_text(self.folder / file).split("\n"))
        return ()


def usual_python(script: Path, folder: Path) -> str:
    homes = (each / name for each in (script.parent, folder) for name in (".venv", "venv"))
    ways = (home / way for home in homes for way in ("bin/python", "Scripts/python.exe"))
    return str(next(filter(is_file, ways), sys.executable))


def is_its_own_fault(failure: RawFailure, has_opened: bool) -> bool:
    """Of a failure before the first frame, which is often of how the game was started."""
    is_of_the_setup = failure.kind == "unsupported" or failure.error in _SETUP_ERRORS
    died_in_its_code = failure.kind == "died" and failure.at is not None
    return (has_opened or died_in_its_code) and not is_of_the_setup


def why_it_did_not_start(game: Game, failure: RawFailure | None) -> str:
    other = "Name the interpreter that has the game's packages with --python"
    if failure and failure.kind == "missing":
        return f"{game.python} has no pygame. {other}, or install pygame-ce."
    if failure and failure.kind == "unsupported":
        return f"{game.told(failure)}."
    if failure and failure.kind == "died":
        return (
            f"{game.python} ended before the game's first frame. It must be Python 3.10 or "
            "later; see --python."
        )
    if failure is None or failure.kind == "hung":
        how = f"ran for {limits.LOAD_SECONDS} seconds" if failure else "ended"
        main = game.script.with_name("main.py")
        likely = f", which may be {main.name}" if main != game.script and is_file(main) else ""
        return (
            f"it {how} without showing a pygame frame. Give the script that starts the "
            f"game{likely}. For a game that is not on pygame, log a trace, or hunt its function "
            "with --move."
        )
    said = f"it raised {game.told(failure)} before its first frame: {failure.message.rstrip('.')}."
    if failure.error == "ModuleNotFoundError":
        return f"{said} {other}."
    if failure.error in ("FileNotFoundError", "pygame.error"):
        return f"{said} {_where_the_file_is(game, failure.message)}"
    return said


def _where_the_file_is(game: Game, message: str) -> str:
    """Python and pygame both quote the name of a file that they cannot find."""
    folders = (game.folder, game.script.parent, *game.script.parents[1:3])
    with suppress(InputError):
        for name in re.findall(r"'([^']+)'", message)[:1]:
            for folder in folders:
                if folder != game.folder and is_file(folder / name):
                    return f"That file is found with --cwd {os.path.relpath(folder)}."
                if not is_file(folder / name) and is_file(found := find_file(folder, name)):
                    return (
                        f"The file is {os.path.relpath(found, folder)}, and this system minds "
                        "letter case and the direction of slashes."
                    )
    return "If it must be run from another folder, name that with --cwd."
