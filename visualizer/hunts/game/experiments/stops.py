"""Where the player is held still though its keys or its weight ask it to go on."""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.experiments.lab import Lab, edited, gain, path_in
from visualizer.hunts.game.experiments.layouts import MemberContact
from visualizer.hunts.game.frames import Controls, GameFrame, Thing
from visualizer.hunts.game.kinds import Kinds
from visualizer.hunts.game.tolerances import (
    FLUSH_PX,
    PIXEL,
    SAME_PX,
    leap_of,
    longest_step_of,
    reach_of,
)
from visualizer.referee.move import side_towards
from visualizer.referee.solids import OUTWARD, Side, edge, escapes
from visualizer.usercode.game.protocol import (
    IDLE,
    Cell,
    CollisionTest,
    Edit,
    GameReply,
    Input,
    MemberTable,
    Place,
    Route,
    SolidSource,
    TakeAway,
    holding,
)

_STILL_FRAMES, _PRESSED_FRAMES, _RETURN_FRAMES = 4, 8, 30
_WALKS, _WALK_FRAMES, _HOLD_FRAMES = 5, 120, 20
_MOST_STEP_PX = 16
_SPOT_PX = 64


class Stop(NamedTuple):
    route: Route
    """It ends with the player at rest, still pressing."""
    side: Side
    box: Box
    near: Sequence[Thing]
    step: float
    """Its last along that axis. A game that cancels a step may leave it so far short."""
    held: Input
    """What presses it there, which is nothing where its weight does."""
    pause: int = 0

    @property
    def line(self) -> tuple[Side, int]:
        return self.side, round(edge(self.box, self.side))

    @property
    def spot(self) -> tuple[object, ...]:
        return self.line, self.box[self.side in ("left", "right")] // _SPOT_PX

    @property
    def pressing(self) -> Route:
        """It is pressed afresh half way, as some players stand until the next press."""
        half = (self.held,) * (_PRESSED_FRAMES // 2 + self.pause)
        return *half, IDLE, *half

    def is_shown_by(self, test: CollisionTest) -> bool:
        """Whether it is of a box that has gone a step into another, and not of a view or a foe."""
        pairs = (test.one, test.other), (test.other, test.one)
        depths = (escapes(*pair).of(self.side) for pair in pairs)
        return test.is_hit and (test.is_by_mask or min(depths) <= self.step + FLUSH_PX)

    def is_inside(self, level: Box) -> bool:
        """Whether there is room beyond it, so that it is not at the level's edge."""
        beyond = self.box.moved(OUTWARD[self.side] * reach_of(self.box)).centre
        axis = int(self.side in ("top", "bottom"))
        return level[axis] <= beyond[axis] <= level.end[axis]

    @property
    def ahead(self) -> Box:
        """Where whatever holds it must be."""
        far = self.box.moved(OUTWARD[self.side] * (self.step + FLUSH_PX))
        return self.box.union(far).grown(-SAME_PX / 2)


def stops_in(
    route: Route, since: int, frames: Sequence[GameFrame], controls: Controls
) -> Iterator[Stop]:
    """`frames` are those of the route from that index on."""
    for axis in (0, 1):
        is_weighed, still, step = axis == 1 and not controls.is_top_down, 0, 0.0
        rest = math.inf
        for length, (before, frame) in enumerate(itertools.pairwise(frames), since + 2):
            if not (box := frame.player) or not before.player:
                continue
            moved = box[axis] - before.player[axis]
            # A place in floats may creep, and be put back.
            if not 0 <= box[axis] - rest < (PIXEL if is_weighed else SAME_PX / 10):
                # Its last step is cut short, and the one before says how fast it came.
                still, step = 0, moved if abs(moved) > abs(step) / 2 else step * 0.9
                rest = box[axis] // PIXEL if is_weighed else box[axis]
                continue
            still = still + 1 if is_weighed or frame.held.keys == before.held.keys else 0
            is_due = still == _STILL_FRAMES + controls.pause
            is_due |= is_weighed and still % _HOLD_FRAMES == 0
            if is_due and (way := 1 if is_weighed else controls.way(axis, frame.held.keys, step)):
                side = side_towards(axis, way)
                far = min(abs(step), longest_step_of(box) / 4) or leap_of(box, axis)
                keys = frame.held.keys if controls.turns else [controls.directions.get(side, "")]
                held = holding(*keys)
                yield Stop(route[:length], side, box, frame.near, far, held, controls.pause)


def _walk(controls: Controls, serial: int, chance: Random) -> Route:
    """The first few go a long way with one key each. All end each stretch with a rest."""
    keys, route = list(controls.directions.values()) or [""], Route()
    while len(route) < _WALK_FRAMES:
        is_long = not route and serial < len(keys)
        way = keys[serial % len(keys)] if is_long or chance.random() < 0.5 else chance.choice(keys)
        is_driven = controls.turns and chance.random() < 0.7
        held = holding(way, controls.directions.get("top", "") if is_driven else "")
        if controls.jump and not is_long:
            route += (holding(controls.jump, *held.keys),) * (_HOLD_FRAMES // 2)
        frames = (_HOLD_FRAMES + 2 * controls.pause) * (4 if is_long else 1)
        route += (held,) * frames + (IDLE,) * _PRESSED_FRAMES
    return route


def wander(lab: Lab, opening: Route) -> tuple[list[Stop], list[Box]]:
    """The stops of a few walks, each at another spot; and all the player's boxes."""
    controls, chance, stops, places = lab.controls, Random(0), dict[object, Stop](), list[Box]()
    walks = [_walk(controls, serial, chance) for serial in range(_WALKS)]
    for then, frames in zip(walks, lab.each(partial(lab.frames, opening), walks), strict=True):
        places += (frame.player for frame in frames if frame.player)
        for stop in stops_in(opening + then, len(opening), frames, controls):
            stops.setdefault(stop.spot, stop)
    return list(stops.values()), places


def lattice_of(places: Sequence[Box], is_top_down: bool) -> Vec:
    offsets = zip(*(box.origin - places[0].origin for box in places), strict=True)
    steps = [0 if any(by % 1 for by in each) else math.gcd(*map(int, each)) for each in offsets]
    across, down = steps or (0, 0)
    # A corridor may have kept it to one axis.
    return Vec(across or down, down or across) if is_top_down else Vec(across, down)


def can_be_placed(lab: Lab, opening: Route, places: Sequence[Box]) -> bool:
    """A box that is only drawn may keep a nudge until a key works it out afresh."""
    far = next((box for box in places if abs(box.left - places[0].left) > reach_of(box)), None)
    if not (far and lab.watched.handles):
        return True
    then = tuple(map(holding, lab.controls.movers[:2])) * 2
    usual, placed = (lab.path(opening, each) for each in (then, edited(then, Place(*far.origin))))
    return usual[-1:] != placed[-1:]


def _pressed_on(
    lab: Lab, stop: Stop, *edits: Edit, taken: Sequence[str] = ()
) -> tuple[float, GameReply]:
    """How much further it gets."""
    is_across = stop.side in ("left", "right")
    # It is kept in line, or else it might fall round what stops it once the floor has gone.
    kept = Place(None, stop.box.top) if is_across else Place(stop.box.left, None)
    pressing = [held.after(kept) for held in stop.pressing]
    reply = lab.run(stop.route, edited(pressing, *edits), taken=tuple(taken))
    boxes = (frame.player for frame in reply.frames if frame.player)
    return max((gain(stop.box, box, OUTWARD[stop.side]) for box in boxes), default=0), reply


def _from_further_back(lab: Lab, stop: Stop, by: float, frames: int) -> list[Box]:
    start = lab.in_step(stop.box.moved(OUTWARD[stop.side] * -by), stop.box)
    return lab.path(stop.route, edited((stop.held,) * frames, Place(*start.origin)))


def is_at_a_face(lab: Lab, stop: Stop) -> bool:
    """A player that has died, or is rooted by an attack, does not come back to the same line."""
    further, reply = _pressed_on(lab, stop)
    if further >= PIXEL:
        return False
    if not lab.watched.handles:  # One that goes on along a track is only waiting to turn.
        return not lab.controls.is_top_down or len({*path_in(reply)}) <= 1
    back = max(stop.step, abs(lab.lattice.dot(OUTWARD[stop.side]))) + 2 * FLUSH_PX
    path = _from_further_back(lab, stop, back, _RETURN_FRAMES)
    if len(path) != _RETURN_FRAMES:
        return False
    further = gain(stop.box, path[-1], OUTWARD[stop.side])
    return -max(stop.step, FLUSH_PX) < further <= stop.step + FLUSH_PX


def _closest(lab: Lab, stop: Stop) -> Box:
    """A game that cancels a step stops short, but from one start or another it just fits."""
    best, way = stop.box, OUTWARD[stop.side]
    for back in range(1, min(math.ceil(stop.step), _MOST_STEP_PX) if lab.watched.handles else 0):
        path = _from_further_back(lab, stop, back, _PRESSED_FRAMES)
        further = gain(stop.box, path[-1], way) if path else 0
        if further == 0 and back == 1:
            break  # It is pushed out to the face.
        if gain(stop.box, best, way) < further < stop.step:
            best = stop.box.moved(way * further)
    return best


def solids_at(stop: Stop, kinds: Kinds) -> list[Thing]:
    ahead = stop.ahead
    return [t for t in stop.near if t.box.overlap(ahead) and kinds.of(t.kind) != "prop"]


def frees(lab: Lab, source: SolidSource, stop: Stop) -> bool:
    """Whether the player goes on with all of it taken away, or all but its last member.

    A loop over an empty list may leave "on the ground" as it was.
    """
    may_be_stale = stop.side == "bottom" and not (source.blank or lab.controls.is_top_down)
    edits = (TakeAway(source, most=most) for most in ((None, -1) if may_be_stale else (None,)))
    return any(_pressed_on(lab, stop, edit)[0] >= PIXEL for edit in edits)


def contact_at(
    lab: Lab, stop: Stop, source: SolidSource, table: MemberTable
) -> MemberContact | None:
    """By bisection: the member that is the last to go, of the fewest that must."""
    if not frees(lab, source, stop):
        return None
    # It may have grown since it was counted. The first try leaves it one member.
    low, high, cells = 0, max(2 * table.count - 1, 2), list[Cell]()
    while high - low > 1:
        middle = (low + high) // 2
        went, reply = _pressed_on(lab, stop, TakeAway(source, most=middle), taken=[*table.columns])
        if went >= PIXEL:
            high, cells = middle, reply.taken
        else:
            low = middle
    member = dict(zip(table.columns, cells, strict=False))
    # A maze may keep its walls as flags of the cell that the player is in, which is no solid.
    own = [at // step for at, step in zip(stop.box.centre, lab.lattice, strict=True) if step > 0]
    if not cells or [member.get("at[0]"), member.get("at[1]")] in (own, own[::-1]):
        return None
    return MemberContact(stop.side, _closest(lab, stop), member)
