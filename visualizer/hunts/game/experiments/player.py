"""Finding the player: two numbers that keys move and that stay nudged, and the boxes on them."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.hunts.game.experiments.lab import Lab
from visualizer.hunts.game.experiments.nudging import Effect, Nudger
from visualizer.hunts.game.experiments.steered import SteeredNumbers, owner_of
from visualizer.hunts.game.tolerances import FLUSH_PX, SENSOR_SHARE, SMALLEST_UNIT_PX, reach_of
from visualizer.referee.move import AXES
from visualizer.referee.solids import SIDES, Side
from visualizer.usercode.game.protocol import CollisionTest, Handle, Route, Watched, holding

_POINT = Box(0, 0, 1, 1)
_HELD_FRAMES = 70


class LoosePlace(NamedTuple):
    """Two of the game's numbers, with the pixels in one of their units."""

    x: str
    y: str
    scale: float = 1

    @property
    def text(self) -> str:
        return f"({self.x}, {self.y})"

    def with_box(self, box: Box) -> str:
        """An expression for a box that is measured from it."""
        return f"({self._moved(box.origin)}, {box.width:g}, {box.height:g})"

    def with_radius(self, radius: float, middle: Vec = ZERO) -> str:
        return f"({self._moved(middle)}, {radius:g})"

    def _moved(self, offset: Vec) -> str:
        times = "" if self.scale == 1 else f" * {self.scale:g}"
        x, y = (f" {'-' if by < 0 else '+'} {abs(by):g}" if by else "" for by in offset)
        parts = f"{self.x}{times}{x}", f"{self.y}{times}{y}"
        return ", ".join(each.removeprefix("0 + ") for each in parts)


class PlayerBox(NamedTuple):
    """One of the boxes that go with the player."""

    watched: Watched
    size: Vec
    tests: int = 0
    """In how many of a frame's collision tests it was."""
    unsized: LoosePlace | None = None
    """If no box was seen, so that it must be measured by where it stops."""
    guessed: LoosePlace | None = None
    """If it is only a picture that was put at this place, which its stops may prove wrong."""

    def refitted(self, depths: Mapping[Side, float | None]) -> "PlayerBox | None":
        """If it was held deep in a solid, its place is its middle or its hitbox is smaller."""
        left, right, top, bottom = (depths.get(side) or 0 for side in SIDES)
        deep, half = Vec(right, bottom), self.size * 0.5
        if not self.guessed or not max(left, top) <= FLUSH_PX < min(deep):
            return None
        if (deep - half).length <= FLUSH_PX:
            box = Box(*-half, *self.size)
        elif deep.x < half.x and deep.y < half.y and min(left, top) >= 0:
            box = Box(0, 0, *(self.size - deep).rounded(0))
        else:
            return None
        return PlayerBox(replace(self.watched, player=self.guessed.with_box(box)), box.size)

    def unplaceable(self) -> "PlayerBox":
        return self._replace(watched=replace(self.watched, handles=()))

    def as_its_feet(self) -> "PlayerBox":
        rect = self.watched.player
        feet = LoosePlace(f"{rect}.centerx", f"{rect}.bottom")
        watched = replace(self.watched, player=feet.with_box(_POINT), place=rect)
        return PlayerBox(watched, _POINT.size, unsized=feet)


