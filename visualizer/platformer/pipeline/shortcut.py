"""The wiki's passes in bare numbers, for a body that meets only plain tiles at rest.

It gives their answers to the last bit, and leaves every other case to them.
"""

from math import ceil, copysign, floor, inf

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.platformer.pipeline.passes import ROUNDS
from visualizer.platformer.pipeline.state import TickState
from visualizer.platformer.scenes.world import Hit
from visualizer.referee.clearance import TOUCHING_PX
from visualizer.referee.solids import SIDES, TIE
from visualizer.referee.spatial_hash import SpatialHash

_Block = tuple[float, float, float, float]
"""Left, top, right and bottom."""

_LEFT, _RIGHT, _TOP, _BOTTOM = 1, 2, 4, 8
_HITS = [Hit(tuple(s for i, s in enumerate(SIDES) if bits >> i & 1)) for bits in range(16)]
_MARGIN = TOUCHING_PX
_MOST_CELLS = 400


def can_take_shortcuts(tick: TickState) -> bool:
    rules = tick.rules
    is_usual = not rules.grow_obstacles and rules.carry == "same-tick"
    is_usual &= 2 * TIE < rules.epsilon < _MARGIN
    return is_usual and tick.steps is None and not tick.scene.terrains


def take_shortcut(tick: TickState, index: int, grid: SpatialHash) -> bool:
    """Moves the body and returns True, or else changes nothing."""
    start, goal = tick.starts[index], tick.destinations[index]
    area = start.union(goal)
    if tick.obstacles and any(i != index for i in grid.touching(area.grown(_MARGIN))):
        return False
    if (blocks := _blocks_in(tick, area)) is None:
        return False
    if blocks:
        fitted = _fitted(tick, index, blocks, area)
        if fitted is None or not _is_beyond_doubt(blocks, start, fitted[0], goal):
            return False
        tick.destinations[index], hits = fitted
        if hits:
            tick.reports[index].hits += hits
    tick.undisturbed.add(index)
    return True


def _fitted(
    tick: TickState, index: int, blocks: list[_Block], area: Box
) -> tuple[Box, list[Hit]] | None:
    """After both passes. None if it is squeezed, still overlaps, or has left the area."""
    rules, (across, down) = tick.rules, tick.wishes[index]
    left, top, width, height = tick.destinations[index]
    light, epsilon = rules.light_touch - TIE, rules.epsilon
    seen = tick.starts[index][0] if rules.first_pass_one_axis else left
    _, _, ceiling, ground, first = _gather(blocks, seen, top, width, height, down != 0, light)
    if first < 0 or (ground < inf and ceiling > -inf):
        return None
    if ground < inf or ceiling > -inf:
        top = _backed_off(top, height, ceiling, ground, epsilon)
        if _enters(blocks, seen, top, width, height) or not _within(area, 1, top, height):
            return None
    low, high, _, _, later = _gather(
        blocks, left, top, width, height, abs(down) > abs(across), light
    )
    if later < 0 or (high < inf and low > -inf):
        return None
    if high < inf or low > -inf:
        left = _backed_off(left, width, low, high, epsilon)
    if not _within(area, 0, left, width) or _enters(blocks, left, top, width, height):
        return None
    hits = [_HITS[bits] for bits in (first & (_TOP | _BOTTOM), later) if bits]
    return Box(left, top, width, height), hits


def _backed_off(at: float, size: float, low: float, high: float, epsilon: float) -> float:
    for _ in range(ROUNDS):
        at -= at + size - high + epsilon if high < inf else at - low - epsilon
    return at


def _blocks_in(tick: TickState, area: Box) -> list[_Block] | None:
    """None if any other kind of solid is there."""
    blocks = []
    for layer in tick.scene.maps.near(area):
        tilemap, (x, y) = tick.scene.tilemaps[layer], tick.offsets[layer]
        if tick.map_movements[layer] is not ZERO:
            reach = tick.map_movements[layer].length + _MARGIN
            if tilemap.bounds(Vec(x, y)).grown(reach).touches(area):
                return None
            continue
        (width, height), left, top = tilemap.tile_size, area[0] - x, area[1] - y
        first, end = floor((left - _MARGIN) / width), ceil((left + area[2] + _MARGIN) / width)
        highest, last = floor((top - _MARGIN) / height), ceil((top + area[3] + _MARGIN) / height)
        if (end - first) * (last - highest) > _MOST_CELLS:
            return None
        if end <= 0 or last <= 0:
            continue
        first, highest = first if first > 0 else 0, highest if highest > 0 else 0
        passable = tilemap.passable
        for row, line in enumerate(tilemap.rows[highest:last], highest):
            if (cells := line[first:end]).strip(passable):
                for column, cell in enumerate(cells, first):
                    if cell in tilemap.blocks:
                        left, top = x + column * width, y + row * height
                        blocks.append((left, top, left + width, top + height))
                    elif cell not in passable:
                        return None
    return blocks


def _gather(
    blocks: list[_Block],
    x: float,
    y: float,
    width: float,
    height: float,
    is_upright: bool,
    light: float,
) -> tuple[float, float, float, float, int]:
    """The constraint on each side, and the sides that were hit: -1 if rounding could decide."""
    left, right, top, bottom, flags = -inf, inf, -inf, inf, 0
    for block in blocks:
        out_left, out_right = block[2] - x, x + width - block[0]
        out_top, out_bottom = block[3] - y, y + height - block[1]
        if out_bottom < -TIE or out_right < -TIE or out_left < -TIE or out_top < -TIE:
            continue
        sideways = out_left if out_left < out_right else out_right
        upright = out_top if out_top < out_bottom else out_bottom
        if sideways < TIE or upright < TIE:
            return left, right, top, bottom, -1
        if is_upright and sideways < light:
            side = _RIGHT if out_right < light else _LEFT
        elif not is_upright and upright < light:
            side = _BOTTOM if out_bottom < light else _TOP
        elif upright < sideways - TIE:
            flags |= (side := _BOTTOM if out_bottom < out_top - TIE else _TOP)
        else:
            flags |= (side := _RIGHT if out_right < out_left - TIE else _LEFT)
        if side == _BOTTOM:
            bottom = block[1] if block[1] < bottom else bottom
        elif side == _TOP:
            top = block[3] if block[3] > top else top
        elif side == _RIGHT:
            right = block[0] if block[0] < right else right
        else:
            left = block[2] if block[2] > left else left
    return left, right, top, bottom, flags


def _enters(blocks: list[_Block], x: float, y: float, width: float, height: float) -> bool:
    right, bottom = x + width + TIE, y + height + TIE
    for block in blocks:
        if block[1] < bottom and block[0] < right and block[2] > x - TIE and block[3] > y - TIE:
            return True
    return False


def _within(area: Box, axis: int, at: float, size: float) -> bool:
    return area[axis] - _MARGIN < at and at + size < area[axis] + area[axis + 2] + _MARGIN


def _is_beyond_doubt(blocks: list[_Block], start: Box, end: Box, goal: Box) -> bool:
    """Whether the referee would pass it: too short to tunnel, and stopped only by what is there."""
    (x, y, width, height), half = end, (end[2] if end[2] < end[3] else end[3]) / 2
    if not (-half <= x - start[0] <= half and -half <= y - start[1] <= half):
        return False
    across, down = copysign(_MARGIN, goal[0] - x), copysign(_MARGIN, goal[1] - y)
    if x != goal[0] and not _enters(blocks, x + across, y, width, height):
        return False
    return y == goal[1] or _enters(blocks, start[0], y + down, width, height)
