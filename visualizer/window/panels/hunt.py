"""The hunts: of the user's move function or their whole game, and the finds of either."""

from functools import partial
from pathlib import Path
from typing import Any

from imgui_bundle import imgui

from visualizer.core.limits import Range
from visualizer.core.text import count
from visualizer.hunts.game.find_file import save_find
from visualizer.hunts.game.recording import GameFind
from visualizer.hunts.game.run import GameRun
from visualizer.platformer.files import FIND_SUFFIX, is_find_file
from visualizer.tutorials.saving import save_film
from visualizer.window.commands import COMMANDS
from visualizer.window.dialogs import ask_for_a_move
from visualizer.window.ui import Ui
from visualizer.window.widgets import Action, Apply
from visualizer.workspace.modes.game_hunter import GameHunter
from visualizer.workspace.modes.hunter import Hunter
from visualizer.workspace.modes.scene.mode import SceneMode


def hunt_buttons(ui: Ui, mode: SceneMode) -> None:
    command, tip = COMMANDS["hunt"], "Run your own collision code, in Python, Lua or JavaScript"
    ui.button("Use my move function", partial(ask_for_a_move, ui), tip, width=180)
    imgui.same_line(spacing=4)
    tip = f"Try many moves in this level, and show those that go wrong ({command.keys})"
    is_next = mode.editor.move is not None and mode.hunter.result is None
    command.button(ui, "Hunt", tip, width=-1, lit=is_next)


def hunt_settings(ui: Ui, mode: SceneMode) -> None:
    hunter = mode.hunter
    for axis, title in enumerate(("Top speed x", "Top speed y")):
        change, tip = partial(hunter.set_max_step, axis), "In your game, in pixels a tick"
        ui.slider(title, hunter.max_step[axis], Range(1, 128), change, tip, 0, True, " px")
    tip, is_on = "Try only starts and moves that are whole pixels", bool(hunter.options.step_unit)
    ui.switch("Whole pixels", is_on, hunter.set_whole_pixels, tip)


def game_finds(ui: Ui, hunter: GameHunter) -> None:
    back = "Back to the map" if hunter.result else "Back to the game"
    find_list(ui, hunter, hunter.open_find, back, hunter.show_overview)
    if hunter.opened in hunter.outcomes:
        ui.switch("Before and after", hunter.shows_before, hunter.set_shows_before)


def find_list(ui: Ui, hunter: Hunter[Any], choose: Apply[int], back: str, go: Action) -> None:
    finds, opened = hunter.finds, hunter.opened
    if not finds:
        return

    def row(index: int) -> str:
        find, outcome = finds[index], hunter.outcomes.get(index)
        kind = find.fault.kind if find.is_serious else f"minor {find.fault.kind}"
        line = f"Line {mended.line}: " if (mended := find.fault.line_to_mend) else ""
        more = f" (+{count(len(find.symptoms), 'symptom')})" if find.symptoms else ""
        state = "FIXED" if outcome == "fixed" else outcome or count(find.count, "time")
        return f"{index + 1}. {line}{kind}{more}, {state}"

    ui.heading("Finds")
    ui.rows("Find list", len(finds), -1 if opened is None else opened, row, choose, 7)
    if hunter.outcomes:
        is_mended = set(hunter.outcomes.values()) == {"fixed"}
        ui.note(hunter.answer, ui.theme.normal if is_mended else ui.theme.warning)
    tip, half = COMMANDS["retry"].tip, imgui.get_content_region_avail().x / 2 - 2
    ui.button("Retry all", hunter.retry, tip, "Is it fixed?", width=half)
    imgui.same_line(spacing=4)
    ui.button(back, go, width=half, enabled=opened is not None)
    if opened is None or hunter.outcomes.get(opened) == "fixed":
        return
    if (find := finds[opened]).headline:
        ui.text(find.headline)
    if find.fault.cause.file:
        ui.wide_button("Open in my editor", partial(hunter.edit, opened), "At that line")
    for words in find.remarks:
        ui.note(words)


def game_controls(ui: Ui, hunter: GameHunter, tick: int) -> None:
    ui.text(hunter.script.name)
    is_new = hunter.understanding is None and not hunter.finds
    tip = "Play it with no window for about a minute, and list what goes wrong (H)"
    ui.wide_button("Hunt", hunter.hunt, tip, lit=is_new)
    if hunter.result or hunter.finds or tick:
        half = imgui.get_content_region_avail().x / 2 - 2
        tip = "Hunt for three times as many frames"
        ui.button("Hunt longer", hunter.hunt_longer, tip, width=half, enabled=bool(hunter.result))
        imgui.same_line(spacing=4)
        if tick:
            tip = "Hunt again, with more keys tried from this frame"
        else:
            tip = "Click a place on the map, and hunt more there"
        hunt, is_lit = partial(hunter.hunt_from_here, tick), hunter.picking == "start"
        can_hunt = bool(hunter.result or tick)
        ui.button("Hunt from here", hunt, tip, width=half, lit=is_lit, enabled=can_hunt)
    if hunter.playing and hunter.playing.is_running:
        ui.wide_button("Stop playing", hunter.playing.stop)
    else:
        tip = "Play it yourself in its own window, while its faults gather here"
        ui.wide_button("Play", hunter.play, tip)
    if hunter.doubt:
        ui.note(hunter.doubt, ui.theme.warning)
    elif is_new:
        ui.note(
            "The game runs in a private copy of its folder, so your saves are safe. This is no "
            "sandbox: open only a game that you trust.",
        )


def player_and_solids(ui: Ui, hunter: GameHunter) -> None:
    for sentence in hunter.conclusions if hunter.understanding or hunter.glimpse else ():
        ui.note(sentence)
    choices = hunter.choices
    for name, value, tip in (
        ("player", choices.player, "Python that gives the player's sprite or box"),
        ("solids", choices.solids, "Python that gives the solids' sprites or boxes"),
        ("bodies", choices.bodies, "Python that gives the balls, bullets or foes to judge"),
        ("keys", ",".join(choices.keys), "Such as left,right,space"),
    ):
        ui.field(name.title(), value, partial(_choose, hunter, name), tip, "automatic")
    for name in ("player", "solids") if hunter.state.boxes or hunter.state.tables else ():
        pick = partial(hunter.pick_next, name)
        ui.wide_button(f"Click the {name}", pick, lit=hunter.picking == name)
    if choices.player or choices.solids or choices.bodies or choices.keys:
        tip = "In the game's collision.toml, for later hunts here and on the command line"
        ui.wide_button("Save these choices", hunter.save_choices, tip)


def _choose(hunter: GameHunter, name: str, value: str) -> None:
    hunter.choose(**{name: value.strip()})


def find_facts(ui: Ui, run: GameRun, is_listed: bool) -> None:
    assert run.find is not None
    for words in [] if is_listed else [run.find.headline, *run.find.remarks]:
        ui.note(words)
    title, name = ("Save before and after", "fix.gif") if run.after else ("Save a film", "bug.gif")
    ask = partial(ui.ask_where_to_save, title, name, partial(save_film, ui.workspace, run))
    ui.wide_button(title, ask, "An animation, to post in a bug report")
    name, save = run.find.fault.kind + FIND_SUFFIX, partial(_save, ui, run.find)
    ask = partial(ui.ask_where_to_save, "Save the find", name, save)
    ui.wide_button("Save this find", ask, "One file, for a bug report. Opening it runs no code")


def _save(ui: Ui, find: GameFind, path: Path) -> None:
    path = path if is_find_file(path) else path.with_suffix(FIND_SUFFIX)
    ui.workspace.notices.saved(path, save_find(find, path))
