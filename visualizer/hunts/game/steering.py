"""Finding the player, which is what the keys move, and what each key does to it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.guests.game import Session
from visualizer.guests.game_protocol import Census, Watched
from visualizer.guests.inputs import IDLE, Input, Route, holding
from visualizer.hunts.game.opening import NEVER_PRESSED
from visualizer.runs.game.controls import Controls
from visualizer.runs.game.judging import USUAL_MS
from visualizer.solids.sides import OPPOSITE, OUTWARD, Side

_PROBE_FRAMES = 14
_USUAL_KEYS = ("right", "left", "d", "a", "space", "up", "w", "down", "s")
_JUMP_KEYS = ("space", "up", "w", "z", "x", "k")
_MOST_KEYS, _FEWEST_TILES = 24, 4
_LIKELY = re.compile(r"player|hero|character|mario", re.IGNORECASE)
_HITBOX = re.compile(r"hit_?(box|rect)|colli\w*$", re.IGNORECASE)
_UNLIKELY = re.compile(
    r"cam|old|prev|last|sensor|probe|cursor|scroll|view|attack|vision|shadow|offset", re.IGNORECASE
)
LONG_FRAME_MS = 100


class Candidates(NamedTuple):
    players: list[str]
    """The likeliest first."""
    anchor: str
    census: Census


def keys_to_try(session: Session, asked: Sequence[str]) -> list[str]:
    """A game may take its keys from a file, and so name none."""
    named = [key for key in session.about.keys if key not in NEVER_PRESSED]
    usual = [key for key in _USUAL_KEYS if key in named or len(named) < 2]
    return list(asked or dict.fromkeys((*usual, *named)))[:_MOST_KEYS]


def candidates_at(session: Session, opening: Route, keys: Sequence[str]) -> Candidates:
    def census_after(held: Input) -> Census:
        session.play(opening + (held,) * _PROBE_FRAMES, len(opening), True, is_exact=True)
        return session.census().census or Census()

    session.play(opening, len(opening), mark=True)
    first = session.census().census or Census()
    idle, moves, anchors = census_after(IDLE), dict[str, set[Vec]](), Counter[str]()
    for serial, key in enumerate(keys):
        if serial >= 4 and any(len(each) > 1 for each in moves.values()):
            break
        census, scroll = census_after(holding(key)), ZERO
        for name, boxes in sorted(census.groups.items(), key=lambda group: len(group[1])):
            if shift := _common_shift(idle.groups.get(name, []), boxes):
                anchors[name], scroll = len(boxes), shift
        for name, single in census.singles.items():
            was = idle.singles.get(name)
            if was and (move := single.box.origin - was.box.origin - scroll).length >= 1.5:
                moves.setdefault(name, set()).add(move)

    def merit(name: str) -> float:
        single, screen = idle.singles[name], session.about.screen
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
    # Many games begin to scroll only when the player nears an edge.
    still = {
        name: len(boxes) for name, boxes in idle.groups.items() if boxes == first.groups.get(name)
    }
    largest = (
        name for name, size in (anchors or Counter(still)).most_common(1) if size >= _FEWEST_TILES
    )
    return Candidates(players, next(largest, ""), idle)


def _common_shift(before: Sequence[Box], after: Sequence[Box]) -> Vec | None:
    if len(before) < _FEWEST_TILES or len(after) != len(before):
        return None
    ((shift, times),) = Counter(
        b.origin - a.origin for a, b in zip(before, after, strict=True)
    ).most_common(1)
    return shift if any(shift) and times > 0.6 * len(before) else None


def controls_at(
    session: Session, opening: Route, watched: Watched, keys: Sequence[str], is_told: bool
) -> Controls | None:
    """None if no key steers the player."""

    def path_under(held: Iterable[Input]) -> list[Box]:
        reply = session.play(opening + tuple(held), len(opening), mark=True)
        return [frame.player for frame in reply.frames if frame.player]

    def ends_at(held: Iterable[Input]) -> float:
        return sum(box.centre.x for box in path_under(held)[-1:])

    session.watched = watched
    idle = path_under([IDLE] * 3 * _PROBE_FRAMES)
    moves = {}
    for key in keys if len(idle) == 3 * _PROBE_FRAMES else ():
        path = path_under([holding(key)] * _PROBE_FRAMES)
        moves[key] = [box.origin - was.origin for box, was in zip(path, idle, strict=False)]
    ends = {key: path[-1] for key, path in moves.items() if len(path) == _PROBE_FRAMES}
    directions: dict[Side, str] = {}
    for side, outward in OUTWARD.items():
        ways = (
            key
            for key, end in ends.items()
            if end.dot(outward) > max(1, abs(end.dot(outward.perpendicular())) / 4)
        )
        is_across = side in ("left", "right")
        # A shot's recoil moves it too.
        likeliest = sorted(ways, key=lambda key: key == "space")
        if key := next((k for k in likeliest if is_across or abs(ends[k].x) < 1), ""):
            directions[side] = key
    _add_blocked(directions, keys)
    if "left" not in directions and "right" not in directions:
        return None
    if (
        "top" not in directions
        or "bottom" not in directions
        or _falls(session, opening, directions["top"])
    ):
        directions = {side: key for side, key in directions.items() if side in ("left", "right")}
    twins = {
        key
        for key in ends
        if any(moves[key] == moves.get(each) and any(ends[key]) for each in directions.values())
    }
    rest = [key for key in keys if key not in directions.values() and key not in twins]
    actions = [key for key in rest if is_told or any(map(any, moves[key]))]
    if not actions and "top" not in directions:  # It may have been in the air.
        actions = [key for key in rest if key in _JUMP_KEYS]
    # The way in which it has the most room.
    run = [holding(max(directions.values(), key=lambda key: abs(ends.get(key, ZERO).x)))] * 4
    slow = [held._replace(ms=3 * USUAL_MS) for held in run]
    # A key may do nothing alone, as one that turns the player or makes it run.
    home = ends_at([IDLE] * 12)
    far = ends_at(run * 3) - home
    for key in [key for key in rest if key not in actions]:
        changed = ends_at([holding(key, *run[0].keys)] * 12) - home
        actions += [key] * (abs(changed - far) >= 1 and changed * far > far * far / 2)
    others = tuple(key for key in rest if key not in actions)
    return Controls(directions, tuple(actions), others, abs(ends_at(run) - ends_at(slow)) > 2)


def _add_blocked(directions: dict[Side, str], keys: Sequence[str]) -> None:
    """A wall beside the player's start hides one key of a pair."""
    pairs = {"left": "right", "a": "d", "up": "down", "w": "s", "h": "l"}
    pairs |= {high: low for low, high in pairs.items()}
    for side, key in list(directions.items()):
        if pairs.get(key) in keys:
            directions.setdefault(OPPOSITE[side], pairs[key])


def _falls(session: Session, opening: Route, up: str) -> bool:
    """Whether the player comes down by itself after going up, as in a game seen from the side."""
    route = opening + (holding(up),) * _PROBE_FRAMES + (IDLE,) * 4 * _PROBE_FRAMES
    tops = [
        frame.player.top
        for frame in session.play(route, len(opening), mark=True).frames
        if frame.player
    ]
    return not tops or tops[-1] > min(tops) + 2
