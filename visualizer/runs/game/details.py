"""What a find keeps of a game, so that it can be shown with no game at hand."""

from collections.abc import Sequence

from msgspec.structs import replace

from visualizer.core import limits
from visualizer.core.geometry import Box
from visualizer.core.phrases import phrase
from visualizer.guests.failures import failure_of
from visualizer.guests.game_failures import gist_of
from visualizer.guests.game_protocol import GameReply
from visualizer.guests.game_script import Game
from visualizer.guests.protocol import RawFailure
from visualizer.guests.source import SourceLine
from visualizer.referee.fault import Cause
from visualizer.referee.flow import places_by_step
from visualizer.referee.kinds import ERROR
from visualizer.referee.line_blame import Culprit
from visualizer.referee.move import Move
from visualizer.runs.game.evidence import Role
from visualizer.runs.game.frames import GameFrame, name_of
from visualizer.runs.game.judging import PLAYER
from visualizer.runs.game.recording import Detail, RanLine, Snapshot, ToldFault
from visualizer.runs.game.roles import GameRoles
from visualizer.runs.game.roots import Root

_NEIGHBOURS = 7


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
