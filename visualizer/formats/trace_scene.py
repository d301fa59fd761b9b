"""One tick of a trace as a scene, to see what our pipeline makes of the same situation."""

from dataclasses import replace
from pathlib import Path

from visualizer.core import limits
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.formats.importing import scene_of
from visualizer.formats.trace import Line, Trace, upright
from visualizer.scenes.level import LevelOptions
from visualizer.scenes.scene import Body, Scene


def read(path: Path, options: LevelOptions) -> Scene:
    return scene_at(Trace(path), 0)


def scene_at(trace: Trace, index: int) -> Scene:
    lines = trace.lines_of(index)
    later = trace.lines_of(index + 1) if index + 1 < len(trace.ticks) else []
    bodies = [Body(name, box, "static") for name, box in trace.scenery.items()]
    for name in dict.fromkeys(name for line in lines for name in line.boxes):
        places = [upright(line.boxes[name]) for line in (*lines, *later) if name in line.boxes]
        velocity = _logged_velocity(places[0], lines)
        if velocity is None:
            moves = (place.origin - places[0].origin for place in places)
            velocity = next(filter(any, moves), None)
        step = limits.vector(f"the velocity of {name}", velocity or ZERO, limits.SPEED)
        bodies.append(Body(name, places[0], "static" if velocity is None else "moving", step))
    note = (
        f"Made from tick {trace.ticks[index]} of {trace.path.name}. Boxes that stand still are "
        "static; points, vectors and notes are left out."
    )
    scene = scene_of((), [body for body in bodies if min(body.box.size) >= limits.SIZE.low])
    return replace(scene, art=trace.art, notes=(note, *trace.notes), ticks=30)


def _logged_velocity(box: Box, lines: list[Line]) -> Vec | None:
    vectors = (
        v for line in lines for name, v in line.vectors.items() if "velocity" in name.lower()
    )
    return next((Vec(*v[2:]) for v in vectors if box.contains(Vec(*v[:2]))), None)
