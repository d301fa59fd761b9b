"""What each lesson says is run, on the page's own view; and so is the other side of each claim."""

from functools import partial

import numpy as np
import pytest

from tests.helpers import SAMPLES, off_by
from visualizer import run_scene
from visualizer.core.geometry import Vec
from visualizer.platformer.pipeline import steps
from visualizer.platformer.scenes import edits
from visualizer.tutorials.controls import with_own_values
from visualizer.tutorials.fields import merged, view_of
from visualizer.tutorials.lessons import bundled_lessons, read_lesson
from visualizer.tutorials.shot import Shot
from visualizer.tutorials.staging import Library


def page(name, number, **changes):
    """The mode as the page leaves it, with some fields changed."""
    (path,) = (SAMPLES / "lessons").glob(f"{name}-*.toml")
    fields = with_own_values(read_lesson(path).pages[number - 1].fields, Library())
    overrides = {**dict(fields.get("overrides", ())), **changes.pop("rules_changed", {})}
    view = view_of(merged(fields, {**changes, "overrides": tuple(overrides.items())}))
    return Shot(view, Library(), is_animated=False).mode


def found(name, number, **changes):
    return page(name, number, **changes).probe


def after(mode, ticks=None, **changes):
    """The first body's box and what it was told, with its group or its rules changed."""
    scene = mode.editor.scene
    for name, group in changes.pop("groups", {}).items():
        scene = edits.change_body(scene, [b.name for b in scene.bodies].index(name), group=group)
    *_, last = run_scene(scene, ticks or mode.playhead.tick_number, overrides=changes)
    return last.after.states[0].box, last.happenings(0)


def test_01_a_normal():
    mode = page("01", 1)
    solid, free = (
        mark.at for mark in read_lesson(SAMPLES / "lessons/01-normal.toml").pages[0].fields["marks"]
    )
    assert [mode.what_is_at(at) for at in (solid, free)] == ["solid", "free"]
    answers = [found("01", 4, previous=previous).normal_deg for previous in (85, 105, 145, 165)]
    assert max(answers) - min(answers) <= 4
    assert (found("01", 4).tests, found("01", 5).tests) == (18, 5)


def test_02_radius_and_step():
    small, large = found("02", 1), found("02", 2)
    assert (off_by(small.normal_deg, 104) > 10, off_by(large.normal_deg, 104) < 1) == (True, True)
    assert (found("02", 3).normal_deg < 60, found("02", 3, radius=2).normal_deg) == (True, 90)
    coarse, fine, finer = (found("02", 4, step=step) for step in (25, 57 / 8, 1))
    assert coarse.tests < fine.tests < finer.tests
    assert off_by(coarse.normal_deg, 104) > off_by(fine.normal_deg, 104)
    assert len({lookup[:2] for lookup in finer.lookups}) < finer.tests / 4


def test_03_faster_searches():
    linear, growing, bisect, gallop = (found("03", number) for number in (1, 2, 3, 4))
    assert growing.tests < linear.tests / 3
    assert off_by(growing.normal_deg, 135) > 10 > 2 > off_by(linear.normal_deg, 135)
    flat = {"at": Vec(144, 252)}
    assert bisect.tests == found("03", 3, **flat, previous=89).tests == 20
    assert found("03", 3, **flat, previous=90).normal is found("03", 3, previous=100).normal is None
    assert off_by(gallop.normal_deg, bisect.normal_deg) < 1
    assert found("03", 4, **flat, previous=85).tests < 20


def test_04_failures():
    assert (len(found("04", 1).crossings), found("04", 1).status) == (4, "doubtful")
    assert [found("04", 2, radius=r).status for r in (3, 3.9, 4.1)] == ["ok", "ok", "doubtful"]
    assert found("04", 3, at=Vec(118, 200)).crossings
    assert found("04", 3).status == found("04", 3, at=Vec(90, 290)).status == "no-surface"


def test_05_reflection():
    good, bad, leaving = (found("05", number) for number in (1, 2, 3))
    normal, across = good.normal, good.normal.perpendicular()
    parts = [(v.dot(normal), v.dot(across)) for v in (good.incoming, good.reflection)]
    assert parts[1] == pytest.approx((-parts[0][0], parts[0][1]))
    error = off_by(bad.normal_deg, good.normal_deg)
    assert off_by(bad.reflection.degrees, good.reflection.degrees) == pytest.approx(2 * error)
    assert error > 20 > 5 > off_by(found("05", 2, radius=6).normal_deg, good.normal_deg)
    assert leaving.incoming.dot(normal) > 0 > leaving.reflection.dot(normal)


