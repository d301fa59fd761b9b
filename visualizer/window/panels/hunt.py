"""The hunts: of the user's move function or their whole game, and the finds of either."""

from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from visualizer.core.limits import Range
from visualizer.core.saving import kept_words
from visualizer.core.text import count
from visualizer.hunts.game.find_file import save_find
from visualizer.hunts.game.recording import Recording
from visualizer.platformer.files import FIND_SUFFIX, is_find_file
from visualizer.usercode.game.protocol import in_words, route_of
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS, ask_where_to_save
from visualizer.window.dialogs import ask_for_a_move
from visualizer.window.panels.faults import find_row
from visualizer.window.ui import Ui
from visualizer.workspace.modes.game_hunter import GameHunter
from visualizer.workspace.modes.scene.mode import SceneMode

_MOST_HOLDS_SHOWN = 30


def own_move(ui: Ui, mode: SceneMode) -> None:
    """In the place of the rules, when there is one."""
    if move := mode.editor.move:
        widgets.fact(
            ui, "Moved by", move.title, f"{move.spec}. It is loaded again when you save it."
        )
        if mode.unsteadiness:
            widgets.note(ui, mode.unsteadiness, ui.theme.warning)
        widgets.wide_button(ui, "Back to the built-in rules", ui.workspace.code.drop_move)


def hunt_buttons(ui: Ui, mode: SceneMode) -> None:
    command, tip = COMMANDS["hunt"], "Run your own collision code, in Python, Lua or JavaScript"
    widgets.button(ui, "Use my move function", partial(ask_for_a_move, ui), tip, width=180)
    imgui.same_line(spacing=4)
    tip = f"Try many moves in this level, and show those that go wrong ({command.keys})"
    is_next = mode.editor.move is not None and mode.hunter.result is None
    widgets.wide_button(ui, "Hunt", partial(command.run, ui), tip, lit=is_next)


def hunt_settings(ui: Ui, mode: SceneMode) -> None:
    hunter = mode.hunter
    for axis, title in enumerate(("Top speed x", "Top speed y")):
        change, tip = partial(hunter.set_max_step, axis), "In your game, in pixels a tick"
        widgets.slider(ui, title, hunter.max_step[axis], Range(1, 128), change, tip, 0, True, " px")
    tip, is_on = "Try only starts and moves that are whole pixels", bool(hunter.options.step_unit)
    widgets.switch(ui, "Whole pixels", is_on, hunter.set_whole_pixels, tip)


def find_list(ui: Ui, mode: SceneMode) -> None:
    hunter, finds = mode.hunter, mode.hunter.finds
    if not finds:
        return
    widgets.heading(ui, "Finds")

    def row(index: int) -> str:
        find, is_fixed = finds[index], hunter.is_fixed and hunter.is_fixed[index]
        return find_row(index, find.fault, find.count, "FIXED" if is_fixed else None)

    current = -1 if hunter.opened is None else hunter.opened
    widgets.rows(ui, "Find list", len(finds), current, row, ui.workspace.hunting.open_find, 8)
    if hunter.is_fixed:
        left = hunter.is_fixed.count(False)
        widgets.note(
            ui, f"Still failing: {left} of {len(finds)}", ui.theme.warning if left else None
        )
    retry, half = COMMANDS["retry"], imgui.get_content_region_avail().x / 2 - 2
    widgets.button(ui, "Retry all", partial(retry.run, ui), retry.tip, "Is it fixed?", width=half)
    imgui.same_line(spacing=4)
    back = ui.workspace.hunting.back_to_level
    widgets.button(ui, "Back to the map", back, width=half, enabled=hunter.opened is not None)
    if hunter.opened is not None and finds[hunter.opened].cure:
        widgets.note(ui, f"The usual cure: {finds[hunter.opened].cure}")


