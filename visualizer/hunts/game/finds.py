"""Turning suspicions into finds, and playing a find again on the game as it now is."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from visualizer.core.geometry import Box
from visualizer.core.text import tidy
from visualizer.guests.game import Session
from visualizer.guests.game_script import Game
from visualizer.guests.inputs import Route, holds_of, in_words, route_of
from visualizer.guests.protocol import Mishap
from visualizer.hunts.game.shrinking import shrink
from visualizer.hunts.game.suspects import Sighting, Symptom, sightings_in, symptom_of
from visualizer.referee.fault import Cause, Fault
from visualizer.referee.groups import Origin
from visualizer.referee.kinds import FAULT_KINDS
from visualizer.referee.line_blame import LINE_UNKNOWN
from visualizer.runs.game.details import shots_of, told_failure
from visualizer.runs.game.examining import LEAD_FRAMES, Examiner
from visualizer.runs.game.frames import frames_in
from visualizer.runs.game.intent import Replay
from visualizer.runs.game.judging import PLAYER
from visualizer.runs.game.recording import Detail, Recording, ToldFault

VERSION = 1
_SHOWN_BEFORE = 30
_SURE_KINDS = ("teleport", "tunnel", "inside", "error")
Outcome = Literal["fixed", "still there", "no longer reached"]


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
        return Origin.of(self.fault)

    @property
    def route(self) -> Route:
        """To the frame in which it first shows."""
        return route_of(self.recording.keys)[: self.recording.fault.tick]

    @property
    def start(self) -> Box | None:
        return _start_of(self.recording, self.recording.fault.tick)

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
        start, recording = self.start, self.recording
        return self.fault.to_dict() | {
            "x": tidy(start.left) if start else None,
            "y": tidy(start.top) if start else None,
            "count": self.count,
            "tick": recording.fault.tick,
            "cure": self.cure,
            "repeats": recording.repeats,
            "involves": self.origin.involves or None,
            "keys": in_words(self.route),
            "root": msgspec.to_builtins(recording.fault.root),
        }


def _start_of(recording: Recording, tick: int) -> Box | None:
    shots = recording.frames[: max(tick - recording.first_tick, 1)]
    return shots[-1].player if shots else None


def confirmed(
    examiner: Examiner, game: Game, symptom: Symptom, route: Route, lasted: int = 12
) -> GameFind | bool:
    """True if it happens again and the game means it; False if it does not happen again."""
    replay = examiner.replay(
        route, LEAD_FRAMES if symptom.kind == "bias" else _SHOWN_BEFORE + lasted
    )
    if symptom.kind == "error" and replay.failure and symptom_of(replay.failure[1]) == symptom:
        return GameFind(_recording(examiner, game, replay, *_told(game, replay)), symptom)
    alike = [
        s
        for s in replay.spans
        if s.tick <= len(route) <= s.last_tick + 1 and symptom_of(s)[:2] == symptom[:2]
    ]
    for span in alike:
        if verdict := examiner.verdict(replay, span):
            return GameFind(_recording(examiner, game, replay, *verdict), symptom)
    return bool(alike)


def _told(game: Game, replay: Replay) -> tuple[ToldFault, Detail]:
    assert replay.failure is not None
    return told_failure(game, *replay.failure, replay.frames[-1].player if replay.frames else None)


def _recording(
    examiner: Examiner, game: Game, replay: Replay, fault: ToldFault, detail: Detail
) -> Recording:
    first = max(
        fault.tick - (LEAD_FRAMES if fault.kind == "bias" else _SHOWN_BEFORE), replay.first_tick
    )
    shots = shots_of(replay.frames[first - replay.first_tick :], examiner.roles)
    return Recording(
        VERSION,
        game.script.name,
        game.seed,
        fault,
        holds_of(replay.route),
        examiner.cast,
        first,
        shots,
        detail,
    )


def as_it_was_seen(examiner: Examiner, game: Game, seen: Sighting) -> GameFind | None:
    """For a game that does not repeat. With no second look, only the plainest kinds are sure."""
    tick, frames, detail = len(seen.route), seen.frames, Detail()
    if isinstance(seen.what, Mishap):
        fault, detail = told_failure(game, tick, seen.what, frames[-1].player if frames else None)
    elif seen.symptom.kind in _SURE_KINDS and seen.symptom.is_serious:
        cause = Cause("game", LINE_UNKNOWN, deed="unknown")
        fault = ToldFault.of(seen.what.worst.blamed(PLAYER, cause), tick, tick)
    else:
        return None
    first = tick - len(frames) + (seen.symptom.kind != "error")
    recording = Recording(
        VERSION,
        game.script.name,
        game.seed,
        fault,
        holds_of(seen.route),
        examiner.cast,
        first,
        shots_of(frames, examiner.roles),
        detail,
        False,
    )
    return GameFind(recording, seen.symptom)


def shrunk(
    session: Session, examiner: Examiner, find: GameFind, fixed: int, has_time: Callable[[], bool]
) -> GameFind:
    """It stays as it was, unless the shorter route has the same cause."""

    def check(route: Route, changed: int) -> Route | None:
        since = max(min(changed, len(route) - LEAD_FRAMES), fixed) - 3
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
    again = confirmed(examiner, session.game, find.symptom, route) if route != whole else None
    if isinstance(again, GameFind) and again.origin == find.origin:
        return GameFind(again.recording, find.symptom, find.count)
    return find


def replayed(game: Game, recording: Recording) -> tuple[Outcome, GameFind | None]:
    """With whatever serious fault the keys now lead to."""
    told = recording.fault
    # Once its cause is mended, the player is never inside the wall that it was thrown from.
    began = max(told.root.tick, recording.first_tick + 1) if told.root else told.tick
    start = _start_of(recording, began)
    route = route_of(recording.keys)[: min(told.last_tick, told.tick + LEAD_FRAMES // 2)]
    with Session(dataclasses.replace(game, seed=recording.seed), is_followable=True) as session:
        examiner = Examiner(session, recording.cast)
        replay = examiner.replay(route, LEAD_FRAMES + len(route) - told.tick)
        if replay.failure:
            find = GameFind(
                _recording(examiner, session.game, replay, *_told(game, replay)),
                symptom_of(replay.failure[1]),
            )
            return "still there" if told.kind == "error" else "no longer reached", find
        other = None
        for span in sorted(
            replay.spans,
            key=lambda span: (span.first.kind != told.kind, abs(span.tick - told.tick)),
        ):
            is_the_same = span.first.kind == told.kind and span.is_serious >= told.is_serious
            if (is_the_same or span.is_serious) and (verdict := examiner.verdict(replay, span)):
                other = GameFind(
                    _recording(examiner, session.game, replay, *verdict), symptom_of(span)
                )
                if is_the_same:
                    return "still there", other
                break
    now = [frame.player for frame in replay.at(began - 1)]
    is_there = start is None or any(
        box and (box.origin - start.origin).length <= min(start.size) / 2 for box in now
    )
    is_judged = any(
        examiner.roles.of(t.sort) != "prop" for frame in replay.frames for t in frame.near
    )
    is_fixed = is_there and recording.repeats and (is_judged or told.kind == "error")
    return "fixed" if is_fixed else "no longer reached", other
