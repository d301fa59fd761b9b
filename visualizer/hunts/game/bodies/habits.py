"""What each kind of body usually does at each kind of obstacle, and so what is a fault in it."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from visualizer.core.text import pair, phrase
from visualizer.hunts.finds import Suspicion, Symptom
from visualizer.hunts.game.bodies.encounters import HEEDED, Encounter, encounters_in
from visualizer.hunts.game.bodies.tracks import BAT, EDGE, BodyTrack, Census, Tracks
from visualizer.hunts.game.experiments.lab import Lab, edited
from visualizer.hunts.game.kinds import Kinds
from visualizer.hunts.game.sightings import RouteSighting, sighted
from visualizer.hunts.game.tolerances import FLUSH_PX
from visualizer.referee.faults import ESCAPE, INSIDE, STUCK, TELEPORT, TUNNEL, Cause, Fault
from visualizer.referee.groups import Span
from visualizer.referee.move import side_towards
from visualizer.referee.solids import SIDES, Owner, Side, Solid
from visualizer.usercode.game.protocol import Route, SolidKind, has_edits

_FEWEST_HEEDED, _HEEDED_FOR_EACH_DRIFT, _MOST_TRIED, _AFTER_FRAMES = 2, 4, 3, 4
_GOAL_BODIES = 5
"""The least width of a goal, in widths of its ball."""
_KINDS = {"stepped over": TUNNEL, "crossed": TUNNEL, "entered": INSIDE, "thrown": TELEPORT}
_WORDS = {
    "stepped over": "steps {far} px at once, right over {solid}, which usually stops it",
    "crossed": "passes through {solid}, which usually stops it",
    "entered": "goes right into {solid}, which usually stops it",
    "thrown": "is thrown {far} px to another face of {solid}",
    "rattled": "is stuck in {solid}, where it turns round in every frame",
}


class Example(NamedTuple):
    route: Route
    since: int
    """The index in the route of the frame that the encounter counts from."""
    encounter: Encounter


def fault_of(met: Encounter, census: Census) -> Fault | None:
    """Should the body be one that heeds such obstacles."""
    # A foe that dies falls through the floor.
    is_falling = met.side == "bottom" and met.fate in ("crossed", "entered")
    if met.fate in HEEDED or (is_falling and not census.has_a_bat):
        return None
    kind, words, obstacle = _KINDS.get(met.fate, STUCK), _WORDS[met.fate], met.obstacle
    if obstacle is None:
        words = "is stuck on one line, where it turns round in every frame"
    elif obstacle.kind == EDGE and kind is not STUCK:
        kind, words = ESCAPE, "leaves by {solid}, which usually turns it"
    name = obstacle and census.name_of(obstacle.kind)
    if obstacle and obstacle.kind.values:
        name = f"{name} at {pair(obstacle.box.origin)}"
    step = met.track.step(min(met.last - met.track.first, len(met.track.things) - 1))
    axis, far = int(abs(step.y) > abs(step.x)), round(step.length)
    side = side_towards(axis, step[axis]) if kind is TELEPORT else met.side
    solid = obstacle and Solid(obstacle.box, Owner("logged", 0))
    fault = kind.fault(phrase(words, solid=name, far=far), far, solid, side)
    return fault.blamed(census.name_of(met.body.kind), Cause())


def sighting_of(example: Example, census: Census) -> RouteSighting | None:
    route, since, met = example
    if (fault := fault_of(met, census)) is None:
        return None
    shown = {"rattled": met.first, "crossed": (met.first + met.last) // 2}.get(met.fate, met.last)
    first = since + 1 + shown
    last = since + 1 + met.last
    seen = sighted(route[:last], Span(first, last, fault, fault, last))
    seen.symptom = Symptom(fault.kind, True, (met.fate, met.side), body=met.body.kind.holder)
    return seen


def depends_on_its_obstacle(lab: Lab, census: Census, kinds: Kinds, example: Example) -> bool:
    """A foe on patrol may turn at a wall by chance, and then does so without the wall too."""
    route, since, met = example
    if census.has_a_bat or not met.obstacle or met.obstacle.kind == EDGE:
        return True
    start, body = since + met.first - 1, met.body.box
    then = (*route[start:], *route[-1:] * _AFTER_FRAMES)[: met.last - met.first + _AFTER_FRAMES]
    # Only what is in its way goes, so that it keeps its floor.
    clearing = lab.clearing(met.obstacle.box.grown(-FLUSH_PX / 4))

    def path_in(frames: Route) -> list[BodyTrack]:
        reply = lab.run(route[:start], frames, bodies=census.sources)
        return [track for track in Tracks(reply, census, kinds).all if track.box_in(0) == body]

    usual, cleared = path_in(then), path_in((then[0], *edited(then[1:], *clearing)))
    return bool(usual and cleared) and usual != cleared


class _Habit:
    def __init__(self) -> None:
        self.heeded, self.drifted = set[tuple[int, int]](), set[tuple[int, int]]()
        """By their places, as most routes begin with the same encounters."""
        self.examples: list[Example] = []
        """Of its being heeded."""
        self.suspicions = defaultdict[Symptom, Suspicion[RouteSighting]](Suspicion)

    @property
    def is_usual(self) -> bool:
        return len(self.heeded) >= max(_FEWEST_HEEDED, _HEEDED_FOR_EACH_DRIFT * len(self.drifted))

    def is_a_wall(self, side: Side) -> bool:
        """Of an edge of the screen. A goal or a door is one wide stretch that lets all through."""
        along, places = int(side in SIDES[:2]), self.heeded | self.drifted
        in_order = sorted(places, key=lambda place: place[along])
        runs = [[*run] for _, run in itertools.groupby(in_order, self.drifted.__contains__)]
        size = self.examples[0].encounter.body.box.size[along] if self.examples else 0
        is_a_slit = len(runs) == 3 and runs[2][0][along] - runs[0][-1][along] < _GOAL_BODIES * size
        is_mostly_heeded = len(self.heeded) >= max(_FEWEST_HEEDED, len(self.drifted))
        return is_mostly_heeded and (not self.drifted or len(runs) > 3 or is_a_slit)


class Habits:
    def __init__(self, census: Census, kinds: Kinds) -> None:
        self.census, self._kinds = census, kinds
        self._habits = defaultdict[tuple[SolidKind, SolidKind | None, Side], _Habit](_Habit)
        self.judged = defaultdict[str, dict[str, None]](dict)
        """For each holder of bodies, the holders of the obstacles that they were held to."""
        for holder, _ in sorted(census.bodies) if census.has_a_bat else ():
            self.judged[holder][BAT.holder] = None

    def note(self, route: Route, since: int, tracks: Tracks) -> None:
        for met in encounters_in(tracks):
            habit, example = self._habits[met.habit], Example(route, since, met)
            place = met.body.box.origin.pixel
            if met.fate in HEEDED and place not in habit.heeded:
                habit.heeded.add(place)
                habit.examples = sorted([*habit.examples, example], key=_cost)[:_MOST_TRIED]
            elif met.fate in ("crossed", "entered"):
                habit.drifted.add(place)
            if seen := sighting_of(example, self.census):
                habit.suspicions[seen.symptom].add(seen)

    def suspicions(self, lab: Lab) -> Iterator[tuple[Symptom, Suspicion[RouteSighting]]]:
        """Once the search is over. A throw and a rattle need no habit to be faults."""
        is_proof = partial(depends_on_its_obstacle, lab, self.census, self._kinds)
        for (body, obstacle, side), habit in self._habits.items():
            held_to = self.judged[body.holder]
            is_wanted = habit.suspicions or (obstacle and obstacle.holder not in held_to)
            is_usual = habit.is_a_wall(side) if obstacle == EDGE else habit.is_usual
            is_held = is_wanted and is_usual and any(map(is_proof, habit.examples))
            if is_held and obstacle:
                held_to[obstacle.holder] = None
            for symptom, suspicion in habit.suspicions.items():
                if is_held or symptom.kind in (STUCK.name, TELEPORT.name):
                    yield symptom, suspicion


def _cost(example: Example) -> tuple[bool, int]:
    return has_edits(example.route), example.since + example.encounter.first
