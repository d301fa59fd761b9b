"""A whole game as the source of a hunt. It is worked out first, and then played by two workers."""

import itertools
import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from visualizer.core.errors import InputError
from visualizer.core.progress import Progress, unwatched
from visualizer.hunts.finds import Find, Symptom, grouped
from visualizer.hunts.game.choices import GameChoices
from visualizer.hunts.game.examining import Examiner
from visualizer.hunts.game.exploring import LEAD_IN, Visit
from visualizer.hunts.game.frames import frames_in
from visualizer.hunts.game.guessing.understanding import Understanding, understand_game
from visualizer.hunts.game.recording import GameFind, Recording
from visualizer.hunts.game.report import GameHunt, GameReach
from visualizer.hunts.game.shrinking import shrunk
from visualizer.hunts.game.sightings import RouteSighting, sighted, sightings_in
from visualizer.hunts.pipeline import WORKERS, HuntSource
from visualizer.referee.faults import BIAS, INSIDE
from visualizer.usercode.game.process import Failures, GameProcess
from visualizer.usercode.game.protocol import GameReply
from visualizer.usercode.game.script import Game
from visualizer.usercode.protocol import RawFailure

SEARCH_SECONDS = 16.0
_MOST_ERRORS_AT_A_LINE = 5
_SHRINKING_SHARE, _FEWEST_TO_SHRINK = 0.45, 6000
_EXAMINING_SECONDS, _SHRINKING_SECONDS = 8.0, 7.0
_SEARCH_SHARE, _CONFIRMED_SHARE = 0.7, 0.85
_POLL_SECONDS, _GLIMPSE_SECONDS = 0.05, 1.0

