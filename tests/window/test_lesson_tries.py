"""Each lesson's tries are carried out, with only the controls that its page shows."""

import re

import pytest
from imgui_bundle import imgui

from tests.helpers import SAMPLES
from tests.tutorials.lesson_tries import ON_THE_PAGE, PAGES, SEARCHING, Drag, Press, Seek, Set
from visualizer.core.geometry import Vec, direction
from visualizer.figures.draw.drawing import Text

KEYS = {
    "Forwards": "RIGHT",
    "Back": "LEFT",
    "Next phase": "DOWN",
    "Previous phase": "UP",
    "Next tick": "LSHIFT+RIGHT",
}


@pytest.fixture
def reader(user, monkeypatch):
    """Nothing is painted, which would take most of the time."""
    monkeypatch.setattr("visualizer.window.app.clear", lambda *_: None)
    monkeypatch.setattr(user.app.painter, "paint", lambda *_: None)
    monkeypatch.setattr(user.app._backend, "render", lambda *_: None)
    clipboard = []  # A headless window has none.
    monkeypatch.setattr(user.app.window, "set_clipboard_text", clipboard.append)
    monkeypatch.setattr(user.app.window, "get_clipboard_text", lambda: "".join(clipboard[-1:]))
    return user


def open_page(user, key):
    user.ui.guide.start(*PAGES[key])
    user.finish_jobs()
    assert user.workspace.unsaved.question is None, "a try asked to be saved"
    assert (user.ui.guide.lesson, user.ui.guide.page_index) == PAGES[key]
    playhead = user.workspace.mode.playhead
    assert playhead.playing == PAGES[key][0].pages[PAGES[key][1]].plays, key
    play_to_the_end(user)
    user.wait()
    assert not imgui.internal.find_window_by_name("Page").scroll_max.y, f"{key} does not fit"


def play_to_the_end(user):
    playhead = user.workspace.mode.playhead
    while playhead.busy and not getattr(playhead, "steers", False):
        playhead.advance(10, user.workspace.preferences)


def shown(user):
    marks = (mark for pane in user.workspace.drawing().panes for mark in pane.marks)
    labels = (mark.text for mark in marks if isinstance(mark, Text))
    overlap = getattr(user.workspace.mode.probe, "overlap", None)
    in_the_panel = [f"{overlap.count} pixels"] if "fact Overlap" in user.ui.landmarks else []
    return " ".join([user.workspace.mode.caption(), *labels, *in_the_panel])


def do(user, action):
    match action:
        case Press("Copy"):
            user.click("Copy the code")
        case Press(control, times):
            user.press(*[KEYS[control]] * times)
        case Set(control, value):
            set_control(user, control.replace(" ", "_"), value)
        case Drag(control, value):
            drag_handle(user, control, value)
        case Seek(tick):
            track, ticks = user.ui.landmarks["Tick track"], user.workspace.mode.playhead.ticks
            share = (tick - ticks.first) / (ticks.last - ticks.first)
            along = Vec(track.left + 14 + share * (track.width - 24), track.centre.y)
            user.drag_on_screen(track.centre, along)
    play_to_the_end(user)


def set_control(user, name, value):
    if f"{name} field" in user.ui.landmarks:
        user.fill(name, str(value).strip("()"))
    elif name in user.ui.landmarks:
        user.pick(name, value)
    else:
        user.click(value.capitalize())


def drag_handle(user, control, value):
    mode = user.workspace.mode
    if control in ("Point", "Sprite"):
        lens = user.workspace.canvas.lens(mode)
        is_near = lens.visible.contains(Vec(*value))
        user.drag(mode.settings.at, value, camera=lens if is_near else None)
    elif control == "Aim":
        start, handle = mode.settings.start, mode._handles["aim"]
        user.drag(handle, start + Vec(*value) * (handle - start).length * 0.7)
    elif control == "Box":
        centre, hero = mode.playhead.tick.boxes["hero"].centre, mode.editor.scene.bodies[0]
        user.drag(centre, centre + Vec(*value) - hero.box.origin)
    else:
        lens, point = user.workspace.canvas.lens(mode), mode.result.point
        handle = mode._figure(lens, user.workspace.preferences.style, True).handles()
        handle = handle[control.lower()]
        outwards = direction(value if control == "Previous" else Vec(*value).degrees + 180)
        user.drag(handle, point + outwards * (handle - point).length, camera=lens)


def dig(user):
    before = user.workspace.probe.result.normal_deg
    user.press("E")
    user.click((247, 168))
    assert user.workspace.probe.result.normal_deg != before
    user.press("ESCAPE")


