"""What scene mode shows, and what the user can do in it."""

from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from visualizer.core import limits
from visualizer.core.errors import InputError, suggest
from visualizer.core.geometry import Box, Vec
from visualizer.core.listing import Listing
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.step_text import StepText
from visualizer.figures.draw.style import Style
from visualizer.figures.scene.tick import SceneFigure, boxes_after, step_extent
from visualizer.figures.scene.tick_words import (
    PHASE_TITLES,
    phases_of,
    scene_listing,
    source_listing,
    tell_scene_step,
)
from visualizer.formats.open_options import OpenOptions
from visualizer.normals.probing import Probe
from visualizer.scenes.authoring import edits
from visualizer.scenes.debug.events import EVENT_KINDS, Event
from visualizer.scenes.model.rules import RULE_SETS, RuleValue
from visualizer.scenes.model.scene import Scene, with_rules
from visualizer.scenes.model.steps import BodyStep, Ran, Returned, Tested
from visualizer.usercode.loading import UserFunction
from visualizer.usercode.source import SourceLine
from visualizer.workspace.modes.mode import Pointer
from visualizer.workspace.modes.scene.document import SceneDocument
from visualizer.workspace.modes.scene.hunter import Hunter
from visualizer.workspace.modes.scene.inquiry import SceneInquiry
from visualizer.workspace.modes.scene.run import SceneRun
from visualizer.workspace.modes.scene.settings import SceneSettings
from visualizer.workspace.modes.scene.tools import WALLS, SceneTools
from visualizer.workspace.modes.scene.wall_picker import WallPicker
from visualizer.workspace.modes.world_mode import WorldMode
from visualizer.workspace.session import Session
from visualizer.workspace.sources import OpenFile
from visualizer.workspace.view import Moment

UNTITLED = Path("untitled.toml")


