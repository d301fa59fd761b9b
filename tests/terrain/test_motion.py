import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from tests.helpers import DATA, HILLS, SAMPLES, SHARED, edge, mask_of, needs_shared, off_by
from visualizer import InputError, Mask, bounce, load_mask, walk
from visualizer.core.geometry import Box, Vec, direction, turn_between
from visualizer.figures.draw import drawing
from visualizer.figures.draw.style import Style
from visualizer.figures.terrain.walker import walk_charts
from visualizer.terrain.masks.outline import nearest_outline_point
from visualizer.terrain.normals.methods import METHODS
from visualizer.workspace.workspace import Workspace

angles = st.floats(0, 360)
methods = st.sampled_from(list(METHODS))


def clearance(mask, at):
    """From a point to the nearest solid pixel, worked out the slow way."""
    rows, columns = np.nonzero(mask.solid)
    return np.hypot(
        np.clip(at.x, columns, columns + 1) - at.x, np.clip(at.y, rows, rows + 1) - at.y
    ).min()


def cave(seed):
    """Closed, with lumps and stray pixels, and clear in the middle."""
    chance = np.random.default_rng(seed)
    lumps = chance.uniform((0, 0, 1), (64, 64, 12), (9, 3))

    def formula(x, y):
        solid = (np.maximum(abs(x - 32), abs(y - 32)) > 30) | (chance.random(x.shape) < 0.003)
        for left, top, radius in lumps:
            solid |= np.hypot(x - left, y - top) < radius
        return solid & (np.hypot(x - 32, y - 32) > 7)

    return mask_of(formula)


def test_a_floor_mirrors_the_velocity_at_the_real_contact():
    ticks = list(bounce(edge(90), (10, 20), (3, 4), ball=2, ticks=4))
    (hit,) = ticks[2].bounces
    assert (hit.contact, hit.normal_deg, hit.fallback) == ((17.5, 32), 90, None)
    assert (*ticks[3].at, *ticks[3].velocity) == pytest.approx((22, 24, 3, -4))


@given(angles, st.floats(1, 64), st.floats(0.1, 5), methods, st.booleans())
def test_no_speed_passes_a_wall_one_pixel_thick(heading, speed, radius, method, diagonal):
    def distance(x, y):
        across, down = abs(x - 32), abs(y - 32)
        return across + down if diagonal else np.maximum(across, down) + 0.5

    room = mask_of(lambda x, y: distance(x, y) == 24)
    for tick in bounce(
        room, (32, 32), direction(heading) * speed, ball=radius, ticks=25, method=method
    ):
        assert distance(*tick.at) < 24
        assert tick.velocity.length == pytest.approx(speed)


@given(st.integers(0, 999), angles, st.floats(2, 40), st.floats(0.5, 5), methods)
def test_a_ball_never_sinks_or_sticks_and_keeps_its_speed(seed, heading, speed, radius, method):
    mask = cave(seed)
    ticks = list(
        bounce(mask, (32, 32), direction(heading) * speed, ball=radius, ticks=40, method=method)
    )
    assert min(clearance(mask, tick.at) for tick in ticks) > radius - 1e-6
    assert ticks[-1].velocity.length == pytest.approx(speed)
    assert max((tick.at - ticks[-12].at).length for tick in ticks[-12:]) > 0.5


@given(st.integers(0, 999), st.floats(-6, 6), st.floats(1, 5), st.floats(0, 0.8), methods)
def test_a_ball_comes_to_rest_without_jitter(seed, across, radius, restitution, method):
    mask, options = cave(seed), {"restitution": restitution, "friction": 0.1, "method": method}
    ticks = list(
        bounce(mask, (32, 32), (across, 0), ball=radius, ticks=600, gravity=0.3, **options)
    )
    assert len({tick.at for tick in ticks[-50:]}) == 1
    assert clearance(mask, ticks[-1].at) == pytest.approx(radius, abs=0.01)


def test_a_perfect_ball_keeps_its_height():
    ticks = list(bounce(edge(90), (30, -20), (0, 0), ball=2, ticks=2000, gravity=0.37))
    assert min(tick.at.y for tick in ticks[-100:]) == pytest.approx(-20, abs=0.1)


def test_a_slot_exactly_as_wide_as_the_ball_does_not_hold_it():
    slot = mask_of(lambda x, y: abs(x - 32) > 2)
    assert list(bounce(slot, (32, 20), (3, 1), ball=2, ticks=8))[-1].at.y > 30


def test_a_failed_estimate_is_owned_up_to():
    speck = mask_of(lambda x, y: (x == 32.5) & (y == 32.5))
    (hit,) = (
        b for tick in bounce(speck, (32.5, 20), (0, 5), ball=2, ticks=4) for b in tick.bounces
    )
    assert "found no surface" in hit.fallback
    assert hit.outgoing == pytest.approx((0, -5))


