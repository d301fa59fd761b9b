"""Working out what each key does to the player."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.hunts.game.experiments.lab import PROBE_FRAMES, Lab
from visualizer.hunts.game.experiments.opening import NEVER_PRESSED
from visualizer.hunts.game.frames import Controls
from visualizer.hunts.game.tolerances import FLUSH_PX, PIXEL, longest_step_of, reach_of
from visualizer.hunts.game.wishes import USUAL_MS
from visualizer.platformer.traces.lines import displacement
from visualizer.referee.solids import OPPOSITE, OUTWARD, SIDES, Side
from visualizer.usercode.agents.python.game.spellings import TAPPED
from visualizer.usercode.game.process import GameProcess
from visualizer.usercode.game.protocol import IDLE, Input, Place, Route, holding

_JUMP_UP_FRAMES, _RUN_UP_FRAMES, _RUN_FRAMES, _LANDING_FRAMES = 4, 60, 20, 90
_USUAL_KEYS = ("right", "left", "d", "a", "space", "up", "w", "down", "s")
_JUMP_KEYS = ("space", "up", "w", "z", "x", "k")
_PADS = (("left", "right", "up", "down"), ("a", "d", "w", "s"), ("h", "l", "k", "j"))
_PARTNERS = {key: pad[index ^ 1] for pad in _PADS for index, key in enumerate(pad)}
_FUNCTION_KEYS = [f"f{number}" for number in range(1, 13)]
"""They save, load and restart, which is slow and moves no player. Only the search tries them."""
_MOST_KEYS, _MOST_TWINS = 24, 3


def keys_to_try(process: GameProcess, asked: Sequence[str]) -> list[str]:
    """A game may take its keys from a file, and so name none."""
    named = [key for key in process.about.keys if key not in (*NEVER_PRESSED, *_FUNCTION_KEYS)]
    usual = [key for key in _USUAL_KEYS if key in named or len(named) < 2]
    return list(asked or dict.fromkeys((*usual, *named)))[:_MOST_KEYS]


def controls_at(lab: Lab, opening: Route, keys: Sequence[str], is_told: bool) -> Controls | None:
    """None if no key steers the player."""
    trials = _KeyTrials(lab, opening, keys)
    if trials.are_all_alike and not is_told:
        return None
    steering = (
        trials.as_a_tank() or trials.as_a_walker() or trials.as_a_hopper() or trials.as_a_runner()
    )
    return steering and trials.tapped_if_need_be(trials.completed(steering, is_told))


def lacks_a_pair(controls: Controls, keys: Sequence[str]) -> bool:
    """Whether the game reads keys for left and right, and yet the player goes one way at most."""
    return len(controls.directions) < 2 and any({*pad[:2]} <= {*keys} for pad in _PADS)


def _unwrapped(moves: Sequence[Vec], body: Box) -> Vec:
    """The last, with a leap from one edge of the level to the other as a step over that edge."""
    steps = (now - was for was, now in itertools.pairwise(moves))
    leaps = (step for step in (moves[0], *steps) if step.length > longest_step_of(body))
    return moves[-1] - sum((leap + leap.unit() * reach_of(body) for leap in leaps), ZERO)


class _KeyTrials:
    """Each starts from the opening."""

    def __init__(self, lab: Lab, opening: Route, keys: Sequence[str]) -> None:
        self._lab, self._opening, self._keys = lab, opening, keys
        self._path = partial(lab.path, opening)
        tries = [[held] * PROBE_FRAMES for held in (IDLE, *map(holding, keys))]
        idle, *paths = lab.each(self._path, tries)
        self._moves = {k: [*map(displacement, idle, p)] for k, p in zip(keys, paths, strict=True)}
        """Of each key, in each frame: how far it has put the player from where it would be."""
        whole = {key: each for key, each in self._moves.items() if len(each) == PROBE_FRAMES}
        self._ends = {key: _unwrapped(each, idle[0]) for key, each in whole.items()}

    @property
    def are_all_alike(self) -> bool:
        """As on a title screen that any key leaves."""
        ends = Counter(end for end in self._ends.values() if any(end))
        return any(times > max(len(self._keys) / 2, _MOST_TWINS) for times in ends.values())

    def _end(self, held: Sequence[Input]) -> Vec:
        return next((box.centre for box in self._path(held)[-1:]), ZERO)

    def as_a_walker(self) -> Controls | None:
        """One that goes the way that its key says."""
        directions = {side: key for side in OUTWARD if (key := self._key_towards(side))}
        # A wall beside the player's start hides one key of a pair.
        for side, key in list(directions.items()):
            if _PARTNERS.get(key) in self._keys:
                directions.setdefault(OPPOSITE[side], _PARTNERS[key])
        pad = next((each for each in _PADS if {*each} & {*directions.values()}), ())
        if len(directions) == 2 and {*pad} <= {*self._keys} and pad and self._floats():
            return Controls(dict(zip(OUTWARD, pad, strict=True)))  # It starts in a corridor.
        across = {side: directions[side] for side in SIDES[:2] if side in directions}
        is_top_down = {"top", "bottom"} <= {*directions} and not self._falls(directions["top"])
        return Controls(directions if is_top_down else across) if across or is_top_down else None

    def _key_towards(self, side: Side) -> str:
        outward = OUTWARD[side]
        keys = (
            key
            for key, end in self._ends.items()
            if end.dot(outward) > max(1, abs(end.dot(outward.perpendicular())) / 4)
            and (outward.x or abs(end.x) < 1)
        )
        # A shot's recoil moves it too.
        return min(keys, key=lambda key: key == "space", default="")

    def _floats(self) -> bool:
        """Whether it stays where it is when it is lifted, and no key makes it jump."""
        for spot in self._path([IDLE]):
            units = (1 / handle.per_px for handle in self._lab.watched.handles)
            lifted = spot.top - max(3 * FLUSH_PX, *units, 0)
            path = self._path([IDLE.after(Place(None, lifted)), *[IDLE] * PROBE_FRAMES])
            rises = (key for key, end in self._ends.items() if end.y < -PIXEL)
            is_lifted = bool(path) and path[-1].top < spot.top - FLUSH_PX
            return is_lifted and path[-1] == path[0] and not any(map(self._falls, rises))
        return False

    def _falls(self, up: str) -> bool:
        """Whether it comes down by itself after going up, as in a game seen from the side."""
        path = self._path([holding(up)] * PROBE_FRAMES + [IDLE] * 4 * PROBE_FRAMES)
        # A bat is put back in one frame, when a point is scored.
        sinks = sum(now.top > was.top for was, now in itertools.pairwise(path)) > 1
        return not path or (sinks and path[-1].top > min(box.top for box in path) + FLUSH_PX)

    def as_a_tank(self) -> Controls | None:
        """Its left and right move it nowhere, but change the way that its up drives it."""
        for pad in _PADS:
            left, right, ahead = (self._ends.get(key) for key in pad[:3])
            if not (left and right and ahead):
                continue
            if not max(left.length, right.length) < 1.5 <= ahead.length:
                continue
            one, other = (self._end([holding(key, pad[2])] * 2 * PROBE_FRAMES) for key in pad[:2])
            is_a_jump = ahead.y < -abs(ahead.x) and self._falls(pad[2])
            if (one - other).length > FLUSH_PX and not is_a_jump:
                named = zip(OUTWARD, pad, strict=True)
                return Controls({side: key for side, key in named if key in self._keys}, turns=True)
        return None

    def as_a_hopper(self) -> Controls | None:
        """Its left and right work only in the air, as when it sticks to the floor."""
        lifts = (key for key, moves in self._moves.items() if any(m.y < -PIXEL for m in moves))
        pads = (pad[:2] for pad in _PADS if {*pad[:2]} <= {*self._keys})
        for jump, pad in itertools.product(itertools.islice(lifts, 1), pads):
            left, right = (self._end([holding(jump, key)] * PROBE_FRAMES) for key in pad)
            # If they work once it has landed, that key has only begun the game.
            hop = [holding(jump)] * PROBE_FRAMES + [IDLE] * _LANDING_FRAMES
            later = {self._end(hop + [holding(key)] * PROBE_FRAMES) for key in pad}
            if right.x - left.x > FLUSH_PX and len(later) == 1:
                return Controls(dict(zip(SIDES, pad, strict=False)))
        return None

    def as_a_runner(self) -> Controls | None:
        """It can only jump or fly, while it goes past things by itself or they go past it."""
        is_lifted = any(end.y < -PIXEL for end in self._ends.values())
        return Controls({}) if is_lifted else None

    def completed(self, steering: Controls, is_told: bool) -> Controls:
        """With what the other keys do, and a longer frame."""
        own, moves = steering.directions.values(), self._moves
        twins = {
            key for key, end in self._ends.items() if any(end) and moves[key] in map(moves.get, own)
        }
        rest = [key for key in self._keys if key not in own and key not in twins]
        actions = [key for key in rest if is_told or any(map(any, moves[key]))]
        roomiest = sorted(own, key=lambda key: -self._ends.get(key, ZERO).length)[:1]
        resets = [key for key in actions if not is_told and self._resets(key, *roomiest)]
        actions = [key for key in actions if key not in resets]
        if not actions and not steering.is_top_down:  # It may have been in the air.
            actions = [key for key in rest if key in _JUMP_KEYS]
        # A key may do nothing alone, as one that makes the player run, or dash in the air.
        leads = {
            holding(*roomiest, *actions[:1]): _JUMP_UP_FRAMES,
            holding(*roomiest): _RUN_UP_FRAMES,
        }
        barred = (*resets, *_PARTNERS) if steering.turns else resets
        for held, frames in leads.items():
            spare = [key for key in rest if key not in (*actions, *barred)]
            actions += self._changing(held, frames, spare, steering.is_top_down)
        lifts = {key: -min((move.y for move in moves[key]), default=0) for key in actions}
        named = () if is_told else self._lab.process.about.keys
        untried = [key for key in named if key not in (*self._keys, *NEVER_PRESSED)]
        others = (*(key for key in rest if key not in actions), *untried)
        run = [holding(*roomiest or actions[:1])] * 4
        slow = [held._replace(ms=3 * USUAL_MS) for held in run]
        return replace(
            steering,
            actions=tuple(actions),
            others=others,
            jump="" if steering.is_top_down else max(lifts, key=lifts.__getitem__, default=""),
            pause=self._pause_with(*roomiest) if steering.is_top_down else 0,
            minds_time=(self._end(run) - self._end(slow)).length > FLUSH_PX,
            climbs=tuple(key for pad in _PADS if pad[0] in own for key in pad[2:] if key in others),
        )

    def _pause_with(self, key: str) -> int:
        path = self._path([holding(key)] * 2 * _RUN_UP_FRAMES)
        return min([len([*same]) - 1 for _, same in itertools.groupby(path)][1:-1], default=0)

    def _resets(self, key: str, way: str = "") -> bool:
        """Whether it sends the player to one place, wherever that has walked to."""
        walk, press = [holding(way)] * PROBE_FRAMES, [holding(key)] * 2 + [IDLE] * 2
        if (walked := self._ends.get(way, ZERO)).length <= 2 * FLUSH_PX:
            return False
        kept = (self._end(walk + press) - self._end(press)).dot(walked.unit())
        return abs(kept) < walked.length / 4

    def tapped_if_need_be(self, controls: Controls) -> Controls:
        """A player may take one step for each press, however long the key is held."""
        keys = controls.directions.values()
        if any(len({*self._moves[key][2:]}) > 1 for key in keys):
            return controls
        ends = (
            (self._end([holding(k + end)] * PROBE_FRAMES) for end in ("", TAPPED)) for k in keys
        )
        if all(held == tapped for held, tapped in ends):
            return controls
        taps = {side: key + TAPPED for side, key in controls.directions.items()}
        return replace(controls, directions=taps)

    def _changing(
        self, held: Input, lead: int, keys: Sequence[str], is_top_down: bool
    ) -> Iterator[str]:
        """The keys that change a move which is under way, and do not pause or restart the game.

        The player runs on the spot, so that it has room to reach its top speed.
        """
        for spot in self._path([IDLE]) if keys else ():
            kept = Place(spot.left, spot.top if is_top_down else None)
            start = self._opening + (held.after(kept),) * lead
            tries = [
                (holding(*more, *held.keys).after(kept),) * _RUN_FRAMES for more in ((), *zip(keys))
            ]
            usual, *paths = self._lab.each(partial(self._lab.path, start), tries)
            for key, path in zip(keys if usual else (), paths, strict=False):
                gains = map(displacement, usual, path)
                first = next((gain for gain in gains if gain.length >= PIXEL), None)
                if first and first.dot((usual[0].origin - spot.origin).unit()) > -PIXEL / 2:
                    yield key
