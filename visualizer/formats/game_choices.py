"""What the user says of a game: in flags, or in its collision.toml."""

import ast
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike, find_file, normalised, open_for_reading
from visualizer.formats.levels.choices import FILE_NAME, choices_file, choices_table, write_fields
from visualizer.guests.game_script import Game, usual_python
from visualizer.hunts.game.choices import GameChoices
from visualizer.runs.game.recording import Recording

_HARMLESS_CALLS = ("next", "type", "list", "enumerate", "range", "len", "zip", "int")
_OTHER_NAMES = {"enter": "return", "esc": "escape", "shift": "lshift", "ctrl": "lctrl"}
_INTERPRETER = re.compile(r"(python|pypy)[\d.]*w?(\.exe)?", re.IGNORECASE)


def is_game_file(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (".py", ".pyw")


def game_of(file: PathLike, flags: Mapping[str, Any]) -> tuple[Game, GameChoices]:
    """Each flag that is given takes the place of the file's choice."""
    script = normalised(Path(file))
    with blame(file):
        open_for_reading(script).close()
    given = _saved(script) | {name: value for name, value in flags.items() if value is not None}
    folder = normalised(Path(given.get("cwd", script.parent)))
    if not folder.is_dir():
        raise InputError(f"--cwd: {given['cwd']} is not a folder")
    python = str(given.get("python") or usual_python(script, folder))
    python = str(Path(shutil.which(python) or python).absolute())
    for name in ("player", "solids"):
        with blame(f"--{name}"):
            _parsed(given.get(name, "None"))
    keys = (
        key.strip().lower().removeprefix("k_") for key in re.split(r"[,\s]+", given.get("keys", ""))
    )
    named = tuple(_OTHER_NAMES.get(key, key) for key in keys if key)
    choices = GameChoices(
        given.get("player", "").strip(),
        given.get("solids", "").strip(),
        named,
        given.get("frames", 0),
    )
    return Game(script, folder, python, given.get("seed", 0)), choices


def _saved(script: Path) -> dict[str, Any]:
    if (path := choices_file(script)) is None:
        return {}
    with blame(path):
        table = choices_table(path)
        saved: dict[str, Any] = {
            name: table.text(name, "")
            for name in ("player", "solids", "cwd", "python")
            if name in table
        }
        for name in saved.keys() & {"player", "solids"}:
            with blame(name):
                check_harmless(saved[name], f"--{name}")
        if "python" in saved and not _INTERPRETER.fullmatch(
            Path(saved["python"].replace("\\", "/")).name
        ):
            raise InputError(
                "python must name an interpreter; give any other program with --python"
            )
        for name in saved.keys() & {"cwd", "python"}:
            is_a_command = name == "python" and _INTERPRETER.fullmatch(saved[name])
            saved[name] = saved[name] if is_a_command else find_file(path.parent, saved[name])
        return saved | {
            "keys": ",".join(table.texts("keys")),
            "frames": table.whole("frames", 0, limits.GAME_HUNT),
        }


def write_game_choices(script: Path, choices: GameChoices) -> Path:
    """In the game's collision.toml, or else in a new one beside it."""
    for name, expression in (("player", choices.player), ("solids", choices.solids)):
        check_harmless(expression or "None", f"--{name}")
    file = choices_file(script) or script.parent / FILE_NAME
    fields = {"player": choices.player, "solids": choices.solids, "keys": list(choices.keys)}
    write_fields(file, {name: value for name, value in fields.items() if value})
    return file


def check_harmless(expression: str, flag: str) -> None:
    """One from a file may only read the game's names, as nobody has asked for it to be run."""
    for node in ast.walk(_parsed(expression)):
        is_a_call = (
            isinstance(node, ast.Call) and getattr(node.func, "id", "") not in _HARMLESS_CALLS
        )
        is_hidden = (
            isinstance(node, ast.Attribute)
            and node.attr.startswith("__")
            and node.attr != "__name__"
        )
        stored = node.target if isinstance(node, ast.comprehension) else None
        is_a_store = stored is not None and any(
            isinstance(part, ast.Attribute | ast.Subscript)
            or getattr(part, "id", "") in _HARMLESS_CALLS
            for part in ast.walk(stored)
        )
        if is_a_call or is_hidden or is_a_store or isinstance(node, ast.Lambda | ast.NamedExpr):
            raise InputError(
                f"`{expression}` would run code, which a file may not ask for. Give it with {flag}"
            )


def _parsed(expression: str) -> ast.AST:
    try:
        return ast.parse(expression.strip(), mode="eval")
    except (SyntaxError, ValueError, RecursionError) as error:
        raise InputError(
            f"`{expression}` is not a Python expression: {getattr(error, 'msg', error)}"
        ) from None


def with_choices(recording: Recording, choices: GameChoices, file: PathLike) -> Recording:
    """A find may come from anyone, so its own expressions are held to the same rule as a file's."""
    watched, roles = recording.cast.watched, recording.cast.roles
    watched = replace(watched, player=choices.player or watched.player)
    if choices.solids and watched.solids != (choices.solids,):
        watched, roles = replace(watched, solids=(choices.solids,)), []
    with blame(file):
        for expression in (watched.player, watched.anchor or "None", *watched.solids):
            if expression not in (choices.player, choices.solids):
                check_harmless(
                    expression, "--player" if expression == watched.player else "--solids"
                )
    return replace(recording, cast=replace(recording.cast, watched=watched, roles=roles))
