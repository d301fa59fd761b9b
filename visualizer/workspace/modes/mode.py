"""What the window and the recorder need from a mode, whatever it shows."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.listing import Listing
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.code_pane import code_size
from visualizer.figures.draw.drawing import Pane
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.formats.settings import revised
from visualizer.normals.probing import Probe
from visualizer.workspace.playhead import Playhead
from visualizer.workspace.session import Session
from visualizer.workspace.sources import OpenFile
from visualizer.workspace.view import Moment

S = TypeVar("S")
_GRAB_PX = 11


@dataclass(frozen=True)
class Pointer:
    at: Vec
    """In the world."""
    camera: Camera
    shift: bool = False

    def is_on(self, point: Vec) -> bool:
        return (point - self.at).length * self.camera.zoom <= _GRAB_PX


class Mode(ABC, Generic[S]):
    name: ClassVar[str]
    summary: ClassVar[str]
    overlays: ClassVar[dict[str, str]]
    first_settings: ClassVar[Any]
    """Those that the window begins with."""
    place_field: ClassVar[str | None] = None
    """The setting that points at something in the open file."""
    implied_by: ClassVar[str] = ""
    """The field that makes a view of an image this mode's."""
    moment_fields: ClassVar[tuple[str, ...]] = ()
    subject: ClassVar[str]
    """One of SUBJECTS. Modes with one subject share a file and a camera."""

    labels_beside_lens: ClassVar[bool] = True
    lens_side: ClassVar[int] = 420
    legible_zoom: ClassVar[float] = float("inf")
    """From this zoom on, the main view needs no magnifier."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.settings: S = self.first_settings
        self.playhead = Playhead(lambda index: self.tell(index).line)
        self._own_settings: S | None = None
        """The user's, while a lesson or a figure shows others."""

    # The settings

    def change(self, **changes: Any) -> None:
        self.settings = revised(self.settings, changes)
        self.refresh()

    def setter(self, name: str) -> Callable[[Any], None]:
        return lambda value: self.change(**{name: value})

    def borrow(self, settings: S) -> None:
        self._own_settings, self.settings = self._own_settings or self.settings, settings

    def start_afresh(self) -> None:
        """For another file: the user's own settings, without their place in the last one."""
        own, self._own_settings = self._own_settings or self.settings, None
        self.settings = revised(own, {self.place_field: None} if self.place_field else {})

    @property
    def shown_settings(self) -> S:
        """Those that bring back what is on the canvas."""
        return self.settings

    def go_to(self, moment: Moment) -> None:
        """To the tick of a view, at the step that it shows if it names none."""
        self.playhead.finish()

    # The file

    @property
    @abstractmethod
    def file(self) -> OpenFile: ...

    @abstractmethod
    def open(self, file: OpenFile, keep_place: bool = False) -> None:
        """`keep_place` is for the same file, read again."""

    # What is shown

    def title(self) -> str:
        return self.file.path.name

    def opening_view(self) -> Box | None:
        """None for everything."""
        return None

    @abstractmethod
    def bounds(self) -> Box:
        """All that there is to see."""

    def focus(self) -> Box | None:
        """The part that matters at this step, which the magnifier shows."""
        return None

    @abstractmethod
    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]: ...

    def listing(self) -> Listing:
        return Listing(())

    @abstractmethod
    def tell(self, index: int) -> StepText:
        """One of the playhead's steps in words."""

    def refresh(self) -> None:
        """The image or a setting has changed."""

    @abstractmethod
    def press(self, pointer: Pointer) -> None: ...

    def drag(self, pointer: Pointer) -> None:
        """The pointer has moved since `press`."""

    def release(self) -> None:
        """The drag is over."""

    def can_grab(self, pointer: Pointer) -> bool:
        """Whether a press here would take hold of a handle."""
        return False

    @abstractmethod
    def what_is_at(self, point: Vec) -> str:
        """A word for the status bar."""

    def caption(self) -> str:
        return self.tell(self.playhead.steps.index).sentence

    @property
    def magnifies(self) -> bool:
        return self.session.preferences.magnifier

    @property
    def probe(self) -> Probe | None:
        """The one whose steps are on the timeline."""
        return None

    @property
    def chosen_bounce(self) -> int | None:
        """The number of one that the user has picked out."""
        return None

    def values(self) -> dict[str, str | float | None]:
        """What a caption may quote."""
        return {"sentence": self.tell(self.playhead.steps.index).sentence, "file": self.title()}

    def framing(self) -> Box:
        """What a figure shows when it is given no crop."""
        return self.focus() or self.bounds()

    def close_framing(self) -> Box | None:
        """The same, for a figure that stays within one tick."""
        return None

    def tracking(self, framing: Box) -> Box:
        """The framing, moved along if the action has left it."""
        return framing

    def reading_seconds(self, index: int) -> float:
        """How long an animation stays on a step."""
        return 0.18 if self.tell(index).line in ("turn", "halve", "row", "aim", "read") else 0.7

    @property
    def chart_height(self) -> int:
        return 0

    @property
    def code_room(self) -> Vec:
        preferences = self.session.preferences
        is_shown = "code" in preferences.extras and self.listing().lines
        return code_size(self.listing(), preferences.text_size) if is_shown else ZERO

    def charts(self, box: Box, style: Style) -> list[Pane]:
        """Drawn in a strip under the main view."""
        return []

    def press_chart(self, box: Box, at: Vec) -> None:
        """The pointer is held on the strip, at a point of the screen."""

    def followed(self) -> Vec | None:
        """A point for the camera to keep in view."""
        return None


AnyMode = Mode[Any]
