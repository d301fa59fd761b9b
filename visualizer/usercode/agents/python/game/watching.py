"""Watching the last frames of a request closely: their values, their lines and their pictures."""

import math
from functools import partial
from types import FrameType
from typing import Any

import pygame

from ..following import FOLLOWER
from ..project import Project
from ..values import Message
from .boxes import RECTS, PlainBox
from .display import screen
from .names import Names
from .picture import Blits, GameCamera, picture_of
from .sampling import Sampler
from .spy import Spy
from .tracking import Tracker

_MOST_REPEATS, _ASIDE_PX, _MOST_CHANGES = 2, 160, 400


class Watcher:
    """For one request. Its subject is the path of a body, or empty for the player."""

    def __init__(
        self, project: Project, names: Names, sampler: Sampler, spy: Spy, request: Message
    ) -> None:
        self._project, self._names, self._sampler, self._spy = project, names, sampler, spy
        self._request, self._subject = request, request["subject"]
        self._changes: list[Message] = []
        window = screen()
        # With no player to go by, it is the window that is wanted.
        self._camera: GameCamera | None = (
            None if request["watched"] or not window else (window, (0, 0))
        )

    def follow(self, is_first: bool, is_last: bool) -> None:
        if is_first:
            FOLLOWER.begin(self._project.owns, _MOST_REPEATS)
        self._lines = FOLLOWER.next_frame(is_last)
        path = [pygame.Rect(box) for box in self._on_screen(self._subject)]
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

    def _on_screen(self, subject: Any) -> list[PlainBox]:
        scroll = self._sampler.scroll
        path = [(x + scroll.x, y + scroll.y, width, height) for x, y, width, height in subject]
        return path or [*filter(None, [self._sampler.player()])]

    def report(self, tracker: Tracker) -> Message:
        sampler, subject = self._sampler, self._subject
        if not self._on_screen(subject):
            return {}
        FOLLOWER.is_on = True  # The player's box may be made by a method of the game's.
        own = sampler.watched["place"] or sampler.watched["player"]
        place = tracker.place_of(subject[-1]) if subject else self._names.value_or_none(own)
        FOLLOWER.is_on = False
        flow = FOLLOWER.flow_to(place, sampler.scroll.anchor)
        return {"flow": flow, "lines": self._lines, "changes": self._changes}

    def picture(self) -> Message | None:
        """The player and the solids show where the camera was, whichever body is the subject."""
        sampler, scroll, area = self._sampler, self._sampler.scroll, self._request["area"]
        blits = Blits(self._spy.drawn)
        if box := self._request["watched"] and sampler.player():
            solids = [pygame.Rect(each[1:5]).move(scroll.x, scroll.y) for each in sampler.told]
            solids.sort(key=lambda solid: math.dist(solid.center, box[:2]))
            self._camera = blits.camera(pygame.Rect(box), solids, self._camera)
        if self._camera is None:
            return None
        picture = picture_of(
            blits.on_the_window(self._camera), area and pygame.Rect(area).move(scroll.x, scroll.y)
        )
        return picture | {"left": picture["left"] - scroll.x, "top": picture["top"] - scroll.y}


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
