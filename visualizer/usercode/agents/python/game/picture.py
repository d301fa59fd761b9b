"""The game's own picture of a frame, and where it lies in the game's world."""

import base64
import io
import math
from collections import Counter
from typing import Any

import pygame

from ..values import Message
from .display import screen
from .sampling import Sampler
from .spy import Drawn

_SMALLEST_CANVAS, _FASTEST_PAN_PX = 96, 15
GameCamera = tuple[pygame.Surface, tuple[int, int]]
"""What the world is drawn on, and at what offset."""


class Photographer:
    """For the frames of one request. What the game drew where shows where its camera was."""

    def __init__(self, sampler: Sampler, request: Message) -> None:
        self._sampler, self._watched, self._area = sampler, request["watched"], request["area"]
        self._camera: GameCamera | None = None
        # With no player to go by, it is the window that is wanted.
        if not self._watched and (window := screen()):
            self._camera = window, (0, 0)

    def picture(self, drawn: list[Drawn]) -> Message | None:
        """Of all, or of the area once that is on the screen. It goes by the boxes' places."""
        sampler, scroll = self._sampler, self._sampler.scroll
        blits = [each for each in drawn if min(each.canvas.get_size()) >= _SMALLEST_CANVAS]
        # The player and the solids show the camera, whichever body is the subject.
        if box := self._watched and sampler.player():
            solids = [pygame.Rect(each[1:5]).move(scroll.x, scroll.y) for each in sampler.told]
            solids.sort(key=lambda solid: math.dist(solid.center, box[:2]))
            self._camera = _camera_for(blits, pygame.Rect(box), solids, self._camera)
        if self._camera is None:
            return None
        canvas, (across, down) = _on_the_window(blits, self._camera)
        part = whole = canvas.get_rect()
        if area := self._area and pygame.Rect(self._area).move(scroll.x, scroll.y):
            part = whole.clip(area.move(across, down).clamp(whole))
        pygame.image.save(canvas.subsurface(part).convert(24), file := io.BytesIO(), "picture.png")
        png = base64.b64encode(file.getvalue()).decode()
        return {"png": png, "left": part.x - across - scroll.x, "top": part.y - down - scroll.y}


def _camera_for(
    blits: list[Drawn], player: pygame.Rect, solids: list[pygame.Rect], last: GameCamera | None
) -> GameCamera | None:
    """The offset by which most solids were drawn, and something like the player as well."""
    if (window := screen()) is None:
        return None
    uses = Counter(id(blit.image) for blit in blits if blit.image)
    heroes = [
        blit
        for blit in blits
        if uses[id(blit.image)] <= 2
        and all(0.6 < blit.box.size[i] / player.size[i] < 4 for i in (0, 1))
    ]
    votes: Any = Counter({(window, (0, 0)): 1.5})
    for blit in blits:
        alike = (solid for solid in solids[:24] if solid.size == blit.box.size)
        votes.update((blit.canvas, (blit.box.x - solid.x, blit.box.y - solid.y)) for solid in alike)
        if blit.box.w >= blit.canvas.get_width():
            # Perhaps a level, drawn as one image. To show only a part of it is to be a camera.
            left, top = blit.part_at
            votes[blit.canvas, (blit.box.x - left, blit.box.y - top)] += 1 + bool(left or top)
    for hero in heroes:
        offset = hero.box.centerx - player.centerx, hero.box.centery - player.centery
        votes[hero.canvas, offset] += 0.1
        # A level may be drawn whole, on a canvas of which the window shows a part.
        if hero.canvas is not window and hero.box.collidepoint(player.center):
            votes[hero.canvas, (0, 0)] += 1

    most = max(votes.values())

    def merit(view: GameCamera) -> tuple[float, ...]:
        """A row of tiles fits at many offsets. The player and the last frame pick one."""
        centre = player.move(view[1]).center
        drawn = [h.box for h in heroes if h.canvas is view[0] and h.box.collidepoint(centre)]
        is_plain = view == (window, (0, 0)) and window.get_rect().contains(player)
        miss = min((math.dist(box.center, centre) for box in drawn), default=0)
        is_backed = bool(drawn) and (is_plain or votes[view] >= max(most / 3, 1))
        is_near = last and last[0] is view[0] and math.dist(last[1], view[1]) < _FASTEST_PAN_PX
        goes_on = bool(is_near) and (is_backed or votes[view] >= max(most / 3, 2))
        return goes_on, is_backed, is_plain or bool(drawn), -round(miss / 6), votes[view]

    best: GameCamera = max(votes, key=merit)
    # A player that has left the screen says nothing of the camera.
    return best if best[0].get_rect().colliderect(player.move(best[1])) else last


def _on_the_window(blits: list[Drawn], camera: GameCamera) -> GameCamera:
    """A canvas that is copied there unscaled may have been cleared since."""
    canvas, (across, down) = camera
    for blit in blits:
        if blit.image is canvas and blit.canvas is screen():
            left, top = blit.part_at
            return blit.canvas, (across + blit.box.x - left, down + blit.box.y - top)
    return camera
