"""Sees the game's collision tests. pygame's are in C, so the calls to them are rewritten."""

import ast
import builtins
import copy
import sys
from types import FrameType
from typing import Any, NamedTuple

import pygame

from .boxes import RECTS, box_of, upright

_NAME = "__spy__"
_LISTS = ("collidelist", "collidelistall", "collideobjects", "collideobjectsall")
_TESTS = (
    *("colliderect", "collidepoint", *_LISTS, "overlap", "overlap_area"),
    *("spritecollide", "spritecollideany", "collide_rect", "collide_mask"),
)
_MOST_TESTS, _NEAR_PX = 5000, 160


class CollisionTest(NamedTuple):
    file: str
    function: str
    line: int
    boxes: list[tuple[float, ...]]
    others: Any
    """The list that it was tested against, if it was."""
    is_hit: bool


class Spy:
    def __init__(self) -> None:
        self.is_on = False
        self.keeps_misses = False
        self.tests: list[CollisionTest] = []
        self._missed: set[tuple[FrameType, int]] = set()
        self.pointed_at: list[tuple[float, ...]] = []
        """The rectangles that a point was tested against, as a menu tests the mouse."""
        self.masked: set[Any] = set()
        """The classes that have been collided by mask, and the ids of masks."""

    def begin_frame(self) -> None:
        self.tests, self.pointed_at, self._missed = [], [], set()

    def called(self, function: Any, *given: Any, **named: Any) -> Any:
        result, frame = function(*given, **named), sys._getframe(1)
        own, name = getattr(function, "__self__", None), getattr(function, "__name__", "")
        if name == "collidepoint":
            if isinstance(own, RECTS) and len(self.pointed_at) < _MOST_TESTS:
                self.pointed_at.append(_in_the_window(own, given if len(given) == 2 else given[0]))
            return result
        # A loop over a thousand walls says nothing new after its first miss.
        if result is False and not (self.keeps_misses and _is_near(own, name, given)):
            if (place := (frame, frame.f_lasti)) in self._missed:
                return result
            self._missed.add(place)
        if isinstance(own, pygame.mask.Mask) and given and len(self.masked) < _MOST_TESTS:
            self.masked |= {id(own), id(given[0])}
        if len(self.tests) < _MOST_TESTS:
            parts = [own, given] if len(given) == 4 and box_of(given) else [own, *given]
            parts = (
                [own, (*given[0], *given[1])]
                if name == "colliderect" and len(given) == 2
                else parts
            )
            boxes = [
                upright(box)
                for box in map(box_of, parts[: 1 if name in _LISTS else 3])
                if box is not None
            ]
            is_hit = result >= 0 if name == "collidelist" else bool(result)
            code, others = frame.f_code, given[0] if name in _LISTS and given else ()
            caller = getattr(code, "co_qualname", code.co_name)  # New in Python 3.11.
            self.tests.append(
                CollisionTest(code.co_filename, caller, frame.f_lineno, boxes, others, is_hit)
            )
        return result

    def take_over(self) -> None:
        collide_mask = pygame.sprite.collide_mask

        def by_mask(left: Any, right: Any) -> Any:
            self.masked.add(type(right))
            self.masked.add(type(left))
            return collide_mask(left, right)

        vars(pygame.sprite)["collide_mask"] = by_mask
        setattr(builtins, _NAME, self)


def _in_the_window(button: Any, point: Any) -> tuple[float, ...]:
    """A menu that is drawn small and scaled up scales the mouse's place down to match."""
    mouse = pygame.mouse.get_pos()
    x, y = (mouse[axis] / point[axis] if point[axis] > 0 else 1 for axis in (0, 1))
    return button.x * x, button.y * y, button.w * x, button.h * y


def _is_near(own: Any, name: str, given: tuple[Any, ...]) -> bool:
    is_plain = name == "colliderect" and isinstance(own, RECTS)
    return not is_plain or bool(own.inflate(_NEAR_PX, _NEAR_PX).colliderect(*given))


class SpiedCalls(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if getattr(node.func, "attr", getattr(node.func, "id", "")) not in _TESTS:
            return node
        is_on, called = (
            ast.Attribute(ast.Name(_NAME, ast.Load()), name, ast.Load())
            for name in ("is_on", "called")
        )
        twin = copy.deepcopy(node)
        spied = ast.Call(called, [twin.func, *twin.args], twin.keywords)
        return ast.fix_missing_locations(ast.copy_location(ast.IfExp(is_on, spied, node), node))
