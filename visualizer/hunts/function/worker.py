"""The hunt's work, done in processes of their own so that it has two cores."""

import dataclasses
import os
import pickle
import random
import sys
import time
import traceback
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from typing import Literal, NamedTuple

from msgspec.structs import replace

from visualizer.core.errors import InputError
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.processes import ENDING_SIGNALS, on_signals
from visualizer.hunts.finds import Suspicion, Symptom
from visualizer.hunts.function.aiming import Aim, can_reach, follow_ups, shift_for, trials
from visualizer.hunts.function.cures import CureTests
from visualizer.hunts.function.finds import FunctionFind, TrialSighting, find_of, sighting_of
from visualizer.hunts.function.open_sides import open_sides, run_of
from visualizer.hunts.function.reach import Reach
from visualizer.hunts.function.screening import doubtful
from visualizer.hunts.function.slips import SmallEdit
from visualizer.hunts.function.trial import (
    WALK_SPEED,
    Trial,
    TrialScenes,
    is_legal,
    shrink,
    walks_from,
)
from visualizer.platformer.pipeline.state import MoveAnswers
from visualizer.platformer.pipeline.tick import ticks_from
from visualizer.platformer.scenes.scene import Scene
from visualizer.platformer.scenes.world import World, first_world
from visualizer.referee.faults import CRUSH, ERROR, INSIDE, TELEPORT, TUNNEL, Fault
from visualizer.referee.groups import FaultLog, by_cause
from visualizer.referee.solids import Side, Solid
from visualizer.usercode.function import process_of, with_lines
from visualizer.usercode.moving import ask_moves, move_call

_SITES_IN_A_BATCH = 20
_SITES_IN_A_ROUND = 10
_LONGEST_BATCH_SECONDS = 8.0
_TRIALS_ASKED_AGAIN = 12
_FOLLOWED_IN_A_BATCH = 3
_OUTCOMES = (TELEPORT.name, TUNNEL.name, ERROR.name)
_MOST_BODY_TICKS = 20_000
_QUICK_SECONDS, _HASTY_SECONDS = 0.05, 0.2
_BATCHES_AFTER_AN_EDIT = 6


class WorkerSetup(NamedTuple):
    level: Scene
    aim: Aim
    seed: int
    reach: Reach
    is_course: bool
    is_described: bool
    """Whether the user has said what steps their game can make."""


class Batch(NamedTuple):
    moves: int
    suspicions: dict[Symptom, Suspicion[TrialSighting]]
    stop: Literal["hung", "slow"] | None = None
    """Why there is no sense in going on."""
    is_unsteady: bool = False


