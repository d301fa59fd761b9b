"""Putting a workspace into a view, and reading its present view back."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from visualizer.core import limits
from visualizer.core.errors import InputError, WarningNote, blame, suggest
from visualizer.core.files import Reads, noting_reads
from visualizer.core.geometry import Box, Vec
from visualizer.core.progress import unwatched
from visualizer.core.samples import is_sample
from visualizer.figures.draw.style import COMMON_OVERLAYS, EXTRA_OVERLAYS
from visualizer.platformer.options import OpenOptions
from visualizer.platformer.scenes.edits import change_body
from visualizer.platformer.scenes.scene import Scene, with_rules
from visualizer.tutorials.fields import PRESENTATION, STILL, fields_of, unfit_for
from visualizer.usercode.function import Function, split_spec
from visualizer.usercode.moving import load_move
from visualizer.workspace.modes.mode import AnyMode
from visualizer.workspace.modes.registry import OVERLAYS, mode_of
from visualizer.workspace.modes.run import RunMode
from visualizer.workspace.settings import SpriteChoice
from visualizer.workspace.sources import SUBJECTS, OpenFile, Source
from visualizer.workspace.view import Appearance, BodyChange, Moment, View
from visualizer.workspace.workspace import Workspace

_PREFERRED = ("view", "theme", "convention", "magnifier", "text_size")


class Library:
    """The files that views name, each read once."""

    def __init__(self, moves: Iterable[Function | None] = ()) -> None:
        """`moves` are the user's own choice. No other file of theirs is run."""
        self._moves = {move.spec: move for move in moves if move}
        self._sources: dict[tuple[str, Path, OpenOptions], Source] = {}
        self.files: Reads = {}
        """With those that they name in turn."""
        self._shown: list[tuple[Path, AnyMode]] = []
        self._failures: list[str] = []

    def note_shown(self, view: View, mode: AnyMode) -> None:
        """Call when the mode is at the last tick that the view shows."""
        self._shown.append((view.path, mode))
        if isinstance(mode, RunMode) and (failure := mode.tick_view.failure):
            self._failures.append(f"{view.path.name}: {failure}")

    def refuse_failures(self) -> None:
        if self._failures:
            raise InputError(self._failures[0])

    def notes(self) -> list[str]:
        notes = ((path, note) for path, mode in self._shown for note in mode.notes())
        said = (f"{path.name}: {n.words if isinstance(n, WarningNote) else n}" for path, n in notes)
        return list(dict.fromkeys(said))

    def not_read(self, paths: Iterable[Path]) -> list[Path]:
        return [path for path in paths if path.absolute() not in self.files]

    def hold(self, view: View, source: Source) -> None:
        self._sources[_key(view)] = source
        if isinstance(source, Scene) and source.move:
            self._moves[source.move.spec] = source.move

    def source_of(self, view: View) -> Source:
        subject, path, options = key = _key(view)
        if key not in self._sources:
            with blame(subject), noting_reads(self.files):
                self._sources[key] = SUBJECTS[subject].read(path, options, unwatched)
        if isinstance(view.settings, SpriteChoice):
            with noting_reads(self.files):
                _ = view.settings.sprite
        source = self._sources[key]
        if isinstance(source, Scene):
            scene = with_rules(source, view.options.rules, dict(view.options.overrides))
            scene = _with_changed_body(scene, view.body_change)
            return replace(scene, move=self._move(view.options.move) if view.options.move else None)
        return source

    def _move(self, spec: str) -> Function:
        if spec not in self._moves:
            file = Path(split_spec(spec, "")[0])
            chosen = {move.file.resolve() for move in self._moves.values()}
            if not is_sample(file) and file.resolve() not in chosen:
                raise InputError(
                    f"move: {file.name} is code, and is run only if you say so: give it with "
                    "--move, or choose it under File in the window"
                )
            with blame("move"), noting_reads(self.files):
                self._moves[spec] = load_move(spec)
        return self._moves[spec]