T = TypeVar("T")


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
        self._frames, self._seconds = 0, 0.0
        self._has_failed = self._has_scrolled = False

    def understand(self) -> Understanding:
        process = self._examiners[0].plain
        work = self._threads[0].submit(understand_game, process, self._choices, self._game.seed)
        while wait([work], _POLL_SECONDS).not_done:
            self._while_waiting()
            if self._failures.hangs_too_often:
                process.interrupt()
        known = self._known = work.result()
        for examiner in self._examiners:
            examiner.plain.watched, examiner.plain.home = known.watched, known.opening[:-LEAD_IN]
        return known

    def do_without_a_player(self, error: InputError) -> None:
        """What went wrong while the game was being worked out is still a fault."""
        if not self._failures.faults:
            raise error
        if self._failures.hangs_too_often or not self._examiners[0].plain.about.all_keys:
            error = InputError("it fails too soon, or too often.")
        self._known, self._examiners[0] = Understanding.undecided(error), self._new_examiner()
        self._stack.callback(self._examiners[0].interrupt)

    def so_far(self) -> GameHunt:
        known, lacking = (
            self._known._replace(scrolls=self._has_scrolled),
            self._failures.unsupported,
        )
        meant = [fault for examiner in self._examiners for fault in examiner.meant]
        played = GameReach.of(known), self._frames, self._seconds, meant
        return GameHunt(
            self._game.script.name, known, *played, self._game.told(lacking) if lacking else ""
        )

    # The search

    def search(self) -> Iterator[None]:
        """Each worker has its next visit in hand while its last is judged here."""
        if self._known.doubt:
            return
        began, shown, queue = self._now, 0.0, deque[tuple[Visit, Future[list[GameReply]]]]()
        self._deadline = self._deadline_in(SEARCH_SECONDS)
        visits = self._visits(began)
        queue += itertools.islice(visits, 2 * WORKERS)
        while queue:
            visit, work = queue.popleft()
            try:
                self._take_in(visit, self._result_of(work))
            except InputError as error:  # What has been seen so far still counts.
                self.stop = self.stop or str(error).rstrip(".")
            queue += itertools.islice(visits, 1)
            if time.monotonic() > shown + _GLIMPSE_SECONDS:
                yield
                shown = time.monotonic()
        self._seconds = self._now - began

    def _visits(self, began: float) -> Iterator[tuple[Visit, Future[list[GameReply]]]]:
        """Each is begun as it is taken, until the frames or the time are used up."""
        asked, most, can_fork = 0, self._choices.frames, self._examiners[0].plain.can_fork
        for thread, examiner in itertools.cycle(zip(self._threads, self._examiners, strict=True)):
            done = asked / most if most else (self._now - began) / SEARCH_SECONDS
            self._share = _SEARCH_SHARE * min(done, 1)
            if done >= 1 or self.stop:
                return
            visit = self._known.explorer.next_visit(can_fork)
            asked += visit.since + sum(len(route) - visit.since for route in visit.routes)
            yield visit, thread.submit(self._play, examiner.plain, visit)

    def _play(self, process: GameProcess, visit: Visit) -> list[GameReply]:
        replies = []
        for route in visit.routes:
            if self.stop or self._now > self._deadline:
                break
            replies.append(reply := process.play(route, visit.since, mark=True))
            if reply.failure and reply.failure.kind in ("hung", "died"):
                break
        return replies

    def _take_in(self, visit: Visit, replies: list[GameReply]) -> None:
        roles, explorer, since = self._known.roles, self._known.explorer, visit.since
        self._frames += since if replies else 0
        for route, reply in zip(visit.routes, replies, strict=False):
            frames = frames_in(reply, route[since:])
            self._frames += len(frames)
            self._has_scrolled |= any(reply.scroll)
            roles.learn(frames)
            explorer.note(route, since, frames)
            for seen in sightings_in(route, since, reply, frames, roles):
                self.suspicions[seen.symptom].add(seen)
                is_new = seen.symptom.kind == INSIDE.name and len(seen.route) > since + LEAD_IN + 1
                if is_new and not seen.symptom.is_serious:
                    explorer.note_lead(seen.route)
        if self._failures.hangs_too_often:
            self.stop = self.stop or "the game hangs"

    # Examining

    def symptoms(self) -> list[Symptom]:
        """With every failure, whichever process played it and for whatever purpose."""
        for route, failure in list(self._failures.faults.values()):
            if (seen := sighted(route, failure)).symptom not in self.suspicions:
                self.suspicions[seen.symptom].add(seen)
        is_even = self._known.roles.is_even
        return [each for each in self.suspicions if not (each.kind == BIAS.name and is_even)]

    def examine(self, symptoms: list[Symptom]) -> list[GameFind]:
        """Shrinking is slow, so only the best of each cause is shrunk."""
        for examiner in self._examiners:
            examiner.use(self._known.setup).plain.close()  # A find must show in a fresh process.
        self._deadline = self._deadline_in(_EXAMINING_SECONDS)
        symptoms = [s for at, s in enumerate(symptoms) if not _has_many_alike(s, symptoms[:at])]
        confirmed = self._each(self._confirm, symptoms, max(self._share, _CONFIRMED_SHARE))
        finds = grouped(sorted(itertools.chain(*confirmed), key=lambda find: -find.fault.size))
        if self.stop:
            return finds
        return list(self._each(partial(self._shrink, max(len(finds), WORKERS)), finds, 1))

    def _confirm(self, examiner: Examiner, symptom: Symptom) -> list[GameFind]:
        suspicion, is_thorough = self.suspicions[symptom], self._choices.is_thorough
        is_a_failure = isinstance(suspicion.examples[0].what, RawFailure)
        finds, has_repeated = list[GameFind](), False
        for serial, seen in enumerate(suspicion.examples):
            # However slow the game, time must not hide a serious symptom or make a pass.
            is_spare = serial and self._has_failed and not is_thorough
            if self._now > self._deadline and (is_spare or not symptom.is_serious):
                break
            with suppress(InputError):  # It then stands as it was seen.
                found = examiner.confirm(seen)
                if isinstance(found, Find):
                    self._has_failed |= found.is_serious
                    finds.append(found)
                    if is_a_failure or not is_thorough:
                        break
                has_repeated |= bool(found) or _plays_the_same(examiner.plain, seen)
        if not finds and (is_a_failure or not has_repeated):
            finds += filter(None, [examiner.as_it_was_seen(suspicion.examples[0])])
        times = max(suspicion.times // max(len(finds), 1), 1)
        return [replace(find, symptom=symptom, count=times) for find in finds]

    def _shrink(self, shares: int, examiner: Examiner, find: GameFind) -> GameFind:
        process = examiner.plain
        until = process.frames + max(_SHRINKING_SHARE * self._frames / shares, _FEWEST_TO_SHRINK)
        deadline = self._deadline_in(_SHRINKING_SECONDS * WORKERS / shares)

        def has_time() -> bool:
            is_early = process.frames < until and self._now < deadline
            return is_early and not self._failures.hangs_too_often

        with suppress(InputError):
            return shrunk(examiner, find, len(self._known.opening), has_time)
        return find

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
        return work.result()

    @property
    def _now(self) -> float:
        return time.monotonic() - self._failures.seconds_waited

    def _deadline_in(self, seconds: float) -> float:
        """A number of frames gives the same finds each time, and a time keeps a slow game short."""
        return math.inf if self._choices.frames else self._now + seconds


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
