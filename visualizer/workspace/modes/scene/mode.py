"""The Scene tab: a simulated run, with an editor, a hunt and what-if beside it."""

from dataclasses import replace
from typing import ClassVar

from visualizer.core import limits
from visualizer.core.errors import InputError, suggest
from visualizer.core.files import normalised
from visualizer.core.geometry import Box, Vec
from visualizer.core.progress import Progress, part_of
from visualizer.figures.draw.camera import Camera
from visualizer.figures.draw.shapes import Shape
from visualizer.figures.draw.style import Style
from visualizer.figures.platformer.tick import SceneView
from visualizer.figures.platformer.tick_words import phases_of
from visualizer.figures.platformer.view import Pairing, deeds_in, ghost_words
from visualizer.platformer.options import OpenOptions
from visualizer.platformer.pipeline.result import Tick
from visualizer.platformer.pipeline.steps import Tested, TickStep, source_of
from visualizer.platformer.runs.run import Breakpoints, Event
from visualizer.platformer.runs.simulated import SimulatedRun
from visualizer.platformer.runs.what_if import LEAD_TICKS, Cure, Retrial, find_cures, sweep_start
from visualizer.platformer.scenes.scene import Scene
from visualizer.referee.faults import ERROR, FAULT_KINDS
from visualizer.terrain.normals.probing import Probe
from visualizer.usercode.moving import unsteadiness_of
from visualizer.usercode.protocol import ReachedLine, SourceLine
from visualizer.workspace.modes.mode import Pointer
from visualizer.workspace.modes.run import RunMode
from visualizer.workspace.modes.scene.editor import UNTITLED, SceneDocument, SceneEditor
from visualizer.workspace.modes.scene.hunter import FunctionHunter
from visualizer.workspace.modes.scene.tools import WALLS, SceneTools, WallPicker
from visualizer.workspace.session import Session
from visualizer.workspace.settings import SceneSettings
from visualizer.workspace.sources import OpenFile
from visualizer.workspace.view import Moment


class WhatIf:
    """Asking what would remove the fault that the playhead has been brought to."""

    def __init__(self, session: Session, editor: SceneEditor) -> None:
        self._jobs, self._editor, self._run = session.jobs, editor, editor.run
        self.chosen: Event | None = None
        self.cures: list[Cure] | None = None
        self.sweep: dict[Vec, bool] | None = None

    def forget_if_stale(self) -> None:
        """Answers belong to one fault of one run."""
        run, arrival = self._editor.run, self._editor.playhead.arrival
        if run is not self._run or (self.chosen and self.chosen not in map(Event.of, run.faults)):
            self._run = run
            self._choose(None)
        if arrival and arrival[0].kind in FAULT_KINDS and arrival[0] != self.chosen:
            self._choose(arrival[0])

    def investigate(self) -> None:
        """Try every single change of rule on the chosen fault, and sweep its start."""
        self.forget_if_stale()
        if (fault := self.chosen) is None:
            return
        world = self._run.history.world_after(max(0, fault.tick - LEAD_TICKS))
        retrial = Retrial(self._run.scene, world, fault)

        def work(progress: Progress) -> tuple[list[Cure], dict[Vec, bool]]:
            cures = find_cures(retrial, part_of(progress, 0, 2))
            return cures, sweep_start(retrial, part_of(progress, 1, 2))

        def done(found: tuple[list[Cure], dict[Vec, bool]]) -> None:
            self.cures, self.sweep = found

        self._jobs.start("what_if", "Trying other rules", work, done)

    def _choose(self, fault: Event | None) -> None:
        self._jobs.cancel("what_if")
        self.chosen, self.cures, self.sweep = fault, None, None


