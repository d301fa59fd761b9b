"""What became of a body each time that it came to something. It has no wish to go by."""

import itertools
from collections.abc import Iterator
from typing import Literal, NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.bodies.tracks import EDGE, BodyTrack, Tracks
from visualizer.hunts.game.frames import Thing
from visualizer.hunts.game.tolerances import FLUSH_PX, PIXEL, SAME_PX, leap_of, longest_step_of
from visualizer.referee.move import core_of, side_towards
from visualizer.referee.rattles import RATTLE_TICKS
from visualizer.referee.solids import OUTWARD, SIDES, Side, escapes
from visualizer.usercode.game.protocol import SolidKind

Fate = Literal["turned", "stopped", "stepped over", "crossed", "entered", "thrown", "rattled"]
"""One that is destroyed counts as stopped. One that has stepped over was in it in no frame."""
HEEDED: tuple[Fate, ...] = ("turned", "stopped")
_PASSINGS: tuple[Fate, ...] = ("stepped over", "crossed", "entered")
_LONGEST_FRAMES, _CALM_FRAMES, _INSIDE_FRAMES = 120, 3, 4


class Encounter(NamedTuple):
    fate: Fate
    track: BodyTrack
    obstacle: Thing | None
    side: Side
    """Of the body: the one that led the way."""
    first: int
    """Of the frame in which it got there."""
    last: int
    """Of the frame that settled its fate."""

    @property
    def body(self) -> Thing:
        """As it came."""
        return self.track.things[self.first - 1 - self.track.first]

    @property
    def habit(self) -> tuple[SolidKind, SolidKind | None, Side]:
        return self.body.kind, self.obstacle and self.obstacle.kind, self.side


def encounters_in(tracks: Tracks) -> Iterator[Encounter]:
    for track in tracks.all:
        steps = [Vec(0, 0), *map(track.step, range(1, len(track.things)))]
        yield from _rattles(tracks, track, steps)
        busy_until: dict[object, int] = {}
        for age, thing in enumerate(track.things):
            # One that has just been fired is taken to have come as it goes on.
            step = steps[age or min(2, len(steps) - 1)]
            box, index = thing.box, track.first + age
            if not (step.x or step.y) or (age > 1 and _is_sent(box, steps[age - 1], step)):
                continue
            near = [*tracks.near(index, box.union(box.moved(step)).grown(FLUSH_PX))]
            for key, obstacle in near:
                is_busy = busy_until.get(key, 0) > index
                if not is_busy and (side := _leading_side(box, step, obstacle.box)):
                    path = (tracks.obstacle(at, key) for at in itertools.count(index + 1))
                    fate, frames = _fate_of(track, steps, age, step, side, path, tracks.are_balls)
                    busy_until[key] = index + frames
                    # A body may end out of sight, or be turned by a bat that stands at the edge.
                    is_unclear = fate == "stopped" or (fate == "turned" and len(near) > 1)
                    is_unclear &= obstacle.kind == EDGE
                    if fate in _PASSINGS:
                        is_unclear = _juts_out(box, side, obstacle, [each for _, each in near])
                    if fate and not is_unclear:
                        yield Encounter(fate, track, obstacle, side, index + 1, index + frames)


def _leading_side(body: Box, step: Vec, obstacle: Box) -> Side | None:
    """If its next step would take it from outside the obstacle squarely up to a face."""
    ways_out = escapes(body, obstacle)
    for side in SIDES:
        room, speed, across = -ways_out.of(side), step.dot(OUTWARD[side]), int(side in SIDES[:2])
        if speed > 0 and -SAME_PX <= room <= speed + FLUSH_PX:
            there = core_of(body).moved(step * min(room / speed, 1))
            if there[across] < obstacle.end[across] and obstacle[across] < there.end[across]:
                return side
    return None


def _juts_out(body: Box, side: Side, obstacle: Thing, near: list[Thing]) -> bool:
    """Past the end of the wall. Many games test a bullet or a ball by just one of its points."""
    across, way_in = int(side in SIDES[:2]), escapes(body, obstacle.box).of(side)
    wall = Box.covering([t.box for t in near if escapes(body, t.box).of(side) == way_in])
    return body[across] < wall[across] - SAME_PX or wall.end[across] + SAME_PX < body.end[across]


