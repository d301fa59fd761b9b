"""The sightings and finds of a function's hunt. A find's case is its smallest scene."""

import math
from dataclasses import replace

from visualizer.hunts.finds import Find, Retry, Sighting, Symptom
from visualizer.hunts.function.cures import KEEP_NO_STATE, RETURN_THE_CORNER
from visualizer.hunts.function.trial import Trial
from visualizer.platformer.pipeline.tick import ticks_from
from visualizer.platformer.scenes.scene import Scene
from visualizer.platformer.scenes.world import first_world
from visualizer.referee.faults import ERROR, INSIDE, TELEPORT, TUNNEL, Fault
from visualizer.referee.groups import Origin
from visualizer.referee.mistakes import mistake_in
from visualizer.usercode.protocol import Failure

FunctionFind = Find[Scene]


class TrialSighting(Sighting):
    trial: Trial
    fault: Fault
    tick: int
    failure: Failure | None = None


def sighting_of(trial: Trial, fault: Fault, tick: int, failure: Failure | None) -> TrialSighting:
    if failure:
        symptom = Symptom(fault.kind, True, (failure.kind, failure.error, fault.cause.line))
    else:
        size = round(math.log2(max(fault.size, 8) / 8) / 2)
        detail = fault.solid and fault.solid.feature, fault.side, size
        symptom = Symptom(fault.kind, fault.is_serious, detail)
    return TrialSighting(
        trial, fault, tick, failure, symptom=symptom, cost=trial.ticks, spot=trial.spot
    )


def find_of(
    seen: TrialSighting, scene: Scene, repeats: bool | None, cure: str = ""
) -> FunctionFind:
    """Its scene names the user's function, and does not run it."""
    fault, failure, tick = seen.fault, seen.failure, seen.tick
    origin = Origin.of(fault, _feature_needed(scene) if seen.trial.solids else None)
    if mistake := mistake_in(fault):
        cure = cure or mistake.cure
    if failure:
        cure = RETURN_THE_CORNER if failure.kind == "answered" else ERROR.cure
        origin = origin._replace(how=failure.error or failure.kind)
    if repeats is False:
        cure, origin = KEEP_NO_STATE, Origin(fault.kind)
    about, spec = f"{fault.explanation} {cure}".strip(), scene.move.spec if scene.move else ""
    # What a minor fault goes on to is another find, and would make its replay serious.
    ticks = max(tick + 4, 12) if fault.is_serious else tick
    kept = replace(scene, move=None, found_with=spec, about=about, ticks=ticks)
    start = scene.bodies[scene.index_of(fault.body) or 0].box
    is_in_the_open = not (scene.tilemaps or scene.terrains or scene.bodies[1:])
    # A line that lets a body into a solid also lets it out at the far side, some ticks later.
    is_an_exit = fault.kind == TUNNEL.name and origin.line.file and tick > 1
    return replace(
        Find(fault, origin, kept, tick, tick, start, cure, repeats, shift=seen.trial.shift),
        is_basic=fault.kind == TELEPORT.name and is_in_the_open,
        follows=origin._replace(kind=INSIDE.name) if is_an_exit else None,
    )


def retry(find: FunctionFind, level: Scene) -> Retry[Scene]:
    """Under the level's present function or rules. Any other serious fault counts too."""
    is_left = any(_fails(each, level) for each in find.members)
    return Retry("still there" if is_left else "fixed")


def _fails(find: FunctionFind, level: Scene) -> bool:
    scene = replace(find.case, move=level.move, rule_set=level.rule_set, overrides=level.overrides)
    faults = (f for tick in ticks_from(scene, first_world(scene), find.tick) for f in tick.faults())
    # Only another hunt can clear a find that would not repeat in the first place.
    return find.repeats is False or any(f.is_serious or f.kind == find.fault.kind for f in faults)


def _feature_needed(scene: Scene) -> str:
    """Of a solid that is not a plain block, if shrinking could not do without one."""
    tiles = [tile for tilemap in scene.tilemaps for tile in tilemap.legend.values()]
    signs = {
        "one-way": any(tile.one_way for tile in tiles),
        "slope": any(tile.slope for tile in tiles),
        "pixels": bool(scene.terrains),
        "moving": bool(scene.maps.moving) or any(any(body.velocity) for body in scene.bodies[1:]),
    }
    return next((name for name, is_there in signs.items() if is_there), "")
