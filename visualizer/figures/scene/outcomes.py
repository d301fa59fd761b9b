"""What scenes and traces both draw over their bodies: faults, and a ghost."""

from collections.abc import Iterator

from visualizer.core.geometry import Box
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Area, Key, Label, Shape, outline
from visualizer.figures.draw.theme import Theme
from visualizer.figures.scene.depiction import Ghost
from visualizer.referee.fault import Fault


def fault_shapes(fault: Fault, box: Box, theme: Theme) -> Iterator[Shape]:
    colour = theme.failure if fault.is_serious else theme.warning
    if fault.solid:
        yield outline(fault.solid.box, colour, 1.5, dash=4)
    at = box.nearest(fault.solid.box.centre) if fault.solid else box.centre
    yield Label(at, fault.kind, colour, at - box.centre)


def ghost_shapes(ghost: Ghost, camera: Camera, theme: Theme) -> Iterator[Shape]:
    for box in filter(camera.visible.touches, ghost.boxes.values()):
        yield Area(box.corners, theme.reflected.faded(0.1))
        yield outline(box, theme.reflected, 1.8, dash=10)
    yield Key(f"ghost: where the rules “{ghost.rule_set}” put it", "dashes", theme.reflected)
