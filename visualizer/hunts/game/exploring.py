"""Choosing the keys to press: back to a rare place and on from it, or past a corner."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from visualizer.core.geometry import ZERO, Box, Vec, clamp
from visualizer.hunts.game.corners import Corners
from visualizer.hunts.game.experiments.lab import edited
from visualizer.hunts.game.experiments.understanding import Understanding
from visualizer.hunts.game.frames import Controls, GameFrame, Thing
from visualizer.hunts.game.hitches import LONG_FRAME_MS, Hitches
from visualizer.hunts.game.sightings import PLACING_COST
from visualizer.hunts.game.tolerances import FLUSH_PX, PIXEL, WHOLE_CELL_SHARE, reach_of
from visualizer.referee.move import side_towards
from visualizer.referee.solids import OPPOSITE, SIDES, Side
from visualizer.usercode.game.protocol import (
    IDLE,
    SETTLING_FRAMES,
    Input,
    Place,
    Route,
    SolidKind,
    has_edits,
    holding,
    tap,
)

LEAD_IN = 3
"""Frames that a branch plays again, so that the referee knows how the player was moving."""
_LONGEST_ROUTE, _MOST_CELLS = 5000, 6000
_HOLDS, _TAPS = (2, 3, 5, 8, 12, 18, 26, 40), (1, 3, 8, 14, 30)
_SHARE_OF_LEADS, _MOST_LEADS = 0.12, 50
_BRANCH_FRAMES, _SHORT_FRAMES, _WALK_FRAMES, _SPOT_PX = 240, 40, 50, 8
_SHARE_AT_CORNERS, _SHARE_WITH_LONG_FRAMES, _SHARE_OF_OTHER_KEYS = 0.5, 0.1, 0.015
_SHARE_OF_HITCHES, _LONG_FRAME_EVERY = 0.2, 23
_SHARE_WITH_CLIMBS, _SHARE_WITH_A_KEY_KEPT, _SHARE_OF_OPPOSITES = 0.25, 0.3, 0.03
_SHARE_OF_PLACINGS, _SHARE_AT_MOVERS, _SHARE_OF_WAITS = 0.25, 0.25, 0.1
_SHARE_OF_RARE_SPEEDS, _OVER_FRAMES, _MOST_RESTARTS = 0.25, 90, 4
_RESTART_KEYS = ("return", "space", "r")
_STEP_FRAMES, _WAIT_FRAMES, _STEPS_OFF = 5, 600, (1, 2, 3, 4, 6)
_STEPS_OFF_A_LEDGE, _STEPS_BACK = (3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24), 20
_TANK_ODDS = [(1, 1, 3), (8, 1, 1)]
"""Of left, right and neither; and of forwards, back and neither."""


@dataclass(slots=True)
class _Cell:
    route: Route
    length: int
    cost: float
    visits: int = 0


def _take_soonest(cells: list[_Cell]) -> _Cell:
    return cells.pop(min(range(len(cells)), key=lambda index: cells[index].length))


class Visit(NamedTuple):
    since: int
    routes: list[Route]
    """They are the same up to `since`."""


def _to_and_fro(controls: Controls) -> list[Route]:
    """A bias shows only in a long walk each way, which random keys seldom make."""
    left, right, up, down = map(controls.directions.get, SIDES)
    pairs = [
        ([right], [left]),
        ([down], [up]),
        ([right, down], [left, up]),
        ([right, up], [left, down]),
    ]
    ways = (pair for pair in pairs if all(pair[0] + pair[1]) and not controls.turns)
    walks = (
        [holding(*filter(None, keys)) for keys in (there, back, there)] for there, back in ways
    )
    return [tuple(held for held in walk for _ in range(_WALK_FRAMES)) for walk in walks]


class Explorer:
    def __init__(self, known: Understanding, seed: int) -> None:
        opening, controls = self._opening, self._controls = known.opening, known.controls
        self._kinds, self._level = (
            known.kinds,
            Box.covering([known.player, *(t.box for t in known.level)]),
        )
        self._chance = Random(seed)
        self._cells: dict[tuple[object, ...], _Cell] = {}
        self._places, self._corners = [_Cell(opening, len(opening), 0)], Corners(controls)
        self._hitches = Hitches()
        self._leads: list[Route] = []
        self._surveyed = 0
        self._firsts = [*(tap(key) for key in controls.others), *_to_and_fro(controls)]
        self._placings: list[Place] = []
        self._placed: list[_Cell] = []
        self._ledges: list[tuple[Route, Side]] = []
        self._first_steps: list[float] = []
        self._at_movers: list[_Cell] = []
        self._rare: list[_Cell] = []
        self._endings: list[_Cell] = []
        self._waits: list[_Cell] = []
        self._brinks: list[_Cell] = []
        """Where the player stands as a solid closes in, and could step into the gap."""
        self.moving: set[tuple[SolidKind, Vec]] = set()
        """By kind and size, as one list may have both walls and lifts."""
        self.spots: set[tuple[int, int]] = set()
        """Where the player's middle has been, on a grid."""
        self.solids: set[Box] = set()
        """Those at rest that it has been near."""

    def search_from(self, places: Sequence[Place]) -> None:
        self._placings[:0] = places[::-1]

    def next_visit(self, can_fork: bool) -> Visit:
        chance = self._chance
        if self._firsts:
            return Visit(len(self._opening), [self._opening + self._firsts.pop()])
        if self._ledges:
            return self._off_and_back(*self._ledges.pop(), can_fork)
        if self._placed:
            return self._on_from(self._placed.pop(), can_fork)
        if self._placings and (self._placings[-1].is_asked or chance.random() < _SHARE_OF_PLACINGS):
            # It goes on from there only once it has been seen to stay, and to step off calmly.
            put, rest = self._placings.pop(), (IDLE,) * SETTLING_FRAMES
            keys = self._controls.directions.values() if can_fork else ()
            offs = (edited((holding(key),) * _STEP_FRAMES, put) for key in keys)
            tries = (*offs, edited(rest + (IDLE,) * (LEAD_IN + 1), put))
            return Visit(len(self._opening), [self._opening + each for each in tries])
        if self._endings:
            return self._on_after(self._endings.pop())
        if self._rare and chance.random() < _SHARE_OF_RARE_SPEEDS:
            return self._on_from(self._rare.pop(), can_fork, _SHORT_FRAMES)
        if self._waits and chance.random() < _SHARE_OF_WAITS:
            cell = _take_soonest(self._waits)
            return Visit(
                cell.length - LEAD_IN, [cell.route[: cell.length] + (IDLE,) * _WAIT_FRAMES]
            )
        if self._brinks and chance.random() < _SHARE_AT_MOVERS:
            cell = _take_soonest(self._brinks)
            ways = map(holding, self._controls.directions.values())
            start, steps = cell.route[: cell.length], itertools.product(ways, _STEPS_OFF)
            routes = [start + (way,) * n + (IDLE,) * _SHORT_FRAMES for way, n in steps]
            return Visit(cell.length - LEAD_IN, routes if can_fork else routes[-1:])
        if self._at_movers and chance.random() < _SHARE_AT_MOVERS:
            cell = min(chance.choices(self._at_movers, k=3), key=lambda each: each.visits)
            return self._on_from(cell, can_fork, _SHORT_FRAMES)
        if self._leads and chance.random() < _SHARE_OF_LEADS:
            return self._follow_up(self._leads.pop(), can_fork)
        if self._controls.minds_time and chance.random() < _SHARE_OF_HITCHES:
            shared, routes = self._hitches.next_routes(chance, len(self._opening))
            if routes:
                return Visit(shared - LEAD_IN, routes if can_fork else routes[:1])
        if chance.random() < _SHARE_AT_CORNERS and not self._controls.turns:
            if len(self.solids) > 1.1 * self._surveyed:
                self._surveyed = len(self.solids)
                self._corners.survey(self.solids)
            shared, routes = self._corners.next_routes(chance)
            if routes:
                routes = routes if can_fork else [routes[0] + self._branch(600)]
                return Visit(shared - LEAD_IN, routes)
        # The newest are the likeliest to be at the edge of what is known.
        drawn = [*chance.choices(self._places, k=5), *chance.choices(self._places[-20:], k=2)]
        return self._on_from(min(drawn, key=lambda each: each.visits), can_fork)

    def _on_from(self, cell: _Cell, can_fork: bool, each: int = _BRANCH_FRAMES) -> Visit:
        cell.visits += 1
        start, way = cell.route[: cell.length], cell.length - len(self._opening)
        frames = int(clamp(2 * way, 480, 1500))
        lengths = [each] * (frames // each) if can_fork else [3 * frames]
        return Visit(cell.length - LEAD_IN, [start + self._branch(length) for length in lengths])

    def _off_and_back(self, route: Route, side: Side, can_fork: bool) -> Visit:
        """It steps off and turns into the side as it falls, which many games take for a landing."""
        off, back = (holding(self._controls.directions.get(s, "")) for s in (side, OPPOSITE[side]))
        steps = _STEPS_OFF_A_LEDGE[:: 1 if can_fork else 4]
        routes = [route + (off,) * n + (back,) * _STEPS_BACK for n in steps]
        return Visit(len(route) - LEAD_IN, routes)

    def _on_after(self, ending: _Cell) -> Visit:
        """A game that is over waits for a key, and may start again badly while another is held."""
        controls, start = self._controls, ending.route[: ending.length]
        keys = sorted((*controls.others, *controls.actions), key=lambda k: k not in _RESTART_KEYS)
        presses = (holding(key, self._chance.choice(controls.movers)) for key in keys)
        routes = [start + (held,) * 3 + self._branch(_BRANCH_FRAMES) for held in presses]
        return Visit(ending.length - LEAD_IN, routes[:_MOST_RESTARTS])

    def _note_ending(self, route: Route, frames: Sequence[GameFrame]) -> None:
        """The first route at whose end no key moves the player any more."""
        last = frames[-_OVER_FRAMES:]
        keys = {key for frame in last for key in frame.held.keys}
        is_over = len(last) == _OVER_FRAMES and len({frame.player for frame in last}) == 1
        if is_over and keys >= {*self._controls.movers} and ("over",) not in self._cells:
            self._endings.append(self._cells.setdefault(("over",), _Cell(route, len(route), 0)))

    def note_lead(self, route: Route) -> None:
        """One that ends in a small fault, which may lead to a large one."""
        self._leads = [*self._leads[1 - _MOST_LEADS :], route]

    def _follow_up(self, route: Route, can_fork: bool) -> Visit:
        """Each key is tried in the very next frame, and so is letting go just before."""
        controls, before = self._controls, max(len(route) - 1, len(self._opening))
        ways = [(), *((key,) for key in controls.directions.values())]
        tries = [holding(*way, *action) for way in ways for action in ((), *zip(controls.actions))]
        steered = holding(*(key for key in route[-1].keys if key not in controls.actions))
        starts = dict.fromkeys((route, (*route[:before], steered)))
        routes = [start + (held,) * 10 for start in starts for held in tries]
        most = min(len(routes), 12 if can_fork else 2)
        return Visit(before - LEAD_IN, self._chance.sample(routes, most))

    def _branch(self, frames: int) -> Route:
        chance, controls, branch = self._chance, self._controls, list[Input]()
        ways = controls.directions
        axes = [[*map(ways.get, pair), None] for pair in (SIDES[:2], SIDES[2:])]
        weights = [
            (*chance.choice(((5, 1), (1, 5), (3, 3))), 1 + 2 * controls.is_top_down) for _ in axes
        ]
        weights = _TANK_ODDS if controls.turns else weights
        if controls.climbs and chance.random() < _SHARE_WITH_CLIMBS:
            axes[1] = [controls.climbs[0], controls.climbs[-1], None]
        eagerness = 0.1 if controls.is_top_down else chance.choice((0.3, 0.6))
        # A run key is held all along, and through a jump.
        is_kept = controls.actions and chance.random() < _SHARE_WITH_A_KEY_KEPT
        kept = [chance.choice(controls.actions)] if is_kept else []
        while len(branch) < frames:
            drawn = (
                chance.choices(axis, odds)[0] for axis, odds in zip(axes, weights, strict=True)
            )
            is_torn = chance.random() < _SHARE_OF_OPPOSITES
            keys = list(filter(None, (*drawn, *kept, *chance.choice(axes) * is_torn)))
            length, pressed = chance.choice(_HOLDS), 0
            pool = controls.others if chance.random() < _SHARE_OF_OTHER_KEYS else controls.actions
            if pool and chance.random() < eagerness:
                pressed = chance.choice(_TAPS)
                branch += [holding(*keys, chance.choice(pool))] * pressed
            branch += [holding(*keys)] * max(length - pressed, 2)
        if controls.minds_time and chance.random() < _SHARE_WITH_LONG_FRAMES:
            for at in range(chance.randrange(_LONG_FRAME_EVERY), frames, _LONG_FRAME_EVERY):
                branch[at] = branch[at]._replace(ms=LONG_FRAME_MS)
        return tuple(branch[:frames])

    def note(self, route: Route, since: int, frames: Sequence[GameFrame]) -> None:
        near: Sequence[Thing] = ()
        step = 0.0
        solids, movers, before, has_moved = list[Box](), list[Thing](), None, False
        strays = {*self._controls.others} - {*self._controls.climbs}
        cost = sum(a is not b for a, b in itertools.pairwise(route[:since])) + since / 40
        cost += PLACING_COST * has_edits(route)
        if frames and frames[0].held.edits and len(route) - since <= SETTLING_FRAMES + LEAD_IN + 1:
            self._note_placing(route, frames, cost)
            return
        if since + len(frames) == len(route):
            self._note_ending(route, frames)
        for length, frame in enumerate(frames[: max(_LONGEST_ROUTE - since, 0)], since + 1):
            if frame.held.ms or not strays.isdisjoint(frame.held.keys):
                return  # What follows would be hard for a person to play again.
            cost += (frame.held is not route[length - 2]) + 1 / 40
            if frame.near is not near:
                solids, movers = self._solids_among(near := frame.near)
            box, was, before = frame.player, before, frame.player
            if box and movers:
                self._note_junction(box, box == was, movers[0], solids, _Cell(route, length, cost))
            if not (box and was and (box != was or has_moved)) or frame.held.edits:
                continue
            has_moved, index = box != was, length - since - 1
            # A run that gathers speed beyond the player's width is rare, and may cross a wall.
            last, step = step, abs(box.left - was.left)
            speed = "fast", step // (box.width or PIXEL), box.left > was.left
            if box.width / 2 < last < step and speed not in self._cells:
                self._rare.append(self._cells.setdefault(speed, _Cell(route, length, cost)))
            # A player that has left the level would find new places without end.
            is_standing = box.top == was.top and not self._controls.is_top_down
            if solids or is_standing or self._level.grown(2 * reach_of(box)).overlap(box):
                self._reach(self._cell_of(box, was, solids), route, length, cost)
            if length > len(self._opening) + 1:
                self._corners.note(route, length, frames, index, cost)
                earlier = frames[index - 2].player if index > 1 else None
                if earlier and self._controls.minds_time:
                    self._hitches.note(route, length, (earlier, was, box))

    def _note_placing(self, route: Route, frames: Sequence[GameFrame], cost: float) -> None:
        """A player that leaps at its first step, or can take none, was put inside something."""
        (place,), boxes = frames[0].held.edits, [frame.player for frame in frames if frame.player]
        assert isinstance(place, Place)
        if not boxes:
            return
        path = [Vec(place.x or 0, place.y or 0), *(box.origin for box in boxes)]
        if route[-1] != IDLE:
            self._first_steps += ((b - a).length for a, b in itertools.pairwise(path))
            return
        step, self._first_steps = max(self._first_steps, default=PIXEL), []
        is_free = 0 < step <= max(WHOLE_CELL_SHARE * min(boxes[0].size), *self._kinds.lattice)
        has_stayed = frames[-1].player and max(map(abs, path[-1] - path[0])) <= FLUSH_PX
        if place.is_asked or (is_free and has_stayed):
            self._placed.append(cell := _Cell(route, len(route), cost))
            self._places.append(cell)
            feet = boxes[-1].moved(Vec(0, FLUSH_PX))
            under = [*filter(None, map(feet.overlap, self._solids_among(frames[-1].near)[0]))]
            if under and not self._controls.is_top_down:
                ground = Box.covering(under)
                if ground.width < feet.width / 2 + max(FLUSH_PX, self._kinds.lattice.x):
                    self._ledges.append((route, side_towards(0, feet.centre.x - ground.centre.x)))

    def _note_junction(
        self, box: Box, is_at_rest: bool, mover: Thing, solids: Sequence[Box], cell: _Cell
    ) -> None:
        """A body may be caught where a moving solid closes on a still one, so it waits for that."""
        ahead = mover.box.moved(mover.movement.unit() * 2 * reach_of(box))
        still = [each for each in solids if ahead.overlap(each) and not mover.box.overlap(each)]
        is_closing, axis = bool(still), int(abs(mover.movement.y) > abs(mover.movement.x))
        apart = ((abs(s.centre[axis] - mover.box.centre[axis]), s.size[axis]) for s in still)
        gaps = [far - (size + mover.box.size[axis]) / 2 for far, size in apart]
        just_fits = any(box.size[axis] < gap < 2 * box.size[axis] for gap in gaps)
        spot = (box.origin * (1 / _SPOT_PX)).pixel
        phase = (mover.box.origin * (1 / _SPOT_PX)).pixel if is_closing else ()
        if not is_closing and ahead.union(mover.box).grown(-PIXEL).overlap(box):
            # It may run into the player, wherever the two are.
            is_closing, spot = True, ((box.origin - mover.box.origin) * (1 / _SPOT_PX)).pixel
        elif not solids:
            return
        if (key := ("junction", spot, phase)) in self._cells or len(self._cells) >= _MOST_CELLS:
            return
        if is_closing:
            self._at_movers.append(self._cells.setdefault(key, cell))
            self._brinks += [cell] * (is_at_rest and (just_fits or not still))
        elif is_at_rest:
            self._waits.append(self._cells.setdefault(key, cell))

    def _solids_among(self, things: Sequence[Thing]) -> tuple[list[Box], list[Thing]]:
        """Those at rest, and those that are moving."""
        firm = [thing for thing in things if self._kinds.of(thing.kind) != "prop"]
        movers = [thing for thing in firm if thing.movement is not ZERO]
        self.moving.update((thing.kind, thing.box.size) for thing in movers)
        solids = [t.box for t in firm if (t.kind, t.box.size) not in self.moving]
        self.solids.update(solids if len(self.solids) < 10 * _MOST_CELLS else ())
        return solids, movers

    def _cell_of(self, box: Box, was: Box, solids: list[Box]) -> tuple[object, ...]:
        """The first solid near it tells one level from the next. Its spot is noted too."""
        x, y, width, height = box
        if solids:
            self.spots.add((int((x + width / 2) // _SPOT_PX), int((y + height / 2) // _SPOT_PX)))
        side, rise = clamp(max(width, height), 24, 64), (y > was[1]) - (y < was[1])
        return x // side, y // side, rise, *solids[:1]

    def _reach(self, key: tuple[object, ...], route: Route, length: int, cost: float) -> None:
        if cell := self._cells.get(key):
            if cost < cell.cost:
                cell.route, cell.length, cell.cost = route, length, cost
        elif len(self._cells) < _MOST_CELLS:
            self._places.append(self._cells.setdefault(key, _Cell(route, length, cost)))

    def places(self) -> list[Box]:
        return [Box(x * _SPOT_PX, y * _SPOT_PX, _SPOT_PX, _SPOT_PX) for x, y in self.spots]
