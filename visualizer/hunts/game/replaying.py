"""Playing a find's keys on the game as it now is. Is it fixed?

It is only if the same body meets the same solid, and has no fault. If the keys no longer lead
there, a search round the place decides.
"""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box
from visualizer.core.progress import Progress, unwatched
from visualizer.hunts.finds import Find, Retry
from visualizer.hunts.game.bodies.examining import BodyExaminer
from visualizer.hunts.game.choices import Focus, GameChoices, UndecidedError, check_harmless
from visualizer.hunts.game.details import NEIGHBOURS
from visualizer.hunts.game.examining import LEAD_FRAMES, Examiner
from visualizer.hunts.game.experiments.suspects import Replay
from visualizer.hunts.game.experiments.understanding import Understanding, understand_game
from visualizer.hunts.game.filming import AFTER_FRAMES, played_on
from visualizer.hunts.game.frames import GameFrame
from visualizer.hunts.game.hunting import hunt_game
from visualizer.hunts.game.recording import GameFind, Recording
from visualizer.hunts.game.report import GameHunt
from visualizer.hunts.game.sightings import sighted
from visualizer.hunts.game.surroundings import runs_in
from visualizer.hunts.game.tolerances import FLUSH_PX, SAME_PX
from visualizer.hunts.game.watches import walks_both_ways
from visualizer.referee.faults import Cause, Fault
from visualizer.referee.groups import Span
from visualizer.referee.twins import bare_code
from visualizer.usercode.game.protocol import IDLE, Route, holding
from visualizer.usercode.game.script import Game

_OUTCOMES = ("still there", "no longer reached", "fixed")
_SEEDS, _LATER_FRAMES = 16, 900
_SHORTEST_WAIT, _USUAL_WAIT, _MOST_SCREENS = 2, 45, 12


def retry(
    find: GameFind, game: Game, choices: GameChoices, progress: Progress = unwatched
) -> Retry[Recording]:
    """It is as far from fixed as the worst of its symptoms."""
    game = replace(game, seed=find.case.seed)
    with Examiner(game) as examiner:
        known, tries = _understood_again(find, examiner, choices), []
        for member in find.members:
            tries.append((member, result := _replayed(member, examiner, known)))
            if result.outcome == "still there":
                break
        if (lacking := examiner.plain.failures.unsupported) and result.outcome != "still there":
            raise InputError(f"{game.told(lacking)}.")
        worst, result = min(tries, key=lambda t: (_OUTCOMES.index(t[1].outcome), not t[1].find))
        if not known.doubt:
            again = result.find and examiner.filmer.filmed(result.find)
            after = examiner.filmer.played_again(find, known.kinds, tries[0][1].path)
            is_in_after = bool(again) and worst is tries[0][0] and result.is_in_after
            result = result._replace(find=again, after=after, is_in_after=is_in_after)
    lost = [member for member, each in tries if each.outcome == "no longer reached"]
    if result.outcome == "no longer reached" and not result.gone and all(f.repeats for f in lost):
        result = _searched_again(lost, game, choices, progress, result)
    return result._replace(new_code=_new_code(find, game))


def _replayed(find: GameFind, examiner: Examiner, known: Understanding) -> Retry[Recording]:
    """With its own keys alone."""
    if find.case.cast.body:
        result = BodyExaminer(examiner, known).retry(find)
    else:
        result = _Retrial(find, examiner, known).result()
    result = result._replace(is_in_after=bool(result.find))
    if result.outcome == "fixed" and find.fault.kind == "error":
        for error in _errors_nearby(find, examiner.game, known):
            if _code_of(error.fault.cause) == _code_of(find.fault.cause):
                return Retry("still there", error)
            result = result._replace(find=result.find or error)
    return result


def _new_code(find: GameFind, game: Game) -> list[str]:
    cause = find.fault.line_to_mend or find.fault.cause
    stored = find.case.detail.sources.get(cause.file or "", {})
    old = [text for number, text in stored.items() if abs(number - (cause.line or 0)) <= NEIGHBOURS]
    new = game.lines_in(str(game.script.parent / cause.file)) if cause.file and old else ()
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()[1:-1]
    written = (line for tag, _, _, a, b in changes if tag != "equal" for line in new[a:b])
    return [line.strip() for line in written if line.strip()]


def _searched_again(
    lost: Sequence[GameFind],
    game: Game,
    choices: GameChoices,
    progress: Progress,
    tried: Retry[Recording],
) -> Retry[Recording]:
    """A whole hunt, with a third of it round the first one's place. It must pass, and get there."""
    focus = Focus(path) if (path := _path_to(lost[0])) else None
    hunt = hunt_game(game, replace(choices, focus=focus), progress)
    tried, others = tried._replace(searched=hunt.frames), hunt.finds[: hunt.serious]
    for row in hunt.finds:
        if any(_is_the_same(old, new) for old in lost for new in row.members):
            return tried._replace(outcome="still there", find=row, is_in_after=False)
    if others and not tried.find:
        tried = tried._replace(find=others[0])
    if hunt.doubt or hunt.cut_short:
        why = hunt.doubt or "time ran out"
        return tried._replace(doubt=f"A search round its place gave no verdict, as {why}")
    if not all(_is_met(find, hunt) for find in lost):
        return tried._replace(doubt=f"{tried.doubt}, and a search did not meet it either")
    return tried._replace(outcome="fixed", doubt="")


