"""Expressions, worked out among the names of the game's running functions and their modules."""

import ast
import builtins
import dis
import itertools
from collections.abc import Mapping
from functools import cache
from types import CodeType, FrameType
from typing import Any

from ..following import FOLLOWER
from ..project import Project

_FOLLOWER = "__follower__"


class _FollowedReads(ast.NodeTransformer):
    """The numbers in one of pygame's vectors have no marks, until they are read in this way."""

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        return _read("item", node.value, node.slice) if type(node.slice) is ast.Constant else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        is_a_place = node.attr in ("x", "y")
        return _read("attribute", node.value, ast.Constant(node.attr)) if is_a_place else node


def _read(how: str, holder: ast.expr, part: ast.expr) -> ast.Call:
    return ast.Call(
        ast.Attribute(ast.Name(_FOLLOWER, ast.Load()), how, ast.Load()), [holder, part], []
    )


@cache
def _compiled(expression: str, is_followed: bool) -> tuple[CodeType, list[str]]:
    tree = ast.parse(expression.strip(), mode="eval")
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    if is_followed:
        tree = ast.fix_missing_locations(_FollowedReads().visit(tree))
    return compile(tree, "<expression>", "eval"), sorted(names)


@cache
def _loops_in(code: CodeType) -> list[tuple[str, range]]:
    """The variable of each `for`, and the offsets at which its loop is running."""
    steps = (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    return [
        (store.argrepr.partition(",")[0], range(step.offset, step.argval))
        for step, store in itertools.pairwise(steps)
        if step.opname == "FOR_ITER" and store.opname.startswith("STORE_")
    ]


class Names:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.modules: list[dict[str, Any]] = []
        self.spaces: list[Mapping[str, Any]] = []
        """From the innermost function out, and then the modules."""
        self._frames: list[FrameType] = []

    def look_from(self, frame: FrameType) -> None:
        frames = self._frames = self._project.frames(frame)
        self.spaces = [*(f.f_locals for f in frames), *(f.f_globals for f in frames), *self.modules]

    def left_by_loops(self) -> set[str]:
        """The variables of loops that have ended, which hold whatever happened to come last."""
        loops = [(n, f.f_lasti in span) for f in self._frames for n, span in _loops_in(f.f_code)]
        return {name for name, _ in loops} - {name for name, is_running in loops if is_running}

    def value_of(self, expression: str) -> Any:
        code, names = _compiled(expression, FOLLOWER.is_on)
        scope: dict[str, Any] = {"__builtins__": builtins, _FOLLOWER: FOLLOWER}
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
