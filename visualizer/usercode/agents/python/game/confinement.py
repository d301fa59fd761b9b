"""Keeping a game's writes within the private copy of its project.

Python tells an audit hook of each write before it happens. On Linux the kernel also refuses those
that the hook cannot see. This guards against accidents, and is no sandbox.
"""

import ast
import builtins
import ctypes
import errno
import io
import os
import struct
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from .mirror import Mirror

_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_CHANGED_PATHS = {
    **dict.fromkeys(("open", "sqlite3.connect", "shutil.rmtree", "os.truncate"), slice(1)),
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rmdir", "os.chmod", "os.utime"), slice(1)),
    **dict.fromkeys(("os.rename", "os.link"), slice(2)),
    "os.symlink": slice(1, 2),
}
"""For each audit event, which of its arguments it changes."""
_EVENTS = {*_CHANGED_PATHS, "os.chdir", "os.listdir", "os.scandir"}
_DEVICES = ("/dev/", "\\\\.\\")

# From the kernel's landlock.h and prctl.h.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF, _NO_NEW_PRIVS = 444, 445, 446, 38
_RIGHTS_TO_CHANGE, _RIGHT_TO_TRUNCATE = 0x3FF2, 0x4000


class Confinement:
    def __init__(self, mirror: Mirror, on_refusal: Callable[[str], None]) -> None:
        self._mirror, self._on_refusal = mirror, on_refusal
        self._open, self._realpath = open, os.path.realpath
        self._threads_at_work: set[int] = set()

    def take_over(self) -> None:
        home, temp = self._mirror.home, self._mirror.temp
        os.environ.setdefault("XAUTHORITY", os.path.expanduser("~/.Xauthority"))
        for name in ("DATA", "CONFIG", "CACHE", "STATE"):
            os.environ.pop(f"XDG_{name}_HOME", None)
        os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "CFFIXED_USER_HOME"), home))
        os.environ.update(dict.fromkeys(("TMPDIR", "TEMP", "TMP"), temp), PWD=os.getcwd())
        for name, folder in (("APPDATA", "Roaming"), ("LOCALAPPDATA", "Local")):
            if name in os.environ:
                os.environ[name] = os.path.join(home, "AppData", folder)
        tempfile.tempdir = None
        vars(builtins)["open"] = vars(io)["open"] = self._opened
        vars(os.path)["realpath"] = self._resolved
        sys.addaudithook(self._audit)
        if sys.platform == "linux":
            _landlock(self._mirror.scratch, "/dev", os.environ.get("XDG_RUNTIME_DIR", ""))

    def unwatched(self, work: Callable[..., Any], *given: Any) -> Any:
        """For our own work on the copy."""
        self._threads_at_work.add(thread := threading.get_ident())
        try:
            return work(*given)
        finally:
            self._threads_at_work.discard(thread)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS and threading.get_ident() not in self._threads_at_work:
            self.unwatched(self._prepare_for, event, arguments)

    def _prepare_for(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not arguments[2] & _WRITES:
            return
        for path in filter(None, map(_path_in, arguments[_CHANGED_PATHS.get(event, slice(1))])):
            if event in ("os.listdir", "os.scandir"):
                self._mirror.unfold(path)
                continue
            if event == "sqlite3.connect" and path.startswith("file:"):
                path = unquote(urlsplit(path).path)
            is_harmless = event == "os.chdir" or (event == "os.mkdir" and os.path.isdir(path))
            if not (self._mirror.make_private(path) or is_harmless):
                self._on_refusal(f"we stopped it from changing {path}, outside its project")
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)

    def _opened(self, file: Any, mode: str = "r", *more: Any, **named: Any) -> Any:
        """A game may spell out the path of its log, or rely on a file in the user's real home."""
        mirror = self._mirror
        if threading.get_ident() not in self._threads_at_work and (given := _path_in(file)):
            path, is_written = os.path.abspath(given), not set(mode).isdisjoint("wax+")
            if not mirror.holds(path):
                if is_written:
                    self.unwatched(mirror.bring_in, mirror.copy_of(path), path)
                file = copy if os.path.exists(copy := mirror.copy_of(path)) or is_written else file
            elif path.startswith(mirror.home) and not os.path.exists(path):
                self.unwatched(mirror.bring_in, path, mirror.original(path))
        return self._open(file, mode, *more, **named)

    def _resolved(self, path: Any, **named: Any) -> Any:
        """The links that we made must not lead the game out of the copy."""
        real, holds = self._realpath(path, **named), self._mirror.holds
        is_asked_by_the_game = threading.get_ident() not in self._threads_at_work
        if is_asked_by_the_game and isinstance(real, str) and not holds(real):
            return whole if holds(whole := os.path.abspath(path)) else real
        return real

    def redirect_paths(self, module: ast.AST) -> None:
        """Many a game spells out the full path of its own folder."""
        for node in ast.walk(module):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                node.value = self._mirror.within_copy(node.value)


def announced(save: Callable[..., Any]) -> Callable[..., Any]:
    """A function that writes from C, which now tells the hook first."""

    def call(*given: Any, **named: Any) -> Any:
        for path in [*filter(None, map(_path_in, (*given, *named.values())))][:1]:
            sys.audit("open", path, "w", os.O_WRONLY)
        return save(*given, **named)

    return call


def start_no_programs(on_program: Callable[[object], int]) -> None:
    """Such as a browser, or one that plays a sound. `subprocess` has too many uses to stop."""
    vars(webbrowser).update(dict.fromkeys(("open", "open_new", "open_new_tab"), _done))
    vars(os).update(system=on_program, startfile=_done)
    sys.addaudithook(lambda event, given: event == "subprocess.Popen" and on_program(given[1]))


def _done(*_: object, **__: object) -> int:
    return 0


def _path_in(argument: object) -> str:
    """Empty for what is no file: a descriptor, a stream or a device."""
    if not isinstance(argument, str | bytes | os.PathLike):
        return ""
    path = os.fsdecode(argument)
    return "" if path.startswith(_DEVICES) or path in (os.devnull, ":memory:") else path


def _landlock(*writable: str) -> None:
    """For this process and all that it starts. Before version 2 it forbade moving a file."""
    libc = ctypes.CDLL(None)
    if (version := libc.syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1)) < 2:
        return
    rights = struct.pack("=Q", _RIGHTS_TO_CHANGE | (_RIGHT_TO_TRUNCATE if version > 2 else 0))
    rules = libc.syscall(_CREATE_RULESET, rights, ctypes.c_size_t(len(rights)), 0)
    for path in writable:
        with suppress(OSError):
            folder = os.open(path, os.O_RDONLY)
            libc.syscall(_ADD_RULE, rules, 1, rights + struct.pack("=i", folder), 0)
            os.close(folder)
    libc.prctl(_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    libc.syscall(_RESTRICT_SELF, rules, 0)
    os.close(rules)
