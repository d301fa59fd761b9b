"""Working out what each key does to the player."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.hunts.game.frames import Controls, frames_in
from visualizer.hunts.game.guessing.opening import NEVER_PRESSED
from visualizer.hunts.game.guessing.wishes import USUAL_MS
from visualizer.platformer.traces.lines import displacement
from visualizer.referee.solids import OPPOSITE, OUTWARD, SIDES, Side
from visualizer.usercode.game.process import GameProcess
from visualizer.usercode.game.protocol import IDLE, Input, Route, Watched, holding

PROBE_FRAMES = 14
_USUAL_KEYS = ("right", "left", "d", "a", "space", "up", "w", "down", "s")
_JUMP_KEYS = ("space", "up", "w", "z", "x", "k")
_PADS = (("left", "right", "up", "down"), ("a", "d", "w", "s"), ("h", "l", "k", "j"))
_PARTNERS = {key: pad[index ^ 1] for pad in _PADS for index, key in enumerate(pad)}
_MOST_KEYS = 24


def keys_to_try(process: GameProcess, asked: Sequence[str]) -> list[str]:
    """A game may take its keys from a file, and so name none."""
    named = [key for key in process.about.keys if key not in NEVER_PRESSED]
    usual = [key for key in _USUAL_KEYS if key in named or len(named) < 2]
    return list(asked or dict.fromkeys((*usual, *named)))[:_MOST_KEYS]


def controls_at(
    process: GameProcess, opening: Route, watched: Watched, keys: Sequence[str], is_told: bool
) -> Controls | None:
    """None if no key steers the player."""
    process.watched = watched
    trials = _Trials(process, opening, keys)
    steering = trials.as_a_tank() or trials.as_a_walker() or trials.as_a_runner()
    return steering and trials.completed(steering, is_told)


class _Trials:
    """Each starts from the opening."""

    def __init__(self, process: GameProcess, opening: Route, keys: Sequence[str]) -> None:
        self._process, self._opening, self._keys = process, opening, keys
        idle = self._path([IDLE] * PROBE_FRAMES)
        paths = {key: self._path([holding(key)] * PROBE_FRAMES) for key in keys}
        self._moves = {key: list(map(displacement, idle, path)) for key, path in paths.items()}
        """Of each key, in each frame: how far it has put the player from where it would be."""
        self._ends = {
            key: each[-1] for key, each in self._moves.items() if len(each) == PROBE_FRAMES
        }

    def _path(self, held: Iterable[Input]) -> list[Box]:
        reply = self._process.play(self._opening + tuple(held), len(self._opening), mark=True)
        return [frame.player for frame in reply.frames if frame.player]

    def _end(self, held: Iterable[Input]) -> Vec:
        return next((box.centre for box in self._path(held)[-1:]), ZERO)

    def as_a_walker(self) -> Controls | None:
        """One that goes the way that its key says."""
        directions = {side: key for side in OUTWARD if (key := self._key_towards(side))}
        # A wall beside the player's start hides one key of a pair.
        for side, key in list(directions.items()):
            if _PARTNERS.get(key) in self._keys:
                directions.setdefault(OPPOSITE[side], _PARTNERS[key])
        across = {side: directions[side] for side in SIDES[:2] if side in directions}
        is_top_down = {"top", "bottom"} <= {*directions} and not self._falls(directions["top"])
        return Controls(directions if is_top_down else across) if across else None

    def _key_towards(self, side: Side) -> str:
        outward = OUTWARD[side]
        keys = (
            key
            for key, end in self._ends.items()
            if end.dot(outward) > max(1, abs(end.dot(outward.perpendicular())) / 4)
            and (outward.x or abs(end.x) < 1)
        )
        return min(
            keys, key=lambda key: key == "space", default=""
        )  # A shot's recoil moves it too.

    def _falls(self, up: str) -> bool:
        """Whether it comes down by itself after going up, as in a game seen from the side."""
        path = self._path([holding(up)] * PROBE_FRAMES + [IDLE] * 4 * PROBE_FRAMES)
        return not path or path[-1].top > min(box.top for box in path) + 2

    def as_a_tank(self) -> Controls | None:
        """Its left and right move it nowhere, but change the way that its up drives it."""
        for pad in _PADS:
            left, right, ahead = (self._ends.get(key) for key in pad[:3])
            if (
                not (left and right and ahead)
                or max(left.length, right.length) >= 1.5
                or ahead.length < 1.5
            ):
                continue
            one, other = (self._end([holding(key, pad[2])] * 2 * PROBE_FRAMES) for key in pad[:2])
            is_a_jump = ahead.y < -abs(ahead.x) and self._falls(pad[2])
            if (one - other).length > 2 and not is_a_jump:
                named = zip(OUTWARD, pad, strict=True)
                return Controls({side: key for side, key in named if key in self._keys}, turns=True)
        return None

    def as_a_runner(self) -> Controls | None:
        """It can only jump or fly, while it goes past things by itself or they go past it."""
        route = self._opening + (IDLE,) * 2
        reply = self._process.play(
            route, len(self._opening), mark=True, reach=self._process.about.screen.x
        )
        frames = frames_in(reply, route[-2:])
        lefts = {frame.player.left for frame in frames if frame.player}
        is_passing = len(lefts) > 1 or any(t.movement.x for frame in frames for t in frame.near)
        return (
            Controls({}) if is_passing and any(end.y < -1 for end in self._ends.values()) else None
        )

    def completed(self, steering: Controls, is_told: bool) -> Controls:
        """With what the other keys do, and a longer frame."""
        own, moves = steering.directions.values(), self._moves
        twins = {
            key for key, end in self._ends.items() if any(end) and moves[key] in map(moves.get, own)
        }
        rest = [key for key in self._keys if key not in own and key not in twins]
        actions = [key for key in rest if is_told or any(map(any, moves[key]))]
        if not actions and not steering.is_top_down:  # It may have been in the air.
            actions = [key for key in rest if key in _JUMP_KEYS]
        roomiest = sorted(own, key=lambda key: -self._ends.get(key, ZERO).length)[:1]
        # A key may do nothing alone, as one that makes the player run, or dash in the air.
        for held in dict.fromkeys((holding(*roomiest), holding(*roomiest, *actions[:1]))):
            spare = [
                k for k in rest if k not in actions and not (steering.turns and k in _PARTNERS)
            ]
            actions += self._changing(held, spare)
        others = tuple(key for key in rest if key not in actions)
        run = [holding(*roomiest or actions[:1])] * 4
        slow = [held._replace(ms=3 * USUAL_MS) for held in run]
        return replace(
            steering,
            actions=tuple(actions),
            others=others,
            minds_time=(self._end(run) - self._end(slow)).length > 2,
            climbs=tuple(key for pad in _PADS if pad[0] in own for key in pad[2:] if key in others),
        )

    def _changing(self, held: Input, keys: Sequence[str]) -> Iterator[str]:
        """The keys that change a move which is under way, and do not pause or restart the game."""
        usual = self._path([held] * PROBE_FRAMES)
        for key in keys if len(usual) == PROBE_FRAMES else ():
            path = self._path([held] * 4 + [holding(key, *held.keys)] * (PROBE_FRAMES - 4))
            if len(path) == PROBE_FRAMES and path[-1] != path[-3]:
                far, changed = (each[-1].centre - usual[3].centre for each in (usual, path))
                ahead = Vec(far.x, 0) if far.x else far
                if (changed - far).length >= 1 and changed.dot(ahead) > 0.75 * ahead.dot(ahead):
                    yield key
