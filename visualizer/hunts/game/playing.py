"""A person plays the game in its own window, and its faults are gathered beside it."""

from collections import Counter, deque
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from visualizer.core.errors import InputError
from visualizer.hunts.finds import Find, Symptom
from visualizer.hunts.game.examining import LEAD_FRAMES, Examiner
from visualizer.hunts.game.experiments.understanding import Understanding
from visualizer.hunts.game.filming import AFTER_FRAMES, SHOWN_REACH_PX
from visualizer.hunts.game.frames import GameFrame, frames_in
from visualizer.hunts.game.recording import GameFind, Snapshot, snapshots_of
from visualizer.hunts.game.sightings import RouteSighting, sightings_in
from visualizer.usercode.game.process import GameProcess
from visualizer.usercode.game.protocol import IDLE, GameReply, Input, Screenshot
from visualizer.usercode.game.script import Game

_JUDGED_EVERY, _FIRST_PICTURE_AT = 15, 20
_MOST_TRIES = 4
"""To confirm one symptom."""


def first_picture(game: Game) -> Screenshot | None:
    """A moment after its start, as many games begin with a blank frame."""
    with GameProcess(game) as process:
        route = (IDLE,) * _FIRST_PICTURE_AT
        return next(iter(process.play(route, len(route) - 1, filmed=1).pictures), None)


class Playing:
    """Its shots and finds are for another thread to take, as they come."""

    def __init__(self, game: Game, understanding: Understanding) -> None:
        self._known = understanding
        self.route: list[Input] = []
        self.shots, self.finds = deque[Snapshot](), deque[GameFind]()
        self.complaint = ""
        self._frames, self._told_until = deque[GameFrame](maxlen=LEAD_FRAMES + _JUDGED_EVERY), 0
        self._suspects = SimpleQueue[RouteSighting | None]()
        self._live, self._examiner = GameProcess(game, is_live=True), Examiner(game)
        self._threads = [Thread(target=work, daemon=True) for work in (self._play, self._examine)]
        for thread in self._threads:
            thread.start()

    @property
    def is_running(self) -> bool:
        return self._threads[0].is_alive()

    @property
    def is_finished(self) -> bool:
        return not any(thread.is_alive() for thread in self._threads)

    def stop(self) -> None:
        """What has been seen is still examined."""
        self._live.interrupt()

    def abandon(self) -> None:
        self._live.interrupt()
        self._examiner.interrupt()

    def _play(self) -> None:
        self._live.watched, reply = self._known.watched, GameReply()
        try:
            with self._live:
                for reply in self._live.live(SHOWN_REACH_PX):
                    self._take_in(reply)
        except InputError as error:
            self.complaint = "" if self.route else str(error)
        if reply.failure and reply.failure.kind == "unsupported":
            self.complaint = self._live.game.told(reply.failure)
        self._judge(reply, is_last=True)
        self._suspects.put(None)

    def _take_in(self, reply: GameReply) -> None:
        if reply.held is None:
            return
        before, held = self._frames[-1] if self._frames else None, Input(*reply.held[1:])
        self.route.append(held)
        for frame in frames_in(reply, [held], before.near if before else ()):
            self._frames.append(frame)
            self.shots += snapshots_of([frame], self._known.kinds.of, before)
        if len(self.route) % _JUDGED_EVERY == 0:
            self._judge(GameReply(), is_last=False)

    def _judge(self, reply: GameReply, is_last: bool) -> None:
        frames, route, known = list(self._frames), tuple(self.route), self._known
        since, until = len(route) - len(frames), len(route) - AFTER_FRAMES * (not is_last)
        failed = GameReply(reply.failure)
        for seen in sightings_in(route, since, failed, frames, known.kinds, known.controls):
            if self._told_until < len(seen.route) <= until or seen.what is reply.failure:
                self._suspects.put(seen)
        self._told_until = until

    def _examine(self) -> None:
        tries = Counter[Symptom]()
        with suppress(InputError), self._examiner.use(self._known) as examiner:
            while seen := self._suspects.get():
                tries[seen.symptom] += 1
                if tries[seen.symptom] > _MOST_TRIES:
                    continue
                found = examiner.confirm(seen)
                if found is False and seen.symptom.kind == "error":
                    found = examiner.as_it_was_seen(seen) or False
                if isinstance(found, Find):
                    tries[seen.symptom] = _MOST_TRIES
                    self.finds.append(examiner.filmer.filmed(found))
