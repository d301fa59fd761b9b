"""Copies of unsaved work, which outlive a crash and are offered at the next start."""

import json
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import msgspec

from visualizer.core.errors import InputError
from visualizer.core.files import make_folder, read_text, write_whole
from visualizer.figures.draw.encoders import png_bytes
from visualizer.platformer.files import load_scene
from visualizer.platformer.options import open_options
from visualizer.platformer.scene_writer import scene_text
from visualizer.workspace.sources import OpenImage
from visualizer.workspace.workspace import Workspace

if TYPE_CHECKING:
    from filelock import BaseFileLock

_SECONDS_BETWEEN_COPIES = 1.0
_SUFFIXES = {"scene": ".toml", "image": ".png"}


class CopyLabel(msgspec.Struct):
    """What a copy cannot say for itself."""

    version: Literal[1]
    subject: Literal["scene", "image"]
    title: str
    original: str | None
    solid: str = "auto"
    invert: bool = False
    outside: str = "air"
    crop: tuple[float, float, float, float] | None = None


class Copy:
    """A window holds the lock on each of its copies, so one with a free lock was left behind."""

    def __init__(self, path: Path) -> None:
        self.path, self.label_path = path, path.with_suffix(".json")

    @cached_property
    def lock(self) -> "BaseFileLock":
        # Imported late, as it would hold up the first frame.
        from filelock import FileLock

        return FileLock(self.path.with_suffix(".lock"), timeout=0, thread_local=False)

    def write(self, label: CopyLabel, write_work: Callable[[Path], None]) -> None:
        make_folder(self.path.parent)
        if not self.lock.is_locked:
            self.lock.acquire()
        write_work(self.path)
        write_whole(self.label_path, json.dumps(msgspec.to_builtins(label)).encode())

    def remove(self) -> None:
        if self.lock.is_locked:
            with suppress(OSError):
                self.label_path.unlink(missing_ok=True)
                self.path.unlink(missing_ok=True)
                self.lock.release()
                Path(self.lock.lock_file).unlink(missing_ok=True)


class Recovery:
    def __init__(self, workspace: Workspace, folder: Path) -> None:
        self._workspace = workspace
        self._own = {
            name: Copy(folder / (uuid.uuid4().hex + end)) for name, end in _SUFFIXES.items()
        }
        self._copied: dict[str, tuple[object, object]] = {}
        """For each subject, the edit and the amount of it that its copy holds."""
        self._writer, self._next_time = threading.Thread(), 0.0
        self.failure = ""
        self.offers = list(_left_behind(folder))

    def keep_soon(self) -> None:
        """Call a few times a second. Files are written beside the window, not in its way."""
        if self._writer.is_alive() or time.monotonic() < self._next_time:
            return
        if writes := list(self._writes_due()):
            self._writer = threading.Thread(target=self._write, args=(writes,))
            self._writer.start()

    def keep_now(self) -> list[Path]:
        """Returns the copies."""
        self._finish_writing()
        self._write(list(self._writes_due()))
        return [copy.path for copy in self._own.values() if copy.lock.is_locked]

    def forget(self) -> None:
        """The user has quit, and has saved or discarded their work. Offers wait for next time."""
        self._finish_writing()
        for copy in self._own.values():
            copy.remove()

    def restore(self, index: int) -> None:
        workspace, (copy, label) = self._workspace, self.offers[index]
        original = Path(label.original) if label.original else None
        if label.subject == "scene":
            show = partial(workspace.show_unsaved_scene, load_scene(copy.path), original)
        else:
            options = open_options(label.solid, label.invert, label.outside, label.crop)
            image = replace(OpenImage.read(copy.path, options), path=original or copy.path)
            show = partial(workspace.show_unsaved_image, image)

        def take_over() -> None:
            show()
            self._finish_writing()
            self._own[label.subject].remove()
            self._own[label.subject] = copy
            self.offers.remove((copy, label))

        workspace.with_consent(take_over, label.subject)

    def discard(self, index: int) -> None:
        self.offers.pop(index)[0].remove()

    def _finish_writing(self) -> None:
        if self._writer.is_alive():
            self._writer.join()

    def _write(self, writes: list[Callable[[], None]]) -> None:
        started = time.monotonic()
        try:
            for write in writes:
                write()
            self.failure = ""
        except (InputError, OSError) as error:
            self.failure = f"No copy of your unsaved work is being kept. {error}"
            self._copied.clear()  # So that they are tried again.
        # Work that is slow to write is written less often.
        now = time.monotonic()
        self._next_time = now + max(_SECONDS_BETWEEN_COPIES, 4 * (now - started))

    def _writes_due(self) -> Iterator[Callable[[], None]]:
        for subject, copy in self._own.items():
            editor = self._workspace.unsaved.editors[subject]
            if subject not in self._workspace.unsaved:
                self._copied.pop(subject, None)
                copy.remove()
                continue
            (edit, amount), before = editor.revision, self._copied.get(subject)
            if before is None or before[0] is not edit or before[1] != amount:
                self._copied[subject] = edit, amount
                snapshot = self._scene() if subject == "scene" else self._terrain()
                yield partial(copy.write, *snapshot)

    def _scene(self) -> tuple[CopyLabel, Callable[[Path], None]]:
        scene, path = self._workspace.scene.editor.unsaved_work
        title, original = (path.name, str(path)) if path else ("a new scene", None)
        label = CopyLabel(1, "scene", title, original)
        return label, lambda copy: write_whole(copy, scene_text(scene, None).encode())

    def _terrain(self) -> tuple[CopyLabel, Callable[[Path], None]]:
        image, pixels = self._workspace.session.image, self._workspace.terrain.as_saved()
        options = image.options
        reading = str(image.rule), options.invert, options.outside, options.crop
        label = CopyLabel(1, "image", image.path.name, str(image.path), *reading)
        return label, lambda path: write_whole(path, png_bytes(pixels))


def _left_behind(folder: Path) -> Iterator[tuple[Copy, CopyLabel]]:
    """A label that cannot be read, as one from a later version, is left alone."""
    with suppress(OSError):
        for path in sorted(folder.glob("*.json"), key=lambda path: -path.stat().st_mtime):
            with suppress(InputError, OSError, ValueError):
                label = msgspec.convert(json.loads(read_text(path)), CopyLabel)
                copy = Copy(path.with_suffix(_SUFFIXES[label.subject]))
                copy.lock.acquire()
                yield copy, label
