"""How a game ended: by choice, by a fault of its own, or for want of what we cannot give it."""

import asyncio
import atexit
import builtins
import errno
import os
import re
import sys
import threading
from collections.abc import Callable
from os import _exit
from typing import NoReturn

import pygame

from ..project import Project
from ..values import Message
from .display import is_lacking
from .handlers import Handlers
from .patching import replace_methods

_LAST_WORK_SECONDS = 1
_OPENGL_MODULES = ("pyglet.window", "pyglet.gl", "panda3d.core")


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
        return (
            failure | {"kind": "unsupported", "message": self._excuse} if self._excuse else failure
        )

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
        self._end(
            self._failure_in(sys.exc_info()[1])
            or (failure if status or not self._has_quit else None)
        )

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
