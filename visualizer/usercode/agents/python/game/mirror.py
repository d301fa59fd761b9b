"""A private copy of the user's project, which can be put back as it was at any earlier time.

Small files are copied. The rest are links, which become copies just before they are written to.
"""

import os
import shutil
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

SCRATCH_PREFIX = "collision-game-"
_MOST_ENTRIES, _MOST_COPIED_BYTES = 3000, 32 << 20
# A game may read `../art`. A crowded folder, or a huge file beside the project, is no part of it.
_LEVELS_ABOVE, _MOST_NEIGHBOURS, _LARGEST_NEIGHBOUR = 3, 300, 64 << 20
_HOME_FOLDERS = [".cache", ".config", ".local/share", "AppData/Local", "AppData/Roaming", "Desktop"]
_HOME_FOLDERS += ["Documents", "Library/Application Support", "Saved Games"]
_LONG_AGO = 10**9

EntryStamp = tuple[int, int] | str | None
"""A file's size and time, a link's target, or None for a folder."""


class FileState(NamedTuple):
    stamp: EntryStamp = None
    source: str = ""
    """What to make a file or a link from."""


Tree = dict[str, FileState]
"""By path, with each folder before what it holds."""


class Mirror:
    def __init__(self, scratch: str, folders: Sequence[Path]) -> None:
        self.scratch, self._folders, self._real_home = scratch, folders, Path.home()
        self._root, self._anchor = os.path.join(scratch, "live"), folders[0].anchor
        self._files = os.path.join(self._root, "files")
        self.home, self.temp = os.path.join(self._root, "home"), os.path.join(self._root, "temp")
        self._tree: Tree = {}
        self._kept_at = _LONG_AGO

    def copy_of(self, path: str | Path) -> str:
        anchor, *parts = Path(path).parts
        drive = [] if anchor == self._anchor else ["".join(filter(str.isalnum, anchor))]
        return os.path.join(self._files, *drive, *parts)

    def within_copy(self, text: str) -> str:
        """If it is a full path into the project."""
        for folder in map(str, self._folders):
            if os.path.normcase(text + os.sep).startswith(os.path.normcase(folder + os.sep)):
                return self.copy_of(folder) + text[len(folder) :]
        return text

    def original(self, text: str) -> str:
        """With the user's own paths in the place of ours."""
        text = text.replace(self._files + os.sep, self._anchor)
        return text.replace(self.home, str(self._real_home))

    def holds(self, path: str) -> bool:
        return os.path.normcase(path + os.sep).startswith(os.path.normcase(self.scratch + os.sep))

    # Making it, and putting it back

    def begin(self) -> None:
        """What an earlier run left is used again, as far as it is still right."""
        tree: Tree = {self.temp: FileState()}
        homes = [Path(self.home, name) for name in _HOME_FOLDERS]
        for folder in (*homes, *(Path(self.copy_of(each)) for each in self._folders)):
            for each in (*reversed(folder.parents), folder):
                if str(each).startswith(self._root + os.sep):
                    tree[str(each)] = FileState()
        for path, entry in self._project_entries():
            tree.setdefault(self.copy_of(path), entry)
        for path in self._neighbours():
            tree.setdefault(self.copy_of(path), FileState(path, path))
        if self._real_home in self._folders[0].parents:  # The game may name itself by `~`.
            name = self._folders[0].relative_to(self._real_home).parts[0]
            top, link = self.copy_of(self._real_home / name), os.path.join(self.home, name)
            tree = {p: e for p, e in tree.items() if not p.startswith(link + os.sep)}
            tree |= {link: FileState(top, top)}
        os.makedirs(self._root, exist_ok=True)
        self.restore(dict(sorted(tree.items(), key=lambda each: each[0].count(os.sep))))

    def _project_entries(self) -> Iterator[tuple[str, FileState]]:
        """The nearest folders and the smallest files are copied, until there are too many."""
        queue, found = deque(map(str, self._folders)), dict[str, FileState]()
        sizes = list[tuple[int, int, str]]()
        while queue:
            entries = _entries_in(folder := queue.popleft())
            if len(found) + len(entries) > _MOST_ENTRIES and folder in found:
                continue
            found[folder] = FileState()
            for each in entries:
                if each.path in found or each.name == "__pycache__":
                    continue
                found[each.path] = FileState(each.path, each.path)
                if each.is_file():
                    sizes.append((*_stamp(each.stat()), each.path))
                elif self._is_the_games(each):
                    queue.append(each.path)
        room = _MOST_COPIED_BYTES
        for size, time, path in sorted(sizes)[:_MOST_ENTRIES]:
            if (room := room - size) >= 0:
                found[path] = FileState((size, time), path)
        yield from found.items()

    def _is_the_games(self, folder: os.DirEntry[str]) -> bool:
        is_a_tool = folder.name[0] == "." or os.path.exists(os.path.join(folder, "pyvenv.cfg"))
        is_ours = folder.name.startswith(SCRATCH_PREFIX)
        return folder.is_dir() and not (is_a_tool or is_ours or _target_of(folder.path))

    def _neighbours(self) -> Iterator[str]:
        for folder in self._folders:
            for above in folder.parents[:-1][:_LEVELS_ABOVE]:
                if len(entries := _entries_in(str(above))) > _MOST_NEIGHBOURS:
                    break
                for each in entries:
                    with suppress(OSError):  # It may have gone since it was listed.
                        if each.is_dir() or each.stat().st_size <= _LARGEST_NEIGHBOUR:
                            yield each.path

    def snapshot(self) -> Tree:
        """Only the files that the game has changed need be kept."""
        tree: Tree = {}
        self._kept_at += 1
        for path, stamp in self._stamps(self._root):
            if (known := self._tree.get(path)) and known.stamp == stamp:
                tree[path] = known
            elif isinstance(stamp, tuple):
                # A time of its own, so that even the very next write will show.
                os.utime(path, (self._kept_at, self._kept_at))
                kept = os.path.join(self.scratch, f"kept-{os.getpid()}-{len(tree)}")
                tree[path] = FileState(_stamp(os.stat(path)), _copy(path, kept))
            else:
                tree[path] = FileState(stamp, stamp or "")
        self._tree = tree
        return tree

    def discard_snapshot(self) -> None:
        for kept in Path(self.scratch).glob(f"kept-{os.getpid()}-*"):
            kept.unlink()

    def restore(self, tree: Tree) -> None:
        """A file is rewritten in place, as the game may have it open."""
        self._tree, now = tree, dict(self._stamps(self._root))
        for path, stamp in reversed(list(now.items())):
            wanted = tree.get(path, FileState(""))
            is_shared = wanted.stamp != stamp and _is_shared(path)
            is_a_copy = type(stamp) is type(wanted.stamp) is tuple and not is_shared
            if is_shared and wanted.stamp == wanted.source != "":
                now[path] = wanted.stamp
            elif wanted.stamp != stamp and not is_a_copy:
                (os.rmdir if stamp is None else os.unlink)(path)
                del now[path]
        for path, (stamp, source) in tree.items():
            if now.get(path, "") != stamp:
                with suppress(FileNotFoundError, PermissionError):  # The game could not read it.
                    _make(path, stamp, source)

    def _stamps(self, folder: str) -> Iterator[tuple[str, EntryStamp]]:
        for each in _entries_in(folder):
            if each.is_file(follow_symlinks=False):
                yield each.path, _stamp(each.stat())
            elif target := _target_of(each.path):
                yield each.path, target
            elif each.is_dir():
                yield each.path, None
                yield from self._stamps(each.path)

    # While the game runs

    def make_private(self, path: str) -> bool:
        """Replace each link on the way to it. False if it lies outside the copy."""
        if self.holds(real := os.path.realpath(path)) and not _is_shared(real):
            return True
        at = ""
        for part in Path(os.getcwd(), path).parts:
            if self.holds(at := os.path.join(at, part)):
                self._detach(at)
            at = os.path.realpath(at)
        return self.holds(at)

    def unfold(self, folder: str) -> None:
        """Before it is listed, since a walk through folders does not follow links."""
        if self.holds(os.path.realpath(folder)):
            for each in _entries_in(folder):
                if each.is_dir():
                    self._detach(each.path)

    def _detach(self, path: str) -> None:
        """A linked folder becomes a folder of links."""
        if _is_shared(path):
            os.replace(_copy(path, path + ".private"), path)
        elif _target_of(path) and not self.holds(source := os.path.realpath(path)):
            os.unlink(path)
            if os.path.isfile(source):
                _make(path, (0, 0), source)
            elif os.path.isdir(source):
                os.mkdir(path)
                for each in _entries_in(source):
                    _link(each.path, os.path.join(path, each.name))

    def bring_in(self, path: str, original: str) -> None:
        """One file from outside the project, or only its folder if there is no such file yet."""
        if os.path.isdir(os.path.dirname(original)) and self.make_private(path):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            if os.path.isfile(original) and not os.path.lexists(path):
                _make(path, (0, 0), original)


