"""Placing the author's labels and arrows by hand."""

from collections.abc import Callable, Iterator
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec
from visualizer.core.settings import a_text, read_one
from visualizer.figures.draw.shapes import AuthorMark, Shape, handle
from visualizer.figures.draw.style import Theme
from visualizer.workspace.modes.mode import Pointer


class MarkTool:
    def __init__(self, marks: Callable[[], list[AuthorMark]]) -> None:
        self._marks = marks
        self.is_on = False
        self.to_name: int | None = None
        """A mark that has just been made, and waits for its words."""
        self._held: tuple[int, str, bool] | None = None
        """A mark, its end, and whether it is new."""

    def _ends(self) -> Iterator[tuple[int, str, Vec]]:
        for index, mark in enumerate(self._marks() if self.is_on else ()):
            yield from [(index, "to", mark.to)] if mark.to else []
            yield index, "at", mark.at

    def handle_shapes(self, theme: Theme) -> list[Shape]:
        return [handle(at, theme.accent) for _, _, at in self._ends()]

    def press(self, pointer: Pointer) -> None:
        marks = self._marks()
        under = ((index, end, False) for index, end, at in self._ends() if pointer.is_on(at))
        self._held = next(under, None)
        if self._held is None:
            if len(marks) >= limits.MARKS:
                raise InputError(f"A figure holds at most {limits.MARKS} marks.")
            self._held = len(marks), "to", True
            marks.append(AuthorMark(_rounded(pointer), "label"))

    def drag(self, pointer: Pointer) -> None:
        if self._held:
            self.change(self._held[0], **{self._held[1]: _rounded(pointer)})

    def release(self) -> None:
        if self._held and self._held[2]:
            self.to_name = self._held[0]
        self._held = None

    def change(self, index: int, **changes: Any) -> None:
        if index < len(marks := self._marks()):
            marks[index] = marks[index]._replace(**changes)

    def set_text(self, index: int, text: str) -> None:
        self.change(index, text=read_one(a_text, "text", text))

    def remove(self, index: int) -> None:
        del self._marks()[index]


def _rounded(pointer: Pointer) -> Vec:
    return limits.vector("the mark", pointer.at).rounded(2)
