"""The hunt's work, done in processes of their own so that it has two cores."""

import dataclasses
import os
import pickle
import random
import sys
import time
import traceback
from collections import Counter, deque
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from visualizer.core.errors import InputError
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.processes import ENDING_SIGNALS, on_signals
from visualizer.hunts.function.aiming import Aim, can_reach, follow_ups, shift_for, trials
from visualizer.hunts.function.cures import CureTests
from visualizer.hunts.function.finds import FunctionFind, Sighting, Symptom, aftermath_of, find_of
from visualizer.hunts.function.reach import Reach
from visualizer.hunts.function.screening import doubtful
from visualizer.hunts.function.trial import WALK_SPEED, WALK_TICKS, Stage, Trial, is_legal, shrink
from visualizer.platformer.pipeline.state import MoveAnswers
from visualizer.platformer.pipeline.tick import ticks_from
from visualizer.platformer.scenes.scene import Scene
from visualizer.platformer.scenes.world import World, first_world
from visualizer.referee.faults import CRUSH, ERROR, INSIDE, TELEPORT, TUNNEL
from visualizer.referee.groups import FaultLog, by_cause
from visualizer.usercode.function import process_of

_SITES_IN_A_BATCH = 20
_SITES_IN_A_ROUND = 10
_LONGEST_BATCH_SECONDS = 8.0
_TRIALS_ASKED_AGAIN = 12
_FOLLOWED_IN_A_BATCH = 3
_OUTCOMES = (TELEPORT.name, TUNNEL.name, ERROR.name)
_MOST_BODY_TICKS = 20_000
_QUICK_SECONDS = 0.05


class Brief(NamedTuple):
    level: Scene
    aim: Aim
    seed: int
    reach: Reach
    is_course: bool
    is_described: bool
    """Whether the user has said what steps their game can make."""


class Batch(NamedTuple):
    moves: int
    sightings: dict[Symptom, Sighting]
    stop: Literal["hung", "slow"] | None = None
    """Why there is no sense in going on."""
    is_unsteady: bool = False


