"""Runs a Python function of the user's, as `usercode/protocol.py` describes."""

import inspect
import itertools
import json
import math
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from .following import FOLLOWER
from .pipe import Pipe, hush
from .project import HUNTED, MORE_PATHS, Project
from .values import BRIEF, Message, plain

_DEEPEST = 50
_MAKERS: dict[str, Callable[[Any], Any]] = {
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "pairs": dict,
}
_MODULE = "collision_visualizer_user_code"
_MOST_READS = 20_000
_MOST_SHOWN = 5000
_MOST_FRAMES = 5
# The user's function is given floats, whole or not.
_REQUESTS = json.JSONDecoder(parse_int=float)


class NotPlainError(Exception):
    pass


def state_text(state: dict[Any, Any]) -> str:
    return json.dumps(_kept(state, 0))


def state_from(text: str) -> Any:
    return json.loads(text or "{}", object_hook=_revived)


def _kept(value: Any, depth: int) -> Any:
    kind = type(value)
    if depth > _DEEPEST:
        raise NotPlainError(f"a {kind.__name__} that holds itself")
    if value is None or kind in (bool, str):
        return value
    if isinstance(value, float) or kind.__name__ in ("int", "_Int"):
        return value
    if kind.__module__ == "numpy" and not value.shape:
        return value.item()
    if kind is dict and all(type(key) is str and key != "!" for key in value):
        return {key: _kept(part, depth + 1) for key, part in value.items()}
    name = {dict: "pairs"}.get(kind, "tuple" if kind.__name__ == "GivenSolid" else kind.__name__)
    if kind is not list and name not in _MAKERS:
        raise NotPlainError(f"a {kind.__name__}")
    members = map(list, value.items()) if kind is dict else value
    parts = [_kept(part, depth + 1) for part in members]
    return parts if kind is list else {"!": [name, parts]}


def _revived(fields: dict[str, Any]) -> Any:
    return _MAKERS[fields["!"][0]](fields["!"][1]) if "!" in fields else fields


class GivenSolid(tuple[float, float, float, float]):
    """(left, top, width, height)."""

    one_way: str | None = None
    corners: list[tuple[float, float]] | None = None

    def __repr__(self) -> str:
        extras = "".join(f" {name}={value!r}" for name, value in vars(self).items() if value)
        return super().__repr__() + extras


class TooManyReads(BaseException):
    """Not an Exception, so that the user's own `except Exception` lets it by."""


class GameLoop(BaseException):
    pass


_OUR_STOPS = {TooManyReads: "greedy", GameLoop: "loops", NotPlainError: "state"}


