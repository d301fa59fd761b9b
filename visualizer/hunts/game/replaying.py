"""Playing a find's keys on the game as it now is. Is it fixed?

It is only if the same player meets the same solid in the same way, and has no fault.
"""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box
from visualizer.hunts.game.examining import AFTER_FRAMES, LEAD_FRAMES, Examiner
from visualizer.hunts.game.finds import GameFind, confirmed, failure_find, find_in
from visualizer.hunts.game.frames import GameFrame
from visualizer.hunts.game.guessing.evidence import Role
from visualizer.hunts.game.guessing.intent import Replay
from visualizer.hunts.game.judging import walks_both_ways
from visualizer.hunts.game.recording import GameSetup, Recording, ToldFault
from visualizer.hunts.game.suspects import symptom_of
from visualizer.referee.groups import Span
from visualizer.referee.twins import bare_code
from visualizer.usercode.game.process import GameProcess
from visualizer.usercode.game.protocol import IDLE, Inventory, Route, Sort, holding, route_of
from visualizer.usercode.game.script import Game

Outcome = Literal["fixed", "still there", "no longer reached"]
_SAME_PX, _TOUCHING_PX = 0.5, 2
_SEEDS, _LATER_FRAMES = 16, 900


class Replayed(NamedTuple):
    outcome: Outcome
    find: GameFind | None = None
    """The fault as it now is, or another serious one that the keys lead to."""
    doubt: str = ""
    """Why it cannot be called fixed."""
    gone: Sequence[str] = ()
    """The find's expressions that no longer give a box."""


def replayed(game: Game, recording: Recording) -> Replayed:
    game = dataclasses.replace(game, seed=recording.seed)
    with GameProcess(game) as plain, GameProcess(game, is_followable=True) as followed:
        result = _Retrial(recording, plain, followed).result()
        if (lacking := plain.failures.unsupported) and result.outcome != "still there":
            raise InputError(f"{game.told(lacking)}.")
    if result.outcome == "fixed" and recording.fault.kind == "error":
        for find in _errors_nearby(game, recording):
            if _code_of(find.recording.fault) == _code_of(recording.fault):
                return Replayed("still there", find)
            result = result._replace(find=result.find or find)
    return result


def _errors_nearby(game: Game, recording: Recording) -> Iterator[GameFind]:
    """An edit may only have put it off, moved it to another key, or changed the luck."""
    told, cast = recording.fault, recording.cast
    route = route_of(recording.keys)[: told.tick]
    for seed in range(game.seed, game.seed + _SEEDS):
        lucky = dataclasses.replace(game, seed=seed)
        with GameProcess(lucky) as plain, GameProcess(lucky, is_followable=True) as followed:
            tries = [route + (holding(*route[-1].keys),) * AFTER_FRAMES]
            if seed == game.seed:
                tries += [route + (held,) * _LATER_FRAMES for held in (IDLE, route[-1])]
                for key in plain.about.keys:
                    tries.append(route[:-1] + (holding(key),) * 3 + (IDLE,) * AFTER_FRAMES)
            for each in tries:
                plain.play(each, len(route) - 1, mark=True)
            for failed, raw_failure in list(plain.failures.faults.values()):
                examiner = Examiner(plain, followed, cast)
                find = confirmed(examiner, symptom_of(raw_failure), failed)
                if isinstance(find, GameFind):
                    yield find


def _code_of(fault: ToldFault) -> str:
    return bare_code(fault.file or "", fault.code)


