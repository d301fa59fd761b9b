"""One look at all that a game holds, before and after a frame, for the things that have a place."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.hunts.game.experiments.lab import Lab
from visualizer.hunts.game.experiments.layouts import (
    BoxLayout,
    layout_by_places,
    numbers_in,
    plainest_layout,
)
from visualizer.hunts.game.experiments.steered import owner_of
from visualizer.hunts.game.kinds import Kinds
from visualizer.hunts.game.tolerances import LARGEST_BODY_SHARE, reach_of
from visualizer.usercode.game.protocol import IDLE, BodySource, GameState, MemberTable, Route

_MOST_MEMBERS, _MOST_NUMBERS, _MOST_STATES, _LONGEST_STATE = 150, 40, 6, 20
_NOWHERE = Box(0, 0, 0, 0)


def boxes_seen(lab: Lab, start: Route, then: Route) -> set[Box]:
    """Those that are tested or drawn in the last frame."""
    return set.union(*_tested_and_drawn(lab, start, then))


def _tested_and_drawn(lab: Lab, start: Route, then: Route) -> tuple[set[Box], set[Box]]:
    reply = lab.run(start, then, spied=1)
    tested = (box for test in reply.tests if not test.is_by_mask for box in (test.one, test.other))
    return {*tested}, {box for box, _ in reply.drawn}


class RollCall:
    def __init__(self, lab: Lab, start: Route, kinds: Kinds, told: str) -> None:
        scans = (lab.scan(start, (IDLE,) * n, [told] * bool(told), _MOST_MEMBERS) for n in (0, 1))
        self._was, self._now = (reply.state or GameState() for reply in scans)
        self._tested, drawn = _tested_and_drawn(lab, start, (IDLE,))
        self._shown, self._kinds = self._tested | drawn, kinds
        self._shown_before = boxes_seen(lab, start[:-1], start[-1:])
        self._shown_after = boxes_seen(lab, start, (IDLE, IDLE))
        self._largest = lab.process.about.screen * LARGEST_BODY_SHARE
        path = lab.path(start[:-1], (start[-1], IDLE))
        self._idle = {ZERO, *(now.origin - was.origin for was, now in itertools.pairwise(path))}
        """The moves of what stands still, or goes with the player."""
        self._taken = {box.centre: box for box in path[-1:]}
        """The things that have a source. One thing often has several boxes."""
        self._lists: tuple[str, ...] = ()
        """How an expression begins that leads into a member of a source."""
        self.movers: set[tuple[str, str]] = set()
        """By holder and class."""
        self.sources = [*self._listed(told), *self._lone_rects(), *self._loose_places()]

    def _listed(self, told: str) -> Iterator[BodySource]:
        """The shortest lists first, as a long one often holds all that is drawn."""
        tables = [(name, now) for name, now in self._now.tables.items() if not now.is_grid]
        layouts = {name: self._layout_of(name) for name, _ in tables}
        for name in filter(layouts.get, layouts):
            ways_in = f"{name}[", f"list({name})[", f"next(each for each in {name} "
            # What leads to the solids is a list of scenes, and not of things.
            if not any(kind.holder.startswith(ways_in) for kind in self._kinds.solid):
                self._lists += ways_in
        for holder, now in sorted(tables, key=lambda each: (each[0] != told, each[1].count)):
            was, layout = self._was.tables.get(holder), layouts[holder]
            if holder.startswith(self._lists):
                continue
            if layout is None:
                before = numbers_in(was) if was and was.count == now.count else {}
                after = numbers_in(now)
                if sum(before.get(name, cells) != cells for name, cells in after.items()) > 1:
                    self.movers.add((holder, ""))
                continue
            earlier, moves = [*map(layout.box_of, was.rows if was else ())], defaultdict(list)
            befores = itertools.chain(earlier, itertools.repeat(_NOWHERE))
            for row, before_it in zip(now.rows, befores, strict=False):
                if self._take(box := layout.box_of(row)):
                    step = box.origin - before_it.origin
                    has_moved = box not in earlier and step not in self._idle
                    moves[str(next(iter(row.values())))].append(has_moved)
            for name, moved in moves.items():
                # A few lifts among the walls are solids, which the player's own search judges.
                is_solid = any((k.holder, k.values[0]) == (holder, name) for k in self._kinds.solid)
                self.movers.update([(holder, name)] * (sum(moved) > is_solid * len(moved) / 2))
            if moves:
                states = _states_of(now)
                yield BodySource(holder, layout.accessor, layout.place, states, tuple(moves))

    def _layout_of(self, holder: str) -> BoxLayout | None:
        """A game may draw before it moves. Numbers are a box only if one of that size is seen."""
        sizes = {box.size for box in self._shown}
        for table in filter(None, (state.tables.get(holder) for state in (self._now, self._was))):
            layout = plainest_layout(table, self._shown)
            if layout and layout.rect and not self._moves(holder, layout):
                # Its rectangle may stay where it was born, or be that of whoever fired it.
                loose = layout_by_places(table, self._shown)
                layout = loose if loose and self._moves(holder, loose) else layout
            if layout and (
                layout.rect or any(layout.box_of(row).size in sizes for row in table.rows)
            ):
                return layout
        return None

    def _moves(self, holder: str, layout: BoxLayout) -> bool:
        tables = (state.tables.get(holder) for state in (self._was, self._now))
        was, now = ([*map(layout.box_of, each.rows)] if each else [] for each in tables)
        return was != now

    def _lone_rects(self) -> Iterator[BodySource]:
        """Those that are tested or drawn come before any copy, such as that of the last frame."""
        boxes = sorted(self._now.boxes.items(), key=lambda each: each[1] not in self._shown)
        for name, box in boxes:
            move = box.origin - self._was.boxes.get(name, box).origin
            if any(move) or box in self._tested:  # The rest may be a caption's, or long unused.
                yield from self._lone(name, "each", box, move)

    def _loose_places(self) -> Iterator[BodySource]:
        """Two numbers that are the corner or the middle of something that is drawn or tested.

        They must be so in two frames, as any two numbers may be so once.
        """
        was, boxes = self._was.numbers, self._now.boxes
        own = ((n, at) for n, at in self._now.numbers.items() if owner_of(n) not in boxes)
        now = {n: (at, was.get(n) or 0) for n, at in own if at and not n.startswith(self._lists)}
        changed = [name for name, (at, before) in now.items() if at != before][:_MOST_NUMBERS]
        last, this, next_ = map(_anchors_of, (self._shown_before, self._shown, self._shown_after))
        in_turn = (last, this), (this, next_)
        for x, y in (*itertools.combinations(changed, 2), *itertools.pairwise(now)):
            place, before = map(Vec, now[x], now[y])
            # A game may draw before it moves.
            both = ((a.get(before.pixel), b.get(place.pixel)) for a, b in in_turn)
            at = next((second for first, second in both if first and second), None)
            if at and owner_of(x) == owner_of(y):
                size, back = at
                box = f"(each[0] - {back.x:g}, each[1] - {back.y:g}, {size.x:g}, {size.y:g})"
                yield from self._lone(f"({x}, {y})", box, Box(*place - back, *size), place - before)

    def _lone(self, holder: str, accessor: str, box: Box, move: Vec) -> Iterator[BodySource]:
        twins = (other for other in self._taken.values() if other.size == box.size)
        is_a_copy = any((box.origin - other.origin).length < reach_of(box) for other in twins)
        is_known = is_a_copy or holder.startswith(self._lists)
        if any(box.origin) and not is_known and self._take(box):
            self.movers.update([(holder, "Rect")] * (move not in self._idle))
            yield BodySource(holder, accessor, "each", ("'Rect'",), ("Rect",), is_lone=True)

    def _take(self, box: Box) -> bool:
        """Whether it is a new thing, and no backdrop."""
        is_a_backdrop = box.width > self._largest.x and box.height > self._largest.y
        is_a_thing = min(box.size) > 0 and not is_a_backdrop
        return is_a_thing and self._taken.setdefault(box.centre, box) is box


def _anchors_of(boxes: set[Box]) -> dict[tuple[int, int], tuple[Vec, Vec]]:
    """By each corner and middle: the box's size, and the way there from its corner."""
    shares = itertools.product((0.5, 0), sorted(boxes))
    return {(box.origin + box.size * by).pixel: (box.size, box.size * by) for by, box in shares}


def _states_of(table: MemberTable) -> tuple[str, ...]:
    """Its members' class, and their flags and words. One that is dying is then of another kind."""

    def is_a_state(cell: object) -> bool:
        return isinstance(cell, bool | str) and len(str(cell)) < _LONGEST_STATE

    class_name, *others = table.columns
    states = (name for name in others if any(map(is_a_state, table.columns[name])))
    return class_name, *itertools.islice(states, _MOST_STATES)
