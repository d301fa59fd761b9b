"""Pointing at a level's tile or object, to see why it is solid or not and to say otherwise."""

import itertools
from collections.abc import Callable, Iterator

from visualizer.core.errors import InputError
from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.shapes import Blocks, Key, Shape, outline
from visualizer.figures.draw.theme import Theme
from visualizer.formats.levels.choices import choosing
from visualizer.formats.levels.selectors import matches, selectors_like
from visualizer.scenes.model.level import Level, LevelOptions
from visualizer.scenes.model.parts import USES, PartType, Use

_MOST_OUTLINED = 1500


class WallPicker:
    def __init__(self, level: Callable[[], Level]) -> None:
        self._level = level
        self.point: Vec | None = None
        self.depth = 0
        """Which of the things that lie there is meant."""
        self.like: str | None = None

    def pick(self, point: Vec) -> None:
        self.point, self.depth, self.like = point, 0, None

    def go_deeper(self, depth: int) -> None:
        self.depth, self.like = depth, None

    @property
    def found(self) -> list[PartType]:
        parts = self._level().parts
        return parts.at(self.point) if parts and self.point else []

    @property
    def sort(self) -> PartType | None:
        found = self.found
        return found[min(self.depth, len(found) - 1)] if found else None

    @property
    def offered(self) -> list[str]:
        return selectors_like(sort) if (sort := self.sort) else []

    @property
    def selector(self) -> str | None:
        offered = self.offered
        return self.like if self.like in offered else next(iter(offered), None)

    @property
    def sentence(self) -> str:
        if (sort := self.sort) is None:
            return "Click a tile or an object, to see why it is solid or not, and to change that."
        use, why, _ = self._level().rulings[sort]
        verb = "" if use == "hurts" else "is "
        return f"The {sort.title} {verb}{USES[use]}: {why}."

    def choices_with(self, use: Use) -> LevelOptions:
        level, selector = self._level(), self.selector
        if level.parts is None or selector is None:
            raise InputError("Click a tile or an object first.")
        return choosing(level.parts, level.in_force, selector, use)

    def shapes(self, view: Box, theme: Theme) -> Iterator[Shape]:
        """Every part in the colour of its use, and outlines round all like the one meant."""
        level, selector = self._level(), self.selector
        if (parts := level.parts) is None:
            return
        colours = {"walls": theme.left, "one_way": theme.normal, "hurts": theme.failure}
        for use, colour in colours.items():
            own = {sort for sort, ruling in level.rulings.items() if ruling.use == use}
            yield Blocks(
                list(itertools.islice(parts.boxes_of(own, view), 4 * _MOST_OUTLINED)),
                colour.faded(0.3),
            )
            yield Key(use.replace("_", "-"), "square", colour)
        # With no art, nothing else would show that these are there.
        unseen = (s for s in parts.sorts if s.form not in ("tile", "cell") and not s.is_blank)
        free = {sort for sort in unseen if level.rulings[sort].use == "free"}
        for box in itertools.islice(parts.boxes_of(free, view), _MOST_OUTLINED):
            yield outline(box, theme.muted, 1)
        yield Key("free", "square", theme.muted, hollow=True)
        if selector:
            alike = {sort for sort in parts.sorts if matches(selector, sort)}
            for box in itertools.islice(parts.boxes_of(alike, view), _MOST_OUTLINED):
                yield outline(box, theme.warning, 1.3)
            yield Key(selector[:60], "square", theme.warning, hollow=True)