def _with_changed_body(scene: Scene, change: BodyChange) -> Scene:
    if change == BodyChange():
        return scene
    if (index := scene.index_of(change.name)) is None:
        hint = suggest(change.name or "", [body.name for body in scene.bodies])
        raise InputError(f"change_body must name the body of the scene that changes. {hint}")
    body = scene.bodies[index]
    box = Box(*(change.start_at or body.box.origin), *body.box.size)
    given = {"group": change.group, "response": change.response, "velocity": change.start_velocity}
    return change_body(scene, index, box=box, **{name: to for name, to in given.items() if to})


def _key(view: View) -> tuple[str, Path, OpenOptions]:
    options = replace(view.options, rules=None, overrides=(), move=None)
    return mode_of(view.settings).subject, view.path, options


def preferences_of(view: View) -> dict[str, Any]:
    """Those that a view sets."""
    look = view.appearance
    unlisted = () if look.overlays is None else OVERLAYS.keys() - look.overlays
    chosen = {name: getattr(look, name) for name in _PREFERRED}
    given = {name: value for name, value in chosen.items() if value is not None}
    moment, asked = view.moment, {*(look.overlays or ()), *look.show} - {*look.hide}
    return given | {
        "search": view.search,
        "hidden": frozenset((*unlisted, *look.hide)) - EXTRA_OVERLAYS - asked,
        "extras": EXTRA_OVERLAYS & asked,
        "together": moment.at_step is None if moment.together is None else moment.together,
    }


def apply_view(workspace: Workspace, view: View, source: Source) -> None:
    """Drops the open scene when `source` is one."""
    for name, value in preferences_of(view).items():
        setattr(workspace.preferences, name, value)
    mode = workspace.modes[mode_of(view.settings).name]
    workspace.show(OpenFile(source, view.path, view.options), mode, view.settings)
    if isinstance(source, Scene):
        workspace.scene.editor.use_move(source.move)
    mode.go_to(view.moment)
    if view.moment.at_step is not None:
        _seek_step(mode, view.moment.at_step)
    workspace.canvas.frame(view.appearance.crop or mode.opening_view())
    workspace.canvas.marks[:] = view.appearance.marks
    workspace.canvas.finish = view.appearance.finish


def _seek_step(mode: AnyMode, wanted: int | str) -> None:
    """A number, counted from the end if negative, or the last step of a line of pseudo-code."""
    count = mode.playhead.steps.last + 1
    if isinstance(wanted, str):
        lines = {mode.tell(index).line: index for index in range(count)}
        if wanted not in lines:
            raise InputError(f"at_step: there is no step '{wanted}' here. {suggest(wanted, lines)}")
        wanted = lines[wanted]
    if not -count <= wanted < count:
        raise InputError(f"at_step: there is no step {wanted}; the last is {count - 1}")
    mode.playhead.seek_step(wanted % count)


def capture_fields(workspace: Workspace) -> dict[str, Any]:
    """What is on the canvas, as the fields that would bring it back."""
    mode, preferences, canvas = workspace.mode, workspace.preferences, workspace.canvas
    file, playhead = mode.file, mode.playhead
    moment = Moment(
        tick=playhead.tick_number if playhead.ticks.last else None,
        bounce=mode.chosen_bounce,
        at_step=None if playhead.steps.at_end else playhead.steps.index,
        together=None if playhead.steps.at_end and preferences.together else preferences.together,
    )
    look = Appearance(
        crop=Box(*(round(part, 3) for part in canvas.camera(mode).visible)),
        view=preferences.view,
        show=tuple(sorted(preferences.extras & {*mode.overlays, *COMMON_OVERLAYS})),
        hide=tuple(sorted(preferences.hidden & OVERLAYS.keys())),
        theme=preferences.theme,
        convention=preferences.convention,
        text_size=preferences.text_size,
        marks=tuple(canvas.marks),
        finish=canvas.finish,
        magnifier=canvas.lens(mode) is not None,
    )
    view = View(file.path, mode.shown_settings, file.options, preferences.search, moment, look)
    return {
        name: value
        for name, value in fields_of(view).items()
        if value is not None and name not in PRESENTATION and not unfit_for(name, view, STILL)
    } | {"size": Vec(*map(limits.FIGURE_SIDE.clamp, canvas.box.size))}
