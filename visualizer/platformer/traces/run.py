"""Ticks that a game has reported, as a run, and what our own pipeline makes of one of them."""

import bisect
import itertools
import math
from abc import abstractmethod
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import ClassVar

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import ZERO, Box, Vec, clamp
from visualizer.core.progress import Progress, tracked
from visualizer.platformer.levels.assembling import scene_of
from visualizer.platformer.pipeline.tick import run_scene
from visualizer.platformer.runs.run import Divergence, Event, Run
from visualizer.platformer.scenes.art import Art
from visualizer.platformer.scenes.rules import Rules
from visualizer.platformer.scenes.scene import Body, Scene
from visualizer.platformer.scenes.tiles import Tilemap
from visualizer.platformer.traces.lines import (
    LoggedTick,
    LogLine,
    Role,
    Trajectory,
    alert_of,
    displacement,
    trajectories_in,
    upright,
)
from visualizer.platformer.traces.scenery import LEDGE, Scenery

_FOOTING_PX = 2
_EVERYWHERE = Box.around(ZERO, 1e18)
# A game that keeps whole pixels differs from us by less than this in any tick.
_APART_PX = 1.01


class LoggedRun(Run[LoggedTick]):
    """A trace, or the frames of a whole game."""

    event_kinds: ClassVar = {"alert": "The game flagged a line"}

    def __init__(self, path: Path, scenery: Scenery, art: Art | None) -> None:
        self.path, self.heading, self.art = path, scenery.heading, art
        self.bounds, self._ticks = Box(0, 0, 320, 192), array("q")
        self._sceneries = [(0, scenery)]
        """Each with the first tick that it holds for."""

    @abstractmethod
    def role_of(self, name: str) -> Role: ...

    @abstractmethod
    def source_lines(self, file: str) -> tuple[str, ...]: ...

    @property
    def believes_wishes(self) -> bool:
        return True

    def change_scenery(self, scenery: Scenery) -> None:
        """From the tick of the last line on."""
        if scenery is not self._sceneries[-1][1]:
            self._sceneries.append((self._ticks[-1], scenery))

    def _most_solids(self, last_tick: int) -> int:
        return max(scenery.count for start, scenery in self._sceneries if start <= last_tick)

    @property
    def ticks(self) -> Sequence[int]:
        return self._ticks

    def scenery_at(self, tick: int) -> Scenery:
        return self._sceneries[bisect.bisect_right(self._sceneries, tick, key=itemgetter(0)) - 1][1]

    def art_at(self, tick: int) -> Art | None:
        return self.art

    def was_rewritten(self) -> bool:
        """Whether its file has begun again, as opposed to being added to."""
        return False

    def index_of(self, tick: int) -> int:
        """Of the last tick that is not later; a game need not log every one."""
        return max(bisect.bisect_right(self._ticks, tick) - 1, 0)

    def play(self, first: int | None, count: int | None) -> Iterator[LoggedTick]:
        ticks = self._ticks[bisect.bisect_left(self._ticks, first or 0) :][:count]
        if not ticks:
            raise InputError(f"--from: the trace ends at tick {self._ticks[-1]}")
        return map(self.tick, ticks)

    def tick_beside(self, tick: int, by: int) -> int:
        return self._ticks[int(clamp(self.index_of(tick) + by, 0, len(self._ticks) - 1))]

    def deciding_step(self, shown: LoggedTick, event: Event) -> int:
        faults = (f for f in shown.found if (f.kind, f.body) == (event.kind, event.body))
        lines = enumerate(shown.steps)
        alerts = (step for step, line in lines if line.alert and alert_of(line) == event.detail)
        found = itertools.chain((fault.cause.step or 0 for fault in faults), alerts)
        return next(found, len(shown.steps) - 1)

    def trajectories_at(self, tick: int) -> dict[str, Trajectory]:
        shown, earlier = self.tick(tick), self.tick(tick - 1)
        before = earlier.boxes if earlier.tick == shown.tick - 1 else {}
        return trajectories_in(shown.steps, before, self.heading)

    def scene_at(self, tick: int) -> Scene:
        return _scene_of_tick(self, self.tick(tick).tick)

    def ghost(self, tick: int, rule_set: str, at_start: bool = False) -> dict[str, Box]:
        """From this tick's own start, as later wishes depend on the game's."""
        ways = self.trajectories_at(tick)
        near = [w.start.grown((w.wish or ZERO).length + w.moved.length + 32) for w in ways.values()]
        if not near:
            return {}
        scene = replace(_scene_of_tick(self, tick, Box.covering(near)), rule_set=rule_set)
        # The game's bodies may well pass through each other, and stand still in this tick.
        moving = {name for name, way in ways.items() if way.wish or any(way.moved)}
        bodies = tuple(
            replace(body, group="moving-only-static") if body.group == "moving" else body
            for body in scene.bodies
            if body.name in moving or self.role_of(body.name) != "body"
        )
        ends = next(run_scene(replace(scene, bodies=bodies), 1)).boxes
        return {body.name: ends[body.name] for body in bodies if body.group != "static"}

    def divergence(self, rule_set: str, shown_tick: int) -> Callable[[Progress], Divergence | None]:
        """The next after the tick that is shown, as each tick begins where the game's began."""
        index = self.index_of(shown_tick)
        return partial(self._next_divergence, rule_set, self._ticks[index + bool(index) :])

    def _next_divergence(
        self, rule_set: str, ticks: Sequence[int], progress: Progress
    ) -> Divergence | None:
        """The first of these ticks in which a body ends elsewhere."""
        for tick in tracked(ticks, progress):
            shown = self.tick(tick)
            for name, box in self.ghost(tick, rule_set).items():
                if max(map(abs, box.origin - shown.boxes.get(name, box).origin)) > _APART_PX:
                    return Divergence(tick, name, len(shown.steps) - 1)
        return None


