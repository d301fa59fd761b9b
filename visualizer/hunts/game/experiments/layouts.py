"""Reading boxes out of a collection whose members are only numbers, such as a grid's cells.

Each way to read them is held against the places where those members stopped the player.
"""

import itertools
import math
import statistics
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.hunts.game.tolerances import FLUSH_PX, PIXEL
from visualizer.referee.solids import OPPOSITE, SIDES, Side, edge
from visualizer.usercode.game.protocol import Cell, MemberTable

_MOST_TYPES, _MOST_KINDS, _FEW = 16, 32, 3
_LARGEST_PITCH, _MOST_MATCHED = 160, 1000
# What explains the same stops more simply wins: a box that is flush, and a grid that begins at 0.
_INSET_COST, _ORIGIN_COST = 0.05, 2.0


class MemberContact(NamedTuple):
    side: Side
    body: Box
    member: Mapping[str, Cell]
    """The one whose absence let the body go on."""


class _Sum(NamedTuple):
    parts: tuple[tuple[str, float], ...] = ()
    constant: float = 0

    def of(self, member: Mapping[str, Cell]) -> float:
        values = ((member.get(accessor), factor) for accessor, factor in self.parts)
        terms = (v * factor if isinstance(v, int | float) else math.nan for v, factor in values)
        return sum(terms) + self.constant

    def __str__(self) -> str:
        terms = [name if factor == 1 else f"{name} * {factor:g}" for name, factor in self.parts]
        return " + ".join([*terms, f"{self.constant:g}"] if self.constant or not terms else terms)


def _sum(*parts: tuple[str, float], constant: float = 0) -> _Sum:
    return _Sum(parts, constant)


class BoxLayout(NamedTuple):
    sums: tuple[_Sum, ...] = ()
    """For its left, top, width and height."""
    rect: str = ""
    """The accessor of a rectangle that it has, in place of those."""
    pitch: float = 0
    is_ragged: bool = False
    """Whether it is a circle or a point, and so not shaped like a block."""

    def box_of(self, member: Mapping[str, Cell]) -> Box:
        if isinstance(rect := member.get(self.rect), Box):
            return rect
        return Box(*(each.of(member) for each in self.sums or (_sum(constant=math.nan),) * 4))

    @property
    def is_by_index(self) -> bool:
        return any(name.startswith("at[") for each in self.sums for name, _ in each.parts)

    @property
    def place(self) -> str:
        """The accessor of the x and y that its box is worked out from."""
        return self.rect or f"({self.sums[0].parts[0][0]}, {self.sums[1].parts[0][0]})"

    @property
    def accessor(self) -> str:
        return self.rect or f"({', '.join(map(str, self.sums))})"


def boxes_in(table: MemberTable) -> dict[str, list[Box]]:
    """Its members' rectangles, by accessor. Those that all lie at zero are only their pictures'."""
    columns = {n: [c for c in cells if isinstance(c, Box)] for n, cells in table.columns.items()}
    return {n: c for n, c in columns.items() if len(c) == 1 or any(b.left or b.top for b in c)}


def numbers_in(table: MemberTable) -> dict[str, list[float]]:
    columns = {
        name: [c for c in cells if isinstance(c, int | float) and not isinstance(c, bool)]
        for name, cells in table.columns.items()
    }
    return {name: c for name, c in columns.items() if 2 * len(c) > len(table.columns[name])}


