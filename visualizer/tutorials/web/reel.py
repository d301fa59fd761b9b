"""A film as the data that the page's script plays."""

from collections.abc import Iterator
from typing import Any

from visualizer.core.listing import Listing
from visualizer.core.progress import Progress
from visualizer.core.text import number
from visualizer.figures.draw.drawing import Drawing, Mark, Pane, Raster, Rects, Text
from visualizer.figures.draw.svg_painter import svg_fragment
from visualizer.tutorials.film import Film
from visualizer.tutorials.web.handles import handles_of
from visualizer.tutorials.web.narration import narrate

_NO_CODE = Listing(())


class Reel:
    """Pieces of SVG, and listings, are each kept once however many frames show them."""

    def __init__(self, film: Film, progress: Progress) -> None:
        self._film = film
        self.letters: set[str] = set()
        self._parts: dict[str, int] = {}
        self._rasters: dict[Raster, str] = {}
        self._listings = {_NO_CODE: 0}
        self.takes: list[dict[str, Any]] = [
            {
                "opening": lead.opening_frame,
                "alt": film.own_alt(take),
                "handles": [handles_of(film, take, layout) for layout in film.layouts],
                "frames": [],
            }
            for take, lead in enumerate(film.leads)
        ]
        for index, (take, _) in enumerate(film.frames):
            progress(index / len(film.frames))
            self.takes[take]["frames"].append(self._frame(index))
        for each in self.takes:
            self._keep_lit_listings(each["frames"])
        self.parts = list(self._parts)
        self.listings = [listing.lines for listing in self._listings]

    def _frame(self, index: int) -> dict[str, Any]:
        film = self._film
        take, own = film.frames[index]
        frame, told = film.leads[take].frames[own], narrate(film.leads[take], own)
        return {
            "parts": [self._numbers(film.drawing(index, layout)) for layout in film.layouts],
            "ms": round(frame.milliseconds),
            "stop": frame.is_stop,
            "tick": frame.tick,
            "mark": frame.mark,
            "caption": film.captions[index],
            **told._asdict(),
        }

    def _keep_lit_listings(self, frames: list[dict[str, Any]]) -> None:
        shown = {(frame["listing"], frame["line"]) for frame in frames if frame["line"]}
        lit = {code for code, line in shown if any(name == line for _, name in code.lines)}
        for frame in frames:
            code = frame["listing"] if frame["listing"] in lit else _NO_CODE
            frame["listing"] = self._listings.setdefault(code, len(self._listings))

    def _numbers(self, drawing: Drawing) -> list[int]:
        pieces = (piece for pane in drawing.panes for piece in self._pieces(pane))
        return [self._parts.setdefault(piece, len(self._parts)) for piece in pieces if piece]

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
