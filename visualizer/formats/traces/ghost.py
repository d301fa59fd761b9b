"""What one of our rule sets makes of a trace's wishes.

Each tick begins where the game's began, since the game's later wishes depend on where it went.
"""

from dataclasses import replace

from visualizer.core.geometry import ZERO, Box
from visualizer.core.progress import Progress
from visualizer.formats.traces.as_scene import courses_at, scene_at
from visualizer.formats.traces.trace import Trace
from visualizer.scenes.model.scene import Body
from visualizer.scenes.pipeline.running import run_scene

# A game that keeps whole pixels differs from us by less than this in any tick.
_APART_PX = 1.01


def ghost_boxes(trace: Trace, index: int, rule_set: str) -> dict[str, Box]:
    """Where the bodies would end this tick."""
    courses = courses_at(trace, index).values()
    reaches = [c.start.grown((c.wish or ZERO).length + c.moved.length + 32) for c in courses]
    if not reaches:
        return {}
    scene = replace(scene_at(trace, index, Box.covering(reaches)), rule_set=rule_set)
    # The game's bodies may well pass through each other, and stand still in this tick.
    moving = {name for name, c in courses_at(trace, index).items() if c.wish or any(c.moved)}
    bodies = tuple(
        replace(body, group="moving-only-static") if body.group == "moving" else body
        for body in scene.bodies
        if body.name in trace.scenery or _takes_part(trace, body, moving)
    )
    tick = next(run_scene(replace(scene, bodies=bodies), 1))
    return {body.name: tick.boxes[body.name] for body in bodies if body.group != "static"}


def _takes_part(trace: Trace, body: Body, moving: set[str]) -> bool:
    return body.name in moving or trace.heading.role_of(body.name) != "body"


def trace_parting(
    trace: Trace, rule_set: str, after: int, progress: Progress
) -> tuple[int, str] | None:
    """The first tick from that index on in which a body ends elsewhere, and its name."""
    end = len(trace.ticks)
    for index in range(after, end):
        progress((index - after) / (end - after))
        courses = courses_at(trace, index)
        for name, box in ghost_boxes(trace, index, rule_set).items():
            if name in courses and max(map(abs, box.origin - courses[name].end.origin)) > _APART_PX:
                return trace.ticks[index], name
    return None
