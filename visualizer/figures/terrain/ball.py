"""A ball's flight, and a spray of them, as shapes."""

from collections.abc import Iterator, Sequence
from itertools import islice

from visualizer.core.geometry import Vec, direction
from visualizer.core.text import number, pair
from visualizer.figures.draw.shapes import Circle, Key, Label, Line, Marker, Shape, arrow
from visualizer.figures.draw.style import Style
from visualizer.figures.terrain.probe import probe_radius
from visualizer.figures.terrain.sprite import sprite_shape
from visualizer.terrain.motion.ball import Ball, BallTick, Bounce

_MOST_MARKED = 80
_MOST_NAMED = 12
_APART_PX = 36
_NORMAL_PX = 28


def path_of(ball: Ball, ticks: Sequence[BallTick], every: int = 1) -> list[Vec]:
    """Through each bounce. Without gravity, nothing bends it in between."""
    points = [ball.start]
    for tick in ticks:
        points += [bounce.centre for bounce in tick.bounces]
        is_bent = ball.gravity and tick.tick % every == 0 and tick.at != points[-1]
        if is_bent or tick.bounces or tick is ticks[-1]:
            points.append(tick.at)
    return points


def flight_shapes(
    ball: Ball, ticks: Sequence[BallTick], now: int, zoom: float, style: Style, shows_future: bool
) -> Iterator[Shape]:
    """The ball is drawn as it is after tick `now`."""
    theme, past = style.theme, ticks[:now]
    made = [bounce for tick in past for bounce in tick.bounces] if style.shows("bounces") else []
    if ball.sprite:
        ghosts = _with_room(made, ball.reach / 4).values()
        yield from (body_shape(ball, each.centre, style, is_a_trace=True) for each in ghosts)
    if style.shows("path"):
        if shows_future and len(ticks) > now:
            yield Line(path_of(ball, ticks), theme.text.faded(0.3), 1.2)
        yield Line(path_of(ball, past), theme.left, 1.8, is_avoided=True)
        if ball.motion == "discrete":
            # Only these places are ever tested, which is the whole trouble.
            yield from (body_shape(ball, tick.at, style, is_a_trace=True) for tick in past[-40:])
            yield Key("tested here", "dot", theme.left, hollow=True)
    shown = ticks if shows_future else past
    bounces = [bounce for tick in shown for bounce in tick.bounces][:_MOST_MARKED]
    usual = Key("a bounce, and its normal", "dot", theme.normal)
    unused = Key("a bounce whose normal was not used", "diamond", theme.warning)
    for bounce in bounces if style.shows("bounces") else ():
        key = unused if bounce.fallback else usual
        yield from (Marker(bounce.contact, key.symbol, key.colour, 3.2), key)
    for serial, bounce in _with_room(made, _APART_PX / zoom).items():
        at, normal = bounce.contact, direction(bounce.normal_deg)
        colour = theme.warning if bounce.fallback else theme.normal
        yield arrow(at, at + normal * (_NORMAL_PX / zoom), colour, 1.6)
        yield Label(at, f"bounce {serial}", colour, -normal, optional=True)
    kinds = set()
    for fault in [tick.fault for tick in shown if tick.fault][:_MOST_MARKED]:
        yield Marker(fault.at, "cross", theme.failure, 5)
        if fault.kind not in kinds:
            kinds.add(fault.kind)
            yield Label(fault.at, fault.kind.replace("-", " "), theme.failure)
    yield Marker(ball.start, "dot", theme.text, 3.5, hollow=True)
    yield body_shape(ball, past[-1].at, style)


def _with_room(bounces: Sequence[Bounce], apart: float) -> dict[int, Bounce]:
    """By their numbers, those that would not crowd an earlier one."""
    kept: dict[int, Bounce] = {}
    for serial, bounce in enumerate(bounces[:_MOST_MARKED], 1):
        if all((bounce.contact - other.contact).length > apart for other in kept.values()):
            kept[serial] = bounce
    return dict(islice(kept.items(), _MOST_NAMED))


def body_shape(ball: Ball, centre: Vec, style: Style, is_a_trace: bool = False) -> Shape:
    """A trace is faint, and shows where it has been."""
    theme = style.theme
    if ball.sprite:
        return sprite_shape(ball.sprite, centre, style, 0.3 if is_a_trace else 1)
    if is_a_trace:
        return Circle(centre, ball.radius, theme.left.faded(0.6), 1)
    return Circle(centre, ball.radius, theme.text, 1.6, theme.left.faded(0.55))


def spray_shapes(
    flights: Sequence[tuple[Ball, Sequence[BallTick]]], style: Style
) -> Iterator[Shape]:
    """A failed shot is drawn on top, up to its first fault."""
    theme, failed = style.theme, []
    for ball, ticks in flights:
        if (fault := next((tick for tick in ticks if tick.fault), None)) and fault.fault:
            failed.append((path_of(ball, ticks[: fault.tick + 2], every=4), fault.fault.at))
        else:
            yield Line(path_of(ball, ticks, every=4), theme.left.faded(0.22), 1)
    for points, _ in failed:
        yield Line(points, theme.failure.faded(0.65), 1.2)
    yield from (Marker(at, "cross", theme.failure, 3.5) for _, at in failed)
    yield Marker(flights[0][0].start, "dot", theme.text, 3.5, hollow=True)
    yield Key(f"{len(flights) - len(failed)} had no fault", "line", theme.left)
    yield Key(f"{len(failed)} failed", "cross", theme.failure)


def tell_ball_tick(tick: BallTick, noun: str) -> str:
    if tick.fault:
        return f"Tick {tick.tick}: {tick.fault.kind.replace('-', ' ')}. {tick.fault.explanation}"
    state = "outside the image" if tick.status == "outside" else tick.status
    speed = number(tick.velocity.length)
    facts = f"at {pair(tick.at)} with velocity {pair(tick.velocity)}, speed {speed}"
    return f"Tick {tick.tick}: the {noun} is {state}, {facts}. {tick.note}".rstrip()


def fallback_shapes(bounce: Bounce, style: Style) -> list[Shape]:
    """What the ball really did, where it did not go by the estimate."""
    if not bounce.fallback:
        return []
    theme, at, length = style.theme, bounce.contact, 1.1 * probe_radius(bounce.probe)
    used = f"used instead: {style.convention.angle_text(bounce.normal_deg)}"
    normal = direction(bounce.normal_deg)
    source, target = -bounce.incoming.unit(), bounce.outgoing.unit()
    return [
        arrow(at + source * length, at, theme.incoming, 2),
        Label(at + source * length, "incoming", theme.incoming, source),
        arrow(at, at + target * length, theme.reflected, 2),
        Label(at + target * length, "reflected", theme.reflected, target),
        arrow(at, at + normal * length, theme.warning),
        Label(at + normal * length, used, theme.warning, normal),
    ]