class PlayerFinder:
    def __init__(self, lab: Lab, opening: Route, keys: Sequence[str], told: str) -> None:
        self._lab, self._opening = lab, opening
        self._numbers = SteeredNumbers(lab, opening, keys, told)
        self.idle, self._nudger = self._numbers.idle, Nudger(lab, opening, self._numbers)
        self.has_sideways_keys = self._numbers.has_sideways_keys

    def players(self) -> list[list[PlayerBox]]:
        """The likeliest first, each as all the boxes that go with it."""
        numbers, effects = self._numbers, self._nudger.effects_on_xs()
        groups = {x: boxes for x in effects if (boxes := self._boxes_with(x, effects[x]))}
        # A tank's heading is steered squarely too, but moves nothing that is seen.
        if direct := [x for x in groups if numbers.is_steered_squarely(x) and effects[x].seen]:
            # A player may also slide when it ducks, but then the game is seen to test it.
            groups = {x: boxes for x, boxes in groups.items() if x in direct or boxes[0].tests}

        def rank(x: str) -> tuple[bool, ...]:
            owner = owner_of(owner_of(x))  # An enemy that chases the player drifts too.
            # A camera that eases after the player drifts too, but has no box of its own.
            moved = (n for n in effects[x].drifts if n in groups and n.startswith(owner))
            is_a_speed = any(groups[x][0].unsized or not groups[n][0].unsized for n in moved)
            is_untested, is_indirect = not any(b.tests for b in groups[x]), x not in direct
            ys = (each.number for each in groups[x][0].watched.handles if each.axis)
            is_indirect &= bool(direct) or not any(map(numbers.is_steered_upright, ys))
            return is_a_speed, is_indirect, is_untested, bool(groups[x][0].unsized)

        if groups:
            return self._merged({x: groups[x] for x in sorted(groups, key=rank)})
        if rails := [*filter(None, itertools.starmap(self._on_a_rail, effects.items()))]:
            return rails
        # A player that cannot be nudged, as one that a physics library holds, may still be judged.
        rects = [name for name in numbers.bodies if numbers.told or numbers.is_steered(name)]
        anchored = (Watched(n, (), numbers.anchor_for(numbers.corner_of(n)[0])) for n in rects[:1])
        return [[PlayerBox(each, self.idle.boxes[each.player].size)] for each in anchored]

    def _merged(self, groups: dict[str, list[PlayerBox]]) -> list[list[PlayerBox]]:
        """A game may move each of the player's rectangles by itself, all by the same step."""
        alike = defaultdict[tuple[Box | None, object], list[PlayerBox]](list)
        for x, boxes in groups.items():
            moves = tuple(self._numbers.moves.get(x, {}).items())
            is_a_rect = moves and not boxes[0].watched.place
            box = self.idle.boxes.get(boxes[0].watched.player) if is_a_rect else None
            if box:
                others = (other for other, own in alike if other and own == moves)
                box = next((b for b in others if b.grown(reach_of(b)).overlap(box)), box)
            alike[box, moves if box else x] += boxes
        merged = []
        for boxes in alike.values():
            handles = tuple(dict.fromkeys(h for box in boxes for h in box.watched.handles))
            merged.append([b._replace(watched=replace(b.watched, handles=handles)) for b in boxes])
        return merged

    def _boxes_with(self, x: str, across: Effect) -> list[PlayerBox]:
        numbers = self._numbers
        rects = [b for b in numbers.bodies if across.shares.get(numbers.corner_of(b)[0], 0) > 0]
        if rects:
            return self._rects_with(x, across, rects)
        is_allowed = x.startswith(numbers.told) and numbers.told not in self.idle.boxes
        partners = numbers.partners_of(x) if is_allowed and across.may_be_a_place(0) else []
        lasting = self._nudger.lasting(partners)
        for y in (y for y, down in lasting if down.may_be_a_place(1) and not down.is_apart(across)):
            place = LoosePlace(x, y, _scale_of(across, isinstance(numbers.values[x], int)))
            handles = Handle(x, 0, 1 / place.scale), Handle(y, 1, 1 / place.scale)
            anchor = numbers.anchor_for(x)
            watched = Watched(place.with_box(_POINT), (), anchor, handles, place.text)
            seen = list(self._made_afresh(watched, place, ZERO, across))
            return seen or [PlayerBox(watched, _POINT.size, unsized=place)]
        return []

    def _on_a_rail(self, number: str, effect: Effect) -> list[PlayerBox]:
        """A bat may have only one number, as its other is written into the code."""
        for (box, _), way in effect.seen.items() if number in self._numbers.moves else ():
            if way in AXES and self._numbers.is_body_sized(box.size):
                place = LoosePlace(number, "0") if way.x else LoosePlace("0", number)
                text = place.with_box(box.moved(way * -effect.values[number]))
                return [PlayerBox(Watched(text, place=place.text), box.size)]
        return []

    def _rects_with(self, x: str, across: Effect, rects: list[str]) -> list[PlayerBox]:
        numbers, boxes = self._numbers, list[PlayerBox]()
        (left, top), partners = numbers.corner_of(rects[0]), numbers.partners_of(x)
        ys = self._nudger.lasting([*partners[:1], *numbers.numbers_within(rects[0], 1), *partners])
        of_ys = (_handles(down, top, y, 1) for y, down in ys if down.shares.get(top, 0) > 0)
        tops = tuple(Handle(numbers.corner_of(rect)[1], 1) for rect in rects)
        handles = _handles(across, left, x, 0) + next(of_ys, tops)
        # A game may copy its true place to the rectangle only while it moves.
        twins = [Handle(n, axis) for axis in (0, 1) for n in numbers.twins_of((left, top)[axis])]
        twins += numbers.cell_of((left, top))
        handles += tuple(each for each in twins if each.number not in {h.number for h in handles})
        for rect in rects:
            size = across.sizes.get(rect, self.idle.boxes[rect].size)
            anchor = numbers.anchor_for(left)
            watched = Watched(rect, (), anchor, handles, mask=self._mask_of(rect, size))
            corner = Vec(*(across.values.get(each, 0) for each in numbers.corner_of(rect)))
            boxes.append(PlayerBox(watched, size, _tests_of(size, across.before.tests, corner)))
        if numbers.told in self.idle.boxes:
            return boxes[:1]
        y = next(each.number for each in handles if each.axis == 1)
        if len(boxes) == 1 and x != left and y != top:
            boxes = [self._as_it_is_drawn(boxes[0], LoosePlace(x, y))]
        made = self._made_afresh(boxes[0].watched, LoosePlace(left, top), boxes[0].size, across)
        sizes = {box.size for box in boxes}
        return boxes + [each for each in made if each.tests and each.size not in sizes]

    def _as_it_is_drawn(self, rect: PlayerBox, place: LoosePlace) -> PlayerBox:
        """A rectangle may be made from the place only to try a step, and so end in the wall."""
        moves, read = self._numbers.moves, (rect.watched.player, place.x, place.y)
        keys = (key for number in (place.y, place.x) for key in [*moves.get(number, ())][:1])
        then = [holding(key) for key in keys for _ in range(_HELD_FRAMES)]
        rows = self._lab.run(self._opening, then, read=read).readings
        seen = [
            (box, Vec(x, y))
            for box, x, y in rows
            if isinstance(box, Box) and isinstance(x, int | float) and isinstance(y, int | float)
        ]
        offsets = [(box.origin - at).rounded(0) for box, at in seen]
        usual = max(offsets, key=offsets.count, default=ZERO)
        parted = (i for i, offset in enumerate(offsets) if (offset - usual).length > FLUSH_PX)
        for index in itertools.islice(parted, len(seen) == len(rows)):
            drawn = self._lab.run(self._opening, then[: index + 1], spied=1).drawn
            there = Box(*seen[index][1] + usual, *rect.size).centre
            if any((box.centre - there).length < FLUSH_PX for box, _ in drawn):
                text = place.with_box(Box(*usual, *rect.size))
                return rect._replace(watched=replace(rect.watched, player=text, place=place.text))
        return rect

    def _made_afresh(
        self, watched: Watched, place: LoosePlace, outer: Vec, effect: Effect
    ) -> Iterator[PlayerBox]:
        """The boxes that are made from a place, to test or draw. `outer` is its own box's size."""
        origin = Vec(effect.values.get(place.x, 0), effect.values.get(place.y, 0)) * place.scale
        followers = [seen for seen, shift in effect.seen.items() if shift.x > 0]
        sizes = dict.fromkeys(box.size for box, _ in followers)
        for size in filter(self._numbers.is_body_sized, sizes):
            own = [
                (box.origin - origin, is_round) for box, is_round in followers if box.size == size
            ]
            # The place is a corner or the middle. A test is made a step on, and a camera may move.
            xs, ys = ((0, spare / 2, spare) for spare in outer - size)
            fits = (((at - Vec(x, y)).length, Vec(x, y)) for at, _ in own for x in xs for y in ys)
            # One that is tested before the step may fit another offset as well.
            miss, offset = min(fits, key=lambda fit: (max(fit[0], FLUSH_PX), fit[1].length))
            shift = offset if miss <= max(size) else ZERO
            text = place.with_box(Box(*shift, *size))
            if any(is_round for _, is_round in own) and not any(outer):
                middle = offset + size * 0.5 if miss <= FLUSH_PX else ZERO
                text = place.with_radius(size.x / 2, middle)
            mask = self._mask_of(place.x, size)
            made = replace(watched, player=text, place=place.text, mask=mask)
            tests = _tests_of(size, effect.before.tests, origin + shift)
            yield PlayerBox(made, size, tests, guessed=None if tests or any(shift) else place)

    def _mask_of(self, box: str, size: Vec) -> str:
        """What it would collide by, should it collide by its pixels."""
        owner = owner_of(box)
        masks = (name for name, own in self.idle.masks.items() if own == size)
        if mask := min(masks, key=lambda name: not name.startswith(owner), default=""):
            return mask
        return f"{owner}.image" if box == f"{owner}.rect" else ""  # As `collide_mask` does.


