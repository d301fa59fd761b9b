"""A find in a game, as one JSON file. Reading it runs nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace as change

from visualizer.core import limits
from visualizer.core.errors import InputError, blame
from visualizer.core.files import PathLike, read_text
from visualizer.core.saving import LAST_JSON_KEY, save_output
from visualizer.core.tables import check_version
from visualizer.core.text import Phrase, phrase
from visualizer.hunts.game.judging import PLAYER
from visualizer.hunts.game.recording import Detail, GameFind, Recording, game_find
from visualizer.hunts.game.run import GameRun
from visualizer.platformer.scenes.level import LevelOptions
from visualizer.platformer.scenes.scene import Scene
from visualizer.referee.faults import ERROR, FAULT_KINDS, Cause, Fault
from visualizer.referee.solids import Side, Solid
from visualizer.referee.twins import Twins

VERSION = 2
"""Version 1 had no places and no footage, and said more in `cast`, which is not needed."""
_PLACE = ("step", "file", "line", "code", "deed", "twins", "mistake", "mirror")


class _StoredRoot(Struct):
    file: str
    line: int
    code: str
    tick: int
    twins: Twins = Twins()
    mistake: str = ""
    deed: str = "begins"


class _StoredFault(Struct):
    """With its words as they were shown. The names of the fields are the file's keys."""

    tick: int
    last_tick: int
    kind: str
    is_serious: bool
    what: str
    size: float = 0
    solid: Solid | None = None
    side: Side | None = None
    why: str = ""
    condition: str = ""
    step: int | None = None
    file: str | None = None
    line: int | None = None
    code: str = ""
    deed: str = ""
    twins: Twins | int = 0
    """Version 0.2 stored only the first of its parts."""
    root: _StoredRoot | None = None
    gist: str = ""
    """Of an error: its kind and its words."""
    body: str = PLAYER
    mistake: str = ""
    mirror: int | None = None

    def as_fault(self) -> Fault:
        why, condition = (_words(each) if each else None for each in (self.why, self.condition))
        twins = Twins(self.twins) if isinstance(self.twins, int) else self.twins
        root = Cause(**msgspec.structs.asdict(self.root)) if self.root else None
        where = self.step, self.file, self.line, self.code, self.deed, twins
        seen = self.kind, self.is_serious, _words(self.what), self.size, self.solid, self.side
        cause = Cause("game", why, *where, condition, root, None, self.mistake, self.mirror)
        return Fault(*seen, self.body, cause)


class _Heading(Struct):
    """What the file holds beside the fields of a `Recording`."""

    fault: _StoredFault
    repeats: bool = True
    count: int = 1
    symptoms: list[msgspec.Raw] = []
    """Finds of their own, with no pictures and no lines. A replay tries them too."""


def _words(text: str) -> Phrase:
    return phrase("{words}", words=text)


def save_find(find: GameFind, path: Path) -> Path | None:
    """Returns the copy of a file that had to be kept."""
    return save_output(path, _opened(find), LAST_JSON_KEY)


def find_bytes(find: GameFind) -> bytes:
    return _opened(find) + b"}"


def _opened(find: GameFind) -> bytes:
    """One field to a line, with no last brace."""
    fault, cause = find.fault, find.fault.cause
    seen = fault.kind, fault.is_serious, str(fault.what), fault.size, fault.solid, fault.side
    words = str(cause.why or ""), str(cause.condition or "")
    where = {name: getattr(cause, name) for name in _PLACE}
    root = msgspec.convert(cause.root, _StoredRoot | None, from_attributes=True)
    gist = find.origin.how if fault.kind == ERROR.name else ""
    stored = _StoredFault(
        find.tick, find.last_tick, *seen, *words, **where, root=root, gist=gist, body=fault.body
    )
    fields = {"version": VERSION, "fault": stored, "repeats": bool(find.repeats)}
    bare = (replace(s, case=change(s.case, detail=Detail(), footage=None)) for s in find.symptoms)
    fields |= {"count": find.count, "symptoms": [msgspec.Raw(find_bytes(each)) for each in bare]}
    fields |= msgspec.to_builtins(find.case)
    lines = (b"%b: %b" % tuple(map(msgspec.json.encode, field)) for field in fields.items())
    return b"{" + b",\n".join(lines)


def read_find(path: PathLike) -> GameFind:
    with blame(path):
        find, symptoms = _find_in(read_text(path))
        return replace(find, symptoms=[_find_in(each)[0] for each in symptoms])


def _find_in(text: str | msgspec.Raw) -> tuple[GameFind, list[msgspec.Raw]]:
    try:
        check_version(msgspec.json.decode(text, type=dict), VERSION)
        recording = msgspec.json.decode(text, type=Recording)
        heading = msgspec.json.decode(text, type=_Heading)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"this is not a find, or it is damaged: {error}") from None
    _check(stored := heading.fault, recording)
    find = game_find(stored.as_fault(), (stored.tick, stored.last_tick), recording, stored.gist)
    return replace(find, repeats=heading.repeats, count=heading.count), heading.symptoms


def _check(fault: _StoredFault, recording: Recording) -> None:
    lengths = [hold[0] for hold in recording.keys]
    limits.GAME_FRAMES.check("the number of frames in its keys", sum(map(abs, lengths)))
    is_within = 0 <= recording.first_tick <= fault.tick <= fault.last_tick <= sum(lengths)
    if fault.kind not in FAULT_KINDS or not is_within:
        raise InputError("it is damaged: its fault is not within its frames")
    numbers = (part for box in _boxes_in(fault, recording) for part in box)
    if not all(abs(part) <= limits.COORDINATE.high for part in numbers):
        raise InputError("it is damaged: one of its boxes is at no place that a game can have")


def _boxes_in(fault: _StoredFault, recording: Recording) -> Iterator[Sequence[float]]:
    for shot in recording.frames:
        yield from filter(None, (shot.player, shot.mask, *(box for _, _, box in shot.solids or ())))
    yield from (line.player for line in recording.detail.lines)
    if solid := fault.solid:
        yield (*solid.box, *solid.movement)
    if picture := recording.detail.picture:
        yield picture.left, picture.top
    yield from ((place.x or 0, place.y or 0) for place in recording.places.values())
    if footage := recording.footage:
        yield (*footage.box, footage.first_tick)
    yield (fault.size,)


def open_find(path: PathLike) -> GameRun:
    find = read_find(path)
    with blame(path):
        return GameRun.of(find, Path(path).absolute())


def read(path: Path, _: LevelOptions) -> Scene:
    """Its first frame, where a scene is wanted."""
    run = open_find(path)
    return run.scene_at(run.ticks[0])
