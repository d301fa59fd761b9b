"""A game's frames as a run, with the faults that examining them has confirmed."""

import bisect
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import astuple, replace
from PIL import Image

from visualizer.core import limits
from visualizer.core.geometry import Box, Vec
from visualizer.hunts.finds import Retry
from visualizer.hunts.game.footage import image_of
from visualizer.hunts.game.judging import PLAYER
from visualizer.hunts.game.recording import Detail, GameFind, Recording, Snapshot
from visualizer.platformer.runs.run import Coverage, Event
from visualizer.platformer.scenes.art import Art, Stamp
from visualizer.platformer.traces.lines import Four, Heading, LoggedTick, LogLine, Role
from visualizer.platformer.traces.run import LoggedRun
from visualizer.platformer.traces.scenery import Scenery
from visualizer.referee.groups import Span
from visualizer.usercode.game.protocol import IDLE, Input, Screenshot

CORE = "its core"
_MOST_DETAILS = 12
_MARGIN_PX, _TRAIL_FRAMES = 120, 10


class GameRun(LoggedRun):
    """It keeps each frame as it was reported, and spells one as lines only to show it."""

    title = "game"

    def __init__(self, path: Path, script: str) -> None:
        super().__init__(path, Scenery(Heading(script)), None)
        self.find: GameFind | None = None
        """If it shows one, and not a game that is being played."""
        self.body = PLAYER
        """The name of the one that is shown."""
        self.after: tuple[GameRun, Retry[Recording]] | None = None
        """The find's keys on the code as it now is, and what came of that."""
        self._footage: dict[int, Art] = {}
        self._frames: dict[int, tuple[Snapshot, Input]] = {}
        self._spans: list[Span] = []
        self._details: dict[int, tuple[Detail, Art | None]] = {}
        self._words, self._read = "", 0

    @staticmethod
    def of(find: GameFind, path: Path, retry: Retry[Recording] | None = None) -> "GameRun":
        run = GameRun._recorded(find.case, find.fault.body, path)
        if not run.ticks or run.length < find.tick:  # The game failed before that frame ended.
            run._ticks.append(find.tick)
        run.add_find(find)
        run.find = find
        if retry and retry.after and retry.after.frames:
            run.after = GameRun._recorded(retry.after, run.body, path), retry
            if retry.find and retry.is_in_after:
                run.after[0].add_find(retry.find)
        return run

    @staticmethod
    def _recorded(recording: Recording, body: str, path: Path) -> "GameRun":
        run, route = GameRun(path, recording.script), recording.route
        run.body = body
        for tick, shot in enumerate(recording.frames, recording.first_tick):
            run.add_frame(tick, shot, route[tick - 1] if 0 < tick <= len(route) else IDLE)
        if places := [shot.player for shot in recording.frames if shot.player]:
            run.bounds = Box.covering(places).grown(_MARGIN_PX)
        if footage := recording.footage:
            pictures = footage.pictures().items()
            run._footage = {at: _art_of(each, footage.box.origin, path) for at, each in pictures}
        return run

    @staticmethod
    def idle(script: Path, words: str, bounds: Box | None = None) -> "GameRun":
        """One that has no frame of the game yet."""
        run = GameRun(script, script.name)
        run._ticks.append(0)
        run._words, run.bounds = words, bounds or run.bounds
        return run

    def add_frame(self, tick: int, shot: Snapshot, held: Input) -> None:
        self._ticks.append(tick)
        self._frames[tick] = shot, held
        self.bounds = self.bounds.union(shot.player or self.bounds)
        if shot.solids is not None:
            boxes, roles = {}, {}
            for noun, role, box in shot.solids:
                name = f"{noun} {box.left:g},{box.top:g}"
                boxes[name], roles[name] = box, role
            self.change_scenery(Scenery(self.heading, boxes, roles=roles))

    def add_find(self, find: GameFind) -> None:
        span = Span(find.tick, find.last_tick, find.fault, find.fault, find.tick)
        bisect.insort(self._spans, span, key=lambda each: each.tick)
        self.add_detail(find.tick, find.case.detail)

    def add_detail(self, tick: int, detail: Detail) -> None:
        spare = [each for each in self._details if all(each != span.tick for span in self._spans)]
        for each in spare[:-_MOST_DETAILS]:
            del self._details[each]
        shot = detail.picture
        art = _art_of(image_of(shot), Vec(shot.left, shot.top), self.path) if shot else None
        self._details[tick] = detail, art

    @cached_property
    def filmed_box(self) -> Box | None:
        """With the body at the fault, should that be just off the screen."""
        if not (self.find and (footage := self.find.case.footage)):
            return None
        body = self.tick(self.find.tick).boxes.get(self.body)
        is_near = body and footage.box.grown(max(body.size)).touches(body)
        is_out = body and footage.box.overlap(body) != body
        return footage.box.union(body.grown(4)) if body and is_near and is_out else footage.box

    @property
    def filmed_ticks(self) -> tuple[int, int]:
        """The first and the last."""
        ticks = [tick for tick in self._footage if tick <= self.length] or self._ticks
        return ticks[0], max(ticks[-1], self.find.tick if self.find else 0)

    def trail_round(self, tick: int) -> list[Vec]:
        """The body's middle, from a little before that frame to a little after."""
        near = map(self._frames.get, range(tick - _TRAIL_FRAMES, tick + _TRAIL_FRAMES))
        return [shot.player.centre for shot, _ in filter(None, near) if shot.player]

    def show_only(self, picture: Screenshot) -> None:
        """In a run that has no frame."""
        self.add_detail(0, Detail(picture=picture))
        if art := self.art_at(0):
            self.bounds = art.bounds

    def has_detail(self, tick: int) -> bool:
        return tick in self._details

    def read_on(self) -> bool:
        has_grown, self._read = len(self.ticks) > self._read, len(self.ticks)
        return has_grown

    def tick(self, tick: int) -> LoggedTick:
        tick = self._ticks[self.index_of(tick)]
        ran = self._details[tick][0].lines if tick in self._details else []
        lines = [
            LogLine(tick, function, {self.body: box}, source=(file, number), state=variables)
            for file, number, function, variables, box in map(astuple, ran)
        ]
        faults = []
        for span in (each for each in self._spans if each.tick <= tick <= each.last_tick):
            step = span.first.cause.step
            if span.tick != tick or step is None or step > len(lines):
                step = len(lines)
            faults.append(span.first.blamed(self.body, replace(span.first.cause, step=step)))
        return LoggedTick([*lines, self._last_line(tick)], faults, "frame")

    def _last_line(self, tick: int) -> LogLine:
        if tick not in self._frames:
            return LogLine(tick, "frame" if tick else "game", note=self._words)
        shot, held = self._frames[tick]
        boxes = {self.body: shot.player, CORE: shot.mask}
        keys = " + ".join(held.keys) or "none"
        state = {"keys": keys, "ms": held.ms} if held.ms else {"keys": keys}
        shown: dict[str, Four] = {name: box for name, box in boxes.items() if box}
        return LogLine(tick, "keys", shown, note=keys, state=state)

    def art_at(self, tick: int) -> Art | None:
        """A find of version 1 has one picture, which stands for all its frames."""
        if self._footage:
            return self._footage.get(min(tick, self.length))
        tick = self.find.tick if self.find and tick not in self._details else tick
        return self._details[tick][1] if tick in self._details else None

    def source_lines(self, file: str) -> tuple[str, ...]:
        """As they were when the frame was played. No file is read."""
        known: dict[int, str] = {}
        for detail, _ in self._details.values():
            known |= detail.sources.get(file, {})
        last = min(max(known, default=0), limits.TRACE_LINE)
        return tuple(known.get(number, "") for number in range(1, last + 1))

    def role_of(self, name: str) -> Role:
        return "body" if name == self.body else "none"

    def coverage(self, first: int, last: int) -> Coverage:
        solids = self._most_solids(last)
        has_a_player = any(shot.player for shot, _ in self._frames.values())
        doubts = [] if solids and has_a_player else ["the player is near no solid"]
        return Coverage([self.body] if has_a_player else [], solids, doubts, unit="frame")

    @property
    def faults(self) -> Sequence[Span]:
        return self._spans

    @property
    def events(self) -> Sequence[Event]:
        return ()

    @property
    def notes(self) -> list[str]:
        is_unsteady = self.find and not self.find.repeats
        return ["This did not happen again when its keys were played again."] if is_unsteady else []


def _art_of(image: Image.Image, corner: Vec, path: Path) -> Art:
    return Art(path, (Stamp(image, Box(*corner, *image.size)),))