def open_a_trouble_spot(user):
    user.click(user.workspace.mode.audit.trouble[0].area.centre)
    assert user.workspace.mode is user.workspace.probe


def tune(user):
    user.fill("Max tests", "12")
    best = user.workspace.mode.tuning.best
    user.click("Apply")
    assert (user.workspace.preferences.search, best.mean_tests <= 12) == (best.settings, True)
    user.click("File", "Export code for my game")
    assert imgui.internal.find_window_by_name("Export code for my game").active


def run_about(user):
    def player():
        return next(iter(user.workspace.mode.playhead.tick.boxes.values()))

    before = player()
    user.press("SPACE")
    user.send("on_key_press", user.keys.RIGHT, 0, frames=6)
    user.send("on_key_release", user.keys.RIGHT, 0)
    user.press("SPACE")
    assert player().left > before.left


def run_and_choose_walls(user):
    run_about(user)
    user.click("Choose what is solid", (40, 310))
    assert user.workspace.mode.is_picking
    assert user.workspace.mode.walls.point is not None


def open_the_probe(user):
    normal = user.workspace.mode.probe.normal_deg
    user.click("Open the probe")
    assert user.workspace.probe.result.normal_deg == normal


def ask_for_cures(user):
    user.click("Faults list/0", "What would remove it?")
    assert "first_axis" in {cure.rule for cure in user.workspace.mode.what_if.cures}


def open_as_a_scene(user):
    user.click("Open this tick as a scene")
    user.press("RIGHT", "RIGHT", "RIGHT", "RIGHT")
    assert "tower constrains hero's right edge" in shown(user)


def open_a_find(user):
    user.click("Find list/0")
    assert user.workspace.mode.hunter.opened == 0


def hunt_faster(user):
    user.fill("Top speed x", "40")
    user.press("H")
    assert "tunnel" in {find.fault.kind for find in user.workspace.mode.hunter.finds}
    assert "Use my move function" in user.ui.landmarks


def open_the_game(user):
    """test_game_window.py hunts it and makes the fix."""
    user.send("on_file_drop", 0, 0, [str(SAMPLES / "games" / "tower.py")], frames=3)
    assert "Hunt" in user.ui.landmarks


IN_THE_PROGRAM = {
    "05a:1": dig,
    "12:2": open_a_trouble_spot,
    "12:3": tune,
    "14:1": run_and_choose_walls,
    "14:3": open_the_probe,
    "13:1": ask_for_cures,
    "15:3": open_as_a_scene,
    "16:1": run_about,
    "16:2": open_a_find,
    "16:5": hunt_faster,
    "17:5": open_the_game,
}


@pytest.mark.parametrize("is_searching", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_every_page_opens_and_its_try_does_what_it_says(reader, is_searching):
    wrong = {}
    for key in (key for key in PAGES if (key in SEARCHING) == is_searching):
        open_page(reader, key)
        if key in IN_THE_PROGRAM:
            IN_THE_PROGRAM[key](reader)
        elif key in ON_THE_PAGE:
            (action, outcome), before = ON_THE_PAGE[key], shown(reader)
            assert not reader.ui.guide.has_reached_goal, key
            do(reader, action)
            reader.wait()
            has_a_goal = PAGES[key][0].pages[PAGES[key][1]].goal is not None
            if reader.ui.guide.has_reached_goal != has_a_goal:
                wrong[key] = "its goal is not reached"
            after = imgui.get_clipboard_text() if action == Press("Copy") else shown(reader)
            if re.search(outcome, before) or not re.search(outcome, after):
                wrong[key] = before, after
    assert wrong == {}


def test_no_try_is_left_out():
    tried = {key for key, (lesson, index) in PAGES.items() if lesson.pages[index].to_try}
    marked = {key for key, (lesson, index) in PAGES.items() if lesson.pages[index].needs_program}
    assert marked == IN_THE_PROGRAM.keys()
    assert tried == ON_THE_PAGE.keys() | IN_THE_PROGRAM.keys()


def test_a_page_shows_only_the_controls_that_its_try_names(reader):
    open_page(reader, "02:2")
    assert ("Radius" in reader.ui.landmarks, "More settings" in reader.ui.landmarks) == (
        True,
        False,
    )
    open_page(reader, "02:1")
    assert "Radius" not in reader.ui.landmarks
    reader.click("Show every control")
    assert {"Radius", "More settings"} < reader.ui.landmarks.keys()
