"""Expressions, worked out among the names of the game's running functions and their modules."""

import ast
import builtins
from collections.abc import Mapping
from functools import cache
from types import CodeType, FrameType
from typing import Any

from ..project import Project


@cache
def _compiled(expression: str) -> tuple[CodeType, list[str]]:
    tree = ast.parse(expression.strip(), mode="eval")
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    return compile(tree, "<expression>", "eval"), sorted(names)


class Names:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.modules: list[dict[str, Any]] = []
        self.spaces: list[Mapping[str, Any]] = []
        """From the innermost function out, and then the modules."""

    def look_from(self, frame: FrameType) -> None:
        frames = self._project.frames(frame)
        self.spaces = [*(f.f_locals for f in frames), *(f.f_globals for f in frames), *self.modules]

    def value_of(self, expression: str) -> Any:
        code, names = _compiled(expression)
        scope: dict[str, Any] = {"__builtins__": builtins}
        for name in names:
            for space in self.spaces:
                if name in space:
                    scope[name] = space[name]
                    break
        return eval(code, scope)

    def value_or_none(self, expression: str) -> Any:
        """A name may be gone, as on a game's title screen."""
        try:
            return self.value_of(expression)
        except Exception:
            return None
