"""Probe mode: one point, its normal, and the steps that found it."""

from visualizer.audit.comparing import Comparison, compare_methods
from visualizer.core import limits
from visualizer.core.geometry import ZERO, Box, Vec, direction, wrap
from visualizer.core.listing import Listing
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.figures.mask.comparison import comparison_shapes
from visualizer.figures.mask.probe import DETAIL_FROM_PX, ProbeFigure, probe_extent, probe_radius
from visualizer.figures.mask.probe_words import probe_values, tell_probe_step
from visualizer.masks.outline import nearest_outline_point
from visualizer.normals.methods import METHODS
from visualizer.normals.probing import Probe, run_probe, tilted_start
from visualizer.workspace.mode import ImageMode, Pointer
from visualizer.workspace.shared import Shared

_INVITATION = (
    "Click near a surface to find its normal, then drag to slide along it. "
    "Shift+click places the point exactly."
)
_EXAMPLE_LEAN_DEG = 58
_EXAMPLE_SPEED = 5


class ProbeMode(ImageMode):
    name = "probe"
    summary = "Find the surface normal at a point"
    overlays = ("circle", "pixels", "detectors", "chord", "normal", "previous", "reflection")

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self.result: Probe | None = None
        self.incoming: Vec | None = None
        """The user's own vector. Without one, an example follows the surface."""
        self.first_previous_deg: float | None = None
        """A previous normal that every click starts from, in place of the preferred start."""
        self.shows_example = True
        self.is_comparing = False
        self.comparison: Comparison | None = None
        self._held: str | None = None

    def place(self, point: Vec, snap: bool) -> None:
        """Start a new probe, and play it."""
        mask, preferences = self.shared.image.mask, self.shared.preferences
        point, self.shows_example = self._placed(point, snap), True
        previous = self.first_previous_deg
        if previous is None and preferences.start == "tilted":
            previous = tilted_start(mask, point, preferences.probe)
        elif previous is None and preferences.start == "last" and self.result:
            previous = self.result.normal_deg
        self.show(point, previous)
        self.steps.restart(self.steps.last)

    def show(self, point: Vec, previous_deg: float | None) -> None:
        """Probe exactly here, keeping our place on the timeline."""
        mask, settings = self.shared.image.mask, self.shared.preferences.probe
        result = run_probe(mask, point, settings, previous_deg, self.incoming)
        wants_example = self.shows_example and "reflection" not in self.shared.preferences.hidden
        if self.incoming is None and wants_example and result.normal_deg is not None:
            result = result.reflecting(self._example_at(point, result.normal_deg), is_example=True)
        self.result = result
        self.comparison = compare_methods(mask, result) if self.is_comparing else None
        self.steps.resize(len(result.steps) - 1)

    def _example_at(self, point: Vec, normal_deg: float) -> Vec:
        """It holds still while the point does, so that two settings can be compared."""
        if self.result and self.result.point == point and self.result.is_example:
            return self.result.incoming or ZERO
        example = direction(normal_deg - _EXAMPLE_LEAN_DEG) * -_EXAMPLE_SPEED
        return Vec(round(example.x, 1), round(example.y, 1))

    def drop_example(self) -> None:
        """Until the next click. A probe from elsewhere should look as it did there."""
        self.shows_example = False
        self.refresh()

    def slide(self, point: Vec, snap: bool) -> None:
        """Move on as a game object would: the last answer is the next previous normal."""
        point = self._placed(point, snap)
        if self.result and point != self.result.point:
            # After a doubtful answer, start afresh rather than carry the doubt along.
            self.show(point, self.result.normal_deg if self.result.status == "ok" else None)
            self.steps.seek(self.steps.last)

    def snapped(self, point: Vec) -> Vec:
        image = self.shared.image
        return point if image.warning else nearest_outline_point(image.mask, point) or point

    def set_comparing(self, on: bool) -> None:
        self.is_comparing = on
        self.refresh()
        self.finish()

    def set_previous(self, degrees: float | None) -> None:
        if self.result:
            checked = None if degrees is None else wrap(limits.finite("previous", degrees))
            self.show(self.result.point, checked)

    def set_incoming(self, vector: Vec | None) -> None:
        self.incoming = vector and limits.vector("incoming", vector)
        self.refresh()

    def clear(self) -> None:
        self.result = self.comparison = self._held = None
        self.steps.restart(0)

    def refresh(self) -> None:
        if self.result:
            self.show(self.result.point, self.result.previous_deg)

    @property
    def probe(self) -> Probe | None:
        return self.result

    def focus(self) -> Box | None:
        return probe_extent(self.result) if self.result else None

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        if self.result and self.comparison and self.steps.at_end:
            radius = probe_radius(self.result)
            if radius * camera.zoom >= DETAIL_FROM_PX:
                return [
                    *self.backdrop(camera, style),
                    *comparison_shapes(self.comparison, self.result.point, radius, style),
                ]
        figure = self._figure(camera, style, interactive)
        return self.backdrop(camera, style) + (figure.shapes() if figure else [])

    def listing(self) -> Listing:
        return METHODS[self.shared.preferences.probe.method].listing

    def tell(self, index: int) -> StepText:
        if self.result is None:
            return StepText("", "", self.shared.image.warning or _INVITATION)
        return tell_probe_step(self.result, index, self.shared.preferences.style.convention)

    def values(self) -> dict[str, str | float | None]:
        if self.result is None:
            mask = self.shared.image.mask
            sentence = f"A mask of {mask.width} by {mask.height} pixels."
            return super().values() | {"sentence": sentence, "rule": mask.rule}
        convention = self.shared.preferences.style.convention
        return (
            super().values()
            | probe_values(self.result, convention)
            | {"rule": self.shared.image.mask.rule}
        )

    def can_grab(self, pointer: Pointer) -> bool:
        return self._handle_under(pointer) is not None

    def press(self, pointer: Pointer) -> None:
        self._held = self._handle_under(pointer)
        if self._held is None:
            self._held = "point"
            self.place(pointer.at, snap=not pointer.shift)

    def drag(self, pointer: Pointer) -> None:
        if self.result is None:
            return
        outwards = pointer.at - self.result.point
        if self._held == "point":
            self.slide(pointer.at, snap=not pointer.shift)
        elif self._held == "previous":
            self.set_previous(round(outwards.degrees))
        elif self._held == "incoming" and self.result.incoming and outwards.length:
            self.set_incoming(outwards.unit() * -(self.result.incoming.length or _EXAMPLE_SPEED))

    def release(self) -> None:
        self._held = None

    def _placed(self, point: Vec, snap: bool) -> Vec:
        point = limits.vector("the point", point)
        point = self.snapped(point) if snap else point
        # What the window shows of a point is then all there is, and can be typed elsewhere.
        return Vec(round(point.x, 3), round(point.y, 3))

    def _figure(self, camera: Camera, style: Style, interactive: bool) -> ProbeFigure | None:
        if self.result is None:
            return None
        index, progress = self.steps.index, self.steps.progress
        return ProbeFigure(self.result, index, progress, camera, style, interactive)

    def _handle_under(self, pointer: Pointer) -> str | None:
        figure = self._figure(pointer.camera, self.shared.preferences.style, True)
        handles = figure.handles() if figure and not self.comparison else {}
        return next((name for name, at in handles.items() if pointer.is_on(at)), None)
