import json

import numpy as np
import pytest
from PIL import Image

from tests.helpers import SAMPLES, off_by
from visualizer.core.geometry import Vec, direction


def pixels_of(user, colour):
    user.wait(1)
    return int((np.asarray(user.app.picture()) == colour[:3]).all(axis=2).sum())


def test_the_first_click_animates_to_the_normal(user):
    user.click((238, 166))
    mode = user.workspace.probe
    assert mode.playhead.steps.playing
    before = pixels_of(user, user.ui.theme.normal)
    user.wait(frames=10, seconds=0.25)
    assert mode.playhead.steps.index < 3
    user.click((238, 166))
    user.wait(frames=14, seconds=0.25)
    assert mode.playhead.steps.at_end
    assert off_by(mode.result.normal_deg, 117.5) < 5
    assert pixels_of(user, user.ui.theme.normal) > before + 200
    assert user.finished_probes[-1] == mode.result


def test_shift_click_does_not_snap(user):
    user.click((100, 150), shift=True)
    assert user.workspace.probe.result.point == pytest.approx((100, 150), abs=0.7)
    assert user.workspace.probe.result.status == "no-surface"


def test_dragging_slides_along_the_outline_and_reports_once(user):
    user.drag((100, 185), (130, 200), (150, 204))
    result = user.workspace.probe.result
    assert off_by(result.normal_deg, 90) < 5
    assert user.finished_probes == [result]


def test_the_handles_turn_in_the_magnifier(user):
    user.fill("Point", "240, 170")
    user.fill("Previous", "140")
    user.press("END")
    mode, point = user.workspace.probe, Vec(240, 170)
    lens = user.workspace.canvas.lens(mode)
    user.drag(point - mode.result.incoming.unit() * 11.6, point + Vec(0, -10), camera=lens)
    assert off_by(mode.result.incoming.degrees, 270) < 2
    user.drag(point + direction(mode.result.previous_deg) * 6.2, point + Vec(-7, 0), camera=lens)
    assert off_by(mode.result.previous_deg, 180) < 2
    assert mode.result.point == point


def test_settings_act_at_once_and_bad_ones_are_refused(user):
    user.click((238, 166))
    user.fill("Radius", "12.5")
    user.pick("Method", "gallop")
    user.drag_on_screen(user.spot("Step"), user.spot("Step") + Vec(25, 0))
    settings = user.workspace.probe.result.settings
    assert (settings.radius, settings.method) == (12.5, "gallop")
    assert settings.step > 8
    user.fill("Radius", "5000")
    assert "radius must be from 1 to 1,024" in user.notice
    assert user.workspace.probe.result.settings == settings


def test_keys_and_the_track_move_the_timeline(user):
    user.click((238, 166))
    steps = user.workspace.probe.playhead.steps
    user.press("HOME", "RIGHT", "RIGHT", "RIGHT", "LEFT")
    assert (steps.position, steps.playing) == (2, False)
    user.click("Search track")
    assert abs(steps.position - steps.last / 2) <= 1
    user.press("SPACE")
    assert steps.playing


def test_typing_in_a_field_fires_no_shortcut(user):
    user.click("Point field")
    user.press("T")
    assert user.workspace.preferences.theme == "dark"


def test_zoom_pan_and_fit(user):
    def camera():
        return user.workspace.canvas.camera(user.workspace.mode)

    fitted, at = camera(), user.spot((100, 200))
    user.send("on_mouse_motion", *user.device(at), 0, 0)
    user.send("on_mouse_scroll", *user.device(at), 0, 4)
    assert camera().zoom == pytest.approx(2 * fitted.zoom)
    assert user.spot((100, 200)) == pytest.approx(at, abs=2)
    user.drag_on_screen(at, at + Vec(30, 0), button=4)
    assert user.spot((100, 200)).x == pytest.approx(at.x + 30, abs=2)
    user.press("F")
    assert camera() == fitted


def test_views_invert_and_the_eyedropper(user):
    theme = user.ui.theme
    user.sample("Images", "Keyed sprite")
    user.click("Art")
    assert user.colour_at((2, 2)) == (255, 0, 255)
    assert user.app.title == "keyed-sprite.png"
    user.click("Mask")
    assert (user.colour_at((2, 2)), user.colour_at((48, 48))) == (theme.paper[:3], theme.solid[:3])
    user.click("Invert")
    assert user.colour_at((2, 2)) == theme.solid[:3]
    user.click("Invert", "This is air", (48, 20))
    assert user.colour_at((2, 2)) == theme.solid[:3]
    assert user.colour_at((48, 20)) == theme.paper[:3]


def test_a_dropped_file_opens_and_a_bad_one_changes_nothing(user, tmp_path):
    good, bad = tmp_path / "100% ##é.png", tmp_path / "bad.png"
    good.write_bytes((SAMPLES / "cave.png").read_bytes())
    bad.write_bytes(good.read_bytes()[:999])
    user.send("on_file_drop", 0, 0, [str(good)], frames=2)
    user.click((200, 230))
    user.send("on_file_drop", 0, 0, [str(bad)], frames=2)
    assert "bad.png: the image is cut off" in user.notice
    assert user.workspace.probe.result.status == "ok"
    user.sample("Images", "Loop")
    user.click("File", "Open recent", good.name)
    assert user.workspace.mode.title() == good.name


def test_the_open_dialog(user, monkeypatch):
    monkeypatch.setattr("visualizer.window.file_dialog.has_system_dialog", lambda: False)
    user.press("LCTRL+O")
    user.type(str(SAMPLES / "loop.png"))
    assert user.workspace.mode.title() == "loop.png"


def test_a_mask_wider_than_any_texture(user, tmp_path):
    wide = Image.new("1", (40000, 64), 1)
    wide.paste(0, (39900, 32, 40000, 64))
    wide.save(tmp_path / "wide.png")
    user.send("on_file_drop", 0, 0, [str(tmp_path / "wide.png")], frames=2)
    user.click("Mask")
    user.fill("Point", "39950,32")
    user.press("Z")
    assert user.colour_at((39950.5, 44.5)) == user.ui.theme.solid[:3]


def test_screenshots_never_overwrite(user, tmp_path):
    user.press("F12", "F12")
    assert sorted(p.name for p in (tmp_path / "shots").iterdir()) == [
        "hills-001.png",
        "hills-002.png",
    ]
    assert "hills-002.png" in user.notice


def test_copy(user):
    copied = []
    user.app.window.set_clipboard_text = copied.append
    user.click((150, 204))
    user.pick("Angles as", "pygame")
    user.click("Copy")
    record = json.loads(copied[0])
    assert record["engine"]["angle"] == pytest.approx(-record["normal_deg"])


def test_escape_closes_help_and_not_the_window(user):
    user.press("F1")
    assert user.ui.show_help
    user.press("ESCAPE")
    assert not user.ui.show_help
    assert not user.ui.wants_to_quit


def test_a_chord_counts_though_its_modifier_is_released_within_the_frame(user):
    key = user.keys
    user.send("on_key_press", key.LCTRL, 0)
    user.send("on_key_press", key.Q, key.MOD_CTRL, frames=0)
    user.send("on_key_release", key.LCTRL, key.MOD_CTRL, frames=4)
    assert user.ui.wants_to_quit
