"""The line to mend where the player's own step is at fault: too long, undone, or made again."""

import math
from itertools import pairwise

from visualizer.core.text import phrase
from visualizer.hunts.game.tolerances import PIXEL
from visualizer.referee.faults import Fault
from visualizer.referee.flow import Flow, Write
from visualizer.referee.line_blame import Culprit
from visualizer.referee.move import Axis, Move
from visualizer.referee.roots import Root
from visualizer.usercode.game.protocol import GameReply

_LINES_AFTER_A_PUSH = 3


def long_step(flow: Flow, move: Move, culprit: Culprit, ms: int) -> Root | None:
    """The first line of the frame that has the step's length, or the time of a long frame."""
    step, mistake = abs(move.moved[culprit.axis]), "long-frame" if ms else "long-step"
    for write in _behind(flow, culprit.axis, is_a_place=False):
        if ms and any(math.isclose(write.value, time, rel_tol=0.02) for time in (ms, ms / 1000)):
            deed = phrase("takes all {ms} ms of the frame as one step", ms=ms)
            return Root(write.file, write.line, deed, mistake)
        if not ms and abs(abs(write.value) - step) < PIXEL:
            deed = phrase("allows a step of {far} px", far=step)
            return Root(write.file, write.line, deed, mistake)
    for write in _behind(flow, culprit.axis, is_a_place=True):
        if write.old is not None and abs(write.value - write.old) > step - PIXEL:
            deed = phrase("makes a step of {far} px", far=step)
            return Root(write.file, write.line, deed, mistake)
    return None


def hang_root(fault: Fault, reply: GameReply, culprit: Culprit) -> Root | None:
    """The line that lets a jump start again, that starts it, or that fails to end it."""
    at, is_a_hang = culprit.at, (fault.kind, fault.side, fault.size) == ("stuck", "bottom", 0)
    if reply.flow is None or at.step is None or not is_a_hang:
        return None
    for line, then in pairwise(reply.lines[at.step + 1 :][: _LINES_AFTER_A_PUSH + 1]):
        changes = ((was, then.variables.get(name)) for name, was in line.variables.items())
        if ("False", "True") in changes:
            deed = phrase("takes the ceiling for ground, from which it jumps again")
            return Root(line.file, line.number, deed, "ceiling")
    for write in _behind(reply.flow, 1, is_a_place=False, first=0):
        if write.is_conditional and write.value < -PIXEL:
            deed = phrase("sends it up at the ceiling again")
            return Root(write.file, write.line, deed, "ceiling")
    return Root(at.file, at.line, phrase("does not end its jump"), "ceiling")


def both_at_once(reply: GameReply, culprit: Culprit) -> Root | None:
    """The call that hands both steps to a function which takes both back."""
    at = culprit.at
    if at.step is None or culprit.deed != "stops" or not culprit.is_of_both_axes:
        return None
    function = reply.lines[at.step].function
    for line, caller in pairwise(reply.lines[at.step :: -1]):
        steps = [each[0] for each in line.numbers.values() if len(each) == 1]
        if line.function == function != caller.function and len(steps) == 2 and all(steps):
            deed = phrase("moves it along both axes at once, so a hit on one undoes the other")
            return Root(caller.file, caller.number, deed, "both-undone")
    return None


def _behind(flow: Flow, axis: Axis, is_a_place: bool, first: int | None = None) -> list[Write]:
    """The writes that went into the place on that axis, in order. By default, this frame's."""
    places = {id(write) for write in flow.track(axis, math.inf)}
    shares = flow.shares({flow.ends[axis] or 0: 1}, with_replaced=first is not None)
    own = (i for i in sorted(shares) if i >= (flow.first if first is None else first))
    writes = (flow.writes[index] for index in own if index in flow.writes)
    return [write for write in writes if write.line and (id(write) in places) == is_a_place]
