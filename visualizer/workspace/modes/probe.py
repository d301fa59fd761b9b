"""What probe mode shows, and what the user can do in it."""

from dataclasses import replace
from typing import ClassVar

from visualizer.core import limits
from visualizer.core.geometry import ZERO, Vec, direction, wrap
from visualizer.core.text import Listing
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.captions import StepText
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.style import Style
from visualizer.figures.terrain.probe import SEARCH_OVERLAYS, ProbeFigure, probe_radius
from visualizer.figures.terrain.probe_words import probe_values
from visualizer.figures.terrain.reflection import REFLECTION_OVERLAYS
from visualizer.figures.terrain.sprite import SPRITE_OVERLAYS
from visualizer.figures.terrain.tuning import comparison_shapes
from visualizer.terrain.audit.auditing import TROUBLE_FROM_DEG
from visualizer.terrain.audit.comparing import Comparison, compare_methods
from visualizer.terrain.masks.outline import nearest_outline_point
from visualizer.terrain.normals.probing import Probe, probe_with, tilted_start
from visualizer.workspace.modes.image_mode import ImageMode
from visualizer.workspace.modes.mode import Pointer
from visualizer.workspace.session import AuditedProbe, Session
from visualizer.workspace.settings import ProbeSettings

_INVITATION = (
    "Click near a surface to find its normal, then drag to slide along it. "
    "Shift+click places the point exactly."
)
_SPRITE_INVITATION = "Drag the sprite into the ground, or click where it should be."
_EXAMPLE_LEAN_DEG = 58
_EXAMPLE_SPEED = 5
_BEFORE_THE_SEARCH = Listing.parse("""
    overlap = sprite and terrain       | overlap
    contact = outline by its middle    | contact
""")
_AFTER_THE_SEARCH = Listing.parse("""
    # what games often take instead    | usual
    way out = nearest free place       | way out
""")


