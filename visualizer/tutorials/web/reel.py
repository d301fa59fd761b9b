"""A film as the data that the page's script plays: its drawings, its words and its handles."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from visualizer.core.geometry import Vec
from visualizer.core.progress import Progress, tracked
from visualizer.core.text import Listing, count, number, with_quotes
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.drawing import Drawing, Mark, Pane, Raster, Rects, Text
from visualizer.figures.draw.svg_painter import svg_fragment
from visualizer.hunts.function.hunting import FunctionHunt
from visualizer.tutorials.film import Film, Layout
from visualizer.tutorials.shot import Shot
from visualizer.workspace.modes.audit import AuditMode
from visualizer.workspace.modes.ball import BallMode
from visualizer.workspace.modes.image_mode import ImageMode
from visualizer.workspace.modes.probe import ProbeMode
from visualizer.workspace.modes.run import RunMode
from visualizer.workspace.modes.scene.mode import SceneMode

_LONGEST_AIM_PX = 60
_MARGIN_PX = 10
_NO_CODE = Listing(())


def handles_of(film: Film, take: int, layout: Layout) -> list[list[float] | None]:
    """For each field, x and y, and then those of the point that it aims from, if it does."""
    shot = film.leads[take]
    if len(layout.boxes) > 1 or any(other.subject != shot.subject for other in film.leads):
        return [None] * len(film.vary)  # The picture would move under the pointer.
    room = layout.boxes[0].grown(-_MARGIN_PX)
    camera = shot.camera(len(shot.frames) - 1, layout.boxes[0], layout.is_narrow)
    places = _places_in(shot, camera, film.vary.get("velocity", [Vec(1, 0)]))
    if start := film.variants[take].get("from"):
        places["from"] = [camera.to_screen(start)]
    kept = ([room.nearest(at).rounded(1) for at in places.get(name, ())] for name in film.vary)
    return [[part for at in own for part in at] or None for own in kept]


def _places_in(shot: Shot, camera: Camera, velocities: Sequence[Vec]) -> dict[str, list[Vec]]:
    mode, places = shot.mode, dict[str, Vec]()
    if isinstance(mode, BallMode) and mode.settings.start:
        start, fastest = camera.to_screen(mode.settings.start), max(v.length for v in velocities)
        aim = mode.settings.velocity * (_LONGEST_AIM_PX / (fastest or 1))
        return {"velocity": [start + aim, start]}
    if isinstance(mode, ProbeMode) and (story := mode.story):
        centre = mode.settings.at if mode.settings.shape else None
        places = story.figure(story.last, 1, camera, shot.style, True).handles()
        places = places | {"at": centre or story.probe.point}
    elif isinstance(mode, SceneMode) and shot.view.body_change.start_at:
        scene, name = mode.editor.scene, shot.view.body_change.name
        places["start_at"] = scene.bodies[scene.index_of(name) or 0].box.centre
    return {name: [camera.to_screen(at)] for name, at in places.items()}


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
        for index, (take, _) in enumerate(tracked(film.frames, progress)):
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
