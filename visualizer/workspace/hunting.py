"""The steps of a hunt in the window, each with what it does to the view."""

from functools import partial

from visualizer.core.errors import InputError
from visualizer.core.files import PathLike
from visualizer.core.samples import default_scene
from visualizer.hunts.function.course import course
from visualizer.workspace.modes.game_hunter import GameHunter
from visualizer.workspace.modes.scene.hunter import FunctionHunter
from visualizer.workspace.workspace import Workspace


def open_course(workspace: Workspace) -> None:
    workspace.with_consent(partial(workspace.show_new_scene, course()))


def use_move(workspace: Workspace, spec: PathLike) -> None:
    """With no scene of the user's open, it gets the course to play on."""
    workspace.code.use_move(str(spec))
    editor = workspace.scene.editor
    is_idle = "scene" not in workspace.watches or editor.document.path == default_scene()
    if is_idle and not editor.is_unsaved:
        open_course(workspace)
    workspace.switch_to(workspace.scene)


def is_target_in_doubt(workspace: Workspace) -> bool:
    """A hunt of our rules would be taken for one of the user's game."""
    scene = workspace.scene
    return workspace.mode is scene and not (scene.editor.move or scene.hunter.result)


def hunt(workspace: Workspace) -> None:
    if isinstance(hunter := hunter_in(workspace), GameHunter):
        hunter.hunt()
        return
    workspace.back_to_level()
    workspace.scene.playhead.seek_tick(1)
    hunter.start()
    workspace.canvas.fit()


def hunter_in(workspace: Workspace) -> FunctionHunter | GameHunter:
    hunter = workspace.trace.hunter if workspace.mode is workspace.trace else workspace.scene.hunter
    if hunter is None:
        raise InputError("Only a game can be hunted here. Open its script, such as main.py.")
    return hunter
