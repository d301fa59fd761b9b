"""The lines of one frame of a game, to step through, each with the player's box."""

from collections.abc import Sequence

from visualizer.core.geometry import Box
from visualizer.hunts.game.recording import Detail, RanLine
from visualizer.referee.flow import places_by_step
from visualizer.referee.line_blame import Culprit
from visualizer.referee.move import Move
from visualizer.usercode.game.protocol import GameReply
from visualizer.usercode.game.script import Game

NEIGHBOURS = 7
"""Lines that are kept on each side of one that has run."""


def sources_of(game: Game, lines: Sequence[tuple[str, int]]) -> dict[str, dict[int, str]]:
    found: dict[str, dict[int, str]] = {}
    offsets = range(-NEIGHBOURS, NEIGHBOURS + 1)
    for file in dict.fromkeys(file for file, _ in lines):
        numbers = {n + by for own, n in lines if own == file for by in offsets}
        texts = enumerate(game.lines_in(file), 1)
        found[game.name_of(file)] = {n: text for n, text in texts if n in numbers}
    return found


def detail_in(
    game: Game,
    reply: GameReply,
    move: Move | None,
    deciding: int | None = None,
    blamed: Sequence[tuple[str, int]] = (),
) -> tuple[Detail, dict[int | None, int]]:
    """Only the lines of functions that move the player. Also their new places in the list."""
    flow, lines = reply.flow, reply.lines
    if move is None or flow is None:
        return Detail(sources=sources_of(game, blamed)), {}
    places = places_by_step(flow, move.start, move.end, len(lines))
    places = _as_the_game_has_them(places, reply, move)
    reach = 2 * max(move.start.size) + move.moved.length
    steps = [deciding, *(write.step for axis in (0, 1) for write in flow.track(axis, reach))]
    steps += (change.step for change in reply.changes if change.before[0] != change.after[0])
    wanted = {(lines[step].file, lines[step].function) for step in steps if step is not None}
    kept = {i: line for i, line in enumerate(lines) if (line.file, line.function) in wanted}
    ran = [
        RanLine(game.name_of(at.file), at.number, at.function, at.variables, places[step])
        for step, at in kept.items()
    ]
    sources = sources_of(game, [*((at.file, at.number) for at in kept.values()), *blamed])
    return Detail(ran, None, sources), {step: at for at, step in enumerate(kept)}


def first_turn(culprit: Culprit, reply: GameReply) -> int | None:
    """A loop may push the player on from solid to solid, and its first push tells the most."""
    at, axis = culprit.at, culprit.axis
    own = (c for c in reply.changes if (c.file, c.line) == (at.file, at.line))
    turns = (c.step for c in own if c.before[0] and c.before[0][axis] != c.after[0][axis])
    return next((step for step in turns if reply.lines[step].number == at.line), at.step)


def _as_the_game_has_them(places: Sequence[Box], reply: GameReply, move: Move) -> list[Box]:
    """Once the player's own box has changed, it says more than the numbers that were followed."""
    if not (changes := reply.changes) or (start := changes[0].before[0]) is None:
        return list(places)
    after = {change.step + 1: change.after[0] for change in changes}
    scroll = changes[-1].after[0].origin - move.end.origin
    boxes, now = [], start
    for step, place in enumerate(places):
        now = after.get(step, now)
        x, y = (place[i] if now[i] == start[i] else now[i] - scroll[i] for i in (0, 1))
        boxes.append(Box(x, y, *now.size))
    return boxes
