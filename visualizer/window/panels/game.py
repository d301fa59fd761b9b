"""The panels of the user's own game: hunting and playing it, and its finds."""

from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from visualizer.core.saving import kept_words
from visualizer.core.text import count
from visualizer.formats.game_finds import save_find
from visualizer.formats.scene_files import FIND_SUFFIX, is_find_file
from visualizer.guests.inputs import in_words, route_of
from visualizer.runs.game.recording import Recording
from visualizer.window import widgets
from visualizer.window.commands import COMMANDS, ask_where_to_save
from visualizer.window.panels.faults import find_row
from visualizer.window.ui import Ui
from visualizer.workspace.modes.trace.desk import GameHunter

_MOST_HOLDS_SHOWN = 30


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
