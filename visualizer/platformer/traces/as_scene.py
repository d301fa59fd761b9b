"""One tick of a trace as a scene, to see what our pipeline makes of the same situation."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from visualizer.core import limits
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.progress import Progress
from visualizer.platformer.levels.assembling import scene_of
from visualizer.platformer.pipeline.tick import run_scene
from visualizer.platformer.runs.run import Divergence
from visualizer.platformer.scenes.rules import Rules
from visualizer.platformer.scenes.scene import Body, Scene
from visualizer.platformer.scenes.tiles import Tilemap
from visualizer.platformer.traces.lines import LogLine, Trajectory, displacement, upright
from visualizer.referee.solids import Tile

if TYPE_CHECKING:
    from visualizer.platformer.traces.run import LoggedRun

_FOOTING_PX = 2
# A game that keeps whole pixels differs from us by less than this in any tick.
_APART_PX = 1.01


def scene_of_tick(run: LoggedRun, tick: int, near: Box | None = None) -> Scene:
    """`near` leaves out the scenery elsewhere."""
    scenery, trajectories = run.scenery_at(tick), run.trajectories_at(tick)
    things = [
        (Body(name, box, "static"), scenery.role_of(name))
        for name, box in scenery.boxes.items()
        if near is None or near.touches(box)
    ]
    later = run.frame(run.tick_beside(tick, 1)).steps if tick < run.length else []
    for name, trajectory in trajectories.items():
        role = run.roles.of(name)
        wish = trajectory.wish if run.believes_wishes and role == "body" else None
        velocity = wish or _first_move(name, trajectory, tick, later)
        is_mover = (
            role == "body"
            and velocity is not None
            and (wish or not _bears(trajectory, trajectories))
        )
        step = limits.vector(f"the velocity of {name}", velocity or ZERO, limits.SPEED)
        things.append(
            (Body(name, trajectory.start, "moving" if is_mover else "static", step), role)
        )
    kept = [(body, role) for body, role in things if min(body.box.size) >= limits.SIZE.low]
    ledges = [_ledge(body) for body, role in kept if role == "one-way"]
    ledges += [
        Tilemap(("a",), {"a": solid.tile}, solid.box.size, solid.box.origin)
        for name, solid in scenery.pieces
        if name in scenery.polygons
        and solid.tile
        and min(solid.box.size) >= limits.TILE_SIZE.low
        and (near is None or near.touches(solid.box))
    ]
    terrain = scenery.terrain or Scene()
    bodies = [body for body, role in kept if role not in ("one-way", "none")]
    scene = scene_of([*terrain.tilemaps, *ledges], [*bodies, *terrain.bodies])
    note = (
        f"Made from tick {tick} of {run.path.name}. Boxes that stand still or "
        "bear another are static; boxes with no area, points, vectors and notes are left out."
    )
    fastest = max((body.velocity.length for body, _ in kept), default=0)
    overrides = {"speed_cap": min(math.ceil(fastest), 1e6)} if fastest > Rules.speed_cap else {}
    return replace(
        scene,
        art=run.art,
        terrains=terrain.terrains,
        notes=(note, *run.notes),
        ticks=30,
        overrides=overrides,
    )


def _first_move(name: str, trajectory: Trajectory, tick: int, later: list[LogLine]) -> Vec | None:
    for change in trajectory.changes:
        if any(change.moved):
            return change.moved
    for line in later:
        if name in line.boxes and any(
            move := displacement(trajectory.end, upright(line.boxes[name]))
        ):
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
    return Tilemap(("-",), {"-": Tile(True, one_way="top")}, size, body.box.origin, body.velocity)


def ghost_boxes(run: LoggedRun, tick: int, rule_set: str) -> dict[str, Box]:
    """Where our rules would end this tick, from its start: later wishes depend on the game's."""
    trajectories = run.trajectories_at(tick)
    reaches = [
        c.start.grown((c.wish or ZERO).length + c.moved.length + 32) for c in trajectories.values()
    ]
    if not reaches:
        return {}
    scene = replace(scene_of_tick(run, tick, Box.covering(reaches)), rule_set=rule_set)
    # The game's bodies may well pass through each other, and stand still in this tick.
    moving = {name for name, c in trajectories.items() if c.wish or any(c.moved)}
    bodies = tuple(
        replace(body, group="moving-only-static") if body.group == "moving" else body
        for body in scene.bodies
        if body.name in moving or run.roles.of(body.name) != "body"
    )
    ends = next(run_scene(replace(scene, bodies=bodies), 1)).boxes
    return {body.name: ends[body.name] for body in bodies if body.group != "static"}


def next_divergence(
    run: LoggedRun, rule_set: str, ticks: Sequence[int], progress: Progress
) -> Divergence | None:
    """The first of these ticks in which a body ends elsewhere."""
    for done, tick in enumerate(ticks):
        progress(done / len(ticks))
        frame = run.frame(tick)
        for name, box in ghost_boxes(run, tick, rule_set).items():
            if max(map(abs, box.origin - frame.boxes.get(name, box).origin)) > _APART_PX:
                return Divergence(tick, name, len(frame.steps) - 1)
    return None
