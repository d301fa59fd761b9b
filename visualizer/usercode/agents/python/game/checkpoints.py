"""A checkpoint is a process that waits, while one child of it after another goes on."""

import asyncio
import gc
import os
import random
import sys
from os import _exit
from typing import NoReturn

from ..pipe import end_everything
from .mirror import Mirror

_BACK = 64
"""A child's exit status, plus the number of further checkpoints to give up."""


def keep_checkpoint(mirror: Mirror) -> None:
    """It returns in each child, with the game's files as they are now."""
    chance, loop = random.getstate(), asyncio._get_running_loop()
    files, offsets = mirror.snapshot(), _release_open_files()
    gc.freeze()  # Or a child's first collection would copy all of its memory.
    while child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status < _BACK:
            end_everything()
        if status > _BACK:
            mirror.discard_snapshot()
            go_back(status - _BACK - 1)
        mirror.restore(files)
        for descriptor, offset in offsets.items():
            os.lseek(descriptor, offset, os.SEEK_SET)
    # Python gives a child fresh chance, and takes its event loop away.
    random.setstate(chance)
    asyncio._set_running_loop(loop)


def go_back(marks: int) -> NoReturn:
    _exit(_BACK + marks)


def holds_a_nameless_file() -> bool:
    """Such as a temporary one, which a snapshot would miss."""
    return any(not each.stat().st_nlink for each in _open_files())


def _open_files() -> list[os.DirEntry[str]]:
    listed = list(os.scandir("/proc/self/fd"))
    return [each for each in listed if each.is_file() and int(each.name) > 2]


def _release_open_files() -> dict[int, int]:
    """A child shares their offsets, which are returned, and would be kept out by our locks."""
    offsets: dict[int, int] = {}
    if sys.platform == "linux":
        import fcntl

        for descriptor in (int(each.name) for each in _open_files()):
            offsets[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
            fcntl.lockf(descriptor, fcntl.LOCK_UN)
    return offsets
