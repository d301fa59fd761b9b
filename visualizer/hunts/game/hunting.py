"""A hunt of a whole game: work it out, search it, examine what was seen, and shrink that."""

import itertools
import math
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from visualizer.core.progress import Progress, unwatched
from visualizer.guests.game import Session
from visualizer.guests.game_protocol import GameReply
from visualizer.guests.game_script import Game
from visualizer.hunts.game.casting import Casting, cast_game
from visualizer.hunts.game.choices import GameChoices
from visualizer.hunts.game.exploring import LEAD_IN, Visit
from visualizer.hunts.game.finds import GameFind, as_it_was_seen, confirmed, shrunk
from visualizer.hunts.game.reach import GameReach
from visualizer.hunts.game.report import INTERRUPTED, GameHunt
from visualizer.hunts.game.suspects import Sighting, Suspicion, Symptom, sightings_in
from visualizer.hunts.pool import WORKERS
from visualizer.referee.fault import Fault
from visualizer.referee.groups import Origin
from visualizer.referee.kinds import BIAS, INSIDE
from visualizer.runs.game.examining import Examiner
from visualizer.runs.game.frames import frames_in

SEARCH_SECONDS = 16.0
_MOST_SYMPTOMS, _MOST_HANGS = 24, 2
_SHRINKING_SHARE, _FEWEST_TO_SHRINK = 0.45, 6000
_EXAMINING_SECONDS, _SHRINKING_SECONDS = 8.0, 7.0
_SEARCH_SHARE = 0.7
_POLL_SECONDS, _GLIMPSE_SECONDS = 0.05, 1.0

T = TypeVar("T")


class _Hunter:
    def __init__(
        self, game: Game, choices: GameChoices, progress: Progress, stack: ExitStack
    ) -> None:
        self._game, self._choices, self._progress, self._share = game, choices, progress, 0.0
        self._players = [stack.enter_context(Session(game)) for _ in range(WORKERS)]
        self._watchers = [
            stack.enter_context(Session(game, is_followable=True)) for _ in range(WORKERS)
        ]
        # One thread for each pair of sessions, which keeps their work in order.
        self._threads = [stack.enter_context(ThreadPoolExecutor(1)) for _ in range(WORKERS)]
        stack.callback(self._interrupt)
        self.suspicions = defaultdict[Symptom, Suspicion](Suspicion)
        self.meant: list[Fault] = []
        self.seconds, self._has_failed = 0.0, False
        self.frames, self.stop, self.has_scrolled = 0, "", False

    def _interrupt(self) -> None:
        for session in (*self._players, *self._watchers):
            session.interrupt()

    def _result_of(self, work: Future[T]) -> T:
        while wait([work], _POLL_SECONDS).not_done:
            self._progress(self._share)
        return work.result()

    def cast(self) -> Casting:
        work = self._threads[0].submit(cast_game, self._players[0], self._choices, self._game.seed)
        self.casting = self._result_of(work)
        for session in self._players:
            session.watched, session.home = self.casting.watched, self.casting.opening[:-LEAD_IN]
        return self.casting

    def so_far(self, finds: Sequence[GameFind] = ()) -> GameHunt:
        casting = self.casting._replace(scrolls=self.has_scrolled)
        name = self._game.script.name
        return GameHunt(
            name,
            casting,
            GameReach.of(casting),
            self.frames,
            self.seconds,
            finds,
            self.meant,
            self.stop,
        )

    def search(self, show: Callable[[GameHunt], None] | None) -> None:
        """Each worker has its next visit in hand while its last is judged here."""
        began, asked, can_fork = time.monotonic(), 0, self._players[0].can_fork
        self._deadline = self._deadline_in(SEARCH_SECONDS)
        queue, shown = deque[tuple[Visit, Future[list[GameReply]]]](), 0.0
        for serial in itertools.count():
            frames = self._choices.frames
            done = asked / frames if frames else (time.monotonic() - began) / SEARCH_SECONDS
            self._share = _SEARCH_SHARE * min(done, 1)
            if done < 1 and not self.stop:
                visit, worker = self.casting.explorer.next_visit(can_fork), serial % WORKERS
                asked += visit.since + sum(len(route) - visit.since for route in visit.routes)
                queue.append(
                    (visit, self._threads[worker].submit(self._visit, self._players[worker], visit))
                )
            elif not queue:
                self.seconds = time.monotonic() - began
                return
            if len(queue) >= 2 * WORKERS or done >= 1 or self.stop:
                visit, work = queue.popleft()
                self._take_in(visit, self._result_of(work))
                if show and time.monotonic() > shown + _GLIMPSE_SECONDS:
                    show(self.so_far())
                    shown = time.monotonic()

    def _visit(self, session: Session, visit: Visit) -> list[GameReply]:
        replies = []
        for route in visit.routes:
            if self.stop or time.monotonic() > self._deadline:
                break
            replies.append(reply := session.play(route, visit.since, mark=True))
            if reply.failure and reply.failure.kind in ("hung", "died"):
                break
        return replies

    def _take_in(self, visit: Visit, replies: list[GameReply]) -> None:
        casting, since = self.casting, visit.since
        self.frames += since * bool(replies)
        for route, reply in zip(visit.routes, replies, strict=False):
            frames = frames_in(reply, route[since:])
            self.frames += len(frames)
            self.has_scrolled |= any(reply.scroll)
            casting.roles.learn(frames)
            casting.explorer.note(route, since, frames)
            for seen in sightings_in(route, since, reply, frames, casting.roles, casting.controls):
                self.suspicions[seen.symptom].add(seen)
                is_new = seen.symptom.kind == INSIDE.name and len(seen.route) > since + LEAD_IN + 1
                if is_new and not seen.symptom.is_serious:
                    casting.explorer.note_lead(seen.route)
        hangs = (
            each.times for symptom, each in self.suspicions.items() if symptom.detail[0] == "hung"
        )
        self.stop = self.stop or "the game hangs" * (sum(hangs) >= _MOST_HANGS)

    def _each(
        self, work: Callable[[int, Any], T], items: Sequence[Any], until: float
    ) -> Iterator[T]:
        jobs = [
            self._threads[i % WORKERS].submit(work, i % WORKERS, item)
            for i, item in enumerate(items)
        ]
        first = self._share
        for done, job in enumerate(jobs, 1):
            yield self._result_of(job)
            self._share = first + (until - first) * done / len(jobs)

    def finds(self, shrinks: bool) -> list[GameFind]:
        examiners = [Examiner(session, self.casting.cast) for session in self._watchers]
        self._deadline = self._deadline_in(_EXAMINING_SECONDS)
        is_even = self.casting.roles.is_even
        symptoms = (each for each in self.suspicions if not (each.kind == BIAS.name and is_even))
        ranked = sorted(symptoms, key=lambda each: (not each.is_serious, -each.rank))
        examined = self._each(partial(self._examine, examiners), ranked[:_MOST_SYMPTOMS], 0.85)
        found = _by_cause(list(filter(None, examined)))
        self.meant = [fault for examiner in examiners for fault in examiner.meant]
        shrink = partial(self._shrink, examiners, max(len(found), WORKERS))
        return list(self._each(shrink, found, 1)) if shrinks else found

    def _deadline_in(self, seconds: float) -> float:
        """A number of frames gives the same finds each time, and a time keeps a slow game short."""
        return math.inf if self._choices.frames else time.monotonic() + seconds

    def _examine(
        self, examiners: Sequence[Examiner], worker: int, symptom: Symptom
    ) -> GameFind | None:
        examiner, suspicion, has_repeated = examiners[worker], self.suspicions[symptom], False
        for serial, seen in enumerate(suspicion.examples):
            # However slow the game, time must not hide a serious symptom or make a pass.
            is_needed = symptom.is_serious and not (serial and self._has_failed)
            if time.monotonic() > self._deadline and not is_needed:
                return None
            found = confirmed(examiner, self._game, symptom, seen.route, seen.lasted)
            if isinstance(found, GameFind):
                self._has_failed |= found.fault.is_serious
                return replace(found, count=suspicion.times)
            has_repeated |= found or self._plays_the_same(worker, seen)
        unsure = (
            None if has_repeated else as_it_was_seen(examiner, self._game, suspicion.examples[0])
        )
        return unsure and replace(unsure, count=suspicion.times)

    def _shrink(
        self, examiners: Sequence[Examiner], shares: int, worker: int, find: GameFind
    ) -> GameFind:
        session = self._players[worker]
        until = session.frames + max(_SHRINKING_SHARE * self.frames / shares, _FEWEST_TO_SHRINK)
        deadline = self._deadline_in(_SHRINKING_SECONDS * WORKERS / shares)

        def has_time() -> bool:
            return session.frames < until and time.monotonic() < deadline

        return shrunk(session, examiners[worker], find, len(self.casting.opening), has_time)

    def _plays_the_same(self, worker: int, seen: Sighting) -> bool:
        """If so, the suspicion came of what had not yet been learned about the solids."""
        frames = self._watchers[worker].play(seen.route, len(seen.route) - 1).frames
        return bool(frames and seen.frames) and frames[-1].player == seen.frames[-1].player


