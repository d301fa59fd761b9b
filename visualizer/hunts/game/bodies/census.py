"""Finding what else moves in a game, what sets it going, and whether the player is a bat."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from visualizer.hunts.game.bodies.encounters import encounters_in
from visualizer.hunts.game.bodies.looking import RollCall, boxes_seen
from visualizer.hunts.game.bodies.tracks import BAT, Census, Tracks
from visualizer.hunts.game.experiments.lab import PROBE_FRAMES, Lab
from visualizer.hunts.game.kinds import Kinds
from visualizer.hunts.game.search.provoking import chase_of
from visualizer.usercode.game.protocol import IDLE, BodySource, Input, Route, holding

_MOST_KEYS, _MOST_TRIGGERS, _MOST_SOURCES = 10, 3, 24
_WAIT_FRAMES, _SERVE_FRAMES, _MOST_CHASED, _OFFSETS = 200, 700, 3, (0.3, -0.3)
_REST = (IDLE,) * 2 * PROBE_FRAMES
_FIRING_KEYS = ("space", "return", "x", "z", "f")
"""These are only tried first."""


def take_census(
    lab: Lab, opening: Route, kinds: Kinds, told: str, may_be_a_bat: bool = False
) -> Census:
    walks = [(holding(key),) * (_WAIT_FRAMES // 4) for key in lab.controls.movers]
    paths = dict(zip(walks, lab.each(partial(lab.path, opening), walks), strict=True))
    walk = max(walks, key=lambda each: len({box.origin for box in paths[each]}))
    waits = [(IDLE,), (IDLE,) * _WAIT_FRAMES, walk * 2 + _REST]
    presses = _presses_that_show(lab, opening, walk[:2] + _REST)
    routes = [opening + then for then in (*waits, *presses.values())]
    looks = lab.each(lambda route: RollCall(lab, route, kinds, told), routes)
    idle = {mover for look in looks[: len(waits)] for mover in look.movers}
    pressed = zip(presses, looks[len(waits) :], strict=True)
    triggers = tuple(trigger for trigger, look in pressed if look.movers - idle)
    census = _with(Census(screen=lab.process.about.screen, triggers=triggers, told=told), looks)
    if may_be_a_bat:
        census = census._replace(sources=census.sources[:_MOST_SOURCES])
        for start in ((), *map(presses.__getitem__, triggers)):
            if balls := _balls_among(lab, opening + start, census._replace(has_a_bat=True), kinds):
                return census._replace(bodies=balls, has_a_bat=True, start=start)
    return _only_bodies(census)


def with_latecomers(census: Census, lab: Lab, kinds: Kinds, routes: Sequence[Route]) -> Census:
    """Many foes are born, or wake, only as the player comes near."""
    if census.has_a_bat:
        return census
    looks = lab.each(lambda route: RollCall(lab, route, kinds, census.told), routes)
    return _only_bodies(_with(census, looks))


def _with(census: Census, looks: Sequence[RollCall]) -> Census:
    sources: dict[str, BodySource] = {}
    for source in (*census.sources, *(source for look in looks for source in look.sources)):
        known = sources.get(source.holder, source)
        classes = tuple(sorted({*known.classes, *source.classes}))
        sources[source.holder] = replace(known, classes=classes)
    movers = {mover for look in looks for mover in look.movers}
    bodies = {each for each in movers if each[0].startswith(census.told) and each[0] in sources}
    return census._replace(
        sources=tuple(sources.values()),
        bodies=census.bodies | bodies,
        movers=tuple(sorted({*census.movers, *(holder for holder, _ in movers)})),
    )


def _only_bodies(census: Census) -> Census:
    """Outside a ball game, what stands still is known as a solid, and need not be tracked."""
    sources = []
    for source in census.sources:
        if classes := tuple(c for c in source.classes if (source.holder, c) in census.bodies):
            sources.append(replace(source, classes=classes))
    return census._replace(sources=tuple(sources[:_MOST_SOURCES]))


def _presses_that_show(lab: Lab, opening: Route, step: Route) -> dict[Input, Route]:
    """Those that change what is drawn or tested. The `step` turns the player to open space."""
    controls, (width, height) = lab.controls, lab.process.about.screen
    keys = sorted((*controls.actions, *controls.others), key=lambda key: key not in _FIRING_KEYS)
    clicks = [Input((), (int(width) // 3, int(height) // 3, True))] * lab.process.about.has_mouse
    presses = {t: (*step, t) for t in (IDLE, *map(holding, keys[:_MOST_KEYS]), *clicks)}
    routes = [(*then, IDLE) for then in presses.values()]
    usual, *others = lab.each(partial(boxes_seen, lab, opening), routes)
    sizes, shown = {box.size for box in usual}, dict(zip([*presses][1:], others, strict=True))

    def rank(trigger: Input) -> tuple[bool, bool]:
        return len(shown[trigger]) <= len(usual), {box.size for box in shown[trigger]} <= sizes

    ranked = sorted((trigger for trigger, boxes in shown.items() if boxes - usual), key=rank)
    return {trigger: presses[trigger] for trigger in ranked[:_MOST_TRIGGERS]}


def keeps_to_a_line(lab: Lab, opening: Route) -> bool:
    controls = lab.controls
    if len(controls.directions) != 2:
        return False
    keys = controls.jump, *controls.directions.values()
    path = lab.path(opening, [holding(key) for key in keys for _ in range(PROBE_FRAMES)])
    return min(len({box.centre[axis] for box in path}) for axis in (0, 1)) == 1


def _balls_among(
    lab: Lab, start: Route, census: Census, kinds: Kinds
) -> frozenset[tuple[str, str]]:
    """Those that fly aslant, and that the player turns when it goes to meet them."""
    for body in sorted(census.bodies)[:_MOST_CHASED]:
        own = census._replace(bodies=frozenset([body]))
        lab.process.watched, chase = lab.watched, chase_of(own, lab.controls, _OFFSETS)
        then = lab.process.chased(start, (IDLE,) * _SERVE_FRAMES, chase, census.sources)
        tracks = Tracks(lab.run(start, then, bodies=census.sources), census, kinds)
        met = (each for each in encounters_in(tracks) if each.fate == "turned")
        turned = (each.track for each in met if each.habit[1] == BAT)
        aslant = (t for t in turned if any(all(t.step(age)) for age in range(1, len(t.things))))
        if balls := {(t.things[0].kind.holder, str(t.things[0].kind.values[0])) for t in aslant}:
            return frozenset(balls)
    return frozenset()
