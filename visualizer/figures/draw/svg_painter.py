"""Paints a Drawing as SVG, with real vectors, and text that can be selected and searched."""

import base64
import io
import itertools
import re
from collections import defaultdict
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from PIL import Image

from visualizer.core.geometry import Box
from visualizer.core.text import number
from visualizer.figures.draw.drawing import Disc, Drawing, Mark, Path, Raster, Rects, Text
from visualizer.figures.draw.fonts import CAP_HEIGHT, UNITS_PER_EM, glyph_of, text_width
from visualizer.figures.draw.style import Colour

# Not every viewer keeps an enlarged bitmap crisp, so few pixels are drawn as rectangles.
_MOST_VECTOR_PIXELS = 20_000
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def paint_svg(drawing: Drawing, scale: int = 1, alt: str = "") -> bytes:
    width, height = drawing.size
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    _set(root, width=width * scale, height=height * scale, viewBox=f"0 0 {width:g} {height:g}")
    _set(root, font_family="Roboto, 'Helvetica Neue', Arial, sans-serif", stroke_linejoin="round")
    if alt:
        SubElement(root, "title").text = _NOT_XML.sub("\ufffd", alt)
    letters = SubElement(root, "defs")
    for pane in drawing.panes:
        # A nested svg clips without an id, so several figures can share one web page.
        group = _rectangle(root, "svg", pane.box)
        group.set("viewBox", " ".join(map(number, pane.box)))
        if pane.background:
            _ink(_rectangle(group, "rect", pane.box), pane.background)
        for mark in pane.marks:
            _paint(group, mark, pane.box)
            if isinstance(mark, Text):
                _outline(group, mark, letters)
    ElementTree.indent(root, space="")
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def svg_fragment(mark: Mark, view: Box) -> str:
    """One mark, for a page that brings its own font. Pixels stay a bitmap, which is smaller."""
    holder = Element("g")
    if not isinstance(mark, Raster):
        _paint(holder, mark, view)
    elif found := mark.pixels(1):
        _bitmap(holder, *found)
    return "".join(ElementTree.tostring(child, encoding="unicode") for child in holder)


def _outline(parent: Element, text: Text, letters: Element) -> None:
    """Draws the text just added as shapes, and leaves the text itself clear on top of them."""
    glyphs = [glyph_of(character, text.bold) for character in text.text]
    if not all(glyphs):
        return  # The viewer may have a font with these letters.
    words, scale = parent[-1], text.size / UNITS_PER_EM
    place = f"translate({words.get('x')} {words.get('y')}) scale({scale:.6f} {-scale:.6f})"
    parent.insert(-1, group := Element("g", {"transform": place, "aria-hidden": "true"}))
    _ink(group, text.colour)
    words.set("fill-opacity", "0")
    for index, glyph in enumerate(glyphs):
        if glyph and glyph.outline:
            if letters.find(f"path[@id='{glyph.name}']") is None:
                SubElement(letters, "path", id=glyph.name, d=glyph.outline)
            # Measured to the letter's end and back, so that its kerning counts.
            end = text_width(text.text[: index + 1], UNITS_PER_EM, text.bold)
            own = text_width(text.text[index], UNITS_PER_EM, text.bold)
            SubElement(group, "use", href=f"#{glyph.name}", x=number(end - own, 0))


def _paint(parent: Element, mark: Mark, view: Box) -> None:
    match mark:
        case Path():
            points = " ".join(f"{number(x)},{number(y)}" for x, y in mark.points)
            element = SubElement(parent, "polygon" if mark.closed else "polyline", points=points)
            _ink(element, mark.fill, mark.stroke, mark.width)
        case Disc():
            element = SubElement(parent, "circle")
            _set(element, cx=mark.centre.x, cy=mark.centre.y, r=mark.radius)
            _ink(element, mark.fill, mark.stroke, mark.width)
        case Rects() if mark.rounding:
            for box in mark.boxes:
                _ink(_set(_rectangle(parent, "rect", box), rx=mark.rounding), mark.fill)
        case Rects():
            _blocks(parent, [box for box in mark.boxes if box.touches(view)], mark.fill)
        case Text():
            baseline = mark.box.centre.y + mark.size * CAP_HEIGHT / 2
            element = SubElement(parent, "text")
            _set(element, x=mark.box.left, y=baseline, font_size=mark.size)
            # Any other font is fitted to the room that was reserved.
            _set(element, textLength=mark.box.width, lengthAdjust="spacingAndGlyphs")
            _ink(_set(element, font_weight="bold") if mark.bold else element, mark.colour)
            element.text = _NOT_XML.sub("\ufffd", mark.text)
        case Raster():
            if found := mark.pixels(1):
                _pixels(parent, *found)


def _pixels(parent: Element, image: Image.Image, place: Box) -> None:
    across, down = place.width / image.width, place.height / image.height
    if image.width * image.height > _MOST_VECTOR_PIXELS or across < 3:
        _bitmap(parent, image, place)
        return
    runs: defaultdict[Colour, list[Box]] = defaultdict(list)
    for row, colours in enumerate(np.asarray(image).tolist()):
        column = 0
        for colour, same in itertools.groupby(colours):
            length = len(list(same))
            runs[Colour(*colour)].append(Box(column, row, length, 1))
            column += length
    placing = f"translate({number(place.left)} {number(place.top)}) scale({across:g} {down:g})"
    group = SubElement(parent, "g", transform=placing)
    for colour, boxes in runs.items():
        _blocks(group, boxes, colour)


def _bitmap(parent: Element, image: Image.Image, place: Box) -> None:
    image.save(file := io.BytesIO(), "PNG")
    source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    element = _set(_rectangle(parent, "image", place), href=source, preserveAspectRatio="none")
    element.set("style", f"image-rendering:{'pixelated' if place.width >= image.width else 'auto'}")


def _blocks(parent: Element, boxes: list[Box], colour: Colour) -> None:
    if boxes and colour.alpha:
        outline = "".join("M{0} {1}h{2}v{3}h-{2}z".format(*map(number, box)) for box in boxes)
        _ink(_set(SubElement(parent, "path"), d=outline, shape_rendering="crispEdges"), colour)


def _rectangle(parent: Element, tag: str, box: Box) -> Element:
    return _set(SubElement(parent, tag), x=box.left, y=box.top, width=box.width, height=box.height)


def _ink(
    element: Element, fill: Colour | None, stroke: Colour | None = None, width: float = 1
) -> None:
    element.set("fill", "none")
    for name, colour in (("fill", fill), ("stroke", stroke)):
        if colour:
            element.set(name, f"#{bytes(colour[:3]).hex()}")
            if colour.alpha < 255:
                element.set(f"{name}-opacity", number(colour.alpha / 255, 3))
    if stroke:
        _set(element, stroke_width=width)


def _set(element: Element, **attributes: str | float) -> Element:
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else number(value))
    return element