def _path_to(find: GameFind) -> list[Box]:
    """The player's, up to the fault."""
    shots = find.case.frames[: find.tick - find.case.first_tick]
    return [shot.player for shot in shots if shot.player and not find.case.cast.body]


def _is_met(find: GameFind, hunt: GameHunt) -> bool:
    """Whether its solid is still there, and the hunt has tried the body on it."""
    known, solid = hunt.understanding, find.fault.solid
    if solid is None:
        return find.fault.kind == "bias" and hunt.is_even
    firm = [thing.box for thing in known.kinds.firm_among(known.level)]
    if find.case.cast.body:
        return any(hunt.judged.values()) and (known.census.has_a_bat or solid.box in firm)
    # The solid of a throw may be one that a player who is not thrown cannot touch.
    is_near = any(box.touches(place) for box in _path_to(find)[-1:] for place in hunt.reach.places)
    return any(map(solid.box.overlap, hunt.reach.touched)) or (is_near and solid.box in firm)


def _is_the_same(old: GameFind, new: GameFind) -> bool:
    """By its kind, its solid or its code. To be wrong here is only to call it unmended."""
    was, now = old.fault, new.fault
    lines = [{_code_of(c) for c in (f.cause, f.cause.root) if c and c.code} for f in (was, now)]
    is_alike = _share_a_solid(was, now) or lines[0] & lines[1] or was.kind == now.kind != "error"
    return bool(is_alike) and new.is_serious >= old.is_serious


def _share_a_solid(was: Fault, now: Fault) -> bool:
    return bool(was.solid and now.solid and was.solid.box.overlap(now.solid.box))


def _understood_again(find: GameFind, examiner: Examiner, choices: GameChoices) -> Understanding:
    """By what the game does. Only if that fails are the find's own names tried, as the user's."""
    names, routes = find.case.cast.watched, _screens_on_the_way(find)
    try:
        return understand_game(examiner.plain, choices, routes)
    except UndecidedError as error:
        undecided = Understanding.undecided(error)
    with suppress(InputError):
        player, solids = names.player, "".join(names.solids[:1])
        check_harmless(f"{player}, {solids}", "")  # A find may come from anyone.
        told = replace(choices, player=choices.player or player, solids=choices.solids or solids)
        return understand_game(examiner.plain, told, routes)
    return undecided


def _screens_on_the_way(find: GameFind) -> list[Route]:
    """Each menu that the hunt got past was followed by a wait."""
    route, holds = find.case.route, find.case.keys
    latest = min([max(find.tick - 2, 1), *find.case.places])
    starts = itertools.accumulate((hold[0] for hold in holds), initial=0)
    waits = (
        min(start + length, latest)
        for start, (frames, keys, mouse, _) in zip(starts, holds, strict=False)
        if frames > _SHORTEST_WAIT and not (keys or mouse)
        for length in (min(frames, _USUAL_WAIT), frames)
    )
    return [route[:end] for end in dict.fromkeys(waits)][:_MOST_SCREENS] or [route[:1]]


def _code_of(cause: Cause) -> str:
    return bare_code(cause.file or "", cause.code)


def _errors_nearby(find: GameFind, game: Game, known: Understanding) -> Iterator[GameFind]:
    """An edit may only have put it off, moved it to another key, or changed the luck."""
    route = find.case.route[: find.tick]
    for seed in range(game.seed, game.seed + _SEEDS):
        with Examiner(replace(game, seed=seed)) as examiner:
            tries = [played_on(route)]
            if seed == game.seed:
                tries += [route + (held,) * _LATER_FRAMES for held in (IDLE, route[-1])]
                for key in examiner.plain.about.keys:
                    tries.append(route[:-1] + (holding(key),) * 3 + (IDLE,) * AFTER_FRAMES)
            for each in tries:
                examiner.plain.play(each, len(route) - 1, mark=True)
            for failed in list(examiner.plain.failures.faults.values()):
                if isinstance(error := examiner.use(known).confirm(sighted(*failed)), Find):
                    yield error


