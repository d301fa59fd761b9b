"""What scenes and traces both draw over their bodies: faults, and a ghost."""

from collections.abc import Iterable, Iterator

from visualizer.core.geometry import Box
from visualizer.figures.draw.shapes import Area, Key, Label, Shape, outline
from visualizer.figures.draw.theme import Theme
from visualizer.scenes.model.world import Fault


def fault_shapes(fault: Fault, box: Box, theme: Theme) -> Iterator[Shape]:
    colour = theme.failure if fault.is_serious else theme.warning
    if fault.obstacle:
        yield outline(fault.obstacle.box, colour, 1.5, dash=4)
    at = box.nearest(fault.obstacle.box.centre) if fault.obstacle else box.centre
    yield Label(at, fault.kind, colour, at - box.centre)


def ghost_shapes(boxes: Iterable[Box], rule_set: str, theme: Theme) -> Iterator[Shape]:
    for box in boxes:
        yield Area(box.corners, theme.reflected.faded(0.1))
        yield outline(box, theme.reflected, 1.8, dash=10)
    yield Key(f"under {rule_set}", "dashes", theme.reflected)
