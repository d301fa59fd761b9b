"""A simulated tick, for a mode to show."""

from visualizer.core.geometry import Box, Vec
from visualizer.core.listing import Listing
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.figures.scene.depiction import Ghost, TickView
from visualizer.figures.scene.tick import SceneFigure, body_at, boxes_after, step_extent
from visualizer.figures.scene.tick_words import (
    PHASE_TITLES,
    scene_listing,
    source_listing,
    tell_scene_step,
)
from visualizer.guests.failures import Failure
from visualizer.runs.simulated.run import SimulatedRun
from visualizer.scenes.model.steps import BodyStep, Step, source_of
from visualizer.scenes.result import Tick


class SceneView(TickView[SimulatedRun, Tick]):
    @property
    def _step(self) -> Step:
        return self.frame.steps[self.index]

    @property
    def _followed(self) -> int | None:
        return self.frame.scene.index_of(self.body)

    def shapes(
        self, camera: Camera, style: Style, ghost: Ghost | None, interactive: bool
    ) -> list[Shape]:
        at, selected = (
            (self.frame, self.index, self.progress),
            self._followed if interactive else None,
        )
        return SceneFigure(*at, camera, style, selected, self.is_running, ghost).shapes()

    def tell(self, index: int) -> StepText:
        return tell_scene_step(self.frame, index)

    def listing(self) -> Listing:
        source = source_of(self._step)
        return source_listing(source) if source else scene_listing(self.frame.scene)

    def subject(self, ghost: Ghost | None) -> Box | None:
        """The body that this step is about, or the followed one, or else all that moves."""
        tick, step = self.frame, self._step
        body = step.body if isinstance(step, BodyStep) else self._followed
        own = [s for s in tick.steps if isinstance(s, BodyStep) and body in (None, s.body)]
        boxes = [step_extent(tick, each) for each in own]
        names = {tick.scene.bodies[each.body].name for each in own}
        boxes += [box for name, box in ghost.boxes.items() if name in names] if ghost else []
        return Box.covering(boxes) if boxes else None

    def focus(self) -> Box | None:
        if isinstance(step := self._step, BodyStep):
            extent = step_extent(self.frame, step)
        elif (followed := self._followed) is not None:
            extent = boxes_after(self.frame, self.index)[followed].grown(16)
        else:
            return None
        return Box.around(extent.centre, max(extent.size) * 0.72 + 6)

    @property
    def is_detail(self) -> bool:
        return isinstance(self._step, BodyStep)

    def values(self) -> dict[str, str | float | None]:
        tick, index = self.frame, self._followed or 0
        box = tick.after.states[index].box if tick.after.states else None
        return {
            "phase": PHASE_TITLES[self._step.phase].lower(),
            "rules": self.run.title,
            "x": box and box.left,
            "y": box and box.top,
            "reports": ", ".join(tick.happenings(index)) or "nothing",
        }

    def what_is_at(self, point: Vec) -> str:
        scene, index = self.frame.scene, body_at(self.frame, self.index, point)
        if index is not None:
            return scene.bodies[index].name
        cells = (t.cell_at(point, t.offset_at(self.frame.tick)) for t in scene.tilemaps)
        return next((f"({column},{row})" for column, row in cells), "")

    @property
    def failure(self) -> Failure | None:
        return self.frame.after.failure
