"""Turning suspicions into finds, and playing a find again on the game as it now is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from visualizer.core.geometry import Box
from visualizer.core.text import tidy
from visualizer.hunts.game.examining import LEAD_FRAMES, Examiner, shots_of, told_failure
from visualizer.hunts.game.frames import frames_in
from visualizer.hunts.game.guessing.intent import Replay
from visualizer.hunts.game.judging import PLAYER
from visualizer.hunts.game.recording import Detail, Recording, ToldFault
from visualizer.hunts.game.shrinking import shrink
from visualizer.hunts.game.suspects import Sighting, Symptom, sightings_in, symptom_of
from visualizer.referee.faults import FAULT_KINDS, Cause, Fault
from visualizer.referee.groups import Origin
from visualizer.referee.line_blame import LINE_UNKNOWN
from visualizer.usercode.game.process import GameProcess
from visualizer.usercode.game.protocol import Route, holds_of, in_words, route_of
from visualizer.usercode.protocol import RawFailure

VERSION = 1
_SHOWN_BEFORE = 30
_SURE_KINDS = ("teleport", "tunnel", "inside", "error")


@dataclass(frozen=True)
class GameFind:
    recording: Recording
    symptom: Symptom
    count: int = 1

    @property
    def fault(self) -> Fault:
        return self.recording.fault.fault(PLAYER)

    @property
    def origin(self) -> Origin:
        origin = Origin.of(self.fault)
        return origin._replace(how=self.recording.fault.gist or origin.how)

    @property
    def route(self) -> Route:
        """To the frame in which it first shows."""
        return route_of(self.recording.keys)[: self.recording.fault.tick]

    @property
    def start(self) -> Box | None:
        recording = self.recording
        shots = recording.frames[: max(recording.fault.tick - recording.first_tick, 1)]
        return shots[-1].player if shots else None

    @property
    def cure(self) -> str:
        """Only where the line itself is the evidence."""
        fault = self.fault
        fits = (fault.kind, fault.cause.deed) in (
            ("bias", "rounds"),
            ("gap", "stops"),
            ("gap", "skips"),
        )
        if fault.cause.condition:
            return "Cap the time of a frame, or move in steps of a fixed length."
        return FAULT_KINDS[fault.kind].cure if fits else ""

    def to_dict(self) -> dict[str, Any]:
        start, recording, root = self.start, self.recording, self.recording.fault.root
        return self.fault.to_dict() | {
            "x": tidy(start.left) if start else None,
            "y": tidy(start.top) if start else None,
            "count": self.count,
            "tick": recording.fault.tick,
            "cure": self.cure,
            "repeats": recording.repeats,
            "involves": self.origin.involves or None,
            "keys": in_words(self.route),
            "root": root
            and {name: getattr(root, name) for name in ("file", "line", "code", "tick")},
        }


def confirmed(
    examiner: Examiner, symptom: Symptom, route: Route, lasted: int = 12
) -> GameFind | bool:
    """True if it happens again and the game means it; False if it does not happen again."""
    lead = LEAD_FRAMES if symptom.kind == "bias" else _SHOWN_BEFORE + lasted
    replay = examiner.replay(route, lead)
    if symptom.kind == "error" and replay.failure and symptom_of(replay.failure[1]) == symptom:
        return failure_find(examiner, replay)
    alike = [
        s
        for s in replay.spans
        if s.tick <= len(route) <= s.last_tick + 1 and symptom_of(s)[:2] == symptom[:2]
    ]
    for span in alike:
        if verdict := examiner.verdict(replay, span):
            return find_in(examiner, replay, symptom, *verdict)
    return bool(alike)


def failure_find(examiner: Examiner, replay: Replay) -> GameFind:
    assert replay.failure is not None
    player = replay.frames[-1].player if replay.frames else None
    told = told_failure(examiner.game, *replay.failure, player)
    return find_in(examiner, replay, symptom_of(replay.failure[1]), *told)


def find_in(
    examiner: Examiner, replay: Replay, symptom: Symptom, fault: ToldFault, detail: Detail
) -> GameFind:
    lead = LEAD_FRAMES if fault.kind == "bias" else _SHOWN_BEFORE
    first = min(max(fault.tick - lead, replay.first_tick), fault.tick)
    shots = shots_of(replay.at(first, len(replay.frames)), examiner.roles)
    played = holds_of(replay.route), examiner.cast, first, shots
    game = examiner.game
    return GameFind(
        Recording(VERSION, game.script.name, game.seed, fault, *played, detail), symptom
    )


def as_it_was_seen(examiner: Examiner, seen: Sighting) -> GameFind | None:
    """For a game that does not repeat. With no second look, only the plainest kinds are sure."""
    tick, frames, detail = len(seen.route), list(seen.frames), Detail()
    if isinstance(seen.what, RawFailure):
        player = frames[-1].player if frames else None
        fault, detail = told_failure(examiner.game, tick, seen.what, player)
    elif seen.symptom.kind in _SURE_KINDS and seen.symptom.is_serious:
        cause = Cause("game", LINE_UNKNOWN, deed="unknown")
        fault = ToldFault.of(seen.what.worst.blamed(PLAYER, cause), tick, tick)
    else:
        return None
    first = tick - len(frames) + (not isinstance(seen.what, RawFailure))
    find = find_in(
        examiner, Replay(seen.route, first, frames, [], {}, None), seen.symptom, fault, detail
    )
    return GameFind(replace(find.recording, repeats=False), seen.symptom)


def shrunk(
    session: GameProcess,
    examiner: Examiner,
    find: GameFind,
    fixed: int,
    has_time: Callable[[], bool],
) -> GameFind:
    """It stays as it was, unless the shorter route has the same cause."""

    def check(route: Route, changed: int) -> Route | None:
        since = max(min(changed, len(route) - LEAD_FRAMES), fixed, 3) - 3
        reply = session.play(route, since)
        frames = frames_in(reply, route[since:])
        examiner.roles.note_sorts(frames)
        seen = sightings_in(route, since, reply, frames, examiner.roles, examiner.cast.controls)
        return next((each.route for each in seen if find.symptom.is_like(each.symptom)), None)

    told = find.recording.fault
    if find.fault.cause.deed in ("hung", "died") or not find.recording.repeats:
        return find  # Each try would take seconds, or tell nothing.
    whole = route_of(find.recording.keys)[: min(told.last_tick, told.tick + 12)]
    route = shrink(whole, fixed, check, has_time)
    again = confirmed(examiner, find.symptom, route) if route != whole else None
    if isinstance(again, GameFind) and again.origin == find.origin:
        return GameFind(again.recording, find.symptom, find.count)
    return find
