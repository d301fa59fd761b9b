"""A tick's steps in words, and the pseudo-code that they light."""

import math
import textwrap
from typing import assert_never

from visualizer.core.geometry import Vec
from visualizer.core.text import Listing, number, pair
from visualizer.figures.draw.captions import StepText
from visualizer.platformer.pipeline import steps
from visualizer.platformer.pipeline.causes import describe_gap
from visualizer.platformer.pipeline.resolvers import resolver_of
from visualizer.platformer.pipeline.result import Tick
from visualizer.platformer.scenes.rules import Rules
from visualizer.platformer.scenes.scene import Scene
from visualizer.referee.clearance import TOUCHING_PX
from visualizer.referee.solids import OPPOSITE, WAY_OUT, Side
from visualizer.terrain.normals.probing import Probe
from visualizer.usercode.protocol import SourceLine

PHASE_TITLES: dict[steps.Phase, str] = {
    "start": "Start",
    "destinations": "Destinations",
    "vertical": "Vertical constraints",
    "horizontal": "Horizontal constraints",
    "crush": "Crush check",
    "push-out": "Push out",
    "repair": "Repair",
    "move": "Your function",
    "attributes": "Tile attributes",
    "touchables": "Touchables, such as coins",
    "pairs": "Moving pairs",
    "commit": "Commit: the move is made",
}
_RESPONSES = {
    "continue": "gives way",
    "force-move": "holds its course",
    "abort-move": "calls the meeting off",
}
_LINES_SHOWN = 14
_IDLE: dict[steps.Phase, str] = {
    "destinations": "Nothing asks to move.",
    "attributes": "No body ends on a marked tile, such as ice or spikes.",
    "touchables": "No moving body overlaps a touchable, which is a thing like a coin.",
    "pairs": "No two moving bodies overlap.",
}


def phases_of(scene: Scene) -> list[steps.Phase]:
    solids = resolver_of(scene).phases
    return ["start", "destinations", *solids, "attributes", "touchables", "pairs", "commit"]


def scene_listing(scene: Scene) -> Listing:
    step = "step" if scene.move else "capped step"
    lines = {
        "destinations": [f"destination = box + {step} | destinations", "for each mover:"],
        "vertical": [
            "  gather top, bottom constraints | vertical test",
            "  move up or down to fit them | vertical move",
        ],
        "horizontal": [
            "  gather left, right constraints | horizontal test",
            "  move sideways to fit, or crush | horizontal move",
        ],
        "crush": ["  gather again: crush if no room | crush"],
        "push-out": [
            "  for each solid it overlaps: | push-out test",
            "    leave by the shortest way | push-out move",
        ],
        "repair": [
            "  if clear and reachable: keep | repair keep",
            "  else: nearest place that is | repair move",
            "  if there is none: crush | repair crush",
            "  if nothing stops it: go on | repair on",
        ],
        "move": ["  box = your function's answer | move"],
        "attributes": ["report attributes under movers | attributes"],
        "touchables": ["report touchables they overlap | touchables"],
        "pairs": ["push overlapping movers apart | pairs"],
        "commit": ["box = destination | commit"],
    }
    if scene.rules.repair and not scene.move:
        lines["destinations"].append("  add its ground's own move | destinations move")
        lines["horizontal"][1] = "  move sideways to fit them | horizontal move"
        lines["pairs"].append("repair each that was pushed")
    shown = (line for phase in phases_of(scene) for line in lines.get(phase, ()))
    return Listing.parse("\n".join(shown))


