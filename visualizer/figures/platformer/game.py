"""One frame of a whole game: its own picture, with the boxes over that."""

from collections.abc import Iterator

from visualizer.core.geometry import Box, Vec
from visualizer.core.text import Listing, with_quotes
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.captions import StepText
from visualizer.figures.draw.shapes import Blocks, Label, Line, Shape, arrow, outline
from visualizer.figures.draw.style import Colour, Style
from visualizer.figures.platformer.ground import art_shapes
from visualizer.figures.platformer.tick_words import source_listing
from visualizer.figures.platformer.trace import TraceView
from visualizer.figures.platformer.view import Ghost
from visualizer.hunts.game.judging import PLAYER
from visualizer.hunts.game.run import CORE, GameRun
from visualizer.usercode.protocol import SourceLine


class GameView(TraceView):
    run: GameRun

    def shapes(
        self, camera: Camera, style: Style, ghost: Ghost | None, interactive: bool
    ) -> list[Shape]:
        theme, tick = style.theme, self.tick.tick
        # Until a frame's last line has run, the screen shows the frame before.
        art = (self.is_detail and self.run.art_at(tick - 1)) or self.run.art_at(tick)
        scenery, shapes = self.run.scenery_at(tick), art_shapes(art, style, 1)
        is_drawn = art and style.shows("art")
        for name, box in scenery.boxes.items():
            if camera.visible.touches(box):
                depth = 1 if scenery.role_of(name) == "solid" else 0.35
                shapes += [] if is_drawn else [Blocks([box], theme.solid.faded(depth))]
                shapes.append(outline(box, theme.muted.faded(0.55), 1))
        # A still cannot show which way a ball or a bullet is going.
        if self.run.body != PLAYER and len(trail := self.run.trail_round(tick)) > 1:
            shapes.append(
                Line(trail, theme.incoming, 1.5, 3, arrow=trail[-1] != trail[-2], bold=True)
            )
        if core := self.tick.boxes.get(CORE) if not self.is_detail else None:
            shapes.append(outline(core, theme.normal, 1, dash=3))
        if body := self.logged.boxes.get(self.run.body):
            shapes += self._body_shapes(body, style)
        return shapes

    def _body_shapes(self, body: Box, style: Style) -> Iterator[Shape]:
        theme, name = style.theme, self.run.body
        fault = max(self.tick.found, key=lambda each: each.is_serious, default=None)
        colour = theme.normal if not fault else theme.failure if fault.is_serious else theme.warning
        if fault and fault.solid:
            yield _cased(self._as_it_is_now(fault.solid.box), colour, 1.5, 4)
        was, end = self.run.tick(self.tick.tick - 1).boxes.get(name), self.tick.boxes.get(name)
        if fault and self.is_detail and end and end != body:
            yield _cased(end, colour, 1.8, 5)
            yield arrow(body.centre, end.centre, colour, 2)
            yield Label(Vec(end.centre.x, end.top), "it ends here", colour, optional=True)
        elif fault and not self.is_detail:
            if was and (body.centre - was.centre).length > min(body.size) / 2:
                yield _cased(was, theme.muted, 1.2, 3)
                yield arrow(was.centre, body.centre, colour, 2)
            is_under = fault.solid and fault.solid.box.centre.y < body.top
            edge, away = (body.bottom, 1) if is_under else (body.top, -1)
            yield Label(Vec(body.centre.x, edge), fault.kind, colour, Vec(0, away))
        yield _cased(body, theme.normal if self.is_detail else colour, 2)

    def _as_it_is_now(self, solid: Box) -> Box:
        """It may have moved since the fault began."""
        boxes = self.run.scenery_at(self.tick.tick).boxes.values()
        alike = (box for box in boxes if box.size == solid.size and box.overlap(solid))
        return min(alike, key=lambda box: (box.origin - solid.origin).length, default=solid)

    def tell(self, index: int) -> StepText:
        told, when = super().tell(index), f"Frame {self.tick.tick}"
        if (source := self._source_at(index)) is None:
            mended = self.line_to_mend
            return told._replace(line=f"line {mended.number}") if mended else told
        brief = f"{source.number}: {source.text[:120]}"
        is_a_fault = bool(self.tick.faults_at(index))
        sentence = told.sentence if is_a_fault else f"{when}: {source.file} comes to line {brief}"
        return StepText(told.line, brief, sentence)

    def listing(self) -> Listing:
        source = self.source or self.line_to_mend
        return source_listing(source) if source else Listing(())

    def values(self) -> dict[str, str | float | None]:
        if (find := self.run.find) is None:
            return super().values()
        told = find.as_a_sentence(with_quotes(find.fault.explanation))
        return super().values() | {"find": f"{told}\n{find.headline}"}

    @property
    def line_to_mend(self) -> SourceLine | None:
        """Or else the one that decided the find."""
        fault = self.run.find and self.run.find.fault
        cause = fault and (fault.line_to_mend or fault.cause)
        lines = self.run.source_lines(cause.file) if cause and cause.file else ()
        if cause and cause.file and cause.line and cause.line <= len(lines):
            return SourceLine(cause.file, lines, cause.line, "", ())
        return None


def _cased(box: Box, colour: Colour, width: float, dash: float = 0) -> Line:
    """It must read over any art."""
    return Line(box.corners, colour, width, dash, closed=True, bold=True)
