import csv
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import DATA, edge, mask_of, off_by
from visualizer import InputError, Mask, load_mask, probe
from visualizer.core.conventions import CONVENTIONS
from visualizer.core.geometry import Vec
from visualizer.terrain.normals.methods import METHODS
from visualizer.terrain.normals.probing import SearchSettings, tilted_start
from visualizer.terrain.normals.steps import Look

FLOOR = edge(90)
angles = st.floats(0, 360)
inside_a_pixel = st.tuples(st.floats(32, 33), st.floats(32, 33))


def test_linear_gives_the_listings_answers():
    mask = load_mask(DATA / "listing-cases.png")
    with (DATA / "listing-cases.csv").open() as file:
        cases = [{k: float(v or "nan") for k, v in row.items()} for row in csv.DictReader(file)]
    assert len(cases) == 495
    for case in cases:
        result = probe(
            mask, (case["x"], case["y"]), previous=case["previous"], radius=case["radius"]
        )
        # The listing tests each start twice.
        assert result.tests == case["tests"] - 2
        if case["found"]:
            for name in ("normal_deg", "left_deg", "right_deg"):
                assert off_by(getattr(result, name), case[name]) < 0.01
        else:
            assert (result.status, result.normal_deg) == ("no-surface", None)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("normal", [0, 90, 180, 270])
def test_floors_walls_and_ceilings_need_no_previous_normal(method, normal):
    result = probe(edge(normal), (32, 32), method=method)
    assert result.status == "ok"
    assert off_by(result.normal_deg, normal) <= 2


@pytest.mark.parametrize("method", ["linear", "bisect", "gallop", "disc"])
@given(normal=angles, at=inside_a_pixel)
def test_any_straight_edge_needs_no_previous_normal(method, normal, at):
    result = probe(edge(normal, at), at, method=method)
    assert result.status == "ok"
    assert off_by(result.normal_deg, normal) < 7


@pytest.mark.parametrize(
    ("method", "tolerance", "offsets", "stop"),
    [
        ("linear", 1, [0, 4, 8, 12, 16, 20, 24, 28, 32], 32),
        ("growing", 1, [0, 4, 12, 28, 60], 60),
        ("bisect", 12, [0, 180, 90, 45, 22.5, 33.75], 33.75),
        ("gallop", 4, [0, 4, 12, 28, 60, 44, 36, 32], 32),
    ],
)
def test_the_offsets_that_each_search_tests(method, tolerance, offsets, stop):
    # The left detector starts 30 degrees under a floor.
    result = probe(FLOOR, (32, 32), method=method, previous=60, tolerance=tolerance)
    looks = [step for step in result.steps if isinstance(step, Look) and step.side == "left"]
    assert [look.degrees + 30 for look in looks] == offsets
    assert result.left_deg == stop - 30


@pytest.mark.parametrize("method", METHODS)
def test_every_look_up_is_recorded(method):
    mask = edge(70)
    result = probe(mask, (32.2, 32.1), method=method)
    assert len(result.lookups) == result.tests > 0
    assert all(mask.is_solid(x, y) == solid for x, y, solid in result.lookups)


def test_the_sums_read_what_they_should():
    assert [probe(FLOOR, (32, 32), method=name).tests for name in ("disc", "sobel")] == [197, 9]


def test_the_sweep_is_half_a_circle_at_any_step():
    result = probe(FLOOR, (32, 32), previous=190, step=0.5)
    assert off_by(result.normal_deg, 90) < 1
    assert probe(FLOOR, (32, 5), previous=90, step=0.5).tests == 2 * 361


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("y", "words"), [(10, "open air"), (48, "in solid")])
def test_no_surface_gives_no_arrow(method, y, words):
    result = probe(FLOOR, (32, y), method=method, incoming=(1, 1))
    assert (result.status, result.normal, result.reflection) == ("no-surface", None, None)
    assert words in result.explanation


@given(angles, st.sampled_from([1, 2, 4]), st.floats(-20, 20))
def test_a_thin_wall_is_never_called_ok(normal, thickness, miss):
    result = probe(edge(normal, thickness=thickness), (32, 32), previous=normal + miss)
    assert result.status != "ok"


@pytest.mark.parametrize(
    ("mask", "at", "words"),
    [
        (edge(90, thickness=3), (32, 32), "4 times: this wall is thinner than the radius"),
        (mask_of(lambda x, y: (y > 32) | (y < 28)), (32, 32), "second surface"),
        (mask_of(lambda x, y: y > 60), (32, 60), "edge of the image"),
    ],
)
def test_doubt_names_its_cause(mask, at, words):
    result = probe(mask, at, previous=90)
    assert result.status == "doubtful"
    assert words in result.explanation


def test_crossed_detectors_are_doubtful():
    # Doubling steps carry both detectors past the middle of a shallow cap of air.
    result = probe(FLOOR, (32, 38), previous=90, method="growing", step=35)
    assert (result.left_deg, result.right_deg, result.status) == (105, 75, "doubtful")
    assert "passed each other" in result.explanation


def test_bisect_says_why_a_perfect_start_fails():
    result = probe(FLOOR, (32, 32), method="bisect", previous=90)
    assert result.status == "no-surface"
    assert "both ends" in result.explanation


def test_reflection():
    result = probe(FLOOR, (32, 32), incoming=(-3, 4))
    assert result.reflection == pytest.approx((-3, -4))
    assert result.approaching
    assert probe(FLOOR, (32, 32), incoming=(3, -4)).approaching is False


@given(angles, inside_a_pixel)
def test_a_tilted_start_travels_and_ends_on_the_same_answer(normal, at):
    mask = edge(normal, at)
    result = probe(mask, at, previous=tilted_start(mask, Vec(*at), SearchSettings()))
    assert off_by(result.normal_deg, probe(mask, at).normal_deg) < 1
    assert sum(isinstance(step, Look) for step in result.steps) >= 8


def test_snapping_with_no_outline_says_so():
    result = probe(Mask(np.zeros((4, 4))), (1, 1), snap=True)
    assert "no outline" in result.explanation


@pytest.mark.parametrize(
    "options",
    [{"radius": 0.5}, {"radius": math.nan}, {"step": 91}, {"tolerance": 0}, {"previous": math.inf}],
)
def test_bad_settings_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        probe(FLOOR, (1, 1), **options)


def test_a_floor_in_each_engines_convention():
    shown = {
        name: (convention.angle_text(90), convention.vector_text(Vec(0, -1)))
        for name, convention in CONVENTIONS.items()
    }
    assert shown == {
        "gamemaker": ("90°", "(0, -1)"),
        "pygame": ("-90°", "(0, -1)"),
        "godot": ("-1.571 rad", "(0, -1)"),
        "unity": ("90°", "(0, 1)"),
        "pyglet": ("1.571 rad", "(0, 1)"),
    }
    assert all(c.to_degrees(c.angle(200)) == pytest.approx(200) for c in CONVENTIONS.values())
