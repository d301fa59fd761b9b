"""Playing a suspect frame again with its values followed: which line did it?"""

import dataclasses
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import Phrase, phrase
from visualizer.hunts.game.frames import GameFrame, frames_in, name_of
from visualizer.hunts.game.guessing.evidence import Role
from visualizer.hunts.game.guessing.intent import Replay, Suspect
from visualizer.hunts.game.guessing.roles import GameRoles
from visualizer.hunts.game.judging import PLAYER, spans_in
from visualizer.hunts.game.recording import Detail, GameSetup, RanLine, Snapshot, ToldFault
from visualizer.hunts.game.roots import Root, RootFinder, with_root
from visualizer.referee.faults import ERROR, Cause, Fault
from visualizer.referee.flow import Flow, places_by_step
from visualizer.referee.groups import Span
from visualizer.referee.line_blame import LINE_UNKNOWN, Culprit, deciding_line
from visualizer.referee.move import Move
from visualizer.usercode.game.process import GameProcess, gist_of
from visualizer.usercode.game.protocol import GameReply, Route, holding
from visualizer.usercode.game.script import Game
from visualizer.usercode.protocol import RawFailure, SourceLine, failure_of

_NEIGHBOURS = 7
LEAD_FRAMES, AFTER_FRAMES = 100, 12
SHOWN_REACH_PX = 240
_FOLLOWED_FRAMES = 2


def detail_in(
    game: Game,
    reply: GameReply,
    move: Move | None,
    culprit: Culprit | None,
    root: Root | None = None,
) -> tuple[Detail, dict[int | None, int]]:
    """Only the lines of functions that move the player. Also their new places in the list."""
    flow, lines = reply.flow, reply.lines
    if move is None or flow is None:
        return Detail([], reply.picture), {}
    places = places_by_step(flow, move.start, move.end, len(lines))
    reach = 2 * max(move.start.size) + move.moved.length
    steps = [write.step for axis in (0, 1) for write in flow.track(axis, reach)]
    steps += [culprit.at.step] if culprit else []
    wanted = {(lines[step].file, lines[step].function) for step in steps if step is not None}
    kept = [i for i, line in enumerate(lines) if (line.file, line.function) in wanted]
    ran = [
        RanLine(
            game.name_of(lines[i].file),
            lines[i].number,
            lines[i].function,
            lines[i].variables,
            places[i],
        )
        for i in kept
    ]
    quoted = [(lines[i].file, lines[i].number) for i in kept]
    quoted += [(culprit.at.file, culprit.at.line)] if culprit else []
    quoted += [(root.write.file, root.write.line)] if root else []
    return Detail(ran, reply.picture, _sources_of(game, quoted)), {
        i: at for at, i in enumerate(kept)
    }


def told_failure(
    game: Game, tick: int, raw_failure: RawFailure, player: Box | None
) -> tuple[ToldFault, Detail]:
    at, cause, detail = raw_failure.at, Cause("game", deed=raw_failure.kind), Detail()
    source = (
        SourceLine(game.name_of(at.file), game.lines_in(at.file), at.number, at.function, ())
        if at
        else None
    )
    failure = failure_of(raw_failure, source, "", limits.frame_seconds())
    cause = replace(cause, why=phrase("the game {failed}", failed=failure.words))
    if at and source:
        cause = replace(
            cause,
            step=0 if player else None,
            file=source.file,
            line=source.number,
            code=source.text,
        )
        ran = [RanLine(source.file, at.number, at.function, at.variables, player)] if player else []
        detail = Detail(ran, None, _sources_of(game, [(at.file, at.number)]))
    fault = ERROR.fault(phrase("cannot be played on")).blamed(PLAYER, cause)
    return replace(ToldFault.of(fault, tick, tick), gist=gist_of(raw_failure)), detail


def _sources_of(game: Game, lines: Sequence[tuple[str, int]]) -> dict[str, dict[int, str]]:
    found: dict[str, dict[int, str]] = {}
    for file in dict.fromkeys(file for file, _ in lines):
        numbers = {
            n + by for own, n in lines if own == file for by in range(-_NEIGHBOURS, _NEIGHBOURS + 1)
        }
        found[game.name_of(file)] = {
            n: text for n, text in enumerate(game.lines_in(file), 1) if n in numbers
        }
    return found


def shots_of(
    frames: Sequence[GameFrame], roles: GameRoles, before: GameFrame | None = None
) -> list[Snapshot]:
    shots, near = [], before.near if before else None
    for frame in frames:
        told: list[tuple[str, Role, Box]] = [
            (name_of(t.sort), role, t.box)
            for t in frame.near
            if (role := roles.of(t.sort)) != "prop"
        ]
        is_same, near = near is not None and list(frame.near) == list(near), frame.near
        shots.append(
            Snapshot(frame.player, None if is_same else told, frame.mask[0] if frame.mask else None)
        )
    return shots


