"""What is reported of a request's frames: their boxes, values, lines, tests and pictures."""

import sys
from collections import Counter
from functools import partial
from types import FrameType
from typing import Any

import pygame

from ..following import FOLLOWER
from ..project import Project
from ..values import Message
from .boxes import RECTS, PlainBox, plain
from .names import Names
from .picture import Photographer
from .sampling import Sampler
from .spellings import DRAWN, TESTED
from .spy import Spy
from .tracking import Tracker

_MOST_REPEATS, _ASIDE_PX, _MOST_CHANGES = 2, 160, 400
_SEEN_EVERY = 32


class Watcher:
    """For one request. It is told of each frame, with how many are `left` after that one."""

    def __init__(
        self,
        project: Project,
        names: Names,
        sampler: Sampler,
        spy: Spy,
        request: Message,
        reply: Message,
    ) -> None:
        self._project, self._names, self._sampler, self._spy = project, names, sampler, spy
        self._request, self._reply = request, reply
        self._subject = request["subject"]
        """The path of the body whose values are followed, or empty for the player."""
        if request["watched"]:
            sampler.begin(request["watched"], request["is_exact"], request["reach"])
        self.tracker = Tracker(names, sampler, request)
        self._photographer = Photographer(sampler, request)
        self._covered = Counter[tuple[str, int]]()
        self._changes: list[Message] = []

    def set_the_spy(self, left: int) -> None:
        request = self._request
        holders = self._sampler.holders if request["watched"] and left < request["sampled"] else ()
        is_spied, is_filmed = left < request["spied"], left < request["filmed"]
        is_due = request["is_exact"] or (request["sampled"] - left) % _SEEN_EVERY == 1
        self._spy.begin_frame(
            (is_spied and not request["covered"]) or TESTED in holders,
            is_filmed or (is_spied and not left) or (is_due and DRAWN in holders),
        )

    def before_frame(self, left: int) -> None:
        if left < self._request["followed"]:
            self._follow(left == self._request["followed"] - 1, not left)
        elif left < self._request["covered"]:
            self._cover()

    def after_frame(self, left: int) -> None:
        request, reply = self._request, self._reply
        is_sampled = left < request["sampled"]
        if is_sampled and request["watched"]:
            reply["frames"].append(self._sampler.sample())
        elif request["watched"]:
            self._sampler.pass_over()
        if is_sampled and request["bodies"]:
            reply["bodies"].append(self.tracker.sample())
        if is_sampled and request["read"]:
            self._names.refresh()
            values = map(self._names.value_or_none, request["read"])
            reply["readings"].append([*map(plain, values)])
        if left < request["filmed"]:
            reply.setdefault("pictures", []).append(self._photographer.picture(self._spy.drawn))
        if left < request["spied"]:
            self._report_the_spy(is_last=not left)

    def finish(self) -> None:
        reply, scroll = self._reply, self._sampler.scroll
        reply["scroll"] = scroll.x, scroll.y
        reply["covered"] = {f"{file}:{line}": n for (file, line), n in self._covered.items()}
        if self._request["followed"]:
            self._report_the_flow()

    def _report_the_spy(self, is_last: bool) -> None:
        """The tests that missed are many, so only the last frame's are sent."""
        spy, reply = self._spy, self._reply
        tests = (test for test in dict.fromkeys(spy.tests) if test.is_hit or is_last)
        reply.setdefault("tests", []).extend((*test[:4], test.written_at) for test in tests)
        reply["drawn"] = [(tuple(each.box), each.is_round) for each in spy.drawn]
        reply["pointed_at"] = spy.pointed_at

    def _cover(self) -> None:
        def on_line(frame: FrameType, _event: str, _: object) -> Any:
            lines[frame.f_code.co_filename, frame.f_lineno] += 1
            return on_line

        def on_call(frame: FrameType, event: str, _: object) -> Any:
            is_theirs = self._project.owns(frame.f_code.co_filename) or frame.f_globals is groups
            return on_line(frame, event, _) if is_theirs else None

        lines, groups = self._covered, vars(pygame.sprite)
        for frame in self._project.frames(self._names.paused_at):
            frame.f_trace = on_line
        sys.settrace(on_call)

    # Following values

    def _follow(self, is_first: bool, is_last: bool) -> None:
        self._names.refresh()
        if is_first:
            FOLLOWER.begin(self._project.owns, _MOST_REPEATS)
        self._lines = FOLLOWER.next_frame(is_last)
        path = [pygame.Rect(box) for box in self._on_screen()]
        FOLLOWER.is_aside = partial(_is_far_from, path[0].unionall(path)) if path else None
        if is_last and not self._subject:
            self._solid = self._sampler.reader_of(self._request["solid"])
            self._seen, self._ran = (self._sampler.player(), self._solid()), Message()
            FOLLOWER.before_line = self._note_boxes
        FOLLOWER.__enter__()

    def _note_boxes(self, frame: FrameType) -> None:
        """Whatever has changed since the last call is the work of the line that was then next."""
        seen = self._sampler.player(), self._solid()
        if seen != self._seen and seen[0] and self._ran and len(self._changes) < _MOST_CHANGES:
            step = len(self._lines) - 1
            self._changes.append(self._ran | {"step": step, "before": self._seen, "after": seen})
        self._seen, self._ran = seen, {"file": frame.f_code.co_filename, "line": frame.f_lineno}

    def _on_screen(self) -> list[PlainBox]:
        scroll, subject = self._sampler.scroll, self._subject
        path = [(x + scroll.x, y + scroll.y, width, height) for x, y, width, height in subject]
        return path or [*filter(None, [self._sampler.player()])]

    def _report_the_flow(self) -> None:
        sampler, subject = self._sampler, self._subject
        self._names.refresh()
        if not self._on_screen():
            return
        FOLLOWER.is_on = True  # The player's box may be made by a method of the game's.
        own = sampler.watched["place"] or sampler.watched["player"]
        place = self.tracker.place_of(subject[-1]) if subject else self._names.value_or_none(own)
        FOLLOWER.is_on = False
        flow = FOLLOWER.flow_to(place, sampler.scroll.anchor)
        self._reply.update(flow=flow, lines=self._lines, changes=self._changes)


def _is_far_from(player: pygame.Rect, frame: FrameType) -> bool:
    """Whether a method is of some other sprite. Most of a frame's work is often for those."""
    code = frame.f_code
    if code.co_varnames[:1] != ("self",) or code.co_name.startswith("__"):
        return False
    own = getattr(frame.f_locals.get("self"), "__dict__", {})
    box = own.get("rect", own.get("_Sprite__rect"))
    # A sprite's rectangle may be on the screen, and its hitbox in the world.
    if any(isinstance(each, RECTS) and each == player for each in own.values()):
        return False
    return isinstance(box, RECTS) and not player.inflate(_ASIDE_PX, _ASIDE_PX).colliderect(box)
