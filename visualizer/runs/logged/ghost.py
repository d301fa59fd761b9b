"""What one of our rule sets makes of a trace's wishes.

Each tick begins where the game's began, since the game's later wishes depend on where it went.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from visualizer.core.geometry import ZERO, Box
from visualizer.core.progress import Progress
from visualizer.runs.logged.as_scene import scene_of_tick
from visualizer.runs.run import Divergence
from visualizer.scenes.running import run_scene

if TYPE_CHECKING:
    from visualizer.runs.logged.run import LoggedRun

# A game that keeps whole pixels differs from us by less than this in any tick.
_APART_PX = 1.01


def ghost_boxes(run: LoggedRun, tick: int, rule_set: str) -> dict[str, Box]:
    """Where the bodies would end this tick."""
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
