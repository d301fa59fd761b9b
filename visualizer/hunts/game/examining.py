"""Playing a sighting again to make a find of it: does it repeat, and which line did it?"""

import dataclasses
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Self

from msgspec.structs import replace

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.text import Phrase, phrase
from visualizer.hunts.game.details import detail_in, first_turn, sources_of
from visualizer.hunts.game.experiments.lab import Lab
from visualizer.hunts.game.experiments.suspects import Replay, Suspect
from visualizer.hunts.game.experiments.understanding import Understanding
from visualizer.hunts.game.filming import (
    AFTER_FRAMES,
    SHOWN_BEFORE,
    SHOWN_REACH_PX,
    Filmer,
    played_on,
)
from visualizer.hunts.game.frames import frames_in
from visualizer.hunts.game.judging import PLAYER, spans_in
from visualizer.hunts.game.missed_tests import MissedTests
from visualizer.hunts.game.recording import (
    Cast,
    Detail,
    GameFind,
    GameNames,
    RanLine,
    Recording,
    game_find,
    snapshots_of,
)
from visualizer.hunts.game.roots import RootFinder, is_put_there
from visualizer.hunts.game.sightings import RouteSighting, sightings_in, symptom_of
from visualizer.hunts.game.tolerances import PIXEL
from visualizer.referee.faults import ERROR, Cause, Fault
from visualizer.referee.groups import Span
from visualizer.referee.line_blame import LINE_UNKNOWN, Culprit, deciding_line
from visualizer.referee.move import Move
from visualizer.referee.roots import Root, with_root
from visualizer.referee.solids import Solid
from visualizer.referee.stale_copies import stale_copy
from visualizer.usercode.game.process import Failures, GameProcess, gist_of
from visualizer.usercode.game.protocol import GameReply, Place, Route, edits_in, holds_of
from visualizer.usercode.game.script import Game
from visualizer.usercode.protocol import RawFailure, SourceLine, failure_of

LEAD_FRAMES = 100
_FOLLOWED_FRAMES, _MOST_FRAMES_INSIDE = 2, 300
_SURE_KINDS = ("teleport", "tunnel", "inside", "error")
_UNKNOWN = Cause("game", LINE_UNKNOWN, deed="unknown")


