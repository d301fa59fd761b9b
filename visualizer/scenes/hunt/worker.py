"""The hunt's work, done in processes of their own: the user's code runs there at full speed."""

import itertools
import os
import pickle
import random
import sys
import time
import traceback
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from visualizer.core.errors import InputError
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.scenes.hunt.aiming import Aim, can_reach, trials
from visualizer.scenes.hunt.finds import Find, Sighting, Symptom, find_of
from visualizer.scenes.hunt.reach import Reach
from visualizer.scenes.hunt.shrinking import shrink
from visualizer.scenes.hunt.trial import WALK_TICKS, Stage, Trial, is_legal
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.world import first_world
from visualizer.scenes.pipeline.tick import run_tick
from visualizer.scenes.resolvers.own_contract import USUAL_NAME
from visualizer.usercode.loading import load_function

_SITES_IN_A_BATCH = 20
_LONGEST_TASK_SECONDS = 8.0


class Brief(NamedTuple):
    level: Scene
    move: str | None
    """FILE.py:FUNCTION."""
    size: Vec
    max_step: float
    seed: int
    reach: Reach


class Batch(NamedTuple):
    moves: int
    sightings: dict[Symptom, Sighting]
    has_hung: bool = False
    """Or is so slow that there is no sense in going on."""


class Worker:
    def __init__(self, brief: Brief) -> None:
        self._brief, self._sites = brief, brief.reach.edges()
        self._guarded = load_function(brief.move, USUAL_NAME) if brief.move else None
        own = self._guarded and self._guarded._replace(is_guarded=False, names_lines=False)
        if own:
            sys.path[:0] = [str(own.project.root), str(own.project.file.parent)]
        self._stage = Stage(replace(brief.level, move=own))
        self._aim = Aim(brief.size, brief.max_step, self._keeps_whole_pixels())

    def search(self, serial: int) -> Batch:
        brief, chance = self._brief, random.Random(f"{self._brief.seed} {serial}")
        at_a_site = partial(trials, chance, self._stage, brief.reach, self._sites, self._aim)
        sites = (at_a_site() for _ in range(_SITES_IN_A_BATCH))
        home = Box(*Vec(*self._sites[len(self._sites) // 2].round().tolist()), *brief.size)
        walks = [Trial(home, ZERO, (), WALK_TICKS, is_walk=True)] if serial == 0 else []
        moves, sightings = 0, dict[Symptom, Sighting]()
        deadline = time.monotonic() + _LONGEST_TASK_SECONDS
        for trial in itertools.chain(*sites, walks):
            moves += trial.ticks
            for symptom in self._symptoms(trial):
                seen = Sighting(trial, 1, [trial.box.centre])
                sightings[symptom] = sightings[symptom].plus(seen) if symptom in sightings else seen
            if any(map(_is_a_hang, sightings)) or time.monotonic() > deadline:
                return Batch(moves, sightings, has_hung=True)
        return Batch(moves, sightings)

    def describe(self, symptom: Symptom, seen: Sighting) -> Find | None:
        """None if it does not happen again, as with code that keeps state."""
        trial, deadline = seen.trial, time.monotonic() + _LONGEST_TASK_SECONDS
        pieces = trial.pieces

        def fails(tried: Trial) -> bool:
            return time.monotonic() < deadline and symptom in self._symptoms(tried)

        def is_allowed(box: Box) -> bool:
            return is_legal(box, pieces) and can_reach(box, pieces, self._brief.reach)

        if not trial.is_walk and not _is_a_hang(symptom):
            trial = shrink(trial, fails, is_allowed)
        stage = Stage(replace(self._brief.level, move=self._guarded))
        again = [
            (f, tick) for tick, f in stage.faults_of(trial) if (f.kind, f.is_serious) == symptom[:2]
        ]
        with_lines = (pair for pair in again if pair[0].line)
        return find_of(*next(with_lines, again[0]), seen) if again else None

    def _symptoms(self, trial: Trial) -> list[Symptom]:
        """Those of the first tick that has a serious one: what follows is only its aftermath."""
        found: dict[Symptom, None] = {}
        last = trial.ticks
        for tick, fault in self._stage.faults_of(trial):
            if tick.tick > last:
                break
            if fault.kind != "crush" or fault.is_serious:
                found[Symptom.of(fault, tick.scene)] = None
            last = tick.tick if fault.is_serious else last
        return list(found)

    def _keeps_whole_pixels(self) -> bool:
        scene = self._stage.scene_of(Trial(Box(100.3, 100.3, *self._brief.size), Vec(1.4, 1.4), ()))
        end = run_tick(scene, first_world(scene), 0).after.states[0].box
        return end.left % 1 == 0 or end.top % 1 == 0


def _is_a_hang(symptom: Symptom) -> bool:
    return symptom.kind == "error" and "was stopped" in symptom.detail


def serve() -> None:
    """Reads a brief, and then requests: each is the name of a method, and its arguments."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # The user's code may print, or ask for input.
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
    except (EOFError, OSError, KeyboardInterrupt):
        return
    except InputError as error:
        answer(error)
    except Exception:  # A fault of ours, to be raised where it can be seen.
        answer(RuntimeError(traceback.format_exc()))
