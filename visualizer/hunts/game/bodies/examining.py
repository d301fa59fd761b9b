"""Making a find of a body's fault, and playing such a find again."""

import dataclasses
from collections.abc import Iterator

from visualizer.hunts.finds import Retry
from visualizer.hunts.game.bodies.census import with_latecomers
from visualizer.hunts.game.bodies.encounters import HEEDED, Encounter, encounters_in
from visualizer.hunts.game.bodies.habits import Example, depends_on_its_obstacle, sighting_of
from visualizer.hunts.game.bodies.tracks import EDGE, BodyTrack, Tracks
from visualizer.hunts.game.examining import Examiner
from visualizer.hunts.game.experiments.suspects import Replay
from visualizer.hunts.game.experiments.understanding import Understanding
from visualizer.hunts.game.filming import SHOWN_BEFORE, SHOWN_REACH_PX, played_on
from visualizer.hunts.game.frames import GameFrame
from visualizer.hunts.game.recording import GameFind, Recording
from visualizer.hunts.game.sightings import RouteSighting
from visualizer.hunts.game.tolerances import SAME_PX
from visualizer.referee.faults import STUCK, TELEPORT
from visualizer.referee.groups import Span
from visualizer.referee.move import Move
from visualizer.referee.rattles import RATTLE_TICKS
from visualizer.referee.solids import Solid
from visualizer.usercode.game.protocol import Route

_INTO_A_RATTLE = 3
"""Frames. Its first turn is a sound bounce, and a step tells of the turn before it."""


class BodyExaminer:
    """It does for the other bodies what an `Examiner` does for the player, with its processes."""

    def __init__(self, examiner: Examiner, known: Understanding) -> None:
        self._examiner, self._kinds, self._census = examiner.use(known), known.kinds, known.census

    def sightings(self, route: Route, since: int) -> Iterator[RouteSighting]:
        return (seen for seen, _ in self._suspects(route, since, self._tracks(route, since)))

    def confirm(self, seen: RouteSighting, lasted: int | None = None) -> GameFind | bool:
        """True if it happens again and the game means it; False if it does not happen again."""
        assert isinstance(seen.what, Span)
        route, since = played_on(seen.route), max(seen.what.tick - SHOWN_BEFORE, 0)
        tracks, has_repeated = self._tracks(route, since, is_exact=True), False
        for again, example in self._suspects(route, since, tracks):
            if (again.symptom, again.route) == (seen.symptom, seen.route):
                has_repeated, lab, census = True, self._examiner.lab, self._census
                needs_proof = again.symptom.kind in (STUCK.name, TELEPORT.name)
                if not needs_proof or depends_on_its_obstacle(lab, census, self._kinds, example):
                    return self._find_of(again, example, tracks)
        return has_repeated

    def retry(self, find: GameFind) -> Retry[Recording]:
        """The body is known again by the last place that it shares with the find."""
        recording, fault = find.case, find.fault
        route, since = recording.route[: find.last_tick], recording.first_tick - 1
        earlier = [route[: max(find.tick - by, 1)] for by in (2, SHOWN_BEFORE)]
        self._census = with_latecomers(self._census, self._examiner.lab, self._kinds, earlier)
        route = played_on(played_on(route))
        tracks, latest = self._tracks(route, since, is_exact=True), max(find.tick - since - 2, 0)

        def those_there(index: int) -> list[BodyTrack]:
            was, boxes = recording.frames[index].player, ((t, t.box_in(index)) for t in tracks.all)
            return [
                t for t, at in boxes if at and was and (at.centre - was.centre).length <= SAME_PX
            ]

        before = next(filter(those_there, range(latest, 0, -1)), 0)
        own = those_there(before)
        path = [own[0].box_in(index) for index in range(len(recording.frames))] if own else []
        for seen, example in self._suspects(route, since, tracks):
            is_alike = seen.symptom.kind == fault.kind and _is_at(example.encounter, fault.solid)
            if is_alike or (example.encounter.track in own and example.encounter.last > before):
                return Retry("still there", self._find_of(seen, example, tracks), path=path)
        met = (each for each in encounters_in(tracks) if each.track in own)
        # One that parts from the find before it gets there may miss the fault by luck.
        same = (e for e in met if e.last >= before and (before == latest or e.first - 1 <= before))
        is_heeded = any(each.fate in HEEDED and _is_at(each, fault.solid) for each in same)
        # A ball that the bat's end has hit comes squarely to no face.
        has_come = fault.kind == STUCK.name and before >= latest - _INTO_A_RATTLE
        is_free = has_come and any(t.box_in(before + RATTLE_TICKS) for t in own)
        # A bullet that ends in its second frame has made no step to go by.
        is_spent = any(t.is_destroyed and t.first == latest and len(t.things) == 1 for t in own)
        if is_heeded or is_free or is_spent:
            return Retry("fixed", path=path)
        doubt = f"Its keys no longer bring {fault.body} to that place in the same way"
        return Retry("no longer reached", None, doubt, path=path)

    def _tracks(self, route: Route, since: int, is_exact: bool = False) -> Tracks:
        process, sources = self._examiner.plain, self._census.sources
        reply = process.play(route, since, mark=is_exact, is_exact=is_exact, bodies=sources)
        return Tracks(reply, self._census, self._kinds)

    def _suspects(
        self, route: Route, since: int, tracks: Tracks
    ) -> Iterator[tuple[RouteSighting, Example]]:
        for met in encounters_in(tracks):
            if seen := sighting_of(example := Example(route, since, met), self._census):
                yield seen, example

    def _find_of(self, seen: RouteSighting, example: Example, tracks: Tracks) -> GameFind:
        """The frames are told with the body in the player's place."""
        (route, since, met), span = example, seen.what
        assert isinstance(span, Span)
        track, frames = met.track, list[GameFrame]()
        for index, thing in enumerate(track.things, track.first):
            around = tracks.near(index, thing.box.grown(SHOWN_REACH_PX))
            near = [each for _, each in around if each.kind != EDGE or each == met.obstacle]
            frames.append(GameFrame(route[since + index], thing.box, near))
        tick = span.tick + _INTO_A_RATTLE * (span.first.kind == STUCK.name)
        age, first_tick = tick - since - 1 - track.first, since + 1 + track.first
        wish = track.step(age - 1) if age > 1 and span.first.kind == TELEPORT.name else None
        move = Move(track.things[age - 1].box, track.things[age].box, wish, is_logged=True)
        body = met.body.kind.holder, self._census.sources
        replay = Replay(route, first_tick, frames, [span], {tick: move}, None, *body)
        find = self._examiner.explained(replay, dataclasses.replace(span, tick=tick), span.first)
        return dataclasses.replace(find, symptom=seen.symptom)


def _is_at(met: Encounter, solid: Solid | None) -> bool:
    return bool(met.obstacle.box.touches(solid.box) if met.obstacle and solid else not solid)
