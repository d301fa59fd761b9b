"""A hunt as a map over its level: a dot for each failing start, and a badge for each find."""

from collections.abc import Iterable, Iterator, Sequence

from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Blocks, Key, Label, Marker, Shape, outline
from visualizer.figures.draw.theme import Colour, Theme
from visualizer.hunts.hunting import Hunt

_DOT_PX = 1.8


def hunt_shapes(
    result: Hunt, is_fixed: Sequence[bool], camera: Camera, theme: Theme
) -> Iterator[Shape]:
    def colour_of(is_serious: bool, is_cured: bool = False) -> Colour:
        if is_cured:
            return theme.normal
        return theme.failure if is_serious else theme.warning

    def dots(spots: Iterable[Vec], colour: Colour) -> Blocks:
        return Blocks([Box.around(at, _DOT_PX / camera.zoom) for at in spots], colour.faded(0.7))

    for is_serious in (False, True):
        yield dots((at for at, is_so in result.spots if is_so == is_serious), colour_of(is_serious))
    cured = [*is_fixed, *[False] * len(result.finds)]
    for find, is_cured in zip(result.finds, cured, strict=False):
        yield dots(find.spots, colour_of(find.fault.is_serious, is_cured))
    for serial, (find, is_cured) in enumerate(zip(result.finds, cured, strict=False), 1):
        colour, start = colour_of(find.fault.is_serious, is_cured), find.marker
        yield outline(start, colour, 1.6)
        yield Marker(start.centre, "diamond", colour, 6, hollow=is_cured)
        words = f"{serial} {find.fault.kind}{': fixed' * is_cured}"
        yield Label(Vec(start.centre.x, start.top), words, colour)
    if result.spots or result.finds:
        yield Key("a start that fails", "square", colour_of(True, bool(is_fixed) and all(is_fixed)))
