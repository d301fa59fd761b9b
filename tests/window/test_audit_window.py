from imgui_bundle import imgui


def test_the_map_follows_the_sliders_and_a_spot_opens_its_probe(user):
    user.sample("Images", "Thin walls")
    user.click("Audit")
    mode = user.workspace.modes["audit"]
    before = mode.audit.to_dict()["troubled_points"]
    user.pick("Method", "refined")
    user.wait()
    assert mode.audit.to_dict()["troubled_points"] < before / 3
    spot = mode.audit.trouble[0]
    user.click("Trouble/0")
    assert user.workspace.mode.probe.point == spot.at
    user.click("Compare all methods")
    assert len(user.workspace.probe.comparison.probes) == 7


def test_one_click_applies_the_tuning_and_exports_it(user, tmp_path, monkeypatch):
    monkeypatch.setattr("visualizer.window.file_dialog.has_system_dialog", lambda: False)
    user.sample("Images", "Keyed sprite")
    user.click("Audit", "Find the best settings")
    user.wait()
    mode = user.workspace.modes["audit"]
    assert mode.tuning.current == mode.audit.headline
    promise = mode.tuning.audited[mode.tuning.best.settings]
    own = user.workspace.preferences.search
    user.click("Apply", "Back to my settings")
    assert user.workspace.preferences.search == own
    user.click("Apply")
    user.wait()
    assert mode.audit.headline == mode.tuning.current == promise
    mode.change(max_tests=8)
    user.wait()
    assert mode.tuning.audited[mode.tuning.best.settings].mean_tests <= 8 < promise.mean_tests
    user.pick("Method", "gallop")
    user.click("File", "Export code for my game", "Export")
    user.wait()
    user.type(str(tmp_path / "n.lua"))
    assert "by the method gallop" in (tmp_path / "n.lua").read_text()
    user.press("ESCAPE", "LCTRL+LSHIFT+E")
    user.pick("Language", "csharp")
    clipboard = []
    monkeypatch.setattr(imgui, "set_clipboard_text", clipboard.append)
    user.click("Copy code")
    user.wait()
    (copied,) = clipboard
    assert "class PixelTerrain" in copied
    assert f"Radius = {user.workspace.preferences.search.radius:.1f};" in copied
