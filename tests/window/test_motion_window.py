def finish(user):
    while user.workspace.mode.playhead.busy:
        user.wait(1, seconds=0.25)


def test_aiming_flies_and_a_bounce_opens_its_probe(user):
    user.click("Ball")
    mode = user.workspace.modes["ball"]
    user.drag((220, 80), (230, 90), (236, 112))
    assert mode.playhead.playing
    assert abs(mode.settings.velocity.y - 4) < 0.2
    finish(user)
    user.wait(3)
    user.press("HOME")
    user.wait(3)
    user.click("Bounces list/0")
    user.press("LEFT", "LEFT")
    assert mode.caption().startswith("The chord")
    assert user.workspace.canvas.lens(mode) is not None


def test_a_failed_shot_of_a_spray_can_be_flown_alone(user):
    user.sample("Images", "Thin walls")
    user.click("Ball", "Discrete")
    for name, text in (
        ("Gravity", "0"),
        ("Bounce", "0.8"),
        ("Ticks", "10"),
        ("Velocity", "(16, 0)"),
        ("Start", "80, 200"),
        ("Spray", "12"),
    ):
        user.fill(name, text)
    finish(user)
    mode = user.workspace.modes["ball"]
    assert 0 < len(mode.failures) < 12
    user.click("Failures/0")
    assert "tunnelled" in mode.caption()


def test_a_chart_moves_the_walker(user):
    user.click("Walk", (100, 186))
    finish(user)
    mode = user.workspace.modes["walk"]
    assert "edge of the image" in mode.caption()
    strip = user.workspace.canvas.chart_strip(mode).moved(user.ui.landmarks["The canvas"].origin)
    user.drag_on_screen(strip.origin.towards(strip.end, 0.27))
    assert abs(mode.playhead.tick_number / mode.playhead.ticks.last - 0.5) < 0.1
