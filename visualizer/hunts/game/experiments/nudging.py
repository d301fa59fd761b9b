"""Nudging one of the game's numbers. A place stays nudged, and what is tested or drawn follows."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.experiments.lab import Lab, edited
from visualizer.hunts.game.experiments.steered import SteeredNumbers
from visualizer.hunts.game.tolerances import DRIFT_SHARE, KEPT_LIFT_SHARE, KEPT_NUDGE_SHARE, PIXEL
from visualizer.referee.move import AXES
from visualizer.usercode.game.protocol import IDLE, GameReply, Nudge, Route, holding

_LEAD_FRAMES, _NUDGED_FRAMES, _MOST_FOLLOWERS = 4, 3, 24
_LIFTS_PX = (12, 5, 60)
"""The second is for a player under a low ceiling, and the third for one that falls fast at once."""
SeenBox = tuple[Box, bool]
"""One that is tested or drawn, and whether it is a circle."""


class Effect(NamedTuple):
    """Of a nudge that has lasted."""

    shares: dict[str, float]
    """How far each number follows it."""
    seen: dict[SeenBox, Vec]
    """The same for each box."""
    drifts: list[str]
    """The numbers that it moves further in each frame, as a speed does a place."""
    before: GameReply
    """The same frames, with no nudge."""
    values: dict[str, float]
    """The numbers at the end of those."""
    sizes: dict[str, Vec]
    """The same for the steered boxes, which may change with the player's picture."""

    def may_be_a_place(self, axis: int) -> bool:
        """A place moves something that is drawn, if only by moving the camera. A count does not."""
        along, across = (any(by[each] for by in self.seen.values()) for each in (axis, 1 - axis))
        return along or not (across or self.before.drawn)

    def is_apart(self, other: "Effect") -> bool:
        """Whether each moves things of its own, as a bat's x and a ball's y do. No camera does."""
        sizes = ({box.size for box, _ in each.seen} for each in (self, other))
        is_direct = all(
            each.seen and min(map(min, each.seen.values())) >= 0 for each in (self, other)
        )
        return is_direct and set.isdisjoint(*sizes)