class Worker:
    def __init__(self, setup: WorkerSetup) -> None:
        self._setup, self._sites = setup, setup.reach.edges()
        self._scenes = TrialScenes(setup.level)
        self._aim = setup.aim._replace(is_whole=self._keeps_whole_pixels())
        began = time.monotonic()
        self._keeps_whole_pixels()
        self._is_quick = time.monotonic() - began < _QUICK_SECONDS
        """Whether a round of calls can be waited for without a look at the clock."""
        self._earliest: dict[Trial, World] = {}
        """How some trials ended, to see whether they always do."""
        self._stop: Literal["hung", "slow"] | None = None
        self._is_fresh = False

    def search(self, serial: int) -> Batch:
        moves, suspicions = 0, defaultdict[Symptom, Suspicion[TrialSighting]](Suspicion)
        deadline = time.monotonic() + _LONGEST_BATCH_SECONDS
        rounds = deque([] if self._stop else self._rounds(serial))
        while rounds and not self._stop:
            moves += sum(trial.ticks for trial in rounds[0])
            for seen in self._sightings_in(rounds.popleft(), deadline):
                suspicions[seen.symptom].add(seen)
                is_a_lead = seen.symptom.kind == INSIDE.name and not seen.trial.known_ticks
                if is_a_lead and suspicions[seen.symptom].times <= _FOLLOWED_IN_A_BATCH:
                    rounds.append(list(follow_ups(seen.trial, seen.tick, self._aim)))
        return Batch(moves, suspicions, self._stop, self._stop != "hung" and self._is_unsteady())

    def _sightings_in(self, trials: list[Trial], deadline: float) -> Iterator[TrialSighting]:
        """Until the function hangs, or proves too slow."""
        for trial, answers in self._doubtful(trials):
            yield from (sightings := self._sightings(trial, answers).values())
            if any(seen.failure and seen.failure.is_fatal for seen in sightings):
                self._stop = "hung"
                return
            if time.monotonic() > deadline:
                break
        if time.monotonic() > deadline:
            self._stop = "slow"

    def _doubtful(self, trials: list[Trial]) -> Iterator[tuple[Trial, MoveAnswers]]:
        """The first few are run in full, so that they can be asked again."""
        move = self._setup.level.move
        if move and self._is_quick and len(self._earliest) >= _TRIALS_ASKED_AGAIN:
            return doubtful(move, trials)
        return ((trial, {}) for trial in trials)

    def examine(self, seen: TrialSighting, seconds: float) -> FunctionFind:
        """Shrunk for at most that long, and with its cause; or as it was, if it will not repeat."""
        if seen.failure and seen.failure.is_fatal:
            return find_of(seen, self._scenes.scene_of(seen.trial), None)
        if (move := self._setup.level.move) and not self._is_fresh:
            self._is_fresh = bool(process_of(move).start())
        trial, symptom = self._shrunk(seen, time.monotonic() + seconds), seen.symptom
        ticks = list(self._scenes.ticks_of(trial, explains=True))
        shown = [sighting_of(trial, f, t.tick, t.after.failure) for t in ticks for f in t.faults()]
        later = (each for each in shown if each.tick > trial.known_ticks)
        again = next((s for s in later if (s.fault.kind, s.fault.is_serious) == symptom[:2]), None)
        if again is None or any(tick.is_unsteady for tick in ticks):
            return find_of(seen, self._scenes.scene_of(seen.trial), False)
        entry = next((each for each in shown if each.fault.kind == INSIDE.name), again)
        # A body that stays inside is there because of the tick in which it went in.
        at = entry.tick if symptom.kind == INSIDE.name else again.tick
        cure = "" if again.failure else CureTests(self._scenes, trial, again.fault, at).cure()
        return find_of(again, ticks[0].scene, True, cure)

    def lines_run_in(self, trial: Trial) -> list[int]:
        """Of the function's own file, in the trial's first tick."""
        assert self._setup.level.move is not None
        return run_of(self._setup.level.move, trial.box, trial.wish_in(1), trial.solids)[1]

    def open_sides_of(self, block: Solid) -> list[tuple[Side, int]]:
        assert self._setup.level.move is not None
        return list(open_sides(self._setup.level.move, block, self._aim))

    def first_mend(self, edits: list[SmallEdit], failing: list[Trial]) -> SmallEdit | None:
        """The first after which neither those trials nor a fresh search have a serious fault."""
        level, deadline = self._setup.level, time.monotonic() + _LONGEST_BATCH_SECONDS
        assert level.move is not None
        lines, host = level.move.lines_in(str(level.move.file)), dataclasses.replace(level.move)
        # An edit may well make a loop endless.
        calls = [
            replace(move_call(t.box, t.wish_in(1), t.solids), seconds=_HASTY_SECONDS)
            for t in failing
        ]
        for edit in takewhile(lambda _: time.monotonic() < deadline, edits):
            edited = with_lines(level.move, edit.made_in(lines), host)
            if not edited or any(answer.failure for answer in ask_moves(edited, calls)):
                continue
            scenes = TrialScenes(dataclasses.replace(level, move=edited))
            ticks = (tick for trial in failing for tick in scenes.ticks_of(trial))
            if not any(fault.is_serious for tick in ticks for fault in tick.faults()):
                worker = Worker(self._setup._replace(level=scenes.level))
                batches = map(worker.search, range(_BATCHES_AFTER_AN_EDIT))
                if not any(b.stop or any(s.is_serious for s in b.suspicions) for b in batches):
                    return edit
        return None

    def _shrunk(self, seen: TrialSighting, deadline: float) -> Trial:
        def fails(tried: Trial) -> bool:
            is_possible = (tried.is_walk or self._aim.allows(tried)) and time.monotonic() < deadline
            return is_possible and seen.symptom in self._sightings(tried)

        def is_allowed(box: Box) -> bool:
            home = replace(trial, box=box).shifted(-trial.shift)
            in_reach = can_reach(home.box, home.solids, self._setup.reach)
            return in_reach and is_legal(box, trial.solids)

        trial = seen.trial
        if any(trial.shift) and fails(unshifted := trial.shifted(-trial.shift)):
            trial = unshifted
        is_steady = not trial.is_walk and fails(trial) and fails(trial)
        return shrink(trial, fails, is_allowed) if is_steady else trial

    def _rounds(self, serial: int) -> Iterator[list[Trial]]:
        """The function is asked about all of a round at once."""
        setup, chance = self._setup, random.Random(f"{self._setup.seed} {serial}")
        gathered: list[Trial] = []
        for site in range(1, _SITES_IN_A_BATCH + 1):
            aimed = list(trials(chance, self._scenes, setup.reach, self._sites, self._aim))
            if aimed and setup.is_course:
                shift = shift_for(chance, aimed[0].box.origin, setup.level.tilemaps[0].tile_size.x)
                shift = shift if setup.aim.start(shift).origin == shift else ZERO
                solids = aimed[0].shifted(shift).solids
                shifted = partial(replace, solids=solids, shift=shift)
                aimed = [shifted(each, box=each.box.moved(shift)) for each in aimed]
            gathered += aimed
            # The first trials are run in full, and a slow function must not be waited for long.
            if site % _SITES_IN_A_ROUND == 0 or not self._is_quick or (serial < 2 and site == 1):
                yield gathered
                gathered = []
        if serial == 0 and not setup.aim.unit and setup.aim.max_step.x >= WALK_SPEED:
            home = Box(*Vec(*self._sites[len(self._sites) // 2].round().tolist()), *setup.aim.size)
            yield from ([walk] for walk in walks_from(home))

    def run_the_level(self, keys: bytes) -> list[FunctionFind]:
        """With its own bodies and input, so that a hunt finds at least what a run shows."""
        scene, log, failure = dataclasses.replace(self._setup.level, keys=keys), FaultLog(), None
        length = min(max(scene.ticks, len(keys)), _MOST_BODY_TICKS // max(len(scene.bodies), 1))
        deadline = time.monotonic() + _LONGEST_BATCH_SECONDS
        for tick in ticks_from(scene, first_world(scene), length):
            wishes = (watch.wished for watch in tick.after.watches.values() if watch.wished)
            if self._setup.is_described and any(self._aim.step(wish) != wish for wish in wishes):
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
            find = find_of(sighting_of(Trial(start, ZERO, ()), fault, span.tick, own), scene, None)
            whole = dataclasses.replace(find.case, ticks=span.last_tick + 4)
            times = len(group.spans)
            finds.append(dataclasses.replace(find, case=whole, count=times, is_shrunk=False))
        return finds

    def _sightings(
        self, trial: Trial, answers: MoveAnswers | None = None
    ) -> dict[Symptom, TrialSighting]:
        """Up to the first tick that has a serious fault: what follows is only its aftermath."""
        found: dict[Symptom, TrialSighting] = {}
        has_failed = False
        for tick in self._scenes.ticks_of(trial, answers=answers):
            if tick.tick == 1 and len(self._earliest) < _TRIALS_ASKED_AGAIN:
                self._earliest.setdefault(trial, tick.after)
            faults = list(tick.faults())
            if tick.tick <= trial.known_ticks:
                has_failed |= any(fault.is_serious for fault in faults)
                continue
            # A body that is thrown often lands in a solid, or beyond one, for that one reason.
            for fault in [f for f in faults if f.kind == TELEPORT.name] or faults:
                if _is_news(fault, trial, has_failed):
                    seen = sighting_of(trial, fault, tick.tick, tick.after.failure)
                    found.setdefault(seen.symptom, seen)
            if any(symptom.is_serious for symptom in found):
                break
        return found

    def _is_unsteady(self) -> bool:
        earliest = reversed(self._earliest.items()) if self._setup.level.move else ()
        return any(next(self._scenes.ticks_of(t)).after.states != end.states for t, end in earliest)

    def _keeps_whole_pixels(self) -> bool:
        aim = self._setup.aim
        trial = Trial(aim.start(Vec(100.3, 100.3)), aim.step(Vec(1.4, 1.4)), ())
        end = next(self._scenes.ticks_of(trial)).after.states[0].box
        return end.left % 1 == 0 or end.top % 1 == 0


def _is_news(fault: Fault, trial: Trial, has_failed: bool) -> bool:
    """A trial that follows on from a fault counts only for what that leads to."""
    if not trial.known_ticks:
        return fault.is_serious or fault.kind != CRUSH.name
    is_worse = fault.kind in _OUTCOMES or (fault.kind == INSIDE.name and not has_failed)
    return fault.is_serious and is_worse


def serve() -> None:
    """Reads its setup, and then requests: each is the name of a method, and its arguments."""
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
