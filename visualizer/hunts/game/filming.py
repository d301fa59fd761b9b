"""Playing a find's keys again for the game's own pictures, before a change and after it."""

import dataclasses
import itertools
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec, clamp
from visualizer.hunts.game.footage import LARGEST, MOST_FRAMES, footage_of
from visualizer.hunts.game.frames import frames_in
from visualizer.hunts.game.kinds import Kinds
from visualizer.hunts.game.recording import Detail, GameFind, Recording, snapshots_of
from visualizer.usercode.game.process import GameProcess
from visualizer.usercode.game.protocol import GameReply, Route, holding

SHOWN_BEFORE, AFTER_FRAMES, SHOWN_REACH_PX = 30, 12, 240
_SMALLEST = Vec(176, 120)
_BODIES_ACROSS, _MARGIN_IN_BODIES, _MOST_WIDENED = 9, 1.5, 1.4


def played_on(route: Route, frames: int = AFTER_FRAMES) -> Route:
    """With its last keys held for a little longer."""
    return route + (holding(*route[-1].keys),) * frames


@dataclasses.dataclass
class Filmer:
    process: GameProcess
    """One whose failures do not count, as the drawing is watched."""

    def filmed(self, find: GameFind) -> GameFind:
        """As it was, if the pictures would not be of the same frames."""
        case, at = find.case, find.tick - find.case.first_tick
        core = [shot.player for shot in case.frames[max(at - 1, 0) : at + 1] if shot.player]
        if not (core and find.repeats) or find.fault.cause.deed in ("hung", "died"):
            return find
        path = [shot.player for shot in case.frames[: at + AFTER_FRAMES] if shot.player]
        if solid := find.fault.solid:
            path += filter(None, [solid.box.overlap(core[0].grown(3 * max(core[0].size)))])
        frames = min(len(case.frames), at + SHOWN_BEFORE, MOST_FRAMES)
        route = case.route[: case.first_tick + frames - 1]
        pictures = self.film(route, frames, _action_in(path, core)).pictures
        footage = footage_of(pictures, case.first_tick, at)
        return dataclasses.replace(find, case=replace(case, footage=footage))

    def played_again(self, find: GameFind, kinds: Kinds, path: Sequence[Box | None]) -> Recording:
        """Its own frames, on the game as it now is. The `path` is of any body but the player."""
        old, count = find.case, min(len(find.case.frames), MOST_FRAMES)
        route = old.route[: old.first_tick + count - 1]
        reply = self.film(route, count, old.footage.box if old.footage else None)
        shots = snapshots_of(frames_in(reply, route[old.first_tick - 1 :]), kinds.of)
        boxes = itertools.chain(path, itertools.repeat(None))
        frames = [replace(shot, player=next(boxes)) if old.cast.body else shot for shot in shots]
        pictures = reply.pictures if old.footage else []
        footage = footage_of(pictures, old.first_tick, find.tick - old.first_tick)
        return replace(old, frames=frames, detail=Detail(), footage=footage)

    def film(self, route: Route, frames: int, area: Box | None) -> GameReply:
        """Of its last frames."""
        play = partial(self.process.play, is_exact=True, reach=SHOWN_REACH_PX)
        with suppress(InputError):
            return play(route, max(len(route) - frames, 0), filmed=frames, area=area)
        return GameReply()


def _action_in(path: Sequence[Box], fault: Sequence[Box]) -> Box:
    """What to film: the body's places at the fault, and as much of its path as fits."""
    core, side = Box.covering(fault), max(fault[0].size)
    if core.width > LARGEST.x - side or core.height > LARGEST.y - side:
        core, path = fault[0], [box for box in path if box.touches(fault[0].grown(_SMALLEST.y))]
    wanted = Box.covering([*path, core]).grown(_MARGIN_IN_BODIES * side)
    needed = core.grown(_MARGIN_IN_BODIES * side).size
    usual = _SMALLEST * max(1, _BODIES_ACROSS * side / _SMALLEST.x)
    scales = [clamp(wanted.size[axis] / usual[axis], 1, _MOST_WIDENED) for axis in (0, 1)]
    scale = max(*scales, needed.x / usual.x, needed.y / usual.y)
    size = usual * min(scale, LARGEST.x / usual.x, LARGEST.y / usual.y)
    slack = Vec(max(size.x - needed.x, 0), max(size.y - needed.y, 0))
    middle = Box(*core.centre - slack * 0.5, *slack).nearest(wanted.centre)
    return Box(*map(round, (*middle - size * 0.5, *size)))