def test_05a_the_exported_code_gives_the_normal_that_was_watched():
    mode, own = page("05a", 2), {}
    exec(read_lesson(SAMPLES / "lessons/05a-your-game.toml").pages[1].code, own)
    run, watched = partial(own["surface_normal"], mode.session.image.mask.is_solid), mode.probe
    assert run(*watched.point, watched.previous_deg) == pytest.approx(watched.normal_deg)
    assert run(240, 20, 90) is None


def test_06_phases():
    mode = page("06", 2)
    tests = [step for step in mode.playhead.tick.steps if isinstance(step, steps.Tested)]
    assert mode.playhead.current_step is tests[0]
    assert [list(test.demand.constraints) for test in tests] == [["bottom"], ["right"]]
    assert all(list(t.demand.constraints) == [t.demand.escapes.shortest()] for t in tests)
    assert page("06", 3).playhead.current_step.phase == "crush"
    assert page("06", 6).playhead.current_step.phase == "commit"
    spikes = page("06", 4)
    assert "on a tile marked hurts" not in after(spikes)[1]
    assert "on a tile marked hurts" in after(spikes, groups={"block": "disabled"})[1]
    pushes = [
        (any(s.push), any(s.other_push))
        for s in page("06", 5).playhead.tick.steps
        if isinstance(s, steps.Paired)
    ]
    assert len(set(pushes)) == 3


def test_06a_groups():
    assert page("06a", 1).playhead.tick.boxes["disabled"].left > 352
    coin = page("06a", 2)
    assert after(coin) == ((24, 65.9, 30, 30), ["meets coin (right)"])
    assert after(coin, groups={"coin": "static"})[0].right < 42
    through = page("06a", 3)
    assert after(through)[0].left == 88 > after(through, groups={"only-static": "moving"})[0].left
    rock = page("06a", 4)
    assert rock.playhead.tick.boxes["rock"].bottom == pytest.approx(96, abs=0.01)
    assert after(rock)[0].right < 216 < after(rock, groups={"rock": "moving"})[0].right


def test_06b_gathering():
    tile, block, moved = (page("06b", number).playhead.current_step for number in (1, 2, 3))
    assert (tile.demand.escapes.bottom, block.demand.escapes.bottom) == (6, 11)
    assert tile.box == block.box != moved.box
    assert (tile.constraints["bottom"].at, block.constraints["bottom"].at) == (64, 59)
    gathered, in_turn = (after(page("06b", 4), resolver=r)[1] for r in ("limits", "each-in-turn"))
    assert ["CRUSHED" in " ".join(told) for told in (gathered, in_turn)] == [True, False]
    assert "INSIDE" in in_turn


def test_07_one_rule_makes_the_snag():
    assert page("07", 1).playhead.current_step.demand.escapes.shortest() == "right"
    sideways, vertical = page("07", 2), page("07", 3)
    rules = [vars(mode.editor.scene.rules).items() for mode in (sideways, vertical)]
    assert dict(rules[0] - rules[1]) == {"first_axis": "horizontal"}
    assert ("SNAG" in after(sideways)[1], after(vertical)[1]) == (True, ["hit bottom"])


def test_08_the_light_touch():
    box, told = after(page("08", 1), 8)
    assert (box.left, box.top, told) == (pytest.approx(32, abs=0.01), 50, [])
    for reach, gets_in in ((0, False), (5, False), (5.5, True)):
        assert (after(page("08", 2), light_touch=reach)[0].top < 60) == gets_in
    runner = page("08", 3)
    assert after(runner)[0].origin == pytest.approx((49, 34), abs=0.01)
    assert after(runner, light_touch=0)[0].right < 64


def test_08a_the_triangle_test():
    mode = page("08a", 1)
    tests = [step for step in mode.playhead.tick.steps if isinstance(step, steps.Tested)]
    slope = tests[0].demand.slope
    assert slope.corner_of(tests[0].tested) == tests[0].tested.end
    assert set(tests[0].demand.constraints) == {"bottom", "right"}
    first, second = (slope.depth(test.tested.end) for test in tests[:2])
    assert second == pytest.approx(first / 2, abs=0.15)
    assert after(mode)[0].left < 20
    *_, landed = run_scene(edits.paint(mode.editor.scene, 0, 1, 1, None), 3)
    assert (landed.boxes["hero"].left, landed.happenings(0)) == (20, ["hit bottom"])


