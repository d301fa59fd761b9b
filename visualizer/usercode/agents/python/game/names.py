"""Expressions, worked out among the names of the game's running functions and their modules."""

import ast
import builtins
import ctypes
import dis
import itertools
import sys
from collections.abc import Callable
from functools import cache
from types import CodeType, FrameType
from typing import Any

from ..following import FOLLOWER
from ..project import Project
from ..rewriting import call_of


class _FollowedReads(ast.NodeTransformer):
    """The numbers in one of pygame's vectors have no marks, until they are read in this way."""

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        return call_of("item", node.value, node.slice) if type(node.slice) is ast.Constant else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        return call_of("attribute", node.value, node.attr) if node.attr in ("x", "y") else node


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


def keep_locals(frame: FrameType) -> None:
    """Before Python 3.13, `f_locals` is only a copy."""
    if sys.version_info < (3, 13):
        ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(frame), ctypes.c_int(0))


class Names:
    """A name that an inner function hides, as `self` often is, is reached as `self_`."""

    paused_at: FrameType
    """Where the game last handed over to us."""

    def __init__(self, project: Project) -> None:
        self._project, self.reader = project, cache(self._reader)
        self.modules: list[dict[str, Any]] = []
        self.frames: list[FrameType] = []
        self._spaces: list[dict[str, Any]] = []
        """From the innermost function out, and then the modules."""

    def refresh(self) -> None:
        frames = self.frames = self._project.frames(self.paused_at)
        self._spaces = [*(f.f_locals for f in frames), *(f.f_globals for f in frames)]
        self._spaces += self.modules

    def everything(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for space in self._spaces:
            for name, value in space.items():
                if found.setdefault(name, value) is not value:
                    found.setdefault(f"{name}_", value)
        return found

    def left_by_loops(self) -> set[str]:
        """The variables of loops that have ended, which hold whatever happened to come last."""
        loops = [(n, f.f_lasti in span) for f in self.frames for n, span in _loops_in(f.f_code)]
        return {name for name, _ in loops} - {name for name, is_running in loops if is_running}

    def value_of(self, expression: str, **given: Any) -> Any:
        code, names = _compiled(expression, FOLLOWER.is_on)
        scope: dict[str, Any] = {"__builtins__": builtins}
        for name in names:
            for space in self._spaces:
                if name in space:
                    scope[name] = space[name]
                    break
            else:
                if name.endswith("_") and (values := self._values_of(name[:-1])):
                    scope[name] = next((v for v in values if v is not values[0]), values[0])
        return eval(code, scope | given if given else scope)

    def _reader(self, accessor: str) -> Callable[[Any], Any]:
        """Of one member of a collection. It gives None where that has no such thing."""
        read = eval(f"lambda each, at, key: {accessor}", {"look": self.value_of})
        is_keyed = "at[" in accessor or "[key]" in accessor

        def safely(member: Any) -> Any:
            try:
                if is_keyed:
                    return read(member.value, member.at, member.keys[-1])
                return read(member.value, None, None)
            except Exception:
                return None

        return safely

    def _values_of(self, name: str) -> list[Any]:
        return [space[name] for space in self._spaces if name in space]

    def value_or_none(self, expression: str) -> Any:
        """A name may be gone, as on a game's title screen."""
        try:
            return self.value_of(expression)
        except Exception:
            return None

    def assign(self, expression: str, value: Any) -> None:
        """A tuple that the value is a part of is made afresh."""
        target = ast.parse(expression.strip(), mode="eval").body
        if isinstance(target, ast.Name):
            self._rebind(target.id, value)
            return
        assert isinstance(target, ast.Attribute | ast.Subscript)
        owner = self.value_of(home := ast.unparse(target.value))
        if isinstance(target, ast.Attribute):
            if isinstance(owner, tuple):
                self.assign(home, owner._replace(**{target.attr: value}))  # type: ignore[attr-defined]
            else:
                setattr(owner, target.attr, value)
            return
        key = self.value_of(ast.unparse(target.slice))
        if isinstance(owner, tuple):
            self.assign(home, (*owner[:key], value, *owner[key + 1 :]))
        else:
            owner[key] = value

    def _rebind(self, name: str, value: Any) -> None:
        """Also in each module that has imported it."""
        old = self.value_of(name)
        for space in self._spaces:
            if name in space and space[name] is old:
                space[name] = value
        for frame in self.frames:
            keep_locals(frame)
