"""Trying one kind of thing: put the player before each face and drive it in, with it and without.

A thing is solid if it holds the player back where it is. An enemy, a door or a list of moves
may change what the player does too, but does not hold it at a face and leave it free to go.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import islice
from typing import NamedTuple

from visualizer.core.geometry import Box
from visualizer.hunts.game.experiments.lab import Lab, edited, gain, parting, path_in
from visualizer.hunts.game.experiments.outcomes import FEWEST_FRAMES, PASSES, Approach, TrialOutcome
from visualizer.hunts.game.frames import Thing, frames_in
from visualizer.hunts.game.kinds import Conduct, GameRole
from visualizer.hunts.game.level import beside
from visualizer.hunts.game.tolerances import FLUSH_PX, PIXEL, SAME_PX, SHAPE_SHARE, reach_of
from visualizer.referee.move import AXES
from visualizer.referee.solids import OUTWARD, SIDES, Side
from visualizer.referee.spatial_hash import SpatialHash
from visualizer.usercode.agents.python.game.spellings import DRAWN
from visualizer.usercode.game.protocol import IDLE, Input, Place, Route, holding

_PRESSED_FRAMES, _STEERED_FRAMES, _LONGEST_RISE = 16, 12, 60
_TURNS = (0, 10, 20, 45)
_MOST_RANKED, _MOST_IN_VAIN, _SURE_BLOCKS = 100, 3, 3
_SIDES_IN_TURN: tuple[Side, ...] = ("bottom", "right", "left", "top")
_SIDES_FIRST: tuple[Side, ...] = ("left", "right", "bottom", "top")
_DROPS, _ENDS = (1 / 16, 1 / 2, 15 / 16), (1 / 8, 7 / 8)


class _Launch(NamedTuple):
    """Frames that get the player moving one way, and the keys that keep it so."""

    lead: Route
    held: Input
    speed: float = 0


class Trials:
    """All from the end of one route."""

    def __init__(self, lab: Lab, start: Route, body: Box, is_told: bool = False) -> None:
        self._lab, self._start, self._body, self._is_told = lab, start, body, is_told
        self._path_of = cache(partial(lab.path, start))
        self.is_by_mask = False
        """Whether a test of two masks has held the player."""
        self._has_rested, self._in_vain = False, 0
        """The trials that hung, or in which it was held even without the thing."""
        self._blocks: list[Conduct] = []
        """Of the kinds that held it alike on all sides. Two sides then tell another of them."""

    def conduct_of(self, members: Sequence[Thing], others: Sequence[Thing]) -> Conduct | None:
        """None if the player could not be brought to any of them."""
        outcomes: dict[Side, TrialOutcome] = {}
        is_top_down, self._in_vain = self._lab.controls.is_top_down, 0
        usual = self._blocks[0] if len(self._blocks) >= _SURE_BLOCKS else None
        for side in _SIDES_FIRST if usual else _SIDES_IN_TURN:
            is_needed = self._is_told or (side == "bottom" and not is_top_down)
            if len(outcomes) >= 2 and not (is_needed or _holding(outcomes)):
                break
            if usual and all(
                outcomes.get(s, PASSES)[:2] == (usual.depths[s], False) for s in SIDES[:2]
            ):
                return usual
            things, across = self._in_the_open(members, others, side), int(side in SIDES[:2])
            # An enemy may be waiting at the middle of a long face.
            is_long = things[0].box.size[across] > 2 * self._body.size[across]
            ends = [(things[0], along) for along in _ENDS if is_long]
            for thing, along in (*((thing, 0.5) for thing in things), *ends):
                if outcome := self.outcome_at(thing, side, along):
                    outcomes[side] = outcome
                    # One way up through it may be a fluke, and would excuse all the others.
                    if outcome is not PASSES or side != "top" or is_top_down:
                        break
                if self._in_vain >= _MOST_IN_VAIN and not _holding(outcomes):
                    return Conduct("prop") if outcomes else None
        holds = _holding(outcomes)
        # What is only drawn may stand beside a wall, and so seem to hold it from one side.
        least = max(len(outcomes), 2) if is_top_down and members[0].kind.holder == DRAWN else 1
        # A foe that walks into it may do the same.
        least += any(members[0].movement) and "bottom" not in holds and len(outcomes) > 2
        if len(holds) < least:
            # A platform lets it through from every other side.
            may_be_a_floor = not (is_top_down or "bottom" in outcomes or any(members[0].movement))
            return Conduct("prop") if outcomes and not may_be_a_floor else None
        depths = {side: outcome.depth for side, outcome in outcomes.items()}
        is_proven = any(outcome.is_proven for outcome in holds.values())
        role = "solid" if is_top_down else _role_of(outcomes)
        conduct = Conduct(role, depths, is_proven=is_proven)
        is_a_block = all((depths.get(side) or 0) <= FLUSH_PX for side in SIDES) and all(
            side in holds and not holds[side].is_thrown for side in SIDES[:2]
        )
        is_all_held = "bottom" in holds and len(holds) == len(outcomes)
        if is_a_block and is_all_held and conduct in (self._blocks or [conduct]):
            self._blocks.append(conduct)
        if is_a_block or is_top_down or self.is_by_mask or "bottom" not in holds:
            return conduct
        return self._with_its_surface(conduct, self._in_the_open(members, others, "bottom")[0])

    def holds_at_all(self, thing: Thing) -> bool | None:
        """None if the player could not be brought to any face."""
        held = None
        for outcome in filter(None, (self.outcome_at(thing, side) for side in _SIDES_IN_TURN)):
            if held := outcome.depth is not None:
                break
        return held

    def is_round(self, thing: Thing) -> bool:
        """A circle gets further past a corner than it does past a face."""
        corner = (self._body.width * 3 / 8) / thing.box.width
        face, past = (self.outcome_at(thing, "bottom", along) for along in (0.5, -corner))
        if not (face and past) or face.depth is None:
            return True
        return past.depth is None or past.depth > face.depth + PIXEL

    def _in_the_open(
        self, members: Sequence[Thing], others: Sequence[Thing], side: Side
    ) -> list[Thing]:
        """Those with room before that face come first, as the game may end at the level's edge."""
        level = Box.covering([self._body, *(thing.box for thing in (*members, *others))])
        boxes = [thing.box for thing in others]
        index = SpatialHash(boxes, range(len(boxes)))
        nearest = sorted(members, key=lambda t: (t.box.centre - self._body.centre).length)

        def is_hemmed_in(thing: Thing) -> tuple[bool, bool]:
            place = beside(self._body, side, thing.box).grown(-SAME_PX)
            return level.overlap(place) != place, bool(index.touching(place))

        # The nearest may all be in one odd place, such as under spikes.
        spread = nearest[:: len(nearest) // _MOST_RANKED + 1]
        hemmed = {thing: is_hemmed_in(thing) for thing in (*nearest[:_MOST_RANKED], *spread)}
        ranked = sorted(hemmed, key=hemmed.__getitem__)
        best = [thing for thing in ranked if hemmed[thing] == hemmed[ranked[0]]]
        return list(dict.fromkeys((ranked[0], best[min(len(best) - 1, 20)], *ranked[1:2])))

    # One face

    def outcome_at(self, thing: Thing, side: Side, along: float = 0.5) -> TrialOutcome | None:
        """None if the player did not get to it. `along` is where its middle comes to the face."""
        if (trial := (self._start, thing.box, side, along)) in self._lab.passed:
            return PASSES
        tries = (self._driven(thing, side, along, each) for each in self._launches(thing, side))
        if (outcome := next(filter(None, tries), None)) is PASSES and not self._has_rested:
            self._lab.passed.add(trial)
        return outcome

    def _driven(
        self, thing: Thing, side: Side, along: float, launch: _Launch
    ) -> TrialOutcome | None:
        lab, lead = self._lab, launch.lead
        thing = thing._replace(box=thing.box.moved(thing.movement * len(lead)))
        # Even a fast first step should end in the thing, and not beyond it.
        room, across = max(launch.speed - 2 * FLUSH_PX, 2 * PIXEL), int(side in SIDES[:2])
        aside = AXES[across] * ((along - 0.5) * thing.box.size[across])
        start = beside(self._body, side, thing.box, room).moved(aside)
        start = lab.in_step(start, self._body)
        count = FEWEST_FRAMES if launch.speed > FLUSH_PX and side == "top" else _PRESSED_FRAMES
        count += 2 * lab.controls.pause
        # It is kept in line with the face, which it would otherwise fall past.
        line = (start.origin + thing.movement * frame for frame in range(1, count))
        kept = (Place(None, y) if side in SIDES[:2] else Place(x, None) for x, y in line)
        pressing = (launch.held, *map(launch.held.after, kept))
        around, put = thing.box.union(start).grown(reach_of(start)), Place(*start.origin)
        then = lead + edited(pressing, *lab.clearing(around, spared=thing), put)
        spied = count if lab.process.about.has_masks else 0
        tries = [then, lead + edited(pressing, *lab.clearing(around), put)]
        run = partial(lab.run, self._start, reach=max(around.size))
        # The run without the thing is often not needed, but costs no time in a spare process.
        reply, *without = lab.each(
            lambda each: run(each, spied=spied * (each is then)), tries[: 2 if lab.spare else 1]
        )
        approach = Approach(frames_in(reply, then)[len(lead) :], thing, side)
        self._has_rested = approach.ends_at_rest
        self._in_vain += reply.has_hung
        if approach.has_gone_through:
            return PASSES
        if thing.kind.holder == DRAWN:
            # In place of a run without it, one from further back shows that it could have gone on.
            back = lab.in_step(start.moved(OUTWARD[side] * -reach_of(start)), self._body)
            path = lab.path(self._start, lead + edited(pressing, Place(*back.origin)))[len(lead) :]
            is_driven = any(gain(back, box, OUTWARD[side]) > room + FLUSH_PX for box in path)
            return approach.by_itself(is_driven, then)
        free = path_in(without[0] if without else run(tries[1]))
        if any(not box.overlap(around) for box in free[len(lead) :][:1]):
            # The level was won, as it may be when the last coin goes.
            return PASSES if approach.has_stood_in_it else None
        is_rising = side == "top" and not lab.controls.is_top_down
        # What is fixed to the screen goes along with a scroll, and a foe may fall as it does.
        may_push = side in lab.controls.directions and not any(reply.scroll)
        outcome = approach.against(free[len(lead) :], is_rising, may_push, lab.lattice)
        is_whole = outcome is None and len(free) == len(reply.frames) == len(then)
        if is_whole and approach.is_at_the_face(side in lab.controls.directions):
            self._in_vain += 1
            outcome = TrialOutcome(0, is_proven=False) if self._is_told else None
        if outcome is None or outcome.depth is None:
            return outcome
        is_held = not (outcome.is_thrown or any(thing.movement))
        may_bounce = is_held and side == "bottom" and approach.ends_aloft
        is_calm = is_held and (self._has_rested or is_rising) and not may_bounce
        is_plain = is_calm and outcome.depth <= (FLUSH_PX if self._blocks else 0)
        if not (is_plain or self._is_free_to_go(then)):
            return PASSES
        if may_bounce and not lab.controls.is_top_down:
            # A spring bounces it each time. A spike does so once, and then cannot hurt it.
            later = lab.frames(self._start, then + pressing[-1:] * _LONGEST_RISE)[len(lead) :]
            if Approach(later, thing, side).has_stood_in_it:
                return PASSES
        self.is_by_mask |= any(test.is_by_mask and test.is_hit for test in reply.tests)
        if not outcome.is_thrown and (held := parting(path_in(reply), free)) is not None:
            stopped, gone = (self._start + each[: held + 1] for each in tries)
            lab.stops.setdefault((side, thing.kind.holder), (stopped, gone))
        return outcome._replace(then=then)

    def _launches(self, thing: Thing, side: Side) -> Iterator[_Launch]:
        controls = self._lab.controls
        leads: Iterable[Route]
        if controls.turns:
            left, _, *drives = (controls.directions.get(each, "") for each in SIDES)
            leads = [(holding(left),) * n + (holding(key),) * 4 for n in _TURNS for key in drives]
        elif side == "top" and not controls.is_top_down:
            leads = self._jumps_by(thing) if controls.jump else ()
        else:
            yield _Launch((), holding(controls.directions.get(side, "")))
            if side != "bottom" or controls.is_top_down:
                return
            # Some games let it fall only while it walks, or once it has jumped.
            yield from (_Launch((), holding(key)) for key in [*controls.directions.values()][:1])
            leads = self._falls if controls.jump else ()
        for lead in leads:
            path = self._path_of(lead)
            speed = gain(path[-2], path[-1], OUTWARD[side]) if path[1:] else 0
            if speed >= SAME_PX and len(path) == len(lead):
                yield _Launch(lead, lead[-1], speed)

    @cached_property
    def _falls(self) -> list[Route]:
        """A jump, up to where it has begun to come down."""
        jump = (holding(self._lab.controls.jump),) * 2 + (IDLE,) * _LONGEST_RISE
        tops = [box.top for box in self._lab.path(self._start, jump)]
        falling = (at for at in range(2, len(tops)) if tops[at] - tops[at - 1] >= PIXEL)
        return [jump[: at + 1] for at in islice(falling, 1)]

    def _jumps_by(self, thing: Thing) -> Iterator[Route]:
        """From where it is, or from the top of the thing. It may stand only every other frame."""
        jump = (holding(self._lab.controls.jump),) * 2
        yield from (jump, (IDLE, *jump), (*jump, IDLE, IDLE))  # The last jumps as it is let go.
        if landing := (self.outcome_at(thing, "bottom") or PASSES).then:
            yield from (landing + jump, (*landing, IDLE, *jump))

    def _is_free_to_go(self, then: Route) -> bool:
        """A spike may hold the player too, by killing it."""
        keys = [*self._lab.controls.movers[:2], ""][:2]
        tries = ((holding(key),) * _STEERED_FRAMES for key in keys)
        one, other = (self._lab.path(self._start, then + each) for each in tries)
        return self._lab.controls.turns or parting(one, other) is not None

    # Its shape

    def _with_its_surface(self, conduct: Conduct, thing: Thing) -> Conduct:
        """The player is dropped on it at each end and in the middle, and on its very corners."""
        corner = (self._body.width / 2 - 2 * FLUSH_PX) / thing.box.width
        drops = [self.outcome_at(thing, "bottom", at) for at in (*_DROPS, -corner, 1 + corner)]
        left, middle, right, *corners = (drop and drop.depth for drop in drops)
        conduct = conduct._replace(needs_the_middle=PASSES in drops[len(_DROPS) :])
        slight = max(FLUSH_PX, SHAPE_SHARE * thing.box.height)
        if left is None or middle is None or right is None:
            is_odd = any((depth or 0) > slight for depth in (left, middle, right))
            return conduct._replace(is_ragged=is_odd)
        if max(left, middle, right) - min(left, middle, right) <= FLUSH_PX:
            is_odd = any(depth and depth > middle + slight for depth in corners)
            flat = (middle / thing.box.height,) * 2 if middle > FLUSH_PX else None
            return conduct._replace(surface=flat, is_ragged=is_odd)
        # A curve may sag below the line between its ends, and only what is surely solid counts.
        sag = max(middle - (left + right) / 2, 0) + FLUSH_PX
        rise = (right - left) * _DROPS[0] / (_DROPS[2] - _DROPS[0])
        ends = (left - rise + sag) / thing.box.height, (right + rise + sag) / thing.box.height
        return conduct._replace(surface=ends)


def _holding(outcomes: dict[Side, TrialOutcome]) -> dict[Side, TrialOutcome]:
    return {side: outcome for side, outcome in outcomes.items() if outcome.depth is not None}


def _role_of(outcomes: dict[Side, TrialOutcome]) -> GameRole:
    """In a game that is seen from the side."""
    holds = _holding(outcomes)
    tried = ["top"] if "top" in outcomes else [side for side in SIDES[:2] if side in outcomes]
    lets_through = bool(tried) and holds.keys().isdisjoint(tried)
    return "one-way" if lets_through and "bottom" in holds else "solid"
