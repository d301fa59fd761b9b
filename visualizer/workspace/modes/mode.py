"""A mode: its settings, its open file, a playhead over its steps, and what the pointer does."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, ClassVar, Generic, TypeVar

from visualizer.core.conventions import CONVENTIONS, Convention
from visualizer.core.geometry import ZERO, Box, Vec
from visualizer.core.settings import revised
from visualizer.core.text import Listing, with_quotes
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.captions import StepText, code_size
from visualizer.figures.draw.drawing import Pane
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.style import Style
from visualizer.figures.platformer.view import Pairing
from visualizer.terrain.normals.probing import Probe
from visualizer.usercode.protocol import SourceLine
from visualizer.workspace.playhead import Playhead
from visualizer.workspace.preferences import Preferences
from visualizer.workspace.session import Session
from visualizer.workspace.sources import OpenFile
from visualizer.workspace.view import Moment

_GRAB_PX = 11
S = TypeVar("S")
_REPEATED = ("turn", "halve", "row", "aim", "read")
_LETTERS_A_SECOND = 30
_GLANCE_SECONDS, _STAGE_SECONDS, _MOST_COUNTED = 0.4, 2.5, 40


@dataclass(frozen=True)
class Pointer:
    at: Vec
    """In the world."""
    camera: Camera
    shift: bool = False

    def is_on(self, point: Vec) -> bool:
        return (point - self.at).length * self.camera.zoom <= _GRAB_PX

    def handle_among(self, handles: Mapping[str, Vec]) -> str | None:
        return next((name for name, at in handles.items() if self.is_on(at)), None)


class Pointable:
    """What the pointer does to a mode."""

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


class Settable(Generic[S]):
    """A mode's settings: changing them, and lending them to a lesson or a figure."""

    first_settings: ClassVar[Any]
    """Those that the window begins with."""

    place_field: ClassVar[str | None] = None
    """The setting that points at something in the open file."""

    def __init__(self) -> None:
        self.settings: S = self.first_settings
        self._own_settings: S | None = None
        """The user's, while a lesson or a figure shows others."""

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

    def refresh(self) -> None:
        """The image or a setting has changed."""


class Viewable:
    """What a camera needs from a mode: its shapes, and which part of them matters."""

    lens_side: ClassVar[int] = 420

    legible_zoom: ClassVar[float] = float("inf")
    """From this zoom on, the main view needs no magnifier."""

    @property
    def labels_beside_lens(self) -> bool:
        return True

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

    def inked(self, style: Style) -> Style:
        """With colours that can be read on its picture."""
        return style

    def pairing(self) -> Pairing | None:
        """Another run to draw beside this one, through the same camera."""
        return None

    def must_show(self) -> Box | None:
        """What a fitted view widens to take in."""
        return None

    def followed(self) -> Vec | None:
        """A point for the camera to keep in view."""
        return None

    @property
    def chart_height(self) -> int:
        return 0

    def charts(self, box: Box, style: Style) -> list[Pane]:
        """Drawn in a strip under the main view."""
        return []

    def press_chart(self, box: Box, at: Vec) -> None:
        """The pointer is held on the strip, at a point of the screen."""

    def framing(self) -> Box:
        """What a figure shows when it is given no crop."""
        return self.focus() or self.bounds()

    def close_framing(self) -> Box | None:
        """The same, for a figure that stays within one tick."""
        return None

    def tracking(self, framing: Box) -> Box:
        """The framing, moved along if the action has left it."""
        return framing


class Mode(Settable[S], Viewable, Pointable, ABC):
    name: ClassVar[str]
    tool_name: ClassVar[str]
    place_name: ClassVar[str]
    summary: ClassVar[str]
    overlays: ClassVar[dict[str, str]]
    implied_by: ClassVar[str] = ""
    """The field that makes a view of an image this mode's."""
    moment_fields: ClassVar[tuple[str, ...]] = ()
    subject: ClassVar[str]
    """One of SUBJECTS. Modes with one subject share a file and a camera."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.playhead = Playhead(lambda index: self.tell(index).line)

    def go_to(self, moment: Moment) -> None:
        """To the tick of a view, at the step that it shows if it names none."""
        self.playhead.finish()

    @property
    def preferences(self) -> Preferences:
        return self.session.preferences

    @property
    def convention(self) -> Convention:
        return CONVENTIONS[self.preferences.convention]

    # The file

    @property
    @abstractmethod
    def file(self) -> OpenFile: ...

    @abstractmethod
    def open(self, file: OpenFile, keep_place: bool = False) -> None:
        """`keep_place` is for the same file, read again."""

    def notes(self) -> Sequence[str]:
        """What a command would say of the file, on standard error."""
        return ()

    # In words

    def title(self) -> str:
        return self.file.path.name

    def listing(self) -> Listing:
        return Listing(())

    @abstractmethod
    def tell(self, index: int) -> StepText:
        """One of the playhead's steps in words."""

    def caption(self) -> str:
        return self.tell(self.playhead.steps.index).sentence

    @property
    def tick_word(self) -> str:
        return "Tick"

    @property
    def source(self) -> SourceLine | None:
        """The user's own code, for as long as any is running, at the line that the step is on."""
        return None

    @property
    def magnifies(self) -> bool:
        return self.preferences.magnifier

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
        sentence = with_quotes(self.tell(self.playhead.steps.index).sentence)
        return {"sentence": sentence, "file": self.title()}

    def reading_seconds(self, index: int) -> float:
        """How long a step's sentence takes to read. Steps that are alike share that time."""
        told = self.tell(index)
        seconds = 0.4 + len(told.sentence) / _LETTERS_A_SECOND
        if told.line not in _REPEATED:
            return seconds

        def alike(others: range) -> int:
            near = others[:_MOST_COUNTED]
            return len([*takewhile(lambda other: self.tell(other).line == told.line, near)])

        before = alike(range(index - 1, -1, -1))
        total = before + alike(range(index, self.playhead.steps.last + 1))
        glance = min(_GLANCE_SECONDS, _STAGE_SECONDS / total)
        if total > 1 and self.tell(index + (-1 if before else 1)).sentence == told.sentence:
            return max(glance, seconds / total)
        return glance if before else seconds

    def tick_weight(self, tick: int) -> float:
        """How many times as long as any other an animation stays on it."""
        return 1

    def watching_seconds(self, index: int) -> float:
        """How long an animation that has no sentences stays on a step."""
        return 0.18 if self.tell(index).line in _REPEATED else 0.7

    @property
    def code_room(self) -> Vec:
        preferences = self.preferences
        is_shown = "code" in preferences.extras and self.listing().lines
        return code_size(self.listing(), preferences.text_size) if is_shown else ZERO


AnyMode = Mode[Any]
