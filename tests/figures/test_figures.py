import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import edge
from visualizer import Mask, probe
from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.drawing import Text
from visualizer.figures.draw.layout import lay_out
from visualizer.figures.draw.shapes import Label, Line
from visualizer.figures.draw.style import Style
from visualizer.figures.terrain.layer import MaskLayer
from visualizer.figures.terrain.probe import ProbeFigure, probe_extent
from visualizer.figures.terrain.probe_words import tell_probe_step
from visualizer.terrain.normals.methods import METHODS

VIEWPORT = Box(0, 0, 420, 420)
STYLE = Style()


def figure_of(result, index=-1, style=STYLE):
    camera = Camera.fitting(VIEWPORT, probe_extent(result))
    return ProbeFigure(result, index % len(result.steps), 1, camera, style)


def labels_of(figure):
    return {shape.text for shape in figure.shapes() if isinstance(shape, Label)}


def test_parts_appear_as_the_steps_go_by():
    result = probe(edge(90), (32, 32), previous=90, incoming=(3, 3))
    assert labels_of(figure_of(result, 0)) == set()
    assert labels_of(figure_of(result, 2)) == {"previous", "−90°", "+90°"}
    assert labels_of(figure_of(result)) == {"incoming", "normal 90°", "45°", "reflected"}
    answer, no_chord = len(result.steps) - 2, Style(hidden=frozenset({"chord"}))
    assert "chord" in labels_of(figure_of(result, answer))
    assert "chord" not in labels_of(figure_of(result, answer, style=no_chord))


def test_a_failed_search_draws_no_solid_arrow():
    def arrows(result):
        return [
            s for s in figure_of(result).shapes() if isinstance(s, Line) and s.arrow and not s.dash
        ]

    assert arrows(probe(edge(90), (32, 32)))
    assert not arrows(probe(edge(90), (32, 10)))
    assert not arrows(probe(edge(90, thickness=3), (32, 32)))


@pytest.mark.parametrize("method", METHODS)
def test_every_step_has_a_picture_a_sentence_and_a_line_of_code(method):
    lines = {name for _, name in METHODS[method].listing.lines}
    result = probe(edge(70), (32, 32), method=method, incoming=(1, 2))
    for index in range(len(result.steps)):
        told = tell_probe_step(result, index, STYLE.convention)
        assert told.line in lines
        assert told.sentence.endswith((".", "?"))
        assert figure_of(result, index).shapes()


@given(st.floats(0, 360), st.floats(-40, 40), st.floats(-5, 5))
def test_labels_neither_collide_nor_leave(normal, tilt, across):
    figure = figure_of(probe(edge(normal), (32, 32), previous=normal + tilt, incoming=(across, 3)))
    marks = lay_out(figure.shapes(), figure.camera, STYLE).marks
    boxes = [mark.box for mark in marks if isinstance(mark, Text)]
    assert len(boxes) >= 5
    assert all(VIEWPORT.contains(corner) for box in boxes for corner in box.corners)
    assert not any(one.overlap(other) for one, other in itertools.combinations(boxes, 2))


def test_zooming_keeps_the_point_under_the_pointer():
    camera, pointer = Camera(VIEWPORT, Vec(10, 20), 2), Vec(300, 50)
    assert camera.zoomed(4, pointer).to_world(pointer) == pytest.approx(camera.to_world(pointer))


def test_a_thin_wall_survives_shrinking():
    solid = np.zeros((64, 64), bool)
    solid[:, 33] = True
    image = MaskLayer(Mask(solid), None, "mask", STYLE.theme, False).render((0, 0, 64, 64), 4)
    assert image.getpixel((8, 3)) != image.getpixel((7, 3)) == STYLE.theme.paper
