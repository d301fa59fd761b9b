"""What the user says of a game, in flags or its collision.toml, and how we ask when in doubt."""

import ast
import math
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike, find_file, normalised, open_for_reading
from visualizer.core.geometry import Box, Vec
from visualizer.core.text import first_few, parse_pair
from visualizer.platformer.levels.choices import (
    FILE_NAME,
    choices_file,
    choices_table,
    write_fields,
)
from visualizer.usercode.game.protocol import IDLE, GameState, Route, click, tap
from visualizer.usercode.game.script import Game, usual_python

USUAL_SECONDS = 90
_SETTLE_FRAMES = 30
_EXPRESSIONS = ("player", "solids", "bodies")
_CLICK = re.compile(r"click\s*:\s*(\d{1,5})\s*,\s*(\d{1,5})|([^,\s]+)")
_HARMLESS_CALLS = ("next", "type", "list", "enumerate", "range", "len", "zip", "int")
_OTHER_NAMES = {"enter": "return", "esc": "escape", "shift": "lshift", "ctrl": "lctrl"}
_INTERPRETER = re.compile(r"(python|pypy)[\d.]*w?(\.exe)?", re.IGNORECASE)


class Focus(NamedTuple):
    """A place to give most of a search to."""

    path: Sequence[Box]
    """Where the player has been, which ends there."""
    route: Route = ()
    """That leads there, if any is known."""


@dataclass(frozen=True)
class GameChoices:
    """What the user has said, in place of what we would work out."""

    player: str = ""
    solids: str = ""
    keys: tuple[str, ...] = ()
    frames: int = 0
    seconds: float = USUAL_SECONDS
    opening: Route = ()
    starts: tuple[Vec, ...] = ()
    bodies: str = ""
    is_thorough: bool = False
    """Whether to examine each example of a symptom, as a known cause may hide a new one."""
    focus: Focus | None = None


class UndecidedError(InputError):
    """The player or the solids could not be told, and the user must say."""

    def __init__(self, message: str, state: GameState, player: str) -> None:
        super().__init__(message)
        self.state, self.player = state, player


def no_player(state: GameState, choices: GameChoices) -> UndecidedError:
    if choices.player:
        words = f"no key that we tried moves {choices.player} sideways. Name its keys with --keys"
    else:
        words = "we could not tell which is the player, as no key that we tried moves anything "
        words += "sideways. Name it with --player, and its keys with --keys"
    return UndecidedError(f"{words}. If a menu is in the way, give --opening.", state, "")


def no_solids(state: GameState, player: str, choices: GameChoices) -> UndecidedError:
    """It suggests no expression, as any that we could think of has been tried."""
    if choices.solids:
        words = f"{choices.solids} has no box at the game's start, so nothing could be judged."
        return UndecidedError(words, state, player)
    words = f"the player is {player}, but we could not tell what is solid, as nothing held it back"
    words += f". We tried {first_few(list(state.tables), 6)}" if state.tables else ""
    words += ". If something should have, name it with --solids."
    return UndecidedError(words, state, player)


def is_game_file(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (".py", ".pyw")


def game_of(file: PathLike, flags: Mapping[str, Any]) -> tuple[Game, GameChoices]:
    """Each flag that is given takes the place of the file's choice."""
    script = normalised(Path(file))
    with blame(file):
        open_for_reading(script).close()
    said = {name: value for name, value in flags.items() if value not in (None, ())}
    given = _saved(script) | said
    folder = normalised(Path(given.get("cwd", script.parent)))
    if not folder.is_dir():
        raise InputError(f"--cwd: {given['cwd']} is not a folder")
    python = str(given.get("python") or usual_python(script, folder))
    python = str(Path(shutil.which(python) or python).absolute())
    for name in _EXPRESSIONS:
        with blame(f"--{name}"):
            _parsed(given.get(name, "None"))
    keys = tuple(map(_key_named, re.findall(r"[^,\s]+", given.get("keys", ""))))
    player, solids, bodies = (_operand(given.get(name, "").strip()) for name in _EXPRESSIONS)
    frames, opening = given.get("frames", 0), _opening_of(given.get("opening", ""))
    seconds = given.get("seconds") or (math.inf if frames else USUAL_SECONDS)
    starts = tuple(Vec(*each) for each in given.get("start", ()))
    choices = GameChoices(player, solids, keys, frames, seconds, opening, starts, bodies)
    return Game(script, folder, python, given.get("seed", 0)), choices


def _key_named(word: str) -> str:
    name = word.lower().removeprefix("k_")
    return _OTHER_NAMES.get(name, name)


def _operand(expression: str) -> str:
    """So that an index or a field may follow it."""
    is_whole = ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.List | ast.ListComp
    node = _parsed(expression or "_").body
    if isinstance(node, is_whole):
        return expression
    return ast.unparse(ast.Attribute(node, "_")).removesuffix("._")


def _opening_of(text: str) -> Route:
    """Such as "down,return,click:320,200". The game is given time before and after each."""
    steps = (
        tap(_key_named(key)) if key else click(int(x), int(y))
        for x, y, key in _CLICK.findall(text.lower())
    )
    route = tuple(held for step in steps for held in (*(IDLE,) * _SETTLE_FRAMES, *step))
    return route and route + (IDLE,) * _SETTLE_FRAMES


def _saved(script: Path) -> dict[str, Any]:
    if (path := choices_file(script)) is None:
        return {}
    with blame(path):
        table = choices_table(path)
        texts = (*_EXPRESSIONS, "cwd", "python", "opening")
        saved: dict[str, Any] = {name: table.text(name, "") for name in texts if name in table}
        for name in saved.keys() & _EXPRESSIONS:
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
        if "seconds" in table:
            saved["seconds"] = table.number("seconds", 0, limits.GAME_SECONDS)
        places = (parse_pair("start", text) for text in table.texts("start"))
        saved["start"] = [limits.vector("start", place, limits.COORDINATE) for place in places]
        return saved | {"keys": ",".join(table.texts("keys")), "frames": frames}


def write_game_choices(script: Path, choices: GameChoices) -> Path:
    """In the game's collision.toml, or else in a new one beside it."""
    fields = {name: getattr(choices, name) for name in _EXPRESSIONS}
    for name, expression in fields.items():
        check_harmless(expression or "None", f"--{name}")
    file = choices_file(script) or script.parent / FILE_NAME
    fields["keys"] = list(choices.keys)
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


def _parsed(expression: str) -> ast.Expression:
    try:
        return ast.parse(expression.strip(), mode="eval")
    except (SyntaxError, ValueError, RecursionError) as error:
        why = getattr(error, "msg", error)
        raise InputError(f"`{expression}` is not a Python expression: {why}") from None
