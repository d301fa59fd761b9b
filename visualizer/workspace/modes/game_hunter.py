"""The user's own game in the window: hunting it, playing it, and trying its finds again."""

import math
import re
import tempfile
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.files import stamp_of
from visualizer.core.geometry import Box, Vec
from visualizer.core.progress import Progress
from visualizer.core.samples import is_sample
from visualizer.hunts.finds import Retry, in_rows
from visualizer.hunts.game.choices import Focus, UndecidedError, game_of, write_game_choices
from visualizer.hunts.game.examining import Examiner
from visualizer.hunts.game.experiments.understanding import Understanding
from visualizer.hunts.game.find_file import save_find
from visualizer.hunts.game.hunting import hunt_game, work_out
from visualizer.hunts.game.playing import Playing, first_picture
from visualizer.hunts.game.recording import Detail, GameFind, Recording
from visualizer.hunts.game.replaying import retry
from visualizer.hunts.game.report import GameHunt, conclusions_of
from visualizer.hunts.game.run import GameRun
from visualizer.platformer.files import FIND_SUFFIX
from visualizer.usercode.game.protocol import GameState, Route, Screenshot
from visualizer.workspace.game_store import GameStore, Kept
from visualizer.workspace.modes.hunter import Hunter
from visualizer.workspace.modes.pointing import candidates_in, name_at, player_at
from visualizer.workspace.session import Session
from visualizer.workspace.sources import FileWatch

T = TypeVar("T")
WELCOME = "Hunt plays this game by itself, and Play lets you"
_HUNTING = "Hunting"
_LANES = ("game", "game frame", "game picture")
_CHOICES = ("player", "solids", "bodies", "keys")
_LONGER = 3
_CHECKPOINT_EVERY = 600
_Show = Callable[[GameRun], None]


