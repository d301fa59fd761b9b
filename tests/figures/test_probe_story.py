"""How a probe is told: both detectors at once or test by test, in a lens that keeps off it."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.helpers import HILLS, edge
from visualizer import probe
from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Blocks
from visualizer.figures.draw.style import Style
from visualizer.figures.terrain.probe_words import ProbeStory
from visualizer.platformer.options import OpenOptions
from visualizer.terrain.masks.picture import Picture
from visualizer.terrain.normals.methods import BUILT_IN
from visualizer.tutorials.fields import view_of
from visualizer.tutorials.shot import Shot
from visualizer.tutorials.staging import Library
from visualizer.workspace.sources import OpenImage
from visualizer.workspace.workspace import Workspace


@given(st.sampled_from(BUILT_IN), st.floats(0, 360), st.floats(-120, 120))
def test_together_tells_the_same_steps_in_fewer_beats(method, normal, off):
    mask, camera = edge(normal), Camera(Box(0, 0, 400, 400), Vec(32, 32), 12)
    result = probe(mask, (32, 32), method=method, previous=normal + off, incoming=(1, 2))
    stories = [ProbeStory(result, mask, together) for together in (True, False)]
    briefs = [[s.tell(i, Style().convention).brief for i in range(s.last + 1)] for s in stories]
    assert all(any(brief in beat for beat in briefs[0]) for brief in briefs[1])
    assert (stories[0].last < stories[1].last) == (method not in ("disc", "sobel"))
    assert briefs[0][stories[0].concluded].startswith(("normal", "no surface"))
    for beat in range(stories[0].last + 1):
        assert stories[0].figure(beat, 0.5, camera, Style()).shapes()


@pytest.mark.parametrize(
    ("fields", "brief"),
    [({}, "−90° 54.5°: free"), ({"together": True}, "−90° 54.5°: free, +90° 234.5°: solid")],
)
def test_at_step_counts_single_tests_unless_told_otherwise(fields, brief):
    view = view_of({"image": HILLS, "at": Vec(240, 170), "previous": 144.5, "at_step": 2, **fields})
    mode = Shot(view, Library(), is_animated=False).mode
    assert mode.tell(mode.playhead.steps.index).brief == brief


def test_the_extra_overlays_show_only_when_asked_for():
    def words(**fields):
        view = view_of({"image": HILLS, "at": Vec(240, 170), "incoming": Vec(0, 5), **fields})
        drawing = Shot(view, Library(), is_animated=False).drawing(0, Box(0, 0, 600, 600))
        return {getattr(mark, "text", "") for mark in drawing.panes[0].marks}

    extra = words(show=("reference", "components")) - words()
    assert {word.split()[0] for word in extra} == {
        "reference",
        "along",
        "across",
        "kept",
        "reversed",
    }
    assert {"along 4.5", "across 2.1"} < extra


def test_tested_pixels_stay_visible_on_a_large_circle():
    mask, camera = edge(90, (32, 32)), Camera(Box(0, 0, 400, 400), Vec(32, 32), 0.3)
    story = ProbeStory(probe(mask, (32, 32), radius=20, previous=120), mask, True)
    for zoom in (1.5, 3):
        shapes = story.figure(story.last, 1, replace(camera, zoom=zoom), Style()).shapes()
        assert min(s.boxes[0].width * zoom for s in shapes if isinstance(s, Blocks)) > 4


@given(
    st.floats(0, 160),
    st.floats(0, 96),
    st.floats(1, 60),
    st.integers(380, 1300),
    st.integers(400, 900),
)
def test_the_lens_is_small_and_never_covers_its_subject(x, y, radius, width, height):
    workspace = Workspace()
    picture = Picture(Image.new("RGBA", (160, 96)))
    workspace.show_image(OpenImage.of(Path("small.png"), picture, OpenOptions()))
    workspace.canvas.box = Box(0, 0, width, height)
    workspace.change_search(radius=radius)
    workspace.probe.place(Vec(x, y), snap=False)
    if lens := workspace.canvas.lens(workspace.probe):
        subject = workspace.canvas.camera(workspace.probe).box_to_screen(workspace.probe.focus())
        assert not lens.viewport.touches(subject)
        assert lens.viewport.width * lens.viewport.height < 0.23 * width * height
