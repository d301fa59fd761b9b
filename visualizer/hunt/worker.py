"""The hunt's work, done in processes of their own so that it has two cores."""

import os
import pickle
import random
import sys
import time
import traceback
from collections.abc import Iterator
from typing import Literal, NamedTuple

from visualizer.core.errors import InputError
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.processes import ENDING_SIGNALS, on_signals
from visualizer.guests.function import guest_of
from visualizer.hunt.aiming import Aim, can_reach, trials
from visualizer.hunt.finds import Find, Sighting, Symptom, find_of
from visualizer.hunt.reach import Reach
from visualizer.hunt.shrinking import shrink
from visualizer.hunt.trial import WALK_TICKS, Stage, Trial, is_legal
from visualizer.referee.kinds import CRUSH
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.world import World

_SITES_IN_A_BATCH = 20
_LONGEST_BATCH_SECONDS = 8.0
_TRIALS_ASKED_AGAIN = 12


class Brief(NamedTuple):
    level: Scene
    size: Vec
    max_step: float
    seed: int
    reach: Reach


class Batch(NamedTuple):
    moves: int
    sightings: dict[Symptom, Sighting]
    stop: Literal["hung", "slow"] | None = None
    """Why there is no sense in going on."""
    is_unsteady: bool = False


class Worker:
    def __init__(self, brief: Brief) -> None:
        self._brief, self._sites, self._stage = brief, brief.reach.edges(), Stage(brief.level)
        self._aim = Aim(brief.size, brief.max_step, self._keeps_whole_pixels())
        self._earliest: dict[Trial, World] = {}
        """How some trials ended, to see whether they always do."""
        self._stop: Literal["hung", "slow"] | None = None
        self._is_fresh = False

    def search(self, serial: int) -> Batch:
        moves, sightings = 0, dict[Symptom, Sighting]()
        deadline = time.monotonic() + _LONGEST_BATCH_SECONDS
        for trial in () if self._stop else self._trials(serial):
            moves += trial.ticks
            for symptom, seen in self._sightings(trial).items():
                sightings[symptom] = sightings[symptom].plus(seen) if symptom in sightings else seen
                self._stop = "hung" if seen.failure and seen.failure.is_fatal else self._stop
            self._stop = self._stop or ("slow" if time.monotonic() > deadline else None)
            if self._stop:
                break
        return Batch(moves, sightings, self._stop, self._stop != "hung" and self._is_unsteady())

    def describe(self, symptom: Symptom, seen: Sighting, seconds: float) -> Find:
        """Shrunk for at most that long, and with its cause; or as it was, if it will not repeat."""
        trial, deadline, level = seen.trial, time.monotonic() + seconds, self._brief.level
        if seen.failure and seen.failure.is_fatal:
            return find_of(seen, self._stage.scene_of(trial), None)
        if level.move and not self._is_fresh:
            self._is_fresh = bool(guest_of(level.move).start())

        def fails(tried: Trial) -> bool:
            return time.monotonic() < deadline and symptom in self._sightings(tried)

        def is_allowed(box: Box) -> bool:
            solids = seen.trial.solids
            return is_legal(box, solids) and can_reach(box, solids, self._brief.reach)

        if not trial.is_walk and fails(trial) and fails(trial):
            trial = shrink(trial, fails, is_allowed)
        ticks = list(self._stage.ticks_of(trial, explains=True))
        again = [
            Sighting.of(trial, fault, tick)
            for tick in ticks
            for fault in tick.faults()
            if (fault.kind, fault.is_serious) == symptom[:2]
        ]
        if not again or any(tick.is_unsteady for tick in ticks):
            return find_of(seen, self._stage.scene_of(seen.trial), False)
        best = next((each for each in again if each.fault.cause.line), again[0])
        return find_of(best._replace(times=seen.times, spots=seen.spots), ticks[0].scene, True)

    def _trials(self, serial: int) -> Iterator[Trial]:
        brief, chance = self._brief, random.Random(f"{self._brief.seed} {serial}")
        for _ in range(_SITES_IN_A_BATCH):
            yield from trials(chance, self._stage, brief.reach, self._sites, self._aim)
        if serial == 0:
            home = Box(*Vec(*self._sites[len(self._sites) // 2].round().tolist()), *brief.size)
            yield Trial(home, ZERO, (), WALK_TICKS, is_walk=True)

    def _sightings(self, trial: Trial) -> dict[Symptom, Sighting]:
        """Up to the first tick that has a serious fault: what follows is only its aftermath."""
        found: dict[Symptom, Sighting] = {}
        for tick in self._stage.ticks_of(trial):
            if tick.tick == 1 and len(self._earliest) < _TRIALS_ASKED_AGAIN:
                self._earliest.setdefault(trial, tick.after)
            for fault in tick.faults():
                if fault.kind != CRUSH.name or fault.is_serious:
                    found.setdefault(Symptom.of(fault, tick), Sighting.of(trial, fault, tick))
            if any(symptom.is_serious for symptom in found):
                break
        return found

    def _is_unsteady(self) -> bool:
        earliest = reversed(self._earliest.items()) if self._brief.level.move else ()
        return any(next(self._stage.ticks_of(t)).after.states != end.states for t, end in earliest)

    def _keeps_whole_pixels(self) -> bool:
        trial = Trial(Box(100.3, 100.3, *self._brief.size), Vec(1.4, 1.4), ())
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