class ProbeMode(ImageMode[ProbeSettings]):
    name, tool_name = "probe", "Probe"
    summary = "Find the surface normal at a point"
    overlays: ClassVar = {
        **SEARCH_OVERLAYS,
        "previous": "The previous normal, which the search starts from",
        **REFLECTION_OVERLAYS,
        **SPRITE_OVERLAYS,
    }
    first_settings = ProbeSettings()
    place_field = implied_by = "at"
    moment_fields = ("at_step", "together")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.result: Probe | None = None
        self.recalled: Probe | None = None
        """One that came back with its image, and so is no news."""
        self.comparison: Comparison | None = None
        self.first_previous_deg: float | None = None
        """A previous normal that every click starts from, in place of the preferred start."""
        self.shows_example = True
        """Whether a made-up vector is reflected, while the user gives none."""
        self.audited: AuditedProbe | None = None
        self._played = set[bool]()
        self._held: str | None = None
        self._grip = ZERO
        """From the pointer to the centre of a sprite that it holds."""

    def place(self, point: Vec, snap: bool) -> None:
        """Start a new probe, and play it."""
        self.shows_example = True
        if self.settings.example:
            self.settings = replace(self.settings, incoming=None, example=False)
        if self.settings.shape:
            self.change(at=self._placed(point, False).rounded(), snap=False, previous=None)
        else:
            point, is_a_guess = self._placed(point, snap), self.first_previous_deg is None
            self.change(at=point, snap=snap, previous=self._first_aim(point), guessed=is_a_guess)
        self._play()

    def _first_aim(self, point: Vec) -> float | None:
        if self.first_previous_deg is not None:
            return self.first_previous_deg
        if self.preferences.start == "tilted":
            return tilted_start(self.mask, point, self.preferences.search)
        return self.result.normal_deg if self.result and self.preferences.start == "last" else None

    def _play(self) -> None:
        """The first search of each kind is slow enough to be read."""
        if "detectors" in self.preferences.hidden:
            self.playhead.finish()  # Its steps would be about what cannot be seen.
            return
        kind = self.settings.shape is None
        self.playhead.reading_seconds = None if kind in self._played else self.reading_seconds
        self._played.add(kind)
        self.playhead.steps.restart()

    def set_previous(self, degrees: float | None) -> None:
        self.change(previous=degrees, guessed=False)

    def slide(self, point: Vec, snap: bool) -> None:
        """Move on as a game object would: the last answer is the next previous normal."""
        if self.settings.shape:
            self.change(at=self._placed(point, False).rounded(), previous=None)
            self.playhead.finish()
            return
        point = self._placed(point, snap)
        if self.result and point != self.result.point:
            # After a doubtful answer, start afresh rather than carry the doubt along.
            previous = self.result.normal_deg if self.result.status == "ok" else None
            self.change(at=point, snap=snap, previous=previous, guessed=True)
            self.playhead.finish()

    def _placed(self, point: Vec, snap: bool) -> Vec:
        point = limits.vector("the point", point)
        point = self._snapped(point) if snap else point
        # What the window shows of a point is then all there is, and can be typed elsewhere.
        return point.rounded(3)

    def _snapped(self, point: Vec) -> Vec:
        image = self.session.image
        return point if image.warning else nearest_outline_point(image.mask, point) or point

    def borrow(self, settings: ProbeSettings) -> None:
        super().borrow(settings)
        self.first_previous_deg = self.result = self.audited = None

    @property
    def shown_settings(self) -> ProbeSettings:
        settings, result = self.settings, self.result
        if result is None:
            return settings
        search = self.preferences.search
        is_ours = settings.guessed and settings.previous is not None
        if is_ours and settings.previous == tilted_start(self.mask, result.point, search):
            settings = replace(settings, previous="tilted", guessed=False)
        return replace(settings, incoming=result.incoming, example=result.is_example)

    def refresh(self) -> None:
        """Keeps our place on the timeline."""
        self.result = result = self.settings.at and self._run(self.settings.at)
        mask, is_compared = self.mask, self.settings.all_methods
        self.comparison = compare_methods(mask, result) if result and is_compared else None
        self.playhead.steps.resize(self.story.last if self.story else 0)

    def _run(self, at: Vec) -> Probe:
        mask, preferences, settings = self.mask, self.preferences, self.settings
        point, previous = self._snapped(at) if settings.snap else at, settings.previous
        if previous == "tilted":
            previous = tilted_start(mask, point, preferences.search)
        start = None if previous is None else wrap(previous)
        result = probe_with(mask, settings.sprite, point, preferences.search, start)
        if settings.guessed or settings.previous == "tilted":
            result = replace(result, is_aim_ours=True)
        if settings.incoming:
            return result.reflecting(settings.incoming, settings.example)
        wants_example = self.shows_example and "reflection" not in preferences.hidden
        if wants_example and result.normal_deg is not None:
            example = self._example_at(result.point, result.normal_deg)
            return result.reflecting(example, is_example=True)
        return result

    def _example_at(self, point: Vec, normal_deg: float) -> Vec:
        """It holds still while the point does, so that two settings can be compared."""
        if self.result and self.result.point == point and self.result.is_example:
            return self.result.incoming or ZERO
        example = direction(normal_deg - _EXAMPLE_LEAN_DEG) * -_EXAMPLE_SPEED
        return example.rounded(1)

    @property
    def probe(self) -> Probe | None:
        return self.result

    @property
    def labels_beside_lens(self) -> bool:
        return self.settings.shape is None

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        if self.result and self.comparison and self.playhead.steps.at_end:
            radius = probe_radius(self.result)
            if self.is_close(camera, style):
                fan = comparison_shapes(self.comparison, self.result.point, radius, style)
                return [*self.backdrop(camera, style), *fan]
        figure = self._figure(camera, style, interactive)
        return self.backdrop(camera, style) + (figure.shapes() if figure else [])

    def tell(self, index: int) -> StepText:
        if self.story is None:
            invitation = _SPRITE_INVITATION if self.settings.shape else _INVITATION
            return StepText("", "", self.session.image.warning or invitation)
        return self.story.tell(index, self.convention)

    @property
    def is_from_the_audit(self) -> bool:
        return self.audited is not None and self.audited.at == self.settings.at

    def caption(self) -> str:
        story, audited = self.story, self.audited
        if not (story and audited and self.is_from_the_audit and self.is_answered):
            return super().caption()
        off = story.deviation_deg
        said = (
            "There is no answer" if off is None else f"The normal is {off:.0f}° off the reference"
        )
        is_bad = audited.cause and (off is None or off > TROUBLE_FROM_DEG)
        return f"{said} here: {audited.cause}. {audited.advice}" if is_bad else f"{said} here."

    def listing(self) -> Listing:
        search = super().listing()
        if not self.settings.shape:
            return search
        return Listing((*_BEFORE_THE_SEARCH.lines, *search.lines[1:], *_AFTER_THE_SEARCH.lines))

    def values(self) -> dict[str, str | float | None]:
        mask, convention = self.mask, self.convention
        bare = {"sentence": f"A mask of {mask.width} by {mask.height} pixels."}
        own = probe_values(self.result, convention) if self.result else bare
        off = self.story.deviation_deg if self.story else None
        accuracy = "no answer" if off is None else f"{off:.1f}° off"
        return {**super().values(), **own, "rule": mask.rule, "accuracy": accuracy}

    def can_grab(self, pointer: Pointer) -> bool:
        return self._handle_under(pointer) is not None or self._is_on_the_sprite(pointer)

    def press(self, pointer: Pointer) -> None:
        self._held = self._handle_under(pointer)
        if self._held is None:
            self._held, self._grip = "point", ZERO
            if self._is_on_the_sprite(pointer) and self.settings.at:
                self._grip = self.settings.at - pointer.at
            else:
                self.place(pointer.at, snap=not pointer.shift)

    def _is_on_the_sprite(self, pointer: Pointer) -> bool:
        overlap = self.result.overlap if self.result else None
        return overlap is not None and overlap.sprite.box_at(overlap.centre).contains(pointer.at)

    def drag(self, pointer: Pointer) -> None:
        if self.result is None:
            return
        outwards = pointer.at - self.result.point
        if self._held == "point":
            self.slide(pointer.at + self._grip, snap=not pointer.shift)
        elif self._held == "previous":
            self.set_previous(round(outwards.degrees))
        elif self._held == "incoming" and self.result.incoming and outwards.length:
            speed = self.result.incoming.length or _EXAMPLE_SPEED
            self.change(incoming=outwards.unit() * -speed, example=False)

    def release(self) -> None:
        self._held = None

    def _figure(self, camera: Camera, style: Style, interactive: bool) -> ProbeFigure | None:
        if (story := self.story) is None:
            return None
        if self.is_from_the_audit:
            style = replace(style, extras=style.extras | {"reference"})
        steps = self.playhead.steps
        return story.figure(steps.index, steps.progress, camera, style, interactive)

    def _handle_under(self, pointer: Pointer) -> str | None:
        figure = self._figure(pointer.camera, self.preferences.style, True)
        return pointer.handle_among(figure.handles()) if figure and not self.comparison else None