def tell_scene_step(tick: Tick, index: int) -> StepText:
    scene, step = tick.scene, tick.steps[index]
    if isinstance(step, steps.Milestone):
        return _milestone(tick, step.phase)
    name = scene.bodies[step.body].name
    doing = "test" if isinstance(step, steps.Tested) else "move"
    line = "crush" if step.phase == "crush" else f"{step.phase} {doing}"
    match step:
        case steps.Wished():
            return StepText(step.phase, f"{name} wants {pair(step.wish)}", _wished(step, name))
        case steps.Tested():
            brief = f"{name}, {scene.name_of(step.solid)}: {_KINDS[step.demand.kind]}"
            return StepText(line, brief, _tested(step, name, scene))
        case steps.Adjusted():
            moved = _distance(step.box.origin - step.before.origin)
            unmoved = "squeezed" if step.how == "squeezed" else f"no {step.phase} push"
            brief = f"pushed {moved}" if moved else unmoved
            return StepText(line, f"{name}: {brief}", _adjusted(step, name, scene))
        case steps.Carried():
            sentence = f"The ground under {name} is moving, and carries it {pair(step.by)}."
            return StepText(line, f"{name}: carried {pair(step.by)}", sentence)
        case steps.Reported():
            sides = " and ".join(step.hit.sides)
            if step.hit.crush:
                gap = describe_gap(step.constraints, "left", step.box.width, scene)
                return StepText(line, f"{name}: crushed", f"{name} is crushed: {gap}.")
            sentence = f"{name} is told that its {sides} side hit a solid."
            return StepText(line, f"{name}: hit {sides}", sentence)
        case steps.RoomChecked():
            outcome = "crushed" if step.hit and step.hit.crush else "no crush found"
            return StepText(line, f"{name}: {outcome}", _room_checked(step, name, scene))
        case steps.Repaired():
            return _repaired(step, name)
        case steps.Ran():
            source = step.source
            brief = f"{source.number}: {source.text[:120]}"
            sentence = f"For {name}, {source.file} comes to line {brief}"
            return StepText(f"line {source.number}", brief, sentence)
        case steps.Returned() if step.failure:
            return StepText("move", f"{name}: error", f"Your function {step.failure}.")
        case steps.Returned():
            hit = f", with a hit on its {' and '.join(step.sides)} side" if step.sides else ""
            place = pair(step.box.origin)
            sentence = f"Your function puts {name} at {place}{hit}."
            return StepText("move", f"{name}: to {place}", sentence)
        case steps.Felt():
            marks = ((scene.name_of(cell), " and ".join(felt)) for cell, felt in step.cells[:4])
            cells = "; ".join(f"{cell} is marked {felt}" for cell, felt in marks)
            names = ", ".join(tick.report(step.body).attributes)
            sentence = f"Where {name} ends up, it is told what the tiles are: {cells}."
            return StepText(step.phase, f"{name}: on a tile marked {names}", sentence)
        case steps.Touched():
            other = scene.bodies[step.other].name
            told = "Both are told, and neither moves."
            sentence = f"{name}'s {step.side} side touches {other}. {told}"
            return StepText(step.phase, f"{name} touches {other}", sentence)
        case steps.Paired():
            other = scene.bodies[step.other].name
            return StepText(step.phase, f"{name} meets {other}", _paired(step, scene))
        case _:
            assert_never(step)


_KINDS = {
    "light": "light touch",
    "hit": "hit",
    "slope": "slope hit",
    "slope-as-block": "hit as a block",
    "above-slope": "clear",
    "deferred": "left to the repair",
    "one-way": "passes",
    "aborted": "called off",
    "pixels": "hit",
    "steep": "too steep",
}


def _milestone(tick: Tick, phase: steps.Phase) -> StepText:
    if phase == "start":
        about = tick.scene.about if tick.tick == 1 else ""
        return StepText(phase, "start", about or f"Tick {tick.tick} begins. Nothing has moved yet.")
    if phase != "commit":
        return StepText(phase, f"{PHASE_TITLES[phase].lower()}: nothing", _IDLE[phase])
    if tick.after.failure:
        return StepText(phase, "ended", f"Nothing moves: {tick.after.failure}.")
    if faults := [fault for report in tick.reports.values() for fault in report.faults]:
        worst = max(faults, key=lambda fault: fault.is_serious)
        return StepText(phase, "commit", f"Tick {tick.tick}: {worst.explanation}")
    told: list[str] = []
    for index in tick.reports:
        if len(told) < 3 and (happened := tick.happenings(index)):
            told.append(f" {tick.scene.bodies[index].name}: {', '.join(happened)}.")
    sentence = f"Tick {tick.tick} ends: every body moves to its destination.{''.join(told)}"
    return StepText(phase, "commit", sentence)


def _distance(by: Vec) -> str:
    if by.length < 0.005:
        return ""
    across, upright = "right" if by.x > 0 else "left", "down" if by.y > 0 else "up"
    return f"{number(by.length)} px {across if abs(by.x) > abs(by.y) else upright}"


def _wished(step: steps.Wished, name: str) -> str:
    carried = f", and its ground adds {pair(step.carried)}" if any(step.carried) else ""
    is_capped = step.wish != step.wanted + step.carried
    capped = f"; the speed cap cuts that to {pair(step.wish)}" if is_capped else ""
    return (
        f"{name} asks to move {pair(step.wanted)}{carried}{capped}. Its destination is "
        f"{pair(step.box.origin)}."
    )


def _repaired(step: steps.Repaired, name: str) -> StepText:
    moved = step.box.origin - step.before.origin
    if step.is_crushed:
        sentence = f"{name} is crushed: there is no clear place within {number(step.reach)} px."
        return StepText("repair crush", f"{name}: crushed", sentence)
    if moved.length <= TOUCHING_PX:
        sentence = f"{name} is clear of every solid, and could get here, so it stays."
        return StepText("repair keep", f"{name}: needs no repair", sentence)
    by = pair(moved)
    if step.went_on:
        sentence = f"{name} was stopped with nothing next to it, so it goes on by {by}."
        return StepText("repair on", f"{name}: goes on by {by}", sentence)
    move = f"it moves {by} to the nearest clear place that it can reach"
    sentence = f"{name} could not stay there, so {move}."
    return StepText("repair move", f"{name}: repaired by {by}", sentence)


def _tested(step: steps.Tested, name: str, scene: Scene) -> str:
    again, solid = "Second round: " if step.is_second_round else "", scene.name_of(step.solid)
    if not step.demand.constraints:
        return again + _why_no_constraint(step, name, solid)
    constraints = step.demand.constraints.items()
    edges = " and ".join(f"{side} edge to {number(at)}" for side, at in constraints)
    return f"{again}{solid} constrains {name}'s {edges}{_why_constrained(step, scene.rules)}."


