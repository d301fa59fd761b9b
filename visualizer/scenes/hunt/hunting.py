"""A whole hunt: search, shrink, and group by cause."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec
from visualizer.core.progress import Progress, unwatched
from visualizer.core.text import count, number, pair
from visualizer.scenes.hunt.course import USUAL_BODY
from visualizer.scenes.hunt.crew import WORKERS, Crew
from visualizer.scenes.hunt.finds import Find, Sighting, Symptom, grouped
from visualizer.scenes.hunt.reach import Reach
from visualizer.scenes.hunt.worker import Brief
from visualizer.scenes.model.level import Level
from visualizer.scenes.model.scene import GROUPS, Scene
from visualizer.scenes.model.world import first_world
from visualizer.scenes.pipeline.running import ticks_from

USUAL_MAX_STEP = 16.0
USUAL_MOVES = 50_000
_MOVES_IN_A_BATCH = 900
_MOST_SYMPTOMS = 40
_SEARCH_SHARE = 0.9


@dataclass(frozen=True)
class HuntOptions:
    body: Vec | None = None
    """None for the size of the level's player."""
    max_step: float | None = None
    """None for 16, or for less with a body so small that this would step over it."""
    seed: int = 0
    moves: int = USUAL_MOVES


@dataclass(frozen=True)
class Hunt:
    title: str
    size: Vec
    max_step: float
    moves: int = 0
    is_finished: bool = False
    finds: Sequence[Find] = ()
    spots: Sequence[tuple[Vec, bool]] = ()
    """While it runs: where faults have shown, and whether each was serious."""

    @property
    def summary(self) -> str:
        tried = (
            f"Tried {count(self.moves, 'move')} of a {number(self.size.x)}x{number(self.size.y)} "
            f"body under {self.title}, at up to {number(self.max_step)} px a tick on each axis"
        )
        if not self.is_finished:
            return f"{tried}, so far."
        serious = sum(find.fault.is_serious for find in self.finds)
        if serious:
            minor = len(self.finds) - serious
            return (
                f"{tried}: {count(serious, 'serious fault')}{f' and {minor} minor' * bool(minor)}."
            )
        return f"{tried}, and found no serious fault. Other moves may still fail."


def hunt(
    level: Scene,
    options: HuntOptions,
    progress: Progress = unwatched,
    report: Callable[[Hunt], object] = lambda _: None,
) -> Hunt:
    """`report` hears how it stands after each batch."""
    movers = [body for body in level.bodies if GROUPS[body.group].meets_solids]
    player = next((body for body in movers if body.behaviour == "player"), next(iter(movers), None))
    size = options.body or (player.box.size if player else USUAL_BODY)
    max_step = options.max_step or min(USUAL_MAX_STEP, min(size))
    reach = Reach(level, size, player.box.origin if player else None)
    if not level.has_ground or not len(reach.edges()):
        raise InputError(f"there is no solid that a body of {pair(size)} can get to")
    # A rule set's own cap stays, as it is part of what is judged.
    bare = replace(level, move=None, art=None, level=Level(), keys=b"")
    brief = Brief(
        bare, level.move.spec if level.move else None, size, max_step, options.seed, reach
    )
    reached = min(max_step, level.rules.speed_cap)
    result, sightings = Hunt(level.resolver_title, size, reached), dict[Symptom, Sighting]()
    batches, share = math.ceil(options.moves / _MOVES_IN_A_BATCH), 0.0
    with Crew(brief) as crew:
        serials = [(serial,) for serial in range(batches)]
        for done, batch in enumerate(crew.answers("search", serials, lambda: progress(share)), 1):
            for symptom, seen in batch.sightings.items():
                sightings[symptom] = sightings[symptom].plus(seen) if symptom in sightings else seen
            result = replace(result, moves=result.moves + batch.moves)
            progress(share := _SEARCH_SHARE * done / batches)
            spots = [(at, s.is_serious) for s, seen in sightings.items() for at in seen.spots]
            report(replace(result, spots=spots))
            if batch.has_hung:
                # Each further loop would take as long to notice.
                del serials[done + WORKERS :]
        worst = sorted(sightings.items(), key=lambda item: (not item[0].is_serious, -item[1].times))
        described = crew.answers("describe", worst[:_MOST_SYMPTOMS], partial(progress, share))
        return replace(result, is_finished=True, finds=grouped(filter(None, described)))


def still_fails(find: Find, level: Scene) -> bool:
    """Under the level's present function or rules. Any other serious fault counts too."""
    scene = replace(find.scene, move=level.move, rule_set=level.rule_set, overrides=level.overrides)
    ticks = ticks_from(scene, first_world(scene), find.tick)
    return any(
        f.is_serious or f.kind == find.fault.kind for tick in ticks for _, f in tick.faults()
    )
