"""What a game's search has met, and what it has not. A pass must be earned."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.hunts.game.experiments.stops import Stop, is_at_a_face, solids_at, stops_in
from visualizer.hunts.game.experiments.understanding import Understanding
from visualizer.hunts.game.frames import GameFrame, Thing
from visualizer.hunts.game.level import OpenSpace
from visualizer.hunts.game.search.explorer import Explorer
from visualizer.hunts.game.surroundings import runs_in
from visualizer.platformer.traces.lines import displacement
from visualizer.referee.solids import OUTWARD, SIDES, Side
from visualizer.usercode.game.protocol import Route, SolidKind

_MOST_NEW_KINDS, _MOST_LINES, _MOST_LOOKED_AT = 24, 16, 60
_MOST_REPLAYED, _FEWEST_LINES, _MOST_MAPPED_PX = 2000, 3, 4096 * 2048


class GameReach(NamedTuple):
    """How much of a game's level a hunt has reached."""

    solids: Sequence[Box] = ()
    """Those at rest that have a face in the open."""
    touched: Sequence[Box] = ()
    buried: Sequence[Box] = ()
    """The others, which the player could not touch."""
    places: Sequence[Box] = ()

    @property
    def bounds(self) -> Box:
        boxes = [*(self.solids or self.buried), *self.places]
        return Box.covering(boxes or [Box(0, 0, 320, 192)])