class _Retrial:
    def __init__(self, recording: Recording, plain: GameProcess, followed: GameProcess) -> None:
        self._recording, self._plain, self._followed = recording, plain, followed
        told = self._told = recording.fault
        # Once its cause is mended, the player is never inside the wall that it was thrown from.
        self._began = max(told.root.tick, recording.first_tick + 1) if told.root else told.tick
        last = min(told.last_tick, told.tick + LEAD_FRAMES // 2)
        self._route: Route = route_of(recording.keys)[: max(last, 1)]

    def result(self) -> Replayed:
        cast, gone = self._recording.cast, list[str]()
        examiner, replay = self._played_with(cast)
        if not replay.frames or self._misses_anything(examiner, replay):
            inventory, gone = self._inventory()
            if regrouped := self._regrouped(inventory, gone):
                examiner, replay = self._played_with(regrouped)
        examiner.cast = replace(examiner.cast, usual_tests=self._usual_tests(replay))
        if again := self._the_same_fault(examiner, replay):
            return Replayed("still there", again)
        others = list(self._other_faults(examiner, replay))
        if changed := next(filter(self._is_at_the_same_solid, others), None):
            return Replayed("still there", changed)
        other = next(iter(others), None)
        if doubt := next(self._doubts(examiner, replay), ""):
            return Replayed("no longer reached", other, doubt, gone)
        return Replayed("fixed", other)

    def _played_with(self, cast: GameSetup) -> tuple[Examiner, Replay]:
        examiner = Examiner(self._plain, self._followed, cast)
        lead = max(LEAD_FRAMES, self._told.tick - self._recording.first_tick + 1)
        return examiner, examiner.replay(self._route, lead + len(self._route) - self._told.tick)

    # Finding the solids again

    def _pairs(self, replay: Replay) -> Iterator[tuple[GameFrame, dict[Box, Role]]]:
        """Each frame before the fault in which the player is where it was, with the solids then."""
        solids: dict[Box, Role] = {}
        for tick, shot in enumerate(self._recording.frames, self._recording.first_tick):
            solids = solids if shot.solids is None else {b: role for _, role, b in shot.solids}
            for frame in replay.at(tick) if tick < self._began else ():
                if frame.player == shot.player:
                    yield frame, solids

    def _misses_anything(self, examiner: Examiner, replay: Replay) -> bool:
        pairs = list(self._pairs(replay))
        return not pairs or any(solids.keys() - _firm(frame, examiner) for frame, solids in pairs)

    def _inventory(self) -> tuple[Inventory, list[str]]:
        watched, route = self._recording.cast.watched, self._route[: self._began - 1]
        if self._plain.play(route, len(route)).failure or not self._recording.cast.controls.movers:
            return Inventory(), []
        names = [watched.player, *filter(None, dict.fromkeys((*watched.solids, watched.anchor)))]
        reply = self._plain.inventory(names)
        gone = [name for name, words in zip(names, reply.complaints, strict=False) if words]
        return reply.inventory or Inventory(), gone

    def _regrouped(self, inventory: Inventory, gone: Sequence[str]) -> GameSetup | None:
        """Whatever now holds the boxes that were solid is solid, under any name."""
        cast, shots = self._recording.cast, self._recording.frames
        sizes = {box.size for shot in shots for _, _, box in shot.solids or ()}
        holders = {
            name: [each.box] for name, each in inventory.singles.items() if not each.is_member
        }
        holders.pop(cast.watched.player, None)
        likely = (
            n
            for n, boxes in (holders | inventory.groups).items()
            if sizes & {b.size for b in boxes}
        )
        kept = (name for name in cast.watched.solids if name not in gone)
        watched = replace(cast.watched, solids=tuple(dict.fromkeys((*kept, *likely))))
        votes = defaultdict[Sort, Counter[Role]](Counter)
        for frame, solids in self._pairs(self._played_with(replace(cast, watched=watched))[1]):
            for thing in frame.near:
                votes[thing.sort][solids.get(thing.box, "prop")] += 1
        roles = [(sort, each.most_common(1)[0][0]) for sort, each in votes.items()]
        return replace(cast, watched=watched, roles=roles) if roles else None

    def _usual_tests(self, replay: Replay) -> list[int]:
        """Afresh, as edits move their lines."""
        before = replay.frames[: max(self._began - 1 - replay.first_tick, 0)]
        tested = [lines for frame in before if (lines := {line for line, _ in frame.tests})]
        return (
            sorted(set.intersection(*tested)) if tested and self._recording.cast.usual_tests else []
        )

    # What happens now

    def _the_same_fault(self, examiner: Examiner, replay: Replay) -> GameFind | None:
        told = self._told
        if told.kind == "error" and replay.failure:
            return failure_find(examiner, replay)
        alike = (
            s for s in replay.spans if s.first.kind == told.kind and s.is_serious >= told.is_serious
        )
        for span in sorted(alike, key=lambda span: abs(span.tick - told.tick)):
            # It was found not to be meant when it was first seen, and that holds.
            if verdict := examiner.verdict(replay, span, is_known=self._is_as_recorded(span)):
                return find_in(examiner, replay, symptom_of(span), *verdict)
        return None

    def _is_as_recorded(self, span: Span) -> bool:
        was, now = self._told.solid, span.first.solid
        is_then = span.tick <= self._told.last_tick and self._told.tick <= span.last_tick
        return is_then or bool(was and now and was.box.overlap(now.box))

    def _is_at_the_same_solid(self, find: GameFind) -> bool:
        """A fault that has only changed its kind is not mended."""
        was, now = self._told.solid, find.recording.fault
        is_then = now.last_tick >= self._began
        return is_then and bool(was and now.solid and was.box.overlap(now.solid.box))

    def _other_faults(self, examiner: Examiner, replay: Replay) -> Iterator[GameFind]:
        if replay.failure:
            yield failure_find(examiner, replay)
        for span in sorted(replay.spans, key=lambda span: abs(span.tick - self._told.tick)):
            if span.is_serious and (verdict := examiner.verdict(replay, span)):
                yield find_in(examiner, replay, symptom_of(span), *verdict)

    def _doubts(self, examiner: Examiner, replay: Replay) -> Iterator[str]:
        told, recording = self._told, self._recording
        if not recording.repeats:
            yield "The same keys did not always play the same"
        if replay.failure or not replay.at(told.tick):
            yield f"The game now ends before it gets past the {told.kind}"
        if told.kind == "error" and told.tick == 1:
            return
        if told.kind == "bias":
            if not walks_both_ways(replay.frames, recording.cast.controls):
                yield "The player no longer walks far enough each way to be measured"
            return
        if not self._comes_the_same_way(replay):
            yield f"Its keys no longer lead to the place of the {told.kind} in the same way"
        if told.kind == "error":
            return
        after = replay.at(self._began - 1, len(replay.frames))
        if not all(frame.player for frame in replay.at(told.tick)) or (
            told.solid and not self._meets(told.solid.box, after, examiner)
        ):
            yield f"The player no longer meets the solid of the {told.kind}"

    def _comes_the_same_way(self, replay: Replay) -> bool:
        """A pixel to one side is enough to miss many faults, and so proves nothing."""
        told, first = self._told, self._recording.first_tick
        # It was already shaking, or resting too deep, and a cure changes that.
        slack = (
            _SAME_PX
            + max(self._recording.cast.inset)
            + (told.kind == "jitter") * (2 * told.size + 1)
        )
        ticks = range(max(self._began - 2, first), self._began)
        shots = self._recording.frames[ticks.start - first : ticks.stop - first]
        pairs = zip(shots, replay.at(ticks.start, len(ticks)), strict=False)
        return bool(shots) and all(
            was.player and now.player and (was.player.origin - now.player.origin).length <= slack
            for was, now in pairs
        )

    def _meets(self, solid: Box, frames: Sequence[GameFrame], examiner: Examiner) -> bool:
        """It must be where it was, though it may now be made of other pieces."""
        (then,) = frames[self._told.tick - self._began + 1 :][:1]
        parts = filter(None, map(solid.overlap, _firm(then, examiner)))
        if sum(part.width * part.height for part in parts) < 0.999 * solid.width * solid.height:
            return False
        return any(
            frame.player and frame.player.grown(_TOUCHING_PX).touches(box) and box.overlap(solid)
            for frame in frames
            for box in _firm(frame, examiner)
        )


def _firm(frame: GameFrame, examiner: Examiner) -> set[Box]:
    return {thing.box for thing in frame.near if examiner.roles.of(thing.sort) != "prop"}