def test_awkward_starts():
    assert "overlapped" in next(bounce(edge(90), (30, 31), (1, 0), ball=3, ticks=1)).note
    with pytest.raises(InputError, match="inside solid"):
        bounce(edge(90), (30, 48), (1, 0), ball=3, ticks=1)
    assert list(bounce(Mask([[0]]), (0, 0), (9, 0), ball=1, ticks=3))[-1].status == "outside"


@pytest.mark.parametrize(
    ("mask", "start", "velocity", "gravity", "kind"),
    [
        (edge(90, thickness=2), (30, 10), (0, 16), 0, "tunnelled"),
        (edge(90), (30, 29), (0, 0), 0.2, "gained-energy"),
        (mask_of(lambda x, y: y > 32, size=200), (99, 20), (0, 30), 0, "stuck"),
    ],
)
def test_discrete_motion_names_its_faults(mask, start, velocity, gravity, kind):
    def faults(motion):
        ticks = bounce(mask, start, velocity, ball=3, ticks=3, gravity=gravity, motion=motion)
        return [tick.fault.kind for tick in ticks if tick.fault]

    assert (faults("discrete"), faults("swept")) == ([kind], [])


def test_a_slow_discrete_ball_just_bounces():
    ticks = list(bounce(edge(90), (10, 20), (1, 2), ball=3, ticks=12, motion="discrete"))
    assert not any(tick.fault for tick in ticks)
    assert ticks[-1].velocity == pytest.approx((1, -2))


@pytest.mark.parametrize("method", ["linear", "growing", "bisect", "gallop", "disc"])
@pytest.mark.parametrize("speed", [1, -3.5])
@pytest.mark.parametrize(
    "start", [(96, 40), (290, 36), (184, 148), (388, 208)], ids=["disc", "square", "star", "loop"]
)
@pytest.mark.slow
def test_the_walker_laps(start, speed, method):
    mask = load_mask(SAMPLES / "shapes.png")
    ticks = list(walk(mask, start, speed=speed, ticks=int(520 / abs(speed)), method=method))
    assert not ticks[-1].stopped
    assert ticks[-1].laps >= 1
    assert max((nearest_outline_point(mask, tick.at) - tick.at).length for tick in ticks[::5]) < 1.5
    turned = sum(turn_between(a.normal_deg, b.normal_deg) for a, b in itertools.pairwise(ticks))
    assert abs(turned) > 300


@given(angles, st.floats(0.5, 3))
def test_the_walker_keeps_its_speed_on_any_slope(normal, speed):
    first, *_, last = walk(edge(normal), (32, 32), speed=speed, ticks=int(18 / speed))
    assert (last.at - first.at).length == pytest.approx(speed * (last.tick - 1), rel=0.06)
    assert off_by((last.at - first.at).degrees, normal - 90) < 5


@pytest.mark.parametrize(
    ("mask", "words"),
    [
        (edge(90), "edge of the image"),
        (Mask([[0]]), "no outline"),
        (mask_of(lambda x, y: (x == 9.5) & (y == 9.5)), "lost the surface"),
    ],
)
def test_the_walker_stops_and_says_why(mask, words):
    last = list(walk(mask, (32, 32), speed=2, ticks=99))[-1]
    assert (last.status, last.tick < 99) == ("no-surface", True)
    assert words in last.explanation


def test_commands(cli, tmp_path):
    flight = cli(
        "bounce",
        HILLS,
        "--from",
        "240,100",
        "--velocity",
        "-1,9",
        "--ball",
        4,
        "--ticks",
        12,
        "--json",
    )
    assert [len(line["bounces"]) for line in flight.lines].count(1) == 1
    walked = cli(
        "walk",
        HILLS,
        "--from",
        "240,170",
        "--speed",
        -2,
        "--ticks",
        9,
        "--json",
        "--figure",
        tmp_path / "w.gif",
    )
    assert walked.lines[-1]["x"] < 226
    assert (tmp_path / "w.gif").exists()
    absurd = cli("bounce", HILLS, "--from", "1,1", "--velocity", "1e9,0", "--ball", 4, "--ticks", 1)
    assert absurd.status == 2
    assert "--velocity" in absurd.err


@needs_shared
@pytest.mark.parametrize(
    "name", ["hedgewars_bamboo_map", "lix_leaves_04", "f1tenth_stata_basement"]
)
def test_real_masks(name):
    mask = load_mask(SHARED / "masks" / f"{name}.png", outside="solid")
    near = nearest_outline_point(mask, Vec(mask.width / 2, 0))
    for tick in bounce(mask, near, (23, 11), ball=2, ticks=150):
        nearest = nearest_outline_point(mask, tick.at)
        assert (nearest - tick.at).length > 2 - 1e-6
        assert not mask.is_solid(*tick.at.pixel)
        assert tick.velocity.length == pytest.approx(math.hypot(23, 11))


