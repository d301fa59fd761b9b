"""What the user says of a game, in flags or its collision.toml, and how we ask when in doubt."""

import ast
import dataclasses
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from msgspec.structs import replace

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike, find_file, normalised, open_for_reading
from visualizer.core.text import count, first_few
from visualizer.hunts.game.recording import GameFind
from visualizer.platformer.levels.choices import (
    FILE_NAME,
    choices_file,
    choices_table,
    write_fields,
)
from visualizer.usercode.game.protocol import Inventory
from visualizer.usercode.game.script import Game, usual_python

_LIKE_SOLIDS = re.compile(r"wall|platform|solid|tile|block|obstacle|terrain|colli", re.IGNORECASE)
_HARMLESS_CALLS = ("next", "type", "list", "enumerate", "range", "len", "zip", "int")
_OTHER_NAMES = {"enter": "return", "esc": "escape", "shift": "lshift", "ctrl": "lctrl"}
_INTERPRETER = re.compile(r"(python|pypy)[\d.]*w?(\.exe)?", re.IGNORECASE)


@dataclass(frozen=True)
class GameChoices:
    """What the user has said, in place of what we would work out."""

    player: str = ""
    solids: str = ""
    keys: tuple[str, ...] = ()
    frames: int = 0
    is_thorough: bool = False
    """Whether to examine each example of a symptom, as a known cause may hide a new one."""


class UndecidedError(InputError):
    """The player or the solids could not be told, and the user must say."""

    def __init__(self, message: str, inventory: Inventory, player: str) -> None:
        super().__init__(message)
        self.inventory, self.player = inventory, player


def no_player(inventory: Inventory, steered: str, choices: GameChoices) -> UndecidedError:
    singles = inventory.singles
    likely = first_few(sorted(singles, key=lambda name: singles[name].is_member), 6)
    if choices.player:
        words = f"no key that we tried moves {choices.player} sideways. "
        words += "Name its keys with --keys, as in --keys left,right,space."
    elif steered:
        words = f"the keys move {steered}, but we could not tell the player's size. "
        words += f'Give its box in pixels with --player, as in --player "({steered}, 24, 32)".'
    else:
        words = "we could not tell which is the player, as no key that we tried moves a box "
        words += f"sideways. The game has these boxes: {likely}. " if likely else "sideways. "
        words += "Say it with --player, as in --player '(x, y, 24, 32)', and its keys with --keys."
    return UndecidedError(words, inventory, "")


def no_solids(
    inventory: Inventory, player: str, choices: GameChoices, has_masks: bool
) -> UndecidedError:
    if choices.solids:
        words = f"{player} never came near any of {choices.solids}, so nothing could be judged."
        return UndecidedError(words, inventory, player)
    places = [f"{name} (a grid)" for name in inventory.grids]
    places += (f"{name} ({count(len(b), 'box', 'boxes')})" for name, b in inventory.groups.items())
    words = f"the player is {player}, but we could not tell what is solid, "
    words += "as no box was seen to stop it."
    words += f" The likely places are: {first_few(places, 6)}." if places else ""
    words += f' Say it with --solids, as in --solids "{likeliest_solids(inventory)}".'
    words += " A level that is one large mask cannot be judged." if has_masks else ""
    return UndecidedError(words, inventory, player)


def likeliest_solids(inventory: Inventory) -> str:
    grids = [each for each in inventory.grids.values() if each]
    named = [each for each in inventory.groups.items() if _LIKE_SOLIDS.search(each[0])]
    guesses = [*(named or inventory.groups.items()), *grids]
    return max(guesses, key=lambda each: len(each[1]), default=("[(0, 400, 640, 32)]", []))[0]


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
    keys = (key.removeprefix("k_") for key in re.split(r"[,\s]+", given.get("keys", "").lower()))
    named = tuple(_OTHER_NAMES.get(key, key) for key in keys if key)
    player, solids = (given.get(name, "").strip() for name in ("player", "solids"))
    choices = GameChoices(player, solids, named, given.get("frames", 0))
    return Game(script, folder, python, given.get("seed", 0)), choices


def _saved(script: Path) -> dict[str, Any]:
    if (path := choices_file(script)) is None:
        return {}
    with blame(path):
        table = choices_table(path)
        texts = ("player", "solids", "cwd", "python")
        saved: dict[str, Any] = {name: table.text(name, "") for name in texts if name in table}
        for name in saved.keys() & {"player", "solids"}:
            with blame(name):
                check_harmless(saved[name], f"--{name}")
        if not _INTERPRETER.fullmatch(PureWindowsPath(saved.get("python", "python")).name):
            raise InputError(
                "python must name an interpreter; give any other program with --python"
            )
        for name in saved.keys() & {"cwd", "python"}:
            is_a_command = name == "python" and _INTERPRETER.fullmatch(saved[name])
            saved[name] = saved[name] if is_a_command else find_file(path.parent, saved[name])
        frames = table.whole("frames", 0, limits.GAME_HUNT)
        return saved | {"keys": ",".join(table.texts("keys")), "frames": frames}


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
    if any(map(_could_run_code, ast.walk(_parsed(expression)))):
        refusal = "would run code, which a file may not ask for"
        raise InputError(f"`{expression}` {refusal}. Give it with {flag}")


def _could_run_code(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", "") not in _HARMLESS_CALLS
    if isinstance(node, ast.Attribute):
        return node.attr.startswith("__") and node.attr != "__name__"
    if isinstance(node, ast.comprehension):
        stored = list(ast.walk(node.target))
        is_a_field = any(isinstance(part, ast.Attribute | ast.Subscript) for part in stored)
        return is_a_field or any(getattr(part, "id", "") in _HARMLESS_CALLS for part in stored)
    return isinstance(node, ast.Lambda | ast.NamedExpr)


def _parsed(expression: str) -> ast.AST:
    try:
        return ast.parse(expression.strip(), mode="eval")
    except (SyntaxError, ValueError, RecursionError) as error:
        raise InputError(
            f"`{expression}` is not a Python expression: {getattr(error, 'msg', error)}"
        ) from None


def with_choices(find: GameFind, choices: GameChoices, file: PathLike) -> GameFind:
    """A find may come from anyone, so its own expressions are held to the same rule as a file's."""
    watched, roles = find.case.setup.watched, find.case.setup.roles
    watched = replace(watched, player=choices.player or watched.player)
    if choices.solids and watched.solids != (choices.solids,):
        watched, roles = replace(watched, solids=(choices.solids,)), []
    with blame(file):
        for expression in (watched.player, watched.anchor or "None", *watched.solids):
            if expression not in (choices.player, choices.solids):
                flag = "--player" if expression == watched.player else "--solids"
                check_harmless(expression, flag)
    setup = replace(find.case.setup, watched=watched, roles=roles)
    return dataclasses.replace(find, case=replace(find.case, setup=setup))
