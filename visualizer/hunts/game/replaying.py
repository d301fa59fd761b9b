"""Playing a find's keys on the game as it now is. Is it fixed?

It is only if the same player meets the same solid in the same way, and has no fault.
"""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box
from visualizer.hunts.finds import Find, Retry
from visualizer.hunts.game.examining import AFTER_FRAMES, LEAD_FRAMES, Examiner
from visualizer.hunts.game.frames import GameFrame
from visualizer.hunts.game.guessing.evidence import GameRole
from visualizer.hunts.game.guessing.intent import Replay
from visualizer.hunts.game.judging import walks_both_ways
from visualizer.hunts.game.recording import GameFind, GameSetup, Recording
from visualizer.hunts.game.sightings import sighted
from visualizer.referee.faults import Cause
from visualizer.referee.groups import Span
from visualizer.referee.twins import bare_code
from visualizer.usercode.game.protocol import IDLE, Inventory, Route, Sort, holding, route_of
from visualizer.usercode.game.script import Game

_SAME_PX, _TOUCHING_PX = 0.5, 2
_SEEDS, _LATER_FRAMES = 16, 900


def retry(find: GameFind, game: Game) -> Retry[Recording]:
    game = dataclasses.replace(game, seed=find.case.seed)
    with Examiner(game) as examiner:
        result = _Retrial(find, examiner).result()
        if (lacking := examiner.plain.failures.unsupported) and result.outcome != "still there":
            raise InputError(f"{game.told(lacking)}.")
    if result.outcome == "fixed" and find.fault.kind == "error":
        for error in _errors_nearby(find, game):
            if _code_of(error.fault.cause) == _code_of(find.fault.cause):
                return Retry("still there", error)
            result = result._replace(find=result.find or error)
    return result


def _code_of(cause: Cause) -> str:
    return bare_code(cause.file or "", cause.code)


def _errors_nearby(find: GameFind, game: Game) -> Iterator[GameFind]:
    """An edit may only have put it off, moved it to another key, or changed the luck."""
    route = route_of(find.case.keys)[: find.tick]
    for seed in range(game.seed, game.seed + _SEEDS):
        with Examiner(dataclasses.replace(game, seed=seed)) as examiner:
            tries = [route + (holding(*route[-1].keys),) * AFTER_FRAMES]
            if seed == game.seed:
                tries += [route + (held,) * _LATER_FRAMES for held in (IDLE, route[-1])]
                for key in examiner.plain.about.keys:
                    tries.append(route[:-1] + (holding(key),) * 3 + (IDLE,) * AFTER_FRAMES)
            for each in tries:
                examiner.plain.play(each, len(route) - 1, mark=True)
            for failed in list(examiner.plain.failures.faults.values()):
                if isinstance(
                    error := examiner.use(find.case.setup).confirm(sighted(*failed)), Find
                ):
                    yield error