def test_a_grazing_ball_leaves_a_slope_as_from_a_mirror():
    chance, misses = np.random.default_rng(0), []
    for _ in range(200):
        degrees, at = chance.uniform(0, 360), Vec(*(100 + chance.random(2)))
        normal, radius, speed = direction(degrees), chance.uniform(1, 6), chance.uniform(1, 10)
        slope = mask_of(lambda x, y, n=normal, at=at: (x - at.x) * n.x + (y - at.y) * n.y < 0, 200)
        way = direction(degrees + chance.choice([-1, 1]) * chance.uniform(96, 110))
        start = at + normal * radius - way * 30
        ticks = list(bounce(slope, start, way * speed, ball=radius, ticks=int(80 / speed)))
        misses.append(off_by(ticks[-1].velocity.degrees, way.reflected(normal).degrees))
        assert all((b.at - a.at).length <= speed + 1e-6 for a, b in itertools.pairwise(ticks))
    assert np.mean(np.array(misses) > 15) <= 0.01


def test_the_front_of_a_stair_is_not_a_wall():
    slope = load_mask(DATA / "faults" / "gentle-slope.png")
    (hit,) = (b for t in bounce(slope, (40, 137.2), (6, -0.4), ball=1, ticks=8) for b in t.bounces)
    assert (round(hit.normal_deg), hit.fallback) == (101, None)


def test_pillows_booleans_make_as_tight_a_wall():
    image = Image.new("1", (100, 100))
    ImageDraw.Draw(image).line([(0, 0), (99, 99)], fill=1)
    for shot in range(20):
        *_, last = bounce(Mask(np.array(image)), (60 + shot / 7, 40), (-2, 2), ball=0.5, ticks=15)
        assert last.at.x > last.at.y


@pytest.mark.parametrize("speed", [1, -3])
@pytest.mark.parametrize("start", [(96, 40), (388, 208)], ids=["disc", "loop"])
def test_a_steering_walker_laps_smooth_ground(start, speed):
    mask = load_mask(SAMPLES / "shapes.png")
    ticks = list(walk(mask, start, speed=speed, ticks=int(520 / abs(speed)), steer=True))
    assert (ticks[-1].stopped, ticks[-1].laps >= 1) == (None, True)
    assert max((nearest_outline_point(mask, t.at) - t.at).length for t in ticks[::5]) < 0.2


def test_a_steering_walker_is_lost_by_a_bad_normal_and_says_why(cli):
    method = DATA / "faults" / "flipped_normal.py"
    arguments = ("walk", HILLS, "--from", "240,170", "--speed", 2, "--ticks", 50, "--json")
    on_rails, steered = (cli(*arguments, "--method", method, *f).lines for f in ((), ("--steer",)))
    assert (len(on_rails), steered[-1]["stopped"]) == (50, True)
    assert "points into the solid" in steered[-1]["explanation"]


def test_a_steering_walker_overshoots_a_sharp_tip():
    tip = mask_of(lambda x, y: (abs(y - 32) < (50 - x) / 4) & (x > 2))
    *_, last = walk(tip, (10, 20), speed=6, ticks=30, steer=True, radius=3)
    assert "found no ground" in last.explanation


def test_the_window_says_why_a_run_ends():
    workspace = Workspace()
    for name, changes, words in (
        ("ball", {"start": Vec(470, 20), "velocity": Vec(5, 0)}, "will not come back"),
        ("walk", {"start": Vec(20, 200), "speed": 0.1}, "after 1,200 ticks"),
        ("walk", {"start": Vec(80, 60), "speed": 3}, "one lap"),
    ):
        workspace.set_mode(name)
        workspace.mode.change(**changes)
        workspace.mode.playhead.finish()
        assert words in workspace.mode.caption()
    assert workspace.modes["ball"].playhead.ticks.last == 3


def test_the_walkers_chart_does_not_jump_at_360():
    ticks = list(walk(load_mask(SAMPLES / "shapes.png"), (96, 40), speed=3, ticks=150))
    chart, _ = walk_charts({"linear": ticks}, 1, Box(0, 0, 800, 170), Style())
    (line,) = (mark for mark in chart.marks if isinstance(mark, drawing.Path))
    assert max(abs(a.y - b.y) for a, b in itertools.pairwise(line.points)) < 8


def test_a_ball_that_a_pixel_stair_holds_says_so():
    def last_notes(normal):
        flights = (
            bounce(edge(normal), (x, 27), (0, 0), ball=4, ticks=80, gravity=0.15, restitution=0)
            for x in range(28, 36)
        )
        return "".join(tick.note for flight in flights for tick in list(flight)[1:])

    assert "A stair of pixels holds" in last_notes(100)
    assert not last_notes(90)
