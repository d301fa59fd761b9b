"""What the frames of a game are suspected of, before any experiment."""

import itertools
import zlib

import pytest

from visualizer.core.geometry import Box, Vec
from visualizer.hunts.game.frames import Controls, GameFrame, Thing
from visualizer.hunts.game.judging import spans_in
from visualizer.hunts.game.kinds import Conduct, Kinds
from visualizer.hunts.game.level import fence_round
from visualizer.hunts.game.watches import walks_both_ways
from visualizer.usercode.game.protocol import PackedMask, SolidKind, holding

_KIND = SolidKind("walls", ("Rect",))
_FROM_THE_SIDE = Controls({"left": "a", "right": "d"})
_FROM_ABOVE = Controls({"left": "a", "right": "d", "top": "w", "bottom": "s"})


def _kinds(conduct=None):
    kinds = Kinds()
    kinds.known[_KIND] = conduct or Conduct("solid")
    return kinds


def _frames(path, near, keys=(), size=(16, 16)):
    return [GameFrame(holding(*keys), Box(x, y, *size), near) for x, y in path]


def _suspected_in(frames, kinds=None, controls=_FROM_THE_SIDE):
    return {span.first.kind for span in spans_in(frames, 1, kinds or _kinds(), controls)[0]}


def _suspected(path, solids, keys=(), controls=_FROM_THE_SIDE, conduct=None, size=(16, 16)):
    near = [Thing(_KIND, Box(*each)) for each in solids]
    return _suspected_in(_frames(path, near, keys, size), _kinds(conduct), controls)


def test_a_push_out_that_is_kept_as_a_speed_is_no_jump():
    block, rise = [(100, 100, 60, 60)], [(96, 84), (96, 72), (96, 61), (96, 51)]
    into_its_corner = [(80, 72), (84, 80), (88, 96), (92, 96), (96, 96)]
    assert "teleport" in _suspected(into_its_corner + rise, block)
    assert not _suspected([(96, 84)] * 5 + rise, block)


@pytest.mark.parametrize(("wall", "kinds"), [([], set()), ([(40, 100, 60, 20)], {"snag"})])
def test_a_stop_at_a_corner_is_a_snag_only_for_one_that_slides_along_a_wall(wall, kinds):
    path = [(x, 84) for x in (64, 69, 74, 79, 84, 84, 84)]
    assert _suspected(path, [(100, 100, 20, 20), *wall], "ds", _FROM_ABOVE) == kinds


@pytest.mark.parametrize(("x", "kinds"), [(85, {"tunnel"}), (125, set())])
def test_one_that_stands_by_its_middle_may_fall_past_a_row_only_at_its_end(x, kinds):
    row, conduct = [(60, 100, 40, 4), (100, 100, 40, 4)], Conduct("one-way", needs_the_middle=True)
    path = [(x + 4 * step, 5 + 35 * step) for step in range(-1, 7)]
    assert _suspected(path, row, "d", conduct=conduct) == kinds


def test_a_flight_with_one_double_step_is_no_throw():
    path = [(190, y) for y in (225, 237, 249, 262, 203, 87, 89, -25, -80, -130)]
    shelf, conduct = [(175, 100, 100, 50)], Conduct("one-way")
    assert not _suspected(path, shelf, conduct=conduct, size=(60, 103))


@pytest.mark.parametrize(("keys", "kinds"), [("", {"tunnel"}), ("s", set())])
def test_only_a_key_excuses_sinking_through_a_platform(keys, kinds):
    path = [(50, y) for y in (*[84] * 30, 85, 87, 90, 94, 99, 105)]
    assert _suspected(path, [(40, 100, 60, 6)], keys, conduct=Conduct("one-way")) == kinds


def test_ground_that_was_tried_only_from_above_is_like_the_shelves_of_its_class():
    kinds, shelf, ground = Kinds(), *(SolidKind("all", ("Shelf", n)) for n in (0, 1))
    kinds.known = dict.fromkeys((ground, _KIND), Conduct("solid", {"bottom": 0}))
    kinds.known[shelf] = Conduct("one-way", {"bottom": 0, "top": None})
    kinds.learn_from_kin()
    assert (kinds.of(ground), kinds.of(_KIND)) == ("one-way", "solid")


