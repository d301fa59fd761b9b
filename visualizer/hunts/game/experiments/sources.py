"""All that might hold a game's solids, the likeliest first. Experiments then say which do."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.experiments.layouts import (
    BoxLayout,
    boxes_in,
    numbers_in,
    plainest_layout,
    telling_fields,
)
from visualizer.hunts.game.experiments.steered import owner_of
from visualizer.usercode.agents.python.game.spellings import DRAWN, TESTED
from visualizer.usercode.game.protocol import CollisionTest, GameState, MemberTable, SolidSource

_MOST_SOURCES, _MOST_BLANKS, _MOST_ALIKE = 24, 3, 3
WHATEVER_IS_TESTED = SolidSource(TESTED, "each[0]", fields=("'Rect'", "each[1]"), removal="move")
WHATEVER_IS_DRAWN = SolidSource(DRAWN, "each[0]", fields=("'Rect'", "each[1]", "each[2]"))


class Candidates:
    def __init__(
        self,
        state: GameState,
        later: GameState,
        tests: Sequence[CollisionTest],
        drawn: set[Box],
        told: str,
    ) -> None:
        """`later` is a few frames on. If the user has `told` the solids, nothing else counts."""
        self._state, self._later, self._drawn, self._told = state, later, drawn, told
        self.tables = {name: table for name, table in state.tables.items() if told in ("", name)}
        self.tested = {box for test in tests for box in (test.one, test.other)}
        self.mask_sizes = {box.size for t in tests if t.is_by_mask for box in (t.one, t.other)}
        """Two masks are tested by their offset, so that only their sizes tell which they are."""

    def with_boxes(self) -> Iterator[SolidSource]:
        """Those that the game was seen to test come first, and then the largest.

        One that is mostly another's members waits, as it is often the list of all that is drawn.
        """
        ranked, seen = [], (self.tested, self._drawn)
        layouts = {name: plainest_layout(table, *seen) for name, table in self.tables.items()}
        boxes = {n: {*map(at.box_of, self.tables[n].rows)} for n, at in layouts.items() if at}
        for holder, layout in layouts.items():
            if layout:
                own, table = boxes[holder], self.tables[holder]
                is_a_union = any(len(own) / 2 < len(each) and each < own for each in boxes.values())
                is_mixed = len({*next(iter(table.columns.values()))}) > 1
                rank = table.is_nested, self.tested.isdisjoint(own), not layout.rect, is_a_union
                ranked.append(((*rank, is_mixed, -table.count), self.laid_out(holder, layout)))
        ranked.sort(key=lambda each: each[0])
        yield from (source for _, source in ranked[:_MOST_SOURCES])
        members = {
            box for t in self.tables.values() for each in boxes_in(t).values() for box in each
        }
        singles = {n: box for n, box in self._state.boxes.items() if self._told in ("", n)}
        lone = (name for name, box in singles.items() if box not in members)
        for name in sorted(lone, key=lambda n: singles[n] not in self.tested)[:_MOST_SOURCES]:
            yield SolidSource(name, "each", fields=("'Rect'",), removal="move")

    def laid_out(self, holder: str, layout: BoxLayout) -> SolidSource:
        table = self.tables[holder]
        source = SolidSource(holder, layout.accessor, fields=self._fields_of(holder, layout))
        if table.is_grid and layout.rect:
            return replace(source, removal="move")
        if table.is_grid and layout.is_by_index:
            return replace(source, pitch=layout.pitch)
        return source

    def masks(self, body: Vec, solid: Sequence[SolidSource]) -> Iterator[SolidSource]:
        """A mask has no place, but the game keeps a rectangle of its size in order to draw it."""
        state, tested = self._state, self.mask_sizes - {body}
        sprites = {n: box.size for n, box in state.boxes.items() if n == f"{owner_of(n)}.rect"}
        images = {
            f"{owner_of(n)}.image": s for n, s in sprites.items() if s not in state.masks.values()
        }
        shapes = {n: size for n, size in (state.masks | images).items() if size in tested}
        alike, held = Counter(shapes.values()), {source.holder for source in solid}
        listed = [boxes_in(table).values() for name, table in self.tables.items() if name in held]
        known = {box for columns in listed for boxes in columns for box in boxes}
        for name, size in shapes.items() if not self._told else ():
            rects = (each for each, box in state.boxes.items() if box.size == size)
            at_zero = str(tuple(Box(0, 0, *size)))
            rect = min(rects, key=lambda each: owner_of(each) != owner_of(name), default=at_zero)
            removal: Literal["clear", "move"] = "clear" if name in state.masks else "move"
            # Many of one size are tiles, and are in a list.
            if alike[size] <= _MOST_ALIKE and state.boxes.get(rect) not in known:
                holder = f"[({rect}, {name})]"
                yield SolidSource(holder, "each[0]", "each[1]", ("'Mask'",), removal=removal)

    def without_boxes(self, with_rects: bool) -> Iterator[SolidSource]:
        """A grid's commonest cell is not always its empty one, so several are tried."""
        likely = [name for name, table in self.tables.items() if _has_places(table, with_rects)]
        # A list of lists often holds every level, of which the game plays only one.
        likely.sort(key=lambda name: (self.tables[name].is_nested, -self.tables[name].count))
        for holder in likely[:_MOST_SOURCES]:
            table, fields = self.tables[holder], self._fields_of(holder, None)
            if table.is_grid or ("each" in fields and "at[0]" in table.columns):
                kinds = Counter(zip(*(table.columns[field] for field in fields), strict=True))
                for blank, _ in kinds.most_common(_MOST_BLANKS):
                    yield SolidSource(holder, fields=fields, blank=blank)
            yield SolidSource(holder, fields=fields)

    def mask_accessor(self, holder: str) -> str:
        """A mask is reported as None, and `collide_mask` makes do with a sprite's image."""
        columns = self.tables[holder].columns if holder in self.tables else {}
        return next((name for name, cells in columns.items() if {*cells} == {None}), "each.image")

    def _fields_of(self, holder: str, layout: BoxLayout | None) -> tuple[str, ...]:
        return telling_fields(self.tables[holder], self._later.tables.get(holder), layout)


def _has_places(table: MemberTable, with_rects: bool) -> bool:
    return (with_rects or table.is_grid) if boxes_in(table) else len(numbers_in(table)) > 1
