"""A move function or a rule set as the source of a hunt. Workers search it in batches."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import chain

from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec
from visualizer.core.progress import Progress, unwatched
from visualizer.core.text import count, number, pair
from visualizer.hunts.finds import Symptom
from visualizer.hunts.function.aiming import Aim
from visualizer.hunts.function.course import USUAL_BODY
from visualizer.hunts.function.finds import FunctionFind, TrialSighting, find_of
from visualizer.hunts.function.open_sides import let_in
from visualizer.hunts.function.pool import Pool
from visualizer.hunts.function.reach import Reach
from visualizer.hunts.function.slips import SmallEdit, edits_of, mended_by
from visualizer.hunts.function.trial import WALK_TICKS, Trial, TrialScenes
from visualizer.hunts.function.worker import WorkerSetup
from visualizer.hunts.pipeline import INTERRUPTED, MOST_SYMPTOMS, WORKERS, Hunt, HuntSource
from visualizer.platformer.scenes.level import Level
from visualizer.platformer.scenes.scene import GROUPS, Scene
from visualizer.usercode.function import Function

USUAL_MAX_STEP = 16.0
USUAL_MOVES = 50_000
_MOVES_IN_A_BATCH, _FOLLOWED = 900, 4
# A slip has one mend. A line that many edits mend is only being switched off by them.
_MENDS_OF_DEAD_CODE = 3
_SEARCH_SHARE, _LEAST_SHARE_TRIED = 0.9, 0.1
_SECONDS_TO_SHRINK, _SECONDS_TO_SHRINK_IN_HASTE = 8.0, 0.5
_STOPS = {
    "hung": "the function hung or ended its process, and each further time would be as slow to see",
    "slow": "the function is too slow to try all the moves; another seed tries others",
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
class FunctionHunt(Hunt[Scene]):
    tries = "moves"
    title: str
    size: Vec
    max_step: Vec
    step_unit: float
    solids: int
    asked: int
    moves: int = 0
    is_unsteady: bool = False
    """Whether the function gave two answers to one move."""
    spots: Sequence[tuple[Vec, bool]] = ()
    """While it searches: where faults have shown, and whether each was serious."""

    def _effort(self) -> str:
        across, down = map(number, self.max_step)
        axes = "a tick on each axis" if across == down else f"a tick across and {down} up or down"
        unit = f", in steps of {number(self.step_unit)}" if self.step_unit else ""
        return (
            f"Tried {count(self.moves, 'move')} of a {number(self.size.x)}x{number(self.size.y)} "
            f"body under {self.title}, among {count(self.solids, 'solid')}, at up to "
            f"{across} px {axes}{unit}"
        )

    def _doubts(self) -> Iterator[str]:
        if self.stop and self.moves < _LEAST_SHARE_TRIED * self.asked:
            yield f"that is under a tenth of the {count(self.asked, 'move')} asked for"
        # The two walks that show bias are made in empty space.
        if self.moves <= 2 * WALK_TICKS and not self.stop:
            yield "no move was near a solid"


class _FunctionSource(HuntSource[TrialSighting, Scene, FunctionHunt]):
    def __init__(self, level: Scene, options: HuntOptions, progress: Progress) -> None:
        super().__init__(progress)
        self._level, self._setup = level, _setup_for(level, options)
        size, max_step, unit, *_ = self._setup.aim
        # A rule set's own cap stays, as it is part of what is judged.
        reached = Vec(*(min(most, level.rules.speed_cap) for most in max_step))
        title, solids = level.resolver_title, level.solid_count
        self._result = FunctionHunt(title, size, reached, unit, solids, options.moves)
        self._moves, self._is_unsteady = 0, False
        self.pool = Pool(self._setup, self._while_waiting)

    def search(self) -> Iterator[None]:
        batches = math.ceil(self._result.asked / _MOVES_IN_A_BATCH)
        serials = [(serial,) for serial in range(batches)]
        for done, batch in enumerate(self.pool.answers("search", serials), 1):
            for symptom, suspicion in batch.suspicions.items():
                self.suspicions[symptom].merge(suspicion)
            self._moves += batch.moves
            self._is_unsteady |= batch.is_unsteady
            if batch.stop:
                self.stop = self.stop or _STOPS[batch.stop]
                del serials[done + WORKERS :]
            self._share = _SEARCH_SHARE * done / batches
            self._while_waiting()
            yield
        if not (self.stop or self._setup.is_course):
            (self.finds,) = self.pool.answers("run_the_level", [(self._level.keys,)])

    def examine(self, symptoms: list[Symptom]) -> list[FunctionFind]:
        move, suspicions = self._level.move, [self.suspicions[s] for s in symptoms[:MOST_SYMPTOMS]]
        self.suspicions.clear()
        sightings = [each.examples[0] for each in suspicions]
        finds = self._examined(sightings)
        self._is_unsteady |= any(find.repeats is False for find in finds)
        pairs = zip(finds, suspicions, strict=True)
        finds = [replace(find, count=each.times, spots=each.spots) for find, each in pairs]
        finds.sort(key=lambda find: (-round(find.fault.size / 16), find.tick))
        failing = [seen.trial for seen in sightings if seen.fault.is_serious]
        if move and failing and not (self.stop or self._is_unsteady):
            with suppress(KeyboardInterrupt):
                if edit := self._slip_in(move, failing, finds):
                    return [mended_by(edit, f, move) if f.is_serious else f for f in finds]
                solids = (solid for trial in failing for solid in trial.solids)
                if block := next((s for s in solids if not s.feature), None):
                    (sides,) = self.pool.answers("open_sides_of", [(block,)])
                    return [let_in(find, sides, move) for find in finds]
        return finds

    def _slip_in(
        self, move: Function, failing: list[Trial], finds: list[FunctionFind]
    ) -> SmallEdit | None:
        ran = self.pool.answers("lines_run_in", [(each,) for each in failing[:_FOLLOWED]])
        named = [f.fault.cause.line for f in finds if f.fault.cause.file == move.file.name]
        numbers = [*dict.fromkeys(filter(None, chain(named, *ran)))]
        edits = edits_of(move.lines_in(str(move.file)), numbers)
        mends: list[SmallEdit] = []
        while len(mends) < _MENDS_OF_DEAD_CODE:
            shares = [(edits[at::WORKERS], failing) for at in range(WORKERS)]
            if not (found := [*filter(None, self.pool.answers("first_mend", shares))]):
                return next(iter(mends), None)
            mends.append(edit := min(found, key=edits.index))
            edits = [each for each in edits if each.line == edit.line and each != edit]
        return None

    def _examined(self, sightings: list[TrialSighting]) -> list[FunctionFind]:
        """After Ctrl+C it is done in haste, and a second gives the faults as they were seen."""
        if self.stop != INTERRUPTED:
            with suppress(KeyboardInterrupt):
                asked = [(seen, _SECONDS_TO_SHRINK) for seen in sightings]
                return list(self.pool.answers("examine", asked))
        self.stop = INTERRUPTED
        with suppress(KeyboardInterrupt):
            self.pool.close()
            asked = [(seen, _SECONDS_TO_SHRINK_IN_HASTE) for seen in sightings]
            return list(self.pool.answers("examine", asked))
        scenes = TrialScenes(self._setup.level)
        return [find_of(seen, scenes.scene_of(seen.trial), None) for seen in sightings]

    def so_far(self) -> FunctionHunt:
        spots = [(at, s.is_serious) for s, each in self.suspicions.items() for at in each.spots]
        return replace(self._result, moves=self._moves, is_unsteady=self._is_unsteady, spots=spots)


def _setup_for(level: Scene, options: HuntOptions) -> WorkerSetup:
    movers = [body for body in level.bodies if GROUPS[body.group].meets_solids]
    player = next((body for body in movers if body.behaviour == "player"), next(iter(movers), None))
    size, unit = options.body or (player.box.size if player else USUAL_BODY), options.step_unit
    usual = max(min(USUAL_MAX_STEP, *size), unit)
    max_step = options.max_step or Vec(usual, usual)
    if max(max_step) < unit:
        raise InputError("no step can be made, as the step unit is more than the max step")
    reach = Reach(level, size, player.box.origin if player else None)
    if not level.has_ground or not len(reach.edges()):
        raise InputError(f"there is no solid that a body of {pair(size)} can get to")
    bare = replace(level, art=None, level=Level(), keys=b"")
    aim = Aim(size, max_step, unit, has_state=bool(level.move and level.move.takes_state))
    is_described = bool(options.max_step or unit)
    return WorkerSetup(bare, aim, options.seed, reach, level.level.is_course, is_described)


def hunt_function(
    level: Scene,
    options: HuntOptions,
    progress: Progress = unwatched,
    show: Callable[[FunctionHunt], object] | None = None,
) -> FunctionHunt:
    source = _FunctionSource(level, options, progress)
    with closing(source.pool):
        return source.hunt(show)


def is_sound(level: Scene, options: HuntOptions, progress: Progress) -> bool:
    """Whether a whole search sees no serious fault. It ends at the first, and examines nothing."""
    source = _FunctionSource(level, options, progress)
    with closing(source.pool):
        suspects = (each.is_serious for _ in source.search() for each in source.suspicions)
        return not (any(suspects) or source.finds or source.stop)
