"""A hunt as a map over its level: where it went, where it failed, and a badge for each find."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from visualizer.core.geometry import Box, Vec, clamp
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.drawing import Drawing
from visualizer.figures.draw.encoders import png_bytes
from visualizer.figures.draw.layout import lay_out
from visualizer.figures.draw.png_painter import paint_image
from visualizer.figures.draw.shapes import Blocks, Key, Label, Marker, Shape, outline
from visualizer.figures.draw.style import Colour, Style, Theme
from visualizer.hunts.finds import Find, Outcome
from visualizer.hunts.function.hunting import FunctionHunt
from visualizer.hunts.game.report import GameHunt

_DOT_PX = 1.8
_WIDEST, _TALLEST, _MARGIN = 1600, 800, 60


def hunt_shapes(
    result: FunctionHunt, outcomes: Mapping[int, Outcome], camera: Camera, theme: Theme
) -> Iterator[Shape]:
    """A dot for each failing start."""

    def dots(spots: Iterable[Vec], colour: Colour) -> Blocks:
        return Blocks([Box.around(at, _DOT_PX / camera.zoom) for at in spots], colour.faded(0.7))

    for is_serious in (False, True):
        spots = (at for at, is_so in result.spots if is_so == is_serious)
        yield dots(spots, _colour_of(is_serious, None, theme))
    for index, find in enumerate(result.finds):
        yield dots(find.spots, _colour_of(find.is_serious, outcomes.get(index), theme))
    yield from _badges(result.finds, outcomes, theme)
    if result.spots or result.finds:
        is_mended = set(outcomes.values()) == {"fixed"}
        yield Key("a start that fails", "square", theme.normal if is_mended else theme.failure)


def _badges(
    finds: Sequence[Find[Any]], outcomes: Mapping[int, Outcome], theme: Theme
) -> Iterator[Shape]:
    keys: dict[Colour, Key] = {}
    for index, find in enumerate(finds):
        if start := find.marker:
            outcome, words = outcomes.get(index), f"{index + 1}. {find.fault.kind}"
            colour = _colour_of(find.is_serious, outcome, theme)
            yield outline(start, colour, 1.6)
            yield Marker(start.centre, "diamond", colour, 6, hollow=outcome == "fixed")
            words = f"{words}, {outcome}" if outcome else words
            yield Label(Vec(start.centre.x, start.top), words, colour)
            is_open = outcome in (None, "still there")
            meaning = f"a {find.fault.severity} find" if is_open else f"a find that is {outcome}"
            keys[colour] = Key(meaning, "diamond", colour, outcome == "fixed")
    yield from keys.values()


def _colour_of(is_serious: bool, outcome: Outcome | None, theme: Theme) -> Colour:
    if outcome in (None, "still there"):
        return theme.failure if is_serious else theme.warning
    return theme.normal if outcome == "fixed" else theme.muted


def reach_shapes(
    result: GameHunt, theme: Theme, outcomes: Mapping[int, Outcome] = {}
) -> Iterator[Shape]:
    layers = (
        (result.reach.buried, theme.solid.faded(0.35), "a solid that is out of reach"),
        (result.reach.solids, theme.solid, "a solid that was not touched"),
        (result.reach.touched, theme.muted, "a solid that was touched"),
        (result.reach.places, theme.normal.faded(0.2), "where the player came near a solid"),
    )
    for boxes, colour, meaning in () if result.understanding.census.has_a_bat else layers:
        yield from (Blocks(boxes, colour), Key(meaning, "square", colour)) if boxes else ()
    yield from _badges(result.finds, outcomes, theme)


def reach_png(result: GameHunt) -> bytes:
    whole, style = result.reach.bounds, Style()
    zoom = min(_WIDEST / max(whole.width, 1), _TALLEST / max(whole.height, 1), 3)
    size = Vec(*(round(clamp(side * zoom + 2 * _MARGIN, 480, 2000)) for side in whole.size))
    camera = Camera.fitting(Box(0, 0, *size), whole, _MARGIN)
    pane = lay_out(reach_shapes(result, style.theme), camera, style)
    return png_bytes(paint_image(Drawing(size, [pane])))


def candidate_shapes(boxes: Sequence[tuple[str, Box]], theme: Theme) -> Iterator[Shape]:
    """Of a game whose player or solids the user must point out. Each name is shown once."""
    yield Blocks([box.grown(-0.5) for _, box in boxes], theme.accent.faded(0.3))
    for name, box in dict(boxes).items():
        yield Label(box.centre, name, theme.text, optional=True)