class Agent:
    def __init__(self) -> None:
        self._project = Project(Path())
        self._pipe = Pipe(lambda frame: self._project.line_at(frame))
        self._function: Any = None
        self._takes_state = self._is_followed = False
        self._ran: set[tuple[str, str | int]] = set()
        """The functions and the lines that the last call with plain numbers ran."""

    def serve(self) -> None:
        while True:
            for request in _REQUESTS.decode(self._pipe.receive()):
                reply: Message = {}
                self._pipe.allow_again(request["seconds"])
                try:
                    getattr(self, request["do"])(request, reply)
                except BaseException as error:
                    failure = reply["failure"] = self._project.failure(error)
                    failure["kind"] = _OUR_STOPS.get(type(error), failure["kind"])
                self._pipe.send_text(_text_of(reply))
            self._pipe.allow(math.inf)

    def load(self, request: Message, reply: Message) -> None:
        project = self._project = Project(Path(request["file"]))
        module = sys.modules[_MODULE] = ModuleType(_MODULE)
        module.__file__ = request["file"]
        module.__package__ = project.package
        self._is_followed = request["role"] == "followed"
        project.begin(self._is_followed)
        if request["role"] != "judged":
            hush()
        sys.path += filter(None, os.environ.get(MORE_PATHS, "").split(os.pathsep))
        # A script that opens its game's window as it is imported shows nothing and makes no sound.
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        code = project.compile(request["source"], request["file"])
        project.on_import = _watch_for_a_game_loop
        try:
            exec(code, vars(module))
        except SystemExit as stop:
            if stop.code != HUNTED:
                raise
        finally:
            sys.setprofile(None)
            project.on_import = None
            reply["files"] = [names["__file__"] for names in project.modules()]
        functions = {name: value for name, value in vars(module).items() if callable(value)}
        self._function = functions.get(request["name"])
        if self._function is None:
            reply["failure"] = {"kind": "missing", "names": list(functions)}
        elif inspect.iscoroutinefunction(self._function):
            reply["failure"] = {"kind": "async"}
        else:
            try:
                signature, takes = inspect.signature(self._function), request["takes"]
                self._takes_state = reply["takes_state"] = _takes_state(signature, takes)
                signature.bind(*takes, *["state"] * self._takes_state)
            except TypeError as error:
                reply["failure"] = {"kind": "signature", "message": str(error)}
            except ValueError:
                pass  # Compiled code may not tell what it takes.

    def move(self, request: Message, reply: Message) -> None:
        box, step, given = tuple(request["box"]), tuple(request["step"]), request["solids"]
        if is_watched := request["is_watched"]:
            reply["lines"] = FOLLOWER.begin(self._project.owns)
            box, step = FOLLOWER.ledger.given("start", box), FOLLOWER.ledger.given("wish", step)
            given = [FOLLOWER.ledger.given("solid", solid) for solid in given]
        solids = list(map(GivenSolid, given))
        for index, one_way, corners in request["shapes"]:
            solid = solids[int(index)]
            solid.one_way, solid.corners = one_way, corners and [(x, y) for x, y in corners]
        state = [state_from(request["state"])] if self._takes_state else []
        if is_watched:
            with FOLLOWER:
                value = self._function(box, step, solids, *state)
            reply["last"], reply["flow"] = FOLLOWER.last_line(), FOLLOWER.flow_to(value)
            if any(map(self._is_astray, reply["lines"])):
                del reply["lines"], reply["last"], reply["flow"]
        else:
            if self._is_followed:
                self._ran.clear()
                sys.settrace(self._note_line)
            value = self._function(box, step, solids, *state)
        _answer(value, reply)
        if state:
            reply["state"] = state_text(state[0])

    def _note_line(self, frame: FrameType, *_: object) -> Any:
        file = frame.f_code.co_filename
        self._ran |= {(file, frame.f_code.co_name), (file, frame.f_lineno)}
        return self._note_line if self._project.owns(file) else None

    def _is_astray(self, line: Message) -> bool:
        """A marked number can take another way to the same answer, as at `type(x) is float`."""
        file = line["file"]
        return (file, line["function"]) in self._ran and (file, line["number"]) not in self._ran

    def normal(self, request: Message, reply: Message) -> None:
        reads = reply["reads"] = []
        lines = reply["lines"] = []
        patches: list[Message] = []

        def is_solid(column: int, row: int) -> bool:
            if column != int(column) or row != int(row):
                raise TypeError(f"is_solid takes whole numbers, not ({column}, {row})")
            if len(reads) >= _MOST_READS:
                raise TooManyReads(f"{_MOST_READS:,}")
            column, row = int(column), int(row)
            reads.append((column, row))
            if request["is_watched"]:
                # Past these, showing each line's variables would take longer than a call may.
                is_shown = len(lines) < _MOST_SHOWN
                lines.append(self._project.line_at(sys._getframe()) if is_shown else None)
            return self._pixel(column, row, patches)

        entered: list[FrameType] = []
        sys.settrace((lambda frame, *_: entered.append(frame)) if request["is_watched"] else None)
        try:
            value = self._function(is_solid, *request["point"], request["previous"])
        finally:
            sys.settrace(None)
        reply["last"] = self._project.line_at(entered[0]) if entered else None
        _answer(value, reply)

    def _pixel(self, column: int, row: int, patches: list[Message]) -> bool:
        for patch in reversed(patches):
            x, y, side = column - patch["left"], row - patch["top"], patch["side"]
            if 0 <= x < side and 0 <= y < side:
                return bool(patch["pixels"][y * side + x] == "1")
        self._pipe.send({"wants": [column, row]})
        patches.append(json.loads(self._pipe.receive()))
        return self._pixel(column, row, patches[-1:])


def _takes_state(signature: inspect.Signature, takes: list[str]) -> bool:
    """A fourth parameter with a default is the user's own, unless it is called `state`."""
    return takes[0] == "box" and any(
        extra.kind in (extra.POSITIONAL_ONLY, extra.POSITIONAL_OR_KEYWORD)
        and (extra.default is extra.empty or extra.name == "state")
        for extra in list(signature.parameters.values())[3:4]
    )


def _watch_for_a_game_loop(module: str) -> None:
    if module == "pygame":
        sys.setprofile(partial(_stop_a_game_loop, itertools.count(1)))


def _stop_a_game_loop(frames: Iterator[int], frame: FrameType, event: str, called: Any) -> None:
    """A loading screen is shown once or twice, and a game's loop goes on."""
    is_shown = event == "c_call" and called.__name__ in ("flip", "update")
    if is_shown and called.__module__ == "pygame.display" and next(frames) > _MOST_FRAMES:
        raise GameLoop


def _text_of(reply: Message) -> str:
    """Most replies are one plain pair, for which the encoder takes longer than the move."""
    if len(reply) == 1 and "value" in reply:
        return '{{"value":[{!r},{!r}]}}'.format(*reply["value"])
    return json.dumps(reply, ensure_ascii=False)


def _answer(value: Any, reply: Message) -> None:
    is_pair = type(value) is tuple and list(map(type, value)) == [float, float]
    if is_pair and math.isfinite(value[0] + value[1]):
        reply["value"] = value
    else:
        reply["shown"], reply["value"] = BRIEF.repr(value), plain(value)


def serve() -> None:
    Agent().serve()
