"""A run that can be visited at any tick: checkpoints and recorded keys, replayed on demand."""

import time
from typing import NamedTuple

from visualizer.scenes.debug.events import Event, conditions
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.model.world import World, first_world
from visualizer.scenes.pipeline.result import Tick
from visualizer.scenes.pipeline.tick import run_tick
from visualizer.scenes.referee.spans import FaultLog

CHECKPOINT_EVERY = 64


class _Frontier(NamedTuple):
    world: World
    holding: frozenset[Event]


class History:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.keys = bytearray(scene.keys)
        self.events: dict[int, tuple[Event, ...]] = {}
        """By tick, in order, for the ticks that have any."""
        self.faults = FaultLog()
        self._checkpoints = [first_world(scene)]
        self._recent = self._checkpoints[0]
        self._frontier = _Frontier(self._recent, frozenset())

    @property
    def known(self) -> int:
        """The last tick that has been run."""
        return self._frontier.world.tick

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
            before = self.tick(number - 1) if number > 1 else None
            self._frontier = _Frontier(
                before.after if before else self._checkpoints[0],
                frozenset(conditions(before) if before else ()),
            )
            self._recent = self._frontier.world
            del self._checkpoints[(number - 1) // CHECKPOINT_EVERY + 1 :]
            self.events = {tick: found for tick, found in self.events.items() if tick < number}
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
        tick = run_tick(self.scene, world, keys, record)
        self._recent = tick.after
        if tick.tick > self.known:
            holding = dict.fromkeys(conditions(tick))
            if begun := tuple(event for event in holding if event not in self._frontier.holding):
                self.events[tick.tick] = begun
            for name, fault in tick.faults():
                self.faults.add(tick.tick, name, fault)
            self._frontier = _Frontier(tick.after, frozenset(holding))
            if tick.tick % CHECKPOINT_EVERY == 0:
                self._checkpoints.append(tick.after)
        return tick
