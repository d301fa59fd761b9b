"""Ball mode: aim, fly, and open up any bounce."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from visualizer.audit.comparing import reference_for
from visualizer.core import limits
from visualizer.core.errors import InputError
from visualizer.core.geometry import ZERO, Vec
from visualizer.core.text import pair
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Circle, Label, Line, Marker, Shape
from visualizer.figures.draw.style import Style
from visualizer.figures.mask.ball import (
    fallback_shapes,
    flight_shapes,
    spray_shapes,
    tell_ball_tick,
)
from visualizer.motion.ball import Ball, BallTick, Bounce
from visualizer.motion.flight import fly, spray
from visualizer.normals.probing import Probe
from visualizer.workspace.mode import Pointer, TickMark
from visualizer.workspace.path_mode import PathMode
from visualizer.workspace.shared import Shared
from visualizer.workspace.unfolding import Unfolding

# The aiming arrow spans this many ticks of flight.
_AIM_TICKS = 8
_INVITATION = "Drag from open air the way the ball should fly, or type a start and a velocity."


class BallMode(PathMode):
    name = "ball"
    summary = "Bounce a ball off the mask"
    overlays = ("path", "bounces", "circle", "pixels", "detectors", "chord", "normal", "reflection")

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared, duration=300)
        self.ball = Ball(ZERO, Vec(3, 0), gravity=0.15, restitution=0.8, friction=0.05)
        self.is_placed = False
        self.shots = 0
        """How many the spray has."""
        self.problem = ""
        self.flight: Unfolding[BallTick] = Unfolding()
        self.sprayed: list[tuple[Ball, Unfolding[BallTick]]] = []
        self._chosen = 0
        """Which of the current tick's bounces is opened up."""
        self._held: str | None = None
        self._reference: tuple[Probe | None, float | None] = None, None

    # Actions

    def change(self, **changes: Any) -> None:
        self.ball = replace(self.ball, **changes)
        self.is_placed |= "start" in changes
        self.refresh()

    def set_duration(self, ticks: float) -> None:
        self.duration = int(limits.PATH_TICKS.check("ticks", ticks))
        self.refresh()

    def set_shots(self, shots: float) -> None:
        self.shots = int(limits.SPRAY.check("spray", shots))
        self.refresh()

    def adopt(self, shot: int) -> None:
        """Make one shot of the spray the ball, at the tick of its fault."""
        self.ball, flight = self.sprayed[shot]
        self.shots, self.sprayed, self.flight = 0, [], flight
        self.work()
        self.seek_tick(next((tick.tick for tick in flight.items if tick.fault), 1))

    def choose_bounce(self, index: int) -> None:
        tick, bounce = self.bounces[index]
        self.seek_tick(tick.tick)
        self._chosen = tick.bounces.index(bounce)
        self.work()

    def seek_tick(self, number: int) -> None:
        self._chosen = 0
        super().seek_tick(number)

    def clear(self) -> None:
        self.is_placed, self._held = False, None

    def refresh(self) -> None:
        self.problem, self.flight, self.sprayed = "", Unfolding(), []
        if self.is_placed:
            try:
                self.flight = self._launch(self.ball)
            except InputError as error:
                self.problem = f"{str(error).capitalize()}."
            else:
                self.sprayed = list(self._spray())
        self.ticks.playing &= not self.problem and self.is_placed
        self.work()

    def _launch(self, ball: Ball) -> Unfolding[BallTick]:
        ticks = fly(self.shared.image.mask, ball, self.shared.preferences.probe)
        return Unfolding(ticks, self.duration)

    def _spray(self) -> Iterator[tuple[Ball, Unfolding[BallTick]]]:
        for ball in spray(self.ball, self.shots):
            try:
                yield ball, self._launch(ball)
            except InputError:
                continue  # This one would start inside a wall.

    # State

    @property
    def now(self) -> BallTick | None:
        return self.flight.items[self.tick_number - 1] if self.flight.items else None

    @property
    def bounces(self) -> list[tuple[BallTick, Bounce]]:
        return [(tick, bounce) for tick in self.flight.items for bounce in tick.bounces]

    @property
    def bounce(self) -> Bounce | None:
        bounces = self.now.bounces if self.now and not self.ticks.playing and not self._held else ()
        return bounces[min(self._chosen, len(bounces) - 1)] if bounces else None

    @property
    def probe(self) -> Probe | None:
        return self.bounce.probe if self.bounce else None

    @property
    def reference_deg(self) -> float | None:
        """What the audit takes for the true normal, at the chosen bounce."""
        if probe := self.probe:
            if self._reference[0] is not probe:
                self._reference = probe, reference_for(self.shared.image.mask, probe)
            return self._reference[1]
        return None

    @property
    def failures(self) -> list[tuple[int, BallTick]]:
        """Each failed shot of the spray, with its first fault."""
        firsts = (next((t for t in flight.items if t.fault), None) for _, flight in self.sprayed)
        return [(shot, tick) for shot, tick in enumerate(firsts) if tick]

    def runs(self) -> Sequence[Unfolding[Any]]:
        return [self.flight, *(flight for _, flight in self.sprayed)]

    def points(self) -> Iterator[Vec]:
        return iter(
            [self.ball.start, *(tick.at for run in self.runs() for tick in run.items)]
            if self.is_placed
            else []
        )

    def marks(self) -> Iterator[TickMark]:
        for tick in self.flight.items:
            if tick.fault or tick.bounces:
                fell_back = any(bounce.fallback for bounce in tick.bounces)
                yield TickMark(
                    tick.tick, "failure" if tick.fault else "warning" if fell_back else "normal"
                )

    # What is shown

    def tick_sentence(self) -> str:
        now, bounce = self.now, self.bounce
        if now is None:
            return self.problem or self.shared.image.warning or _INVITATION
        if bounce is None or now.fault:
            return tell_ball_tick(now)
        normal = self.shared.preferences.style.convention.angle_text(bounce.normal_deg)
        return (
            f"Tick {now.tick}: {pair(bounce.incoming)} bounces off a normal of {normal} "
            f"and leaves as {pair(bounce.outgoing)}. {bounce.fallback or bounce.probe.explanation}"
        )

    def values(self) -> dict[str, str | float | None]:
        now = self.now
        return super().values() | {
            "x": now.at.x if now else None,
            "y": now.at.y if now else None,
            "speed": now.velocity.length if now else None,
            "motion": self.ball.motion,
            "bounces": len(self.bounces),
            "shots": len(self.sprayed),
            "failed": len(self.failures),
        }

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        shapes, theme, ball = self.backdrop(camera, style), style.theme, self.ball
        if self.bounce and self.is_close(camera):
            outline = Circle(
                self.bounce.centre, ball.radius, theme.left, 1.4, theme.left.faded(0.12)
            )
            used = fallback_shapes(self.bounce, style) if self.steps.at_end else []
            return [*shapes, outline, *self.probe_shapes(camera, style), *used]
        if self.sprayed:
            shapes += spray_shapes([(shot, flight.items) for shot, flight in self.sprayed], style)
        elif now := self.now:
            shapes += flight_shapes(ball, self.flight.items, now.tick, now.at, style, interactive)
        if self.problem:
            shapes += [
                Circle(ball.start, ball.radius, theme.failure),
                Label(ball.start, "no room", theme.failure),
            ]
        if self.is_placed and interactive:
            shapes.append(Line((ball.start, self._aim), theme.incoming, 2, bold=True))
            shapes += [
                Marker(at, "dot", theme.incoming, 5.5, hollow=True) for at in self._handles.values()
            ]
        return shapes

    # The pointer

    @property
    def _aim(self) -> Vec:
        return self.ball.start + self.ball.velocity * _AIM_TICKS

    @property
    def _handles(self) -> dict[str, Vec]:
        return {"aim": self._aim, "start": self.ball.start} if self.is_placed else {}

    def can_grab(self, pointer: Pointer) -> bool:
        return any(map(pointer.is_on, self._handles.values()))

    def press(self, pointer: Pointer) -> None:
        grabbed = next((name for name, at in self._handles.items() if pointer.is_on(at)), None)
        self._held = grabbed or "aim"
        self.seek_tick(1)
        if grabbed is None:
            self.change(start=_rounded(pointer.at, 1))

    def drag(self, pointer: Pointer) -> None:
        if self._held == "start":
            self.change(start=_rounded(pointer.at, 1))
        elif self._held == "aim":
            self.change(velocity=_rounded((pointer.at - self.ball.start) * (1 / _AIM_TICKS), 2))

    def release(self) -> None:
        self._held = None
        self.ticks.playing = bool(self.flight.items) and not self.sprayed


def _rounded(vector: Vec, decimals: int) -> Vec:
    return Vec(round(vector.x, decimals), round(vector.y, decimals))