def _entries_in(folder: str) -> list[os.DirEntry[str]]:
    with suppress(OSError):
        return list(os.scandir(folder))
    return []


def _stamp(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns // 10**6


def _target_of(path: str) -> str:
    """Of a symbolic link, or of a junction on Windows. Empty for anything else."""
    with suppress(OSError, ValueError):
        return os.readlink(path).removeprefix("\\\\?\\")
    return ""


def _is_shared(path: str) -> bool:
    """Whether it is a hard link, as Windows has in the place of a symbolic one."""
    return os.path.isfile(path) and os.lstat(path).st_nlink > 1


def _make(path: str, stamp: EntryStamp, source: str) -> None:
    if stamp is None:
        os.mkdir(path)
    elif isinstance(stamp, str):
        _link(source, path)
    else:
        _copy(source, path)


def _copy(source: str, path: str) -> str:
    """With its time, and with leave for us to rewrite it."""
    status = os.stat(source)
    os.chmod(shutil.copyfile(source, path), status.st_mode | 0o600)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    return path


def _link(source: str, path: str) -> None:
    if sys.platform != "win32":
        os.symlink(source, path)
    elif os.path.isdir(source):  # A symbolic link needs a privilege there.
        with suppress(OSError):
            __import__("_winapi").CreateJunction(source, path)
    elif os.access(source, os.W_OK):
        try:
            os.link(source, path)
        except OSError:  # It is on another drive.
            _copy(source, path)
    else:  # A hard link to a read-only file could not be removed.
        _copy(source, path)
