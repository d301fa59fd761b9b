"""What the window asks before it acts."""

from functools import partial

from imgui_bundle import imgui

from visualizer.window import widgets
from visualizer.window.commands import ask_for_a_game, save_work
from visualizer.window.modal import Answers, modal
from visualizer.window.move_dialog import ask_for_a_move
from visualizer.window.panels.code import export_code
from visualizer.window.ui import Ui


def questions(ui: Ui) -> None:
    if ui.workspace.files.awaiting_consent:
        _unsaved(ui)
    elif ui.workspace.sprites.question:
        _sprite_or_terrain(ui)
    elif ui.asks_what_to_hunt:
        _what_to_hunt(ui)


def _unsaved(ui: Ui) -> None:
    workspace = ui.workspace
    assert workspace.files.awaiting_consent is not None
    subject, proceed = workspace.files.awaiting_consent
    if subject == "scene":
        words = f"{workspace.scene.title()} has changes or recorded play that are not saved."
    else:
        words = f"The terrain of {workspace.probe.title()} has changes that are not saved."
    answers: Answers = {
        "Save": partial(save_work, ui, subject=subject, then=proceed),
        "Discard": proceed,
    }
    close = partial(setattr, workspace.files, "awaiting_consent", None)
    modal(ui, "Unsaved changes", partial(widgets.text, words), answers, close)


def _sprite_or_terrain(ui: Ui) -> None:
    sprites = ui.workspace.sprites
    assert sprites.question is not None
    path, as_terrain = sprites.question
    words = f"{path.name} is small. Is it a sprite to move over this terrain, or a new terrain?"
    answers: Answers = {"It is a sprite": partial(sprites.use, path), "It is terrain": as_terrain}
    close = partial(setattr, sprites, "question", None)
    modal(ui, "Sprite or terrain", partial(widgets.text, words), answers, close)


def _what_to_hunt(ui: Ui) -> None:
    hunting, rules = ui.workspace.hunting, ui.workspace.scene.editor.level.rule_set
    words = (
        "A hunt tries thousands of moves to break some collision code, and none of yours is "
        f"loaded. The built-in rules, which are called {rules} here, are a model of SuperTux's. "
        "Their faults say nothing about your game."
    )
    answers: Answers = {
        "My move function": partial(ask_for_a_move, ui),
        "My pygame game": partial(ask_for_a_game, ui),
        "The built-in rules": hunting.hunt,
    }
    close = partial(setattr, ui, "asks_what_to_hunt", False)
    modal(ui, "What should be hunted?", partial(widgets.text, words), answers, close, 540)


def code_export(ui: Ui) -> None:
    if not ui.show_code_export or ui.workspace.mode.subject != "image":
        return
    imgui.set_next_window_pos(
        imgui.get_main_viewport().get_center(), imgui.Cond_.appearing, (0.5, 0.6)
    )
    imgui.set_next_window_size((380, 0))
    flags = imgui.WindowFlags_.no_collapse | imgui.WindowFlags_.no_resize
    ui.show_code_export = bool(imgui.begin("Export code for my game", True, flags)[1])
    export_code(ui)
    imgui.end()
