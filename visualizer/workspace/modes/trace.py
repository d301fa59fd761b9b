"""The Trace tab: a logged run or a game, and a chart of one of its values."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, ClassVar

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec, clamp
from visualizer.core.text import capitalised, count
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.charts import chart_area
from visualizer.figures.draw.drawing import Pane
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.style import Style
from visualizer.figures.hunts import candidate_shapes, reach_shapes
from visualizer.figures.platformer.game import GameView
from visualizer.figures.platformer.ground import art_shapes
from visualizer.figures.platformer.key_strip import KeyStrip, strip_of
from visualizer.figures.platformer.trace import TraceView, state_chart
from visualizer.figures.platformer.view import Pairing
from visualizer.hunts.game.choices import is_game_file
from visualizer.hunts.game.run import GameRun
from visualizer.platformer.runs.run import Breakpoints
from visualizer.platformer.traces.lines import Lines, LoggedTick, LogLine, state_in
from visualizer.platformer.traces.run import LoggedRun
from visualizer.referee.faults import FAULT_KINDS
from visualizer.usercode.protocol import SourceLine, at_rest
from visualizer.workspace.modes.game_hunter import GameHunter
from visualizer.workspace.modes.mode import Pointer
from visualizer.workspace.modes.run import RunMode
from visualizer.workspace.session import Session
from visualizer.workspace.settings import TraceSettings
from visualizer.workspace.sources import OpenFile
from visualizer.workspace.view import Moment

SPAN = 240
_HELD, _SLOWED = 45, 7
_HUNTING = "Your game is being played out of sight. This may take a minute."


def values_in(lines: Lines) -> dict[str, Any]:
    """All that can be plotted, as it stands after these lines."""
    values: dict[str, Any] = {}
    for line in lines:
        places = {name: box[:2] for name, box in line.boxes.items()}
        pairs = places | line.points | {name: vector[2:] for name, vector in line.vectors.items()}
        for name, (x, y) in pairs.items():
            values |= {f"{name}.x": x, f"{name}.y": y}
    return values | state_in(lines)


@lru_cache(maxsize=2)
def series_of(trace: LoggedRun, key: str, ticks: tuple[int, ...]) -> list[Any]:
    return [values_in(trace.tick(tick).steps).get(key) for tick in ticks]


def ticks_round(trace: LoggedRun, tick: int) -> tuple[int, ...]:
    """It moves by jumps, so that playing does not read it all again in every frame."""
    index = trace.index_of(tick)
    first = max(0, min((index // (SPAN // 2)) * (SPAN // 2) - SPAN // 4, len(trace.ticks) - SPAN))
    return tuple(trace.ticks[first : first + SPAN])


class TraceMode(RunMode[TraceSettings, LoggedTick]):
    name = subject = "trace"
    tool_name = "Your game"
    summary = "Find the bugs in your pygame game, or in the log of any other"
    overlays: ClassVar = {
        "start": "Where each body began the tick",
        "names": "The bodies' names",
        "art": "A level's own art, under the collision shapes",
    }
    first_settings = TraceSettings()
    moment_fields = ("tick", "ticks", "at_step")
    trace: LoggedRun

    def __init__(self, session: Session) -> None:
        # A log is opened to see its bug, so play stops at any that a player would notice.
        kinds = {*FAULT_KINDS, *LoggedRun.event_kinds}
        super().__init__(session, Breakpoints(kinds, minor_too=False, any_body=True))
        self.hunter: GameHunter | None = None
        """While a game's script is open."""
        self.on_new_run: Callable[[], None] = lambda: None

    @property
    def file(self) -> OpenFile:
        return OpenFile(self.trace, self.trace.path, self._options)

    def open(self, file: OpenFile, keep_place: bool = False) -> None:
        assert isinstance(file.source, LoggedRun)
        if self.hunter:
            self.hunter.close()
        self.trace, self._options, self.hunter = file.source, file.options, None
        playhead, flags = self.playhead, dict(file.options.game)
        if is_game_file(file.path):
            self.hunter = GameHunter(self.session, file.path, flags, self._show_game)
            self.hunter.show_overview()
            return
        was_at_end = keep_place and playhead.tick_number == playhead.ticks.last
        place = playhead.tick_number if keep_place else 0
        playhead.load(self.trace, self.trace.length if was_at_end else place)
        if not keep_place:
            self.select(next(iter(playhead.tick.boxes), None))
            if isinstance(self.trace, GameRun) and self.trace.find:
                playhead.go_to_fault(0)

    def _show_game(self, run: GameRun) -> None:
        self.trace = run
        self.playhead.load(run, run.length)
        self.select(run.body)
        if run.find:
            self.playhead.go_to_fault(0)
        if run.after:
            self.playhead.seek_step(self.playhead.steps.last)
        self.on_new_run()

    def poll(self) -> bool:
        """Take in a running game's new frames. True if there were any, or anything else new."""
        hunter, playhead = self.hunter, self.playhead
        has_news = bool(hunter and hunter.poll()) | playhead.read_on()
        is_live = hunter and hunter.playing and hunter.playing.is_running
        tick = playhead.tick_number
        is_moving = playhead.playing or (is_live and tick == self.run.length)
        if hunter and not is_moving and not self.session.jobs.busy:
            hunter.watch_frame(tick, partial(self._reload_tick, tick))
        return has_news

    def _reload_tick(self, tick: int) -> None:
        if self.playhead.tick_number == tick and not self.playhead.playing:
            self.playhead.seek_tick(tick)

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        if self.hunter and self.hunter.picking in ("player", "solids"):
            return list(candidate_shapes(self.hunter.candidates, style.theme))
        if self.hunter and (hunt := self.hunter.map):
            picture = art_shapes(self.trace.art_at(0), style, 1)
            return [*picture, *reach_shapes(hunt, style.theme, self.hunter.outcomes)]
        return super().shapes(camera, style, interactive)

    def caption(self) -> str:
        if not isinstance(self.run, GameRun):
            return super().caption()
        if self.playhead.tick_number:
            return capitalised(super().caption())
        if (hunter := self.hunter) and hunter.picking == "start":
            return "Click the place to hunt from."
        if hunter and hunter.is_hunting:
            played = hunter.glimpse and count(hunter.glimpse.frames, "frame")
            return f"{_HUNTING} It has played {played} so far." if played else _HUNTING
        hint = " Click a find in the list to see its line." if hunter and hunter.finds else ""
        return capitalised(self.playhead.tick.steps[0].note.rstrip(".") + ".") + hint

    def opening_view(self) -> Box | None:
        if (hunter := self.hunter) and self.playhead.tick_number == 0:
            player = hunter.playing and hunter.understanding and hunter.understanding.player
            return Box.around(player.centre, max(240, 6 * max(player.size))) if player else None
        return self._filmed or super().opening_view()

    @property
    def _filmed(self) -> Box | None:
        return self.trace.filmed_box if isinstance(self.trace, GameRun) else None

    def tracking(self, framing: Box) -> Box:
        return framing if self._filmed else super().tracking(framing)

    def followed(self) -> Vec | None:
        return None if self._filmed else super().followed()

    def must_show(self) -> Box | None:
        return None if self._filmed else super().must_show()

    def tick_weight(self, tick: int) -> float:
        """A find's film slows down as it comes to its fault, and waits there."""
        if not (isinstance(self.trace, GameRun) and self.trace.find):
            return 1
        left = self.trace.find.tick - tick
        return _HELD if left == 0 else 1 + max(_SLOWED - abs(left), 0) * (1 if left > 0 else 0.5)

    def pairing(self) -> Pairing | None:
        run = self.trace
        if not (isinstance(run, GameRun) and run.find and run.after):
            return None
        after, retry = run.after
        shown = after.tick(self.playhead.tick_number)
        view = GameView(after, shown, len(shown.steps) - 1, after.body)
        now = f"{retry.sentence}\n"
        if retry.find:
            now = f"{retry.sentence} {retry.find.brief}"
        elif retry.new_code:
            now += f"New code: {retry.new_code[0]}{' …' if retry.new_code[1:] else ''}"
        return Pairing(("Before", f"After: {retry.outcome}"), (run.find.brief, now), view)

    def close_framing(self) -> Box | None:
        """A game's frame is told by what is round the player."""
        subject = super().close_framing()
        if subject and isinstance(self.run, GameRun):
            return self._filmed or subject.grown(max(40, 0.3 * max(subject.size)))
        return subject

    def go_to(self, moment: Moment) -> None:
        first, last = self.trace.ticks[0], self.trace.length
        if not first <= (tick := first if moment.tick is None else moment.tick) <= last:
            raise InputError(f"tick: the trace runs from tick {first} to {last}")
        self.playhead.seek_tick(moment.ticks[1] if moment.ticks else tick)

    @property
    def lines_so_far(self) -> list[LogLine]:
        return self.playhead.tick.steps[: self.playhead.step_index + 1]

    def can_grab(self, pointer: Pointer) -> bool:
        return self.what_is_at(pointer.at) in self.playhead.tick.boxes

    def press(self, pointer: Pointer) -> None:
        hunter = self.hunter
        is_on_the_map = hunter and hunter.map and not hunter.is_hunting
        if hunter is None:
            if not isinstance(self.run, GameRun):
                self.select(self.what_is_at(pointer.at) if self.can_grab(pointer) else None)
        elif hunter.picking:
            hunter.pick(pointer.at)
        elif is_on_the_map and (index := hunter.find_under(pointer)) is not None:
            hunter.open_find(index)

    # The chart

    @property
    def _keys(self) -> KeyStrip | None:
        if isinstance(self.trace, GameRun) and not self.settings.plot:
            return strip_of(self.trace)
        return None

    @property
    def chart_height(self) -> int:
        return self._keys.height if self._keys else 130 if self.settings.plot else 0

    def charts(self, box: Box, style: Style) -> list[Pane]:
        key, now = self.settings.plot or "", self.playhead.tick_number
        if self._keys:
            return [self._keys.pane(box, now, style)]
        ticks = ticks_round(self.trace, now)
        return [state_chart(key, ticks, series_of(self.trace, key, ticks), now, box, style)]

    def press_chart(self, box: Box, at: Vec) -> None:
        if self._keys:
            self.playhead.seek_tick(self._keys.tick_at(box, at.x))
            return
        ticks, area = ticks_round(self.trace, self.playhead.tick_number), chart_area(box)
        share = clamp((at.x - area.left) / area.width, 0, 1)
        self.playhead.seek_tick(round(ticks[0] + share * (ticks[-1] - ticks[0])))

    @property
    def source(self) -> SourceLine | None:
        tick_view = self.tick_view
        if not isinstance(tick_view, TraceView) or self.pairing():
            return None
        others = (replace(tick_view, index=i).source for i in range(len(tick_view.tick.steps)))
        mended = [tick_view.line_to_mend] if isinstance(tick_view, GameView) else []
        return tick_view.source or next(
            (at_rest(each) for each in (*mended, *others) if each), None
        )

    @property
    def tick_word(self) -> str:
        return self.playhead.tick.unit.title()
