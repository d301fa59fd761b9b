"""Trying many of a function's moves at once, with no scene, to pass over those that are sound."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct, field

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.function.trial import Trial
from visualizer.platformer.pipeline.state import MoveAnswers
from visualizer.referee.judge import after_a_plain_move, judge
from visualizer.referee.move import Move, Watch
from visualizer.referee.solids import FewSolids, Solid
from visualizer.usercode.function import Function
from visualizer.usercode.moving import ask_moves, call_among, in_given_order
from visualizer.usercode.protocol import CallMove

_HAIR = 1e-9


class _Runner(Struct):
    trial: Trial
    around: FewSolids
    box: Box
    watch: Watch = field(default_factory=Watch)
    state: str = ""
    near: Sequence[Solid] = ()
    answers: MoveAnswers = {}

    def call(self, tick: int) -> CallMove:
        box, wish = self.box, self.trial.wish_in(tick)
        self.near = self.around.near(box.union(box.moved(wish)).grown(max(box[2], box[3])))
        return call_among(box, wish, self.near, self.state)

    def is_sound_at(self, place: Vec, tick: int) -> bool:
        start, wish = self.box, self.trial.wish_in(tick)
        end = self.box = Box(place[0], place[1], start[2], start[3])
        is_plain = is_plain_move(start, end, wish, self.near)
        if is_plain and tick == self.trial.ticks == 1:
            return True
        if is_plain and (watch := after_a_plain_move(start, end, wish, self.watch)):
            self.watch = watch
            return True
        faults, self.watch = judge(Move(start, end, wish), self.watch, self.around)
        return not faults or tick <= self.trial.known_ticks


def is_plain_move(start: Box, end: Box, wish: Vec, near: Sequence[Solid]) -> bool:
    """Whether it crossed empty space, and lost only what a block that it now touches took."""
    (x, y, width, height), (end_x, end_y, _, _), (dx, dy) = start, end, wish
    if (end_x - x) * (x + dx - end_x) < -_HAIR or (end_y - y) * (y + dy - end_y) < -_HAIR:
        return False
    left, right = min(x, end_x) + _HAIR, max(x, end_x) + width - _HAIR
    top, bottom = min(y, end_y) + _HAIR, max(y, end_y) + height - _HAIR
    is_held_across, is_held_down = abs(x + dx - end_x) > _HAIR, abs(y + dy - end_y) > _HAIR
    for solid in near:
        at, level, across, down = solid.box
        is_in_the_way = at < right and left < at + across and level < bottom and top < level + down
        if is_in_the_way or (solid.tile and (solid.tile.slope or solid.tile.one_way)):
            return False
        if is_held_across and level < end_y + height - 0.01 and end_y + 0.01 < level + down:
            is_held_across = abs(end_x + width - at if dx > 0 else end_x - at - across) > _HAIR
        if is_held_down and at < end_x + width - 0.01 and end_x + 0.01 < at + across:
            is_held_down = abs(end_y + height - level if dy > 0 else end_y - level - down) > _HAIR
    return not (is_held_across or is_held_down)


def doubtful(function: Function, trials: Sequence[Trial]) -> Iterator[tuple[Trial, MoveAnswers]]:
    """Those that need a proper run, each with what the function has answered so far."""
    running, tick = list[_Runner](), 0
    for _, sharing in groupby(trials, key=lambda trial: id(trial.solids)):
        solids = (own := list(sharing))[0].solids
        if own[0].is_walk or any(any(s.movement) or s.owner.kind == "mask" for s in solids):
            yield from ((trial, {}) for trial in own)
        else:
            around = FewSolids(in_given_order(solids))
            running += (_Runner(trial, around, trial.box) for trial in own)
    while running := [runner for runner in running if runner.trial.ticks > tick]:
        tick += 1
        answers, sound = ask_moves(function, [each.call(tick) for each in running]), []
        for runner, answer in zip(running, answers, strict=False):
            runner.answers[tick, 0], runner.state = answer, answer.state
            if answer.place and runner.is_sound_at(answer.place, tick):
                sound.append(runner)
            else:
                yield runner.trial, runner.answers
        running = sound
