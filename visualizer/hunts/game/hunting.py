"""A whole game as the source of a hunt. It is worked out first, and then played by two workers."""

import itertools
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box
from visualizer.core.progress import Progress, unwatched
from visualizer.hunts.finds import Find, Symptom, grouped, in_rows
from visualizer.hunts.game.bodies.census import with_latecomers
from visualizer.hunts.game.bodies.examining import BodyExaminer
from visualizer.hunts.game.bodies.habits import Habits
from visualizer.hunts.game.bodies.tracks import Tracks
from visualizer.hunts.game.choices import GameChoices
from visualizer.hunts.game.coverage import GameCoverage, GameReach
from visualizer.hunts.game.examining import Examiner
from visualizer.hunts.game.experiments.understanding import Understanding, understand_game
from visualizer.hunts.game.frames import frames_in
from visualizer.hunts.game.judging import PLAYER
from visualizer.hunts.game.recording import GameFind, Recording
from visualizer.hunts.game.report import GameHunt
from visualizer.hunts.game.search.explorer import Explorer
from visualizer.hunts.game.search.visits import LEAD_IN, Visit
from visualizer.hunts.game.shrinking import shrunk
from visualizer.hunts.game.sightings import RouteSighting, sighted, sightings_in
from visualizer.hunts.game.tolerances import PIXEL
from visualizer.hunts.game.watches import walks_both_ways
from visualizer.hunts.pipeline import WORKERS, HuntSource
from visualizer.referee.faults import ESCAPE, INSIDE, STUCK, TELEPORT, TUNNEL
from visualizer.referee.groups import Span
from visualizer.usercode.game.process import Failures, GameProcess
from visualizer.usercode.game.protocol import GameReply, Place, Route, Watched
from visualizer.usercode.game.script import Game
from visualizer.usercode.protocol import RawFailure

# A game is searched for as many frames as take a fixed number of its own lines.
_SEARCHED_LINES, _OUR_LINES = 200_000_000, 4500
_FEWEST_FRAMES = 8000
_MOST_ERRORS_AT_A_LINE = 5
_SHRINKING_SHARE, _FEWEST_TO_SHRINK = 0.45, 12_000
_PLACING_FROM, _LOOK_FOR_BODIES, _LOOKS_AT_STOPS = 0.3, 0.5, (0.15, 0.5)
_LEAST_SEARCHED = 0.1
# Where each stage ends, as shares of the whole: for the clock, and for the progress that is shown.
_UNDERSTOOD, _SEARCHED, _CONFIRMED, _SHORTENED, _SHRUNK = 0.25, 0.7, 0.85, 0.88, 0.95
_USUAL_UNDERSTANDING_FRAMES = 10_000
_POLL_SECONDS, _GLIMPSE_SECONDS = 0.05, 1.0

T = TypeVar("T")
_Played = list[tuple[Route, GameReply]]


