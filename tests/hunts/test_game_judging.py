"""What the frames of a game are suspected of, before any experiment."""

import pytest

from visualizer.core.geometry import Box
from visualizer.hunts.game.frames import Controls, GameFrame, Thing
from visualizer.hunts.game.judging import spans_in
from visualizer.hunts.game.kinds import Conduct, Kinds
from visualizer.usercode.game.protocol import SolidKind, holding

_KIND = SolidKind("walls", ("Rect",))
_FROM_THE_SIDE = Controls({"left": "a", "right": "d"})
_FROM_ABOVE = Controls({"left": "a", "right": "d", "top": "w", "bottom": "s"})


def _suspected(path, solids, keys=(), controls=_FROM_THE_SIDE, conduct=None, size=(16, 16)):
    kinds, near = Kinds(), [Thing(_KIND, Box(*each)) for each in solids]
    kinds.known[_KIND] = conduct or Conduct("solid")
    frames = [GameFrame(holding(*keys), Box(x, y, *size), near) for x, y in path]
    return {span.first.kind for span in spans_in(frames, 1, kinds, controls)[0]}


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
