"""What a hunt finds: faults grouped by cause, each with its smallest scene and the usual cure."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.core.text import tidy
from visualizer.scenes.hunt.trial import Trial
from visualizer.scenes.model.scene import Body, Scene
from visualizer.scenes.model.tiles import Tilemap
from visualizer.scenes.model.world import Fault
from visualizer.scenes.pipeline.result import Tick

MOST_SPOTS = 300
CURES = {
    "inside": "Push it out to the solid's edge on each axis in turn, and test every solid, by "
    "whole rectangles and not by corners.",
    "tunnel": "Test all of the area that the box sweeps, or split the step into parts that are "
    "shorter than the body.",
    "teleport": "Check that the body is pushed back to the edge that it came from. That needs one "
    "axis at a time, and touching must not count as overlapping.",
    "snag": "Deal with each axis on its own, so that a floor never stops a sideways step.",
    "gap": "Put the body against the solid's edge, and do not just cancel its step.",
    "bias": "Keep the position in floats, as pygame.FRect does, and round only to draw.",
    "jitter": "Push it out to just touching, with no margin.",
    "floating": "Test the slope's own triangle, and not its cell.",
    "crush": "Crush only when there is no clear place nearby, as the rule set repaired does.",
    "error": "Make the function cope with this input.",
}
_CURES_BY_SOLID = {
    "slope": "This solid is a slope: use the polygon in `solid.corners`, and not its box.",
    "one-way": "`solid.one_way` names the face that blocks, such as 'top'. Let it block only a "
    "body that began the step outside that face.",
    "moving": "A solid has moved before the call, so first push the body out along that move.",
}
_RETURN_THE_CORNER = "Return the body's new left and top, as in `return x, y`."


class Symptom(NamedTuple):
    """What can be told of a fault at once, before it is shrunk."""

    kind: str
    is_serious: bool
    detail: str

    @staticmethod
    def of(fault: Fault, scene: Scene) -> "Symptom":
        if fault.kind == "error":
            return Symptom("error", True, f"{fault.line} {without_figures(fault.explanation)}")
        is_level = fault.side in ("top", "bottom")
        return Symptom(fault.kind, fault.is_serious, f"{solid_type(fault, scene)} {is_level}")


class Sighting(NamedTuple):
    trial: Trial
    times: int
    spots: list[Vec]
    """Where the body's middle was, for some of them."""

    def plus(self, other: "Sighting") -> "Sighting":
        simplest = min(self.trial, other.trial, key=lambda trial: trial.ticks)
        return Sighting(simplest, self.times + other.times, (self.spots + other.spots)[:MOST_SPOTS])


@dataclass(frozen=True)
class Find:
    fault: Fault
    scene: Scene
    """Without the user's function, which no scene file holds."""
    tick: int
    count: int
    spots: list[Vec]
    cure: str
    cause: tuple[object, ...]

    @property
    def start(self) -> Box:
        return self.scene.bodies[0].box

    def to_dict(self) -> dict[str, Any]:
        """What `hunt --json` prints, but for the scene's file."""
        place = {"x": tidy(self.start.left), "y": tidy(self.start.top)}
        return (
            self.fault.to_dict()
            | place
            | {"count": self.count, "tick": self.tick, "cure": self.cure}
        )


def find_of(fault: Fault, result: Tick, seen: Sighting) -> Find:
    scene, tick = result.scene, result.tick
    solid = _type_needed(scene)
    # A body that is thrown often lands in a solid, or beyond one, and the throw is what to mend.
    is_thrown = any(other.kind == "teleport" for other in result.report(0).faults)
    cure = CURES["teleport" if is_thrown else fault.kind]
    if scene.move and fault.kind != "error":
        cure = _CURES_BY_SOLID.get(solid, cure)
    if scene.move and (_is_thrown_in_the_open(fault, scene) or _is_a_bad_answer(fault)):
        cure = _RETURN_THE_CORNER
    why = without_figures(
        fault.explanation.rpartition(": ")[2], [body.name for body in scene.bodies]
    )
    cause = fault.kind, solid, (fault.line if scene.move and fault.kind != "error" else why)
    about = f"{fault.explanation} {cure}"
    kept = replace(scene, move=None, about=about, ticks=max(tick + 4, 12))
    return Find(fault, kept, tick, seen.times, seen.spots, cure, cause)


def _is_thrown_in_the_open(fault: Fault, scene: Scene) -> bool:
    return fault.kind == "teleport" and not (scene.tilemaps or scene.terrains or scene.bodies[1:])


def _is_a_bad_answer(fault: Fault) -> bool:
    return fault.kind == "error" and ", not (left, top)" in fault.explanation


def grouped(finds: Iterable[Find]) -> list[Find]:
    """One for each cause, the worst first. A serious one hides the minor ones of its kind."""
    by_cause: dict[tuple[object, ...], Find] = {}
    for find in sorted(finds, key=lambda find: (not find.fault.is_serious, find.tick, -find.count)):
        if known := by_cause.get(find.cause):
            spots = (known.spots + find.spots)[:MOST_SPOTS]
            find = replace(known, count=known.count + find.count, spots=spots)
        by_cause[find.cause] = find
    # Code that cannot cross empty space fails in every other way too, and for that one reason.
    if basic := [f for f in by_cause.values() if _is_thrown_in_the_open(f.fault, f.scene)]:
        return basic
    serious = {find.fault.kind for find in by_cause.values() if find.fault.is_serious}
    kept = (f for f in by_cause.values() if f.fault.is_serious or f.fault.kind not in serious)
    return sorted(kept, key=lambda find: (not find.fault.is_serious, -find.count))


def solid_type(fault: Fault, scene: Scene) -> str:
    solid = fault.obstacle
    if solid is None:
        return "block"
    if solid.tile and solid.tile.one_way:
        return "one-way"
    if solid.tile and solid.tile.slope:
        return "slope"
    things: Sequence[Body | Tilemap] = scene.bodies if solid.tile is None else scene.tilemaps
    is_moving = solid.owner.kind != "mask" and any(things[solid.owner.index].velocity)
    return "moving" if is_moving else "block"


def _type_needed(scene: Scene) -> str:
    """Of a solid that is not a plain block, if shrinking could not do without one."""
    tiles = [tile for tilemap in scene.tilemaps for tile in tilemap.legend.values()]
    signs = {
        "one-way": any(tile.one_way for tile in tiles),
        "slope": any(tile.slope for tile in tiles),
        "moving": bool(scene.maps.moving) or any(any(body.velocity) for body in scene.bodies[1:]),
    }
    return next((name for name, is_there in signs.items() if is_there), "block")


def without_figures(words: str, names: Iterable[str] = ()) -> str:
    for name in names:
        words = words.replace(name, "")
    return re.sub(
        r"(tile|slope|pixel) \(.*?\)( of map \d+)?|[-\d.]+|\b(left|right|up|down)\b", "", words
    )