def plainest_layout(
    table: MemberTable, tested: Set[Box] = frozenset(), drawn: Set[Box] = frozenset()
) -> BoxLayout | None:
    """The rectangle or the numbers that are tested or drawn, or else the smallest or first four."""
    if rects := boxes_in(table):

        def merit(name: str) -> tuple[int, int, float]:
            boxes = rects[name]
            return len(tested & {*boxes}), len({*boxes}), -sum(b.width * b.height for b in boxes)

        return BoxLayout(rect=max(rects, key=merit))
    numbers = [each for each in numbers_in(table).items() if not each[0].startswith("at[")]
    if layout := layout_by_places(table, tested) or layout_by_places(table, drawn):
        return layout
    if table.is_grid or len(numbers) < 4 or min(*numbers[2][1], *numbers[3][1]) <= 0:
        return None
    fours = list(zip(*(cells for _, cells in numbers[:4]), strict=False))
    is_of_lines = 2 * sum(x == a or y == b for x, y, a, b in fours) > len(fours) > _FEW
    if is_of_lines or (len(fours) > _FEW and all(x < a and y < b for x, y, a, b in fours)):
        return None  # They are two corners, and not a place and a size.
    is_spread = 2 * len({*zip(numbers[0][1], numbers[1][1], strict=False)}) > table.count
    return BoxLayout(tuple(_sum((name, 1)) for name, _ in numbers[:4])) if is_spread else None


def layout_by_places(table: MemberTable, seen: Set[Box]) -> BoxLayout | None:
    """By the two numbers that are the corners of most of those boxes, or else their middles."""
    if not seen:
        return None
    best, most = None, min(_FEW, table.count) - 1
    numbers = [name for name in numbers_in(table) if not name.startswith("at[")]
    members = [*itertools.islice(table.rows, _MOST_MATCHED)]
    for back in (0, 0.5):
        sizes = {(box.origin + box.size * back).pixel: box.size for box in sorted(seen)}
        for x, y in itertools.pairwise(numbers):
            places = (Vec(_sum((x, 1)).of(row), _sum((y, 1)).of(row)) for row in members)
            rows = {at.pixel: row for row, at in enumerate(places) if math.isfinite(sum(at))}
            met = [(row, sizes[at]) for at, row in rows.items() if at in sizes and any(at)]
            if len(met) <= most:
                continue
            width, height = (_size_among(table, [(r, s[axis]) for r, s in met]) for axis in (0, 1))
            if width and height:
                sums = _back_from(x, width, back), _back_from(y, height, back), width, height
                best, most = BoxLayout(sums), len(met)
    return best


def _back_from(place: str, size: _Sum, share: float) -> _Sum:
    parts = ((name, -share * factor) for name, factor in size.parts if share)
    return _sum((place, 1), *parts, constant=-share * size.constant)


def _size_among(table: MemberTable, wanted: Sequence[tuple[int, float]]) -> _Sum | None:
    """The field that has these sizes in these rows, or else their one size."""
    for name, cells in table.columns.items():
        if all(cells[row] == size for row, size in wanted):
            return _sum((name, 1))
    return _sum(constant=wanted[0][1]) if len({size for _, size in wanted}) == 1 else None


