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


@pytest.mark.parametrize(("top", "kinds"), [(119, {"jitter"}), (124, set())])
def test_only_a_solid_that_it_touches_can_shake_it(top, kinds):
    path = [(50, 100 + 4 * (step % 2)) for step in range(20)]
    assert _suspected(path, [(40, top, 60, 20)]) & {"jitter"} == kinds


def test_a_flight_with_one_double_step_is_no_throw():
    path = [(190, y) for y in (225, 237, 249, 262, 203, 87, 89, -25, -80, -130)]
    shelf, conduct = [(175, 100, 100, 50)], Conduct("one-way")
    assert not _suspected(path, shelf, conduct=conduct, size=(60, 103))