class SceneMode(WorldMode[SceneSettings]):
    name = subject = "scene"
    summary = "Step through the collision phases of a platformer scene"
    overlays: ClassVar = {
        "start": "Where each body began the tick",
        "wish": "Where each body asked to be",
        "escapes": "The four ways out of the obstacle under test",
        "limits": "The constraints gathered so far",
        "numbers": "Every distance and edge, not only those that decide this step",
        "names": "The bodies' names",
        "paths": "The routes of platforms",
        "art": "A level's own art, under the collision shapes",
    }
    first_settings = SceneSettings()
    moment_fields = ("tick", "ticks", "phase", "at_step")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.document = SceneDocument(Scene(), None)
        self.playhead = self.run = SceneRun(self.document.scene, self)
        self.tools = SceneTools(self.run, self.edit)
        self.inquiry = SceneInquiry(self, self.run)
        self.walls = WallPicker(lambda: self.run.history.scene.level)
        self.hunter = Hunter(session)
        self._level: SceneDocument | None = None
        """Put aside while one of its finds is open."""

    # The user's function, and the hunt

    def use_move(self, move: UserFunction | None) -> None:
        """The same keys are played again."""
        if move is not self.run.move:
            self._keep_recording()
            self.run.move = move
            self.run.load(self.document.scene, keep_place=True)

    def open_find(self, index: int) -> None:
        """At the step that decides it."""
        find = self.hunter.finds[index]
        self._keep_recording()
        self._level, self.hunter.opened = self._level or self.document, index
        self._show(SceneDocument(find.scene, None))
        self.run.select(0)
        if any(
            fault.kind == find.fault.kind for _, fault in self.run.history.tick(find.tick).faults()
        ):
            self.run.go_to_event(find.tick, Event(find.fault.kind, 0))
        else:
            self.run.seek_tick(find.tick)

    def back_to_level(self) -> None:
        if level := self._level:
            self._level = self.hunter.opened = None
            self._show(level)

    @property
    def level(self) -> Scene:
        """The one that is hunted, whichever of its finds is open."""
        return replace(self._level.scene, move=self.run.move) if self._level else self.scene

    @property
    def is_picking(self) -> bool:
        return self.tools.tool == WALLS and self.run.history.scene.level.parts is not None

    @property
    def source(self) -> SourceLine | None:
        step = self.run.current_step
        return step.source if isinstance(step, Ran | Returned) else None

    # The settings

    def refresh(self) -> None:
        self.run.filter_steps()

    def borrow(self, settings: SceneSettings) -> None:
        super().borrow(replace(settings, body=settings.body or self.settings.body))

    @property
    def shown_settings(self) -> SceneSettings:
        """A view that selects nobody follows a player, so it must ask for the others' steps."""
        if self.settings.body is None:
            return replace(self.settings, all_steps=self.scene.has_player)
        return self.settings

    def go_to(self, moment: Moment) -> None:
        if (name := self.settings.body) and self.run.selected is None:
            hint = suggest(name, [body.name for body in self.scene.bodies])
            raise InputError(f"body: the scene has no '{name}'. {hint}")
        last, count = moment.ticks[1] if moment.ticks else 1, len(self.scene.bodies)
        tick = int(limits.TICKS.check("tick", last if moment.tick is None else moment.tick))
        limits.check_figure_ticks(tick, count)
        self.run.seek_tick(tick)
        if phase := moment.phase:
            if phase not in (phases := phases_of(self.scene)):
                hint = suggest(phase, phases)
                raise InputError(f"phase: these rules have no phase '{phase}'. {hint}")
            self.run.go_to_phase(phase)
        if self.settings.hunt:
            self.hunter.start(self.scene, self.settings.hunt)

    # The document

    @property
    def file(self) -> OpenFile:
        scene, path = self.scene, self.document.path or UNTITLED
        rules, overrides = scene.rule_set, tuple(scene.overrides.items())
        move = scene.move.spec if scene.move else None
        options = OpenOptions(
            level=scene.level.options, rules=rules, overrides=overrides, move=move
        )
        return OpenFile(scene, path, options)

    def open(self, file: OpenFile, keep_place: bool = False) -> None:
        scene, path, _ = file
        assert isinstance(scene, Scene)
        if not keep_place:
            self.hunter.forget()
            self.walls.point = None
            self.tools.tool = "select" if self.tools.tool == WALLS else self.tools.tool
            self.run.move = scene.move or self.session.own_move
        self._level = self.hunter.opened = None
        self._show(SceneDocument(scene, None if path is UNTITLED else path), keep_place)

    def _show(self, document: SceneDocument, keep_place: bool = False) -> None:
        self.document, bodies = document, document.scene.bodies
        self.tools.release()
        if not keep_place:
            players = (body.name for body in bodies if body.behaviour == "player")
            self.settings = replace(self.settings, body=next(players, None))
        self.run.load(document.scene, keep_place)

    def start_from_here(self) -> None:
        scene = edits.start_from(self.scene, self.run.tick.before)
        self.run.seek_tick(1)
        self.edit(scene)

    @property
    def scene(self) -> Scene:
        return self.run.recorded_scene

    @property
    def is_unsaved(self) -> bool:
        if self._level and self._level.is_changed:
            return True
        return self.document.is_changed or self.run.history.keys != self.document.scene.keys

    @property
    def revision(self) -> tuple[object, object]:
        """The last edit, and the keys recorded since."""
        return self.document.scene, bytes(self.run.history.keys)

    @property
    def unsaved_work(self) -> tuple[Scene, Path | None]:
        """A changed level comes before a find in it."""
        if self._level and self._level.is_changed:
            return self._level.scene, self._level.path
        return self.scene, self.document.path

    def edit(self, scene: Scene, gesture: object = None) -> None:
        self._keep_recording()
        self.document.change(scene, gesture)
        self.run.load(scene, keep_place=True)

    def change_scene(self, **changes: Any) -> None:
        self.edit(replace(self.scene, **changes), tuple(changes))

    def set_gravity(self, gravity: float) -> None:
        self.change_scene(gravity=limits.GRAVITY.check("gravity", gravity))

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
        self.session.notices.post(f"Saved {path}.{kept}")

    def _keep_recording(self) -> None:
        if self.run.history.keys != self.document.scene.keys:
            self.document.take(self.scene.keys)

    # What is shown

    def world_bounds(self) -> Box:
        return self.run.history.scene.bounds

    @property
    def opening_scale(self) -> float:
        """A large player needs a large view."""
        bodies = self.run.history.scene.bodies
        return max([1, *(min(b.box.size) / 48 for b in bodies if b.behaviour == "player")])

    def opening_view(self) -> Box | None:
        return None if self.settings.hunt else super().opening_view()

    def close_framing(self) -> Box | None:
        return None if self.settings.hunt else super().close_framing()

    def subject_of_tick(self) -> Box | None:
        """The selected body, or the one that this step is about, or else all that moves."""
        tick, step = self.run.tick, self.run.current_step
        body = step.body if isinstance(step, BodyStep) else self.run.selected
        own = [s for s in tick.steps if isinstance(s, BodyStep) and body in (None, s.body)]
        boxes = [step_extent(tick, each) for each in own]
        if ghost := self.inquiry.ghost:
            boxes += [ghost.after.states[index].box for index in {each.body for each in own}]
        return Box.covering(boxes) if boxes else None

    @property
    def probe(self) -> Probe | None:
        step = self.run.current_step
        return step.verdict.probe if isinstance(step, Tested) else None

    def values(self) -> dict[str, str | float | None]:
        run = self.run
        body = run.tick.after.states[run.selected or 0].box if run.tick.after.states else None
        return super().values() | {
            "tick": run.tick.tick,
            "phase": PHASE_TITLES[run.current_step.phase].lower(),
            "rules": run.tick.scene.resolver_title,
            "hunt": self.hunter.result.summary if self.hunter.result else None,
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
        run, step = self.run, self.run.current_step
        if isinstance(step, BodyStep):
            extent = step_extent(run.tick, step)
        elif run.selected is not None:
            extent = boxes_after(run.tick, run.step_index)[run.selected].grown(16)
        else:
            return None
        return Box.around(extent.centre, max(extent.size) * 0.72 + 6)

    @property
    def magnifies(self) -> bool:
        return super().magnifies and isinstance(self.run.current_step, BodyStep)

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        run, ghost = self.run, self.inquiry.ghost
        at = run.tick, run.step_index, run.steps.progress
        selected = run.selected if interactive else None
        figure = SceneFigure(*at, camera, style, selected, run.ticks.playing, ghost)
        handles = self.tools.handle_shapes(style.theme) if interactive else ()
        finds = () if run.ticks.playing else self.hunter.shapes(camera, style.theme)
        parts = self.walls.shapes(camera.visible, style.theme) if self.is_picking else ()
        return [*figure.shapes(), *parts, *finds, *handles]

    def listing(self) -> Listing:
        if source := self.source:
            return source_listing(source)
        return scene_listing(self.run.history.scene)

    def tell(self, index: int) -> StepText:
        return tell_scene_step(self.run.tick, self.run.index_in_tick(index))

    def caption(self) -> str:
        run = self.run
        if run.steers:
            state = "Recording your keys." if run.is_live else "A key takes over from here."
            if run.history.scene.top_down:
                return f"The arrow keys or W, A, S and D walk; Space pauses. {state}"
            return f"Left and Right or A and D run; Up or W jumps; Space pauses. {state}"
        if self.is_picking:
            return self.walls.sentence
        if run.arrival and run.arrival[1] == self.run.steps.position:
            event = run.arrival[0]
            faults = (
                f.explanation for f in run.tick.report(event.body).faults if f.kind == event.kind
            )
            return next(
                faults, f"Breakpoint: {EVENT_KINDS[event.kind].lower()}. {super().caption()}"
            )
        if (hunted := self.hunter.result) and self.hunter.opened is None and run.tick_number == 1:
            return hunted.summary + " Click a find to open it." * bool(hunted.finds)
        return super().caption()

    def what_is_at(self, point: Vec) -> str:
        scene, index = self.run.history.scene, self.tools.body_at(point)
        if index is not None:
            return scene.bodies[index].name
        cells = (t.cell_at(point, t.offset_at(self.run.tick.tick)) for t in scene.tilemaps)
        return next((f"({column},{row})" for column, row in cells), "")

    # The pointer

    def can_grab(self, pointer: Pointer) -> bool:
        is_on_a_find = self.hunter.find_under(pointer) is not None
        return is_on_a_find or self.tools.handle_under(pointer) is not None

    def press(self, pointer: Pointer) -> None:
        if self.is_picking:
            self.walls.pick(pointer.at)
        elif self.tools.tool == "select" and (index := self.hunter.find_under(pointer)) is not None:
            self.session.open_find(index)
        else:
            self.tools.press(pointer)

    def drag(self, pointer: Pointer) -> None:
        self.tools.drag(pointer)

    def release(self) -> None:
        self.tools.release()
