"""A hunt as a map over its level: where it went, where it failed, and a badge for each find."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from visualizer.core.geometry import Box, Vec, clamp
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.drawing import Drawing
from visualizer.figures.draw.encoders import png_bytes
from visualizer.figures.draw.layout import lay_out
from visualizer.figures.draw.png_painter import paint_image
from visualizer.figures.draw.shapes import Blocks, Key, Label, Marker, Shape, outline
from visualizer.figures.draw.style import Colour, Style, Theme
from visualizer.hunts.function.hunting import Hunt
from visualizer.hunts.game.report import GameHunt

_DOT_PX = 1.8
_WIDEST, _TALLEST, _MARGIN = 1600, 800, 60


def hunt_shapes(
    result: Hunt, is_fixed: Sequence[bool], camera: Camera, theme: Theme
) -> Iterator[Shape]:
    """A hunt as a map over its level: a dot for each failing start, and a badge for each find."""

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


def reach_shapes(
    result: GameHunt, theme: Theme, outcomes: Mapping[int, str] = {}
) -> Iterator[Shape]:
    touched, path = theme.muted, theme.normal.faded(0.16)
    yield Blocks(result.reach.buried, theme.solid.faded(0.35))
    yield Blocks(result.reach.solids, theme.solid)
    yield Blocks(result.reach.touched, touched)
    yield Blocks(result.reach.places, path)
    yield Key("a solid that was touched", "square", touched)
    yield Key("one that was not", "square", theme.solid)
    yield Key("where the player came near a solid", "square", theme.normal.faded(0.4))
    for serial, find in enumerate(result.finds, 1):
        if start := find.start:
            colour = theme.failure if find.fault.is_serious else theme.warning
            outcome = outcomes.get(serial - 1)
            colour = {"fixed": theme.normal, "no longer reached": theme.muted}.get(
                outcome or "", colour
            )
            yield Marker(start.centre, "diamond", colour, 6)
            yield Label(
                start.centre,
                f"{serial}. {find.fault.kind}" + f", {outcome}" * bool(outcome),
                colour,
            )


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