class _Retrial:
    def __init__(self, find: GameFind, examiner: Examiner, known: Understanding) -> None:
        self._known = known
        self._find, self._fault, self._recording = find, find.fault, find.case
        self._examiner, root = examiner, find.fault.cause.root
        # Once its cause is mended, the player is never inside the wall that it was thrown from.
        self._began = max(root.tick or 0, find.case.first_tick + 1) if root else find.tick
        last = min(find.last_tick, find.tick + LEAD_FRAMES // 2)
        self._route: Route = find.case.route[: max(last, 1)]

    def result(self) -> Retry[Recording]:
        replay, survey = self._played(), self._known.survey
        if survey and self._fault.solid and not self._is_firm(self._fault.solid.box, replay):
            # It may be of a level that the game had not yet made.
            survey.look_at(start := self._route[: max(self._began - 2, 1)], [])
            for thing in {t.kind: t for t in survey.lab.everything(start)[1]}.values():
                if thing.kind not in survey.kinds.known:
                    survey.try_kind(start, thing)
            replay = self._played()
        if again := self._the_same_fault(replay):
            return Retry("still there", again)
        others = list(self._other_faults(replay))
        for changed in others:  # A fault that has only changed its kind is not mended.
            if changed.last_tick >= self._began and _share_a_solid(self._fault, changed.fault):
                return Retry("still there", changed)
        other = next(iter(others), None)
        if doubt := next(self._doubts(replay), ""):
            gone = [self._recording.cast.watched.player] if self._known.doubt else []
            return Retry("no longer reached", other, doubt, gone)
        return Retry("fixed", other)

    def _played(self) -> Replay:
        lead = max(LEAD_FRAMES, self._find.tick - self._recording.first_tick + 1)
        lead += len(self._route) - self._find.tick
        return self._examiner.use(self._known).replay(self._route, lead)

    # What happens now

    def _the_same_fault(self, replay: Replay) -> GameFind | None:
        fault = self._fault
        if fault.kind == "error" and replay.failure:
            return self._examiner.failure_find(replay)
        for span in self._nearest_first(replay):
            if span.first.kind == fault.kind:
                # It was found not to be meant when it was first seen, and that holds.
                find = self._examiner.find_of(replay, span, self._is_as_recorded(span))
                if find and find.is_serious >= fault.is_serious:
                    return find
        return None

    def _nearest_first(self, replay: Replay) -> list[Span]:
        return sorted(replay.spans, key=lambda span: abs(span.tick - self._find.tick))

    def _is_as_recorded(self, span: Span) -> bool:
        is_then = span.tick <= self._find.last_tick and self._find.tick <= span.last_tick
        return is_then or _share_a_solid(self._fault, span.first)

    def _other_faults(self, replay: Replay) -> Iterator[GameFind]:
        if replay.failure:
            yield self._examiner.failure_find(replay)
        for span in self._nearest_first(replay):
            if span.is_serious and (find := self._examiner.find_of(replay, span)):
                yield find

    def _doubts(self, replay: Replay) -> Iterator[str]:
        fault = self._fault
        if self._known.doubt and fault.kind != "error":
            yield "The game's player and its solids can no longer be worked out"
        if not self._find.repeats:
            yield "The same keys did not always play the same"
        if replay.failure or not replay.at(self._find.tick):
            yield f"The game now ends before it gets past the {fault.kind}"
        if fault.kind == "error" and self._find.tick == 1:
            return
        if fault.kind == "bias":
            if not walks_both_ways(replay.frames, self._known.controls):
                yield "The player no longer walks far enough each way, at one pace"
            return
        if not self._comes_the_same_way(replay):
            yield f"Its keys no longer lead to the place of the {fault.kind} in the same way"
        if fault.kind == "error":
            return
        after = replay.at(self._began - 1, len(replay.frames))
        if not all(frame.player for frame in replay.at(self._find.tick)) or (
            fault.solid
            and not (self._is_firm(fault.solid.box, replay) and self._meets(fault.solid.box, after))
        ):
            yield f"The player no longer meets the solid of the {fault.kind}"

    def _comes_the_same_way(self, replay: Replay) -> bool:
        """A pixel to one side is enough to miss many faults, and so proves nothing."""
        fault, first = self._fault, self._recording.first_tick
        # It was already shaking, slipping or resting too deep, and a cure changes that.
        was_astray = fault.kind in ("jitter", "left-behind", "floating")
        slack = SAME_PX + max(self._known.kinds.inset) + was_astray * (2 * fault.size + 1)
        ticks = range(max(self._began - 2, first), self._began)
        shots = self._recording.frames[ticks.start - first : ticks.stop - first]
        pairs = zip(shots, replay.at(ticks.start, len(ticks)), strict=False)
        return bool(shots) and all(
            was.player and now.player and (was.player.origin - now.player.origin).length <= slack
            for was, now in pairs
        )

    def _is_firm(self, solid: Box, replay: Replay) -> bool:
        """It must be where it was, though it may now be made of other pieces."""
        boxes = (box for frame in replay.at(self._find.tick) for box in self._firm(frame, solid))
        parts = filter(None, map(solid.overlap, boxes))
        return sum(part.width * part.height for part in parts) >= 0.999 * solid.width * solid.height

    def _meets(self, solid: Box, frames: Sequence[GameFrame]) -> bool:
        return any(
            frame.player and frame.player.grown(FLUSH_PX).touches(box) and box.overlap(solid)
            for frame in frames
            for box in self._firm(frame, solid)
        )

    def _firm(self, frame: GameFrame, area: Box) -> set[Box]:
        things = self._known.kinds.firm_among(frame.near)
        return {box for t in things for box in (runs_in(t, area) if t.mask else [t.box])}
