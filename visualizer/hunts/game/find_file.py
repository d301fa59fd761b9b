"""A find in a game, as one JSON file. Reading it runs nothing."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike, read_text
from visualizer.core.saving import LAST_JSON_KEY, save_output
from visualizer.core.tables import check_version
from visualizer.hunts.game.finds import VERSION
from visualizer.hunts.game.recording import Recording
from visualizer.hunts.game.run import GameRun
from visualizer.platformer.scenes.level import LevelOptions
from visualizer.platformer.scenes.scene import Scene
from visualizer.referee.faults import FAULT_KINDS


def save_find(recording: Recording, path: Path) -> Path | None:
    """One field to a line. Returns the copy of a file that had to be kept."""
    fields = msgspec.structs.asdict(recording).items()
    lines = (
        b"%b: %b" % (msgspec.json.encode(name), msgspec.json.encode(to)) for name, to in fields
    )
    return save_output(path, b"{" + b",\n".join(lines), LAST_JSON_KEY)


def read_recording(path: PathLike) -> Recording:
    with blame(path):
        text = read_text(path)
        try:
            check_version(msgspec.json.decode(text, type=dict), VERSION)
            recording = msgspec.json.decode(text, type=Recording)
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"this is not a find, or it is damaged: {error}") from None
        fault, lengths = recording.fault, [hold[0] for hold in recording.keys]
        limits.GAME_FRAMES.check("the number of frames in its keys", sum(map(abs, lengths)))
        if (
            fault.kind not in FAULT_KINDS
            or not 0 <= recording.first_tick <= fault.tick <= fault.last_tick <= sum(lengths)
        ):
            raise InputError("it is damaged: its fault is not within its frames")
        if not all(
            abs(part) <= limits.COORDINATE.high for box in _boxes_in(recording) for part in box
        ):
            raise InputError("it is damaged: one of its boxes is at no place that a game can have")
        return recording


def _boxes_in(recording: Recording) -> Iterator[Sequence[float]]:
    for shot in recording.frames:
        yield from filter(None, (shot.player, shot.mask, *(box for _, _, box in shot.solids or ())))
    yield from (line.player for line in recording.detail.lines)
    if solid := recording.fault.solid:
        yield (*solid.box, *solid.movement)
    if picture := recording.detail.picture:
        yield picture.left, picture.top
    yield (*recording.cast.inset, recording.fault.size)


def read_find(path: PathLike) -> GameRun:
    recording = read_recording(path)
    with blame(path):
        return GameRun.of(recording, Path(path).absolute())


def read(path: Path, _: LevelOptions) -> Scene:
    """Its first frame, where a scene is wanted."""
    run = read_find(path)
    return run.scene_at(run.ticks[0])