def _why_no_constraint(step: steps.Tested, name: str, solid: str) -> str:
    demand = step.demand
    if demand.kind == "one-way":
        return f"{solid} is one-way, and {name} does not come at its blocking face."
    if demand.kind == "aborted":
        return f"{solid} calls the meeting off, so it does not block {name}."
    if demand.probe:
        left = "it cannot stand there, so this is left to the horizontal pass"
        return f"{name} meets {solid}. {_probed(demand.probe)}; {left}."
    if not demand.slope:
        return f"{name} did not come at that face of {solid}, which is left to the repair."
    if demand.kind == "deferred":
        return f"{name}'s tested corner is off the end of {solid}, which is left to the repair."
    depth = demand.slope.depth(demand.slope.corner_of(step.tested))
    return f"{name}'s tested corner is {number(-depth)} px clear of {solid}."


def _why_constrained(step: steps.Tested, rules: Rules) -> str:
    demand, side = step.demand, next(iter(step.demand.constraints))
    if demand.probe:
        return f". {_probed(demand.probe)}"
    if demand.slope and not demand.escapes:
        depth = demand.slope.depth(demand.slope.corner_of(step.tested))
        return f": its corner is {number(depth)} px deep, and is pushed out along the normal"
    escape = f"{number(demand.escapes.of(side) if demand.escapes else 0)} px {WAY_OUT[side]}"
    if demand.kind == "light":
        light = "So small an overlap is a light touch: it nudges the box, and is no hit"
        return f". The way out, {escape}, is under {number(rules.light_touch)} px. {light}"
    if demand.slope:
        margin = number(rules.slope_margin)
        return f". The corner is over {margin} px off the slope, so it acts as a block: {escape}"
    return f". The shortest way out is {escape}, which counts as a hit"


def _probed(probe: Probe) -> str:
    if not probe.normal:
        return "The probe there finds no surface"
    tilt = math.degrees(math.acos(min(1, abs(probe.normal.y))))
    return f"The probe there finds a surface {number(tilt, 0)}° from level"


def _adjusted(step: steps.Adjusted, name: str, scene: Scene) -> str:
    is_across = step.phase == "horizontal"
    sides: tuple[Side, Side] = ("right", "left") if is_across else ("bottom", "top")
    moved = _distance(step.box.origin - step.before.origin)
    pushed = f"pushed {moved}" if moved else "it already fits"
    if step.how == "free":
        unused = ", and the other constraints are not used in this pass" if step.constraints else ""
        return f"Nothing constrains {name}'s {sides[1]} or {sides[0]} edge{unused}."
    if step.how == "moved":
        side = next(side for side in (*sides, *step.constraints) if side in step.constraints)
        constraint = step.constraints[side]
        return (
            f"{scene.name_of(constraint.solid)} constrains {name}'s {side} edge to "
            f"{number(constraint.at)}: {pushed}."
        )
    size = step.box.width if is_across else step.box.height
    gap = describe_gap(step.constraints, sides[1], size, scene)
    outcome = f"is centred ({pushed})" if step.how == "centred" else "stays put"
    return f"{name} {outcome}: {gap}."


def _room_checked(step: steps.RoomChecked, name: str, scene: Scene) -> str:
    if math.isinf(step.room):
        return (
            f"The check does not find {name} constrained from both {step.low} and "
            f"{OPPOSITE[step.low]}, so it reports no crush."
        )
    size = step.box.height if step.low == "top" else step.box.width
    gap = str(describe_gap(step.constraints, step.low, size, scene))
    if step.hit and step.pressure is not None:
        most = number(scene.rules.crush_pressure)
        gap += f". The pressure is {number(step.pressure)}, and over {most} crushes"
    outcome = "crushed" if step.hit and step.hit.crush else "not crushed this way"
    return f"{name} is {outcome}: {gap}."


def _paired(step: steps.Paired, scene: Scene) -> str:
    one, other = scene.bodies[step.body], scene.bodies[step.other]
    how = f"{one.name} {_RESPONSES[one.response]} and {other.name} {_RESPONSES[other.response]}"
    how = "Both give way" if one.response == other.response == "continue" else how
    pushes = [
        f"{body.name} is pushed {_distance(push)}"
        for body, push in ((one, step.push), (other, step.other_push))
        if _distance(push)
    ]
    return (
        f"{one.name} and {other.name} overlap by {number(step.overlap)} px. {how}, so "
        f"{' and '.join(pushes) or 'neither is pushed'}."
    )


def source_listing(source: SourceLine) -> Listing:
    """The user's own lines round the one that is running, in the place of pseudo-code."""
    first = max(0, min(source.number - _LINES_SHOWN // 2, len(source.lines) - _LINES_SHOWN))
    near = "\n".join(source.lines[first : first + _LINES_SHOWN])
    shown = textwrap.dedent(near.expandtabs(4)).split("\n")
    numbered = enumerate(shown, first + 1)
    return Listing(tuple((f"{n:>3}  {text[:68]}", f"line {n}") for n, text in numbered))
