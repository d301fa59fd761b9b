"""A hunt of a whole game: work it out, search it, examine what was seen, and shrink that."""

import itertools
import math
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from visualizer.core.errors import InputError
from visualizer.core.progress import Progress, unwatched
from visualizer.hunts.game.choices import GameChoices
from visualizer.hunts.game.examining import Examiner
from visualizer.hunts.game.exploring import LEAD_IN, Visit
from visualizer.hunts.game.finds import GameFind, as_it_was_seen, confirmed, shrunk
from visualizer.hunts.game.frames import frames_in
from visualizer.hunts.game.guessing.understanding import Understanding, understand_game
from visualizer.hunts.game.report import INTERRUPTED, GameHunt, GameReach
from visualizer.hunts.game.suspects import Sighting, Suspicion, Symptom, sightings_in, symptom_of
from visualizer.hunts.pool import WORKERS
from visualizer.referee.faults import BIAS, INSIDE, Fault
from visualizer.referee.groups import Origin
from visualizer.usercode.game.process import Failures, GameProcess
from visualizer.usercode.game.protocol import GameReply
from visualizer.usercode.game.script import Game
from visualizer.usercode.protocol import RawFailure

SEARCH_SECONDS = 16.0
_MOST_MINOR_SYMPTOMS, _MOST_ERRORS_AT_A_LINE = 24, 5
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
        self._failures = Failures()
        self._players = [
            stack.enter_context(GameProcess(game, self._failures)) for _ in range(WORKERS)
        ]
        self._watchers = [
            stack.enter_context(GameProcess(game, is_followable=True)) for _ in range(WORKERS)
        ]
        # One thread for each pair of sessions, which keeps their work in order.
        self._threads = [stack.enter_context(ThreadPoolExecutor(1)) for _ in range(WORKERS)]
        stack.callback(self._interrupt)
        self.suspicions = defaultdict[Symptom, Suspicion](Suspicion)
        self.meant: list[Fault] = []
        self.seconds, self._has_failed = 0.0, False
        self.frames, self.stop, self.has_scrolled = 0, "", False
        self._examined: set[Symptom] = set()

    @property
    def _now(self) -> float:
        return time.monotonic() - self._failures.seconds_waited

    def _interrupt(self) -> None:
        for session in (*self._players, *self._watchers):
            session.interrupt()

    def _result_of(self, work: Future[T]) -> T:
        while wait([work], _POLL_SECONDS).not_done:
            self._progress(self._share)
        return work.result()

    def cast(self) -> Understanding:
        work = self._threads[0].submit(
            understand_game, self._players[0], self._choices, self._game.seed
        )
        while wait([work], _POLL_SECONDS).not_done:
            self._progress(0)
            if self._failures.hangs_too_often:
                self._players[0].interrupt()
        self.understanding = work.result()
        for session in self._players:
            session.watched, session.home = (
                self.understanding.watched,
                self.understanding.opening[:-LEAD_IN],
            )
        return self.understanding

    def do_without_a_player(self, error: InputError, stack: ExitStack) -> None:
        """What went wrong while the game was being worked out is still a fault."""
        if not self._failures.faults:
            raise error
        if self._failures.hangs_too_often or not self._players[0].about.all_keys:
            error = InputError("it fails too soon, or too often.")
        self.understanding = Understanding.undecided(error)
        self._players[0] = stack.enter_context(GameProcess(self._game, self._failures))

    def so_far(self, finds: Sequence[GameFind] = ()) -> GameHunt:
        understanding = self.understanding._replace(scrolls=self.has_scrolled)
        name, lacking = self._game.script.name, self._failures.unsupported
        return GameHunt(
            name,
            understanding,
            GameReach.of(understanding),
            self.frames,
            self.seconds,
            finds,
            self.meant,
            self.stop,
            lacking=self._game.told(lacking) if lacking else "",
        )

    def search(self, show: Callable[[GameHunt], None] | None) -> None:
        """Each worker has its next visit in hand while its last is judged here."""
        began, asked, can_fork = self._now, 0, self._players[0].can_fork
        self._deadline = self._deadline_in(SEARCH_SECONDS)
        queue, shown = deque[tuple[Visit, Future[list[GameReply]]]](), 0.0
        for serial in itertools.count():
            frames = self._choices.frames
            done = asked / frames if frames else (self._now - began) / SEARCH_SECONDS
            self._share = _SEARCH_SHARE * min(done, 1)
            if done < 1 and not self.stop:
                visit, worker = self.understanding.explorer.next_visit(can_fork), serial % WORKERS
                asked += visit.since + sum(len(route) - visit.since for route in visit.routes)
                queue.append(
                    (visit, self._threads[worker].submit(self._visit, self._players[worker], visit))
                )
            elif not queue:
                self.seconds = self._now - began
                return
            if len(queue) >= 2 * WORKERS or done >= 1 or self.stop:
                visit, work = queue.popleft()
                try:
                    self._take_in(visit, self._result_of(work))
                except InputError as error:  # What has been seen so far still counts.
                    self.stop = self.stop or str(error).rstrip(".")
                if show and time.monotonic() > shown + _GLIMPSE_SECONDS:
                    show(self.so_far())
                    shown = time.monotonic()

    def _visit(self, session: GameProcess, visit: Visit) -> list[GameReply]:
        replies = []
        for route in visit.routes:
            if self.stop or self._now > self._deadline:
                break
            replies.append(reply := session.play(route, visit.since, mark=True))
            if reply.failure and reply.failure.kind in ("hung", "died"):
                break
        return replies

    def _take_in(self, visit: Visit, replies: list[GameReply]) -> None:
        understanding, since = self.understanding, visit.since
        self.frames += since * bool(replies)
        for route, reply in zip(visit.routes, replies, strict=False):
            frames = frames_in(reply, route[since:])
            self.frames += len(frames)
            self.has_scrolled |= any(reply.scroll)
            understanding.roles.learn(frames)
            understanding.explorer.note(route, since, frames)
            for seen in sightings_in(
                route, since, reply, frames, understanding.roles, understanding.controls
            ):
                self.suspicions[seen.symptom].add(seen)
                is_new = seen.symptom.kind == INSIDE.name and len(seen.route) > since + LEAD_IN + 1
                if is_new and not seen.symptom.is_serious:
                    understanding.explorer.note_lead(seen.route)
        if self._failures.hangs_too_often:
            self.stop = self.stop or "the game hangs"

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

    def finds(self) -> list[GameFind]:
        pairs = zip(self._players, self._watchers, strict=True)
        examiners = [
            Examiner(plain, followed, self.understanding.cast) for plain, followed in pairs
        ]
        for session in self._players:  # A find must show in a fresh process.
            session.close()
        self._deadline = self._deadline_in(_EXAMINING_SECONDS)
        found = _by_cause(self._newly_examined(examiners))
        self.meant = [fault for examiner in examiners for fault in examiner.meant]
        if not self.stop:
            shrink = partial(self._shrink, examiners, max(len(found), WORKERS))
            found = list(self._each(shrink, found, 1))
        # Examining and shrinking play new keys, on which the game may fail in a new way.
        while later := self._newly_examined(examiners):
            found = _by_cause([*found, *later])
        return found

    def _newly_examined(self, examiners: Sequence[Examiner]) -> list[GameFind]:
        for route, raw_failure in list(self._failures.faults.values()):
            if (symptom := symptom_of(raw_failure)) not in self.suspicions:
                self.suspicions[symptom].add(Sighting(symptom, route, raw_failure, ()))
        is_even = self.understanding.roles.is_even
        fresh = [each for each in self.suspicions if each not in self._examined]
        self._examined.update(fresh)
        symptoms = (each for each in fresh if not (each.kind == BIAS.name and is_even))
        ranked = sorted(symptoms, key=lambda each: (not each.is_serious, -each.rank))
        ranked = [s for at, s in enumerate(ranked) if s.is_serious or at < _MOST_MINOR_SYMPTOMS]
        ranked = [s for at, s in enumerate(ranked) if not _has_many_alike(s, ranked[:at])]
        examined = self._each(partial(self._examine, examiners), ranked, max(self._share, 0.85))
        return list(itertools.chain.from_iterable(examined))

    def _deadline_in(self, seconds: float) -> float:
        """A number of frames gives the same finds each time, and a time keeps a slow game short."""
        return math.inf if self._choices.frames else self._now + seconds

    def _examine(
        self, examiners: Sequence[Examiner], worker: int, symptom: Symptom
    ) -> list[GameFind]:
        examiner, suspicion, has_repeated = examiners[worker], self.suspicions[symptom], False
        is_a_failure = isinstance(suspicion.examples[0].what, RawFailure)
        finds = list[GameFind]()
        for serial, seen in enumerate(suspicion.examples):
            # However slow the game, time must not hide a serious symptom or make a pass.
            is_needed = symptom.is_serious and not (
                serial and self._has_failed and not self._choices.is_thorough
            )
            if self._now > self._deadline and not is_needed:
                break
            with suppress(InputError):  # It then stands as it was seen.
                found = confirmed(examiner, symptom, seen.route, seen.lasted)
                if isinstance(found, GameFind):
                    self._has_failed |= found.fault.is_serious
                    finds.append(found)
                    if is_a_failure or not self._choices.is_thorough:
                        break
                has_repeated |= bool(found) or self._plays_the_same(worker, seen)
        if not finds and (is_a_failure or not has_repeated):
            finds += filter(None, [as_it_was_seen(examiner, suspicion.examples[0])])
        return [replace(find, count=max(suspicion.times // len(finds), 1)) for find in finds]

    def _shrink(
        self, examiners: Sequence[Examiner], shares: int, worker: int, find: GameFind
    ) -> GameFind:
        session = self._players[worker]
        until = session.frames + max(_SHRINKING_SHARE * self.frames / shares, _FEWEST_TO_SHRINK)
        deadline = self._deadline_in(_SHRINKING_SECONDS * WORKERS / shares)

        def has_time() -> bool:
            is_early = session.frames < until and self._now < deadline
            return is_early and not self._failures.hangs_too_often

        with suppress(InputError):
            return shrunk(
                session, examiners[worker], find, len(self.understanding.opening), has_time
            )
        return find

    def _plays_the_same(self, worker: int, seen: Sighting) -> bool:
        """If so, the suspicion came of what had not yet been learned about the solids."""
        frames = self._players[worker].play(seen.route, len(seen.route) - 1).frames
        return bool(frames and seen.frames) and frames[-1].player == seen.frames[-1].player


def work_out(game: Game, choices: GameChoices, progress: Progress = unwatched) -> Understanding:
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
        try:
            hunter.cast()
        except InputError as error:
            hunter.do_without_a_player(error, stack)
            return hunter.so_far(hunter.finds())
        try:
            hunter.search(show)
        except KeyboardInterrupt:
            hunter.stop = INTERRUPTED
        return hunter.so_far(hunter.finds())


def _has_many_alike(symptom: Symptom, before: Sequence[Symptom]) -> bool:
    """One bug may raise errors in very many words, all at one line."""
    alike = (each.kind == "error" and each.detail[0] == symptom.detail[0] for each in before)
    return sum(alike) >= _MOST_ERRORS_AT_A_LINE


def _by_cause(finds: list[GameFind]) -> list[GameFind]:
    """The worst of each. A serious one hides the minor ones of its kind."""
    kept: dict[Origin, GameFind] = {}
    # One whose beginning is not known goes with one at the same line whose beginning is.
    rooted = {f.origin._replace(root=None): f.origin for f in finds[::-1] if f.origin.root}
    for find in sorted(
        finds, key=lambda f: (not f.fault.is_serious, not f.origin.root, -f.fault.size)
    ):
        known = kept.get(origin := rooted.get(find.origin, find.origin))
        kept[origin] = replace(known, count=known.count + find.count) if known else find
    serious = {find.fault.kind for find in kept.values() if find.fault.is_serious}
    # What also happens in frames of the usual length is not caused by a long one.
    plain = {origin._replace(root=None) for origin in kept if origin.involves != "long frame"}
    return [
        find
        for origin, find in sorted(
            kept.items(), key=lambda each: (not each[1].fault.is_serious, -each[1].count)
        )
        if (find.fault.is_serious or origin.kind not in serious)
        and (
            origin.involves != "long frame" or origin._replace(involves="", root=None) not in plain
        )
    ]
