"""A whole hunt: search, shrink, and group by cause."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec
from visualizer.core.progress import Progress, unwatched
from visualizer.core.text import count, number, pair
from visualizer.hunts.function.aiming import Aim
from visualizer.hunts.function.course import USUAL_BODY
from visualizer.hunts.function.finds import FunctionFind, Sighting, Symptom, find_of, grouped
from visualizer.hunts.function.reach import Reach
from visualizer.hunts.function.trial import WALK_TICKS, Stage
from visualizer.hunts.function.worker import Batch, Brief
from visualizer.hunts.pool import WORKERS, Pool
from visualizer.platformer.pipeline.tick import ticks_from
from visualizer.platformer.scenes.level import Level
from visualizer.platformer.scenes.scene import GROUPS, Scene
from visualizer.platformer.scenes.world import first_world

USUAL_MAX_STEP = 16.0
USUAL_MOVES = 50_000
_MOVES_IN_A_BATCH = 900
_MOST_SYMPTOMS = 40
_SEARCH_SHARE, _LEAST_SHARE_TRIED = 0.9, 0.1
_SECONDS_TO_SHRINK, _SECONDS_TO_SHRINK_IN_HASTE = 8.0, 0.5
_STOPS = {
    "hung": "the function hung or ended its process, and each further time would be as slow to see",
    "slow": "the function is too slow to try them all; another seed tries other moves",
    "interrupted": "it was interrupted",
}


@dataclass(frozen=True)
class HuntOptions:
    body: Vec | None = None
    """None for the size of the level's player."""
    max_step: Vec | None = None
    """None for 16, or for less with a body so small that this would step over it."""
    step_unit: float = 0
    seed: int = 0
    moves: int = USUAL_MOVES


@dataclass(frozen=True)
class Hunt:
    title: str
    size: Vec
    max_step: Vec
    step_unit: float
    solids: int
    asked: int
    moves: int = 0
    is_finished: bool = False
    stop: str | None = None
    """Why it ended before it had tried the moves that were asked for."""
    is_unsteady: bool = False
    """Whether the function gave two answers to one move."""
    finds: Sequence[FunctionFind] = ()
    accepted: int = 0
    """How many more there were, which are known and meant."""
    sightings: Mapping[Symptom, Sighting] = field(default_factory=dict)
    """What it has seen, until that is made into finds."""

    @property
    def spots(self) -> list[tuple[Vec, bool]]:
        """Where faults have shown, and whether each was serious."""
        return [(at, s.is_serious) for s, seen in self.sightings.items() for at in seen.spots]

    @property
    def serious(self) -> int:
        return sum(find.fault.is_serious for find in self.finds)

    @property
    def doubt(self) -> str:
        """Why finding nothing would mean nothing."""
        if self.stop and self.moves < _LEAST_SHARE_TRIED * self.asked:
            return "That is under a tenth of the moves"
        # The walk that shows bias is made in empty space.
        has_met_a_solid = self.moves > WALK_TICKS or (self.moves > 0 and self.stop is not None)
        return "" if has_met_a_solid else "None was near a solid"

    @property
    def _speed(self) -> str:
        across, down = map(number, self.max_step)
        axes = "a tick on each axis" if across == down else f"a tick across and {down} up or down"
        unit = f", in steps of {number(self.step_unit)}" if self.step_unit else ""
        return f"{across} px {axes}{unit}"

    @property
    def summary(self) -> str:
        tried = (
            f"Tried {count(self.moves, 'move')} of a {number(self.size.x)}x{number(self.size.y)} "
            f"body under {self.title}, among {count(self.solids, 'solid')}, at up to {self._speed}"
        )
        if not self.is_finished:
            return f"{tried}, so far."
        if self.serious:
            minor = len(self.finds) - self.serious
            tried += (
                f": {count(self.serious, 'serious fault')}{f' and {minor} minor' * bool(minor)}."
            )
        elif not self.doubt:
            tried += (
                f", and found no {'new ' * bool(self.accepted)}serious fault. Other moves may "
                "still fail."
            )
        else:
            tried += f". {self.doubt}, so there is no verdict."
        if self.stop:
            tried += (
                f" It stopped early, short of {count(self.asked, 'move')}: {_STOPS[self.stop]}."
            )
        return tried

    def plus(self, batch: Batch) -> "Hunt":
        sightings = dict(self.sightings)
        for symptom, seen in batch.sightings.items():
            sightings[symptom] = sightings[symptom].plus(seen) if symptom in sightings else seen
        is_unsteady, moves = self.is_unsteady or batch.is_unsteady, self.moves + batch.moves
        return replace(
            self,
            moves=moves,
            sightings=sightings,
            stop=self.stop or batch.stop,
            is_unsteady=is_unsteady,
        )