class Nudger:
    def __init__(self, lab: Lab, opening: Route, numbers: SteeredNumbers) -> None:
        self._lab, self._opening, self._numbers = lab, opening, numbers
        xs, corners = numbers.likely_xs, map(numbers.corner_of, numbers.bodies)
        boxes = (each for each in corners if any(n in xs or n in numbers.moves for n in each))
        related = (name for names in (xs, *map(numbers.partners_of, xs), *boxes) for name in names)
        self._read = tuple(dict.fromkeys((*related, *filter(numbers.is_steered, numbers.bodies))))
        lab.watch(anchor=numbers.anchor)
        self.effect_of, self._unnudged = cache(self._nudged), cache(self._after)

    def effects_on_xs(self) -> dict[str, Effect]:
        xs = self._numbers.likely_xs
        self._lab.each(self._unnudged, [*dict.fromkeys(self._plan_for(x, 0)[0] for x in xs)])
        effects = self._lab.each(lambda x: self.effect_of(x, 0), xs)
        return {x: effect for x, effect in zip(xs, effects, strict=True) if effect}

    def lasting(self, numbers: Sequence[str]) -> Iterator[tuple[str, Effect]]:
        """Those that stay nudged, either back along their way or up."""
        for number in dict.fromkeys(numbers):
            effects = (self.effect_of(number, lift) for lift in (0, *_LIFTS_PX))
            if effect := next(filter(None, effects), None):
                yield number, effect

    def _after(self, key: str, nudge: Nudge | None = None) -> GameReply:
        """The key is let go first, so that no wall can take the nudge back."""
        lead, then = (holding(key),) * _LEAD_FRAMES, (IDLE,) * _NUDGED_FRAMES
        route = lead + (edited(then, nudge) if nudge else then)
        return self._lab.run(self._opening, route, read=self._read, spied=1)

    def _plan_for(self, number: str, lift: int) -> tuple[str, float]:
        """The key to press first, and the nudge, which is back along its way."""
        if lift or number not in self._numbers.moves:
            return "", -(lift or _LIFTS_PX[0])
        key, move = max(self._numbers.moves[number].items(), key=lambda each: abs(each[1]))
        size = abs(move) / 6
        if size > 1 or isinstance(self._numbers.values[number], int):
            return key, -math.copysign(max(round(size), 1), move)
        # It may be in tiles, and a quarter of a tile is a whole number of pixels.
        return key, -math.copysign(2 ** round(math.log2(size)), move)

    def _nudged(self, number: str, lift: int) -> Effect | None:
        if number not in self._read:
            self._read += (number,)
            self._unnudged.cache_clear()
        key, by = self._plan_for(number, lift)
        # One that gathers speed may not yet have left that much room behind it.
        return self._effect(number, key, by) or (self._effect(number, key, -by) if key else None)

    def _effect(self, number: str, key: str, by: float) -> Effect | None:
        before, after = self._unnudged(key), self._after(key, Nudge(number, by))
        if min(len(before.readings), len(after.readings)) < _LEAD_FRAMES + _NUDGED_FRAMES:
            return None
        sooner, later = (self._shifts(before, after, frame) for frame in (-2, -1))
        kept, least = later.get(number, 0), KEPT_NUDGE_SHARE if key else KEPT_LIFT_SHARE
        if abs(kept / by - 1) > 1 - least or not sooner.get(number):
            return None
        steady = {name: shift * kept / sooner[number] for name, shift in sooner.items()}
        gains = {name: abs(shift) - abs(steady.get(name, 0)) for name, shift in later.items()}
        shares = {
            name: 1 if abs(shift - kept) <= PIXEL <= abs(kept) else round(shift / kept, 3)
            for name, shift in later.items()
            if shift and abs(gains[name]) <= max(PIXEL, DRIFT_SHARE * abs(shift))
        }
        drifts = [
            n for n, shift in steady.items() if gains.get(n, 0) > DRIFT_SHARE * abs(shift) > 0
        ]
        last = zip(self._read, before.readings[-1], strict=True)
        sizes = {name: box.size for name, box in last if isinstance(box, Box)}
        seen = _followers(before, after, kept)
        return Effect(shares, seen, drifts, before, self._at(before, -1), sizes)

    def _at(self, reply: GameReply, frame: int) -> dict[str, float]:
        values = zip(self._read, reply.readings[frame], strict=True)
        return {name: value for name, value in values if isinstance(value, int | float)}

    def _shifts(self, before: GameReply, after: GameReply, frame: int) -> dict[str, float]:
        was, now = self._at(before, frame), self._at(after, frame)
        # A camera may take a nudge back, by moving the player and the whole level alike.
        scroll = self._numbers.scrolled(self._numbers.bodies, after.scroll - before.scroll)
        return {n: now[n] - value - scroll.get(n, 0) for n, value in was.items() if n in now}


def _seen_in(reply: GameReply) -> Counter[SeenBox]:
    tests = (test for test in reply.tests if not test.is_by_mask)
    tested = ((box, False) for test in tests for box in (test.one, test.other))
    return Counter([*tested, *reply.drawn])


def _followers(before: GameReply, after: GameReply, nudge: float) -> dict[SeenBox, Vec]:
    """Those that have moved with it, or else against it, as all do when a camera follows it."""
    was, now = _seen_in(before), _seen_in(after)
    gone, fresh, found = list(was - now), [box for box, _ in now - was], dict[SeenBox, Vec]()
    sizes = Counter(box.size for box, _ in gone)
    for seen in sorted(gone, key=lambda each: sizes[each[0].size])[:_MOST_FOLLOWERS]:
        moves = [box.origin - seen[0].origin for box in fresh if box.size == seen[0].size]
        # On a slope, a nudge along moves it up as well.
        for axis in (0, 1) if abs(nudge) >= PIXEL else ():
            if any(abs(move[axis] - nudge) <= PIXEL <= abs(move[axis]) for move in moves):
                found.setdefault(seen, AXES[axis])
        straight = (move for move in moves if min(map(abs, move)) < PIXEL <= move.length)
        if move := min(straight, key=lambda each: each.length, default=None):
            share = (move * (1 / nudge)).rounded(1)
            is_against = abs(move.x + move.y + nudge) <= PIXEL <= abs(nudge)
            found.setdefault(seen, share.unit() if is_against else share)
    # A tile that is made for each test may also seem to move, by its whole size.
    return {seen: shares for seen, shares in found.items() if 1 in shares} or found