class _GameSource(HuntSource[RouteSighting, Recording, GameHunt]):
    def __init__(
        self, game: Game, choices: GameChoices, progress: Progress, stack: ExitStack
    ) -> None:
        super().__init__(progress)
        self._game, self._choices, self._stack, self._failures = game, choices, stack, Failures()
        self._examiners = [self._new_examiner() for _ in range(WORKERS)]
        # One thread for each examiner, which keeps its work in order.
        self._threads = [stack.enter_context(ThreadPoolExecutor(1)) for _ in range(WORKERS)]
        for examiner in self._examiners:
            stack.callback(examiner.interrupt)
        self._frames, self._seconds, self._began = 0, 0.0, time.monotonic()
        self._has_scrolled = self._has_leads = self._is_too_short = self._is_even = False
        self._habits: Habits | None = None
        self._coverage: GameCoverage | None = None
        self._cut_short = ""

    def understand(self) -> Understanding:
        process, spare = (examiner.plain for examiner in self._examiners)
        work = self._threads[0].submit(understand_game, process, self._choices, (), spare)
        while wait([work], _POLL_SECONDS).not_done:
            done = process.frames / (process.frames + _USUAL_UNDERSTANDING_FRAMES)
            self._share = _UNDERSTOOD * done
            self._while_waiting()
            if self._failures.hangs_too_often or self._is_past(_CONFIRMED):
                process.interrupt()
                spare.interrupt()
        if work.exception() and self._is_past(_CONFIRMED):
            raise InputError("there was no time to work the game out. Allow more with --seconds.")
        known = self._known = work.result()
        for examiner in self._examiners:
            examiner.plain.home = known.opening[:-LEAD_IN]
        self._explorer = Explorer(known, self._game.seed, process.can_fork)
        asked = (Place(*at, is_asked=True) for at in self._choices.starts)
        self._explorer.placer.untried += ((0, place) for place in asked)
        if self._choices.focus:
            self._explorer.keep_near(self._choices.focus, bool(known.watched.handles))
        if self._choices.starts and not known.watched.handles:
            raise InputError(f"--start: we found no way to move {known.watched.player}")
        self._coverage = GameCoverage(known, self._explorer, Box(0, 0, *process.about.screen))
        self._habits = Habits(known.census, known.kinds)
        return known

    def do_without_a_player(self, error: InputError) -> None:
        """What went wrong while the game was being worked out is still a fault."""
        if not self._failures.faults:
            raise error
        if self._failures.hangs_too_often or not self._examiners[0].plain.about.all_keys:
            error = InputError("it fails too soon, or too often.")
        self._known = Understanding.undecided(error)
        self._examiners = [self._new_examiner() for _ in range(WORKERS)]
        for examiner in self._examiners:
            self._stack.callback(examiner.interrupt)

    def so_far(self) -> GameHunt:
        coverage, lacking = self._coverage, self._failures.unsupported
        return GameHunt(
            self._game.script.name,
            self._known._replace(scrolls=self._has_scrolled),
            coverage.reach if coverage else GameReach(),
            self._frames,
            self._seconds,
            [fault for examiner in self._examiners for fault in examiner.meant],
            self._game.told(lacking) if lacking else "",
            list(coverage.untried()) if coverage else (),
            coverage.unseen if coverage else (),
            self._cut_short,
            self._is_too_short,
            len(coverage.unexamined) if coverage else 0,
            list(coverage.unwalked) if coverage else (),
            self._habits.judged if self._habits else {},
            self._choices.bodies,
            self._is_even,
        )

    # The search

    def search(self) -> Iterator[None]:
        """Each worker has its next visit in hand while its last is judged here."""
        if (coverage := self._coverage) is None:
            return
        began, shown = time.monotonic(), 0.0
        visits = self._visits(coverage)
        queue = deque(itertools.islice(visits, 2 * WORKERS))
        try:
            while queue:
                visit, work = queue.popleft()
                self._take_in(visit, self._result_of(work), coverage)
                queue += itertools.islice(visits, 1)
                if time.monotonic() > shown + _GLIMPSE_SECONDS:
                    yield
                    shown = time.monotonic()
            self._seconds = time.monotonic() - began
            self._in_the_lab(self._judge_the_bodies)
        except InputError as error:
            self._stop_for(error)
        if not self._has_suspects:
            self._earn_the_pass()

    def _judge_the_bodies(self) -> None:
        assert self._habits is not None and self._known.survey is not None
        for symptom, suspicion in self._habits.suspicions(self._known.survey.lab):
            self.suspicions[symptom].merge(suspicion)

    def _earn_the_pass(self) -> None:
        try:
            if self._coverage and not (self.stop or self._is_too_short):
                self._in_the_lab(self._coverage.look_into_stops, False)
        except InputError as error:
            self._stop_for(error)

    def _stop_for(self, error: InputError) -> None:
        """What has been seen so far still counts."""
        if self._is_past(_SHRUNK):
            self._cut_short, self._is_too_short = "to finish the search", True
        else:
            self.stop = self.stop or str(error).rstrip(".")

    def _visits(self, coverage: GameCoverage) -> Iterator[tuple[Visit, Future[_Played]]]:
        """Each is begun as it is taken, until the frames are used up."""
        assert self._known.survey is not None
        usual = _SEARCHED_LINES / (self._known.survey.lines_a_frame + _OUR_LINES)
        most = self._choices.frames or max(usual, _FEWEST_FRAMES)
        done = 0.0
        for thread, examiner in itertools.cycle(zip(self._threads, self._examiners, strict=True)):
            self._share = _UNDERSTOOD + (_SEARCHED - _UNDERSTOOD) * min(done, 1)
            is_done = done >= (2 if done >= 1 and self._is_worth_more(coverage) else 1)
            if not is_done and self._is_search_late:
                self._cut_short = "to finish the search"
                self._is_too_short = self._frames < _LEAST_SEARCHED * most
            if is_done or self.stop or self._cut_short:
                return
            visit, before = self._explorer.next_visit(), done
            fresh = sum(LEAD_IN + len(branch) for branch in visit.branches)
            done += (self._replayed(visit) + fresh * (2 if visit.chase else 1)) / most
            yield visit, thread.submit(self._play, examiner.plain, self._known.watched, visit)
            if before < _PLACING_FROM <= done:
                coverage.plan_placings()
            if any(before < share <= done for share in _LOOKS_AT_STOPS):
                self._in_the_lab(coverage.look_into_stops, True)
            if before < _LOOK_FOR_BODIES <= done:
                self._in_the_lab(self._look_for_bodies, self._explorer.outposts())

    def _look_for_bodies(self, routes: Sequence[Route]) -> None:
        known = self._known
        assert self._habits is not None and known.survey is not None
        census = with_latecomers(known.census, known.survey.lab, known.kinds, routes)
        self._known = known._replace(census=census)
        self._explorer.census = self._habits.census = census

    def _is_worth_more(self, coverage: GameCoverage) -> bool:
        """A small overlap may lead to a throw, a face may yet be met, and a ball meets few."""
        if self._choices.frames or any(each.kind == TELEPORT.name for each in self.suspicions):
            return False
        return self._has_leads or coverage.is_lacking or self._known.census.has_a_bat

    def _replayed(self, visit: Visit) -> int:
        """The frames that lead to it. A checkpoint saves playing the opening again."""
        process = self._examiners[0].plain
        return visit.since - len(process.home) * process.can_fork

    def _in_the_lab(self, work: Callable[..., None], *given: Any) -> None:
        """With the first worker's process. A pass rests on it, so the clock may not skip it."""
        self._result_of(self._threads[0].submit(work, *given))

    def _play(self, process: GameProcess, watched: Watched, visit: Visit) -> _Played:
        process.watched, played, census = watched, _Played(), self._known.census
        bodies = census.sources if visit.is_tracked or census.has_a_bat else ()
        for branch in visit.branches:
            if self.stop or self._is_search_late:
                break
            if visit.chase:
                branch = process.chased(visit.start, branch, visit.chase, bodies)
            route = visit.start + branch
            reply = process.play(route, visit.since, mark=True, bodies=bodies)
            played.append((route, reply))
            if reply.failure and reply.failure.kind in ("hung", "died"):
                break
        return played

    def _take_in(self, visit: Visit, played: _Played, coverage: GameCoverage) -> None:
        known, explorer, since = self._known, self._explorer, visit.since
        assert known.survey is not None
        self._frames += self._replayed(visit) if played else 0
        for route, reply in played:
            frames = frames_in(reply, route[since:])
            self._frames += len(frames)
            self._has_scrolled |= any(reply.scroll)
            for start, thing in coverage.new_kinds(route, since, frames):
                self._in_the_lab(known.survey.try_kind, start, thing)
            if self._choices.focus and not self._is_even:
                self._is_even = walks_both_ways(frames, known.controls)
            explorer.note(route, since, frames)
            coverage.note(route, since, frames)
            if reply.bodies and self._habits:
                self._habits.note(route, since, Tracks(reply, known.census, known.kinds))
            for seen in sightings_in(route, since, reply, frames, known.kinds, known.controls):
                self.suspicions[seen.symptom].add(seen)
                is_new = seen.symptom.kind == INSIDE.name and len(seen.route) > since + LEAD_IN + 1
                if is_new and not seen.symptom.is_serious:
                    explorer.note_lead(seen.route)
                    self._has_leads |= isinstance(seen.what, Span) and seen.what.worst.size >= PIXEL
        if self._failures.hangs_too_often:
            self.stop = self.stop or "the game hangs"

    # Examining

    def symptoms(self) -> list[Symptom]:
        """With every failure, whichever process played it and for whatever purpose."""
        for route, failure in list(self._failures.faults.values()):
            if (seen := sighted(route, failure)).symptom not in self.suspicions:
                self.suspicions[seen.symptom].add(seen)
        return list(self.suspicions)

    def examine(self, symptoms: list[Symptom]) -> list[GameFind]:
        """Shrinking is slow, so only the best of each cause is shrunk."""
        for examiner in self._examiners:
            examiner.use(self._known).plain.close()  # A find must show in a fresh process.
        if not self._choices.is_thorough:  # Those that were examined may all be accepted.
            symptoms = [s for at, s in enumerate(symptoms) if not _has_many_alike(s, symptoms[:at])]
        confirmed = self._each(self._confirm, symptoms, max(self._share, _CONFIRMED))
        finds = grouped(sorted(itertools.chain(*confirmed), key=lambda find: -find.fault.size))
        if not self._choices.is_thorough:  # An accepted cause must hide no other.
            finds = _without_what_follows(finds)
        if self.stop:
            return finds
        # A serious find settles the verdict, unless the user may have accepted it.
        is_settled = any(find.is_serious for find in (*self.finds, *finds))
        if self._has_suspects and (self._choices.is_thorough or not is_settled):
            self._earn_the_pass()
        # Any symptom may come to lead its row, once the others have been accepted.
        rows = finds if self._choices.is_thorough else in_rows(finds)
        shrink = partial(self._shrink, max(len(rows), WORKERS))
        leaders = self._each(shrink, [row.members[0] for row in rows], 1)
        return [*leaders, *(each for row in rows for each in row.symptoms)]

    def _confirm(self, examiner: Examiner, symptom: Symptom) -> list[GameFind]:
        suspicion, is_thorough = self.suspicions[symptom], self._choices.is_thorough
        is_a_failure = isinstance(suspicion.examples[0].what, RawFailure)
        finds, has_repeated = list[GameFind](), False
        for seen in suspicion.examples[: None if symptom.is_serious else 1]:
            with suppress(InputError):  # It then stands as it was seen.
                found = self._for(symptom, examiner).confirm(seen)
                if isinstance(found, Find):
                    finds.append(found)
                    is_settled = found.is_serious or not symptom.is_serious
                    if is_a_failure or (is_settled and not is_thorough):
                        break
                has_repeated |= bool(found or symptom.body) or _plays_the_same(examiner.plain, seen)
            if self._is_past(_SHRUNK) and not is_a_failure:
                # Time must not hide a serious symptom and so make a pass.
                self._cut_short, has_repeated = "to examine all that was seen", True
                self._is_too_short |= symptom.is_serious
                break
        if not finds and (is_a_failure or not has_repeated):
            finds += filter(None, [examiner.as_it_was_seen(suspicion.examples[0])])
        times = max(suspicion.times // max(len(finds), 1), 1)
        return [replace(find, symptom=symptom, count=times) for find in finds]

    def _shrink(self, shares: int, examiner: Examiner, find: GameFind) -> GameFind:
        process = examiner.plain
        until = process.frames + max(_SHRINKING_SHARE * self._frames, _FEWEST_TO_SHRINK) / shares

        def has_time() -> bool:
            if is_late := self._is_past(_SHORTENED):
                self._cut_short = self._cut_short or "to shorten the keys"
            return process.frames < until and not is_late and not self._failures.hangs_too_often

        with suppress(InputError):
            own = self._for(find.symptom, examiner)
            find = shrunk(own, find, len(self._known.opening), has_time)
        return examiner.filmer.filmed(find)

    def _for(self, symptom: Symptom | None, examiner: Examiner) -> Examiner | BodyExaminer:
        return BodyExaminer(examiner, self._known) if symptom and symptom.body else examiner

    # The workers and the clock

    def _new_examiner(self) -> Examiner:
        return self._stack.enter_context(Examiner(self._game, self._failures))

    def _each(
        self, work: Callable[[Examiner, Any], T], items: Sequence[Any], until: float
    ) -> Iterator[T]:
        workers = itertools.cycle(zip(self._threads, self._examiners, strict=True))
        shared = zip(workers, items, strict=False)
        jobs = [thread.submit(work, examiner, item) for (thread, examiner), item in shared]
        first = self._share
        for done, job in enumerate(jobs, 1):
            yield self._result_of(job)
            self._share = first + (until - first) * done / len(jobs)

    def _result_of(self, work: Future[T]) -> T:
        while wait([work], _POLL_SECONDS).not_done:
            self._while_waiting()
            for examiner in self._examiners if self._is_past(_SHRUNK) else ():
                examiner.interrupt()
        return work.result()

    @property
    def _has_suspects(self) -> bool:
        return any(symptom.is_serious for symptom in list(self.suspicions))

    @property
    def _is_search_late(self) -> bool:
        """With nothing to examine, it may have that time too."""
        return self._is_past(_SEARCHED if self._has_suspects else _CONFIRMED)

    def _is_past(self, share: float) -> bool:
        return time.monotonic() - self._began > share * self._choices.seconds


def _without_what_follows(finds: list[GameFind]) -> list[GameFind]:
    """A player that is thrown out of its level, or passes through a wall, then escapes too."""
    own = [find.fault for find in finds if find.fault.body == PLAYER and find.is_serious]
    if not any(fault.kind in (TUNNEL.name, TELEPORT.name, STUCK.name) for fault in own):
        return finds
    return [find for find in finds if (find.fault.body, find.fault.kind) != (PLAYER, ESCAPE.name)]


def _plays_the_same(process: GameProcess, seen: RouteSighting) -> bool:
    """If so, the suspicion came of what had not yet been learned about the solids."""
    frames = process.play(seen.route, len(seen.route) - 1).frames
    return bool(frames and seen.frames) and frames[-1].player == seen.frames[-1].player


def work_out(game: Game, choices: GameChoices, progress: Progress = unwatched) -> Understanding:
    with ExitStack() as stack:
        return _GameSource(game, choices, progress, stack).understand()


def hunt_game(
    game: Game,
    choices: GameChoices,
    progress: Progress = unwatched,
    show: Callable[[GameHunt], object] | None = None,
) -> GameHunt:
    with ExitStack() as stack:
        source = _GameSource(game, choices, progress, stack)
        try:
            source.understand()
        except InputError as error:
            source.do_without_a_player(error)
        return source.hunt(show)


def _has_many_alike(symptom: Symptom, before: Sequence[Symptom]) -> bool:
    """One bug may raise errors in very many words, all at one line."""
    alike = (each.kind == "error" and each.detail[0] == symptom.detail[0] for each in before)
    return sum(alike) >= _MOST_ERRORS_AT_A_LINE
