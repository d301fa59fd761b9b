"""The labels and arrows that an author adds to a figure."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.shapes import Label, Marker, Shape, arrow
from visualizer.figures.draw.theme import Theme


class AuthorMark(NamedTuple):
    at: Vec
    text: str = ""
    to: Vec | None = None
    """With this, an arrow runs from the text to there."""

    def is_within(self, view: Box) -> bool:
        return view.contains(self.at) and view.contains(self.to or self.at)


def mark_shapes(marks: Iterable[AuthorMark], theme: Theme) -> Iterator[Shape]:
    for at, text, to in marks:
        has_arrow = to is not None and to != at
        yield (
            arrow(at, to, theme.text, 2) if to and has_arrow else Marker(at, "dot", theme.text, 3.5)
        )
        if text.strip():
            yield Label(
                at, text, theme.text, at - to if to and has_arrow else Vec(1, -1), is_authors=True
            )
