"""Scene mode: the collision pipeline as a debugger."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from visualizer.core.geometry import Box, Vec
from visualizer.core.listing import Listing
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.figures.scene.tick import SceneFigure, boxes_after, step_extent
from visualizer.figures.scene.tick_words import PHASE_TITLES, scene_listing, tell_scene_step
from visualizer.normals.probing import Probe
from visualizer.scenes.authoring import edits
from visualizer.scenes.debug.events import EVENT_KINDS
from visualizer.scenes.faults.kinds import FAULT_KINDS
from visualizer.scenes.model.rules import RULE_SETS, RuleValue
from visualizer.scenes.model.scene import Scene, with_rules
from visualizer.scenes.model.steps import BodyStep, Tested
from visualizer.workspace.mode import Pointer, TickMark
from visualizer.workspace.scene_document import SceneDocument
from visualizer.workspace.scene_inquiry import SceneInquiry
from visualizer.workspace.scene_run import SceneRun
from visualizer.workspace.scene_tools import SceneTools
from visualizer.workspace.shared import Shared
from visualizer.workspace.world_mode import WorldMode

_LEGIBLE_WHOLE_PX = 240
_MARK_COLOURS = dict.fromkeys(FAULT_KINDS, "failure") | {"attribute": "left", "contact": "normal"}


class SceneMode(WorldMode):
    name = subject = "scene"
    summary = "Step through the collision phases of a platformer scene"
    overlays = ("start", "wish", "escapes", "limits", "names", "paths", "art")

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self.is_open = False
        self.keys = 0
        """The player's keys, as held now."""
        self.document = SceneDocument(Scene(), None)
        self.run = SceneRun(self.document.scene, self.ticks, self.steps)
        self.tools = SceneTools(self.run, self.edit)
        self.inquiry = SceneInquiry(shared, self.run)

    # The document

    def open(self, scene: Scene, path: Path | None, keep_place: bool = False) -> None:
        self.is_open, self.document = True, SceneDocument(scene, path)
        self.tools.release()
        if not keep_place:
            players = (i for i, body in enumerate(scene.bodies) if body.behaviour == "player")
            self.run.selected = next(players, None)
        self.run.load(scene, keep_place)

    @property
    def scene(self) -> Scene:
        return self.run.recorded_scene

    @property
    def is_unsaved(self) -> bool:
        return self.document.is_changed or self.run.history.keys != self.document.scene.keys

    def edit(self, scene: Scene, gesture: object = None) -> None:
        self._keep_recording()
        self.document.change(scene, gesture)
        self.run.load(scene, keep_place=True)

    def change(self, **changes: Any) -> None:
        self.edit(replace(self.scene, **changes), tuple(changes))

    def change_selected(self, **changes: Any) -> None:
        if self.run.selected is not None:
            self.edit(edits.change_body(self.scene, self.run.selected, **changes))

    def delete_selected(self) -> None:
        if (index := self.run.selected) is not None:
            self.run.select(None)
            self.edit(edits.remove_body(self.scene, index))

    def set_rule(self, name: str, value: RuleValue) -> None:
        scene = with_rules(self.scene, None, {name: value})
        usual = RULE_SETS[scene.rule_set].rules
        overrides = {k: v for k, v in scene.overrides.items() if v != getattr(usual, k)}
        self.edit(replace(scene, overrides=overrides), name)

    def apply_cure(self) -> None:
        self.edit(with_rules(self.scene, None, self.scene.cure))

    def start_from_here(self) -> None:
        scene = edits.start_from(self.scene, self.run.tick.before)
        names = [body.name for body in scene.bodies]
        chosen = None if self.run.selected is None else self.scene.bodies[self.run.selected].name
        self.run.go_to_tick(1)
        self.edit(scene)
        self.run.select(names.index(chosen) if chosen in names else None)

    def undo(self) -> None:
        self._keep_recording()
        self.document.undo()
        self.run.load(self.document.scene, keep_place=True)

    def redo(self) -> None:
        self._keep_recording()
        self.document.redo()
        self.run.load(self.document.scene, keep_place=True)

    def save(self, path: Path) -> None:
        self._keep_recording()
        backup = self.document.save(path)
        kept = (
            f" The old file had comments or outside changes, and is kept as {backup.name}."
            if backup
            else ""
        )
        self.shared.notices.post(f"Saved {path}.{kept}")

    def _keep_recording(self) -> None:
        """What was played is a change like any other."""
        if self.run.history.keys != self.document.scene.keys:
            self.document.change(self.scene)

    # What is shown

    def title(self) -> str:
        return self.document.path.name if self.document.path else "untitled.toml"

    def world_bounds(self) -> Box:
        return self.run.history.scene.bounds

    @property
    def opening_scale(self) -> float:
        """A large player needs a large view."""
        bodies = self.run.history.scene.bodies
        return max([1, *(min(b.box.size) / 48 for b in bodies if b.behaviour == "player")])

    def framing(self) -> Box:
        return (self._is_close_up and self.focus()) or super().framing()

    @property
    def _is_close_up(self) -> bool:
        """A still of one step of a large scene frames that step."""
        is_large = max(self.bounds().size) > _LEGIBLE_WHOLE_PX
        return is_large and isinstance(self.run.step, BodyStep)

    def tracking(self, framing: Box) -> Box:
        return framing if self._is_close_up else super().tracking(framing)

    @property
    def probe(self) -> Probe | None:
        step = self.run.step
        return step.verdict.probe if isinstance(step, Tested) else None

    def values(self) -> dict[str, str | float | None]:
        run = self.run
        body = run.tick.after.states[run.selected or 0].box if run.tick.after.states else None
        return super().values() | {
            "tick": run.tick.tick,
            "phase": PHASE_TITLES[run.step.phase].lower(),
            "rules": run.tick.scene.rule_set,
            "x": body and body.left,
            "y": body and body.top,
            "reports": ", ".join(run.tick.happenings(run.selected or 0)) or "nothing",
        }

    def followed(self) -> Vec | None:
        run = self.run
        if run.selected is None or self.tools.is_dragging:
            return None
        return run.tick.after.states[run.selected].box.centre

    def focus(self) -> Box | None:
        run, step = self.run, self.run.step
        if isinstance(step, BodyStep):
            extent = step_extent(run.tick, step)
        elif run.selected is not None:
            extent = boxes_after(run.tick, run.step_index)[run.selected].grown(16)
        else:
            return None
        return Box.around(extent.centre, max(extent.size) * 0.72 + 6)

    @property
    def magnifies(self) -> bool:
        return super().magnifies and isinstance(self.run.step, BodyStep)

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        run = self.run
        selected = run.selected if interactive else None
        figure = SceneFigure(
            run.tick,
            run.step_index,
            self.steps.progress,
            camera,
            style,
            selected,
            self.ticks.playing,
            self.inquiry.ghost,
        )
        return [*figure.shapes(), *(self.tools.handle_shapes(style.theme) if interactive else ())]

    def listing(self) -> Listing:
        return scene_listing(self.run.history.scene.rules)

    def tell(self, index: int) -> StepText:
        return tell_scene_step(self.run.tick, self.run.index_in_tick(index))

    def caption(self) -> str:
        run = self.run
        if self.steers:
            state = "Recording your keys." if run.is_live else "A key takes over from here."
            return f"Left and Right or A and D run; Up or W jumps; Space pauses. {state}"
        if run.arrival and run.arrival[1] == self.steps.position:
            event = run.arrival[0]
            faults = (
                f.explanation for f in run.tick.report(event.body).faults if f.kind == event.kind
            )
            return next(
                faults, f"Breakpoint: {EVENT_KINDS[event.kind].lower()}. {super().caption()}"
            )
        return super().caption()

    def what_is_at(self, point: Vec) -> str:
        scene, index = self.run.history.scene, self.tools.body_at(point)
        if index is not None:
            return scene.bodies[index].name
        cells = (t.cell_at(point, t.offset_at(self.run.tick.tick)) for t in scene.tilemaps)
        return next((f"({column},{row})" for column, row in cells), "")

    def marks(self) -> Iterator[TickMark]:
        for number, events in self.run.history.events.items():
            for event in events:
                if self.run.selected in (None, event.body):
                    yield TickMark(number, _MARK_COLOURS.get(event.kind, "right"))

    def marks_version(self) -> object:
        return id(self.run.history), len(self.run.history.events), self.run.selected

    # Time

    @property
    def steers(self) -> bool:
        return self.ticks.playing and self.run.history.scene.has_player

    @property
    def busy(self) -> bool:
        return self.playing or self.run.is_preparing

    @property
    def tick_number(self) -> int:
        return self.run.tick.tick

    def seek_tick(self, number: int) -> None:
        self.run.go_to_tick(number)

    def seek_step(self, index: int) -> None:
        self.run.go_on_from_here()
        self.steps.seek(index)

    def step(self, by: int) -> None:
        self.run.step_by(by)

    def step_phase(self, by: int) -> None:
        self.run.step_phase(by)

    def toggle_play(self) -> None:
        self.run.toggle_play()

    def toggle_steps(self) -> None:
        self.run.go_on_from_here()
        self.steps.toggle()

    def advance(self, seconds: float) -> None:
        # A scene's steps take longer to read than a detector's.
        self.steps.advance(seconds * self.shared.preferences.speed / 4)
        # A run of a few ticks is slowed, or it would be over in a blink.
        brevity = 1 if self.steers else min(1, self.run.length / Scene.ticks)
        self.run.play(seconds * self.shared.preferences.tick_rate * brevity, self.keys)
        self.run.prepare()

    # The pointer

    def can_grab(self, pointer: Pointer) -> bool:
        return self.tools.handle_under(pointer) is not None

    def press(self, pointer: Pointer) -> None:
        self.tools.press(pointer)

    def drag(self, pointer: Pointer) -> None:
        self.tools.drag(pointer)

    def release(self) -> None:
        self.tools.release()