def game_controls(ui: Ui, hunter: GameHunter) -> None:
    widgets.text(hunter.script.name)
    is_new = hunter.understanding is None and not hunter.finds
    widgets.wide_button(
        ui,
        "Hunt",
        hunter.hunt,
        "Play it with no window for half a minute, and list what goes wrong (H)",
        lit=is_new,
    )
    if hunter.playing and hunter.playing.is_running:
        widgets.wide_button(ui, "Stop playing", hunter.playing.stop)
    else:
        widgets.wide_button(
            ui,
            "Play",
            hunter.play,
            "Play it yourself in its own window, while its faults gather here",
        )
    if hunter.doubt:
        widgets.note(ui, hunter.doubt, ui.theme.warning)
    elif is_new:
        widgets.note(
            ui,
            "Both run the game in a private copy of its folder, so your saves are safe. This is "
            "no sandbox: run only a game that you trust.",
        )


def player_and_solids(ui: Ui, hunter: GameHunter) -> None:
    for sentence in hunter.conclusions if hunter.understanding or hunter.glimpse else ():
        widgets.note(ui, sentence)
    choices = hunter.choices
    for name, value, tip in (
        ("player", choices.player, "Python that gives the player's sprite or box"),
        ("solids", choices.solids, "Python that gives the solids' sprites or boxes"),
        ("keys", ",".join(choices.keys), "Such as left,right,space"),
    ):
        widgets.field(ui, name.title(), value, partial(_choose, hunter, name), tip, "worked out")
    for name in ("player", "solids") if hunter.inventory.singles or hunter.inventory.groups else ():
        widgets.wide_button(
            ui, f"Click the {name}", partial(hunter.pick_next, name), lit=hunter.picking == name
        )
    if choices.player or choices.solids or choices.keys:
        tip = "In the game's collision.toml, for later hunts here and on the command line"
        widgets.wide_button(ui, "Save these choices", hunter.save_choices, tip)


def _choose(hunter: GameHunter, name: str, value: str) -> None:
    hunter.choose(**{name: value.strip()})


def game_finds(ui: Ui, hunter: GameHunter) -> None:
    finds = hunter.finds
    if not finds:
        return
    widgets.heading(ui, "Finds")

    def row(index: int) -> str:
        fault, outcome = finds[index].fault, hunter.outcomes.get(index)
        return find_row(
            index, fault, finds[index].count, "FIXED" if outcome == "fixed" else outcome
        )

    current = -1 if hunter.opened is None else hunter.opened
    widgets.rows(ui, "Find list", len(finds), current, row, hunter.open_find, 6)
    if hunter.outcomes.get(current, "still there") != "still there":
        widgets.note(ui, "This is the run and the code from before your change.", ui.theme.warning)
    retry, half = COMMANDS["retry"], imgui.get_content_region_avail().x / 2 - 2
    widgets.button(ui, "Retry all", hunter.retry, retry.tip, "Is it fixed?", width=half)
    imgui.same_line(spacing=4)
    back = "Back to the map" if hunter.result else "Back to the play"
    widgets.button(ui, back, hunter.show_overview, width=half, enabled=hunter.opened is not None)


def find_facts(ui: Ui, recording: Recording) -> None:
    steps = in_words(route_of(recording.keys)[: recording.fault.tick])
    skipped = len(steps) - _MOST_HOLDS_SHOWN
    earlier = f"After {count(skipped, 'other change')}: " * (skipped > 0)
    widgets.note(ui, f"The keys that do it: {earlier}{', '.join(steps[-_MOST_HOLDS_SHOWN:])}.")
    name, save = recording.fault.kind + FIND_SUFFIX, partial(_save, ui, recording)
    ask = partial(ask_where_to_save, ui, "Save the find", name, save)
    widgets.wide_button(
        ui, "Save this find", ask, "One file, for a bug report. Opening it runs no code"
    )


def _save(ui: Ui, recording: Recording, path: Path) -> None:
    path = path if is_find_file(path) else path.with_suffix(FIND_SUFFIX)
    ui.workspace.notices.post(f"Saved {path}.{kept_words(save_find(recording, path))}")
