"""What makes a scene live: the step each body asks for, and how it takes what happened."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from visualizer.core.geometry import ZERO, Box, Vec, clamp
from visualizer.platformer.pipeline.state import TickState
from visualizer.platformer.scenes.scene import Keys
from visualizer.platformer.scenes.world import BodyReport, State
from visualizer.referee.solids import Side

_FASTEST_FALL = 12.0
_FASTEST_SINK = 1.6
_GRIP = {"ground": 0.35, "air": 0.22, "ice": 0.04}
_GRACE_TICKS = 5
_SAFE_TICKS = 60
_CRUSHED_TICKS = 45
_STOMP_BOUNCE = 5.5
_LOST_BELOW_PX = 160


class Behaviour(NamedTuple):
    summary: str
    wish: Callable[[TickState, int], State]
    """The state whose velocity is the step that the body asks for."""
    react: Callable[[TickState, int, BodyReport], State]


def _unchanged(tick: TickState, index: int, *_: object) -> State:
    return tick.states[index]


def _follow_route(tick: TickState, index: int) -> State:
    body, state = tick.scene.bodies[index], tick.states[index]
    if body.route is None:
        return state
    goal = body.box.origin + body.route.displacement(body.box.origin, tick.number)
    return replace(state, velocity=goal - state.box.origin)


def _fall(tick: TickState, index: int) -> State:
    state = tick.states[index]
    if tick.scene.top_down:
        return state
    across, down = state.velocity
    # Gravity stops adding at the fastest fall, but does not brake a throw. Water does.
    faster = down + tick.scene.gravity
    if not -_FASTEST_FALL < faster < _FASTEST_FALL or state.footing:
        fastest = max(_FASTEST_FALL, abs(down))
        faster = clamp(faster, -fastest, _FASTEST_SINK if "water" in state.footing else fastest)
    return replace(state, velocity=Vec(across, faster))


def _blocked_sides(report: BodyReport) -> set[Side]:
    """Some rule sets report a side on every slope, which is no reason to stop running."""
    return {
        side
        for hit in report.hits
        for side in hit.sides
        if hit.normal is None or side in ("top", "bottom")
    }


def _land(tick: TickState, index: int, report: BodyReport) -> State:
    state, blocked = tick.states[index], _blocked_sides(report)
    across, down = state.velocity
    if ("right" if across > 0 else "left") in blocked:
        across = 0.0
    if ("bottom" if down > 0 else "top") in blocked:
        down = 0.0
    velocity, grounded = Vec(across, down), "bottom" in blocked
    return replace(state, velocity=velocity, grounded=grounded, footing=report.attributes)


def _patrol(tick: TickState, index: int, report: BodyReport) -> State:
    across = tick.states[index].velocity[0]
    state = _land(tick, index, report)
    ahead: Side = "right" if across > 0 else "left"
    is_bumped = report.contacts and any(
        c.side == ahead and tick.groups[c.other] != "touchable" for c in report.contacts
    )
    if state.velocity[0] != across or is_bumped or _is_at_ledge(tick, state, across):
        return replace(state, velocity=Vec(-across, state.velocity[1]))
    return state


def _is_at_ledge(tick: TickState, state: State, across: float) -> bool:
    """Of tiles and masks only: on an object, none is underfoot to lose."""
    left, top, width, height = state.box
    front = left + width if across > 0 else left
    return (
        state.grounded
        and not tick.scene.top_down
        and not tick.has_solid_in(Box(front - 0.5, top + height, 1, height + 2))
        and tick.has_solid_in(Box(left + width / 2 - 0.5, top + height, 1, height + 2))
    )


def _steer(tick: TickState, index: int) -> State:
    if tick.states[index].crushed:
        return replace(tick.states[index], velocity=ZERO)
    if tick.scene.top_down:
        return _walk(tick, index)
    body, state, keys = tick.scene.bodies[index], _fall(tick, index), tick.keys
    across, down = state.velocity
    underfoot = "ice" if "ice" in state.footing else "ground"
    grip = _GRIP[underfoot if state.grounded else "air"]
    wanted = body.speed * (bool(keys & Keys.RIGHT) - bool(keys & Keys.LEFT))
    across += clamp(wanted - across, -grip, grip)

    is_swimming, jump_held = "water" in state.footing, bool(keys & Keys.JUMP)
    grace = _GRACE_TICKS if state.grounded or is_swimming else max(state.grace - 1, 0)
    if jump_held and not state.jump_held and grace:
        down, grace = -body.jump * (0.75 if is_swimming else 1), 0
    elif state.jump_held and not jump_held and down < 0:
        down /= 2  # Letting go early makes a lower jump.
    hurt = max(state.hurt - 1, 0)
    return replace(state, velocity=Vec(across, down), jump_held=jump_held, grace=grace, hurt=hurt)


def _walk(tick: TickState, index: int) -> State:
    state, keys = tick.states[index], tick.keys
    across = bool(keys & Keys.RIGHT) - bool(keys & Keys.LEFT)
    heading = Vec(across, bool(keys & Keys.DOWN) - bool(keys & Keys.JUMP)).unit()
    change = heading * tick.scene.bodies[index].speed - state.velocity
    grip = _GRIP["ice"] if "ice" in state.footing else 2 * _GRIP["ground"]
    velocity = state.velocity + change.unit() * min(change.length, grip)
    return replace(state, velocity=velocity, hurt=max(state.hurt - 1, 0))


def _play(tick: TickState, index: int, report: BodyReport) -> State:
    scene, state = tick.scene, _land(tick, index, report)
    is_hurt = "hurts" in report.attributes or "fire" in report.attributes
    for contact in report.contacts:
        other, role = contact.other, scene.bodies[contact.other].role
        if tick.states[other].gone:
            continue
        if role == "coin" or (role == "enemy" and contact.side == "bottom"):
            tick.states[other] = replace(tick.states[other], gone=True)
            report.events.append("collected" if role == "coin" else "stomped")
            bounce = state.velocity if role == "coin" else Vec(state.velocity.x, -_STOMP_BOUNCE)
            state = replace(state, coins=state.coins + (role == "coin"), velocity=bounce)
        elif role == "goal" and not state.won:
            report.events.append("won")
            state = replace(state, won=True)
        else:
            is_hurt |= role in ("hazard", "enemy")
    if is_hurt and not state.hurt:
        report.events.append("hurt")
        state = replace(state, hurt=_SAFE_TICKS, velocity=Vec(-state.velocity.x, -_STOMP_BOUNCE))
    is_lost = scene.has_ground and state.box.top > scene.bounds.bottom + _LOST_BELOW_PX
    if is_lost or state.crushed == 1:
        report.events.append("respawned")
        tick.watches.pop(index, None)
        start = scene.bodies[index].box
        return State(start, ZERO, hurt=_SAFE_TICKS, coins=state.coins, won=state.won)
    return replace(state, crushed=_CRUSHED_TICKS if report.crushed else max(state.crushed - 1, 0))


BEHAVIOURS = {
    "constant": Behaviour(
        "Asks for its velocity every tick, whatever it hits", _unchanged, _unchanged
    ),
    "falling": Behaviour("Falls, and loses the speed that a solid stops", _fall, _land),
    "patrol": Behaviour(
        "Falls and walks, turning at walls, ledges and other bodies", _fall, _patrol
    ),
    "path": Behaviour("Tours the points of its path", _follow_route, _unchanged),
    "player": Behaviour("Runs and jumps by the keyboard or the scene's input", _steer, _play),
}