def _fate_of(
    track: BodyTrack,
    steps: list[Vec],
    begun: int,
    step: Vec,
    side: Side,
    obstacles: Iterator[Thing | None],
    is_a_ball: bool,
) -> tuple[Fate | None, int]:
    """With how many frames it took. None if it grazed the obstacle, or was sent elsewhere."""
    way, axis, things, inside = OUTWARD[side], int(side in SIDES[2:]), track.things, 0
    for frames, age in enumerate(range(begun + 1, begun + _LONGEST_FRAMES), 1):
        if age == len(things):
            return "stopped" if track.is_destroyed else None, frames
        box, moved, obstacle = things[age].box, steps[age], next(obstacles)
        if obstacle and not is_a_ball and _is_thrown(box, step, moved, side, obstacle):
            return "thrown", frames
        if _is_sent(box, step, moved):
            # A ball is often served afresh as soon as it is past the bat.
            middle = things[begun].box.centre + step * frames
            is_past = obstacle and _has_passed(middle, step, side, obstacle.box, faces=2)
            is_out = inside and obstacle and obstacle.kind == EDGE
            if is_a_ball and (is_past or is_out):
                return "entered" if is_out else "stepped over", frames - 1
            break
        next_steps = steps[age : age + _CALM_FRAMES]
        if not moved.dot(way) and any(_is_sent(box, step, each) for each in next_steps):
            break  # It only waits to be served.
        later = sum(each.dot(way) for each in next_steps)
        if moved.dot(way) <= 0 >= later:
            return "turned" if later < 0 else "stopped", frames
        if is_a_ball and not obstacle:  # A brick goes in the frame before its ball turns back.
            has_turned = any(each.dot(way) < 0 for each in steps[age + 1 : age + 2])
            return "turned" if has_turned else None, frames
        # A foe that has died changes its state, or leaves in an arc.
        is_steady = (moved - step).length <= FLUSH_PX + step.length / 4
        is_itself = things[age].kind == things[begun].kind and (is_steady or is_a_ball)
        if not (obstacle and is_itself):
            break
        wall, middle = obstacle.box, box.centre
        if _has_passed(middle, moved, side, wall, faces=0):
            if not _has_passed(middle, moved, side, wall, faces=1 if inside else 2):
                break
            if inside:
                return "crossed", frames
            # It must go on, as a game may test it only as the next frame begins.
            goes_on = [each for each in steps[age + 1 : age + 2] if each.dot(way) > 0]
            if goes_on and is_steady:
                return "stepped over", frames
            continue
        inside, depth = inside + wall.contains(middle), escapes(box, wall).of(side)
        # Many balls sink in whole before they turn.
        deepest = box.size[axis] + is_a_ball * 2 * (box.size[axis] + step.length)
        if inside >= _INSIDE_FRAMES and depth > deepest:
            return "entered" if wall.contains(middle) else None, frames
        if not box.grown(0 if depth > 0 else step.length + FLUSH_PX).touches(wall):
            break
    return None, frames


def _is_sent(body: Box, before: Vec, step: Vec) -> bool:
    """Elsewhere, by a step that no bounce would make."""
    leaps = (abs(step[by]) > 2 * before.length + body.size[by] + FLUSH_PX for by in (0, 1))
    return any(leaps) or (step - before).length > longest_step_of(body)


def _has_passed(middle: Vec, step: Vec, side: Side, wall: Box, faces: int) -> bool:
    """It is beyond the wall, on a line through so many of its faces, from the far one back."""
    way, thickness = OUTWARD[side], wall.size[side in SIDES[2:]]
    beyond, speed = (middle - wall.centre).dot(way) - thickness / 2, step.dot(way)
    ways_back = (beyond, beyond + thickness)[: faces if speed > 0 else 0]
    points = (middle - step * (by / speed) for by in ways_back)
    return beyond > 0 and all(map(wall.grown(SAME_PX / 10).contains, points))


def _is_thrown(body: Box, before: Vec, step: Vec, side: Side, obstacle: Thing) -> bool:
    """Further than any bounce would take it."""
    ways_out = escapes(body, obstacle.box)
    face = ways_out.shortest()
    is_flush = abs(ways_out.of(face)) <= FLUSH_PX and face != side and obstacle.kind != EDGE
    leap = -step.dot(OUTWARD[face]) - before.length
    return is_flush and leap >= leap_of(body, int(face in SIDES[2:])) + FLUSH_PX


def _rattles(tracks: Tracks, track: BodyTrack, steps: list[Vec]) -> Iterator[Encounter]:
    """It turns round in every frame. A foe may do that as it homes in, so it must be in a solid."""
    is_a_ball = tracks.are_balls
    for axis in (0, 1):
        along = [step[axis] for step in steps]
        turns = (age for age in range(2, len(steps)) if along[age] * along[age - 1] <= -PIXEL)
        for _, run in itertools.groupby(enumerate(turns), lambda each: each[1] - each[0]):
            if len(ages := [age for _, age in run]) < RATTLE_TICKS:
                continue
            first, age = ages[0] - 1, ages[RATTLE_TICKS // 2]
            boxes = [t.box.grown(0 if is_a_ball else -PIXEL) for t in track.things[age : age + 2]]
            swept = boxes[0].union(boxes[1])
            held = [thing for _, thing in tracks.near(track.first + age, swept)]
            if not is_a_ball:
                held = [t for t in held if t.kind != EDGE and all(map(t.box.overlap, boxes))]
            obstacle = min(held, key=lambda thing: bool(thing.kind.values), default=None)
            slides = all(steps[each][1 - axis] for each in ages[:RATTLE_TICKS])
            if (is_a_ball and slides) or (obstacle and obstacle.box.overlap(swept)):
                side, index = side_towards(axis, along[first]), track.first + first
                yield Encounter("rattled", track, obstacle, side, index, index + RATTLE_TICKS + 1)
