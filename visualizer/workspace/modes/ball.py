"""What ball mode shows, and what the user can do in it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar

from visualizer.core.errors import InputError
from visualizer.core.geometry import Vec
from visualizer.core.text import count, pair
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Circle, Label, Line, Shape, handle
from visualizer.figures.draw.style import Style
from visualizer.figures.terrain.ball import (
    body_shape,
    fallback_shapes,
    flight_shapes,
    spray_shapes,
    tell_ball_tick,
)
from visualizer.figures.terrain.probe import SEARCH_OVERLAYS
from visualizer.figures.terrain.reflection import REFLECTION_OVERLAYS
from visualizer.terrain.motion.ball import Ball, BallTick, Bounce
from visualizer.terrain.motion.flight import fly, impact_of, is_gone, spray
from visualizer.terrain.normals.probing import Probe
from visualizer.workspace.modes.mode import Pointer
from visualizer.workspace.modes.path_mode import LazyRun, PathMode, PathRun, up_to
from visualizer.workspace.session import Session, Throw
from visualizer.workspace.settings import BallSettings
from visualizer.workspace.view import Moment

# The aiming arrow spans this many ticks of flight.
_AIM_TICKS = 8
_INVITATION = "Press in the open air, drag the way that it should fly, and let go."


class BallMode(PathMode[BallSettings, BallTick]):
    name, tool_name = "ball", "Ball"
    summary = "Bounce a ball off the mask"
    overlays: ClassVar = {
        "path": "Where the ball has been",
        "bounces": "Each contact, and whether the estimate was used",
        **SEARCH_OVERLAYS,
        **REFLECTION_OVERLAYS,
    }
    first_settings = BallSettings(None, Vec(1, 0), gravity=0.15, restitution=0.7, friction=0.1)
    implied_by = "velocity"
    moment_fields = ("tick", "ticks", "bounce", "at_step", "together")
    usual_duration = 300

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.playhead = self.run = PathRun(self, _mark_colour)
        self.run.played_out = self._explode
        self.problem = ""
        self.sprayed: list[tuple[Ball, LazyRun[BallTick]]] = []
        self._chosen = 0, 0
        """A tick, and which of its bounces is opened up."""
        self._held: str | None = None
        self._before = self.throw

    def adopt(self, shot: int) -> None:
        """Make one shot of the spray the ball, at the tick of its fault."""
        ball, flight = self.sprayed[shot]
        self.change(start=ball.start, velocity=ball.velocity, spray=0)
        self.run.start([flight])
        self.run.seek_tick(next((tick.tick for tick in flight.items if tick.fault), 1))

    def choose_bounce(self, index: int) -> None:
        tick, bounce = self.bounces[index]
        self._chosen = tick.tick, tick.bounces.index(bounce)
        self.run.seek_tick(tick.tick)

    def go_to(self, moment: Moment) -> None:
        self._chosen = 0, 0
        super().go_to(moment)
        if self.problem:
            raise InputError(f"from: {self.problem}")
        if moment.bounce:
            if moment.bounce > len(self.bounces):
                raise InputError(f"bounce: the ball bounces only {len(self.bounces)} times")
            self.choose_bounce(moment.bounce - 1)

    def refresh(self) -> None:
        self.problem, self.sprayed, flight = "", [], LazyRun[BallTick]()
        if self.settings.start:
            try:
                flight = self._launch(self.settings.ball)
                self.sprayed = list(self._spray())
            except InputError as error:
                self.problem = f"{str(error).capitalize()}."
        self.run.start([flight, *(flight for _, flight in self.sprayed)])

    def _launch(self, ball: Ball) -> LazyRun[BallTick]:
        mask, explodes = self.mask, self.settings.crater > 0

        def is_last(tick: BallTick) -> bool:
            return is_gone(mask, ball, tick) or (explodes and impact_of(tick) is not None)

        ticks = fly(mask, ball, self.preferences.search)
        return LazyRun(up_to(ticks, is_last), self.duration)

    @property
    def impact(self) -> Vec | None:
        """Where a ball that blasts a crater lands."""
        return impact_of(self.run.items[-1]) if self.settings.crater and self.run.items else None

    def _explode(self) -> None:
        if impact := self.impact:
            self.session.blast(impact, self.settings.crater)
            self.run.seek_tick(1)

    def ending(self) -> str:
        if self.impact:
            return "Play the flight to blast the crater."
        if is_gone(self.mask, self.settings.ball, self.run.items[-1]):
            return (
                "It will not come back, so the run ends. To keep it in, open What is solid, and "
                "set Outside to solid."
            )
        return "" if self.run.items[-1].status == "resting" else super().ending()

    def _spray(self) -> Iterator[tuple[Ball, LazyRun[BallTick]]]:
        for ball in spray(self.settings.ball, self.settings.spray):
            with suppress(InputError):  # This one would start inside a wall.
                yield ball, self._launch(ball)

    # State

    @property
    def bounces(self) -> list[tuple[BallTick, Bounce]]:
        return [(tick, bounce) for tick in self.run.items for bounce in tick.bounces]

    @property
    def bounce(self) -> Bounce | None:
        now, (tick, index) = self.run.now, self._chosen
        if now is None or not now.bounces or self.run.ticks.playing or self._held:
            return None
        return now.bounces[min(index, len(now.bounces) - 1) if tick == now.tick else 0]

    @property
    def magnifies(self) -> bool:
        """Not for a bounce that the playhead merely stands on, as the lens would hide the aim."""
        is_opened = self._chosen[0] == self.run.tick_number or not self.run.steps.at_end
        return super().magnifies and (is_opened or not self.session.jobs.threaded)

    @property
    def chosen_bounce(self) -> int | None:
        is_chosen = self._chosen[0] == self.run.tick_number
        return self._number_of(self.bounce) if self.bounce and is_chosen else None

    def _number_of(self, bounce: Bounce) -> int:
        return next(serial for serial, (_, each) in enumerate(self.bounces, 1) if each is bounce)

    @property
    def probe(self) -> Probe | None:
        return self.bounce.probe if self.bounce else None

    @property
    def failures(self) -> list[tuple[int, BallTick]]:
        """Each failed shot of the spray, with its first fault."""
        firsts = (next((t for t in flight.items if t.fault), None) for _, flight in self.sprayed)
        return [(shot, tick) for shot, tick in enumerate(firsts) if tick]

    def points(self) -> list[Vec]:
        flown = [tick.at for run in self.run.runs for tick in run.items]
        return [self.settings.start, *flown] if self.settings.start else []

    # What is shown

    def tick_sentence(self) -> str:
        now, bounce = self.run.now, self.bounce
        if now is None:
            return self.problem or self.session.image.warning or _INVITATION
        if bounce is None or now.fault:
            return tell_ball_tick(now, self.settings.ball.noun)
        name = f"Bounce {self._number_of(bounce)}"
        if bounce.fallback:
            return f"{name}. {bounce.fallback}"
        normal = self.convention.angle_text(bounce.normal_deg)
        return (
            f"{name}: {pair(bounce.incoming)} meets a normal of {normal} and leaves as "
            f"{pair(bounce.outgoing)}. {bounce.probe.explanation}"
        )

    def flight_sentence(self) -> str:
        """Of all of it so far, unless the present tick has a fault to tell."""
        if self.sprayed or (self.run.now and self.run.now.fault):
            return self.tick_sentence()
        made = sum(tick.tick <= self.run.tick_number for tick, _ in self.bounces)
        return f"The path of the {self.settings.ball.noun}, with {count(made, 'bounce')}."

    def values(self) -> dict[str, str | float | None]:
        now = self.run.now
        return super().values() | {
            "x": now.at.x if now else None,
            "y": now.at.y if now else None,
            "speed": now.velocity.length if now else None,
            "motion": self.settings.motion,
            "bounces": len(self.bounces),
            "shots": len(self.sprayed),
            "failed": len(self.failures),
        }

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        shapes, theme, ball = self.backdrop(camera, style), style.theme, self.settings.ball
        if self.bounce and self.is_close(camera, style):
            outline = body_shape(ball, self.bounce.centre, style, is_a_trace=True)
            used = fallback_shapes(self.bounce, style) if self.run.steps.at_end else []
            return [*shapes, outline, *self.probe_shapes(camera, style), *used]
        if self.sprayed:
            shapes += spray_shapes([(shot, flight.items) for shot, flight in self.sprayed], style)
        elif now := self.run.now:
            shapes += flight_shapes(ball, self.run.items, now.tick, camera.zoom, style, interactive)
        if impact := self.impact:
            radius, down = self.settings.crater, Vec(0, 1)
            shapes.append(Circle(impact, radius, theme.warning, 1.4))
            shapes.append(Label(impact + down * radius, "crater", theme.warning, down))
        if self.problem:
            shapes.append(body_shape(ball, ball.start, style, is_a_trace=True))
            shapes.append(Label(ball.start, "no room", theme.failure))
        if self.settings.start and interactive:
            shapes.append(Line((ball.start, self._handles["aim"]), theme.incoming, 2, bold=True))
            shapes += [handle(at, theme.incoming) for at in self._handles.values()]
        return shapes

    # The pointer

    @property
    def _handles(self) -> dict[str, Vec]:
        start, velocity = self.settings.start, self.settings.velocity
        return {"aim": start + velocity * _AIM_TICKS, "start": start} if start else {}

    def can_grab(self, pointer: Pointer) -> bool:
        on_a_handle = any(map(pointer.is_on, self._handles.values()))
        return on_a_handle or self._bounce_under(pointer) is not None

    def _bounce_under(self, pointer: Pointer) -> int | None:
        contacts = [] if self.sprayed else [bounce.contact for _, bounce in self.bounces]
        under = (index for index, at in enumerate(contacts) if pointer.is_on(at))
        return min(under, key=lambda i: round((contacts[i] - pointer.at).length), default=None)

    def press(self, pointer: Pointer) -> None:
        grabbed = pointer.handle_among(self._handles)
        if grabbed is None and (index := self._bounce_under(pointer)) is not None:
            self.choose_bounce(index)
            return
        self._held, self._before = grabbed or "aim", self.throw
        self.run.seek_tick(1)
        if grabbed is None:
            self.change(start=pointer.at.rounded(1))

    def drag(self, pointer: Pointer) -> None:
        if self._held == "start":
            self.change(start=pointer.at.rounded(1))
        elif self._held == "aim":
            aim = pointer.at - self.settings.ball.start
            self.change(velocity=(aim * (1 / _AIM_TICKS)).rounded(2))

    def release(self) -> None:
        if self._held:
            self._held, self._chosen = None, (0, 0)
            self.run.ticks.playing = bool(self.run.items) and not self.sprayed
            if self._before != self.throw:
                self.session.note_throw(self._before)

    @property
    def throw(self) -> Throw:
        return Throw(self.settings.start, self.settings.velocity)

    def swap(self, throw: Throw) -> Throw:
        """Returns the one that it replaces."""
        before = self.throw
        self.change(**throw._asdict())
        self.run.finish()
        return before


def _mark_colour(tick: BallTick) -> str | None:
    if tick.fault:
        return "failure"
    if any(bounce.fallback for bounce in tick.bounces):
        return "warning"
    return "normal" if tick.bounces else None
