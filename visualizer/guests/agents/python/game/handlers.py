"""Telling a crash that a game catches, only to end, from an exception that it handles."""

import ast
import builtins
import dis
import sys
import traceback
from typing import NamedTuple

from ..project import Project
from .hangs import whiles_round

_NAME = "__caught__"


class _Crash(NamedTuple):
    error: BaseException
    frame: int


class Handlers:
    def __init__(self, project: Project) -> None:
        self._project, self._frame = project, 0
        self._crash: _Crash | None = None
        self._handled: BaseException | None = None
        vars(builtins)[_NAME] = self._note

    def begin_frame(self) -> None:
        self._frame += 1

    @property
    def crash(self) -> BaseException | None:
        """It counts if the game ends now. A loop that is told to stop first finishes its frame."""
        return self._crash.error if self._crash and self._frame <= self._crash.frame + 1 else None

    def is_meant(self, error: BaseException) -> bool:
        """The game has a handler for just that, or raises it with no words to leave its loop."""
        if error is self._handled or not isinstance(error, Exception):
            return True
        last = error.__traceback__
        while last and last.tb_next:
            last = last.tb_next
        by_raise = (
            last and dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
        )
        module = getattr(sys.modules.get(type(error).__module__), "__file__", None)
        is_a_signal = isinstance(error, StopIteration) or (module and self._project.owns(module))
        return bool(by_raise and is_a_signal and not error.args)

    def _note(self, first_line: int, takes_all: bool, stops_a_loop: bool) -> None:
        if (error := sys.exc_info()[1]) is None:
            return
        if not takes_all:
            self._handled = error
            self._crash = None if self.crash is error else self._crash
        elif not (self.crash or self.is_meant(error)) and (
            stops_a_loop or self._has_left_a_loop(error, first_line)
        ):
            self._crash = _Crash(error, self._frame)

    def _has_left_a_loop(self, error: BaseException, first_line: int) -> bool:
        return any(
            self._project.owns(frame.f_code.co_filename)
            and whiles_round(frame, frame.f_code.co_firstlineno if depth else first_line, line)
            for depth, (frame, line) in enumerate(traceback.walk_tb(error.__traceback__))
        )


def note_handlers(module: ast.AST) -> None:
    """Make each `except` and `finally` tell us what it has caught."""
    nodes = list(ast.walk(module))
    flags = set[str]().union(*(_names_in(n.test) for n in nodes if isinstance(n, ast.While)))
    for node in (each for each in nodes if isinstance(each, ast.Try)):
        blocks = [(handler.body, _takes_all(handler)) for handler in node.handlers]
        for body, takes_all in [*blocks, *[(node.finalbody, True)] * bool(node.finalbody)]:
            facts = node.lineno, takes_all, _stops_a_loop(body, flags)
            call = ast.Call(ast.Name(_NAME, ast.Load()), [*map(ast.Constant, facts)], [])
            body.insert(0, ast.fix_missing_locations(ast.copy_location(ast.Expr(call), body[0])))


def _takes_all(handler: ast.ExceptHandler) -> bool:
    return handler.type is None or bool(_names_in(handler.type) & {"Exception", "BaseException"})


def _stops_a_loop(body: list[ast.stmt], flags: set[str]) -> bool:
    stores = (each.targets[0] for each in body if isinstance(each, ast.Assign))
    return isinstance(body[-1], ast.Break) or any(_name_of(each) in flags for each in stores)


def _names_in(code: ast.expr) -> set[str]:
    return set(filter(None, map(_name_of, ast.walk(code))))


def _name_of(node: ast.AST) -> str:
    return getattr(node, "id", "") or getattr(node, "attr", "")