def work_out(game: Game, choices: GameChoices, progress: Progress = unwatched) -> Casting:
    with ExitStack() as stack:
        return _Hunter(game, choices, progress, stack).cast()


def hunt_game(
    game: Game,
    choices: GameChoices,
    progress: Progress = unwatched,
    show: Callable[[GameHunt], None] | None = None,
) -> GameHunt:
    """Ctrl+C ends the search, and gives what it has seen. `show` is given that now and then."""
    with ExitStack() as stack:
        hunter = _Hunter(game, choices, progress, stack)
        hunter.cast()
        try:
            hunter.search(show)
        except KeyboardInterrupt:
            hunter.stop = INTERRUPTED
        return hunter.so_far(hunter.finds(shrinks=not hunter.stop))


def _by_cause(finds: list[GameFind]) -> list[GameFind]:
    """The worst of each. A serious one hides the minor ones of its kind."""
    kept: dict[Origin, GameFind] = {}
    for find in sorted(finds, key=lambda find: (not find.fault.is_serious, -find.fault.size)):
        known = kept.get(find.origin)
        kept[find.origin] = replace(known, count=known.count + find.count) if known else find
    serious = {find.fault.kind for find in kept.values() if find.fault.is_serious}
    # What also happens in frames of the usual length is not caused by a long one.
    plain = {origin for origin in kept if origin.involves != "long frame"}
    return [
        find
        for origin, find in sorted(
            kept.items(), key=lambda each: (not each[1].fault.is_serious, -each[1].count)
        )
        if (find.fault.is_serious or origin.kind not in serious)
        and (origin in plain or origin._replace(involves="") not in plain)
    ]
