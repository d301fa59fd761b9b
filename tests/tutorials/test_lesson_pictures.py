"""A lesson's pictures show what its words name, and its figures point to no tool that they lack."""

import itertools
import re

import pytest

from tests.tutorials.lesson_tries import FIGURES, ON_THE_PAGE, PAGES, SEARCHING
from visualizer.core.geometry import Box, Vec
from visualizer.figures.draw.drawing import Text
from visualizer.figures.draw.layout import lay_out
from visualizer.figures.draw.shapes import Label, Line
from visualizer.figures.draw.strokes import span_inside
from visualizer.tutorials.controls import named_in, with_own_values
from visualizer.tutorials.fields import figure_of
from visualizer.tutorials.film import PHONE, Film
from visualizer.tutorials.staging import Library
from visualizer.tutorials.web.reel import narrate

DRAWN_BY = {
    "detector": "detectors",
    "chord": "chord",
    "circle": "circle",
    "previous normal": "previous",
    "dashed reference": "reference",
    "way out is the shortest": "way-out",
}
# After "keys:" come those that a recorded game was played with, and not ones for the reader.
TOOLS = re.compile(
    r"\bPress |(?i:\b(?:click|drag|raise|lower|untick|choose|ctrl|slider|key(?!s:))s?\b)"
)


def film_of(key, library, with_variants):
    lesson, index = PAGES[key]
    fields = with_own_values(lesson.pages[index].fields, library)
    figure = figure_of(fields if with_variants else {**fields, "vary": {}})
    return Film(figure, library, is_animated=True, is_web=True)


def named_boxes(shot, words):
    """The bodies, tiles and places that some words name."""
    playhead, boxes = shot.playhead, {}
    if playhead.has_phases:
        everybody = playhead.tick.boxes
        boxes = {
            name: everybody[name] for name in named_in(re.sub(r"like a \w+", "", words), everybody)
        }
    for name, *cell in re.findall(r"((?:tile|slope) \((\d+),(\d+)\))", words):
        boxes[name] = Box(*Vec(*map(int, cell)) * 32, 32, 32)
    for name, *place in re.findall(r"([Aa]t \(([\d.]+), ([\d.]+)\))", words):
        boxes[name] = Box(*map(float, place), 0, 0)
    return boxes


def missing_from(film, shot, frame, words):
    """What the words name, and the picture does not show at some width of the page."""
    if "outside the image" in words:
        return []
    missing = [
        word for word, name in DRAWN_BY.items() if word in words and not shot.style.shows(name)
    ]
    for layout in film.layouts:
        visible = shot.camera(frame, layout.boxes[0], layout.is_narrow).visible
        boxes = named_boxes(shot, words).items()
        missing += [name for name, box in boxes if not visible.contains(box.centre)]
    return missing


def test_each_page_opens_on_what_its_text_and_its_sentence_name():
    library, missing = Library(), {}
    for key in FIGURES.keys() - SEARCHING:
        (lesson, index), film = PAGES[key], film_of(key, library, with_variants=False)
        page, (shot,) = lesson.pages[index], film.leads
        words = f"{page.text} {page.to_try} {narrate(shot, shot.opening_frame).sentence}"
        missing[key] = missing_from(film, shot, shot.opening_frame, words)
    assert {key: names for key, names in missing.items() if names} == {}


@pytest.mark.slow
@pytest.mark.parametrize("key", FIGURES)
def test_every_frame_of_every_variant_shows_what_its_sentence_names(key):
    film, wrong = film_of(key, Library(), with_variants=True), {}
    for index, (take, frame) in enumerate(film.frames):
        shot = film.leads[take]
        if shot.frames[frame].is_stop:
            sentence = narrate(shot, frame).sentence
            wrong[sentence] = missing_from(film, shot, frame, sentence) + TOOLS.findall(sentence)
        if frame == shot.opening_frame:
            drawing = film.drawing(index, film.layouts[-1])
            marks = (mark for pane in drawing.panes for mark in pane.marks)
            assert drawing.size.x <= PHONE.x
            assert min((m.size for m in marks if isinstance(m, Text)), default=11) >= 11
    assert {sentence: names for sentence, names in wrong.items() if names} == {}


def blemishes(shapes, camera, style, pane):
    view, plates = camera.viewport, {part.words: part.box for part in pane.parts}
    for line in (shape for shape in shapes if isinstance(shape, Line)):
        points = [camera.to_screen(point) for point in line.points]
        if line.arrow and view.contains(points[0]) != view.contains(points[-1]):
            yield "an arrow is cut off"
        for words, plate in plates.items() if line.bold else ():
            if any(span_inside(*ends, plate) for ends in itertools.pairwise(points)):
                yield f"{words} covers a line"
    labels = [shape for shape in shapes if isinstance(shape, Label) and style.shows("labels")]
    for label in labels:
        at, is_alone = camera.to_screen(label.at), sum(o.text == label.text for o in labels) == 1
        if label.text not in plates:
            yield from [f"{label.text} is left out"] * (view.contains(at) and not label.optional)
        elif is_alone and any(label.away) and plates[label.text].contains(at):
            yield f"{label.text} covers what it names"
    for text in (mark for mark in pane.marks if isinstance(mark, Text)):
        if "…" in text.text or not all(map(view.contains, text.box.corners)):
            yield f"{text.text} is cut off"


@pytest.mark.slow
@pytest.mark.parametrize("key", FIGURES)
def test_no_label_or_arrow_is_cut_off_or_covers_anything_in_any_variant(key, monkeypatch):
    def checked(shapes, camera, style, reserved=()):
        pane = lay_out(shapes, camera, style, reserved)
        found.update(blemishes(shapes, camera, style, pane))
        return pane

    film, found = film_of(key, Library(), with_variants=True), set()
    monkeypatch.setattr("visualizer.workspace.canvas.lay_out", checked)
    for index, (take, frame) in enumerate(film.frames):
        for layout in film.layouts if film.leads[take].frames[frame].is_stop else ():
            film.drawing(index, layout)
    assert found == set()


def test_three_quarters_of_the_tries_can_be_done_on_the_web_by_the_control_that_they_name():
    tries = {key: lesson.pages[index].to_try for key, (lesson, index) in PAGES.items()}
    assert len(ON_THE_PAGE) >= 0.75 * len(list(filter(None, tries.values())))
    for key, (action, _) in ON_THE_PAGE.items():
        assert named_in(tries[key], [action.control], any_case=True), key
