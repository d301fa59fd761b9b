"""Sharing the search among its tactics, and going back to places that it has seldom seen."""

import itertools
import math
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from random import Random

from visualizer.core.geometry import ZERO, Box, Vec, clamp
from visualizer.hunts.game.choices import Focus
from visualizer.hunts.game.experiments.understanding import Understanding
from visualizer.hunts.game.frames import Controls, GameFrame, Thing
from visualizer.hunts.game.search.corners import Corners
from visualizer.hunts.game.search.hitches import Hitches
from visualizer.hunts.game.search.movers import WAIT, Movers
from visualizer.hunts.game.search.placing import Placer, place_tried_in
from visualizer.hunts.game.search.provoking import rally, watch
from visualizer.hunts.game.search.speeds import Speeds
from visualizer.hunts.game.search.visits import (
    LEAD_IN,
    SHORT_FRAMES,
    SPOT_PX,
    Visit,
    Waypoint,
    each_key,
    random_keys,
    rare_visit,
)
from visualizer.hunts.game.sightings import PLACING_COST
from visualizer.hunts.game.tolerances import reach_of
from visualizer.referee.solids import OUTWARD, SIDES, Side
from visualizer.usercode.game.protocol import IDLE, Place, Route, SolidKind, has_edits, holding, tap

_LONGEST_ROUTE, _MOST_CELLS, _MOST_LEADS, _MOST_FOLLOW_UPS = 5000, 6000, 50, 12
_BRANCH_FRAMES, _WALK_FRAMES, _OVER_FRAMES, _MOST_IN_CHORDS = 240, 50, 90, 4
_MOST_OUTPOSTS, _WAKING_FRAMES, _FOCUS_FRAMES, _FOCUS_STRIDE = 4, 20, 30, 6
_RESTART_KEYS, _MOST_RESTARTS = ("return", "space", "r"), 4
_FORK_FRAMES, _RESTART_FRAMES = 20, 1000
"""What it costs to go back for another branch, in frames."""
_Tactic = Callable[[], Visit | None]


def _to_and_fro(controls: Controls) -> Iterator[Route]:
    """A bias shows only in a long walk each way, which random keys seldom make."""
    left, right, up, down = (controls.directions.get(side, "") for side in SIDES)
    ways = [right], [down], [right, down], [right, up]
    backs = [left], [up], [left, up], [left, down]
    runs = (key for key in controls.actions[:_MOST_IN_CHORDS] if key != controls.jump)
    for there, back in (*zip(ways, backs, strict=True), *(([right, k], [left, k]) for k in runs)):
        if all(there + back) and not controls.turns:
            yield tuple(holding(*k) for k in (there, back, there) for _ in range(_WALK_FRAMES))


def _chords(controls: Controls) -> Iterator[Route]:
    """Two actions at once out of a walk, which may add up to a speed that neither gives."""
    pairs = itertools.combinations(controls.actions[:_MOST_IN_CHORDS], 2)
    for pair, way in itertools.product(pairs, controls.directions.values()):
        yield (holding(way),) * 8 + (holding(*pair),) * 2 + (holding(way, *pair),) * SHORT_FRAMES