def hitbox_among(boxes: Sequence[PlayerBox], hits: Sequence[Sequence[CollisionTest]]) -> PlayerBox:
    """`hits` are the tests that hit something while the player was stopped, for each side."""
    largest = max((b.size.x * b.size.y for b in boxes if b.tests), default=0)

    def merit(box: PlayerBox) -> tuple[float, ...]:
        area, sides = box.size.x * box.size.y, sum(bool(_tests_of(box.size, each)) for each in hits)
        is_stout = min(box.size) >= SENSOR_SHARE * max(box.size)
        # Of two rectangles that are tested alike, the larger is the picture's.
        fit = (box.tests, area) if box.watched.place else (0, -area)
        is_busy = box.tests >= SENSOR_SHARE * max(each.tests for each in boxes)
        is_kept = not box.watched.place
        return is_stout, sides > 1, area >= SENSOR_SHARE * largest, sides, is_busy, is_kept, *fit

    return max(boxes, key=merit)


def _scale_of(across: Effect, is_whole: bool) -> float:
    shares = (shift.x for shift in across.seen.values() if shift.x)
    scale = abs(max(shares, key=lambda share: (abs(share) == 1, share > 0), default=1))
    scale = scale if scale >= SMALLEST_UNIT_PX else 1
    # A pixel is lost to rounding, but a picture is a whole number of whole units wide.
    units = next((box.width / scale for box, _ in across.seen), 0)
    return scale * units / round(units) if scale != 1 and is_whole and units >= 1 else scale


def _handles(effect: Effect, corner: str, number: str, axis: int) -> tuple[Handle, ...]:
    """Its copies are moved with it, as a game may test one before it has copied the place."""
    share = effect.shares[corner]
    copies = (name for name, own in effect.shares.items() if own == share and name != number)
    return Handle(number, axis, 1 / share), *(Handle(name, axis) for name in copies)


def _tests_of(size: Vec, tests: Sequence[CollisionTest], corner: Vec | None = None) -> int:
    """A tile may be of the same size, but is not in the same place."""

    def is_it(box: Box, is_by_mask: bool) -> bool:
        is_there = corner is None or is_by_mask or (box.origin - corner).length <= max(size) * 3 / 4
        return box.size == size and is_there

    return sum(is_it(t.one, t.is_by_mask) or is_it(t.other, t.is_by_mask) for t in tests)
