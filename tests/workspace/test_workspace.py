import json
import threading

import pytest

from tests.helpers import HILLS, SAMPLES, finish_jobs, off_by, scene_of
from visualizer import InputError
from visualizer.core.geometry import Vec
from visualizer.workspace.files import open_file, reload_if_saved
from visualizer.workspace.playhead import Timeline
from visualizer.workspace.preferences import Preferences, PreferencesFile
from visualizer.workspace.session import Jobs
from visualizer.workspace.workspace import Workspace


@pytest.fixture
def workspace():
    opened = Workspace()
    open_file(opened, HILLS)
    return opened


def settle_watch(workspace):
    for _ in range(2):
        reload_if_saved(workspace)
        finish_jobs(workspace.jobs)


def test_sliding_feeds_each_answer_to_the_next(workspace):
    workspace.probe.place(Vec(240, 160), snap=True)
    first = workspace.probe.result
    workspace.probe.slide(Vec(250, 150), snap=True)
    assert workspace.probe.result.previous_deg == first.normal_deg
    assert off_by(workspace.probe.result.normal_deg, 117.5) < 5


def test_a_bad_file_or_setting_leaves_the_work_alone(workspace):
    workspace.probe.place(Vec(240, 160), snap=True)
    before = workspace.probe.result
    with pytest.raises(InputError):
        open_file(workspace, "missing.png")
    with pytest.raises(InputError):
        workspace.change_search(radius=0)
    assert workspace.probe.result is before
    assert workspace.preferences.search.radius == 8


def test_a_save_reloads_and_half_a_save_does_not(workspace, tmp_path):
    level, cliffs = tmp_path / "level.png", (SAMPLES / "cliffs.png").read_bytes()
    level.write_bytes(HILLS.read_bytes())
    open_file(workspace, level)
    workspace.jobs.threaded = True
    workspace.probe.place(Vec(144, 252), snap=False)
    good = workspace.session.image

    level.write_bytes(cliffs[:2000])
    settle_watch(workspace)
    assert workspace.session.image is good
    assert "last good image" in workspace.notices.current()[0].text

    level.write_bytes(cliffs)
    settle_watch(workspace)
    assert workspace.probe.result.normal_deg == 90


def test_the_lens_never_hides_the_probe(workspace):
    for x in range(10, 480, 23):
        workspace.probe.place(Vec(x, x % 300), snap=False)
        on_screen = workspace.canvas.camera(workspace.probe).to_screen(workspace.probe.result.point)
        assert not workspace.canvas.lens(workspace.probe).viewport.contains(on_screen)


def test_timeline():
    timeline = Timeline(last=10)
    timeline.restart()
    timeline.advance(2.5)
    assert (timeline.index, timeline.progress) == (3, 0.5)
    timeline.seek(timeline.index - 1)
    assert (timeline.position, timeline.playing) == (2, False)
    timeline.resize(20)
    assert timeline.position == 4
    timeline.toggle()
    timeline.advance(99)
    assert (timeline.position, timeline.playing) == (20, False)


def test_only_a_lanes_newest_job_is_delivered():
    jobs, gate, delivered = Jobs(print), threading.Event(), []
    jobs.threaded = True
    for name in ("first", "second", "third"):
        jobs.start("lane", name, lambda _, name=name: gate.wait() and name, delivered.append)
    gate.set()
    finish_jobs(jobs)
    assert delivered == ["third"]


def test_settings_round_trip(tmp_path):
    preferences = Preferences(theme="light", hidden=frozenset({"grid"}), recent=("é.png",))
    PreferencesFile(tmp_path / "s.json").save(preferences)
    assert PreferencesFile(tmp_path / "s.json").load() == preferences


def test_a_bad_setting_costs_only_itself(tmp_path):
    content = json.dumps({"version": 1, "theme": "light", "probe": {"radius": -1}, "speed": "x"})
    (tmp_path / "s.json").write_text(content, encoding="utf-8-sig")
    stored = PreferencesFile(tmp_path / "s.json")
    assert stored.load() == Preferences(theme="light")
    assert "probe, speed" in stored.complaint
    assert (tmp_path / "s.damaged.json").read_text(encoding="utf-8-sig") == content


@pytest.mark.parametrize("content", ["", "{", "[1]", '{"version": 99}'])
def test_unreadable_settings_give_the_defaults(tmp_path, content):
    (tmp_path / "s.json").write_text(content)
    stored = PreferencesFile(tmp_path / "s.json")
    assert stored.load() == Preferences()
    assert stored.complaint


def test_newer_settings_are_not_overwritten(tmp_path):
    (tmp_path / "s.json").write_text('{"version": 99}')
    stored = PreferencesFile(tmp_path / "s.json")
    stored.save(stored.load())
    assert (tmp_path / "s.json").read_text() == '{"version": 99}'


def test_the_method_may_change_while_a_walker_plays(workspace):
    workspace.set_mode("walk")
    workspace.modes["walk"].place(Vec(240, 170))
    workspace.modes["walk"].playhead.toggle_play()
    workspace.change_search(method="sobel")
    assert (
        workspace.modes["walk"].playhead.steps.index == len(workspace.modes["walk"].probe.steps) - 1
    )


def test_the_example_vector_holds_still_while_settings_change(workspace):
    workspace.probe.place(Vec(300, 140), snap=True)
    first = workspace.probe.result
    workspace.change_search(radius=40)
    assert workspace.probe.result.normal_deg != first.normal_deg
    assert (workspace.probe.result.incoming, first.is_example) == (first.incoming, True)


def test_an_image_tab_takes_the_users_scene_in_place_of_a_sample(workspace):
    workspace.new_scene()
    workspace.set_mode("ball")
    assert (workspace.mode.name, workspace.session.image.mask.solid_pixels) == (
        "ball",
        12 * 32 * 32,
    )


def test_a_scene_too_large_for_a_mask_leaves_the_image_tabs_working(workspace):
    workspace.show_new_scene(scene_of(None, {"box": [1e6, 0, 9, 9], "group": "static"}))
    workspace.set_mode("probe")
    assert (workspace.mode.name, workspace.mode.title()) == ("probe", "hills.png")
