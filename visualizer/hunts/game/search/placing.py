"""Putting the player where the keys have not taken it, and seeing that it can be there."""

import itertools
from collections.abc import Sequence

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.experiments.lab import edited
from visualizer.hunts.game.experiments.understanding import Understanding
from visualizer.hunts.game.frames import GameFrame
from visualizer.hunts.game.search.visits import LEAD_IN, Visit
from visualizer.hunts.game.tolerances import FLUSH_PX, PIXEL, WHOLE_CELL_SHARE
from visualizer.referee.move import side_towards
from visualizer.referee.solids import OPPOSITE
from visualizer.usercode.game.protocol import IDLE, SETTLING_FRAMES, Place, Route, holding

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
        self.junctions: set[Place] = set()
        """Those at which a moving solid is to be waited for."""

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
            self._first_steps += ((b - a).length for a, b in itertools.pairwise(path))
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