def _scene_of_tick(run: LoggedRun, tick: int, area: Box = _EVERYWHERE) -> Scene:
    """The scenery outside `area` is left out."""
    scenery = run.scenery_at(tick)
    fixed = (Body(name, box, "static") for name, box in scenery.boxes.items() if area.touches(box))
    things = [*((body, scenery.role_of(body.name)) for body in fixed), *_bodies_in(run, tick)]
    kept = [(body, role) for body, role in things if min(body.box.size) >= limits.SIZE.low]
    ledges = [_ledge(body) for body, role in kept if role == "one-way"]
    bodies = [body for body, role in kept if role not in ("one-way", "none")]
    terrain = scenery.terrain or Scene()
    tilemaps = [*terrain.tilemaps, *ledges, *_polygons_in(scenery, area)]
    note = (
        f"Made from tick {tick} of {run.path.name}. Boxes that stand still or "
        "bear another are static; boxes with no area, points, vectors and notes are left out."
    )
    fastest = max((body.velocity.length for body, _ in kept), default=0)
    overrides = {"speed_cap": min(math.ceil(fastest), 1e6)} if fastest > Rules.speed_cap else {}
    scene = replace(scene_of(tilemaps, [*bodies, *terrain.bodies]), terrains=terrain.terrains)
    return replace(scene, art=run.art, notes=(note, *run.notes), ticks=30, overrides=overrides)


def _bodies_in(run: LoggedRun, tick: int) -> Iterator[tuple[Body, Role]]:
    trajectories = run.trajectories_at(tick)
    later = run.tick(run.tick_beside(tick, 1)).steps if tick < run.length else []
    for name, way in trajectories.items():
        role = run.role_of(name)
        wish = way.wish if run.believes_wishes and role == "body" else None
        velocity = wish or _first_move(name, way, tick, later)
        is_mover = role == "body" and velocity and (wish or not _bears(way, trajectories))
        step = limits.vector(f"the velocity of {name}", velocity or ZERO, limits.SPEED)
        yield Body(name, way.start, "moving" if is_mover else "static", step), role


def _polygons_in(scenery: Scenery, area: Box) -> Iterator[Tilemap]:
    for name, solid in scenery.pieces:
        is_large = min(solid.box.size) >= limits.TILE_SIZE.low
        if name in scenery.polygons and solid.tile and is_large and area.touches(solid.box):
            yield Tilemap(("a",), {"a": solid.tile}, solid.box.size, solid.box.origin)


def _first_move(name: str, trajectory: Trajectory, tick: int, later: list[LogLine]) -> Vec | None:
    for change in trajectory.changes:
        if any(change.moved):
            return change.moved
    for line in (line for line in later if name in line.boxes):
        if any(move := displacement(trajectory.end, upright(line.boxes[name]))):
            return move * (1 / (line.tick - tick))
    return None


def _bears(ground: Trajectory, trajectories: dict[str, Trajectory]) -> bool:
    """Whether a narrower box stands on this one, which is then a lift."""
    top = ground.start
    return any(
        abs(rider.bottom - top.top) <= _FOOTING_PX
        and rider.width < top.width
        and top.left < rider.centre.x < top.right
        for rider in (trajectory.start for trajectory in trajectories.values())
    )


def _ledge(body: Body) -> Tilemap:
    size = Vec(*map(limits.TILE_SIZE.clamp, body.box.size))
    return Tilemap(("-",), {"-": LEDGE}, size, body.box.origin, body.velocity)