def telling_fields(
    table: MemberTable, later: MemberTable | None, layout: BoxLayout | None
) -> tuple[str, ...]:
    """Its members' class, and the fields in which they differ but that take only a few values.

    A field that is another in the `later` table is a state, such as a timer, and tells no kind.
    """
    class_name, *others = table.columns
    places = {name for each in (layout.sums if layout else ()) for name, _ in each.parts}
    edges = [list(each) for boxes in boxes_in(table).values() for each in zip(*boxes, strict=True)]
    edges += (cells for name, cells in table.columns.items() if name.startswith("at["))
    ends = [layout.box_of(row).end for row in table.rows] if layout and layout.sums else ()
    edges += map(list, zip(*ends, strict=True))
    counts = {
        name: len({*cells})
        for name in others
        if (cells := table.columns[name]) not in edges
        and not (name in places or name.startswith("at["))
        and (name == "each" or not later or _is_kept(cells, later.columns.get(name, cells)))
        and not any(isinstance(cell, Box | float) for cell in cells)
    }
    most = min(max(len(table.columns[class_name]) // 2, _FEW), _MOST_TYPES)
    fields, most_kinds = [class_name], len({*table.columns[class_name]})
    for name in sorted(counts, key=counts.__getitem__):
        kinds = {*zip(*(table.columns[each] for each in (*fields, name)), strict=True)}
        if name == "each" or (counts[name] <= most and most_kinds < len(kinds) <= _MOST_KINDS):
            fields, most_kinds = [*fields, name], len(kinds)
    return tuple(fields)


def _is_kept(cells: Sequence[Cell], later: Sequence[Cell]) -> bool:
    return len(cells) != len(later) or cells == later


def _layouts(table: MemberTable) -> Iterator[BoxLayout]:
    yield from (BoxLayout(rect=name) for name in boxes_in(table))
    numbers = numbers_in(table)
    for x, y in itertools.pairwise(numbers):
        if x.startswith("at[") != y.startswith("at["):
            continue
        left, top, is_index = (x, 1.0), (y, 1.0), x.startswith("at[")
        others = () if is_index else (name for name in numbers if name not in (x, y))
        sizes = [name for name in others if min(numbers[name]) > 0]
        for w, h in (*itertools.pairwise(sizes), *zip(sizes, sizes, strict=True)):
            size = _sum((w, 1)), _sum((h, 1))
            yield BoxLayout((_sum(left), _sum(top), *size))
            yield BoxLayout((_sum(left, (w, -0.5)), _sum(top, (h, -0.5)), *size))
            yield BoxLayout((_sum(left), _sum(top), _sum((w, 1), (x, -1)), _sum((h, 1), (y, -1))))
            if w == h:
                disc = _sum(left, (w, -1)), _sum(top, (w, -1)), _sum((w, 2)), _sum((w, 2))
                yield BoxLayout(disc, is_ragged=True)
        spacing = min(map(_spacing_of, (numbers[x], numbers[y])))
        if math.isfinite(spacing) and not (is_index and spacing == 1):
            side = _sum(constant=spacing)
            yield BoxLayout((_sum(left), _sum(top), side, side), is_ragged=spacing <= FLUSH_PX)
            corner = (_sum(each, constant=-spacing / 2) for each in (left, top))
            yield BoxLayout((*corner, side, side))
        for pitch in range(2, _LARGEST_PITCH) if spacing == 1 else ():
            side = _sum(constant=pitch)
            for across, down in ((x, y), (y, x)):
                sums = _sum((across, pitch)), _sum((down, pitch)), side, side
                yield BoxLayout(sums, pitch=pitch)


def _spacing_of(values: Sequence[float]) -> float:
    return min((b - a for a, b in itertools.pairwise(sorted({*values}))), default=math.inf)


def best_layout(
    table: MemberTable, contacts: Sequence[MemberContact], is_sized: bool, step: float = 0
) -> tuple[BoxLayout, dict[Side, float]] | None:
    """With how far beyond the members' faces each side of the body is held.

    A body that moves by a `step` of whole cells tells the grid's pitch.
    """
    best, least = None, math.inf
    for layout in (each for each in _layouts(table) if not (step and each.pitch % step)):
        boxes = [layout.box_of(contact.member) for contact in contacts]
        if not all(box.width > 0 and box.height > 0 and math.isfinite(sum(box)) for box in boxes):
            continue
        origin = _origin_of(layout.pitch, boxes, contacts, is_sized) if layout.pitch else ZERO
        boxes = [box.moved(origin) for box in boxes]
        offsets = _offsets(boxes, contacts)
        error = _error(boxes, contacts, offsets, is_sized)
        oddness = sum(map(abs, offsets.values())) if is_sized else _oddness_of(measured(offsets))
        cost = error + _INSET_COST * oddness + _ORIGIN_COST * any(origin)
        is_a_line = not is_sized and min(body := measured(offsets).size) <= PIXEL < max(body) / 4
        if error <= PIXEL * len(contacts) and cost < least and not is_a_line:
            shifts = zip(layout.sums, (*origin, 0, 0), strict=False)
            moved = (each._replace(constant=each.constant + by) for each, by in shifts)
            best, least = (layout._replace(sums=tuple(moved)), offsets), cost
    return best


def _oddness_of(body: Box) -> float:
    """A game's place is at an edge of its body or in the middle, and bodies are not long."""
    spans = zip(body.origin, body.end, strict=True)
    misses = (min(abs(low), abs(low + high), abs(high - PIXEL)) for low, high in spans)
    return 10 * sum(misses) + abs(body.width - body.height) / 10


def _offset(box: Box, contact: MemberContact) -> float:
    return edge(contact.body, contact.side) - edge(box, OPPOSITE[contact.side])


def _offsets(boxes: Sequence[Box], contacts: Sequence[MemberContact]) -> dict[Side, float]:
    pairs = list(zip(boxes, contacts, strict=True))
    found = {side: [_offset(*each) for each in pairs if each[1].side == side] for side in SIDES}
    return {side: statistics.median(offsets) for side, offsets in found.items() if offsets}


def _origin_of(
    pitch: float, boxes: Sequence[Box], contacts: Sequence[MemberContact], is_sized: bool
) -> Vec:
    """A body that is held deeper on one side than the other has a bug, which is no origin."""
    offsets, origin = _offsets(boxes, contacts), []
    for axis, sides in enumerate((SIDES[:2], SIDES[2:])):
        seen = [offsets[side] for side in sides if side in offsets]
        pairs, size = zip(boxes, contacts, strict=True), contacts[0].body.size[axis]
        apart = [contact.body.centre[axis] - box.centre[axis] for box, contact in pairs]
        middle = statistics.mean(seen) if seen else round(statistics.median(apart) / pitch) * pitch
        slack = size / 2 + PIXEL if is_sized else 2 * pitch
        is_flush = is_sized and len(seen) == 2 and abs(seen[0] - seen[1]) < PIXEL
        reach = (pitch + size) / 2 + pitch * (not is_sized) / 2
        is_missed = not seen and max(map(abs, apart)) > reach
        origin.append(round(middle) if is_flush or is_missed or abs(middle) > slack else 0)
    return Vec(*origin)


def _error(
    boxes: Sequence[Box],
    contacts: Sequence[MemberContact],
    offsets: Mapping[Side, float],
    is_sized: bool,
) -> float:
    """Each side must be held at one depth, by a member that is in front of it."""
    error = 0.0
    for box, contact in zip(boxes, contacts, strict=True):
        axis = int(contact.side in SIDES[2:])
        body = contact.body if is_sized else measured(offsets).moved(contact.body.origin)
        depth = offsets[contact.side] * (1 if contact.side in ("right", "bottom") else -1)
        low = -max(body.size) / 2 if is_sized else -2 * max(box.size)
        high = body.size[axis] if is_sized else PIXEL
        apart = abs(body.centre[1 - axis] - box.centre[1 - axis])
        reach = (body.size[1 - axis] + box.size[1 - axis]) / 2
        error += abs(_offset(box, contact) - offsets[contact.side]) + max(apart - reach, 0)
        error += max(low - depth, depth - high, 0)
    return error


def measured(offsets: Mapping[Side, float]) -> Box:
    """The box of a body that was watched as one pixel, from that pixel.

    A side that was never stopped is that of a square, with the pixel at its corner or its middle.
    """
    reach = {s: abs(by - PIXEL * (s in ("right", "bottom"))) for s, by in offsets.items()}
    is_centred = any(reach.get(side, 0) > PIXEL for side in ("left", "top"))
    usual = max(reach.values(), default=PIXEL)
    left, right, top, bottom = (
        reach.get(side, reach.get(OPPOSITE[side], usual) if is_centred else 0 if low else usual)
        for side, low in zip(SIDES, (True, False, True, False), strict=True)
    )
    return Box(-left, -top, max(left + right, PIXEL), max(top + bottom, PIXEL))
