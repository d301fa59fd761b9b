"""Placing the author's labels and arrows by hand."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec
from visualizer.core.settings import a_text, read_one
from visualizer.figures.draw.shapes import AuthorMark, Shape, handle
from visualizer.figures.draw.style import Theme
from visualizer.workspace.modes.mode import Pointer


@dataclass
class Typing:
    words: str
    apply: Callable[[str], object]
    ours: str | None = None
    """If they take the place of words of ours."""
    is_untouched: bool = True
    """The first letter takes the place of all that was there."""

    def add(self, letters: str) -> None:
        self._set(("" if self.is_untouched else self.words) + letters)

    def erase(self) -> None:
        self._set("" if self.is_untouched else self.words[:-1])

    def _set(self, words: str) -> None:
        self.words, self.is_untouched = read_one(a_text, "text", words), False
        self.apply(self.words)


class MarkTool:
    def __init__(self, marks: Callable[[], list[AuthorMark]]) -> None:
        self._marks = marks
        self.is_on = False
        self.typing: Typing | None = None
        """While it is set, every key is a letter of some words in the picture."""
        self._held: tuple[int, str] | None = None
        """A mark, and its end."""

    def _ends(self) -> Iterator[tuple[int, str, Vec]]:
        for index, mark in enumerate(self._marks()):
            yield from [(index, "to", mark.to)] if mark.to else []
            yield index, "at", mark.at

    def handle_shapes(self, theme: Theme) -> list[Shape]:
        return [handle(at, theme.accent) for _, _, at in self._ends() if self.is_on]

    def end_under(self, pointer: Pointer) -> tuple[int, str] | None:
        return next(((index, end) for index, end, at in self._ends() if pointer.is_on(at)), None)

    def press(self, pointer: Pointer) -> None:
        marks, self._held = self._marks(), self.end_under(pointer)
        if self._held is None:
            if len(marks) >= limits.MARKS:
                raise InputError(f"A figure holds at most {limits.MARKS} marks.")
            self._held = len(marks), "to"
            marks.append(AuthorMark(_rounded(pointer), "label"))
            self.retype(len(marks) - 1)

    def retype(self, index: int) -> None:
        self.typing = Typing(self._marks()[index].text, partial(self.set_text, index))

    def drag(self, pointer: Pointer) -> None:
        if self._held:
            self.change(self._held[0], **{self._held[1]: _rounded(pointer)})

    def release(self) -> None:
        self._held = None

    def change(self, index: int, **changes: Any) -> None:
        if index < len(marks := self._marks()):
            marks[index] = marks[index]._replace(**changes)

    def set_text(self, index: int, text: str) -> None:
        self.change(index, text=read_one(a_text, "text", text))

    def remove(self, index: int) -> None:
        self.typing = None
        del self._marks()[index]


def _rounded(pointer: Pointer) -> Vec:
    return limits.vector("the mark", pointer.at).rounded(2)
