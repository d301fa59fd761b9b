"""A scene, run by our pipeline."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from visualizer.core import limits
from visualizer.core.errors import warning
from visualizer.core.geometry import Box
from visualizer.core.progress import Progress
from visualizer.guests.moving import unsteadiness_of
from visualizer.referee.spans import Span
from visualizer.runs.run import Divergence, Event, Run
from visualizer.runs.simulated.events import EVENT_KINDS, deciding_step, involves
from visualizer.runs.simulated.history import History
from visualizer.runs.simulated.parting import first_divergence
from visualizer.runs.verdict import Coverage
from visualizer.scenes.authoring.edits import start_from
from visualizer.scenes.model.scene import GROUPS, Scene
from visualizer.scenes.model.steps import Milestone
from visualizer.scenes.model.world import first_world
from visualizer.scenes.result import Tick
from visualizer.scenes.running import ticks_from


class SimulatedRun(Run[Tick]):
    event_kinds = EVENT_KINDS

    def __init__(self, scene: Scene) -> None:
        self.history, self.title, self.bounds = History(scene), scene.resolver_title, scene.bounds
        self.can_steer = scene.has_player
        self._ghost: History | None = None

    @property
    def scene(self) -> Scene:
        """With whatever has been played into it."""
        scene, keys = self.history.scene, self.history.keys
        return scene if keys == scene.keys else replace(scene, keys=bytes(keys))

    @property
    def ticks(self) -> range:
        return range(1, max(self.history.known, 1) + 1)

    @property
    def events(self) -> Sequence[Event]:
        return self.history.events

    @property
    def faults(self) -> Sequence[Span]:
        return self.history.faults.spans

    @property
    def notes(self) -> list[str]:
        scene, notes = self.history.scene, list(self.history.scene.notes)
        if scene.found_with and not scene.move:
            name = Path(scene.found_with).name
            words = f"this was found with {name}, but is running under the rule set {self.title}."
            notes.append(warning(words))
        if scene.move and self.history.is_unsteady:
            notes.append(unsteadiness_of(scene.move))
        return notes

    def frame(self, tick: int) -> Tick:
        frame = self.history.tick(int(limits.TICKS.clamp(tick)))
        self.failure = self.history.failure
        return frame

    def frames(self, first: int | None, count: int | None) -> Iterator[Tick]:
        """One that fails is the last, even if it comes before the first that was asked for."""
        scene, first = self.scene, first or 1
        last = int(limits.TICKS.check("the last tick", first + (count or self.length) - 1))
        for tick in ticks_from(scene, first_world(scene), last):
            self.history.is_unsteady |= tick.is_unsteady
            self.failure = tick.after.failure
            if tick.tick >= first or self.failure:
                yield tick
            if self.failure:
                return

    def tick_beside(self, tick: int, by: int) -> int:
        return int(limits.TICKS.clamp(tick + by))

    def deciding_step(self, frame: Tick, event: Event) -> int:
        return deciding_step(frame, event)

    def steps_about(self, frame: Tick, body: str) -> Sequence[int]:
        if (index := frame.scene.index_of(body)) is None:
            return range(len(frame.steps))
        steps = enumerate(frame.steps)
        return [i for i, step in steps if isinstance(step, Milestone) or involves(step, index)]

    def cast(self, first: int, last: int) -> Coverage:
        scene = self.history.scene
        movers = [body.name for body in scene.bodies if GROUPS[body.group].meets_solids]
        doubts = {
            "it has no body of a group that meets solids": not movers,
            "it has no solid": not scene.solid_count,
            "it was found with a function that is not running": scene.found_with and not scene.move,
            f"the run was cut short, as {self.failure}": self.failure,
        }
        return Coverage(
            movers, scene.solid_count, [doubt for doubt, holds in doubts.items() if holds]
        )

    def scene_at(self, tick: int) -> Scene:
        return (
            start_from(self.scene, self.history.world_after(tick - 1)) if tick > 1 else self.scene
        )

    def ghost(self, tick: int, rule_set: str, at_start: bool = False) -> dict[str, Box]:
        if self._ghost is None or self._ghost.scene.rule_set != rule_set:
            self._ghost = History(self._under(rule_set))
        self._ghost.adopt_keys(self.history.keys)
        world = self._ghost.world_after(tick - at_start)
        return {
            body.name: state.box
            for body, state in zip(self._ghost.scene.bodies, world.states, strict=True)
            if GROUPS[body.group].meets_solids and not state.gone
        }

    def divergence(self, rule_set: str, shown_tick: int) -> Callable[[Progress], Divergence | None]:
        """From the start, as the two never meet again once they have parted."""
        count = max(self.length, self.history.known)
        return partial(first_divergence, self.scene, self._under(rule_set), count)

    def _under(self, rule_set: str) -> Scene:
        return replace(self.scene, rule_set=rule_set, overrides={}, move=None)

    @property
    def length(self) -> int:
        return max(self.history.scene.ticks, len(self.history.keys))

    def prepare(self, seconds: float) -> None:
        self.history.prepare(self.length, seconds)

    def press(self, tick: int, keys: int) -> None:
        self.history.press(tick, keys)
