"""The user's own game in the window: hunting it, playing it, and trying its finds again.

Opening its script runs nothing. Only Hunt and Play do.
"""

import tempfile
import threading
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from visualizer.core.errors import InputError
from visualizer.core.files import stamp_of
from visualizer.core.geometry import Box, Vec
from visualizer.core.progress import Progress
from visualizer.core.samples import is_sample
from visualizer.hunts.finds import Retry
from visualizer.hunts.game.choices import UndecidedError, game_of, write_game_choices
from visualizer.hunts.game.examining import Examiner
from visualizer.hunts.game.experiments.layouts import boxes_in
from visualizer.hunts.game.experiments.understanding import Understanding
from visualizer.hunts.game.find_file import save_find
from visualizer.hunts.game.hunting import hunt_game, work_out
from visualizer.hunts.game.playing import Playing
from visualizer.hunts.game.recording import Detail, GameFind, Recording
from visualizer.hunts.game.replaying import retry
from visualizer.hunts.game.report import GameHunt, conclusions_of
from visualizer.hunts.game.run import GameRun
from visualizer.platformer.files import FIND_SUFFIX
from visualizer.usercode.game.protocol import GameState, Route
from visualizer.workspace.modes.hunter import Hunter
from visualizer.workspace.session import Session
from visualizer.workspace.sources import FileWatch

T = TypeVar("T")
WELCOME = "Hunt plays this game by itself, and Play lets you. Either one runs its code"
_HUNTING = "Hunting"
_LANES = ("game", "game frame")
_CHECKPOINT_EVERY = 600
_Show = Callable[[GameRun], None]