def test_09_crushes():
    squeezed = page("09", 1, ticks=None).playhead
    hero, press = (squeezed.tick.boxes[name] for name in ("hero", "press"))
    assert hero.centre.x == pytest.approx((press.right + 128) / 2, abs=0.01)
    crushed = [t.report(0).crushed for t in run_scene(page("09", 2).editor.scene, 44)]
    assert crushed[39:] == [False, False, True, True, True]
    wedge = page("09", 3)
    assert wedge.playhead.tick.report(0).crushed
    slower = edits.change_body(wedge.editor.scene, 0, velocity=Vec(1, 4))
    assert not any(tick.report(0).crushed for tick in run_scene(slower, 12))


def test_10_the_ball():
    def faults(mode):
        return {tick.fault.kind for tick in mode.run.items if tick.fault}

    assert len(page("10", 1).bounces) > 2
    assert (faults(page("10", 2)), faults(page("10", 2, motion="swept"))) == ({"tunnelled"}, set())
    assert 0 == len(page("10", 3, motion="swept").failures) < len(page("10", 3).failures) < 40


def test_11_the_walker():
    def peaks(**changes):
        return [
            max(tick.probe.tests for tick in run.items) for run in page("11", 2, **changes).run.runs
        ]

    assert np.mean([tick.probe.tests for tick in page("11", 1).run.items]) < 7
    (fixed, doubling), (finer, _) = peaks(), peaks(step=1)
    assert finer > fixed > 3 * doubling


@pytest.mark.slow
def test_12_the_audit():
    linear, refined = page("12", 1).audit, page("12", 2).audit
    assert linear.trouble[0].cause == "thin wall"
    assert refined.mean(refined.deviation_deg) < linear.mean(linear.deviation_deg) / 4
    # What is left lies at the tips and the corners, so no spot runs along a wall.
    assert max(max(s.area.size) for s in refined.trouble) < 40 < max(linear.trouble[0].area.size)


def ghost_tick(mode):
    *_, tick = run_scene(mode.editor.scene, mode.playhead.tick_number, rules=mode.settings.ghost)
    assert mode.ghost().boxes.items() <= tick.boxes.items()
    return tick


def test_13_ghosts():
    snag, wedge = page("13", 2), page("13", 3)
    assert ["SNAG" in t.happenings(0) for t in (snag.playhead.tick, ghost_tick(snag))] == [
        True,
        False,
    ]
    assert [t.report(0).crushed for t in (wedge.playhead.tick, ghost_tick(wedge))] == [
        True,
        False,
    ]


def test_10a_sprites():
    assert [len(page("10a", n).probe.overlap.contacts) for n in (1, 3)] == [1, 2]
    assert page("10a", 5).run.items[-1].status == "resting"


def test_14_levels():
    near, far = found("14", 2), found("14", 2, radius=20)
    assert off_by(far.normal_deg, far.exact_deg) < off_by(near.normal_deg, near.exact_deg)
    assert page("14", 3).probe.status == "ok"


def test_15_the_trace():
    moved, landed = page("15", 2), page("15", 3)
    tower = moved.run.scenery_at(1).boxes["tower"]
    assert moved.tick_view.logged.boxes["hero"].right - tower.left == 2
    assert landed.tick_view.logged.boxes["hero"].bottom == tower.top
    scene = moved.run.scene_at(moved.playhead.tick_number)
    assert next(run_scene(scene, 1)).boxes["hero"].right == pytest.approx(tower.left, abs=0.01)


@pytest.mark.slow
def test_16_the_hunt():
    buggy, sound = page("16", 2).hunter, page("16", 5)
    assert any(find.fault.kind == "teleport" for find in buggy.finds)
    assert (sound.hunter.result.moves >= 3000, list(sound.hunter.finds)) == (True, [])
    (climbed, _), (stopped, _) = after(page("16", 3)), after(page("16", 4))
    assert climbed.top < stopped.top - 20
    sound.hunter.set_max_step(0, 40)
    sound.hunter.start(3000)
    assert any(find.fault.kind == "tunnel" for find in sound.hunter.finds)


def test_17_the_game():
    before, after_it = page("17", 2).tick_view, page("17", 3).tick_view
    assert (before.source.number, after_it.source.number) == (43, 45)
    assert after_it.source.lines[43].strip() == "box.bottom = wall.top"
    assert after_it.logged.boxes["the player"].bottom == 192 < before.logged.boxes["the player"].top
    mended = page("17", 4).run
    assert [mended.tick(at).boxes["hero"].right for at in (126, 132)] == [288, 288]
    assert mended.tick(126).boxes["hero"].top > 192


def test_every_lesson_has_its_test():
    tested = {name.split("_")[1] for name in globals() if name.startswith("test_")}
    assert {lesson.name.split("-")[0] for lesson in bundled_lessons()} <= tested