class Examiner:
    """What happens is taken from a plain process. A second follows the values, to explain it."""

    def __init__(self, game: Game, failures: Failures | None = None) -> None:
        self.game, self.plain = game, GameProcess(game, failures)
        self._followed = GameProcess(game, is_followable=True)
        self.filmer = Filmer(self._followed)
        self.meant: list[Fault] = []
        """The leaps that it has excused, for the user to check."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.plain, self._followed:
            pass

    def interrupt(self) -> None:
        self.plain.interrupt()
        self._followed.interrupt()

    def use(self, known: Understanding) -> Self:
        self.kinds, self.controls, self._home = known.kinds, known.controls, known.player
        self.plain.watched = self._followed.watched = known.watched
        self.lab = Lab(self.plain)
        self.lab.watched, self.lab.controls = known.watched, known.controls
        self.lab.lattice = known.kinds.lattice
        stops = known.survey.lab.stops if known.survey else {}
        self._missed = MissedTests(self.game, self._followed, stops, known.controls.is_top_down)
        return self

    def replay(self, route: Route, lead: int = LEAD_FRAMES, after: int = AFTER_FRAMES) -> Replay:
        """It goes on a little, with the last keys held."""
        since, whole = max(len(route) - lead, 0), played_on(route, after)
        reply = self.plain.play(whole, since, True, is_exact=True, reach=SHOWN_REACH_PX)
        frames = frames_in(reply, whole[since:])
        spans, moves = spans_in(frames, since + 1, self.kinds, self.controls)
        failure = None
        if reply.failure and reply.failure.kind != "unsupported":
            failure = max(since + reply.played, 1), reply.failure
        return Replay(whole, since + 1, frames, spans, moves, failure)

    def sightings(self, route: Route, since: int) -> Iterator[RouteSighting]:
        frames = frames_in(reply := self.plain.play(route, since), route[since:])
        return sightings_in(route, since, reply, frames, self.kinds, self.controls)

    def confirm(self, seen: RouteSighting, lasted: int | None = None) -> GameFind | bool:
        """True if it happens again and the game means it; False if it does not happen again."""
        symptom, end = seen.symptom, len(seen.route)
        if lasted is None:
            lasted = seen.what.worst_tick - seen.what.tick if isinstance(seen.what, Span) else 0
        lead = LEAD_FRAMES if symptom.kind in ("bias", "left-behind") else SHOWN_BEFORE + lasted
        replay = self.replay(seen.route, lead)
        if replay.failure and symptom_of(replay.failure[1]) == symptom:
            return self.failure_find(replay)
        alike = [span for span in replay.spans if symptom_of(span)[:2] == symptom[:2]]
        alike = [span for span in alike if span.tick <= end <= span.last_tick + 1]
        finds = (self.find_of(replay, span) for span in alike)
        return next(filter(None, finds), None) or bool(alike)

    def as_it_was_seen(self, seen: RouteSighting) -> GameFind | None:
        """For a game that does not repeat. With no second look, only the plain kinds are sure."""
        tick, frames = len(seen.route), list(seen.frames)
        if isinstance(seen.what, RawFailure):
            replay = Replay(seen.route, tick - len(frames), frames, [], {}, (tick, seen.what))
            return dataclasses.replace(self.failure_find(replay), repeats=False)
        if seen.symptom.kind not in _SURE_KINDS or not seen.symptom.is_serious:
            return None
        replay = Replay(seen.route, tick - len(frames) + 1, frames, [], {}, None)
        find = self._recorded(replay, seen.what.worst.blamed(PLAYER, _UNKNOWN), (tick, tick))
        return dataclasses.replace(find, repeats=False)

    def failure_find(self, replay: Replay) -> GameFind:
        assert replay.failure is not None
        (tick, failure), game = replay.failure, self.game
        player = replay.frames[-1].player if replay.frames else None
        cause, detail, source = Cause("game", deed=failure.kind), Detail(), None
        if at := failure.at:
            file = game.name_of(at.file)
            source = SourceLine(file, game.lines_in(at.file), at.number, at.function, ())
            ran = [RanLine(file, at.number, at.function, at.variables, player)] if player else []
            step = 0 if ran else None
            cause = replace(cause, step=step, file=file, line=at.number, code=source.text)
            detail = Detail(ran, None, sources_of(game, [(at.file, at.number)]))
        words = failure_of(failure, source, "", limits.frame_seconds()).words
        cause = replace(cause, why=phrase("the game {failed}", failed=words))
        fault = ERROR.fault(phrase("cannot be played on")).blamed(PLAYER, cause)
        return self._recorded(replay, fault, (tick, tick), detail, gist_of(failure))

    def find_of(self, replay: Replay, span: Span, is_known: bool = False) -> GameFind | None:
        """None if the game seems to mean it, unless it `is_known` not to."""
        span = self._past_any_scroll(replay, span)
        fault, move = replace(span.first, is_serious=span.is_serious), replay.moves.get(span.tick)
        suspect = Suspect(self.lab, self.kinds, replay, span, self._home)
        is_meant = move and not (is_known or suspect.is_unmeant())
        if is_meant and not (fault.is_serious and fault.kind in ("teleport", "tunnel")):
            return None
        if move and fault.kind == "inside" and not fault.is_serious and suspect.is_stuck():
            what = phrase("{first}, and cannot get out", first=fault.what)
            fault = replace(fault, what=what, is_serious=True)
        if move and fault.kind == "gap" and fault.is_serious and suspect.closes_up():
            fault = replace(fault, is_serious=False)
        if move and fault.kind == "stuck":
            move = replay.moves[span.tick] = replace(move, wish=suspect.free_step)
        reply = self._watch(replay, span.tick)
        culprit = _culprit(fault, move, reply)
        if move and reply.flow and fault.kind in ("teleport", "gap") and not is_known:
            is_meant = is_meant or (all(move.moved) and is_put_there(reply.flow))
        # A place that was never pushed out needs no solid to throw the player when it is copied.
        if is_meant and not (reply.flow and stale_copy(reply.flow)):
            if culprit and move and not fault.cause.condition:
                cause = culprit.cause("game", fault, move, self.game)
                self.meant.append(fault.blamed(PLAYER, cause))
            return None
        if fault.kind == "bias" and fault.size > PIXEL and not (culprit or is_known):
            return None  # With no rounding to show, it may as well be a wind.
        return self.explained(replay, span, fault, reply)

    def explained(
        self, replay: Replay, span: Span, fault: Fault, watched: GameReply | None = None
    ) -> GameFind:
        """With its lines. `watched` is its frame, if that has been followed already."""
        reply, move = watched or self._watch(replay, span.tick), replay.moves.get(span.tick)
        finder = RootFinder(replay, self.kinds, partial(self._watch, replay), self._missed)
        culprit = _culprit(fault, move, reply)
        root = finder.root_of(fault, span.tick, reply, culprit)
        was_inside = not replay.body and finder.is_inside(span.tick - 1)
        if root is None and was_inside:
            root = self._root_of_the_throw_before(replay.route[: span.tick])
        blamed = [(each.file, each.line) for each in (culprit and culprit.at, root) if each]
        deciding = first_turn(culprit, reply) if culprit else None
        detail, steps = detail_in(self.game, reply, move, deciding, blamed)
        cause = _UNKNOWN
        if culprit and move:
            cause = culprit.cause("game", fault, move, self.game)
            cause = replace(cause, step=steps.get(deciding))
            if culprit.deed == "pushes" and was_inside:
                cause = replace(cause, deed="ejects")
            fault = _with_its_wish(fault, move, culprit)
        cause = replace(cause, condition=span.first.cause.condition)
        cause = with_root(cause, root, self.game, span.tick) if root else cause
        fault = _with_its_worst(fault, span).blamed(fault.body, cause)
        return self._recorded(replay, fault, (span.tick, span.last_tick), detail)

    def _root_of_the_throw_before(self, route: Route) -> Root | None:
        """Of one that has put the player in the wall where the route leaves it, maybe long ago."""
        replay, end = self.replay(route, _MOST_FRAMES_INSIDE, 0), len(route)
        finder = RootFinder(replay, self.kinds, partial(self._watch, replay), self._missed)
        for throw in (each for each in replay.spans if each.first.kind == "teleport"):
            if throw.tick < end and all(map(finder.is_inside, range(throw.tick, end))):
                reply = self._watch(replay, throw.tick)
                culprit = _culprit(throw.first, replay.moves.get(throw.tick), reply)
                root = finder.root_of(throw.first, throw.tick, reply, culprit)
                # It may itself follow an earlier throw.
                return root and root._replace(tick=root.tick or throw.tick, is_sure=False)
        return None

    def detail_of(self, route: Route, home: Route) -> Detail:
        """Of its last frame. A checkpoint is kept at `home`."""
        self.plain.home = self._followed.home = home
        reply = self._watch(self.replay(route, _FOLLOWED_FRAMES, 0), len(route))
        boxes = [frame.player for frame in reply.frames[-2:] if frame.player]
        detail = detail_in(self.game, reply, Move(boxes[0], boxes[-1], None) if boxes else None)[0]
        return replace(detail, picture=next(iter(self.filmer.film(route, 1, None).pictures), None))

    def _recorded(
        self,
        replay: Replay,
        fault: Fault,
        ticks: tuple[int, int],
        detail: Detail | None = None,
        gist: str = "",
    ) -> GameFind:
        lead = LEAD_FRAMES if fault.kind == "bias" else SHOWN_BEFORE
        first = min(max(ticks[0] - lead, replay.first_tick), ticks[0])
        shown = replay.at(first, len(replay.frames))
        frames = list(snapshots_of(shown, (lambda _: "solid") if replay.body else self.kinds.of))
        watched, edits = self.lab.watched, edits_in(replay.route)
        names = GameNames(watched.player, tuple(source.holder for source in watched.solids))
        cast = Cast(names, replay.body)
        places = {at: edit for at in edits for edit in edits[at] if isinstance(edit, Place)}
        played = holds_of(replay.route), cast, first, frames, detail or Detail(), places
        recording = Recording(self.game.script.name, self.game.seed, *played)
        # What a game's solid is, is no part of the cause.
        solid = fault.solid and Solid(fault.solid.box, fault.solid.owner)
        fault = replace(fault, what=_in_frames(fault.what), solid=solid)
        return game_find(fault, ticks, recording, gist)

    def _past_any_scroll(self, replay: Replay, span: Span) -> Span:
        """A scroll may follow the player a frame late, and so seem to be what stopped it."""
        is_a_lasting_gap = span.first.kind == "gap" and span.last_tick > span.tick + 2
        may_scroll = is_a_lasting_gap and self.lab.watched.anchor
        if may_scroll and any(self._watch(replay, span.tick).scroll):
            return dataclasses.replace(span, tick=span.tick + 1)
        return span

    def _watch(self, replay: Replay, tick: int, solid: Box | None = None) -> GameReply:
        """Empty if following the game's values changed what it did."""
        since, route = max(tick - _FOLLOWED_FRAMES, 0), replay.route[:tick]
        plain = [frame.player for frame in replay.at(since + 1, tick - since)]
        with suppress(InputError):
            reply = self._followed.play(
                route,
                since,
                followed=tick - since,
                solid=solid,
                spied=1,
                is_exact=True,
                reach=SHOWN_REACH_PX,
                bodies=replay.sources,
                subject=tuple(filter(None, plain)) if replay.body else (),
            )
            # Any other body has a flow only if it ends where it did before.
            if replay.body or (plain and plain == [f.player for f in reply.frames][-len(plain) :]):
                return reply
        return GameReply()


def _in_frames(what: Phrase) -> Phrase:
    """The referee's tick is a game's frame."""
    inner = {name: _in_frames(to) for name, to in what.facts.items() if isinstance(to, Phrase)}
    return Phrase(what.template.replace(" tick", " frame"), {**what.facts, **inner})


def _culprit(fault: Fault, move: Move | None, reply: GameReply) -> Culprit | None:
    """The game's own numbers are those of the screen, if it scrolls by moving its tiles."""
    flow, scroll = reply.flow, reply.scroll
    if move is None or flow is None:
        return None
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
    facts = {**fault.what.facts, "wish": Vec(*wish) + ZERO}
    return replace(fault, what=Phrase(fault.what.template, facts))


def _with_its_worst(fault: Fault, span: Span) -> Fault:
    if fault.kind != "inside" or span.worst.size < span.first.size + 1:
        return fault
    words = "{first}, and {most} px by frame {tick}"
    what = phrase(words, first=fault.what, most=span.worst.size, tick=span.worst_tick)
    return replace(fault, what=what, size=span.worst.size)
