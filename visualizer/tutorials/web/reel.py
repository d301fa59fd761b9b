"""A film as the data that the page's script plays: its drawings, its words and its handles."""

from collections.abc import Iterator
from html import escape
from typing import Any, NamedTuple

from visualizer.core.geometry import Box, Vec
from visualizer.core.progress import Progress, tracked
from visualizer.core.text import Listing, count, number, with_quotes
from visualizer.figures.draw.drawing import Drawing, Mark, Pane, Raster, Rects, Text
from visualizer.figures.draw.labels import swatch_of
from visualizer.figures.draw.style import Style
from visualizer.figures.draw.svg_painter import svg_fragment
from visualizer.hunts.function.hunting import FunctionHunt
from visualizer.tutorials.film import Film
from visualizer.tutorials.goals import Goal
from visualizer.tutorials.shot import Shot
from visualizer.tutorials.web.handles import handles_of
from visualizer.workspace.modes.audit import AuditMode
from visualizer.workspace.modes.image_mode import ImageMode
from visualizer.workspace.modes.run import RunMode
from visualizer.workspace.modes.scene.mode import SceneMode

_NO_CODE = Listing(())


class Narration(NamedTuple):
    sentence: str
    line: str = ""
    listing: Listing = Listing(())
    phase: str | None = None


def narrate(shot: Shot, frame: int) -> Narration:
    told, mode = shot.told(frame), shot.mode
    if isinstance(mode, SceneMode) and (hunt := mode.hunter.result):
        return Narration(_results_of(hunt))
    if isinstance(mode, AuditMode) and mode.tuning:
        return Narration(mode.tuning.paragraph)
    place = mode.place_field if isinstance(mode, ImageMode) else None
    if place and getattr(mode.settings, place) is None:
        width, height = mode.bounds().size
        return Narration(f"A mask of {width:g} by {height:g} pixels.")
    sentence, phase = told.sentence, None
    if isinstance(mode, RunMode):
        phase, faults = mode.playhead.current_step.phase, list(mode.playhead.tick.faults())
        if shot.frames[frame].mark and faults:
            worst = max(faults, key=lambda fault: fault.is_serious)
            sentence = f"{mode.tick_word} {mode.playhead.tick_number}: {worst.explanation}"
    if isinstance(mode, SceneMode):
        sentence = f"{sentence} {mode.about_the_ghost()}".rstrip()
    if not shot.shows_steps:
        return Narration(with_quotes(sentence))
    return Narration(with_quotes(sentence), told.line, mode.listing(), phase)


def _results_of(hunt: FunctionHunt) -> str:
    lines = [hunt.summary]
    for serial, find in enumerate(hunt.finds, 1):
        line = f" at line {find.fault.cause.line}" if find.fault.cause.line else ""
        minor = "" if find.fault.is_serious else " (minor)"
        lines.append(f"{serial}. {find.fault.kind}{minor}{line}, {count(find.count, 'time')}")
    return "\n".join(lines)


def _key_of(drawing: Drawing, style: Style) -> str:
    """As HTML, so that it wraps, and takes no room from the picture."""
    entries = []
    for key in dict.fromkeys(key for pane in drawing.panes for key in pane.keys):
        marks, width = swatch_of(key, Vec(8, 8), style.theme.paper), 28 if key.second else 16
        swatch = "".join(svg_fragment(mark, Box(0, 0, width, 16)) for mark in marks)
        if words := escape(style.worded(key.text).strip()):
            entries.append(f'<span><svg width="{width}" height="16">{swatch}</svg>{words}</span>')
    return "".join(entries)


class Reel:
    """Pieces of SVG, keys and listings are each kept once however many frames show them."""

    def __init__(self, film: Film, progress: Progress, goal: Goal | None = None) -> None:
        self._film, self._goal = film, goal
        self.letters: set[str] = set()
        self._parts: dict[str, int] = {}
        self._rasters: dict[Raster, str] = {}
        self._keys: dict[str, int] = {}
        self._listings = {_NO_CODE: 0}
        self.takes: list[dict[str, Any]] = [
            {
                "opening": lead.opening_frame,
                "result": lead.result_frame,
                "alt": film.own_alt(take),
                "handles": [handles_of(film, take, layout) for layout in film.layouts],
                "frames": [],
            }
            for take, lead in enumerate(film.leads)
        ]
        for index, (take, _) in enumerate(tracked(film.frames, progress)):
            self.takes[take]["frames"].append(self._frame(index))
        for each in self.takes:
            self._keep_lit_listings(each["frames"])
        self.parts, self.keys = list(self._parts), list(self._keys)
        self.listings = [listing.lines for listing in self._listings]

    def _frame(self, index: int) -> dict[str, Any]:
        film = self._film
        take, own = film.frames[index]
        shot = film.leads[take]
        drawings = [film.drawing(index, layout) for layout in film.layouts]
        keys = [_key_of(drawing, shot.style) for drawing in drawings]
        frame, told = shot.frames[own], narrate(shot, own)
        return {
            "parts": list(map(self._numbers, drawings)),
            "keys": [self._keys.setdefault(key, len(self._keys)) for key in keys],
            "is_goal": bool(self._goal and shot.meets(self._goal, own)),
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