class GameHunter(Hunter[Recording]):
    tries, lane = GameHunt.tries, "game"

    def __init__(
        self, session: Session, script: Path, flags: dict[str, object], show: _Show
    ) -> None:
        super().__init__(session)
        self.script, self._flags, self._show = script, flags, show
        self.game, self.choices = game_of(script, flags)
        self.understanding: Understanding | None = None
        self.conclusions: list[str] = []
        self.result: GameHunt | None = None
        self.glimpse: GameHunt | None = None
        """Of the hunt that is going on."""
        self._glimpses = deque[tuple[GameHunt, list[str]]](maxlen=1)
        self.playing: Playing | None = None
        self._finds: list[GameFind] = []
        self.state, self.picking, self.doubt = GameState(), "", ""
        """`picking` is "player" or "solids" while a click chooses that."""
        self._played = self._run = GameRun.idle(script, WELCOME)
        self._watch, self._folder = FileWatch(script), tempfile.TemporaryDirectory(prefix="finds-")
        self._viewer, self._viewing = Examiner(self.game), threading.Lock()

    @property
    def finds(self) -> list[GameFind]:
        return self._finds

    def close(self) -> None:
        for lane in _LANES:
            self._session.jobs.cancel(lane)
        if self.playing:
            self.playing.abandon()
        self._viewer.interrupt()

    def choose(self, **changes: str) -> None:
        """In place of what we work out: `player`, `solids` or `keys`."""
        flags = self._flags | {name: to or None for name, to in changes.items()}
        self.game, self.choices = game_of(self.script, flags)
        self._flags, self.understanding, self.picking = flags, None, ""

    def save_choices(self) -> None:
        if is_sample(self.script):
            raise InputError("A bundled sample's choices cannot be saved. Open a game of your own.")
        file = write_game_choices(self.script, self.choices)
        self._session.notices.post(f"Saved {file}. Later hunts of the game use it.")

    # Hunting and playing

    def hunt(self, frames: int = 0) -> None:
        game, choices = self.game, replace(self.choices, frames=frames or self.choices.frames)

        def done(result: GameHunt) -> None:
            self._begin(result.understanding)
            self.result, self._finds = result, list(result.finds)
            self.conclusions += result.afterword
            self.show_overview()

        def show(glimpse: GameHunt) -> None:
            self._glimpses.append((glimpse, conclusions_of(glimpse.understanding)))

        self.glimpse = None
        self._glimpses.clear()
        self._start(_HUNTING, lambda progress: hunt_game(game, choices, progress, show), done)

    @property
    def is_hunting(self) -> bool:
        return any(job.title == _HUNTING for job in self._session.jobs.visible())

    @property
    def map(self) -> GameHunt | None:
        """The hunt whose reach is on show."""
        if self.opened is not None:
            return None
        return self.glimpse if self.glimpse and self.is_hunting else self.result

    def take_a_glimpse(self) -> bool:
        """Call a few times a second during a hunt. True if it has got further."""
        if not self._glimpses:
            return False
        is_first = self.glimpse is None
        self.glimpse, self.conclusions = self._glimpses.pop()
        if is_first and self.opened is None:
            self._show(GameRun.idle(self.script, WELCOME, self.glimpse.reach.bounds))
        return True

    def play(self) -> None:
        def done(understanding: Understanding) -> None:
            self._begin(understanding)
            self.playing = Playing(self.game, understanding)
            self._played = GameRun.idle(self.script, "The game is starting in its own window")
            self.show_overview()

        if self.understanding:
            done(self.understanding)
        else:
            work = partial(work_out, self.game, self.choices)
            self._start("Getting to know the game", work, done)

    def _start(self, title: str, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        def failed(error: InputError) -> None:
            self.doubt = f"{self.script.name}: {error}"
            if isinstance(error, UndecidedError):
                self.state = error.state
                self.pick_next("solids" if error.player else "player")

        self.doubt = ""
        try:
            self._session.jobs.start(self.lane, title, work, done, failed)
        except InputError as error:
            failed(error)

    def _begin(self, understanding: Understanding) -> None:
        if self.playing:
            self.playing.abandon()
        self.understanding, self.state, self.picking = understanding, understanding.state, ""
        if understanding.doubt:
            self.understanding, self.doubt = None, f"{self.script.name}: {understanding.doubt}"
        self.conclusions = conclusions_of(understanding)
        self.result, self.playing, self._finds, self.outcomes = None, None, [], {}
        self._watch.reported |= {path: stamp_of(path) for path in map(Path, understanding.files)}

    def poll(self) -> bool:
        """Call a few times a second. True if there is anything new."""
        if self._watch.changed():
            self._viewer.interrupt()
            self._viewer, self.understanding = Examiner(self.game), None
            if self.finds:
                self.retry()
            return True
        playing, run = self.playing, self._played
        if playing is None or not (playing.shots or playing.complaint or playing.finds):
            return False
        self.doubt, playing.complaint = playing.complaint, ""
        while playing.shots:
            run.add_frame(run.length + 1, playing.shots.popleft(), playing.route[run.length])
        while playing.finds:
            run.add_find(find := playing.finds.popleft())
            by_cause = {each.origin: each for each in self._finds}
            known = by_cause.get(find.origin)
            by_cause[find.origin] = known.plus(find) if known else find
            self._finds = list(by_cause.values())
        return True

    def _retrier(self) -> Callable[[GameFind], Retry[Recording]]:
        return partial(retry, game=self.game, choices=self.choices)

    def _take_retries(self, retries: list[Retry[Recording]]) -> None:
        super()._take_retries(retries)
        for index, (outcome, again, *_) in enumerate(retries):
            if again and outcome == "still there":  # With the lines as they now are.
                self._finds[index] = replace(again, count=self._finds[index].count)
        if self.opened is not None and self.outcomes[self.opened] == "still there":
            self.open_find(self.opened)
        else:
            self.show_overview()

    # What is shown

    def show_overview(self) -> None:
        """The frames that were played, or the map of a hunt."""
        if result := self.result:
            words = self._retried if self.outcomes else result.summary
            self._played = GameRun.idle(self.script, words, result.reach.bounds)
        self.opened, self._run = None, self._played
        self._show(self._run)

    def open_find(self, index: int) -> None:
        """From a file of its own, so that a figure of it can name that."""
        find = self.finds[index]
        path = Path(self._folder.name) / f"{find.fault.kind}-{index + 1}{FIND_SUFFIX}"
        save_find(find, path)
        self.opened, self.picking, self._run = index, "", GameRun.of(find, path)
        self._show(self._run)

    def watch_frame(self, tick: int, then: Callable[[], None]) -> None:
        """Play it again for its picture and its lines, unless the code has changed since."""
        run, viewer, understanding = self._run, self._viewer, self.understanding
        route = self._route
        if understanding is None or run.has_detail(tick) or not 0 < tick <= len(route):
            return

        def work(_: Progress) -> Detail:
            home = route[: (tick - 4) // _CHECKPOINT_EVERY * _CHECKPOINT_EVERY]
            with self._viewing:
                return viewer.use(understanding).detail_of(route[:tick], home)

        def done(detail: Detail) -> None:
            run.add_detail(tick, detail)
            then()

        self._session.jobs.start("game frame", "", work, done, lambda _: done(Detail()))

    @property
    def _route(self) -> Route:
        if find := self._run.find:
            return find.case.route
        return tuple(self.playing.route) if self.playing else ()

    # Pointing at the player and the solids

    def pick_next(self, what: str) -> None:
        self.picking, self.opened = what, None
        boxes = [box for _, box in self.candidates]
        words = f"Click {'the player' if what == 'player' else 'a solid'}"
        if not boxes:
            words = "The game has no box to click, so type an expression on the left"
        self._run = GameRun.idle(self.script, words, Box.covering(boxes) if boxes else None)
        self._show(self._run)

    @property
    def candidates(self) -> list[tuple[str, Box]]:
        singles = list(self.state.boxes.items())
        tables = ((name, boxes_in(table).values()) for name, table in self.state.tables.items())
        members = [(name, box) for name, columns in tables for boxes in columns for box in boxes]
        return singles if self.picking == "player" else members or singles

    def pick(self, at: Vec) -> None:
        """The smallest box there, of the smallest group."""
        sizes = Counter(name for name, _ in self.candidates)
        under = [
            (box.width * box.height, sizes[name], name)
            for name, box in self.candidates
            if box.contains(at)
        ]
        if under:
            what, name = self.picking, min(under)[2]
            self.choose(**{what: name})
            self.doubt = ""
            self._session.notices.post(f"The {what} will be {name}. Press Hunt or Play.")