@pytest.mark.parametrize(("height", "kinds"), [(16, {"gap"}), (2, set())])
def test_a_box_that_shrinks_as_its_picture_blinks_has_not_stopped_short(height, kinds):
    wall = [Thing(_KIND, Box(100, 60, 20, 40))]
    walk = _frames([(x, 84) for x in range(60, 81, 5)], wall, "d")
    assert _suspected_in(walk + _frames([(80, 84)], wall, "d", (16, height))) == kinds


@pytest.mark.parametrize(("keys", "kinds"), [("d", {"gap"}), ("a", set())])
def test_being_put_back_from_a_wall_is_a_gap_while_the_keys_ask_for_it(keys, kinds):
    path = [(x, 84) for x in (64, 68, 72, 76, 80, 84, 78, 78, 78)]
    assert _suspected(path, [(100, 60, 20, 40)], keys) == kinds


@pytest.mark.parametrize(
    ("start", "end", "solid"),
    [((40, 84), (90, 24), (100, 40, 40, 60)), ((90, 150), (44, 110), (60, 100, 80, 20))],
    ids=["a dash", "a jump"],
)
def test_a_leap_from_rest_into_a_solid_that_throws_it_is_no_respawn(start, end, solid):
    path = [start] * 5 + [end] * 4
    assert _suspected(path, [solid]) == {"teleport"}
    assert not _suspected(path, [Box(*solid).moved(Vec(100, 0))])


@pytest.mark.parametrize(("drift", "kinds"), [(1, set()), (0, {"bias"})])
def test_a_pace_that_differs_each_way_is_no_bias_on_a_moving_platform(drift, kinds):
    frames, x = [], 100
    for tick, (key, step) in enumerate([("a", -2)] * 15 + [("d", 4)] * 15):
        x += step
        platform = Thing(_KIND, Box(drift * tick, 100, 300, 20), Vec(drift, 0))
        frames += _frames([(x, 84)], [platform], key)
    assert _suspected_in(frames) == kinds


@pytest.mark.parametrize(("sunk", "kinds"), [(0, set()), (6, {"inside"})])
def test_only_the_middle_of_a_player_must_stay_above_a_slope(sunk, kinds):
    path = [(x, 148 - max(x - 92 - sunk, 0)) for x in range(80, 140, 2)]
    slope = Conduct("solid", surface=(1, 0))
    assert _suspected(path, [(100, 100, 64, 64)], "d", conduct=slope) == kinds


@pytest.mark.parametrize(("stop", "kinds"), [(80, set()), (95, {"inside"})])
def test_a_mask_is_judged_for_overlaps_but_not_for_stops(stop, kinds):
    mask = PackedMask(20, 40, zlib.compress(bytes([1] * 20 * 40)))
    rock = [Thing(_KIND, Box(100, 60, 20, 40), mask=mask)]
    path = [(min(x, stop), 84) for x in range(60, 120, 5)]
    assert _suspected_in(_frames(path, rock, "d")) == kinds


@pytest.mark.parametrize(
    ("conduct", "can_escape"),
    [
        (Conduct("solid"), True),
        (Conduct("one-way"), False),
        (Conduct("solid", is_ragged=True), False),
        (Conduct("solid", is_proven=False), False),
        (Conduct("solid", surface=(1, 0)), False),
    ],
)
def test_only_a_room_of_plain_blocks_can_be_escaped_from(conduct, can_escape):
    boxes = (0, 0, 100, 10), (0, 90, 100, 10), (0, 10, 10, 80), (90, 10, 10, 80)
    room, kinds = [Thing(_KIND, Box(*each)) for each in boxes], _kinds(conduct)
    frames = _frames([(x, 40) for x in range(40, 400, 4)], room, "d")
    kinds.fence = fence_round(frames[0].player, room, kinds)
    assert ("escape" in _suspected_in(frames, kinds)) == can_escape


@pytest.mark.parametrize(
    ("right", "left", "is_shown"),
    [([4] * 12, [-4] * 12, True), ([4] * 12, [-5] * 3, False), ([5] * 12, [-4] * 12, False)],
    ids=["mended", "too short to tell", "now faster the first way"],
)
def test_only_a_long_walk_at_one_pace_each_way_shows_that_a_bias_has_gone(right, left, is_shown):
    path = [(x, 84) for x in itertools.accumulate(right + left)]
    frames = _frames(path[: len(right)], [], "d") + _frames(path[len(right) :], [], "a")
    assert not _suspected_in(frames)
    assert walks_both_ways(frames, _FROM_THE_SIDE) == is_shown
