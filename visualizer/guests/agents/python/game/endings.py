"""How a game ended: by choice, by a fault of its own, or for want of what we cannot give it."""

import ast
import builtins
import errno
import os
import sys
import threading
import traceback
from collections.abc import Callable
from os import _exit
from typing import Any, NoReturn

import pygame

from ..project import Project
from ..values import Message
from .display import is_lacking
from .hangs import whiles_round

_NAME = "__caught__"
_OPENGL_MODULES = ("pyglet.window", "pyglet.gl", "panda3d.core")


class Endings:
    def __init__(self, project: Project, finish: Callable[[Message | None], NoReturn]) -> None:
        self._project, self._finish, self.process = project, finish, os.getpid()
        self._has_quit = False
        self._elsewhere: list[Message | None] = []
        """How another thread has ended the game."""
        self.begin_frame()

    def begin_frame(self) -> None:
        self._excuse = ""
        self._caught: tuple[BaseException, int] | None = None

    def end_frame(self) -> None:
        if self._elsewhere:
            self._finish(self._elsewhere[0])

    def excuse(self, reason: str) -> None:
        """A failure in this frame is our doing."""
        self._excuse = self._excuse or reason

    def refuse(self, reason: str) -> NoReturn:
        """At once, so that the game cannot catch it and go on as another game."""
        at = self._project.line_at(sys._getframe())
        self._end({"kind": "unsupported", "message": reason, "at": at})

    def failure_in(self, error: BaseException | None) -> Message | None:
        """None if the game meant to end. `error` is what left its script, if anything did."""
        if self._elsewhere:
            return self._elsewhere[0]
        # `finally: sys.exit()` hides the exception that led to it.
        while error and self._is_meant(error) and not isinstance(error.__context__, SystemExit):
            error = None if self._is_a_signal(error.__context__) else error.__context__
        error = self._crash_that_was_caught() or (None if self._is_meant(error) else error)
        if error is None:
            return None
        failure = self._project.failure(error)
        if is_lacking(error) or getattr(error, "errno", 0) == errno.EACCES:
            self.excuse(f"it needs what a hunt does not allow: {failure['message']}")
        return (
            failure | {"kind": "unsupported", "message": self._excuse} if self._excuse else failure
        )

    def _is_meant(self, error: BaseException | None) -> bool:
        """Many games run on for a few lines after `pygame.quit`, until pygame objects."""
        if isinstance(error, SystemExit):
            return not error.code
        return self._has_quit and isinstance(error, pygame.error) and not pygame.display.get_init()

    def _is_a_signal(self, error: BaseException | None) -> bool:
        """A game may leave its loop with an exception of its own class."""
        module = getattr(sys.modules.get(type(error).__module__), "__file__", None)
        is_its_own = module is not None and self._project.owns(module)
        return is_its_own or isinstance(error, StopIteration) or not isinstance(error, Exception)

    def _crash_that_was_caught(self) -> BaseException | None:
        """One that broke out of a loop to a handler of all exceptions, in the game's last frame."""
        if self._caught is None:
            return None
        error, first = self._caught
        if self._is_a_signal(error) or self._is_meant(error):
            return None
        for depth, (frame, line) in enumerate(traceback.walk_tb(error.__traceback__)):
            top = frame.f_code.co_firstlineno if depth else first
            if self._project.owns(frame.f_code.co_filename) and whiles_round(frame, top, line):
                return error
        return None

    def _note_caught(self, first_line: int) -> None:
        if (error := sys.exc_info()[1]) and not self._crash_that_was_caught():
            self._caught = error, first_line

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
        self._end(
            self.failure_in(sys.exc_info()[1])
            or (failure if status or not self._has_quit else None)
        )

    def _on_thread_error(self, about: Any) -> None:
        if not isinstance(about.exc_value, SystemExit) and (
            own := self.failure_in(about.exc_value)
        ):
            self._elsewhere.append(own)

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
        vars(builtins).update({_NAME: self._note_caught, "input": ask})
        threading.excepthook, self._project.on_import = self._on_thread_error, self._on_import


def note_handlers(module: ast.AST) -> None:
    """Make each handler of all exceptions tell us what it has caught."""
    for node in [each for each in ast.walk(module) if isinstance(each, ast.Try)]:
        for handler in node.handlers:
            if handler.type is None or getattr(handler.type, "id", "").endswith("Exception"):
                call = ast.Call(ast.Name(_NAME, ast.Load()), [ast.Constant(node.lineno)], [])
                note = ast.copy_location(ast.Expr(call), handler.body[0])
                handler.body.insert(0, ast.fix_missing_locations(note))