class Examiner:
    def __init__(self, plain: GameProcess, followed: GameProcess, cast: GameSetup) -> None:
        """What happens is taken from the `plain` session. The other only explains it."""
        self._plain, self._followed, self.game, self.cast = plain, followed, plain.game, cast
        plain.watched = followed.watched = cast.watched
        self.roles = GameRoles(
            cast.controls, not cast.roles, given=dict(cast.roles), inset=cast.inset
        )
        self.meant: list[Fault] = []
        """The leaps that it has excused, for the user to check."""

    def replay(self, route: Route, lead: int = LEAD_FRAMES, after: int = AFTER_FRAMES) -> Replay:
        """It goes on a little, with the last keys held."""
        since, whole = max(len(route) - lead, 0), route + (holding(*route[-1].keys),) * after
        reply = self._plain.play(whole, since, True, is_exact=True, reach=SHOWN_REACH_PX)
        frames = frames_in(reply, whole[since:])
        self.roles.note_sorts(frames)
        spans, moves = spans_in(frames, since + 1, self.roles, self.cast.controls)
        raw_failure = (
            reply.failure if reply.failure and reply.failure.kind != "unsupported" else None
        )
        failure = (max(since + reply.played, 1), raw_failure) if raw_failure else None
        return Replay(whole, since + 1, frames, spans, moves, failure)

    def verdict(
        self, replay: Replay, span: Span, is_known: bool = False
    ) -> tuple[ToldFault, Detail] | None:
        """None if the game seems to mean it, unless it `is_known` not to."""
        span = self._past_any_scroll(replay, span)
        fault, move = replace(span.first, is_serious=span.is_serious), replay.moves.get(span.tick)
        reply = self._watch(replay, span.tick)
        culprit = _culprit(fault, move, reply.flow, reply.scroll) if move and reply.flow else None
        suspect = Suspect(self._plain, self.cast, self.roles, replay, span, culprit, reply)
        if move and not (is_known or suspect.is_unmeant()):
            self._note_as_meant(fault, culprit)
            return None
        history = RootFinder(replay, self.roles, lambda tick: self._watch(replay, tick).flow)
        root = (
            history.root_of(span.tick, reply.flow, culprit)
            if reply.flow and fault.kind != "bias"
            else None
        )
        detail, steps = detail_in(self.game, reply, move, culprit, root)
        cause = Cause("game", LINE_UNKNOWN, deed="unknown")
        if culprit and move:
            cause = self._cause(culprit, steps.get(culprit.at.step))
            fault = _with_its_wish(fault, move, culprit)
        cause, line = replace(cause, condition=span.first.cause.condition), None
        if root:
            own = self._cause(Culprit(root.write, "moves", root.axis))
            cause, line = with_root(cause, root, own, span.tick)
        told = ToldFault.of(
            _with_its_worst(fault, span).blamed(PLAYER, cause), span.tick, span.last_tick
        )
        return replace(told, root=line), detail

    def _past_any_scroll(self, replay: Replay, span: Span) -> Span:
        """A scroll may follow the player a frame late, and so seem to be what stopped it."""
        is_a_lasting_gap = span.first.kind == "gap" and span.last_tick > span.tick + 2
        if (
            is_a_lasting_gap
            and self.cast.watched.anchor
            and any(self._watch(replay, span.tick).scroll)
        ):
            return dataclasses.replace(span, tick=span.tick + 1)
        return span

    def _cause(self, culprit: Culprit, step: int | None = None) -> Cause:
        file = culprit.at.file
        return culprit.cause("game", self.game.name_of(file), self.game.lines_in(file), step)

    def _note_as_meant(self, fault: Fault, culprit: Culprit | None) -> None:
        is_a_leap = fault.kind == "teleport" and not fault.cause.condition
        if fault.is_serious and (is_a_leap or fault.kind == "tunnel") and culprit:
            self.meant.append(fault.blamed(PLAYER, self._cause(culprit)))

    def detail_of(self, route: Route) -> Detail:
        """Of its last frame."""
        reply = self._watch(self.replay(route, _FOLLOWED_FRAMES, 0), len(route))
        boxes = [frame.player for frame in reply.frames[-2:] if frame.player]
        return detail_in(
            self.game, reply, Move(boxes[0], boxes[-1], None) if boxes else None, None
        )[0]

    def _watch(self, replay: Replay, tick: int) -> GameReply:
        """Empty if following the game's values changed what it did."""
        since = max(tick - _FOLLOWED_FRAMES, 0)
        asked: dict[str, Any] = {
            "followed": tick - since,
            "is_exact": True,
            "reach": SHOWN_REACH_PX,
        }
        with suppress(InputError):
            reply = self._followed.play(replay.route[:tick], since, **asked)
            plain = [frame.player for frame in replay.at(since + 1, tick - since)]
            if plain and plain == [frame.player for frame in reply.frames][-len(plain) :]:
                return reply
        return GameReply()


def _culprit(fault: Fault, move: Move, flow: Flow, scroll: Vec) -> Culprit | None:
    """The game's own numbers are those of the screen, if it scrolls by moving its tiles."""
    solid = fault.solid and replace(fault.solid, box=fault.solid.box.moved(scroll))
    # What it asked for in a long frame is too rough a guess to tell a push from a step.
    is_a_step = fault.kind == "inside" or (fault.kind == "tunnel" and fault.cause.condition)
    wish = -move.moved if fault.kind == "jitter" else None if is_a_step else move.wish
    shifted = replace(move, start=move.start.moved(scroll), end=move.end.moved(scroll), wish=wish)
    return deciding_line(replace(fault, solid=solid), shifted, flow)


def _with_its_wish(fault: Fault, move: Move, culprit: Culprit) -> Fault:
    """The frame's writes show the step as it was before the line changed it."""
    if "wish" not in fault.what.facts or culprit.deed != "pushes" or fault.kind != "teleport":
        return fault
    wish = list(move.moved)
    wish[culprit.axis] -= culprit.by
    return replace(
        fault, what=Phrase(fault.what.template, {**fault.what.facts, "wish": Vec(*wish) + ZERO})
    )


def _with_its_worst(fault: Fault, span: Span) -> Fault:
    if fault.kind != "inside" or span.worst.size < span.first.size + 1:
        return fault
    words = "{first}, and {most} px by frame {tick}"
    what = phrase(words, first=fault.what, most=span.worst.size, tick=span.worst_tick)
    return replace(fault, what=what, size=span.worst.size)
