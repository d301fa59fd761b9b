"""What a mode needs in order to show a run's tick, and what every kind of run draws alike."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from visualizer.core.geometry import Box, Vec
from visualizer.core.text import Listing, number, pair, with_quotes
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.captions import StepText
from visualizer.figures.draw.shapes import Area, Key, Label, Shape, outline
from visualizer.figures.draw.style import Style, Theme
from visualizer.platformer.runs.run import AnyRun
from visualizer.referee.faults import Fault
from visualizer.usercode.protocol import Failure

R = TypeVar("R")
F = TypeVar("F")


class Ghost(NamedTuple):
    rule_set: str
    boxes: Mapping[str, Box]


class Pairing(NamedTuple):
    """Two runs side by side, each with a title and a sentence about what it did."""

    titles: tuple[str, str]
    sentences: tuple[str, str]
    other: "TickView[Any, Any]"


@dataclass(frozen=True)
class TickView(ABC, Generic[R, F]):
    """One tick, at one of its steps."""

    run: R
    tick: F
    index: int
    body: str | None
    """The one that is followed."""
    progress: float = 1
    is_running: bool = False
    """While ticks go by there is no time to read annotations."""

    @abstractmethod
    def shapes(
        self, camera: Camera, style: Style, ghost: Ghost | None, interactive: bool
    ) -> list[Shape]: ...

    @abstractmethod
    def tell(self, index: int) -> StepText: ...

    def listing(self) -> Listing:
        return Listing(())

    @abstractmethod
    def subject(self, ghost: Ghost | None) -> Box | None:
        """All that the tick does to the body that it is about."""

    @abstractmethod
    def focus(self) -> Box | None:
        """What the magnifier shows."""

    @property
    @abstractmethod
    def is_detail(self) -> bool:
        """Whether this step is worth magnifying."""

    @abstractmethod
    def values(self) -> dict[str, str | float | None]:
        """What a caption may quote."""

    @abstractmethod
    def what_is_at(self, point: Vec) -> str: ...

    @property
    def failure(self) -> Failure | None:
        """What has ended the run, in this tick or before."""
        return None


def fault_shapes(fault: Fault, box: Box, theme: Theme) -> Iterator[Shape]:
    colour = theme.failure if fault.is_serious else theme.warning
    if fault.solid:
        yield outline(fault.solid.box, colour, 1.5, dash=4)
    at = box.nearest(fault.solid.box.centre) if fault.solid else box.centre
    yield Label(at, fault.kind, colour, at - box.centre)


def ghost_shapes(ghost: Ghost, camera: Camera, theme: Theme) -> Iterator[Shape]:
    for box in filter(camera.visible.touches, ghost.boxes.values()):
        yield Area(box.corners, theme.reflected.faded(0.1))
        yield outline(box, theme.reflected, 1.8, dash=10)
    yield Key(f"ghost: where the rules “{ghost.rule_set}” put it", "dashes", theme.reflected)


def ghost_words(run: AnyRun, ghost: AnyRun, body: str | None, tick: int) -> str:
    """Where a body's ghost has got to by that tick, and how it has fared."""
    own, other = (each.tick(tick).boxes for each in (run, ghost))
    if (body := body or next(iter(own), "")) not in own.keys() & other:
        return ""
    across, down = (other[body].origin - own[body].origin).rounded(1)
    ways = ((across, "right" if across > 0 else "left"), (down, "below" if down > 0 else "above"))
    place = " and ".join(f"{number(abs(by))} px {way}" for by, way in ways if by)
    kinds = sorted(
        {span.first.kind for span in ghost.faults if span.tick <= tick and span.body == body}
    )
    fared = f"has had a fault: {', '.join(kinds)}" if kinds else "has had no fault"
    return f"Under “{ghost.title}”, its ghost is {place or 'in the same place'}, and {fared}."


def deeds_in(run: AnyRun, body: str | None, tick: int) -> str:
    """What has become of a body by that tick, or of any if none is named."""
    spans = [s for s in run.faults if s.tick <= tick and body in (None, s.body)]
    box = run.tick(tick).boxes.get(body or "")
    place = f" It is now at {pair(box.origin)}." if box else ""
    if worst := max(spans[::-1], key=lambda span: span.is_serious, default=None):
        return with_quotes(f"In tick {worst.tick}, {worst.first.explanation}{place}")
    return f"{body or 'Every body'} has had no fault.{place}"
