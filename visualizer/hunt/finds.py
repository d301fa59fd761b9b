"""What a hunt finds: faults grouped by cause, each with its smallest scene and the usual cure."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.core.text import tidy
from visualizer.guests.failures import Failure
from visualizer.hunt.trial import Trial
from visualizer.referee.fault import Fault
from visualizer.referee.kinds import FAULT_KINDS, TELEPORT
from visualizer.scenes.model.scene import Scene
from visualizer.scenes.result import Tick
from visualizer.solids.solid import Solid

MOST_SPOTS = 300
_CURES_BY_SOLID = {
    "slope": "This solid is a slope: use the polygon in `solid.corners`, and not its box.",
    "one-way": "`solid.one_way` names the face that blocks, such as 'top'. Let it block only a "
    "body that began the step outside that face.",
    "moving": "A solid has moved before the call, so first push the body out along that move.",
}
_KEEP_NO_STATE = "Look at what the function remembers from earlier calls, or leaves to chance."
_RETURN_THE_CORNER = "Return the body's new left and top, as in `return x, y`."


class Symptom(NamedTuple):
    """What can be told of a fault at once, before it is shrunk."""

    kind: str
    is_serious: bool
    detail: tuple[object, ...]

    @staticmethod
    def of(fault: Fault, tick: Tick) -> "Symptom":
        if failure := tick.after.failure:
            return Symptom(fault.kind, True, (failure.kind, failure.error, fault.cause.line))
        is_level = fault.side in ("top", "bottom")
        return Symptom(fault.kind, fault.is_serious, (_solid_type(fault.solid), is_level))


class Sighting(NamedTuple):
    trial: Trial
    fault: Fault
    tick: int
    is_thrown: bool
    """Whether the body also teleported."""
    failure: Failure | None
    times: int
    spots: list[Vec]
    """Where the body's middle was, for some of them."""

    @staticmethod
    def of(trial: Trial, fault: Fault, tick: Tick) -> "Sighting":
        is_thrown = any(other.kind == TELEPORT.name for other in tick.faults())
        return Sighting(
            trial, fault, tick.tick, is_thrown, tick.after.failure, 1, [trial.box.centre]
        )

    def plus(self, other: "Sighting") -> "Sighting":
        simplest = min(self, other, key=lambda seen: seen.trial.ticks)
        spots = (self.spots + other.spots)[:MOST_SPOTS]
        return simplest._replace(times=self.times + other.times, spots=spots)


@dataclass(frozen=True)
class Find:
    fault: Fault
    scene: Scene
    """It names the user's function, and does not run it."""
    tick: int
    count: int
    spots: list[Vec]
    cure: str
    cause: tuple[object, ...]
    repeats: bool | None
    """Whether it showed again in a fresh process. None if that was not tried."""

    @property
    def start(self) -> Box:
        return self.scene.bodies[0].box

    def to_dict(self) -> dict[str, Any]:
        """What `hunt --json` prints, but for the scene's file."""
        place = {"x": tidy(self.start.left), "y": tidy(self.start.top)}
        return (
            self.fault.to_dict()
            | place
            | {"count": self.count, "tick": self.tick, "cure": self.cure, "repeats": self.repeats}
        )


def find_of(seen: Sighting, scene: Scene, repeats: bool | None) -> Find:
    fault, solid, failure = seen.fault, _type_needed(scene), seen.failure
    # A body that is thrown often lands in a solid, or beyond one, and the throw is what to mend.
    cure = (TELEPORT if seen.is_thrown else FAULT_KINDS[fault.kind]).cure
    if scene.move and not failure:
        cure = _CURES_BY_SOLID.get(solid, cure)
    is_a_bad_answer = failure and failure.kind == "answered"
    if scene.move and (is_a_bad_answer or _is_thrown_in_the_open(fault, scene)):
        cure = _RETURN_THE_CORNER
    why: object = fault.cause.line if scene.move else fault.reason
    cause: tuple[object, ...] = (
        (fault.kind, failure.kind, failure.error, why) if failure else (fault.kind, solid, why)
    )
    if repeats is False:
        cure, cause = _KEEP_NO_STATE, (fault.kind,)
    about, spec = f"{fault.explanation} {cure}", scene.move.spec if scene.move else ""
    kept = replace(scene, move=None, found_with=spec, about=about, ticks=max(seen.tick + 4, 12))
    return Find(fault, kept, seen.tick, seen.times, seen.spots, cure, cause, repeats)


def _is_thrown_in_the_open(fault: Fault, scene: Scene) -> bool:
    return fault.kind == "teleport" and not (scene.tilemaps or scene.terrains or scene.bodies[1:])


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


def _solid_type(solid: Solid | None) -> str:
    if solid and solid.one_way:
        return "one-way"
    if solid and solid.slope:
        return "slope"
    return "moving" if solid and any(solid.movement) else "block"


def _type_needed(scene: Scene) -> str:
    """Of a solid that is not a plain block, if shrinking could not do without one."""
    tiles = [tile for tilemap in scene.tilemaps for tile in tilemap.legend.values()]
    signs = {
        "one-way": any(tile.one_way for tile in tiles),
        "slope": any(tile.slope for tile in tiles),
        "moving": bool(scene.maps.moving) or any(any(body.velocity) for body in scene.bodies[1:]),
    }
    return next((name for name, is_there in signs.items() if is_there), "block")
