"""A mode: an open file, a playhead over its steps, and each step in words."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, TypeVar

from visualizer.core.geometry import ZERO, Vec
from visualizer.core.listing import Listing
from visualizer.core.text import with_quotes
from visualizer.figures.draw.code_pane import code_size
from visualizer.figures.draw.step_text import StepText
from visualizer.guests.source import SourceLine
from visualizer.normals.probing import Probe
from visualizer.workspace.modes.pointing import Pointable
from visualizer.workspace.modes.settable import Settable
from visualizer.workspace.modes.viewable import Viewable
from visualizer.workspace.playhead import Playhead
from visualizer.workspace.session import Session
from visualizer.workspace.sources import OpenFile
from visualizer.workspace.view import Moment

S = TypeVar("S")
_REPEATED = ("turn", "halve", "row", "aim", "read")
_LETTERS_A_SECOND = 30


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
        sentence = with_quotes(self.tell(self.playhead.steps.index).sentence)
        return {"sentence": sentence, "file": self.title()}

    def reading_seconds(self, index: int) -> float:
        """How long a step's sentence takes to read. One like the last needs only a glance."""
        told = self.tell(index)
        is_alike = index > 0 and told.line in _REPEATED and self.tell(index - 1).line == told.line
        return 0.5 if is_alike else 0.4 + len(told.sentence) / _LETTERS_A_SECOND

    def watching_seconds(self, index: int) -> float:
        """How long an animation that has no sentences stays on a step."""
        return 0.18 if self.tell(index).line in _REPEATED else 0.7

    @property
    def code_room(self) -> Vec:
        preferences = self.session.preferences
        is_shown = "code" in preferences.extras and self.listing().lines
        return code_size(self.listing(), preferences.text_size) if is_shown else ZERO


AnyMode = Mode[Any]
