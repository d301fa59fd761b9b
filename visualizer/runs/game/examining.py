"""Playing a suspect frame again with its values followed: which line did it?"""

from collections.abc import Sequence

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.phrases import Phrase, phrase
from visualizer.guests.failures import failure_of
from visualizer.guests.game import Game, Session
from visualizer.guests.game_protocol import GameReply
from visualizer.guests.inputs import Route, holding
from visualizer.guests.protocol import Mishap
from visualizer.guests.source import SourceLine
from visualizer.referee.fault import Cause, Fault
from visualizer.referee.flow import Flow, places_by_step
from visualizer.referee.kinds import ERROR
from visualizer.referee.line_blame import LINE_UNKNOWN, Culprit, deciding_line
from visualizer.referee.move import Move
from visualizer.referee.spans import Span
from visualizer.runs.game.frames import GameFrame, frames_in, name_of
from visualizer.runs.game.intent import Replay, Suspect
from visualizer.runs.game.judging import PLAYER, spans_in
from visualizer.runs.game.recording import Cast, Detail, RanLine, Shot, ToldFault
from visualizer.runs.game.roles import Role, Roles

LEAD_FRAMES, AFTER_FRAMES = 100, 12
SHOWN_REACH_PX = 240
_FOLLOWED_FRAMES = 2
_NEIGHBOURS = 7


class Examiner:
    def __init__(self, session: Session, cast: Cast) -> None:
        """The session must be one that can follow values."""
        self._session, self._game, self.cast = session, session.game, cast
        session.watched = cast.watched
        self.roles = Roles(cast.controls, not cast.roles, given=dict(cast.roles), inset=cast.inset)

    def replay(self, route: Route, lead: int = LEAD_FRAMES, after: int = AFTER_FRAMES) -> Replay:
        """It goes on a little, with the last keys held."""
        since, whole = max(len(route) - lead, 0), route + (holding(*route[-1].keys),) * after
        reply = self._session.play(whole, since, True, is_exact=True, reach=SHOWN_REACH_PX)
        frames = frames_in(reply, whole[since:])
        self.roles.note_sorts(frames)
        spans, moves = spans_in(frames, since + 1, self.roles, self.cast.controls)
        failure = (max(since + reply.played, 1), reply.failure) if reply.failure else None
        return Replay(whole, since + 1, frames, spans, moves, failure)

    def verdict(self, replay: Replay, span: Span) -> tuple[ToldFault, Detail] | None:
        """None if the game seems to mean it."""
        fault, move = replace(span.first, is_serious=span.is_serious), replay.moves.get(span.tick)
        reply, culprit = self._watch(replay.route[: span.tick]), None
        if move and reply.flow:
            culprit = _culprit(fault, move, reply.flow, reply.scroll)
        if (
            move
            and not Suspect(
                self._session, self.cast, self.roles, replay, span, culprit, reply
            ).is_unmeant()
        ):
            return None
        detail, steps = self._detail(reply, move, culprit)
        cause = Cause("game", LINE_UNKNOWN, deed="unknown")
        if culprit and move:
            file, step = culprit.at.file, steps.get(culprit.at.step)
            cause = culprit.cause("game", self._game.name_of(file), self._game.lines_in(file), step)
            fault = _with_its_wish(fault, move, culprit)
        if span.worst.size >= span.first.size + 1 and fault.kind == "inside":
            what = phrase(
                "{first}, and {most} px by frame {tick}",
                first=fault.what,
                most=span.worst.size,
                tick=span.worst_tick,
            )
            fault = replace(fault, what=what, size=span.worst.size)
        cause = replace(cause, condition=span.first.cause.condition)
        return ToldFault.of(fault.blamed(PLAYER, cause), span.tick, span.last_tick), detail

    def detail_of(self, route: Route) -> Detail:
        """Of its last frame."""
        reply = self._watch(route)
        boxes = [frame.player for frame in reply.frames[-2:] if frame.player]
        return self._detail(reply, Move(boxes[0], boxes[-1], None) if boxes else None, None)[0]

    def _watch(self, route: Route) -> GameReply:
        asked = {
            "followed": min(_FOLLOWED_FRAMES, len(route)),
            "is_exact": True,
            "reach": SHOWN_REACH_PX,
        }
        return self._session.play(route, max(len(route) - _FOLLOWED_FRAMES, 0), False, **asked)

    def _detail(
        self, reply: GameReply, move: Move | None, culprit: Culprit | None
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
                self._game.name_of(lines[i].file),
                lines[i].number,
                lines[i].function,
                lines[i].variables,
                places[i],
            )
            for i in kept
        ]
        quoted = [(lines[i].file, lines[i].number) for i in kept]
        quoted += [(culprit.at.file, culprit.at.line)] if culprit else []
        return Detail(ran, reply.picture, sources_of(self._game, quoted)), {
            i: at for at, i in enumerate(kept)
        }


def told_failure(
    game: Game, tick: int, mishap: Mishap, player: Box | None
) -> tuple[ToldFault, Detail]:
    at, cause, detail = mishap.at, Cause("game", deed=mishap.kind), Detail()
    source = (
        SourceLine(game.name_of(at.file), game.lines_in(at.file), at.number, at.function, ())
        if at
        else None
    )
    cause = replace(
        cause, why=phrase("the game {failed}", failed=failure_of(mishap, source, "").words)
    )
    if at and source:
        cause = replace(
            cause,
            step=0 if player else None,
            file=source.file,
            line=source.number,
            code=source.text,
        )
        ran = [RanLine(source.file, at.number, at.function, at.variables, player)] if player else []
        detail = Detail(ran, None, sources_of(game, [(at.file, at.number)]))
    return ToldFault.of(
        ERROR.fault(phrase("cannot be played on")).blamed(PLAYER, cause), tick, tick
    ), detail


def sources_of(game: Game, lines: Sequence[tuple[str, int]]) -> dict[str, dict[int, str]]:
    found: dict[str, dict[int, str]] = {}
    for file in dict.fromkeys(file for file, _ in lines):
        numbers = {
            n + by for own, n in lines if own == file for by in range(-_NEIGHBOURS, _NEIGHBOURS + 1)
        }
        found[game.name_of(file)] = {
            n: text for n, text in enumerate(game.lines_in(file), 1) if n in numbers
        }
    return found


def _culprit(fault: Fault, move: Move, flow: Flow, scroll: Vec) -> Culprit | None:
    """The game's own numbers are those of the screen, if it scrolls by moving its tiles."""
    solid = fault.solid and replace(fault.solid, box=fault.solid.box.moved(scroll))
    wish = -move.moved if fault.kind == "jitter" else move.wish if fault.kind != "inside" else None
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


def shots_of(
    frames: Sequence[GameFrame], roles: Roles, before: GameFrame | None = None
) -> list[Shot]:
    shots, near = [], before.near if before else None
    for frame in frames:
        told: list[tuple[str, Role, Box]] = [
            (name_of(t.sort), role, t.box)
            for t in frame.near
            if (role := roles.of(t.sort)) != "prop"
        ]
        is_same, near = near is not None and list(frame.near) == list(near), frame.near
        shots.append(
            Shot(frame.player, None if is_same else told, frame.mask[0] if frame.mask else None)
        )
    return shots