class Explorer:
    def __init__(self, known: Understanding, seed: int, can_fork: bool) -> None:
        opening, controls = self._opening, self._controls = known.opening, known.controls
        self._kinds, self._can_fork = known.kinds, can_fork
        self.census = known.census
        self._level = Box.covering([known.player, *(thing.box for thing in known.level)])
        self._chance = chance = Random(seed)
        self._cells: dict[object, Waypoint] = {}
        self._places, self._placed = [Waypoint(opening, len(opening))], list[Waypoint]()
        self._focus, self._in_focus = Box(0, 0, 0, 0), list[Waypoint]()
        self._edges, self._furthest = dict[Side, Waypoint](), dict.fromkeys(SIDES, -math.inf)
        self._leads, self._ending = deque[Route](maxlen=_MOST_LEADS), Route()
        firsts = (*_to_and_fro(controls), *_chords(controls), *map(tap, controls.others))
        self._urgent = deque(Visit(opening, [each]) for each in firsts)
        if known.census.sources:  # Some foes meet a wall only once, whatever the player does.
            self._urgent.append(Visit(opening, [WAIT], is_tracked=True))
        self.moving: set[tuple[SolidKind, Vec]] = set()
        """By kind and size, as one list may have both walls and lifts."""
        self.spots: set[tuple[int, int]] = set()
        """Where the player's middle has been, on a grid."""
        self.solids: set[Box] = set()
        """Those at rest that it has been near."""
        self.placer, self._corners = Placer(known), Corners(controls, chance, self.solids)
        self._hitches, self._speeds = Hitches(chance, len(opening)), Speeds(controls, chance)
        self._movers, self._spent = Movers(controls, chance), Counter[_Tactic]()
        fires = bool(known.census.triggers)
        self._shares: dict[_Tactic, float] = {
            self._from_a_placing: 5,
            self._from_a_rare_place: 8,
            self._corners.next_visit: 6,
            lambda: self._speeds.next_visit(self._places): 4,
            self._hitches.next_visit: 2,
            self._beyond_the_edge: 2,
            self._walk_both_ways: 2,
            self._follow_up: 1,
            self._start_again: 2,
            self._movers.step_in: 3,
            self._movers.dodge: 2,
            self._movers.wait: 1,
            lambda: watch(self.census, controls, chance, self._places): 8 if fires else 4,
            lambda: rally(known.census, controls, chance, opening): 60,
        }
        """Of the frames. A tactic that has nothing to try leaves its share to the others."""

    def keep_near(self, focus: Focus, may_place: bool) -> None:
        self._focus = Box.covering(focus.path[-_FOCUS_FRAMES:]).grown(2 * reach_of(focus.path[-1]))
        self._in_focus += [Waypoint(focus.route, len(focus.route))] if focus.route else []
        self._shares[self._in_the_focus] = sum(self._shares.values()) / 2
        places = dict.fromkeys(Place(*box.origin) for box in focus.path[::_FOCUS_STRIDE])
        self.placer.untried += ((0, place) for place in places if may_place and not focus.route)

    def _in_the_focus(self) -> Visit | None:
        return rare_visit(self._in_focus, self._controls, self._chance, 6, 2 * SHORT_FRAMES)

    def next_visit(self) -> Visit:
        if self._urgent:
            return self._affordable(self._urgent.popleft())
        behind = sorted(self._shares, key=lambda each: self._spent[each] / self._shares[each])
        tactic, visit = next((each, visit) for each in behind if (visit := each()))
        visit, back = self._affordable(visit), _FORK_FRAMES if self._can_fork else _RESTART_FRAMES
        way = len(visit.start) - len(self._opening)
        self._spent[tactic] += way + sum(back + len(branch) for branch in visit.branches)
        return visit

    def _affordable(self, visit: Visit) -> Visit:
        """With no fork, each branch means starting the game again."""
        return visit if self._can_fork else visit._replace(branches=visit.branches[::-4][::-1])

    def _from_a_rare_place(self) -> Visit:
        """The newest are the likeliest to be at the edge of what is known."""
        chance, places = self._chance, self._places
        drawn = [*chance.choices(places, k=5), *chance.choices(places[-20:], k=2)]
        return self._on_from(min(drawn, key=attrgetter("visits")))

    def _beyond_the_edge(self) -> Visit | None:
        """Straight on from the furthest that it has been, where a door may lead to a new room."""
        for side in (side for side in self._controls.directions if side in self._edges):
            onwards = (holding(self._controls.directions[side]),) * _WALK_FRAMES
            then = random_keys(self._controls, self._chance, _BRANCH_FRAMES)
            return Visit(self._edges.pop(side).start, [onwards + then])
        return None

    def _walk_both_ways(self) -> Visit | None:
        """Elsewhere, as a foe or a wall may cut short the walk from the start."""
        walks = [*_to_and_fro(self._controls)]
        start = self._chance.choice(self._places).start
        return Visit(start, [self._chance.choice(walks)]) if walks else None

    def _from_a_placing(self) -> Visit | None:
        return self._on_from(self._placed.pop()) if self._placed else self.placer.next_visit()

    def _on_from(self, point: Waypoint) -> Visit:
        point.visits += 1
        frames = int(clamp(2 * (point.length - len(self._opening)), 480, 1500))
        lengths = [_BRANCH_FRAMES] * (frames // _BRANCH_FRAMES) if self._can_fork else [3 * frames]
        return Visit(point.start, [random_keys(self._controls, self._chance, n) for n in lengths])

    def outposts(self) -> list[Route]:
        """A few places, from all over what it has reached."""
        places = self._places[:: -(len(self._places) // _MOST_OUTPOSTS + 1)]
        return [place.start + (IDLE,) * _WAKING_FRAMES for place in places]

    def note_lead(self, route: Route) -> None:
        """One that ends in a small fault, which may lead to a large one."""
        self._leads.append(route)

    def _follow_up(self) -> Visit | None:
        """Each key is tried in the very next frame, and so is letting go just before."""
        if not self._leads:
            return None
        controls, route = self._controls, self._leads.pop()
        steered = holding(*(key for key in route[-1].keys if key not in controls.actions))
        lasts = dict.fromkeys((route[-1], steered))
        branches = [(last, *then) for last in lasts for then in each_key(controls)]
        most = min(len(branches), _MOST_FOLLOW_UPS)
        return Visit(route[:-1], self._chance.sample(branches, most))

    def _note_ending(self, route: Route, frames: Sequence[GameFrame]) -> None:
        """No key moves the player any more."""
        still = [*itertools.takewhile(lambda f: f.player == frames[-1].player, reversed(frames))]
        pressed = {key for frame in still for key in frame.held.keys}
        if len(still) >= _OVER_FRAMES and pressed >= {*self._controls.movers}:
            ending = route[: len(route) - len(still) + _OVER_FRAMES]
            self._ending = min(self._ending or ending, ending, key=len)

    def _start_again(self) -> Visit | None:
        """A game that is over waits for a key, and may start again badly while another is held."""
        controls, chance = self._controls, self._chance
        keys = sorted((*controls.others, *controls.actions), key=lambda k: k not in _RESTART_KEYS)
        if not (self._ending and keys):
            return None
        pairs = zip(itertools.cycle(keys), chance.choices(controls.movers, k=_MOST_RESTARTS))
        presses = ((holding(*pair),) * 3 for pair in pairs)
        branches = [press + random_keys(controls, chance, _OVER_FRAMES) for press in presses]
        return Visit(self._ending, branches)

    def _note_placing(self, route: Route, place: Place, last: GameFrame, cost: float) -> None:
        self._placed.append(point := Waypoint(route, len(route), cost))
        self._places.append(point)
        self._in_focus += [point] if last.player and self._focus.overlap(last.player) else ()
        solids, movers = self._solids_among(last.near)
        brink = last.player and self.placer.off_and_back(route, last.player, solids)
        errands = self.placer.errands.get(place) or [WAIT] * bool(movers)
        visit = Visit(route, errands, is_tracked=bool(self.census.triggers)) if errands else None
        self._urgent += filter(None, [brink, visit])

    def note(self, route: Route, since: int, frames: Sequence[GameFrame]) -> None:
        near: Sequence[Thing] = ()
        solids, movers, before, has_moved = list[Box](), list[Thing](), None, False
        strays = {*self._controls.others} - {*self._controls.climbs}
        cost = sum(a is not b for a, b in itertools.pairwise(route[:since])) + since / 40
        cost += PLACING_COST * has_edits(route)
        if place := place_tried_in(route):
            if self.placer.has_settled(place, frames):
                self._note_placing(route, place, frames[-1], cost)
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
            if not (box and was) or length <= len(self._opening):
                continue
            if movers:
                point = Waypoint(route, length)
                self._movers.note(point, box, box == was, movers[0], solids)
                if branches := self._movers.next_keys(point, box, movers[0], solids):
                    self._urgent.append(Visit(point.start, branches))
            if box == was and not has_moved:
                continue
            has_moved, index = box != was, length - since - 1
            # A player that has left the level would find new places without end.
            is_standing = box.top == was.top and not self._controls.is_top_down
            if solids or is_standing or self._level.grown(2 * reach_of(box)).overlap(box):
                self._reach(self._cell_of(box, was, solids), box, route, length, cost)
            if index > LEAD_IN and (earlier := frames[index - 2].player):
                self._corners.note(route, length, frames, index, cost)
                self._speeds.note(route, length, (earlier, was, box))
                if self._controls.minds_time:
                    self._hitches.note(route, length, (earlier, was, box))

    def _solids_among(self, things: Sequence[Thing]) -> tuple[list[Box], list[Thing]]:
        """Those at rest, and those that are moving."""
        firm = self._kinds.firm_among(things)
        movers = [thing for thing in firm if thing.movement is not ZERO]
        self.moving.update((thing.kind, thing.box.size) for thing in movers)
        solids = [t.box for t in firm if (t.kind, t.box.size) not in self.moving]
        self.solids.update(solids if len(self.solids) < 10 * _MOST_CELLS else ())
        return solids, movers

    def _cell_of(self, box: Box, was: Box, solids: list[Box]) -> tuple[object, ...]:
        """The first solid near it tells one level from the next. Its spot is noted too."""
        x, y, width, height = box
        if solids:
            self.spots.add((int((x + width / 2) // SPOT_PX), int((y + height / 2) // SPOT_PX)))
        side, rise = clamp(max(width, height), 24, 64), (y > was[1]) - (y < was[1])
        return x // side, y // side, rise, *solids[:1]

    def _reach(self, key: object, box: Box, route: Route, length: int, cost: float) -> None:
        if cell := self._cells.get(key):
            if cost < cell.cost:
                cell.route, cell.length, cell.cost = route, length, cost
        elif len(self._cells) < _MOST_CELLS:
            self._places.append(self._cells.setdefault(key, Waypoint(route, length, cost)))
            self._in_focus += self._places[-1:] if self._focus.overlap(box) else ()
            for side, way in OUTWARD.items():
                if (far := box.centre.dot(way)) > self._furthest[side]:
                    self._furthest[side], self._edges[side] = far, self._places[-1]

    def places(self) -> list[Box]:
        return [Box(x * SPOT_PX, y * SPOT_PX, SPOT_PX, SPOT_PX) for x, y in self.spots]
