"""Finding the player, which is what the keys move, and where its solids may be."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.hunts.game.guessing.steering import PROBE_FRAMES
from visualizer.usercode.game.process import GameProcess
from visualizer.usercode.game.protocol import IDLE, Input, Inventory, Route, holding

_FEWEST_TILES = 4
_MOST_GROUPS, _MOST_SINGLES = 24, 24
_LIKELY = re.compile(r"player|hero|character|mario", re.IGNORECASE)
_HITBOX = re.compile(r"hit_?(box|rect)|colli\w*$", re.IGNORECASE)
_UNLIKELY = re.compile(
    r"cam|old|prev|last|sensor|probe|cursor|scroll|view|attack|vision|shadow|offset", re.IGNORECASE
)


class Candidates(NamedTuple):
    players: list[str]
    """The likeliest first."""
    anchor: str
    inventory: Inventory
    steered: str
    """An x and a y that the keys move, but that have no size."""
    moved: Collection[str]
    """All the single boxes that the keys move."""

    def sources_for(self, player: str) -> tuple[str, ...]:
        """Where its solids may be. Its sensors, and a list of what it now touches, are not that."""
        groups, singles = self.inventory.groups, self.inventory.singles
        owner = player.rpartition(".")[0] if player.endswith(("rect", "box")) else player
        own = (f"{owner}.", f"{owner}[") if owner not in ("", "self") else ()
        reach = body.box.grown(max(body.box.size)) if (body := singles.get(player)) else None

        def goes_with_it(name: str, boxes: Sequence[Box]) -> bool:
            if reach is None or not all(map(reach.overlap, boxes)):
                return reach is None and (name.startswith(own) or name in self.moved)
            is_a_part = name in groups and any({*boxes} < {*other} for other in groups.values())
            return name.startswith(own) or name in self.moved or is_a_part

        lists = [name for name, boxes in groups.items() if not goes_with_it(name, boxes)]
        lists.sort(key=lambda name: -len(groups[name]))
        loose = [
            name
            for name, single in singles.items()
            if not (single.is_member or name == player or goes_with_it(name, [single.box]))
        ]
        return *lists[:_MOST_GROUPS], *loose[:_MOST_SINGLES]


def candidates_at(process: GameProcess, opening: Route, keys: Sequence[str]) -> Candidates:
    def inventory_after(held: Input) -> Inventory:
        process.play(opening + (held,) * PROBE_FRAMES, len(opening), True, is_exact=True)
        return process.inventory().inventory or Inventory()

    process.play(opening, len(opening), mark=True)
    first = process.inventory().inventory or Inventory()
    idle, moves, anchors = inventory_after(IDLE), dict[str, set[Vec]](), Counter[str]()
    shifts, in_the_world = Counter[str](), dict[str, str]()
    for serial, key in enumerate(keys):
        if serial >= 4 and any(len(each) > 1 for each in moves.values()):
            break
        inventory, scroll = inventory_after(holding(key)), ZERO
        for name, boxes in sorted(inventory.groups.items(), key=lambda group: len(group[1])):
            if shift := _common_shift(idle.groups.get(name, []), boxes):
                anchors[name], scroll = len(boxes), shift
        in_the_world |= inventory.in_the_world
        shifts.update(n for n, at in inventory.places.items() if at != idle.places.get(n, at))
        for name, single in inventory.singles.items():
            was = idle.singles.get(name)
            if was and (move := single.box.origin - was.box.origin - scroll).length >= 1.5:
                moves.setdefault(name, set()).add(move)

    def merit(name: str) -> float:
        single, screen = idle.singles[name], process.about.screen
        is_large = single.box.width > screen.x / 2 or single.box.height > screen.y / 2
        hints = (
            3 * bool(_LIKELY.search(name))
            + 2 * bool(_HITBOX.search(name))
            - 6 * bool(_UNLIKELY.search(name))
        )
        return (
            2 * min(len(moves[name]), 2)
            + 3 * bool(single.tests)
            + hints
            - 20 * is_large
            - len(name) / 100
        )

    players = sorted((name for name in moves if merit(name) > -5), key=merit, reverse=True)
    # Neither a hitbox's picture nor an enemy that chases it may stand in for the likeliest.
    for is_sure in (lambda name: idle.singles[name].tests, _LIKELY.search):
        if players and is_sure(players[0]):
            players = [name for name in players if is_sure(name)]
    for box, owner in in_the_world.items():
        if _LIKELY.search(owner):
            drawn = {name for name in idle.singles if name.startswith(f"{owner}.")}
            players, moves = [box], moves | {name: set() for name in drawn}
    # Many games begin to scroll only when the player nears an edge.
    still = {
        name: len(boxes) for name, boxes in idle.groups.items() if boxes == first.groups.get(name)
    }
    largest = (
        name for name, size in (anchors or Counter(still)).most_common(1) if size >= _FEWEST_TILES
    )
    places = (name for name, times in shifts.items() if times > 1 and not _UNLIKELY.search(name))
    steered = min(places, key=lambda name: (not _LIKELY.search(name), len(name)), default="")
    return Candidates(players, next(largest, ""), idle, steered, moves)


def _common_shift(before: Sequence[Box], after: Sequence[Box]) -> Vec | None:
    if len(before) < _FEWEST_TILES or len(after) != len(before):
        return None
    ((shift, times),) = Counter(
        b.origin - a.origin for a, b in zip(before, after, strict=True)
    ).most_common(1)
    return shift if any(shift) and times > 0.6 * len(before) else None
