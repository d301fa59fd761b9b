"""Each mode's own share of a view."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from visualizer.core import limits
from visualizer.core.errors import InputError, suggest
from visualizer.core.geometry import ZERO, wrap
from visualizer.figures.scene.tick_words import phases_of
from visualizer.motion.ball import Ball
from visualizer.normals.probing import tilted_start
from visualizer.tutorials.fields import View
from visualizer.workspace.path_mode import PathMode
from visualizer.workspace.workspace import Workspace

_BALL_FIELDS = {"from": "start", "velocity": "velocity", "ball": "radius"} | {
    name: name for name in ("gravity", "restitution", "friction", "motion")
}


class ModeView(NamedTuple):
    apply: Callable[[Workspace, View], None]
    capture: Callable[[Workspace], dict[str, Any]]


def _apply_probe(workspace: Workspace, view: View) -> None:
    mode, previous = workspace.probe, view.get("previous")
    mode.incoming, mode.first_previous_deg = view.get("incoming"), None
    mode.is_comparing = view.get("all_methods", False)
    if "at" in view:
        point = mode.snapped(view["at"]) if view.get("snap") else view["at"]
        if previous == "tilted":
            previous = tilted_start(workspace.shared.image.mask, point, workspace.preferences.probe)
        mode.show(point, None if previous is None else wrap(previous))
        mode.finish()


def _capture_probe(workspace: Workspace) -> dict[str, Any]:
    result = workspace.probe.result
    return (
        {
            "at": result.point,
            "previous": result.previous_deg,
            "incoming": result.incoming,
            "all_methods": workspace.probe.is_comparing or None,
        }
        if result
        else {}
    )


def _apply_ball(workspace: Workspace, view: View) -> None:
    mode = workspace.ball
    if "from" in view:
        given = {own: view[name] for name, own in _BALL_FIELDS.items() if name in view}
        mode.ball = replace(Ball(ZERO, ZERO), **given)
    mode.is_placed, mode.shots = "from" in view, view.get("spray", 0)
    _run_path(mode, view, usual_duration=300)
    if mode.problem:
        raise InputError(f"from: {mode.problem}")
    if "bounce" in view:
        if view["bounce"] > len(mode.bounces):
            raise InputError(f"bounce: the ball bounces only {len(mode.bounces)} times")
        mode.choose_bounce(view["bounce"] - 1)


def _capture_ball(workspace: Workspace) -> dict[str, Any]:
    mode = workspace.ball
    ball = {name: getattr(mode.ball, own) for name, own in _BALL_FIELDS.items()}
    return ball | {"duration": mode.duration, "spray": mode.shots or None} if mode.is_placed else {}


def _apply_walk(workspace: Workspace, view: View) -> None:
    mode = workspace.walk
    mode.start, mode.speed, mode.compared = (
        view.get("from"),
        view.get("speed", 1.5),
        view.get("compare"),
    )
    _run_path(mode, view, usual_duration=1200)


def _capture_walk(workspace: Workspace) -> dict[str, Any]:
    mode = workspace.walk
    return {"from": mode.start, "speed": mode.speed, "compare": mode.compared}


def _apply_audit(workspace: Workspace, view: View) -> None:
    mode = workspace.audit
    mode.colouring = view.get("colour_by", "deviation")
    if "max_tests" in view:
        mode.set_budget(view["max_tests"])
        mode.tune()


def _capture_audit(workspace: Workspace) -> dict[str, Any]:
    mode = workspace.audit
    return {"colour_by": mode.colouring, "max_tests": mode.max_tests if mode.tuning else None}


def _run_path(mode: PathMode, view: View, usual_duration: int) -> None:
    last = view.get("ticks", (1, 0))[1]
    duration = view.get("duration") or last or max(usual_duration, view.get("tick", 0))
    mode.duration = int(limits.PATH_TICKS.check("duration", duration))
    mode.refresh()
    mode.work(math.inf)
    mode.seek_tick(view.get("tick") or last or mode.duration)


def _apply_scene(workspace: Workspace, view: View) -> None:
    mode = workspace.scene
    names = [body.name for body in mode.scene.bodies]
    mode.inquiry.set_ghost(view.get("ghost"))
    mode.run.only_selected = not view.get("all_steps")
    if "body" in view:
        if view["body"] not in names:
            raise InputError(
                f"body: the scene has no '{view['body']}'. {suggest(view['body'], names)}"
            )
        mode.run.select(names.index(view["body"]))
    tick = int(limits.TICKS.check("tick", view.get("tick", view.get("ticks", (1, 1))[1])))
    if tick * max(len(names), 1) > limits.FIGURE_BODY_TICKS:
        raise InputError(
            f"tick: {tick:,} ticks of {len(names):,} bodies are over the limit of "
            f"{limits.FIGURE_BODY_TICKS:,} in all"
        )
    mode.seek_tick(tick)
    if phase := view.get("phase"):
        if phase not in (phases := phases_of(mode.scene.rules)):
            raise InputError(
                f"phase: these rules have no phase '{phase}'. {suggest(phase, phases)}"
            )
        mode.run.go_to_phase(phase)
    workspace.stage.frame(mode.opening_view())


def _capture_scene(workspace: Workspace) -> dict[str, Any]:
    mode, run = workspace.scene, workspace.scene.run
    view: dict[str, Any] = {
        "scene": mode.document.path or Path(mode.title()),
        "rules": mode.scene.rule_set,
        "ghost": mode.inquiry.ghost_rules,
        **vars(mode.scene.level.options),
    }
    if mode.scene.overrides:
        view["overrides"] = dict(mode.scene.overrides)
    if run.selected is not None:
        view["body"] = mode.scene.bodies[run.selected].name
    # A view counts the steps of the selected body alone, and with none selected, a player's.
    if (run.selected is None and mode.scene.has_player) or (
        run.selected is not None and not run.only_selected
    ):
        view["all_steps"] = True
    return view


def _apply_trace(workspace: Workspace, view: View) -> None:
    mode = workspace.trace
    first, last = mode.ticks.first, mode.ticks.last
    if not first <= (tick := view.get("tick", first)) <= last:
        raise InputError(f"tick: the trace runs from tick {first} to {last}")
    mode.seek_tick(view["ticks"][1] if "ticks" in view else tick)
    mode.selected = view.get("body", mode.selected)
    workspace.stage.frame(mode.opening_view())


def _capture_trace(workspace: Workspace) -> dict[str, Any]:
    return {"trace": workspace.trace.trace.path, "body": workspace.trace.selected}


MODE_VIEWS = {
    "probe": ModeView(_apply_probe, _capture_probe),
    "ball": ModeView(_apply_ball, _capture_ball),
    "walk": ModeView(_apply_walk, _capture_walk),
    "audit": ModeView(_apply_audit, _capture_audit),
    "scene": ModeView(_apply_scene, _capture_scene),
    "trace": ModeView(_apply_trace, _capture_trace),
}
