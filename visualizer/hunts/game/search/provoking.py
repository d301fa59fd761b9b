"""Using the player to provoke the other bodies: firing from many places, and aiming the bat."""

from collections.abc import Iterable, Sequence
from random import Random

from visualizer.core.geometry import Box
from visualizer.hunts.game.bodies.tracks import Census
from visualizer.hunts.game.frames import Controls
from visualizer.hunts.game.search.visits import Visit, Waypoint, random_keys
from visualizer.referee.solids import OPPOSITE, OUTWARD, SIDES, Side
from visualizer.usercode.game.protocol import IDLE, Chase, Input, Route, holding

_WATCHED_FRAMES, _FIRE_EVERY, _PRESSED_FRAMES = 240, (7, 13, 31), 3
_ROUNDS, _STEPS_BACK, _FLIGHT, _FAR_PX = 14, 4, (IDLE,) * 9, 10_000
_RALLY_FRAMES, _LONG_RALLY_FRAMES, _SHARE_OF_LONG_RALLIES = 700, 3000, 0.2
_MOST_RETURNS, _SERVE_EVERY = 16, 200
_SURE_RETURNS, _BY_THE_END = [(0, 0.6), (0, 0.6), (0.8, 1)], (0.7, 1.6)
"""From the bat's middle, in halves of its length."""


def _firing(census: Census, controls: Controls, chance: Random, frames: int) -> Route:
    """Random keys, with what fires pressed to a beat. A click is anywhere on the screen."""
    route, every = list(random_keys(controls, chance, frames)), chance.choice(_FIRE_EVERY)
    for first in range(0, frames if census.triggers else 0, every):
        trigger = chance.choice(census.triggers)
        x, y = (chance.randrange(int(side)) for side in census.screen)
        for at in range(first, min(first + _PRESSED_FRAMES, frames)):
            keys = holding(*route[at].keys, *trigger.keys).keys
            route[at] = Input(keys, trigger.mouse and (x, y, True))
    return tuple(held._replace(ms=0) if held.ms else held for held in route)


def backing_away(census: Census, controls: Controls, body: Box, side: Side) -> list[Route]:
    """From the wall at that side, turning to fire at it after every few steps."""
    there, back = (holding(controls.directions.get(s, "")) for s in (side, OPPOSITE[side]))
    aim = Box(0, 0, *census.screen).grown(-1).nearest(body.centre + OUTWARD[side] * _FAR_PX)
    shots = (each._replace(mouse=each.mouse and (*aim.pixel, True)) for each in census.triggers)
    rounds = ((back,) * _STEPS_BACK + (there, shot, shot) + _FLIGHT for shot in shots)
    return [each * _ROUNDS for each in rounds]


def chase_of(census: Census, controls: Controls, offsets: Iterable[float]) -> Chase:
    axis = int("top" in controls.directions)
    low, high = (controls.directions.get(side, "") for side in SIDES[2 * axis :][:2])
    return Chase(tuple(sorted(census.bodies)), axis, (low, high), tuple(offsets))


def watch(
    census: Census, controls: Controls, chance: Random, places: Sequence[Waypoint]
) -> Visit | None:
    if not census.sources:
        return None
    branches = [_firing(census, controls, chance, _WATCHED_FRAMES) for _ in range(2)]
    return Visit(chance.choice(places).start, branches, is_tracked=True)


def rally(census: Census, controls: Controls, chance: Random, opening: Route) -> Visit | None:
    """A long one, in which the ball may speed up, or a short one with the bat's ends."""
    if not census.has_a_bat:
        return None
    is_long = chance.random() < _SHARE_OF_LONG_RALLIES
    # Many bats change a ball's course only by their ends.
    spans = chance.choices(_SURE_RETURNS if is_long else [_BY_THE_END], k=_MOST_RETURNS)
    offsets = [chance.uniform(*span) * chance.choice((-1, 1)) for span in spans]
    frames = _LONG_RALLY_FRAMES if is_long else _RALLY_FRAMES
    wait = (IDLE,) * _SERVE_EVERY + census.start[-2:]
    then = (wait * (frames // len(wait) + 1))[:frames]
    return Visit(opening, [then], True, chase_of(census, controls, offsets))