class GameHunter(Hunter[Recording]):
    tries, lane = GameHunt.tries, "game"

    def __init__(
        self, session: Session, script: Path, flags: dict[str, object], show: _Show
    ) -> None:
        super().__init__(session)
        folder, kept = session.games_folder, Kept()
        self._store: GameStore | None = None
        with session.notices.reporting():  # One that cannot be read is not written over.
            if store := folder and GameStore(folder, script):
                kept, self._store = store.load(partial(session.notices.post, is_error=True)), store
        self.script, self._flags, self._show = script, {**kept.choices, **flags}, show
        self.game, self.choices = game_of(script, self._flags)
        self.wants_a_picture, self.first_picture = False, cast(Screenshot | None, None)
        self._before: dict[int, tuple[GameFind, Retry[Recording]]] = {}
        """Each find as it was before it was last tried, and what came of that."""
        self.shows_before = True
        self.understanding: Understanding | None = None
        self.conclusions: list[str] = []
        self.result: GameHunt | None = None
        self.glimpse: GameHunt | None = None
        """Of the hunt that is going on."""
        self._glimpses = deque[tuple[GameHunt, list[str]]](maxlen=1)
        self.playing: Playing | None = None
        self._finds = list(kept.finds)
        self.state, self.picking, self.doubt = GameState(), "", ""
        """`picking` is "player", "solids" or "start" while a click chooses that."""
        self._played = self._run = GameRun.idle(script, WELCOME)
        self._watch, self._folder = FileWatch(script), tempfile.TemporaryDirectory(prefix="finds-")
        self._tried_on = dict(kept.stamps)
        """The game's files, as they were when its finds were last tried."""
        self._watch.reported |= kept.stamps
        self._viewer, self._viewing = Examiner(self.game), threading.Lock()

    @property
    def finds(self) -> list[GameFind]:
        return self._finds

    @property
    def _source_folder(self) -> Path:
        return self.script.parent

    @property
    def _unfixed(self) -> list[GameFind]:
        return [find for at, find in enumerate(self._finds) if self.outcomes.get(at) != "fixed"]

    @property
    def _finds_that_stand(self) -> list[GameFind]:
        """None if the code or the choices have changed since they were last tried."""
        is_the_same = all(stamp_of(path) == stamp for path, stamp in self._tried_on.items())
        return self._unfixed if self._tried_on and is_the_same else []

    def _keep(self) -> None:
        choices = {name: str(to) for name in _CHOICES if (to := self._flags.get(name))}
        with self._session.notices.reporting():
            if self._store:
                self._store.save(Kept(choices, self._unfixed, self._tried_on))

    def _take_a_picture(self) -> None:
        """A script that does not so much as name pygame may be anything, and is not started."""

        def done(picture: Screenshot | None) -> None:
            self.first_picture = picture
            if self._run is self._played and not (self.map or self.playing or self.picking):
                self.show_overview()

        def failed(error: InputError) -> None:
            self.doubt = f"{self.script.name}: {error}"

        if re.search("pygame|pgz", "".join(self.game.lines_in(str(self.script)))):
            game = self.game
            self._session.jobs.start(
                "game picture", "", lambda _: first_picture(game), done, failed
            )

    def close(self) -> None:
        for lane in _LANES:
            self._session.jobs.cancel(lane)
        if self.playing:
            self.playing.abandon()
        self._viewer.interrupt()

    def choose(self, **changes: str) -> None:
        """In place of what we work out: `player`, `solids`, `bodies` or `keys`."""
        flags = self._flags | {name: to or None for name, to in changes.items()}
        self.game, self.choices = game_of(self.script, flags)
        self._flags, self.understanding, self.picking = flags, None, ""
        self._tried_on = {}
        self._keep()

    def save_choices(self) -> None:
        if is_sample(self.script):
            raise InputError("A bundled sample's choices cannot be saved. Open a game of your own.")
        file = write_game_choices(self.script, self.choices)
        self._session.notices.post(f"Saved {file}. Later hunts of the game use it.")

    # Hunting and playing

    def hunt_longer(self) -> None:
        frames = _LONGER * (self.result.frames if self.result else 0)
        self.hunt(frames=int(limits.GAME_HUNT.clamp(frames)), seconds=math.inf)

    def hunt_from_here(self, tick: int) -> None:
        """From that frame of a find or of a play. On the map, from the next click."""
        run, route = self._run, self._route[:tick]
        if self.map or not route:
            self.picking = "" if self.picking else "start"
        else:
            body = run.tick(tick).boxes.get(run.body)
            self.hunt(focus=Focus([body], route) if body else None)

    def hunt(self, **changes: Any) -> None:
        game, choices, self.picking = self.game, replace(self.choices, **changes), ""
        earlier = self._finds_that_stand

        def done(result: GameHunt) -> None:
            # One that was made in play, or by a longer hunt, may not be found again.
            found = [each for row in result.finds for each in row.members]
            lines = {_code_of(each) for each in found if each.is_serious}
            kept = [f.members[0] for f in earlier if f.is_serious and _code_of(f) not in lines]
            result = replace(result, finds=in_rows([*found, *kept]))
            self._begin(result.understanding)
            self.result, self._finds = result, list(result.finds)
            self.conclusions += result.afterword
            self._keep()
            self.show_overview()

        def show(glimpse: GameHunt) -> None:
            self._glimpses.append((glimpse, conclusions_of(glimpse.understanding)))

        self.glimpse = None
        self.show_overview()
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
            self._show(self._map_of(self.glimpse, WELCOME))
        return True

    def play(self) -> None:
        def done(understanding: Understanding) -> None:
            kept = self._finds_that_stand
            self._begin(understanding)
            self._finds = kept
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
        self._before = {}
        self._watch.reported |= {path: stamp_of(path) for path in map(Path, understanding.files)}
        self._tried_on = dict(self._watch.reported)

    def poll(self) -> bool:
        """Call a few times a second. True if there is anything new."""
        if self.wants_a_picture:
            self.wants_a_picture = False
            self._take_a_picture()
        if self._watch.changed():
            self._viewer.interrupt()
            self._viewer, self.understanding = Examiner(self.game), None
            if self.finds:
                self.retry()
            elif self.result:
                self.result, self.conclusions = None, []
                self._session.notices.post("The code has changed since that hunt. Hunt again (H).")
                self.show_overview()
            return True
        playing, run = self.playing, self._played
        if playing is None or not (playing.shots or playing.complaint or playing.finds):
            return False
        self.doubt, playing.complaint = playing.complaint, ""
        while playing.shots:
            run.add_frame(run.length + 1, playing.shots.popleft(), playing.route[run.length])
        while playing.finds:
            run.add_find(find := playing.finds.popleft())
            self._add(find)
        return True

    def _add(self, find: GameFind) -> None:
        """One that has just happened in play."""
        members = {each.origin: each for row in self._finds for each in row.members}
        known = members.pop(find.origin, None)
        members = {find.origin: find.plus(known) if known else find} | members
        was_shown = self._run.find
        self._finds, self.outcomes, self._before = in_rows([*members.values()]), {}, {}
        self._keep()
        self._session.notices.post(f"In frame {find.tick}: {find.brief}", find.is_serious)
        if shown := find if find.is_serious else was_shown:
            rows = enumerate(row.members for row in self._finds)
            self.opened = next(i for i, row in rows if any(e.origin == shown.origin for e in row))
            self._show_find(shown)

    def _retrier(self) -> Callable[[GameFind], Retry[Recording]]:
        return partial(retry, game=self.game, choices=self.choices)

    def _take_retries(self, retries: list[Retry[Recording]]) -> None:
        super()._take_retries(retries)
        if "no longer reached" not in self.outcomes.values():
            self._tried_on = dict(self._watch.reported)
        for index, (find, result) in enumerate(zip(self._finds, retries, strict=False)):
            self._before[index] = find, result
            # With its lines where they now are. Another fault, such as a passing typo, is not it.
            if (now := result.find) and result.is_in_after and now.origin == find.origin:
                self._finds[index] = replace(now, count=find.count, symptoms=find.symptoms)
        self._keep()
        left = [index for index, outcome in self.outcomes.items() if outcome != "fixed"]
        self.open_find(next(iter(left), 0) if self.opened is None else self.opened)

    # What is shown

    def show_overview(self) -> None:
        """The frames that were played, the map of a hunt, or the game's first picture."""
        if result := self.result:
            words = self.answer if self.outcomes else result.summary
            self._played = self._map_of(result, words)
        elif not self.playing:
            self._played = self._map_of(None, WELCOME)
        self.opened, self._run = None, self._played
        self._show(self._run)

    def _map_of(self, hunt: GameHunt | None, words: str) -> GameRun:
        """A ball game's is its screen."""
        run = GameRun.idle(self.script, words, hunt.reach.bounds if hunt else None)
        if self.first_picture and (hunt is None or hunt.understanding.census.has_a_bat):
            run.show_only(self.first_picture)
        return run

    def open_find(self, index: int) -> None:
        self.opened, before = index, self._before.get(index) if self.shows_before else None
        self._show_find(*before or (self.finds[index], None))

    def set_shows_before(self, is_on: bool) -> None:
        self.shows_before = is_on
        self.open_find(self.opened or 0)

    def _show_find(self, find: GameFind, result: Retry[Recording] | None = None) -> None:
        """From a file of its own, so that a figure of it can name that."""
        path = Path(self._folder.name) / f"{find.fault.kind}-{(self.opened or 0) + 1}{FIND_SUFFIX}"
        save_find(find, path)
        self.picking, self._run = "", GameRun.of(find, path, result)
        self._show(self._run)

    def watch_frame(self, tick: int, then: Callable[[], None]) -> None:
        """Play it again for its picture and its lines, unless the code has changed since."""
        run, viewer, understanding = self._run, self._viewer, self.understanding
        route = self._route
        if understanding is None or run.after or run.has_detail(tick) or not 0 < tick <= len(route):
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
        return candidates_in(self.state, self.picking == "player")

    def pick(self, at: Vec) -> None:
        if self.picking == "start" and self.result:
            self.hunt(focus=Focus([player_at(at, self.result.understanding)]))
        elif name := name_at(at, self.candidates):
            what, self.doubt = self.picking, ""
            self.choose(**{what: name})
            self._session.notices.post(f"The {what} will be {name}. Press Hunt or Play.")


def _code_of(find: GameFind) -> object:
    """Its line, whatever number that now has."""
    return find.origin.root or find.origin.line