class _Retrial:
    def __init__(self, find: GameFind, examiner: Examiner) -> None:
        self._find, self._fault, self._recording = find, find.fault, find.case
        self._examiner, root = examiner, find.fault.cause.root
        # Once its cause is mended, the player is never inside the wall that it was thrown from.
        self._began = max(root.tick or 0, find.case.first_tick + 1) if root else find.tick
        last = min(find.last_tick, find.tick + LEAD_FRAMES // 2)
        self._route: Route = route_of(find.case.keys)[: max(last, 1)]

    def result(self) -> Retry[Recording]:
        replay, gone = self._played_with(self._recording.setup), list[str]()
        if not replay.frames or self._misses_anything(replay):
            inventory, gone = self._inventory()
            replay = self._played_with(self._regrouped(inventory, gone) or self._recording.setup)
        self._examiner.setup = replace(self._examiner.setup, usual_tests=self._usual_tests(replay))
        if again := self._the_same_fault(replay):
            return Retry("still there", again)
        others = list(self._other_faults(replay))
        if changed := next(filter(self._is_at_the_same_solid, others), None):
            return Retry("still there", changed)
        other = next(iter(others), None)
        if doubt := next(self._doubts(replay), ""):
            return Retry("no longer reached", other, doubt, gone)
        return Retry("fixed", other)

    def _played_with(self, setup: GameSetup) -> Replay:
        lead = max(LEAD_FRAMES, self._find.tick - self._recording.first_tick + 1)
        return self._examiner.use(setup).replay(
            self._route, lead + len(self._route) - self._find.tick
        )

    # Finding the solids again

    def _pairs(self, replay: Replay) -> Iterator[tuple[GameFrame, dict[Box, GameRole]]]:
        """Each frame before the fault in which the player is where it was, with the solids then."""
        solids: dict[Box, GameRole] = {}
        for tick, shot in enumerate(self._recording.frames, self._recording.first_tick):
            solids = solids if shot.solids is None else {b: role for _, role, b in shot.solids}
            for frame in replay.at(tick) if tick < self._began else ():
                if frame.player == shot.player:
                    yield frame, solids

    def _misses_anything(self, replay: Replay) -> bool:
        pairs = list(self._pairs(replay))
        return not pairs or any(solids.keys() - self._firm(frame) for frame, solids in pairs)

    def _inventory(self) -> tuple[Inventory, list[str]]:
        watched, route = self._recording.setup.watched, self._route[: self._began - 1]
        if (
            self._examiner.plain.play(route, len(route)).failure
            or not self._recording.setup.controls.movers
        ):
            return Inventory(), []
        names = [watched.player, *filter(None, dict.fromkeys((*watched.solids, watched.anchor)))]
        reply = self._examiner.plain.inventory(names)
        gone = [name for name, words in zip(names, reply.complaints, strict=False) if words]
        return reply.inventory or Inventory(), gone

    def _regrouped(self, inventory: Inventory, gone: Sequence[str]) -> GameSetup | None:
        """Whatever now holds the boxes that were solid is solid, under any name."""
        setup, shots = self._recording.setup, self._recording.frames
        sizes = {box.size for shot in shots for _, _, box in shot.solids or ()}
        holders = {
            name: [each.box] for name, each in inventory.singles.items() if not each.is_member
        }
        holders.pop(setup.watched.player, None)
        likely = (
            n
            for n, boxes in (holders | inventory.groups).items()
            if sizes & {b.size for b in boxes}
        )
        kept = (name for name in setup.watched.solids if name not in gone)
        watched = replace(setup.watched, solids=tuple(dict.fromkeys((*kept, *likely))))
        votes = defaultdict[Sort, Counter[GameRole]](Counter)
        for frame, solids in self._pairs(self._played_with(replace(setup, watched=watched))):
            for thing in frame.near:
                votes[thing.sort][solids.get(thing.box, "prop")] += 1
        roles = [(sort, each.most_common(1)[0][0]) for sort, each in votes.items()]
        return replace(setup, watched=watched, roles=roles) if roles else None

    def _usual_tests(self, replay: Replay) -> list[int]:
        """Afresh, as edits move their lines."""
        before = replay.frames[: max(self._began - 1 - replay.first_tick, 0)]
        tested = [lines for frame in before if (lines := {line for line, _ in frame.tests})]
        return (
            sorted(set.intersection(*tested))
            if tested and self._recording.setup.usual_tests
            else []
        )

    # What happens now

    def _the_same_fault(self, replay: Replay) -> GameFind | None:
        fault = self._fault
        if fault.kind == "error" and replay.failure:
            return self._examiner.failure_find(replay)
        for span in self._nearest_first(replay):
            is_alike = span.first.kind == fault.kind and span.is_serious >= fault.is_serious
            # It was found not to be meant when it was first seen, and that holds.
            if is_alike and (
                find := self._examiner.find_of(replay, span, self._is_as_recorded(span))
            ):
                return find
        return None

    def _nearest_first(self, replay: Replay) -> list[Span]:
        return sorted(replay.spans, key=lambda span: abs(span.tick - self._find.tick))

    def _is_as_recorded(self, span: Span) -> bool:
        was, now = self._fault.solid, span.first.solid
        is_then = span.tick <= self._find.last_tick and self._find.tick <= span.last_tick
        return is_then or bool(was and now and was.box.overlap(now.box))

    def _is_at_the_same_solid(self, find: GameFind) -> bool:
        """A fault that has only changed its kind is not mended."""
        was, now = self._fault.solid, find.fault.solid
        return find.last_tick >= self._began and bool(was and now and was.box.overlap(now.box))

    def _other_faults(self, replay: Replay) -> Iterator[GameFind]:
        if replay.failure:
            yield self._examiner.failure_find(replay)
        for span in self._nearest_first(replay):
            if span.is_serious and (find := self._examiner.find_of(replay, span)):
                yield find

    def _doubts(self, replay: Replay) -> Iterator[str]:
        fault, recording = self._fault, self._recording
        if not self._find.repeats:
            yield "The same keys did not always play the same"
        if replay.failure or not replay.at(self._find.tick):
            yield f"The game now ends before it gets past the {fault.kind}"
        if fault.kind == "error" and self._find.tick == 1:
            return
        if fault.kind == "bias":
            if not walks_both_ways(replay.frames, recording.setup.controls):
                yield "The player no longer walks far enough each way to be measured"
            return
        if not self._comes_the_same_way(replay):
            yield f"Its keys no longer lead to the place of the {fault.kind} in the same way"
        if fault.kind == "error":
            return
        after = replay.at(self._began - 1, len(replay.frames))
        if not all(frame.player for frame in replay.at(self._find.tick)) or (
            fault.solid and not self._meets(fault.solid.box, after)
        ):
            yield f"The player no longer meets the solid of the {fault.kind}"

    def _comes_the_same_way(self, replay: Replay) -> bool:
        """A pixel to one side is enough to miss many faults, and so proves nothing."""
        fault, first = self._fault, self._recording.first_tick
        # It was already shaking, or resting too deep, and a cure changes that.
        slack = (
            _SAME_PX
            + max(self._recording.setup.inset)
            + (fault.kind == "jitter") * (2 * fault.size + 1)
        )
        ticks = range(max(self._began - 2, first), self._began)
        shots = self._recording.frames[ticks.start - first : ticks.stop - first]
        pairs = zip(shots, replay.at(ticks.start, len(ticks)), strict=False)
        return bool(shots) and all(
            was.player and now.player and (was.player.origin - now.player.origin).length <= slack
            for was, now in pairs
        )

    def _meets(self, solid: Box, frames: Sequence[GameFrame]) -> bool:
        """It must be where it was, though it may now be made of other pieces."""
        (then,) = frames[self._find.tick - self._began + 1 :][:1]
        parts = filter(None, map(solid.overlap, self._firm(then)))
        if sum(part.width * part.height for part in parts) < 0.999 * solid.width * solid.height:
            return False
        return any(
            frame.player and frame.player.grown(_TOUCHING_PX).touches(box) and box.overlap(solid)
            for frame in frames
            for box in self._firm(frame)
        )

    def _firm(self, frame: GameFrame) -> set[Box]:
        return {thing.box for thing in frame.near if self._examiner.roles.of(thing.sort) != "prop"}
