"""Putting the player where the keys have not taken it, and seeing that it can be there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import chain, islice, pairwise, zip_longest

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.experiments.lab import edited
from visualizer.hunts.game.experiments.understanding import Understanding
from visualizer.hunts.game.frames import GameFrame, Thing, class_of
from visualizer.hunts.game.level import OpenSpace
from visualizer.hunts.game.search.movers import WAIT
from visualizer.hunts.game.search.provoking import backing_away
from visualizer.hunts.game.search.visits import LEAD_IN, SHORT_FRAMES, Visit
from visualizer.hunts.game.tolerances import FLUSH_PX, PIXEL, WHOLE_CELL_SHARE
from visualizer.referee.move import side_towards
from visualizer.referee.solids import OPPOSITE, SIDES, Side
from visualizer.usercode.game.protocol import (
    IDLE,
    SETTLING_FRAMES,
    Place,
    Route,
    SolidKind,
    holding,
)

_MOST_PLACINGS, _MOST_LEDGES, _MOST_JUNCTIONS, _MOST_MET, _MOST_RANGES = 40, 3, 10, 8, 4
_WAITS_AT_A_JUNCTION = 0, 90
_STEP_FRAMES, _REST_FRAMES = 5, SETTLING_FRAMES + LEAD_IN + 1
_STEPS_OFF_A_LEDGE, _STEPS_BACK = (3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24), 20


def place_tried_in(route: Route) -> Place | None:
    edits = (edit for held in route[-_REST_FRAMES:] for edit in held.edits)
    return next((edit for edit in edits if isinstance(edit, Place)), None)


class Placer:
    def __init__(self, known: Understanding) -> None:
        self._known, self._first_steps = known, list[float]()
        self.untried: list[tuple[int, Place]] = []
        """Each with the frames to wait first, for a moving solid to be out of the way."""
        self.errands: dict[Place, list[Route]] = {}
        """What to play from a place, once the player has settled there."""

    def plan(self, space: OpenSpace, touched: Set[Box]) -> None:
        """On errands, and beside solids that the keys have not reached, spread over the level."""
        is_top_down = self._known.controls.is_top_down
        for body in islice(space.junctions(), _MOST_JUNCTIONS):
            self.errands[place := Place(*body.origin)] = [WAIT]
            self.untried += ((wait, place) for wait in _WAITS_AT_A_JUNCTION)
        by_kind = defaultdict[SolidKind, list[Box]](list)
        for thing, body in space.standing_places(is_top_down):
            by_kind[thing.kind] += [body] * (thing.box not in touched)
        share = max(_MOST_PLACINGS // max(len(by_kind), 1), 1)
        spread = (bodies[:: len(bodies) // share + 1] for bodies in by_kind.values())
        ledges = islice(space.ledges(), 0 if is_top_down else _MOST_LEDGES)
        jumps, meetings = dict(self._jumps_in(space)), dict(self._meetings_in(space))
        shots = dict(islice(self._shots_in(space), _MOST_RANGES))
        self.errands |= {Place(*at.origin): each for at, each in (jumps | meetings | shots).items()}
        in_turn = chain.from_iterable(zip_longest(shots, jumps, meetings, *spread, ledges))
        self.untried += ((0, Place(*body.origin)) for body in filter(None, in_turn))

    def aim_at(self, space: OpenSpace, things: Sequence[Thing], side: Side) -> None:
        """At a face that a pass needs, before all else."""
        controls = self._known.controls
        places = (each for t in things for each in space.facing(t.box, controls.is_top_down))
        for body in islice((body for way, body in places if way == side), _MOST_LEDGES):
            walk = (holding(controls.directions.get(side, "")),) * 2 * SHORT_FRAMES
            self.errands[place := Place(*body.origin)] = [walk]
            self.untried.insert(0, (0, place))

    def _jumps_in(self, space: OpenSpace) -> Iterator[tuple[Box, list[Route]]]:
        """At each kind of ceiling."""
        jump, roofs = self._known.controls.jump, dict[SolidKind, Box]()
        for thing in reversed(space.solids if jump else ()):
            if thing.kind not in roofs and "top" in space.open_sides(thing.box):
                roofs[thing.kind] = thing.box
        bodies = (space.under(Vec(box.centre.x, box.bottom)) for box in roofs.values())
        return ((body, [(holding(jump),) * SHORT_FRAMES]) for body in bodies if body)

    def _meetings_in(self, space: OpenSpace) -> Iterator[tuple[Box, list[Route]]]:
        """With each kind of foe, coin or door: each key is pressed at it, and it is walked into."""
        controls, survey = self._known.controls, self._known.survey
        props = {class_of(k) or k: each for k, each in survey.props.items()} if survey else {}
        presses = [(holding(key),) * 4 for key in (*controls.actions, *controls.others) or [""]]
        for things in islice(props.values(), _MOST_MET):
            places = (space.facing(each.box, controls.is_top_down) for each in things[:_MOST_MET])
            for side, body in islice(chain.from_iterable(places), 1):
                step = (holding(controls.directions.get(side, "")),)
                yield body, [step * 2 + each + step * SHORT_FRAMES for each in presses[:_MOST_MET]]

    def _shots_in(self, space: OpenSpace) -> Iterator[tuple[Box, list[Route]]]:
        """At the thinnest walls, which a bullet is the likeliest to step over."""
        census, controls = self._known.census, self._known.controls
        walls = (thing.box for thing in self._known.kinds.blocks_among(space.solids))
        for wall in sorted(walls if census.triggers else (), key=lambda box: min(box.size)):
            for side, body in space.facing(wall, controls.is_top_down):
                if side in controls.directions and wall.size[side in SIDES[2:]] == min(wall.size):
                    yield body, backing_away(census, controls, body, side)

    def next_visit(self) -> Visit | None:
        """A step each way, and then a rest."""
        if not self.untried:
            return None
        (wait, put), keys = self.untried.pop(0), self._known.controls.directions.values()
        tries = (*((holding(key),) * _STEP_FRAMES for key in keys), (IDLE,) * _REST_FRAMES)
        return Visit(self._known.opening + (IDLE,) * wait, [edited(each, put) for each in tries])

    def has_settled(self, place: Place, frames: Sequence[GameFrame]) -> bool:
        """A player that leaps at its first step, or can take none, was put inside something."""
        if not (boxes := [frame.player for frame in frames[LEAD_IN:] if frame.player]):
            return False
        path = [Vec(place.x or 0, place.y or 0), *(box.origin for box in boxes)]
        if frames[-1].held != IDLE:
            self._first_steps += ((b - a).length for a, b in pairwise(path))
            return False
        step, self._first_steps = max(self._first_steps, default=PIXEL), []
        longest = max(WHOLE_CELL_SHARE * min(boxes[0].size), *self._known.kinds.lattice)
        has_stayed = bool(frames[-1].player) and max(map(abs, path[-1] - path[0])) <= FLUSH_PX
        movers = (thing.box for thing in frames[-1].near if any(thing.movement))
        is_clear = not any(map(boxes[-1].grown(-FLUSH_PX).overlap, movers))
        return place.is_asked or (0 < step <= longest and has_stayed and is_clear)

    def off_and_back(self, route: Route, body: Box, solids: Sequence[Box]) -> Visit | None:
        """It steps off a brink and turns into its side, which many games take for a landing."""
        controls, feet = self._known.controls, body.moved(Vec(0, FLUSH_PX))
        if controls.is_top_down or not (under := [*filter(None, map(feet.overlap, solids))]):
            return None
        ground = Box.covering(under)
        if ground.width >= feet.width / 2 + max(FLUSH_PX, self._known.kinds.lattice.x):
            return None
        side = side_towards(0, feet.centre.x - ground.centre.x)
        off, back = (holding(controls.directions.get(s, "")) for s in (side, OPPOSITE[side]))
        return Visit(route, [(off,) * n + (back,) * _STEPS_BACK for n in _STEPS_OFF_A_LEDGE])
