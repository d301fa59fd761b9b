"""One figure as HTML: its recorded drawings, packed, and the controls that play them."""

import base64
import gzip
import json
from collections.abc import Iterator
from html import escape
from string import Template
from typing import Any, NamedTuple

from visualizer.core.progress import Progress
from visualizer.core.text import number
from visualizer.figures.draw.drawing import Drawing, Mark, Pane, Raster, Rects, Text
from visualizer.figures.draw.svg_painter import svg_fragment
from visualizer.figures.draw.theme import Theme
from visualizer.tutorials.film import Film
from visualizer.tutorials.vary import combinations, spoken
from visualizer.tutorials.web.assets import asset


class _Parts:
    """Pieces of SVG, each kept once however many frames show it."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.letters: set[str] = set()
        self._rasters: dict[Raster, str] = {}

    def of(self, drawing: Drawing) -> list[int]:
        pieces = (piece for pane in drawing.panes for piece in self._pieces(pane))
        return [self.numbers.setdefault(piece, len(self.numbers)) for piece in pieces if piece]

    def _pieces(self, pane: Pane) -> Iterator[str]:
        left, top, width, height = box = [number(part) for part in pane.box]
        place = f'x="{left}" y="{top}" width="{width}" height="{height}"'
        yield f'<svg {place} viewBox="{" ".join(box)}">'
        backing: list[Mark] = [Rects([pane.box], pane.background)] if pane.background else []
        for mark in (*backing, *pane.marks):
            if isinstance(mark, Text):
                self.letters.update(mark.text)
            if not isinstance(mark, Raster):
                yield svg_fragment(mark, pane.box)
                continue
            if mark not in self._rasters:
                self._rasters[mark] = svg_fragment(mark, pane.box)
            yield self._rasters[mark]
        yield "</svg>"


class Player(NamedTuple):
    html: str
    letters: set[str]
    """Those in its drawings."""


def player_of(film: Film, progress: Progress) -> Player:
    parts = _Parts()
    takes: list[dict[str, Any]] = [
        {"code": lead.mode.listing().lines, "opening": lead.opening_frame, "frames": []}
        for lead in film.leads
    ]
    for index, (take, own) in enumerate(film.frames):
        progress(index / len(film.frames))
        lead = film.leads[take]
        frame, told = lead.frames[own], lead.told(own)
        takes[take]["frames"].append(
            {
                "parts": parts.of(film.drawing(index)),
                "ms": round(frame.milliseconds),
                "stop": frame.is_stop,
                "tick": frame.tick,
                "line": told.line,
                "sentence": told.sentence,
                "caption": film.captions[index],
            }
        )
    pieces, opening = list(parts.numbers), takes[film.opening_take]
    data = json.dumps({"parts": pieces, "takes": takes}, separators=(",", ":")).encode()
    packed = base64.b64encode(gzip.compress(data, mtime=0)).decode()
    shown, (width, height) = opening["frames"][opening["opening"]], map(number, film.size)
    colours = _colours(film.leads[0].style.theme)
    html = Template(asset("player.html")).substitute(
        style=f"--width:{width}px;{colours}",
        view=f"0 0 {width} {height}",
        alt=escape(film.alt),
        picture="".join(pieces[part] for part in shown["parts"]),
        sentence=escape(shown["sentence"]),
        caption=escape(shown["caption"]),
        sliders="".join(_sliders(film)),
        packed=packed,
    )
    return Player(html, parts.letters)


def _colours(theme: Theme) -> str:
    names = ("panel", "text", "muted", "accent", "control", "border")
    return ";".join(f"--{name}:#{bytes(getattr(theme, name)[:3]).hex()}" for name in names)


def _sliders(film: Film) -> Iterator[str]:
    opening = combinations({name: range(len(values)) for name, values in film.vary.items()})
    for name, values in film.vary.items():
        labels, at = [spoken(value) for value in values], opening[film.opening_take][name]
        yield (
            f'<label class="cv-slider"><span>{name.replace("_", " ")}</span>'
            f'<input type="range" min="0" max="{len(values) - 1}" value="{at}" autocomplete="off" '
            f'data-labels="{escape(json.dumps(labels))}"><output>{escape(labels[at])}</output></label>'
        )