class Worker:
    def __init__(self, brief: Brief) -> None:
        self._brief, self._sites, self._stage = brief, brief.reach.edges(), Stage(brief.level)
        self._aim = brief.aim._replace(is_whole=self._keeps_whole_pixels())
        began = time.monotonic()
        self._keeps_whole_pixels()
        self._is_quick = time.monotonic() - began < _QUICK_SECONDS
        """Whether a round of calls can be waited for without a look at the clock."""
        self._earliest: dict[Trial, World] = {}
        """How some trials ended, to see whether they always do."""
        self._stop: Literal["hung", "slow"] | None = None
        self._is_fresh = False

    def search(self, serial: int) -> Batch:
        moves, sightings = 0, dict[Symptom, Sighting]()
        deadline = time.monotonic() + _LONGEST_BATCH_SECONDS
        rounds, followed = deque([] if self._stop else self._rounds(serial)), Counter[Symptom]()
        while rounds and not self._stop:
            moves += sum(trial.ticks for trial in rounds[0])
            for trial, answers in self._doubtful(rounds.popleft()):
                for symptom, seen in self._sightings(trial, answers).items():
                    sightings[symptom] = (
                        sightings[symptom].plus(seen) if symptom in sightings else seen
                    )
                    self._stop = "hung" if seen.failure and seen.failure.is_fatal else self._stop
                    followed[symptom] += symptom.kind == INSIDE.name and not trial.known_ticks
                    if 0 < followed[symptom] <= _FOLLOWED_IN_A_BATCH and not trial.known_ticks:
                        rounds.append(list(follow_ups(trial, seen.tick, self._aim)))
                self._stop = self._stop or ("slow" if time.monotonic() > deadline else None)
                if self._stop:
                    break
            self._stop = self._stop or ("slow" if time.monotonic() > deadline else None)
        return Batch(moves, sightings, self._stop, self._stop != "hung" and self._is_unsteady())

    def _doubtful(self, trials: list[Trial]) -> Iterator[tuple[Trial, MoveAnswers]]:
        """The first few are run in full, so that they can be asked again."""
        move = self._brief.level.move
        if move and self._is_quick and len(self._earliest) >= _TRIALS_ASKED_AGAIN:
            return doubtful(move, trials)
        return ((trial, {}) for trial in trials)

    def describe(self, symptom: Symptom, seen: Sighting, seconds: float) -> FunctionFind:
        """Shrunk for at most that long, and with its cause; or as it was, if it will not repeat."""
        trial, deadline, level = seen.trial, time.monotonic() + seconds, self._brief.level
        if seen.failure and seen.failure.is_fatal:
            return find_of(seen, self._stage.scene_of(trial), None)
        if level.move and not self._is_fresh:
            self._is_fresh = bool(process_of(level.move).start())

        def fails(tried: Trial) -> bool:
            is_possible = tried.is_walk or self._aim.allows(tried)
            return is_possible and time.monotonic() < deadline and symptom in self._sightings(tried)

        def is_allowed(box: Box) -> bool:
            home = replace(trial, box=box, solids=solids).shifted(-trial.shift)
            return is_legal(box, solids) and can_reach(home.box, home.solids, self._brief.reach)

        if any(trial.shift) and fails(home := trial.shifted(-trial.shift)):
            trial = home
        solids = trial.solids
        if not trial.is_walk and fails(trial) and fails(trial):
            trial = shrink(trial, fails, is_allowed)
        ticks = list(self._stage.ticks_of(trial, explains=True))
        again = [
            Sighting.of(trial, fault, tick)
            for tick in ticks
            for fault in tick.faults()
            if (fault.kind, fault.is_serious) == symptom[:2] and tick.tick > trial.known_ticks
        ]
        if not again or any(tick.is_unsteady for tick in ticks):
            return find_of(seen, self._stage.scene_of(seen.trial), False)
        best = again[0]._replace(times=seen.times, spots=seen.spots)
        # A body that stays inside is there because of the tick in which it went in.
        entry = next(
            ((t.tick, f) for t in ticks for f in t.faults() if f.kind == INSIDE.name), None
        )
        at = entry[0] if entry and symptom.kind == INSIDE.name else best.tick
        cure = "" if best.failure else CureTests(self._stage, trial, best.fault, at).cure()
        is_later = entry and entry[0] < best.tick and symptom.kind == TELEPORT.name
        if entry and is_later and entry[1].cause.deed == "pushes":
            return aftermath_of(*entry, best, ticks[0].scene)
        return find_of(best, ticks[0].scene, True, cure)

    def _rounds(self, serial: int) -> Iterator[list[Trial]]:
        """The function is asked about all of a round at once."""
        brief, chance = self._brief, random.Random(f"{self._brief.seed} {serial}")
        gathered: list[Trial] = []
        for site in range(1, _SITES_IN_A_BATCH + 1):
            aimed = list(trials(chance, self._stage, brief.reach, self._sites, self._aim))
            if aimed and brief.is_course:
                shift = shift_for(chance, aimed[0].box.origin, brief.level.tilemaps[0].tile_size.x)
                shift = shift if brief.aim.start(shift).origin == shift else ZERO
                solids = aimed[0].shifted(shift).solids
                aimed = [
                    replace(t, box=t.box.moved(shift), solids=solids, shift=shift) for t in aimed
                ]
            gathered += aimed
            # The first trials are run in full, and a slow function must not be waited for long.
            if site % _SITES_IN_A_ROUND == 0 or not self._is_quick or (serial < 2 and site == 1):
                yield gathered
                gathered = []
        if serial == 0 and not brief.aim.unit and brief.aim.max_step.x >= WALK_SPEED:
            home = Box(*Vec(*self._sites[len(self._sites) // 2].round().tolist()), *brief.aim.size)
            yield [Trial(home, ZERO, (), WALK_TICKS, is_walk=True)]

    def run_the_level(self, keys: bytes) -> list[FunctionFind]:
        """With its own bodies and input, so that a hunt finds at least what a run shows."""
        scene, log, failure = dataclasses.replace(self._brief.level, keys=keys), FaultLog(), None
        length = min(max(scene.ticks, len(keys)), _MOST_BODY_TICKS // max(len(scene.bodies), 1))
        deadline = time.monotonic() + _LONGEST_BATCH_SECONDS
        for tick in ticks_from(scene, first_world(scene), length):
            wishes = (watch.wished for watch in tick.after.watches.values() if watch.wished)
            if self._brief.is_described and any(self._aim.step(wish) != wish for wish in wishes):
                break
            for fault in tick.faults():
                log.add(tick.tick, fault)
            if (failure := tick.after.failure) or time.monotonic() > deadline:
                break
        finds = []
        for group in filter(lambda group: group.is_serious, by_cause(log.spans)):
            span, start = group.worst, scene.bodies[scene.index_of(group.worst.body) or 0].box
            fault = replace(span.first, is_serious=True)
            own = failure if fault.kind == ERROR.name else None
            seen = Sighting(Trial(start, ZERO, ()), fault, span.tick, own, len(group.spans), [])
            find = find_of(seen, scene, None)
            whole = dataclasses.replace(find.scene, ticks=span.last_tick + 4)
            finds.append(dataclasses.replace(find, scene=whole, is_shrunk=False))
        return finds

    def _sightings(
        self, trial: Trial, answers: MoveAnswers | None = None
    ) -> dict[Symptom, Sighting]:
        """Up to the first tick that has a serious fault: what follows is only its aftermath."""
        found: dict[Symptom, Sighting] = {}
        has_failed = False
        for tick in self._stage.ticks_of(trial, answers=answers):
            if tick.tick == 1 and len(self._earliest) < _TRIALS_ASKED_AGAIN:
                self._earliest.setdefault(trial, tick.after)
            faults = list(tick.faults())
            if tick.tick <= trial.known_ticks:
                has_failed |= any(fault.is_serious for fault in faults)
                continue
            # A body that is thrown often lands in a solid, or beyond one, for that one reason.
            for fault in [f for f in faults if f.kind == TELEPORT.name] or faults:
                is_news = fault.kind in _OUTCOMES or (fault.kind == INSIDE.name and not has_failed)
                if (
                    fault.is_serious and is_news
                    if trial.known_ticks
                    else fault.is_serious or fault.kind != CRUSH.name
                ):
                    found.setdefault(Symptom.of(fault, tick), Sighting.of(trial, fault, tick))
            if any(symptom.is_serious for symptom in found):
                break
        return found

    def _is_unsteady(self) -> bool:
        earliest = reversed(self._earliest.items()) if self._brief.level.move else ()
        return any(next(self._stage.ticks_of(t)).after.states != end.states for t, end in earliest)

    def _keeps_whole_pixels(self) -> bool:
        aim = self._brief.aim
        trial = Trial(aim.start(Vec(100.3, 100.3)), aim.step(Vec(1.4, 1.4)), ())
        end = next(self._stage.ticks_of(trial)).after.states[0].box
        return end.left % 1 == 0 or end.top % 1 == 0


def serve() -> None:
    """Reads a brief, and then requests: each is the name of a method, and its arguments."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    on_signals(sys.exit, *ENDING_SIGNALS)
    # What the user's code prints in so many calls would bury the finds.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)

    def answer(value: object) -> None:
        pickle.dump(value, answers)
        answers.flush()

    try:
        worker = Worker(pickle.load(requests))
        while True:
            name, arguments = pickle.load(requests)
            answer(getattr(worker, name)(*arguments))
    except (EOFError, OSError):
        return
    except InputError as error:
        answer(error)
    except Exception:  # A fault of ours, to be raised where it can be seen.
        answer(RuntimeError(traceback.format_exc()))