class SceneMode(RunMode[SceneSettings, Tick]):
    name = subject = "scene"
    tool_name = "Scene"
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
        "beside": "The ghost's run in a picture of its own, beside this one",
    }
    first_settings = SceneSettings()
    moment_fields = ("tick", "ticks", "phase", "at_step")

    def __init__(self, session: Session) -> None:
        super().__init__(session, Breakpoints({ERROR.name}, minor_too=True, any_body=False))
        self.editor = SceneEditor(self)
        self.tools = SceneTools(self.editor)
        self.what_if = WhatIf(session, self.editor)
        self.walls = WallPicker(lambda: self.editor.setup.level)
        self.hunter = FunctionHunter(session, self.editor)
        self.playhead.on_played = self._tell_of_respawns

    @property
    def file(self) -> OpenFile:
        scene, path = self.editor.scene, self.editor.document.path or UNTITLED
        rules, overrides = scene.rule_set, tuple(scene.overrides.items())
        move = scene.move.spec if scene.move else None
        options = OpenOptions(level=scene.level.options, rules=rules, overrides=overrides)
        return OpenFile(scene, path, replace(options, move=move))

    def open(self, file: OpenFile, keep_place: bool = False) -> None:
        scene, path, _ = file
        assert isinstance(scene, Scene)
        if not keep_place:
            self.hunter.forget()
            self.walls.point = None
            self.tools.tool = "select" if self.tools.tool == WALLS else self.tools.tool
            self.editor.move = scene.move or self.session.own_move
        self.hunter.opened = None
        self.editor.open(SceneDocument(scene, None if path is UNTITLED else path), keep_place)

    def refresh(self) -> None:
        self.playhead.follow(self.settings.body, skips_others=not self.settings.all_steps)

    def go_to(self, moment: Moment) -> None:
        scene = self.editor.scene
        if (name := self.settings.body) and self.editor.selected is None:
            hint = suggest(name, [body.name for body in scene.bodies])
            raise InputError(f"body: the scene has no '{name}'. {hint}")
        last = moment.ticks[1] if moment.ticks else 1
        tick = int(limits.TICKS.check("tick", last if moment.tick is None else moment.tick))
        limits.check_figure_ticks(tick, len(scene.bodies))
        self.playhead.seek_tick(tick)
        if phase := moment.phase:
            if phase not in (phases := phases_of(scene)):
                hint = suggest(phase, phases)
                raise InputError(f"phase: these rules have no phase '{phase}'. {hint}")
            self.playhead.go_to_phase(phase)
        if self.settings.hunt:
            self.hunter.start(self.settings.hunt)

    @property
    def shown_settings(self) -> SceneSettings:
        """A view that selects nobody follows a player, so it must ask for the others' steps."""
        if self.settings.body is None:
            return replace(self.settings, all_steps=self.editor.scene.has_player)
        return self.settings

    @property
    def opening_scale(self) -> float:
        """A large player needs a large view."""
        bodies = self.editor.setup.bodies
        return max([1, *(min(b.box.size) / 48 for b in bodies if b.behaviour == "player")])

    def opening_view(self) -> Box | None:
        return None if self.settings.hunt else super().opening_view()

    def close_framing(self) -> Box | None:
        return None if self.settings.hunt else super().close_framing()

    # What is shown

    @property
    def step(self) -> TickStep:
        return self.playhead.tick.steps[self.playhead.step_index]

    @property
    def probe(self) -> Probe | None:
        return self.step.demand.probe if isinstance(self.step, Tested) else None

    @property
    def source(self) -> SourceLine | None:
        if (move := self.playhead.tick.scene.move) is None:
            return None
        blamed = (fault.cause.file for fault in self.playhead.tick.faults() if fault.cause.file)
        file = normalised(move.file.parent / next(blamed, move.file.name))
        return source_of(self.step) or move.source_of(ReachedLine(str(file), 0))

    def _tell_of_respawns(self, shown: Tick) -> None:
        for index, report in shown.reports.items():
            if "respawned" in report.events:
                name, state = shown.scene.bodies[index].name, shown.before.states[index]
                why = "was crushed" if state.crushed else "fell out of the level"
                self.session.notices.post(f"{name} {why}, and starts again.")

    @property
    def is_picking(self) -> bool:
        return self.tools.tool == WALLS and self.editor.setup.level.parts is not None

    @property
    def unsteadiness(self) -> str:
        """Words on the user's function, once the run or a hunt has seen it change its answer."""
        move, hunted = self.editor.move, self.hunter.result
        is_unsteady = self.editor.run.history.is_unsteady or (hunted and hunted.is_unsteady)
        return unsteadiness_of(move) if move and is_unsteady else ""

    def values(self) -> dict[str, str | float | None]:
        hunted = self.hunter.result
        return super().values() | {"hunt": hunted.summary if hunted else None}

    def followed(self) -> Vec | None:
        return None if self.tools.is_dragging else super().followed()

    def shapes(self, camera: Camera, style: Style, interactive: bool) -> list[Shape]:
        handles = self.tools.handle_shapes(style.theme) if interactive else ()
        finds = () if self.playhead.ticks.playing else self.hunter.shapes(camera, style.theme)
        parts = self.walls.shapes(camera.visible, style.theme) if self.is_picking else ()
        return [*super().shapes(camera, style, interactive), *parts, *finds, *handles]

    def pairing(self) -> Pairing | None:
        rule_set, run, tick = self.settings.ghost, self.run, self.playhead.tick_number
        if not (rule_set and "beside" in self.preferences.extras and isinstance(run, SimulatedRun)):
            return None
        other, body = run.under(rule_set), self.settings.body
        shown = other.tick(tick)
        view = SceneView(other, shown, len(shown.steps) - 1, body, 1, self.playhead.ticks.playing)
        ours, theirs = (deeds_in(each, body, tick) for each in (run, other))
        return Pairing((run.title, other.title), (ours, theirs), view)

    def caption(self) -> str:
        playhead, hunted = self.playhead, self.hunter.result
        if playhead.steers:
            state = "Recording your keys." if playhead.is_live else "A key takes over from here."
            if playhead.tick.scene.top_down:
                return f"The arrow keys or W, A, S and D walk; Space pauses. {state}"
            return f"Left and Right or A and D run; Up or W jumps; Space pauses. {state}"
        if self.is_picking:
            return self.walls.sentence
        is_at_the_start = playhead.tick_number == 1 and not playhead.arrival
        if hunted and self.hunter.opened is None and is_at_the_start:
            return f"{hunted.summary} Click a find to open it." if hunted.finds else hunted.summary
        return f"{super().caption()} {self.about_the_ghost()}".rstrip()

    def about_the_ghost(self) -> str:
        """Once its tick is over."""
        rule_set, run, playhead = self.settings.ghost, self.run, self.playhead
        is_told = playhead.steps.at_end and not self.pairing()
        if not (rule_set and is_told and isinstance(run, SimulatedRun)):
            return ""
        return ghost_words(run, run.under(rule_set), self.settings.body, playhead.tick_number)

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