class GameCoverage:
    def __init__(self, known: Understanding, explorer: Explorer, screen: Box) -> None:
        self._known, self._explorer, self._screen = known, explorer, screen
        self._bare: dict[object, Stop] = {}
        """By their lines: the stops at which no solid is known."""
        self._looked_into: set[object] = set()
        self._extent, self._new_kinds = known.player, 0
        self.unseen: list[Stop] = []
        """Those of them that are at a face, and not at the edge of all that was reached."""
        self.unwalked = {} if known.controls.turns else dict(known.controls.directions)
        """The keys that have not once been seen to take the player their way."""
        self._map_the_level(known.level)

    def _map_the_level(self, things: Sequence[Thing]) -> None:
        known = self._known
        self._things = things
        self._space = OpenSpace(things, known.kinds, known.player, self._screen.size)
        self._open_sides = {
            t.box: self._space.open_sides(t.box) for t in self._space.solids if not t.mask
        }

    def note(self, route: Route, since: int, frames: Sequence[GameFrame]) -> None:
        kinds, lab = self._known.kinds, self._known.survey and self._known.survey.lab
        for was, now in pairwise(frames if self.unwalked else ()):
            moved = displacement(was.player, now.player) if was.player and now.player else ZERO
            for side, key in list(self.unwalked.items()):
                if key in now.held.keys and moved.dot(OUTWARD[side]) > 0 and not now.held.edits:
                    del self.unwalked[side]
        for stop in stops_in(route, since, frames, self._known.controls):
            self._extent = self._extent.union(stop.box)
            solids = solids_at(stop, kinds)
            for thing in solids:
                kinds.met[thing.kind].add(stop.side)
                if lab and (met := (stop.side, thing.kind.holder)) not in lab.stops:
                    gone = stop.held.after(*lab.clearing(stop.ahead))
                    lab.stops[met] = (*stop.route, stop.held), (*stop.route, gone)
            known = self._bare.get(stop.line)
            if not solids and (known is None or len(stop.route) < len(known.route)):
                self._bare[stop.line] = stop

    def new_kinds(
        self, route: Route, since: int, frames: Sequence[GameFrame]
    ) -> list[tuple[Route, Thing]]:
        """Each with the route to where it turned up."""
        known, found = self._known.kinds.known, dict[SolidKind, tuple[Route, Thing]]()
        for index, frame in enumerate(frames if self._new_kinds < _MOST_NEW_KINDS else ()):
            if not index or frame.near is not frames[index - 1].near:
                for thing in (each for each in frame.near if each.kind not in known):
                    found.setdefault(thing.kind, (route[: since + index + 1], thing))
        self._new_kinds += len(found)
        return list(found.values())

    @property
    def unexamined(self) -> list[Stop]:
        """Those with no solid at them, inside the level, that have not been looked into."""
        fresh = (stop for line, stop in self._bare.items() if line not in self._looked_into)
        return [stop for stop in fresh if stop.is_inside(self._extent)]

    def look_into_stops(self, may_survey: bool) -> None:
        """A stop with no solid at it may be at one that the game has made since it was surveyed."""
        survey = self._known.survey
        assert survey is not None
        # Each must be played up to, so the soonest are taken.
        fresh = sorted(self.unexamined, key=lambda stop: len(stop.route))[:_MOST_LINES]
        totals = accumulate(len(stop.route) for stop in fresh)
        fresh = fresh[: max(sum(total < _MOST_REPLAYED for total in totals), _FEWEST_LINES)]
        self._looked_into.update(stop.line for stop in fresh)
        real = [stop for stop in fresh if is_at_a_face(survey.lab, stop)]
        if real and may_survey:
            before = survey.lab.watched.solids
            survey.look_at(real[-1].route, real)
            if survey.lab.watched.solids != before:
                self._map_the_level(survey.lab.everything(self._known.opening)[1])
        unexplained = filter(survey.if_unexplained, (*self.unseen, *real))
        self.unseen = [stop for stop in unexplained if stop.is_inside(self._extent)]

    def plan_placings(self) -> None:
        placer, known = self._explorer.placer, self._known
        if known.watched.handles and known.controls.directions:
            placer.plan(self._space, {*self.reach.touched})
            for kind, sides in self.untried():
                for side in sides:
                    placer.aim_at(self._space, [t for t in self._things if t.kind == kind], side)

    @property
    def reach(self) -> GameReach:
        if self._known.census.has_a_bat:
            return GameReach(buried=[Box(0, 0, *self._known.census.screen)])
        moving, places = self._explorer.moving, self._explorer.places()
        fixed = [t for t in self._space.solids if (t.kind, t.box.size) not in moving]
        every = {t.box for t in fixed if not t.mask} | self._explorer.solids
        masks = {t.box: t for t in fixed if t.mask}
        solids = sorted(box for box in every - masks.keys() if self._open_sides.get(box, SIDES))
        pixels = (t for box, t in masks.items() if box.width * box.height <= _MOST_MAPPED_PX)
        buried = sorted(every.difference(solids, masks))
        buried += (run for thing in pixels for run in runs_in(thing, thing.box))
        # A player that moves by cells may be much smaller than one.
        size = np.maximum(self._known.player.size, self._known.kinds.lattice)
        return GameReach(solids, _touched(solids, places, Vec(*size)), buried, places)

    @property
    def is_lacking(self) -> bool:
        """Whether a pass has still to be earned."""
        return bool(self.unwalked) or any(self.untried())

    def untried(self) -> Iterator[tuple[SolidKind, list[Side]]]:
        """Each kind that may be solid, with the open sides that the player has not met."""
        kinds, controls, by_kind = self._known.kinds, self._known.controls, defaultdict(list)
        for thing in self._things:
            by_kind[thing.kind].append(thing)
        solid = {thing.box for thing in self._space.solids}
        survey = None if self._known.census.has_a_bat else self._known.survey
        for kind, unmet in survey.unmet.items() if survey else ():
            by_kind[kind] += (thing for thing in unmet if thing.box not in solid)
        can_rise = controls.is_top_down or bool(controls.jump)
        for kind, things in by_kind.items():
            conduct = kinds.known.get(kind)
            if conduct and (conduct.role == "prop" or conduct.is_ragged):
                continue
            boxes = [thing.box for thing in things if not thing.mask]
            sample = boxes[:: len(boxes) // _MOST_LOOKED_AT + 1]
            sides = {side for box in sample for side in self._space.open_sides(box)}
            # A mask's faces cannot be aimed at, so it is met as the keys take it.
            if things and not boxes:
                sides = {*SIDES} if controls.is_top_down else {"bottom"}
            tried = {*kinds.met[kind], *(conduct.depths if conduct else ())}
            if not can_rise:
                tried.add("top")
            if missing := [side for side in SIDES if side in sides - tried]:
                yield kind, missing


def _touched(solids: Sequence[Box], places: Sequence[Box], size: Vec) -> list[Box]:
    middles = np.array([place.centre for place in places]).reshape(-1, 2)
    reach = np.array(size) / 2 + (places[0].width if places else 0)
    within = (np.abs(middles - box.centre) <= reach + np.array(box.size) / 2 for box in solids)
    return [box for box, near in zip(solids, within, strict=True) if near.all(axis=1).any()]
