"""Explaining an answer with the rewritten code, which may fail but can never change that answer."""

from contextlib import suppress

from msgspec.structs import replace

from visualizer.guests.function import Function, process_of
from visualizer.guests.moving import Answer, ask_moves
from visualizer.guests.protocol import CallMove

_MOST_LOSSES = 3


def explained(function: Function, call: CallMove, plain: Answer) -> Answer | None:
    """With its lines and its flow. None unless the rewritten code gives the same, twice over."""
    answers = _followed(function, call, replace(call, is_watched=True))
    if list(map(plain.agrees_with, answers)) != [True, True]:
        return None
    watched = replace(answers[1], state=plain.state)
    is_worded_alike = str(watched.failure) == str(plain.failure)
    return watched if is_worded_alike else replace(watched, failure=plain.failure)


def placed(function: Function, call: CallMove, plain: Answer) -> Answer:
    """Plain Lua or JavaScript cannot say where it hangs, and the rewritten code can."""
    has_no_line = plain.failure and plain.failure.kind == "hung" and not plain.failure.source
    answers = _followed(function, call) if has_no_line and function.language.rewriter else []
    return next(filter(plain.agrees_with, answers), plain)


def is_unsteady(function: Function, call: CallMove, plain: Answer) -> bool:
    """Whether the code as it was written gives another answer. A lost process shows nothing."""
    losses = process_of(function, "spare").losses
    answers = ask_moves(function, [call, call], "spare")
    return process_of(function, "spare").losses == losses and not all(
        map(plain.agrees_with, answers)
    )


def _followed(function: Function, *calls: CallMove) -> list[Answer]:
    # Each loss has cost the wait for a hang, or for the code to be loaded.
    if process_of(function, "followed").losses < _MOST_LOSSES:
        with suppress(Exception):  # No rewriter knows all of its language.
            return ask_moves(function, calls, "followed")
    return []
