"""A game's frames as a run, with the faults that examining them has confirmed."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
from PIL import Image

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Box
from visualizer.hunts.game.judging import PLAYER
from visualizer.hunts.game.recording import Detail, Recording, Snapshot, ToldFault
from visualizer.platformer.scenes.level import Art, Stamp
from visualizer.platformer.traces.judging import Memory
from visualizer.platformer.traces.lines import Heading, LoggedTick, LogLine, Role
from visualizer.platformer.traces.run import LoggedRun
from visualizer.platformer.traces.scenery import Scenery
from visualizer.referee.faults import Fault
from visualizer.referee.groups import Span
from visualizer.usercode.game.protocol import IDLE, Input, Screenshot, route_of

_PIXELS = "its pixels"
_MOST_DETAILS = 12
_MARGIN_PX = 120


class GameRun(LoggedRun):
    title = "game"

    def __init__(self, path: Path, script: str) -> None:
        roles: Mapping[Role, list[str]] = {
            "body": [PLAYER],
            "one-way": ["one-way *"],
            "none": [_PIXELS],
        }
        super().__init__(path, Scenery(Heading(script, patterns=roles)), None)
        self.recording: Recording | None = None
        """Of a find."""
        self._read = 0
        self.told: list[ToldFault] = []
        self._details: dict[int, tuple[Detail, Art | None]] = {}

    @staticmethod
    def of(recording: Recording, path: Path) -> "GameRun":
        run, route = GameRun(path, recording.script), route_of(recording.keys)
        run.recording, fault = recording, recording.fault
        for tick, shot in enumerate(recording.frames, recording.first_tick):
            run.add_shot(tick, shot, route[tick - 1] if 0 < tick <= len(route) else IDLE)
        if not run.ticks or run.length < fault.tick:
            run.add(LogLine(fault.tick, "frame"))
        run.add_fault(fault, recording.detail)
        run.settle()
        places = [shot.player for shot in recording.frames if shot.player]
        run.bounds = Box.covering(places).grown(_MARGIN_PX) if places else run.bounds
        return run

    @staticmethod
    def idle(script: Path, words: str, bounds: Box | None = None) -> "GameRun":
        """One that has no frame of the game yet."""
        run = GameRun(script, script.name)
        run.add(LogLine(0, "game", note=words))
        run.settle()
        run.bounds = bounds or run.bounds
        return run

    def read_on(self) -> bool:
        has_grown, self._read = len(self.ticks) > self._read, len(self.ticks)
        return has_grown

    def add_shot(self, tick: int, shot: Snapshot, held: Input) -> None:
        boxes = {name: box for name, box in ((PLAYER, shot.player), (_PIXELS, shot.mask)) if box}
        keys = " + ".join(held.keys) or "none"
        self.add(
            LogLine(
                tick,
                "keys",
                dict(boxes),
                note=keys,
                state={"keys": keys} | ({"ms": held.ms} if held.ms else {}),
            )
        )
        if shot.solids is not None:
            named = {
                f"{'one-way ' * (role == 'one-way')}{name} {box.left:g},{box.top:g}": box
                for name, role, box in shot.solids
            }
            self.change_scenery(Scenery(self.heading, named))

    def add_fault(self, fault: ToldFault, detail: Detail) -> None:
        self.told = sorted([*self.told, fault], key=lambda each: each.tick)
        self.add_detail(fault.tick, detail)

    def add_detail(self, tick: int, detail: Detail) -> None:
        spare = [each for each in self._details if all(each != told.tick for told in self.told)]
        for each in spare[:-_MOST_DETAILS]:
            del self._details[each]
        self._details[tick] = detail, _art_of(detail.picture, self.path)

    def has_detail(self, tick: int) -> bool:
        return tick in self._details

    def art_at(self, tick: int) -> Art | None:
        """A find has one picture, which stands for all its frames."""
        tick = self.recording.fault.tick if self.recording and tick not in self._details else tick
        return self._details[tick][1] if tick in self._details else None

    def source_lines(self, file: str) -> tuple[str, ...]:
        """As they were when the frame was played. No file is read."""
        known = {
            n: text
            for d, _ in self._details.values()
            for n, text in d.sources.get(file, {}).items()
        }
        return tuple(
            known.get(n, "") for n in range(1, min(max(known, default=0), limits.TRACE_LINE) + 1)
        )

    def _judged(self, lines: Sequence[LogLine], scenery: Scenery) -> tuple[list[Fault], Memory]:
        for name in lines[0].boxes:
            self.roles.meet(name, lines[0].tick).has_wished = True
        return [], self._memory

    def frame(self, tick: int) -> LoggedTick:
        (last,), _ = super().frame(tick)
        detail = self._details[last.tick][0] if last.tick in self._details else Detail()
        lines = [
            LogLine(
                last.tick,
                ran.function,
                {PLAYER: ran.player},
                source=(ran.file, ran.number),
                state=ran.variables,
            )
            for ran in detail.lines
        ]
        faults = []
        for told in (each for each in self.told if each.tick <= last.tick <= each.last_tick):
            is_known = told.tick == last.tick and told.step is not None and told.step < len(lines)
            faults.append(
                msgspec.structs.replace(told, step=told.step if is_known else len(lines)).fault(
                    PLAYER
                )
            )
        return LoggedTick([*lines, last], faults)

    @property
    def faults(self) -> Sequence[Span]:
        pairs = ((told, told.fault(PLAYER)) for told in self.told)
        return [Span(told.tick, told.last_tick, fault, fault, told.tick) for told, fault in pairs]

    @property
    def notes(self) -> list[str]:
        is_unsteady = self.recording and not self.recording.repeats
        return ["This did not happen again when its keys were played again."] if is_unsteady else []


def _art_of(picture: Screenshot | None, path: Path) -> Art | None:
    if picture is None:
        return None
    try:
        with Image.open(io.BytesIO(picture.png), formats=["PNG"]) as image:
            limits.check_image_size(*image.size)
            box = Box(picture.left, picture.top, *image.size)
            return Art(path, (Stamp(image.convert("RGBA"), box),))
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise InputError("its picture is damaged") from None
