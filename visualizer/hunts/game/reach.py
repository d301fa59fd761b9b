"""How much of a game's level a hunt has reached."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.casting import Understanding


class GameReach(NamedTuple):
    solids: list[Box]
    """Those at rest that have a face in the open."""
    touched: list[Box]
    buried: list[Box]
    """The others, which the player could not touch."""
    places: list[Box]

    @staticmethod
    def of(understanding: Understanding) -> "GameReach":
        roles, places = understanding.roles, understanding.explorer.places()
        fixed = (
            t.box
            for t in understanding.level
            if roles.of(t.sort) != "prop" and not roles.is_moving(t)
        )
        solids = _in_the_open(every := {*fixed, *understanding.explorer.solids})
        touched = _touched(solids, places, understanding.player)
        return GameReach(solids, touched, sorted(every.difference(solids)), places)

    @property
    def bounds(self) -> Box:
        return Box.covering([*self.solids, *self.places] or [Box(0, 0, 320, 192)])


def _in_the_open(boxes: set[Box]) -> list[Box]:
    """Without the tiles that have a neighbour, or the level's edge, on each side."""
    whole = Box.covering(boxes) if boxes else Box(0, 0, 0, 0)

    def is_open(box: Box, across: int, down: int) -> bool:
        beside = box.moved(Vec(across * box.width, down * box.height))
        return beside not in boxes and (beside.overlap(whole) is not None or down < 0)

    return sorted(
        b for b in boxes if any(is_open(b, *way) for way in ((0, -1), (0, 1), (-1, 0), (1, 0)))
    )


def _touched(solids: Sequence[Box], places: Sequence[Box], player: Box) -> list[Box]:
    middles = np.array([place.centre for place in places]).reshape(-1, 2)
    reach = np.array(player.size) / 2 + (places[0].width if places else 0)
    return [
        box
        for box in solids
        if (np.abs(middles - box.centre) <= reach + np.array(box.size) / 2).all(axis=1).any()
    ]
