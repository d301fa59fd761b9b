"""What a click in a game means: its player, its solids, or a place to hunt from."""

from collections import Counter
from collections.abc import Sequence

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.experiments.layouts import boxes_in
from visualizer.hunts.game.experiments.understanding import Understanding
from visualizer.hunts.game.level import on_the_lattice
from visualizer.usercode.game.protocol import GameState


def candidates_in(state: GameState, is_for_the_player: bool) -> list[tuple[str, Box]]:
    singles = list(state.boxes.items())
    tables = ((name, boxes_in(table).values()) for name, table in state.tables.items())
    members = [(name, box) for name, columns in tables for boxes in columns for box in boxes]
    return singles if is_for_the_player else members or singles


def name_at(at: Vec, candidates: Sequence[tuple[str, Box]]) -> str:
    """Of the smallest box there, in the smallest group."""
    sizes = Counter(name for name, _ in candidates)
    under = ((b.width * b.height, sizes[name], name) for name, b in candidates if b.contains(at))
    return min(under, default=(0, 0, ""))[2]


def player_at(at: Vec, known: Understanding) -> Box:
    """In a game that is seen from the side, on the floor below."""
    body = known.player.moved(at - known.player.centre)
    firm = (thing.box for thing in known.level if known.kinds.of(thing.kind) != "prop")
    tops = [box.top for box in firm if box.left <= at.x <= box.right and box.top >= at.y]
    if tops and not known.controls.is_top_down:
        body = body._replace(top=min(tops) - body.height)
    return on_the_lattice(body, known.player, known.kinds.lattice)
