"""What a hunt finds: faults grouped by cause, each with its smallest scene and the usual cure."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from msgspec.structs import replace as change

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import phrase, tidy
from visualizer.hunts.function.cures import KEEP_NO_STATE, RETURN_THE_CORNER
from visualizer.hunts.function.trial import Trial
from visualizer.platformer.pipeline.result import Tick
from visualizer.platformer.scenes.scene import Scene
from visualizer.referee.faults import ERROR, INSIDE, TUNNEL, Fault
from visualizer.referee.groups import Origin
from visualizer.usercode.protocol import Failure

MOST_SPOTS = 300


class Symptom(NamedTuple):
    """What can be told of a fault at once, before it is shrunk."""

    kind: str
    is_serious: bool
    detail: tuple[object, ...]

    @staticmethod
    def of(fault: Fault, tick: Tick) -> "Symptom":
        if failure := tick.after.failure:
            return Symptom(fault.kind, True, (failure.kind, failure.error, fault.cause.line))
        return Symptom(
            fault.kind,
            fault.is_serious,
            (
                fault.solid and fault.solid.sort,
                fault.side,
                round(math.log2(max(fault.size, 8) / 8) / 2),
            ),
        )


class Sighting(NamedTuple):
    trial: Trial
    fault: Fault
    tick: int
    failure: Failure | None
    times: int
    spots: list[Vec]
    """Where the body's middle was, for some of them."""

    @staticmethod
    def of(trial: Trial, fault: Fault, tick: Tick) -> "Sighting":
        return Sighting(trial, fault, tick.tick, tick.after.failure, 1, [trial.spot])

    def plus(self, other: "Sighting") -> "Sighting":
        simplest = min(self, other, key=lambda seen: seen.trial.ticks)
        spots = (self.spots + other.spots)[:MOST_SPOTS]
        return simplest._replace(times=self.times + other.times, spots=spots)


@dataclass(frozen=True)
class FunctionFind:
    fault: Fault
    scene: Scene
    """It names the user's function, and does not run it."""
    tick: int
    count: int
    spots: list[Vec]
    cure: str
    origin: Origin
    repeats: bool | None
    """Whether it showed again in a fresh process. None if that was not tried."""
    shift: Vec = ZERO
    is_shrunk: bool = True
    """False for one that the level showed as it ran."""
    entered_in: int | None = None
    """The tick of the line that is blamed, if that is an earlier one."""

    @property
    def start(self) -> Box:
        return self.scene.bodies[self.scene.index_of(self.fault.body) or 0].box

    @property
    def marker(self) -> Box:
        """Its start, in the level that was hunted."""
        return self.start.moved(-self.shift)

    def to_dict(self) -> dict[str, Any]:
        """What `hunt --json` prints, but for the scene's file."""
        place = {"x": tidy(self.start.left), "y": tidy(self.start.top)}
        return (
            self.fault.to_dict()
            | place
            | {"count": self.count, "tick": self.tick, "cure": self.cure, "repeats": self.repeats}
            | {"involves": self.origin.involves or None}
        )


def find_of(seen: Sighting, scene: Scene, repeats: bool | None, cure: str = "") -> FunctionFind:
    fault, failure = seen.fault, seen.failure
    origin = Origin.of(fault, _sort_needed(scene) if seen.trial.solids else None)
    if failure:
        cure = RETURN_THE_CORNER if failure.kind == "answered" else ERROR.cure
        origin = origin._replace(how=failure.error or failure.kind)
    if repeats is False:
        cure, origin = KEEP_NO_STATE, Origin(fault.kind)
    about, spec = f"{fault.explanation} {cure}".strip(), scene.move.spec if scene.move else ""
    # What a minor fault goes on to is another find, and would make its replay serious.
    ticks = max(seen.tick + 4, 12) if fault.is_serious else seen.tick
    kept = replace(scene, move=None, found_with=spec, about=about, ticks=ticks)
    return FunctionFind(
        fault, kept, seen.tick, seen.times, seen.spots, cure, origin, repeats, seen.trial.shift
    )


def aftermath_of(tick: int, entry: Fault, seen: Sighting, scene: Scene) -> FunctionFind:
    """Sound lines go wrong too on a body that another line has pushed to a place inside a solid."""
    words = "it was left inside a solid in tick {tick}, and {why}"
    cause = change(entry.cause, why=phrase(words, tick=tick, why=entry.cause.why), step=None)
    find = find_of(seen._replace(fault=change(seen.fault, cause=cause)), scene, True)
    return replace(find, entered_in=tick)


def _is_thrown_in_the_open(fault: Fault, scene: Scene) -> bool:
    return fault.kind == "teleport" and not (scene.tilemaps or scene.terrains or scene.bodies[1:])


def grouped(finds: Iterable[FunctionFind]) -> list[FunctionFind]:
    """One for each cause, the worst first. A serious one hides the minor ones of its kind."""
    by_cause: dict[Origin, FunctionFind] = {}
    for find in sorted(
        finds,
        key=lambda find: (
            not find.fault.is_serious,
            not _is_thrown_in_the_open(find.fault, find.scene),
            not find.is_shrunk,
            -round(find.fault.size / 16),
            find.tick,
        ),
    ):
        if known := by_cause.get(find.origin):
            spots = (known.spots + find.spots)[:MOST_SPOTS]
            find = replace(known, count=known.count + find.count, spots=spots)
        by_cause[find.origin] = find
    # Code that cannot cross empty space fails in every other way too, and for that one reason.
    if basic := [f for f in by_cause.values() if _is_thrown_in_the_open(f.fault, f.scene)]:
        return basic
    _merge_aftermaths(by_cause)
    serious = {find.fault.kind for find in by_cause.values() if find.fault.is_serious}
    kept = (f for f in by_cause.values() if f.fault.is_serious or f.fault.kind not in serious)
    return sorted(kept, key=lambda find: (not find.fault.is_serious, -find.count))


def _merge_aftermaths(by_cause: dict[Origin, FunctionFind]) -> None:
    """A line that lets a body into a solid also lets it out at the far side, some ticks later."""
    for origin, find in list(by_cause.items()):
        entry = by_cause.get(origin._replace(kind=INSIDE.name))
        if (
            origin.kind == TUNNEL.name
            and origin.line.file
            and find.tick > 1
            and entry
            and entry.fault.is_serious
        ):
            by_cause[entry.origin] = replace(entry, count=entry.count + by_cause.pop(origin).count)


def _sort_needed(scene: Scene) -> str:
    """Of a solid that is not a plain block, if shrinking could not do without one."""
    tiles = [tile for tilemap in scene.tilemaps for tile in tilemap.legend.values()]
    signs = {
        "one-way": any(tile.one_way for tile in tiles),
        "slope": any(tile.slope for tile in tiles),
        "pixels": bool(scene.terrains),
        "moving": bool(scene.maps.moving) or any(any(body.velocity) for body in scene.bodies[1:]),
    }
    return next((name for name, is_there in signs.items() if is_there), "")
