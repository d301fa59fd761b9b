"""A run that can be visited at any tick: checkpoints and recorded keys, replayed on demand."""

import time
from typing import NamedTuple

from visualizer.guests.failures import Failure
from visualizer.referee.spans import FaultLog
from visualizer.runs.run import Event
from visualizer.runs.simulated.events import conditions
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.tick_state import MoveAnswers
from visualizer.scenes.model.world import World, first_world
from visualizer.scenes.result import Tick
from visualizer.scenes.tick import run_tick

CHECKPOINT_EVERY = 64


class _Frontier(NamedTuple):
    world: World
    holding: frozenset[tuple[str, str, str]]


class History:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.keys = bytearray(scene.keys)
        self.events: list[Event] = []
        self.faults = FaultLog()
        self.is_unsteady = False
        self._answers: MoveAnswers = {}
        self._checkpoints = [first_world(scene)]
        self._recent = self._checkpoints[0]
        self._frontier = _Frontier(self._recent, frozenset())

    @property
    def known(self) -> int:
        """The last tick that has been run."""
        return self._frontier.world.tick

    @property
    def failure(self) -> Failure | None:
        return self._frontier.world.failure

    def tick(self, number: int) -> Tick:
        """With its steps recorded."""
        return self._run(self.world_after(number - 1), record=True)

    def world_after(self, number: int) -> World:
        checkpoint = self._checkpoints[min(number // CHECKPOINT_EVERY, len(self._checkpoints) - 1)]
        starts = (checkpoint, self._recent, self._frontier.world)
        world = max((w for w in starts if w.tick <= number), key=lambda w: w.tick)
        while world.tick < number:
            world = self._run(world).after
        return world

    def prepare(self, until: int, seconds: float) -> None:
        """Run ahead for about this long, so that the timeline has its marks."""
        deadline, recent = time.monotonic() + seconds, self._recent
        while self.known < until and time.monotonic() < deadline:
            self._run(self._frontier.world)
        self._recent = recent

    def press(self, number: int, keys: int) -> None:
        """Hold these keys in a tick. What came after belongs to another run, and is forgotten."""
        if number <= self.known:
            before = self._run(self.world_after(number - 2)) if number > 1 else None
            self._frontier = _Frontier(
                before.after if before else self._checkpoints[0],
                frozenset(conditions(before) if before else ()),
            )
            self._recent = self._frontier.world
            del self._checkpoints[(number - 1) // CHECKPOINT_EVERY + 1 :]
            self.events = [event for event in self.events if event.tick < number]
            self._answers = {key: to for key, to in self._answers.items() if key[0] < number}
            self.faults.forget_from(number)
        self.keys[number - 1 :] = bytes(max(0, number - 1 - len(self.keys))) + bytes([keys])

    def adopt_keys(self, keys: bytearray) -> None:
        """Follow another run's input, keeping what came before the first difference."""
        if keys != self.keys:
            pairs = enumerate(zip(keys, self.keys, strict=False))
            same = (
                len(self.keys)
                if keys.startswith(self.keys)
                else next((i for i, (a, b) in pairs if a != b), len(keys))
            )
            self.press(same + 1, 0)
            self.keys = bytearray(keys)

    def _run(self, world: World, record: bool = False) -> Tick:
        keys = self.keys[world.tick] if world.tick < len(self.keys) else 0
        tick = run_tick(self.scene, world, keys, record, self._answers)
        self._recent, self.is_unsteady = tick.after, self.is_unsteady or tick.is_unsteady
        if tick.tick > self.known:
            holding = dict.fromkeys(conditions(tick))
            begun = (each for each in holding if each not in self._frontier.holding)
            self.events += [Event(tick.tick, *each) for each in begun]
            for fault in tick.faults():
                self.faults.add(tick.tick, fault)
            self._frontier = _Frontier(tick.after, frozenset(holding))
            if tick.tick % CHECKPOINT_EVERY == 0:
                self._checkpoints.append(tick.after)
        return tick
