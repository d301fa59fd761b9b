"""One tick of a trace as a scene, to see what our pipeline makes of the same situation."""

from dataclasses import replace
from pathlib import Path

from visualizer.core import limits
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.formats.importing import scene_of
from visualizer.formats.trace import Line, Trace, upright
from visualizer.scenes.model.level import LevelOptions
from visualizer.scenes.model.scene import Body, Scene


def read(path: Path, options: LevelOptions) -> Scene:
    return scene_at(Trace(path), 0)


def scene_at(trace: Trace, index: int) -> Scene:
    lines = trace.lines_of(index)
    later = trace.lines_of(index + 1) if index + 1 < len(trace.ticks) else []
    starts: dict[str, Box] = {}
    for line in lines:
        starts |= {name: upright(box) for name, box in line.boxes.items() if name not in starts}
    logged = _logged_velocities(starts, lines)
    bodies = [Body(name, box, "static") for name, box in trace.scenery.items()]
    for name, box in starts.items():
        velocity = logged.get(name) or _first_move(name, box, [*lines, *later])
        step = limits.vector(f"the velocity of {name}", velocity or ZERO, limits.SPEED)
        bodies.append(Body(name, box, "static" if velocity is None else "moving", step))
    note = (
        f"Made from tick {trace.ticks[index]} of {trace.path.name}. Boxes that stand still are "
        "static; boxes with no area, points, vectors and notes are left out."
    )
    scene = scene_of((), [body for body in bodies if min(body.box.size) >= limits.SIZE.low])
    return replace(scene, art=trace.art, notes=(note, *trace.notes), ticks=30)


def _logged_velocities(boxes: dict[str, Box], lines: list[Line]) -> dict[str, Vec]:
    """Each belongs to the smallest box that it starts in."""
    found: dict[str, Vec] = {}
    for line in lines:
        for label, (x, y, across, down) in line.vectors.items():
            around = [name for name, box in boxes.items() if box.contains(Vec(x, y))]
            if "velocity" in label.lower() and around:
                found.setdefault(
                    min(around, key=lambda name: sum(boxes[name].size)), Vec(across, down)
                )
    return found


def _first_move(name: str, start: Box, lines: list[Line]) -> Vec | None:
    for line in lines:
        if name in line.boxes and any(move := upright(line.boxes[name]).origin - start.origin):
            return move * (1 / max(1, line.tick - lines[0].tick))
    return None
