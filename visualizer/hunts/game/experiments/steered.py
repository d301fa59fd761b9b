"""The game's numbers that differ between a key and none, and which of them may be a place."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.hunts.game.experiments.lab import PROBE_FRAMES, Lab
from visualizer.hunts.game.experiments.layouts import boxes_in, numbers_in, plainest_layout
from visualizer.hunts.game.tolerances import (
    LARGEST_BODY_SHARE,
    PIXEL,
    SCROLLED_SHARE,
    SMALLEST_UNIT_PX,
    reach_of,
)
from visualizer.usercode.game.protocol import (
    IDLE,
    GameState,
    Handle,
    Input,
    MemberTable,
    Route,
    SolidSource,
    holding,
)

_MOST_KEYS, _MOST_XS, _MOST_PARTNERS, _FEWEST_TILES = 9, 24, 6, 3
_SIDEWAYS, _DOWNWARDS = {"left": -1, "right": 1, "a": -1, "d": 1}, ("down", "s")
_UPRIGHT = {"up": -1, "down": 1, "w": -1, "s": 1}
_LAST_STEP = re.compile(r"\.\w+$|\[[^\[\]]*\]$|^\w+$")


def owner_of(expression: str) -> str:
    return _LAST_STEP.sub("", expression)


def _places_in(table: MemberTable) -> dict[str, list[Box]]:
    layout = None if (rects := boxes_in(table)) else plainest_layout(table)
    return {layout.accessor: [*map(layout.box_of, table.rows)]} if layout else rects


class SteeredNumbers:
    def __init__(self, lab: Lab, opening: Route, keys: Sequence[str], told: str) -> None:
        def state_after(held: Input) -> GameState:
            reply = lab.scan(opening, (held,) * PROBE_FRAMES, [told] if told else [])
            return reply.state or GameState()

        keys, self.told = keys[:_MOST_KEYS], told
        self.idle, *states = lab.each(state_after, [IDLE, *map(holding, keys)])
        self.values = {name: at for name, at in self.idle.numbers.items() if at is not None}
        self.moves: dict[str, dict[str, float]] = {}
        """For each number that is steered, what each key does to it."""
        self.anchor: SolidSource | None = None
        """The tiles that all move at a key, if any do."""
        self._changed: set[str] = set()
        self.largest = lab.process.about.screen * LARGEST_BODY_SHARE
        for key, state in zip(keys, states, strict=True):
            self._note_moves(key, state)
        boxes = ((name, box.size) for name, box in self.idle.boxes.items() if name.startswith(told))
        self.bodies = [name for name, size in boxes if self.is_body_sized(size)]
        self.likely_xs = list(dict.fromkeys(self._likely_xs()))[:_MOST_XS]

    def is_body_sized(self, size: Vec) -> bool:
        return 0 < size.x <= self.largest.x and 0 < size.y <= self.largest.y

    def corner_of(self, box: str) -> tuple[str, str]:
        is_a_rect = f"{box}.left" in self.values
        return (f"{box}.left", f"{box}.top") if is_a_rect else (f"{box}[0]", f"{box}[1]")

    def scrolled(self, boxes: Iterable[str], scroll: Vec) -> dict[str, float]:
        """How far it moves each number of their corners."""
        return {n: by for box in boxes for n, by in zip(self.corner_of(box), scroll, strict=True)}

    def is_steered(self, box: str) -> bool:
        return not self.moves.keys().isdisjoint(self.corner_of(box))

    def anchor_for(self, x: str) -> SolidSource | None:
        """The tiles that go past a player whose x this is, if that does not itself change."""
        return None if x in self._changed else self.anchor

    def numbers_within(self, name: str, axis: int) -> list[str]:
        """A box's own corner, and those of its owner's numbers that may be another copy of that."""
        box, owner = self.idle.boxes[name], owner_of(name)
        low, high = box[axis] - PIXEL, box.end[axis] + PIXEL
        near = (n for n, at in self.values.items() if n.startswith(owner) and low <= at <= high)
        return [self.corner_of(name)[axis], *itertools.islice(near, _MOST_PARTNERS)]

    def partners_of(self, x: str) -> list[str]:
        """What may be its y."""
        siblings = [name for name in self.values if owner_of(name) == owner_of(x)]
        at = siblings.index(x)
        # A grid's row comes before its column.
        later, row = siblings[at + 1 :], siblings[:at][-1:]
        steered = [name for name in (*later, *row) if name in self.moves]
        return list(dict.fromkeys((*later[:1], *steered, *later)))[:_MOST_PARTNERS]

    def twins_of(self, corner: str) -> list[str]:
        """Its owner's other numbers that each key moves as far, and so are copies of it."""
        own = self.moves.get(corner, {})
        return [
            name
            for name, moves in self._steered_beside(corner)
            if all(abs(by - own[key]) <= PIXEL < abs(by) for key, by in moves.items())
        ]

    def cell_of(self, corners: tuple[str, str]) -> list[Handle]:
        """The column and row that a box is worked out from. A wall may keep one from moving."""
        for axis, corner in enumerate(corners):
            for name, moves in self._steered_beside(corner):
                share, *more = {by / self.moves[corner][key] for key, by in moves.items()}
                own = [n for n in self.values if owner_of(n) == owner_of(name)]
                pair = own[max(own.index(name) - axis, 0) :][:2]
                cells = [self.values.get(each, 0) * share // 1 for each in corners]
                is_in_cells = 0 < share < 1 / SMALLEST_UNIT_PX and not more
                if is_in_cells and cells == [*map(self.values.get, pair)]:
                    return [Handle(each, along, share) for along, each in enumerate(pair)]
        return []

    def _steered_beside(self, corner: str) -> Iterator[tuple[str, dict[str, float]]]:
        """Those of its owner's numbers that the same keys move."""
        keys, owner = self.moves.get(corner, {}).keys(), owner_of(owner_of(corner))
        own = ((name, moves) for name, moves in self.moves.items() if name.startswith(f"{owner}."))
        return ((name, moves) for name, moves in own if owner and moves.keys() == keys)

    def _note_moves(self, key: str, state: GameState) -> None:
        """Where all the tiles move together, a box that stays put has been steered past them."""
        scroll, tiles = max(self._shifts_in(state), key=lambda s: abs(s[0].x), default=(ZERO, None))
        self.anchor = tiles if scroll.x else self.anchor or tiles
        scrolled = self.scrolled(state.boxes, scroll)
        carried = {*self._carried_in(state)}
        for name, before in self.values.items():
            if (now := state.numbers.get(name)) is None:
                continue
            if now != before:
                self._changed.add(name)
            move = now - before - scrolled.get(name, 0)
            if move and (name in scrolled or (before, now) not in carried):
                self.moves.setdefault(name, {})[key] = move

    def _tables_in(self, state: GameState) -> Iterator[tuple[str, MemberTable, MemberTable]]:
        """Each with its holder, as it is with no key and then with one."""
        tables = self.idle.tables
        return ((name, tables[name], now) for name, now in state.tables.items() if name in tables)

    def _carried_in(self, state: GameState) -> Iterator[tuple[float, float]]:
        """Before and after, for numbers that lie all over the level and have all moved alike."""
        for _, was, now in self._tables_in(state):
            earlier = numbers_in(was)
            for accessor, values in numbers_in(now).items():
                pairs = list(zip(earlier.get(accessor, ()), values, strict=False))
                is_alike = len(pairs) >= _FEWEST_TILES and len({b - a for a, b in pairs}) == 1
                yield from pairs if is_alike and max(values) - min(values) > self.largest.x else ()

    def _shifts_in(self, state: GameState) -> Iterator[tuple[Vec, SolidSource]]:
        for holder, was, now in self._tables_in(state):
            earlier = _places_in(was)
            for accessor, boxes in _places_in(now).items():
                pairs = list(zip(earlier.get(accessor, ()), boxes, strict=False))
                shifts = Counter(after.origin - before.origin for before, after in pairs)
                for shift, times in shifts.most_common(1):  # A few may be lifts.
                    is_alike = times >= max(_FEWEST_TILES, SCROLLED_SHARE * len(pairs))
                    # The player's own sensors move together too, but are huddled round it.
                    if is_alike and any(shift) and not self._is_a_huddle(boxes):
                        yield shift, SolidSource(holder, accessor)

    def _is_a_huddle(self, boxes: Sequence[Box]) -> bool:
        whole = Box.covering(boxes).size
        return self.is_body_sized(whole) and max(whole) < 4 * max(map(reach_of, boxes))

    @property
    def has_sideways_keys(self) -> bool:
        """Whether left and right move any box."""
        corners = (self.corner_of(box)[0] for box in self.idle.boxes)
        return any(key in _SIDEWAYS for x in corners for key in self.moves.get(x, ()))

    def is_steered_squarely(self, x: str) -> bool:
        """As a player's x is. A foe that chases it answers to all keys, and a level goes back."""
        moves = self.moves.get(x, {})
        ways = [by * _SIDEWAYS[key] for key, by in moves.items() if key in _SIDEWAYS]
        return bool(ways) and min(ways) > 0 and moves.keys().isdisjoint(_DOWNWARDS)

    def is_steered_upright(self, y: str) -> bool:
        """As a bat's y is. A ball that it hits answers to the same keys, but anyhow."""
        ways = [by * _UPRIGHT[key] for key, by in self.moves.get(y, {}).items() if key in _UPRIGHT]
        return len(ways) > 1 and min(ways) > 0

    def _likely_xs(self) -> Iterator[str]:
        """A player that runs by itself has only its y steered, and its x is kept next to that."""

        def ways_of(name: str) -> int:
            return len({by > 0 for key, by in self.moves[name].items() if key in _SIDEWAYS})

        steered = sorted(filter(self.moves.get, self.values), key=ways_of, reverse=True)
        yield from steered[: _MOST_XS * 2 // 3]
        for box in filter(self.is_steered, self.bodies):
            yield from self.numbers_within(box, 0)
        earlier = {name: before for before, name in itertools.pairwise(self.values)}
        yield from itertools.islice(filter(None, map(earlier.get, steered)), _MOST_PARTNERS)
        yield from steered
