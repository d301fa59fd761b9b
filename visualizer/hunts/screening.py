"""Trying many of a function's moves at once, with no scene, to pass over those that are sound."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from visualizer.core.geometry import Box
from visualizer.guests.function import Function
from visualizer.guests.moving import ask_moves, move_call
from visualizer.guests.protocol import CallMove
from visualizer.hunts.trial import Trial
from visualizer.referee.judge import UNSEEN, judge
from visualizer.referee.move import Move, Watch
from visualizer.scenes.model.tick_state import MoveAnswers
from visualizer.solids.solid import FewSolids


@dataclass
class _Runner:
    trial: Trial
    box: Box
    watch: Watch = UNSEEN
    answers: MoveAnswers = field(default_factory=dict)

    def call(self, tick: int, around: FewSolids) -> CallMove:
        box, wish = self.box, self.trial.wish_in(tick)
        return move_call(box, wish, around.near(box.union(box.moved(wish)).grown(max(box[2:]))))


def doubtful(function: Function, trials: Sequence[Trial]) -> Iterator[tuple[Trial, MoveAnswers]]:
    """Those that need a proper run, each with what the function has answered so far.

    The trials share their solids.
    """
    if not trials:
        return
    solids = trials[0].solids
    if trials[0].is_walk or any(any(s.movement) or s.owner.kind == "mask" for s in solids):
        yield from ((trial, {}) for trial in trials)
        return
    around, tick = FewSolids(solids), 0
    running = [_Runner(trial, trial.box) for trial in trials]
    while running := [runner for runner in running if runner.trial.ticks > tick]:
        tick += 1
        answers, sound = ask_moves(function, [each.call(tick, around) for each in running]), []
        for runner, answer in zip(running, answers, strict=False):
            runner.answers[tick, 0] = answer
            if answer.place:
                start, runner.box = runner.box, Box(*answer.place, *runner.box[2:])
                move = Move(start, runner.box, runner.trial.wish_in(tick))
                faults, runner.watch = judge(move, runner.watch, around)
                if not faults or tick <= len(runner.trial.lead):
                    sound.append(runner)
                    continue
            yield runner.trial, runner.answers
        running = sound
