"""How a game ended: by choice, by a fault of its own, or for want of what we cannot give it."""

import ast
import asyncio
import atexit
import builtins
import dis
import errno
import os
import re
import sys
import threading
import traceback
from collections.abc import Callable
from os import _exit
from typing import NoReturn

import pygame

from ..project import Project
from ..values import Message
from .display import is_lacking
from .hangs import whiles_round
from .patching import replace_methods

_NAME = "__caught__"
_LAST_WORK_SECONDS = 1
_OPENGL_MODULES = ("pyglet.window", "pyglet.gl", "panda3d.core")


class Handlers:
    """Telling a crash that a game catches, only to end, from an exception that it handles."""

    def __init__(self, project: Project) -> None:
        self._project, self._frame, self._crashed_in = project, 0, 0
        self._crash: BaseException | None = None
        self._handled: BaseException | None = None
        vars(builtins)[_NAME] = self._note

    def begin_frame(self) -> None:
        self._frame += 1

    @property
    def crash(self) -> BaseException | None:
        """It counts if the game ends now. A loop that is told to stop first finishes its frame."""
        return self._crash if self._frame <= self._crashed_in + 1 else None

    def is_meant(self, error: BaseException) -> bool:
        """The game has a handler for just that, or raises it with no words to leave its loop."""
        if error is self._handled or not isinstance(error, Exception):
            return True
        last = error.__traceback__
        while last and last.tb_next:
            last = last.tb_next
        operation = dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] if last else ""
        by_raise = operation == "RAISE_VARARGS"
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
            self._crashed_in, self._crash = self._frame, error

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


class Endings:
    def __init__(self, project: Project, finish: Callable[[Message | None], NoReturn]) -> None:
        self._project, self._finish, self.process = project, finish, os.getpid()
        self._handlers, self._has_quit, self._excuse = Handlers(project), False, ""
        self._elsewhere: list[Message | None] = []
        """How another thread or task has ended the game."""

    def begin_frame(self) -> None:
        self._excuse = ""
        self._handlers.begin_frame()

    def end_frame(self) -> None:
        is_a_crash_screen = (crash := self._handlers.crash) and crash is sys.exc_info()[1]
        if self._elsewhere or (is_a_crash_screen and self._failure_in(None)):
            self._finish(self._failure_in(None))

    def excuse(self, reason: str) -> None:
        """A failure in this frame is our doing."""
        self._excuse = self._excuse or reason

    def refuse(self, reason: str) -> NoReturn:
        """At once, so that the game cannot catch it and go on as another game."""
        at = self._project.line_at(sys._getframe())
        self._end({"kind": "unsupported", "message": reason, "at": at})

    def after_script(self, error: BaseException | None) -> Message | None:
        """None if the game meant to end. `error` is what left its script, if anything did."""
        if failure := self._failure_in(error):
            return failure
        # A game may save as it ends, which Python would now let it do.
        for thread in threading.enumerate():
            if not (thread.daemon or thread is threading.main_thread()):
                thread.join(_LAST_WORK_SECONDS)
        sys.unraisablehook = lambda about: self._note_elsewhere(about.exc_value)
        atexit._run_exitfuncs()
        return next(iter(self._elsewhere), None)

    def _failure_in(self, error: BaseException | None) -> Message | None:
        if self._elsewhere:
            return self._elsewhere[0]
        # `finally: sys.exit()` hides the exception that led to it.
        while error and self._is_meant(error) and not isinstance(error.__context__, SystemExit):
            hidden = error.__context__
            error = None if hidden is None or self._handlers.is_meant(hidden) else hidden
        errors = self._handlers.crash, error
        error = next((each for each in errors if each and not self._is_meant(each)), None)
        if error is None:
            return None
        failure = self._project.failure(error)
        if is_lacking(error) or getattr(error, "errno", 0) == errno.EACCES:
            self.excuse(f"it needs what a hunt does not allow: {failure['message']}")
        if self._excuse:
            return failure | {"kind": "unsupported", "message": self._excuse}
        return failure

    def _is_meant(self, error: BaseException | None) -> bool:
        """Many games run on for a few lines after `pygame.quit`, until pygame objects."""
        if isinstance(error, SystemExit):
            return not error.code
        return self._has_quit and isinstance(error, pygame.error) and not pygame.display.get_init()

    def _end(self, failure: Message | None) -> NoReturn:
        if threading.current_thread() is threading.main_thread():
            self._finish(failure)
        self._elsewhere.append(failure)
        raise SystemExit

    def _exit_at_once(self, status: int) -> NoReturn:
        if os.getpid() != self.process:
            _exit(status)
        at = self._project.line_at(sys._getframe())
        failure = {"kind": "exited", "error": "os._exit", "at": at}
        # pygame-menu makes sure of a plain `sys.exit()` in this way.
        is_leaving = isinstance(error := sys.exc_info()[1], SystemExit) and not error.code
        is_orderly = is_leaving or (self._has_quit and not status)
        self._end(self._failure_in(sys.exc_info()[1]) or (None if is_orderly else failure))

    def _note_elsewhere(self, error: BaseException | None) -> None:
        if isinstance(error, Exception) and (own := self._failure_in(error)):
            self._elsewhere.append(own)

    def on_program(self, command: object) -> int:
        if re.search(r"\.pyw?\b", str(command)):
            self.refuse("it starts another Python script. If that is the game, hunt it instead")
        return 0

    def _on_import(self, name: str) -> None:
        if name in _OPENGL_MODULES:
            self.refuse(f"it draws with {name.partition('.')[0]}, and not with pygame")

    def take_over(self) -> None:
        leave = pygame.quit

        def quit_pygame() -> None:
            self._has_quit = True
            leave()

        def ask(*_: object) -> NoReturn:
            self.excuse("it waits for a line to be typed at the terminal")
            raise EOFError

        vars(pygame)["quit"], vars(os)["_exit"] = quit_pygame, self._exit_at_once
        vars(builtins)["input"], self._project.on_import = ask, self._on_import
        # A game starts itself afresh with these, and so this run is over.
        vars(os).update(dict.fromkeys(("execv", "execve"), lambda *_: self._end(None)))
        threading.excepthook = lambda about: self._note_elsewhere(about.exc_value)
        replace_methods(
            asyncio.BaseEventLoop,
            default_exception_handler=lambda _, about: self._note_elsewhere(about.get("exception")),
        )
