"""The user's own files: which they are, and importing them as plain Python would."""

import ast
import os
import sys
import traceback
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from .rewriting import followable
from .values import Message, line_of

MORE_PATHS = "COLLISION_VISUALIZER_PATH"
"""Names the folders that the caller of `visualizer.hunt` can import from."""
HUNTED = "the rest of this script is its hunt"
_OURS = Path(__file__).parents[3]
_LIBRARIES = (Path(os.__file__).parent, _OURS)
Rewrite = Callable[[ast.Module], ast.Module]


class _RewritingLoader(SourceFileLoader):
    project: "Project"

    def get_code(self, fullname: str) -> CodeType:
        return self.project.compile(self.get_data(self.path), self.path)


class Project:
    def __init__(self, script: Path, *more_folders: Path) -> None:
        self.script, self.root = script, script.parent
        while (self.root / "__init__.py").is_file() and self.root != self.root.parent:
            self.root = self.root.parent
        self.package = ".".join(script.parent.relative_to(self.root).parts)
        self._folders = (self.root, *more_folders)
        self.on_import: Callable[[str], None] | None = None
        self.original: Callable[[str], str] = str
        """Turns the paths of a private copy into the user's own."""
        self._owned: dict[str, bool] = {}

    def owns(self, file: str) -> bool:
        """A library is not the user's own, even in a virtual environment inside their folder."""
        if (known := self._owned.get(file)) is None:
            path = Path(os.path.normpath(self.original(str(Path(file).absolute()))))
            is_library = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
            is_inside = any(map(path.is_relative_to, self._folders)) and file[:1] != "<"
            is_library |= any(map(path.is_relative_to, _LIBRARIES))
            is_inside &= path.is_relative_to(_OURS / "samples") or not is_library
            known = self._owned[file] = path == self.script or is_inside
        return known

    def modules(self) -> list[dict[str, Any]]:
        """The names in each of those that have been imported."""
        spaces = (getattr(module, "__dict__", {}) for module in list(sys.modules.values()))
        of_files = (names for names in spaces if isinstance(names.get("__file__"), str))
        return [names for names in of_files if self.owns(names["__file__"])]

    def frames(self, frame: FrameType | None) -> list[FrameType]:
        """Those of the user's on a stack, from the innermost out."""
        found = []
        while frame:
            if self.owns(frame.f_code.co_filename):
                found.append(frame)
            frame = frame.f_back
        return found

    def line_at(self, frame: FrameType | None) -> Message | None:
        return next(map(line_of, self.frames(frame)), None)

    def failure(self, error: BaseException) -> Message:
        kind, stack = type(error), traceback.walk_tb(error.__traceback__)
        own = [place for place in stack if self.owns(place[0].f_code.co_filename)]
        return {
            "kind": "exited" if isinstance(error, SystemExit) else "raised",
            # pygame and several standard modules each have a class that is called just that.
            "error": f"{kind.__module__}.error" if kind.__name__ == "error" else kind.__name__,
            "message": self._without_folders(self.original(str(error)))[:500],
            "at": line_of(*own[-1]) if own else None,
        }

    def _without_folders(self, message: str) -> str:
        """It may go into a saved find, which is no place for the names of the user's folders."""
        return message.replace(f"{self.root}{os.sep}", "").replace(f"'{self.root}'", "'.'")

    def begin(self, is_followable: bool, rewrite: Rewrite | None = None) -> None:
        """A neighbour hides a module of its name, even one that we have imported for ourselves."""
        folders = list(dict.fromkeys((self.script.parent, self.root)))
        sys.path[:0], sys.argv[:] = map(str, folders), [str(self.script)]
        for name, module in list(sys.modules.items()):
            top = name.partition(".")[0]
            files = f"{top}.py", f"{top}/__init__.py"
            ways = (folder / file for folder in folders for file in files)
            is_a_file = getattr(getattr(module, "__spec__", None), "has_location", False)
            if is_a_file and any(map(Path.is_file, ways)):
                del sys.modules[name]
        self._is_followable, self._rewrite = is_followable, rewrite
        finders: list[Any] = sys.meta_path
        finders[:] = (each for each in finders if not isinstance(each, Project))
        finders.insert(finders.index(PathFinder), self)

    def compile(self, source: str | bytes, file: str) -> CodeType:
        file = self.original(file)
        tree, profiler = ast.parse(source, file), sys.getprofile()
        sys.setprofile(None)  # It would make the rewriting several times slower.
        tree = self._rewrite(tree) if self._rewrite else tree
        tree = followable(tree) if self._is_followable else tree
        sys.setprofile(profiler)
        return compile(tree, file, "exec", dont_inherit=True)

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if self.on_import:
            self.on_import(name)
        spec = PathFinder.find_spec(name, path, target)
        if spec and type(spec.loader) is SourceFileLoader and self.owns(spec.loader.path):
            spec.loader = _RewritingLoader(name, spec.loader.path)
            spec.loader.project = self
        return spec
