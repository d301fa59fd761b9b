from PIL import Image, ImageChops, ImageDraw

from tests.helpers import DATA


def test_a_stroke_shows_at_once_and_is_undone(user):
    user.click("Mask")
    theme, before = user.ui.theme, user.app.picture()
    user.press("E")
    user.drag((100, 250), (130, 250), (160, 260))
    user.press("B")
    user.click((300, 60))
    user.press("ESCAPE")
    assert (user.colour_at((130, 250)), user.colour_at((300, 60))) == (
        theme.paper[:3],
        theme.solid[:3],
    )
    assert user.app.title == "hills.png*"
    user.press("LCTRL+Z", "LCTRL+Z")
    canvas = user.ui.landmarks["The canvas"]
    assert (
        ImageChops.difference(before, user.app.picture())
        .crop((*canvas.origin, *canvas.end))
        .getbbox()
        is None
    )


def test_saving_asks_for_a_name_and_quitting_asks_first(user, tmp_path, monkeypatch):
    requests = []
    monkeypatch.setattr(user.app._file_dialog, "show", lambda ui: requests.append(ui.file_request))
    user.press("E")
    user.click((130, 250))
    user.press("LCTRL+Q")
    user.wait()
    assert not user.ui.wants_to_quit
    user.click("Save")
    assert requests[-1].suggestion.name == "hills-edited.png"
    requests[-1].chosen(tmp_path / "dug.png")
    assert user.ui.wants_to_quit
    assert Image.open(tmp_path / "dug.png").getpixel((130, 250))[3] == 0


def test_a_black_road_on_white_is_asked_about(user, tmp_path):
    assert "Invert it" not in user.ui.landmarks
    road = Image.new("L", (160, 96), 255)
    ImageDraw.Draw(road).line([(0, 48), (160, 48)], fill=0, width=20)
    road.save(tmp_path / "road.png")
    user.send("on_file_drop", 0, 0, [str(tmp_path / "road.png")], frames=4)
    user.click("Invert it", "It is right")
    assert not user.workspace.session.image.mask.is_solid(80, 48)
    assert "Invert it" not in user.ui.landmarks
    for button, is_solid in (("This is solid", True), ("This is air", False)):
        user.click(button, (80, 48))
        mask = user.workspace.session.image.mask
        assert (mask.is_solid(80, 48), mask.is_solid(5, 5)) == (is_solid, not is_solid)


def test_no_step_is_listed_before_it_has_played(user):
    user.click((238, 166), "How the search works")
    user.press("HOME", "RIGHT", "RIGHT")
    user.spot("More settings")  # It scrolls the list into view.
    user.wait()
    assert sum(name.startswith("Step list/") for name in user.ui.landmarks) == 3
    assert not user.workspace.probe.is_answered


def test_the_users_line_and_variables_show(user):
    user.workspace.code.use_function(str(DATA / "faults" / "flipped_normal.py"))
    user.click((238, 166))
    user.press("HOME", "RIGHT", "RIGHT")
    assert {"variable i", "variable previous_deg", "Its angles"} <= user.ui.landmarks.keys()
