"""The changes that an experiment makes to a game, between two of its frames."""

from contextlib import suppress
from typing import Any

from ..values import Message
from .boxes import PlainBox, box_of, is_a_rect, overlap, plain
from .members import Member, members_of, remove
from .names import Names
from .sampling import Sampler, kind_of
from .spellings import TESTED
from .spy import FAR_PX, Spy


class Editor:
    def __init__(self, names: Names, sampler: Sampler, spy: Spy) -> None:
        self._names, self._sampler, self._spy = names, sampler, spy
        self._last_taken: Member | None = None

    def apply(self, edits: list[Message]) -> None:
        for edit in edits:
            self._names.refresh()
            with suppress(Exception):  # The experiment then shows no difference.
                self._apply(edit)

    def _apply(self, edit: Message) -> None:
        if edit["type"] == "Nudge":
            self._add(edit["number"], edit["by"])
        elif edit["type"] == "Place":
            self._place(edit["x"], edit["y"])
        else:
            self._take_away(edit)
            self._sampler.forget()

    def _add(self, number: str, by: float) -> None:
        old = self._names.value_of(number)
        self._names.assign(number, old + (round(by) if isinstance(old, int) else by))

    def _place(self, *goal: float | None) -> None:
        """By whole pixels, so that the fractions in the game's own numbers stay as they are."""
        box, scroll = self._sampler.player(), self._sampler.scroll
        assert box is not None
        handles = self._sampler.watched["handles"]
        olds = [self._names.value_or_none(number) for number, _, _ in handles]
        for (number, axis, per_px), old in zip(handles, olds, strict=True):
            # One may only be another name for a number that has just been changed.
            is_fresh = old is not None and self._names.value_or_none(number) == old
            if is_fresh and (to := goal[axis]) is not None:
                self._add(number, round(to + (scroll.x, scroll.y)[axis] - box[axis]) * per_px)

    def _take_away(self, edit: Message) -> None:
        source, player = edit["source"], self._sampler.player() or (0, 0, 0, 0)
        scroll = self._sampler.scroll
        area, spared = (
            box and (box[0] + scroll.x, box[1] + scroll.y, *box[2:])
            for box in (edit["area"], edit["spared"])
        )

        def is_taken(box: PlainBox | None) -> bool:
            if box is None:
                return area is None
            return (not area or overlap(box, area)) and not (spared and overlap(box, spared))

        if source["holder"] == TESTED:
            self._spy.is_gone = lambda box: box[2:] != player[2:] and is_taken(box)
            return
        members = members_of(self._names.value_of(source["holder"]))
        own = self._sampler.holders_of_the_player()
        members = [member for member in members if id(member.value) not in own]
        left = [*source["props"], source["blank"]]
        blanks = (each for each in members if kind_of(self._names, source, each) == source["blank"])
        taken = [
            member
            for member in members
            if is_taken(box_of(self._names.reader(source["box"])(member)))
            and kind_of(self._names, source, member) not in left
        ][: edit["most"]]
        self._last_taken = taken[-1] if taken else None
        if source["removal"] == "clear":
            for member in taken:
                self._names.reader(source["mask"])(member).clear()
        elif source["removal"] == "move":
            self._move_off(source, taken)
        else:
            remove(self._names, source["holder"], taken, next(blanks) if source["blank"] else None)

    def _move_off(self, source: Message, members: list[Member]) -> None:
        """A rectangle that is made afresh in each frame is known again by its box."""
        before, rects = self._spy.is_gone, [*map(self._names.reader(source["box"]), members)]
        gone = {*map(box_of, rects)}
        self._spy.is_gone = lambda box: box in gone or bool(before and before(box))
        for rect in filter(is_a_rect, rects):
            rect.left += FAR_PX

    def cells_of_last(self, accessors: list[str]) -> list[Any]:
        if self._last_taken is None:
            return []
        return [plain(self._names.reader(accessor)(self._last_taken)) for accessor in accessors]
