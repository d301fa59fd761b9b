"""Loading FILE.py:FUNCTION. Only a flag or a choice in the window ever does."""

import importlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from visualizer.core.errors import InputError, blame, suggest
from visualizer.core.files import read_text
from visualizer.core.reads import note_read
from visualizer.usercode.running import Project

_MODULE = "collision_visualizer_user_code"
_MOST_SECONDS_TO_LOAD = 30
_neighbours: set[str] = set()
"""The modules of the user's that the last load imported."""


class UserFunction(NamedTuple):
    name: str
    function: Callable[..., Any]
    project: Project
    is_guarded: bool = True
    names_lines: bool = True
    """Whether a fault is worth a second call, to find the line that caused it."""

    @property
    def spec(self) -> str:
        return f"{self.project.file}:{self.name}"

    @property
    def title(self) -> str:
        return f"{self.project.file.name}:{self.name}"


def names_a_function(text: str) -> bool:
    return ".py:" in text.lower() or text.lower().endswith(".py")


def split_spec(spec: str, usual_name: str) -> tuple[str, str]:
    if not names_a_function(spec):
        raise InputError(f"write it as FILE.py:FUNCTION, not '{spec}'")
    file, _, name = (spec, "", "") if spec.lower().endswith(".py") else spec.rpartition(":")
    return file, name or usual_name


def load_function(spec: str, usual_name: str) -> UserFunction:
    """Each call reads the file and its neighbours afresh."""
    file, name = split_spec(spec, usual_name)
    path = Path(os.path.abspath(file))  # noqa: PTH100 (links stay links)
    project, module = Project(path), ModuleType(_MODULE)
    with blame(file):
        source = read_text(path)
        module.__file__ = str(path)
        module.__package__ = ".".join(path.parent.relative_to(project.root).parts)
        sys.modules[_MODULE] = module
        with _fresh_imports(project):
            outcome = project.call(
                lambda: exec(compile(source, path, "exec"), vars(module)),
                seconds=_MOST_SECONDS_TO_LOAD,
            )
        if outcome.failure:
            raise InputError(f"it {outcome.failure}")
        functions = {key: value for key, value in vars(module).items() if callable(value)}
        if name not in functions:
            raise InputError(f"there is no function '{name}'. {suggest(name, functions)}")
    return UserFunction(name, functions[name], project)


@contextmanager
def _fresh_imports(project: Project) -> Iterator[None]:
    for name in _neighbours:
        sys.modules.pop(name, None)
    _neighbours.clear()
    importlib.invalidate_caches()
    # Cached bytecode is stale after two saves in one second, and would litter the user's folder.
    known, was_off, sys.dont_write_bytecode = set(sys.modules), sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = was_off
        for name in sys.modules.keys() - known:
            file = getattr(sys.modules[name], "__file__", None)
            if file and project.owns(Path(file)):
                note_read(Path(file))
                _neighbours.add(name)
