"""What the game writes or deletes goes to a scratch folder, and it reads that back from there.

This is no sandbox: it covers only what goes through Python and pygame.
"""

import builtins
import dbm
import errno
import io
import itertools
import os
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import pygame

_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_CHANGES = {"os.remove", "os.rmdir", "os.rename", "os.truncate", "os.link", "os.symlink"}
_DBM_SUFFIXES = ("", ".db", ".dat", ".dir", ".bak", ".pag")
_real = SimpleNamespace(**vars(os), open_file=open, rmtree=shutil.rmtree)


class Scratch:
    def __init__(self, root: str) -> None:
        self._root = root
        self._moved: dict[str, str] = {}
        """For each path that the game has changed, its copy. That of a deleted one is not there."""
        self._serials = itertools.count()
        self.begin_afresh()

    def begin_afresh(self) -> None:
        """After a fork. The parent's copies must stay as they are for its next child."""
        self._own = os.path.join(self._root, str(os.getpid()), "")
        self._folders: dict[str, str] = {}

    def discard(self) -> None:
        _real.rmtree(self._own, ignore_errors=True)

    def _absolute(self, path: Any) -> str | None:
        """None for what is not the user's: a descriptor, a stream, a device or our own file."""
        if not isinstance(path, str | bytes | os.PathLike):
            return None
        whole = os.path.normcase(os.path.abspath(os.fsdecode(path)))
        is_free = whole.startswith((os.path.normcase(self._root), "/dev/", "\\\\.\\"))
        return None if is_free or whole.endswith(os.sep + os.devnull) else whole

    def to_read(self, path: Any) -> Any:
        return self._moved.get(self._absolute(path) or "", path) if self._moved else path

    def to_write(self, path: Any, keeps: bool = True) -> Any:
        if (whole := self._absolute(path)) is None:
            return path
        source, (parent, name) = self._moved.get(whole, whole), os.path.split(whole)
        if source.startswith(self._own):
            return source
        if not os.path.isdir(parent):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        if parent not in self._folders:
            self._folders[parent] = self._own + str(next(self._serials))
            os.makedirs(self._folders[parent], exist_ok=True)
        copy = os.path.join(self._folders[parent], name)
        if keeps and os.path.isdir(source):
            _real.mkdir(copy)
        elif keeps and os.path.isfile(source):
            with _real.open_file(source, "rb") as old, _real.open_file(copy, "wb") as new:
                shutil.copyfileobj(old, new)
        self._moved[whole] = copy
        return copy

    def _open(self, file: Any, mode: str = "r", *more: Any, **named: Any) -> Any:
        path = (
            self.to_write(file, "w" not in mode) if set(mode) & set("wax+") else self.to_read(file)
        )
        return _real.open_file(path, mode, *more, **named)

    def _os_open(self, path: Any, flags: int, *more: Any, **named: Any) -> Any:
        to = self.to_write if flags & _WRITES else self.to_read
        return _real.open(path if named.get("dir_fd") else to(path), flags, *more, **named)

    def _listdir(self, path: Any = ".") -> list[str]:
        if not self._moved or (whole := self._absolute(path)) is None:
            return list(_real.listdir(path))
        names = dict.fromkeys(_real.listdir(whole if _is_there(whole) else self.to_read(path)))
        names |= {os.path.basename(p): None for p in self._moved if os.path.dirname(p) == whole}
        return [name for name in names if _is_there(self.to_read(os.path.join(whole, name)))]

    def _rename(self, old: Any, new: Any, **_: Any) -> None:
        inside = os.listdir(old) if os.path.isdir(old) else []
        source, target = self.to_write(old), self.to_write(new, keeps=False)
        if not inside:
            _real.replace(source, target)
            return
        os.makedirs(target, exist_ok=True)
        for name in inside:
            self._rename(os.path.join(old, name), os.path.join(new, name))
        _real.rmdir(source)

    def _rmtree(self, path: Any, ignore_errors: bool = False, *more: Any, **named: Any) -> None:
        if self._absolute(path) is None or not os.path.isdir(path):
            _real.rmtree(self.to_read(path), ignore_errors, *more, **named)
            return
        for each in (os.path.join(path, name) for name in os.listdir(path)):
            (self._rmtree if os.path.isdir(each) and not os.path.islink(each) else os.remove)(each)
        os.rmdir(path)

    def _guard(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Against any way of writing that is not sent to the scratch folder here."""
        if event == "open":
            paths = arguments[:1] if arguments[2] & _WRITES else ()
        elif event in _CHANGES:
            is_by_folder = (
                len(arguments) == 2 and arguments[1] not in (None, -1) and event != "os.truncate"
            )
            paths = () if is_by_folder else arguments[:2]
        else:
            return
        if any(map(self._absolute, paths)):
            raise PermissionError(
                errno.EACCES, "a game that is being tried may not change this", paths[0]
            )

    def take_over(self) -> None:
        def through(function: Any, to: Callable[[Any], Any], at: int = 0) -> Any:
            def call(*given: Any, **named: Any) -> Any:
                is_plain = len(given) > at and named.get("dir_fd") is None
                moved = (*given[:at], to(given[at]), *given[at + 1 :]) if is_plain else given
                return function(*moved, **named)

            return call

        def database(name: Any) -> Any:
            path = str(name).removeprefix("file:").partition("?")[0]
            return name if path in ("", ":memory:") else self.to_write(path)

        def shelf(name: Any) -> Any:
            return [self.to_write(os.fsdecode(name) + suffix) for suffix in _DBM_SUFFIXES][0]  # noqa: RUF015

        vars(builtins)["open"] = vars(io)["open"] = self._open
        vars(os).update(open=self._os_open, listdir=self._listdir)
        vars(os).update(rename=self._rename, replace=self._rename)
        vars(shutil)["rmtree"] = self._rmtree
        for module, to, names in (
            (os, self.to_read, ("stat", "lstat", "access", "scandir")),
            (os.path, self.to_read, ("exists", "isfile", "isdir")),
            (pygame.image, self.to_read, ("load",)),
            (
                os,
                self.to_write,
                ("mkdir", "remove", "unlink", "rmdir", "truncate", "chmod", "utime"),
            ),
            (sqlite3, database, ("connect",)),
            (dbm, shelf, ("open",)),
        ):
            vars(module).update({name: through(getattr(module, name), to) for name in names})
        vars(pygame.image)["save"] = through(pygame.image.save, self.to_write, 1)
        tempfile.tempdir = self._root
        sys.addaudithook(self._guard)


def _is_there(path: str) -> bool:
    return bool(_real.access(path, os.F_OK))