def hunt(
    level: Scene,
    options: HuntOptions,
    progress: Progress = unwatched,
    report: Callable[[Hunt], object] = lambda _: None,
) -> Hunt:
    """`report` hears how it stands after each batch. Ctrl+C ends it with what it has found."""
    movers = [body for body in level.bodies if GROUPS[body.group].meets_solids]
    player = next((body for body in movers if body.behaviour == "player"), next(iter(movers), None))
    size = options.body or (player.box.size if player else USUAL_BODY)
    usual = max(min(USUAL_MAX_STEP, *size), options.step_unit)
    max_step = options.max_step or Vec(usual, usual)
    if max(max_step) < options.step_unit:
        raise InputError("no step can be made, as the step unit is more than the max step")
    reach = Reach(level, size, player.box.origin if player else None)
    if not level.has_ground or not len(reach.edges()):
        raise InputError(f"there is no solid that a body of {pair(size)} can get to")
    # A rule set's own cap stays, as it is part of what is judged.
    reached = Vec(*(min(most, level.rules.speed_cap) for most in max_step))
    bare, unit = replace(level, art=None, level=Level(), keys=b""), options.step_unit
    aim = Aim(size, max_step, unit, has_state=bool(level.move and level.move.takes_state))
    is_described = bool(options.max_step or unit)
    brief = Brief(bare, aim, options.seed, reach, level.level.is_course, is_described)
    result = Hunt(level.resolver_title, size, reached, unit, level.solid_count, options.moves)
    batches, share = math.ceil(options.moves / _MOVES_IN_A_BATCH), 0.0
    try:
        with Pool(brief) as pool:
            serials = [(serial,) for serial in range(batches)]
            for done, batch in enumerate(
                pool.answers("search", serials, lambda: progress(share)), 1
            ):
                result = result.plus(batch)
                progress(share := _SEARCH_SHARE * done / batches)
                report(result)
                if batch.stop:
                    del serials[done + WORKERS :]
            waiting = partial(progress, share)
            finds = _described(result, pool, _SECONDS_TO_SHRINK, waiting)
            if not (result.stop or level.level.is_course):
                (shown,) = pool.answers("run_the_level", [(level.keys,)], waiting)
                known = {(f.fault.kind, f.fault.cause.line) for f in finds if f.fault.is_serious}
                finds += [f for f in shown if (f.fault.kind, f.fault.cause.line) not in known]
            return _finished(result, finds)
    except KeyboardInterrupt:
        return _finished_in_haste(replace(result, stop="interrupted"), brief)


def _worst(result: Hunt) -> list[tuple[Symptom, Sighting]]:
    ranked = sorted(
        result.sightings.items(), key=lambda item: (not item[0].is_serious, -item[1].times)
    )
    return ranked[:_MOST_SYMPTOMS]


def _described(
    result: Hunt, pool: Pool, seconds: float, waiting: Callable[[], object]
) -> list[FunctionFind]:
    return list(pool.answers("describe", [(*each, seconds) for each in _worst(result)], waiting))


def _finished(result: Hunt, finds: list[FunctionFind]) -> Hunt:
    is_unsteady = result.is_unsteady or any(find.repeats is False for find in finds)
    return replace(
        result, is_finished=True, is_unsteady=is_unsteady, finds=grouped(finds), sightings={}
    )


def _finished_in_haste(result: Hunt, brief: Brief) -> Hunt:
    """After Ctrl+C. A second one gives the faults as they were seen."""
    if result.sightings:
        with suppress(KeyboardInterrupt), Pool(brief) as pool:
            return _finished(
                result, _described(result, pool, _SECONDS_TO_SHRINK_IN_HASTE, lambda: None)
            )
    stage = Stage(brief.level)
    return _finished(
        result, [find_of(seen, stage.scene_of(seen.trial), None) for _, seen in _worst(result)]
    )


def still_fails(find: FunctionFind, level: Scene) -> bool:
    """Under the level's present function or rules. Any other serious fault counts too."""
    scene = replace(find.scene, move=level.move, rule_set=level.rule_set, overrides=level.overrides)
    ticks = ticks_from(scene, first_world(scene), find.tick)
    return any(f.is_serious or f.kind == find.fault.kind for tick in ticks for f in tick.faults())
